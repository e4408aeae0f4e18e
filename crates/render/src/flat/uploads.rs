//! Images and chunks of tiles on the GPU, by their addresses, for as long as they live. A weak
//! reference keeps an address from being used again, and makes `Arc::make_mut` move to a new one.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use windback_content::{ColorSpace, Image, PixelFormat};
use windback_math::Vec2;
use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, BufferUsage, CommandList, Format, GroupLayout, Resource,
    SampleType, SamplerDesc, SamplerType, Texture, TextureDesc, TextureShape, Uniform,
};

use crate::assets::texture::{GpuTexture, Textures};
use crate::canvas::tiles::Chunk;
use crate::gpu::Gpu;
use crate::{Owned, Renderer, Result, ShaderFile, TextureId};

#[derive(Debug, Default)]
pub(crate) struct FlatUploads {
    /// By address, and by whether it is read as a distance field.
    images: HashMap<(usize, bool), (Weak<Image>, Binding)>,
    white: Option<Binding>,
    stand_ins: HashMap<usize, (Weak<Image>, TextureId)>,
    chunks: HashMap<usize, (Weak<Chunk>, Owned<Buffer>)>,
}

#[derive(Debug)]
struct Binding {
    group: Owned<BindGroup>,
    /// The texture, if that is another's.
    borrowed: Option<Texture>,
    _own: (Option<Owned<Texture>>, Owned<Buffer>),
}

pub(super) fn image_layout() -> GroupLayout {
    GroupLayout::new()
        .texture(0, TextureShape::D2, SampleType::Float)
        .sampler(1, SamplerType::Filtering)
        .uniform(2, Uniform::of::<[f32; 4]>())
}

impl Renderer {
    /// Has sprites, tiles and draw lists show a [composed texture](Self::compose_texture) wherever
    /// they name `image`, for as long as both live. Their regions are still in the image's pixels.
    pub fn show_in_place_of(&mut self, image: &Arc<Image>, texture: TextureId) {
        let stand_in = (Arc::downgrade(image), texture);
        self.assets.flat.stand_ins.insert(Arc::as_ptr(image).addr(), stand_in);
    }
}

impl FlatUploads {
    /// Frees what has died.
    pub(crate) fn sweep(&mut self) {
        self.images.retain(|_, (image, _)| image.strong_count() > 0);
        self.stand_ins.retain(|_, (image, _)| image.strong_count() > 0);
        self.chunks.retain(|_, (chunk, _)| chunk.strong_count() > 0);
    }

    /// For after a frame that was not submitted, which may have held the passes that fill them.
    pub(crate) fn forget_images(&mut self) {
        self.images.clear();
    }

    pub(super) fn chunk(&mut self, gpu: &mut Gpu, chunk: &Arc<Chunk>) -> Result<Buffer> {
        Ok(match self.chunks.entry(Arc::as_ptr(chunk).addr()) {
            Entry::Occupied(known) => known.get().1.get(),
            Entry::Vacant(slot) => {
                let quads = chunk.quads();
                let bytes = bytemuck::cast_slice(&quads);
                let buffer = gpu.device.create_buffer_with("tiles", BufferUsage::Vertex, bytes)?;
                slot.insert((Arc::downgrade(chunk), gpu.own(buffer)));
                buffer
            }
        })
    }

