//! What each kind of joint holds and leaves free.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use windback_math::scalar::{cos, exp, sin};
use windback_physics::Freedom::{AboutX, AboutY, AboutZ, AlongX, AlongY, AlongZ};
use windback_physics::{
    Body, BodyDescriptor, Constraint, Joint, JointKind, Limits, Motor, Quat, Shape, Vec3,
};

use crate::bench::*;

fn hinge(axis: Vec3, limits: Option<Limits>, motor: Option<Motor>) -> Joint {
    Joint::new(JointKind::Hinge { limits, motor }).with_axis(axis)
}

fn slider(axis: Vec3, limits: Option<Limits>, motor: Option<Motor>) -> Joint {
    Joint::new(JointKind::Slider { limits, motor }).with_axis(axis)
}

/// The mean time between the moments at which `value` rises through 0, over 10 s.
fn period(bench: &mut Bench, value: impl Fn(&Bench) -> f32) -> f32 {
    let mut rises = Vec::new();
    for step in 0..600 {
        let before = value(bench);
        bench.tick();
        let after = value(bench);
        if before < 0.0 && after >= 0.0 {
            rises.push((step as f32 + before / (before - after)) * DT);
        }
    }
    (rises[rises.len() - 1] - rises[0]) / (rises.len() - 1) as f32
}

#[test]
fn a_pendulum_has_the_period_of_its_length_and_inertia() {
    let (length, radius, swing) = (2.0, 0.5, 0.1);
    let pivot = Vec3::new(-sin(swing), cos(swing), 0.0) * length;
    let rigid = length + 0.4 * radius * radius / length;
    for (joint, length) in [
        (Joint::ball().with_anchor(pivot), rigid),
        (Joint::hinge(Vec3::Z).with_anchor(pivot), rigid),
        (Joint::distance(length, length).with_other_anchor(Vec3::ZERO), length),
        (Joint::distance(0.0, length).with_other_anchor(Vec3::ZERO), length),
    ] {
        let mut bench = Bench::new();
        let bob = bench.put(ball(radius).with_position(-pivot));
        bench.pin(bob, joint);
        let expected = TAU * (length / G).sqrt() * (1.0 + swing * swing / 16.0);
        assert_near(period(&mut bench, |bench| bench.of(bob).position.x), expected, 0.002);
    }
}

#[test]
fn a_spring_stretches_by_its_compliance_at_any_number_of_substeps() {
    for substeps in [1, 2, 10, 50] {
        let mut bench = Bench::new();
        let settings = bench.settings().with_substeps(substeps);
        bench.set_settings(settings).unwrap();
        let load = bench.put(cube_at(0.0, -1.0, 0.0));
        bench.pin(load, Joint::spring(1.0, 0.01, 5.0).with_other_anchor(Vec3::ZERO));
        for mut bench in bench.with_and_without_sleep() {
            bench.run(10.0);
            assert_near(-1.0 - bench.of(load).position.y, G / 100.0, 0.001 * G / 100.0);
        }
    }
}

#[test]
fn a_spring_rings_at_its_frequency_and_dies_away_by_its_damping() {
    for damping in [0.0, 0.4] {
        let mut bench = Bench::weightless();
        let load = bench.put(cube_at(1.2, 0.0, 0.0));
        bench.pin(load, Joint::spring(1.0, 0.01, damping).with_other_anchor(Vec3::ZERO));
        assert_near(period(&mut bench, |bench| bench.of(load).position.x - 1.0), TAU / 10.0, 0.001);
        let end = bench.of(load);
        let amplitude = Vec3::new(end.position.x - 1.0, end.velocity.x / 10.0, 0.0).length();
        assert_near(amplitude / (0.2 * exp(-damping * 5.0)), 1.0, 0.03);
    }
}

#[test]
fn a_compliant_angle_is_a_torsion_spring() {
    for (freedom, axis) in [(AboutX, Vec3::X), (AboutY, Vec3::Y), (AboutZ, Vec3::Z)] {
        let mut bench = Bench::weightless();
        let cube =
            bench.put(cube_at(0.0, 0.0, 0.0).with_body(Body::dynamic().with_torque(axis * 8.0)));
        let spring = Constraint::locked(freedom).with_compliance(0.1).with_damping(2.0);
        bench.pin(cube, Joint::composed([spring]));
        bench.run(5.0);
        assert_close(bench.of(cube).rotation.to_scaled_axis(), axis * 0.8, 0.002);
    }
}

#[test]
fn a_joint_carries_the_weight_and_moment_of_its_load() {
    let mut bench = Bench::new();
    let (beam, load) =
        (bench.put(cube_at(2.0, 0.0, 0.0)), bench.put(weighing(5.0, cube_at(2.0, -3.0, 0.0))));
    let wall = bench.pin(beam, Joint::fixed().with_anchor(Vec3::X * -2.0));
    let rope = bench.join(load, beam, Joint::distance(0.0, 3.0));
    bench.run(3.0);
    let (wall, rope) = (bench.joint_state(wall).unwrap(), bench.joint_state(rope).unwrap());
    assert_close(rope.force, Vec3::Y * 5.0 * G, 0.1);
    assert_close(rope.torque, Vec3::ZERO, 0.0);
    assert_near(rope.distance, 3.0, 0.001);
    assert_close(wall.force, Vec3::Y * 6.0 * G, 0.1);
    assert_close(wall.torque, Vec3::Z * 12.0 * G, 0.2);
}

