//! Cases that change which entities and components exist.

use bevy_ecs::component::Component;
use peers_harness::{median, seconds};

use crate::contest::{Case, Sample, time_passes};
use crate::scene::*;

type Parts<'a> = (&'a Position, &'a Velocity, &'a Rotation, &'a Matrix);

fn ours(
    mut world: windback_ecs::World,
    work: impl FnOnce(&mut windback_ecs::World) -> f64,
) -> Sample {
    Sample { seconds: work(&mut world), checksum: world.read::<Parts>().iter().map(weigh).sum() }
}

fn hecs(mut world: hecs::World, work: impl FnOnce(&mut hecs::World) -> f64) -> Sample {
    Sample {
        seconds: work(&mut world),
        checksum: world.query_mut::<Parts>().into_iter().map(weigh).sum(),
    }
}

fn bevy(
    mut world: bevy_ecs::world::World,
    work: impl FnOnce(&mut bevy_ecs::world::World) -> f64,
) -> Sample {
    Sample {
        seconds: work(&mut world),
        checksum: world.query::<Parts>().iter(&world).map(weigh).sum(),
    }
}

/// The same source text, timed on empty worlds of one side: the median of a few, each dropped
/// before the next is made.
macro_rules! filling {
    ($side:ident, |$world:ident| $work:expr) => {
        || {
            let fill = |_| $side(Default::default(), |$world| seconds(|| _ = $work));
            let samples: Vec<Sample> = (0..7).map(fill).collect();
            let times: Vec<f64> = samples.iter().map(|sample| sample.seconds).collect();
            Sample { seconds: median(&times), checksum: samples[0].checksum }
        }
    };
}

pub fn spawn_singly() -> Case {
    Case {
        name: "spawn 100k singly",
        entities: MANY,
        must: Some(1.0),
        ours: filling!(ours, |world| (0..MANY).for_each(|index| _ = world.spawn(body(index)))),
        peers: vec![
            (
                "hecs",
                filling!(hecs, |world| (0..MANY).for_each(|index| _ = world.spawn(body(index)))),
            ),
            (
                "bevy_ecs",
                filling!(bevy, |world| (0..MANY).for_each(|index| _ = world.spawn(body(index)))),
            ),
        ],
    }
}

pub fn spawn_batch() -> Case {
    Case {
        name: "spawn 100k in a batch",
        entities: MANY,
        must: Some(1.0),
        ours: filling!(ours, |world| world.spawn_batch((0..MANY).map(body))),
        peers: vec![
            ("hecs", filling!(hecs, |world| world.spawn_batch((0..MANY).map(body)))),
            (
                "hecs, column batch",
                filling!(hecs, |world| world.spawn_column_batch(column_batch())),
            ),
            ("bevy_ecs", filling!(bevy, |world| world.spawn_batch((0..MANY).map(body)))),
        ],
    }
}

fn column_batch() -> hecs::ColumnBatch {
    fn fill<T: hecs::Component>(batch: &hecs::ColumnBatchBuilder, part: impl Fn(Body) -> T) {
        let mut column = batch.writer::<T>().expect("the batch has the column");
        (0..MANY).for_each(|index| _ = column.push(part(body(index))));
    }

    let mut types = hecs::ColumnBatchType::new();
    types.add_bundle::<Body>();
    let batch = types.into_batch(MANY as u32);
    fill(&batch, |body| body.0);
    fill(&batch, |body| body.1);
    fill(&batch, |body| body.2);
    fill(&batch, |body| body.3);
    batch.build().expect("every column is full")
}

#[derive(Component)]
struct Health(#[expect(dead_code, reason = "it is only stored")] f32);

pub fn add_and_remove() -> Case {
    Case {
        name: "add then remove on 100k",
        entities: MANY,
        must: Some(1.0),
        ours: || our_add_and_remove(our_bodies()),
        peers: vec![("hecs", hecs_add_and_remove), ("bevy_ecs", bevy_add_and_remove)],
    }
}

/// Rows that share a change tick are cheaper for us to move. Here each entity was spawned, and had
/// its position written, at a tick of its own.
pub fn add_and_remove_late() -> Case {
    let ours = || {
        let mut world = windback_ecs::World::new();
        let spawn = |index| {
            world.advance_tick();
            world.spawn(body(index))
        };
        let entities: Vec<_> = (0..MANY).map(spawn).collect();
        for &entity in &entities {
            world.advance_tick();
            world.get_mut::<Position>(entity);
        }
        our_add_and_remove((world, entities))
    };
    Case { name: "add then remove, ticks all differ", must: None, ours, ..add_and_remove() }
}

fn our_add_and_remove(
    (world, entities): (windback_ecs::World, Vec<windback_ecs::Entity>),
) -> Sample {
    ours(world, |world| {
        time_passes(3, 1, || {
            world.advance_tick();
            entities.iter().for_each(|&entity| world.insert(entity, Health(1.0)).unwrap());
            entities.iter().for_each(|&entity| _ = world.remove::<Health>(entity).unwrap());
        })
    })
}

fn hecs_add_and_remove() -> Sample {
    let (world, entities) = hecs_bodies();
    hecs(world, |world| {
        time_passes(3, 1, || {
            entities.iter().for_each(|&entity| world.insert_one(entity, Health(1.0)).unwrap());
            entities.iter().for_each(|&entity| _ = world.remove_one::<Health>(entity).unwrap());
        })
    })
}

fn bevy_add_and_remove() -> Sample {
    let (world, entities) = bevy_bodies();
    bevy(world, |world| {
        time_passes(3, 1, || {
            entities.iter().for_each(|&entity| _ = world.entity_mut(entity).insert(Health(1.0)));
            entities.iter().for_each(|&entity| _ = world.entity_mut(entity).remove::<Health>());
        })
    })
}
