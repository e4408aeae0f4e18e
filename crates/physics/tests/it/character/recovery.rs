//! Characters that start inside things.

use super::*;
use crate::bench::{assert_close, assert_near, floor};

fn grid() -> BodyDescriptor {
    let vertices =
        (0..441).map(|at| Vec3::new((at % 21 - 10) as f32, 0.0, (at / 21 - 10) as f32) * 0.3);
    let cells = (0..400).map(|cell| cell / 20 * 21 + cell % 20);
    let indices = cells.flat_map(|at| [[at, at + 21, at + 1], [at + 1, at + 21, at + 22]]);
    BodyDescriptor::fixed(Shape::mesh(vertices.collect(), indices.collect()).unwrap())
}

#[test]
fn it_rises_out_of_a_floor_in_one_move() {
    for ground in [floor(), grid()] {
        for depth in [0.005, 0.3, 0.8, HEIGHT] {
            for mut walker in walkers(&scene([ground.clone()]), Vec3::new(0.1, -depth, 0.05)) {
                let moved = walker.tick(Vec3::ZERO);
                assert_close(walker.foot(), Vec3::new(0.1, 0.0, 0.05), 1e-3);
                assert!(moved.ground.is_some() && !moved.is_stuck && moved.velocity == Vec3::ZERO);
            }
        }
    }
}

#[test]
fn it_leaves_a_floor_and_two_walls_at_once() {
    let bench = scene([
        floor(),
        slab([0.2, 0.0, -5.0], [5.0, 5.0, 5.0]),
        slab([-5.0, 0.0, -0.1], [5.0, 5.0, 5.0]),
    ]);
    for mut walker in walkers(&bench, Vec3::Y * -0.2) {
        assert!(!walker.tick(Vec3::ZERO).is_stuck);
        assert_close(walker.foot(), Vec3::new(0.2 - RADIUS, 0.0, -0.1 - RADIUS), 1e-3);
    }
}

#[test]
fn it_surfaces_when_buried_among_tiles() {
    let tiles = (0..81).map(|at| ((at % 9 - 4) as f32, (at / 9 - 4) as f32));
    let bench = scene(tiles.map(|(x, z)| slab([x, -9.0, z], [x + 1.0, 0.0, z + 1.0])));
    for mut walker in walkers(&bench, Vec3::new(0.3, -2.0, 0.4)) {
        walker.land();
        assert_near(walker.foot().y, 0.0, 1e-3);
    }
}

#[test]
fn too_tall_for_a_tunnel_it_is_stuck_but_can_walk_out() {
    let bench = scene([grid(), slab([-5.0, 1.5, -5.0], [1.0, 1.7, 5.0])]);
    for mut walker in walkers(&bench, Vec3::ZERO) {
        let path = walker.walk(Vec3::X * 2.0, 60);
        assert!(path[0].is_stuck && !path[59].is_stuck);
        assert!(path.iter().all(|moved| (moved.position.y - HEIGHT).abs() < 1e-3));
        assert!(walker.foot().x > 1.9);
    }
}

#[test]
fn too_wide_for_a_gap_it_goes_through_neither_side() {
    let bench = scene([
        floor(),
        profile(&[[-0.1, 0.0], [-0.1, 9.0]]),
        profile(&[[0.15, 0.0], [0.15, 9.0]]),
    ]);
    for mut walker in walkers(&bench, Vec3::ZERO) {
        for speed in [5.0, -5.0] {
            let path = walker.walk(Vec3::X * speed, 20);
            assert!(path.iter().all(|it| it.is_stuck && (-0.1..0.15).contains(&it.position.x)));
        }
    }
}

#[test]
fn characters_spawned_at_one_place_part() {
    for (mut walker, shape) in walkers(&scene([floor()]), Vec3::ZERO).into_iter().zip(figures()) {
        let other =
            walker.bench.put(BodyDescriptor::kinematic(shape).with_position(walker.position()));
        for _ in 0..60 {
            walker.bench.move_character(other, &Character::default(), Vec3::NEG_Y, DT).unwrap();
            walker.tick(Vec3::ZERO);
        }
        assert!(walker.bench.of(other).position.distance(walker.position()) > 0.8);
        assert!(walker.foot().y > -1e-3 && walker.bench.of(other).position.y > 0.9);
    }
}
