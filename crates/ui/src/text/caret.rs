//! Between places in a text and points in its layout.

use std::ops::Range;

use windback_math::Vec2;

use super::TextLayout;
use super::layout::Slot;

/// A place between graphemes. Where a line wraps or the direction changes, one byte is seen at two
/// points, so a place also says which neighbour it keeps to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) byte: usize,
    pub(super) keeps_to_previous: bool,
}

impl Place {
    pub(super) fn before(byte: usize) -> Self {
        Self { byte, keeps_to_previous: false }
    }

    pub(super) fn after(byte: usize) -> Self {
        Self { byte, keeps_to_previous: true }
    }
}

impl Slot {
    fn side(&self, is_right: bool) -> Place {
        match is_right == self.is_rtl {
            true => Place::before(self.bytes.start),
            false => Place::after(self.bytes.end),
        }
    }
}

impl TextLayout {
    /// The least and greatest corners of boxes that cover these bytes of the text. Where the
    /// direction changes, one line may have several.
    pub fn boxes(&self, bytes: Range<usize>) -> Vec<(Vec2, Vec2)> {
        let is_in = |slot: &Slot| slot.bytes.start < bytes.end && bytes.start < slot.bytes.end;
        let mut boxes = Vec::new();
        for line in (0..self.lines.len()).filter(|_| !bytes.is_empty()) {
            let (top, bottom) = self.extent(line);
            for run in self.slots_of(line).split(|it| !is_in(it)) {
                if let (Some(first), Some(last)) = (run.first(), run.last()) {
                    boxes.push((Vec2::new(first.left, top), Vec2::new(last.right, bottom)));
                }
            }
        }
        boxes
    }

    /// The top and the bottom of a caret.
    pub(super) fn caret(&self, place: Place) -> (Vec2, Vec2) {
        let line = self.line_of(place);
        let (slots, edge) = (self.slots_of(line), self.edge(line, place));
        let x = slots.get(edge).map(|it| it.left).or(slots.last().map(|it| it.right));
        let (x, (top, bottom)) = (x.unwrap_or(self.lines[line].left), self.extent(line));
        (Vec2::new(x, top), Vec2::new(x, bottom))
    }

    /// The place nearest to a point.
    pub(super) fn place_at(&self, point: Vec2) -> Place {
        let line = self.line_at(point.y);
        match self.slot_at(line, point.x) {
            Some(slot) => slot.side(point.x > (slot.left + slot.right) / 2.0),
            None => Place::before(self.lines[line].bytes.start),
        }
    }

    /// The first byte of the grapheme nearest to a point.
    pub(super) fn byte_at(&self, point: Vec2) -> usize {
        let line = self.line_at(point.y);
        self.slot_at(line, point.x).map_or(self.lines[line].bytes.start, |it| it.bytes.start)
    }

    /// One grapheme to the side as it is seen, and from the end of a line to the next.
    pub(super) fn beside(&self, place: Place, rightward: bool) -> Place {
        let line = self.line_of(place);
        let edge = self.edge(line, place);
        let crossed = if rightward { Some(edge) } else { edge.checked_sub(1) };
        if let Some(slot) = crossed.and_then(|it| self.slots_of(line).get(it)) {
            return slot.side(rightward);
        }
        let is_onward = rightward != self.lines[line].is_rtl;
        let next = if is_onward { Some(line + 1) } else { line.checked_sub(1) };
        let Some(next) = next.filter(|&it| it < self.lines.len()) else { return place };
        let (slots, enters_right) = (self.slots_of(next), is_onward == self.lines[next].is_rtl);
        let slot = if enters_right { slots.last() } else { slots.first() };
        slot.map_or(Place::before(self.lines[next].bytes.start), |it| it.side(enters_right))
    }

    pub(super) fn line_of(&self, place: Place) -> usize {
        let line = self.lines.partition_point(|it| it.bytes.start <= place.byte).saturating_sub(1);
        let is_at_wrap = line > 0 && self.lines[line - 1].bytes.end == place.byte;
        line - usize::from(is_at_wrap && place.keeps_to_previous)
    }

    /// How many of the line's graphemes are to the left of a place.
    fn edge(&self, line: usize, place: Place) -> usize {
        let slots = self.slots_of(line);
        let previous = slots.iter().position(|it| it.bytes.end == place.byte);
        let previous = previous.map(|at| at + usize::from(!slots[at].is_rtl));
        let next = slots.iter().position(|it| it.bytes.contains(&place.byte));
        let next = next.map(|at| at + usize::from(slots[at].is_rtl));
        let edge = if place.keeps_to_previous { previous.or(next) } else { next.or(previous) };
        edge.unwrap_or(if self.lines[line].is_rtl { 0 } else { slots.len() })
    }

    fn line_at(&self, y: f32) -> usize {
        ((y / self.line_height()) as usize).min(self.lines.len() - 1)
    }

    fn slot_at(&self, line: usize, x: f32) -> Option<&Slot> {
        let slots = self.slots_of(line);
        slots.iter().find(|it| x < it.right).or(slots.last())
    }

    fn slots_of(&self, line: usize) -> &[Slot] {
        &self.slots[self.lines[line].slots.clone()]
    }

    fn extent(&self, line: usize) -> (f32, f32) {
        (line as f32 * self.line_height(), (line + 1) as f32 * self.line_height())
    }
}
