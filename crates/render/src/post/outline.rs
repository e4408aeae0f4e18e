use std::f32::consts::PI;

use windback_math::Color;

use crate::range::within;

/// Lines along the silhouettes and creases of everything, or round the objects of one render set.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Outline {
    /// Shown as it is given, whatever the exposure. Its alpha is the lines' opacity.
    pub color: Color,
    /// In pixels.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 32.0))]
    pub width: f32,
    /// The least step in depth that has a line, as a share of the picture's height at that depth.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub depth_step: f32,
    /// The least angle between two faces that has a line, in radians. At π none has.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub crease_angle: f32,
    /// With the name of a render set, the only line runs round the outside of its objects, and
    /// shows through whatever hides them.
    pub set: Option<String>,
}

impl Default for Outline {
    fn default() -> Self {
        Self { color: Color::BLACK, width: 2.0, depth_step: 0.01, crease_angle: 0.7, set: None }
    }
}

impl Outline {
    /// An orange line round the objects of a render set, to show what is selected.
    pub fn around(set: impl Into<String>) -> Self {
        let color = Color::rgb(1.0, 0.35, 0.02);
        Self { color, width: 3.0, set: Some(set.into()), ..Self::default() }
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`width`](Self::width).
    pub fn with_width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// Sets [`depth_step`](Self::depth_step).
    pub fn with_depth_step(self, depth_step: f32) -> Self {
        Self { depth_step, ..self }
    }

    /// Sets [`crease_angle`](Self::crease_angle).
    pub fn with_crease_angle(self, crease_angle: f32) -> Self {
        Self { crease_angle, ..self }
    }

    pub(crate) fn sanitized(&self) -> Self {
        let default = Self::default();
        let [r, g, b, a] = self.color.to_array().map(|channel| within(channel, 0.0..=1.0, 0.0));
        Self {
            color: Color::rgba(r, g, b, a),
            width: within(self.width, 0.0..=32.0, default.width),
            depth_step: within(self.depth_step, 0.0..=1e9, default.depth_step),
            crease_angle: within(self.crease_angle, 0.0..=PI, default.crease_angle),
            set: self.set.clone(),
        }
    }
}
