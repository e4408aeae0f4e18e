//! A texture with its views, and moving texels in and out of it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::mpsc;

use windback_rhi::backend::{BackendError, BackendResult};
use windback_rhi::{ErrorKind, Format, Rect, Slice, TextureDesc};

use crate::convert;
use crate::gpu::Gpu;

pub(crate) struct GpuTexture {
    raw: wgpu::Texture,
    texel_size: u32,
    dimension: wgpu::TextureViewDimension,
    /// For each layer and each of its mips, a view to draw into, made when first needed.
    targets: Vec<OnceCell<wgpu::TextureView>>,
}

impl GpuTexture {
    pub(crate) fn new(gpu: &Gpu, desc: &TextureDesc) -> BackendResult<Self> {
        use wgpu::TextureUsages as Usages;
        let mut usage = Usages::TEXTURE_BINDING;
        usage.set(Usages::RENDER_ATTACHMENT, desc.target);
        usage.set(Usages::COPY_SRC | Usages::COPY_DST, !desc.format.is_depth());
        let dimension = convert::dimension(desc.shape)?;
        let raw = gpu.checked(gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(&desc.label),
            size: wgpu::Extent3d {
                width: desc.width,
                height: desc.height,
                depth_or_array_layers: desc.layers,
            },
            mip_level_count: desc.mips,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: convert::format(desc.format)?,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: Some(dimension),
        }))?;
        let slices = if desc.target { desc.layers * desc.mips } else { 0 };
        let targets = vec![OnceCell::new(); slices as usize];
        Ok(Self { raw, texel_size: desc.format.texel_size(), dimension, targets })
    }

    pub(crate) fn from_frame(raw: wgpu::Texture, format: Format) -> Self {
        let dimension = wgpu::TextureViewDimension::D2;
        Self { raw, texel_size: format.texel_size(), dimension, targets: vec![OnceCell::new()] }
    }

    /// Frees the memory even if a bind group still holds a view of it.
    pub(crate) fn destroy(self) {
        self.raw.destroy();
    }

    pub(crate) fn target_view(&self, slice: Slice) -> &wgpu::TextureView {
        let index = slice.layer * self.raw.mip_level_count() + slice.mip;
        self.targets[index as usize].get_or_init(|| {
            self.raw.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                usage: Some(wgpu::TextureUsages::RENDER_ATTACHMENT),
                base_mip_level: slice.mip,
                mip_level_count: Some(1),
                base_array_layer: slice.layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        })
    }

    pub(crate) fn sampled_view(&self, mips: Option<&Range<u32>>) -> wgpu::TextureView {
        self.raw.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(self.dimension),
            usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
            base_mip_level: mips.map_or(0, |mips| mips.start),
            mip_level_count: mips.map(|mips| mips.end - mips.start),
            ..Default::default()
        })
    }

    pub(crate) fn place(&self, slice: Slice, x: u32, y: u32) -> wgpu::TexelCopyTextureInfo<'_> {
        let origin = wgpu::Origin3d { x, y, z: slice.layer };
        wgpu::TexelCopyTextureInfo {
            texture: &self.raw,
            mip_level: slice.mip,
            origin,
            aspect: wgpu::TextureAspect::All,
        }
    }

    pub(crate) fn write(&self, gpu: &Gpu, slice: Slice, rect: Rect, bytes: &[u8]) {
        let (place, size) =
            (self.place(slice, rect.x, rect.y), convert::extent(rect.width, rect.height));
        gpu.queue.write_texture(place, bytes, rows(rect.width * self.texel_size), size);
    }

    pub(crate) fn read(&self, gpu: &Gpu, slice: Slice, rect: Rect) -> BackendResult<Vec<u8>> {
        let row = rect.width * self.texel_size;
        let mut bytes = Vec::with_capacity(row as usize * rect.height as usize);
        // The largest textures do not fit in one buffer.
        let most = gpu.device.limits().max_buffer_size / u64::from(padded(row));
        let most = most.clamp(1, rect.height.into()) as u32;
        for top in (0..rect.height).step_by(most as usize) {
            let band = Rect { y: rect.y + top, height: most.min(rect.height - top), ..rect };
            self.read_band(gpu, slice, band, &mut bytes)?;
        }
        Ok(bytes)
    }

    fn read_band(&self, gpu: &Gpu, slice: Slice, rect: Rect, bytes: &mut Vec<u8>) -> BackendResult {
        let row = rect.width * self.texel_size;
        let buffer = gpu.checked(gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read_texture"),
            size: u64::from(padded(row)) * u64::from(rect.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        }))?;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let size = convert::extent(rect.width, rect.height);
        let mut source = self.place(slice, rect.x, rect.y);
        // On OpenGL, wgpu reads a cube's face as zeroes, but does copy it to a plain texture.
        let flat;
        if self.dimension == wgpu::TextureViewDimension::Cube {
            let copies = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST;
            flat = gpu.checked(gpu.device.create_texture(&wgpu::TextureDescriptor {
                label: Some("read_texture"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: self.raw.format(),
                usage: copies,
                view_formats: &[],
                texture_binding_view_dimension: Some(wgpu::TextureViewDimension::D2),
            }))?;
            encoder.copy_texture_to_texture(source, flat.as_image_copy(), size);
            source = flat.as_image_copy();
        }
        encoder.copy_texture_to_buffer(
            source,
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows(padded(row)) },
            size,
        );
        gpu.queue.submit([gpu.checked(encoder.finish())?]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.wait()?;
        let failure = |cause: String| BackendError::new(ErrorKind::Backend, cause);
        let mapped = mapped
            .try_recv()
            .map_err(|_| failure("this platform cannot wait for the GPU".into()))?;
        mapped.map_err(|error| failure(error.to_string()))?;
        let view = buffer.get_mapped_range(..).map_err(|error| failure(error.to_string()))?;
        for padded_row in view.chunks_exact(padded(row) as usize) {
            bytes.extend_from_slice(&padded_row[..row as usize]);
        }
        Ok(())
    }
}

fn padded(row: u32) -> u32 {
    row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn rows(bytes_per_row: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(bytes_per_row),
        rows_per_image: None,
    }
}
