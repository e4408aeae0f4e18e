//! One grammar for RON and JSON: the second is very nearly a subset of the first.

use std::collections::HashMap;

use unicode_normalization::char::is_combining_mark;

use super::{Document, Node, Token, strings, value};
use crate::Error;

const MAX_DEPTH: usize = 128;
/// Keys count too. Each takes 12 bytes, where the file may spend two on it.
const MAX_VALUES: usize = 64_000_000;

/// Nearly every value follows one of these signs. Counting them costs less than growing a large list.
fn likely_values(text: &str) -> usize {
    let is_sign = |&byte: &u8| u8::from(matches!(byte, b',' | b':' | b'(' | b'[' | b'{'));
    let counts = text.as_bytes().chunks(128).map(|chunk| chunk.iter().map(is_sign).sum::<u8>());
    let signs: usize = counts.map(usize::from).sum();
    signs + signs / 8 + 1
}

pub(super) fn parse(document: &Document) -> Result<Vec<Node>, Error> {
    let nodes = Vec::with_capacity(likely_values(&document.text).min(MAX_VALUES));
    let mut parser = Parser { document, text: &document.text, at: 0, nodes };
    parser.skip_blank()?;
    while parser.rest().starts_with("#!") {
        let length = parser
            .rest()
            .find(']')
            .ok_or_else(|| parser.fail(parser.at, "this attribute has no \"]\""))?;
        parser.at += length + 1;
        parser.skip_blank()?;
    }
    if parser.rest().is_empty() {
        return Err(parser.fail(parser.at, "the file is empty"));
    }
    parser.value(0)?;
    if parser.rest().is_empty() {
        Ok(parser.nodes)
    } else {
        Err(parser.expected("the end of the file"))
    }
}

