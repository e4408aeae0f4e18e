use windback_physics::{BodyDescriptor, DVec3, Joint, PointGravity, Quat, Shape, Vec3};

use crate::bench::*;

#[test]
fn a_shift_leaves_a_tower_a_chain_and_a_lift_to_go_on_as_they_would_have() {
    let mut stays = Bench::with_floor();
    stays
        .set_gravity_sources(&[(DVec3::new(0.0, -50.0, 0.0), PointGravity::new(1.0, 50.0))])
        .unwrap();
    (0..10).for_each(|level| _ = stays.put(cube_at(0.0, level as f32 + 0.5, 0.0)));
    stays.chain(Vec3::new(5.1, 9.3, 0.7), 3);
    let bob = stays.put(cube_at(-9.0, 5.0, 0.0));
    stays.pin(bob, Joint::distance(0.0, 2.0).with_other_anchor(Vec3::new(-9.0, 7.0, 0.0)));
    let lift = BodyDescriptor::kinematic(Shape::cuboid(Vec3::ONE).unwrap());
    let lift = stays.put(lift.with_position(Vec3::Z * 9.0));
    stays.run(0.4);
    stays.set_target(lift, Vec3::new(0.0, 0.1, 9.0), Quat::IDENTITY).unwrap();
    for offset in [Vec3::new(0.3, 7.7, -1.1), Vec3::new(4e3, -900.0, 12.3), Vec3::splat(-3e6)] {
        let (mut stays, mut shifted) = (stays.clone(), stays.clone());
        shifted.shift_origin(offset).unwrap();
        assert_close(shifted.of(bob).position, stays.of(bob).position - offset, 1e-3);
        assert_eq!(shifted.run(0.5), []);
        shifted.shift_origin(-offset).unwrap();
        assert_eq!(shifted.run(0.5), []);
        stays.run(1.0);
        for (stays, shifted) in stays.bodies().zip(shifted.bodies()) {
            assert_close(shifted.position, stays.position, 1e-4);
            assert_close(shifted.velocity, stays.velocity, 1e-3);
        }
    }
}

#[test]
fn a_joint_read_after_a_shift_can_be_set_again() {
    let mut bench = Bench::new();
    let bob = bench.put(cube_at(100.0, 0.0, 0.0));
    let joint = bench.pin(bob, Joint::ball().with_other_anchor(Vec3::X * 100.0));
    bench.shift_origin(Vec3::X * 100.0).unwrap();
    let read = bench.joint(joint).unwrap().clone();
    bench.set_joint(joint, read).unwrap();
    bench.run(1.0);
    assert_close(bench.of(bob).position, Vec3::ZERO, 1e-3);
}

#[test]
fn a_pile_that_is_shifted_all_the_while_loses_nothing_and_each_start_has_one_end() {
    let (mut bench, mut origin, mut touching) = (Bench::pile(3, 6), Vec3::ZERO, Vec::new());
    for step in 0..240 {
        let next = Vec3::new(1e5, -3e4, 777.0) * [1.0, 0.0, -0.25][step % 3];
        let newcomer = bench.put(ball(0.1).with_position(Vec3::Y * 40.0 - origin));
        bench.shift_origin(next - origin).unwrap();
        bench.remove(newcomer).unwrap();
        origin = next;
        bench.tick();
        for collision in bench.collisions() {
            match touching.iter().position(|&pair| pair == collision.bodies) {
                Some(place) => _ = touching.swap_remove(place),
                None => touching.push(collision.bodies),
            }
            let started = collision.kind == windback_physics::CollisionKind::Started;
            assert_eq!(started, touching.contains(&collision.bodies));
        }
    }
    bench.shift_origin(-origin).unwrap();
    let places: Vec<_> = bench.bodies().skip(5).map(|body| body.position).collect();
    for (index, place) in places.iter().enumerate() {
        assert!(place.y > 0.27 && place.with_y(0.0).abs().max_element() < 2.13, "{place}");
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.57));
    }
}

#[test]
fn a_shift_past_the_limits_is_refused() {
    let mut bench = Bench::new();
    bench.put(cube_at(9e8, 0.0, 0.0));
    let before = bench.hash();
    assert!(bench.shift_origin(Vec3::X * -9e8).is_err() && bench.shift_origin(Vec3::NAN).is_err());
    assert_eq!(bench.hash(), before);
}
