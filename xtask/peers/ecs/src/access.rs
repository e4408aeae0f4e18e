//! Cases that look entities up by id, in random order.

use crate::contest::{Case, Sample, time_passes};
use crate::scene::*;

/// The same seeded shuffle for every side.
fn shuffled<E>(mut entities: Vec<E>) -> Vec<E> {
    let mut state = 1_u64;
    for last in (1..entities.len()).rev() {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        entities.swap(last, (state >> 33) as usize % (last + 1));
    }
    entities
}

/// Sums bits rather than floats, so that the look-ups need not wait for an addition.
#[inline]
fn sum<E: Copy>(entities: &[E], mut get: impl FnMut(E) -> f32) -> u64 {
    entities.iter().map(|&entity| u64::from(get(entity).to_bits())).sum()
}

fn sample<W, E>(
    (mut world, entities): (W, Vec<E>),
    mut pass: impl FnMut(&mut W, &[E]) -> u64,
) -> Sample {
    let (entities, mut total) = (shuffled(entities), 0);
    let seconds = time_passes(15, 1, || total = pass(&mut world, &entities));
    Sample { seconds, checksum: total as f64 }
}

pub fn by_query() -> Case {
    let ours = || {
        sample(our_bodies(), |world, entities| {
            let query = world.read::<&Position>();
            sum(entities, |entity| query.get(entity).unwrap().0[0])
        })
    };
    let hecs = || {
        sample(hecs_bodies(), |world, entities| {
            let view = world.view_mut::<&Position>();
            sum(entities, |entity| view.get(entity).unwrap().0[0])
        })
    };
    let bevy = || {
        let (mut world, entities) = bevy_bodies();
        let mut state = world.query::<&Position>();
        sample((world, entities), |world, entities| {
            let query = state.query(world);
            sum(entities, |entity| query.get(entity).unwrap().0[0])
        })
    };
    let mut peers = by_world().peers;
    peers.push(("hecs, view", hecs));
    peers.push(("bevy_ecs, query", bevy));
    Case { name: "get by entity, 100k", entities: MANY, must: Some(1.0), ours, peers }
}

/// With no query made beforehand, on any side.
pub fn by_world() -> Case {
    let ours = || {
        sample(our_bodies(), |world, ids| sum(ids, |id| world.get::<Position>(id).unwrap().0[0]))
    };
    let hecs = || {
        sample(hecs_bodies(), |world, ids| {
            sum(ids, |id| world.query_one_mut::<&Position>(id).unwrap().0[0])
        })
    };
    let bevy = || {
        sample(bevy_bodies(), |world, ids| sum(ids, |id| world.get::<Position>(id).unwrap().0[0]))
    };
    Case {
        name: "get by entity, without a query",
        entities: MANY,
        must: None,
        ours,
        peers: vec![("hecs", hecs), ("bevy_ecs", bevy)],
    }
}
