//! Instances and overrides in files.

use windback_ecs::{Entity, World};
use windback_math::{Transform, Vec3};
use windback_scene::{Aspects, Inactive, Node, Scene, Transforms, Tree};

use crate::fixture::{Health, Picture, Probe, ids, project, start, tick};

const LAMP: (&str, &str) = (
    "parts/lamp.scene.ron",
    r#"root: "post", resources: {"glow": Picture(path: "../art/glow.png")}, nodes: [
        (id: "post", components: {"Transform": (translation: (0, 1, 0), scale: (2, 2, 2))},
            aspects: {"Probe": (deed: Ping)}),
        (id: "bulb", components: {
            "Transform": (translation: (0, 3, 0)),
            "Health": (points: 5, allies: ["post", "shade"], icon: "glow"),
        }, aspects: {"Probe": ()}),
        (id: "shade", parent: "bulb"),
        (id: "tassel", parent: "shade"),
    ], connections: [(from: "post", signal: "ping", to: "bulb", handler: "Probe.hear")]"#,
);

const STREET: (&str, &str) = (
    "street.scene.ron",
    r#"nodes: [
        (id: "left", instance: "parts/lamp.scene.ron", overrides: {"bulb": {"Health": (points: 6)}}),
        (id: "right", instance: "parts\\..\\parts/lamp.scene.ron"),
    ]"#,
);

fn town(body: &str) -> Result<Scene, String> {
    project(&[("town.scene.ron", body), STREET, LAMP])
}

/// A town of one lamp.
fn lamp(overrides: &str) -> Result<Scene, String> {
    town(&format!(
        r#"nodes: [(id: "lamp", instance: "parts/lamp.scene.ron", overrides: {{{overrides}}})]"#
    ))
}

fn paths(world: &World) -> Vec<String> {
    world.descendants(None).map(|node| world.path_of(node)).collect()
}

fn health<'a>(world: &'a World, id: &str) -> &'a Health {
    world.get(world.find_id(id).unwrap()).unwrap()
}

fn warnings(scene: &Scene) -> Vec<String> {
    scene.warnings().iter().map(ToString::to_string).collect()
}

#[test]
fn an_instance_is_its_prefabs_root_or_else_the_parent_of_its_roots() {
    let world = start(
        &town(
            r#"nodes: [(id: "high", instance: "street.scene.ron",
                components: {"Transform": (translation: (10, 0, 0))})]"#,
        )
        .unwrap(),
    );
    assert_eq!(
        paths(&world)[..5],
        [
            "/high",
            "/high/left",
            "/high/left/bulb",
            "/high/left/bulb/shade",
            "/high/left/bulb/shade/tassel"
        ]
    );
    let [bulb] = ids(&world, ["high/right/bulb"]);
    assert_eq!(world.world_transform(bulb).unwrap().translation, Vec3::new(10.0, 7.0, 0.0).into());
    assert_eq!(world.len(), 9);
}

#[test]
fn references_and_connections_bind_within_each_instance() {
    let mut world = start(&project(&[STREET, LAMP]).unwrap());
    for side in ["left", "right"] {
        let allies = ids(&world, [side, &format!("{side}/shade")]);
        assert_eq!(health(&world, &format!("{side}/bulb")).allies, allies);
    }
    assert!(tick(&mut world).ends_with("tick, /left/bulb heard 7, /right/bulb heard 7"));
}

#[test]
fn the_outer_scene_names_inner_nodes_as_parents_references_and_ends() {
    let mut world = start(
        &town(
            r#"nodes: [
                (id: "moth", parent: "high/left/bulb", aspects: {"Probe": ()},
                    components: {"Health": (allies: ["high/right/shade", "high/right/post"])}),
                (id: "high", instance: "street.scene.ron",
                    overrides: {"left/bulb": {"Health": (allies: ["moth"])}}),
            ], connections: [(from: "high/right", signal: "ping", to: "moth", handler: "Probe.hear")]"#,
        )
        .unwrap(),
    );
    assert_eq!(health(&world, "moth").allies, ids(&world, ["high/right/shade", "high/right"]));
    assert_eq!(health(&world, "high/left/bulb").allies, ids(&world, ["moth"]));
    assert!(tick(&mut world).ends_with("/high/left/bulb/moth heard 7"));
}

