//! A cursor over a document's tree, which hides whether the file is RON or JSON.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use super::{Document, Node, Token, strings};
use crate::{Error, Location};

/// One value in a [`Document`].
#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document,
    index: u32,
}

/// A named part of a struct or a map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The name, [composed](crate::composed).
    pub name: Cow<'a, str>,
    /// The name as it stands in the file.
    pub key: Value<'a>,
    /// What the name is given.
    pub value: Value<'a>,
}

/// A choice and its content: `Sphere(radius: 1)` in RON, `{"Sphere": {"radius": 1}}` in JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tagged<'a> {
    /// The name of the choice.
    pub name: Cow<'a, str>,
    /// The name as it stands in the file.
    pub tag: Value<'a>,
    /// What follows the name, if anything does.
    pub content: Option<Value<'a>>,
}

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `1.5`.
    Number,
    /// `true`, `None`, `Kinematic`.
    Word,
    /// `"lamp"`.
    Text,
    /// `[a, b]`.
    List,
    /// `(a, b)` and `()`.
    Tuple,
    /// `(a: b)`.
    Struct,
    /// `{"a": b}`.
    Map,
    /// A word, then a tuple or a struct: `Sphere(radius: 1)`.
    Call,
}

pub(super) fn name<'a>(text: &'a str, node: &Node) -> Cow<'a, str> {
    strings::composed(spelling(text, node))
}

/// The text of a word or a string.
fn spelling<'a>(text: &'a str, node: &Node) -> Cow<'a, str> {
    let source = &text[node.start as usize..node.end as usize];
    match node.token() {
        Token::PlainText => strings::inside(source).into(),
        // The parser has refused bad escapes.
        Token::EscapedText => strings::unescape(strings::inside(source)).unwrap_or_default().into(),
        _ => source.strip_prefix("r#").unwrap_or(source).into(),
    }
}

impl<'a> Value<'a> {
    pub(super) fn new(document: &'a Document, index: u32) -> Self {
        Self { document, index }
    }

    fn node(self) -> &'a Node {
        &self.document.nodes[self.index as usize]
    }

    pub(crate) fn token(self) -> Token {
        self.node().token()
    }

    pub(crate) fn is_text(self) -> bool {
        matches!(self.token(), Token::PlainText | Token::EscapedText)
    }

    /// How it is written.
    pub fn form(self) -> Form {
        match self.token() {
            Token::Number => Form::Number,
            Token::Word => Form::Word,
            Token::PlainText | Token::EscapedText => Form::Text,
            Token::List => Form::List,
            Token::Tuple => Form::Tuple,
            Token::Struct => Form::Struct,
            Token::Map => Form::Map,
            Token::Call => Form::Call,
        }
    }

    /// The values directly in it, in order. Keys and values alternate; a call has its word, then
    /// its brackets.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let (mut next, end) = (self.index + 1, self.node().after());
        std::iter::from_fn(move || {
            let child = (next < end).then(|| Self::new(self.document, next))?;
            next = child.node().after();
            Some(child)
        })
    }

    fn name(self) -> Cow<'a, str> {
        name(&self.document.text, self.node())
    }

    /// The bytes of the document's text that it covers.
    pub fn span(self) -> Range<usize> {
        self.node().start as usize..self.node().end as usize
    }

    /// Its text, exactly as written.
    pub fn source(self) -> &'a str {
        &self.document.text[self.span()]
    }

    /// Its file, line and column.
    pub fn location(self) -> Location {
        self.document.locate(self.span())
    }

    /// An error that points at it.
    #[cold]
    pub fn error(self, cause: impl fmt::Display) -> Error {
        Error::new(self.location(), cause)
    }

    /// An error that says what should be here, and what is.
    #[cold]
    pub fn expected(self, what: impl fmt::Display) -> Error {
        const LONGEST_QUOTED: usize = 40;
        let found = match self.token() {
            _ if self.source().len() <= LONGEST_QUOTED && !self.source().contains('\n') => {
                self.source()
            }
            Token::Number => "a number",
            Token::Word | Token::Call => "a name",
            Token::PlainText | Token::EscapedText => "a string",
            Token::List => "a list",
            Token::Tuple => "a tuple",
            Token::Struct => "a struct",
            Token::Map => "a map",
        };
        self.error(format_args!("expected {what}, found {found}"))
    }

    /// Whether it is RON's `None` or JSON's `null`.
    pub fn is_none(self) -> bool {
        matches!(self.source(), "None" | "null")
    }

    /// Whether it has no parts, as `()`, `[]`, `{}` and `null` have none.
    pub(crate) fn is_hollow(self) -> bool {
        self.source() == "null"
            || (matches!(self.token(), Token::List | Token::Tuple | Token::Map)
                && self.children().next().is_none())
    }

    /// The string that it is, [composed](crate::composed) as a name is.
    pub fn text(self) -> Result<Cow<'a, str>, Error> {
        self.exact_text().map(strings::composed)
    }

    /// The string that it is, character for character.
    pub fn exact_text(self) -> Result<Cow<'a, str>, Error> {
        if self.is_text() { Ok(self.spelling()) } else { Err(self.expected("a string in quotes")) }
    }

    pub(crate) fn spelling(self) -> Cow<'a, str> {
        spelling(&self.document.text, self.node())
    }

    /// The values of a list or a tuple.
    pub fn items(self) -> Result<impl Iterator<Item = Self> + Clone, Error> {
        match self.token() {
            Token::List | Token::Tuple => Ok(self.children()),
            _ => Err(self.expected("a list")),
        }
    }

    /// The parts of a struct or a map, in the order of the file. No two have the same name.
    pub fn entries(self) -> Result<impl Iterator<Item = Entry<'a>> + Clone, Error> {
        if !matches!(self.token(), Token::Struct | Token::Map) && !self.is_hollow() {
            return Err(self.expected("named values, as in (name: value) or {\"name\": value}"));
        }
        let mut children = self.children();
        Ok(std::iter::from_fn(move || {
            let (key, value) = children.next().zip(children.next())?;
            Some(Entry { name: key.name(), key, value })
        }))
    }

    /// The choice that it makes among named alternatives.
    pub fn tagged(self) -> Result<Tagged<'a>, Error> {
        let mut children = self.children();
        match (self.token(), children.next(), children.next(), children.next()) {
            (Token::Word | Token::PlainText | Token::EscapedText, ..) => {
                Ok(Tagged { name: self.name(), tag: self, content: None })
            }
            (Token::Call | Token::Map, Some(tag), content, None) => {
                Ok(Tagged { name: tag.name(), tag, content })
            }
            _ => Err(self.expected("a name, as in Name or Name(...)")),
        }
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.source())
    }
}
