use std::f32::consts::{FRAC_1_SQRT_2, PI};

use serde_json::json;
use windback_content::{Beam, Influences, Interpolation, Keys, Lens};
use windback_math::{Mat4, Vec3};

use super::{File, TRIANGLE, UNSIGNED_BYTE, assert_at};

/// About Z.
const QUARTER_TURN: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

#[test]
fn the_chosen_scene_is_drawn_where_its_ancestors_put_it() {
    let mut file = File::new(&TRIANGLE);
    let matrix = Mat4::from_translation(Vec3::X * 10.0) * Mat4::from_scale(Vec3::splat(2.0));
    file.json["nodes"] = json!([
        {"mesh": 0},
        {"mesh": 0, "translation": [0, 1, 0], "rotation": QUARTER_TURN},
        {"matrix": matrix.to_cols_array(), "children": [1]},
    ]);
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [2]}, {"name": "empty"}]);
    file.json["scene"] = 1.into();
    let model = file.load();
    assert_eq!(
        (model.triangle_count(), model.scenes.len(), model.nodes[1].parent),
        (1, 3, Some(2))
    );
    assert_at(model.bounds().min, [8.0, 2.0, 0.0]);
    assert_at(model.bounds().max, [10.0, 4.0, 0.0]);
    crate::assert_near(model.area(), 2.0, 1e-5);
}

#[test]
fn a_mirrored_node_keeps_its_front() {
    let mut file = File::new(&TRIANGLE);
    file.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    let [a, b, c] = file.load().parts[0].triangles().next().unwrap();
    assert_eq!(((b - a).cross(c - a), a + b + c), (Vec3::Z, Vec3::new(-1.0, 1.0, 0.0)));
}

#[test]
fn ids_come_from_names_and_differ() {
    let mut file = File::new(&TRIANGLE);
    file.json["meshes"][0]["name"] = "rock".into();
    let names = ["arm", "arm", "arm.2", "a/b", "..", ""].map(|name| json!({"name": name}));
    names.into_iter().for_each(|node| _ = file.push("nodes", node));
    let ids: Vec<_> = file.load().nodes.into_iter().map(|node| node.id).collect();
    assert_eq!(ids, ["rock", "arm", "arm.3", "arm.2", "a_b", "__", "node6"]);
}

#[test]
fn lights_and_cameras_are_in_the_engines_units() {
    let mut file = File::new(&TRIANGLE);
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [
        {"type": "directional", "intensity": 3},
        {"type": "spot", "intensity": 4, "spot": {"outerConeAngle": 0.5}},
    ]}});
    file.json["cameras"] = json!([
        {"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.5}},
        {"type": "orthographic", "orthographic": {"xmag": 6, "ymag": 3, "znear": 0, "zfar": 9}},
    ]);
    let node = |n: usize| json!({"camera": n, "extensions": {"KHR_lights_punctual": {"light": n}}});
    file.json["nodes"] = json!([node(0), node(1)]);
    let nodes = file.load().nodes;
    let [(sun, eye), (spot, plan)] =
        [0, 1].map(|n| (nodes[n].light.unwrap(), nodes[n].camera.unwrap()));
    assert_eq!((sun.beam, sun.intensity), (Beam::Directional, 3.0));
    assert_eq!(spot.beam, Beam::Spot { inner_angle: 0.0, outer_angle: 0.5 });
    assert_eq!((spot.intensity, spot.reach()), (16.0 * PI, 20.0));
    assert_eq!((eye.lens, eye.near, eye.far), (Lens::Perspective { fov: 0.7 }, 0.5, None));
    assert_eq!((plan.lens, plan.aspect), (Lens::Orthographic { height: 6.0 }, Some(2.0)));
}

