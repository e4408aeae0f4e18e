use windback_math::Rng;
use windback_physics::{Axes, Body, Joint, Quat, Vec3};

use crate::bench::*;

const XY: Axes = Axes { z: false, ..Axes::ALL };
const XZ: Axes = Axes { y: false, ..Axes::ALL };

fn planar() -> Body {
    Body::dynamic().with_lock_translation(Axes::Z).with_lock_rotation(XY)
}

fn locked(axes: Axes, vector: Vec3) -> Vec3 {
    vector * Vec3::from([axes.x, axes.y, axes.z].map(f32::from))
}

#[test]
fn no_lock_gives_way_to_contacts_joints_forces_or_impulses() {
    let (mut bench, mut rng) = (Bench::pile(4, 0), Rng::new(5));
    let axes = |bits: usize| Axes { x: bits & 1 > 0, y: bits & 2 > 0, z: bits & 4 > 0 };
    let shapes = [ball(0.5), block(Vec3::new(1.0, 0.5, 0.7)), capsule(0.3, 0.3)];
    let mut bodies = Vec::new();
    for index in 0..64 {
        let cell = Vec3::from([index % 4, index / 16 + 2, index / 4 % 4].map(|at| at as f32));
        let body = Body::dynamic()
            .with_velocity(rng.direction())
            .with_angular_velocity(rng.direction())
            .with_torque(rng.direction() * 0.01)
            .with_lock_translation(axes(index % 8))
            .with_lock_rotation(axes(index / 8));
        let shape = shapes[index % 3].clone().with_body(body).with_rotation(rng.rotation());
        let id = bench.put(shape.with_position((cell - 1.5) * 1.3));
        bodies.push((bench.of(id), body));
    }
    for pair in bodies.chunks(4) {
        bench.join(pair[0].0.id, pair[1].0.id, Joint::ball().with_anchor(Vec3::X * 0.6));
    }
    for _ in 0..300 {
        let struck = bodies[rng.below(64)].0.id;
        let point = bench.of(struck).position + rng.direction() * 0.3;
        bench.apply_impulse_at(struck, rng.direction(), point).unwrap();
        bench.tick();
        for (start, body) in &bodies {
            let now = bench.of(start.id);
            assert_eq!(locked(body.lock_translation, now.position - start.position), Vec3::ZERO);
            assert_eq!(locked(body.lock_translation, now.velocity), Vec3::ZERO);
            assert_eq!(locked(body.lock_rotation, now.angular_velocity), Vec3::ZERO);
            assert!(now.velocity.length() < 30.0, "{now:?}");
            if locked(body.lock_rotation, Vec3::ONE).element_sum() >= 2.0 {
                let turn = (now.rotation * start.rotation.inverse()).xyz();
                assert_close(locked(body.lock_rotation, turn), Vec3::ZERO, 1e-5);
            }
        }
    }
    let moved = |(start, _): &&(windback_physics::BodyState, Body)| {
        bench.of(start.id).position.distance(start.position) > 0.1
    };
    assert!(bodies.iter().filter(moved).count() > 35);
}

#[test]
fn an_upright_capsule_slides_to_a_stop_as_a_box_would() {
    for lock in [XZ, Axes::ALL] {
        let mut bench = Bench::with_floor();
        let body = Body::dynamic().with_lock_rotation(lock).with_velocity(Vec3::new(3.0, 0.0, 4.0));
        let body = bench.put(capsule(0.3, 0.6).with_position(Vec3::Y * 0.9).with_body(body));
        bench.run(2.0);
        let distance = 25.0 / (2.0 * 0.5 * G);
        let expected = Vec3::new(0.6 * distance, 0.9, 0.8 * distance);
        assert_close(bench.of(body).position, expected, 0.02 * distance);
        assert_eq!(bench.of(body).rotation * Vec3::Y, Vec3::Y);
    }
}

#[test]
fn a_pyramid_in_a_plane_stands_as_a_free_one_does_and_falls_within_the_plane() {
    let mut bench = Bench::with_floor();
    let mut cubes = Vec::new();
    for (row, column) in (0..12).flat_map(|row| (0..12 - row).map(move |column| (row, column))) {
        let (x, y) = (column as f32 + row as f32 / 2.0, row as f32 + 0.5);
        let z = 0.3 * ((row + column) % 3) as f32;
        cubes.push(bench.put(cube_at(x, y, z).with_body(planar())));
    }
    let (top, starts) = (cubes[77], cubes.iter().map(|&id| bench.of(id)).collect::<Vec<_>>());
    for mut bench in bench.with_and_without_sleep() {
        bench.run(5.0);
        assert_close(bench.of(top).position, starts[77].position, 0.005);
        let shot = Body::dynamic().with_mass(50.0).with_velocity(Vec3::new(20.0, 0.0, 1.0));
        bench.put(ball(1.0).with_position(Vec3::new(-3.0, 4.0, 0.0)).with_body(shot));
        bench.run(3.0);
        assert!(bench.of(top).position.y < 10.0);
        for start in &starts {
            let now = bench.of(start.id);
            assert_eq!(
                (now.position.z, now.rotation.x, now.rotation.y),
                (start.position.z, 0.0, 0.0)
            );
        }
    }
}

