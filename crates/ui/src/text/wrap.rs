//! Measuring shaped text, and breaking it into lines.

use std::ops::Range;
use std::sync::Arc;

use windback_math::Vec2;

use super::chain::Chain;
use super::shape::{Cell, Paragraph, Shaped};
use super::{TextStyle, TextWrap};

/// How far a line may overrun, in ems, so that it fits the width that it was measured to have.
const SLACK: f32 = 1e-3;

/// Text that has its glyphs and its style but no width yet. It is cheap to clone and to measure.
#[derive(Clone, Debug)]
pub struct ShapedText {
    pub(super) chain: Arc<Chain>,
    pub(super) shaped: Arc<Shaped>,
    /// Under [`TextWrap::Ellipsis`] only.
    pub(super) ellipsis: Option<Arc<Shaped>>,
    pub(super) style: TextStyle,
}

/// The part of a paragraph that is on one line.
pub(super) struct Row<'a> {
    pub(super) paragraph: &'a Paragraph,
    pub(super) cells: Range<usize>,
    /// Where the blanks at its end begin.
    pub(super) ink_end: usize,
    /// In ems, without the blanks that hang.
    pub(super) width: f32,
    pub(super) is_cut: bool,
}

impl ShapedText {
    /// The least width at which no word is broken: `min-content` in CSS.
    pub fn min_width(&self) -> f32 {
        match self.style.wrap {
            TextWrap::None => self.max_width(),
            TextWrap::Ellipsis => self.max_width().min(self.ellipsis_width() * self.style.size),
            TextWrap::Words => {
                let cells = self.shaped.paragraphs.iter().map(|it| it.cells.clone());
                let words = cells
                    .flat_map(|it| self.shaped.cells[it].chunk_by(|_, next| !next.may_start_line));
                let ink = |word: &[Cell]| self.width_of(&word[..ink_length(word)]);
                words.map(ink).fold(0.0, f32::max) * self.style.size
            }
        }
    }

    /// The width of the longest paragraph on one line: `max-content` in CSS.
    pub fn max_width(&self) -> f32 {
        self.size(None).x
    }

    /// The width of the widest line and the height of all, in a box of this width or of any.
    /// Empty text has one line.
    pub fn size(&self, width: Option<f32>) -> Vec2 {
        let mut size = Vec2::ZERO;
        self.rows(width, |row| size = Vec2::new(size.x.max(row.width), size.y + 1.0));
        size * Vec2::new(1.0, self.style.line_height) * self.style.size
    }

    pub(super) fn advance(&self, cell: &Cell) -> f32 {
        let spacing = if cell.takes_spacing { self.style.letter_spacing } else { 0.0 };
        (cell.advance + spacing).max(0.0)
    }

    pub(super) fn width_of(&self, cells: &[Cell]) -> f32 {
        cells.iter().fold(0.0, |sum, it| sum + self.advance(it))
    }

    pub(super) fn ellipsis_width(&self) -> f32 {
        self.ellipsis.as_ref().map_or(0.0, |it| self.width_of(&it.cells))
    }

    pub(super) fn rows<'a>(&'a self, width: Option<f32>, mut each: impl FnMut(Row<'a>)) {
        let room = width.map(|it| it / self.style.size).filter(|it| !it.is_nan());
        let room = room.map_or(f32::INFINITY, |it| it.max(0.0));
        for paragraph in &self.shaped.paragraphs {
            let mut start = paragraph.cells.start;
            loop {
                let rest = &self.shaped.cells[start..paragraph.cells.end];
                let length = match self.style.wrap {
                    TextWrap::None => rest.len(),
                    TextWrap::Words => self.line_length(rest, room),
                    TextWrap::Ellipsis if self.fitting(rest, room) == rest.len() => rest.len(),
                    TextWrap::Ellipsis => self.fitting(rest, room - self.ellipsis_width()),
                };
                let is_last = length == rest.len();
                let is_cut = !is_last && self.style.wrap == TextWrap::Ellipsis;
                let ink = ink_length(&rest[..length]);
                let mut width = self.width_of(&rest[..ink]);
                if is_cut {
                    width += self.ellipsis_width();
                } else if self.style.wrap == TextWrap::None {
                    width = self.width_of(rest);
                } else if is_last {
                    width = self.width_of(rest).min(room).max(width);
                }
                let cells = start..start + if is_cut { ink } else { length };
                each(Row { paragraph, cells, ink_end: start + ink, width, is_cut });
                start += length;
                if is_last || is_cut {
                    break;
                }
            }
        }
    }

    /// How many cells fit, with the blanks after them, and without parting a ligature.
    fn fitting(&self, cells: &[Cell], room: f32) -> usize {
        let mut width = 0.0;
        let overruns = |cell: &Cell| {
            width += self.advance(cell);
            width > room + SLACK && !cell.is_blank
        };
        match cells.iter().position(overruns) {
            Some(over) => cells[..=over].iter().rposition(|it| !it.is_joined).unwrap_or(0),
            None => cells.len(),
        }
    }

    /// At least one, unless there is none.
    fn line_length(&self, cells: &[Cell], room: f32) -> usize {
        let fitting = self.fitting(cells, room);
        if fitting == cells.len() {
            return fitting;
        }
        match cells[..=fitting].iter().rposition(|it| it.may_start_line) {
            Some(word) if word > 0 => word,
            _ if fitting > 0 => fitting,
            _ => 1 + cells[1..].iter().take_while(|it| it.is_joined || it.is_blank).count(),
        }
    }
}

fn ink_length(cells: &[Cell]) -> usize {
    cells.iter().rposition(|it| !it.is_blank).map_or(0, |last| last + 1)
}
