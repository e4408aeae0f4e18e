use windback_physics::{
    Body, BodyDescriptor, Collision, Joint, PhysicsSettings, Shape, TaskPool, Vec3,
};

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

/// Too many to stay in the cache: two layers of balls and cubes that touch all their neighbours,
/// and a stray far below.
fn carpet() -> Bench {
    let mut bench = Bench::with_floor();
    bench.set_settings(PhysicsSettings::default().with_sleep(false)).unwrap();
    for index in 0..18_000 {
        let cell = Vec3::from([index % 50, index / 9000, index / 50 % 180].map(|at| at as f32));
        let body = if index % 7 == 0 { block(Vec3::ONE) } else { ball(0.5) };
        bench.put(body.with_position(cell + Vec3::new(-25.0, 0.5, -90.0)));
    }
    bench.put(ball(0.5).with_position(Vec3::Y * -5000.0));
    bench
}

#[test]
fn a_large_world_rests_and_gives_the_same_bits_on_any_number_of_threads() {
    let run = |threads| {
        let mut bench = carpet();
        bench.pool = TaskPool::new(threads);
        bench.run(0.15);
        let heights = bench.moving_bodies().map(|body| body.position.y).filter(|&y| y > -100.0);
        let sunk = heights.map(|y| (y - 0.5 - (y - 0.5).round()).abs()).fold(0.0, f32::max);
        assert_below("the farthest from its layer", sunk, 2e-3);
        let mut hashes = vec![bench.hash()];

        // A bounce and a joint each break the passes up, and a long pusher joins the sections.
        let thrown = Body::dynamic().with_velocity(Vec3::Y * -9.0);
        bench.put(
            ball(0.5).with_position(Vec3::Y * 2.6).with_body(thrown).with_collider(bouncy(0.8)),
        );
        bench.chain(Vec3::new(0.0, 2.1, 30.0), 4);
        bench.run(0.05);
        hashes.push(bench.hash());
        let pusher = BodyDescriptor::fixed(Shape::cuboid(Vec3::new(1.0, 2.0, 90.0)).unwrap());
        let pushing = Body::kinematic().with_velocity(Vec3::X);
        bench.put(pusher.with_position(Vec3::new(-26.0, 1.0, 0.0)).with_body(pushing));
        bench.run(0.05);
        hashes.push(bench.hash());
        hashes
    };
    let alone = run(1);
    for threads in [2, 5] {
        assert_eq!(run(threads), alone, "{threads} threads differ");
    }
}

#[test]
fn a_world_that_grows_large_and_small_again_goes_the_same_way_after_a_restore_and_on_more_threads()
{
    // Twelve islands of 1,500, the last two asleep, and a hinge, which takes more substeps.
    let mut bench = Bench::with_floor();
    let place = |index: usize| {
        let cell = [index % 1500 / 100 + index / 1500 * 16, index / 50 % 2, index % 50];
        Vec3::from(cell.map(|at| at as f32)) + Vec3::new(-96.0, 0.5, 0.0)
    };
    let balls: Vec<_> = (0..18_000)
        .map(|index| {
            bench.put(ball(0.5).with_position(place(index)).with_sleeping(index >= 15_000))
        })
        .collect();
    let flap = bench.put(cube_at(0.0, 5.0, -9.0));
    bench.pin(flap, Joint::hinge(Vec3::Z).with_anchor(Vec3::X));
    bench.join(balls[0], balls[14_999], Joint::distance(0.0, 500.0));
    bench.tick();
    assert!(bench.moving_bodies().count() < 16_000);

    let go_on = |bench: &mut Bench| {
        bench.apply_impulse(balls[15_000], Vec3::X).unwrap();
        bench.apply_impulse(balls[17_999], Vec3::NEG_X).unwrap();
        let mut collisions = bench.run(0.05);
        assert!(bench.moving_bodies().count() > 17_000);
        balls.iter().skip(1).step_by(8).for_each(|&ball| bench.remove(ball).unwrap());
        collisions.extend(bench.run(0.05));
        assert!(bench.moving_bodies().count() < 16_000);
        (bench.hash(), collisions)
    };
    let snapshot = (*bench).clone();
    let first = go_on(&mut bench);
    for threads in [1, 2, 5] {
        (*bench).clone_from(&snapshot);
        bench.pool = TaskPool::new(threads);
        assert!(go_on(&mut bench) == first, "{threads} threads differ");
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
