use std::fmt;

/// Something wrong in a file. It prints as `file:line: cause`.
///
/// An importer returns one when it cannot go on, and lists those that it worked round as a model's
/// [`warnings`](crate::Model::warnings).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: String,
    line: Option<usize>,
    cause: String,
}

impl Error {
    /// A fault in a file as a whole.
    pub fn new(file: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { file: file.into(), line: None, cause: cause.into() }
    }

    /// The same fault, placed on a line, counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The file, as its [`Source`](crate::Source) [describes](crate::Source::describe) it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1, if the file is text and one line is to blame.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for Error {}
