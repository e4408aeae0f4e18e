//! What a window reports, before it has any meaning in a game.

use windback_math::Vec2;

use crate::{Key, MouseButton};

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
    /// The window no longer has the keyboard, so no release will come for what is held.
    FocusLost,
}
