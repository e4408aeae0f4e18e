use std::fmt;

/// Something wrong in a file. It prints as `file:line:column: cause`, less what is not known.
///
/// An importer returns one when it cannot go on, and lists those that it worked round as a model's
/// [`warnings`](crate::Model::warnings).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: String,
    line: Option<usize>,
    column: Option<usize>,
    cause: String,
    is_advice: bool,
}

impl Error {
    /// A fault in a file as a whole.
    pub fn new(file: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { file: file.into(), line: None, column: None, cause: cause.into(), is_advice: false }
    }

    /// The same fault, placed on a line, counted from 1.
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// The same fault, placed on a line and a column, counted from 1.
    pub fn at(self, line: usize, column: usize) -> Self {
        Self { column: Some(column), ..self.at_line(line) }
    }

    /// The same fault, as [advice](Self::is_advice).
    pub fn into_advice(self) -> Self {
        Self { is_advice: true, ..self }
    }

    /// Whether it is a warning that does not mean damage: a file was found at another path, or uses
    /// something that is not supported. A reload goes ahead despite these, and no others.
    pub fn is_advice(&self) -> bool {
        self.is_advice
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
        f.write_str(&self.file)?;
        self.line.iter().chain(&self.column).try_for_each(|number| write!(f, ":{number}"))?;
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for Error {}