#[test]
fn instances_repeat_a_mesh_within_its_node() {
    let mut file = File::new(&TRIANGLE);
    let moves = file.floats(3, &[0.0, 0.0, 1.0, 0.0, 0.0, 4.0]);
    file.json["nodes"][0] = json!({"mesh": 0, "scale": [2, 2, 2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}}});
    let model = file.load();
    assert_eq!((model.triangle_count(), model.bounds().min.z, model.bounds().max.z), (2, 2.0, 8.0));
}

/// A triangle with a morph target, a skin of two joints, and a clip.
pub(super) fn puppet() -> File {
    let mut file = File::new(&TRIANGLE);
    let joints = file.accessor(4, UNSIGNED_BYTE, 3, &[0, 1, 0, 0].repeat(3));
    file.primitive()["attributes"]["JOINTS_0"] = joints.into();
    let weights = [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 3.0, 0.0, 0.0];
    file.attribute("WEIGHTS_0", 4, &weights);
    let swell = file.floats(3, &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    file.primitive()["targets"] = json!([{"POSITION": swell}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.json["meshes"][0]["extras"] = json!({"targetNames": ["swell"]});
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [100, 0, 0], "extras": "any JSON"},
        {"children": [2]},
        {"translation": [0, 0, 5]},
    ]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Z)].map(|it| it.to_cols_array());
    let binds = file.floats(16, binds.as_flattened());
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": binds}]);
    let times = file.floats(1, &[0.5, 1.5]);
    let outputs = [(3, 6), (4, 8), (1, 6)].map(|(width, n)| file.floats(width, &vec![0.5; n]));
    file.json["animations"] = json!([{
        "name": "wave",
        "samplers": [
            {"input": times, "output": outputs[0], "interpolation": "STEP"},
            {"input": times, "output": outputs[1]},
            {"input": times, "output": outputs[2], "interpolation": "CUBICSPLINE"},
        ],
        "channels": [
            {"sampler": 0, "target": {"node": 1, "path": "translation"}},
            {"sampler": 1, "target": {"node": 2, "path": "rotation"}},
            {"sampler": 2, "target": {"node": 0, "path": "weights"}},
            {"sampler": 0, "target": {"path": "pointer"}},
        ],
    }]);
    file
}

#[test]
fn at_rest_a_mesh_is_morphed_and_then_skinned_wherever_its_node_is() {
    let model = puppet().load();
    let (node, expected) = (&model.nodes[0], [[0.0, 0.0, 0.0], [2.0, 0.0, 4.0], [0.0, 1.0, 3.0]]);
    let by_node = node.parts[0].positions().map(|it| node.in_model.transform_point3(it));
    for ((whole, by_node), expected) in model.parts[0].positions().zip(by_node).zip(expected) {
        assert_at(whole, expected);
        assert_at(by_node, expected);
    }
    let unposed = &model.meshes[0].parts[0].mesh;
    assert_eq!(unposed.positions(), [Vec3::ZERO, Vec3::X, Vec3::Y]);
    assert_eq!(unposed.morph_targets()[0].positions[1], Vec3::X * 2.0);
    assert_eq!(model.meshes[0].morph_targets, ["swell"]);
    let strongest_first = Influences { joints: [1, 0, 0, 0], weights: [0.75, 0.25, 0.0, 0.0] };
    assert_eq!(unposed.influences().unwrap()[2], strongest_first);
}

#[test]
fn a_clip_keeps_its_keys_and_how_to_pass_between_them() {
    let clip = puppet().load().clips.remove(0);
    assert_eq!((&*clip.name, clip.duration), ("wave", 1.5));
    let channels: Vec<_> = clip.channels.iter().map(|it| (it.node, it.interpolation)).collect();
    let expected =
        [(1, Interpolation::Step), (2, Interpolation::Linear), (0, Interpolation::Cubic)];
    assert_eq!(channels, expected);
    assert_eq!(*clip.channels[0].times, [0.5, 1.5]);
    assert_eq!(clip.channels[0].keys, Keys::Translation(vec![Vec3::splat(0.5); 2]));
    assert_eq!(clip.channels[2].keys, Keys::Weights(vec![0.5; 6]));
}
