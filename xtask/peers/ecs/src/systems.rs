//! Eight systems over the same entities: four independent pairs, each pair in order.

use bevy_ecs::component::Component;
use bevy_ecs::schedule::{IntoScheduleConfigs, MultiThreadedExecutor, SingleThreadedExecutor};
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

use crate::contest::{Case, Sample, time_passes};
use crate::scene::{MANY, add};

const THREADS: usize = 2;
const ROUNDS: usize = 21;

/// Part 0 is read by the first system of each pair; pair `n` writes `2n + 1`, and then `2n + 2`.
#[derive(Component)]
struct Part<const N: usize>([f32; 3]);

type Parts = (Part<0>, Part<1>, Part<2>, Part<3>, Part<4>, Part<5>, Part<6>, Part<7>, Part<8>);
type Ends<'a> = (&'a Part<2>, &'a Part<4>, &'a Part<6>, &'a Part<8>);

fn parts(_: usize) -> Parts {
    let zero = [0.0; 3];
    (
        Part([1.0; 3]),
        Part(zero),
        Part(zero),
        Part(zero),
        Part(zero),
        Part(zero),
        Part(zero),
        Part(zero),
        Part(zero),
    )
}

fn weigh((a, b, c, d): Ends) -> f64 {
    f64::from(a.0[0] + b.0[1] + c.0[2] + d.0[0])
}

fn our_system<const FROM: usize, const TO: usize>(
    mut query: windback_ecs::Query<(&mut Part<TO>, &Part<FROM>)>,
) {
    query.for_each(|(to, from)| add(&mut to.0, &from.0));
}

fn bevy_system<const SLICES: bool, const FROM: usize, const TO: usize>(
    mut query: bevy_ecs::system::Query<(&mut Part<TO>, &Part<FROM>)>,
) {
    if SLICES {
        for (to, from) in query.contiguous_iter_mut().unwrap() {
            to.into_iter().zip(from).for_each(|(to, from)| add(&mut to.0, &from.0));
        }
    } else {
        query.iter_mut().for_each(|(mut to, from)| add(&mut to.0, &from.0));
    }
}

fn ours() -> Sample {
    const STAGE: windback_ecs::Stage = windback_ecs::Stage::new("update");
    let mut world = windback_ecs::World::new();
    world.spawn_batch((0..MANY).map(parts));
    let mut schedule = windback_ecs::Schedule::new();
    macro_rules! pairs {
        ($($first:literal $second:literal),*) => {$(
            schedule.add(STAGE, our_system::<0, $first>);
            schedule.add(STAGE, our_system::<$first, $second>);
        )*};
    }
    pairs!(1 2, 3 4, 5 6, 7 8);
    let pool = windback_ecs::TaskPool::new(THREADS);
    let seconds = time_passes(ROUNDS, 1, || schedule.run_stage(STAGE, &mut world, &pool).unwrap());
    Sample { seconds, checksum: world.read::<Ends>().iter().map(weigh).sum() }
}

fn bevy<const SLICES: bool, const PARALLEL: bool>() -> Sample {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(THREADS).build());
    let mut world = bevy_ecs::world::World::new();
    world.spawn_batch((0..MANY).map(parts));
    let mut schedule = bevy_ecs::schedule::Schedule::default();
    if PARALLEL {
        schedule.set_executor(MultiThreadedExecutor::new());
    } else {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    macro_rules! pairs {
        ($($first:literal $second:literal),*) => {$(
            schedule.add_systems((bevy_system::<SLICES, 0, $first>, bevy_system::<SLICES, $first, $second>).chain());
        )*};
    }
    pairs!(1 2, 3 4, 5 6, 7 8);
    let seconds = time_passes(ROUNDS, 1, || schedule.run(&mut world));
    Sample { seconds, checksum: world.query::<Ends>().iter(&world).map(weigh).sum() }
}

pub fn eight_systems() -> Case {
    Case {
        name: "8 systems over 100k, 2 threads",
        entities: MANY,
        must: Some(1.0),
        ours,
        peers: vec![
            ("bevy_ecs", bevy::<false, true>),
            ("bevy_ecs, slices", bevy::<true, true>),
            ("bevy_ecs, one thread", bevy::<false, false>),
            ("bevy_ecs, slices, one thread", bevy::<true, false>),
        ],
    }
}
