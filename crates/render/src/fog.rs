use windback_math::Color;

/// Haze that hides what is far away, and thins with height.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Fog {
    /// What things fade to, times the sky's intensity. With none, it is the sky's horizon.
    pub color: Option<Color>,
    /// At the height `base`, light that goes `1 / density` metres is cut to 37%.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub density: f32,
    /// The height at which it has that density, in metres.
    pub base: f32,
    /// It thins to 37% in each this many metres upward. 0 makes it even, which hides the sky.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub height: f32,
    /// What is nearer to the camera than this is clear, in metres.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub start: f32,
}

impl Default for Fog {
    fn default() -> Self {
        Self { color: None, density: 0.01, base: 0.0, height: 20.0, start: 0.0 }
    }
}

impl Fog {
    /// Ground haze of this density.
    pub fn new(density: f32) -> Self {
        Self { density, ..Self::default() }
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets [`base`](Self::base) and [`height`](Self::height).
    pub fn with_layer(self, base: f32, height: f32) -> Self {
        Self { base, height, ..self }
    }

    /// Sets [`start`](Self::start).
    pub fn with_start(self, start: f32) -> Self {
        Self { start, ..self }
    }
}
