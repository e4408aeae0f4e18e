//! A file's text, and a tree of spans over it.

mod encoding;
mod parser;
mod strings;
mod value;

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use encoding::Encoding;
pub use strings::composed;
pub use value::{Entry, Form, Tagged, Value};

use crate::{Error, Location};

const TOO_LARGE: &str = "the file is larger than the limit of 256 MiB";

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
    start: u32,
    end: u32,
    /// The token in four bits, and [`after`](Self::after) above them.
    packed: u32,
}

impl Node {
    fn new(token: Token, span: Range<usize>, after: usize) -> Self {
        let packed = (after as u32) << 4 | token as u32;
        Self { start: span.start as u32, end: span.end as u32, packed }
    }

    fn token(self) -> Token {
        match self.packed & 15 {
            0 => Token::Number,
            1 => Token::Word,
            2 => Token::PlainText,
            3 => Token::EscapedText,
            4 => Token::List,
            5 => Token::Tuple,
            6 => Token::Struct,
            7 => Token::Map,
            _ => Token::Call,
        }
    }

    /// The first node that is not a descendant.
    fn after(self) -> u32 {
        self.packed >> 4
    }
}

/// A RON or JSON file, parsed with nothing lost: its whole text, and where each value lies in it.
#[derive(Clone, Debug)]
pub struct Document {
    file: Arc<str>,
    text: String,
    encoding: Encoding,
    nodes: Vec<Node>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Document {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = 256 << 20;

    /// The content of a file on disk. One that is too large to parse is refused without being read.
    pub fn read_file(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, TOO_LARGE);
        let file = File::open(path)?;
        let length = usize::try_from(file.metadata()?.len()).ok();
        let length = length.filter(|&length| length <= Self::MAX_BYTES).ok_or_else(too_large)?;
        // A pipe does not know its length.
        let mut bytes = Vec::with_capacity(length);
        file.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > Self::MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
    }

    /// Parses the content of a file. `file` is its name in errors.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let encoding = Encoding::of(bytes);
        let (text, fault) = match bytes.len() {
            0..=Self::MAX_BYTES => encoding.decode_start(bytes),
            _ => (String::new(), Some(TOO_LARGE)),
        };
        let mut document = Self {
            file: file.into(),
            text,
            encoding,
            nodes: Vec::new(),
            line_starts: OnceLock::new(),
        };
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

    /// How the file spelt its text.
    pub fn encoding(&self) -> Encoding {
        self.encoding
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
