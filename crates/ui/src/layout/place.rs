//! Gives each shown element its pixels, and puts them in the order of drawing.

use std::collections::VecDeque;

use windback_math::Vec2;

use super::solve::Solver;
use crate::rect::pixels;
use crate::{ElementId, Rect, Ui, UiInput};

/// A place in the order of drawing.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    /// An element, under its children.
    Element(ElementId),
    /// A scroll area's bars, over its children.
    Bars(ElementId),
    /// The end of an element that has no parent, or is modal.
    Layer,
}

struct Placer<'a> {
    solver: Solver<'a>,
    window: Vec2,
    order: &'a mut Vec<Step>,
    /// They lie over all else, and so come last.
    modals: VecDeque<(ElementId, Rect)>,
}

impl Ui {
    pub(crate) fn place(&mut self) {
        let window = Rect::new(Vec2::ZERO, self.size);
        self.order.clear();
        self.nodes.values_mut().for_each(|node| node.is_shown = false);
        let mut placer = Placer {
            solver: Solver::new(&mut self.nodes),
            window: self.size,
            order: &mut self.order,
            modals: VecDeque::new(),
        };
        for root in placer.layered(self.roots.clone()) {
            placer.child(root, window, window);
            placer.order.push(Step::Layer);
        }
        while let Some((modal, exact)) = placer.modals.pop_front() {
            placer.element(modal, exact, window);
            placer.order.push(Step::Layer);
        }
        self.stats.measures += placer.solver.work;
        self.stats.layouts += 1;
    }
}

impl Placer<'_> {
    fn layered(&self, mut ids: Vec<ElementId>) -> Vec<ElementId> {
        ids.retain(|&id| !self.solver.nodes[id].is_hidden());
        ids.sort_by_key(|&id| self.solver.nodes[id].element.group.layer);
        ids
    }

    /// `parent` is not snapped, so that errors of rounding do not add up.
    fn child(&mut self, id: ElementId, parent: Rect, clip: Rect) {
        let node = &self.solver.nodes[id];
        let offset = node.element.layout.offset.map(|it| pixels(it, node.inherited.scale));
        let is_modal = node.element.group.input == Some(UiInput::Modal);
        let exact = match node.parent.filter(|_| !node.is_anchored()) {
            Some(owner) => node.local.moved(parent.min - self.solver.nodes[owner].scroll.round()),
            None => self.solver.anchor(id, parent, self.window),
        };
        if is_modal {
            self.modals.push_back((id, exact.moved(offset)));
        } else {
            self.element(id, exact.moved(offset), clip);
        }
    }

    fn element(&mut self, id: ElementId, exact: Rect, mut clip: Rect) {
        let reach = self.reach(id, exact.size());
        let node = &mut self.solver.nodes[id];
        (node.rect, node.exact_width) = (exact.snapped(), exact.size().x);
        (node.clip, node.is_shown) = (clip, true);
        node.reach = reach;
        // A field's follows its caret.
        if !node.element.widget.is_field() {
            node.scroll = node.scroll.min(reach);
        }
        self.order.push(Step::Element(id));
        let is_scroll_area = node.element.widget.is_scroll_area();
        if is_scroll_area {
            clip = clip.intersection(node.rect);
        }
        let children = node.children.clone();
        self.layered(children).into_iter().for_each(|child| self.child(child, exact, clip));
        if is_scroll_area {
            self.order.push(Step::Bars(id));
        }
    }

    /// How far an element of this size can be scrolled.
    fn reach(&self, id: ElementId, size: Vec2) -> Vec2 {
        let node = &self.solver.nodes[id];
        let scrolls = node.element.widget.scrolls();
        if scrolls == [false; 2] {
            return Vec2::ZERO;
        }
        let ends = node.flow.iter().map(|&child| {
            let child = &self.solver.nodes[child];
            child.local.max + child.element.layout.margin.pixels(child.inherited.scale)[1]
        });
        let beyond = ends.fold(Vec2::ZERO, Vec2::max) + node.padding()[1] - size;
        beyond.round().max(Vec2::ZERO) * Vec2::from(scrolls.map(f32::from))
    }
}
