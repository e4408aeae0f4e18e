//! Hard cases for the storage. They say most under a sanitizer.

use std::sync::Arc;

use windback_ecs::{Entity, Mut, World};

use crate::fixture::{A, B, Tag, panic_of};

#[test]
fn a_query_that_aliases_a_write_is_refused_by_name() {
    let mut world = World::new();
    let messages = [
        panic_of(|| world.query::<(&mut A, &A)>().count()),
        panic_of(|| world.query::<(&A, &B, Option<(Entity, &mut A)>)>().count()),
        panic_of(|| world.query::<(Mut<A>, Mut<A>)>().count()),
    ];
    assert!(
        messages.iter().all(|message| message.contains("writes it::fixture::A")),
        "{messages:?}"
    );
    assert_eq!(world.query::<(&A, &A, &mut B)>().count(), 0);
}

#[test]
fn over_aligned_and_zero_sized_components_stay_aligned_through_every_move() {
    #[derive(Clone)]
    #[repr(align(4096))]
    struct Page(u32);
    #[derive(Clone)]
    #[repr(align(512))]
    struct Nothing;

    let mut world = World::new();
    world.register_clone::<Page>();
    world.register_clone::<Nothing>();
    world.register_clone::<Tag>();
    let entities: Vec<Entity> = (0..40).map(|value| world.spawn((Page(value), Nothing))).collect();
    entities.iter().step_by(3).for_each(|&entity| world.insert(entity, Tag).unwrap());
    world.restore(&world.snapshot().unwrap());
    world.spawn_batch((40..80).map(|value| (Nothing, Page(value))));

    assert_eq!(world.read::<(&Page, &Nothing)>().count(), 80);
    for (entity, page, nothing) in world.read::<(Entity, &Page, &Nothing)>() {
        assert_eq!(page.0, entity.index());
        // The compiler would otherwise take the alignment of a reference for granted.
        let [page, nothing] =
            std::hint::black_box([(&raw const *page).addr(), (&raw const *nothing).addr()]);
        assert_eq!((page % 4096, nothing % 512), (0, 0));
    }
}

#[test]
fn a_zero_sized_component_is_dropped_once() {
    thread_local!(static DROPS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    struct Guard;

    impl Drop for Guard {
        fn drop(&mut self) {
            DROPS.set(DROPS.get() + 1);
        }
    }

    let mut world = World::new();
    let entities = world.spawn_batch((0..10).map(|_| (Guard,))).to_vec();
    world.insert(entities[0], Tag).unwrap();
    assert_eq!(DROPS.get(), 0);
    world.despawn(entities[1]).unwrap();
    assert_eq!(DROPS.get(), 1);
    drop(world);
    assert_eq!(DROPS.get(), 10);
}

/// Panics when told to, and holds a share of a counter so that a leak or a second drop shows.
struct Fragile {
    fails_in: &'static str,
    share: Arc<()>,
}

impl Fragile {
    fn new(fails_in: &'static str, counter: &Arc<()>) -> Self {
        Self { fails_in, share: counter.clone() }
    }
}

impl Clone for Fragile {
    fn clone(&self) -> Self {
        assert!(self.fails_in != "clone", "clone");
        Self::new(self.fails_in.strip_prefix("copy's ").unwrap_or("nothing"), &self.share)
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        assert!(self.fails_in != "drop", "drop");
    }
}

/// A world in which the second of three entities holds a `Fragile` that fails.
fn fragile_world(fails_in: &'static str) -> (World, [Entity; 3], Arc<()>) {
    let (mut world, counter) = (World::new(), Arc::new(()));
    world.register_clone::<Fragile>();
    world.register_clone::<Arc<()>>();
    let entities = ["nothing", fails_in, "nothing"];
    let entities =
        entities.map(|fails_in| world.spawn((Fragile::new(fails_in, &counter), counter.clone())));
    (world, entities, counter)
}

#[track_caller]
fn assert_whole(world: World, entities: &[Entity], counter: &Arc<()>) {
    assert!(
        world
            .read::<(Entity, &Fragile, &Arc<()>)>()
            .iter()
            .map(|row| row.0)
            .eq(entities.iter().copied())
    );
    assert!(
        entities.iter().all(|&entity| world.has::<Fragile>(entity))
            && world.len() == entities.len()
    );
    assert_eq!(Arc::strong_count(counter), 1 + 2 * entities.len());
    drop(world);
    assert_eq!(Arc::strong_count(counter), 1);
}

#[test]
fn a_panic_in_drop_does_not_stop_a_despawn() {
    let (mut world, [first, second, third], counter) = fragile_world("drop");
    assert_eq!(panic_of(|| world.despawn(second)), "drop");
    assert_whole(world, &[first, third], &counter);
}

#[test]
fn a_panic_in_dropping_a_replaced_value_does_not_stop_an_insert() {
    let (mut world, entities, counter) = fragile_world("drop");
    assert_eq!(panic_of(|| world.insert(entities[1], Fragile::new("drop", &counter))), "drop");
    assert_eq!(
        panic_of(|| world.insert_bundle(entities[1], (Fragile::new("nothing", &counter), A(5)))),
        "drop"
    );
    assert_eq!(world.get(entities[1]), Some(&A(5)));
    assert_whole(world, &[entities[0], entities[2], entities[1]], &counter);
}

#[test]
fn a_panic_in_drop_does_not_stop_a_restore_or_the_end_of_a_world() {
    let (mut world, entities, counter) = fragile_world("drop");
    let snapshot = world.snapshot().unwrap();
    world.spawn(());
    assert_eq!(panic_of(|| world.restore(&snapshot)), "drop");
    drop(snapshot);
    assert_whole(world, &entities, &counter);

    let (world, _, counter) = fragile_world("drop");
    assert_eq!(panic_of(|| drop(world)), "drop");
    assert_eq!(Arc::strong_count(&counter), 1);
}

#[test]
fn a_panic_in_clone_leaves_the_world_as_it_was() {
    let (world, entities, counter) = fragile_world("clone");
    assert_eq!(panic_of(|| world.snapshot()), "clone");
    assert_whole(world, &entities, &counter);

    let (mut world, [first, second, third], counter) = fragile_world("copy's clone");
    let snapshot = world.snapshot().unwrap();
    world.despawn(third).unwrap();
    assert_eq!(panic_of(|| world.restore(&snapshot)), "clone");
    drop(snapshot);
    assert_whole(world, &[first, second], &counter);
}

#[test]
fn a_batch_keeps_what_it_had_when_its_iterator_panics() {
    let (mut world, counter) = (World::new(), Arc::new(()));
    let bundles = (0..100).map(|index| {
        assert!(index < 70, "midway");
        (Fragile::new("nothing", &counter), counter.clone())
    });
    assert_eq!(panic_of(|| world.spawn_batch(bundles).len()), "midway");
    let entities: Vec<Entity> = world.entities().collect();
    assert_eq!(entities.len(), 70);
    assert_whole(world, &entities, &counter);
}

#[test]
fn a_batch_does_not_trust_the_length_that_its_iterator_claims() {
    struct Claims(usize, std::ops::Range<u32>);

    impl Iterator for Claims {
        type Item = (A,);

        fn next(&mut self) -> Option<(A,)> {
            self.1.next().map(|value| (A(value),))
        }

        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.0, Some(self.0))
        }
    }

    for claimed in [0, 3, 10_000] {
        let mut world = World::new();
        assert_eq!(world.spawn_batch(Claims(claimed, 0..500)).len(), 500);
        assert!(world.read::<&A>().iter().map(|value| value.0).eq(0..500));
    }
}
