//! A material's own WGSL: checked alone, so that errors are in its author's terms, and then made
//! fit to stand beside the WGSL of any pass.

mod declare;
mod link;
mod parameters;
mod words;

use std::sync::Arc;

use windback_content::{Image, Material, Parameter, Shader};
use windback_ids::Ref;
use windback_rhi::SamplerDesc;

use super::compose::{Composer, Part};
use crate::{Error, Result};
use declare::Hook;
use parameters::Number;

/// A [`Shader`] that has been found fit for materials, with what it declares. It needs no device,
/// and clones share the pipelines that are made from it.
#[derive(Clone, Debug)]
pub struct MaterialShader(pub(crate) Arc<Program>);

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) has_surface: bool,
    pub(crate) has_vertex: bool,
    /// Whether it has a `surface`, and a `discard` anywhere.
    pub(crate) discards: bool,
    numbers: Vec<Number>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) samplers: Vec<(String, SamplerDesc)>,
    /// The author's files, renamed and bound, and what calls them.
    parts: Vec<Part>,
    /// The names of the library's files that those need.
    library: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Texture {
    pub(crate) name: String,
    /// Whether it is marked `@linear`.
    is_data: bool,
}

impl MaterialShader {
    /// Checks a shader, and finds its parameters. An error gives the author's own file and line.
    pub fn new(shader: &Shader) -> Result<Self> {
        let (mut program, parts) = declare::read(shader)?;
        if !program.has_surface && !program.has_vertex {
            let [surface, vertex] = Hook::ALL.map(Hook::signature);
            return Err(Error::Shader(format!(
                "{}: a material's shader needs `{surface}` or `{vertex}`",
                program.name
            )));
        }
        program.parts = link::link(&program, parts);
        Ok(Self(Arc::new(program)))
    }

    /// What is wrong in a material's use of it: each parameter that it lacks or that has another
    /// type, which is ignored in drawing, and more textures than a pipeline has room for.
    pub fn faults(&self, material: &Material) -> Vec<String> {
        let faults = material.parameters.iter().filter_map(|(name, it)| self.0.fault(name, it));
        faults.chain(self.0.excess(material)).collect()
    }

    /// The images that a material gives to textures marked `@linear`. They are data, and should be
    /// uploaded as [linear](windback_content::ColorSpace::Linear).
    pub fn data_images<'a>(&self, material: &'a Material) -> Vec<&'a Ref<Image>> {
        let data = self.0.textures.iter().filter(|texture| texture.is_data);
        data.filter_map(|it| material.parameters.get(&it.name).and_then(Parameter::image)).collect()
    }

    /// Does nothing to a stage's shader that calls neither hook.
    pub(super) fn add_to(&self, composer: &mut Composer<'_>) -> Result<()> {
        if Hook::ALL.iter().any(|hook| composer.mentions(hook.caller())) {
            self.0.library.iter().try_for_each(|name| composer.add_library(name).map(drop))?;
            composer.own.extend(self.0.parts.iter().cloned());
        }
        Ok(())
    }
}

impl Program {
    /// The binding of the uniform, in group 2. The textures follow it, and then the samplers.
    pub(crate) const FIRST_BINDING: u32 = 11;
}

/// As [`MaterialShader::new`], but a file with no hook is sound too.
pub(super) fn check(shader: &Shader) -> Result<()> {
    declare::read(shader).map(drop)
}

/// Whether it has entry points, or else bindings and no hook.
pub(super) fn is_for_a_stage(shader: &Shader) -> bool {
    let files = shader.files().into_iter().flatten();
    let words: Vec<_> = files.flat_map(|file| words::words(&file.text)).map(|it| it.text).collect();
    let has = |first, second: &[&str]| {
        words.windows(2).any(|pair| pair[0] == first && second.contains(&pair[1]))
    };
    has("@", &["vertex", "fragment"])
        || (has("@", &["group"]) && !has("fn", &["surface", "vertex"]))
}
