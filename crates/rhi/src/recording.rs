//! A back end that draws nothing and remembers what it was asked, for tests.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::backend::{Backend, BackendError, BackendResult, Table};
use crate::{
    BindGroup, BindGroupDesc, Buffer, BufferDesc, Capabilities, Command, Device, Format, Object,
    Pipeline, PipelineDesc, Rect, Sampler, SamplerDesc, Shader, Slice, Texture, TextureDesc,
};

/// A call that passed validation and reached the back end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Call {
    /// A buffer was made.
    CreateBuffer(Buffer, BufferDesc),
    /// A texture was made.
    CreateTexture(Texture, TextureDesc),
    /// A sampler was made.
    CreateSampler(Sampler, SamplerDesc),
    /// A shader with this name was made.
    CreateShader(Shader, String),
    /// A bind group was made.
    CreateBindGroup(BindGroup, BindGroupDesc),
    /// A pipeline was made.
    CreatePipeline(Pipeline, Box<PipelineDesc>),
    /// An object was freed.
    Destroy(Object),
    /// These bytes of a buffer were written.
    WriteBuffer(Buffer, Range<u64>),
    /// This part of a texture was written.
    WriteTexture(Slice, Rect),
    /// A command list was submitted.
    Submit(Vec<Command>),
    /// The window's frame was shown.
    Present,
}

/// A back end with no GPU and the floor's limits. Clones share one record, so keep one and give one
/// to the device; [`Device::recording`] does that.
///
/// Buffers and textures hold what was written or copied to them. Passes change no texel.
#[derive(Clone, Debug, Default)]
pub struct Recording(Rc<RefCell<Record>>);

#[derive(Debug, Default)]
struct Record {
    calls: Vec<Call>,
    buffers: Table<Buffer, Vec<u8>>,
    textures: Table<Texture, Texels>,
    pipelines: Table<Pipeline, PipelineDesc>,
    window: Option<(u32, u32)>,
    failure: Option<BackendError>,
}

#[derive(Debug)]
struct Texels {
    desc: TextureDesc,
    slices: HashMap<Slice, Vec<u8>>,
}

impl Texels {
    /// Calls `visit` with each row of `rect`.
    fn rows(&mut self, slice: Slice, rect: Rect, mut visit: impl FnMut(&mut [u8])) {
        let (width, height) = self.desc.mip_size(slice.mip);
        let bytes = |texels: u32| texels as usize * self.desc.format.texel_size() as usize;
        let all =
            self.slices.entry(slice).or_insert_with(|| vec![0; bytes(width) * height as usize]);
        for row in all.chunks_mut(bytes(width)).skip(rect.y as usize).take(rect.height as usize) {
            visit(&mut row[bytes(rect.x)..bytes(rect.x + rect.width)]);
        }
    }

    fn read(&mut self, slice: Slice, rect: Rect) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.rows(slice, rect, |row| bytes.extend_from_slice(row));
        bytes
    }

    fn write(&mut self, slice: Slice, rect: Rect, mut bytes: &[u8]) {
        self.rows(slice, rect, |row| {
            row.copy_from_slice(&bytes[..row.len()]);
            bytes = &bytes[row.len()..];
        });
    }
}

impl Device {
    /// A device that validates as any other does and draws nothing, with its record.
    pub fn recording() -> (Self, Recording) {
        let recording = Recording::default();
        (Self::new(recording.clone()), recording)
    }
}

impl Recording {
    /// Pretends to have a window of this size, whose frames are [`Format::Bgra8Srgb`].
    pub fn open_window(&self, width: u32, height: u32) {
        self.0.borrow_mut().window = Some((width, height));
    }

    /// Makes the next call that would be recorded fail, as a GPU might.
    pub fn fail_next(&self, error: BackendError) {
        self.0.borrow_mut().failure = Some(error);
    }

    /// Takes the calls recorded since this was last called.
    pub fn take_calls(&self) -> Vec<Call> {
        std::mem::take(&mut self.0.borrow_mut().calls)
    }

    /// The commands of the latest submission that has not been taken.
    pub fn last_submit(&self) -> Vec<Command> {
        let record = self.0.borrow();
        let latest = record.calls.iter().rev().find_map(|call| match call {
            Call::Submit(commands) => Some(commands.clone()),
            _ => None,
        });
        latest.unwrap_or_default()
    }

    /// What a live buffer holds.
    pub fn buffer_bytes(&self, buffer: Buffer) -> Option<Vec<u8>> {
        self.0.borrow().buffers.get(buffer).ok().cloned()
    }

    /// How a live pipeline was made.
    pub fn pipeline_desc(&self, pipeline: Pipeline) -> Option<PipelineDesc> {
        self.0.borrow().pipelines.get(pipeline).ok().cloned()
    }