    /// With no image, white. A new one adds passes to `commands`.
    pub(super) fn image(
        &mut self,
        gpu: &mut Gpu,
        textures: &Textures,
        commands: &mut CommandList,
        image: Option<&Arc<Image>>,
        is_field: bool,
    ) -> Result<BindGroup> {
        let Some(image) = image else {
            let white = match self.white.take() {
                Some(white) => white,
                None => Binding::new(gpu, textures.white.texture.get(), None, Vec2::ONE)?,
            };
            return Ok(self.white.insert(white).group.get());
        };
        let address = Arc::as_ptr(image).addr();
        let stand_in = self.stand_ins.get(&address).and_then(|it| textures.uploaded.get(it.1));
        let stand_in = stand_in.map(|it| it.texture.get());
        let known = self.images.get(&(address, is_field));
        if let Some((_, binding)) = known.filter(|it| it.1.borrowed == stand_in) {
            return Ok(binding.group.get());
        }
        let size = Vec2::new(image.width() as f32, image.height() as f32);
        let binding = match stand_in {
            Some(texture) => Binding::new(gpu, texture, None, size)?,
            None => {
                let mut own = upload(gpu, image, is_field)?;
                if !is_field {
                    own = premultiplied(gpu, commands, own.get())?;
                }
                Binding::new(gpu, own.get(), Some(own), size)?
            }
        };
        let group = binding.group.get();
        self.images.insert((address, is_field), (Arc::downgrade(image), binding));
        Ok(group)
    }
}

impl Binding {
    /// `size` is the image's, which may not be the texture's.
    fn new(
        gpu: &mut Gpu,
        texture: Texture,
        own: Option<Owned<Texture>>,
        size: Vec2,
    ) -> Result<Self> {
        let desc = gpu.device.texture_desc(texture)?;
        let (width, height) = (desc.width as f32, desc.height as f32);
        let sizes = [width, height, width / size.x, height / size.y];
        let bytes = bytemuck::bytes_of(&sizes);
        let buffer = gpu.device.create_buffer_with("image size", BufferUsage::Uniform, bytes)?;
        let buffer = gpu.own(buffer);
        let desc = BindGroupDesc::new("flat image", &image_layout())
            .bind(0, texture)
            .bind(1, gpu.device.sampler(&SamplerDesc::linear())?)
            .bind(2, buffer.get());
        let group = gpu.device.create_bind_group(&desc)?;
        let borrowed = own.is_none().then_some(texture);
        Ok(Self { group: gpu.own(group), borrowed, _own: (own, buffer) })
    }
}

/// As it is. The usual image takes no work of the CPU's but a copy.
fn upload(gpu: &mut Gpu, image: &Image, is_field: bool) -> Result<Owned<Texture>> {
    let fits = image.width().max(image.height()) <= gpu.device.capabilities().max_texture_size;
    if !fits || image.format() != PixelFormat::Rgba8 {
        return Ok(GpuTexture::new(gpu, image)?.texture);
    }
    let is_srgb = image.color_space() == ColorSpace::Srgb && !is_field;
    let format = if is_srgb { Format::Rgba8Srgb } else { Format::Rgba8Unorm };
    let desc = TextureDesc::new("image", format, image.width(), image.height());
    let texture = gpu.create_texture(&desc)?;
    gpu.device.write_texture(texture.get(), image.pixels().as_bytes())?;
    Ok(texture)
}

/// A copy with mipmaps whose colours are multiplied by alpha, so that filtering leaves no fringe.
fn premultiplied(
    gpu: &mut Gpu,
    commands: &mut CommandList,
    source: Texture,
) -> Result<Owned<Texture>> {
    let desc = gpu.device.texture_desc(source)?;
    let desc = TextureDesc::new("flat image", Format::Rgba8Srgb, desc.width, desc.height);
    let desc = desc.target().all_mips();
    let (copy, shader) = (gpu.create_texture(&desc)?, ShaderFile::own("flat_mips.wgsl"));
    let layout = GroupLayout::new().texture(0, TextureShape::D2, SampleType::Float);
    for mip in 0..desc.mips {
        let (from, flags): (Resource, &[_]) = match mip {
            0 => (source.into(), &["FIRST"]),
            _ => (copy.get().mips(mip - 1..mip), &[]),
        };
        let group =
            gpu.device.create_bind_group(&BindGroupDesc::new("mip", &layout).bind(0, from))?;
        // What is dropped lasts until the next frame.
        let group = gpu.own(group);
        gpu.fill(commands, copy.get().slice(mip, 0), &shader, flags, (&layout, group.get()))?;
    }
    Ok(copy)
}
