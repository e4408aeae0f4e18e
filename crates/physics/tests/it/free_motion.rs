use std::f32::consts::{E, PI};

use windback_physics::{Body, BodyDescriptor, Collider, Quat, Vec3};

use crate::bench::*;

#[test]
fn a_thrown_body_follows_a_parabola_with_or_without_a_collider() {
    let mut bench = Bench::new();
    let thrown = Body::dynamic().with_velocity(Vec3::new(3.0, 5.0, 0.0));
    let bodies =
        [ball(0.5), BodyDescriptor::default()].map(|body| bench.put(body.with_body(thrown)));
    bench.run(2.0);
    for body in bodies {
        assert_close(bench.of(body).position, Vec3::new(6.0, 10.0 - 2.0 * G, 0.0), 0.02);
        assert_close(bench.of(body).velocity, Vec3::new(3.0, 5.0 - 2.0 * G, 0.0), 1e-3);
    }
}

#[test]
fn gravity_scale_and_a_constant_force_add_up() {
    let mut bench = Bench::new();
    let body = Body::dynamic().with_mass(4.0).with_gravity_scale(-0.5).with_force(Vec3::X * 8.0);
    let body = bench.put(ball(0.5).with_body(body));
    bench.run(1.0);
    assert_close(bench.of(body).velocity, Vec3::new(2.0, G / 2.0, 0.0), 1e-3);
}

#[test]
fn mass_is_density_times_volume_unless_stated() {
    let mut bench = Bench::new();
    let dense = Collider::default().with_density(10.0);
    for (body, volume) in [
        (ball(2.0), 32.0 / 3.0 * PI),
        (block(Vec3::new(1.0, 2.0, 3.0)), 6.0),
        (cylinder(1.0, 2.0), 4.0 * PI),
        (capsule(1.0, 2.0), 4.0 * PI + 4.0 / 3.0 * PI),
    ] {
        let derived = bench.put(body.clone().with_collider(dense));
        assert_near(bench.mass(derived).unwrap(), 10.0 * volume, 1e-3);
        let stated = bench.put(body.with_collider(dense).with_body(Body::dynamic().with_mass(3.0)));
        assert_eq!(bench.mass(stated), Ok(3.0));
    }
}

#[test]
fn a_torque_spins_each_shape_up_by_its_moment_of_inertia() {
    // The capsule's moment, summed over thin discs.
    let discs = (0..3000).map(|slice| (slice as f32 + 0.5) / 1000.0 - 1.5);
    let (mass, moment) = discs.fold((0.0, 0.0), |(mass, moment), y| {
        let beyond = (y.abs() - 1.0).max(0.0);
        let squared = 0.25 - beyond * beyond;
        (mass + squared, moment + squared * (squared / 4.0 + y * y))
    });
    for (body, unit_moment) in [
        (ball(0.5), 0.4 * 0.25),
        (block(Vec3::new(1.0, 2.0, 3.0)), (4.0 + 9.0) / 12.0),
        (cylinder(0.5, 1.0), (3.0 * 0.25 + 4.0) / 12.0),
        (capsule(0.5, 1.0), moment / mass),
    ] {
        let mut bench = Bench::weightless();
        let turned = Quat::from_rotation_y(0.7);
        let axis = turned * Vec3::X;
        let driven = Body::dynamic().with_mass(2.0).with_torque(axis);
        let body = bench.put(body.with_body(driven).with_rotation(turned));
        bench.run(0.5);
        let expected = 0.5 / (2.0 * unit_moment);
        assert_close(bench.of(body).angular_velocity, axis * expected, 2e-3 * expected);
    }
}

#[test]
fn an_applied_force_lasts_one_step_and_equals_its_impulse() {
    let mut bench = Bench::weightless();
    let (pushed, struck) = (bench.put(cube_at(0.0, 0.0, 0.0)), bench.put(cube_at(0.0, 0.0, 5.0)));
    bench.apply_force_at(pushed, Vec3::X * 0.5 / DT, Vec3::Y * 0.5).unwrap();
    bench.apply_force(pushed, Vec3::X * 0.5 / DT).unwrap();
    bench.apply_torque(pushed, Vec3::Z * -0.25 / DT).unwrap();
    bench.apply_impulse_at(struck, Vec3::X * 0.5, Vec3::new(0.0, 0.5, 5.0)).unwrap();
    bench.apply_impulse(struck, Vec3::X * 0.5).unwrap();
    bench.apply_angular_impulse(struck, Vec3::Z * -0.25).unwrap();
    bench.run(1.0);
    for body in [pushed, struck] {
        assert_close(bench.of(body).velocity, Vec3::X, 1e-4);
        assert_close(bench.of(body).angular_velocity, Vec3::Z * -0.5 * 6.0, 1e-3);
    }
}

#[test]
fn damping_decays_exponentially() {
    let mut bench = Bench::weightless();
    let moving = Body::dynamic().with_velocity(Vec3::X).with_angular_velocity(Vec3::Y);
    let body =
        bench.put(ball(0.5).with_body(moving.with_linear_damping(1.0).with_angular_damping(2.0)));
    bench.run(1.0);
    assert_near(bench.of(body).velocity.x, 1.0 / E, 1e-3);
    assert_near(bench.of(body).angular_velocity.y, 1.0 / (E * E), 1e-3);
}

#[test]
fn a_spinning_body_turns_by_speed_times_time() {
    for body in [ball(0.5), block(Vec3::ONE), block(Vec3::new(1.0, 2.0, 3.0))] {
        let mut bench = Bench::weightless();
        let start = Quat::from_rotation_y(PI / 2.0);
        let spinning = Body::dynamic().with_angular_velocity(Vec3::X * 100.0);
        let body = bench.put(body.with_body(spinning).with_rotation(start));
        bench.run(1.0);
        let expected = Quat::from_rotation_x(100.0) * start;
        assert_close(bench.of(body).rotation * Vec3::ONE, expected * Vec3::ONE, 5e-3);
    }
}

#[test]
fn a_box_spun_about_its_middle_axis_tumbles_and_keeps_its_angular_momentum() {
    let mut bench = Bench::weightless();
    let spin = Vec3::new(0.05, 10.0, 0.05);
    let body = bench.put(
        block(Vec3::new(1.0, 2.0, 3.0)).with_body(Body::dynamic().with_angular_velocity(spin)),
    );
    let inertia = Vec3::new(13.0, 10.0, 5.0);
    let (mut lowest, mut error) = (1f32, 0f32);
    for _ in 0..600 {
        bench.tick();
        let state = bench.of(body);
        let momentum =
            state.rotation * (inertia * (state.rotation.inverse() * state.angular_velocity));
        error = error.max(momentum.distance(inertia * spin) / (inertia * spin).length());
        lowest = lowest.min((state.rotation * Vec3::Y).y);
    }
    assert_below("the error in angular momentum", error, 0.01);
    assert_below("the lowest that its middle axis points", lowest, -0.99);
}

#[test]
fn slow_motion_adds_up_far_from_the_origin() {
    let mut bench = Bench::weightless();
    let creeping = Body::dynamic().with_velocity(Vec3::X * 0.01);
    let body = bench.put(cube_at(10_000.0, 0.0, 0.0).with_body(creeping));
    bench.run(10.0);
    assert_near(bench.of(body).position.x, 10_000.1, 1e-3);
}
