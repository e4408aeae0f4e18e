//! Up, distance, layers, snapshots and bad input.

use windback_math::Rng;
use windback_physics::{Body, BodyKind, Collider, Error};

use super::*;
use crate::bench::{assert_close, assert_near, cube_at, floor};

#[test]
fn it_walks_right_round_a_planet() {
    let bench = scene([BodyDescriptor::fixed(Shape::sphere(10.0).unwrap())]);
    for mut walker in walkers(&bench, Vec3::Y * 10.0) {
        let speed = std::f32::consts::TAU * (10.0 + HEIGHT) / (600.0 * DT);
        for _ in 0..600 {
            let up = walker.position().normalize();
            walker.character.up = walker.position();
            let moved = walker.tick_at(up.cross(Vec3::Z) * speed - up * G * DT);
            assert!(moved.ground.is_some());
            assert_close(moved.rotation * Vec3::Y, up, 1e-5);
            assert_near(moved.position.length(), 10.0 + HEIGHT, 1e-3);
        }
        assert_close(walker.foot(), Vec3::Y * 10.0, 0.05);
    }
}

#[test]
fn it_stands_on_the_ceiling_when_up_is_reversed() {
    for mut walker in
        walkers(&scene([floor(), slab([-9.0, 4.0, -9.0], [9.0, 5.0, 9.0])]), Vec3::ZERO)
    {
        walker.land();
        walker.character.up = Vec3::NEG_Y;
        let moved = walker.land();
        assert_close(moved.position, Vec3::Y * (4.0 - HEIGHT), 1e-4);
        assert_close(moved.rotation * Vec3::Y, Vec3::NEG_Y, 1e-6);
        assert_close(moved.rotation * Vec3::Z, Vec3::Z, 1e-6);
    }
}

/// Where it ends, in the course's own frame, after stairs, a ramp and a wall.
fn run_course(shape: Shape, place: Vec3, rotation: Quat) -> Vec3 {
    let side = [
        [-2.0, 0.0],
        [1.0, 0.0],
        [1.0, 0.3],
        [1.3, 0.3],
        [1.3, 0.6],
        [2.0, 0.6],
        [4.0, 2.0],
        [5.0, 2.0],
        [5.0, 9.0],
    ];
    let mut bench = scene([profile(&side).with_position(place).with_rotation(rotation)]);
    let body = BodyDescriptor::kinematic(shape).with_position(place + rotation * Vec3::Y * 1.5);
    let (id, character) = (bench.put(body), Character::default().with_up(rotation * Vec3::Y));
    let mut walker = Walker { bench, id, character, velocity: Vec3::ZERO };
    walker.land();
    assert_grounded(&walker.walk(rotation * Vec3::new(2.0, 0.0, 0.01), 180));
    rotation.inverse() * (walker.position() - place)
}

#[test]
fn a_course_is_the_same_at_any_angle_and_10_km_from_the_origin() {
    let mut rng = Rng::new(5);
    for shape in figures() {
        for place in [Vec3::ZERO, Vec3::new(10_000.0, 300.0, -10_000.0)] {
            for rotation in [Quat::IDENTITY, rng.rotation(), rng.rotation()] {
                let end = run_course(shape.clone(), place, rotation);
                assert_close(end, Vec3::new(5.0 - RADIUS, 2.0 + HEIGHT, 0.03), 3e-3);
            }
        }
    }
}

#[test]
fn it_passes_sensors_and_layers_that_it_does_not_meet() {
    let plain = Collider::default();
    let cases = [
        (plain, plain, false),
        (plain.with_sensor(true), plain, true),
        (plain.with_layers(2), plain.with_mask(1), true),
        (plain.with_mask(2), plain, true),
        (plain.with_layers(2).with_mask(1), plain.with_mask(3), false),
    ];
    for (wall, own, passes) in cases {
        let bench = scene([floor(), slab([1.0, 0.0, -5.0], [2.0, 3.0, 5.0]).with_collider(wall)]);
        for mut walker in walkers(&bench, Vec3::ZERO) {
            walker.bench.set_collider(walker.id, own).unwrap();
            walker.walk(Vec3::X * 4.0, 60);
            assert_near(walker.foot().x, if passes { 4.0 } else { 1.0 - RADIUS }, 1e-3);
        }
    }
}

