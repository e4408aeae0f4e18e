//! A short text that is being changed, and is parsed again after each change.

use std::ops::Range;
use std::rc::Rc;

use windback_reflect::{Document, Value};

use super::EditError;
use crate::authoring::parts::{self, NODE_FIELDS, SCENE_FIELDS};
use crate::authoring::text::{Group, Item, Keys, Style, trivia};

pub(super) struct Draft {
    document: Rc<Document>,
    /// Of its first line.
    indent: String,
    pub(super) style: Style,
}

pub(super) fn parse(text: &str) -> Result<Document, EditError> {
    Document::parse("", text.as_bytes())
        .map_err(|error| EditError::Invalid(error.cause().to_owned()))
}

/// The value that a chain of keys leads to.
pub(super) fn descend<'a>(document: &'a Document, keys: &[&str]) -> Option<Value<'a>> {
    keys.iter().try_fold(document.root(), |value, key| parts::field(value, key))
}

impl Draft {
    pub(super) fn new(text: &str, indent: &str, style: &Style) -> Result<Self, EditError> {
        Ok(Self {
            document: Rc::new(parse(text)?),
            indent: indent.to_owned(),
            style: style.clone(),
        })
    }

    /// As it is now. Its values are good for one change.
    pub(super) fn document(&self) -> Rc<Document> {
        self.document.clone()
    }

    pub(super) fn indent_at(&self, value: Value<'_>) -> &str {
        trivia::indent_at(self.document.text(), value.span().start).unwrap_or(&self.indent)
    }

    /// Spans come from the last to the first.
    pub(super) fn splice(
        &mut self,
        changes: impl IntoIterator<Item = (Range<usize>, String)>,
    ) -> Result<(), EditError> {
        let mut text = self.document.text().to_owned();
        changes.into_iter().for_each(|(span, new)| text.replace_range(span, &new));
        self.document = Rc::new(parse(&text)?);
        Ok(())
    }

    /// Replaces a value. The comments that were within it go before it.
    pub(super) fn replace(&mut self, value: Value<'_>, new: &str) -> Result<(), EditError> {
        let lost = trivia::comments(value.source())
            .filter(|old| trivia::comments(new).all(|it| it != *old));
        let kept: String =
            lost.flat_map(|it| [it, self.style.newline, self.indent_at(value)]).collect();
        self.splice([(value.span(), kept + new)])
    }

    pub(super) fn regroup<'a>(
        &mut self,
        value: Value<'a>,
        change: impl FnOnce(&mut Group<'a>, &Style),
    ) -> Result<(), EditError> {
        let mut group = Group::of(value, self.indent_at(value)).ok_or_else(|| {
            EditError::Invalid(format!("{} has no parts to change", value.source()))
        })?;
        change(&mut group, &self.style);
        self.splice([(value.span(), group.print(&self.style))])
    }

    /// Sets the value under a field of a node or a scene, and any keys below that. Maps are made on the way.
    pub(super) fn put(&mut self, keys: &[&str], text: &str) -> Result<(), EditError> {
        for (depth, &key) in keys.iter().enumerate() {
            let document = self.document();
            let holder = descend(&document, &keys[..depth]).filter(|it| it.entries().is_ok());
            let holder = holder
                .ok_or_else(|| EditError::Invalid(format!("there is no map to put {key:?} in")))?;
            let is_last = depth + 1 == keys.len();
            let text = if is_last { text } else { "{}" };
            if !is_last && parts::field(holder, key).is_some_and(|value| !value.is_none()) {
                continue;
            }
            self.regroup(holder, |group, style| match group.find(key) {
                Some(index) => group.replace(index, text, style),
                None if depth > 0 => {
                    let item = Item::new(key, style.key(Keys::Map, key), text);
                    group.insert(group.items.len(), item, true, style);
                }
                None => {
                    let order = if NODE_FIELDS.contains(&key) { NODE_FIELDS } else { SCENE_FIELDS };
                    let is_before =
                        |item: &Item<'_>| parts::rank(order, &item.name) < parts::rank(order, key);
                    let place = group.items.iter().rposition(is_before).map_or(0, |last| last + 1);
                    group.insert(
                        place,
                        Item::new(key, style.key(Keys::Fields, key), text),
                        false,
                        style,
                    );
                }
            })?;
        }
        Ok(())
    }

    /// Removes the value under some keys, and the maps that this leaves empty. Says whether it was there.
    pub(super) fn take(&mut self, keys: &[&str]) -> Result<bool, EditError> {
        let (document, Some((key, above))) = (self.document(), keys.split_last()) else {
            return Ok(false);
        };
        let Some(holder) = descend(&document, above).filter(|&it| parts::field(it, key).is_some())
        else {
            return Ok(false);
        };
        let mut is_blank = false;
        self.regroup(holder, |group, style| {
            group.find(key).into_iter().for_each(|index| group.remove(index, style));
            is_blank = group.is_blank();
        })?;
        if is_blank {
            self.take(above)?;
        }
        Ok(true)
    }
}
