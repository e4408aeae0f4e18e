//! Writes a type's table as JSON.

use std::any::{Any, TypeId};

use crate::layout::Piece;
use crate::write::json_piece;
use crate::{Field, Kind, Style, TypeInfo, Variant, View, ViewMut};

type Entries = Vec<(&'static str, Piece)>;

/// A type's fields, limits, defaults and former names as JSON, which [`read_type`](crate::read_type) reads.
pub fn describe_type(info: &'static TypeInfo) -> String {
    let mut text = String::new();
    structure(info, &mut Vec::new()).print(&mut text, 0, 0, false);
    text
}

fn text(text: &str) -> Piece {
    json_piece(&text.to_owned())
}

fn object(entries: Entries) -> Piece {
    let items = entries.into_iter().map(|(name, value)| (format!("\"{name}\": "), value));
    Piece::Group { open: "{".to_owned(), items: items.collect(), close: '}' }
}

fn list(items: impl Iterator<Item = Piece>) -> Piece {
    let items = items.map(|item| (String::new(), item));
    Piece::Group { open: "[".to_owned(), items: items.collect(), close: ']' }
}

fn named(name: &str, docs: &str, former: &[&str]) -> Entries {
    let mut entries = vec![("name", text(name))];
    entries.extend((!docs.is_empty()).then(|| ("docs", text(docs))));
    entries
        .extend((!former.is_empty()).then(|| ("former", list(former.iter().copied().map(text)))));
    entries
}

fn flag(name: &'static str, is_set: bool) -> Option<(&'static str, Piece)> {
    is_set.then(|| (name, json_piece(&true)))
}

/// `around` holds the types being described, so that one which contains itself ends.
fn structure(info: &'static TypeInfo, around: &mut Vec<(TypeId, &'static str)>) -> Piece {
    let default = info.initial();
    // The values of all types from a schema share one Rust type.
    let identity = ((&*default as &dyn Any).type_id(), info.name);
    let outward = around.iter().rev().position(|&outer| outer == identity);
    if let Some(outward) = outward.filter(|_| !info.variants().is_empty()) {
        let (kind, outward) = (text("enclosing"), json_piece(&outward));
        return object(vec![("kind", kind), ("name", text(info.name)), ("outward", outward)]);
    }
    around.push(identity);
    let (kind, mut details) = match info.kind {
        Kind::Bool => ("bool", Vec::new()),
        Kind::Integer { .. } => ("integer", Vec::new()),
        Kind::Single | Kind::Double => ("float", Vec::new()),
        Kind::Text => ("text", Vec::new()),
        Kind::Node => ("node", Vec::new()),
        Kind::Resource(target) => ("resource", vec![("target", text(target()))]),
        Kind::Option(item) => ("option", vec![("item", structure(item(), around))]),
        Kind::List(item) => ("list", vec![("item", structure(item(), around))]),
        Kind::Map(item) => ("map", vec![("item", structure(item(), around))]),
        Kind::Struct(only) => ("struct", fields(only, around)),
        Kind::Enum(variants) => {
            let variant = |(index, it): (usize, &Variant)| {
                let mut entries = named(it.name, it.docs, it.former);
                entries.extend(flag("bare", it.is_bare));
                entries.extend(fields(it, around));
                let mut default = info.initial();
                if let ViewMut::Record(record) = default.view_mut() {
                    record.set_variant(index);
                }
                entries.extend((!it.fields.is_empty()).then(|| ("default", json_piece(&*default))));
                object(entries)
            };
            ("enum", vec![("variants", list(variants.iter().enumerate().map(variant)))])
        }
    };
    around.pop();
    match default.view() {
        // Only an array starts with items.
        View::List(list) if list.count() > 0 => details.push(("length", json_piece(&list.count()))),
        View::Record(_) => {
            details.push(("default", json_piece(&*default)));
            details.extend(flag("text", info.has_text_form()));
        }
        _ => {}
    }
    let heading =
        [("kind", text(kind))].into_iter().chain(named(info.name, info.docs, info.former));
    object(heading.chain(details).collect())
}

fn fields(variant: &Variant, around: &mut Vec<(TypeId, &'static str)>) -> Entries {
    let field = |field: &Field| {
        let mut entries = named(field.name, field.docs, field.former);
        entries.extend(field.min.map(|min| ("min", json_piece(&min))));
        entries.extend(field.max.map(|max| ("max", json_piece(&max))));
        entries.extend(flag("path", field.is_path));
        entries.extend(flag("optional", field.is_optional));
        entries.push(("type", structure((field.ty)(), around)));
        object(entries)
    };
    let style = match variant.style {
        Style::Unit => "unit",
        Style::Tuple => "tuple",
        Style::Named => "named",
    };
    vec![("style", text(style)), ("fields", list(variant.fields.iter().map(field)))]
}
