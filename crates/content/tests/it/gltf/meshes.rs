use std::sync::Arc;

use serde_json::json;
use windback_content::{MemorySource, Model, Shading, Topology};
use windback_math::{Vec2, Vec3, Vec4};

use super::{BYTE, FLOAT, File, TRIANGLE, UNSIGNED_BYTE, UNSIGNED_SHORT, assert_at, bytes_of};

#[test]
fn each_mode_is_listed_as_the_specification_says() {
    let on_x: Vec<_> = (0..6).flat_map(|x| [x as f32, (x % 2) as f32, 0.0]).collect();
    for (mode, topology, expected) in [
        (0, Topology::Points, &[0, 1, 2, 3, 4, 5][..]),
        (1, Topology::Lines, &[0, 1, 2, 3, 4, 5]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5]),
        (4, Topology::Triangles, &[0, 1, 2, 3, 4, 5]),
        (5, Topology::Triangles, &[0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]),
        (6, Topology::Triangles, &[1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0]),
    ] {
        let mut file = File::new(&on_x);
        file.primitive()["mode"] = mode.into();
        let model = file.load();
        let (mesh, material) = (&model.parts[0].mesh, &model.parts[0].material);
        let found: Vec<_> =
            mesh.indices().iter().map(|&it| mesh.positions()[it as usize].x as i32).collect();
        assert_eq!((mesh.topology(), &*found), (topology, expected), "mode {mode}");
        let is_surface = topology == Topology::Triangles;
        assert_eq!(model.triangle_count(), if is_surface { expected.len() / 3 } else { 0 });
        assert_eq!(material.shading == Shading::Unlit, !is_surface);
        assert_at(model.bounds().max, [5.0, 1.0, 0.0]);
    }
}

#[test]
fn a_buffer_may_be_a_data_uri_or_a_file_of_any_name() {
    let mut file = File::new(&TRIANGLE);
    let base64 =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    for uri in [base64, "d%C3%A9j%C3%A0%20vu.bin", "déjà vu.bin", "../100%25.bin"] {
        file.json["buffers"] = json!([{"byteLength": 36, "uri": uri}]);
        let source = MemorySource::new()
            .with("art/a.gltf", format!("\u{feff}{:#}", file.json))
            .with("art/déjà vu.bin", &*file.bytes)
            .with("100%.bin", &*file.bytes);
        let model = Model::load(&source, "art/a.gltf").unwrap();
        assert_eq!((model.area(), model.warnings.len()), (0.5, 0), "{uri}");
    }
}

#[test]
fn interleaved_and_normalised_attributes_are_read() {
    let mut file = File::new(&TRIANGLE);
    let vertex = [0, 0x80, 0, 0, 0xff, 0xff, 0, 0, 255, 51, 0, 0];
    let view = file.view(&vertex.repeat(3));
    file.json["bufferViews"][view]["byteStride"] = 12.into();
    for (name, kind, component, offset) in [
        ("NORMAL", "VEC3", BYTE, 0),
        ("TEXCOORD_1", "VEC2", UNSIGNED_SHORT, 4),
        ("COLOR_0", "VEC3", UNSIGNED_BYTE, 8),
    ] {
        let accessor = json!({"bufferView": view, "byteOffset": offset, "type": kind,
            "componentType": component, "normalized": true, "count": 3.0});
        file.primitive()["attributes"][name] = file.push("accessors", accessor).into();
    }
    let mesh = file.load().parts.remove(0).mesh;
    assert_eq!(mesh.normals(), [Vec3::NEG_Y; 3]);
    assert_eq!(mesh.second_uvs().unwrap(), [Vec2::X; 3]);
    assert_eq!(mesh.colors().unwrap(), [Vec4::new(1.0, 0.2, 0.0, 1.0); 3]);
}

#[test]
fn sparse_values_lie_over_a_view_or_over_zeros() {
    let mut file = File::new(&TRIANGLE);
    let (places, values) = (file.view(&[2]), file.view(&bytes_of(&[0.0, 7.0, 0.0])));
    let sparse = json!({"count": 1, "values": {"bufferView": values},
        "indices": {"bufferView": places, "componentType": UNSIGNED_BYTE}});
    file.json["accessors"][0]["sparse"] = sparse.clone();
    assert_eq!(file.load().parts[0].mesh.positions(), [Vec3::ZERO, Vec3::X, Vec3::Y * 7.0]);
    file.json["accessors"][0] =
        json!({"type": "VEC3", "componentType": FLOAT, "count": 3, "sparse": sparse});
    assert_eq!(file.load().parts[0].mesh.positions(), [Vec3::ZERO, Vec3::ZERO, Vec3::Y * 7.0]);
}

#[test]
fn missing_normals_are_flat_even_over_a_gentle_bend() {
    let mut file = File::new(&[&TRIANGLE[..], &[-4.0, 0.0, 3.0]].concat());
    file.indices(&[0, 1, 2, 0, 2, 3]);
    let mesh = file.load().parts.remove(0).mesh;
    for (corner, &index) in mesh.indices().iter().enumerate() {
        let face = if corner < 3 { [0.0, 0.0, 1.0] } else { [0.6, 0.0, 0.8] };
        assert_at(mesh.normals()[index as usize], face);
    }
}

#[test]
fn a_primitive_keeps_only_its_own_part_of_a_shared_list() {
    let mut file = File::new(&[&[9.0; 9][..], &TRIANGLE].concat());
    file.attribute("NORMAL", 3, &[0.0, 0.0, 1.0].repeat(6));
    file.indices(&[4, 5, 3]);
    let mesh = file.load().parts.remove(0).mesh;
    assert_eq!(mesh.positions().len(), 3);
    assert_eq!(mesh.triangles().collect::<Vec<_>>(), [[Vec3::X, Vec3::Y, Vec3::ZERO]]);
}

#[test]
fn missing_tangents_follow_the_normal_maps_coordinates() {
    for (set, tangent) in [(0, Vec3::X), (1, Vec3::Y), (2, Vec3::NEG_X)] {
        let mut file = File::new(&TRIANGLE);
        file.attribute("TEXCOORD_0", 2, &[0.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
        file.attribute("TEXCOORD_1", 2, &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
        file.attribute("TEXCOORD_2", 2, &[1.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
        file.json["materials"] = json!([{"normalTexture": {"index": 0, "texCoord": set}}]);
        file.json["textures"] = json!([{}]);
        file.primitive()["material"] = 0.into();
        assert_eq!(file.load().parts[0].mesh.tangents(), [tangent.extend(1.0); 3], "set {set}");
    }
}

#[test]
fn nodes_and_repeated_primitives_share_one_mesh() {
    let mut file = File::new(&TRIANGLE);
    file.push("meshes", file.json["meshes"][0].clone());
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}, {"mesh": 1}]);
    file.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    let model = file.load();
    assert_eq!((model.triangle_count(), model.bounds().max.x), (3, 6.0));
    assert!(model.parts.iter().all(|part| Arc::ptr_eq(&part.mesh, &model.parts[0].mesh)));
}
