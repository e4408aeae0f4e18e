//! What keys mean in the player's layout, and what input methods make of them.

use windback_input::RawEvent;
use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::keyboard::{Key, ModifiersState, PhysicalKey};

use crate::translate;

#[derive(Default)]
pub(crate) struct Typing {
    modifiers: ModifiersState,
    is_composing: bool,
}

impl Typing {
    /// What follows the event's own [`RawEvent`], if it has one.
    pub(crate) fn read(&mut self, event: &WindowEvent) -> Option<RawEvent> {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                None
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                self.press(event)
            }
            WindowEvent::Ime(Ime::Commit(text)) => typed(text),
            WindowEvent::Ime(Ime::Preedit(text, _)) => self.compose(text),
            WindowEvent::Ime(Ime::Disabled) => self.compose(""),
            _ => None,
        }
    }

    fn press(&self, event: &KeyEvent) -> Option<RawEvent> {
        let held = self.modifiers;
        let is_mac = cfg!(target_vendor = "apple");
        let command = if is_mac { held.super_key() } else { held.control_key() };
        // Option makes letters on a Mac, and so does AltGr, which Windows takes for Control and Alt.
        let makes_letters = held.alt_key() && if is_mac { !command } else { command };
        if makes_letters || held.difference(ModifiersState::SHIFT).is_empty() {
            typed(event.text.as_ref()?)
        } else if command {
            Some(RawEvent::Shortcut { letter: letter(&event.logical_key, event.physical_key)? })
        } else {
            None
        }
    }

    fn compose(&mut self, text: &str) -> Option<RawEvent> {
        let was_composing = std::mem::replace(&mut self.is_composing, !text.is_empty());
        (was_composing || self.is_composing).then(|| RawEvent::Composing { text: text.to_owned() })
    }
}

fn typed(text: &str) -> Option<RawEvent> {
    let text: String = text.chars().filter(|it| !it.is_control()).collect();
    (!text.is_empty()).then_some(RawEvent::Text { text })
}

fn letter(meaning: &Key, place: PhysicalKey) -> Option<char> {
    let name = match (meaning, place) {
        (Key::Character(text), _) if text.is_ascii() => text.as_str(),
        (Key::Character(_), PhysicalKey::Code(code)) => translate::key(code)?.name(),
        _ => return None,
    };
    name.parse().ok().filter(char::is_ascii_alphabetic).map(|it: char| it.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode;

    use super::*;

    #[test]
    fn a_shortcut_follows_a_latin_layout_and_else_the_place_of_its_key() {
        let at = |code, text: &str| letter(&Key::Character(text.into()), PhysicalKey::Code(code));
        assert_eq!(at(KeyCode::KeyY, "Z"), Some('z'));
        assert_eq!(at(KeyCode::KeyZ, "я"), Some('z'));
        assert_eq!(at(KeyCode::KeyZ, ";"), None);
        assert_eq!(at(KeyCode::Semicolon, "ж"), None);
    }

    #[test]
    fn composing_is_ended_once() {
        let preedit = |text: &str| Ime::Preedit(text.into(), None);
        let events =
            [preedit(""), preedit("ni"), preedit(""), Ime::Commit("你".into()), Ime::Disabled];
        let mut typing = Typing::default();
        let read: Vec<_> =
            events.into_iter().filter_map(|it| typing.read(&WindowEvent::Ime(it))).collect();
        let composing = |text: &str| RawEvent::Composing { text: text.into() };
        assert_eq!(read, [composing("ni"), composing(""), RawEvent::Text { text: "你".into() }]);
    }
}
