use windback_physics::{Collision, TaskPool, Vec3};

use crate::bench::*;

/// Runs while removing, adding and striking bodies.
fn churn(bench: &mut Bench, rounds: usize) -> (u64, Vec<Collision>) {
    let mut collisions = Vec::new();
    for _ in 0..rounds {
        let bodies: Vec<_> = bench.movable().map(|body| body.id).collect();
        let pick = (bench.hash() % (bodies.len() as u64 - 1)) as usize;
        bench.remove(bodies[pick]).unwrap();
        bench.apply_force(bodies[pick + 1], Vec3::Y * 100.0).unwrap();
        bench.put(ball(0.4).with_position(Vec3::Y * 9.0).with_collider(bouncy(0.7)));
        collisions.extend(bench.run(0.25));
    }
    (bench.hash(), collisions)
}

#[test]
fn any_number_of_threads_gives_the_same_bits_and_events() {
    let run = |threads| {
        // Large enough for the solver to share out its colours.
        let mut bench = Bench::pile(32, 4);
        bench.pool = TaskPool::new(threads);
        churn(&mut bench, 7)
    };
    let alone = run(1);
    assert!(alone.1.len() > 1000);
    for threads in [2, 5] {
        assert!(run(threads) == alone, "{threads} threads differ");
    }
}

#[test]
fn a_clone_goes_on_as_the_original_does() {
    let mut original = Bench::pile(4, 6);
    churn(&mut original, 4);
    let body = original.movable().next().unwrap().id;
    original.apply_torque(body, Vec3::X * 5.0).unwrap();
    let mut snapshot = original.clone();
    let before = original.hash();
    let ahead = churn(&mut original, 6);
    assert_eq!(snapshot.hash(), before);
    assert!(churn(&mut snapshot, 6) == ahead);
}

#[test]
fn the_hash_sees_the_smallest_nudge() {
    let mut bench = Bench::pile(2, 2);
    let (before, body) = (bench.hash(), bench.movable().last().unwrap().id);
    bench.apply_angular_impulse(body, Vec3::Z * 1e-20).unwrap();
    assert_ne!(bench.hash(), before);
}

#[test]
fn a_world_can_be_shared_between_threads() {
    let world = (*Bench::pile(2, 2)).clone();
    let hash = std::thread::scope(|scope| scope.spawn(|| world.hash()).join().unwrap());
    assert_eq!(std::thread::spawn(move || world.hash()).join().unwrap(), hash);
}
