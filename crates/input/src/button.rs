//! Anything that can be pressed.

use crate::{Key, MouseButton, PadButton};

/// Something that a binding can wait to be pressed or held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Button {
    /// One key.
    Key(Key),
    /// One button of the mouse.
    Mouse(MouseButton),
    /// One button, trigger or stick direction of the player's gamepad.
    Pad(PadButton),
    /// Either Shift key.
    Shift,
    /// Either Control key.
    Control,
    /// Either Alt key.
    Alt,
    /// Either Super (Windows, Command) key.
    Super,
    /// Tapped once for each notch that the wheel turns away from the user.
    WheelUp,
    /// Tapped once for each notch that the wheel turns toward the user.
    WheelDown,
    /// Never down: a direction of an axis that has no button.
    None,
}

impl Button {
    /// Every button.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        use MouseButton::{Back, Forward, Left, Middle, Right};
        let keys = Key::ALL.iter().copied().map(Self::Key);
        keys.chain([Left, Right, Middle, Back, Forward].map(Self::Mouse))
            .chain([Self::Shift, Self::Control, Self::Alt, Self::Super])
            .chain(PadButton::ALL.iter().copied().map(Self::Pad))
            .chain([Self::WheelUp, Self::WheelDown, Self::None])
    }

    /// The button's name in an input map.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Key(key) => key.name(),
            Self::Mouse(MouseButton::Left) => "MouseLeft",
            Self::Mouse(MouseButton::Right) => "MouseRight",
            Self::Mouse(MouseButton::Middle) => "MouseMiddle",
            Self::Mouse(MouseButton::Back) => "MouseBack",
            Self::Mouse(MouseButton::Forward) => "MouseForward",
            Self::Pad(button) => button.name(),
            Self::None => "None",
            Self::Shift => "Shift",
            Self::Control => "Control",
            Self::Alt => "Alt",
            Self::Super => "Super",
            Self::WheelUp => "WheelUp",
            Self::WheelDown => "WheelDown",
        }
    }

    /// The inverse of [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|button| button.name() == name)
    }

    /// The name for both sides, if it is a modifier key.
    pub(crate) fn either_side(self) -> Option<Self> {
        match self {
            Self::Key(Key::ShiftLeft | Key::ShiftRight) => Some(Self::Shift),
            Self::Key(Key::ControlLeft | Key::ControlRight) => Some(Self::Control),
            Self::Key(Key::AltLeft | Key::AltRight) => Some(Self::Alt),
            Self::Key(Key::SuperLeft | Key::SuperRight) => Some(Self::Super),
            _ => None,
        }
    }

    /// Whether one press can put both down.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self == other && self != Self::None)
            || self.either_side() == Some(other)
            || other.either_side() == Some(self)
    }

    pub(crate) fn is_pad(self) -> bool {
        matches!(self, Self::Pad(_))
    }

    pub(crate) fn is_analog(self) -> bool {
        matches!(self, Self::Pad(button) if button.is_analog())
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<PadButton> for Button {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}
