use windback_ecs::{
    Added, Changed, Entity, Outline, OutlineError, Query, Schedule, SingleMut, Stage, TaskPool,
    World,
};

const STAGE: Stage = Stage::new("stage");

#[derive(Clone, Debug, Default, PartialEq)]
struct Seen(Vec<Entity>);

fn schedule() -> Schedule {
    fn added(mut seen: SingleMut<Seen>, mut found: Query<Entity, Added<u8>>) {
        found.for_each(|entity| seen.0.push(entity));
    }
    fn changed(mut seen: SingleMut<Seen>, mut found: Query<Entity, Changed<u16>>) {
        found.for_each(|entity| seen.0.push(entity));
    }
    fn write(mut values: Query<(Entity, &mut u16, &u32)>) {
        values.for_each(|(_, value, _)| *value += 1);
    }
    let mut schedule = Schedule::new();
    schedule.add(STAGE, added);
    schedule.add(STAGE, changed);
    schedule.add(STAGE, write);
    schedule
}

/// Some edits that depend on the world's order, then the systems.
fn churn(world: &mut World, seed: &mut u64, schedule: &Schedule) {
    for round in 0..12 {
        *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let picked = world.entities().nth((*seed >> 40) as usize % world.len().max(1));
        match (picked, *seed >> 61) {
            (Some(entity), 0) => _ = world.despawn(entity),
            (Some(entity), 1) => _ = world.insert(entity, 1u8),
            (Some(entity), 2) => _ = world.insert(entity, 2u16),
            (Some(entity), 3) => _ = world.remove::<u32>(entity),
            (Some(entity), 4) => _ = world.insert(entity, 4u64),
            (_, 5) => _ = world.spawn(()),
            _ => _ = world.spawn((3u32, 2u16, 4u64)),
        }
        if round == 6 {
            schedule.run_stage(STAGE, world, &TaskPool::inline()).unwrap();
        }
    }
}

fn copy(world: &World, outline: &Outline) -> Result<World, OutlineError> {
    World::from_outline(outline, |copy, archetype| {
        for &entity in &outline.archetypes[archetype].entities {
            world.get::<u8>(entity).map(|&value| copy.insert(entity, value));
            world.get::<u16>(entity).map(|&value| copy.insert(entity, value));
            world.get::<u32>(entity).map(|&value| copy.insert(entity, value));
            world.get::<u64>(entity).map(|&value| copy.insert(entity, value));
        }
        Ok(())
    })
}

#[test]
fn a_world_made_from_an_outline_goes_on_with_the_same_ids_order_and_changes() {
    let schedule = schedule();
    for rounds in 0..24 {
        let (mut world, mut seed) = (World::new(), rounds);
        world.insert_singleton(Seen::default());
        (0..rounds).for_each(|_| churn(&mut world, &mut seed, &schedule));

        let (outline, mut twin) = (world.outline(&schedule), World::new());
        twin.insert_singleton(world.singleton::<Seen>().unwrap().clone());
        twin.spawn((0u8,));
        twin.replace_entities(copy(&world, &outline).unwrap());
        twin.backdate(&outline, &schedule);

        let [first, second] = [&mut world, &mut twin].map(|world| {
            let mut seed = seed;
            (0..8).for_each(|_| churn(world, &mut seed, &schedule));
            (world.entities().collect::<Vec<_>>(), world.remove_singleton::<Seen>().unwrap())
        });
        assert!(!first.1.0.is_empty());
        assert_eq!(first, second, "after {rounds} rounds");
    }
}

#[test]
fn a_retired_slot_stays_retired() {
    let mut world = World::new();
    while world.outline(&Schedule::new()).retired.is_empty() {
        for _ in 0..4681 {
            let entity = world.spawn(());
            world.despawn(entity).unwrap();
        }
    }
    let mut twin = copy(&world, &world.outline(&Schedule::new())).unwrap();
    assert_eq!((twin.len(), twin.spawn(())), (0, world.spawn(())));
}

#[test]
fn an_outline_that_uses_a_slot_twice_or_skips_one_is_refused() {
    let mut world = World::new();
    let [first, _] = [(); 2].map(|()| world.spawn(()));
    let mut outline = world.outline(&Schedule::new());
    outline.vacant.push(first);
    assert_eq!(copy(&world, &outline).unwrap_err(), OutlineError::Slot(0));
    (outline.vacant, outline.retired) = (Vec::new(), vec![4_000_000_000]);
    assert_eq!(copy(&world, &outline).unwrap_err(), OutlineError::Slot(4_000_000_000));
}
