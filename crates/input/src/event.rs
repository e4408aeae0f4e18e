//! What a window reports, before it has any meaning in a game.

use windback_math::Vec2;

use crate::{Key, MouseButton, PadAxis, PadButton, PadId};

/// One thing that happened on a device.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RawEvent {
    /// A key went down or up. Going down again while down (key repeat) is harmless.
    Key {
        /// Which key.
        key: Key,
        /// Whether it is now down.
        pressed: bool,
    },
    /// A mouse button went down or up.
    MouseButton {
        /// Which button.
        button: MouseButton,
        /// Whether it is now down.
        pressed: bool,
    },
    /// The cursor is at a new place over the window.
    CursorMoved {
        /// Physical pixels from the window's top left corner; Y grows downward.
        position: Vec2,
    },
    /// The cursor left the window.
    CursorLeft,
    /// The mouse itself moved, whatever the cursor did.
    MouseMotion {
        /// Device counts, about one a pixel; X grows rightward and Y downward.
        delta: Vec2,
    },
    /// The wheel turned, or a touchpad scrolled.
    Wheel {
        /// Notches (lines); X grows rightward and Y away from the user.
        delta: Vec2,
    },
    /// A finger landed, moved or lifted.
    Touch {
        /// The same from its landing to its lifting, and no other finger's meanwhile.
        finger: u64,
        /// What it did.
        phase: TouchPhase,
        /// Physical pixels from the window's top left corner.
        position: Vec2,
    },
    /// A gamepad was plugged in, or was there at the start.
    PadConnected {
        /// Which pad.
        pad: PadId,
    },
    /// A gamepad was unplugged, which lets go of all that it held.
    PadDisconnected {
        /// Which pad.
        pad: PadId,
    },
    /// A button or trigger of a gamepad moved.
    PadButton {
        /// Which pad. One that has not been heard of is thereby connected.
        pad: PadId,
        /// Which button.
        button: PadButton,
        /// From 0 for up to 1 for down.
        value: f32,
    },
    /// A stick of a gamepad moved.
    PadAxis {
        /// Which pad. One that has not been heard of is thereby connected.
        pad: PadId,
        /// Which stick, and which way.
        axis: PadAxis,
        /// From -1 to 1, with no dead zone.
        value: f32,
    },
    /// The size of the window, against which touches are measured. It is 1280 by 720 until told.
    Resized {
        /// Physical pixels.
        size: Vec2,
    },
    /// The window's scale factor, which is 1 until told.
    Rescaled {
        /// Physical pixels for each logical one.
        factor: f32,
    },
    /// Text was typed, or an input method has finished some. It follows the key that made it.
    Text {
        /// As the player's layout gives it, with no control characters.
        text: String,
    },
    /// An input method is composing text, which is shown at the caret but is not yet typed.
    Composing {
        /// It replaces what was being composed, and is empty when that ends.
        text: String,
    },
    /// A letter was pressed with Control held, or Command on a Mac. It follows its key.
    Shortcut {
        /// In lower case, as the player's layout has it. Where that is not a Latin letter, as a US
        /// keyboard has it.
        letter: char,
    },
    /// The window no longer has the keyboard, so no release will come for what is held.
    FocusLost,
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TouchPhase {
    /// It landed.
    Started,
    /// It slid.
    Moved,
    /// It lifted.
    Ended,
    /// The system took it for a gesture of its own, so it makes no tap.
    Cancelled,
}

impl RawEvent {
    /// The buttons of a gamepad that it moves, each with its new value from 0 to 1.
    pub(crate) fn pad_levels(&self) -> impl Iterator<Item = (PadId, PadButton, f32)> {
        let levels = match *self {
            Self::PadButton { pad, button, value } => [Some((pad, button, value)), None],
            Self::PadAxis { pad, axis, value } => {
                let [negative, positive] = axis.halves();
                [Some((pad, negative, -value)), Some((pad, positive, value))]
            }
            _ => [None, None],
        };
        levels.into_iter().flatten().filter(|it| it.2.is_finite()).map(|(pad, button, value)| {
            let value = value.clamp(0.0, 1.0);
            (pad, button, if button.is_analog() { value } else { value.round() })
        })
    }
}
