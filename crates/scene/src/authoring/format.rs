//! Rewrites a whole scene in the saved form.

use windback_reflect::{Document, Error, Format, Value, equal};

use super::parts::{self, CONNECTION_FIELDS, NODE_FIELDS, Names, SCENE_FIELDS, Seat};
use super::restyle::Restyler;
use super::text::trivia::{self, comments};
use super::text::{Group, Keys, Layout, Style};
use crate::{Role, Types};

/// A scene file in the saved form.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Formatted {
    /// The new content, with the line ends of the old.
    pub text: String,
    /// Why values were left as they were written: an unknown type, or an error.
    pub skipped: Vec<Error>,
}

/// Rewrites a scene, RON or JSON, in the saved form of `format`. It means what it did, and keeps its
/// comments unless it goes from RON to JSON. Only an error in its syntax or version stops this.
pub fn format_scene(
    types: &Types,
    file: &str,
    bytes: &[u8],
    format: Format,
) -> Result<Formatted, Error> {
    Ok(rewrite(types, &parts::open(file, bytes)?, format, false))
}

pub(super) fn rewrite(
    types: &Types,
    document: &Document,
    format: Format,
    is_generated: bool,
) -> Formatted {
    let (old, root) = (Style::of(document), document.root());
    let style = Style::new(format, old.newline);
    let restyler = Restyler { style: &style, from: old.format, is_generated };
    let mut formatter =
        Formatter { types, restyler: &restyler, names: Names::default(), skipped: Vec::new() };
    let scene = formatter.scene(root);
    let (before, after) =
        (&document.text()[..root.span().start], &document.text()[root.span().end..]);
    let [before, after] = match restyler.is_export() {
        true => Default::default(),
        false => [before.trim_start(), after.trim_end()]
            .map(|it| trivia::with_newline(it, style.newline)),
    };
    formatter.skipped.sort_by_key(|error| error.location().span.start);
    Formatted {
        text: format!("{before}{scene}{after}{}", style.newline),
        skipped: formatter.skipped,
    }
}

struct Formatter<'f> {
    types: &'f Types,
    restyler: &'f Restyler<'f>,
    names: Names,
    skipped: Vec<Error>,
}

fn sort(group: &mut Group<'_>, order: &[&str]) {
    if !group.items.is_sorted_by_key(|item| parts::rank(order, &item.name)) {
        group.items.sort_by_key(|item| parts::rank(order, &item.name));
    }
}

