//! Entities and references.

use std::collections::HashSet;
use std::num::NonZeroU32;

use windback_ids::{Entity, Ref};

#[test]
fn an_entity_survives_a_trip_through_its_bits() {
    for entity in [Entity::new(0, NonZeroU32::MIN), Entity::new(9, NonZeroU32::MAX), Entity::NONE] {
        assert_eq!(Entity::from_bits(entity.to_bits()), Some(entity));
    }
    assert_eq!(Entity::from_bits(5), None);
}

#[test]
fn an_optional_entity_costs_nothing_more() {
    assert_eq!(size_of::<Option<Entity>>(), 8);
}

#[test]
fn entities_sort_by_slot_first() {
    assert!(Entity::new(1, NonZeroU32::MAX) < Entity::new(2, NonZeroU32::MIN));
}

#[test]
fn references_are_equal_by_name() {
    let set: HashSet<Ref<()>> = ["a", "b", "a"].into_iter().map(Ref::new).collect();
    assert_eq!(set.len(), 2);
    assert!(set.contains(&Ref::new("b")));
}

#[test]
fn a_watcher_sees_the_last_clone_go() {
    let first = Ref::<u8>::new("a");
    let watcher = first.downgrade();
    let second = first.cast::<u16>();
    assert_eq!(watcher.address(), second.address());
    drop(first);
    assert!(watcher.is_alive());
    drop(second);
    assert!(!watcher.is_alive());
}
