use windback_physics::{
    Body, BodyDescriptor, BodyId, Character, CollisionKind, DVec3, Error, Joint, JointKind, Motor,
    PhysicsSettings, PointGravity, Quat, Shape, TaskPool, Vec3,
};

use crate::bench::*;

fn tower(bench: &mut Bench, x: f32, height: u8) -> Vec<BodyId> {
    (0..height).map(|level| bench.put(cube_at(x, f32::from(level) + 0.5, 0.0))).collect()
}

fn asleep(bench: &Bench, bodies: &[BodyId]) -> usize {
    bodies.iter().filter(|&&id| bench.of(id).sleeping).count()
}

fn platform() -> BodyDescriptor {
    floor().with_body(Body::kinematic())
}

#[test]
fn a_tower_falls_asleep_as_one_is_listed_a_last_time_and_then_lies_still_with_no_events() {
    let mut bench = Bench::with_floor();
    let cubes = tower(&mut bench, 0.0, 20);
    assert_eq!(bench.run(0.25).len(), 20);
    for _ in 0..600 {
        bench.tick();
        assert_eq!((bench.collisions(), bench.moving_bodies().count()), (&[][..], 20));
        if asleep(&bench, &cubes) > 0 {
            break;
        }
    }
    assert!(bench.moving_bodies().all(|cube| cube.sleeping && cube.velocity == Vec3::ZERO));
    let (before, top) = (bench.hash(), bench.of(cubes[19]).position);
    assert_eq!(bench.run(1.0), []);
    assert_eq!((bench.hash(), bench.moving_bodies().count()), (before, 0));
    let mut contacts = Vec::new();
    bench.contacts(cubes[0], &mut contacts).unwrap();
    assert_eq!(contacts.len(), 8);

    // Without its warm start it would sag and spring back.
    bench.wake(cubes[3]).unwrap();
    assert_eq!(asleep(&bench, &cubes), 0);
    for _ in 0..20 {
        bench.tick();
        assert_eq!(bench.collisions(), []);
        assert_near(bench.of(cubes[19]).position.y, top.y, 1e-4);
    }
}

#[test]
fn a_ball_does_to_a_sleeping_stack_what_it_does_to_one_that_is_awake() {
    let play = |sleep: bool| {
        let mut bench = Bench::weightless();
        bench
            .set_settings(PhysicsSettings::default().with_gravity(Vec3::ZERO).with_sleep(sleep))
            .unwrap();
        bench.set_gravity_sources(&[(DVec3::Y * -6e6, PointGravity::new(G, 6e6))]).unwrap();
        bench.put(floor());
        let (cubes, others) = (tower(&mut bench, 0.0, 5), tower(&mut bench, 30.0, 2));
        bench.run(5.0);
        assert_eq!(asleep(&bench, &cubes), if sleep { 5 } else { 0 });
        let shot = Body::dynamic().with_mass(1.0).with_velocity(Vec3::X * 40.0);
        bench.put(ball(0.3).with_position(Vec3::new(-1.1, 1.6, 0.1)).with_body(shot));
        bench.tick();
        let struck: Vec<_> = cubes.iter().map(|&id| bench.of(id).velocity).collect();
        bench.run(0.25);
        assert_eq!(asleep(&bench, &others), if sleep { 2 } else { 0 });
        (struck, cubes.iter().map(|&id| bench.of(id).position).collect::<Vec<_>>())
    };
    let ((slept, slept_places), (woke, woke_places)) = (play(true), play(false));
    assert!(woke[1].x > 5.0 && woke[3].length() > 0.05);
    for index in 0..5 {
        assert_close(slept[index], woke[index], 0.02);
        assert_close(slept_places[index], woke_places[index], 0.01);
    }
}

#[test]
fn a_sleeping_tower_falls_in_the_next_step_when_its_support_shrinks_moves_or_goes() {
    for support in [floor(), platform(), cube_at(0.0, -0.5, 0.0)] {
        for edit in 0..5 {
            let mut bench = Bench::new();
            bench.put(floor().with_position(Vec3::Y * -1.5));
            let support = bench.put(support.clone());
            // These put the tower's pairs in another block than its support's.
            (0..70).for_each(|_| _ = bench.put(BodyDescriptor::default()));
            let cube = tower(&mut bench, 0.0, 1)[0];
            bench.run(4.0);
            assert!(bench.of(cube).sleeping);
            match edit {
                0 => bench.set_shape(support, Some(Shape::sphere(0.2).unwrap())),
                1 => bench.set_pose(support, Vec3::new(150.0, -0.5, 0.0), Quat::IDENTITY),
                2 => bench.set_shape(support, None),
                3 => bench.set_collider(support, rough(0.5).with_mask(0)),
                _ => bench.remove(support),
            }
            .unwrap();
            bench.tick();
            assert_near(bench.of(cube).velocity.y, -G * DT, 1e-3);
            let ended = bench.collisions().iter().filter(|it| it.kind == CollisionKind::Ended);
            assert_eq!(ended.filter(|it| it.bodies == [support, cube]).count(), 1);
        }
    }
}

