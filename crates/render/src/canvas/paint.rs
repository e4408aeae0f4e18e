use windback_math::Color;

/// How a shape is drawn: its inside, and then a line along its edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Paint {
    /// The colour of the inside.
    pub fill: Option<Color>,
    /// The line along the edge, half inside and half outside.
    pub stroke: Option<Stroke>,
    /// How both meet what lies under them.
    pub blending: Blending,
}

/// A line along the edge of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Stroke {
    /// With alpha.
    pub color: Color,
    /// In the shape's own units, unless `in_pixels`.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub width: f32,
    /// Whether the width is in logical pixels, and so the same at any scale and zoom.
    pub in_pixels: bool,
    /// How it turns a corner.
    pub join: LineJoin,
    /// How it ends, on a path that is open.
    pub cap: LineCap,
}

/// How a [`Stroke`] turns a corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum LineJoin {
    /// In a point, unless the corner is so sharp that it would be a spike.
    #[default]
    Miter,
    /// In an arc.
    Round,
    /// With the point cut off.
    Bevel,
}

/// How a [`Stroke`] ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum LineCap {
    /// Flat, at the end of the path.
    #[default]
    Butt,
    /// In a half circle.
    Round,
    /// Flat, half its width past the end of the path.
    Square,
}

/// How something on a canvas meets what lies under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Blending {
    /// It covers that, as far as it is opaque.
    #[default]
    Normal,
    /// It adds its light, as a flame or a glow does.
    Additive,
}

/// A white fill.
impl Default for Paint {
    fn default() -> Self {
        Self::fill(Color::WHITE)
    }
}

impl Paint {
    /// The inside alone.
    pub fn fill(color: Color) -> Self {
        Self { fill: Some(color), stroke: None, blending: Blending::Normal }
    }

    /// The edge alone.
    pub fn stroke(stroke: Stroke) -> Self {
        Self { fill: None, stroke: Some(stroke), blending: Blending::Normal }
    }

    /// Sets the stroke.
    pub fn with_stroke(self, stroke: impl Into<Option<Stroke>>) -> Self {
        Self { stroke: stroke.into(), ..self }
    }

    /// Sets [`blending`](Self::blending).
    pub fn with_blending(self, blending: Blending) -> Self {
        Self { blending, ..self }
    }
}

impl Default for Stroke {
    fn default() -> Self {
        Self::units(Color::BLACK, 0.05)
    }
}

impl Stroke {
    /// One that grows and shrinks with its shape.
    pub fn units(color: Color, width: f32) -> Self {
        Self { color, width, in_pixels: false, join: LineJoin::Miter, cap: LineCap::Butt }
    }

    /// One that keeps its width on the screen.
    pub fn pixels(color: Color, width: f32) -> Self {
        Self { in_pixels: true, ..Self::units(color, width) }
    }

    /// Sets [`join`](Self::join).
    pub fn with_join(self, join: LineJoin) -> Self {
        Self { join, ..self }
    }

    /// Sets [`cap`](Self::cap).
    pub fn with_cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }
}
