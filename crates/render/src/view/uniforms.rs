//! The Rust sides of the uniforms in `view.wgsl`, `sky.wgsl` and `lights.wgsl`.

use bytemuck::{Pod, Zeroable};
use windback_math::{Vec4, scalar};
use windback_rhi::{Uniform, uniform};

use super::bins::Bins;
use super::lamps::Lamps;
use super::suns::{MAX_SUNS, Sun};
use crate::assets::panorama::Panorama;
use crate::camera::SRGB_GAMMA;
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
    time: f32,
    padding: [f32; 3],
}

impl ViewUniform {
    pub(super) fn layout() -> Uniform {
        uniform!(Self {
            eye,
            exposure,
            forward,
            perspective,
            right,
            gamma_power,
            up,
            near,
            size,
            time
        })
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
            time: frame.time,
            padding: [0.0; 3],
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
    fog_horizon: f32,
    irradiance: [[f32; 4]; 3],
    fog_color: [f32; 4],
    fog_log_density: f32,
    fog_falloff: f32,
    fog_start: f32,
    padding: f32,
}

impl SkyUniform {
    pub(super) fn layout() -> Uniform {
        uniform!(Self { ambient, brightness, level, turn, sun, irradiance, fog_color, fog_start })
    }

    pub(super) fn new(frame: &FrameInfo, scene: &RenderScene, panorama: Option<&Panorama>) -> Self {
        let sky = &scene.sky;
        let brightness = within(sky.intensity * frame.camera.exposure, 0.0..=1e9, 0.0);
        let (sin, cos) = scalar::sin_cos(within(sky.rotation, -1e9..=1e9, 0.0));
        let half_height =
            if frame.viewpoint.perspective { frame.viewpoint.half_size.y } else { 0.5 };
        let pixel_angle = 2.0 * half_height / frame.size.y as f32;
        let texel_angle = 2.0 / panorama.map_or(1, |panorama| panorama.size) as f32;
        let mut uniform = Self {
            zenith: range::light(sky.zenith, brightness).into(),
            ambient: amount(sky.ambient),
            horizon: range::light(panorama.map_or(sky.horizon, |it| it.horizon), brightness).into(),
            brightness,
            ground: range::light(sky.ground, brightness).into(),
            level: scalar::log2(pixel_angle / texel_angle).max(0.0),
            turn: [cos, sin],
            sun: sky.sun.into(),
            irradiance: scene
                .gradient_irradiance
                .map(|term| (term * brightness).extend(0.0).into()),
            ..Self::zeroed()
        };
        if let Some(fog) = &scene.fog {
            let own = fog.color.map(|color| range::light(color, brightness).extend(0.0));
            uniform.fog_color = own.unwrap_or(Vec4::W).into();
            let height = amount(fog.height);
            uniform.fog_falloff = if height > 0.0 { 1.0 / height.max(1e-3) } else { 0.0 };
            let above = frame.viewpoint.eye.y - within(fog.base, -1e9..=1e9, 0.0);
            uniform.fog_log_density =
                scalar::ln(within(fog.density, 1e-30..=1e9, 1e-30)) - uniform.fog_falloff * above;
            uniform.fog_start = within(fog.start, 0.0..=1e9, 0.0);
            uniform.fog_horizon = frame.viewpoint.far;
        }
        uniform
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
    lamp_row: f32,
    padding: [f32; 3],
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
            lamp_row,
        })
    }

    pub(super) fn new(suns: &[Sun], lamps: &Lamps) -> Self {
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
        uniform
    }
}
