use windback_math::{Affine2, Vec2};

use super::{Canvas, CanvasImage, CanvasSprite, Place};
use crate::flat::quad::{self, Quad};

/// A [`CanvasSprite`] as the GPU takes it, but for its image. One that is kept from frame to frame
/// is half the size, and quicker to [state](Canvas::stamp).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    size: Vec2,
    form: [u32; 4],
    color: [u16; 4],
    flips: u32,
}

impl From<&CanvasSprite> for Stamp {
    #[inline]
    fn from(sprite: &CanvasSprite) -> Self {
        let flip_x = if sprite.flip_x { quad::FLIP_X } else { 0 };
        let flip_y = if sprite.flip_y { quad::FLIP_Y } else { 0 };
        Self {
            size: sprite.size,
            form: quad::picture_form(sprite.anchor, quad::texels(sprite.region)),
            color: quad::premultiplied(sprite.tint, sprite.blending),
            flips: flip_x | flip_y,
        }
    }
}

impl Canvas {
    /// States a sprite, as [`sprite`](Self::sprite) does, with this image.
    #[inline(always)]
    pub fn stamp(&mut self, stamp: &Stamp, image: CanvasImage, place: Place) {
        let Affine2 { matrix2, translation } = place.transform;
        let (x, y) = (matrix2.x_axis * stamp.size.x, matrix2.y_axis * stamp.size.y);
        let quad = Quad {
            axes: [x.x, x.y, y.x, y.y],
            origin: translation.into(),
            form: stamp.form,
            color: stamp.color,
            flags: image.flags | stamp.flips,
        };
        self.quad(quad, &place);
    }
}
