//! The Rust sides of the uniforms in `view.wgsl`, `sky.wgsl` and `lights.wgsl`.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use windback_math::{Mat4, Vec3, scalar};
use windback_rhi::{Uniform, uniform};

use super::bins::Bins;
use super::lamps::Lamps;
use super::suns::{MAX_SUNS, Sun};
use crate::assets::texture::Panorama;
use crate::camera::SRGB_GAMMA;
use crate::pipeline::texture::SHADOW_MAP_SIZE;
use crate::range::{self, amount, within};
use crate::{FrameInfo, RenderScene, Viewpoint};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
    clip_from_relative: [f32; 16],
    eye: [f32; 3],
    exposure: f32,
    forward: [f32; 3],
    perspective: f32,
    right: [f32; 3],
    gamma_power: f32,
    up: [f32; 3],
    near: f32,
    size: [f32; 2],
    inverse_size: [f32; 2],
}

impl ViewUniform {
    pub(super) fn layout() -> Uniform {
        uniform!(Self { eye, exposure, forward, perspective, right, gamma_power, up, near, size })
    }

    pub(super) fn new(frame: &FrameInfo, viewpoint: &Viewpoint) -> Self {
        Self {
            clip_from_relative: viewpoint.clip_from_relative().to_cols_array(),
            eye: viewpoint.eye.into(),
            exposure: frame.camera.exposure,
            forward: viewpoint.forward.into(),
            perspective: viewpoint.perspective.into(),
            right: (viewpoint.right * viewpoint.half_size.x).into(),
            gamma_power: SRGB_GAMMA / frame.camera.gamma,
            up: (viewpoint.up * viewpoint.half_size.y).into(),
            near: viewpoint.near,
            size: frame.size.as_vec2().into(),
            inverse_size: frame.size.as_vec2().recip().into(),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SkyUniform {
    zenith: [f32; 3],
    ambient: f32,
    horizon: [f32; 3],
    brightness: f32,
    ground: [f32; 3],
    level: f32,
    turn: [f32; 2],
    sun: f32,
    padding: f32,
    harmonics: [[f32; 4]; 9],
}

impl SkyUniform {
    pub(super) fn layout() -> Uniform {
        uniform!(Self { ambient, horizon, brightness, ground, level, turn, sun, harmonics })
    }

    pub(super) fn new(frame: &FrameInfo, scene: &RenderScene, panorama: Option<&Panorama>) -> Self {
        let sky = &scene.sky;
        let brightness = within(sky.intensity * frame.camera.exposure, 0.0..=1e9, 0.0);
        let (sin, cos) = scalar::sin_cos(within(sky.rotation, -1e9..=1e9, 0.0));
        let harmonics = panorama.map_or(&scene.gradient_harmonics, |panorama| &panorama.harmonics);
        let half_height =
            if frame.viewpoint.perspective { frame.viewpoint.half_size.y } else { 0.5 };
        let pixel_angle = 2.0 * half_height / frame.size.y as f32;
        let texel_angle = PI / panorama.map_or(1, |panorama| panorama.picture.height) as f32;
        Self {
            zenith: range::light(sky.zenith, brightness).into(),
            ambient: amount(sky.ambient),
            horizon: range::light(sky.horizon, brightness).into(),
            brightness,
            ground: range::light(sky.ground, brightness).into(),
            level: scalar::log2(pixel_angle / texel_angle).max(0.0),
            turn: [cos, sin],
            padding: 0.0,
            sun: sky.sun.into(),
            harmonics: harmonics.0.map(|term| (term * brightness).extend(0.0).into()),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightsUniform {
    to_sun: [[f32; 4]; MAX_SUNS],
    sun_color: [[f32; 4]; MAX_SUNS],
    sun_count: u32,
    words: u32,
    tile_shift: u32,
    tile_columns: u32,
    slice_scale: f32,
    slice_bias: f32,
    last_slice: f32,
    slices_start: u32,
    shadow_from_relative: [f32; 16],
    shadow_texel_metres: f32,
    shadow_texel: f32,
    shadow_depth_per_metre: f32,
    lamp_row: f32,
}

impl LightsUniform {
    pub(super) fn layout() -> Uniform {
        uniform!(Self {
            sun_color,
            sun_count,
            words,
            tile_shift,
            tile_columns,
            slice_scale,
            slice_bias,
            last_slice,
            slices_start,
            shadow_from_relative,
            shadow_texel_metres,
            shadow_texel,
            shadow_depth_per_metre,
            lamp_row,
        })
    }

    pub(super) fn new(frame: &FrameInfo, suns: &[Sun], lamps: &Lamps) -> Self {
        let bins = &lamps.bins;
        let mut uniform = Self {
            sun_count: suns.len() as u32,
            words: bins.words,
            tile_shift: bins.tile_shift,
            tile_columns: bins.tile_columns,
            slice_scale: bins.slice_scale,
            slice_bias: bins.slice_bias,
            last_slice: Bins::LAST_SLICE,
            slices_start: bins.slices_start,
            lamp_row: 1.0 / lamps.rows() as f32,
            ..Self::zeroed()
        };
        for (index, sun) in suns.iter().enumerate() {
            uniform.to_sun[index] = (-sun.direction).extend(0.0).into();
            uniform.sun_color[index] = sun.illuminance.extend(0.0).into();
        }
        if let Some(shadow) = &frame.sun_shadow {
            let map_from_clip = Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0))
                * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0));
            let to_suns_eye = Mat4::from_translation(frame.viewpoint.eye - shadow.eye);
            uniform.shadow_from_relative =
                (map_from_clip * shadow.clip_from_relative() * to_suns_eye).to_cols_array();
            uniform.shadow_texel = 1.0 / SHADOW_MAP_SIZE as f32;
            uniform.shadow_texel_metres = shadow.half_size.x * 2.0 * uniform.shadow_texel;
            uniform.shadow_depth_per_metre = 1.0 / (shadow.far - shadow.near);
        }
        uniform
    }
}
