use windback_math::scalar::sin_cos;
use windback_physics::{Body, BodyDescriptor, BodyId, Quat, Shape, Vec3};

use crate::bench::*;

/// Sets a body of half-height 0.5 on a slope. Returns it, and the direction downhill.
fn on_slope(bench: &mut Bench, degrees: f32, body: BodyDescriptor) -> (BodyId, Vec3) {
    let tilt = Quat::from_rotation_y(0.4) * Quat::from_rotation_z(-degrees.to_radians());
    bench.put(floor().with_rotation(tilt).with_position(tilt * Vec3::Y * -0.5));
    let rotation = tilt * body.rotation.normalize();
    (bench.put(body.with_rotation(rotation).with_position(tilt * Vec3::Y * 0.5)), tilt * Vec3::X)
}

#[test]
fn a_box_sticks_on_a_slope_below_the_angle_of_friction() {
    for degrees in [20.0, 26.0] {
        let mut bench = Bench::new();
        let (cube, _) = on_slope(&mut bench, degrees, block(Vec3::ONE));
        let start = bench.of(cube).position;
        for mut bench in bench.with_and_without_sleep() {
            bench.run(10.0);
            assert_below("creep", bench.of(cube).position.distance(start), 1e-3);
        }
    }
}

#[test]
fn a_box_slides_down_a_steeper_slope_as_coulomb_says() {
    let mut bench = Bench::new();
    let (cube, downhill) = on_slope(&mut bench, 35.0, block(Vec3::ONE));
    bench.run(2.0);
    let (sine, cosine) = sin_cos(35f32.to_radians());
    let speed = 2.0 * G * (sine - 0.5 * cosine);
    assert_close(bench.of(cube).velocity, downhill * speed, 0.01 * speed);
}

#[test]
fn a_sliding_box_stops_after_v_squared_over_two_mu_g_with_the_geometric_mean_of_frictions() {
    let mut bench = Bench::new();
    bench.put(floor().with_collider(rough(0.8)));
    let sliding = Body::dynamic().with_velocity(Vec3::new(3.0, 0.0, 4.0));
    let cube = bench.put(cube_at(0.0, 0.5, 0.0).with_body(sliding).with_collider(rough(0.2)));
    bench.run(3.0);
    let distance = 25.0 / (2.0 * 0.4 * G);
    let miss = bench.of(cube).position.distance(Vec3::new(0.6 * distance, 0.5, 0.8 * distance));
    assert_below("the share by which it misses", miss / distance, 0.02);
}

#[test]
fn round_shapes_roll_down_a_slope_as_their_inertia_says() {
    for (body, inertia) in [(ball(0.5), 0.4), (cylinder(0.5, 0.7).with_rotation(lying()), 0.5)] {
        let mut bench = Bench::new();
        let (body, downhill) = on_slope(&mut bench, 15.0, body);
        bench.run(3.0);
        let speed = 3.0 * G * sin_cos(15f32.to_radians()).0 / (1.0 + inertia);
        assert_close(bench.of(body).velocity, downhill * speed, 0.01 * speed);
        assert_near(bench.of(body).angular_velocity.length() * 0.5, speed, 0.01 * speed);
    }
}

#[test]
fn a_skidding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let mut bench = Bench::with_floor();
    let skidding = Body::dynamic().with_velocity(Vec3::X * 7.0);
    let body = bench.put(ball(0.5).with_position(Vec3::Y * 0.5).with_body(skidding));
    bench.run(5.0);
    assert_close(bench.of(body).velocity, Vec3::X * 5.0, 0.01);
    assert_close(bench.of(body).angular_velocity, Vec3::Z * -10.0, 0.02);
}

#[test]
fn rolling_on_the_level_neither_gains_nor_loses_speed() {
    for speed in [0.05, 3.0] {
        for body in [ball(0.5), capsule(0.5, 0.5), cylinder(0.5, 0.5)] {
            let mut bench = Bench::with_floor();
            let rolling = Body::dynamic()
                .with_velocity(Vec3::X * speed)
                .with_angular_velocity(Vec3::Z * -2.0 * speed);
            let body = bench
                .put(body.with_rotation(lying()).with_position(Vec3::Y * 0.5).with_body(rolling));
            bench.run(10.0);
            assert_close(bench.of(body).velocity, Vec3::X * speed, 0.01 * speed);
        }
    }
}

