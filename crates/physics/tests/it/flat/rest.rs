//! Movers that stand still cost no search, and that changes nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use windback_math::Rng;

use super::*;

#[test]
fn one_at_rest_reads_no_tiles_while_another_walks_far_away() {
    for (figure, gravity) in figures().iter().flat_map(|it| [(it, GRAVITY), (it, Vec2::ZERO)]) {
        let reads = Arc::new(AtomicUsize::new(0));
        let (counter, mut yard) = (Arc::clone(&reads), Yard::default());
        let floor = Geometry2d::tiles(UVec2::new(9, 1), Vec2::ONE, move |_| {
            counter.fetch_add(1, Ordering::Relaxed);
            true
        });
        yard.world.insert(9, floor.unwrap(), at(-4.0, -1.0), Collider2d::default()).unwrap();
        let walker = yard.wall(figure, at(20.0, 0.0));
        yard.world.set_mover(walker, Some(Mover2d::default().with_velocity(Vec2::X))).unwrap();
        let mut yard = yard.hero(figure, at(0.0, 0.5), gravity);
        yard.steps(4);
        assert_ne!(reads.swap(0, Ordering::Relaxed), 0);
        (0..10).for_each(|_| _ = yard.walk(0.0));
        assert_eq!(reads.load(Ordering::Relaxed), 0);
        yard.world.remove(9);
        assert_eq!(yard.steps(1).y < 0.5, gravity == GRAVITY);
    }
}

fn edit(world: &mut World2d<u32>, mut rng: Rng) {
    let (key, place) = (2 + rng.next_u32() % 28, at(rng.range(2.0..14.0), rng.range(1.5..8.0)));
    let nudged = world.pose(key).map(|it| at(rng.range(-0.4..0.4), rng.range(-0.4..0.4)) * it);
    let mover = Mover2d::default().with_gravity(GRAVITY * 6.0).with_snap_distance(0.3);
    // Some are refused, for want of that collider.
    _ = match rng.below(12) {
        0..=2 => {
            let shape = Geometry2d::new(rng.pick(&figures()).unwrap()).unwrap();
            let collider = Collider2d::default().with_trigger(rng.chance(0.2));
            world.insert(key, shape, place, collider).unwrap();
            world.set_mover(key, rng.chance(0.7).then_some(mover))
        }
        3 => world.teleport(key, place),
        4..=6 => world.set_pose(key, nudged.unwrap_or(place)),
        7 => world.set_mover(key, Some(mover.with_velocity(Vec2::Y * 9.0))),
        8 => world.set_mover(key, Some(mover.with_drops_through(true))),
        9 => world.set_mover(key, rng.chance(0.5).then(Mover2d::default)),
        10 => world.set_owner(key, 1 + rng.next_u32() % 29),
        _ => {
            world.remove(key);
            return;
        }
    };
}

#[test]
fn under_any_edits_they_go_as_in_a_twin_in_which_none_rests() {
    let mut rng = Rng::new(5);
    for _ in 0..6 {
        let mut world = tiles::random_level(&mut rng).world;
        let mut twin = world.clone();
        for _ in 0..600 {
            let movers: Vec<_> = twin.movers().map(|(key, .., it)| (key, it.clone())).collect();
            movers.into_iter().for_each(|(key, moved)| twin.recall_move(key, moved).unwrap());
            let dt = if rng.chance(0.02) { 2.0 * DT } else { DT };
            let [before, between] = [0.3, 0.1].map(|it| rng.chance(it).then(|| rng.next_u64()));
            for world in [&mut world, &mut twin] {
                before.into_iter().for_each(|seed| edit(world, Rng::new(seed)));
                world.advance(dt).unwrap();
                between.into_iter().for_each(|seed| edit(world, Rng::new(seed)));
                world.sense();
            }
            assert_eq!(world.movers().collect::<Vec<_>>(), twin.movers().collect::<Vec<_>>());
            assert_eq!(world.events(), twin.events());
        }
    }
}
