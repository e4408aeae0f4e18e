//! Slopes under and over the limit, jumps and cliffs.

use super::*;
use crate::bench::{assert_below, assert_close, assert_near, floor};

/// Two triangles through the origin.
fn slope(degrees: f32) -> BodyDescriptor {
    profile(&[[-30.0, -30.0 * tangent(degrees)], [30.0, 30.0 * tangent(degrees)]])
}

#[test]
fn it_walks_steadily_up_two_triangles_just_under_its_limit() {
    for mut walker in walkers(&scene([slope(49.9)]), Vec3::new(-5.0, -4.0, 2.0)) {
        walker.land();
        // This crosses the triangles' shared edge.
        let path = walker.walk(Vec3::X * 3.0, 240);
        let expected = Vec3::new(1.0, tangent(49.9), 0.0) * 3.0 * DT;
        let jitter = strides(&path).map(|stride| stride.distance(expected)).fold(0.0, f32::max);
        assert_below("the most that a move up a 49.9° slope is out, m", jitter, 1e-5);
        assert_grounded(&path);
        assert!(path.iter().all(|moved| moved.wall.is_none()));
    }
}

#[test]
fn it_keeps_its_pace_and_heading_in_every_direction_on_a_slope() {
    for degrees in [0.0, 45.0, 90.0, 135.0, 180.0] {
        for mut walker in walkers(&scene([slope(40.0)]), Vec3::Y) {
            let start = walker.land().position;
            let velocity = heading(degrees) * 12.0;
            assert_grounded(&walker.walk(velocity, 60));
            let expected = start + velocity + Vec3::Y * velocity.x * tangent(40.0);
            assert_close(walker.position(), expected, 1e-3);
            assert_close(walker.velocity, velocity, 1e-4);
        }
    }
}

#[test]
fn it_does_not_creep_on_a_slope() {
    let tilted = floor().with_rotation(turn(Vec3::Z, 0.85));
    for ground in [slope(49.0), tilted] {
        for mut walker in walkers(&scene([ground]), Vec3::Y * 2.0) {
            let start = walker.land().position;
            assert_near(start.x, 0.0, 1e-6);
            assert!((0..300).all(|_| walker.coast().position == start));
        }
    }
}

#[test]
fn it_slides_down_a_slope_over_the_limit_as_on_ice() {
    for mut walker in walkers(&scene([slope(55.0)]), Vec3::Y) {
        while walker.coast().wall.is_none() {}
        let before = walker.velocity.length();
        assert!((0..30).all(|_| walker.coast().ground.is_none()));
        assert!((0..30).all(|_| walker.tick(Vec3::X * 5.0).ground.is_none()));
        assert_near(walker.velocity.length() - before, G * heading(55.0).z, 1e-2);
        assert_close(
            walker.velocity.normalize(),
            -Vec3::new(1.0, tangent(55.0), 0.0).normalize(),
            1e-4,
        );
    }
}

#[test]
fn it_neither_walks_nor_jumps_up_a_slope_over_the_limit() {
    for degrees in [50.5, 60.0, 80.0] {
        let bench = scene([profile(&[[-9.0, 0.0], [1.0, 0.0], [11.0, 10.0 * tangent(degrees)]])]);
        for mut walker in walkers(&bench, Vec3::ZERO) {
            let path = walker.walk(Vec3::X * 9.0, 40);
            assert_still(&path[20..]);
            assert_grounded(&path);
            assert_near(walker.foot().y, 0.0, 1e-4);
            assert!(path[39].wall.is_some());

            let (mut jumps, mut is_grounded) = (0, true);
            for _ in 0..300 {
                if is_grounded {
                    (walker.velocity.y, jumps) = (5.0, jumps + 1);
                }
                is_grounded = walker.tick(Vec3::X * 9.0).ground.is_some();
                assert!(walker.foot().y <= 25.0 / (2.0 * G), "{}", walker.foot());
                assert!(!is_grounded || walker.foot().y < 1e-3);
            }
            assert!(jumps >= 2, "pushing at the slope must not hold it up");
        }
    }
}

