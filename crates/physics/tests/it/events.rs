use std::collections::BTreeSet;

use windback_physics::CollisionKind::{Ended, Started};
use windback_physics::{Body, Collision, CollisionKind, Quat, Vec3};

use crate::bench::*;

fn kinds(collisions: &[Collision]) -> Vec<CollisionKind> {
    collisions.iter().map(|collision| collision.kind).collect()
}

#[test]
fn a_bounce_starts_with_its_point_normal_and_impulse_and_then_ends() {
    for floor_first in [true, false] {
        let mut bench = Bench::weightless();
        let falling = Body::dynamic().with_mass(2.0).with_velocity(Vec3::Y * -3.0);
        let dropped = ball(0.5).with_position(Vec3::new(4.0, 1.52, 5.0)).with_body(falling);
        let mut bodies =
            [floor().with_user_data(7), dropped.with_collider(bouncy(0.5)).with_user_data(8)];
        bodies.rotate_left(usize::from(!floor_first));
        let ids = bodies.map(|body| bench.put(body));
        let collisions = bench.run(1.0);
        assert_eq!(kinds(&collisions), [Started, Ended]);
        let hit = collisions[0];
        assert_eq!((hit.bodies, hit.user_data), (ids, if floor_first { [7, 8] } else { [8, 7] }));
        assert_close(hit.point, Vec3::new(4.0, 0.0, 5.0), 1e-3);
        assert_close(hit.normal, if floor_first { Vec3::Y } else { Vec3::NEG_Y }, 1e-6);
        assert_near(hit.impulse, 2.0 * 3.0 * 1.5, 1e-3);
    }
}

#[test]
fn a_landing_starts_once_with_the_momentum_that_it_stops() {
    let mut bench = Bench::weightless();
    bench.put(floor());
    bench.put(cube_at(1.0, 1.51, 2.0).with_body(Body::dynamic().with_velocity(Vec3::Y * -2.0)));
    let hit = bench.run(1.0)[0];
    assert_near(hit.impulse, 2.0, 0.05);
    assert_close(hit.point, Vec3::new(1.0, 0.0, 2.0), 1e-3);

    let mut bench = Bench::with_floor();
    bench.put(cube_at(0.0, 2.0, 0.0));
    assert_eq!(kinds(&bench.run(5.0)), [Started]);
}

#[test]
fn bodies_that_are_near_but_apart_do_not_collide() {
    let mut bench = Bench::weightless();
    bench.put(floor());
    bench.put(cube_at(0.0, 0.505, 0.0).with_body(Body::dynamic().with_velocity(Vec3::X)));
    assert_eq!(bench.run(1.0), []);
}

#[test]
fn removing_either_side_ends_a_collision_with_its_user_data() {
    for removed in 0..2 {
        let mut bench = Bench::new();
        let ids = [floor().with_user_data(1), cube_at(0.0, 0.5, 0.0).with_user_data(2)]
            .map(|body| bench.put(body));
        bench.run(0.5);
        bench.remove(ids[removed]).unwrap();
        bench.put(cube_at(0.0, 50.0, 0.0).with_user_data(3));
        let collisions = bench.run(0.5);
        assert_eq!(kinds(&collisions), [Ended]);
        assert_eq!((collisions[0].bodies, collisions[0].user_data), (ids, [1, 2]));
    }
}

#[test]
fn edits_that_leave_bodies_touching_make_no_events() {
    let mut bench = Bench::new();
    let (ground, cube) = (bench.put(floor()), bench.put(cube_at(0.0, 0.5, 0.0)));
    bench.run(0.5);
    bench.set_collider(cube, rough(0.9)).unwrap();
    bench.set_pose(cube, Vec3::new(3.0, 0.5, 0.0), Quat::IDENTITY).unwrap();
    assert_eq!(bench.run(0.5), []);
    bench.set_body(ground, Some(Body::kinematic())).unwrap();
    assert_eq!(bench.run(0.5), []);
    bench.set_pose(cube, Vec3::Y * 50.0, Quat::IDENTITY).unwrap();
    assert_eq!(kinds(&bench.run(0.5)), [Ended]);
}

#[test]
fn in_a_pile_events_are_sorted_and_each_start_has_one_end() {
    let mut bench = Bench::pile(4, 6);
    let mut touching = BTreeSet::new();
    let mut most = 0;
    for step in 0..300 {
        let last = bench.movable().last();
        if let Some(body) = last.filter(|_| step > 150) {
            bench.remove(body.id).unwrap();
        }
        bench.tick();
        assert!(
            bench.collisions().is_sorted_by_key(|collision| (collision.kind, collision.bodies))
        );
        for Collision { kind, bodies, .. } in bench.collisions() {
            assert!(if *kind == Started {
                touching.insert(*bodies)
            } else {
                touching.remove(bodies)
            });
        }
        most = most.max(touching.len());
    }
    assert!(most > 96 && touching.is_empty());
}
