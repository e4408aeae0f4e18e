//! Dynamic bodies and other characters.

use windback_physics::{Joint, JointKind};

use super::*;
use crate::bench::{
    assert_below, assert_close, assert_near, ball, block, cube_at, floor, weighing,
};

#[test]
fn it_pushes_a_light_crate_along_at_its_own_pace() {
    for mass in [1.0, 30.0] {
        let mut bench = scene([floor()]);
        let cargo = bench.put(weighing(mass, cube_at(1.5, 0.5, 0.0)));
        // Long enough for it to fall asleep.
        bench.run(3.0);
        for mut walker in walkers(&bench, Vec3::ZERO) {
            for _ in 0..120 {
                walker.tick(Vec3::X * 2.0);
                let cargo = walker.bench.of(cargo);
                assert!(
                    cargo.velocity.length() < 2.05 && (cargo.position.y - 0.5).abs() < 0.01,
                    "{cargo:?}"
                );
            }
            assert_close(walker.foot(), Vec3::X * 3.8, 0.2);
            assert_near(walker.velocity.x, 2.0, 0.1);
            assert_near(walker.bench.of(cargo).position.x - walker.foot().x, 0.5 + RADIUS, 0.05);
        }
    }
}

#[test]
fn a_crate_whose_friction_is_more_than_its_push_stops_it() {
    let mut bench = scene([floor()]);
    let cargo = bench.put(weighing(150.0, cube_at(1.5, 0.5, 0.0)));
    for mut walker in walkers(&bench, Vec3::ZERO) {
        let path = walker.walk(Vec3::X * 4.0, 180);
        assert_eq!(path[179].wall.unwrap().body, cargo);
        assert_close(walker.bench.of(cargo).position, Vec3::new(1.5, 0.5, 0.0), 3e-3);
        assert_close(walker.foot(), Vec3::X * (1.0 - RADIUS), 3e-3);
    }
}

#[test]
fn it_does_not_squeeze_a_crate_into_a_wall() {
    let mut bench = scene([floor(), slab([3.0, 0.0, -5.0], [3.05, 3.0, 5.0])]);
    let cargo = bench.put(cube_at(1.5, 0.5, 0.0));
    for mut walker in walkers(&bench, Vec3::ZERO) {
        let path = walker.walk(Vec3::X * 6.0, 180);
        assert_close(walker.bench.of(cargo).position, Vec3::new(2.5, 0.5, 0.0), 0.01);
        assert_below("the crate's speed", walker.bench.of(cargo).velocity.length(), 0.01);
        assert!(strides(&path[120..]).all(|stride| stride.length() < 1e-3));
    }
}

#[test]
fn it_kicks_small_balls_away_no_faster_than_it_walks() {
    for radius in [0.04, 0.11, 0.3] {
        let mut bench = scene([floor()]);
        let ball = bench.put(ball(radius).with_position(Vec3::new(1.0, radius, 0.02)));
        for mut walker in walkers(&bench, Vec3::ZERO) {
            for _ in 0..90 {
                walker.tick(Vec3::X * 3.0);
                let speed = walker.bench.of(ball).velocity.length();
                assert!(speed < 3.0 * 1.3, "a ball of {radius} m has {speed} m/s");
                assert_near(walker.foot().y, 0.0, 1e-3);
            }
            assert!(walker.foot().x > 4.2 && walker.bench.of(ball).position.x > 2.0);
        }
    }
}

#[test]
fn it_climbs_a_low_crate_that_is_heavy_or_will_not_move() {
    for (mass, stop) in [(200.0, 9.0), (1.0, 3.0)] {
        let mut bench = scene([floor(), slab([stop, 0.0, -5.0], [20.0, 0.3, 5.0])]);
        bench.put(weighing(
            mass,
            block(Vec3::new(2.0, 0.3, 2.0)).with_position(Vec3::new(2.0, 0.15, 0.0)),
        ));
        for mut walker in walkers(&bench, Vec3::ZERO) {
            walker.walk(Vec3::X * 2.0, 60);
            assert_near(walker.foot().x, 2.0, 0.1);
            assert_near(walker.foot().y, 0.3, 0.01);
        }
    }
}

