//! Characters, sensors and point gravity on nodes.

use windback::prelude::*;

use crate::fixture::{FLOOR, app, assert_near, node, part, position, start, steps};

const PERSON: &str = r#""Shape": Capsule(radius: 0.4), "Collider": (), "Character": (), "Body": (kind: Kinematic, velocity: (3, 0, 0))"#;

fn physics(game: &Game) -> &Physics {
    game.simulation().singleton().unwrap()
}

#[test]
fn a_character_falls_lands_walks_and_stops_at_a_wall_and_its_components_say_so() {
    let mut game = start(&format!(
        r#"{FLOOR}, (id: "wall", components: {{"Transform": (translation: (5.5, 0, 0)), "Shape": Box(size: (1, 9, 9)), "Collider": ()}}),
        (id: "group", components: {{"Transform": (translation: (0, 3, 0), rotation: (yaw: 90))}}),
        (id: "person", parent: "group", components: {{{PERSON}}})"#
    ));
    let person = node(&game, "person");
    steps(&mut game, 30);
    assert!(!physics(&game).is_grounded(person));
    assert_near(part::<Body>(&mut game, "person").velocity, [3.0, -4.905, 0.0], 1e-3);
    for _ in 0..90 {
        part::<Body>(&mut game, "person").velocity.x = 3.0;
        part::<Transform>(&mut game, "person").rotate_y(0.1);
        steps(&mut game, 1);
    }
    assert_near(position(&game, "person"), [4.59, 0.91, 0.0], 2e-3);
    assert_near(part::<Body>(&mut game, "person").velocity, [0.0; 3], 1e-3);
    let moved = physics(&game).moved(person).unwrap();
    let touched = [moved.ground, moved.wall].map(|it| physics(&game).entity_of(it.unwrap().body));
    assert_eq!(touched, ["floor", "wall"].map(|id| Some(node(&game, id))));
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_character_goes_limp_as_a_dynamic_body_and_gets_up_as_a_kinematic_one() {
    let mut game = start(&format!(
        r#"{FLOOR}, (id: "person", components: {{"Transform": (translation: (0, 1, 0)), {PERSON}}})"#
    ));
    steps(&mut game, 10);
    part::<Body>(&mut game, "person").kind = BodyKind::Dynamic;
    steps(&mut game, 180);
    assert!((position(&game, "person").y - 0.4).abs() < 0.01);
    *part::<Body>(&mut game, "person") = Body::kinematic();
    steps(&mut game, 30);
    assert!((position(&game, "person").y - 0.91).abs() < 0.01);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_character_that_cannot_walk_is_told_why() {
    let error = app(r#"nodes: [(id: "a", components: {"Character": ()})]"#).build().unwrap_err();
    assert!(error.to_string().contains("has no Body, which its Character needs"), "{error}");
    let boxed = PERSON.replace("Capsule(radius: 0.4)", "Box()");
    let error =
        app(&format!(r#"nodes: [(id: "a", components: {{{boxed}}})]"#)).build().unwrap_err();
    assert!(error.to_string().ends_with("a Capsule with an even scale"), "{error}");

    let mut game = start(&format!(
        r#"(id: "a", components: {{{PERSON}}}), (id: "b", parent: "a", components: {{"Shape": Box(), "Collider": ()}})"#
    ));
    steps(&mut game, 20);
    assert!(matches!(game.faults(), [only] if only.contains("/a/b: a Character has no parts")));
    assert!((position(&game, "a").x - 1.0).abs() < 1e-3);
}

#[derive(Reflect, Clone, Default)]
struct Log {
    lines: Vec<(bool, Entity)>,
}

impl Aspect for Log {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("in", |log, _, &other: &Entity| log.add(true, other));
        interface.handler_with("out", |log, _, &other: &Entity| log.add(false, other));
    }
}

impl Log {
    fn add(&mut self, is_in: bool, other: Entity) -> Result {
        self.lines.push((is_in, other));
        Ok(())
    }
}

#[test]
fn sensors_signal_on_both_sides_but_not_for_the_body_that_carries_them() {
    let connections = ["gate", "ball", "aura"].map(|id| {
        format!(
            r#"(from: "{id}", signal: "sensor_entered", to: "{id}", handler: "Log.in"),
            (from: "{id}", signal: "sensor_left", to: "{id}", handler: "Log.out")"#
        )
    });
    let scene = format!(
        r#"nodes: [
            (id: "gate", components: {{"Transform": (translation: (0, -3, 0)), "Shape": Box(), "Collider": (sensor: true)}}, aspects: {{"Log": ()}}),
            (id: "ball", components: {{"Shape": Sphere(), "Collider": (), "Body": ()}}, aspects: {{"Log": ()}}),
            (id: "aura", parent: "ball", components: {{"Shape": Sphere(radius: 3), "Collider": (sensor: true)}}, aspects: {{"Log": ()}}),
            (id: "bird", components: {{"Transform": (translation: (2, -10, 0)), "Shape": Sphere(), "Collider": (), "Body": (kind: Kinematic)}}),
        ], connections: [{}]"#,
        connections.join(",")
    );
    let mut game = app(&scene).aspect::<Log>().build().unwrap();
    let [gate, ball, aura, bird] = ["gate", "ball", "aura", "bird"].map(|id| node(&game, id));
    steps(&mut game, 85);
    game.simulation_mut().destroy(bird).unwrap();
    steps(&mut game, 2);
    for (listener, other) in [(gate, ball), (ball, gate), (aura, bird)] {
        let log = game.simulation().aspect::<Log>(listener).unwrap();
        assert_eq!(log.lines, [(true, other), (false, other)]);
    }
}

#[test]
fn a_node_with_point_gravity_pulls_bodies_and_characters_while_it_is_active() {
    let scene = format!(
        r#"singletons: {{"PhysicsSettings": (gravity: (0, 0, 0))}}, nodes: [
            (id: "moon", components: {{"Transform": (translation: (10, 0, 0)), "Shape": Sphere(radius: 4), "Collider": (), "PointGravity": (strength: 10, radius: 4)}}),
            (id: "rock", components: {{"Transform": (translation: (16, 0, 0)), "Shape": Sphere(), "Collider": (), "Body": ()}}),
            (id: "person", components: {{"Transform": (translation: (10, 0, 6)), {}}}),
        ]"#,
        PERSON
            .replace(", velocity: (3, 0, 0)", "")
            .replace(r#"ter": ()"#, r#"ter": (up: (0, 0, 1))"#)
    );
    let mut game = app(&scene).build().unwrap();
    steps(&mut game, 90);
    assert_near(position(&game, "rock"), [14.5, 0.0, 0.0], 0.01);
    assert_near(position(&game, "person"), [10.0, 0.0, 4.91], 0.01);
    let moon = node(&game, "moon");
    game.simulation_mut().set_active(moon, false).unwrap();
    steps(&mut game, 30);
    assert_near(position(&game, "rock"), [14.5, 0.0, 0.0], 0.01);
}
