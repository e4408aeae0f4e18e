//! One way of driving an action.

use windback_math::Vec3;

use crate::{Button, Key, MouseButton};

/// Where a binding's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// 1 while the button is down.
    Button(Button),
    /// -1 and 1 from two buttons: negative, positive.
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
}

impl Source {
    /// How many axes it drives, from 0 for a button to 3.
    pub const fn axes(&self) -> usize {
        match self {
            Self::Button(_) => 0,
            Self::Axis(_) | Self::MouseX | Self::MouseY | Self::Wheel | Self::WheelX => 1,
            Self::Axis2(_) | Self::MouseMotion | Self::Cursor => 2,
            Self::Axis3(_) => 3,
        }
    }

    /// Its buttons, each with the direction in which it pushes.
    pub(crate) fn buttons(&self) -> impl Iterator<Item = (Button, Vec3)> {
        const PUSHES: [Vec3; 6] =
            [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];
        let (buttons, pushes): (&[Button], &[Vec3]) = match self {
            Self::Button(button) => (std::slice::from_ref(button), &[Vec3::X]),
            Self::Axis(buttons) => (buttons, &PUSHES),
            Self::Axis2(buttons) => (buttons, &PUSHES),
            Self::Axis3(buttons) => (buttons, &PUSHES),
            _ => (&[], &[]),
        };
        buttons.iter().copied().zip(pushes.iter().copied())
    }
}

/// A [`Source`], with how it is scaled and when it counts.
///
/// A [`Key`], [`MouseButton`], [`Button`] or [`Source`] converts into one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// Where the value comes from.
    pub source: Source,
    /// Multiplies each axis; a negative number inverts it. Default 1.
    pub scale: Vec3,
    /// The binding counts only while all of these are down.
    pub hold: Vec<Button>,
}

impl Binding {
    /// The source as it is.
    pub const fn new(source: Source) -> Self {
        Self { source, scale: Vec3::ONE, hold: Vec::new() }
    }

    /// A key or button.
    pub fn button(button: impl Into<Button>) -> Self {
        Self::new(Source::Button(button.into()))
    }

    /// One axis from a pair of buttons.
    pub fn axis(negative: impl Into<Button>, positive: impl Into<Button>) -> Self {
        Self::new(Source::Axis([negative.into(), positive.into()]))
    }

    /// Two axes from left, right, down and up.
    pub fn axis2(buttons: [impl Into<Button>; 4]) -> Self {
        Self::new(Source::Axis2(buttons.map(Into::into)))
    }

    /// Three axes from left, right, down, up, forward and back.
    pub fn axis3(buttons: [impl Into<Button>; 6]) -> Self {
        Self::new(Source::Axis3(buttons.map(Into::into)))
    }

    /// With every axis scaled alike.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        self.scale_axes(Vec3::splat(scale))
    }

    /// With a scale for each axis.
    #[must_use]
    pub fn scale_axes(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// With one more button that must be down.
    #[must_use]
    pub fn hold(mut self, button: impl Into<Button>) -> Self {
        self.hold.push(button.into());
        self
    }
}

impl From<Source> for Binding {
    fn from(source: Source) -> Self {
        Self::new(source)
    }
}

impl From<Button> for Binding {
    fn from(button: Button) -> Self {
        Self::button(button)
    }
}

impl From<Key> for Binding {
    fn from(key: Key) -> Self {
        Self::button(key)
    }
}

impl From<MouseButton> for Binding {
    fn from(button: MouseButton) -> Self {
        Self::button(button)
    }
}