#[test]
fn an_override_changes_only_what_it_names_at_any_depth() {
    let world = start(
        &town(
            r#"nodes: [(id: "high", instance: "street.scene.ron", overrides: {
                "left": {"Transform": (translation: (x: 4))},
                "left/bulb": {"Health": (allies: {"1": "high/left/tassel"})},
                "right/bulb": {"Health": (points: 0), "name": "dud", "active": false},
            })]"#,
        )
        .unwrap(),
    );
    let [left, tassel, dud] = ids(&world, ["high/left", "high/left/tassel", "high/right/bulb"]);
    let expected = Transform::from_xyz(4.0, 1.0, 0.0).with_scale(Vec3::splat(2.0));
    assert_eq!(world.get(left), Some(&expected));
    let bulb = health(&world, "high/left/bulb");
    assert_eq!((bulb.points, &bulb.allies[..]), (6, &[left, tassel][..]));
    assert_eq!(health(&world, "high/right/bulb").points, 0);
    assert_eq!(world.get::<Node>(dud).unwrap().name(), "dud");
    assert!(world.has::<Inactive>(world.children(dud)[0]));
}

#[test]
fn a_map_is_overridden_key_by_key() {
    let clock = r#"root: "c", nodes: [(id: "c", components: {"Timers":
        {"hour": (ticks: 60, repeat: true), "alarm": (ticks: 5), "snooze": (ticks: 9)}})]"#;
    let room = r#"nodes: [(id: "c", instance: "clock.scene.ron", components: {"Timers":
        {"hour": (ticks: 30), "-alarm": (), "chime": (ticks: 2)}})]"#;
    let world = start(&project(&[("room.scene.ron", room), ("clock.scene.ron", clock)]).unwrap());
    let timers = world.get::<windback_scene::Timers>(ids(&world, ["c"])[0]).unwrap();
    assert_eq!(
        timers.iter().map(|(name, it)| (name, it.ticks, it.repeat)).collect::<Vec<_>>(),
        [("chime", 2, false), ("hour", 30, true), ("snooze", 9, false)]
    );
}

#[test]
fn components_aspects_and_children_can_be_added_and_removed() {
    let scene = lamp(
        r#""shade": None, "bulb": {"-Probe": (), "+Armour": ()}, "post": {"+Health": (points: 2)}"#,
    );
    let mut world = start(scene.as_ref().unwrap());
    assert_eq!(paths(&world), ["/lamp", "/lamp/bulb"]);
    let [lamp, bulb] = ids(&world, ["lamp", "lamp/bulb"]);
    assert_eq!(health(&world, "lamp/bulb").allies, [lamp, Entity::NONE]);
    assert_eq!(health(&world, "lamp").points, 2);
    assert!(world.aspect::<Probe>(bulb).is_err() && world.has::<crate::fixture::Armour>(bulb));
    assert!(!world.disconnect(lamp, crate::fixture::PING, bulb, "Probe.hear"));
    assert_eq!(scene.unwrap().warnings(), []);
}

#[test]
fn a_changed_prefab_reaches_what_its_instances_have_not_overridden() {
    let changed = LAMP.1.replace("points: 5", "points: 50");
    let world = start(&project(&[STREET, (LAMP.0, &changed)]).unwrap());
    assert_eq!(["left/bulb", "right/bulb"].map(|id| health(&world, id).points), [6, 50]);
}

