use crate::range::within;

/// Dims the ambient light in creases and under things, by what the picture shows near each point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct AmbientOcclusion {
    /// Surfaces further than this from a point do not shade it, in metres.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub radius: f32,
    /// The power to which the open share of the sky is raised: 1 is physical, and more is darker.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 8.0))]
    pub intensity: f32,
}

impl Default for AmbientOcclusion {
    fn default() -> Self {
        Self { radius: 1.0, intensity: 1.0 }
    }
}

impl AmbientOcclusion {
    /// Sets [`radius`](Self::radius).
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`intensity`](Self::intensity).
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    pub(crate) fn sanitized(self) -> Self {
        let default = Self::default();
        Self {
            radius: within(self.radius, 0.0..=1e9, default.radius),
            intensity: within(self.intensity, 0.0..=8.0, default.intensity),
        }
    }
}
