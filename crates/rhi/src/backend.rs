//! For those who put the RHI on a graphics API: implement [`Backend`], and hand it to
//! [`Device::new`](crate::Device::new).

use std::marker::PhantomData;

use slotmap::{DefaultKey, SecondaryMap};

use crate::{
    BindGroup, BindGroupDesc, Buffer, BufferDesc, Capabilities, Command, ErrorKind, Format, Handle,
    Object, Pipeline, PipelineDesc, Rect, Sampler, SamplerDesc, Shader, Slice, Texture,
    TextureDesc,
};

/// A failure of the graphics API. The device adds the call and the object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct BackendError {
    /// Usually [`ErrorKind::Backend`], [`ErrorKind::OutOfMemory`] or [`ErrorKind::DeviceLost`].
    pub kind: ErrorKind,
    /// The cause.
    pub message: String,
}

impl BackendError {
    /// A failure of this kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// A failure for a descriptor or a command that the back end does not know. The RHI's enums
    /// can grow, so this is what a `match`'s last arm returns.
    pub fn unsupported(what: impl std::fmt::Debug) -> Self {
        Self::new(ErrorKind::Backend, format!("this back end does not support {what:?}"))
    }
}

/// The result of a call on a [`Backend`].
pub type BackendResult<T = ()> = Result<T, BackendError>;

/// A graphics API. The device chooses the handles and validates first, so a back end is given only
/// live handles, ranges in bounds and well-formed command lists.
pub trait Backend {
    /// What it can do. Asked once.
    fn capabilities(&self) -> Capabilities;

    /// Makes a buffer of zeroes.
    fn create_buffer(&mut self, buffer: Buffer, desc: &BufferDesc) -> BackendResult;

    /// Makes a texture of zeroes.
    fn create_texture(&mut self, texture: Texture, desc: &TextureDesc) -> BackendResult;

    /// Makes a sampler.
    fn create_sampler(&mut self, sampler: Sampler, desc: &SamplerDesc) -> BackendResult;

    /// Makes a shader from valid WGSL.
    fn create_shader(&mut self, shader: Shader, label: &str, wgsl: &str) -> BackendResult;

    /// Makes a bind group.
    fn create_bind_group(&mut self, bind_group: BindGroup, desc: &BindGroupDesc) -> BackendResult;

    /// Makes a pipeline.
    fn create_pipeline(&mut self, pipeline: Pipeline, desc: &PipelineDesc) -> BackendResult;

    /// Frees an object, once the work already submitted is done with it.
    fn destroy(&mut self, object: Object);

    /// Writes bytes, after the last submission and before the next.
    fn write_buffer(&mut self, buffer: Buffer, offset: u64, bytes: &[u8]) -> BackendResult;

    /// Writes unpadded rows from top to bottom, after the last submission and before the next.
    fn write_texture(&mut self, slice: Slice, rect: Rect, bytes: &[u8]) -> BackendResult;

    /// Waits for all earlier work, and returns unpadded rows from top to bottom.
    fn read_texture(&mut self, slice: Slice, rect: Rect) -> BackendResult<Vec<u8>>;

    /// Starts the commands.
    fn submit(&mut self, commands: &[Command]) -> BackendResult;

    /// Returns when all submitted work is done.
    fn wait_idle(&mut self) -> BackendResult;

    /// The format of the window's frames, if there is a window. The device makes the calls below
    /// only if there is.
    fn surface_format(&self) -> Option<Format> {
        None
    }

    /// Takes note of the window's size, which may be zero.
    fn resize_surface(&mut self, _width: u32, _height: u32) {}

    /// Takes note of whether presenting waits for the display.
    fn set_vsync(&mut self, _vsync: bool) {}

    /// Makes `texture` the window's next picture and returns its width and height, or returns
    /// `None` if this frame is to be skipped.
    fn acquire_frame(&mut self, _texture: Texture) -> BackendResult<Option<(u32, u32)>> {
        Ok(None)
    }

    /// Shows the acquired picture, and forgets its handle.
    fn present(&mut self, _texture: Texture) -> BackendResult {
        Ok(())
    }
}

/// A back end's own objects by handle, found in constant time without hashing.
#[derive(Debug)]
pub struct Table<H, T> {
    entries: SecondaryMap<DefaultKey, T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Table<H, T> {
    fn default() -> Self {
        Self { entries: SecondaryMap::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Table<H, T> {
    /// Stores the object for a handle.
    pub fn insert(&mut self, handle: H, value: T) {
        self.entries.insert(handle.raw().key, value);
    }

    /// Takes out the object for a handle.
    pub fn remove(&mut self, handle: H) -> Option<T> {
        self.entries.remove(handle.raw().key)
    }

    /// The object for a handle.
    pub fn get(&self, handle: H) -> BackendResult<&T> {
        self.entries.get(handle.raw().key).ok_or_else(|| missing(handle))
    }

    /// The object for a handle, to change.
    pub fn get_mut(&mut self, handle: H) -> BackendResult<&mut T> {
        self.entries.get_mut(handle.raw().key).ok_or_else(|| missing(handle))
    }
}

#[cold]
fn missing(handle: impl Handle) -> BackendError {
    BackendError::new(ErrorKind::StaleHandle, format!("the back end has no {handle:?}"))
}
