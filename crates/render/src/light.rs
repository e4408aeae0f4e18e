use std::f32::consts::{FRAC_PI_4, FRAC_PI_6};

use windback_math::Color;

/// A light so far away that its rays are parallel, like the sun. It shines along its own -Z.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct DirectionalLight {
    /// Multiplies the intensity. The default is sunlight, which with the default sky makes white.
    pub color: Color,
    /// What a surface that faces the light receives, in lux. At an exposure of 1, π lux shows a
    /// matte surface in its own colour.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub intensity: f32,
    /// Whether objects cast shadows in it. Only the brightest directional light has shadows.
    pub shadows: bool,
    /// How far ahead of the camera shadows reach, in metres. Less makes them sharper.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub shadow_distance: f32,
    /// How many shadow maps share that distance. Each reaches 2.5 times as far as the one before.
    #[cfg_attr(feature = "reflect", reflect(min = 1, max = 4))]
    pub cascades: u32,
    /// The side of each, in texels.
    #[cfg_attr(feature = "reflect", reflect(min = 64, max = 8192))]
    pub shadow_size: u32,
}

/// A bulb that shines equally in all directions.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct PointLight {
    /// Multiplies the intensity.
    pub color: Color,
    /// All the light given off, in lumens. 400 is a 40 W bulb, which at 3 m matches the default sun.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub intensity: f32,
    /// The distance at which the light has faded to nothing, in metres. Only pixels within it
    /// pay for the light.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub range: f32,
    /// Whether objects cast shadows in it, for which they are drawn up to six times more.
    pub shadows: bool,
}

/// A bulb behind a mask, which lets through a cone round its own -Z.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct SpotLight {
    /// Multiplies the intensity.
    pub color: Color,
    /// The bulb's light, in lumens. Inside its cone it is as bright as a [`PointLight`] of the
    /// same intensity, whatever the angles.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub intensity: f32,
    /// The distance at which the light has faded to nothing, in metres.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub range: f32,
    /// The angle from the axis at which the light starts to fade, in radians.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 3.1))]
    pub inner_angle: f32,
    /// The angle from the axis beyond which there is no light, in radians.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 3.1))]
    pub outer_angle: f32,
    /// Whether objects cast shadows in it, for which they are drawn once more.
    pub shadows: bool,
}

/// Any light that a [`RenderScene`](crate::RenderScene) can hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Light {
    /// A sun.
    Directional(DirectionalLight),
    /// A bulb.
    Point(PointLight),
    /// A cone of light.
    Spot(SpotLight),
}

impl Default for DirectionalLight {
    fn default() -> Self {
        Self {
            color: Color::rgb(1.0, 0.93, 0.78),
            intensity: 4.0,
            shadows: true,
            shadow_distance: 100.0,
            cascades: 4,
            shadow_size: 1536,
        }
    }
}

impl Default for PointLight {
    fn default() -> Self {
        Self { color: Color::WHITE, intensity: 400.0, range: 20.0, shadows: false }
    }
}

impl Default for SpotLight {
    fn default() -> Self {
        let PointLight { color, intensity, range, shadows } = PointLight::default();
        Self { color, intensity, range, inner_angle: FRAC_PI_6, outer_angle: FRAC_PI_4, shadows }
    }
}

impl DirectionalLight {
    /// Sunlight of `intensity` lux.
    pub fn new(intensity: f32) -> Self {
        Self { intensity, ..Self::default() }
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`shadows`](Self::shadows).
    pub fn with_shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }

    /// Sets [`shadow_distance`](Self::shadow_distance).
    pub fn with_shadow_distance(self, shadow_distance: f32) -> Self {
        Self { shadow_distance, ..self }
    }

    /// Sets [`cascades`](Self::cascades) and [`shadow_size`](Self::shadow_size).
    pub fn with_cascades(self, cascades: u32, shadow_size: u32) -> Self {
        Self { cascades, shadow_size, ..self }
    }
}

impl PointLight {
    /// A white light of `intensity` lumens that reaches `range` metres.
    pub fn new(intensity: f32, range: f32) -> Self {
        Self { intensity, range, ..Self::default() }
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`shadows`](Self::shadows).
    pub fn with_shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }
}

impl SpotLight {
    /// A white light of `intensity` lumens that reaches `range` metres.
    pub fn new(intensity: f32, range: f32) -> Self {
        Self { intensity, range, ..Self::default() }
    }

    /// Sets [`color`](Self::color).
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`inner_angle`](Self::inner_angle) and [`outer_angle`](Self::outer_angle).
    pub fn with_angles(self, inner_angle: f32, outer_angle: f32) -> Self {
        Self { inner_angle, outer_angle, ..self }
    }

    /// Sets [`shadows`](Self::shadows).
    pub fn with_shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }
}

impl From<DirectionalLight> for Light {
    fn from(light: DirectionalLight) -> Self {
        Self::Directional(light)
    }
}

impl From<PointLight> for Light {
    fn from(light: PointLight) -> Self {
        Self::Point(light)
    }
}

impl From<SpotLight> for Light {
    fn from(light: SpotLight) -> Self {
        Self::Spot(light)
    }
}
