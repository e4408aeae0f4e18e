use windback::physics::JointState;
use windback::prelude::*;

use crate::fixture::{app, assert_near, node, part, position, start, steps};

/// A weight of 2 kg, 2 m below a post, with room for more components.
fn hanging(joint: &str) -> String {
    format!(
        r#"(id: "post", components: {{"Transform": (translation: (0, 5, 0), scale: (2, 2, 2)), "Shape": Box(), "Collider": ()}}),
        (id: "weight", components: {{"Transform": (translation: (0, 3, 0)), "Body": (mass: 2, linear_damping: 3)}}),
        (id: "rope", parent: "weight", components: {{"Joint": {joint}, "Joins": (other: "post")}}"#
    )
}

const ROPE: &str = "(kind: Distance(max: 2), other_anchor: (0, -0.5, 0))";

#[test]
fn a_rope_hangs_from_an_anchor_in_its_nodes_scaled_space_and_can_be_let_out() {
    let mut game = start(&format!("{})", hanging(ROPE)));
    steps(&mut game, 120);
    assert_near(position(&game, "weight"), [0.0, 2.0, 0.0], 0.01);
    let physics = game.simulation().singleton::<Physics>().unwrap();
    let state = physics.world().joint_state(physics.joint_of(node(&game, "rope")).unwrap());
    assert_near(state.unwrap().force, [0.0, 2.0 * 9.81, 0.0], 0.2);

    part::<Joint>(&mut game, "rope").kind = JointKind::Distance { min: 0.0, max: 3.0 };
    steps(&mut game, 120);
    assert_near(position(&game, "weight"), [0.0, 1.0, 0.0], 0.01);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn a_joint_holds_only_while_its_node_and_both_its_sides_are_active() {
    for id in ["rope", "post", "weight"] {
        let mut game = start(&format!("{})", hanging(ROPE)));
        for (active, joints) in [(false, 0), (true, 1)] {
            let node = node(&game, id);
            game.simulation_mut().set_active(node, active).unwrap();
            steps(&mut game, 1);
            let physics = game.simulation().singleton::<Physics>().unwrap();
            assert_eq!(physics.world().joints().count(), joints, "{id}");
        }
        assert_eq!(game.faults(), [""; 0]);
    }
}

#[derive(Reflect, Clone, Default)]
struct Gauge {
    last_force: f32,
}

impl Aspect for Gauge {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("note", |gauge, _, broken: &JointState| {
            gauge.last_force = broken.force.length();
            Ok(())
        });
    }
}

#[test]
fn an_overloaded_joint_breaks_for_good_and_says_so() {
    let scene = format!(
        r#"nodes: [{}, aspects: {{"Gauge": ()}})], connections: [(from: "rope", signal: "joint_broken", to: "rope", handler: "Gauge.note")]"#,
        hanging("(break_force: 10)")
    );
    let mut game = app(&scene).aspect::<Gauge>().build().unwrap();
    steps(&mut game, 60);
    let (world, rope) = (game.simulation(), node(&game, "rope"));
    assert!(!world.has::<Joint>(rope) && position(&game, "weight").y < 1.5);
    assert!((10.0..25.0).contains(&world.aspect::<Gauge>(rope).unwrap().last_force));
}

#[test]
fn a_joint_with_nothing_to_hold_is_reported() {
    let game = start(
        r#"(id: "a", components: {"Joint": ()}), (id: "b", components: {"Body": (), "Joint": (), "Joins": (other: "a")})"#,
    );
    let faults = game.faults().concat();
    assert!(
        faults.contains("/a: a Joint needs a Body")
            && faults.contains("/b: it joins /a, which has no"),
        "{faults}"
    );
}
