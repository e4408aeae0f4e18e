use std::any::Any;

use windback_math::UVec2;

use crate::assets::material::variant::{Kind, Model};
use crate::view::slices::Slices;
use crate::{
    Camera, FrameTexture, RenderSets, Result, ShadowMap, StageContext, Surfaces, Viewpoint,
};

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
    /// The view's [time](crate::View::time).
    pub time: f32,
    /// The view's [`elapsed`](crate::View::elapsed), finite and not negative.
    pub elapsed: f32,
    /// The cascades, if a directional light casts shadows.
    pub sun_shadows: Option<ShadowMap>,
    /// The tiles of the lamps in view, if any lamp of the scene casts shadows.
    pub lamp_shadows: Option<ShadowMap>,
    /// Whether any deferred surface of the scene gives off light.
    pub emissive: bool,
    /// Whether any has a normal map or a shader of its own, so that its normal may not be its mesh's.
    pub bumps: bool,
    /// Whether the scene has any lines.
    pub lines: bool,
    /// Whether it has any signs.
    pub signs: bool,
    pub(crate) light_flags: Vec<&'static str>,
    /// Of the scene's materials.
    pub(crate) kinds: Vec<Kind>,
    pub(crate) sets: RenderSets,
    pub(crate) slices: Slices,
}

impl FrameInfo {
    /// Whether the scene has any such surface, in view or not.
    pub fn has(&self, surfaces: Surfaces) -> bool {
        self.kinds.iter().any(|kind| kind.is_among(surfaces))
    }

    /// Those of the shader flags `PBR` and `BLINN_PHONG` that the G-buffer's surfaces need.
    pub fn shading_flags(&self) -> impl Iterator<Item = &'static str> {
        let uses = |model| {
            self.kinds.iter().any(|it| it.model == model && it.is_among(Surfaces::Deferred))
        };
        let flags = [("PBR", Model::Pbr), ("BLINN_PHONG", Model::BlinnPhong)];
        flags.into_iter().filter(move |&(_, model)| uses(model)).map(|(flag, _)| flag)
    }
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

    /// The stage's shaders light surfaces, with whichever shadow maps have been drawn.
    pub fn read_shadows(&mut self, frame: &FrameInfo) -> &mut Self {
        let maps = frame.sun_shadows.iter().chain(&frame.lamp_shadows);
        maps.fold(self, |uses, map| uses.read_if_written(map.texture))
    }

    /// The stage draws over what this texture holds, or tests against it if it is depth. Colours
    /// take the shader's `@location`s in the order of these calls.
    pub fn write(&mut self, texture: FrameTexture) -> &mut Self {
        self.writes.push(texture);
        self
    }
}
