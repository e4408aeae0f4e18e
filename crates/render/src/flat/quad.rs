//! The record that a sprite, a tile, a rectangle or a circle is on the GPU.

use bytemuck::{Pod, Zeroable};
use windback_math::{Affine2, Color, Vec2};
use windback_rhi::{VertexFormat, VertexLayout};

use crate::{Blending, PixelRect};

// These are in `flat_quads.wgsl` too.
pub(crate) const SHAPE: u32 = 1;
pub(crate) const IN_PIXELS: u32 = 1 << 1;
pub(crate) const ROUND: u32 = 1 << 2;
pub(crate) const BEVEL: u32 = 1 << 3;
pub(crate) const FLIP_X: u32 = 1 << 4;
pub(crate) const FLIP_Y: u32 = 1 << 5;
pub(crate) const TRANSPOSE: u32 = 1 << 6;
pub(crate) const PIXELATED: u32 = 1 << 7;
/// Its edge is never softened, since it has neighbours to meet.
pub(crate) const HARD: u32 = 1 << 8;
/// The bits from here up number its image.
pub(crate) const IMAGE_SHIFT: u32 = 9;

/// One instance of `flat_quads.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    /// A picture's two edges, or a shape's two axes.
    pub(crate) axes: [f32; 4],
    pub(crate) origin: [f32; 2],
    /// A picture's anchor and region. A shape's half size, its radius, and the width of its stroke,
    /// which is zero for a fill.
    pub(crate) form: [u32; 4],
    /// Linear and premultiplied. With no alpha it adds, so both blendings share a draw call.
    pub(crate) color: [u16; 4],
    pub(crate) flags: u32,
}

impl Quad {
    pub(super) fn layout() -> VertexLayout {
        VertexLayout::per_instance(size_of::<Self>() as u32)
            .attribute(0, VertexFormat::Float32x4)
            .attribute(1, VertexFormat::Float32x2)
            .attribute(2, VertexFormat::Uint32x4)
            .attribute(3, VertexFormat::Unorm16x4)
            .attribute(4, VertexFormat::Uint32)
    }

    /// A white one.
    #[inline]
    pub(crate) fn shape(transform: Affine2, half: Vec2, radius: f32, width: f32) -> Self {
        let radius = if radius > 0.0 { radius.min(half.min_element()) } else { 0.0 };
        Self {
            axes: transform.matrix2.to_cols_array(),
            origin: transform.translation.into(),
            form: [half.x, half.y, radius, width].map(f32::to_bits),
            color: [u16::MAX; 4],
            flags: SHAPE,
        }
    }
}

#[inline]
pub(crate) fn picture_form(anchor: Vec2, region: [u16; 4]) -> [u32; 4] {
    let [left, top, right, bottom] = region.map(u32::from);
    [anchor.x.to_bits(), anchor.y.to_bits(), left | top << 16, right | bottom << 16]
}

#[inline]
pub(crate) fn texels(PixelRect { min, max }: PixelRect) -> [u16; 4] {
    [min.x, min.y, max.x, max.y].map(|it| it.clamp(0, u16::MAX.into()) as u16)
}

/// From 0 to 1, saturating. NaN is zero.
#[inline]
pub(crate) fn words(channels: [f32; 4]) -> [u16; 4] {
    channels.map(|it| (it * f32::from(u16::MAX) + 0.5) as u16)
}

#[inline]
pub(crate) fn premultiplied(Color { r, g, b, a }: Color, blending: Blending) -> [u16; 4] {
    let a = a.clamp(0.0, 1.0);
    words([r * a, g * a, b * a, if blending == Blending::Additive { 0.0 } else { a }])
}
