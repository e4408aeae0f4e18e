//! One way of driving an action.

mod options;
mod source;
mod text;

pub use options::{DeadZone, Region, Trigger};
pub(crate) use source::Control;
pub use source::{Device, Source};
use windback_math::{Vec3, scalar};

use crate::{Button, Key, MAX_PLAYERS, MouseButton, PadAxis, PadButton};

const STICK_DEAD_ZONE: f32 = 0.15;
const TRIGGER_DEAD_ZONE: f32 = 0.05;
const BUTTON_THRESHOLD: f32 = 0.5;
/// What is down comes up at this part of the threshold, so that a shaky finger does not chatter.
const RELEASE_AT: f32 = 0.8;
const MAX_HOLDS: usize = 8;

/// A [`Source`], with how its value is shaped and when it counts. It displays as a file spells it.
///
/// The value passes through `dead_zone`, `normalize` and `curve`, is compared with `threshold`, and
/// is then scaled. Any key, button, [`PadAxis`] or [`Source`] converts into one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// Where the value comes from.
    pub source: Source,
    /// By default a circle of 0.15 for a stick, 0.05 for a trigger, and none for the rest.
    pub dead_zone: Option<DeadZone>,
    /// Shortens a value that is longer than 1, so that a diagonal is no faster.
    pub normalize: bool,
    /// Raises the value's length to this power: above 1 for finer aim near the centre. Default 1.
    pub curve: f32,
    /// The length from which an analog value counts as held. By default 0.5 for a button, and
    /// anything above 0 for the rest.
    pub threshold: Option<f32>,
    /// Multiplies each axis; a negative number inverts it. Default 1.
    pub scale: Vec3,
    /// When it drives the action.
    pub trigger: Trigger,
    /// The binding counts only while all of these are down.
    pub hold: Vec<Button>,
    /// Makes it a shortcut: `hold` must go down first, and the press is then kept from bindings
    /// that hold less.
    pub mask: bool,
    /// The one player whom it is for. With none, keys, the mouse and touches are the first
    /// player's, and a gamepad's controls are each player's own.
    pub player: Option<usize>,
    /// Where a finger must land, for a touch source.
    pub region: Region,
    /// No context or shortcut keeps its controls from it.
    pub always: bool,
}

