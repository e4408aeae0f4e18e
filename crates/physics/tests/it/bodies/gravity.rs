use windback_physics::{Body, DVec3, Falloff, PointGravity, Quat, Vec3};

use crate::bench::*;

#[test]
fn sources_add_to_the_worlds_gravity_by_their_falloff_and_range() {
    let mut bench = Bench::with_gravity(Vec3::Z);
    let even = PointGravity::new(2.0, 1.0).with_falloff(Falloff::Constant).with_range(50.0);
    let sources = [(DVec3::ZERO, PointGravity::new(8.0, 10.0)), (DVec3::X * 100.0, even)];
    bench.set_gravity_sources(&sources).unwrap();
    for (x, pull) in [(0.0, 0.0), (5.0, -4.0), (-10.0, 8.0), (20.0, -2.0), (80.0, 2.0 - 0.125)] {
        assert_close(bench.gravity_at(Vec3::X * x).unwrap(), Vec3::new(pull, 0.0, 1.0), 1e-6);
    }
    let bad = [(DVec3::ZERO, PointGravity::new(1.0, 0.0))];
    assert!(bench.set_gravity_sources(&bad).unwrap_err().to_string().contains("radius"));
    assert!(bench.set_gravity_sources(&[(DVec3::NAN, even)]).is_err());
    assert_eq!(bench.gravity_sources(), sources);
}

#[test]
fn a_body_scales_all_gravity_or_has_its_own_and_a_source_can_be_taken_away() {
    let mut bench = Bench::new();
    let far = PointGravity::new(3.0, 1.0).with_falloff(Falloff::Constant);
    bench.set_gravity_sources(&[(DVec3::X * 1e9, far)]).unwrap();
    let halved = Body::dynamic().with_gravity_scale(0.5);
    let scaled = bench.put(ball(0.5).with_body(halved.with_mass(1.0).with_force(Vec3::Z)));
    let own = bench.put(cube_at(0.0, 9.0, 0.0).with_body(halved.with_gravity(Vec3::Z * 4.0)));
    bench.run(1.0);
    bench.set_gravity_sources(&[]).unwrap();
    bench.run(1.0);
    assert_close(bench.of(scaled).velocity, Vec3::new(1.5, -G, 2.0), 1e-3);
    assert_close(bench.of(own).velocity, Vec3::Z * 4.0, 1e-3);
}

#[test]
fn a_circular_orbit_keeps_its_radius_and_period() {
    let mut bench = Bench::weightless();
    bench.set_gravity_sources(&[(DVec3::ZERO, PointGravity::new(20.0, 10.0))]).unwrap();
    let orbiting = Body::dynamic().with_velocity(Vec3::Z * 10.0);
    let moon = bench.put(ball(0.5).with_position(Vec3::X * 20.0).with_body(orbiting));
    for _ in 0..60 * 600 {
        bench.tick();
        assert_near(bench.of(moon).position.length(), 20.0, 0.02);
    }
    assert_close(bench.of(moon).position, Quat::from_rotation_y(-300.0) * Vec3::X * 20.0, 0.3);
}

#[test]
fn a_stack_rests_on_a_planet_of_6371_km_wherever_the_origin_is() {
    const RADIUS: f32 = 6.371e6;
    let tilt = Quat::from_rotation_z(1.0) * Quat::from_rotation_x(0.6);
    for shift in [Vec3::ZERO, tilt * Vec3::Y * -RADIUS] {
        let mut bench = Bench::weightless();
        let centre = (tilt * Vec3::Y * -RADIUS).as_dvec3();
        bench.set_gravity_sources(&[(centre, PointGravity::new(G, RADIUS))]).unwrap();
        bench.put(floor().with_rotation(tilt).with_position(tilt * Vec3::Y * -0.5));
        let place = |level: u8| tilt * Vec3::Y * (0.6 + 1.1 * f32::from(level));
        let cube = |level| block(Vec3::ONE).with_rotation(tilt).with_position(place(level));
        let cubes: Vec<_> = (0..4).map(|level| bench.put(cube(level))).collect();
        bench.shift_origin(shift).unwrap();
        for mut bench in bench.with_and_without_sleep() {
            bench.run(5.0);
            assert!(bench.sleeps_if_it_may());
            bench.shift_origin(-shift).unwrap();
            assert_close(bench.of(cubes[3]).position, tilt * Vec3::Y * 3.5, 0.02);
            assert_below("the top speed", bench.top_speed(), 1e-3);
        }
    }
}
