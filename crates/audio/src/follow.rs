use crate::setters::{setters, within};

/// Makes a volume or a filter's cutoff follow a named [parameter](crate::Mixer::set_parameter).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Follow {
    /// The parameter's name. One that has not been set is 0.
    pub parameter: String,
    /// Pairs of a value of the parameter and what that gives, in any order. Straight lines join
    /// them, and it is level beyond the ends. With none, it gives the parameter itself.
    pub curve: Vec<(f32, f32)>,
    /// How long a change takes, in seconds. For a volume that is from 0 to 1, and less for less.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub seconds: f32,
}

impl Default for Follow {
    fn default() -> Self {
        Self::new("", [])
    }
}

impl Follow {
    /// Follows a parameter through a curve, taking a second.
    pub fn new(parameter: impl Into<String>, curve: impl Into<Vec<(f32, f32)>>) -> Self {
        Self { parameter: parameter.into(), curve: curve.into(), seconds: 1.0 }
    }

    setters! { with_seconds => seconds: f32 }

    /// What the curve gives for a value of the parameter.
    pub fn at(&self, value: f32) -> f32 {
        let points = || self.curve.iter().copied();
        let below = points().filter(|it| it.0 <= value).max_by(|a, b| a.0.total_cmp(&b.0));
        let above = points().filter(|it| it.0 > value).min_by(|a, b| a.0.total_cmp(&b.0));
        match (below, above) {
            (Some(a), Some(b)) => a.1 + (b.1 - a.1) * within((value - a.0) / (b.0 - a.0), 0.0, 1.0),
            (Some(end), None) | (None, Some(end)) => end.1,
            (None, None) => value,
        }
    }
}
