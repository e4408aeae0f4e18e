use std::f32::consts::FRAC_PI_2;

use windback_ecs::{Entity, World};
use windback_math::{Affine3A, Transform, Vec3};
use windback_scene::{Aspects, Inactive, Simulation, Transforms, Tree, WorldTransform};

use crate::fixture::{faults, furnish, scene, types, world};

struct Worlds {
    simulation: World,
    presentation: World,
}

impl Worlds {
    fn load(body: &str) -> Self {
        let (mut simulation, mut presentation) = (world(), furnish(World::apart()));
        scene(body).spawn(&mut simulation, Some(&mut presentation));
        simulation.settle();
        presentation.settle();
        Self { simulation, presentation }
    }

    fn step(&mut self, change: impl FnOnce(&mut World, Entity)) {
        self.simulation.begin_step();
        let car = self.simulation.find_id("car").unwrap();
        change(&mut self.simulation, car);
        self.simulation.propagate_transforms();
    }

    fn frame<R>(&mut self, blend: f32, look: impl FnOnce(&World) -> R) -> R {
        Simulation::lend(&mut self.simulation, &mut self.presentation, blend, |world| {
            world.update_aspects();
            world.propagate_transforms();
            look(world)
        })
    }

    fn eye(&mut self, blend: f32) -> Affine3A {
        self.frame(blend, |world| {
            *world.get::<WorldTransform>(world.find_id("eye").unwrap()).unwrap().affine()
        })
    }
}

const CAR: &str = r#"nodes: [
    (id: "car"),
    (id: "eye", parent: "car", presentation: true, components: {"Transform": (translation: (0, 2, 0))}),
    (id: "glow", parent: "eye"),
]"#;

fn drive(world: &mut World, car: Entity) {
    world.get_mut::<Transform>(car).unwrap().translation.x += 4.0;
}

#[test]
fn presentation_nodes_and_their_children_stay_out_of_the_simulation() {
    let worlds = Worlds::load(CAR);
    assert_eq!((worlds.simulation.len(), worlds.presentation.len()), (1, 2));
    assert_eq!(
        types().hash(&worlds.simulation),
        types().hash(&Worlds::load(r#"nodes: [(id: "car")]"#).simulation)
    );
}

#[test]
fn what_is_drawn_lies_between_the_last_two_steps() {
    let mut worlds = Worlds::load(CAR);
    worlds.step(drive);
    worlds.step(drive);
    assert_eq!(
        [0.0, 0.25, 1.0].map(|blend| worlds.eye(blend).translation.to_array()),
        [4.0, 5.0, 8.0].map(|x| [x, 2.0, 0.0])
    );
    worlds.step(|_, _| {});
    assert_eq!(worlds.eye(0.25).translation.x, 8.0);
    worlds.step(|world, car| world.teleport(car, Transform::from_xyz(100.0, 0.0, 0.0)).unwrap());
    assert_eq!(worlds.eye(0.25).translation.x, 100.0);
}

#[test]
fn a_fast_turn_is_drawn_without_shrinking() {
    let mut worlds = Worlds::load(CAR);
    worlds.step(|world, car| world.get_mut::<Transform>(car).unwrap().rotate_y(FRAC_PI_2));
    assert!(
        worlds
            .eye(0.5)
            .transform_vector3(Vec3::X)
            .abs_diff_eq(Vec3::new(1.0, 0.0, -1.0).normalize(), 1e-5)
    );
}

#[test]
fn an_anchored_node_stays_put_when_its_anchor_goes() {
    let mut worlds = Worlds::load(CAR);
    worlds.step(drive);
    let before = worlds.eye(1.0);
    worlds.step(|world, car| world.despawn(car).unwrap());
    assert_eq!(worlds.eye(1.0), before);
}

#[test]
fn update_cannot_change_the_simulation_and_is_told_so_once() {
    for (deed, what) in [
        ("Move", "Transform of /car"),
        ("Count", "the aspect's own state"),
        ("DestroySelf", "the node of /car"),
        ("Ping", "a signal of /car"),
        (r#"Call("car")"#, "Probe of /car"),
    ] {
        let mut worlds = Worlds::load(&format!(
            r#"nodes: [(id: "car", aspects: {{"Probe": (late: true, deed: {deed})}})]"#
        ));
        let before = types().hash(&worlds.simulation);
        (0..3).for_each(|_| worlds.frame(1.0, |_| ()));
        worlds.simulation.settle();
        assert_eq!(types().hash(&worlds.simulation), before);
        let expected = format!("Probe.update of /car failed: {what} belongs to the simulation");
        let found = faults(&mut worlds.presentation);
        assert!(matches!(&found[..], [only] if only.starts_with(&expected)), "{found:?}");
    }
}

#[test]
fn update_may_change_a_presentation_node() {
    let mut worlds = Worlds::load(
        r#"nodes: [(id: "eye", presentation: true, aspects: {"Probe": (late: true, deed: Move)})]"#,
    );
    assert_eq!([worlds.eye(1.0).translation.x, worlds.eye(1.0).translation.x], [1.0, 2.0]);
}

#[test]
fn an_anchored_node_is_inactive_while_its_anchor_is() {
    let mut worlds = Worlds::load(&CAR.replace(r#"(id: "car")"#, r#"(id: "car", active: false)"#));
    let glow = worlds.presentation.find_id("glow").unwrap();
    assert!(worlds.presentation.has::<Inactive>(glow));
    worlds.step(|world, car| world.set_active(car, true).unwrap());
    assert!(!worlds.frame(1.0, |world| world.has::<Inactive>(glow)));
}