#[test]
fn an_orphaned_override_is_flagged_with_its_place_and_the_rest_loads() {
    let scene = town(
        r#"nodes: [(id: "lamp", instance: "parts/lamp.scene.ron", overrides: {
"blub": {"Health": (points: 1)},
"shade": {"Health": (points: 1), "-Probe": ()},
"bulb": {"Health": (points: 9, allies: {"2": "lamp"})},
}),
(id: "moth", parent: "lamp/flame")]"#,
    )
    .unwrap();
    let expected = [
        r#"2:1: this override is orphaned: "blub" is not a node of parts/lamp.scene.ron; did you mean "bulb"?"#,
        r#"3:11: this override is orphaned: "lamp/shade" has no Health; to add one, write "+Health""#,
        r#"3:34: this override is orphaned: "lamp/shade" has no Probe"#,
        "4:41: this override is orphaned: the list of 2 has no item 2",
        r#"6:22: this node has lost its parent, and goes under "lamp": "lamp/flame" is not the id of a node in this file; did you mean "lamp/shade"?"#,
    ];
    assert_eq!(warnings(&scene), expected.map(|line| format!("town.scene.ron:{line}")));
    let world = start(&scene);
    assert_eq!(health(&world, "lamp/bulb").points, 9);
    assert_eq!(paths(&world).last().unwrap(), "/lamp/moth");
    assert!(!world.has::<Health>(ids(&world, ["lamp/shade"])[0]));
}

