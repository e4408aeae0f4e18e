//! MTL files. tobj reads the values, once they are checked: it panics on some that are legal.

use windback_math::{Color, Vec2, Vec3};

use super::text::{Statement, number, quote, split_word, statements};
use crate::{AlphaMode, Error, Material};

/// A `map_` statement.
pub(super) struct Map {
    /// The file as the MTL writes it.
    pub(super) file: String,
    pub(super) line: usize,
    scale: Vec2,
    offset: Vec2,
    bump: f32,
}

/// A material whose textures are still to be found.
#[derive(Default)]
pub(super) struct Definition {
    pub(super) name: String,
    /// The path of the MTL file.
    pub(super) library: String,
    pub(super) color_map: Option<Map>,
    pub(super) alpha_map: Option<Map>,
    pub(super) emissive_map: Option<Map>,
    pub(super) normal_map: Option<Map>,
    /// The checked colour and number statements.
    values: String,
}

/// A statement that is broken is skipped, with a warning that names `file`.
pub(super) fn parse(
    path: &str,
    file: &str,
    text: &str,
    warnings: &mut Vec<Error>,
) -> Vec<Definition> {
    let mut definitions: Vec<Definition> = Vec::new();
    for statement in statements(text) {
        if statement.keyword() == "newmtl" {
            let (name, library) = (statement.rest().to_owned(), path.to_owned());
            definitions.push(Definition { name, library, ..Definition::default() });
        } else if let Some(Err(cause)) = definitions.last_mut().map(|last| last.read(&statement)) {
            let cause = format!("{cause}; the line is skipped");
            warnings.push(Error::new(file, cause).at_line(statement.line));
        }
    }
    definitions
}

impl Definition {
    fn read(&mut self, statement: &Statement<'_>) -> Result<(), String> {
        match &*statement.keyword() {
            "kd" => self.color("Kd", statement)?,
            "ks" => self.color("Ks", statement)?,
            "ke" => self.color("Ke", statement)?,
            "ns" => self.scalar("Ns", statement)?,
            "d" => self.scalar("d", statement)?,
            "tr" => self.scalar("Tr", statement)?,
            "pr" => self.scalar("Pr", statement)?,
            "pm" => self.scalar("Pm", statement)?,
            "map_kd" => self.color_map = Some(Map::parse(statement)?),
            "map_d" => self.alpha_map = Some(Map::parse(statement)?),
            "map_ke" => self.emissive_map = Some(Map::parse(statement)?),
            "norm" | "map_kn" => self.normal_map = Some(Map::parse(statement)?),
            "bump" | "map_bump" => drop(self.normal_map.get_or_insert(Map::parse(statement)?)),
            _ => {}
        }
        Ok(())
    }

    fn color(&mut self, keyword: &str, statement: &Statement<'_>) -> Result<(), String> {
        let [r, g, b] = match statement.words().map(number).collect::<Result<Vec<_>, _>>()?[..] {
            [grey] => [grey; 3],
            [r, g, b, ..] => [r, g, b],
            ref other => return Err(format!("{keyword} has 1 or 3 numbers, not {}", other.len())),
        }
        .map(|channel| channel.max(0.0));
        self.values += &format!("{keyword} {r} {g} {b}\n");
        Ok(())
    }

    fn scalar(&mut self, keyword: &str, statement: &Statement<'_>) -> Result<(), String> {
        let word = statement.words().find(|&word| word != "-halo");
        let value = number(word.ok_or_else(|| format!("{keyword} has no number"))?)?;
        self.values += &format!("{keyword} {}\n", value.max(0.0));
        Ok(())
    }

