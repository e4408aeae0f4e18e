use bytemuck::{Pod, Zeroable};
use windback_content::{AlphaMode, Map, Material, Shading};
use windback_math::Affine2;
use windback_rhi::{Uniform, uniform};

use crate::range::{self, within};

/// `Material` in `material.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialUniform {
    color: [f32; 4],
    pub(super) emissive: [f32; 3],
    roughness: f32,
    metallic: f32,
    alpha_cutoff: f32,
    normal_scale: f32,
    specular: f32,
    occlusion_strength: f32,
    transmission: f32,
    ior: f32,
    thickness: f32,
    toon_steps: f32,
    padding: [f32; 3],
    uv_rows: [[[f32; 4]; 2]; Map::ALL.len()],
}

impl MaterialUniform {
    pub(super) fn layout() -> Uniform {
        uniform!(Self { emissive, roughness, metallic, specular, thickness, toon_steps, uv_rows })
    }

    pub(super) fn new(material: &Material) -> Self {
        let share = |value, fallback| within(value, 0.0..=1.0, fallback);
        let common =
            Affine2::from_translation(material.uv_offset) * Affine2::from_scale(material.uv_scale);
        let uv_rows = std::array::from_fn(|index| {
            let mapping = material.mappings.get(Map::ALL[index]);
            let transform = Some(mapping.transform() * common).filter(Affine2::is_finite);
            let [u, v, offset] = transform.unwrap_or_default().to_cols_array_2d();
            [0, 1].map(|row| [u[row], v[row], offset[row], mapping.second_uvs.into()])
        });
        Self {
            color: material.color.to_array().map(|channel| share(channel, 1.0)),
            emissive: range::light(material.emissive, material.emissive_strength).into(),
            roughness: share(material.roughness, 0.5),
            metallic: share(material.metallic, 0.0),
            alpha_cutoff: match material.alpha {
                AlphaMode::Mask { cutoff } => share(cutoff, 0.5),
                _ => 0.5,
            },
            normal_scale: within(material.normal_scale, -1e3..=1e3, 1.0),
            specular: share(material.specular, 0.5),
            occlusion_strength: share(material.occlusion_strength, 1.0),
            transmission: share(material.transmission, 0.0),
            ior: within(material.ior, 1.0..=10.0, 1.5),
            thickness: within(material.thickness, 0.0..=1e9, 0.0),
            toon_steps: match material.shading {
                Shading::Toon { bands } => (bands.clamp(2, 256) - 1) as f32,
                _ => 1.0,
            },
            padding: [0.0; 3],
            uv_rows,
        }
    }
}
