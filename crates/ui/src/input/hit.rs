//! What lies under a point.

use windback_math::Vec2;

use crate::layout::Step;
use crate::{ElementId, Ui, UiInput, Widget};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hit {
    /// One that can be used.
    Control(ElementId),
    /// A scroll area's bar along an axis.
    Bar(ElementId, usize),
    /// Something else that stops the pointer.
    Surface(ElementId),
    /// Anywhere outside an open modal.
    Backdrop,
}

impl Hit {
    pub(super) fn element(self) -> Option<ElementId> {
        match self {
            Self::Control(id) | Self::Bar(id, _) | Self::Surface(id) => Some(id),
            Self::Backdrop => None,
        }
    }
}

impl Ui {
    /// Whether a click at a point, in physical pixels, would be used: it is on a panel, a control or
    /// a scroll area, or a modal is open.
    pub fn covers(&self, point: Vec2) -> bool {
        self.hit(point).is_some()
    }

    pub(super) fn hit(&self, point: Vec2) -> Option<Hit> {
        for &step in self.order.iter().rev() {
            let (Step::Element(id) | Step::Bars(id)) = step else { continue };
            let Some(node) = self.nodes.get(id) else { continue };
            let is_on = node.inherited.input != UiInput::Ignore
                && node.rect.contains(point)
                && node.clip.contains(point);
            let is_usable = !node.inherited.disabled;
            if step == Step::Bars(id) {
                // A bar is thin, so all from just before it to the edge counts.
                let slack = 4.0 * node.inherited.scale;
                let is_at = |axis: &usize| {
                    node.bar(*axis).is_some_and(|it| point[1 - axis] >= it[0].min[1 - axis] - slack)
                };
                match [1, 0].into_iter().filter(|_| is_on && is_usable).find(is_at) {
                    Some(axis) => return Some(Hit::Bar(id, axis)),
                    None => continue,
                }
            }
            let widget = &node.element.widget;
            if is_on
                && (widget.is_control()
                    || matches!(widget, Widget::Panel(_) | Widget::ScrollArea(_)))
            {
                // A panel within a button is part of the button.
                let mut own_layer = true;
                let mut around = self.lineage(id).take_while(|(_, it)| {
                    std::mem::replace(
                        &mut own_layer,
                        it.element.group.input != Some(UiInput::Modal),
                    )
                });
                return Some(match around.find(|(_, it)| it.element.widget.is_control()) {
                    Some((control, it)) if !it.inherited.disabled => Hit::Control(control),
                    _ => Hit::Surface(id),
                });
            }
            if node.element.group.input == Some(UiInput::Modal) {
                return Some(Hit::Backdrop);
            }
        }
        None
    }
}
