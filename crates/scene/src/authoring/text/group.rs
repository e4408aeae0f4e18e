//! One pair of brackets, taken apart so that it prints as it was written.

use std::borrow::Cow;

use windback_reflect::{Form, Value};

use super::Style;
use super::trivia::{self, LINE_ENDS, comments, has_break, has_comment};

/// It prints as `lead`, `key`, `value`, `gap`, a comma and `trail`.
#[derive(Clone, Debug, Default)]
pub(in crate::authoring) struct Item<'a> {
    /// From the end of the line before: the comments above it, and its indentation.
    pub lead: Cow<'a, str>,
    /// With its colon; empty in a list.
    pub key: Cow<'a, str>,
    pub value: Cow<'a, str>,
    pub gap: Cow<'a, str>,
    /// The rest of its line.
    pub trail: Cow<'a, str>,
    /// What the key says.
    pub name: Cow<'a, str>,
    /// The value as it was parsed.
    pub written: Option<Value<'a>>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::authoring) struct Group<'a> {
    /// With any name before the bracket.
    pub open: Cow<'a, str>,
    /// The rest of the opening line, if no item is on it.
    pub head: Cow<'a, str>,
    pub items: Vec<Item<'a>>,
    pub trailing_comma: bool,
    pub tail: Cow<'a, str>,
    pub close: char,
    /// Of the line on which it opens.
    pub indent: String,
}

fn owned(text: &str) -> Cow<'static, str> {
    if text.is_empty() { "".into() } else { text.to_owned().into() }
}

/// What is left of a line, and all after it.
fn split_line(trivia: &str) -> (&str, &str) {
    trivia.split_at(trivia::find_bare(trivia, &LINE_ENDS).unwrap_or(0))
}

impl Item<'_> {
    pub(in crate::authoring) fn new(name: &str, key: String, value: &str) -> Item<'static> {
        Item { name: owned(name), key: key.into(), value: owned(value), ..Item::default() }
    }

    pub(in crate::authoring) fn to_owned(&self) -> Item<'static> {
        let [lead, key, value, gap, trail, name] =
            [&self.lead, &self.key, &self.value, &self.gap, &self.trail, &self.name]
                .map(|text| owned(text));
        Item { lead, key, value, gap, trail, name, written: None }
    }

    /// Those around its value, in order.
    pub(in crate::authoring) fn comments(&self) -> impl Iterator<Item = &str> {
        [&self.lead, &self.key, &self.gap, &self.trail].into_iter().flat_map(|text| comments(text))
    }

    pub(in crate::authoring) fn indent(&self) -> Option<&str> {
        trivia::indent_at(&self.lead, self.lead.len())
    }
}

impl<'a> Group<'a> {
    /// `None` if the value has no brackets.
    pub(in crate::authoring) fn of(value: Value<'a>, indent: &str) -> Option<Self> {
        let brackets = match value.form() {
            Form::Number | Form::Word | Form::Text => return None,
            Form::Call => value.children().nth(1)?,
            _ => value,
        };
        let (source, start) = (value.source(), value.span().start);
        let text = |from: usize, to: usize| &source[from - start..to - start];
        let (mut at, end) = (brackets.span().start + 1, brackets.span().end - 1);
        let mut group = Self {
            open: text(start, at).into(),
            close: source.chars().next_back()?,
            indent: indent.to_owned(),
            ..Self::default()
        };
        let parts: Vec<_> = match brackets.entries() {
            Ok(entries) => entries.map(|it| (it.name, it.key.span().start, it.value)).collect(),
            Err(_) => brackets.children().map(|it| ("".into(), it.span().start, it)).collect(),
        };
        for (name, start, value) in parts {
            let lead = group.take_trivia(text(at, start));
            group.items.push(Item {
                lead: lead.into(),
                key: text(start, value.span().start).into(),
                value: value.source().into(),
                name,
                written: Some(value),
                ..Item::default()
            });
            at = value.span().end;
        }
        group.tail = group.take_trivia(text(at, end)).into();
        Some(group)
    }

    /// Gives the last item, or the opening, its share of what follows it. Returns the rest.
    fn take_trivia(&mut self, trivia: &'a str) -> &'a str {
        let comma = trivia::find_bare(trivia, &[',']);
        self.trailing_comma = comma.is_some();
        let (beside, rest) = split_line(&trivia[comma.map_or(0, |comma| comma + 1)..]);
        match self.items.last_mut() {
            Some(last) => {
                (last.gap, last.trail) = (trivia[..comma.unwrap_or(0)].into(), beside.into())
            }
            None => self.head = beside.into(),
        }
        rest
    }

    /// It without its items.
    pub(in crate::authoring) fn shell(&self) -> Group<'static> {
        let [open, head, tail] = [&self.open, &self.head, &self.tail].map(|text| owned(text));
        let (trailing_comma, close, indent) =
            (self.trailing_comma, self.close, self.indent.clone());
        Group { open, head, items: Vec::new(), trailing_comma, tail, close, indent }
    }

    pub(in crate::authoring) fn print(&self, style: &Style) -> String {
        self.print_around(self.items.iter(), style)
    }

