//! Typing in a text field.

use std::mem::{replace, take};

use windback_math::Vec2;

use crate::text::{Edit, Typesetter};
use crate::{ClipboardRequest, ElementId, Gesture, Rect, Ui, Widget};

/// The seconds for which the caret is lit, and then dark.
const BLINK: f64 = 0.55;

impl Ui {
    /// The caret of the field that is being typed in, as of the last update. While there is one, the
    /// window should let an input method compose, beside it.
    pub fn caret(&self) -> Option<Rect> {
        self.typed_in().and(self.focus.caret)
    }

    /// Answers [`ClipboardRequest::Get`].
    pub fn paste(&mut self, text: &str, typesetter: &mut Typesetter) {
        self.apply_edit(Edit::Paste(text.to_owned()), typesetter);
    }

    pub(crate) fn typed_in(&self) -> Option<ElementId> {
        let is_field = |&id: &ElementId| self.get(id).is_some_and(|it| it.widget.is_field());
        self.focus.element.filter(|_| self.focus.is_typing).filter(is_field)
    }

    pub(crate) fn lit_caret(&self) -> Option<Rect> {
        self.caret().filter(|_| self.focus.is_caret_lit)
    }

    pub(super) fn is_composing(&self) -> bool {
        self.typed_in()
            .and_then(|id| self.nodes[id].edit.as_ref())
            .is_some_and(|it| it.is_composing())
    }

    pub(super) fn start_typing(&mut self) {
        self.focus.is_typing = true;
        self.wake_caret();
    }

    /// Outside a menu, the field loses the focus too.
    pub(super) fn stop_typing(&mut self) {
        let field = self.typed_in();
        self.dirty.paint |= take(&mut self.focus.is_typing);
        let Some(node) = field.map(|id| &mut self.nodes[id]) else { return };
        node.scroll = Vec2::ZERO;
        if node.edit.take_if(|edit| edit.is_composing()).is_some() {
            node.follow_widget();
        }
        if node.inherited.menu.is_none() {
            // The next layout gives it to a menu, if one is open.
            (self.focus.element, self.dirty.place) = (None, true);
        }
    }

    pub(super) fn submit(&mut self, id: ElementId) {
        if let Widget::TextField(field) = &self.nodes[id].element.widget {
            self.emit(id, Gesture::Submitted(field.text.clone()));
        }
        self.stop_typing();
    }

    fn wake_caret(&mut self) {
        (self.focus.caret_moved, self.focus.is_caret_lit) = (self.clock, true);
        self.dirty.paint = true;
    }

    pub(crate) fn blink(&mut self) {
        if self.typed_in().is_some() {
            let is_lit = (self.clock - self.focus.caret_moved) % (2.0 * BLINK) < BLINK;
            self.dirty.paint |= replace(&mut self.focus.is_caret_lit, is_lit) != is_lit;
        }
    }

    /// Returns whether a field is being typed in.
    pub(super) fn apply_edit(&mut self, change: Edit, typesetter: &mut Typesetter) -> bool {
        let Some(id) = self.typed_in() else { return false };
        let node = &mut self.nodes[id];
        let line = node.field_line(typesetter);
        let (Some(edit), Widget::TextField(field)) = (&mut node.edit, &mut node.element.widget)
        else {
            return false;
        };
        let edited = edit.apply(change, &line);
        if edited.changed && field.text != edit.text() {
            field.text = edit.text().to_owned();
            let text = field.text.clone();
            self.emit(id, Gesture::Edited(text));
        }
        if let Some(text) = edited.copied {
            self.clipboard = Some(ClipboardRequest::Put(text));
        } else if edited.wants_paste {
            self.clipboard = Some(ClipboardRequest::Get);
        }
        self.wake_caret();
        true
    }

    /// One click places the caret, two select a word, and three all.
    pub(super) fn click_text(
        &mut self,
        id: ElementId,
        point: Vec2,
        clicks: u32,
        select: bool,
        typesetter: &mut Typesetter,
    ) {
        let Some(node) = self.nodes.get(id) else { return };
        let line = node.field_line(typesetter);
        let x = (point.x - node.line_origin(&line).x) / node.inherited.scale;
        let at = Vec2::new(x, line.size().y / 2.0);
        self.move_focus(Some(id));
        let change = match clicks {
            2 => Edit::SelectWord { at },
            3 => Edit::SelectAll,
            _ => Edit::Click { at, select },
        };
        self.apply_edit(change, typesetter);
    }

    /// Scrolls a field's text to keep the caret in sight.
    pub(crate) fn follow_caret(&mut self, typesetter: &mut Typesetter) {
        let Some(node) = self.typed_in().map(|id| &mut self.nodes[id]) else { return };
        let (line, content) = (node.field_line(typesetter), node.content());
        let Some(x) = node.caret(&line).map(|caret| caret.center().x) else { return };
        let beyond = (x - content.max.x).max(0.0) + (x - content.min.x).min(0.0);
        let reach = line.size().x * node.inherited.scale - content.size().x;
        node.scroll.x = (node.scroll.x + beyond).min(reach).max(0.0).ceil();
        self.focus.caret = node.caret(&line);
    }
}
