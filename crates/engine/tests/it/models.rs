//! Models that are instanced as trees of nodes.

use std::f32::consts::PI;
use std::sync::Arc;

use serde_json::{Value, json};
use windback::content::ColorSpace;
use windback::prelude::*;
use windback::testing::Exactness;

use crate::fixture::{assert_near, node, part, position, steps};
use crate::loading::Disk;
use crate::pictures::{Shot, stage};

/// Two triangles that face +Z.
fn square(half: f32) -> Vec<u8> {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    corners.iter().flat_map(|(x, y)| [x * half, y * half, 0.0]).flat_map(f32::to_le_bytes).collect()
}

fn png([r, g, b]: [u8; 3]) -> Vec<u8> {
    Image::from_fn(1, 1, ColorSpace::Srgb, |_, _| [r, g, b, 255]).to_png()
}

/// A post with a glowing board on each side, one of them mirrored, a lamp and a camera.
fn sign() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "nodes": [
            {"name": "post", "children": [1, 2, 3], "camera": 0},
            {"name": "left", "mesh": 0, "translation": [-1, 0, 0], "scale": [-1, 1, 1]},
            {"name": "right \"é\"", "mesh": 0, "translation": [1, 0, 0]},
            {"name": "lamp", "translation": [0, 2, 0],
                "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 2}]}},
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0},
            "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "paint.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 6}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "buffers": [{"uri": "sign.bin", "byteLength": 72}],
    })
}

fn disk(scene: &str) -> Disk {
    let disk = Disk::default();
    disk.scene("a.scene.ron", scene)
        .write("models/sign.gltf", sign().to_string())
        .write("models/sign.bin", square(0.25))
        .write("models/paint.png", png([255, 0, 0]));
    disk
}

const TWO: &str = r#"
    (id: "a", instance: "models/sign.gltf", components: {"Transform": (translation: (-2, 0, 0))}),
    (id: "b", instance: "models/sign.gltf", components: {"Transform": (translation: (2, 0, 0))},
        overrides: {"lamp": {"PointLight": (range: 3)}, "left": {"+Collider": ()}}),"#;

fn reload(game: &mut Game, disk: &Disk, path: &str, bytes: impl Into<Vec<u8>>) {
    disk.write(path, bytes);
    game.reload([path]);
    steps(game, 2);
}

