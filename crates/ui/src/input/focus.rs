//! Which element has the focus, and which may.

use std::mem::replace;

use super::hit::Hit;
use crate::layout::Step;
use crate::{ElementId, Rect, Ui, UiInput, Widget};

#[derive(Default)]
pub(crate) struct Focus {
    pub(super) element: Option<ElementId>,
    /// The pointer was used last, so no ring is drawn.
    is_quiet: bool,
    /// It is on a field, which takes the keys.
    pub(super) is_typing: bool,
    /// The clock when the caret last moved.
    pub(super) caret_moved: f64,
    pub(super) is_caret_lit: bool,
    pub(super) caret: Option<Rect>,
    pub(super) to_reveal: Option<ElementId>,
    /// What code has asked for. It may not have been laid out yet.
    wanted: Option<ElementId>,
    /// Those that are shown, in the order of drawing.
    menus: Vec<ElementId>,
    modal: Option<ElementId>,
}

impl Ui {
    /// The element that keys and gamepads act on.
    pub fn focus(&self) -> Option<ElementId> {
        self.focus.element
    }

    /// Moves the focus at the next update, if the element can then take it: it is a text field, or
    /// a control in a menu. With `None` it leaves a field, and in a menu stays where it is.
    pub fn set_focus(&mut self, id: impl Into<Option<ElementId>>) {
        self.focus.wanted = id.into();
        self.dirty.place = true;
        if self.focus.wanted.is_none() {
            self.stop_typing();
        }
    }

    /// The element that is drawn with a ring. A field that is typed in shows that in its own way.
    pub(crate) fn ringed(&self) -> Option<ElementId> {
        self.focus.element.filter(|_| !self.focus.is_quiet && self.typed_in().is_none())
    }

    /// The menu that has the keys.
    pub(super) fn menu(&self) -> Option<ElementId> {
        let own = self.focus.element.and_then(|id| self.nodes.get(id)?.inherited.menu);
        own.or(self.focus.modal).or(self.focus.menus.last().copied())
    }

    pub(super) fn show_ring(&mut self) {
        self.dirty.paint |= replace(&mut self.focus.is_quiet, false);
    }

    /// Whether it is shown and enabled, with no modal over it.
    pub(super) fn is_in_reach(&self, id: ElementId) -> bool {
        self.shown(id)
            .is_some_and(|it| !it.inherited.disabled && it.inherited.input != UiInput::Ignore)
            && self.focus.modal.is_none_or(|modal| self.is_within(id, modal))
    }

    /// Whether keys can bring the focus to it. A scroll area with no control in it is a stop itself.
    fn is_stop(&self, id: ElementId) -> bool {
        let Some(node) = self.nodes.get(id).filter(|it| it.inherited.menu.is_some()) else {
            return false;
        };
        let is_read = || node.reach.max_element() > 0.0 && !self.holds_control(id);
        (node.element.widget.is_control() || is_read()) && self.is_in_reach(id)
    }

    fn holds_control(&self, id: ElementId) -> bool {
        self.children(id).iter().any(|&child| {
            let Some(node) = self.shown(child).filter(|it| !it.inherited.disabled) else {
                return false;
            };
            node.element.widget.is_control() || self.holds_control(child)
        })
    }

    pub(super) fn can_focus(&self, id: ElementId) -> bool {
        self.is_stop(id) || (self.is_in_reach(id) && self.nodes[id].element.widget.is_field())
    }

    pub(super) fn drawn(&self) -> impl Iterator<Item = ElementId> {
        self.order
            .iter()
            .filter_map(|step| if let Step::Element(id) = step { Some(*id) } else { None })
    }

    /// In the order of Tab.
    pub(super) fn stops(&self) -> impl Iterator<Item = ElementId> {
        self.drawn().filter(|&id| self.is_stop(id))
    }

    pub(super) fn move_focus(&mut self, to: Option<ElementId>) {
        if self.focus.element != to {
            self.stop_typing();
            self.keys.accept = None;
            self.dirty.paint = true;
        }
        self.focus.element = to;
        let Some(node) = to.and_then(|id| self.nodes.get(id)) else { return };
        let (is_field, menu) = (node.element.widget.is_field(), node.inherited.menu);
        if let Some(menu) = menu.and_then(|menu| self.nodes.get_mut(menu)) {
            menu.last_focus = to;
        }
        if is_field {
            self.start_typing();
        }
    }

    /// A finger's field waits for it to lift, since it may be scrolling.
    pub(super) fn focus_by_pointer(&mut self, hit: Option<Hit>, is_mouse: bool) {
        match hit {
            Some(Hit::Control(id)) if self.nodes[id].element.widget.is_field() && !is_mouse => {}
            Some(Hit::Control(id)) if self.can_focus(id) => self.move_focus(Some(id)),
            Some(Hit::Bar(..)) => {}
            _ => self.stop_typing(),
        }
        if hit.is_some() {
            self.dirty.paint |= !replace(&mut self.focus.is_quiet, true);
        }
    }

    /// After a layout, moves the focus into a menu that has opened, and off what cannot keep it.
    pub(crate) fn mend_focus(&mut self) {
        let input = |id: ElementId| self.nodes[id].element.group.input;
        let is_menu = |&id: &ElementId| matches!(input(id), Some(UiInput::Menu | UiInput::Modal));
        let menus: Vec<_> = self.drawn().filter(is_menu).collect();
        self.focus.modal = menus.iter().copied().rfind(|&id| input(id) == Some(UiInput::Modal));
        let before = replace(&mut self.focus.menus, menus);
        let opened = self.focus.menus.iter().rev().filter(|menu| !before.contains(menu));
        let kept = self.focus.element.filter(|&id| self.can_focus(id));
        let to = (self.focus.wanted.filter(|&id| self.can_focus(id)))
            .or_else(|| opened.into_iter().find_map(|&menu| self.entrance(menu, true)))
            .or(kept)
            .or_else(|| self.neighbour_of_lost())
            .or_else(|| self.focus.menus.iter().rev().find_map(|&menu| self.entrance(menu, false)));
        if self.focus.wanted.take().is_some_and(|it| Some(it) == to) || to != self.focus.element {
            self.move_focus(to);
            self.focus.to_reveal = self.focus.to_reveal.or(to);
        }
    }

    /// Where the focus comes into a menu.
    fn entrance(&self, menu: ElementId, has_opened: bool) -> Option<ElementId> {
        let within = || self.stops().filter(|&id| self.is_within(id, menu));
        let asks = |&id: &ElementId| matches!(&self.nodes[id].element.widget, Widget::Button(button) if button.autofocus);
        let last = self.nodes[menu].last_focus.filter(|&id| self.is_stop(id));
        let asking = within().find(asks);
        if has_opened { asking.or(last) } else { last.or(asking) }.or_else(|| within().next())
    }

    /// The nearest stop in the same menu to a focus that has been disabled or hidden.
    fn neighbour_of_lost(&self) -> Option<ElementId> {
        let lost = self.nodes.get(self.focus.element?)?;
        let distance = |&id: &ElementId| self.nodes[id].rect.center().distance(lost.rect.center());
        self.stops()
            .filter(|&id| self.nodes[id].inherited.menu == lost.inherited.menu)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
