use windback_math::{Color, UVec2, Vec2};

use crate::{Blending, PixelRect};

/// An image and a way to read it, from [`Canvas::image`](crate::Canvas::image). It is good until
/// that canvas is cleared. The default is plain white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CanvasImage {
    /// Its place among the canvas's images from 1, and its sampling, as in a quad's flags.
    pub(super) flags: u32,
    pub(super) size: UVec2,
}

impl Default for CanvasImage {
    fn default() -> Self {
        Self { flags: 0, size: UVec2::ONE }
    }
}

impl CanvasImage {
    /// In pixels.
    #[inline]
    pub fn size(self) -> UVec2 {
        self.size
    }
}

/// A rectangle that shows a part of an image.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CanvasSprite {
    /// What it shows.
    pub image: CanvasImage,
    /// The part of that. Nothing outside it is ever read, at any zoom.
    pub region: PixelRect,
    /// In its own units.
    pub size: Vec2,
    /// The point of it that lies at the origin: (0, 0) is bottom left, and (1, 1) top right.
    pub anchor: Vec2,
    /// Multiplies the image.
    pub tint: Color,
    /// Whether left and right change places. The rectangle stays where it is.
    pub flip_x: bool,
    /// Whether top and bottom change places.
    pub flip_y: bool,
    /// How it meets what lies under it.
    pub blending: Blending,
}

impl CanvasSprite {
    /// The whole image, with its middle at the origin.
    #[inline]
    pub fn new(image: CanvasImage, size: Vec2) -> Self {
        Self {
            image,
            region: PixelRect::of_size(image.size),
            size,
            anchor: Vec2::splat(0.5),
            tint: Color::WHITE,
            flip_x: false,
            flip_y: false,
            blending: Blending::Normal,
        }
    }

    /// Sets [`region`](Self::region).
    #[inline]
    pub fn with_region(self, region: PixelRect) -> Self {
        Self { region, ..self }
    }

    /// Sets [`anchor`](Self::anchor).
    #[inline]
    pub fn with_anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`tint`](Self::tint).
    #[inline]
    pub fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`flip_x`](Self::flip_x) and [`flip_y`](Self::flip_y).
    #[inline]
    pub fn with_flip(self, flip_x: bool, flip_y: bool) -> Self {
        Self { flip_x, flip_y, ..self }
    }

    /// Sets [`blending`](Self::blending).
    #[inline]
    pub fn with_blending(self, blending: Blending) -> Self {
        Self { blending, ..self }
    }
}
