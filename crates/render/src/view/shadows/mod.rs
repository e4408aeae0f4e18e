//! Where the shadow maps look from, and the uniform by which `shadows.wgsl` reads them.

mod cascades;
mod lamps;

use bytemuck::{Pod, Zeroable};
use windback_math::UVec2;
use windback_rhi::{Format, Rect, Uniform, uniform};

use crate::{Extent, FrameTexture, Look, Viewpoint};
pub(super) use cascades::cascades;
pub(super) use lamps::{MAX_SHADOWED_LAMPS, ShadowedLamp, lamp_tiles};

/// A depth texture, and what is to be drawn into each part of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShadowMap {
    /// "sun_shadows" or "lamp_shadows".
    pub texture: FrameTexture,
    /// A light's views, each with its texels.
    pub tiles: Vec<(Viewpoint, Rect)>,
}

impl ShadowMap {
    fn new(name: &'static str, size: UVec2, look: Look) -> Self {
        let texture = FrameTexture::new(name, Format::Depth32Float);
        let texture = texture.with_extent(Extent::Texels(size.x, size.y)).with_look(look);
        Self { texture, tiles: Vec::new() }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LampShadow {
    right: [f32; 4],
    up: [f32; 4],
    forward: [f32; 4],
    lens: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ShadowsUniform {
    sun_right: [f32; 4],
    sun_up: [f32; 4],
    sun_depth: [f32; 4],
    middle_x: [f32; 4],
    middle_y: [f32; 4],
    radius: [f32; 4],
    inverse_radius: [f32; 4],
    sun_texel: [f32; 2],
    lamp_texel: [f32; 2],
    cascade_size: f32,
    padding: [f32; 3],
    lamps: [LampShadow; MAX_SHADOWED_LAMPS],
}

impl ShadowsUniform {
    pub(super) fn layout() -> Uniform {
        uniform!(Self { sun_depth, middle_x, radius, sun_texel, lamp_texel, cascade_size, lamps })
    }
}
