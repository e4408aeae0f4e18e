//! Stairs and kerbs.

use windback_physics::Part;

use super::*;
use crate::bench::{assert_close, assert_near, floor};

/// Stairs from X = 1 up to a landing: as boxes, a compound, a mesh, and a mesh scaled and mirrored.
fn stairs(count: usize, rise: f32, tread: f32) -> [Bench; 4] {
    let edges = (0..count).map(|index| (1.0 + index as f32 * tread, index as f32 * rise));
    let boxes = edges.clone().map(|(x, y)| slab([x, y, -20.0], [60.0, y + rise, 20.0]));
    let mut points = vec![[-60.0, 0.0]];
    points.extend(edges.flat_map(|(x, y)| [[x, y], [x, y + rise]]));
    points.push([60.0, count as f32 * rise]);
    let parts = boxes.clone().map(|it| Part::new(it.shape.unwrap()).with_position(it.position));
    let compound = BodyDescriptor::fixed(Shape::compound(parts).unwrap());
    let squashed: Vec<[f32; 2]> = points.iter().map(|&[x, y]| [x / -2.0, y / 4.0]).collect();
    let scaled = profile(&squashed).shape.unwrap().scaled(Vec3::new(-2.0, 4.0, 1.0)).unwrap();
    [
        scene(boxes.chain([floor()])),
        scene([compound, floor()]),
        scene([profile(&points)]),
        scene([BodyDescriptor::fixed(scaled)]),
    ]
}

#[test]
fn it_goes_up_and_down_stairs_at_any_speed_without_losing_pace_or_ground() {
    for (rise, tread) in [(0.18, 0.28), (0.35, 0.3)] {
        for (speed, degrees) in [(0.5, 0.0), (4.0, 0.0), (4.0, 50.0), (30.0, 0.0), (30.0, 20.0)] {
            let velocity = heading(degrees) * speed;
            let ticks = (3.0 / (velocity.x * DT)).ceil() as usize;
            for mut walker in stairs(5, rise, tread).iter().flat_map(|it| walkers(it, Vec3::ZERO)) {
                let up = walker.walk(velocity, ticks);
                assert_close(
                    walker.foot(),
                    velocity * ticks as f32 * DT + Vec3::Y * 5.0 * rise,
                    5e-3,
                );
                assert!(strides(&up).all(|stride| stride.y > -2e-4));
                assert!(up.iter().all(|moved| moved.wall.is_none()));
                assert_grounded(&up);
                let down = walker.walk(-velocity, ticks);
                assert_close(walker.foot(), Vec3::ZERO, 5e-3);
                assert_grounded(&down);
            }
        }
    }
}

#[test]
fn a_step_over_its_height_is_a_wall_at_any_speed() {
    for speed in [0.5, 4.0, 60.0] {
        for mut walker in stairs(1, 0.36, 1.0).iter().flat_map(|it| walkers(it, Vec3::X * 0.3)) {
            let path = walker.walk(Vec3::X * speed, 60);
            assert_still(&path[50..]);
            assert!(path.iter().all(|moved| (moved.position.y - HEIGHT).abs() < 1e-4));
            assert!(path[59].wall.is_some() && walker.foot().x < 1.0);
        }
    }
}

#[test]
fn a_step_may_be_higher_than_the_character_is_wide() {
    for mut walker in stairs(2, 0.7, 1.0).iter().flat_map(|it| walkers(it, Vec3::ZERO)) {
        walker.character.step_height = 0.7;
        assert_grounded(&walker.walk(Vec3::X, 180));
        assert_close(walker.foot(), Vec3::new(3.0, 1.4, 0.0), 5e-3);
    }
}

#[test]
fn it_stands_still_half_way_up_a_step() {
    for mut walker in stairs(1, 0.3, 1.0).iter().flat_map(|it| walkers(it, Vec3::ZERO)) {
        walker.walk(Vec3::X * 0.75, 60);
        assert!((0.02..0.25).contains(&walker.foot().y), "{}", walker.foot());
        let path = walker.walk(Vec3::ZERO, 30);
        assert_still(&path);
        assert!(path[29].ground.unwrap().normal.y >= heading(50.0).x);
    }
}

#[test]
fn it_takes_a_step_under_a_ceiling_only_if_it_fits() {
    for (headroom, fits) in [(1.83, true), (1.7, false)] {
        for mut bench in stairs(1, 0.3, 1.0) {
            bench.put(slab([0.0, 0.3 + headroom, -9.0], [9.0, 4.0, 9.0]));
            for mut walker in walkers(&bench, Vec3::ZERO) {
                let path = walker.walk(Vec3::X * 3.0, 60);
                assert_grounded(&path);
                if fits {
                    assert_close(walker.foot(), Vec3::new(3.0, 0.3, 0.0), 5e-3);
                } else {
                    assert!(walker.foot().x < 0.8, "{}", walker.foot());
                    assert_still(&path[40..]);
                }
            }
        }
    }
}

#[test]
fn it_steps_over_rails_and_logs() {
    let log = BodyDescriptor::fixed(Shape::capsule(0.15, 5.0).unwrap())
        .with_position(Vec3::new(1.5, 0.15, 0.0))
        .with_rotation(crate::bench::lying());
    for obstacle in [slab([1.5, 0.0, -5.0], [1.52, 0.3, 5.0]), log] {
        for mut walker in walkers(&scene([floor(), obstacle]), Vec3::ZERO) {
            walker.walk(Vec3::X * 1.5, 120);
            assert_close(walker.foot(), Vec3::X * 3.0, 0.1);
        }
    }
}

#[test]
fn narrow_shelves_are_no_ladder() {
    for mut walker in stairs(20, 0.25, 0.04).iter().flat_map(|it| walkers(it, Vec3::ZERO)) {
        for _ in 0..200 {
            if walker.tick(Vec3::X * 3.0).ground.is_some() {
                assert!(walker.foot().y < 0.3, "it stands at {}", walker.foot());
                walker.velocity.y = 4.0;
            }
        }
    }
}

#[test]
fn with_no_step_height_a_kerb_stops_it() {
    for mut walker in stairs(1, 0.2, 1.0).iter().flat_map(|it| walkers(it, Vec3::ZERO)) {
        walker.character.step_height = 0.0;
        walker.walk(Vec3::X * 3.0, 60);
        assert_near(walker.foot().y, 0.0, 1e-4);
        assert!(walker.foot().x < 1.0);
    }
}