#[test]
fn what_could_move_an_island_wakes_it_and_no_other() {
    type Edit = fn(&mut Bench, BodyId) -> Result<(), Error>;
    let waking: [Edit; 10] = [
        |bench, id| bench.apply_force(id, Vec3::X * 1e-3),
        |bench, id| bench.apply_torque(id, Vec3::X * 1e-3),
        |bench, id| bench.apply_impulse(id, Vec3::X * 1e-3),
        |bench, id| bench.set_velocity(id, Vec3::ZERO, Vec3::Y),
        |bench, id| bench.set_body(id, Some(Body::dynamic().with_mass(2.0))),
        |bench, id| bench.set_collider(id, rough(0.1)),
        |bench, id| {
            bench
                .add_joint(windback_physics::JointDescriptor::to_world(id, Joint::ball()))
                .map(drop)
        },
        |bench, _| {
            bench.set_gravity_sources(&[(DVec3::Y * 9.0, PointGravity::default().with_range(8.0))])
        },
        |bench, _| {
            bench
                .add(
                    BodyDescriptor::fixed(Shape::sphere(0.5)?)
                        .with_position(Vec3::new(0.9, 0.7, 0.0)),
                )
                .map(drop)
        },
        |bench, _| bench.add(cube_at(0.0, 3.5, 0.0)).map(drop),
    ];
    let idle: [Edit; 7] = [
        |bench, id| bench.apply_force(id, Vec3::ZERO),
        |bench, id| bench.apply_impulse(id, Vec3::ZERO),
        |bench, id| bench.set_velocity(id, Vec3::ZERO, Vec3::ZERO),
        |bench, id| bench.set_body(id, Some(Body::dynamic())),
        |bench, _| bench.set_settings(PhysicsSettings::default()),
        |bench, _| bench.shift_origin(Vec3::splat(1234.5)),
        |bench, _| bench.add(cube_at(1.05, 0.5, 0.0)).map(drop),
    ];
    let mut start = Bench::with_floor();
    let (near, far) = (tower(&mut start, 0.0, 3), tower(&mut start, 20.0, 3));
    start.run(4.0);
    let edits = waking.map(|edit| (edit, 0)).into_iter().chain(idle.map(|edit| (edit, 3)));
    for (index, (edit, expected)) in edits.enumerate() {
        let mut bench = start.clone();
        edit(&mut bench, near[1]).unwrap();
        bench.tick();
        assert_eq!((asleep(&bench, &near), asleep(&bench, &far)), (expected, 3), "edit {index}");
    }
    let default = PhysicsSettings::default();
    for settings in [default.with_gravity(Vec3::Y), default.with_sleep(false)] {
        let mut bench = start.clone();
        bench.set_settings(settings).unwrap();
        bench.run(3.0);
        assert_eq!(asleep(&bench, &near) + asleep(&bench, &far), 0);
    }
}

#[test]
fn one_body_that_may_not_sleep_keeps_its_island_awake() {
    let mut bench = Bench::with_floor();
    let (kept, other) = (tower(&mut bench, 0.0, 3), tower(&mut bench, 1.1, 3));
    bench.set_body(kept[2], Some(Body::dynamic().with_can_sleep(false))).unwrap();
    bench.run(5.0);
    assert_eq!((asleep(&bench, &kept), asleep(&bench, &other)), (0, 3));
}