#[test]
fn a_bead_on_a_rail_takes_a_slanting_blow_with_the_mass_that_the_rail_gives_it() {
    let mut bench = Bench::weightless();
    let smooth = ball(0.5).with_collider(bouncy(1.0).with_friction(0.0));
    let rail = Body::dynamic().with_mass(1.0).with_lock_translation(Axes::Y | Axes::Z);
    let bead = bench.put(smooth.clone().with_body(rail));
    let normal = Vec3::new(0.6, 0.8, 0.0);
    let shot = Body::dynamic().with_mass(1.0).with_velocity(normal * 5.0);
    let shot = bench.put(smooth.with_position(normal * -2.0).with_body(shot));
    bench.run(0.5);
    let impulse = 2.0 * 5.0 / (1.0 + 0.6 * 0.6);
    assert_close(bench.of(bead).velocity, Vec3::X * 0.6 * impulse, 0.01);
    assert_close(bench.of(shot).velocity, normal * (5.0 - impulse), 0.01);
}

#[test]
fn a_body_on_an_axle_has_its_moment_of_inertia_about_that_axle() {
    let (size, rotation) =
        (Vec3::new(1.0, 2.0, 3.0), Quat::from_rotation_x(0.5) * lying().normalize());
    let rotation = Quat::from_rotation_z(0.7) * rotation;
    let (squares, axle) = (size * size, rotation.inverse() * Vec3::Y);
    let moment = 6.0 * ((squares.element_sum() - squares) / 12.0).dot(axle * axle);
    let mut bench = Bench::weightless();
    let body =
        block(size).with_rotation(rotation).with_body(Body::dynamic().with_lock_rotation(XZ));
    let body = bench.put(body);
    bench.apply_angular_impulse(body, Vec3::new(7.0, 5.0, -3.0)).unwrap();
    for _ in 0..60 {
        bench.apply_torque(body, Vec3::new(-4.0, 10.0, 9.0)).unwrap();
        bench.tick();
    }
    assert_close(bench.of(body).angular_velocity, Vec3::Y * 15.0 / moment, 1e-3);
}

#[test]
fn a_hinged_pendulum_in_a_plane_swings_as_one_without_locks() {
    let swing = |body: Body| {
        let mut bench = Bench::new();
        let rod =
            |x: f32| block(Vec3::new(1.0, 0.1, 0.1)).with_position(Vec3::X * x).with_body(body);
        let (upper, lower) = (bench.put(rod(0.5)), bench.put(rod(1.5)));
        bench.pin(upper, Joint::hinge(Vec3::Z).with_anchor(Vec3::X * -0.5));
        bench.join(lower, upper, Joint::ball().with_anchor(Vec3::X * -0.5));
        bench.run(1.0);
        bench.of(lower).position
    };
    assert_close(swing(planar()), swing(Body::dynamic()), 0.005);
}

#[test]
fn a_puck_held_at_its_height_glides_though_it_overlaps_the_floor() {
    let level = Body::dynamic().with_lock_translation(Axes::Y).with_lock_rotation(XZ);
    for puck in [ball(0.1), block(Vec3::new(1.0, 0.2, 1.0)), cylinder(0.5, 0.1)] {
        for height in [0.1, 0.095, 0.07] {
            let mut bench = Bench::with_floor();
            let puck = puck.clone().with_position(Vec3::Y * height);
            let puck = bench.put(puck.with_body(level.with_velocity(Vec3::X)));
            bench.run(2.0);
            assert_close(bench.of(puck).position, Vec3::new(2.0, height, 0.0), 1e-3);
        }
    }
}

#[test]
fn a_lock_can_be_put_on_a_rolling_ball_and_taken_off() {
    let mut bench = Bench::with_floor();
    let rolling = Body::dynamic().with_velocity(Vec3::X).with_angular_velocity(Vec3::Z * -2.0);
    let body = bench.put(ball(0.5).with_position(Vec3::Y * 0.5).with_body(rolling));
    bench.run(1.0);
    bench.set_body(body, Some(rolling.with_lock_rotation(Axes::ALL))).unwrap();
    bench.run(1.0);
    assert_near(bench.of(body).position.x, 1.0 + 1.0 / G, 0.005);
    bench.set_body(body, Some(rolling)).unwrap();
    bench.run(1.0);
    assert_close(bench.of(body).velocity, Vec3::X, 1e-3);
}

#[cfg(feature = "reflect")]
#[test]
fn locks_are_read_from_text() {
    let text = b"(lock_translation: (z: true), lock_rotation: (x: true, y: true))";
    assert_eq!(planar(), windback_reflect::from_bytes("a.ron", text).unwrap());
}
