//! Where a binding's value comes from.

use crate::{Button, PadAxis};

/// Where a binding's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// 1 while the button is down; from 0 to 1 for a trigger.
    Button(Button),
    /// From -1 to 1 by two buttons: negative, positive.
    Axis([Button; 2]),
    /// X and Y from four buttons: left, right, down, up.
    Axis2([Button; 4]),
    /// X, Y and Z from six buttons: left, right, down, up, forward (-Z), back.
    Axis3([Button; 6]),
    /// How far the mouse moved, in device counts; X is rightward and Y downward.
    MouseMotion,
    /// The rightward part of the mouse's motion, as one axis.
    MouseX,
    /// The downward part of the mouse's motion, as one axis.
    MouseY,
    /// Notches that the wheel turned away from the user.
    Wheel,
    /// Notches that the wheel or touchpad scrolled rightward.
    WheelX,
    /// Where the cursor is or last was, in physical pixels from the window's top left corner. It
    /// is held while the cursor is over the window.
    Cursor,
    /// An on-screen button: 1 while a finger that landed in the region is down.
    Touch,
    /// An on-screen stick, centred where the finger landed. It is at full tilt a tenth of the
    /// window's shorter side from there; right is +X and up is +Y.
    TouchStick,
    /// A finger lifted soon after it landed, and near that place. The value is where, in pixels.
    Tap,
    /// Where a finger is, in pixels: the first that landed for 0, the second for 1, and so on.
    Finger(u8),
    /// How far the middle of the fingers moved, in pixels; X is rightward and Y downward.
    Drag,
    /// How much two or more fingers spread, in doublings: 1 for twice as far apart, -1 for half.
    Pinch,
}

/// A kind of device. A player's changes to an action are kept apart for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Device {
    /// The keyboard and the mouse.
    Keys,
    /// A gamepad.
    Pad,
    /// A touch screen.
    Touch,
}

/// A physical thing that bindings may compete for. Fingers are shared out as they land instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Control {
    Button(Button),
    Motion,
    Wheel,
    WheelX,
    Cursor,
}

impl Control {
    pub(crate) fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Button(a), Self::Button(b)) => a.overlaps(b),
            (Self::Wheel, Self::Button(button)) | (Self::Button(button), Self::Wheel) => {
                matches!(button, Button::WheelUp | Button::WheelDown)
            }
            _ => self == other,
        }
    }
}

const fn stick_axis(axis: PadAxis) -> Source {
    let [negative, positive] = axis.halves();
    Source::Axis([Button::Pad(negative), Button::Pad(positive)])
}

const fn stick(x: PadAxis, y: PadAxis) -> Source {
    let ([left, right], [down, up]) = (x.halves(), y.halves());
    Source::Axis2([Button::Pad(left), Button::Pad(right), Button::Pad(down), Button::Pad(up)])
}

impl Source {
    /// A gamepad's left stick; right is +X, and away from the player +Y.
    pub const LEFT_STICK: Self = stick(PadAxis::LeftX, PadAxis::LeftY);
    /// A gamepad's right stick.
    pub const RIGHT_STICK: Self = stick(PadAxis::RightX, PadAxis::RightY);
    /// A gamepad's D-pad, as two axes.
    pub const DPAD: Self = {
        use crate::PadButton::{Down, Left, Right, Up};
        Self::Axis2([Button::Pad(Left), Button::Pad(Right), Button::Pad(Down), Button::Pad(Up)])
    };

