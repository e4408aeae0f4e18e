//! The keys of a keyboard and the buttons of a mouse.

macro_rules! keys {
    ($($name:ident,)*) => {
        /// A key by its place on the keyboard, whatever the layout prints on it: [`Key::W`] is the
        /// key that a French keyboard labels Z.
        ///
        /// Names are the `code` values of the web's keyboard events, except that letters have no
        /// `Key` prefix and `Meta` is `Super`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The key at `", stringify!($name), "` on a US keyboard.")] $name,)*
        }

        impl Key {
            /// Every key.
            pub const ALL: &'static [Self] = &[$(Self::$name,)*];

            /// The key's name in an input map, which is the variant's.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

keys! {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
    Backquote, Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma,
    Period, Slash,
    IntlBackslash, IntlRo, IntlYen,
    Space, Enter, Tab, Backspace, Escape, CapsLock, ContextMenu,
    ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight,
    ArrowLeft, ArrowRight, ArrowUp, ArrowDown,
    Insert, Delete, Home, End, PageUp, PageDown, PrintScreen, ScrollLock, Pause,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20,
    F21, F22, F23, F24,
    NumLock, Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8,
    Numpad9,
    NumpadAdd, NumpadSubtract, NumpadMultiply, NumpadDivide, NumpadDecimal, NumpadComma,
    NumpadEqual, NumpadEnter,
    Convert, NonConvert, KanaMode, Lang1, Lang2,
    MediaPlayPause, MediaStop, MediaTrackNext, MediaTrackPrevious, AudioVolumeUp,
    AudioVolumeDown, AudioVolumeMute,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MouseButton {
    /// The primary button.
    Left,
    /// The secondary button.
    Right,
    /// A click of the wheel.
    Middle,
    /// The nearer thumb button.
    Back,
    /// The farther thumb button.
    Forward,
}
