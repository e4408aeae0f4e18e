use windback_ecs::World;

use crate::fixture::{A, B, panic_of};

#[test]
fn a_singleton_is_replaced_and_removed_apart_from_components() {
    let mut world = World::new();
    let entity = world.spawn((A(0),));
    assert_eq!(world.singleton::<A>(), None);
    assert_eq!((world.insert_singleton(A(1)), world.insert_singleton(A(2))), (None, Some(A(1))));
    world.singleton_mut::<A>().unwrap().0 += 1;
    assert_eq!((world.remove_singleton(), world.remove_singleton::<A>()), (Some(A(3)), None));
    assert_eq!(world.get(entity), Some(&A(0)));
}

#[test]
fn a_world_can_be_lent_to_another() {
    let (mut outer, mut inner) = (World::new(), World::new());
    let entity = inner.spawn((A(4),));
    outer.insert_singleton(inner);
    let copy = outer.with_singleton::<World, _>(|outer, inner| {
        outer.spawn((*inner.get::<A>(entity).unwrap(),))
    });
    assert_eq!(outer.get(copy.unwrap()), Some(&A(4)));
    assert_eq!(outer.remove_singleton::<World>().unwrap().get(entity), Some(&A(4)));
}

#[test]
fn a_singleton_is_absent_during_its_loan_and_back_after_a_panic() {
    let mut world = World::new();
    world.insert_singleton(A(1));
    assert_eq!(world.with_singleton::<B, _>(|_, _| ()), None);
    let failing = |world: &mut World, value: &mut A| {
        assert!(world.singleton::<A>().is_none() && world.remove_singleton::<A>().is_none());
        value.0 = 2;
        panic!("midway")
    };
    assert_eq!(panic_of(|| world.with_singleton::<A, ()>(failing)), "midway");
    assert_eq!(world.singleton(), Some(&A(2)));
}

#[test]
fn a_singleton_inserted_during_a_loan_stays() {
    let mut world = World::new();
    world.insert_singleton(A(1));
    world.with_singleton::<A, _>(|world, _| world.insert_singleton(A(2)));
    assert_eq!(world.singleton(), Some(&A(2)));
}
