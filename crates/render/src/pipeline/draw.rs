use windback_rhi::{Blend, Compare, SamplerDesc, Texture};

use crate::{FrameTexture, ShaderFile, Surfaces};

/// How a stage draws: a shader, its flags, what it reads, and how its output is combined.
///
/// The calls that bind something take `@group(3) @binding(0)`, `@binding(1)` and so on, in order.
#[derive(Clone, Debug)]
pub struct Draw<'a> {
    pub(super) shader: &'a ShaderFile,
    pub(super) flags: Vec<&'static str>,
    pub(super) bindings: Vec<Binding<'a>>,
    pub(super) blend: Option<Blend>,
    pub(super) depth_compare: Compare,
    pub(super) depth_write: bool,
    pub(super) silhouette: bool,
    pub(super) surfaces: Surfaces,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Binding<'a> {
    Input(FrameTexture),
    ComparedInput(FrameTexture),
    Texture(Texture),
    Sampler(SamplerDesc),
    Uniform(&'a [u8]),
}

impl<'a> Draw<'a> {
    /// Overwrites colours. If the pass has depth, it keeps the nearest fragment and stores its depth.
    pub fn new(shader: &'a ShaderFile) -> Self {
        Self {
            shader,
            flags: Vec::new(),
            bindings: Vec::new(),
            blend: None,
            depth_compare: Compare::GreaterEqual,
            depth_write: true,
            silhouette: false,
            surfaces: Surfaces::All,
        }
    }

    /// Sets flags for the shader's `#if`s. Each combination is compiled when it is first drawn.
    pub fn flags(mut self, flags: impl IntoIterator<Item = &'static str>) -> Self {
        self.flags.extend(flags);
        self
    }

    /// Binds a texture that the stage declared, as a `texture_2d`.
    pub fn input(self, texture: FrameTexture) -> Self {
        self.bind(Binding::Input(texture))
    }

    /// Binds a depth texture that the stage declared, as a `texture_depth_2d`.
    pub fn compared_input(self, texture: FrameTexture) -> Self {
        self.bind(Binding::ComparedInput(texture))
    }

    /// Binds a texture of the stage's own.
    pub fn texture(self, texture: Texture) -> Self {
        self.bind(Binding::Texture(texture))
    }

    /// Binds a sampler.
    pub fn sampler(self, sampler: SamplerDesc) -> Self {
        self.bind(Binding::Sampler(sampler))
    }

    /// Binds a `var<uniform>` that holds these bytes, a multiple of 16.
    pub fn uniform(self, bytes: &'a [u8]) -> Self {
        self.bind(Binding::Uniform(bytes))
    }

    /// Mixes the output with what is there.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend: Some(blend), ..self }
    }

    /// Keeps the fragments that pass this test, and leaves depth as it is. Nearer is `Greater`, and
    /// a draw over the screen lies on the far plane: `Less` keeps what objects cover.
    pub fn depth_test(self, compare: Compare) -> Self {
        Self { depth_compare: compare, depth_write: false, ..self }
    }

    /// Draws objects without their normals, and without their materials unless those cut holes.
    pub fn silhouette(self) -> Self {
        Self { silhouette: true, ..self }
    }

    /// Draws only the objects that have such surfaces.
    pub fn surfaces(self, surfaces: Surfaces) -> Self {
        Self { surfaces, ..self }
    }

    fn bind(mut self, binding: Binding<'a>) -> Self {
        self.bindings.push(binding);
        self
    }
}