#[test]
fn a_slack_rope_carries_nothing() {
    let mut bench = Bench::new();
    let load = bench.put(cube_at(0.0, 1.0, 0.0));
    let rope = bench.pin(load, Joint::distance(0.0, 5.0).with_other_anchor(Vec3::ZERO));
    bench.run(1.0);
    assert_near(bench.of(load).velocity.y, -G, 0.001);
    assert_eq!(bench.joint_state(rope).unwrap().force, Vec3::ZERO);
    bench.run(1.0);
    assert_close(bench.of(load).position, Vec3::Y * -5.0, 0.001);
}

#[test]
fn a_hinge_stops_dead_at_each_limit() {
    // The last limit lies past half a turn.
    for (torque, limit) in [(-5.0, -0.5), (5.0, 4.0)] {
        let mut bench = Bench::weightless();
        let body = Body::dynamic().with_mass(1.0).with_torque(Vec3::Z * torque);
        let bob = bench.put(ball(0.1).with_body(body).with_position(Vec3::X));
        bench.pin(bob, hinge(Vec3::Z, Some(Limits::new(-0.5, 4.0)), None).with_anchor(Vec3::NEG_X));
        bench.run(1.5);
        assert_close(bench.of(bob).position, Vec3::new(cos(limit), sin(limit), 0.0), 0.001);
        assert_below("the speed at the limit", bench.top_speed(), 0.001);
    }
}

#[test]
fn a_slider_runs_down_its_axis_to_its_limit() {
    let (mut bench, axis) = (Bench::new(), Vec3::new(-0.8, -0.6, 0.0));
    let cube = bench.put(cube_at(0.0, 0.0, 0.0));
    let rail =
        bench.pin(cube, slider(axis, Some(Limits::new(-1.0, 4.0)), None).with_anchor(Vec3::Z));
    bench.run(1.0);
    assert_close(bench.of(cube).velocity, axis * 0.6 * G, 0.001);
    bench.run(1.0);
    assert_close(bench.of(cube).position, axis * 4.0, 0.001);
    assert_near(bench.joint_state(rail).unwrap().offset, 4.0, 0.001);
    assert_close(bench.of(cube).rotation.to_scaled_axis(), Vec3::ZERO, 0.001);
}

#[test]
fn a_ball_joint_keeps_to_its_cone_and_twist() {
    let mut bench = Bench::new();
    let body = Body::dynamic().with_torque(Vec3::X * 0.05).with_angular_damping(3.0);
    let limb = bench.put(block(Vec3::new(1.0, 0.4, 0.4)).with_body(body));
    let kind = JointKind::Ball { cone: Some(0.6), twist: Some(Limits::new(-0.1, 0.3)) };
    let joint = bench.pin(limb, Joint::new(kind).with_anchor(Vec3::X * -0.5));
    bench.run(10.0);
    assert_near((bench.of(limb).rotation * Vec3::X).x, cos(0.6), 0.001);
    assert_near(bench.joint_state(joint).unwrap().angle, 0.3, 0.002);
}

#[test]
fn a_motor_speeds_up_at_its_torque_and_then_holds_its_speed() {
    let mut bench = Bench::new();
    let cube = bench.put(cube_at(0.0, 0.0, 0.0));
    let drive = |speed| hinge(Vec3::Y, None, Some(Motor::new(speed).with_max_force(1.0)));
    let joint = bench.pin(cube, drive(9.0));
    bench.run(1.0);
    assert_close(bench.of(cube).angular_velocity, Vec3::Y * 6.0, 0.01);
    bench.run(2.0);
    assert_close(bench.of(cube).angular_velocity, Vec3::Y * 9.0, 0.001);
    bench.set_joint(joint, drive(-2.0)).unwrap();
    bench.run(2.0);
    assert_close(bench.of(cube).angular_velocity, Vec3::Y * -2.0, 0.001);
}

#[test]
fn a_motor_lifts_what_it_can_and_stalls_at_what_it_cannot() {
    let mut bench = Bench::new();
    let lift = bench.put(cube_at(0.0, 0.0, 5.0));
    bench.pin(lift, slider(Vec3::Y, None, Some(Motor::new(0.5).with_max_force(1.1 * G))));
    let arm =
        bench.put(cube_at(0.0, -1.0, 0.0).with_body(Body::dynamic().with_linear_damping(2.0)));
    let motor = Motor::new(0.5).with_max_force(G / 2.0);
    let shoulder = bench.pin(arm, hinge(Vec3::Z, None, Some(motor)).with_anchor(Vec3::Y));
    bench.run(10.0);
    assert_close(bench.of(lift).velocity, Vec3::Y * 0.5, 0.001);
    let shoulder = bench.joint_state(shoulder).unwrap();
    assert_near(shoulder.angle, PI / 6.0, 0.002);
    assert_close(shoulder.torque, Vec3::Z * G / 2.0, 0.01);
}

