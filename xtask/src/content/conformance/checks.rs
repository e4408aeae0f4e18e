//! What the cells of a row claim, and whether it holds.

use std::sync::Arc;

use windback_content::{Image, Model};
use windback_math::Vec2;

use super::table::{Row, numbers, numerals};

const COLORS: [(&str, [bool; 3]); 4] = [
    ("red", [true, false, false]),
    ("green", [false, true, false]),
    ("blue", [false, false, true]),
    ("yellow", [true, true, false]),
];

/// Each quarter's middle, as a share of a model's width and height.
const QUARTERS: [(&str, Vec2); 4] = [
    ("top left", Vec2::new(0.25, 0.75)),
    ("top right", Vec2::new(0.75, 0.75)),
    ("bottom left", Vec2::new(0.25, 0.25)),
    ("bottom right", Vec2::new(0.75, 0.25)),
];

#[derive(Default)]
pub(super) struct Checks {
    pub(super) count: usize,
    pub(super) mismatches: Vec<String>,
}

impl Checks {
    pub(super) fn model(&mut self, model: &Model, row: &Row<'_>) {
        let is_used =
            |material| model.parts.iter().any(|part| Arc::ptr_eq(&part.material, material));
        let used = model.materials.iter().filter(|(_, material)| is_used(material)).count();
        let is_gltf = !model.scenes.is_empty();
        let materials = [model.materials.len(), used];
        for (column, counts) in [
            ("Triangles", &[model.triangle_count()][..]),
            ("Textures", &[model.texture_count()]),
            ("Materials", &materials[..if is_gltf { 1 } else { 2 }]),
        ] {
            let counts: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
            row.get(column).inspect(|cell| self.near(column, &counts, &numbers(cell), |_| 0.0));
        }
        let bounds = model.bounds();
        let corners = [bounds.min, bounds.max].map(|corner| corner.as_dvec3().to_array());
        // A node's transform rounds at the size of the model, also where a coordinate is near zero.
        let rounding = if is_gltf { bounds.size().max_element() * f32::EPSILON } else { 0.0 };
        let tolerance = |value| six_digits(value) + f64::from(rounding);
        for (column, found) in
            [("Area", &[model.area()][..]), ("Bounding box", corners.as_flattened())]
        {
            row.get(column).inspect(|cell| self.near(column, found, &numbers(cell), tolerance));
        }

        if let Some(also) = row.get("Also") {
            let warnings = &model.warnings;
            let claim = format!("{also:?} does not fit the warnings {warnings:?}");
            self.holds(also.contains("warning") != warnings.is_empty(), &claim);
        }
        let facts = row.get("Other facts").or(row.get("Also")).unwrap_or_default();
        if is_gltf {
            return self.gltf_facts(model, facts);
        }
        facts.split(';').for_each(|fact| self.model_fact(model, fact.trim()));
    }

    /// Facts that only describe the file, such as the program that wrote it, claim nothing.
    fn model_fact(&mut self, model: &Model, fact: &str) {
        let warns_of = |name| model.warnings.iter().any(|warning| warning.cause().contains(name));
        let mut materials = model.parts.iter().map(|part| &part.material);
        if let Some(area) = fact.strip_prefix("surface area ") {
            // A face that is not quite flat has a slightly different area for each way of cutting it.
            let expected = numbers(area.split('(').next().unwrap_or_default());
            self.near("surface area", &[model.area()], &expected, |area| area * 1e-4);
        } else if fact.starts_with("map_Kd ") {
            let image =
                materials.find_map(|material| model.image(material.color_texture.as_ref()?));
            self.size(image.map(Arc::as_ref), fact);
        } else if fact.contains("named but absent") {
            self.holds(
                fact.split('`').nth(1).is_some_and(warns_of),
                "no warning names the absent file",
            );
        } else if fact == "a warning names the file" {
            self.holds(warns_of(".mtl"), "no warning names the material library");
        } else if fact == "default material" {
            self.holds(
                materials.all(|m| **m == Default::default()),
                "a material is not the default",
            );
        } else if fact == "scale and offset applied" {
            let is_moved = materials.any(|m| m.uv_scale != Vec2::ONE && m.uv_offset != Vec2::ZERO);
            self.holds(is_moved, "no texture is scaled and offset");
        } else if fact == "vertex colours" {
            let has_colors = model.parts.iter().all(|part| part.mesh.colors().is_some());
            self.holds(has_colors, "there are no vertex colours");
        } else if let Some(claims) = fact.strip_prefix("seen from +Z:") {
            for claim in claims.split(',').map(str::trim) {
                let color = COLORS.iter().find(|(name, _)| claim.starts_with(name));
                let quarter = QUARTERS.iter().find(|(name, _)| claim.ends_with(name));
                let seen = quarter.and_then(|&(_, share)| color_at(model, share));
                let seen = seen.map(|[r, g, b, _]| [r, g, b].map(|channel| channel > 0.5));
                self.holds(seen.is_some() && seen == color.map(|c| c.1), &format!("not {claim}"));
            }
        }
    }