    /// The material, less its textures.
    pub(super) fn material(&self) -> Material {
        let text = format!("newmtl material\n{}", self.values);
        let mtl = tobj::load_mtl_buf(&mut text.as_bytes()).ok().and_then(|(mut all, _)| all.pop());
        let mtl = mtl.unwrap_or_default();
        let fraction = |key: &str| Some(mtl.unknown_param.get(key)?.parse::<f32>().ok()?.min(1.0));
        // Some exporters write black beside a map, meaning that the map replaces it.
        let tint = |color: Option<[f32; 3]>, map: &Option<Map>| match color.map(Vec3::from) {
            Some(Vec3::ZERO) | None if map.is_some() => Some(Vec3::ONE),
            color => color,
        };

        let mut material = Material::default();
        let mut color = tint(mtl.diffuse, &self.color_map).unwrap_or(Vec3::ONE);
        if let Some(specular) = mtl.specular.map(Vec3::from) {
            material.specular = specular.max_element().min(1.0);
            // A bright highlight on black is how the format describes a mirror.
            if material.specular > 0.5 && color.max_element() < 0.05 && fraction("Pm").is_none() {
                (color, material.metallic) = (specular, 1.0);
            }
        }
        let alpha = mtl.dissolve.or(fraction("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
        // Where a map gives the alpha, exporters leave any number here.
        let alpha = if self.alpha_map.is_some() { 1.0 } else { alpha.min(1.0) };
        material.color = Color::rgba(color.x, color.y, color.z, alpha);
        // Exporters disagree on whether `Tr 1` is clear or opaque, and none means a surface to vanish.
        if alpha > 0.0 && alpha < 1.0 {
            material.alpha = AlphaMode::Blend;
        }
        material.metallic = fraction("Pm").unwrap_or(material.metallic);
        // The roughness whose microfacet highlight is as wide as that of a Blinn-Phong exponent.
        let from_exponent = mtl.shininess.map(|exponent| (2.0 / (exponent + 2.0)).sqrt().sqrt());
        material.roughness = fraction("Pr").or(from_exponent).unwrap_or(material.roughness);

        let light = tint(mtl.emissive, &self.emissive_map).unwrap_or(Vec3::ZERO);
        material.emissive_strength = light.max_element().max(1.0);
        let light = light / material.emissive_strength;
        material.emissive = Color::rgb(light.x, light.y, light.z);

        material.normal_scale = self.normal_map.as_ref().map_or(1.0, |map| map.bump);
        let maps = [&self.color_map, &self.alpha_map, &self.emissive_map, &self.normal_map];
        if let Some(Map { scale, offset, .. }) = maps.into_iter().flatten().next() {
            // The same transform for a v that counts from the top.
            material.uv_scale = *scale;
            material.uv_offset = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        }
        material
    }
}

impl Map {
    fn parse(statement: &Statement<'_>) -> Result<Self, String> {
        let (mut scale, mut offset, mut bump) = ([1.0; 3], [0.0; 3], [1.0]);
        let mut rest = statement.rest();
        loop {
            let (option, after) = split_word(rest);
            rest = match option {
                "-s" => take_numbers(after, &mut scale),
                "-o" => take_numbers(after, &mut offset),
                "-bm" => take_numbers(after, &mut bump),
                "-t" => take_numbers(after, &mut [0.0; 3]),
                "-mm" => take_numbers(after, &mut [0.0; 2]),
                "-blendu" | "-blendv" | "-boost" | "-cc" | "-clamp" | "-colorspace"
                | "-imfchan" | "-texres" | "-type" => split_word(after).1,
                _ => break,
            };
        }
        // Maya puts this option last.
        if let Some((file, after)) = rest.split_once(" -bm ") {
            take_numbers(after.trim(), &mut bump);
            rest = file.trim();
        }
        if rest.is_empty() {
            return Err(format!("{} names no file", quote(&statement.keyword())));
        }
        Ok(Self {
            file: rest.to_owned(),
            line: statement.line,
            scale: Vec2::from_slice(&scale),
            offset: Vec2::from_slice(&offset),
            bump: bump[0],
        })
    }
}

/// Fills `numbers` from the start of the text while there are any, and returns the rest.
fn take_numbers<'a>(mut text: &'a str, numbers: &mut [f32]) -> &'a str {
    for slot in numbers {
        let (word, rest) = split_word(text);
        let Ok(value) = number(word) else { break };
        (*slot, text) = (value, rest);
    }
    text
}
