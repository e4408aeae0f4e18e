use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name that the file was opened under.
    pub file: Arc<str>,
    /// Counted from one.
    pub line: usize,
    /// In characters, counted from one.
    pub column: usize,
    /// The bytes of the [decoded text](crate::Document::text) that are meant.
    pub span: Range<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Something wrong in a file. It displays as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(Location, String)>);

impl Error {
    /// An error at a place.
    pub fn new(location: Location, cause: impl fmt::Display) -> Self {
        Self(Box::new((location, cause.to_string())))
    }

    /// Where it is.
    pub fn location(&self) -> &Location {
        &self.0.0
    }

    /// What is wrong, and often what to do.
    pub fn cause(&self) -> &str {
        &self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location(), self.cause())
    }
}

impl std::error::Error for Error {}
