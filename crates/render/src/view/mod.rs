pub(crate) mod bindings;
mod bins;
mod cull;
pub(crate) mod draw_list;
mod frame;
mod lamps;
pub(crate) mod scratch;
mod shadows;
pub(crate) mod slices;
mod suns;
mod uniforms;
mod viewpoint;

use windback_math::Affine3A;
use windback_rhi::{CommandList, Texture};

use crate::gpu::Identity;
use crate::{Camera, FrameTexture, Owned, Pipeline, RenderSets};
pub use shadows::ShadowMap;
pub use viewpoint::Viewpoint;

/// A camera at a pose, the stages that draw what it sees, and the textures that they use.
///
/// Keep one for each picture, from frame to frame. Dropping it frees its textures.
#[derive(Debug)]
pub struct View {
    /// The lens and the film.
    pub camera: Camera,
    /// From the camera's space to the world. Its scale is ignored.
    pub pose: Affine3A,
    /// The stages.
    pub pipeline: Pipeline,
    /// The names of the render sets that it shows: at first, "main".
    pub sets: Vec<String>,
    /// The time that custom materials see, in seconds.
    pub time: f32,
    /// Seconds since the view was last drawn, for stages that change with time, as automatic
    /// exposure does. Set it before each frame. Infinity is a cut: they settle at once.
    pub elapsed: f32,
    shown: Option<String>,
    intermediates: Vec<FrameTexture>,
    pub(crate) state: State,
}

/// What a view keeps on one renderer's device.
#[derive(Debug, Default)]
pub(crate) struct State {
    pub(crate) renderer: Identity,
    pub(crate) picture: Option<Owned<Texture>>,
    textures: Vec<Owned<Texture>>,
    lamps: lamps::Lamps,
    scratch: scratch::Scratch,
    commands: CommandList,
}

impl State {
    pub(crate) fn new(renderer: Identity) -> Self {
        Self { renderer, ..Self::default() }
    }
}

impl Default for View {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            pose: Affine3A::IDENTITY,
            pipeline: Pipeline::default(),
            sets: vec![RenderSets::MAIN_NAME.into()],
            time: 0.0,
            elapsed: 0.0,
            shown: None,
            intermediates: Vec::new(),
            state: State::default(),
        }
    }
}

impl View {
    /// A view through the [deferred](Pipeline::deferred) pipeline.
    pub fn new(camera: Camera, pose: Affine3A) -> Self {
        Self { camera, pose, ..Self::default() }
    }

    /// The texture that [`Target::Offscreen`](crate::Target::Offscreen) last drew into. It is
    /// replaced when the size changes.
    pub fn picture(&self) -> Option<Texture> {
        self.state.picture.as_ref().map(Owned::get)
    }

    /// The names of the last frame's intermediate textures, in the order in which they were made.
    pub fn textures(&self) -> impl Iterator<Item = &'static str> {
        self.intermediates.iter().map(|texture| texture.name)
    }

    /// Shows an intermediate texture in place of the picture, in every frame that has it.
    pub fn show(&mut self, texture: Option<&str>) {
        self.shown = texture.map(String::from);
    }

    /// What [`show`](Self::show) was last given.
    pub fn shown(&self) -> Option<&str> {
        self.shown.as_deref()
    }

    /// Shows the next of [`textures`](Self::textures), or after the last the picture again, and
    /// returns its name. It is made to be bound to a key.
    pub fn show_next(&mut self) -> Option<&str> {
        let present = self.textures().position(|name| Some(name) == self.shown());
        let next = self.textures().nth(present.map_or(0, |index| index + 1));
        self.show(next);
        next
    }
}
