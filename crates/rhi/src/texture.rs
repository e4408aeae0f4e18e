//! Describing a texture, and naming a part of one.

use crate::{Format, Label, Texture};

/// How a texture's layers are arranged, which fixes the type that a shader declares for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureShape {
    /// One layer: `texture_2d`.
    #[default]
    D2,
    /// Any number of layers: `texture_2d_array`.
    Array,
    /// Six square layers, +X, -X, +Y, -Y, +Z, -Z: `texture_cube`.
    Cube,
}

/// Describes a [`Texture`]. It starts as zeroes. Row 0 is the top, on every back end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TextureDesc {
    /// Its name in errors.
    pub label: Label,
    /// How a texel is stored.
    pub format: Format,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// How its layers are arranged.
    pub shape: TextureShape,
    /// 1 for [`TextureShape::D2`] and 6 for [`TextureShape::Cube`].
    pub layers: u32,
    /// Levels of detail, the full-size one included.
    pub mips: u32,
    /// Whether a pass may draw into it. Every texture can be sampled.
    pub target: bool,
}

impl TextureDesc {
    /// A plain 2D texture with one mip.
    pub fn new(label: impl Into<Label>, format: Format, width: u32, height: u32) -> Self {
        let (label, shape) = (label.into(), TextureShape::D2);
        Self { label, format, width, height, shape, layers: 1, mips: 1, target: false }
    }

    /// Lets passes draw into it.
    #[must_use]
    pub fn target(self) -> Self {
        Self { target: true, ..self }
    }

    /// Makes it an array of `layers` layers.
    #[must_use]
    pub fn array(self, layers: u32) -> Self {
        Self { shape: TextureShape::Array, layers, ..self }
    }

    /// Makes it a cube map.
    #[must_use]
    pub fn cube(self) -> Self {
        Self { shape: TextureShape::Cube, layers: 6, ..self }
    }

    /// Gives it `mips` levels.
    #[must_use]
    pub fn mips(self, mips: u32) -> Self {
        Self { mips, ..self }
    }

    /// Gives it every level down to 1x1.
    #[must_use]
    pub fn all_mips(self) -> Self {
        Self { mips: self.max_mips(), ..self }
    }

    /// The width and height of level `mip`.
    pub fn mip_size(&self, mip: u32) -> (u32, u32) {
        let halve = |size: u32| size.checked_shr(mip).unwrap_or(0).max(1);
        (halve(self.width), halve(self.height))
    }

    pub(crate) fn max_mips(&self) -> u32 {
        self.width.max(self.height).max(1).ilog2() + 1
    }
}

/// A rectangle of pixels, from the top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// How far it reaches rightward.
    pub width: u32,
    /// How far it reaches downward.
    pub height: u32,
}

impl Rect {
    /// The rectangle with its top left corner at `x`, `y`.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    pub(crate) fn fits(self, (width, height): (u32, u32)) -> bool {
        u64::from(self.x) + u64::from(self.width) <= u64::from(width)
            && u64::from(self.y) + u64::from(self.height) <= u64::from(height)
    }
}

impl std::fmt::Display for Rect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}

/// One mip of one layer of a texture. A bare [`Texture`] converts to its first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slice {
    /// The texture.
    pub texture: Texture,
    /// The level; 0 is full size.
    pub mip: u32,
    /// The array layer or cube face.
    pub layer: u32,
}

impl Texture {
    /// One mip of one layer, to write, read, copy or draw into.
    pub const fn slice(self, mip: u32, layer: u32) -> Slice {
        Slice { texture: self, mip, layer }
    }
}

impl From<Texture> for Slice {
    fn from(texture: Texture) -> Self {
        texture.slice(0, 0)
    }
}

/// Texels read back from a texture.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// How a texel is stored.
    pub format: Format,
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// The rows from top to bottom, with no padding.
    pub bytes: Vec<u8>,
}

impl Pixels {
    /// The bytes of the texel at `x`, `y`.
    ///
    /// # Panics
    /// If the place is outside the picture.
    pub fn texel(&self, x: u32, y: u32) -> &[u8] {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside {self:?}");
        let size = self.format.texel_size() as usize;
        &self.bytes[(y as usize * self.width as usize + x as usize) * size..][..size]
    }
}

impl std::fmt::Debug for Pixels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{} {:?} pixels", self.width, self.height, self.format)
    }
}

/// The window's picture for this frame, from [`Device::acquire_frame`](crate::Device::acquire_frame).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// A target, which cannot be sampled, copied or read. Presenting makes the handle stale.
    pub texture: Texture,
    /// [`Format::Rgba8Srgb`] or [`Format::Bgra8Srgb`]; the same for the life of the device.
    pub format: Format,
    /// In physical pixels.
    pub width: u32,
    /// In physical pixels.
    pub height: u32,
}