#[test]
fn a_wrong_override_is_an_error() {
    let error = |overrides| lamp(overrides).unwrap_err().split_once(": ").unwrap().1.to_owned();
    let cases = [
        (
            r#""bulb": {"Helth": ()}"#,
            r#""Helth" is not a component or an aspect; did you mean "Health"?"#,
        ),
        (
            r#""bulb": {"Health": (pionts: 1)}"#,
            r#""pionts" is not a field of Health; did you mean "points"?"#,
        ),
        (r#""bulb": {"Health": (), "-Health": ()}"#, "Health is given twice, under two names"),
        (r#""bulb": {"-Transform": ()}"#, "every node has a Transform"),
        (
            r#""bulb": {"+Armour": (), "-Health": ()}"#,
            r#""lamp/bulb" has no Health, which its Armour needs"#,
        ),
        (
            r#""post": None"#,
            "this is the prefab's root, which cannot be removed; remove the instance",
        ),
    ];
    cases.into_iter().for_each(|(overrides, expected)| assert_eq!(error(overrides), expected));
}

#[test]
fn a_variant_can_take_the_place_of_its_base() {
    let variant = r#"root: "base", nodes: [
        (id: "base", instance: "parts/lamp.scene.ron", overrides: {"bulb": {"Health": (points: 8)}}),
        (id: "sign")]"#;
    let scene = r#"nodes: [(id: "a", instance: "v.scene.ron", overrides: {"tassel": None})]"#;
    let files = |variant| project(&[("town.scene.ron", scene), ("v.scene.ron", variant), LAMP]);
    let world = start(&files(variant).unwrap());
    assert_eq!(paths(&world), ["/a", "/a/bulb", "/a/bulb/shade", "/a/sign"]);
    assert_eq!(health(&world, "a/bulb").points, 8);
    let error = files(&variant.replace("sign", "shade")).unwrap_err();
    assert!(error.ends_with(r#"have a node "shade"; rename one"#), "{error}");
}

#[test]
fn a_prefabs_resources_and_paths_are_its_own() {
    let scene = town(
        r#"resources: {"glow": Picture(path: "glow.png")}, nodes: [
            (id: "sun", components: {"Health": (icon: "glow")}),
            (id: "high", instance: "street.scene.ron",
                overrides: {"left/bulb": {"Health": (icon: "glow")}}),
        ]"#,
    )
    .unwrap();
    let described = scene.resources().iter().map(|resource| {
        (&*resource.name, resource.description().downcast::<Picture>().unwrap().path)
    });
    assert_eq!(
        described.collect::<Vec<_>>(),
        [("parts/lamp.scene.ron#glow", "art/glow.png".into()), ("glow", "glow.png".into())]
    );
    let world = start(&scene);
    assert_eq!(
        ["sun", "high/left/bulb", "high/right/bulb"].map(|id| health(&world, id)
            .icon
            .as_ref()
            .unwrap()
            .name()),
        ["glow", "glow", "parts/lamp.scene.ron#glow"]
    );
    assert_eq!(scene.files(), ["street.scene.ron", "parts/lamp.scene.ron"]);
}

#[test]
fn an_error_in_a_prefab_is_given_once_in_its_own_file() {
    let broken = LAMP.1.replace("points: 5", "points: -5");
    assert_eq!(
        project(&[STREET, (LAMP.0, &broken)]).unwrap_err(),
        "parts/lamp.scene.ron:6:32: points must be at least 0, not -5"
    );
}

#[test]
fn a_missing_prefab_is_one_error_however_much_refers_into_it() {
    let scene = r#"nodes: [(id: "a", instance: "gone.scene.ron", overrides: {"b": None}),
        (id: "c", parent: "a/b", components: {"Health": (allies: ["a/b"])}, aspects: {"Probe": ()})],
        connections: [(from: "a", signal: "ping", to: "c", handler: "Probe.hear")]"#;
    assert_eq!(town(scene).unwrap_err(), "town.scene.ron:1:41: gone.scene.ron is not there");
}

fn holding(inner: &str, count: usize) -> String {
    let nodes = (0..count).map(|index| format!(r#"(id: "n{index}", instance: "{inner}"),"#));
    format!("nodes: [{}]", nodes.collect::<String>())
}

#[test]
fn a_cycle_is_an_error_that_shows_the_chain() {
    let [a, b, c] = ["x/b", "../c", "./x/b"].map(|inner| holding(inner, 1));
    assert_eq!(
        project(&[("a", &a), ("x/b", &b), ("c", &c)]).unwrap_err(),
        "c:1:42: a prefab cannot contain itself: x/b -> c -> x/b"
    );
    assert_eq!(
        project(&[("a", &holding("a", 1))]).unwrap_err(),
        "a:1:42: a prefab cannot contain itself: a -> a"
    );
}

/// Files named from "0" up, each with `count` instances of the next.
fn tower(floors: usize, count: usize, last: &str) -> Result<Scene, String> {
    let floor =
        |at: usize| if at < floors { holding(&(at + 1).to_string(), count) } else { last.into() };
    let files: Vec<_> = (0..=floors).map(|at| (at.to_string(), floor(at))).collect();
    project(&files.iter().map(|(path, body)| (&**path, &**body)).collect::<Vec<_>>())
}

#[test]
fn expansion_past_a_limit_is_refused_before_anything_is_expanded() {
    // The innermost file is wrong, and would be complained of if it were reached.
    let wrong = r#"nodes: [(id: "a", components: {"Nonsense": ()})]"#;
    let error = tower(30, 10, wrong).unwrap_err();
    assert!(error.ends_with("passes the limit of 1000000 nodes, counting those in instances"));
    assert!(error.starts_with("24:1:") && error.lines().count() == 1, "{error}");

    let heavy = format!("{wrong} /* {} */", "x".repeat(200_000));
    assert!(
        tower(4, 10, &heavy).unwrap_err().ends_with("limit of 1 GiB, with instances written out")
    );

    assert_eq!(start(&tower(Scene::MAX_NESTING, 1, "").unwrap()).len(), Scene::MAX_NESTING);
    assert!(tower(Scene::MAX_NESTING + 1, 1, "").unwrap_err().ends_with("limit of 32 deep"));
}

#[test]
fn an_instances_own_parts_lie_over_an_override_of_its_root() {
    let scene = town(
        r#"nodes: [(id: "lamp", instance: "parts/lamp.scene.ron",
            components: {"Transform": (translation: (x: 4))},
            overrides: {"post": {"Transform": (translation: (x: 9, z: 5))}})]"#,
    );
    let world = start(&scene.unwrap());
    let [lamp] = ids(&world, ["lamp"]);
    assert_eq!(world.get::<Transform>(lamp).unwrap().translation, Vec3::new(4.0, 1.0, 5.0));
}
