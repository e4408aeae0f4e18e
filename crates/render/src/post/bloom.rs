use crate::range::within;

/// The glow round bright things: a share of all light is scattered, as in a lens, and none is added.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Bloom {
    /// The share of the light that is scattered.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub intensity: f32,
    /// The radius of the widest part of the glow, as a share of the picture's height.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
    pub size: f32,
}

impl Default for Bloom {
    fn default() -> Self {
        Self { intensity: 0.08, size: 0.12 }
    }
}

impl Bloom {
    /// Sets [`intensity`](Self::intensity).
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets [`size`](Self::size).
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub(crate) fn sanitized(self) -> Self {
        let default = Self::default();
        Self {
            intensity: within(self.intensity, 0.0..=1.0, default.intensity),
            size: within(self.size, 0.0..=1.0, default.size),
        }
    }
}
