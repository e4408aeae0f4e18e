//! Holds a material's parameters to what its shader declares.

use windback_content::{Material, Parameter};
use windback_rhi::ShaderScalar;

use super::Program;

/// What a pipeline has left for a material, of textures and of samplers, after the passes' own.
const MAX_TEXTURES: usize = 8;

/// A `var<uniform>` of the shader.
#[derive(Debug)]
pub(super) struct Number {
    pub(super) name: String,
    pub(super) scalar: ShaderScalar,
    pub(super) default: Vec<f64>,
}

impl Number {
    pub(super) fn type_name(&self, scalar: ShaderScalar) -> String {
        let scalar = match scalar {
            ShaderScalar::Float => "f32",
            ShaderScalar::Sint => "i32",
            ShaderScalar::Uint => "u32",
            ShaderScalar::Bool => "bool",
        };
        match self.default.len() {
            1 => scalar.to_owned(),
            count => format!("vec{count}<{scalar}>"),
        }
    }

    /// The components of `given`, if it is of this type.
    fn accept(&self, given: &Parameter) -> Option<[f64; 4]> {
        let (count, scalar) = (self.default.len(), self.scalar);
        let (values, fits) = match *given {
            Parameter::Flag(flag) => {
                return (scalar == ShaderScalar::Bool).then_some([f64::from(u8::from(flag)); 4]);
            }
            Parameter::Number(value) => ([value; 4], count == 1),
            Parameter::Vec2(value) => ([value.x, value.y, 0.0, 0.0], count == 2),
            Parameter::Vec3(value) => (value.extend(0.0).to_array(), count == 3),
            Parameter::Vec4(value) => (value.to_array(), count == 4),
            Parameter::Color(color) => {
                (color.to_array(), count > 2 && scalar == ShaderScalar::Float)
            }
            _ => return None,
        };
        let holds = |&value: &f64| match scalar {
            ShaderScalar::Float => value.is_finite(),
            ShaderScalar::Sint => f64::from(value as i32) == value,
            ShaderScalar::Uint => f64::from(value as u32) == value,
            ShaderScalar::Bool => false,
        };
        Some(values.map(f64::from)).filter(|values| fits && values.iter().all(holds))
    }

    fn bits(&self, given: Option<&Parameter>) -> [u32; 4] {
        let given = given.and_then(|given| self.accept(given));
        let mut bits = [0; 4];
        for (index, &default) in self.default.iter().enumerate() {
            let value = given.map_or(default, |given| given[index]);
            bits[index] = match self.scalar {
                ShaderScalar::Float => (value as f32).to_bits(),
                ShaderScalar::Sint => (value as i32).cast_unsigned(),
                ShaderScalar::Uint | ShaderScalar::Bool => value as u32,
            };
        }
        bits
    }

    fn wants(&self) -> String {
        let number = match self.scalar {
            ShaderScalar::Bool => return "true or false".to_owned(),
            ShaderScalar::Float => "finite number",
            ShaderScalar::Sint => "whole number",
            ShaderScalar::Uint => "whole, unsigned number",
        };
        match (self.default.len(), self.scalar) {
            (1, _) => format!("a {number}"),
            (count @ 3.., ShaderScalar::Float) => format!("a colour or {count} {number}s"),
            (count, _) => format!("{count} {number}s"),
        }
    }
}

impl Program {
    /// The uniform's content: 16 bytes for each number. One that is wrong has its default.
    pub(crate) fn pack(&self, material: &Material) -> Vec<[u32; 4]> {
        self.numbers.iter().map(|it| it.bits(material.parameters.get(&it.name))).collect()
    }

    pub(crate) fn uniform_size(&self) -> u32 {
        self.numbers.len() as u32 * 16
    }

    /// Why a material has too many textures to be drawn with it, if it has.
    pub(crate) fn excess(&self, material: &Material) -> Option<String> {
        let maps =
            windback_content::Map::ALL.iter().filter_map(|&map| material.texture(map)).count();
        let (own, what) =
            std::cmp::max((self.textures.len(), "textures"), (self.samplers.len(), "samplers"));
        (maps + own > MAX_TEXTURES).then(|| {
            format!(
                "its {maps} maps and the {own} {what} of {} are more than the limit of {MAX_TEXTURES}",
                self.name
            )
        })
    }

    pub(super) fn fault(&self, name: &str, given: &Parameter) -> Option<String> {
        let number = self.numbers.iter().find(|it| it.name == name);
        let (declared, wanted) = match number {
            Some(number) if number.accept(given).is_some() => return None,
            Some(number) => (number.type_name(number.scalar), number.wants()),
            None if self.textures.iter().all(|it| it.name != name) => {
                return Some(self.unknown(name));
            }
            None if given.image().is_some() => return None,
            None => ("texture_2d<f32>".to_owned(), "Image(\"name\")".to_owned()),
        };
        let given = match given {
            Parameter::Number(value) => value.to_string(),
            Parameter::Flag(value) => value.to_string(),
            Parameter::Vec2(value) => value.to_string(),
            Parameter::Vec3(value) => value.to_string(),
            Parameter::Vec4(value) => value.to_string(),
            Parameter::Color(_) => "a colour".to_owned(),
            _ => "an image".to_owned(),
        };
        let file = &self.name;
        Some(format!(
            "the parameter {name:?} is {declared} in {file}; give it {wanted}, not {given}"
        ))
    }

    fn unknown(&self, name: &str) -> String {
        let numbers = self.numbers.iter().map(|it| &*it.name);
        let known: Vec<_> = numbers.chain(self.textures.iter().map(|it| &*it.name)).collect();
        let fault = format!("{name:?} is not a parameter of {}", self.name);
        #[cfg(feature = "reflect")]
        {
            use windback_reflect::{Reflect, nearest};
            if let Some(near) = nearest(name, known.iter().copied()) {
                return format!("{fault}; did you mean {near:?}?");
            }
            if Material::type_info().variants().iter().any(|it| it.find(name).is_some()) {
                return format!("{fault}; write the field `{name}` outside `parameters`");
            }
        }
        match known.is_empty() {
            true => format!("{fault}, which has none"),
            false => format!("{fault}, which has {}", known.join(", ")),
        }
    }
}
