//! A file's text as pieces that can be rearranged, with nothing between them lost.

mod group;
mod spelling;
mod tidy;
pub(super) mod trivia;

use windback_reflect::{Document, Form, Format};

pub(super) use self::group::{Group, Item};
pub(super) use self::spelling::{Keys, number};
pub(super) use self::tidy::Layout;

const INDENT: &str = "    ";

/// How new text is written.
#[derive(Clone, Debug)]
pub(super) struct Style {
    pub(super) format: Format,
    pub(super) newline: &'static str,
    /// One level of indentation.
    unit: String,
}

impl Style {
    pub(super) fn new(format: Format, newline: &'static str) -> Self {
        Self { format, newline, unit: INDENT.to_owned() }
    }

    /// The style that a file already has.
    pub(super) fn of(document: &Document) -> Self {
        let (root, text) = (document.root(), document.text());
        let format = if root.form() == Form::Map { Format::Json } else { Format::Ron };
        let first =
            root.children().next().and_then(|key| trivia::indent_at(text, key.span().start));
        let unit = first.filter(|indent| !indent.is_empty()).unwrap_or(INDENT).to_owned();
        Self { format, newline: trivia::newline_of(text), unit }
    }

    pub(super) fn is_ron(&self) -> bool {
        self.format == Format::Ron
    }

    pub(super) fn deeper(&self, indent: &str) -> String {
        format!("{indent}{}", self.unit)
    }
}
