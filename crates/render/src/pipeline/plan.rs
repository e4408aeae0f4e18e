//! Works out, from what stages declare, which textures a frame needs and who uses each.

use windback_math::UVec2;
use windback_rhi::{Format, Texture, TextureDesc};

use crate::gpu::Gpu;
use crate::{Error, FrameInfo, FrameTexture, Owned, Result, Stage, Uses};

/// The textures of one stage, as indices of [`Plan::versions`].
#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) stage: String,
    pub(crate) reads: Vec<usize>,
    pub(crate) writes: Vec<usize>,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// A texture has a new version each time that a stage both reads and writes it.
    pub(crate) versions: Vec<FrameTexture>,
    pub(crate) steps: Vec<Step>,
}

/// A version of a texture, on the GPU.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    pub(crate) declared: FrameTexture,
    pub(crate) texture: Texture,
    /// The target's may differ from what is declared.
    pub(crate) format: Format,
    /// Whether a pass has cleared it in this frame, or none is to.
    pub(crate) begun: bool,
}

impl Plan {
    pub(crate) fn add(&mut self, stage: &dyn Stage, frame: &FrameInfo) -> Result<()> {
        let mut uses = Uses::default();
        stage.declare(frame, &mut uses);
        let mut step = Step { stage: stage.name().into(), reads: Vec::new(), writes: Vec::new() };
        if uses.writes.is_empty() {
            uses.reads.clear();
        }
        for (texture, is_optional) in uses.reads {
            match self.latest(&step, &texture)? {
                Some(version) => step.reads.push(version),
                None if is_optional => {}
                None => return Err(Error::NotWritten { stage: step.stage, texture: texture.name }),
            }
        }
        for texture in uses.writes {
            let kept =
                self.latest(&step, &texture)?.filter(|version| !step.reads.contains(version));
            step.writes.push(kept.unwrap_or(self.versions.len()));
            if kept.is_none() {
                self.versions.push(texture);
            }
        }
        self.steps.push(step);
        Ok(())
    }

    fn latest(&self, step: &Step, texture: &FrameTexture) -> Result<Option<usize>> {
        match self.versions.iter().rposition(|known| known.name == texture.name) {
            Some(version) if self.versions[version] != *texture => {
                Err(Error::ConflictingTexture { stage: step.stage.clone(), texture: texture.name })
            }
            version => Ok(version),
        }
    }

    fn output(&self) -> Option<usize> {
        self.versions.iter().rposition(|texture| *texture == FrameTexture::OUTPUT)
    }

    /// Whether a stage reads the last version of the output.
    pub(crate) fn reads_finished_output(&self) -> bool {
        self.output().is_some_and(|last| self.steps.iter().any(|step| step.reads.contains(&last)))
    }

    /// Each texture but the output, once, in the order in which they are first written.
    pub(crate) fn intermediates(&self) -> Vec<FrameTexture> {
        let mut all: Vec<FrameTexture> = Vec::new();
        for texture in &self.versions {
            if *texture != FrameTexture::OUTPUT && !all.contains(texture) {
                all.push(*texture);
            }
        }
        all
    }

    /// Gives each version a texture: `target` for the last of the output, and for the others those
    /// that `kept` holds from the frame before, where they fit. Those left over are dropped.
    pub(crate) fn bind(
        &self,
        gpu: &mut Gpu,
        kept: &mut Vec<Owned<Texture>>,
        target: Texture,
        size: UVec2,
    ) -> Result<Vec<Bound>> {
        let output = self.output().ok_or(Error::NoOutput)?;
        let mut spare = std::mem::take(kept);
        let mut bound = Vec::new();
        for (version, &declared) in self.versions.iter().enumerate() {
            let mut texture = target;
            if version != output {
                let UVec2 { x, y } = declared.size(size);
                let desc = TextureDesc::new(declared.name, declared.format, x, y).target();
                let desc = if declared.mips { desc.all_mips() } else { desc };
                let fits = |old: &Owned<Texture>| gpu.device.texture_desc(old.get()) == Ok(&desc);
                let owned = match spare.iter().position(fits) {
                    Some(index) => spare.remove(index),
                    None => gpu.create_texture(&desc)?,
                };
                texture = owned.get();
                kept.push(owned);
            }
            let format = gpu.device.texture_desc(texture)?.format;
            bound.push(Bound { declared, texture, format, begun: declared.kept });
        }
        Ok(bound)
    }
}
