use windback::prelude::*;

use crate::fixture::{FLOOR, app, assert_near, node, part, position, start, steps};

const BALL: &str = r#"(id: "ball", components: {"Transform": (translation: (0, 2, 0)), "Shape": Sphere(), "Collider": (), "Body": (mass: 2)}"#;

#[test]
fn a_body_falls_under_the_scenes_gravity_and_its_components_say_so() {
    let mut game = app(&format!(
        r#"singletons: {{"PhysicsSettings": (gravity: (0, -2, 0))}}, nodes: [{BALL})]"#
    ))
    .build()
    .unwrap();
    steps(&mut game, 60);
    assert_near(position(&game, "ball"), [0.0, 1.0, 0.0], 0.01);
    assert_near(part::<Body>(&mut game, "ball").velocity, [0.0, -2.0, 0.0], 1e-3);
}

#[test]
fn writes_to_transform_body_shape_and_scale_reach_physics() {
    let mut game = start(&format!("{FLOOR}, {BALL})"));
    steps(&mut game, 90);
    assert_near(position(&game, "ball"), [0.0, 0.5, 0.0], 0.01);

    part::<Transform>(&mut game, "ball").translation = Vec3::new(5.0, 50.0, 0.0);
    part::<Body>(&mut game, "ball").velocity = Vec3::new(1.0, 9.81 / 2.0, 0.0);
    steps(&mut game, 60);
    assert_near(position(&game, "ball"), [6.0, 50.0, 0.0], 0.03);

    *part(&mut game, "ball") = Transform::from_xyz(0.0, 3.0, 0.0).with_scale(Vec3::splat(2.0));
    *part(&mut game, "ball") = Body::dynamic();
    steps(&mut game, 90);
    assert_near(position(&game, "ball"), [0.0, 1.0, 0.0], 0.01);

    *part(&mut game, "ball") = Shape::Sphere { radius: 0.1 };
    steps(&mut game, 90);
    assert_near(position(&game, "ball"), [0.0, 0.2, 0.0], 0.01);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_floor_stops_holding_when_it_is_switched_off_destroyed_or_loses_its_collider() {
    let removals: [fn(&mut World, Entity); 3] = [
        |world, floor| world.set_active(floor, false).unwrap(),
        |world, floor| world.destroy(floor).unwrap(),
        |world, floor| _ = world.remove::<Collider>(floor),
    ];
    for remove in removals {
        let mut game = start(&format!("{FLOOR}, {BALL})"));
        steps(&mut game, 90);
        let floor = node(&game, "floor");
        remove(game.simulation_mut(), floor);
        steps(&mut game, 60);
        assert_near(position(&game, "ball"), [0.0, 0.5 - 9.81 / 2.0, 0.0], 0.1);
        assert_eq!(game.simulation().singleton::<Physics>().unwrap().world().len(), 1);
    }
}

#[test]
fn a_body_under_a_turned_scaled_and_falling_parent_moves_in_world_space() {
    let mut game = start(
        r#"(id: "child", parent: "parent", components: {"Transform": (translation: (1, 0, 0)), "Body": (gravity_scale: 0, velocity: (1, 0, 0))}),
        (id: "parent", components: {"Transform": (rotation: (yaw: 90), scale: (2, 2, 2)), "Body": (angular_velocity: (1, 2, 0))})"#,
    );
    steps(&mut game, 60);
    assert_near(position(&game, "child"), [1.0, 0.0, -2.0], 1e-3);
}

#[test]
fn a_collider_follows_the_body_that_it_is_under() {
    let mut game = start(
        r#"(id: "crane", components: {"Body": (kind: Kinematic, velocity: (0, 1, 0))}),
        (id: "hook", parent: "crane", components: {"Shape": Box(size: (4, 1, 4)), "Collider": (), "Body": (kind: Kinematic)}),
        (id: "load", components: {"Transform": (translation: (0, 1, 0)), "Shape": Box(), "Collider": (), "Body": ()})"#,
    );
    steps(&mut game, 120);
    assert_near(position(&game, "hook"), [0.0, 2.0, 0.0], 1e-3);
    assert_near(position(&game, "load"), [0.0, 3.0, 0.0], 0.03);
}

#[test]
fn a_kinematic_body_that_is_moved_carries_its_load_and_one_that_is_teleported_does_not() {
    let mut game = start(
        r#"(id: "cart", components: {"Shape": Box(size: (4, 1, 4)), "Collider": (friction: 1), "Body": (kind: Kinematic)}),
        (id: "load", components: {"Transform": (translation: (0, 1, 0)), "Shape": Box(), "Collider": (friction: 1), "Body": ()})"#,
    );
    for _ in 0..120 {
        part::<Transform>(&mut game, "cart").translation.x += 0.5 / 60.0;
        steps(&mut game, 1);
    }
    steps(&mut game, 30);
    assert_near(position(&game, "cart"), [1.0, 0.0, 0.0], 1e-4);
    assert_near(position(&game, "load"), [1.0, 1.0, 0.0], 0.03);
    let (cart, before) = (node(&game, "cart"), position(&game, "load"));
    game.simulation_mut().teleport(cart, Transform::IDENTITY).unwrap();
    steps(&mut game, 30);
    assert_near(position(&game, "load"), before.into(), 0.005);
}

#[derive(Reflect, Clone, Default)]
struct Ear {
    heard: Vec<(Entity, Vec3, f32)>,
}

impl Aspect for Ear {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("hear", |ear, _, contact: &Contact| {
            ear.heard.push((contact.other, contact.normal, contact.impulse));
            Ok(())
        });
    }
}