    /// The sources that a file may name in a word.
    pub(crate) const NAMED: [(&'static str, Self); 18] = [
        ("LeftStick", Self::LEFT_STICK),
        ("RightStick", Self::RIGHT_STICK),
        ("LeftStickX", stick_axis(PadAxis::LeftX)),
        ("LeftStickY", stick_axis(PadAxis::LeftY)),
        ("RightStickX", stick_axis(PadAxis::RightX)),
        ("RightStickY", stick_axis(PadAxis::RightY)),
        ("DPad", Self::DPAD),
        ("MouseMotion", Self::MouseMotion),
        ("MouseX", Self::MouseX),
        ("MouseY", Self::MouseY),
        ("Wheel", Self::Wheel),
        ("WheelX", Self::WheelX),
        ("Cursor", Self::Cursor),
        ("Touch", Self::Touch),
        ("TouchStick", Self::TouchStick),
        ("Tap", Self::Tap),
        ("Drag", Self::Drag),
        ("Pinch", Self::Pinch),
    ];

    /// The kinds that are made of buttons, and what a file calls each button.
    pub(crate) const COMPOSED: [(&'static str, &'static [&'static str], Self); 4] = [
        ("Button", &["press"], Self::Button(Button::None)),
        ("Axis", &["negative", "positive"], Self::Axis([Button::None; 2])),
        ("Axis2", &["left", "right", "down", "up"], Self::Axis2([Button::None; 4])),
        (
            "Axis3",
            &["left", "right", "down", "up", "forward", "back"],
            Self::Axis3([Button::None; 6]),
        ),
    ];

    /// How many axes it drives, from 0 for a button to 3.
    pub const fn axes(&self) -> usize {
        match self {
            Self::Button(_) | Self::Touch => 0,
            Self::Axis(_) | Self::MouseX | Self::MouseY => 1,
            Self::Wheel | Self::WheelX | Self::Pinch => 1,
            Self::Axis2(_) | Self::MouseMotion | Self::Cursor => 2,
            Self::TouchStick | Self::Tap | Self::Finger(_) | Self::Drag => 2,
            Self::Axis3(_) => 3,
        }
    }

    /// The buttons that it is made of, in the order in which they are given.
    pub fn buttons(&self) -> &[Button] {
        match self {
            Self::Button(button) => std::slice::from_ref(button),
            Self::Axis(buttons) => buttons,
            Self::Axis2(buttons) => buttons,
            Self::Axis3(buttons) => buttons,
            _ => &[],
        }
    }

    pub(crate) fn buttons_mut(&mut self) -> &mut [Button] {
        match self {
            Self::Button(button) => std::slice::from_mut(button),
            Self::Axis(buttons) => buttons,
            Self::Axis2(buttons) => buttons,
            Self::Axis3(buttons) => buttons,
            _ => &mut [],
        }
    }

    /// The device that it belongs to: a gamepad if any of its buttons does.
    pub fn device(&self) -> Device {
        match self {
            Self::Touch | Self::TouchStick | Self::Tap => Device::Touch,
            Self::Finger(_) | Self::Drag | Self::Pinch => Device::Touch,
            _ if self.buttons().iter().any(|button| button.is_pad()) => Device::Pad,
            _ => Device::Keys,
        }
    }

    /// What it reads: each of its buttons, or one other thing.
    pub(crate) fn controls(&self) -> impl Iterator<Item = Control> {
        let other = match self {
            Self::MouseMotion | Self::MouseX | Self::MouseY => Some(Control::Motion),
            Self::Wheel => Some(Control::Wheel),
            Self::WheelX => Some(Control::WheelX),
            Self::Cursor => Some(Control::Cursor),
            _ => None,
        };
        self.buttons().iter().copied().map(Control::Button).chain(other)
    }

    /// Whether its value is a distance covered in the tick, and so adds to others.
    pub(crate) fn is_motion(&self) -> bool {
        matches!(self, Self::MouseMotion | Self::MouseX | Self::MouseY)
            || matches!(self, Self::Wheel | Self::WheelX | Self::Drag | Self::Pinch)
    }

    /// Whether its value has a full tilt, which is 1.
    pub(crate) fn is_bounded(&self) -> bool {
        !self.buttons().is_empty() || matches!(self, Self::Touch | Self::TouchStick)
    }
}

/// One direction of a gamepad's stick, as one axis.
impl From<PadAxis> for Source {
    fn from(axis: PadAxis) -> Self {
        stick_axis(axis)
    }
}
