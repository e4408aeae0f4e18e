//! Hulls and ellipsoids in motion.

use windback_math::Rng;
use windback_physics::{Axes, Body, BodyDescriptor, Shape, Vec3};

use super::*;
use crate::bench::*;

#[test]
fn towers_of_hulls_stand_still() {
    for shape in [box_hull(Vec3::new(1.0, 0.5, 1.0)), prism(5, 0.5), prism(48, 0.5)] {
        let (mut bench, mut rng) = (awake(Bench::with_floor()), Rng::new(5));
        let storey = |level: u8| {
            let place = rng.direction().with_y(0.0) * 0.02 + Vec3::Y * (0.25 + 0.5 * level as f32);
            let body = BodyDescriptor::dynamic(shape.clone()).with_position(place);
            (bench.put(body.with_rotation(turned(Vec3::Y, rng.range(0.0..6.0)))), place)
        };
        let (top, start) = (0..12).map(storey).collect::<Vec<_>>()[11];
        bench.run(10.0);
        assert_below("the top's shift", bench.of(top).position.distance(start), 0.03);
        assert_below("the top speed", bench.top_speed(), 0.015);
    }
}

#[test]
fn a_small_cube_stands_by_the_rim_of_a_face_of_many_sides() {
    let mut bench = awake(Bench::new());
    bench.put(BodyDescriptor::fixed(prism(64, 0.1).scaled(Vec3::splat(20.0)).unwrap()));
    let places = (0..20).map(|at| turned(Vec3::Y, at as f32 * 0.3) * Vec3::new(9.7, 1.1, 0.0));
    let cubes: Vec<_> =
        places.map(|at| (bench.put(block(Vec3::splat(0.2)).with_position(at)), at)).collect();
    bench.run(2.0);
    cubes.iter().for_each(|&(id, place)| assert_close(bench.of(id).position, place, 1e-3));
}

#[test]
fn a_cylinder_whose_core_just_touches_the_floor_is_pushed_straight_up() {
    for height in [0.089_999, 0.09, 0.090_000_2, 0.090_001] {
        let (mut bench, sliding) = (Bench::with_floor(), Body::dynamic().with_velocity(Vec3::X));
        let puck = cylinder(0.5, 0.1).with_position(Vec3::Y * height).with_collider(rough(0.0));
        let id = bench.put(puck.with_body(sliding.with_lock_translation(Axes::Y)));
        bench.run(1.0);
        assert_close(bench.of(id).velocity, Vec3::X, 1e-4);
    }
}

#[test]
fn a_heap_of_rocks_comes_to_rest() {
    let (mut bench, mut rng) = (awake(Bench::with_floor()), Rng::new(6));
    for index in 0..60u8 {
        let cell = Vec3::from([index % 3, 1 + index / 9, index / 3 % 3].map(f32::from));
        bench.put(BodyDescriptor::dynamic(rock(&mut rng, 0.5)).with_position(cell));
    }
    bench.run(12.0);
    assert_below("the top speed", bench.top_speed(), 0.015);
    assert!(bench.moving_bodies().all(|body| body.position.y > -0.1));
}

#[test]
fn an_ellipsoid_rocks_to_rest_on_its_flattest_side() {
    let pebble = Shape::ellipsoid(Vec3::new(0.5, 0.2, 0.35)).unwrap();
    let as_part = Shape::compound([Part::new(pebble.clone())]).unwrap();
    let mesh = BodyDescriptor::fixed(sheet([20, 20], 1.0, |_, _| 0.0));
    for (ground, pebble) in [(floor(), pebble.clone()), (mesh, pebble), (floor(), as_part)] {
        let mut bench = awake(Bench::new());
        bench.put(ground);
        let pebble = at(pebble, 0.0, 0.4, 0.0);
        let id = bench.put(pebble.with_rotation(turned(Vec3::ONE, 0.6)));
        bench.run(20.0);
        assert_near(bench.of(id).position.y, 0.2, 2e-3);
        assert_below("its spin", bench.of(id).angular_velocity.with_y(0.0).length(), 0.1);
    }
}
