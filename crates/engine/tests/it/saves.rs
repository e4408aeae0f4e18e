//! Bodies through a save and a load.

use windback::prelude::*;

use crate::fixture::{FLOOR, app, node, part, position, steps};

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
struct Tally {
    started: u32,
    ended: u32,
    airborne: u32,
}

impl Aspect for Tally {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("start", |tally, _| {
            tally.started += 1;
            Ok(())
        });
        interface.handler("end", |tally, _| {
            tally.ended += 1;
            Ok(())
        });
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.airborne += u32::from(!cx.singleton::<Physics>()?.is_grounded(cx.node()));
        Ok(())
    }
}

/// A game that has run for a while, and a new one that has loaded its save.
fn saved_and_loaded(scene: &str, ticks: usize) -> [Game; 2] {
    let [mut played, mut loaded] = [(); 2].map(|()| app(scene).aspect::<Tally>().build().unwrap());
    steps(&mut played, ticks);
    let (bytes, omitted) = played.save_to_bytes().unwrap();
    assert_eq!(omitted, [""; 0]);
    assert_eq!(loaded.load_from_bytes("save", &bytes).unwrap(), [""; 0]);
    [played, loaded]
}

fn tally(game: &Game, id: &str) -> Tally {
    assert_eq!(game.faults(), [""; 0]);
    game.simulation().aspect::<Tally>(node(game, id)).unwrap().clone()
}

fn body(id: &str, at: [f32; 3], shape: &str, body: &str) -> String {
    let [x, y, z] = at;
    format!(
        r#"(id: "{id}", aspects: {{"Tally": ()}}, components: {{"Transform": (translation: ({x}, {y}, {z})),
            "Shape": {shape}, "Collider": (), "Body": {body}}})"#
    )
}

fn connections(id: &str, signals: [&str; 2]) -> String {
    let connect = |signal, handler| {
        format!(r#"(from: "{id}", signal: "{signal}", to: "{id}", handler: "Tally.{handler}"),"#)
    };
    connect(signals[0], "start") + &connect(signals[1], "end")
}

#[test]
fn a_body_in_flight_goes_on_along_its_parabola() {
    let ball =
        body("ball", [0.0; 3], "Sphere()", "(velocity: (3, 10, 0), angular_velocity: (0, 2, 0))");
    let [mut played, mut loaded] = saved_and_loaded(&format!("nodes: [{ball}]"), 30);
    [&mut played, &mut loaded].into_iter().for_each(|game| steps(game, 90));
    assert!(position(&loaded, "ball").distance(Vec3::new(6.0, 20.0 - 2.0 * 9.81, 0.0)) < 0.05);
    assert!(position(&loaded, "ball").distance(position(&played, "ball")) < 1e-4);
    let [a, b] = [&mut played, &mut loaded].map(|game| part::<Transform>(game, "ball").rotation);
    assert!(a.abs_diff_eq(b, 1e-4) && !a.abs_diff_eq(Quat::IDENTITY, 0.1));
}

#[test]
fn a_stack_stands_and_what_touched_or_was_in_a_sensor_does_not_meet_again() {
    let boxes = [0, 1, 2, 3, 4]
        .map(|it| body(&format!("box{it}"), [0.0, 0.5 + it as f32, 0.0], "Box()", "()"));
    let zone = r#"(id: "zone", aspects: {"Tally": ()}, components: {"Transform": (translation: (0, 4.6, 0)),
        "Shape": Box(size: (2, 0.5, 2)), "Collider": (sensor: true)})"#;
    let wiring = connections("box4", ["collision_started", "collision_ended"])
        + &connections("box0", ["collision_started", "collision_ended"])
        + &connections("zone", ["sensor_entered", "sensor_left"]);
    let scene = format!("nodes: [{FLOOR}, {zone}, {}], connections: [{wiring}]", boxes.join(","));
    // It is awake after 20 ticks, and asleep after 200.
    for ticks in [20, 200] {
        let [mut played, mut loaded] = saved_and_loaded(&scene, ticks);
        for _ in 0..60 {
            [&mut played, &mut loaded].into_iter().for_each(|game| steps(game, 1));
            let apart = position(&loaded, "box4").distance(position(&played, "box4"));
            assert!(apart < 2e-3, "{apart}");
        }
        for id in ["box0", "box4", "zone"] {
            assert_eq!(tally(&loaded, id), tally(&played, id), "{id} after {ticks} ticks");
        }
        assert_eq!((tally(&loaded, "zone").started, tally(&loaded, "zone").ended), (1, 0));
    }

    // What parts in the first tick after a load is still told of it.
    let [mut played, mut loaded] = saved_and_loaded(&scene, 200);
    part::<Transform>(&mut played, "box4").translation.x = 9.0;
    loaded.load_from_bytes("save", &played.save_to_bytes().unwrap().0).unwrap();
    [&mut played, &mut loaded].into_iter().for_each(|game| steps(game, 2));
    assert_eq!(
        ["box4", "zone"].map(|id| tally(&loaded, id)),
        ["box4", "zone"].map(|id| tally(&played, id))
    );
    assert_eq!(tally(&loaded, "zone").ended, 1);
}

