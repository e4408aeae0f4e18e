//! Anything that is either down or up.

use crate::{Key, MouseButton};

/// Something that a binding can wait to be pressed or held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Button {
    /// One key.
    Key(Key),
    /// One button of the mouse.
    Mouse(MouseButton),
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
}

impl Button {
    /// Every button.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        use MouseButton::{Back, Forward, Left, Middle, Right};
        let keys = Key::ALL.iter().copied().map(Self::Key);
        keys.chain([Left, Right, Middle, Back, Forward].map(Self::Mouse))
            .chain([Self::Shift, Self::Control, Self::Alt, Self::Super])
            .chain([Self::WheelUp, Self::WheelDown])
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

    /// Whether it is down, given the physical buttons that are.
    pub(crate) fn is_among(self, down: &[Self]) -> bool {
        let sides = match self {
            Self::Shift => [Key::ShiftLeft, Key::ShiftRight],
            Self::Control => [Key::ControlLeft, Key::ControlRight],
            Self::Alt => [Key::AltLeft, Key::AltRight],
            Self::Super => [Key::SuperLeft, Key::SuperRight],
            _ => return down.contains(&self),
        };
        sides.iter().any(|&key| down.contains(&Self::Key(key)))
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
