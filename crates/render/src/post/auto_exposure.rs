use crate::range::within;

/// Brings the picture's mean luminance to middle grey, over time, as an eye does.
///
/// It works on top of the camera's `exposure`, in stops: each one doubles or halves the light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct AutoExposure {
    /// How many stops above middle grey it aims.
    #[cfg_attr(feature = "reflect", reflect(min = -12.0, max = 12.0))]
    pub compensation: f32,
    /// The most stops by which it darkens a bright scene.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 12.0))]
    pub darken_limit: f32,
    /// The most stops by which it brightens a dark scene. Less keeps the night dark.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 12.0))]
    pub brighten_limit: f32,
    /// The seconds in which it goes 63% of the way to a lower exposure.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub darken_time: f32,
    /// The seconds in which it goes 63% of the way to a higher exposure.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub brighten_time: f32,
}

/// The light buffer's half floats have no more to give on either side of middle grey.
const MAX_STOPS: f32 = 12.0;

impl Default for AutoExposure {
    fn default() -> Self {
        Self {
            compensation: 0.0,
            darken_limit: 8.0,
            brighten_limit: 6.0,
            darken_time: 0.4,
            brighten_time: 1.2,
        }
    }
}

impl AutoExposure {
    /// Sets [`compensation`](Self::compensation).
    pub fn with_compensation(self, compensation: f32) -> Self {
        Self { compensation, ..self }
    }

    /// Sets [`darken_limit`](Self::darken_limit) and [`brighten_limit`](Self::brighten_limit).
    pub fn with_limits(self, darken_limit: f32, brighten_limit: f32) -> Self {
        Self { darken_limit, brighten_limit, ..self }
    }

    /// Sets [`darken_time`](Self::darken_time) and [`brighten_time`](Self::brighten_time).
    pub fn with_times(self, darken_time: f32, brighten_time: f32) -> Self {
        Self { darken_time, brighten_time, ..self }
    }

    pub(crate) fn sanitized(self) -> Self {
        let default = Self::default();
        Self {
            compensation: within(self.compensation, -MAX_STOPS..=MAX_STOPS, default.compensation),
            darken_limit: within(self.darken_limit, 0.0..=MAX_STOPS, default.darken_limit),
            brighten_limit: within(self.brighten_limit, 0.0..=MAX_STOPS, default.brighten_limit),
            darken_time: within(self.darken_time, 0.0..=1e9, default.darken_time),
            brighten_time: within(self.brighten_time, 0.0..=1e9, default.brighten_time),
        }
    }
}
