//! What a shader declares, for callers that make their layouts to fit it.

use naga::valid::ValidationFlags;
use naga::{
    AddressSpace, Expression, GlobalVariable, Handle, ImageClass, ImageDimension, Literal,
    ScalarKind, TypeInner,
};

use super::Module;
use crate::{Result, ShaderDesc, TextureShape};

/// A `var` outside any function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name.
    pub name: String,
    /// What it holds.
    pub declared: Declared,
}

/// The type of a [`Variable`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Declared {
    /// A scalar or a vector, with the first value of each component: zero if the shader gives none.
    Numbers(ShaderScalar, Vec<f64>),
    /// A texture of floats, with the names of the samplers that entry points read it through.
    Texture(TextureShape, Vec<String>),
    /// A sampler that does not compare.
    Sampler,
    /// Anything else.
    Other,
}

/// One of WGSL's scalar types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderScalar {
    /// `f32`.
    Float,
    /// `i32`.
    Sint,
    /// `u32`.
    Uint,
    /// `bool`.
    Bool,
}

impl ShaderDesc {
    /// Checks the WGSL with no device, and lists its variables. They need no `@group` or
    /// `@binding` yet.
    pub fn reflect(&self) -> Result<Vec<Variable>> {
        let module = Module::validate(self, ValidationFlags::all() - ValidationFlags::BINDINGS)
            .map_err(|fault| fault.on("reflect", "shader", self.name()))?;
        let variables = &module.ir.global_variables;
        let describe = |(handle, variable): (_, &GlobalVariable)| Variable {
            name: variable.name.clone().unwrap_or_default(),
            declared: module.declared(handle),
        };
        Ok(variables.iter().map(describe).collect())
    }
}

impl Module {
    fn declared(&self, handle: Handle<GlobalVariable>) -> Declared {
        let variable = &self.ir.global_variables[handle];
        let (kind, count) = match self.ir.types[variable.ty].inner {
            _ if matches!(variable.space, AddressSpace::Storage { .. }) => return Declared::Other,
            TypeInner::Scalar(scalar) => (scalar.kind, 1),
            TypeInner::Vector { size, scalar } => (scalar.kind, size as usize),
            TypeInner::Sampler { comparison: false } => return Declared::Sampler,
            TypeInner::Image {
                dim,
                arrayed,
                class: ImageClass::Sampled { kind: ScalarKind::Float, multi: false },
            } => {
                let shape = match (dim, arrayed) {
                    (ImageDimension::D2, false) => TextureShape::D2,
                    (ImageDimension::D2, true) => TextureShape::Array,
                    (ImageDimension::Cube, false) => TextureShape::Cube,
                    _ => return Declared::Other,
                };
                return Declared::Texture(shape, self.samplers_of(handle));
            }
            _ => return Declared::Other,
        };
        let scalar = match kind {
            ScalarKind::Sint => ShaderScalar::Sint,
            ScalarKind::Uint => ShaderScalar::Uint,
            ScalarKind::Bool => ShaderScalar::Bool,
            _ => ShaderScalar::Float,
        };
        let mut values = variable.init.map(|init| self.components(init)).unwrap_or_default();
        values.resize(count, 0.0);
        Declared::Numbers(scalar, values)
    }

    fn samplers_of(&self, texture: Handle<GlobalVariable>) -> Vec<String> {
        let entries = (0..self.ir.entry_points.len()).map(|it| self.info.get_entry_point(it));
        let pairs = entries.flat_map(|info| &info.sampling_set).filter(|key| key.image == texture);
        let mut names: Vec<_> =
            pairs.filter_map(|key| self.ir.global_variables[key.sampler].name.clone()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Of a scalar or a vector that naga has already folded to a constant.
    fn components(&self, expression: Handle<Expression>) -> Vec<f64> {
        match self.ir.global_expressions[expression] {
            Expression::Literal(Literal::F32(value)) => vec![value.into()],
            Expression::Literal(Literal::I32(value)) => vec![value.into()],
            Expression::Literal(Literal::U32(value)) => vec![value.into()],
            Expression::Literal(Literal::Bool(value)) => vec![value.into()],
            Expression::Constant(constant) => self.components(self.ir.constants[constant].init),
            Expression::Splat { size, value } => self.components(value).repeat(size as usize),
            Expression::Compose { ref components, .. } => {
                components.iter().flat_map(|&part| self.components(part)).collect()
            }
            Expression::ZeroValue(ty) => match self.ir.types[ty].inner {
                TypeInner::Vector { size, .. } => vec![0.0; size as usize],
                _ => vec![0.0],
            },
            _ => Vec::new(),
        }
    }
}
