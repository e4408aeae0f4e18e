//! Keys, strings, numbers and words, as each format's own readers want them.

use windback_reflect::{Form, NoLinks, Value, write};

use super::Style;

/// What stands before a group's values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::authoring) enum Keys {
    /// `[a]`.
    List,
    /// `(a)`.
    Tuple,
    /// `(name: a)`.
    Fields,
    /// `{"name": a}`.
    Map,
}

impl Keys {
    pub(in crate::authoring) fn of(value: Value<'_>) -> Self {
        match value.form() {
            Form::List => Self::List,
            Form::Tuple if value.children().next().is_some() => Self::Tuple,
            Form::Map => Self::Map,
            _ => Self::Fields,
        }
    }
}

fn is_word(name: &str) -> bool {
    name.chars().all(|it| it.is_alphanumeric() || it == '_')
        && name.starts_with(|first: char| !first.is_numeric())
}

impl Style {
    pub(in crate::authoring) fn brackets(&self, keys: Keys) -> (&'static str, char) {
        match (keys, self.is_ron()) {
            (Keys::Tuple | Keys::Fields, true) => ("(", ')'),
            (Keys::List | Keys::Tuple, _) => ("[", ']'),
            (Keys::Fields | Keys::Map, _) => ("{", '}'),
        }
    }

    pub(in crate::authoring) fn empty(&self, keys: Keys) -> String {
        let (open, close) = self.brackets(keys);
        format!("{open}{close}")
    }

    pub(in crate::authoring) fn quote(&self, text: &str) -> String {
        write(&text.to_owned(), None, self.format, &NoLinks)
    }

    pub(in crate::authoring) fn none(&self) -> &'static str {
        if self.is_ron() { "None" } else { "null" }
    }

    /// With its colon.
    pub(in crate::authoring) fn key(&self, keys: Keys, name: &str) -> String {
        match keys {
            Keys::List | Keys::Tuple => String::new(),
            Keys::Fields => self.word(name) + ": ",
            Keys::Map => self.quote(name) + ": ",
        }
    }

    pub(in crate::authoring) fn word(&self, name: &str) -> String {
        if self.is_ron() && is_word(name) { name.to_owned() } else { self.quote(name) }
    }

    /// A choice with its content, which in RON has round brackets.
    pub(in crate::authoring) fn tagged(&self, name: &str, content: &str) -> String {
        match self.is_ron() && is_word(name) && content.starts_with('(') {
            true => format!("{name}{content}"),
            false => format!("{{{}{content}}}", self.key(Keys::Map, name)),
        }
    }

    /// A value that has no brackets.
    pub(in crate::authoring) fn atom(&self, value: Value<'_>) -> String {
        let source = value.source();
        match value.exact_text() {
            Ok(_) if self.is_ron() && source.starts_with('r') => source.to_owned(),
            Ok(_) if self.is_ron() && source.starts_with('"') && !source.contains('\\') => {
                source.to_owned()
            }
            Ok(text) => self.quote(&text),
            _ if value.is_none() => self.none().to_owned(),
            _ if matches!(source, "true" | "false") => source.to_owned(),
            _ if value.form() == Form::Word => self.word(source.trim_start_matches("r#")),
            _ if self.is_ron() && source.contains(['_', 'x', 'o', 'b']) => source.to_owned(),
            _ => number(source).unwrap_or_else(|| match self.is_ron() {
                true => source.to_owned(),
                false => self.quote(source),
            }),
        }
    }
}

/// A finite number with the same digits, less all that JSON forbids or that says nothing.
pub(in crate::authoring) fn number(source: &str) -> Option<String> {
    let plain = source.replace('_', "");
    let sign = if plain.starts_with('-') { "-" } else { "" };
    let unsigned = plain.strip_prefix(['-', '+']).unwrap_or(&plain);
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = unsigned.strip_prefix(prefix) {
            return Some(format!("{sign}{}", u128::from_str_radix(digits, radix).ok()?));
        }
    }
    plain.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    Some(match (whole.trim_start_matches('0'), fraction.trim_end_matches('0')) {
        ("", "") if sign == "-" => "-0.0".to_owned(),
        ("", "") => "0".to_owned(),
        ("", fraction) => format!("{sign}0.{fraction}{exponent}"),
        (whole, "") => format!("{sign}{whole}{exponent}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}{exponent}"),
    })
}
