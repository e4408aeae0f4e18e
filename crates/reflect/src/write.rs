//! Writes a value as RON or JSON, leaving out the fields that are at their default.

use std::fmt::Debug;

use windback_ids::Entity;

use crate::compare::{fields, items};
use crate::layout::Piece;
use crate::{
    Kind, Links, NoLinks, Record, Reflect, Scalar, Style, TypeInfo, Variant, View, ViewMut, equal,
};

/// A text format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// RON, with `Some` left implicit.
    Ron,
    /// JSON, with enums tagged as serde tags them.
    Json,
}

/// The content of a RON file that reads back as `value`.
pub fn to_ron(value: &dyn Reflect) -> String {
    write(value, Some(&*value.info().initial()), Format::Ron, &NoLinks) + "\n"
}

/// The content of a JSON file that reads back as `value`.
pub fn to_json(value: &dyn Reflect) -> String {
    write(value, Some(&*value.info().initial()), Format::Json, &NoLinks) + "\n"
}

/// The text that turns `base` into `value` when it is read over it. With no base, every field is written.
pub fn write(
    value: &dyn Reflect,
    base: Option<&dyn Reflect>,
    format: Format,
    links: &dyn Links,
) -> String {
    let mut text = String::new();
    let writer = Writer { ron: format == Format::Ron, sparse: base.is_some(), links };
    writer.value(value, base).print(&mut text, 0, 0, writer.ron);
    text
}

/// With every field.
pub(crate) fn json_piece(value: &dyn Reflect) -> Piece {
    Writer { ron: false, sparse: false, links: &NoLinks }.value(value, None)
}

struct Writer<'a> {
    ron: bool,
    sparse: bool,
    links: &'a dyn Links,
}

fn group(open: &str, items: impl Iterator<Item = (String, Piece)>, close: char) -> Piece {
    Piece::Group { open: open.to_owned(), items: items.collect(), close }
}

fn unnamed(piece: Piece) -> (String, Piece) {
    (String::new(), piece)
}

impl Writer<'_> {
    fn value(&self, value: &dyn Reflect, base: Option<&dyn Reflect>) -> Piece {
        match (value.view(), base.map(Reflect::view)) {
            (View::Scalar(scalar), _) => Piece::Atom(self.scalar(&scalar)),
            (View::Option(None), _) => Piece::Atom(self.none()),
            (View::Option(Some(inner)), Some(View::Option(Some(base)))) => {
                self.some(inner, self.value(inner, Some(base)))
            }
            (View::Option(Some(inner)), _) => self.some(inner, self.fresh(inner)),
            (View::List(list), _) => {
                group("[", items(list).map(|item| unnamed(self.fresh(item))), ']')
            }
            (View::Map(map), _) => group(
                "{",
                map.entries().map(|(name, item)| (self.key(name), self.fresh(item))),
                '}',
            ),
            (View::Record(record), Some(View::Record(base))) => {
                self.record(record, value.info(), Some(base))
            }
            (View::Record(record), _) => self.record(record, value.info(), None),
        }
    }

    /// A value that will be read over its type's default.
    fn fresh(&self, value: &dyn Reflect) -> Piece {
        let has_fields = matches!(value.view(), View::Record(_));
        self.value(value, (self.sparse && has_fields).then(|| value.info().initial()).as_deref())
    }

    fn some(&self, inner: &dyn Reflect, piece: Piece) -> Piece {
        let mistakable = match &piece {
            Piece::Atom(text) => text == "None" || text == "Some",
            Piece::Group { open, .. } => open == "Some(",
        };
        if mistakable || matches!(inner.view(), View::Option(_)) {
            self.tagged(
                "Some",
                if self.ron { group("(", [unnamed(piece)].into_iter(), ')') } else { piece },
            )
        } else {
            piece
        }
    }

    fn record(&self, record: &dyn Record, info: &TypeInfo, base: Option<&dyn Record>) -> Piece {
        if let Some(text) = record.text() {
            return Piece::Atom(self.string(&text));
        }
        let variant = &info.variants()[record.variant()];
        if let Some(only) = record.field(0).filter(|_| variant.is_bare) {
            return self.value(only, None);
        }
        match info.kind {
            Kind::Enum(_) if variant.style == Style::Unit => Piece::Atom(if self.ron {
                variant.name.to_owned()
            } else {
                self.string(variant.name)
            }),
            Kind::Enum(_) if base.is_some_and(|base| base.variant() != record.variant()) => {
                let mut switched = info.initial();
                let ViewMut::Record(base) = switched.view_mut() else {
                    return self.record(record, info, None);
                };
                base.set_variant(record.variant());
                self.tagged(variant.name, self.fields(record, variant, Some(base)))
            }
            Kind::Enum(_) => self.tagged(variant.name, self.fields(record, variant, base)),
            _ => self.fields(record, variant, base),
        }
    }

    fn fields(&self, record: &dyn Record, variant: &Variant, base: Option<&dyn Record>) -> Piece {
        let parts = fields(record)
            .enumerate()
            .map(|(index, field)| (index, field, base.and_then(|base| base.field(index))));
        if variant.style == Style::Tuple {
            let mut pieces: Vec<_> =
                parts.map(|(_, field, base)| self.value(field, base)).collect();
            return match (self.ron, pieces.len()) {
                (true, _) => group("(", pieces.into_iter().map(unnamed), ')'),
                (false, 1) => pieces.remove(0),
                (false, _) => group("[", pieces.into_iter().map(unnamed), ']'),
            };
        }
        let changed =
            parts.filter(|&(_, field, base)| !base.is_some_and(|base| equal(field, base)));
        let entries = changed.map(|(index, field, base)| {
            let name = variant.fields[index].name;
            (if self.ron { format!("{name}: ") } else { self.key(name) }, self.value(field, base))
        });
        if self.ron { group("(", entries, ')') } else { group("{", entries, '}') }
    }

    fn tagged(&self, name: &str, content: Piece) -> Piece {
        match content {
            Piece::Group { open, items, close } if self.ron => {
                Piece::Group { open: format!("{name}{open}"), items, close }
            }
            content => group("{", [(self.key(name), content)].into_iter(), '}'),
        }
    }

    fn scalar(&self, scalar: &Scalar<'_>) -> String {
        match scalar {
            Scalar::Bool(value) => value.to_string(),
            Scalar::Integer(value) => value.to_string(),
            Scalar::Single(value) => self.number(value, value.is_finite()),
            Scalar::Double(value) => self.number(value, value.is_finite()),
            Scalar::Text(text) => self.string(text),
            Scalar::Node(node) if *node == Entity::NONE => self.none(),
            Scalar::Node(node) => self.string(&self.links.node_name(*node)),
            Scalar::Resource(resource) => self.string(&self.links.resource_name(resource)),
        }
    }

    fn number(&self, number: &dyn Debug, finite: bool) -> String {
        let text = format!("{number:?}");
        match text.strip_suffix(".0") {
            Some(whole) if whole != "-0" => whole.to_owned(),
            _ if finite || self.ron => text,
            _ => self.string(&text),
        }
    }

    fn none(&self) -> String {
        if self.ron { "None" } else { "null" }.to_owned()
    }

    fn key(&self, name: &str) -> String {
        self.string(name) + ": "
    }

    fn string(&self, text: &str) -> String {
        let mut quoted = String::from('"');
        for character in text.chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
                _ if !character.is_control() => quoted.push(character),
                _ if self.ron => quoted.extend(character.escape_unicode()),
                _ => quoted += &format!("\\u{:04x}", u32::from(character)),
            }
        }
        quoted + "\""
    }
}
