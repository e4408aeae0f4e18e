//! The keyboard's usual meanings in a text field.

use windback_input::{Key, RawEvent};

use super::{Edit, Motion};

const MODIFIERS: [Key; 8] = [
    Key::ShiftLeft,
    Key::ShiftRight,
    Key::ControlLeft,
    Key::ControlRight,
    Key::AltLeft,
    Key::AltRight,
    Key::SuperLeft,
    Key::SuperRight,
];

/// Turns raw events into edits. It must see every event, to know which modifiers are held.
///
/// Enter, Tab and Escape are left to whoever owns the field.
#[derive(Clone, Debug, Default)]
pub struct EditKeys {
    held: [bool; MODIFIERS.len()],
}

impl EditKeys {
    /// Whether a shift key is held.
    pub fn shift(&self) -> bool {
        self.held[0] || self.held[1]
    }

    /// The edit that an event stands for, if any.
    pub fn read(&mut self, event: &RawEvent) -> Option<Edit> {
        match *event {
            RawEvent::Text { ref text } => Some(Edit::Type(text.clone())),
            RawEvent::Composing { ref text } => Some(Edit::Compose(text.clone())),
            RawEvent::Shortcut { letter } => match letter {
                'a' => Some(Edit::SelectAll),
                'c' => Some(Edit::Copy),
                'x' => Some(Edit::Cut),
                'v' => Some(Edit::AskPaste),
                'z' if !self.shift() => Some(Edit::Undo),
                'z' | 'y' => Some(Edit::Redo),
                _ => None,
            },
            RawEvent::Key { key, pressed } => {
                if let Some(modifier) = MODIFIERS.iter().position(|&it| it == key) {
                    self.held[modifier] = pressed;
                }
                self.press(key).filter(|_| pressed)
            }
            RawEvent::FocusLost => {
                *self = Self::default();
                Some(Edit::Compose(String::new()))
            }
            _ => None,
        }
    }

    fn press(&self, key: Key) -> Option<Edit> {
        let [shift, control, alt, command] =
            [0, 2, 4, 6].map(|at| self.held[at] || self.held[at + 1]);
        // Control is the habit of Windows and Linux, and Option and Command are that of a Mac.
        let by_word = control || alt;
        let motion = match key {
            Key::Backspace if by_word => return Some(Edit::Delete(Motion::WordBack)),
            Key::Backspace => return Some(Edit::Delete(Motion::Back)),
            Key::Delete if by_word => return Some(Edit::Delete(Motion::WordForward)),
            Key::Delete => return Some(Edit::Delete(Motion::Forward)),
            Key::Insert if shift => return Some(Edit::AskPaste),
            Key::Insert if control => return Some(Edit::Copy),
            Key::ArrowLeft if command => Motion::LineStart,
            Key::ArrowLeft if by_word => Motion::WordLeft,
            Key::ArrowLeft => Motion::Left,
            Key::ArrowRight if command => Motion::LineEnd,
            Key::ArrowRight if by_word => Motion::WordRight,
            Key::ArrowRight => Motion::Right,
            Key::ArrowUp if command => Motion::Start,
            Key::ArrowUp => Motion::Up,
            Key::ArrowDown if command => Motion::End,
            Key::ArrowDown => Motion::Down,
            Key::Home if control => Motion::Start,
            Key::Home => Motion::LineStart,
            Key::End if control => Motion::End,
            Key::End => Motion::LineEnd,
            _ => return None,
        };
        Some(Edit::Move { motion, select: shift })
    }
}