#[test]
fn it_trips_a_thin_sensor_that_it_passes_within_one_move() {
    let mut bench = scene([floor()]);
    let sensor = Collider::default().with_sensor(true);
    let wire = bench.put(slab([2.0, 0.0, -5.0], [2.01, 3.0, 5.0]).with_collider(sensor));
    for mut walker in walkers(&bench, Vec3::ZERO) {
        walker.land();
        walker.tick(Vec3::X * 240.0);
        assert_near(walker.foot().x, 4.0, 1e-3);
        let event = walker.bench.sensor_events().iter().find(|it| it.body == walker.id).unwrap();
        assert_eq!(event.sensor, wire);
    }
}

#[test]
fn it_rides_on_through_a_shift_of_the_origin() {
    let deck = floor().with_body(Body::kinematic().with_velocity(Vec3::X * 6.0));
    for mut walker in walkers(&scene([deck]), Vec3::ZERO) {
        walker.travel(Vec3::ZERO);
        walker.bench.shift_origin(Vec3::Z * 1000.0).unwrap();
        walker.bench.tick();
        assert_grounded(&walker.walk(Vec3::ZERO, 9));
        assert_close(walker.foot(), Vec3::new(1.0, 0.0, -1000.0), 1e-3);
    }
}

#[test]
fn a_snapshot_goes_on_bit_for_bit() {
    let spin = Body::kinematic().with_angular_velocity(Vec3::Y);
    let mut bench = scene([floor(), slab([-3.0, 0.0, -3.0], [3.0, 0.2, 3.0]).with_body(spin)]);
    (0..8).for_each(|at| _ = bench.put(cube_at(at as f32 * 1.3 - 4.0, 0.7, 1.5)));
    let play = |walker: &mut Walker, seed: u64| -> (Vec<Moved>, u64) {
        let mut rng = Rng::new(seed);
        let path =
            (0..6).flat_map(|_| walker.walk(heading(rng.range(0.0..360.0)) * 3.0, 15)).collect();
        (path, walker.bench.hash())
    };
    for mut walker in walkers(&bench, Vec3::Y * 0.2) {
        for seed in 0..3 {
            let mut copy = walker.clone();
            assert!(play(&mut walker, seed) == play(&mut copy, seed));
        }
    }
}

#[test]
fn bad_input_is_an_error_and_changes_nothing() {
    let [mut walker, _] = walkers(&scene([floor()]), Vec3::ZERO);
    let (bench, id, good) = (&mut walker.bench, walker.id, Character::default());
    let dynamic = bench.put(BodyDescriptor::dynamic(figures()[0].clone()));
    let boxy = bench.put(BodyDescriptor::kinematic(Shape::cuboid(Vec3::ONE).unwrap()));
    let shapeless = bench.put(BodyDescriptor::default().with_body(Body::kinematic()));
    let gone = bench.put(BodyDescriptor::kinematic(figures()[0].clone()));
    bench.remove(gone).unwrap();
    let before = bench.hash();

    let mut refusal = |id, character: Character, velocity, dt| {
        bench.move_character(id, &character, velocity, dt).unwrap_err()
    };
    assert_eq!(refusal(gone, good, Vec3::X, DT), Error::StaleBody(gone));
    let wrong_kind = refusal(dynamic, good, Vec3::X, DT);
    assert!(matches!(wrong_kind, Error::WrongKind { needed: BodyKind::Kinematic, .. }));
    for id in [boxy, shapeless] {
        assert!(matches!(refusal(id, good, Vec3::X, DT), Error::UnsupportedShape(_)));
    }
    let cases = [
        (good, Vec3::NAN, DT, "velocity"),
        (good, Vec3::X, 0.0, "dt"),
        (good.with_up(Vec3::ZERO), Vec3::X, DT, "Character.up"),
        (good.with_up(Vec3::INFINITY), Vec3::X, DT, "Character.up"),
        (good.with_max_slope(45.0), Vec3::X, DT, "radians"),
        (good.with_step_height(-1.0), Vec3::X, DT, "step_height"),
        (good.with_snap_distance(f32::NAN), Vec3::X, DT, "snap_distance"),
        (good.with_skin(0.0), Vec3::X, DT, "skin"),
        (good.with_mass(-1.0), Vec3::X, DT, "mass"),
        (good.with_push_force(f32::INFINITY), Vec3::X, DT, "push_force"),
    ];
    for (character, velocity, dt, word) in cases {
        let message = refusal(id, character, velocity, dt).to_string();
        assert!(message.contains(word), "{message}");
    }
    assert_eq!(bench.hash(), before);
}
