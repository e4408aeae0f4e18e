use windback_render::{Blending, LineCap, LineJoin, Paint, Stroke};

use crate::math::Color;
use crate::reflect::Reflect;

/// Has an entity's `Shape2d` drawn.
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Renderer2d {
    /// The colour of its inside, or `None` to leave that clear.
    pub fill: Option<Color>,
    /// The colour of a line along its edge.
    pub stroke: Option<Color>,
    /// The width of that line, in the node's units. Half of it lies outside the edge.
    #[reflect(min = 0.0)]
    pub stroke_width: f32,
    /// Whether that width is in logical pixels instead, whatever the zoom.
    pub stroke_in_pixels: bool,
    /// How that line turns a corner.
    pub join: LineJoin,
    /// How it ends, where a path is open.
    pub cap: LineCap,
    /// Whether it adds its light to what is beneath, and hides nothing.
    pub additive: bool,
    /// Whether it is drawn.
    pub visible: bool,
}

impl Renderer2d {
    /// One with a fill and no stroke.
    pub fn filled(color: Color) -> Self {
        Self { fill: Some(color), ..Self::default() }
    }

    /// One with a stroke of this many units, and no fill.
    pub fn stroked(color: Color, width: f32) -> Self {
        Self { fill: None, ..Self::default() }.with_stroke(color, width)
    }

    /// Adds a stroke of this many units.
    #[must_use]
    pub fn with_stroke(self, color: Color, width: f32) -> Self {
        Self { stroke: Some(color), stroke_width: width, stroke_in_pixels: false, ..self }
    }

    pub(super) fn paint(&self) -> Paint {
        let kind = if self.stroke_in_pixels { Stroke::pixels } else { Stroke::units };
        let stroke = |color| kind(color, self.stroke_width).with_join(self.join).with_cap(self.cap);
        let mut paint = Paint::default().with_blending(blending(self.additive));
        (paint.fill, paint.stroke) = (self.fill, self.stroke.map(stroke));
        paint
    }
}

pub(super) fn blending(is_additive: bool) -> Blending {
    if is_additive { Blending::Additive } else { Blending::Normal }
}

/// A white fill.
impl Default for Renderer2d {
    fn default() -> Self {
        Self {
            fill: Some(Color::WHITE),
            stroke: None,
            stroke_width: 0.05,
            stroke_in_pixels: false,
            join: LineJoin::default(),
            cap: LineCap::default(),
            additive: false,
            visible: true,
        }
    }
}
