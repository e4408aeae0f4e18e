/// The least time that a change of gain takes, in seconds. A quicker one would click.
const QUICKEST: f32 = 0.005;
/// How long a gain takes to follow a setting, in seconds: about a frame of the game.
pub(crate) const GLIDE: f32 = 0.02;

/// Where a gain is to go.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Goal {
    pub(crate) value: f32,
    seconds: f32,
    /// Whether `seconds` is for a change of 1, and not for this change.
    is_rate: bool,
}

impl Goal {
    pub(crate) fn in_seconds(value: f32, seconds: f32) -> Self {
        Self { value, seconds: seconds.max(QUICKEST), is_rate: false }
    }

    /// Whether it takes time only so as not to click.
    pub(super) fn is_prompt(self) -> bool {
        self.seconds <= GLIDE
    }

    /// Unlike one that takes a set time, it does not lag when it is moved in every frame.
    pub(crate) fn at_rate(value: f32, seconds_for_one: f32) -> Self {
        Self { is_rate: true, ..Self::in_seconds(value, seconds_for_one) }
    }
}

/// A gain on its way, in a straight line. It is `f64` so that a slow fade's steps are not lost.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    value: f64,
    goal: Goal,
    per_second: f64,
}

impl Ramp {
    pub(super) fn at(value: f32) -> Self {
        Self { value: value.into(), goal: Goal::in_seconds(value, 0.0), per_second: 0.0 }
    }

    pub(super) fn value(&self) -> f32 {
        self.value as f32
    }

    pub(super) fn aim(&mut self, goal: Goal) {
        if goal != self.goal {
            let way = if goal.is_rate { 1.0 } else { (f64::from(goal.value) - self.value).abs() };
            (self.goal, self.per_second) = (goal, way / f64::from(goal.seconds));
        }
    }

    /// Its value before and after.
    pub(super) fn advance(&mut self, seconds: f32) -> (f32, f32) {
        let (before, reach) = (self.value, self.per_second * f64::from(seconds));
        self.value = f64::from(self.goal.value).clamp(before - reach, before + reach);
        (before as f32, self.value as f32)
    }
}
