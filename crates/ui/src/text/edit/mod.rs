//! A text that is being edited, apart from how it is drawn.

mod command;
mod correct;
mod history;
mod keys;
mod motion;

use std::borrow::Cow;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use windback_math::Vec2;

use super::TextLayout;
use super::caret::Place;
use super::shape::is_line_break;
pub use command::{Edit, Edited, Motion};
use history::{History, Run, State};
pub use keys::EditKeys;

const BULLET: &str = "•";

/// A text with a caret, a selection and a history: all of a text field but its looks.
///
/// Each method that takes a layout wants that of [`shown`](Self::shown) as it is at the time.
#[derive(Clone, Debug, Default)]
pub struct TextEdit {
    state: State,
    history: History,
    composing: String,
    /// The X that moving up and down keeps to.
    column: Option<f32>,
    max_length: Option<usize>,
    is_masked: bool,
    is_multiline: bool,
}

impl TextEdit {
    /// One line, with the caret at its end.
    pub fn new(text: &str) -> Self {
        let mut edit = Self::default();
        edit.set_text(text);
        edit
    }

    /// What has been entered.
    pub fn text(&self) -> &str {
        &self.state.text
    }

    /// Unless it is the same, replaces the text, puts the caret at its end and forgets the history.
    pub fn set_text(&mut self, text: &str) {
        if text != self.text() {
            let (caret, anchor) = (Place::after(text.len()), text.len());
            self.state = State { text: text.to_owned(), caret, anchor };
            (self.history, self.composing, self.column) = Default::default();
        }
    }

    /// Limits what can be entered to this many graphemes. A longer text is not cut.
    pub fn set_max_length(&mut self, graphemes: Option<usize>) {
        self.max_length = graphemes;
    }

    /// Shows a bullet for each grapheme, and lets nothing be copied.
    pub fn set_masked(&mut self, is_masked: bool) {
        self.is_masked = is_masked;
    }

    /// Lets line breaks be entered. Otherwise each becomes a space.
    pub fn set_multiline(&mut self, is_multiline: bool) {
        self.is_multiline = is_multiline;
    }

    /// The selected bytes of the text. With none, it is empty and at the caret.
    pub fn selection(&self) -> Range<usize> {
        let State { caret, anchor, .. } = self.state;
        caret.byte.min(anchor)..caret.byte.max(anchor)
    }

    /// Whether an input method is at work. Until it ends, the keys are its own.
    pub fn is_composing(&self) -> bool {
        !self.composing.is_empty()
    }

