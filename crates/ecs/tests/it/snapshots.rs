use std::any::type_name;

use windback_ecs::{Entity, World};

use crate::fixture::{A, B, Tag};

fn rewindable() -> World {
    let mut world = World::new();
    world.register_clone::<A>();
    world.register_clone::<Tag>();
    world
}

fn order(world: &World) -> Vec<Entity> {
    world.entities().collect()
}

#[test]
fn every_type_that_cannot_be_captured_is_named_once() {
    let mut world = rewindable();
    let gone = world.spawn((A(0), 1.0_f32));
    world.remove::<f32>(gone);
    world.spawn((String::new(), B(0)));
    world.insert_singleton(B(0));
    world.insert_singleton(7_u8);

    let error = world.snapshot().unwrap_err();
    assert_eq!(error.unregistered, [type_name::<String>(), type_name::<B>(), "u8"]);
    assert!(error.to_string().ends_with("fixture::B, u8 (call register_clone or exempt for each)"));
}

#[test]
fn a_singleton_on_loan_is_not_silently_left_out() {
    let mut world = rewindable();
    world.insert_singleton(A(1));
    let error = world.with_singleton::<A, _>(|world, _| world.snapshot()).unwrap().unwrap_err();
    assert_eq!(error.lent, [type_name::<A>()]);
}

#[test]
fn a_restore_forgets_the_ids_and_archetypes_of_the_abandoned_future() {
    let start = || {
        let mut world = rewindable();
        let entities = world.spawn_batch((0..9).map(|value| (A(value),))).to_vec();
        [3, 6].iter().for_each(|&index| world.despawn(entities[index]).unwrap());
        world
    };
    let (mut straight, mut rewound) = (start(), start());
    let snapshot = rewound.snapshot().unwrap();
    rewound.spawn((B(0), Tag));
    rewound.spawn((Tag,));
    rewound.restore(&snapshot);
    let mut elsewhere = World::new();
    elsewhere.restore(&snapshot);

    for world in [&mut straight, &mut rewound, &mut elsewhere] {
        world.spawn((Tag,));
        world.spawn((B(0), Tag));
        world.spawn((A(0),));
    }
    assert_eq!(order(&rewound), order(&straight));
    assert_eq!(order(&elsewhere), order(&straight));
    assert_eq!((straight.restore_count(), rewound.restore_count()), (0, 1));
}

#[test]
fn singletons_return_vanish_or_stay_if_exempt() {
    let mut world = rewindable();
    world.exempt::<B>();
    world.insert_singleton(A(1));
    world.insert_singleton(B(1));
    let snapshot = world.snapshot().unwrap();
    world.remove_singleton::<A>();
    world.insert_singleton(Tag);
    world.with_singleton::<B, _>(|world, meter| {
        meter.0 = 2;
        world.restore(&snapshot);
    });
    assert_eq!(
        (world.singleton(), world.singleton(), world.singleton::<Tag>()),
        (Some(&A(1)), Some(&B(2)), None)
    );
}

#[test]
fn exempt_components_keep_their_values_and_the_order_returns() {
    let mut world = rewindable();
    world.exempt::<B>();
    let entities = world.spawn_batch((0..5).map(|value| (A(value), B(0)))).to_vec();
    let snapshot = world.snapshot().unwrap();
    world.insert(entities[0], Tag).unwrap();
    world.query::<(&mut A, &mut B)>().for_each(|(a, b)| (*b, *a) = (B(a.0 + 10), A(99)));

    world.restore(&snapshot);
    let rows = world.read::<(Entity, &A, &B)>().iter().map(|(entity, a, b)| (entity, a.0, b.0));
    assert!(rows.eq(entities.iter().zip(0..).map(|(&entity, value)| (entity, value, value + 10))));
}

#[test]
fn an_exempt_component_is_neither_brought_back_nor_taken_away() {
    let mut world = rewindable();
    world.exempt::<B>();
    let [lost, revived] = [0, 1].map(|value| world.spawn((A(value), B(value))));
    let gained = world.spawn((A(2),));
    let snapshot = world.snapshot().unwrap();
    world.remove::<B>(lost);
    world.despawn(revived).unwrap();
    world.insert(gained, B(2)).unwrap();
    world.spawn((B(3),));

    world.restore(&snapshot);
    assert_eq!(world.read::<(Entity, &B)>().iter().collect::<Vec<_>>(), [(gained, &B(2))]);
    assert_eq!([lost, revived, gained].map(|entity| world.get::<A>(entity).unwrap().0), [0, 1, 2]);
}
