//! Makes a checked shader fit to stand beside a pass's WGSL. Every line stays where it was.

use std::collections::HashSet;

use windback_rhi::ShaderScalar;

use super::Program;
use super::words::{PREFIX, declarations, uses};
use crate::shader::compose::Part;

pub(super) fn link(program: &Program, mut parts: Vec<Part>) -> Vec<Part> {
    let declared = parts.iter().flat_map(|part| declarations(&part.wgsl));
    let names: HashSet<_> = declared.map(|it| it.name.text.to_owned()).collect();
    let textures = program.textures.iter().map(|texture| &texture.name);
    let bound: Vec<_> = textures.chain(program.samplers.iter().map(|(name, _)| name)).collect();
    for part in &mut parts {
        let renamed = uses(&part.wgsl, &names).into_iter();
        let mut insertions: Vec<_> = renamed.map(|place| (place, PREFIX.to_owned())).collect();
        for declaration in declarations(&part.wgsl) {
            if let Some(index) = bound.iter().position(|name| *name == declaration.name.text) {
                let binding = Program::FIRST_BINDING + 1 + index as u32;
                let attributes = format!("@group(2) @binding({binding}) ");
                insertions.push((declaration.keyword.start, attributes));
            }
        }
        insertions.sort_unstable();
        insertions.iter().rev().for_each(|(place, text)| part.wgsl.insert_str(*place, text));
    }
    parts.push(Part { name: format!("the calls of {}", program.name), wgsl: callers(program) });
    parts
}

/// The uniform, and the functions that the passes call, which copy it into the author's variables.
/// Drivers compile the copies away.
fn callers(program: &Program) -> String {
    let mut copies = String::new();
    for (index, number) in program.numbers.iter().enumerate() {
        let bits = format!("custom_parameters.bits[{index}].{}", &"xyzw"[..number.default.len()]);
        let declared = number.type_name(number.scalar);
        let value = match number.scalar {
            ShaderScalar::Float | ShaderScalar::Sint => format!("bitcast<{declared}>({bits})"),
            ShaderScalar::Uint | ShaderScalar::Bool => format!("{declared}({bits})"),
        };
        copies += &format!("    {PREFIX}{} = {value};\n", number.name);
    }
    let mut wgsl = format!("fn custom_load() {{\n{copies}}}\n");
    if let count @ 1.. = program.numbers.len() {
        let binding = Program::FIRST_BINDING;
        wgsl += &format!(
            "struct CustomParameters {{ bits: array<vec4u, {count}> }}
            @group(2) @binding({binding}) var<uniform> custom_parameters: CustomParameters;\n"
        );
    }
    if program.has_surface {
        wgsl += &format!(
            "fn custom_surface(point: Point, standard: Surface) -> Surface {{
                custom_load();
                return {PREFIX}surface(point, standard);
            }}\n"
        );
    }
    if program.has_vertex {
        wgsl += &format!(
            "alias CustomVertex = {PREFIX}Vertex;
            fn custom_vertex(given: CustomVertex) -> CustomVertex {{
                custom_load();
                return {PREFIX}vertex(given);
            }}\n"
        );
    }
    wgsl
}
