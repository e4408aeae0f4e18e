//! Lines in the order in which they are seen.

use std::ops::Range;
use std::sync::Arc;

use windback_math::Vec2;

use super::chain::Chain;
use super::shape::{Cell, Glyph, Ink, Shaped};
use super::wrap::Row;
use super::{ShapedText, TextAlign, TextStyle};

/// Text that is broken into lines and aligned in a box, ready to be drawn.
#[derive(Clone, Debug)]
pub struct TextLayout {
    pub(super) chain: Arc<Chain>,
    pub(super) inks: Vec<Ink>,
    pub(super) style: TextStyle,
    /// Never empty.
    pub(super) lines: Vec<Line>,
    pub(super) slots: Vec<Slot>,
    /// Each from the left of the box, on its line's baseline.
    pub(super) glyphs: Vec<Glyph>,
}

#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) bytes: Range<usize>,
    /// From left to right.
    pub(super) slots: Range<usize>,
    pub(super) glyphs: Range<usize>,
    pub(super) left: f32,
    pub(super) width: f32,
    pub(super) is_rtl: bool,
}

/// Where a grapheme is.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub(super) bytes: Range<usize>,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) is_rtl: bool,
}

impl ShapedText {
    /// Breaks and aligns its lines in a box of this width, or in one as wide as the widest.
    pub fn layout(&self, width: Option<f32>) -> TextLayout {
        let width = width.filter(|it| it.is_finite()).map(|it| it.clamp(0.0, 1e9));
        let mut layout = TextLayout {
            chain: self.chain.clone(),
            inks: self.shaped.inks.clone(),
            style: self.style.clone(),
            lines: Vec::new(),
            slots: Vec::with_capacity(self.shaped.cells.len()),
            glyphs: Vec::with_capacity(self.shaped.glyphs.len()),
        };
        let room = width.unwrap_or_else(|| self.max_width());
        self.rows(width, |row| self.place(&row, room, &mut layout));
        layout
    }

    fn place(&self, row: &Row<'_>, room: f32, layout: &mut TextLayout) {
        let (size, is_rtl, cells) = (self.style.size, row.paragraph.is_rtl, &self.shaped.cells);
        let base = u8::from(is_rtl);
        let level = |at: usize| if at < row.ink_end { cells[at].level } else { base };
        let mut order: Vec<(u8, &Shaped, &Cell)> =
            row.cells.clone().map(|at| (level(at), &*self.shaped, &cells[at])).collect();
        if let Some(dots) = self.ellipsis.as_deref().filter(|_| row.is_cut) {
            order.extend(dots.cells.iter().map(|cell| (base, dots, cell)));
        }
        let whole = order.iter().fold(0.0, |sum, it| sum + self.advance(it.2));
        // Rule L2 of the Unicode bidirectional algorithm.
        for depth in (1..=order.iter().map(|it| it.0).max().unwrap_or(0)).rev() {
            order.split_mut(|it| it.0 < depth).for_each(<[_]>::reverse);
        }

        let share = match (self.style.align, is_rtl) {
            (TextAlign::Left, _) | (TextAlign::Start, false) | (TextAlign::End, true) => 0.0,
            (TextAlign::Center, _) => 0.5,
            _ => 1.0,
        };
        let width = row.width * size;
        let left = (room - width) * share;
        let mut pen = if is_rtl { left - (whole - row.width) * size } else { left };
        let (first_slot, first_glyph) = (layout.slots.len(), layout.glyphs.len());
        for (level, owner, cell) in order {
            let right = pen + self.advance(cell) * size;
            // Spacing is shared between both sides, which keeps centred text in the middle.
            let origin = Vec2::X * (pen + right - cell.advance * size) / 2.0;
            if !cell.is_blank {
                let glyphs = owner.glyphs[cell.glyphs.clone()].iter();
                layout.glyphs.extend(glyphs.map(|it| Glyph { at: origin + it.at * size, ..*it }));
            }
            if std::ptr::eq(owner, &*self.shaped) {
                let (bytes, is_rtl) = (cell.bytes.clone(), level % 2 == 1);
                layout.slots.push(Slot { bytes, left: pen, right, is_rtl });
            }
            pen = right;
        }
        let bytes = match &cells[row.cells.clone()] {
            [] => row.paragraph.bytes.start..row.paragraph.bytes.start,
            cells => cells[0].bytes.start..cells[cells.len() - 1].bytes.end,
        };
        let (slots, glyphs) = (first_slot..layout.slots.len(), first_glyph..layout.glyphs.len());
        layout.lines.push(Line { bytes, slots, glyphs, left, width, is_rtl });
    }
}

impl TextLayout {
    /// The width of the widest line, and the height of all.
    pub fn size(&self) -> Vec2 {
        let width = self.lines.iter().fold(0.0, |most, it| it.width.max(most));
        Vec2::new(width, self.lines.len() as f32 * self.line_height())
    }

    /// The least and greatest corners of its lines, as they are aligned in the box.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let left = self.lines.iter().fold(f32::MAX, |least, it| it.left.min(least));
        let right = self.lines.iter().fold(f32::MIN, |most, it| (it.left + it.width).max(most));
        (Vec2::new(left, 0.0), Vec2::new(right, self.size().y))
    }

    /// At least one.
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    /// The bytes of the text that are on each line.
    pub fn line_ranges(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        self.lines.iter().map(|it| it.bytes.clone())
    }

    /// How far the first line's baseline is below the top.
    pub fn baseline(&self) -> f32 {
        self.line_height() / 2.0 + self.chain.drop * self.style.size
    }

    /// Whether its first paragraph is read from the right, as its first letter decides.
    pub fn is_right_to_left(&self) -> bool {
        self.lines[0].is_rtl
    }

    pub(super) fn line_height(&self) -> f32 {
        self.style.line_height * self.style.size
    }
}
