//! A pipeline's entry points against its vertex buffers, each other, and its targets.

use naga::{Binding, Function, Handle, ScalarKind, ShaderStage, Span, Type, TypeInner};

use super::Module;
use crate::error::{Checked, Fault, ensure, fail};
use crate::format::Number;
use crate::{Capabilities, ErrorKind, PipelineDesc};

/// An input or an output that has a `@location`.
struct Located<'a> {
    name: &'a str,
    location: u32,
    number: Number,
    components: u32,
    binding: &'a Binding,
    span: Span,
}

impl Located<'_> {
    fn wgsl(&self) -> String {
        match self.components {
            1 => self.number.wgsl().to_owned(),
            n => format!("vec{n}<{}>", self.number.wgsl()),
        }
    }
}

impl Module {
    pub(crate) fn check_pipeline(&self, desc: &PipelineDesc, limits: &Capabilities) -> Checked {
        let vertex = self.entry_point(&desc.vertex_entry, ShaderStage::Vertex, "vertex_entry")?;
        let fragment = desc.fragment_entry.as_ref();
        let fragment = fragment
            .map(|name| self.entry_point(name, ShaderStage::Fragment, "fragment_entry"))
            .transpose()?;
        let entries: Vec<usize> = [vertex].into_iter().chain(fragment).collect();
        self.check_bindings(desc, &entries)?;

        let vertex = &self.ir.entry_points[vertex].function;
        self.check_attributes(desc, vertex)?;
        let varyings = self.outputs(vertex);
        let most = limits.max_varyings;
        for Located { name, location, .. } in &varyings {
            ensure!(
                *location < most,
                OverLimit,
                "vertex_entry",
                "`{name}` is at @location({location}), and the device has {most} between stages"
            );
        }
        if let Some(fragment) = fragment {
            let fragment = &self.ir.entry_points[fragment].function;
            self.check_varyings(&varyings, fragment)?;
            self.check_outputs(desc, fragment)?;
        }
        Ok(())
    }

    fn entry_point(&self, name: &str, stage: ShaderStage, field: &str) -> Checked<usize> {
        let entries =
            self.ir.entry_points.iter().enumerate().filter(|(_, entry)| entry.stage == stage);
        if let Some((index, _)) = entries.clone().find(|(_, entry)| entry.name == name) {
            return Ok(index);
        }
        let names: Vec<&str> = entries.map(|(_, entry)| entry.name.as_str()).collect();
        let stage = if stage == ShaderStage::Vertex { "@vertex" } else { "@fragment" };
        fail!(
            MissingEntryPoint,
            field,
            "{} has no {stage} function {name:?}; it has {names:?}",
            self.source.name()
        )
    }

    pub(super) fn mismatch(
        &self,
        span: Span,
        field: impl std::fmt::Display,
        cause: String,
    ) -> Checked {
        Err(Fault::new(ErrorKind::ShaderMismatch, field, cause).at(self.locate(span)))
    }

    fn check_attributes(&self, desc: &PipelineDesc, vertex: &Function) -> Checked {
        for input in self.inputs(vertex) {
            let Located { name, location, .. } = input;
            let mut attributes = desc.vertex_buffers.iter().flat_map(|layout| &layout.attributes);
            let problem = match attributes.find(|attribute| attribute.location == location) {
                Some(attribute) if attribute.format.number() == input.number => continue,
                Some(attribute) => format!("the attribute there is {:?}", attribute.format),
                None => "no attribute has that location".to_owned(),
            };
            let cause =
                format!("`{name}` at @location({location}) is {}, and {problem}", input.wgsl());
            return self.mismatch(input.span, "vertex_buffers", cause);
        }
        Ok(())
    }

    fn check_varyings(&self, varyings: &[Located<'_>], fragment: &Function) -> Checked {
        for input in self.inputs(fragment) {
            let Located { name, location, .. } = input;
            let problem = match varyings.iter().find(|output| output.location == location) {
                None => "writes nothing there".to_owned(),
                Some(output) if output.wgsl() != input.wgsl() => {
                    format!("writes {}", output.wgsl())
                }
                Some(output) if output.binding != input.binding => {
                    "interpolates it otherwise".to_owned()
                }
                Some(_) => continue,
            };
            let cause = format!(
                "`{name}` at @location({location}) is {}, and the vertex shader {problem}",
                input.wgsl()
            );
            return self.mismatch(input.span, "fragment_entry", cause);
        }
        Ok(())
    }

    fn check_outputs(&self, desc: &PipelineDesc, fragment: &Function) -> Checked {
        let outputs = self.outputs(fragment);
        for (location, target) in (0..).zip(&desc.colors) {
            let format = target.format;
            let (span, written) = match outputs.iter().find(|output| output.location == location) {
                Some(output)
                    if output.number == format.number()
                        && output.components >= format.channels() =>
                {
                    continue;
                }
                Some(output) => (output.span, output.wgsl()),
                None if target.write == [false; 4] => continue,
                None => (Span::UNDEFINED, "nothing".to_owned()),
            };
            let cause = format!(
                "the target is {format:?}, and {} writes {written} at @location({location})",
                self.source.name()
            );
            return self.mismatch(span, format_args!("colors[{location}]"), cause);
        }
        Ok(())
    }

    fn inputs<'a>(&'a self, function: &'a Function) -> Vec<Located<'a>> {
        let mut found = Vec::new();
        for (index, argument) in (0..).zip(&function.arguments) {
            let is_argument = |expression: &naga::Expression| matches!(expression, naga::Expression::FunctionArgument(other) if *other == index);
            let expression = function.expressions.fetch_if(is_argument);
            let span =
                expression.map_or(Span::UNDEFINED, |handle| function.expressions.get_span(handle));
            self.flatten(
                argument.name.as_deref(),
                argument.ty,
                argument.binding.as_ref(),
                span,
                &mut found,
            );
        }
        found
    }

    fn outputs<'a>(&'a self, function: &'a Function) -> Vec<Located<'a>> {
        let mut found = Vec::new();
        if let Some(result) = &function.result {
            self.flatten(None, result.ty, result.binding.as_ref(), Span::UNDEFINED, &mut found);
        }
        found
    }

    fn flatten<'a>(
        &'a self,
        name: Option<&'a str>,
        ty: Handle<Type>,
        binding: Option<&'a Binding>,
        span: Span,
        found: &mut Vec<Located<'a>>,
    ) {
        let (scalar, components) = match &self.ir.types[ty].inner {
            TypeInner::Scalar(scalar) => (scalar, 1),
            TypeInner::Vector { size, scalar } => (scalar, *size as u32),
            TypeInner::Struct { members, .. } => {
                let span = self.ir.types.get_span(ty);
                for member in members {
                    self.flatten(
                        member.name.as_deref(),
                        member.ty,
                        member.binding.as_ref(),
                        span,
                        found,
                    );
                }
                return;
            }
            _ => return,
        };
        if let Some(binding @ &Binding::Location { location, .. }) = binding {
            let (name, number) = (name.unwrap_or("the result"), number(scalar.kind));
            found.push(Located { name, location, number, components, binding, span });
        }
    }
}

pub(super) fn number(kind: ScalarKind) -> Number {
    match kind {
        ScalarKind::Uint => Number::Uint,
        ScalarKind::Sint => Number::Sint,
        _ => Number::Float,
    }
}
