//! The device: it owns the objects, checks every call, and passes it to a back end.

mod bind_groups;
mod buffers;
mod pass;
mod pipelines;
mod pool;
mod submit;
mod surface;
mod textures;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use self::bind_groups::BindGroupRecord;
use self::pipelines::PipelineRecord;
use self::pool::Pool;
use crate::backend::Backend;
use crate::error::{Checked, Fault, ensure};
use crate::shader::Module;
use crate::{
    BindGroup, Buffer, BufferDesc, Capabilities, GroupLayout, Object, Pipeline, PipelineDesc,
    Result, Sampler, SamplerDesc, Shader, Stats, Texture, TextureDesc,
};

/// A GPU, or something that stands in for one.
///
/// Every call is checked, in release builds too, and a refused call changes nothing. Objects live
/// until they are [destroyed](Self::destroy) or the device is dropped. A device stays on the thread
/// that made it.
pub struct Device {
    backend: Box<dyn Backend>,
    capabilities: Capabilities,
    buffers: Pool<Buffer, BufferDesc>,
    textures: Pool<Texture, TextureDesc>,
    samplers: Pool<Sampler, SamplerDesc>,
    shaders: Pool<Shader, Module>,
    bind_groups: Pool<BindGroup, BindGroupRecord>,
    pipelines: Pool<Pipeline, PipelineRecord>,
    sampler_cache: HashMap<SamplerDesc, Sampler>,
    pipeline_cache: HashMap<PipelineDesc, Pipeline>,
    /// A number for each distinct layout, so that a draw compares numbers.
    layout_ids: HashMap<GroupLayout, usize>,
    /// The window's picture, from when it is acquired until it is presented.
    frame: Option<Texture>,
    /// Uploads and creations since the last submission.
    pending: Stats,
}

impl Device {
    /// A device on any back end. `windback-rhi-wgpu` makes one on a real GPU, and
    /// [`Device::recording`] one on none.
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self::from_boxed(Box::new(backend))
    }

    fn from_boxed(backend: Box<dyn Backend>) -> Self {
        // Tells this device's handles from another's without a global counter.
        let id = RandomState::new().hash_one(0u8) as u32;
        Self {
            capabilities: backend.capabilities(),
            backend,
            buffers: Pool::new(id),
            textures: Pool::new(id),
            samplers: Pool::new(id),
            shaders: Pool::new(id),
            bind_groups: Pool::new(id),
            pipelines: Pool::new(id),
            sampler_cache: HashMap::new(),
            pipeline_cache: HashMap::new(),
            layout_ids: HashMap::new(),
            frame: None,
            pending: Stats::default(),
        }
    }

    /// What the back end is and what it can do.
    pub fn capabilities(&self) -> &Capabilities {
        &self.capabilities
    }

    /// How many objects exist.
    pub fn objects_alive(&self) -> u32 {
        let counts = [
            self.buffers.len(),
            self.textures.len() - usize::from(self.frame.is_some()),
            self.samplers.len(),
            self.shaders.len(),
            self.bind_groups.len(),
            self.pipelines.len(),
        ];
        counts.iter().sum::<usize>() as u32
    }

    /// Whether the handle names a live object of this device.
    pub fn is_alive(&self, object: impl Into<Object>) -> bool {
        match object.into() {
            Object::Buffer(handle) => self.buffers.contains(handle),
            Object::Texture(handle) => self.textures.contains(handle),
            Object::Sampler(handle) => self.samplers.contains(handle),
            Object::Shader(handle) => self.shaders.contains(handle),
            Object::BindGroup(handle) => self.bind_groups.contains(handle),
            Object::Pipeline(handle) => self.pipelines.contains(handle),
        }
    }

    /// Frees an object. Work already submitted is unharmed.
    ///
    /// A shader takes its pipelines with it. A bind group that holds a destroyed resource can no
    /// longer be set, and is still to be destroyed itself. Pipelines and samplers are shared among
    /// all who asked with an equal descriptor.
    pub fn destroy(&mut self, object: impl Into<Object>) -> Result<()> {
        self.remove(object.into()).map_err(|fault| fault.in_call("destroy"))
    }

    fn remove(&mut self, object: Object) -> Checked {
        match object {
            Object::Buffer(handle) => drop(self.buffers.remove(handle)?),
            Object::BindGroup(handle) => drop(self.bind_groups.remove(handle)?),
            Object::Texture(handle) => {
                let cause = "the window's frame is presented, not destroyed";
                ensure!(self.frame != Some(handle), WrongUsage, "object", "{cause}");
                self.textures.remove(handle)?;
            }
            Object::Sampler(handle) => {
                if let Some(desc) = self.samplers.remove(handle)? {
                    self.sampler_cache.remove(&desc);
                }
            }
            Object::Pipeline(handle) => {
                if let Some(record) = self.pipelines.remove(handle)? {
                    self.pipeline_cache.remove(&record.desc);
                }
            }
            Object::Shader(handle) => {
                self.shaders.remove(handle)?;
                let users = self.pipeline_cache.iter().filter(|(desc, _)| desc.shader == handle);
                let mut pipelines: Vec<_> = users.map(|(_, pipeline)| *pipeline).collect();
                pipelines.sort_unstable();
                for pipeline in pipelines {
                    self.remove(pipeline.into())?;
                }
            }
        }
        self.backend.destroy(object);
        Ok(())
    }

    /// Returns when the GPU has done all that was submitted. On the web it returns at once.
    pub fn wait_idle(&mut self) -> Result<()> {
        self.backend.wait_idle().map_err(|error| Fault::from(error).in_call("wait_idle"))
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Device")
            .field("backend", &self.capabilities.backend)
            .field("adapter", &self.capabilities.adapter)
            .field("objects_alive", &self.objects_alive())
            .finish_non_exhaustive()
    }
}

fn check_multiple(value: u64, of: u32, field: &str) -> Checked {
    ensure!(
        value.is_multiple_of(of.into()),
        Misaligned,
        field,
        "{value} is not a multiple of {of}"
    );
    Ok(())
}

fn check_limit(value: u64, limit: impl Into<u64>, field: &str) -> Checked {
    let limit = limit.into();
    ensure!(value <= limit, OverLimit, field, "{value} is more than the device's limit of {limit}");
    Ok(())
}

/// Checks that `value` is from 1 to `limit`.
fn check_size(value: u64, limit: impl Into<u64>, field: &str) -> Checked {
    ensure!(value > 0, Empty, field, "must not be zero");
    check_limit(value, limit, field)
}
