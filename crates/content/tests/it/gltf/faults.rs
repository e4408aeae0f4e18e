use serde_json::{Value, json};
use windback_content::{MemorySource, Model};

use super::materials::painted;
use super::nodes::puppet;
use super::{File, TRIANGLE};

fn error_of(path: &str, bytes: impl Into<Vec<u8>>) -> String {
    Model::load(&MemorySource::new().with(path, bytes), path).unwrap_err().to_string()
}

#[test]
fn a_required_extension_is_an_error_and_another_a_warning() {
    let mut file = File::new(&TRIANGLE);
    file.json["extensionsUsed"] = json!(["KHR_texture_transform", "KHR_draco_mesh_compression"]);
    let warnings = file.load().warnings;
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(warning.is_advice() && warning.cause().contains("KHR_draco_mesh_compression"));
    file.json["extensionsRequired"] = file.json["extensionsUsed"].clone();
    file.json["accessors"] = "as only that extension allows".into();
    assert_eq!(
        file.try_load().unwrap_err().to_string(),
        "art/a.glb: extensionsRequired: KHR_draco_mesh_compression is not supported; export without it"
    );
}

#[test]
fn an_error_gives_the_json_path() {
    const POSITION: &str = "meshes[0].primitives[0].attributes.POSITION: ";
    for (pointer, value, place, cause) in [
        ("/asset/version", json!("1.0"), "asset.version: ", "glTF 1.0"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), POSITION, "no accessors[99]"),
        ("/accessors/0/type", json!("VEC2"), POSITION, "is VEC2, and must be VEC3"),
        ("/accessors/0/count", json!(4), POSITION, "do not fit in bufferViews[0]"),
        ("/accessors/0/count", json!(u64::MAX), POSITION, "over the limit"),
        ("/accessors/0/count", json!(-1), "accessors[0].count: ", "-1"),
        ("/accessors/2/count", json!(2), "meshes[0].primitives[0].attributes.WEIGHTS_0: ", "has 3"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), POSITION, "do not fit in buffers[0]"),
        ("/nodes/2/translation/1", json!(1e39), "nodes[2].translation[1]: ", "too large"),
        ("/nodes/2/translation", json!("up"), "nodes[2].translation: ", "\"up\""),
        ("/nodes/2", json!({"children": [1]}), "nodes[", "its own descendants"),
        ("/nodes/1/children", json!([2, 2]), "nodes[1].children: ", "already a child"),
        ("/scenes/0/nodes/0", json!(2), "scenes[0].nodes[0]: ", "no root"),
        ("/skins/0/joints", json!([1]), "nodes[0].skin: ", "names joint 1"),
        ("/animations/0/samplers/2/interpolation", json!("STEP"), "animations[0].samplers[2]", "2"),
    ] {
        let mut file = puppet();
        *file.json.pointer_mut(pointer).unwrap() = value;
        let error = file.try_load().unwrap_err();
        assert!(error.cause().starts_with(place) && error.cause().contains(cause), "{error}");
    }
    let mut file = File::new(&TRIANGLE);
    file.indices(&[0, 1, 3]);
    assert!(file.try_load().unwrap_err().cause().contains("indices: it names vertex 3"));
    assert!(File::new(&[f32::NAN; 9]).try_load().unwrap_err().cause().starts_with(POSITION));
}

#[test]
fn what_is_not_gltf_says_what_it_is() {
    assert!(error_of("a.gltf", "{\n  \"asset\": ]").starts_with("a.gltf:2:12: "));
    assert!(error_of("a.glb", "").contains("empty"));
    assert!(error_of("a.glb", "version https://git-lfs.github.com").contains("git lfs pull"));
    let lost = r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 1}]}"#;
    assert!(
        error_of("a.gltf", lost).starts_with("a.gltf: buffers[0].uri: \"a.bin\" was not found")
    );
    let whole = puppet().glb();
    (4..whole.len())
        .for_each(|end| assert!(error_of("a.glb", &whole[..end]).contains("cut short")));
}

#[test]
fn a_small_file_cannot_stand_for_a_vast_model() {
    let mut file = File::new(&TRIANGLE);
    let zeros = json!({"type": "VEC3", "componentType": super::FLOAT, "count": 1_000_001});
    let moves = file.push("accessors", zeros);
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}});
    assert!(file.try_load().unwrap_err().cause().contains("limit of 1000000 parts"));
    file.json["accessors"][moves]["count"] = 4_000_001.into();
    assert!(file.try_load().unwrap_err().cause().contains("limit of 4000000 elements"));

    let mut file = File::new(&TRIANGLE);
    let chain = (1..=1024).map(|child| json!({"children": [child]}));
    file.json["nodes"] = chain.chain([json!({})]).collect();
    assert!(file.try_load().unwrap_err().cause().contains("limit of 1024 nodes deep"));
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(n, it)| pointers(it, format!("{here}/{n}"), all));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, it)| pointers(it, format!("{here}/{name}"), all));
        }
        _ => {}
    }
    all.push(here);
}

#[test]
fn any_value_changed_gives_a_finite_model_or_an_error() {
    let values =
        [json!(0), json!(2), json!(u32::MAX), json!(-3e38), json!(null), json!([]), json!({})];
    let textured = painted(json!({"normalTexture": {"index": 0}, "emissiveTexture": {"index": 1}}));
    for sound in [puppet(), textured] {
        let mut all = Vec::new();
        pointers(&sound.json, String::new(), &mut all);
        all.pop();
        for (pointer, value) in all.iter().flat_map(|it| values.iter().map(move |to| (it, to))) {
            let mut file = sound.clone();
            *file.json.pointer_mut(pointer).unwrap() = value.clone();
            match file.try_load() {
                Ok(model) => assert!(model.bounds().is_finite(), "{pointer} = {value}"),
                Err(error) => assert_eq!(error.file(), "art/a.glb"),
            }
        }
    }
}
