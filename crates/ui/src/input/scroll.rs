//! Scrolling.

use windback_math::{Vec2, scalar};

use super::hit::Hit;
use super::pointer::Hold;
use crate::rect::tame;
use crate::tree::Node;
use crate::{ElementId, Ui, UiInput};

/// Logical pixels for a notch of the wheel, or a press of an arrow.
pub(super) const LINE: f32 = 48.0;
/// Logical pixels that are kept in sight round what is revealed.
const MARGIN: f32 = 8.0;
/// The seconds in which a fling slows by a factor of e.
const FLING_TIME: f32 = 0.3;
/// In pixels a second.
const SLOWEST_FLING: f32 = 40.0;

impl Ui {
    /// How far a scroll area's content has been moved left and up, in logical pixels.
    pub fn scroll(&self, area: ElementId) -> Vec2 {
        self.nodes.get(area).map_or(Vec2::ZERO, |node| node.scroll / node.inherited.scale)
    }

    /// Sets [`scroll`](Self::scroll), as far as the content reaches at the next update.
    pub fn set_scroll(&mut self, area: ElementId, offset: Vec2) {
        if let Some(node) = self.nodes.get_mut(area).filter(|it| it.element.widget.is_scroll_area())
        {
            node.scroll = (offset * node.inherited.scale).map(tame).max(Vec2::ZERO);
            self.dirty.place = true;
        }
    }

    /// Has the next update scroll an element into sight, as it does one that takes the focus.
    pub fn reveal(&mut self, id: ElementId) {
        self.focus.to_reveal = Some(id);
    }

    /// The scroll areas that move an element, or that it is, and that have more than they show. The
    /// innermost comes first.
    pub(super) fn scroll_areas(&self, id: ElementId) -> impl Iterator<Item = (ElementId, &Node)> {
        let mut own_layer = true;
        self.lineage(id)
            .take_while(move |(_, node)| {
                std::mem::replace(&mut own_layer, node.element.group.input != Some(UiInput::Modal))
            })
            .filter(|(_, node)| node.reach != Vec2::ZERO && !node.inherited.disabled)
    }

    /// Returns whether it moved.
    pub(super) fn scroll_by(&mut self, area: ElementId, pixels: Vec2) -> bool {
        let Some(node) = self.nodes.get_mut(area) else { return false };
        let to = (node.scroll + pixels.map(tame)).clamp(Vec2::ZERO, node.reach);
        let moved = std::mem::replace(&mut node.scroll, to) != to;
        self.dirty.place |= moved;
        moved
    }

    pub(super) fn wheel(&mut self, notches: Vec2) -> bool {
        let Some(hit) = self.pointer.cursor.and_then(|at| self.hit(at)) else { return false };
        let areas = Hit::element(hit).into_iter().flat_map(|id| self.scroll_areas(id));
        let steps = areas.map(|(id, area)| {
            let is_sideways = area.reach.y == 0.0 || self.keys.editing.shift();
            let (x, y) = (notches.x, -notches.y);
            let way = if is_sideways { Vec2::new(x + y, 0.0) } else { Vec2::new(x, y) };
            (id, way * LINE * area.inherited.scale)
        });
        let steps: Vec<_> = steps.collect();
        _ = steps.into_iter().any(|(area, step)| self.scroll_by(area, step));
        self.pointer.fling = None;
        true
    }

    /// Puts the start of a bar's thumb at `to`.
    pub(super) fn drag_bar(&mut self, area: ElementId, axis: usize, to: f32) {
        let Some(node) = self.nodes.get(area) else { return };
        let Some([track, thumb]) = node.bar(axis) else { return };
        let travel = (track.size() - thumb.size())[axis].max(1.0);
        let wanted = (to - track.min[axis]) / travel * node.reach[axis];
        self.scroll_by(area, Vec2::AXES[axis] * tame(wanted - node.scroll[axis]));
    }

    pub(super) fn fling(&mut self, area: ElementId, speed: Vec2) {
        self.pointer.fling = (speed.length() > SLOWEST_FLING).then_some((area, speed));
    }

    /// Times the fingers that scroll, and carries on what one has flung.
    pub(crate) fn coast(&mut self, seconds: f32) {
        if seconds == 0.0 {
            return;
        }
        for grip in &mut self.pointer.grips {
            if let Hold::Pan { moved, speed, .. } = &mut grip.hold {
                let now = (std::mem::take(moved) / seconds).map(tame);
                *speed = speed.lerp(now, (seconds / 0.04).min(1.0));
            }
        }
        if let Some((area, speed)) = self.pointer.fling.take() {
            let left = scalar::exp(-seconds / FLING_TIME);
            if self.scroll_by(area, speed * FLING_TIME * (1.0 - left)) {
                self.fling(area, speed * left);
            }
        }
    }

    pub(crate) fn reveal_wanted(&mut self) {
        let Some(id) = self.focus.to_reveal.take() else { return };
        let Some(node) = self.shown(id) else { return };
        let mut wanted = node.rect.inset(-MARGIN * node.inherited.scale);
        let areas = self.scroll_areas(id).map(|(area, _)| area).filter(|&area| area != id);
        for area in areas.collect::<Vec<_>>() {
            let (view, before) = (self.nodes[area].rect, self.nodes[area].scroll);
            // Keys have no other way to what lies before a list's first control or after its last.
            let stops: Vec<_> = self.stops().filter(|&stop| self.is_within(stop, area)).collect();
            let aim = match Some(&id) {
                it if it == stops.first() => -before,
                it if it == stops.last() => self.nodes[area].reach - before,
                _ => Vec2::ZERO,
            };
            // Of what is larger than the view, the start is shown.
            self.scroll_by(area, aim.max(wanted.max - view.max).min(wanted.min - view.min));
            wanted = wanted.moved(before - self.nodes[area].scroll);
        }
        if std::mem::take(&mut self.dirty.place) {
            self.place();
            self.dirty.paint = true;
        }
    }
}
