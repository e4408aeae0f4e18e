//! An image that viewports draw. It is apart from `render` so that scenes load without a renderer.

use crate::content::{ColorSpace, Image};
use crate::math::UVec2;
use crate::reflect::Reflect;
use crate::runtime::App;

/// Describes an [`Image`] that a `Viewport` draws into, and that materials name as they do any
/// other. It is black until it is first drawn, and exists only on the GPU.
#[derive(Reflect, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// In pixels.
    pub size: UVec2,
}

impl Picture {
    /// A picture of this many pixels.
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height) }
    }

    pub(crate) fn register(app: &mut App) {
        app.description::<Self>().constructor(|_: &Self, _| {
            Ok(Image::from_fn(1, 1, ColorSpace::Srgb, |_, _| [0, 0, 0, 255]))
        });
    }
}

impl Default for Picture {
    fn default() -> Self {
        Self::new(512, 512)
    }
}
