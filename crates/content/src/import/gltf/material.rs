//! Materials, with their textures' samplers and transforms.

use std::sync::Arc;

use gltf_json::extensions::texture::TextureTransform;
use gltf_json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf_json::{Index, Texture, extensions, material};
use serde_json::Value;
use windback_ids::Ref;
use windback_math::{Color, Vec2, Vec3};

use super::document::ABSENT;
use super::images::Images;
use super::{Importer, Result, item, known};
use crate::{AlphaMode, ColorSpace, Image, Map, Mapping, Material, Model, Shading, Wrap};

const TRANSFORM: &str = "KHR_texture_transform";
pub(super) const SHEEN: &str = "KHR_materials_sheen";

/// The share of a sheen's colour that is added to the diffuse one; chosen by eye.
const SHEEN_AS_DIFFUSE: f32 = 0.2;

/// A material, and what it needs of a mesh.
pub(super) struct Surface {
    pub(super) material: Arc<Material>,
    /// The same without shading, once lines or points have needed it.
    pub(super) unlit: Option<Arc<Material>>,
    /// The `TEXCOORD_n` that become a mesh's first and second coordinates.
    pub(super) uv_sets: [u32; 2],
}

/// One of a material's textures.
struct Use {
    map: Map,
    at: String,
    texture: Index<Texture>,
    uv_set: u32,
    transform: TextureTransform,
}

impl Importer<'_> {
    /// Those of the file, and then glTF's default.
    pub(super) fn materials<'s>(
        &'s self,
        images: &mut Images<'s>,
        model: &mut Model,
    ) -> Result<Vec<Surface>> {
        let mut surfaces = Vec::new();
        for (index, json) in self.root.materials.iter().enumerate() {
            let surface = self.material(json, images, &format!("materials[{index}]"))?;
            model.materials.push((json.name.clone().unwrap_or_default(), surface.material.clone()));
            surfaces.push(surface);
        }
        surfaces.push(self.material(&material::Material::default(), images, "")?);
        Ok(surfaces)
    }

    fn material<'s>(
        &'s self,
        json: &material::Material,
        images: &mut Images<'s>,
        at: &str,
    ) -> Result<Surface> {
        let pbr = &json.pbr_metallic_roughness;
        let [r, g, b, a] = pbr.base_color_factor.0.map(share);
        let glow = json.emissive_factor.0.map(|channel| channel.max(0.0));
        let mut material = Material::new(Color::rgba(r, g, b, a))
            .with_metallic(share(pbr.metallic_factor.0))
            .with_roughness(share(pbr.roughness_factor.0))
            .with_emissive(Color::rgb(glow[0], glow[1], glow[2]), 1.0)
            .with_double_sided(json.double_sided);
        material.alpha = match known(&json.alpha_mode, format_args!("{at}.alphaMode"))? {
            material::AlphaMode::Opaque => AlphaMode::Opaque,
            material::AlphaMode::Blend => AlphaMode::Blend,
            material::AlphaMode::Mask => {
                AlphaMode::Mask { cutoff: json.alpha_cutoff.map_or(0.5, |it| it.0.max(0.0)) }
            }
        };
        material.normal_scale = json.normal_texture.as_ref().map_or(1.0, |it| it.scale);
        material.occlusion_strength =
            json.occlusion_texture.as_ref().map_or(1.0, |it| share(it.strength.0));
        json.extensions.iter().for_each(|it| self.extend(&mut material, it, at));
        if let Some(sheen) = plain_sheen(json) {
            let [r, g, b] =
                (material.color.to_vec3() + sheen * SHEEN_AS_DIFFUSE).to_array().map(share);
            material.color = Color::rgba(r, g, b, a);
        }

        let uses = uses(json, at)?;
        let uv_sets = uv_sets(&uses);
        for used in uses {
            if !uv_sets.contains(&used.uv_set) {
                self.advise(&used.at, "a material reads two sets of coordinates; this is a third");
            }
            let (image, mapping) = self.texture(&used, images)?;
            *material.mappings.get_mut(used.map) =
                Mapping { second_uvs: used.uv_set == uv_sets[1], ..mapping };
            *match used.map {
                Map::Color => &mut material.color_texture,
                Map::Normal => &mut material.normal_texture,
                Map::Emissive => &mut material.emissive_texture,
                Map::MetalRough => &mut material.metal_rough_texture,
                Map::Occlusion => &mut material.occlusion_texture,
            } = Some(image);
        }
        Ok(Surface { material: Arc::new(material), unlit: None, uv_sets })
    }

    fn extend(&self, material: &mut Material, json: &extensions::material::Material, at: &str) {
        let ignore = |is_given: bool, extension: &str, what: &str| {
            if is_given {
                let at = format_args!("{at}.extensions.KHR_materials_{extension}");
                self.advise(at, format_args!("its {what} is not supported, and is ignored"));
            }
        };
        if json.unlit.is_some() {
            material.shading = Shading::Unlit;
        }
        if let Some(strength) = &json.emissive_strength {
            material.emissive_strength = strength.emissive_strength.0.max(0.0);
        }
        if let Some(transmission) = &json.transmission {
            material.transmission = share(transmission.transmission_factor.0);
            ignore(transmission.transmission_texture.is_some(), "transmission", "texture");
        }
        if let Some(volume) = &json.volume {
            material.thickness = volume.thickness_factor.0.max(0.0);
            ignore(volume.thickness_texture.is_some(), "volume", "texture");
            ignore(volume.attenuation_color.0 != [1.0; 3], "volume", "attenuation");
        }
        if let Some(ior) = &json.ior {
            let ior = ior.ior.0.max(0.0);
            let head_on = (ior - 1.0) / (ior + 1.0);
            (material.ior, material.specular) = (ior.max(1.0), head_on * head_on / 0.08);
        }
        if let Some(specular) = &json.specular {
            let color = Vec3::from(specular.specular_color_factor.0);
            let brightness = color.dot(Vec3::new(0.2126, 0.7152, 0.0722)).clamp(0.0, 1e6);
            material.specular *= brightness * share(specular.specular_factor.0);
            let textures = [&specular.specular_texture, &specular.specular_color_texture];
            ignore(textures.iter().any(|it| it.is_some()), "specular", "texture");
        }
        material.specular = share(material.specular);
    }

    fn texture<'s>(&'s self, used: &Use, images: &mut Images<'s>) -> Result<(Ref<Image>, Mapping)> {
        let by = format_args!("{}.index", used.at);
        let texture = item(&self.root.textures, "textures", used.texture, by)?;
        let at = format!("textures[{}]", used.texture);
        let mut mapping = Mapping {
            scale: Vec2::from(used.transform.scale.0),
            rotation: used.transform.rotation.0,
            offset: Vec2::from(used.transform.offset.0),
            ..Mapping::default()
        };
        if let Some(index) = texture.sampler {
            let sampler =
                item(&self.root.samplers, "samplers", index, format_args!("{at}.sampler"))?;
            let field = |name: &str| format!("samplers[{index}].{name}");
            mapping.wrap_u = wrap(known(&sampler.wrap_s, field("wrapS"))?);
            mapping.wrap_v = wrap(known(&sampler.wrap_t, field("wrapT"))?);
            if let Some(filter) = &sampler.mag_filter {
                mapping.smooth = known(filter, field("magFilter"))? == MagFilter::Linear;
            }
            if let Some(filter) = &sampler.min_filter {
                let filter = known(filter, field("minFilter"))?;
                mapping.mipmaps = !matches!(filter, MinFilter::Nearest | MinFilter::Linear);
            }
        }
        if texture.source.value() == ABSENT {
            self.warn(&at, "it has no PNG or JPEG source");
            return Ok((Ref::new(format!("{}#{at}", self.path)), mapping));
        }
        let space = if used.map.holds_colors() { ColorSpace::Srgb } else { ColorSpace::Linear };
        Ok((self.image(images, texture.source, space, &format!("{at}.source"))?, mapping))
    }
}

