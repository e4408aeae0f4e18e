//! Kinematic bodies that carry a character, or run into it.

use windback_physics::Body;

use super::*;
use crate::bench::{assert_close, assert_near, floor};

fn moving(body: BodyDescriptor, velocity: Vec3, spin: Vec3) -> BodyDescriptor {
    body.with_body(Body::kinematic().with_velocity(velocity).with_angular_velocity(spin))
}

/// Its top is at height 0.
fn deck(velocity: Vec3, spin: Vec3) -> (Bench, BodyId) {
    let mut bench = Bench::new();
    let deck = bench.put(moving(slab([-5.0, -0.2, -5.0], [5.0, 0.0, 5.0]), velocity, spin));
    (bench, deck)
}

fn on_deck(walker: &Walker, deck: BodyId) -> Vec3 {
    let deck = walker.bench.of(deck);
    deck.rotation.inverse() * (walker.position() - deck.position) - Vec3::Y * (HEIGHT + 0.1)
}

#[test]
fn it_rides_a_platform_that_rises_falls_slides_or_turns() {
    let motions = [
        (Vec3::Y * 20.0, 0.0),
        (Vec3::Y * -30.0, 0.0),
        (Vec3::new(25.0, 1.0, -4.0), 0.0),
        (Vec3::ZERO, 3.0),
        (Vec3::new(2.0, -1.0, 0.0), -1.0),
    ];
    for (velocity, spin) in motions {
        let (bench, deck) = deck(velocity, Vec3::Y * spin);
        for mut walker in walkers(&bench, Vec3::X * 3.0) {
            for _ in 0..240 {
                let ground = walker.coast().ground.unwrap();
                assert_close(on_deck(&walker, deck), Vec3::X * 3.0, 5e-4);
                assert_near(ground.velocity.distance(velocity), 3.0 * spin.abs(), 1e-2);
            }
            let facing = |id| walker.bench.of(id).rotation * Vec3::X;
            assert_close(facing(walker.id), facing(deck), 1e-3);
        }
    }
}

#[test]
fn it_rides_a_platform_that_is_given_targets_in_any_order() {
    for order in
        ["target move step", "move target step", "target step move", "target step move target step"]
    {
        let (bench, deck) = deck(Vec3::ZERO, Vec3::ZERO);
        for mut walker in walkers(&bench, Vec3::X * 3.0) {
            walker.land();
            let mut time = 0.0;
            for action in order.split(' ').cycle().take(600) {
                match action {
                    "target" => {
                        time += DT;
                        let (sine, cosine) = scalar::sin_cos(5.0 * time);
                        let place = Vec3::new(2.0 * sine, 0.9 - cosine, time);
                        walker.bench.set_target(deck, place, turn(Vec3::Y, sine)).unwrap();
                    }
                    "move" => assert!(walker.travel(Vec3::Y * -G * DT).ground.is_some()),
                    _ => walker.bench.tick(),
                }
                assert_close(on_deck(&walker, deck), Vec3::X * 3.0, 5e-4);
            }
        }
    }
}

#[test]
fn it_walks_on_a_platform_as_on_still_ground() {
    let (bench, deck) = deck(Vec3::new(0.0, -3.0, 15.0), Vec3::ZERO);
    for mut walker in walkers(&bench, Vec3::ZERO) {
        assert_grounded(&walker.walk(Vec3::X * 3.0, 60));
        assert_close(on_deck(&walker, deck), Vec3::X * 3.0, 1e-3);
    }
}

#[test]
fn it_keeps_its_place_on_a_platform_that_tilts() {
    let (bench, deck) = deck(Vec3::ZERO, Vec3::Z * 0.25);
    for x in [-3.0, 3.0] {
        for mut walker in walkers(&bench, Vec3::X * x) {
            assert_grounded(&walker.walk(Vec3::ZERO, 120));
            let (point, deck) =
                (walker.tick(Vec3::ZERO).ground.unwrap().point, walker.bench.of(deck));
            // Its round bottom rolls a little.
            assert_close(
                deck.rotation.inverse() * (point - deck.position),
                Vec3::new(x, 0.1, 0.0),
                0.25,
            );
            assert_close(walker.bench.of(walker.id).rotation * Vec3::Y, Vec3::Y, 1e-5);
        }
    }
}

#[test]
fn a_jump_keeps_the_platforms_velocity_and_lands_where_it_began() {
    for velocity in [Vec3::X * 20.0, Vec3::new(3.0, 6.0, 0.0), Vec3::new(3.0, -6.0, 0.0)] {
        let (bench, deck) = deck(velocity, Vec3::ZERO);
        for mut walker in walkers(&bench, Vec3::ZERO) {
            walker.land();
            let moved = walker.tick_at(Vec3::Y * 4.0);
            assert_close(moved.velocity, velocity + Vec3::Y * 4.0, 1e-4);
            let flight = (0..100).position(|_| walker.coast().ground.is_some()).unwrap();
            assert_near(flight as f32 * DT, 8.0 / G, 0.12);
            (0..10).for_each(|_| assert!(walker.coast().ground.is_some()));
            assert_close(on_deck(&walker, deck), Vec3::ZERO, 1e-3);
            assert_close(walker.velocity, Vec3::ZERO, 1e-4);
        }
    }
}

