//! Cases that visit the matches of a query.

use bevy_ecs::component::Component;

use crate::contest::{Case, Sample, time_passes};
use crate::scene::*;

const MILLION: usize = 1_000_000;
const ROUNDS: usize = 15;

type Motion = (&'static mut Position, &'static Velocity);
type BevyMotion = bevy_ecs::query::QueryState<Motion>;

fn movers() -> impl Iterator<Item = (Position, Velocity)> {
    (0..MILLION).map(body).map(|body| (body.0, body.1))
}

fn height(position: &Position) -> f64 {
    f64::from(position.0[1])
}

fn ours(pass: impl Fn(&mut windback_ecs::World)) -> Sample {
    let mut world = windback_ecs::World::new();
    world.spawn_batch(movers());
    let seconds = time_passes(ROUNDS, 1, || {
        world.advance_tick();
        pass(&mut world);
    });
    Sample { seconds, checksum: world.read::<&Position>().iter().map(height).sum() }
}

fn hecs(pass: impl Fn(&mut hecs::World, &mut hecs::PreparedQuery<Motion>)) -> Sample {
    let (mut world, mut query) = (hecs::World::new(), hecs::PreparedQuery::new());
    world.spawn_batch(movers());
    let seconds = time_passes(ROUNDS, 1, || pass(&mut world, &mut query));
    Sample { seconds, checksum: world.query_mut::<&Position>().into_iter().map(height).sum() }
}

fn bevy(pass: impl Fn(&mut bevy_ecs::world::World, &mut BevyMotion)) -> Sample {
    let mut world = bevy_ecs::world::World::new();
    world.spawn_batch(movers());
    let mut query = world.query();
    let seconds = time_passes(ROUNDS, 1, || pass(&mut world, &mut query));
    Sample { seconds, checksum: world.query::<&Position>().iter(&world).map(height).sum() }
}

#[inline]
fn advance((position, velocity): (&mut Position, &Velocity)) {
    add(&mut position.0, &velocity.0);
}

pub fn for_each() -> Case {
    let bevy_slices = || {
        bevy(|world, query| {
            for (positions, velocities) in query.contiguous_iter_mut(world).unwrap() {
                positions.into_iter().zip(velocities).for_each(advance);
            }
        })
    };
    Case {
        name: "move 1M, for_each",
        entities: MILLION,
        must: Some(1.1),
        ours: || ours(|world| world.query::<Motion>().for_each(advance)),
        peers: vec![
            ("hecs", || hecs(|world, _| world.query_mut::<Motion>().into_iter().for_each(advance))),
            ("hecs, prepared", || hecs(|world, query| query.query_mut(world).for_each(advance))),
            ("bevy_ecs", || {
                bevy(|world, query| {
                    query.iter_mut(world).for_each(|(mut p, v)| advance((&mut p, v)))
                })
            }),
            ("bevy_ecs, slices", bevy_slices),
        ],
    }
}

/// `for (position, velocity) in $matches`, the same text for every side.
macro_rules! advance_each {
    ($matches:expr) => {{
        #[allow(unused_mut, reason = "only bevy_ecs wraps the reference")]
        for (mut position, velocity) in $matches {
            add(&mut position.0, &velocity.0);
        }
    }};
}

pub fn for_loop() -> Case {
    Case {
        name: "move 1M, for loop",
        entities: MILLION,
        must: Some(1.1),
        ours: || ours(|world| advance_each!(world.query::<Motion>())),
        peers: vec![
            ("hecs", || hecs(|world, _| advance_each!(world.query_mut::<Motion>()))),
            ("hecs, prepared", || hecs(|world, query| advance_each!(query.query_mut(world)))),
            ("bevy_ecs", || bevy(|world, query| advance_each!(query.iter_mut(world)))),
        ],
    }
}

#[derive(Component)]
struct Data(f32);

#[derive(Component)]
struct Letter<const N: usize>(#[expect(dead_code, reason = "it only sets the archetype")] f32);

/// A world of one side with 26 archetypes of 20 entities.
macro_rules! fragmented {
    ($world:ty) => {
        fragmented!($world; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25)
    };
    ($world:ty; $($letter:literal)*) => {{
        let mut world = <$world>::new();
        $(world.spawn_batch((0..20).map(|_| (Letter::<$letter>(0.0), Data(1.0))));)*
        world
    }};
}

pub fn fragments() -> Case {
    const REPEATS: u32 = 500;

    fn hecs(
        pass: impl Fn(&mut hecs::World, &mut hecs::PreparedQuery<&'static mut Data>),
    ) -> Sample {
        let (mut world, mut query) = (fragmented!(hecs::World), hecs::PreparedQuery::new());
        let seconds = time_passes(ROUNDS, REPEATS, || pass(&mut world, &mut query));
        Sample {
            seconds,
            checksum: world.query_mut::<&Data>().into_iter().map(|data| f64::from(data.0)).sum(),
        }
    }

    let ours = || {
        let mut world = fragmented!(windback_ecs::World);
        let seconds = time_passes(ROUNDS, REPEATS, || {
            world.query::<&mut Data>().for_each(|data| data.0 += 1.0)
        });
        Sample {
            seconds,
            checksum: world.read::<&Data>().iter().map(|data| f64::from(data.0)).sum(),
        }
    };
    let bevy = || {
        let mut world = fragmented!(bevy_ecs::world::World);
        let mut query = world.query::<&mut Data>();
        let seconds = time_passes(ROUNDS, REPEATS, || {
            query.iter_mut(&mut world).for_each(|mut data| data.0 += 1.0)
        });
        Sample { seconds, checksum: query.iter(&world).map(|data| f64::from(data.0)).sum() }
    };
    Case {
        name: "26 archetypes of 20, for_each",
        entities: 26 * 20,
        must: Some(1.2),
        ours,
        peers: vec![
            ("hecs", || {
                hecs(|world, _| {
                    world.query_mut::<&mut Data>().into_iter().for_each(|data| data.0 += 1.0)
                })
            }),
            ("hecs, prepared", || {
                hecs(|world, query| query.query_mut(world).for_each(|data| data.0 += 1.0))
            }),
            ("bevy_ecs", bevy),
        ],
    }
}

/// Every hundredth entity has been written, which touches most blocks of rows.
pub fn few_changed() -> Case {
    let ours = || {
        let (mut world, entities) = our_bodies();
        let (seen, mut checksum) = (world.advance_tick(), 0.0);
        entities
            .iter()
            .step_by(100)
            .for_each(|&id| world.get_mut::<Position>(id).unwrap().0[1] += 1.0);
        let seconds = time_passes(ROUNDS, 4, || {
            let query = world.read_filtered::<&Position, windback_ecs::Changed<Position>>();
            checksum = query.since(seen).iter().map(height).sum();
        });
        Sample { seconds, checksum }
    };
    let bevy = || {
        let ((mut world, entities), mut checksum) = (bevy_bodies(), 0.0);
        let mut query = world.query_filtered::<&Position, bevy_ecs::query::Changed<Position>>();
        world.clear_trackers();
        entities
            .iter()
            .step_by(100)
            .for_each(|&id| world.get_mut::<Position>(id).unwrap().0[1] += 1.0);
        let seconds = time_passes(ROUNDS, 4, || checksum = query.iter(&world).map(height).sum());
        Sample { seconds, checksum }
    };
    Case {
        name: "find the 1% changed of 100k",
        entities: MANY,
        must: None,
        ours,
        peers: vec![("bevy_ecs", bevy)],
    }
}
