mod cache;
mod compose;
pub(crate) mod material;

use std::borrow::Cow;
use std::sync::Arc;

use windback_content::Shader;
use windback_ids::Ref;

use crate::{Renderer, Result};
pub(crate) use cache::ShaderCache;
pub use material::MaterialShader;

const LIBRARY: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// WGSL with the entry points `vs_main` and `fs_main`, and the name that errors give for it.
///
/// A line may be `#include "FILE"`, which adds one of the crate's own files, or one of
/// `#if FLAG`, `#else` and `#end`, which keep or drop lines by the flags of a [`Draw`](crate::Draw).
///
/// Give each shader its own name: a new text under a known name replaces the old one. If the old
/// one has been drawn with and the new one is broken, the error is logged and the old one stays.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderFile {
    name: Cow<'static, str>,
    text: Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Text {
    Given(Cow<'static, str>),
    Loaded(Arc<Shader>),
    Resource(Ref<Shader>),
}

impl ShaderFile {
    /// Nothing is checked until it is first drawn with.
    pub fn new(name: impl Into<Cow<'static, str>>, text: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), text: Text::Given(text.into()) }
    }

    /// Whatever [`Renderer::find_shaders_with`] gives for this name at each draw, so it follows a
    /// file that is reloaded. While it has never been sound, its stage draws nothing.
    pub fn resource(name: impl Into<Ref<Shader>>) -> Self {
        let name = name.into();
        Self { name: name.name().to_owned().into(), text: Text::Resource(name) }
    }

    /// One of the crate's own files, such as `"tonemap.wgsl"`.
    pub fn built_in(name: &str) -> Option<Self> {
        LIBRARY.iter().find(|(file, _)| *file == name).map(|&(name, text)| Self::new(name, text))
    }

    /// For the built-in stages, whose files are all there.
    pub(crate) fn own(name: &'static str) -> Self {
        Self::built_in(name).unwrap_or(Self::new(name, ""))
    }

    pub(crate) fn name(&self) -> Cow<'static, str> {
        self.name.clone()
    }
}

impl Renderer {
    /// Says where a [`ShaderFile::resource`] comes from. `find` is called at each draw, and its
    /// error is logged when it is new.
    pub fn find_shaders_with(
        &mut self,
        find: impl Fn(&Ref<Shader>) -> Result<Arc<Shader>, String> + 'static,
    ) {
        self.gpu.shaders.find = Some(Box::new(find));
    }
}

/// Finds what is wrong in a material's shader, a stage's, or a file that either includes, with no
/// device. Of a stage's shader that has flags, only the `#` lines can be checked before it is drawn.
pub fn check_shader(shader: &Shader) -> Result<()> {
    if !material::is_for_a_stage(shader) {
        return material::check(shader);
    }
    let mut composer = compose::Composer::new(&[]);
    composer.add_shader(shader)?;
    if !composer.met_flags {
        composer.finish().reflect()?;
    }
    Ok(())
}
