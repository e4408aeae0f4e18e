mod context;
mod draw;
mod draw_lines;
mod draw_set;
mod draw_signs;
mod mesh_pipeline;
pub(crate) mod plan;
mod redraw;
mod stage;
pub(crate) mod texture;

use std::any::Any;

use crate::stages::{
    BackdropStage, BloomStage, ExposureStage, ForwardStage, FxaaStage, GeometryStage,
    LightingStage, LinesStage, OcclusionStage, OutlineStage, ShadowStage, SignsStage, SkyboxStage,
    TonemapStage, TransparentStage,
};
use crate::{Error, Result, Surfaces};
pub(crate) use context::Shared;
pub use context::StageContext;
pub use draw::Draw;
pub use stage::{FrameInfo, Stage, Uses};
pub use texture::{Extent, FrameTexture, Look};

/// The stages that draw a view, in order. No two share a name.
///
/// A method that fails changes nothing. Whether each stage can have the textures that it reads is
/// checked when the view is drawn.
pub struct Pipeline {
    pub(crate) stages: Vec<Box<dyn Stage>>,
}

impl Pipeline {
    /// No stages.
    pub fn empty() -> Self {
        Self { stages: Vec::new() }
    }

    /// The stages "shadow", "geometry", "occlusion", "lighting", "forward", "skybox", "backdrop",
    /// "transparent", "exposure", "bloom", "tonemap", "outline", "fxaa", "signs" and "lines". Those
    /// that a frame has no use for cost nothing.
    pub fn deferred() -> Self {
        Self {
            stages: vec![
                Box::new(ShadowStage::default()),
                Box::new(GeometryStage::default()),
                Box::new(OcclusionStage::default()),
                Box::new(LightingStage::default()),
                Box::new(ForwardStage::default()),
                Box::new(SkyboxStage::default()),
                Box::new(BackdropStage::default()),
                Box::new(TransparentStage::default()),
                Box::new(ExposureStage::default()),
                Box::new(BloomStage::default()),
                Box::new(TonemapStage::default()),
                Box::new(OutlineStage::default()),
                Box::new(FxaaStage::default()),
                Box::new(SignsStage),
                Box::new(LinesStage::default()),
            ],
        }
    }

    /// The same picture with no G-buffer, and so with no ambient occlusion: "forward" draws every
    /// solid surface. It writes less for each pixel, but lights what is then drawn over.
    pub fn forward() -> Self {
        let mut stages = Self::deferred().stages;
        stages.retain(|stage| !["geometry", "occlusion", "lighting"].contains(&stage.name()));
        for stage in stages.iter_mut().filter(|stage| stage.name() == "forward") {
            *stage = Box::new(ForwardStage::new(Surfaces::Solid));
        }
        Self { stages }
    }

    /// The stages' names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.stages.iter().map(|stage| stage.name())
    }

    /// The first stage of this type.
    pub fn get_mut<S: Stage>(&mut self) -> Option<&mut S> {
        self.stages.iter_mut().find_map(|stage| (stage.as_mut() as &mut dyn Any).downcast_mut())
    }

    /// Adds a stage at the end.
    pub fn push(&mut self, stage: impl Stage) -> Result<()> {
        self.insert(self.stages.len(), Box::new(stage))
    }

    /// Adds a stage just before the one named `anchor`.
    pub fn insert_before(&mut self, anchor: &str, stage: impl Stage) -> Result<()> {
        self.insert(self.position(anchor)?, Box::new(stage))
    }

    /// Adds a stage just after the one named `anchor`.
    pub fn insert_after(&mut self, anchor: &str, stage: impl Stage) -> Result<()> {
        self.insert(self.position(anchor)? + 1, Box::new(stage))
    }

    /// Takes a stage out.
    pub fn remove(&mut self, name: &str) -> Result<Box<dyn Stage>> {
        Ok(self.stages.remove(self.position(name)?))
    }

    /// Puts a stage in the place of the one named `name`, which is returned.
    pub fn replace(&mut self, name: &str, stage: impl Stage) -> Result<Box<dyn Stage>> {
        let position = self.position(name)?;
        if stage.name() != name {
            self.check_unused(stage.name())?;
        }
        Ok(std::mem::replace(&mut self.stages[position], Box::new(stage)))
    }

    /// Moves the stage named `name` to just before the one named `anchor`.
    pub fn move_before(&mut self, name: &str, anchor: &str) -> Result<()> {
        self.move_to_gap(name, self.position(anchor)?)
    }

    /// Moves the stage named `name` to just after the one named `anchor`.
    pub fn move_after(&mut self, name: &str, anchor: &str) -> Result<()> {
        self.move_to_gap(name, self.position(anchor)? + 1)
    }

    fn move_to_gap(&mut self, name: &str, gap: usize) -> Result<()> {
        let from = self.position(name)?;
        let stage = self.stages.remove(from);
        self.stages.insert(gap - usize::from(from < gap), stage);
        Ok(())
    }

    fn insert(&mut self, position: usize, stage: Box<dyn Stage>) -> Result<()> {
        self.check_unused(stage.name())?;
        self.stages.insert(position, stage);
        Ok(())
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.names().position(|known| known == name).ok_or_else(|| Error::NoSuchStage {
            name: name.into(),
            stages: self.names().map(String::from).collect(),
        })
    }

    fn check_unused(&self, name: &str) -> Result<()> {
        match self.names().any(|known| known == name) {
            true => Err(Error::DuplicateStage { name: name.into() }),
            false => Ok(()),
        }
    }
}

impl Default for Pipeline {
    fn default() -> Self {
        Self::deferred()
    }
}

impl std::fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
