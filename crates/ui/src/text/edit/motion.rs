//! Where the caret goes, and between places in the text and in what is shown of it.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use windback_math::Vec2;

use super::{BULLET, Motion, TextEdit};
use crate::text::TextLayout;
use crate::text::caret::Place;

impl TextEdit {
    pub(super) fn target(&self, motion: Motion, layout: &TextLayout) -> Place {
        let (text, byte) = (self.text(), self.state.caret.byte);
        let shown = self.to_shown(self.state.caret);
        let row = layout.line_of(shown);
        let line = &layout.lines[row];
        let on_row = |row: usize| {
            let x = self.column.unwrap_or(layout.caret(shown).0.x);
            self.to_text(layout.place_at(Vec2::new(x, (row as f32 + 0.5) * layout.line_height())))
        };
        let is_word = |it: &Range<usize>| text[it.clone()].chars().any(char::is_alphanumeric);
        match motion {
            Motion::Left | Motion::Right => {
                self.to_text(layout.beside(shown, motion == Motion::Right))
            }
            Motion::WordLeft | Motion::WordRight => {
                let is_back = (motion == Motion::WordLeft) != line.is_rtl;
                self.target(if is_back { Motion::WordBack } else { Motion::WordForward }, layout)
            }
            Motion::Up if row > 0 => on_row(row - 1),
            Motion::Down if row + 1 < layout.line_count() => on_row(row + 1),
            Motion::Up | Motion::Start => Place::before(0),
            Motion::Down | Motion::End => Place::after(text.len()),
            Motion::LineStart => self.to_text(Place::before(line.bytes.start)),
            Motion::LineEnd => self.to_text(Place::after(line.bytes.end)),
            Motion::Back => {
                Place::before(self.boundaries().take_while(|&it| it < byte).last().unwrap_or(0))
            }
            Motion::Forward => Place::after(self.boundary_from(byte + 1)),
            Motion::WordBack => {
                let word = self.words().filter(is_word).take_while(|it| it.start < byte).last();
                Place::before(self.boundary_from(word.map_or(0, |it| it.start)))
            }
            Motion::WordForward => {
                let word = self.words().filter(is_word).find(|it| it.end > byte);
                Place::after(self.boundary_from(word.map_or(text.len(), |it| it.end)))
            }
        }
    }

    /// Words, and what lies between them. A masked text is one, so that it gives nothing away.
    pub(super) fn words(&self) -> impl Iterator<Item = Range<usize>> {
        let words = self.text().split_word_bound_indices().map(|(at, it)| at..at + it.len());
        let whole = self.is_masked.then_some(0..self.text().len());
        whole.into_iter().chain(words.take_while(|_| !self.is_masked))
    }

    /// The first boundary between graphemes at or after a byte.
    pub(super) fn boundary_from(&self, byte: usize) -> usize {
        self.boundaries().find(|&it| it >= byte).unwrap_or(self.text().len())
    }

    fn boundaries(&self) -> impl Iterator<Item = usize> {
        self.text().grapheme_indices(true).map(|it| it.0).chain([self.text().len()])
    }

    /// Leaves out what is being composed.
    pub(super) fn to_shown(&self, place: Place) -> Place {
        Place { byte: self.shown_length(&self.text()[..place.byte]), ..place }
    }

    pub(super) fn shown_length(&self, text: &str) -> usize {
        if self.is_masked { text.graphemes(true).count() * BULLET.len() } else { text.len() }
    }

    /// It gives a boundary of the text even if the layout was of another.
    pub(super) fn to_text(&self, place: Place) -> Place {
        let byte = match self.is_masked {
            true => self.boundaries().nth(place.byte / BULLET.len()).unwrap_or(self.text().len()),
            false => self.boundary_from(place.byte),
        };
        Place { byte, ..place }
    }
}