#[test]
fn friction_at_its_corners_stops_a_box_spinning_on_the_spot() {
    let mut bench = Bench::with_floor();
    let spinning = Body::dynamic().with_angular_velocity(Vec3::Y * 10.0);
    let cube = bench.put(cube_at(0.0, 0.5, 0.0).with_body(spinning));
    bench.run(0.25);
    let slowing = 0.5 * G * 0.5f32.sqrt() * 6.0;
    assert_near(bench.of(cube).angular_velocity.y, 10.0 - 0.25 * slowing, 0.1);
    bench.run(1.0);
    assert_close(bench.of(cube).angular_velocity, Vec3::ZERO, 1e-3);
}

#[test]
fn a_box_slides_over_the_seams_of_flush_tiles() {
    let mut bench = Bench::new();
    for tile in 0..20 {
        let place = Vec3::new(tile as f32 * 2.0, -1.0, 0.0);
        bench.put(
            BodyDescriptor::fixed(Shape::cuboid(Vec3::splat(2.0)).unwrap()).with_position(place),
        );
    }
    let sliding = Body::dynamic().with_velocity(Vec3::X * 5.0);
    let cube = bench.put(cube_at(0.0, 0.5, 0.0).with_body(sliding).with_collider(rough(0.0)));
    bench.run(6.0);
    assert_close(bench.of(cube).velocity, Vec3::X * 5.0, 0.05);
}

#[test]
fn round_shapes_cross_the_seams_of_flush_tiles_without_a_hop() {
    for speed in [1.0, 5.0, 20.0] {
        for (body, height) in [(ball(0.5), 0.5), (capsule(0.3, 0.5).with_rotation(lying()), 0.3)] {
            let mut bench = Bench::new();
            for tile in 0..30 {
                let tile_shape = Shape::cuboid(Vec3::splat(2.0)).unwrap();
                let place = Vec3::new(tile as f32 * 2.0, -1.0, 0.0);
                bench.put(BodyDescriptor::fixed(tile_shape).with_position(place));
            }
            let sliding = Body::dynamic().with_velocity(Vec3::X * speed);
            let body = body.with_body(sliding).with_collider(rough(0.0));
            let body = bench.put(body.with_position(Vec3::new(0.013, height, 0.0)));
            for _ in 0..150 {
                bench.tick();
                assert_near(bench.of(body).position.y, height, 5e-3);
            }
            assert_near(bench.of(body).velocity.x, speed, 0.01 * speed);
        }
    }
}

#[test]
fn static_friction_holds_a_box_below_its_angle_and_dynamic_friction_rules_once_it_slides() {
    let surface = rough(0.18).with_static_friction(0.98);
    // With the floor's 0.5, these make 0.3 and 0.7: angles of 16.7° and 35°.
    let rate = |degrees: f32| {
        let (sine, cosine) = sin_cos(degrees.to_radians());
        G * (sine - 0.3 * cosine)
    };
    let mut bench = Bench::new();
    let (cube, downhill) = on_slope(&mut bench, 34.0, block(Vec3::ONE).with_collider(surface));
    let ([_, mut bench], start) = (bench.clone().with_and_without_sleep(), bench.of(cube).position);
    bench.run(10.0);
    assert_below("creep", bench.of(cube).position.distance(start), 1e-3);
    bench.apply_impulse(cube, downhill * 0.2).unwrap();
    bench.run(2.0);
    assert_close(bench.of(cube).velocity, downhill * (0.2 + 2.0 * rate(34.0)), 0.05);

    let mut bench = Bench::new();
    let (cube, downhill) = on_slope(&mut bench, 36.0, block(Vec3::ONE).with_collider(surface));
    bench.run(0.5);
    let before = bench.of(cube).velocity;
    bench.run(1.0);
    assert_close(bench.of(cube).velocity - before, downhill * rate(36.0), 0.01);
}

#[test]
fn a_box_that_slides_uphill_to_a_stop_is_held_there_by_static_friction() {
    let mut bench = Bench::new();
    let cube = block(Vec3::ONE).with_collider(rough(0.18).with_static_friction(0.98));
    let (cube, downhill) = on_slope(&mut bench, 25.0, cube);
    for speed in [3.0, 2.97, 2.94, 2.91] {
        let start = bench.of(cube).position;
        bench.set_velocity(cube, downhill * -speed, Vec3::ZERO).unwrap();
        bench.run(2.0);
        let (sine, cosine) = sin_cos(25f32.to_radians());
        let distance = speed * speed / (2.0 * G * (sine + 0.3 * cosine));
        assert_close(bench.of(cube).position, start - downhill * distance, 0.02 * distance);
    }
}
