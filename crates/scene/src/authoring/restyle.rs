//! Rewrites one value in the saved form.

use windback_reflect::{Form, Format, Style as FieldStyle, Value, View};

use super::fit::{Fit, Shape, Typed};
use super::text::{Group, Item, Keys, Layout, Style};

pub(super) struct Restyler<'s> {
    pub(super) style: &'s Style,
    /// The format of the text being rewritten.
    pub(super) from: Format,
    /// Whether a program broke its lines, so that only lists and maps should keep the breaks.
    pub(super) is_generated: bool,
}

impl Restyler<'_> {
    /// JSON's own readers take neither RON's syntax nor its comments.
    pub(super) fn is_export(&self) -> bool {
        self.from == Format::Ron && !self.style.is_ron()
    }

    /// A value whose type is unknown, or that has an error. It stays as it is if it can.
    pub(super) fn opaque(&self, value: Value<'_>, indent: &str) -> String {
        if self.is_export() { self.by_form(value, indent) } else { value.source().to_owned() }
    }

    fn by_form(&self, value: Value<'_>, indent: &str) -> String {
        let (keys, mut children) = (Keys::of(value), value.children());
        match (value.form(), children.next(), children.next()) {
            (Form::Number | Form::Word | Form::Text, ..) => self.style.atom(value),
            (Form::Call, Some(tag), Some(content)) => match self.by_form(content, indent) {
                content if tag.source() == "Some" => content,
                content => self.style.tagged(tag.source(), &content),
            },
            (Form::Tuple, Some(only), None) => self.by_form(only, indent),
            _ => self.group(
                value,
                keys,
                self.layout(value, keys),
                indent,
                |_| {},
                |_, _, it, indent| self.by_form(it, indent),
            ),
        }
    }

    fn layout(&self, value: Value<'_>, keys: Keys) -> Layout {
        let is_vector =
            keys == Keys::Tuple && value.children().all(|it| it.children().next().is_none());
        match is_vector || (self.is_generated && matches!(keys, Keys::Tuple | Keys::Fields)) {
            true => Layout::Inline,
            false => Layout::AsWritten,
        }
    }

    /// `prepare` drops, renames and sorts the items; `each` writes one's value, given its place and name.
    pub(super) fn group<'a>(
        &self,
        value: Value<'a>,
        keys: Keys,
        layout: Layout,
        indent: &str,
        prepare: impl FnOnce(&mut Group<'a>),
        mut each: impl FnMut(usize, &str, Value<'a>, &str) -> String,
    ) -> String {
        let Some(mut group) = Group::of(value, indent) else { return self.style.empty(keys) };
        prepare(&mut group);
        if self.is_export() {
            group.strip_comments();
        }
        let inner = group.tidy(layout, self.style);
        let (open, close) = self.style.brackets(keys);
        (group.open, group.close) = (open.into(), close);
        for (place, item) in group.items.iter_mut().enumerate() {
            item.key = self.style.key(keys, &item.name).into();
            if let Some(written) = item.written {
                item.value = each(place, &item.name, written, &inner).into();
            }
        }
        group.print(self.style)
    }

    /// Drops the items that `unwanted` picks, and keeps their comments.
    pub(super) fn drop_items(&self, group: &mut Group<'_>, unwanted: impl Fn(&Item<'_>) -> bool) {
        for index in (0..group.items.len()).rev() {
            if unwanted(&group.items[index]) {
                group.dissolve(index, self.style);
            }
        }
    }

    /// A value that reads with no error.
    pub(super) fn value(&self, value: Value<'_>, typed: Typed<'_>, indent: &str) -> String {
        let (fit, style) = (Fit::new(value, typed), self.style);
        let is_list = matches!(fit.shape, Shape::Parts(Keys::List, _));
        let part = |place, name: &str, value, indent: &str| match fit.part(place, name) {
            // Among `(freedom: AlongY)` and its like, `()` would tell a reader nothing.
            Some(typed) if is_list && !self.is_generated && typed.is_default() => {
                self.value(value, Typed { base: None, ..typed }, indent)
            }
            Some(typed) => self.value(value, typed, indent),
            None => self.opaque(value, indent),
        };
        let content = match fit.shape {
            Shape::Leaf if Group::of(value, "").is_some() => self.opaque(value, indent),
            // In an override, the brackets say whether a map is replaced or changed.
            Shape::Parts(Keys::Map, _) if typed.base.is_none() && value.form() != Form::Map => {
                self.opaque(value, indent)
            }
            Shape::Leaf if typed.holds_path() && value.source().contains('\\') => {
                value.path().map_or_else(|_| style.atom(value), |path| style.quote(&path))
            }
            Shape::Leaf => style.atom(value),
            Shape::Rotation => {
                let keys = if value.items().is_ok() && value.entries().is_err() {
                    Keys::Tuple
                } else {
                    Keys::Fields
                };
                self.group(
                    value,
                    keys,
                    Layout::Inline,
                    indent,
                    |_| {},
                    |_, _, it, _| style.atom(it),
                )
            }
            Shape::Some(inner) => {
                let text = part(0, "", inner, indent);
                let is_nested =
                    fit.part(0, "").is_some_and(|it| matches!(it.actual.view(), View::Option(_)));
                match (style.is_ron(), is_nested || text == "None" || text.starts_with("Some")) {
                    (true, true) => format!("Some({text})"),
                    (false, true) => style.tagged("Some", &text),
                    (_, false) => text,
                }
            }
            Shape::Newtype(inner) if style.is_ron() => format!("({})", part(0, "", inner, indent)),
            Shape::Newtype(inner) => part(0, "", inner, indent),
            Shape::Parts(keys, content) => {
                let is_unit = fit.variant.is_some_and(|variant| variant.style == FieldStyle::Unit);
                match (fit.tag(), content) {
                    (Some(tag), _) if is_unit || content.is_none() => return style.word(tag),
                    (_, None) => style.empty(keys),
                    (_, Some(content)) => {
                        let prepare = |group: &mut Group<'_>| self.prepare(group, &fit, keys);
                        self.group(content, keys, self.layout(content, keys), indent, prepare, part)
                    }
                }
            }
        };
        fit.tag().map_or_else(|| content.clone(), |tag| style.tagged(tag, &content))
    }

    fn prepare(&self, group: &mut Group<'_>, fit: &Fit<'_, '_>, keys: Keys) {
        let Some(variant) = fit.variant.filter(|_| keys == Keys::Fields) else { return };
        // A tuple with no fields left would be one with too few.
        if variant.style == FieldStyle::Named {
            self.drop_items(group, |item| fit.part(0, &item.name).is_some_and(Typed::is_default));
        }
        for item in &mut group.items {
            if let Some(field) = variant.find(&item.name) {
                item.name = variant.fields[field].name.into();
            }
        }
    }
}
