//! What a material with a shader of its own adds to its bind group, and which shader that is.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use windback_content::Material;
use windback_rhi::{
    Buffer, BufferDesc, BufferUsage, Filter, GroupLayout, Resource, SampleType, SamplerType,
    TextureShape, Uniform,
};

use super::Resolve;
use super::variant::Hooks;
use crate::assets::texture::Textures;
use crate::gpu::Gpu;
use crate::shader::material::Program;
use crate::{Error, MaterialShader, Owned, Result, TextureId};

/// A [`MaterialShader`] in one renderer, which all its materials there share.
#[derive(Debug)]
pub(crate) struct GpuProgram {
    pub(crate) shader: MaterialShader,
    pub(super) hooks: Hooks,
    has_drawn: Cell<bool>,
    /// Some pass could make no pipeline from it, so none uses it.
    has_failed: Cell<bool>,
}

impl GpuProgram {
    pub(crate) fn note_drawn(&self) {
        self.has_drawn.set(true);
    }

    pub(crate) fn fail(&self, error: &Error) {
        if !self.has_failed.replace(true) {
            tracing::error!("{}: cannot be drawn on this device: {error}", self.shader.0.name);
        }
    }

    /// Adds its bindings to a standard material's.
    pub(crate) fn extend(&self, mut layout: GroupLayout) -> GroupLayout {
        let program = &*self.shader.0;
        if let size @ 1.. = program.uniform_size() {
            layout = layout.uniform(Program::FIRST_BINDING, Uniform::new(size));
        }
        let mut bindings = Program::FIRST_BINDING + 1..;
        for (_, binding) in program.textures.iter().zip(&mut bindings) {
            layout = layout.texture(binding, TextureShape::D2, SampleType::Float);
        }
        for (_, binding) in program.samplers.iter().zip(bindings) {
            layout = layout.sampler(binding, SamplerType::Filtering);
        }
        layout
    }
}

#[derive(Debug, Default)]
pub(crate) struct Programs {
    by_number: BTreeMap<u64, Weak<GpuProgram>>,
    made: u64,
}

impl Programs {
    pub(crate) fn get(&self, hooks: Hooks) -> Option<Rc<GpuProgram>> {
        self.by_number.get(&hooks.program)?.upgrade()
    }

    pub(crate) fn share(&mut self, shader: &MaterialShader) -> Rc<GpuProgram> {
        self.by_number.retain(|_, program| program.strong_count() > 0);
        let mut known = self.by_number.values().filter_map(Weak::upgrade);
        known.find(|it| Arc::ptr_eq(&it.shader.0, &shader.0)).unwrap_or_else(|| {
            self.made += 1;
            let Program { has_surface: surface, has_vertex: vertex, discards, .. } = *shader.0;
            let program = Rc::new(GpuProgram {
                shader: shader.clone(),
                hooks: Hooks { program: self.made, surface, vertex, discards },
                has_drawn: Cell::new(false),
                has_failed: Cell::new(false),
            });
            self.by_number.insert(self.made, Rc::downgrade(&program));
            program
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Custom {
    material: Material,
    /// By the parameter's name. An id that names nothing is a missing texture.
    images: BTreeMap<String, TextureId>,
    /// The newest, and before it the last that had been drawn with.
    programs: [Option<Rc<GpuProgram>>; 2],
    /// With its size.
    buffer: Option<(Owned<Buffer>, u32)>,
    /// The program that the buffer is up to date for.
    packed_for: Option<Hooks>,
}

/// A material's program, and what it binds.
type Bindings = (Rc<GpuProgram>, Vec<(u32, Resource)>);

impl Custom {
    pub(super) fn set(&mut self, material: &Material, resolve: &mut Resolve<'_>) {
        if self.material.shader != material.shader {
            self.programs = Default::default();
        }
        let images = material.parameters.iter().filter_map(|(name, parameter)| {
            Some((name.clone(), resolve(parameter.image()?).unwrap_or_default()))
        });
        (self.images, self.packed_for) = (images.collect(), None);
        self.material.clone_from(material);
    }

    pub(super) fn set_program(&mut self, program: Rc<GpuProgram>) {
        if self.programs[0].as_ref().is_none_or(|newest| !Rc::ptr_eq(newest, &program)) {
            let mut earlier = std::mem::take(&mut self.programs).into_iter().flatten();
            let last_good = earlier.find(|it| it.has_drawn.get() && !it.has_failed.get());
            self.programs = [Some(program), last_good];
        }
    }

    /// `None` if it has no program that it can be drawn with.
    pub(super) fn bind(&mut self, gpu: &mut Gpu, textures: &Textures) -> Result<Option<Bindings>> {
        let is_fit = |it: &&Rc<GpuProgram>| {
            !it.has_failed.get() && it.shader.0.excess(&self.material).is_none()
        };
        let Some(program) = self.programs.iter().flatten().find(is_fit).cloned() else {
            return Ok(None);
        };
        let declared = &*program.shader.0;
        if self.packed_for != Some(program.hooks) {
            self.pack(gpu, declared)?;
            self.packed_for = Some(program.hooks);
        }
        let uniform = self.buffer.iter().map(|it| (Program::FIRST_BINDING, it.0.get().into()));
        let mut resources: Vec<_> = uniform.collect();
        let mut bindings = Program::FIRST_BINDING + 1..;
        for (texture, binding) in declared.textures.iter().zip(&mut bindings) {
            let find = |&id| textures.uploaded.get(id).unwrap_or(&textures.placeholder);
            let found = self.images.get(&texture.name).map_or(&textures.white, find);
            resources.push((binding, found.texture.get().into()));
        }
        for ((_, sampler), binding) in declared.samplers.iter().zip(bindings) {
            let is_smooth = sampler.mag == Filter::Linear;
            let sampler = sampler.anisotropy(if is_smooth { super::anisotropy(gpu) } else { 1 });
            resources.push((binding, gpu.device.sampler(&sampler)?.into()));
        }
        Ok(Some((program, resources)))
    }

    fn pack(&mut self, gpu: &mut Gpu, program: &Program) -> Result<()> {
        let size = program.uniform_size();
        self.buffer.take_if(|(_, held)| *held != size);
        if self.buffer.is_none() && size > 0 {
            let desc = BufferDesc::new("parameters", BufferUsage::Uniform, size.into());
            let buffer = gpu.device.create_buffer(&desc)?;
            self.buffer = Some((gpu.own(buffer), size));
        }
        if let Some((buffer, _)) = &self.buffer {
            let bits = program.pack(&self.material);
            gpu.device.write_buffer(buffer.get(), 0, bytemuck::cast_slice(&bits))?;
        }
        Ok(())
    }
}
