//! Long walks over seeded rough ground, where every kind of contact meets every other.

use windback_math::Rng;
use windback_physics::{Filter, Part};

use super::*;
use crate::bench::floor;

/// Crags 24 m across, about half of whose triangles are too steep to stand on.
fn crags(rng: &mut Rng) -> Bench {
    let vertices = (0..961).map(|at| {
        let [x, z] = [at % 31, at / 31].map(|it| it as f32 * 0.8 - 12.0);
        Vec3::new(x, rng.range(-0.8..0.8), z) + rng.direction() * 0.2
    });
    let cells = (0..900).map(|cell| cell / 30 * 31 + cell % 30);
    let indices = cells.flat_map(|at| [[at, at + 31, at + 1], [at + 1, at + 31, at + 32]]);
    scene([BodyDescriptor::fixed(Shape::mesh(vertices.collect(), indices.collect()).unwrap())])
}

/// Solids of every kind, half sunk in a floor and in each other.
fn rubble(rng: &mut Rng) -> Bench {
    let stones = (0..400).map(|index| {
        let size = rng.point(Vec3::splat(0.15), Vec3::splat(0.8));
        let shape = match index % 8 {
            0 => Shape::sphere(size.x),
            1 => Shape::capsule(size.x / 2.0, size.y),
            2 => Shape::cylinder(size.x, size.y),
            3 => Shape::ellipsoid(size),
            4 => Shape::convex_hull(&[(); 12].map(|()| rng.direction() * size * 1.5)),
            5 => Shape::compound([size, -size].map(|place| {
                Part::new(Shape::cuboid(size).unwrap()).with_position(place * 0.4 + 0.1)
            })),
            _ => Shape::cuboid(size * 2.0),
        };
        let place = rng.point(Vec3::new(-12.0, -0.5, -12.0), Vec3::new(12.0, 0.5, 12.0));
        BodyDescriptor::fixed(shape.unwrap()).with_position(place).with_rotation(rng.rotation())
    });
    scene(stones.chain([floor()]))
}

/// Holds many headings for a second each, and stands still after each.
fn roam(ground: fn(&mut Rng) -> Bench) {
    const WALKS: usize = 300;
    let mut rng = Rng::new(11);
    for (mut walker, shape) in walkers(&ground(&mut rng), Vec3::Y * 3.0).into_iter().zip(figures())
    {
        let (filter, mut overlaps) = (Filter::default().with_excluded(walker.id), Vec::new());
        let (mut way, mut blocked) = (0.0, 0);
        for walk in 0..WALKS {
            if walk % 10 == 0 || walker.foot().abs().max_element() > 6.0 {
                let place = rng.point(Vec3::new(-5.0, 3.0, -5.0), Vec3::new(5.0, 3.0, 5.0));
                walker.bench.set_pose(walker.id, place, Quat::IDENTITY).unwrap();
                walker.velocity = Vec3::ZERO;
            }
            walker.land();
            let start = walker.position();
            assert!((0..3).all(|_| walker.tick(Vec3::ZERO).position.distance(start) < 3e-4));

            let velocity = heading(rng.range(0.0..360.0)) * rng.range(0.3..5.0);
            let path = walker.walk(velocity, 60);
            for moved in &path {
                let Moved { position, rotation, .. } = *moved;
                walker
                    .bench
                    .overlap_shape(&shape, position, rotation, &filter, &mut overlaps)
                    .unwrap();
                assert!(overlaps.is_empty() && !moved.is_stuck, "{moved:?}");
            }
            // Standing or walking, it never goes against its heading, so it cannot shake.
            for pair in path.windows(2).filter(|pair| pair.iter().all(|it| it.ground.is_some())) {
                let gain = (pair[1].position - pair[0].position).dot(velocity.normalize());
                assert!(gain > -2e-4, "walk {walk} went back by {gain}: {pair:?}");
            }
            blocked += usize::from(path[59].wall.is_some());
            way += path[59].position.distance(start);
        }
        println!("{way} m in {WALKS} walks, of which {blocked} ended at a wall");
        assert!(way > 0.5 * WALKS as f32 && blocked > WALKS / 10);
    }
}

#[test]
fn it_neither_shakes_nor_creeps_nor_sinks_among_crags() {
    roam(crags);
}

#[test]
fn it_neither_shakes_nor_creeps_nor_sinks_in_rubble() {
    roam(rubble);
}