#[test]
fn collisions_are_signals_that_also_end_when_the_other_side_goes() {
    let connect =
        |signal| format!(r#"(from: "ball", signal: "{signal}", to: "ball", handler: "Ear.hear")"#);
    let scene = format!(
        r#"nodes: [{FLOOR}, {BALL}, aspects: {{"Ear": ()}})], connections: [{}, {}]"#,
        connect("collision_started"),
        connect("collision_ended")
    );
    let mut game = app(&scene).aspect::<Ear>().build().unwrap();
    let (floor, ball) = (node(&game, "floor"), node(&game, "ball"));
    steps(&mut game, 90);
    game.simulation_mut().destroy(floor).unwrap();
    steps(&mut game, 2);
    let heard = &game.simulation().aspect::<Ear>(ball).unwrap().heard;
    let [(other, normal, impulse), (ended, ..)] = heard[..] else { panic!("{heard:?}") };
    assert_eq!([other, ended], [floor; 2]);
    assert_near(normal, [0.0, 1.0, 0.0], 1e-4);
    let momentum = 2.0 * (2.0 * 9.81 * 1.5f32).sqrt();
    assert!((impulse - momentum).abs() < 0.05 * momentum, "{impulse} is not {momentum}");
}

#[test]
fn a_snapshot_has_the_physics_too() {
    let mut game = start(&format!("{FLOOR}, {BALL})"));
    part::<Body>(&mut game, "ball").angular_velocity = Vec3::X * 9.0;
    steps(&mut game, 35);
    let snapshot = game.simulation().snapshot().unwrap();
    let ends = [(); 2].map(|()| {
        steps(&mut game, 60);
        let end = (game.hash(), position(&game, "ball"));
        game.simulation_mut().restore(&snapshot);
        end
    });
    assert!(ends[0] == ends[1] && ends[0].1.z > 0.5);
}

#[test]
fn a_collider_that_cannot_work_is_an_error_at_its_line() {
    let scene = r#"resources: {"m": Material()}, nodes: [
        (id: "a", components: {"Collider": ()}),
        (id: "b", components: {"Collider": (), "Shape": Sphere(radius: 0)}),
        (id: "c", components: {"Body": (mass: -1)}),
        (id: "d", components: {"Renderer": (), "Shape": Mesh(source: "m")}),
    ]"#;
    let error = app(scene).build().unwrap_err().to_string();
    let expected =
        [(2, "has no Shape"), (3, "radius"), (4, "mass must be at least 0"), (5, "Material")];
    assert_eq!(error.lines().count(), expected.len(), "{error}");
    for (found, (line, cause)) in error.lines().zip(expected) {
        assert!(
            found.starts_with(&format!("a.scene.ron:{line}:")) && found.contains(cause),
            "{found}"
        );
    }
}

