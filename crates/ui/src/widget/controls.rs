//! The widgets that a player uses.

use crate::rect::fraction;
use crate::setters::setters;

/// Something to press. It shows its text, or its children.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Button {
    /// What it says.
    pub text: String,
    /// One of the theme's, laid over `"button"`.
    pub style: String,
    /// It is dimmed, and cannot be used.
    pub disabled: bool,
    /// Whether it has the focus each time that its menu opens.
    pub autofocus: bool,
}

impl Button {
    /// One that says this.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

setters!(Button {
    with_style style: impl Into<String>,
    with_disabled disabled: bool,
    with_autofocus autofocus: bool,
});

/// A box to tick, with its text beside it.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Checkbox {
    /// What it says.
    pub text: String,
    /// Whether it is ticked.
    pub checked: bool,
    /// One of the theme's, laid over `"checkbox"`.
    pub style: String,
    /// It is dimmed, and cannot be used.
    pub disabled: bool,
}

impl Checkbox {
    /// One that says this.
    pub fn new(text: impl Into<String>, checked: bool) -> Self {
        Self { text: text.into(), checked, ..Self::default() }
    }
}

setters!(Checkbox { with_style style: impl Into<String>, with_disabled disabled: bool, });

/// A number that is set by sliding a thumb along a track.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Slider {
    /// The number.
    pub value: f32,
    /// The value at the left end.
    pub min: f32,
    /// The value at the right end.
    pub max: f32,
    /// The player's values are `min` and so many of these. With none they are free, and a key moves
    /// the thumb a twentieth of the way.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub step: f32,
    /// One of the theme's, laid over `"slider"`.
    pub style: String,
    /// It is dimmed, and cannot be used.
    pub disabled: bool,
}

impl Default for Slider {
    fn default() -> Self {
        Self::new(0.0, 0.0, 1.0)
    }
}

impl Slider {
    /// One at `value`, that goes from `min` to `max`.
    pub fn new(value: f32, min: f32, max: f32) -> Self {
        Self { value, min, max, step: 0.0, style: String::new(), disabled: false }
    }

    /// How far along its track the thumb is, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        fraction(((f64::from(self.value) - f64::from(self.min)) / self.range()) as f32)
    }

    fn range(&self) -> f64 {
        f64::from(self.max) - f64::from(self.min)
    }

    /// How much of the track one step is, if there are steps.
    fn stride(&self) -> Option<f64> {
        Some(f64::from(self.step) / self.range().abs()).filter(|it| it.is_finite() && *it > 0.0)
    }

    /// The value nearest to a place on the track. Both ends can be reached, whatever the step.
    pub(crate) fn value_at(&self, place: f64) -> Option<f32> {
        let stepped = self.stride().map_or(place, |stride| (place / stride).round() * stride);
        let value = match stepped {
            _ if place >= 1.0 => self.max,
            1.0.. => self.max,
            _ => tidy(f64::from(self.min) + stepped.max(0.0) * self.range(), self.range()),
        };
        value.is_finite().then_some(value)
    }

    /// The value after one press of a key: 1 for right, or -1 for left.
    pub(crate) fn nudged(&self, way: f64) -> Option<f32> {
        let (stride, place) = (self.stride().unwrap_or(0.05), f64::from(self.fraction()));
        if self.stride().is_none() {
            return self.value_at(place + way * stride);
        }
        // From between two steps, as at an end that is none, it goes to the next of them.
        let steps = place / stride + way * 1.001;
        self.value_at(if way > 0.0 { steps.floor() } else { steps.ceil() } * stride)
    }
}

/// To a millionth of the range's order, so that seven steps of a tenth are `0.7`.
fn tidy(value: f64, range: f64) -> f32 {
    let orders = std::iter::successors(Some(1e-30), |order| Some(order * 10.0));
    let grain = orders.take(70).find(|&order| order >= range.abs() * 0.999).unwrap_or(1.0) * 1e-6;
    ((value / grain).round() * grain) as f32
}

setters!(Slider {
    with_step step: f32,
    with_style style: impl Into<String>,
    with_disabled disabled: bool,
});

/// One line of text that the player edits.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct TextField {
    /// What it holds.
    pub text: String,
    /// What it shows, dimly, while it is empty.
    pub placeholder: String,
    /// The most characters that the player can put in it.
    pub max_length: Option<u32>,
    /// Whether it shows dots in place of its text.
    pub masked: bool,
    /// One of the theme's, laid over `"field"`.
    pub style: String,
    /// It is dimmed, and cannot be used.
    pub disabled: bool,
}

impl TextField {
    /// One that holds this.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

setters!(TextField {
    with_placeholder placeholder: impl Into<String>,
    with_max_length max_length: impl Into<Option<u32>>,
    with_masked masked: bool,
    with_style style: impl Into<String>,
    with_disabled disabled: bool,
});

/// A view of children that may be larger than it, and are cut off at its edges.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct ScrollArea {
    /// Whether it scrolls sideways.
    pub horizontal: bool,
    /// Whether it scrolls up and down.
    pub vertical: bool,
    /// One of the theme's, laid over `"scroll"`.
    pub style: String,
}

impl Default for ScrollArea {
    fn default() -> Self {
        Self { horizontal: false, vertical: true, style: String::new() }
    }
}

setters!(ScrollArea {
    with_horizontal horizontal: bool,
    with_vertical vertical: bool,
    with_style style: impl Into<String>,
});