#[test]
fn an_instance_has_the_models_nodes_and_shares_its_meshes() {
    let mut game = disk(&format!("nodes: [{TWO}]")).app().build().unwrap();
    steps(&mut game, 1);
    assert_near(position(&game, "a/left"), [-3.0, 0.0, 0.0], 0.0);
    assert_near(position(&game, "b/right \"é\""), [3.0, 0.0, 0.0], 0.0);
    let lamp = part::<PointLight>(&mut game, "b/lamp");
    assert_eq!((lamp.intensity, lamp.range), (8.0 * PI, 3.0));
    assert_eq!(part::<Camera>(&mut game, "a/post.camera").near, 0.25);

    let resources = game.simulation().singleton::<Resources>().unwrap().clone();
    let whole = resources.get(&Ref::<Model>::new("models/sign.gltf#file")).unwrap();
    for id in ["a/left", "b/right \"é\""] {
        let Shape::Mesh { source } = part(&mut game, id) else { panic!("{id} has no mesh") };
        assert!(Arc::ptr_eq(&resources.get(source).unwrap().parts[0].mesh, &whole.parts[0].mesh));
    }
    let ray = Ray::new(Vec3::new(1.0, 0.1, 5.0), Vec3::NEG_Z);
    let hit = game.simulation().spatial().cast_ray(ray, 9.0, |_| true).unwrap();
    assert_near(hit.point, [1.0, 0.1, 0.0], 1e-5);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn instances_and_the_whole_model_are_drawn_alike_by_the_scenes_own_camera() {
    let whole = |x: i32| {
        format!(
            r#"(id: "{x}", components: {{"Transform": (translation: ({x}, 0, 0)), "Shape": Mesh(source: "sign"), "Renderer": ()}}),"#
        )
    };
    let shots = [TWO.to_owned(), whole(-2) + &whole(2)].map(|nodes| {
        let scene = stage(r#""sign": File(path: "models/sign.gltf")"#, &nodes);
        Shot::take(disk(&scene).app(), "gl", |game| steps(game, 1))
    });
    for shot in &shots {
        assert_eq!(shot.along(&[-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0]), "r . r . r . r");
    }
}

#[test]
fn a_camera_with_no_far_plane_sees_a_thousand_kilometres() {
    let nodes = r#"
        (id: "a", instance: "models/sign.gltf", overrides: {"post.camera": {"active": true}}),
        (id: "sky", components: {"Sky": (intensity: 0, sun: false)}),
        (id: "moon", components: {"Transform": (translation: (0, 0, -1e6)),
            "Shape": Sphere(radius: 1e5), "Renderer": (material: "green")})"#;
    let scene = format!(
        r##"resources: {{"green": Material(shading: Unlit, color: "#0f0")}}, nodes: [{nodes}]"##
    );
    for backend in ["gl", "vulkan"] {
        let shot = Shot::take(disk(&scene).app(), backend, |game| steps(game, 1));
        assert_eq!(shot.along(&[0.0, 3.0]), "g .", "{backend}");
    }
}

#[test]
fn the_picture_follows_a_saved_buffer_and_texture() {
    let disk = disk(&stage("", TWO));
    let shot = Shot::take(disk.app(), "gl", |game| {
        steps(game, 1);
        reload(game, &disk, "models/sign.bin", square(0.75));
        reload(game, &disk, "models/paint.png", png([0, 255, 0]));
        assert_eq!(game.faults(), [""; 0]);
        reload(game, &disk, "models/paint.png", "half written");
        assert_eq!(game.faults().len(), 1, "{:?}", game.faults());
    });
    assert_eq!(shot.along(&[1.0, 1.5, 2.0]), "g g .");
}

#[test]
fn a_saved_model_changes_its_instances_unless_it_is_broken() {
    let disk = disk(&format!("nodes: [{TWO}]"));
    let mut game = disk.app().build().unwrap();
    let lamp = node(&game, "b/lamp");
    let mut json = sign();
    json["nodes"][1]["name"] = "west".into();
    json["nodes"][3]["translation"] = json!([0, 5, 0]);
    json["extensionsUsed"] = json!(["KHR_materials_sheen"]);
    reload(&mut game, &disk, "models/sign.gltf", json.to_string());
    assert_eq!(game.faults(), [""; 0]);
    json["nodes"][3]["mesh"] = 7.into();
    reload(&mut game, &disk, "models/sign.gltf", json.to_string());
    let faults = game.faults();
    assert!(matches!(faults, [only] if only.contains("sign.gltf: nodes[3].mesh")), "{faults:?}");

    assert_eq!((game.simulation().find_id("a/left"), node(&game, "b/lamp")), (None, lamp));
    assert_near(position(&game, "a/west"), [-3.0, 0.0, 0.0], 0.0);
    assert_near(position(&game, "b/lamp"), [2.0, 5.0, 0.0], 0.0);
    assert_eq!(part::<PointLight>(&mut game, "b/lamp").range, 3.0);
}

/// Puts up a sign in every tenth tick.
#[derive(Reflect, Clone, Default)]
struct Planter {
    sign: Ref<Prefab>,
    ticks: u32,
}

impl Aspect for Planter {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.ticks += 1;
        if self.ticks.is_multiple_of(10) {
            cx.spawn(&self.sign, Transform::from_xyz(0.0, self.ticks as f32, 0.0))?;
        }
        Ok(())
    }
}

#[test]
fn models_that_code_spawns_replay_rewind_and_save() {
    let planter = r#"(id: "planter", aspects: {"Planter": (sign: "models/sign.gltf")})"#;
    let disk = disk(&format!("nodes: [{TWO} {planter}]"));
    let app = move || {
        let mut app = disk.app();
        app.aspect::<Planter>();
        app
    };
    let mut game = app().build().unwrap();
    steps(&mut game, 25);
    assert_eq!(game.simulation().read::<&PointLight>().iter().count(), 4);
    Exactness::new(app).ticks(30).check().unwrap();
}

#[test]
fn a_broken_model_is_reported_at_its_instance_and_an_obj_is_one_node() {
    let disk = disk(r#"nodes: [(id: "a", instance: "b.obj"), (id: "b", instance: "gone.glb")]"#);
    disk.write("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    let error = disk.app().build().err().unwrap().to_string();
    assert!(error.starts_with("a.scene.ron:1:") && error.ends_with("does not exist"), "{error}");
    disk.scene("a.scene.ron", r#"nodes: [(id: "a", instance: "b.obj")]"#);
    assert!(matches!(part(&mut disk.app().build().unwrap(), "a"), Shape::Mesh { .. }));
}
