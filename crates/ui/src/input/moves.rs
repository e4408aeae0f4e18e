//! Moving the focus by Tab and by direction.

use windback_math::Vec2;

use super::scroll::LINE;
use crate::text::{Edit, Typesetter};
use crate::{ElementId, Gesture, Rect, Ui, Widget};

/// What it costs, in logical pixels, that an element is not straight ahead: along X, and along Y.
const ASIDE: [f32; 2] = [10_000.0, 40.0];

/// How far `to` is from `from` in the direction `way`, if it lies that way at all.
fn distance(from: Rect, to: Rect, way: Vec2, scale: f32) -> Option<f32> {
    let (along, sign) = (way.abs().max_position(), way.element_sum());
    let across = 1 - along;
    let gaps = (to.min - from.max).max(from.min - to.max);
    let is_ahead = (to.center() - from.center())[along] * sign > 0.0
        && gaps[along] > -from.size().min(to.size())[along] / 2.0;
    let aside = if gaps[across] < 0.0 { 0.0 } else { ASIDE[along] * scale + 2.0 * gaps[across] };
    // Sideways, the focus keeps roughly to its row.
    let is_in_view = along == 1 || gaps[across] <= gaps[along];
    let drift = (to.center() - from.center())[across].abs();
    (is_ahead && is_in_view).then_some(gaps[along].max(0.0) + aside + drift / 100.0)
}

impl Ui {
    fn go_to(&mut self, id: ElementId) {
        if self.focus.element != Some(id) {
            self.move_focus(Some(id));
            self.emit(id, Gesture::Focused);
        }
        self.reveal(id);
    }

    pub(super) fn tab(&mut self, is_back: bool, typesetter: &mut Typesetter) {
        let mut stops: Vec<_> = match self.menu() {
            Some(_) => self.stops().collect(),
            None => self.drawn().filter(|&id| self.can_focus(id)).collect(),
        };
        if is_back {
            stops.reverse();
        }
        let after =
            stops.iter().position(|&id| Some(id) == self.focus.element).map_or(0, |it| it + 1);
        if let Some(&next) = stops.get(after).or(stops.first()) {
            self.go_to(next);
            self.apply_edit(Edit::SelectAll, typesetter);
        }
    }

    /// One step of an arrow, a d-pad or a stick. Returns whether it moved a slider.
    pub(super) fn step(&mut self, way: Vec2, is_repeat: bool) -> bool {
        let Some((id, node)) = self.focus.element.and_then(|id| Some((id, self.shown(id)?))) else {
            return false;
        };
        let line = way * LINE * node.inherited.scale;
        if way.x != 0.0 && matches!(node.element.widget, Widget::Slider(_)) {
            return self.slide(id, |slider| slider.nudged(way.x.into()));
        }
        let (from, is_area) = (node.rect, node.element.widget.is_scroll_area());
        if is_area && self.scroll_by(id, line) {
            return false;
        }
        // A list is gone through before it is left, though its next row is out of sight.
        let areas: Vec<_> = self.scroll_areas(id).map(|(area, _)| area).collect();
        for &area in &areas {
            if let Some(next) = self.nearest(id, from, way, Some(area)) {
                self.go_to(next);
                return false;
            }
        }
        // Up and down go round at the ends, but not while they are held.
        let next = self.nearest(id, from, way, None).or_else(|| {
            let behind = from.moved(-way * 2.0 * self.size);
            self.nearest(id, behind, way, None).filter(|_| way.y != 0.0 && !is_repeat)
        });
        next.into_iter().for_each(|next| self.go_to(next));
        false
    }

    fn nearest(
        &self,
        id: ElementId,
        from: Rect,
        way: Vec2,
        area: Option<ElementId>,
    ) -> Option<ElementId> {
        let own = &self.nodes[id];
        let stops =
            self.stops().filter(|&it| it != id && area.is_none_or(|area| self.is_within(it, area)));
        let scored = stops.filter_map(|it| {
            let node = &self.nodes[it];
            let is_fellow = node.clip == own.clip;
            let to = if is_fellow { node.rect } else { node.rect.intersection(node.clip) };
            // A control that is scrolled out of sight is entered from its own list alone.
            let to = Some(to).filter(|to| !to.is_empty()).or(area.map(|_| node.rect))?;
            Some((distance(from, to, way, own.inherited.scale)?, it))
        });
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Scrolls the list that has the focus by most of its height.
    pub(super) fn page(&mut self, down: f32) {
        let area = self.focus.element.and_then(|id| self.scroll_areas(id).next());
        if let Some((area, height)) = area.map(|(id, node)| (id, node.rect.size().y)) {
            self.scroll_by(area, Vec2::Y * down * height * 0.9);
        }
    }
}