/// Each method starts at a token and leaves `at` on the next one.
struct Parser<'a> {
    document: &'a Document,
    text: &'a str,
    at: usize,
    nodes: Vec<Node>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[cold]
    fn fail(&self, at: usize, cause: impl std::fmt::Display) -> Error {
        let length = self.text[at..].chars().next().map_or(0, char::len_utf8);
        Error::new(self.document.locate(at..at + length), cause)
    }

    #[cold]
    fn expected(&self, what: &str) -> Error {
        let cause = match self.rest().chars().next() {
            _ if ["<<<<<<<", "=======", ">>>>>>>"]
                .iter()
                .any(|marker| self.rest().starts_with(marker)) =>
            {
                "this is a merge conflict marker; resolve the conflict first".to_owned()
            }
            Some(quote @ ('“' | '”' | '‘' | '’')) => {
                format!("expected {what}, found {quote}; use straight quotes")
            }
            Some(found) => format!("expected {what}, found {found:?}"),
            None => format!("expected {what}, but the file ends"),
        };
        self.fail(self.at, cause)
    }

    fn skip_blank(&mut self) -> Result<(), Error> {
        loop {
            match self.text.as_bytes()[self.at..] {
                [b' ' | b'\n' | b'\r' | b'\t', ..] => self.at += 1,
                [b'/', b'/', ..] => {
                    self.at += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len())
                }
                [b'/', b'*', ..] => self.skip_block_comment()?,
                [0x80..=0xff, ..] if self.rest().starts_with(char::is_whitespace) => {
                    self.at = self.text.len() - self.rest().trim_start().len();
                }
                _ => return Ok(()),
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<(), Error> {
        let (mut at, mut depth) = (self.at + 2, 1);
        while depth > 0 {
            match self.text.as_bytes()[at..] {
                [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                [_, ..] => at += 1,
                [] => return Err(self.fail(self.at, "this comment is never closed")),
            }
        }
        self.at = at;
        Ok(())
    }

    fn eat(&mut self, byte: u8) -> Result<bool, Error> {
        let found = self.peek() == Some(byte);
        if found {
            self.at += 1;
            self.skip_blank()?;
        }
        Ok(found)
    }

    /// Takes the next `length` bytes as a node without children.
    fn leaf(&mut self, token: Token, length: usize) -> Result<(), Error> {
        self.nodes.push(Node::new(token, self.at..self.at + length, self.nodes.len() + 1));
        self.at += length;
        self.skip_blank()
    }

    fn value(&mut self, depth: usize) -> Result<(), Error> {
        match self.text.as_bytes()[self.at..] {
            [b'(', ..] => self.group(Token::Tuple, b')', depth),
            [b'[', ..] => self.group(Token::List, b']', depth),
            [b'{', ..] => self.group(Token::Map, b'}', depth),
            [quote @ (b'"' | b'\''), ..] => self.string(quote),
            [b'r', b'"', ..] | [b'r', b'#', b'"' | b'#', ..] => self.raw_string(),
            [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => {
                let inside = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-._".contains(byte);
                self.leaf(Token::Number, self.rest().bytes().take_while(inside).count())
            }
            _ => self.word(depth),
        }
    }

    fn word(&mut self, depth: usize) -> Result<(), Error> {
        let bare = self.rest().strip_prefix("r#").unwrap_or(self.rest());
        let after = bare.trim_start_matches(|c: char| {
            c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))
        });
        if after.len() == bare.len() {
            return Err(self.expected("a value"));
        }
        let (index, start, length) = (self.nodes.len(), self.at, self.rest().len() - after.len());
        self.leaf(Token::Word, length)?;
        if self.peek() == Some(b'(') {
            self.nodes.push(Node::new(Token::Word, start..start + length, index + 2));
            self.group(Token::Tuple, b')', depth)?;
            let end = self.nodes[index + 2].end as usize;
            self.nodes[index] = Node::new(Token::Call, start..end, self.nodes.len());
        }
        Ok(())
    }

    fn string(&mut self, quote: u8) -> Result<(), Error> {
        let (bytes, mut end, mut token) = (self.rest().as_bytes(), 1, Token::PlainText);
        loop {
            match bytes.get(end) {
                Some(b'\\') => (end, token) = (end + 2, Token::EscapedText),
                Some(&byte) if byte == quote => break,
                Some(_) => end += 1,
                None => return Err(self.fail(self.at, "this string is never closed")),
            }
        }
        if token == Token::EscapedText {
            strings::unescape(&self.rest()[1..end]).map_err(|offset| {
                self.fail(
                    self.at + 1 + offset,
                    "this backslash starts no escape; write \"\\\\\", or \"/\" in a path",
                )
            })?;
        }
        self.leaf(token, end + 1)
    }

    fn raw_string(&mut self) -> Result<(), Error> {
        let hashes = self.rest().bytes().skip(1).take_while(|&byte| byte == b'#').count();
        let close = format!("\"{}", "#".repeat(hashes));
        let length =
            self.rest()[1 + hashes..].strip_prefix('"').and_then(|inside| inside.find(&close));
        let length = length.ok_or_else(|| self.fail(self.at, "this raw string is never closed"))?;
        self.leaf(Token::PlainText, length + 2 * hashes + 3)
    }

    /// A tuple turns out to be a struct when a colon follows its first value.
    fn group(&mut self, mut token: Token, close: u8, depth: usize) -> Result<(), Error> {
        if depth == MAX_DEPTH {
            return Err(self.fail(self.at, format!("values are nested more than {MAX_DEPTH} deep")));
        }
        let (index, start) = (self.nodes.len(), self.at);
        self.leaf(token, 1)?;
        while self.peek() != Some(close) {
            let key = self.nodes.len();
            if self.peek().is_none() {
                return Err(
                    self.fail(start, format!("this has no closing {:?}", char::from(close)))
                );
            }
            if key > MAX_VALUES {
                let cause = format!("the file has more than the limit of {MAX_VALUES} values");
                return Err(self.fail(self.at, cause));
            }
            self.value(depth + 1)?;
            if token == Token::Tuple && key == index + 1 && self.peek() == Some(b':') {
                token = Token::Struct;
            }
            if matches!(token, Token::Struct | Token::Map) {
                if !matches!(
                    self.nodes[key].token(),
                    Token::Word | Token::PlainText | Token::EscapedText
                ) {
                    return Err(self.fail(self.nodes[key].start as usize, "expected a name"));
                }
                if !self.eat(b':')? {
                    return Err(self.expected("':' after the name"));
                }
                self.value(depth + 1)?;
            }
            if !self.eat(b',')? && self.peek().is_some_and(|next| next != close) {
                return Err(self.expected(&format!("',' or {:?}", char::from(close))));
            }
        }
        self.nodes[index] = Node::new(token, start..self.at + 1, self.nodes.len());
        if matches!(token, Token::Struct | Token::Map) {
            self.refuse_duplicates(index)?;
        }
        self.eat(close).map(drop)
    }

    fn refuse_duplicates(&self, group: usize) -> Result<(), Error> {
        // Most groups are so small that comparing each pair is quicker than making a table.
        const FEW: usize = 8;
        let following = |&key: &usize| Some(self.nodes.get(key + 1)?.after() as usize);
        let keys = || {
            std::iter::successors(Some(group + 1), following).map_while(|key| self.nodes.get(key))
        };
        let name = |key: &Node| value::name(self.text, key);
        let repeat = if keys().nth(FEW).is_none() {
            keys().enumerate().find_map(|(place, key)| {
                Some((keys().take(place).find(|first| name(first) == name(key))?, key))
            })
        } else {
            let mut seen = HashMap::new();
            keys().find_map(|key| Some((seen.insert(name(key), key)?, key)))
        };
        let Some((first, second)) = repeat else { return Ok(()) };
        let locate = |key: &Node| self.document.locate(key.start as usize..key.end as usize);
        let cause = format!(
            "{:?} is given twice; the first is on line {}",
            name(second),
            locate(first).line
        );
        Err(Error::new(locate(second), cause))
    }
}