    /// What to lay out and draw: the text with what is being composed, or bullets for them.
    pub fn shown(&self) -> Cow<'_, str> {
        let (before, after) = self.text().split_at(self.state.caret.byte);
        let parts = [before, &self.composing, after];
        if self.is_masked {
            BULLET.repeat(parts.iter().map(|it| it.graphemes(true).count()).sum()).into()
        } else if self.is_composing() {
            parts.concat().into()
        } else {
            self.text().into()
        }
    }

    /// The top and the bottom of the caret.
    pub fn caret(&self, layout: &TextLayout) -> (Vec2, Vec2) {
        layout.caret(match self.is_composing() {
            true => Place::after(self.composed().end),
            false => self.to_shown(self.state.caret),
        })
    }

    /// The least and greatest corners of each part of the selection.
    pub fn selection_boxes(&self, layout: &TextLayout) -> Vec<(Vec2, Vec2)> {
        let Range { start, end } = self.selection();
        let [start, end] = [start, end].map(|it| self.to_shown(Place::before(it)).byte);
        layout.boxes(start..end)
    }

    /// The least and greatest corners of each part of what is being composed.
    pub fn composing_boxes(&self, layout: &TextLayout) -> Vec<(Vec2, Vec2)> {
        layout.boxes(self.composed())
    }

    /// Carries out an edit.
    pub fn apply(&mut self, edit: Edit, layout: &TextLayout) -> Edited {
        let mut edited = Edited::default();
        let selection = self.selection();
        match edit {
            Edit::Type(text) => {
                self.composing.clear();
                edited.changed = self.enter(&text, Some(Run::Typing));
                if text.ends_with(char::is_whitespace) {
                    self.history.run = None;
                }
            }
            Edit::Compose(text) => {
                self.composing = self.cleaned(&text);
                edited.changed =
                    self.is_composing() && self.replace(selection, "", Some(Run::Typing));
            }
            _ if self.is_composing() => {}
            Edit::Paste(text) => edited.changed = self.enter(&text, None),
            Edit::Move { motion, select } => self.travel(motion, select, layout),
            Edit::Delete(motion) if selection.is_empty() => {
                let (from, to) = (selection.start, self.target(motion, layout).byte);
                edited.changed = self.replace(from.min(to)..from.max(to), "", Some(Run::Deleting));
            }
            Edit::Delete(_) => edited.changed = self.replace(selection, "", None),
            Edit::Click { at, select } => self.put_caret(self.to_text(layout.place_at(at)), select),
            Edit::SelectWord { at } => {
                let byte = self.to_text(Place::before(layout.byte_at(at))).byte;
                let word = self.words().find(|it| it.contains(&byte));
                self.select(word.unwrap_or(byte..byte));
            }
            Edit::SelectAll => self.select(0..self.text().len()),
            Edit::Cut | Edit::Copy if selection.is_empty() || self.is_masked => {}
            Edit::Cut | Edit::Copy => {
                edited.copied = Some(self.text()[selection.clone()].to_owned());
                edited.changed = edit == Edit::Cut && self.replace(selection, "", None);
            }
            Edit::AskPaste => edited.wants_paste = true,
            Edit::Undo => edited.changed = self.history.undo(&mut self.state),
            Edit::Redo => edited.changed = self.history.redo(&mut self.state),
        }
        self.column = self.column.filter(|_| !edited.changed);
        edited
    }

    /// The bytes of what is shown that are being composed.
    fn composed(&self) -> Range<usize> {
        let start = self.to_shown(self.state.caret).byte;
        start..start + self.shown_length(&self.composing)
    }

    fn travel(&mut self, motion: Motion, select: bool, layout: &TextLayout) {
        let caret = self.caret(layout).0;
        let column = self.column.unwrap_or(caret.x);
        let is_sideways = matches!(motion, Motion::Left | Motion::Right);
        let place = if is_sideways && !select && !self.selection().is_empty() {
            let Range { start, end } = self.selection();
            let mut ends = [Place::before(start), Place::after(end)];
            let [first, last] = ends.map(|it| layout.caret(self.to_shown(it)).0);
            let is_rtl = layout.lines[layout.line_of(self.to_shown(ends[0]))].is_rtl;
            if if first.y == last.y { first.x > last.x } else { is_rtl } {
                ends.reverse();
            }
            ends[usize::from(motion == Motion::Right)]
        } else {
            self.target(motion, layout)
        };
        self.put_caret(place, select);
        self.column = matches!(motion, Motion::Up | Motion::Down).then_some(column);
    }

    fn put_caret(&mut self, place: Place, select: bool) {
        (self.state.caret, self.history.run, self.column) = (place, None, None);
        if !select {
            self.state.anchor = place.byte;
        }
    }

    fn select(&mut self, bytes: Range<usize>) {
        self.put_caret(Place::before(self.boundary_from(bytes.start)), false);
        self.put_caret(Place::after(self.boundary_from(bytes.end)), true);
    }

    /// Without control characters, and with line breaks of one kind or none.
    fn cleaned(&self, text: &str) -> String {
        let clean = |it: char| match it {
            _ if is_line_break(it) && self.is_multiline => Some('\n'),
            _ if is_line_break(it) || (it == '\t' && !self.is_multiline) => Some(' '),
            _ => (it == '\t' || !it.is_control()).then_some(it),
        };
        text.replace("\r\n", "\n").chars().filter_map(clean).collect()
    }

    /// Puts as much of `text` as there is room for in place of the selection.
    fn enter(&mut self, text: &str, run: Option<Run>) -> bool {
        let (mut text, selection) = (self.cleaned(text), self.selection());
        if let Some(most) = self.max_length {
            // Counted after what comes before, since an accent joins the letter there.
            let after = self.text()[selection.end..].graphemes(true).count();
            let joined = [&self.text()[..selection.start], &text].concat();
            if let Some((over, _)) = joined.grapheme_indices(true).nth(most.saturating_sub(after)) {
                text.truncate(over.saturating_sub(selection.start));
            }
        }
        !text.is_empty() && self.replace(selection, &text, run)
    }

    fn replace(&mut self, bytes: Range<usize>, text: &str, run: Option<Run>) -> bool {
        let changes = self.text()[bytes.clone()] != *text;
        if changes {
            self.history.record(&self.state, run);
            self.state.text.replace_range(bytes.clone(), text);
        }
        let byte = self.boundary_from(bytes.start + text.len());
        if !(bytes.is_empty() && text.is_empty()) {
            (self.state.caret, self.state.anchor) = (Place::after(byte), byte);
        }
        changes
    }
}
