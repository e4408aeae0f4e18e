use std::any::{TypeId, type_name};

use windback_ecs::{CommandBuffer, Entity, World};

use crate::fixture::{A, B, Tag, panic_of};

#[test]
fn a_dead_id_stays_dead_when_its_slot_is_reused() {
    let mut world = World::new();
    let old = world.spawn((A(1),));
    world.despawn(old).unwrap();
    let new = world.spawn((A(2),));
    assert_eq!(new.index(), old.index());

    for dead in [old, Entity::NONE] {
        assert!(!world.contains(dead) && !world.has::<A>(dead));
        assert_eq!(world.despawn(dead).unwrap_err().entity, dead);
        assert!(world.insert(dead, B(0)).is_err() && world.insert_bundle(dead, (B(0),)).is_err());
        assert_eq!(world.remove::<A>(dead), None);
        assert_eq!(world.read::<Entity>().get(dead), None);
        assert_eq!(world.component_types(dead).count(), 0);
    }
    assert_eq!(world.get(new), Some(&A(2)));
    assert!(world.despawn(old).unwrap_err().to_string().starts_with("entity 0v1 does not exist"));
}

#[test]
fn a_slot_that_runs_out_of_generations_is_never_used_again() {
    let mut world = World::new();
    let mut last = world.spawn(());
    let first = last;
    while last.index() == first.index() {
        world.despawn(last).unwrap();
        let next = world.spawn(());
        assert!(next > last && !world.contains(last) && !world.contains(first));
        last = next;
    }
    assert_eq!(world.entities().collect::<Vec<_>>(), [last]);
    assert_eq!(world.len(), 1);
}

#[test]
fn the_next_id_of_a_vacant_slot_is_not_alive_yet() {
    let (mut ahead, mut behind) = (World::new(), World::new());
    for world in [&mut ahead, &mut behind] {
        let entity = world.spawn(());
        world.despawn(entity).unwrap();
    }
    assert!(!behind.contains(ahead.spawn(())));
}

#[test]
fn a_batch_gets_the_ids_and_order_of_single_spawns() {
    let [mut singly, mut batched] = [(); 2].map(|()| {
        let mut world = World::new();
        let entities = world.spawn_batch((0..10).map(|value| (A(value),))).to_vec();
        [7, 2, 4].iter().for_each(|&index| world.despawn(entities[index]).unwrap());
        world
    });
    let expected: Vec<Entity> = (0..100).map(|value| singly.spawn((A(value),))).collect();
    assert_eq!(batched.spawn_batch((0..100).map(|value| (A(value),))), expected);
    assert!(batched.read::<(Entity, &A)>().iter().eq(singly.read::<(Entity, &A)>()));
}

#[test]
fn the_order_of_a_tuple_does_not_split_an_archetype() {
    let mut world = World::new();
    world.spawn((A(1), B(1)));
    world.spawn((B(2), A(2)));
    assert_eq!(world.read::<&A>().slices().collect::<Vec<_>>(), [[A(1), A(2)]]);
}

#[test]
fn component_types_come_by_name_whatever_the_world_met_first() {
    let mut world = World::new();
    world.spawn((Tag, B(0)));
    let entity = world.spawn((A(0), Tag));
    let expected =
        [(TypeId::of::<A>(), type_name::<A>()), (TypeId::of::<Tag>(), type_name::<Tag>())];
    assert_eq!(world.component_types(entity).collect::<Vec<_>>(), expected);
}

#[test]
fn a_bundle_that_repeats_a_type_is_refused_by_name() {
    let mut world = World::new();
    let entity = world.spawn(());
    assert!(panic_of(|| world.spawn((A(1), B(1), A(2)))).ends_with("fixture::A twice"));
    assert!(
        panic_of(|| world.insert_bundle(entity, (A(1), B(1), A(2)))).ends_with("fixture::A twice")
    );
    assert_eq!((world.len(), world.component_types(entity).count()), (1, 0));
}

#[test]
fn a_command_buffer_applies_in_order_and_passes_over_the_dead() {
    let mut world = World::new();
    let [kept, doomed] = [1, 2].map(|value| world.spawn((A(value),)));
    let mut commands = CommandBuffer::new();
    commands.despawn(doomed);
    commands.despawn(doomed);
    commands.insert(doomed, B(0));
    commands.insert_bundle(kept, (B(3), Tag));
    commands.remove::<A>(kept);
    commands.queue(move |world| world.get_mut::<B>(kept).unwrap().0 += 1);
    commands.spawn((A(9),));
    commands.insert_singleton(Tag);
    assert_eq!(world.len(), 2);

    commands.apply(&mut world);
    assert!(commands.is_empty());
    assert_eq!(world.read::<&A>().iter().collect::<Vec<_>>(), [&A(9)]);
    assert_eq!(world.read::<(Entity, &B)>().iter().collect::<Vec<_>>(), [(kept, &B(4))]);
    assert_eq!(world.singleton(), Some(&Tag));
}

#[test]
fn a_world_made_apart_shares_no_id_however_often_slots_are_used() {
    let ids = |mut world: World| -> std::collections::HashSet<_> {
        let spawn_and_despawn = |_| {
            let entity = world.spawn(());
            world.despawn(entity).map(|()| entity).unwrap()
        };
        (0..100_000).map(spawn_and_despawn).collect()
    };
    let (usual, apart) = (ids(World::new()), ids(World::apart()));
    assert_eq!((usual.len(), apart.len()), (100_000, 100_000));
    assert!(usual.is_disjoint(&apart));
}
