use std::fmt::Debug;

use windback_math::{Rng, Vec2};
use windback_physics::{
    Body, BodyDescriptor, Collider, Error, PhysicsSettings, PhysicsWorld, Primitive, Quat, Shape,
    TaskPool, Vec3,
};

use crate::bench::*;

#[track_caller]
pub(crate) fn assert_refused<T: Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "\"{message}\" does not say \"{words}\"");
}

#[test]
fn bad_shapes_are_refused() {
    assert_refused(Shape::sphere(0.0), "a sphere's radius is 0.0");
    assert_refused(Shape::cuboid(Vec3::new(1.0, -1.0, 1.0)), "a box's size is -1.0");
    assert_refused(Shape::capsule(1.0, f32::NAN), "half_height is NaN");
    assert_refused(Shape::cylinder(f32::INFINITY, 1.0), "radius is inf");
    assert_refused(Shape::plane(Vec2::X), "a plane's size");
    assert_refused(Shape::new(Primitive::default(), Vec3::ZERO), "size is 0.0");
    assert_refused(Shape::new(Primitive::default(), Vec3::NAN), "scale is NaN");
}

#[test]
fn bad_bodies_are_refused_and_change_nothing() {
    let mut bench = Bench::new();
    let cube = cube_at(0.0, 0.0, 0.0);
    let (id, fixed) = (bench.put(cube.clone()), bench.put(floor()));
    let mut untouched = bench.clone();
    for (body, words) in [
        (Body::dynamic().with_mass(-1.0), "Body.mass is -1.0"),
        (Body::dynamic().with_mass(1e-30), "Body.mass"),
        (Body::kinematic().with_velocity(Vec3::NAN), "Body.velocity"),
        (Body::dynamic().with_torque(Vec3::INFINITY), "Body.torque"),
        (Body::dynamic().with_linear_damping(-1.0), "Body.linear_damping"),
    ] {
        assert_refused(bench.add(cube.clone().with_body(body)), words);
        assert_refused(bench.set_body(id, Some(body)), words);
    }
    for (collider, words) in [
        (rough(-0.1), "Collider.friction"),
        (bouncy(1.5), "Collider.restitution"),
        (Collider::default().with_density(0.0), "Collider.density"),
    ] {
        assert_refused(bench.add(cube.clone().with_collider(collider)), words);
        assert_refused(bench.set_collider(id, collider), words);
    }
    assert_refused(bench.add(cube.with_position(Vec3::NAN)), "position");
    assert_refused(bench.set_pose(id, Vec3::ONE, Quat::from_array([0.0; 4])), "rotation");
    assert_refused(bench.set_shape(id, Shape::plane(Vec2::ONE).ok()), "a plane cannot be dynamic");
    assert_refused(bench.set_velocity(id, Vec3::ONE, Vec3::NAN), "angular velocity");
    assert_refused(bench.apply_force_at(id, Vec3::X, Vec3::NAN), "point");
    assert_refused(bench.apply_impulse(id, Vec3::X * 1e30), "velocity");
    assert_refused(bench.apply_force(fixed, Vec3::X), "is not dynamic");
    assert_refused(bench.set_target(id, Vec3::X, Quat::IDENTITY), "is not kinematic");
    for dt in [0.0, -1.0, f32::NAN] {
        assert_refused(bench.step(dt, &TaskPool::inline()), "dt");
    }
    assert_refused(bench.set_settings(PhysicsSettings::default().with_substeps(0)), "substeps");
    assert_refused(
        PhysicsWorld::new(PhysicsSettings::default().with_gravity(Vec3::NAN)),
        "gravity",
    );
    assert_eq!((bench.run(0.1), bench.hash()), (untouched.run(0.1), untouched.hash()));
}

#[test]
fn a_stale_handle_is_refused_even_after_its_slot_is_reused() {
    let mut bench = Bench::new();
    let old = bench.put(ball(0.5));
    bench.remove(old).unwrap();
    assert_eq!(bench.remove(old), Err(Error::StaleBody(old)));
    bench.tick();
    let new = bench.put(ball(0.5));
    assert_eq!(bench.state(old), Err(Error::StaleBody(old)));
    assert_eq!(bench.apply_force(old, Vec3::X), Err(Error::StaleBody(old)));
    assert_eq!((bench.contains(old), bench.contains(new), bench.len()), (false, true, 1));
    assert_eq!(PhysicsWorld::default().state(new), Err(Error::StaleBody(new)));
}

#[test]
fn a_body_that_overflows_is_set_aside_and_the_rest_go_on() {
    let mut bench = Bench::with_floor();
    let lower = bench.put(cube_at(0.0, 0.5, 0.0));
    let upper = bench.put(cube_at(0.0, 1.5, 0.0).with_user_data(9));
    bench.run(0.5);
    let last_good = bench.of(upper).position;
    for _ in 0..2 {
        bench.apply_force(upper, Vec3::NEG_Y * f32::MAX).unwrap();
    }
    bench.tick();
    let aside: Vec<_> =
        bench.set_aside().iter().map(|aside| (aside.body, aside.user_data)).collect();
    assert_eq!((aside, bench.collisions().len()), (vec![(upper, 9)], 1));
    bench.run(1.0);
    assert_eq!((bench.set_aside().len(), bench.of(upper).position), (0, last_good));
    assert_close(bench.of(lower).position, Vec3::Y * 0.5, 1e-3);

    bench.set_pose(upper, Vec3::Y * 2.0, Quat::IDENTITY).unwrap();
    bench.run(1.0);
    assert_close(bench.of(upper).position, Vec3::Y * 1.5, 5e-3);
}

#[test]
fn no_run_of_extreme_calls_panics_or_leaves_a_state_that_is_not_finite() {
    for seed in 0..40 {
        let (mut bench, mut rng) = (Bench::with_floor(), Rng::new(seed));
        let mut ids = vec![bench.put(ball(1.0))];
        for _ in 0..300 {
            let mut size = || *rng.pick(&[1e-4, 0.01, 0.5, 1.0, 1.0, 3.0, 1e3, 1e8]).unwrap();
            let (a, b, c) = (size(), size(), size());
            let shapes = [
                Shape::sphere(a),
                Shape::cuboid(Vec3::new(a, b, c)),
                Shape::capsule(a, b),
                Shape::cylinder(a, b),
            ];
            let shape = shapes[rng.below(4)].clone().unwrap();
            let (id, vector, rotation) =
                (ids[rng.below(ids.len())], rng.direction() * c, rng.rotation());
            let body =
                [None, Some(Body::kinematic()), Some(Body::dynamic().with_mass(b))][rng.below(3)];
            // Many of these are refused, which is as good an answer as any.
            _ = match rng.below(10) {
                0 | 1 => bench
                    .add(BodyDescriptor::dynamic(shape).with_collider(bouncy(rng.next_f32())))
                    .map(|id| ids.push(id)),
                2 => bench.remove(id),
                3 => bench.set_pose(id, vector, rotation),
                4 => bench.set_body(id, body),
                5 => bench.set_shape(id, rng.chance(0.8).then_some(shape)),
                6 => bench.set_target(id, vector, rotation),
                7 => bench.set_velocity(id, vector, rng.direction() * a),
                8 => bench.apply_force_at(id, vector * a * b, vector),
                _ => bench.step(a.min(1.0), &TaskPool::inline()),
            };
            if rng.chance(0.3) {
                bench.tick();
            }
            for body in bench.bodies() {
                let sum = body.position + body.velocity + body.angular_velocity;
                assert!(sum.is_finite() && body.rotation.is_normalized(), "seed {seed}: {body:?}");
            }
        }
    }
}
