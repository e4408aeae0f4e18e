use std::any::Any;

use windback_math::UVec2;

use crate::{Camera, FrameTexture, Result, StageContext, Viewpoint};

/// One step of a [`Pipeline`](crate::Pipeline).
pub trait Stage: Any {
    /// What the pipeline's methods and errors call it.
    fn name(&self) -> &str;

    /// Names the textures that it uses in this frame. A stage that writes none is skipped.
    fn declare(&self, frame: &FrameInfo, uses: &mut Uses);

    /// Draws.
    fn record(&mut self, cx: &mut StageContext<'_>) -> Result<()>;
}

/// What a frame is of.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameInfo {
    /// The view's camera, with senseless values replaced.
    pub camera: Camera,
    /// What the camera sees.
    pub viewpoint: Viewpoint,
    /// The target's size in pixels.
    pub size: UVec2,
    /// The view's [`elapsed`](crate::View::elapsed), finite and not negative.
    pub elapsed: f32,
    /// What the shadow map covers, if a directional light casts shadows.
    pub sun_shadow: Option<Viewpoint>,
    /// The shader flags for the kinds of light that the scene has: `SUN`, `MORE_SUNS`, `LAMPS`,
    /// `SPOTS` and `AMBIENT`.
    pub light_flags: Vec<&'static str>,
    /// Whether the material of any object in the scene gives off light.
    pub emissive: bool,
    /// Whether the sky is a panorama.
    pub panorama: bool,
    /// Whether the scene has any lines.
    pub lines: bool,
}

/// The textures that a [`Stage`] reads and writes.
///
/// A stage that does both to one texture reads what the stages before it left, and writes a new,
/// cleared one, which the stages after it see.
#[derive(Debug, Default)]
pub struct Uses {
    /// Each with whether the stage can do without it.
    pub(crate) reads: Vec<(FrameTexture, bool)>,
    pub(crate) writes: Vec<FrameTexture>,
}

impl Uses {
    /// The stage's shaders read this texture. It is an error if no earlier stage writes it.
    pub fn read(&mut self, texture: FrameTexture) -> &mut Self {
        self.reads.push((texture, false));
        self
    }

    /// As [`read`](Self::read), if an earlier stage writes it: [`StageContext::has`] tells.
    pub fn read_if_written(&mut self, texture: FrameTexture) -> &mut Self {
        self.reads.push((texture, true));
        self
    }

    /// The stage draws over what this texture holds, or tests against it if it is depth. Colours
    /// take the shader's `@location`s in the order of these calls.
    pub fn write(&mut self, texture: FrameTexture) -> &mut Self {
        self.writes.push(texture);
        self
    }
}
