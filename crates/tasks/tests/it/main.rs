//! The pool, on several thread counts.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, Mutex};

use windback_tasks::TaskPool;

fn pools() -> [TaskPool; 3] {
    [TaskPool::inline(), TaskPool::new(2), TaskPool::new(5)]
}

#[test]
fn every_index_is_visited_once() {
    for pool in pools() {
        for count in [0, 1, 2, 1000] {
            let visits: Vec<_> = (0..count).map(|_| AtomicUsize::new(0)).collect();
            pool.for_each(count, |index| _ = visits[index].fetch_add(1, Relaxed));
            assert!(visits.iter().all(|visits| visits.load(Relaxed) == 1));
        }
    }
}

#[test]
fn every_item_gets_its_own_index() {
    for pool in pools() {
        for count in [0, 1, 3, 1001] {
            let mut items = vec![0; count];
            pool.for_each_mut(&mut items, |index, item| *item += index + 1);
            assert!(items.into_iter().eq(1..=count));
        }
    }
}

#[test]
fn an_idle_pool_runs_its_team_at_the_same_time_with_the_caller_first() {
    let pool = TaskPool::new(3);
    let (all_here, members) = (Barrier::new(3), Mutex::new([None; 3]));
    pool.team(|member| {
        all_here.wait();
        members.lock().unwrap()[member] = Some(std::thread::current().id());
    });
    let [first, second, third] = members.into_inner().unwrap().map(Option::unwrap);
    assert_eq!(first, std::thread::current().id());
    assert!(second != first && third != first && third != second);
}

#[test]
fn work_can_fork_again() {
    for pool in pools() {
        let total = AtomicUsize::new(0);
        pool.for_each(8, |_| {
            let (a, b) = pool.join(|| 1, || 2);
            pool.for_each(10, |_| _ = total.fetch_add(a + b, Relaxed));
        });
        assert_eq!(total.into_inner(), 240);
    }
}

#[test]
fn a_panic_reaches_the_caller_and_the_pool_goes_on() {
    for pool in pools() {
        assert!(
            catch_unwind(AssertUnwindSafe(|| pool.for_each(50, |index| assert_ne!(index, 49))))
                .is_err()
        );
        assert_eq!(pool.join(|| 'a', || 'b'), ('a', 'b'));
    }
}
