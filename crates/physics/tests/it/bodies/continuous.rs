use windback_math::{Rng, Vec2};
use windback_physics::{Body, BodyDescriptor, Collider, Joint, Quat, Shape, Vec3};

use crate::bench::*;

/// A box, a plane and a mesh, each across X and 20 m wide.
fn thin_walls() -> [BodyDescriptor; 3] {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let corners = corners.map(|(x, z)| Vec3::new(x, 0.0, z) * 10.0).to_vec();
    [
        Shape::cuboid(Vec3::new(20.0, 0.02, 20.0)),
        Shape::plane(Vec2::splat(20.0)),
        Shape::mesh(corners, vec![[0, 2, 1], [0, 3, 2]]),
    ]
    .map(|shape| {
        BodyDescriptor::fixed(shape.unwrap()).with_rotation(Quat::from_xyzw(0.0, 0.0, 1.0, 1.0))
    })
}

#[test]
fn a_capsule_at_500_metres_a_second_stops_at_a_thin_wall_however_it_lies() {
    let mut rng = Rng::new(1);
    for wall in thin_walls() {
        for _ in 0..20 {
            let mut bench = Bench::weightless();
            bench.put(wall.clone());
            let shot = Body::dynamic().with_velocity(Vec3::X * 500.0);
            let shot = capsule(0.1, 0.2).with_body(shot).with_rotation(rng.rotation());
            let shot = bench.put(shot.with_position(Vec3::X * rng.range(-20.0..-0.5)));
            while bench.collisions().is_empty() {
                bench.tick();
                assert!(bench.of(shot).position.x < 0.0);
            }
            assert_near(bench.collisions()[0].point.x, 0.0, 0.4);
            for _ in 0..10 {
                bench.tick();
                let now = bench.of(shot).position;
                assert!(now.x < 0.0 || now.abs().max_element() > 10.0, "{now}");
            }
        }
    }
}

#[test]
fn a_small_ball_that_a_bat_sends_at_a_thin_wall_bounces_off_it() {
    for (wall, speed) in thin_walls().iter().flat_map(|wall| [(wall, 10.0), (wall, 100.0)]) {
        for distance in [0.2, 0.5, 1.1] {
            let mut bench = Bench::weightless();
            bench.put(wall.clone());
            let place = Vec3::X * -distance;
            let body = bench.put(ball(0.02).with_position(place).with_collider(bouncy(1.0)));
            let bat = BodyDescriptor::kinematic(Shape::cuboid(Vec3::splat(0.2)).unwrap());
            let reach = speed * DT * 0.2;
            let bat = bench.put(bat.with_position(place - Vec3::X * (0.12 + reach)));
            bench.tick();
            bench.set_velocity(bat, Vec3::X * speed, Vec3::ZERO).unwrap();
            bench.tick();
            bench.remove(bat).unwrap();
            assert!(bench.of(body).position.x < 0.0, "from {distance} at {speed}");
            bench.run(0.2);
            assert_close(bench.of(body).velocity, Vec3::X * -2.0 * speed, 0.02 * speed);
        }
    }
}

#[test]
fn a_rod_that_spins_fast_does_not_pass_through_a_thin_post() {
    for spin in [20.0, 60.0, 150.0, 400.0] {
        for start in [0.3, 0.9, 1.6, 2.5] {
            let mut bench = Bench::weightless();
            let post = BodyDescriptor::fixed(Shape::capsule(0.01, 1.0).unwrap());
            bench.put(post.with_position(Vec3::X * 0.9));
            let spinning = Body::dynamic().with_angular_velocity(Vec3::Y * spin);
            let rod = block(Vec3::new(2.0, 0.04, 0.04)).with_body(spinning);
            let rod = bench.put(rod.with_rotation(Quat::from_rotation_y(-start)));
            bench.pin(rod, Joint::hinge(Vec3::Y));
            for _ in 0..30 {
                bench.tick();
                let tip = bench.of(rod).rotation * Vec3::X;
                assert!(tip.z > 0.0, "at {spin} from {start}: {tip}");
            }
            assert_below("its spin", bench.of(rod).angular_velocity.length(), 0.2 * spin);
        }
    }
}

#[test]
fn nothing_escapes_a_box_of_planes_in_which_small_and_long_things_are_hurled_about() {
    let (mut bench, mut rng) = (Bench::weightless(), Rng::new(7));
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let side = BodyDescriptor::fixed(Shape::plane(Vec2::splat(4.2)).unwrap());
        let rotation = Quat::from_rotation_arc(Vec3::Y, outward);
        bench.put(side.with_rotation(rotation).with_position(outward * 2.0));
    }
    let shapes = [ball(0.03), capsule(0.03, 0.5), block(Vec3::new(0.6, 0.04, 0.2)), ball(0.2)];
    let things: Vec<_> = (0..40)
        .map(|index| {
            let thing = weighing(1.0, shapes[index % 4].clone()).with_collider(bouncy(0.6));
            bench.put(thing.with_position(rng.point(Vec3::splat(-1.3), Vec3::splat(1.3))))
        })
        .collect();
    for step in 0..600 {
        bench
            .set_velocity(things[step % 40], rng.direction() * 100.0, rng.direction() * 100.0)
            .unwrap();
        bench.tick();
        for thing in things.iter().map(|&id| bench.of(id)) {
            assert!(thing.position.abs().max_element() < 2.0, "at step {step}: {thing:?}");
        }
    }
}

#[test]
fn a_struck_body_still_passes_through_what_it_does_not_meet() {
    for collider in [Collider::default().with_sensor(true), Collider::default().with_mask(0)] {
        let mut bench = Bench::weightless();
        bench.put(thin_walls()[0].clone().with_collider(collider));
        let body = bench.put(ball(0.02).with_position(Vec3::X * -0.3).with_collider(bouncy(1.0)));
        let shot = Body::dynamic().with_velocity(Vec3::X * 60.0);
        bench.put(ball(0.02).with_position(Vec3::X * -0.44).with_body(shot));
        bench.tick();
        assert_near(bench.of(body).position.x, 0.6, 0.11);
    }
}
