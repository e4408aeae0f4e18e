use std::sync::Arc;

use windback_ecs::World;
use windback_reflect::Reflect;
use windback_scene::{Scene, Tree, Types};

use crate::fixture::{Health, Picture, ids, load, scene, types, world};

fn errors(text: &str) -> String {
    Scene::parse(&types(), "a.scene.ron", text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn json_gives_the_same_world_as_ron() {
    let ron = load(
        r#"singletons: {"Health": (points: 1)}, nodes: [
        (id: "a", components: {"Transform": (translation: (1, 2, 3)), "Life": (allies: ["b"])}),
        (id: "b", parent: "a", active: false, aspects: {"Probe": (deed: Call("a"))}),
    ]"#,
    );
    let text = r#"{"format": 1, "singletons": {"Health": {"points": 1}}, "nodes": [
        {"id": "a", "parent": null, "components": {"Health": {"allies": ["b"]}, "Transform": {"translation": [1, 2, 3]}}},
        {"id": "b", "parent": "a", "active": false, "aspects": {"Probe": {"deed": {"Call": "a"}}}}
    ]}"#;
    let mut json = world();
    Scene::parse(&types(), "a.scene.json", text.as_bytes()).unwrap().spawn(&mut json, None);
    windback_scene::Aspects::settle(&mut json);
    assert_eq!(types().hash(&json), types().hash(&ron));
    let [a, b] = ids(&json, ["a", "b"]);
    assert_eq!(
        (&json.get::<Health>(a).unwrap().allies[..], json.singleton::<Health>().unwrap().points),
        (&[b][..], 1)
    );
}

#[test]
fn each_spawn_of_a_scene_refers_to_its_own_nodes() {
    let (scene, mut world) = (
        scene(r#"nodes: [(id: "a", components: {"Health": (allies: ["b"])}), (id: "b")]"#),
        world(),
    );
    for _ in 0..2 {
        let nodes = scene.spawn(&mut world, None);
        assert_eq!(world.get::<Health>(nodes[0]).unwrap().allies, [nodes[1]]);
    }
}

#[test]
fn resources_are_listed_with_paths_from_the_scenes_folder() {
    let scene = scene(
        r#"resources: {"heart": Picture(path: "icons\\heart.png")},
        nodes: [(id: "a", components: {"Health": (icon: "heart"), "Camera": (anything: 1)})]"#,
    );
    let [heart] = scene.resources() else { panic!("expected one resource") };
    assert_eq!(
        (&*heart.name, heart.description().downcast()),
        ("heart", Some(Picture { path: "levels/icons/heart.png".into() }))
    );
    let [used] = scene.resource_uses() else { panic!("expected one use") };
    assert_eq!(
        (used.reference.name(), used.target, used.location.line),
        ("heart", std::any::type_name::<Picture>(), 2)
    );
}

#[test]
fn every_error_is_given_with_its_place_in_the_order_of_the_file() {
    let text = r#"(format: 1, resources: {"x": Pictrue()}, nodes: [
(id: "a", components: {"Helth": (), "Transform": (translation: (1, 2))}),
(id: "a", colour: 1),
(id: "b", parent: "c", components: {"Probe": ()}),
(id: "c", parent: "b", components: {"Health": (points: -1, allies: ["bb", "show"])}),
(id: "d/e", parent: "nobody", components: {"Armour": ()}),
(name: "f"),
(id: "show", presentation: true, components: {"Health": (), "Life": ()}),
(id: "g", instance: "lamp.scene.ron"),
], connections: [
(from: "a", signal: "ping", to: "b", handler: "Probe.hear"),
(from: "a"),
])"#;
    let expected = [
        r#"1:30: "Pictrue" is not a kind of resource; did you mean "Picture"?"#,
        r#"2:24: "Helth" is not a component; did you mean "Health"?"#,
        "2:64: expected Vec3 as (x, y, z), found (1, 2)",
        r#"3:6: the id "a" is already used on line 2"#,
        r#"3:11: "colour" is not a field of a node; the choices are: id, name, parent, active, presentation, instance, components, aspects, overrides"#,
        r#"4:19: a node cannot be below itself: "b" is under "c" is under "b""#,
        r#"4:37: "Probe" is an aspect, not a component"#,
        "5:56: points must be at least 0, not -1",
        r#"5:69: "bb" is not the id of a node in this file; did you mean "b"?"#,
        r#"5:75: "show" is a presentation node, which the simulation may not depend on"#,
        r#"6:6: "d/e" cannot name a node: a name is not empty, "." or "..", and has no "/""#,
        r#"6:21: "nobody" is not the id of a node in this file; the choices are: a, b, c, d/e, show, g"#,
        r#"6:44: "d/e" has no Health, which its Armour needs"#,
        r#"7:1: a node needs an id, as in (id: "lamp")"#,
        "8:61: Health is given twice, under two names",
        "9:21: Scene::parse reads no files; use Scene::parse_with",
        r#"11:21: "ping" is not a signal of "a""#,
        r#"11:47: "b" has no Probe"#,
        "12:1: a connection needs all of: from, signal, to, handler",
    ];
    assert_eq!(
        errors(text).lines().collect::<Vec<_>>(),
        expected.map(|line| format!("a.scene.ron:{line}"))
    );
}

#[test]
fn a_file_of_no_version_or_a_newer_one_is_refused_for_that_alone() {
    assert_eq!(errors("(nodes: [()])"), r#"a.scene.ron:1:1: a scene must say "format: 1""#);
    assert_eq!(
        errors("(format: 2, layers: [])"),
        "a.scene.ron:1:10: this scene has format 2, and this version of Windback reads up to 1; use a newer one"
    );
}

#[test]
fn a_games_type_hides_the_engines_which_keeps_its_qualified_name() {
    #[derive(Reflect, Clone, Default)]
    struct Transform {
        into: String,
    }
    let mut types = Types::new();
    types.component::<Transform>();
    let text = br#"(format: 1, nodes: [(id: "a", components: {"Transform": (into: "wolf"), "windback.Transform": (scale: (2, 2, 2))})])"#;
    let mut world = World::new();
    Scene::parse(&Arc::new(types), "a.scene.ron", text).unwrap().spawn(&mut world, None);
    let node = world.find_id("a").unwrap();
    assert_eq!(world.get::<Transform>(node).unwrap().into, "wolf");
    assert_eq!(world.get::<windback_math::Transform>(node).unwrap().scale.x, 2.0);
}
