use windback_render::{Paint, Place};

use super::Sprite;
use crate::math::Shape2d;

/// The presentation's singleton for shapes and sprites that are drawn in this frame alone, with no
/// node: an aiming line, a selection, a thousand sparks.
///
/// They are sorted among the shown world's nodes by their [`Place`]s, and lie over those at a tie.
///
/// ```
/// use windback::prelude::*;
///
/// fn mark_origin(mut sketch: SingleMut<Sketch>) {
///     let ring = Paint::stroke(Stroke::pixels(Color::WHITE, 2.0));
///     sketch.shape(Shape2d::Circle { radius: 0.5 }, ring, Place::at(Vec2::ZERO).with_layer(1));
/// }
///
/// App::standard().system(stage::UPDATE, mark_origin);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub(super) marks: Vec<(Mark, Place)>,
}

#[derive(Clone, Debug)]
pub(super) enum Mark {
    Shape(Shape2d, Paint),
    Sprite(Sprite),
}

impl Sketch {
    /// States a shape.
    pub fn shape(&mut self, shape: Shape2d, paint: Paint, place: Place) -> &mut Self {
        self.marks.push((Mark::Shape(shape, paint), place));
        self
    }

    /// States a sprite. It is left out until its source has loaded.
    pub fn sprite(&mut self, sprite: Sprite, place: Place) -> &mut Self {
        self.marks.push((Mark::Sprite(sprite), place));
        self
    }

    /// Takes back all that has been stated in this frame.
    pub fn clear(&mut self) {
        self.marks.clear();
    }
}