#[test]
fn it_stands_calmly_on_a_crate_of_any_mass() {
    for mass in [0.01, 1.0, 100.0] {
        let mut bench = scene([floor()]);
        let cargo = bench.put(weighing(mass, cube_at(0.0, 0.5, 0.0)));
        for mut walker in walkers(&bench, Vec3::new(0.3, 1.5, 0.2)) {
            walker.land();
            let path = walker.walk(Vec3::ZERO, 240);
            assert!(path.iter().all(|moved| moved.ground.is_some_and(|it| it.body == cargo)));
            assert_close(walker.foot(), Vec3::new(0.3, 1.0, 0.2), 0.015);
            assert!(strides(&path[180..]).all(|stride| stride.length() < 1e-4));
        }
    }
}

#[test]
fn it_weighs_its_mass_on_a_spring_scale() {
    let mut bench = Bench::new();
    let pan =
        bench.put(weighing(10.0, block(Vec3::new(2.0, 0.2, 2.0)).with_position(Vec3::Y * -0.1)));
    let spring = JointKind::Spring { length: 2.0, compliance: 2e-4, damping: 1000.0 };
    bench.pin(pan, Joint::new(spring).with_other_anchor(Vec3::Y * 1.9));
    bench.pin(pan, Joint::new(JointKind::Slider { limits: None, motor: None }).with_axis(Vec3::Y));
    for mut walker in walkers(&bench, Vec3::ZERO) {
        assert_grounded(&walker.walk(Vec3::ZERO, 300));
        assert_near(walker.foot().y, -(80.0 + 10.0) * G * 2e-4, 3e-3);
    }
}

#[test]
fn characters_block_each_other_and_slide_past() {
    for other in figures() {
        for (offset, passes) in [(0.0, false), (0.2, true)] {
            for mut walker in walkers(&scene([floor()]), Vec3::X * -2.0) {
                let other = BodyDescriptor::kinematic(other.clone());
                let other = walker.bench.put(other.with_position(Vec3::new(2.0, HEIGHT, offset)));
                for _ in 0..90 {
                    let there = walker.bench.move_character(
                        other,
                        &Character::default(),
                        Vec3::X * -4.0,
                        DT,
                    );
                    let (there, here) =
                        (there.unwrap().position, walker.tick(Vec3::X * 4.0).position);
                    assert!(there.distance(here) > 0.8);
                    assert_near(here.y, HEIGHT, 1e-3);
                }
                assert_eq!(walker.foot().x > 2.0, passes, "{}", walker.foot());
            }
        }
    }
}

#[test]
fn a_crowd_that_presses_together_never_overlaps_or_climbs() {
    let (mut bench, character) = (scene([floor()]), Character::default());
    let crowd: Vec<BodyId> = (0..24)
        .map(|index| {
            let place =
                heading(index as f32 * 15.0) * (4.0 + (index % 3) as f32) + Vec3::Y * HEIGHT;
            bench.put(BodyDescriptor::kinematic(figures()[index % 2].clone()).with_position(place))
        })
        .collect();
    for _ in 0..150 {
        for &id in &crowd {
            let inward = -bench.of(id).position.with_y(0.0).normalize_or_zero();
            let moved = bench.move_character(id, &character, inward * 5.0 - Vec3::Y, DT).unwrap();
            assert_near(moved.position.y, HEIGHT, 1e-3);
            assert!(
                crowd
                    .iter()
                    .all(|&it| it == id || bench.of(it).position.distance(moved.position) > 0.8)
            );
        }
        bench.tick();
    }
    assert!(crowd.iter().all(|&id| bench.of(id).position.with_y(0.0).length() < 3.0));
}
