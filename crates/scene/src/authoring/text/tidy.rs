//! Gives a group the spacing of the saved form.

use super::trivia::{self, comments, has_break, has_comment};
use super::{Group, Style};

/// Where a group's lines break. It never depends on their length, so that changing a value moves
/// nothing else.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::authoring) enum Layout {
    /// Before each item.
    Lines,
    /// Where the author broke them, if that was also before the first item.
    AsWritten,
    /// Only where a comment needs it.
    Inline,
}

impl Group<'_> {
    pub(in crate::authoring) fn strip_comments(&mut self) {
        let around = self
            .items
            .iter_mut()
            .flat_map(|it| [&mut it.lead, &mut it.gap, &mut it.trail, &mut it.key]);
        for text in around.chain([&mut self.head, &mut self.tail]) {
            if has_comment(text) {
                *text = trivia::without(text, |_| true).into();
            }
        }
    }

    /// Returns the indentation of the lines on which its values start. Keys are left for the
    /// caller to write anew.
    pub(in crate::authoring) fn tidy(&mut self, layout: Layout, style: &Style) -> String {
        for index in 0..self.items.len() {
            let item = &mut self.items[index];
            let odd = [std::mem::take(&mut item.key), std::mem::take(&mut item.gap)];
            self.keep_comments(index, odd.iter().flat_map(|text| comments(text)), style);
        }
        let is_between_lines = |text: &str| has_break(text) && has_comment(text);
        let is_broken = has_comment(&self.head)
            || is_between_lines(&self.tail)
            || self.items.iter().any(|it| has_comment(&it.trail) || is_between_lines(&it.lead))
            || !self.items.is_empty()
                && (layout == Layout::Lines || (layout == Layout::AsWritten && self.is_broken()));
        self.trailing_comma = is_broken && style.is_ron();
        if is_broken { self.break_lines(layout, style) } else { self.join_lines() }
    }

    fn join_lines(&mut self) -> String {
        self.head = "".into();
        for (index, item) in self.items.iter_mut().enumerate() {
            let lead = spaced(&item.lead) + " ";
            item.lead = if index == 0 { lead[1..].to_owned() } else { lead }.into();
            item.trail = "".into();
        }
        self.tail = spaced(&self.tail).into();
        self.indent.clone()
    }

    fn break_lines(&mut self, layout: Layout, style: &Style) -> String {
        let inner = style.deeper(&self.indent);
        // The comments of some trivia, each on the line that it had, then the space before what follows.
        let lay = |text: &str, breaks: std::ops::RangeInclusive<usize>, is_last: bool| {
            let (mut laid, mut from, mut breaks) = (String::new(), 0, breaks);
            for span in trivia::spans(text).chain((!is_last).then_some(text.len()..text.len())) {
                let space = &text[from..span.start];
                let count = space.matches(trivia::newline_of(space)).count();
                match count.clamp(*breaks.start(), *breaks.end()) {
                    0 => laid.push(' '),
                    count => laid.extend([&*style.newline.repeat(count), &inner]),
                }
                (from, breaks) = (span.end, 0..=2);
                laid += &text[span];
            }
            laid
        };
        self.head = spaced(&self.head).into();
        let mut breaks = 1..=1;
        for item in &mut self.items {
            let least = (*breaks.start()).max(has_break(&item.lead).into());
            item.lead = lay(&item.lead, least..=*breaks.end(), false).into();
            item.trail = spaced(&item.trail).into();
            breaks = usize::from(layout == Layout::Lines || !item.trail.is_empty())..=2;
        }
        let tail = lay(&self.tail, 1..=*breaks.end(), true);
        self.tail = format!("{tail}{}{}", style.newline, self.indent).into();
        inner
    }
}

/// Each comment, after a space.
fn spaced(trivia: &str) -> String {
    comments(trivia).flat_map(|comment| [" ", comment]).collect()
}
