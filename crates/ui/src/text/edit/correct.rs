//! A game's changes to a text that is being typed.

use super::TextEdit;
use crate::text::caret::Place;

impl TextEdit {
    /// As [`set_text`](Self::set_text), but the caret stays as many characters from the end, and so
    /// after what was just typed, whether that is changed or taken out.
    pub(crate) fn correct(&mut self, text: &str) {
        if text != self.text() {
            let after = self.text()[self.state.caret.byte..].chars().count();
            self.set_text(text);
            let start = text.char_indices().rev().take(after).last().map_or(text.len(), |it| it.0);
            self.put_caret(Place::after(self.boundary_from(start)), false);
        }
    }
}