#[test]
fn a_motor_of_any_strength_stops_at_a_limit_and_one_of_no_stated_strength_at_a_wall() {
    for motor in [Motor::new(2.0), Motor::new(2.0).with_max_force(1e9)] {
        let mut bench = Bench::new();
        let cube = bench.put(cube_at(0.0, 0.0, 0.0));
        let joint = hinge(Vec3::X, Some(Limits::new(-0.5, 1.0)), Some(motor));
        let joint = bench.pin(cube, joint.with_anchor(Vec3::Y));
        bench.run(3.0);
        assert_near(bench.joint_state(joint).unwrap().angle, 1.0, 0.001);
    }
    let mut bench = Bench::with_floor();
    let ram = bench.put(cube_at(0.0, 1.0, 0.0));
    bench.pin(ram, slider(Vec3::Y, None, Some(Motor::new(-1.0))));
    bench.run(3.0);
    assert_near(bench.of(ram).position.y, 0.5, 0.03);
    assert_below("the speed of a stalled ram", bench.top_speed(), 0.01);
}

#[test]
fn a_hinge_composed_about_any_axis_goes_all_the_way_round() {
    for (free, axis) in [(AboutX, Vec3::X), (AboutY, Vec3::Y), (AboutZ, Vec3::Z)] {
        let mut bench = Bench::new();
        let arm = Vec3::ONE - axis;
        let cube = bench.put(block(Vec3::ONE).with_position(arm));
        let constraints = [AlongX, AlongY, AlongZ, AboutX, AboutY, AboutZ].map(|freedom| {
            let motor = Constraint::free(freedom).with_motor(Motor::new(PI));
            if freedom == free { motor } else { Constraint::locked(freedom) }
        });
        bench.pin(cube, Joint::composed(constraints).with_anchor(-arm));
        for quarter in 1..=9 {
            bench.run(0.5);
            let turned = Quat::from_axis_angle(axis, quarter as f32 * FRAC_PI_2);
            assert_close(bench.of(cube).position, turned * arm, 0.005);
        }
    }
}

#[test]
fn joined_bodies_tumbling_freely_keep_their_momentum() {
    for joint in [Joint::fixed(), Joint::ball(), Joint::hinge(Vec3::Y), Joint::slider(Vec3::Y)] {
        let mut bench = Bench::weightless();
        let spun = Body::dynamic().with_angular_velocity(Vec3::new(1.0, 2.0, 3.0));
        let a = bench.put(cube_at(0.0, 0.0, 0.0).with_body(spun.with_velocity(Vec3::Z)));
        let b = bench.put(cube_at(1.5, 0.0, 0.0));
        bench.join(b, a, joint.with_anchor(Vec3::new(-0.7, 0.2, 0.0)));
        bench.run(5.0);
        let [a, b] = [a, b].map(|id| bench.of(id));
        assert_close(a.velocity + b.velocity, Vec3::Z, 0.001);
        let [a, b] = [a, b].map(|it| it.position.cross(it.velocity) + it.angular_velocity / 6.0);
        assert_close(a + b, Vec3::new(1.0, 2.0, 3.0) / 6.0, 0.006);
    }
}

#[test]
fn a_kinematic_body_carries_what_is_joined_to_it_at_any_number_of_substeps() {
    let mut bench = Bench::new();
    let body = Body::kinematic().with_velocity(Vec3::X).with_angular_velocity(Vec3::Y * FRAC_PI_2);
    let crane = bench.put(BodyDescriptor::fixed(Shape::cuboid(Vec3::ONE).unwrap()).with_body(body));
    let (fixed, pinned) = (bench.put(cube_at(2.0, 0.0, 0.0)), bench.put(cube_at(-2.0, 0.0, 0.0)));
    bench.join(fixed, crane, Joint::fixed());
    bench.join(crane, pinned, Joint::ball().with_anchor(Vec3::X * -2.0));
    bench.run(1.0);
    assert_close(bench.of(crane).position, Vec3::X, 1e-5);
    assert_close(bench.of(fixed).position, Vec3::new(1.0, 0.0, -2.0), 0.001);
    assert_close(bench.of(pinned).position, Vec3::new(1.0, 0.0, 2.0), 0.001);
}

#[test]
fn a_joint_made_far_from_its_rest_draws_in_gently() {
    let (mut bench, rest) = (Bench::weightless(), Quat::from_rotation_y(2.0));
    let cube = bench.put(cube_at(3.0, 0.0, 0.0));
    bench.pin(cube, Joint::fixed().with_other_anchor(Vec3::ZERO).with_rest_rotation(rest));
    for _ in 0..90 {
        bench.tick();
        assert!(bench.top_speed() < 5.1);
    }
    assert_close(bench.of(cube).position, Vec3::ZERO, 1e-4);
    assert_close(bench.of(cube).rotation.to_scaled_axis(), Vec3::Y * 2.0, 1e-4);
}