#[test]
fn a_hinge_keeps_the_zero_of_its_limits_and_a_slider_its_anchor() {
    let scene = r#"nodes: [
        (id: "flap", components: {"Transform": (translation: (1, 0, 0)), "Shape": Box(), "Collider": (), "Body": (),
            "Joint": (kind: Hinge(limits: (min: -0.8, max: 0.8)), anchor: (-1, 0, 0), axis: (0, 0, 1))}),
        (id: "lift", components: {"Transform": (translation: (5, 0, 0)), "Shape": Box(), "Collider": (), "Body": (),
            "Joint": (kind: Slider(limits: (min: -1, max: 1)), axis: (0, 1, 0))}),
    ]"#;
    let [_, mut loaded] = saved_and_loaded(scene, 20);
    steps(&mut loaded, 90);
    let stop = Vec3::new(scalar::cos(0.8), -scalar::sin(0.8), 0.0);
    assert!(position(&loaded, "flap").distance(stop) < 0.01, "{}", position(&loaded, "flap"));
    assert!((position(&loaded, "lift").y + 1.0).abs() < 0.01, "{}", position(&loaded, "lift"));
}

#[test]
fn a_character_that_stood_stands_in_the_first_tick_after_a_load() {
    let walker = body(
        "walker",
        [0.0, 1.2, 0.0],
        r#"Capsule(), "Character": ()"#,
        "(kind: Kinematic, velocity: (1, 0, 0))",
    );
    let [mut played, mut loaded] = saved_and_loaded(&format!("nodes: [{FLOOR}, {walker}]"), 40);
    [&mut played, &mut loaded].into_iter().for_each(|game| steps(game, 20));
    assert!(tally(&played, "walker").airborne < 20);
    assert_eq!(tally(&loaded, "walker"), tally(&played, "walker"));
    assert!(position(&loaded, "walker").distance(position(&played, "walker")) < 1e-4);
}

#[test]
fn numbers_that_no_scene_could_hold_are_faults_and_not_panics() {
    use std::hash::Hasher;
    let walker =
        body("walker", [3.0, 1.0, 0.0], r#"Capsule(), "Character": ()"#, "(kind: Kinematic)");
    let flap = body("flap", [0.0, 0.5, 0.0], r#"Box(), "Joint": (kind: Hinge())"#, "()");
    let [played, mut loaded] = saved_and_loaded(&format!("nodes: [{FLOOR}, {walker}, {flap}]"), 5);
    let good = played.save_to_bytes().unwrap().0;
    // 3 is the byte before an `f32`, and the first 28 end in the checksum of the rest.
    let numbers = (28..good.len() - 4).filter(|&at| good[at] == 3);
    for (at, number) in numbers.zip([f32::NAN, f32::INFINITY, -1.0, 3e38, 0.0].into_iter().cycle())
    {
        let (mut bad, mut hasher) = (good.clone(), windback::math::StableHasher::new());
        bad[at + 1..at + 5].copy_from_slice(&number.to_le_bytes());
        hasher.write(&bad[28..]);
        bad[20..28].copy_from_slice(&hasher.finish().to_le_bytes());
        if loaded.load_from_bytes("save", &bad).is_ok() {
            steps(&mut loaded, 2);
        }
    }
    assert!(loaded.faults().len() > 10, "{:?}", loaded.faults());
}