    /// With these items in place of its own.
    pub(in crate::authoring) fn print_around<'i>(
        &self,
        items: impl ExactSizeIterator<Item = &'i Item<'i>>,
        style: &Style,
    ) -> String {
        let (mut text, count) = (format!("{}{}", self.open, self.head), items.len());
        let follow = |text: &mut String, beside: &str, next: &str| {
            if trivia::ends_in_line_comment(beside) && !trivia::starts_line(next) {
                text.extend([style.newline, &self.indent]);
            }
            *text += next;
        };
        let mut beside = &*self.head;
        for (index, item) in items.enumerate() {
            follow(&mut text, beside, &item.lead);
            let comma = if index + 1 < count || self.trailing_comma { "," } else { "" };
            text.extend([&*item.key, &item.value, &item.gap, comma, &item.trail]);
            beside = &item.trail;
        }
        follow(&mut text, beside, &self.tail);
        text.push(self.close);
        text
    }

    pub(in crate::authoring) fn find(&self, name: &str) -> Option<usize> {
        self.items.iter().position(|item| item.name == name)
    }

    /// Whether it holds nothing, not even a comment.
    pub(in crate::authoring) fn is_blank(&self) -> bool {
        self.items.is_empty() && !has_comment(&self.head) && !has_comment(&self.tail)
    }

    /// Whether its items start on a line of their own.
    pub(in crate::authoring) fn is_broken(&self) -> bool {
        has_break(self.items.first().map_or(&self.tail, |first| &first.lead))
    }

    fn item_indent(&self, style: &Style) -> String {
        let found = self.items.iter().find_map(Item::indent);
        found.map_or_else(|| style.deeper(&self.indent), str::to_owned)
    }

    /// Adds an item, spaced as the others are. The first gets a line of its own if `on_lines`.
    pub(in crate::authoring) fn insert(
        &mut self,
        index: usize,
        mut item: Item<'a>,
        on_lines: bool,
        style: &Style,
    ) {
        if self.is_broken() || (on_lines && self.items.is_empty()) {
            item.lead = format!("{}{}", style.newline, self.item_indent(style)).into();
            self.trailing_comma |= self.items.is_empty() && style.is_ron();
            if self.items.is_empty() && !has_break(&self.tail) {
                self.tail = format!("{}{}{}", style.newline, self.indent, self.tail.trim()).into();
            }
        } else if index > 0 {
            item.lead = " ".into();
        } else if let Some(first) = self.items.first_mut() {
            let (padding, rest) =
                first.lead.split_at(first.lead.len() - first.lead.trim_start().len());
            (item.lead, first.lead) = (owned(padding), format!(" {rest}").into());
        }
        self.items.insert(index, item);
    }

    /// Takes an item out with the comments around it.
    pub(in crate::authoring) fn take(&mut self, index: usize) -> Item<'a> {
        let item = self.items.remove(index);
        if self.is_blank() {
            (self.head, self.tail, self.trailing_comma) = Default::default();
        }
        // The next takes its place at the start of the line, or of the brackets.
        if let Some(next) = self.items.get_mut(index).filter(|next| !has_break(&next.lead))
            && (index == 0 || has_break(&item.lead))
        {
            let space = trivia::without(&item.lead, |_| true);
            next.lead = format!("{space}{}", next.lead.trim_start()).into();
        }
        item
    }

    /// Removes an item, but not the comments around it.
    pub(in crate::authoring) fn remove(&mut self, index: usize, style: &Style) {
        let item = self.take(index);
        self.keep_comments(index, item.comments(), style);
    }

    /// Removes an item, but no comment, even from within it.
    pub(in crate::authoring) fn dissolve(&mut self, index: usize, style: &Style) {
        let item = self.take(index);
        self.keep_comments(index, item.comments().chain(comments(&item.value)), style);
    }

    /// Changes an item's value. The comments within the old one go above it.
    pub(in crate::authoring) fn replace(&mut self, index: usize, value: &str, style: &Style) {
        let old = std::mem::replace(&mut self.items[index].value, owned(value));
        let lost = comments(&old).filter(|old| comments(value).all(|new| new != *old));
        self.keep_comments(index, lost, style);
    }

    /// Puts comments before an item or, past the last, before the closing bracket.
    pub(in crate::authoring) fn keep_comments<'c>(
        &mut self,
        index: usize,
        comments: impl IntoIterator<Item = &'c str>,
        style: &Style,
    ) {
        let comments: Vec<_> = comments.into_iter().collect();
        if comments.is_empty() {
            return;
        }
        let line = format!("{}{}", style.newline, self.item_indent(style));
        let closing = format!("{}{}", style.newline, self.indent);
        let (next, next_line) = match self.items.get_mut(index) {
            Some(item) => (&mut item.lead, &line),
            None => (&mut self.tail, &closing),
        };
        let on_lines = has_break(next) || comments.iter().any(|it| it.starts_with("//"));
        let before = if on_lines { &*line } else { " " };
        let mut text: String = comments.iter().flat_map(|comment| [before, comment]).collect();
        match on_lines && !trivia::starts_line(next) {
            true => text.extend([next_line, next.trim_start()]),
            false => text += next,
        }
        *next = text.into();
    }
}
