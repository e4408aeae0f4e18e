use std::f32::consts::FRAC_PI_3;

use windback_math::scalar;

use crate::{AmbientOcclusion, AutoExposure, Bloom, Outline};

/// A lens and a film. It looks along its own -Z, with +Y up.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Camera {
    /// How much of the world the picture spans.
    pub projection: Projection,
    /// Nothing nearer than this is drawn, in metres.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub near: f32,
    /// Nothing further than this is drawn, in metres.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub far: f32,
    /// Whether far things are drawn in depth slices of their own where depth is imprecise, as it is
    /// on OpenGL. Only what crosses from one slice to the next is drawn twice.
    pub depth_slices: bool,
    /// Multiplies all light: a luminance of `1 / exposure` cd/m² is white. 1 suits the default
    /// lights, and about 0.00003 suits a real sun of 100,000 lux.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub exposure: f32,
    /// The display's gamma. 2.2 gives standard sRGB, and more lightens the shadows.
    #[cfg_attr(feature = "reflect", reflect(min = 0.1, max = 10.0))]
    pub gamma: f32,
    /// How light that is too bright for the display is brought into its range.
    pub tone_curve: ToneCurve,
    /// Whether jagged edges are smoothed.
    pub antialias: bool,
    /// Adapts the exposure to what is in view.
    pub auto_exposure: Option<AutoExposure>,
    /// Makes bright things glow.
    pub bloom: Option<Bloom>,
    /// Dims the ambient light in creases and under things.
    pub occlusion: Option<AmbientOcclusion>,
    /// Draws lines along edges, or round what is selected.
    pub outline: Option<Outline>,
}

/// How a [`Camera`] maps the world to its picture. The width follows from the target's shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Projection {
    /// Things shrink with distance.
    Perspective {
        /// The angle from the bottom of the picture to its top, in radians.
        #[cfg_attr(feature = "reflect", reflect(default = DEFAULT_FOV, min = 0.0001, max = 3.1))]
        fov: f32,
    },
    /// Things keep their size.
    Orthographic {
        /// The distance from the bottom of the picture to its top, in metres.
        #[cfg_attr(feature = "reflect", reflect(default = DEFAULT_HEIGHT, min = 0.0))]
        height: f32,
    },
}

/// From exposed light, which has no upper bound, to the display's range of 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum ToneCurve {
    /// Colours up to 0.6 are shown as they are. Brighter ones roll off, and pale toward white.
    #[default]
    Neutral,
    /// An S through middle grey, as film has: deeper shadows, and a long roll-off in which a bright
    /// light keeps its hue and pales to white.
    Filmic,
    /// `x / (1 + x)` in each channel.
    Reinhard,
    /// Each channel is cut off at 1.
    Clamp,
}

pub(crate) const DEFAULT_FOV: f32 = FRAC_PI_3;
pub(crate) const DEFAULT_HEIGHT: f32 = 10.0;
pub(crate) const SRGB_GAMMA: f32 = 2.2;
/// The luminance that saturates a sensor of ISO 100 at an exposure value of 0, in cd/m².
const WHITE_AT_EV0: f32 = 1.2;

impl Default for Projection {
    fn default() -> Self {
        Self::Perspective { fov: DEFAULT_FOV }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: Projection::default(),
            near: 0.1,
            far: 10_000.0,
            depth_slices: true,
            exposure: 1.0,
            gamma: SRGB_GAMMA,
            tone_curve: ToneCurve::default(),
            antialias: true,
            auto_exposure: None,
            bloom: None,
            occlusion: None,
            outline: None,
        }
    }
}

impl Camera {
    /// A perspective camera that spans `fov` radians from bottom to top.
    pub fn perspective(fov: f32) -> Self {
        Self { projection: Projection::Perspective { fov }, ..Self::default() }
    }

    /// An orthographic camera that spans `height` metres from bottom to top.
    pub fn orthographic(height: f32) -> Self {
        Self { projection: Projection::Orthographic { height }, ..Self::default() }
    }

    /// Sets [`near`](Self::near) and [`far`](Self::far).
    pub fn with_range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Sets [`exposure`](Self::exposure).
    pub fn with_exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Sets [`exposure`](Self::exposure) from a photographer's exposure value at ISO 100: about 15
    /// in sunlight, 12 under cloud, 7 in a lit room and 3 in a street at night.
    pub fn with_ev100(self, ev100: f32) -> Self {
        self.with_exposure(scalar::exp2(-ev100) / WHITE_AT_EV0)
    }

    /// [`exposure`](Self::exposure) as an exposure value at ISO 100.
    pub fn ev100(&self) -> f32 {
        -scalar::log2(self.exposure * WHITE_AT_EV0)
    }

    /// Sets [`gamma`](Self::gamma).
    pub fn with_gamma(self, gamma: f32) -> Self {
        Self { gamma, ..self }
    }

    /// Sets [`tone_curve`](Self::tone_curve).
    pub fn with_tone_curve(self, tone_curve: ToneCurve) -> Self {
        Self { tone_curve, ..self }
    }

    /// Sets [`antialias`](Self::antialias).
    pub fn with_antialias(self, antialias: bool) -> Self {
        Self { antialias, ..self }
    }

    /// Sets [`auto_exposure`](Self::auto_exposure).
    pub fn with_auto_exposure(self, auto_exposure: impl Into<Option<AutoExposure>>) -> Self {
        Self { auto_exposure: auto_exposure.into(), ..self }
    }

    /// Sets [`bloom`](Self::bloom).
    pub fn with_bloom(self, bloom: impl Into<Option<Bloom>>) -> Self {
        Self { bloom: bloom.into(), ..self }
    }

    /// Sets [`occlusion`](Self::occlusion).
    pub fn with_occlusion(self, occlusion: impl Into<Option<AmbientOcclusion>>) -> Self {
        Self { occlusion: occlusion.into(), ..self }
    }

    /// Sets [`outline`](Self::outline).
    pub fn with_outline(self, outline: impl Into<Option<Outline>>) -> Self {
        Self { outline: outline.into(), ..self }
    }

    /// The nearest camera that can be drawn with.
    pub(crate) fn sanitized(&self) -> Self {
        use crate::range::within;
        let default = Self::default();
        let near = within(self.near, 1e-4..=1e15, default.near);
        Self {
            projection: match self.projection {
                Projection::Perspective { fov } => {
                    Projection::Perspective { fov: within(fov, 1e-4..=3.1, DEFAULT_FOV) }
                }
                Projection::Orthographic { height } => {
                    Projection::Orthographic { height: within(height, 1e-4..=1e15, DEFAULT_HEIGHT) }
                }
            },
            near,
            far: within(self.far, near * 1.001..=1e18, default.far),
            exposure: within(self.exposure, 0.0..=1e12, default.exposure),
            gamma: within(self.gamma, 0.1..=10.0, default.gamma),
            auto_exposure: self.auto_exposure.map(AutoExposure::sanitized),
            bloom: self.bloom.map(Bloom::sanitized),
            occlusion: self.occlusion.map(AmbientOcclusion::sanitized),
            outline: self.outline.as_ref().map(Outline::sanitized),
            ..*self
        }
    }
}
