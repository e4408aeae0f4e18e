//! The device, and GPU objects that free themselves.

use std::sync::{Arc, mpsc};

use windback_rhi::{
    BindGroup, CommandList, Device, Group, GroupLayout, Handle, Load, Object, PassDesc,
    PipelineDesc, Slice, Texture, TextureDesc,
};

use crate::shader::ShaderCache;
use crate::{Result, ShaderFile};

/// A GPU object that is destroyed at the start of the first frame after this is dropped.
#[derive(Debug)]
pub struct Owned<H: Handle> {
    handle: H,
    bin: mpsc::Sender<Object>,
}

impl<H: Handle> Owned<H> {
    /// The handle, to use while this lives.
    pub fn get(&self) -> H {
        self.handle
    }
}

impl<H: Handle> Drop for Owned<H> {
    fn drop(&mut self) {
        // If the renderer has gone, its device has taken the object with it.
        self.bin.send(self.handle.into()).ok();
    }
}

/// Tells one scene or renderer from another in caches. Clones are equal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Identity(Arc<()>);

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Debug)]
pub(crate) struct Gpu {
    pub(crate) device: Device,
    pub(crate) shaders: ShaderCache,
    pub(crate) identity: Identity,
    bin: mpsc::Sender<Object>,
    dropped: mpsc::Receiver<Object>,
}

impl Gpu {
    pub(crate) fn new(device: Device) -> Self {
        let (bin, dropped) = mpsc::channel();
        Self {
            device,
            shaders: ShaderCache::default(),
            identity: Identity::default(),
            bin,
            dropped,
        }
    }

    pub(crate) fn own<H: Handle>(&self, handle: H) -> Owned<H> {
        Owned { handle, bin: self.bin.clone() }
    }

    pub(crate) fn create_texture(&mut self, desc: &TextureDesc) -> Result<Owned<Texture>> {
        let texture = self.device.create_texture(desc)?;
        Ok(self.own(texture))
    }

    /// Keeps the texture in `slot` if it fits `desc`, or makes one. Says whether it is new.
    pub(crate) fn ensure_texture(
        &mut self,
        slot: &mut Option<Owned<Texture>>,
        desc: &TextureDesc,
    ) -> Result<(Texture, bool)> {
        if let Some(texture) = slot.as_ref().map(Owned::get)
            && self.device.texture_desc(texture).is_ok_and(|made| made == desc)
        {
            return Ok((texture, false));
        }
        Ok((slot.insert(self.create_texture(desc)?).get(), true))
    }

    /// Adds a pass that draws one triangle over `target`, with `group` as `@group(3)`.
    pub(crate) fn fill(
        &mut self,
        commands: &mut CommandList,
        target: Slice,
        shader: &ShaderFile,
        flags: &[&'static str],
        (layout, group): (&GroupLayout, BindGroup),
    ) -> Result<()> {
        let desc = PipelineDesc::new(
            shader.name(),
            self.shaders.get(&mut self.device, shader, flags, None)?,
        )
        .group(Group::Draw, layout)
        .color(self.device.texture_desc(target.texture)?.format);
        commands
            .begin_pass(PassDesc::new(shader.name()).color(target, Load::Clear([0.0; 4])))
            .set_pipeline(self.device.pipeline(&desc)?)
            .set_bind_group(Group::Draw, group)
            .draw(0..3, 0..1)
            .end_pass();
        Ok(())
    }

    /// Must not be called while commands that may name the dropped objects await submission.
    pub(crate) fn destroy_dropped(&mut self) {
        for object in self.dropped.try_iter() {
            // The only failure is that a user has destroyed it already.
            self.device.destroy(object).ok();
        }
        self.shaders.sweep(&mut self.device);
    }
}