#[test]
fn a_load_sleeps_on_a_kinematic_body_only_while_that_is_still() {
    let mut bench = Bench::new();
    let lift = bench.put(platform());
    let mut load = tower(&mut bench, 0.0, 2);
    load.push(bench.put(cube_at(0.0, -5.0, 0.0)));
    bench.join(load[2], lift, Joint::fixed());
    for _ in 0..240 {
        bench.set_target(lift, Vec3::Y * -0.5, Quat::IDENTITY).unwrap();
        bench.tick();
    }
    assert_eq!((asleep(&bench, &load), bench.moving_bodies().count()), (3, 0));
    bench.set_target(lift, Vec3::Y * -0.499, Quat::IDENTITY).unwrap();
    bench.tick();
    assert!(load.iter().all(|&id| bench.of(id).velocity.y > 0.01));
    bench.run(4.0);
    assert_eq!(asleep(&bench, &load), 3);
    bench.set_velocity(lift, Vec3::X * 0.002, Vec3::ZERO).unwrap();
    bench.run(10.0);
    load.iter().for_each(|&id| assert_near(bench.of(id).position.x, 0.02, 1e-3));
}

#[test]
fn a_kinematic_body_that_comes_along_pushes_a_sleeper() {
    let mut bench = Bench::with_floor();
    let cube = tower(&mut bench, 0.0, 1)[0];
    bench.put(cube_at(-4.0, 0.5, 0.0).with_body(Body::kinematic().with_velocity(Vec3::X)));
    bench.run(2.5);
    assert!(bench.of(cube).sleeping);
    bench.run(1.5);
    assert_near(bench.of(cube).position.x, 1.0, 0.01);
}

#[test]
fn joined_bodies_sleep_together_until_a_motor_runs_however_slowly_or_the_joint_goes() {
    let hinge = |speed: f32| {
        let kind = JointKind::Hinge { limits: None, motor: Some(Motor::new(speed)) };
        Joint::new(kind).with_axis(Vec3::Y)
    };
    let mut bench = Bench::new();
    let bodies = [bench.put(cube_at(0.0, 5.0, 0.0)), bench.put(cube_at(0.0, 3.0, 0.0))];
    let (axle, rope) =
        (bench.pin(bodies[0], hinge(0.0)), bench.join(bodies[1], bodies[0], Joint::ball()));
    bench.run(4.0);
    bench.set_joint(axle, hinge(0.0)).unwrap();
    assert_eq!(asleep(&bench, &bodies), 2);
    assert_close(bench.joint_state(axle).unwrap().force, Vec3::Y * 2.0 * G, 0.01);
    bench.set_joint(axle, hinge(0.005)).unwrap();
    bench.run(10.0);
    assert_near(bench.joint_state(axle).unwrap().angle, 0.05, 1e-3);
    bench.set_joint(axle, hinge(0.0)).unwrap();
    bench.run(4.0);
    assert_eq!(asleep(&bench, &bodies), 2);
    bench.remove_joint(rope).unwrap();
    bench.tick();
    assert_near(bench.of(bodies[1]).velocity.y, -G * DT, 1e-3);
}

#[test]
fn a_slow_pendulum_a_domino_on_its_edge_and_a_drifter_do_not_freeze() {
    let mut bench = Bench::with_floor();
    let bob = bench.put(ball(0.2).with_position(Vec3::new(0.04, 5.0, 0.0)));
    bench.pin(bob, Joint::distance(10.0, 10.0).with_other_anchor(Vec3::Y * 15.0));
    // A thousandth of a radian past its balance.
    let size = Vec3::new(0.4, 4.0, 2.0);
    let lean = Quat::from_rotation_z(-windback_math::scalar::atan2(size.x, size.y) - 1e-3);
    let place = Vec3::X * 9.0 + lean * Vec3::new(-0.2, 2.0, 0.0);
    let domino = bench.put(block(size).with_rotation(lean).with_position(place));
    let slow = Body::dynamic().with_gravity_scale(0.0).with_velocity(Vec3::X * 0.002);
    let drifter = bench.put(cube_at(0.0, 30.0, 0.0).with_body(slow));
    for _ in 0..900 {
        bench.tick();
        assert!(!bench.of(bob).sleeping);
    }
    assert_near(bench.of(domino).position.y, 0.2, 0.01);
    assert_near(bench.of(drifter).position.x, 0.03, 1e-4);
}

#[test]
fn a_tower_that_starts_asleep_hangs_in_the_air_until_it_is_touched_and_then_wakes_at_once() {
    let mut bench = Bench::with_floor();
    let cube = |level: u8| cube_at(0.0, f32::from(level) + 3.0, 0.0).with_sleeping(true);
    let cubes: Vec<_> = (0..100).map(|level| bench.put(cube(level))).collect();
    let grounded = bench.put(cube_at(5.0, 0.5, 0.0).with_sleeping(true));
    assert_eq!((bench.run(1.0), asleep(&bench, &cubes)), (Vec::new(), 100));
    bench.put(cube_at(0.0, 103.0, 0.0));
    bench.tick();
    assert_near(bench.of(cubes[0]).velocity.y, -G * DT, 1e-3);
    assert!(bench.of(grounded).sleeping);
}