    fn record(&self, call: Call) -> BackendResult<std::cell::RefMut<'_, Record>> {
        let mut record = self.0.borrow_mut();
        if let Some(error) = record.failure.take() {
            return Err(error);
        }
        record.calls.push(call);
        Ok(record)
    }
}

impl Backend for Recording {
    fn capabilities(&self) -> Capabilities {
        Capabilities { backend: "recording", adapter: "none".into(), ..Capabilities::default() }
    }

    fn create_buffer(&mut self, buffer: Buffer, desc: &BufferDesc) -> BackendResult {
        let mut record = self.record(Call::CreateBuffer(buffer, desc.clone()))?;
        record.buffers.insert(buffer, vec![0; desc.size as usize]);
        Ok(())
    }

    fn create_texture(&mut self, texture: Texture, desc: &TextureDesc) -> BackendResult {
        let mut record = self.record(Call::CreateTexture(texture, desc.clone()))?;
        record.textures.insert(texture, Texels { desc: desc.clone(), slices: HashMap::new() });
        Ok(())
    }

    fn create_sampler(&mut self, sampler: Sampler, desc: &SamplerDesc) -> BackendResult {
        self.record(Call::CreateSampler(sampler, *desc)).map(drop)
    }

    fn create_shader(&mut self, shader: Shader, label: &str, _wgsl: &str) -> BackendResult {
        self.record(Call::CreateShader(shader, label.to_owned())).map(drop)
    }

    fn create_bind_group(&mut self, bind_group: BindGroup, desc: &BindGroupDesc) -> BackendResult {
        self.record(Call::CreateBindGroup(bind_group, desc.clone())).map(drop)
    }

    fn create_pipeline(&mut self, pipeline: Pipeline, desc: &PipelineDesc) -> BackendResult {
        let mut record = self.record(Call::CreatePipeline(pipeline, Box::new(desc.clone())))?;
        record.pipelines.insert(pipeline, desc.clone());
        Ok(())
    }

    fn destroy(&mut self, object: Object) {
        let mut record = self.0.borrow_mut();
        record.calls.push(Call::Destroy(object));
        match object {
            Object::Buffer(buffer) => drop(record.buffers.remove(buffer)),
            Object::Texture(texture) => drop(record.textures.remove(texture)),
            Object::Pipeline(pipeline) => drop(record.pipelines.remove(pipeline)),
            Object::Sampler(_) | Object::Shader(_) | Object::BindGroup(_) => {}
        }
    }

    fn write_buffer(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> BackendResult {
        let mut record =
            self.record(Call::WriteBuffer(buffer, offset..offset + bytes.len() as u64))?;
        record.buffers.get_mut(buffer)?[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn write_texture(&mut self, slice: Slice, rect: Rect, bytes: &[u8]) -> BackendResult {
        let mut record = self.record(Call::WriteTexture(slice, rect))?;
        record.textures.get_mut(slice.texture)?.write(slice, rect, bytes);
        Ok(())
    }

    fn read_texture(&mut self, slice: Slice, rect: Rect) -> BackendResult<Vec<u8>> {
        Ok(self.0.borrow_mut().textures.get_mut(slice.texture)?.read(slice, rect))
    }

    fn submit(&mut self, commands: &[Command]) -> BackendResult {
        let mut record = self.record(Call::Submit(commands.to_vec()))?;
        for command in commands {
            match *command {
                Command::CopyBuffer { from, from_offset, to, to_offset, size } => {
                    let bytes =
                        record.buffers.get(from)?[from_offset as usize..][..size as usize].to_vec();
                    record.buffers.get_mut(to)?[to_offset as usize..][..bytes.len()]
                        .copy_from_slice(&bytes);
                }
                Command::CopyTexture { from, rect, to, x, y } => {
                    let bytes = record.textures.get_mut(from.texture)?.read(from, rect);
                    record.textures.get_mut(to.texture)?.write(to, Rect { x, y, ..rect }, &bytes);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn wait_idle(&mut self) -> BackendResult {
        Ok(())
    }

    fn surface_format(&self) -> Option<Format> {
        self.0.borrow().window.map(|_| Format::Bgra8Srgb)
    }

    fn resize_surface(&mut self, width: u32, height: u32) {
        self.open_window(width, height);
    }

    fn acquire_frame(&mut self, _texture: Texture) -> BackendResult<Option<(u32, u32)>> {
        Ok(self.0.borrow().window.filter(|&(width, height)| width > 0 && height > 0))
    }

    fn present(&mut self, _texture: Texture) -> BackendResult {
        self.record(Call::Present).map(drop)
    }
}
