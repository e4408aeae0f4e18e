use serde_json::{Value, json};
use windback_content::{AlphaMode, ColorSpace, Image, Material, Shading, Wrap};
use windback_math::{Color, Vec2};

use super::{File, TRIANGLE};
use crate::assert_near;

/// Texture 0 is black beside white, within the file; texture 1 is `art/skin tone.png`.
pub(super) fn painted(material: Value) -> File {
    let png = Image::from_fn(2, 1, ColorSpace::Srgb, |x, _| [255 * x as u8, 0, 0, 255]).to_png();
    let mut file = File::new(&TRIANGLE);
    file.json["images"] = json!([{"bufferView": file.view(&png)}, {"uri": "skin%20tone.png"}]);
    file.beside.insert("art/skin tone.png", png);
    file.json["samplers"] =
        json!([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729}]);
    file.json["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1}]);
    file.json["materials"] = json!([material]);
    file.primitive()["material"] = 0.into();
    file
}

fn material(json: Value) -> Material {
    Material::clone(&painted(json).load().parts[0].material)
}

#[test]
fn the_default_is_rough_white_metal() {
    let expected = Material::default().with_metallic(1.0).with_roughness(1.0);
    assert_eq!(material(json!({})), expected);
    assert_eq!(*File::new(&TRIANGLE).load().parts[0].material, expected);
}

#[test]
fn factors_modes_and_extensions_reach_the_material() {
    let found = material(json!({
        "pbrMetallicRoughness":
            {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0, "roughnessFactor": 0.25},
        "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "alphaCutoff": 0.75, "doubleSided": true,
        "extensions": {
            "KHR_materials_unlit": {},
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "KHR_materials_transmission": {"transmissionFactor": 0.5},
            "KHR_materials_volume": {"thicknessFactor": 2},
        },
    }));
    let mut expected = Material::new(Color::rgba(0.1, 0.2, 0.3, 0.4))
        .with_roughness(0.25)
        .with_emissive(Color::rgb(1.0, 0.5, 0.0), 8.0)
        .with_alpha(AlphaMode::Mask { cutoff: 0.75 })
        .with_double_sided(true)
        .with_shading(Shading::Unlit);
    (expected.transmission, expected.thickness) = (0.5, 2.0);
    assert_eq!(found, expected);
    assert_eq!(material(json!({"alphaMode": "BLEND"})).alpha, AlphaMode::Blend);
}

#[test]
fn specular_is_the_reflectance_that_the_index_and_the_factors_give() {
    let found = material(json!({"extensions": {
        "KHR_materials_ior": {"ior": 2},
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [0.5, 0.5, 0.5]},
    }}));
    assert_eq!(found.ior, 2.0);
    assert_near(found.specular * 0.08, 1.0 / 9.0 / 4.0, 1e-6);
}

#[test]
fn a_sheen_tints_a_colour_that_has_no_texture() {
    let mut velvet = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
        "extensions": {"KHR_materials_sheen": {"sheenColorFactor": [0, 0, 1]}},
    });
    assert_eq!(material(velvet.clone()).color, Color::rgb(0.0, 0.0, 0.2));
    velvet["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    assert_eq!(material(velvet).color, Color::BLACK);
}

#[test]
fn each_texture_has_its_own_sampler_and_transform() {
    let transform = json!({"KHR_texture_transform":
        {"offset": [1, 2], "rotation": 0.5, "scale": [3, 4], "texCoord": 1}});
    let found = material(json!({
        "emissiveTexture": {"index": 1, "extensions": transform},
        "occlusionTexture": {"index": 0, "strength": 0.5, "extensions": transform},
        "normalTexture": {"index": 1, "scale": 2},
    }));
    let (glow, shade) = (found.mappings.emissive, found.mappings.occlusion);
    for it in [glow, shade] {
        let expected = (Vec2::new(1.0, 2.0), 0.5, Vec2::new(3.0, 4.0), true);
        assert_eq!((it.offset, it.rotation, it.scale, it.second_uvs), expected);
    }
    assert_eq!((glow.wrap_u, glow.smooth, glow.mipmaps), (Wrap::Repeat, true, true));
    assert_eq!((shade.wrap_u, shade.wrap_v), (Wrap::Clamp, Wrap::Mirror));
    assert!(!shade.smooth && !shade.mipmaps);
    assert_eq!(found.mappings.normal, Default::default());
    assert_eq!((found.normal_scale, found.occlusion_strength), (2.0, 0.5));
}

#[test]
fn one_image_is_averaged_as_light_for_colour_and_as_numbers_for_data() {
    let textures =
        json!({"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 0}});
    let model = painted(json!({"pbrMetallicRoughness": textures})).load();
    assert_eq!(model.texture_files, ["art/a.glb#images[0]"]);
    let material = &model.parts[0].material;
    for (texture, space, half) in [
        (&material.color_texture, ColorSpace::Srgb, 0.7354),
        (&material.metal_rough_texture, ColorSpace::Linear, 0.5),
    ] {
        let image = model.image(texture.as_ref().unwrap()).unwrap();
        assert_eq!(image.color_space(), space);
        assert_near(image.levels().last().unwrap().pixels.iter().next().unwrap()[0], half, 0.004);
    }
}

#[test]
fn a_missing_or_broken_image_warns_once_and_stays_named() {
    for (uri, cause) in [("gone.png", "\"gone.png\" was not found"), ("a.glb", "cannot be used")] {
        let mut file =
            painted(json!({"emissiveTexture": {"index": 1}, "normalTexture": {"index": 1}}));
        file.json["images"][1]["uri"] = uri.into();
        let model = file.load();
        let [warning] = &model.warnings[..] else { panic!("{:?}", model.warnings) };
        assert!(warning.to_string().starts_with(&format!("art/a.glb: images[1]: {cause}")));
        assert!(!warning.is_advice() && model.images.is_empty());
        assert_eq!(model.parts[0].material.textures().count(), 2);
    }
}
