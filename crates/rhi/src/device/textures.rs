//! Making, filling and reading textures, and making samplers.

use super::{Device, check_size};
use crate::error::{Checked, Fault, ensure, fail};
use crate::{
    Capabilities, Filter, Format, Pixels, Rect, Result, Sampler, SamplerDesc, Slice, Texture,
    TextureDesc, TextureShape,
};

impl Device {
    /// Makes a texture of zeroes.
    pub fn create_texture(&mut self, desc: &TextureDesc) -> Result<Texture> {
        self.add_texture(desc).map_err(|fault| fault.on("create_texture", "texture", &desc.label))
    }

    fn add_texture(&mut self, desc: &TextureDesc) -> Checked<Texture> {
        let &TextureDesc { format, width, height, shape, layers, mips, .. } = desc;
        check_size(width.into(), self.capabilities.max_texture_size, "width")?;
        check_size(height.into(), self.capabilities.max_texture_size, "height")?;
        check_size(layers.into(), self.capabilities.max_texture_layers, "layers")?;
        match shape {
            TextureShape::D2 => {
                ensure!(layers == 1, SizeMismatch, "layers", "a 2D texture has 1, not {layers}")
            }
            TextureShape::Array => {}
            TextureShape::Cube => {
                ensure!(layers == 6, SizeMismatch, "layers", "a cube has 6, not {layers}");
                ensure!(
                    width == height,
                    SizeMismatch,
                    "height",
                    "a cube's faces are square, not {width}x{height}"
                );
            }
        }
        let most = desc.max_mips();
        ensure!(mips > 0, Empty, "mips", "must not be zero");
        ensure!(
            mips <= most,
            OutOfBounds,
            "mips",
            "{width}x{height} has room for {most}, not {mips}"
        );
        ensure!(
            format != Format::Bgra8Srgb,
            WrongFormat,
            "format",
            "only a window's frame is {format:?}; use Rgba8Srgb"
        );
        if desc.target {
            self.check_drawable(format, "format")?;
        } else {
            ensure!(
                !format.is_depth(),
                WrongUsage,
                "target",
                "a depth texture can be filled only as a target"
            );
        }
        let texture =
            self.textures.create(desc.clone(), |new| self.backend.create_texture(new, desc))?;
        self.pending.objects_created += 1;
        Ok(texture)
    }

    pub(super) fn check_drawable(&self, format: Format, field: &str) -> Checked {
        let Capabilities { packed_float_targets, float32_targets, .. } = self.capabilities;
        let instead = match format {
            Format::Rg11B10Float if !packed_float_targets => "Rgba16Float",
            Format::R32Float if !float32_targets => "R32Uint, with bitcast in the shaders",
            Format::Rg32Float if !float32_targets => "Rg32Uint, with bitcast in the shaders",
            Format::Rgba32Float if !float32_targets => "Rgba32Uint, with bitcast in the shaders",
            _ => return Ok(()),
        };
        fail!(WrongFormat, field, "this device cannot draw into {format:?}; use {instead}")
    }

    /// How a texture was made.
    pub fn texture_desc(&self, texture: Texture) -> Result<&TextureDesc> {
        self.textures.get(texture, "texture").map_err(|fault| fault.in_call("texture_desc"))
    }

    /// Fills one mip of one layer with unpadded rows, from top to bottom. The write lands before
    /// the whole of the next submission.
    pub fn write_texture(&mut self, slice: impl Into<Slice>, bytes: &[u8]) -> Result<()> {
        self.write_texels("write_texture", slice.into(), None, bytes)
    }

    /// As [`write_texture`](Self::write_texture), for a part of the slice.
    pub fn write_texture_rect(
        &mut self,
        slice: impl Into<Slice>,
        rect: Rect,
        bytes: &[u8],
    ) -> Result<()> {
        self.write_texels("write_texture_rect", slice.into(), Some(rect), bytes)
    }

    /// Waits for the GPU, and reads one mip of one layer of a colour texture.
    pub fn read_texture(&mut self, slice: impl Into<Slice>) -> Result<Pixels> {
        self.read_texels("read_texture", slice.into(), None)
    }

    /// As [`read_texture`](Self::read_texture), for a part of the slice.
    pub fn read_texture_rect(&mut self, slice: impl Into<Slice>, rect: Rect) -> Result<Pixels> {
        self.read_texels("read_texture_rect", slice.into(), Some(rect))
    }

