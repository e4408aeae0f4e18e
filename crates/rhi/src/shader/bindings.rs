//! The bindings that a pipeline's entry points use, against its group layouts.

use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, TypeInner,
};

use super::Module;
use super::stages::number;
use crate::error::Checked;
use crate::format::Number;
use crate::{Group, PipelineDesc, SampleType, SamplerType, Slot, TextureShape, Uniform};

impl Module {
    /// `entries` are indices of entry points.
    pub(super) fn check_bindings(&self, desc: &PipelineDesc, entries: &[usize]) -> Checked {
        let infos = || entries.iter().map(|&entry| self.info.get_entry_point(entry));
        for (handle, variable) in self.ir.global_variables.iter() {
            if variable.binding.is_some() && infos().any(|info| !info[handle].is_empty()) {
                let problem = match self.slot(desc, handle) {
                    Some(slot) => self.disagreement(variable, slot),
                    None => Some("is not in the pipeline's layouts".to_owned()),
                };
                self.report(handle, problem)?;
            }
        }

        let mut pairs: Vec<_> = infos()
            .flat_map(|info| &info.sampling_set)
            .map(|key| (key.image, key.sampler))
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        for (index, &(texture, sampler)) in pairs.iter().enumerate() {
            let name = self.name(sampler);
            let problem = match (self.slot(desc, texture), self.slot(desc, sampler)) {
                _ if index > 0 && pairs[index - 1].0 == texture => {
                    let first = self.name(pairs[index - 1].1);
                    format!(
                        "is sampled with both `{first}` and `{name}`, and OpenGL allows a texture one sampler; bind it twice"
                    )
                }
                (
                    Some(Slot::Texture(_, SampleType::Unfiltered | SampleType::Uint)),
                    Some(Slot::Sampler(SamplerType::Filtering)),
                ) => {
                    format!("cannot be filtered, so `{name}` must be SamplerType::Nearest")
                }
                (
                    Some(Slot::Texture(_, SampleType::Depth)),
                    Some(Slot::Sampler(SamplerType::Filtering | SamplerType::Nearest)),
                ) => DEPTH_READ.to_owned(),
                _ => continue,
            };
            self.report(texture, Some(problem))?;
        }
        self.check_depth_loads(desc, entries)
    }

    /// OpenGL has only shadow samplers for `texture_depth_*`, and cannot load through one.
    fn check_depth_loads(&self, desc: &PipelineDesc, entries: &[usize]) -> Checked {
        let helpers = self.ir.functions.iter().map(|(_, function)| function);
        for function in
            helpers.chain(entries.iter().map(|&entry| &self.ir.entry_points[entry].function))
        {
            for (_, expression) in function.expressions.iter() {
                if let Expression::ImageLoad { image, .. } = *expression
                    && let Expression::GlobalVariable(texture) = function.expressions[image]
                    && let Some(Slot::Texture(_, SampleType::Depth)) = self.slot(desc, texture)
                {
                    self.report(texture, Some(DEPTH_READ.to_owned()))?;
                }
            }
        }
        Ok(())
    }

    fn name(&self, variable: Handle<GlobalVariable>) -> &str {
        self.ir.global_variables[variable].name.as_deref().unwrap_or_default()
    }