    pub(super) fn image(&mut self, image: &Image, row: &Row<'_>) {
        let facts = row.get("Expected facts").unwrap_or_default();
        for (index, fact) in facts.split(';').map(str::trim).enumerate() {
            if let Some(mean) = fact.strip_prefix("mean RGB") {
                // Trailing zeros are left out, so the longest number shows how all were rounded.
                let decimals = |numeral: &str| numeral.split_once('.').map_or(0, |(_, d)| d.len());
                let step =
                    if numerals(mean).any(|numeral| decimals(numeral) > 2) { 0.001 } else { 0.01 };
                let channels = if mean.starts_with('A') { 4 } else { 3 };
                self.near("mean", &image.mean()[..channels], &numbers(mean), |_| step * 0.6);
            } else if fact.starts_with("largest channel value") {
                let channels = image.pixels().iter().flat_map(|[r, g, b, _]| [r, g, b]);
                let largest = channels.fold(0.0, f32::max);
                self.near("largest value", &[largest.into()], &numbers(fact), six_digits);
            } else if index == 0 && !fact.is_empty() {
                self.size(Some(image), fact);
            }
        }
    }

    fn size(&mut self, image: Option<&Image>, fact: &str) {
        let size = image.iter().flat_map(|image| [image.width(), image.height()]).map(f64::from);
        self.near("size", &size.collect::<Vec<_>>(), &numbers(fact), |_| 0.0);
    }

    pub(super) fn near(
        &mut self,
        what: &str,
        found: &[f64],
        expected: &[f64],
        tolerance: impl Fn(f64) -> f64,
    ) {
        let is_near =
            |(&found, &expected): (&f64, &f64)| (found - expected).abs() <= tolerance(expected);
        let holds = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
        self.holds(holds, &format!("{} {found:?}, expected {expected:?}", what.to_lowercase()));
    }

    pub(super) fn holds(&mut self, holds: bool, otherwise: &str) {
        self.count += 1;
        self.mismatches.extend((!holds).then(|| otherwise.to_owned()));
    }
}

/// The error of rounding to six significant digits.
fn six_digits(value: f64) -> f64 {
    value.abs() * 6e-6 + 1e-9
}

/// The texel that a front face shows towards +Z at a share of the model's width and height.
fn color_at(model: &Model, share: Vec2) -> Option<[f32; 4]> {
    let point = model.bounds().min.truncate() + model.bounds().size().truncate() * share;
    model.parts.iter().find_map(|part| {
        let (mesh, material) = (&part.mesh, &part.material);
        let uv = mesh.indices().as_chunks::<3>().0.iter().find_map(|triangle| {
            let [a, b, c] =
                triangle.map(|index| mesh.positions()[index as usize].truncate() - point);
            let weights = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
            let uvs =
                triangle.iter().zip(weights).map(|(&i, weight)| mesh.uvs()[i as usize] * weight);
            let is_inside = weights.iter().all(|&weight| weight >= 0.0);
            is_inside.then(|| uvs.sum::<Vec2>() / weights.iter().sum::<f32>())
        })?;
        let uv = (uv * material.uv_scale + material.uv_offset).rem_euclid(Vec2::ONE);
        let image = model.image(material.color_texture.as_ref()?)?;
        image.pixel((uv.x * image.width() as f32) as u32, (uv.y * image.height() as f32) as u32)
    })
}