    fn write_texels(
        &mut self,
        call: &'static str,
        slice: Slice,
        rect: Option<Rect>,
        bytes: &[u8],
    ) -> Result<()> {
        let mut write = || -> Checked {
            let (desc, rect) = self.copyable(slice, rect, "slice")?;
            let (format, given) = (desc.format, bytes.len() as u64);
            let Rect { width, height, .. } = rect;
            let needed = u64::from(width) * u64::from(height) * u64::from(format.texel_size());
            ensure!(
                given == needed,
                SizeMismatch,
                "bytes",
                "{width}x{height} of {format:?} is {needed} bytes, not {given}"
            );
            if needed > 0 {
                self.backend.write_texture(slice, rect, bytes)?;
            }
            self.pending.bytes_uploaded += needed;
            Ok(())
        };
        write().map_err(|fault| self.blame_texture(fault, call, slice.texture))
    }

    fn read_texels(
        &mut self,
        call: &'static str,
        slice: Slice,
        rect: Option<Rect>,
    ) -> Result<Pixels> {
        let mut read = || -> Checked<Pixels> {
            let (desc, rect) = self.copyable(slice, rect, "slice")?;
            let (format, Rect { width, height, .. }) = (desc.format, rect);
            let empty = width == 0 || height == 0;
            let bytes = if empty { Vec::new() } else { self.backend.read_texture(slice, rect)? };
            Ok(Pixels { format, width, height, bytes })
        };
        read().map_err(|fault| self.blame_texture(fault, call, slice.texture))
    }

    fn blame_texture(&self, fault: Fault, call: &'static str, texture: Texture) -> crate::Error {
        match self.textures.get(texture, "") {
            Ok(desc) => fault.on(call, "texture", &desc.label),
            Err(_) => fault.in_call(call),
        }
    }

    /// The descriptor of a slice's texture, if it has that mip and layer.
    pub(super) fn sliced(&self, slice: Slice, field: &str) -> Checked<&TextureDesc> {
        let desc = self.textures.get(slice.texture, field)?;
        let (TextureDesc { label, mips, layers, .. }, Slice { mip, layer, .. }) = (desc, slice);
        ensure!(
            mip < *mips,
            OutOfBounds,
            format_args!("{field}.mip"),
            "texture {label:?} has no mip {mip}; it has {mips}"
        );
        ensure!(
            layer < *layers,
            OutOfBounds,
            format_args!("{field}.layer"),
            "texture {label:?} has no layer {layer}; it has {layers}"
        );
        Ok(desc)
    }

    /// Checks that texels can move into or out of `rect` of a slice, which by default is all of it.
    pub(super) fn copyable(
        &self,
        slice: Slice,
        rect: Option<Rect>,
        field: &str,
    ) -> Checked<(&TextureDesc, Rect)> {
        let desc = self.sliced(slice, field)?;
        self.check_not_frame(slice.texture, field)?;
        let label = &desc.label;
        ensure!(
            !desc.format.is_depth(),
            WrongFormat,
            field,
            "texture {label:?} holds depth, which OpenGL cannot copy; draw it into a colour texture"
        );
        let (width, height) = desc.mip_size(slice.mip);
        let rect = rect.unwrap_or(Rect::new(0, 0, width, height));
        ensure!(
            rect.fits((width, height)),
            OutOfBounds,
            "rect",
            "{rect} reaches outside the {width}x{height} of texture {label:?}"
        );
        Ok((desc, rect))
    }

    pub(super) fn check_not_frame(&self, texture: Texture, field: &str) -> Checked {
        ensure!(
            self.frame != Some(texture),
            WrongUsage,
            field,
            "the window's frame can only be drawn into"
        );
        Ok(())
    }

    /// The sampler for a descriptor, made the first time that it is asked for.
    pub fn sampler(&mut self, desc: &SamplerDesc) -> Result<Sampler> {
        match self.sampler_cache.get(desc) {
            Some(sampler) => Ok(*sampler),
            None => self.add_sampler(desc).map_err(|fault| fault.in_call("sampler")),
        }
    }

    fn add_sampler(&mut self, desc: &SamplerDesc) -> Checked<Sampler> {
        check_size(desc.anisotropy.into(), 16u32, "anisotropy")?;
        let linear = [desc.min, desc.mag, desc.mip] == [Filter::Linear; 3];
        ensure!(
            desc.anisotropy == 1 || linear,
            InvalidValue,
            "anisotropy",
            "more than 1 needs all three filters linear"
        );
        let sampler = self.samplers.create(*desc, |new| self.backend.create_sampler(new, desc))?;
        self.sampler_cache.insert(*desc, sampler);
        self.pending.objects_created += 1;
        Ok(sampler)
    }
}
