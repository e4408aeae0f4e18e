//! The RHI's [`Backend`], on wgpu.

use windback_rhi::backend::{Backend, BackendResult};
use windback_rhi::{
    BindGroup, BindGroupDesc, Buffer, BufferDesc, Capabilities, Command, Format, Object, Pipeline,
    PipelineDesc, Rect, Sampler, SamplerDesc, Shader, Slice, Texture, TextureDesc,
};

use crate::gpu::Gpu;
use crate::objects::Objects;
use crate::surface::Surface;
use crate::texture::GpuTexture;
use crate::{convert, encode};

/// wgpu keeps a copy of each write until the next submission. Past this many bytes the writes are
/// sent on their own, so that loading a level, or running minimised, does not hoard memory.
const MAX_STAGED: usize = 64 << 20;
/// The least that a staged write is counted as: each has a buffer of its own.
const STAGING_GRAIN: usize = 16 << 10;

/// The fields are in the order in which they must be dropped.
pub(crate) struct WgpuBackend {
    objects: Objects,
    surface: Option<Surface>,
    gpu: Gpu,
    capabilities: Capabilities,
    staged: usize,
}

impl WgpuBackend {
    pub(crate) fn new(gpu: Gpu, capabilities: Capabilities, surface: Option<Surface>) -> Self {
        Self { objects: Objects::default(), surface, gpu, capabilities, staged: 0 }
    }

    fn note_staged(&mut self, bytes: usize) -> BackendResult {
        self.staged += bytes.max(STAGING_GRAIN);
        if self.staged > MAX_STAGED {
            self.flush(None);
        }
        self.gpu.check()
    }

    fn flush(&mut self, commands: Option<wgpu::CommandBuffer>) {
        self.gpu.queue.submit(commands);
        self.staged = 0;
    }
}

impl Backend for WgpuBackend {
    fn capabilities(&self) -> Capabilities {
        self.capabilities.clone()
    }

    fn create_buffer(&mut self, buffer: Buffer, desc: &BufferDesc) -> BackendResult {
        let copies = wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let made = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(&desc.label),
            size: desc.size,
            usage: convert::buffer_usage(desc.usage)? | copies,
            mapped_at_creation: false,
        });
        self.objects.buffers.insert(buffer, self.gpu.checked(made)?);
        Ok(())
    }

    fn create_texture(&mut self, texture: Texture, desc: &TextureDesc) -> BackendResult {
        self.objects.textures.insert(texture, GpuTexture::new(&self.gpu, desc)?);
        Ok(())
    }

    fn create_sampler(&mut self, sampler: Sampler, desc: &SamplerDesc) -> BackendResult {
        let made = self.gpu.device.create_sampler(&convert::sampler(desc)?);
        self.objects.samplers.insert(sampler, self.gpu.checked(made)?);
        Ok(())
    }

    fn create_shader(&mut self, shader: Shader, label: &str, wgsl: &str) -> BackendResult {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let made = self
            .gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
        self.objects.shaders.insert(shader, self.gpu.checked(made)?);
        Ok(())
    }

    fn create_bind_group(&mut self, bind_group: BindGroup, desc: &BindGroupDesc) -> BackendResult {
        let made = self.objects.bind_group(&self.gpu, desc)?;
        self.objects.bind_groups.insert(bind_group, made);
        Ok(())
    }

    fn create_pipeline(&mut self, pipeline: Pipeline, desc: &PipelineDesc) -> BackendResult {
        let made = self.objects.pipeline(&self.gpu, desc)?;
        self.objects.pipelines.insert(pipeline, made);
        Ok(())
    }

    fn destroy(&mut self, object: Object) {
        self.objects.destroy(object);
    }

    fn write_buffer(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> BackendResult {
        self.gpu.queue.write_buffer(self.objects.buffers.get(buffer)?, offset, bytes);
        self.note_staged(bytes.len())
    }

    fn write_texture(&mut self, slice: Slice, rect: Rect, bytes: &[u8]) -> BackendResult {
        self.objects.textures.get(slice.texture)?.write(&self.gpu, slice, rect, bytes);
        self.note_staged(bytes.len())
    }

    fn read_texture(&mut self, slice: Slice, rect: Rect) -> BackendResult<Vec<u8>> {
        self.objects.textures.get(slice.texture)?.read(&self.gpu, slice, rect)
    }

    fn submit(&mut self, commands: &[Command]) -> BackendResult {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encode::encode(&self.objects, &mut encoder, commands)?;
        let encoded = self.gpu.checked(encoder.finish())?;
        self.flush(Some(encoded));
        self.gpu.check()
    }

    fn wait_idle(&mut self) -> BackendResult {
        self.flush(None);
        self.gpu.wait()
    }

    fn surface_format(&self) -> Option<Format> {
        self.surface.as_ref().map(Surface::format)
    }

    fn resize_surface(&mut self, width: u32, height: u32) {
        if let Some(surface) = &mut self.surface {
            surface.resize(width, height);
        }
    }

    fn set_vsync(&mut self, vsync: bool) {
        if let Some(surface) = &mut self.surface {
            surface.set_vsync(vsync);
        }
    }

    fn acquire_frame(&mut self, texture: Texture) -> BackendResult<Option<(u32, u32)>> {
        let Some(surface) = &mut self.surface else { return Ok(None) };
        let Some(frame) = surface.acquire(&self.gpu)? else { return Ok(None) };
        let size = (frame.width(), frame.height());
        self.objects.textures.insert(texture, GpuTexture::from_frame(frame, surface.format()));
        Ok(Some(size))
    }

    fn present(&mut self, texture: Texture) -> BackendResult {
        self.objects.textures.remove(texture);
        self.surface.as_mut().map_or(Ok(()), |surface| surface.present(&self.gpu))
    }
}
