//! Queries see the world as it is now, look at little of it, and leave it alone.

use std::cell::Cell;

use windback_math::Rng;
use windback_physics::{Body, BodyDescriptor, Filter, PhysicsWorld, Quat, Ray, ShapeCast, Vec3};

use super::{ENDLESS, cube, first, fixed};
use crate::bench::{Bench, assert_near, ball, bouncy, weighing};

#[test]
fn a_body_that_a_blow_has_carried_out_of_its_bounds_is_found_where_it_is() {
    let mut bench = Bench::weightless();
    let struck = bench.put(weighing(0.01, ball(0.1)).with_collider(bouncy(1.0)));
    let hammer = Body::dynamic().with_mass(100.0).with_velocity(Vec3::X * 120.0);
    bench.put(ball(0.1).with_body(hammer).with_position(Vec3::X * -0.5));
    bench.tick();
    let at = bench.of(struck).position;
    assert!(at.x > 1.0, "{at}");
    let hit = first(&bench, at + Vec3::Y, Vec3::NEG_Y).unwrap();
    assert_eq!(hit.body, struck);
    assert_near(hit.distance, 0.9, 1e-5);
    assert_eq!(first(&bench, Vec3::Y, Vec3::NEG_Y), None);
}

#[test]
fn a_body_that_is_set_aside_is_not_seen_until_it_is_brought_back() {
    let mut bench = Bench::weightless();
    let wild = bench.put(ball(1.0).with_body(Body::dynamic().with_force(Vec3::X * 1e30)));
    bench.tick();
    assert_eq!(bench.set_aside().len(), 1);
    assert_eq!(first(&bench, Vec3::Y * 5.0, Vec3::NEG_Y), None);
    bench.set_pose(wild, Vec3::ZERO, Quat::IDENTITY).unwrap();
    assert_eq!(first(&bench, Vec3::Y * 5.0, Vec3::NEG_Y).unwrap().body, wild);
}

/// The most bodies that any of some endless queries asks its filter about.
fn most_looked_at(world: &PhysicsWorld) -> usize {
    let (asked, mut rng, mut most) = (Cell::new(0), Rng::new(1), 0);
    let count = |_, _| asked.replace(asked.get() + 1) < usize::MAX;
    let (filter, shape) = (Filter::default().with_predicate(&count), cube());
    for _ in 0..100 {
        let origin = (rng.point(Vec3::ZERO, Vec3::splat(90.0)).with_y(0.0).floor()) * 3.0 + 1.5;
        let ray = Ray::new(origin.with_y(0.0), rng.direction().with_y(0.0));
        world.cast_ray(ray, ENDLESS, &filter).unwrap();
        most = most.max(asked.take());
        world.cast_shape(&ShapeCast::new(&shape, ray, ENDLESS), &filter).unwrap();
        most = most.max(asked.take());
        assert!(world.nearest_body(origin, ENDLESS, &filter).unwrap().is_some());
        most = most.max(asked.take());
    }
    most
}

#[test]
fn a_query_looks_at_few_of_ten_thousand_bodies_whether_or_not_they_have_been_stepped() {
    let mut bench = Bench::weightless();
    let spot = |at: usize| Vec3::new((at % 100) as f32, 0.0, (at / 100) as f32) * 3.0;
    let body = |at: usize| match at % 20 {
        0 => BodyDescriptor::kinematic(cube()).with_position(spot(at)),
        _ => fixed(&cube(), spot(at)),
    };
    let ids: Vec<_> = (0..10_000).map(|at| bench.put(body(at))).collect();
    let unstepped = most_looked_at(&bench);
    bench.tick();
    let stepped = most_looked_at(&bench);
    for at in (0..10_000).step_by(20) {
        bench.set_pose(ids[at], spot(at) + Vec3::X * 0.9, Quat::IDENTITY).unwrap();
        let above = spot(at) + Vec3::new(1.2, 5.0, 0.0);
        assert_eq!(first(&bench, above, Vec3::NEG_Y).unwrap().body, ids[at]);
    }
    let counts = [unstepped, stepped, most_looked_at(&bench)];
    assert!(counts.iter().all(|&count| count < 40), "{counts:?}");
}

#[test]
fn asking_changes_neither_the_simulation_nor_later_answers() {
    let (mut asked, mut rng) = (Bench::pile(4, 4), Rng::new(1));
    let mut quiet = asked.clone();
    for _ in 0..60 {
        let (ray, shape) = (Ray::new(Vec3::Y * 9.0, rng.direction() - Vec3::Y), cube());
        let answers = |world: &PhysicsWorld| {
            let cast = world.cast_shape(&ShapeCast::new(&shape, ray, ENDLESS), &Filter::default());
            (first(world, ray.origin, ray.direction), cast)
        };
        answers(&asked).1.unwrap();
        let (id, spot) = (asked.moving_bodies().next().unwrap().id, ray.at(3.0));
        for bench in [&mut asked, &mut quiet] {
            bench.set_pose(id, spot, Quat::IDENTITY).unwrap();
        }
        assert_eq!(answers(&asked), answers(&quiet.clone()));
        asked.tick();
        quiet.tick();
        assert_eq!(asked.hash(), quiet.hash());
    }
}
