//! From a window's events to what the player does.

mod field;
mod focus;
mod hit;
mod keys;
mod moves;
mod pointer;
mod scroll;

pub(crate) use focus::Focus;
pub(crate) use keys::Keys;
pub(crate) use pointer::Pointer;
use windback_input::RawEvent;

use crate::text::Typesetter;
use crate::theme::State;
use crate::{ElementId, Gesture, Ui, Widget};

impl Ui {
    /// Takes in an event, against the layout of the last [`update`](Self::update). Returns whether
    /// it was used, and so should mean nothing to the game. The cursor's movements never are.
    pub fn input(&mut self, event: &RawEvent, typesetter: &mut Typesetter) -> bool {
        let edit = self.keys.editing.read(event);
        let follows_game_s_key = std::mem::take(&mut self.keys.is_repeating_for_game);
        match *event {
            RawEvent::Text { .. } if follows_game_s_key => {}
            RawEvent::Resized { size } => self.set_window(size, self.scale_factor),
            RawEvent::Rescaled { factor } => self.set_window(self.size, factor),
            RawEvent::FocusLost => self.let_go(),
            RawEvent::CursorMoved { position } if position.is_finite() => {
                self.move_cursor(position, typesetter);
            }
            RawEvent::CursorLeft => self.lose_cursor(),
            RawEvent::MouseMotion { .. } => return self.is_dragged_by_mouse(),
            RawEvent::MouseButton { button, pressed } => {
                return self.mouse_button(button, pressed, typesetter);
            }
            RawEvent::Wheel { delta } if delta.is_finite() => return self.wheel(delta),
            RawEvent::Touch { finger, phase, position } if position.is_finite() => {
                return self.touch(finger, phase, position, typesetter);
            }
            RawEvent::Key { key, pressed } => return self.key(key, pressed, edit, typesetter),
            RawEvent::PadButton { pad, button, value } => {
                return self.pad_button(pad, button, value >= 0.5);
            }
            RawEvent::PadAxis { pad, axis, value } if value.is_finite() => {
                return self.pad_axis(pad, axis, value);
            }
            RawEvent::PadDisconnected { pad } => self.lose_pad(pad),
            _ => return edit.is_some_and(|edit| self.apply_edit(edit, typesetter)),
        }
        false
    }

    /// Forgets all that is held down, and presses nothing: for when its releases will go elsewhere.
    pub fn let_go(&mut self) {
        self.drop_grips();
        self.drop_keys();
    }

    /// Presses a button, or toggles a checkbox.
    fn activate(&mut self, id: ElementId) {
        let Some(node) = self.nodes.get_mut(id).filter(|it| !it.inherited.disabled) else { return };
        let gesture = match &mut node.element.widget {
            Widget::Button(_) => Gesture::Pressed,
            Widget::Checkbox(checkbox) => {
                checkbox.checked = !checkbox.checked;
                Gesture::Toggled(checkbox.checked)
            }
            _ => return,
        };
        self.emit(id, gesture);
    }

    /// Gives a slider the value that `choose` picks, and says whether that is new.
    fn slide(&mut self, id: ElementId, choose: impl FnOnce(&crate::Slider) -> Option<f32>) -> bool {
        let widget = self.nodes.get_mut(id).map(|node| &mut node.element.widget);
        let Some(Widget::Slider(slider)) = widget else { return false };
        let Some(value) = choose(slider).filter(|&value| value != slider.value) else {
            return false;
        };
        slider.value = value;
        self.emit(id, Gesture::Changed(value));
        true
    }

    fn settle_slider(&mut self, id: ElementId) {
        if let Some(Widget::Slider(slider)) = self.get(id).map(|element| &element.widget) {
            self.emit(id, Gesture::Settled(slider.value));
        }
    }

    pub(crate) fn state(&self, id: ElementId) -> State {
        State {
            hover: self.is_hovered(id),
            pressed: self.is_gripped(id) || self.keys.is_pressing(id),
            focused: self.ringed() == Some(id) || self.typed_in() == Some(id),
            disabled: self.nodes[id].inherited.disabled,
        }
    }
}
