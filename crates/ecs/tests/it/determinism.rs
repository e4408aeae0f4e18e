//! One busy simulation must repeat on any number of threads, and after a restore.

use windback_ecs::{
    Added, Changed, Commands, Entity, Mut, Query, Schedule, SingleMut, Spawner, TaskPool, With,
    Without, World,
};

use crate::fixture::{A, B, Dice, Tag, UPDATE};

fn grow(mut query: Query<&mut A, Without<Tag>>, pool: &TaskPool) {
    query.par_for_each(pool, |a| a.0 = a.0.wrapping_mul(31).wrapping_add(7));
}

fn wear(mut query: Query<Mut<A>, With<Tag>>, pool: &TaskPool) {
    query.par_for_each(pool, |mut a| _ = a.set_if_different(A(a.0 / 4)));
}

fn age(mut query: Query<&mut B>) {
    query.for_each(|b| b.0 += 1);
}

fn seed(mut dice: SingleMut<Dice>, mut spawner: Spawner) {
    for _ in 0..dice.below(12) {
        let entity = spawner.spawn((A(dice.below(1000) as u32),));
        spawner.insert(entity, B(entity.index() % 5));
    }
}

fn bud(query: Query<&B, Added<Tag>>, mut commands: Commands) {
    query.iter().for_each(|b| commands.spawn((B(b.0),)));
}

fn tag(query: Query<(Entity, &A), Changed<A>>, mut commands: Commands) {
    for (entity, a) in &query {
        match a.0 % 9 {
            0 => commands.remove::<Tag>(entity),
            1 | 2 => commands.insert(entity, Tag),
            _ => {}
        }
    }
}

fn reap(world: &World, mut commands: Commands) {
    world
        .read::<(Entity, &B)>()
        .iter()
        .filter(|(_, b)| b.0 > 30)
        .for_each(|(entity, _)| commands.despawn(entity));
}

fn stir(query: Query<Entity, Changed<A>>, mut dice: SingleMut<Dice>) {
    query.iter().for_each(|entity| dice.0 = dice.0.rotate_left(5) ^ entity.to_bits());
}

fn simulation() -> (Schedule, World) {
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, seed);
    schedule.add(UPDATE, grow);
    schedule.add(UPDATE, bud);
    schedule.add(UPDATE, wear);
    schedule.add(UPDATE, age);
    schedule.add(UPDATE, tag);
    schedule.add(UPDATE, stir);
    schedule.add(UPDATE, reap);
    let mut world = World::new();
    world.register_clone::<A>();
    world.register_clone::<B>();
    world.register_clone::<Tag>();
    world.register_clone::<Dice>();
    world.insert_singleton(Dice(1));
    (schedule, world)
}

type State = (Dice, Vec<(Entity, Option<A>, Option<B>, bool)>);

fn step(schedule: &Schedule, world: &mut World, pool: &TaskPool) -> State {
    schedule.run_stage(UPDATE, world, pool).unwrap();
    let rows = world.read::<(Entity, Option<&A>, Option<&B>, Option<&Tag>)>().iter();
    let rows = rows.map(|(entity, a, b, tag)| (entity, a.copied(), b.copied(), tag.is_some()));
    (world.singleton::<Dice>().unwrap().clone(), rows.collect())
}

fn history(threads: usize) -> Vec<State> {
    let ((schedule, mut world), pool) = (simulation(), TaskPool::new(threads));
    (0..150).map(|_| step(&schedule, &mut world, &pool)).collect()
}

#[test]
fn values_ids_and_order_are_the_same_on_any_number_of_threads() {
    let expected = history(1);
    let last = &expected[149].1;
    assert!(last.len() > 100 && last.iter().any(|row| row.0.generation().get() > 2 && row.3));
    for threads in [2, 3, 8] {
        assert!(history(threads) == expected, "{threads} threads");
    }
}

#[test]
fn a_restored_world_goes_on_as_the_original_did() {
    let ((schedule, mut world), pool) = (simulation(), TaskPool::new(2));
    let record = |_| (world.snapshot().unwrap(), step(&schedule, &mut world, &pool));
    let (snapshots, states): (Vec<_>, Vec<_>) = (0..80).map(record).unzip();
    for start in [41, 0, 77, 41, 12] {
        world.restore(&snapshots[start]);
        for (tick, expected) in states.iter().enumerate().skip(start) {
            assert!(step(&schedule, &mut world, &pool) == *expected, "tick {tick}, from {start}");
        }
    }
}