#[test]
fn a_wall_wipes_it_off_a_platform() {
    let (mut bench, _) = deck(Vec3::X * 3.0, Vec3::ZERO);
    bench.put(profile(&[[1.0, 0.1], [1.0, 3.0]]));
    for mut walker in walkers(&bench, Vec3::ZERO) {
        walker.walk(Vec3::ZERO, 60);
        assert_close(walker.foot(), Vec3::X * (1.0 - RADIUS), 1e-3);
    }
}

#[test]
fn a_teleport_of_either_ends_the_ride() {
    let (bench, deck) = deck(Vec3::X * 3.0, Vec3::ZERO);
    for walker in walkers(&bench, Vec3::ZERO) {
        for body in [deck, walker.id] {
            let mut walker = walker.clone();
            walker.land();
            walker.bench.set_pose(body, Vec3::Z * 100.0, Quat::IDENTITY).unwrap();
            let place = walker.position();
            walker.bench.tick();
            assert_eq!(walker.position(), place);
        }
    }
}

#[test]
fn a_kinematic_wall_shoves_it_along_at_any_speed() {
    for speed in [1.0, 10.0, 120.0] {
        let mut bench = scene([floor()]);
        let wall = bench.put(moving(
            slab([-0.7, 0.0, -3.0], [-0.6, 3.0, 3.0]),
            Vec3::X * speed,
            Vec3::ZERO,
        ));
        for mut walker in walkers(&bench, Vec3::ZERO) {
            for _ in 0..30 {
                assert!(!walker.tick(Vec3::ZERO).is_stuck);
                let face = walker.bench.of(wall).position.x + 0.05;
                assert_close(walker.foot(), Vec3::X * (face + RADIUS).max(0.0), 1e-3);
            }
        }
    }
}

#[test]
fn a_lift_picks_it_up_from_the_floor() {
    let mut bench = scene([floor()]);
    let lift =
        bench.put(moving(slab([-2.0, -0.7, -2.0], [2.0, -0.5, 2.0]), Vec3::Y * 2.0, Vec3::ZERO));
    for mut walker in walkers(&bench, Vec3::ZERO) {
        let path = walker.walk(Vec3::ZERO, 60);
        assert_grounded(&path);
        assert_eq!(path[59].ground.unwrap().body, lift);
        assert_close(walker.foot(), Vec3::Y * 1.5, 1e-3);
    }
}

#[test]
fn a_crusher_does_not_force_it_through_a_wall_and_it_says_that_it_is_stuck() {
    let crusher = moving(slab([-5.0, 0.0, -9.0], [-1.0, 9.0, 9.0]), Vec3::X * 2.0, Vec3::ZERO);
    let press = moving(slab([-9.0, 2.5, -9.0], [9.0, 9.0, 9.0]), Vec3::Y * -2.0, Vec3::ZERO);
    for crusher in [crusher, press] {
        let bench = scene([profile(&[[-9.0, 0.0], [1.0, 0.0], [1.0, 9.0]]), crusher]);
        for mut walker in walkers(&bench, Vec3::ZERO) {
            let path = walker.walk(Vec3::ZERO, 55);
            assert!(!path[15].is_stuck && path[54].is_stuck);
            assert!(path.iter().all(|it| it.position.x < 1.0 - 0.4 && it.position.y > 0.9));
        }
    }
}

#[test]
fn it_rides_beside_a_crate_and_another_character_without_disturbing_them() {
    let velocity = Vec3::X * 12.0;
    let (mut bench, deck) = deck(velocity, Vec3::ZERO);
    let cargo =
        crate::bench::cube_at(-0.95, 0.5, 0.0).with_body(Body::dynamic().with_velocity(velocity));
    let cargo = bench.put(cargo);
    for (mut walker, shape) in walkers(&bench, Vec3::ZERO).into_iter().zip(figures()) {
        let other = BodyDescriptor::kinematic(shape).with_position(Vec3::new(0.85, HEIGHT, 0.0));
        let other = walker.bench.put(other);
        for _ in 0..60 {
            walker.bench.move_character(other, &Character::default(), Vec3::ZERO, DT).unwrap();
            walker.tick(Vec3::ZERO);
        }
        assert_close(on_deck(&walker, deck), Vec3::ZERO, 1e-3);
        assert_near(walker.bench.of(other).position.x, 12.85, 1e-3);
        assert_near(walker.bench.of(cargo).position.x, 12.0 - 0.95, 5e-3);
    }
}