#[test]
fn a_bad_value_from_code_is_reported_by_node_while_the_rest_go_on() {
    let mut game = start(&format!(r#"{FLOOR}, {BALL}), (id: "odd", components: {{"Body": ()}})"#));
    part::<Body>(&mut game, "odd").velocity.x = f32::NAN;
    steps(&mut game, 90);
    assert!(
        matches!(game.faults(), [only] if only.contains("/odd: ") && only.contains("velocity")),
        "{:?}",
        game.faults()
    );
    assert_near(position(&game, "ball"), [0.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_scene_still_loads_with_a_plugin_left_out() {
    let mut game = app(&format!("nodes: [{BALL})]")).without::<PhysicsPlugin>().build().unwrap();
    steps(&mut game, 10);
    assert_eq!(position(&game, "ball").y, 2.0);
}

#[test]
fn moving_a_kinematic_node_neither_gives_it_a_velocity_nor_takes_its_own_away() {
    let mut game = start(
        r#"(id: "put", components: {"Body": (kind: Kinematic)}),
        (id: "tram", components: {"Body": (kind: Kinematic, velocity: (0, 0, 5))})"#,
    );
    part::<Transform>(&mut game, "put").translation.x = 1.0;
    for _ in 0..30 {
        part::<Transform>(&mut game, "tram").rotate_y(0.01);
        steps(&mut game, 1);
        assert_eq!(part::<Body>(&mut game, "put").velocity, Vec3::ZERO);
    }
    steps(&mut game, 30);
    assert_near(position(&game, "put"), [1.0, 0.0, 0.0], 0.0);
    assert_near(position(&game, "tram"), [0.0, 0.0, 5.0], 1e-3);
}

#[test]
fn a_collider_under_an_uneven_scale_is_as_large_as_it_is_drawn() {
    let mut game = start(&format!(
        r#"{BALL}), (id: "wide", components: {{"Transform": (scale: (4, 1, 1))}}),
        (id: "slab", parent: "wide", components: {{"Transform": (rotation: (roll: 90)), "Shape": Box(), "Collider": ()}})"#
    ));
    steps(&mut game, 90);
    assert_near(position(&game, "ball"), [0.0, 1.0, 0.0], 0.01);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_tree_that_physics_cannot_follow_is_reported_at_the_start() {
    for (parent, child, cause) in [
        (r#""Transform": (scale: (4, 1, 1))"#, r#""Body": ()"#, "uneven scale"),
        (
            r#""Transform": (scale: (4, 1, 1))"#,
            r#""Transform": (rotation: (roll: 45))"#,
            "uneven scale",
        ),
    ] {
        let game = start(&format!(
            r#"(id: "a", components: {{{parent}}}), (id: "b", parent: "a", components: {{"Shape": Box(), "Collider": (), {child}}})"#
        ));
        assert!(
            matches!(game.faults(), [only] if only.contains("/a/b: ") && only.matches(cause).count() == 1),
            "{:?}",
            game.faults()
        );
    }
    let error = app(r#"nodes: [(id: "a", presentation: true, components: {"Body": ()})]"#)
        .build()
        .unwrap_err();
    assert!(error.to_string().ends_with("takes no part in physics"));
}

#[test]
fn a_body_sleeps_in_place_while_its_parent_drives_off_and_wakes_when_it_is_written() {
    let mut game = start(&format!(
        r#"{FLOOR}, (id: "van", components: {{"Body": (kind: Kinematic, velocity: (5, 0, 0))}}), {BALL}, parent: "van")"#
    ));
    steps(&mut game, 300);
    assert_near(position(&game, "ball"), [0.0, 0.5, 0.0], 0.005);
    let physics = game.simulation().singleton::<Physics>().unwrap();
    assert!(physics.world().state(physics.body_of(node(&game, "ball")).unwrap()).unwrap().sleeping);
    part::<Body>(&mut game, "ball").velocity.y = 5.0;
    steps(&mut game, 10);
    assert!(position(&game, "ball").y > 1.0);
}