impl Formatter<'_> {
    /// `keys` is how the value should be written; one that is something else is left alone.
    fn container<'a>(
        &mut self,
        value: Value<'a>,
        (keys, layout): (Keys, Layout),
        indent: &str,
        prepare: impl FnOnce(&mut Group<'a>),
        each: impl Fn(&mut Self, &str, Value<'a>, &str) -> String,
    ) -> String {
        let restyler = self.restyler;
        let fits = if keys == Keys::List { value.items().is_ok() } else { value.entries().is_ok() };
        if !fits || value.is_none() {
            return self.plain(value, indent);
        }
        restyler.group(value, keys, layout, indent, prepare, |_, name, it, indent| {
            each(self, name, it, indent)
        })
    }

    fn plain(&self, value: Value<'_>, indent: &str) -> String {
        match Group::of(value, indent) {
            Some(_) => self.restyler.opaque(value, indent),
            None => self.restyler.style.atom(value),
        }
    }

    fn scene(&mut self, root: Value<'_>) -> String {
        let restyler = self.restyler;
        let prepare = |group: &mut Group<'_>| {
            restyler.drop_items(group, |item| {
                let is_empty = |it: Value<'_>| {
                    it.is_none() || Group::of(it, "").is_some_and(|it| it.is_blank())
                };
                matches!(&*item.name, "root" | "resources" | "singletons" | "connections")
                    && item.written.is_some_and(is_empty)
            });
            sort(group, SCENE_FIELDS);
        };
        self.container(
            root,
            (Keys::Fields, Layout::Lines),
            "",
            prepare,
            |this, name, value, indent| {
                let each = match name {
                    "resources" => return this.parts(Seat::Resource, value, indent),
                    "singletons" => return this.parts(Seat::Own(Role::Singleton), value, indent),
                    "nodes" => Self::node,
                    "connections" => Self::connection,
                    _ => return this.plain(value, indent),
                };
                this.container(
                    value,
                    (Keys::List, Layout::Lines),
                    indent,
                    |_| {},
                    |this, _, it, indent| each(this, it, indent),
                )
            },
        )
    }

    fn node(&mut self, node: Value<'_>, indent: &str) -> String {
        let restyler = self.restyler;
        let prepare = |group: &mut Group<'_>| {
            restyler.drop_items(group, |item| {
                item.written.is_some_and(|value| parts::says_nothing(node, &item.name, value))
            });
            sort(group, NODE_FIELDS);
        };
        self.container(
            node,
            (Keys::Fields, Layout::Inline),
            indent,
            prepare,
            |this, name, value, indent| match name {
                "components" => this.parts(Seat::in_node(node, Role::Component), value, indent),
                "aspects" => this.parts(Seat::in_node(node, Role::Aspect), value, indent),
                "overrides" => this.container(
                    value,
                    (Keys::Map, Layout::Lines),
                    indent,
                    |_| {},
                    |this, _, it, indent| this.parts(Seat::Override, it, indent),
                ),
                "instance" => value
                    .path()
                    .map_or_else(|_| this.plain(value, indent), |path| restyler.style.quote(&path)),
                _ => this.plain(value, indent),
            },
        )
    }

    fn connection(&mut self, connection: Value<'_>, indent: &str) -> String {
        let prepare = |group: &mut Group<'_>| sort(group, CONNECTION_FIELDS);
        self.container(
            connection,
            (Keys::Fields, Layout::Inline),
            indent,
            prepare,
            |this, name, value, indent| {
                let renamed = value.text().ok().filter(|_| name == "handler").and_then(|written| {
                    let (aspect, handler) = written.rsplit_once('.')?;
                    Some(format!(
                        "{}.{handler}",
                        Seat::Own(Role::Aspect).renamed(this.types, aspect)?
                    ))
                });
                renamed.map_or_else(
                    || this.plain(value, indent),
                    |name| this.restyler.style.quote(&name),
                )
            },
        )
    }

    fn parts(&mut self, seat: Seat, map: Value<'_>, indent: &str) -> String {
        let types = self.types;
        let prepare = |group: &mut Group<'_>| {
            for index in (0..group.items.len()).filter(|_| seat != Seat::Resource) {
                let renamed = seat.renamed(types, &group.items[index].name);
                if let Some(name) = renamed.filter(|name| group.find(name).is_none()) {
                    group.items[index].name = name.into();
                }
            }
        };
        self.container(
            map,
            (Keys::Map, Layout::Lines),
            indent,
            prepare,
            |this, key, value, indent| {
                this.part(seat, key, value, indent)
                    .unwrap_or_else(|| this.restyler.opaque(value, indent))
            },
        )
    }

    fn part(&mut self, seat: Seat, key: &str, value: Value<'_>, indent: &str) -> Option<String> {
        let (types, restyler) = (self.types, self.restyler);
        if seat == Seat::Override && (key.starts_with('-') || matches!(key, "active" | "name")) {
            return Some(self.plain(value, indent));
        }
        let tag = value.tagged().ok().filter(|_| seat == Seat::Resource).map(|it| it.name);
        let Some(reading) = seat.read(types, key, value, &mut self.names) else {
            let name = tag.as_deref().unwrap_or(key);
            self.skipped.push(value.error(format_args!("the type {name:?} is unknown")));
            return None;
        };
        if let Some(error) = reading.errors.first() {
            self.skipped.push(error.clone());
            return None;
        }
        let content =
            reading.content.map(|content| restyler.value(content, reading.typed(), indent));
        let mut text = content.unwrap_or_else(|| restyler.style.empty(Keys::Fields));
        if let Some(tag) = tag {
            text =
                restyler.style.tagged(seat.renamed(types, &tag).as_deref().unwrap_or(&tag), &text);
        }
        if text == value.source() {
            return Some(text);
        }
        // Whatever odd spelling the reader took, the new text must say the same.
        let new = Document::parse("", text.as_bytes()).ok()?;
        let again = seat.read(types, key, new.root(), &mut self.names)?;
        let has_comments =
            restyler.is_export() || comments(&text).count() == comments(value.source()).count();
        (has_comments && again.errors.is_empty() && equal(&*again.actual, &*reading.actual))
            .then_some(text)
    }
}
