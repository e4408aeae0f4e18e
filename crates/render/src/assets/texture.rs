use std::borrow::Cow;

use half::f16;
use slotmap::SlotMap;
use windback_content::{ColorSpace, Image, Level, PixelFormat};
use windback_math::{Color, Vec4};
use windback_rhi::{Format, Texture, TextureDesc};

use crate::gpu::Gpu;
use crate::{Owned, Result, TextureId, range};

#[derive(Debug)]
pub(crate) struct Textures {
    pub(crate) uploaded: SlotMap<TextureId, GpuTexture>,
    pub(crate) placeholder: GpuTexture,
    /// For a shader's texture that a material leaves unset.
    pub(crate) white: GpuTexture,
    /// These fill the bindings that a shader does not read.
    pub(crate) blank_cube: Owned<Texture>,
    pub(crate) blank_depth: Owned<Texture>,
}

#[derive(Debug)]
pub(crate) struct GpuTexture {
    pub(crate) texture: Owned<Texture>,
    /// Whether a shader sees values that have been decoded from sRGB.
    pub(crate) is_srgb: bool,
    /// Whether its colours have been multiplied by its alpha, so that filtering leaves no fringe.
    pub(crate) is_premultiplied: bool,
}

impl GpuTexture {
    pub(crate) fn new(gpu: &mut Gpu, image: &Image) -> Result<Self> {
        let image = with_mipmaps(image);
        let limit = gpu.device.capabilities().max_texture_size;
        let levels: Vec<_> = levels_within(&image, limit).collect();
        let (width, height) = levels.first().map_or((0, 0), |level| (level.width, level.height));
        let is_srgb = image.color_space() == ColorSpace::Srgb;
        let format = match image.format() {
            PixelFormat::Rgba8 if is_srgb => Format::Rgba8Srgb,
            PixelFormat::Rgba8 => Format::Rgba8Unorm,
            _ => Format::Rgba16Float,
        };
        let desc = TextureDesc::new("image", format, width, height).mips(levels.len() as u32);
        let texture = gpu.create_texture(&desc)?;
        for (mip, level) in (0..).zip(levels) {
            let slice = texture.get().slice(mip, 0);
            if format == Format::Rgba16Float {
                let half = |pixel: Vec4| pixel.to_array().map(|c| f16::from_f32(c).to_bits());
                let halves: Vec<_> = linear_pixels(level, is_srgb).map(half).collect();
                gpu.device.write_texture(slice, bytemuck::cast_slice(&halves))?;
            } else {
                gpu.device.write_texture(slice, level.pixels.as_bytes())?;
            }
        }
        Ok(Self { texture, is_srgb, is_premultiplied: false })
    }
}

fn with_mipmaps(image: &Image) -> Cow<'_, Image> {
    match image.levels().len() {
        1 => Cow::Owned(image.clone().with_mipmaps()),
        _ => Cow::Borrowed(image),
    }
}

fn levels_within(image: &Image, limit: u32) -> impl Iterator<Item = Level<'_>> {
    image.levels().skip_while(move |level| level.width.max(level.height) > limit)
}

/// Values that half floats can hold.
fn linear_pixels(level: Level<'_>, is_srgb: bool) -> impl Iterator<Item = Vec4> {
    level.pixels.iter().map(move |[r, g, b, a]| {
        let color = if is_srgb { Color::srgb(r, g, b) } else { Color::rgb(r, g, b) };
        color.to_vec3().extend(a).map(|c| range::within(c, 0.0..=f16::MAX.to_f32(), 0.0))
    })
}
