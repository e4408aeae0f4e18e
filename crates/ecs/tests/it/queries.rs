use std::sync::atomic::{AtomicU32, Ordering};

use windback_ecs::{Entity, Or, TaskPool, With, Without, World};

use crate::fixture::{A, B, Tag, matching};

#[test]
fn a_query_made_before_its_types_exist_is_right_afterwards() {
    let mut world = World::new();
    let bare = world.spawn(());
    assert!(world.query::<&mut A>().is_empty());
    assert_eq!(matching::<Without<A>>(&world), [bare]);
    assert_eq!(world.read::<Option<&A>>().get(bare), Some(None));

    let full = world.spawn((A(1),));
    assert_eq!(world.query::<(Entity, &mut A)>().iter().collect::<Vec<_>>(), [(full, &A(1))]);
    assert_eq!(matching::<Without<A>>(&world), [bare]);
}

#[test]
fn reading_has_no_effect_on_later_order() {
    let build = |reads: bool| {
        let mut world = World::new();
        if reads {
            assert_eq!(world.read_filtered::<(&Tag, &B), With<A>>().count(), 0);
        }
        let entity = world.spawn((A(0), B(0), Tag));
        world.spawn((Tag,));
        (world.entities().collect::<Vec<_>>(), world.component_types(entity).collect::<Vec<_>>())
    };
    assert_eq!(build(true), build(false));
}

#[test]
fn matching_works_across_hundreds_of_archetypes() {
    struct Bit<const N: u32>;

    fn set<const N: u32>(world: &mut World, entity: Entity, bits: u32) {
        if bits >> N & 1 == 1 {
            world.insert(entity, Bit::<N>).unwrap();
        }
    }

    let mut world = World::new();
    for bits in 0..256 {
        let entity = world.spawn((A(bits),));
        for set in [set::<0>, set::<1>, set::<2>, set::<3>, set::<4>, set::<5>, set::<6>, set::<7>]
        {
            set(&mut world, entity, bits);
        }
    }
    let query = world.read_filtered::<&A, (Without<Bit<7>>, Or<(With<Bit<0>>, Without<Bit<6>>)>)>();
    let expected = (0..256).filter(|bits| bits & 128 == 0 && (bits & 1 != 0 || bits & 64 == 0));
    assert!(query.iter().map(|bits| bits.0).eq(expected));
    assert_eq!(world.read::<()>().count(), 256);
}

#[test]
fn slices_come_one_for_each_archetype_with_their_optional_parts() {
    let mut world = World::new();
    world.spawn_batch((0..3).map(|value| (A(value),)));
    world.spawn_batch((3..5).map(|value| (A(value), B(10))));
    for (values, extras) in world.query::<(&mut A, Option<&B>)>().slices_mut() {
        values
            .iter_mut()
            .zip(extras.unwrap_or_default())
            .for_each(|(value, extra)| value.0 += extra.0);
    }
    let slices: Vec<&[A]> = world.read::<&A>().slices().collect();
    assert_eq!(slices, [&[A(0), A(1), A(2)][..], &[A(13), A(14)]]);
}

#[test]
fn an_iterator_folds_from_where_it_stopped_and_stays_ended() {
    let mut world = World::new();
    world.spawn_batch((1..4).map(|value| (A(value),)));
    world.spawn((A(10), Tag));
    let query = world.read::<&A>();
    assert_eq!(query.iter().skip(1).map(|value| value.0).sum::<u32>(), 15);

    let mut values = query.iter();
    assert_eq!(values.nth(3), Some(&A(10)));
    assert!((0..100).all(|_| values.next().is_none()));
}

#[test]
fn several_entities_are_written_at_once_only_if_they_differ_and_match() {
    let mut world = World::new();
    let [first, second] = [1, 2].map(|value| world.spawn((A(value),)));
    let other = world.spawn((B(0),));
    let mut query = world.query::<&mut A>();
    assert!(query.get_disjoint_mut([first, second, first]).is_none());
    assert!(query.get_disjoint_mut([first, other]).is_none());
    let [a, b] = query.get_disjoint_mut([first, second]).unwrap();
    std::mem::swap(a, b);
    assert_eq!((query.get(first), query.get(second)), (Some(&A(2)), Some(&A(1))));
}

#[test]
fn a_parallel_visit_reaches_each_match_once() {
    for (threads, count) in [(1, 100), (3, 0), (3, 1), (3, 5000)] {
        let (pool, mut world) = (TaskPool::new(threads), World::new());
        world.spawn_batch((0..count).map(|_| (A(0),)));
        world.spawn_batch((0..count).map(|_| (A(0), Tag)));
        world.query::<&mut A>().par_for_each(&pool, |value| value.0 += 1);
        assert!(world.read::<&A>().iter().all(|value| value.0 == 1));

        let total = AtomicU32::new(0);
        world
            .read::<&A>()
            .par_for_each(&pool, |value| _ = total.fetch_add(value.0, Ordering::Relaxed));
        assert_eq!(total.into_inner(), 2 * count);
    }
}

#[test]
fn threads_read_one_world_at_once() {
    let mut world = World::new();
    world.spawn_batch((1..=100).map(|value| (A(value),)));
    let sum = || world.read::<&A>().iter().map(|value| value.0).sum::<u32>();
    assert_eq!(TaskPool::new(2).join(sum, sum), (5050, 5050));
}