    fn slot<'a>(
        &self,
        desc: &'a PipelineDesc,
        variable: Handle<GlobalVariable>,
    ) -> Option<&'a Slot> {
        let place = self.ir.global_variables[variable].binding.as_ref()?;
        desc.groups.get(place.group as usize)?.get(place.binding)
    }

    fn report(&self, variable: Handle<GlobalVariable>, problem: Option<String>) -> Checked {
        let (Some(problem), Some(place)) = (problem, &self.ir.global_variables[variable].binding)
        else {
            return Ok(());
        };
        let field = match Group::ALL.get(place.group as usize) {
            Some(group) => format!("groups[{group:?}].@binding({})", place.binding),
            None => format!("groups[{}]", place.group),
        };
        let span = self.ir.global_variables.get_span(variable);
        self.mismatch(span, field, format!("`{}` {problem}", self.name(variable)))
    }

    fn disagreement(&self, variable: &GlobalVariable, slot: &Slot) -> Option<String> {
        let ty = &self.ir.types[variable.ty].inner;
        let declared = match (variable.space, ty) {
            (AddressSpace::Uniform, _) => match slot {
                Slot::Uniform(uniform) => return self.uniform_disagreement(ty, uniform),
                _ => "a uniform".to_owned(),
            },
            (_, &TypeInner::Image { dim, arrayed, class }) => declared_texture(dim, arrayed, class),
            (_, TypeInner::Sampler { comparison: false }) => "sampler".to_owned(),
            (_, TypeInner::Sampler { comparison: true }) => "sampler_comparison".to_owned(),
            _ => "a storage buffer (which WebGL2 lacks)".to_owned(),
        };
        let laid_out = match *slot {
            Slot::Uniform(_) => "a uniform".to_owned(),
            Slot::Texture(shape, SampleType::Depth) => texture_type(Some(shape), None),
            Slot::Texture(shape, SampleType::Uint) => texture_type(Some(shape), Some(Number::Uint)),
            Slot::Texture(shape, _) => texture_type(Some(shape), Some(Number::Float)),
            Slot::Sampler(SamplerType::Comparison) => "sampler_comparison".to_owned(),
            Slot::Sampler(_) => "sampler".to_owned(),
        };
        (declared != laid_out).then(|| format!("is {declared}, and the layout has {laid_out}"))
    }

    fn uniform_disagreement(&self, ty: &TypeInner, uniform: &Uniform) -> Option<String> {
        let members = match ty {
            TypeInner::Struct { members, .. } => members.as_slice(),
            _ => &[],
        };
        for field in &uniform.fields {
            let (name, offset) = (&*field.name, field.offset);
            match members.iter().find(|member| member.name.as_deref() == Some(name)) {
                None => return Some(format!("has no member `{name}`, which the Rust side has")),
                Some(member) if member.offset != offset => {
                    return Some(format!(
                        "has `{name}` at offset {} in WGSL and {offset} in Rust",
                        member.offset
                    ));
                }
                Some(_) => {}
            }
        }
        let size = ty.size(self.ir.to_ctx());
        (size != uniform.size)
            .then(|| format!("is {size} bytes in WGSL and {} in Rust", uniform.size))
    }
}

const DEPTH_READ: &str = "is a depth texture, which OpenGL can only compare; to read its values, \
    declare it as texture_2d<f32> and lay it out as SampleType::Unfiltered";

fn declared_texture(dimension: ImageDimension, arrayed: bool, class: ImageClass) -> String {
    let shape = match (dimension, arrayed) {
        (ImageDimension::D2, false) => Some(TextureShape::D2),
        (ImageDimension::D2, true) => Some(TextureShape::Array),
        (ImageDimension::Cube, false) => Some(TextureShape::Cube),
        _ => None,
    };
    match class {
        ImageClass::Sampled { kind, multi: false } => texture_type(shape, Some(number(kind))),
        ImageClass::Depth { multi: false } => texture_type(shape, None),
        _ => texture_type(None, None),
    }
}

/// The WGSL type of a texture of this shape and number; with no number, of a depth texture.
fn texture_type(shape: Option<TextureShape>, number: Option<Number>) -> String {
    let shape = match shape {
        Some(TextureShape::D2) => "2d",
        Some(TextureShape::Array) => "2d_array",
        Some(TextureShape::Cube) => "cube",
        None => return "a kind of texture that the RHI lacks".to_owned(),
    };
    match number {
        Some(number) => format!("texture_{shape}<{}>", number.wgsl()),
        None => format!("texture_depth_{shape}"),
    }
}