/// Velvet is often black but for its sheen, which the renderer lacks. A texture on either colour
/// would multiply the other's share too, so then there is none.
fn plain_sheen(json: &material::Material) -> Option<Vec3> {
    let sheen = json.extensions.as_ref()?.others.get(SHEEN)?;
    let is_textured = json.pbr_metallic_roughness.base_color_texture.is_some()
        || sheen.get("sheenColorTexture").is_some();
    let color: [f32; 3] = serde_json::from_value(sheen.get("sheenColorFactor")?.clone()).ok()?;
    (!is_textured).then(|| color.map(share).into())
}

fn uses(json: &material::Material, at: &str) -> Result<Vec<Use>> {
    let pbr = &json.pbr_metallic_roughness;
    let mut uses = Vec::new();
    let mut add = |map, name: &str, texture, uv_set, transform: Option<TextureTransform>| {
        let transform = transform.unwrap_or_default();
        let uv_set = transform.tex_coord.unwrap_or(uv_set);
        uses.push(Use { map, at: format!("{at}.{name}"), texture, uv_set, transform });
    };
    for (map, name, info) in [
        (Map::Color, "pbrMetallicRoughness.baseColorTexture", &pbr.base_color_texture),
        (
            Map::MetalRough,
            "pbrMetallicRoughness.metallicRoughnessTexture",
            &pbr.metallic_roughness_texture,
        ),
        (Map::Emissive, "emissiveTexture", &json.emissive_texture),
    ] {
        let Some(info) = info else { continue };
        let transform = info.extensions.as_ref().and_then(|it| it.texture_transform.clone());
        add(map, name, info.index, info.tex_coord, transform);
    }
    // gltf-json leaves the transforms of these two untyped.
    let typed = |name: &str, transform: Option<&Value>| {
        let transform = transform.cloned().map(serde_json::from_value).transpose();
        transform.map_err(|error| format!("{at}.{name}.extensions.{TRANSFORM}: {error}"))
    };
    if let Some(info) = &json.normal_texture {
        let transform = info.extensions.as_ref().and_then(|it| it.others.get(TRANSFORM));
        let name = "normalTexture";
        add(Map::Normal, name, info.index, info.tex_coord, typed(name, transform)?);
    }
    if let Some(info) = &json.occlusion_texture {
        let transform = info.extensions.as_ref().and_then(|it| it.others.get(TRANSFORM));
        let name = "occlusionTexture";
        add(Map::Occlusion, name, info.index, info.tex_coord, typed(name, transform)?);
    }
    Ok(uses)
}

/// Sets 0 and 1 keep their places, and a higher one takes a place that the material does not read.
fn uv_sets(uses: &[Use]) -> [u32; 2] {
    let mut sets = [0, 1];
    for used in uses {
        let is_spare = |set: &u32| uses.iter().all(|it| it.uv_set != *set);
        if let Some(spare) =
            sets.iter().rposition(is_spare).filter(|_| !sets.contains(&used.uv_set))
        {
            sets[spare] = used.uv_set;
        }
    }
    sets
}

fn share(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

fn wrap(mode: WrappingMode) -> Wrap {
    match mode {
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::Repeat => Wrap::Repeat,
    }
}