#[test]
fn a_sleeper_stays_in_its_sensor_and_leaves_in_the_step_that_it_is_knocked_out() {
    let mut bench = Bench::with_floor();
    let zone = BodyDescriptor::fixed(Shape::sphere(0.1).unwrap());
    let zone = bench.put(
        zone.with_collider(rough(0.5).with_sensor(true)).with_position(Vec3::new(-0.3, 0.2, 0.0)),
    );
    let cube = tower(&mut bench, 0.0, 1)[0];
    bench.run(3.0);
    assert!(bench.of(cube).sleeping && bench.in_sensor(zone).unwrap().eq([cube]));
    let shot = Body::dynamic().with_mass(50.0).with_velocity(Vec3::X * 60.0);
    bench.put(ball(0.1).with_position(Vec3::new(-0.7, 0.5, 0.0)).with_body(shot));
    bench.tick();
    assert_eq!(bench.in_sensor(zone).unwrap().count(), 0);
}

#[test]
fn threads_snapshots_and_restores_agree_while_islands_sleep_and_wake() {
    let mut start = Bench::with_floor();
    let towers: Vec<_> = (0..90).map(|at| tower(&mut start, at as f32 * 1.5 - 70.0, 3)).collect();
    start.run(0.6);
    let play = |bench: &mut Bench| {
        let (mut events, mut counts) = (Vec::new(), Vec::new());
        for round in 0..8 {
            events.extend(bench.run(0.7));
            counts.push(bench.moving_bodies().count());
            for tower in towers.iter().skip(round).step_by(if round == 3 { 1 } else { 17 }) {
                bench.apply_impulse(tower[2], Vec3::new(2.0, 0.0, 0.3)).unwrap();
            }
        }
        (bench.hash(), events, counts)
    };
    let mut other = start.clone();
    let expected = play(&mut other);
    assert!(
        expected.2.iter().any(|&count| count < 100) && expected.2.iter().any(|&count| count > 200)
    );
    (*other).clone_from(&start);
    other.pool = TaskPool::new(3);
    assert!(play(&mut other) == expected);
}

#[test]
fn a_row_that_is_struck_as_soon_as_it_is_added_asleep_wakes_whole_and_clones_exactly() {
    for side in [-1.0, 1.0] {
        let mut bench = Bench::with_floor();
        let bystander = bench.put(cube_at(20.0, 0.5, 0.0));
        let row = [-1.0, 0.0, 1.0].map(|x| bench.put(cube_at(x, 0.5, 0.0).with_sleeping(true)));
        let striker = Body::dynamic().with_velocity(Vec3::X * (-5.0 * side));
        bench.put(cube_at(2.0 * side, 0.5, 0.0).with_body(striker));
        bench.tick();
        assert_eq!(asleep(&bench, &row), 0);
        let mut twin = bench.clone();
        assert_eq!((bench.run(2.0), bench.hash()), (twin.run(2.0), twin.hash()));
        assert_near(bench.of(bystander).position.x, 20.0, 1e-4);
    }
}

#[test]
fn joined_bodies_under_a_faint_thrust_do_not_fall_asleep_in_empty_space() {
    let mut bench = Bench::weightless();
    let thrust = Body::dynamic().with_mass(1000.0).with_force(Vec3::X * 5.0);
    let [a, b] = [0.0, 2.0].map(|z| bench.put(cube_at(0.0, 0.0, z).with_body(thrust)));
    bench.join(a, b, Joint::fixed());
    bench.run(20.0);
    assert_near(bench.of(a).position.x, 0.5 * 0.005 * 20.0 * 20.0, 0.01);
}

#[test]
fn a_character_at_rest_on_a_still_platform_lets_the_crate_beside_it_sleep() {
    let mut bench = Bench::new();
    bench.put(floor().with_body(Body::kinematic()));
    let beside = bench.put(cube_at(0.915, 0.5, 0.0));
    let person = capsule(0.4, 0.5).with_body(Body::kinematic()).with_position(Vec3::Y * 0.91);
    let person = bench.put(person);
    for _ in 0..300 {
        bench.move_character(person, &Character::default(), Vec3::Y * (-G * DT), DT).unwrap();
        bench.tick();
    }
    assert_eq!(asleep(&bench, &[beside]), 1);
}