#[test]
fn it_follows_hills_at_any_speed() {
    let hills = [
        [-5.0, 0.0],
        [2.0, 0.0],
        [6.0, 4.0],
        [10.0, 0.0],
        [12.0, 2.0],
        [15.0, 2.0],
        [18.0, -1.0],
        [40.0, -1.0],
    ];
    for speed in [2.0, 10.0, 60.0] {
        for mut walker in walkers(&scene([profile(&hills)]), Vec3::ZERO) {
            assert_grounded(&walker.walk(Vec3::X * speed, (20.0 * 60.0 / speed) as usize));
            assert_close(walker.foot(), Vec3::new(20.0, -1.0, 0.0), 2e-3);
        }
    }
}

#[test]
fn a_jump_leaves_the_ground_and_flies_a_parabola() {
    for mut walker in walkers(&scene([floor()]), Vec3::ZERO) {
        walker.land();
        walker.velocity = Vec3::new(3.0, 5.0, 0.0);
        for tick in 1..=60 {
            let (moved, time) = (walker.coast(), tick as f32 * DT);
            let height = 5.0 * time - G * time * (time + DT) / 2.0;
            assert_close(walker.foot(), Vec3::new(3.0 * time, height, 0.0), 1e-4);
            assert!(moved.ground.is_none());
        }
        assert!(walker.coast().ground.is_some());
        assert_close(walker.foot(), Vec3::X * 3.0 * 61.0 * DT, 1e-4);
        assert_close(walker.velocity, Vec3::X * 3.0, 1e-5);
    }
}

#[test]
fn it_stands_on_the_brink_of_a_cliff_and_falls_beyond_it() {
    let bench = scene([slab([-9.0, -9.0, -9.0], [0.0, 0.0, 9.0])]);
    for mut walker in walkers(&bench, Vec3::new(0.15, 0.5, 0.0)) {
        let start = walker.land().position;
        assert!((0..60).all(|_| walker.coast().position == start));
        assert_close(walker.foot(), Vec3::X * 0.15, 0.07);
        assert_grounded(&walker.walk(Vec3::X * -0.5, 30));
        assert_close(walker.foot(), Vec3::X * -0.1, 1e-3);

        let path = walker.walk(Vec3::X * 0.5, 120);
        let last = path.iter().rfind(|moved| moved.ground.is_some()).unwrap().position;
        assert!(last.x < RADIUS && last.y > HEIGHT - 0.2, "it hung on at {last}");
        assert!(walker.foot().y < -3.0);
    }
    for mut walker in walkers(&bench, Vec3::new(0.38, 0.5, 0.0)) {
        assert!((0..60).all(|_| walker.coast().ground.is_none()));
    }
}

#[test]
fn it_is_not_pulled_down_a_drop_deeper_than_its_snap_distance() {
    for (drop, stays) in [(0.3, true), (0.45, false)] {
        for speed in [1.0, 5.0, 20.0] {
            let bench = scene([profile(&[[-5.0, 0.0], [1.0, 0.0], [1.0, -drop], [90.0, -drop]])]);
            for mut walker in walkers(&bench, Vec3::ZERO) {
                let path = walker.walk(Vec3::X * speed, 120);
                assert_eq!(
                    path.iter().all(|moved| moved.ground.is_some()),
                    stays,
                    "{drop} at {speed}"
                );
                assert_near(walker.foot().y, -drop, 1e-3);
            }
        }
    }
}

#[test]
fn a_crease_between_steep_slopes_is_ground() {
    for mut walker in
        walkers(&scene([profile(&[[-2.0, 5.0], [0.0, 0.0], [2.0, 5.0]])]), Vec3::new(0.3, 2.0, 0.0))
    {
        let landed = walker.land();
        assert_close(landed.ground.unwrap().normal, Vec3::Y, 1e-3);
        assert_grounded(&walker.walk(Vec3::new(1.0, 0.0, 3.0), 60));
        assert_close(walker.position(), landed.position + Vec3::Z * 3.0, 2e-3);
    }
}
