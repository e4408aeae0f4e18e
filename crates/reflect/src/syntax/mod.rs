//! A file's text, and a tree of spans over it.

mod encoding;
mod parser;
mod strings;
mod value;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use value::{Entry, Tagged, Value};

use crate::{Error, Location};

const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Number,
    /// A bare word, such as `true`, `None` or a field's name.
    Word,
    /// A string with nothing to unescape.
    PlainText,
    EscapedText,
    /// `[a, b]`.
    List,
    /// `(a, b)` and `()`.
    Tuple,
    /// `(a: b)`. Keys and values alternate.
    Struct,
    /// `{a: b}`. Keys and values alternate.
    Map,
    /// A word, then a tuple or a struct.
    Call,
}

/// Nodes lie in the order of the text, each followed by its descendants.
#[derive(Clone, Copy, Debug)]
struct Node {
    token: Token,
    start: u32,
    end: u32,
    /// The first node that is not a descendant.
    after: u32,
}

/// A RON or JSON file, parsed with nothing lost: its whole text, and where each value lies in it.
#[derive(Clone, Debug)]
pub struct Document {
    file: Arc<str>,
    text: String,
    nodes: Vec<Node>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Document {
    /// Parses the content of a file. `file` is its name in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let (text, fault) = match bytes.len() {
            0..=MAX_BYTES => encoding::decode(bytes),
            _ => (String::new(), Some("the file is larger than the limit of 256 MiB")),
        };
        let mut document =
            Self { file: file.into(), text, nodes: Vec::new(), line_starts: OnceLock::new() };
        if let Some(cause) = fault {
            let end = document.text.len();
            return Err(Error::new(document.locate(end..end), cause));
        }
        document.nodes = parser::parse(&document)?;
        Ok(document)
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The file's text, comments and all, less any byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The one value that the file holds.
    pub fn root(&self) -> Value<'_> {
        Value::new(self, 0)
    }

    fn locate(&self, span: Range<usize>) -> Location {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = |&at: &usize| {
                bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
            };
            std::iter::once(0).chain((0..bytes.len()).filter(breaks).map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= span.start);
        let column = 1 + self.text[starts[line - 1]..span.start].chars().count();
        Location { file: self.file.clone(), line, column, span }
    }
}
