use std::sync::{Arc, Barrier};
use std::thread;

use windback_resources::{ErrorKind, Ref, Resources};

use crate::fixture::{Literal, Texts, join};

/// A database whose `u32` descriptions meet the barrier twice while they build into `u64`s.
fn gated() -> (Resources, Arc<Barrier>) {
    let (db, gate) = (Resources::new(), Arc::new(Barrier::new(2)));
    let inside = gate.clone();
    db.register(move |n: &u32, _| {
        inside.wait();
        inside.wait();
        Ok(u64::from(n.checked_sub(1).expect("a positive number")))
    });
    (db, gate)
}

fn get_on_thread(db: &Resources, name: &'static str) -> thread::JoinHandle<Result<u64, String>> {
    let db = db.clone();
    thread::spawn(move || db.get(&name.into()).map(|n| *n).map_err(|error| error.to_string()))
}

#[test]
fn a_slow_build_runs_once_and_holds_up_only_those_who_need_it() {
    let (db, gate) = gated();
    db.describe("slow", 8_u32);
    db.describe("quick", 1_u64);
    let first = get_on_thread(&db, "slow");
    gate.wait();
    let second = get_on_thread(&db, "slow");
    assert!(db.peek::<u64>(&"slow".into()).is_none());
    assert_eq!(*db.get::<u64>(&"quick".into()).unwrap(), 1);
    gate.wait();
    assert_eq!([first.join().unwrap(), second.join().unwrap()], [Ok(7), Ok(7)]);
}

#[test]
fn a_build_overtaken_by_a_new_description_is_not_kept() {
    let (db, gate) = gated();
    db.describe("a", 8_u32);
    let slow = get_on_thread(&db, "a");
    gate.wait();
    db.describe("a", 100_u64);
    gate.wait();
    assert_eq!(slow.join().unwrap(), Ok(7));
    assert_eq!(*db.get::<u64>(&"a".into()).unwrap(), 100);
}

#[test]
fn a_panicking_constructor_leaves_an_error_for_the_others() {
    let (db, gate) = gated();
    db.describe("a", 0_u32);
    let first = get_on_thread(&db, "a");
    gate.wait();
    let second = get_on_thread(&db, "a");
    gate.wait();
    assert!(first.join().is_err());
    assert_eq!(
        second.join().unwrap().unwrap_err(),
        "resource \"a\" (u64): its constructor panicked"
    );
}

#[test]
fn a_cycle_across_two_threads_is_an_error_for_both() {
    let (db, both_started) = (Resources::new(), Barrier::new(2));
    db.register(move |other: &Ref<u64>, cx| {
        both_started.wait();
        Ok(*cx.get(other)?)
    });
    db.describe("a", Ref::<u64>::new("b"));
    db.describe("b", Ref::<u64>::new("a"));
    let other = get_on_thread(&db, "a");
    let error = db.get::<u64>(&"b".into()).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Cycle { chain, .. } if chain.len() == 3));
    assert!(other.join().unwrap().unwrap_err().contains("depends on itself"));
}

#[test]
fn the_last_description_wins_while_other_threads_get_and_collect() {
    let texts = Texts::new();
    texts.db.describe("a", Literal("0"));
    texts.db.describe("b", join(&["a"]));
    texts.db.describe("c", join(&["b"]));
    thread::scope(|scope| {
        let writer = scope.spawn(|| {
            for text in ["1", "2", "3"].into_iter().cycle().take(3000) {
                texts.db.describe("a", Literal(text));
                assert_eq!(texts.text("c"), text);
            }
        });
        while !writer.is_finished() {
            assert_eq!(texts.text("c").len(), 1);
            texts.db.collect();
        }
    });
}