impl Binding {
    /// The source as it is.
    pub const fn new(source: Source) -> Self {
        Self {
            source,
            dead_zone: None,
            normalize: false,
            curve: 1.0,
            threshold: None,
            scale: Vec3::ONE,
            trigger: Trigger::Down,
            hold: Vec::new(),
            mask: false,
            player: None,
            region: Region::WHOLE,
            always: false,
        }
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

    /// With this dead zone.
    #[must_use]
    pub fn dead_zone(self, dead_zone: DeadZone) -> Self {
        Self { dead_zone: Some(dead_zone), ..self }
    }

    /// With diagonals no longer than 1.
    #[must_use]
    pub fn normalize(self) -> Self {
        Self { normalize: true, ..self }
    }

    /// With the value's length raised to this power.
    #[must_use]
    pub fn curve(self, curve: f32) -> Self {
        Self { curve, ..self }
    }

    /// Held from this length on.
    #[must_use]
    pub fn threshold(self, threshold: f32) -> Self {
        Self { threshold: Some(threshold), ..self }
    }

    /// With every axis multiplied alike.
    #[must_use]
    pub fn scale(self, scale: f32) -> Self {
        self.scale_axes(Vec3::splat(scale))
    }

    /// With each axis multiplied by its own number.
    #[must_use]
    pub fn scale_axes(self, scale: Vec3) -> Self {
        Self { scale: self.scale * scale, ..self }
    }

    /// With the first axis inverted.
    #[must_use]
    pub fn invert_x(self) -> Self {
        self.scale_axes(Vec3::new(-1.0, 1.0, 1.0))
    }

    /// With the second axis inverted.
    #[must_use]
    pub fn invert_y(self) -> Self {
        self.scale_axes(Vec3::new(1.0, -1.0, 1.0))
    }

    /// With this trigger.
    #[must_use]
    pub fn trigger(self, trigger: Trigger) -> Self {
        Self { trigger, ..self }
    }

    /// With one more button that must be down.
    #[must_use]
    pub fn hold(mut self, button: impl Into<Button>) -> Self {
        self.hold.push(button.into());
        self
    }

    /// As a shortcut, so that Control and S do not also drive a plain S.
    #[must_use]
    pub fn mask(self) -> Self {
        Self { mask: true, ..self }
    }

    /// For one player alone, counted from 0.
    #[must_use]
    pub fn player(self, player: usize) -> Self {
        Self { player: Some(player), ..self }
    }

    /// For the fingers that land in this part of the window.
    #[must_use]
    pub fn region(self, region: Region) -> Self {
        Self { region, ..self }
    }

    /// Out of the reach of contexts and shortcuts, as a rewind or screenshot key should be.
    #[must_use]
    pub fn always(self) -> Self {
        Self { always: true, ..self }
    }

    /// The value as it is before it is scaled.
    pub(crate) fn shape(&self, mut value: Vec3) -> Vec3 {
        if value == Vec3::ZERO {
            return value;
        }
        if let Some(dead_zone) = self.dead_zone.or_else(|| self.usual_dead_zone()) {
            value = dead_zone.apply(value, self.source.is_bounded());
        }
        if self.normalize {
            value = value.clamp_length_max(1.0);
        }
        if self.curve != 1.0 {
            value = value.normalize_or_zero() * scalar::powf(value.length(), self.curve);
        }
        value
    }

    fn usual_dead_zone(&self) -> Option<DeadZone> {
        let buttons = || self.source.buttons().iter();
        let has_stick = buttons().any(|it| matches!(it, Button::Pad(button) if button.is_stick()));
        if has_stick || self.source == Source::TouchStick {
            return Some(DeadZone::radial(STICK_DEAD_ZONE));
        }
        buttons().any(|button| button.is_analog()).then_some(DeadZone::radial(TRIGGER_DEAD_ZONE))
    }

    /// Whether a shaped value counts as down, given whether the one before did.
    pub(crate) fn passes_threshold(&self, value: Vec3, was_down: bool) -> bool {
        let usual = if self.source.axes() == 0 { BUTTON_THRESHOLD } else { 0.0 };
        let threshold = self.threshold.unwrap_or(usual) * if was_down { RELEASE_AT } else { 1.0 };
        value != Vec3::ZERO && value.length() >= threshold
    }

    /// What is wrong with its options, if anything is.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let from_zero = |n: f32| n.is_finite() && n >= 0.0;
        let seconds = match self.trigger {
            Trigger::Hold(seconds) | Trigger::Tap(seconds) => seconds,
            _ => 0.0,
        };
        let Region { min, max } = self.region;
        let rules = [
            (self.scale.is_finite(), "a scale must be finite"),
            (
                self.dead_zone.is_none_or(|it| from_zero(it.inner) && it.outer.is_finite()),
                "a dead zone must be 0 or more",
            ),
            (
                !self.source.is_bounded() || self.dead_zone.is_none_or(|it| it.inner < it.outer),
                "a dead zone must end before full tilt: it is a fraction, such as 0.2",
            ),
            (from_zero(self.curve) && self.curve > 0.0, "a curve must be above 0"),
            (self.threshold.is_none_or(from_zero), "a threshold must be 0 or more"),
            (
                !self.source.is_bounded() || self.threshold.is_none_or(|it| it <= 1.0),
                "a threshold above 1 is never reached: it is a fraction, such as 0.5",
            ),
            (from_zero(seconds), "a trigger's seconds must be 0 or more"),
            (self.hold.len() <= MAX_HOLDS, "a binding may hold at most 8 buttons"),
            (self.player.is_none_or(|it| it < MAX_PLAYERS), "players are numbered from 0 to 7"),
            (
                min.min_element() >= 0.0 && max.max_element() <= 1.0 && min.cmplt(max).all(),
                "a region is (left, top, right, bottom), as fractions of the window from 0 to 1",
            ),
            (
                self.region == Region::WHOLE || self.source.device() == Device::Touch,
                "only a touch binding has a region",
            ),
        ];
        rules.into_iter().find_map(|(holds, otherwise)| (!holds).then_some(otherwise))
    }
}

impl From<Source> for Binding {
    fn from(source: Source) -> Self {
        Self::new(source)
    }
}

impl From<PadAxis> for Binding {
    fn from(axis: PadAxis) -> Self {
        Self::new(axis.into())
    }
}

macro_rules! from_buttons {
    ($($button:ty),*) => {$(
        impl From<$button> for Binding {
            fn from(button: $button) -> Self {
                Self::button(button)
            }
        }
    )*};
}

from_buttons!(Button, Key, MouseButton, PadButton);
