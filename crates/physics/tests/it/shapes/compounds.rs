//! Compounds in motion, and the events of pairs with several manifolds.

use windback_math::Rng;
use windback_physics::{Body, BodyDescriptor, CollisionKind, Part, Quat, Shape, Vec3};

use super::*;
use crate::bench::*;

#[test]
fn a_table_stands_on_its_legs_and_a_ball_rolls_between_them() {
    let mut bench = Bench::with_floor();
    let (table, load) = (bench.put(at(table(), 0.0, 0.2, 0.0)), bench.put(cube_at(0.0, 1.5, 0.0)));
    bench.run(2.0);
    let rolling = Body::dynamic().with_velocity(Vec3::X * 3.0);
    let ball = bench.put(ball(0.3).with_position(Vec3::new(-2.0, 0.3, 0.0)).with_body(rolling));
    bench.run(2.0);
    assert_close(bench.of(table).position, Vec3::ZERO, 3e-3);
    assert_close(bench.of(load).position, Vec3::Y * 1.3, 3e-3);
    assert!(bench.of(ball).position.x > 2.0 && bench.of(ball).position.z.abs() < 1e-3);
}

#[test]
fn a_table_tips_over_only_once_its_centre_of_mass_is_past_its_feet() {
    let balance = scalar::atan2(0.45, table().center_of_mass().y);
    for (lean, upright) in [(balance - 0.03, true), (balance + 0.03, false)] {
        let (mut bench, turn) = (Bench::with_floor(), turned(Vec3::X, lean));
        let leaning = BodyDescriptor::dynamic(table()).with_position(turn * Vec3::Z * -0.45);
        let id = bench.put(leaning.with_rotation(turn));
        bench.run(5.0);
        let up = (bench.of(id).rotation * Vec3::Y).y;
        assert!(if upright { up > 0.9999 } else { up < 0.2 }, "{up}");
        assert_below("its speed", bench.top_speed(), 0.01);
    }
}

#[test]
fn a_ball_rolls_as_far_when_it_is_a_part() {
    let travel = |shape: Shape| {
        let mut bench = Bench::with_floor();
        let rolling = Body::dynamic().with_velocity(Vec3::X * 0.1);
        let rolling = rolling.with_angular_velocity(Vec3::Z * -0.2);
        let id = bench.put(at(shape, 0.0, 0.5, 0.0).with_body(rolling));
        bench.run(5.0);
        bench.of(id).position.x
    };
    assert_near(
        travel(Shape::compound([Part::new(Shape::sphere(0.5).unwrap())]).unwrap()),
        0.5,
        0.01,
    );
}

#[test]
fn each_part_may_have_its_own_friction_and_restitution() {
    let tile = |z: f32| slab(Vec3::new(40.0, 1.0, 4.0), Vec3::new(0.0, -0.5, z));
    let tiles = [tile(-4.0).with_friction(0.0), tile(0.0), tile(4.0).with_restitution(1.0)];
    let mut bench = Bench::new();
    bench.put(BodyDescriptor::fixed(Shape::compound(tiles).unwrap()));
    let shoved = Body::dynamic().with_velocity(Vec3::X * 2.0);
    let [on_ice, on_wood] = [-4.0, 0.0].map(|z| bench.put(cube_at(0.0, 0.5, z).with_body(shoved)));
    let dropped = bench.put(ball(0.5).with_position(Vec3::new(0.0, 0.5 + G / 8.0, 4.0)));
    bench.run(1.0);
    assert_near(bench.of(on_ice).velocity.x, 2.0, 1e-3);
    assert_near(bench.of(on_wood).position.x, 4.0 / G, 0.01);
    assert_near(bench.of(dropped).position.y, 0.5 + G / 8.0, 0.05);
}

#[test]
fn two_linked_rings_hang_one_from_the_other() {
    let bar = |side: u8| {
        let turn = turned(Vec3::Z, f32::from(side) * std::f32::consts::TAU / 24.0);
        Part::new(Shape::capsule(0.05, 0.07).unwrap())
            .with_position(turn * Vec3::X * 0.5)
            .with_rotation(turn)
    };
    let (mut bench, ring) = (Bench::new(), Shape::compound((0..24).map(bar)).unwrap());
    bench.put(BodyDescriptor::fixed(ring.clone()));
    let lower = bench.put(at(ring, 0.0, -0.5, 0.0).with_rotation(turned(Vec3::Y, 1.57)));
    bench.run(3.0);
    assert_close(bench.of(lower).position, Vec3::Y * -0.9, 0.01);
}

#[test]
fn a_pair_starts_and_ends_once_however_its_manifolds_come_and_go() {
    let mut bench = Bench::new();
    let room = bench.put(BodyDescriptor::fixed(soup(box_triangles(Vec3::splat(4.0), Vec3::ZERO))));
    let cube = bench.put(cube_at(0.0, -1.5, 0.0).with_collider(rough(0.0)));
    let mut events = bench.run(0.5);
    // Along the floor to a wall, along that to a corner, and up it, clear of the floor.
    for push in [Vec3::X, Vec3::X + Vec3::Z, Vec3::new(1.0, 12.0, 1.0)] {
        bench.set_body(cube, Some(Body::dynamic().with_force(push * 2.0))).unwrap();
        events.extend(bench.run(2.0));
    }
    assert_close(bench.of(cube).position, Vec3::splat(1.5), 2e-3);
    bench.remove(room).unwrap();
    events.extend(bench.run(0.1));
    let kinds: Vec<_> = events.iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [CollisionKind::Started, CollisionKind::Ended]);
}

#[test]
fn a_landing_in_a_trough_reports_the_impulse_of_both_sides() {
    let mut bench = Bench::weightless();
    bench.put(BodyDescriptor::fixed(sheet([2, 2], 2.0, |x, _| x.abs())));
    let falling = Body::dynamic().with_mass(1.0).with_velocity(Vec3::Y * -3.0);
    bench
        .put(ball(0.5).with_position(Vec3::Y * 0.765).with_body(falling).with_collider(rough(0.0)));
    let events = bench.run(0.1);
    assert_close(events[0].normal * events[0].impulse, Vec3::Y * 3.0, 0.1);
    assert_eq!(events.iter().filter(|event| event.kind == CollisionKind::Started).count(), 1);
}

#[test]
fn events_alternate_while_shapes_are_swapped_and_bodies_thrown() {
    let (mut bench, mut rng) = (Bench::new(), Rng::new(8));
    let grounds = [
        sheet([8, 8], 2.0, |x, z| 0.1 * (x * x + z * z) - 0.5),
        Shape::cuboid(Vec3::new(16.0, 1.0, 16.0)).unwrap(),
        Shape::sphere(1.0).unwrap(),
    ];
    let shapes = [table(), Shape::sphere(0.5).unwrap(), prism(5, 1.0)];
    let ground = bench.put(BodyDescriptor::fixed(grounds[0].clone()));
    let ids: Vec<_> = (0..9).map(|y| bench.put(at(table(), 0.0, y as f32, 0.0))).collect();
    let (mut touching, mut count) = (std::collections::BTreeSet::new(), 0);
    for _ in 0..600 {
        let id = *rng.pick(&ids).unwrap();
        match rng.below(8) {
            0 => bench.set_shape(ground, rng.pick(&grounds).cloned()),
            1..4 => bench.set_shape(id, rng.pick(&shapes).cloned()),
            _ => bench.set_pose(id, rng.direction() + Vec3::Y * 1.5, rng.rotation()),
        }
        .unwrap();
        for event in bench.run(0.05) {
            count += 1;
            assert!(match event.kind {
                CollisionKind::Started => touching.insert(event.bodies),
                _ => touching.remove(&event.bodies),
            });
        }
    }
    ids.iter().for_each(|&id| bench.remove(id).unwrap());
    assert_eq!(bench.run(DT).len(), touching.len());
    assert!(count > 500, "{count}");
}

#[test]
fn compounds_spawned_in_each_other_part_gently() {
    let (mut rng, mut fastest) = (Rng::new(5), 0.0);
    let mut near = |reach: f32| rng.point(Vec3::splat(-reach), Vec3::splat(reach));
    for _ in 0..60 {
        let parts = [0, 1, 2, 3].map(|index| {
            let size = near(0.3) + 0.6;
            let shape = if index == 0 { Shape::sphere(size.x / 2.0) } else { Shape::cuboid(size) };
            let turn = Quat::from_vec4(near(1.0).extend(0.5));
            Part::new(shape.unwrap()).with_position(near(0.4)).with_rotation(turn)
        });
        let body = BodyDescriptor::dynamic(Shape::compound(parts).unwrap());
        let mut bench = Bench::weightless();
        let (a, b) = (bench.put(body.clone()), bench.put(body.with_position(near(0.1))));
        for _ in 0..240 {
            bench.tick();
            fastest = bench.of(a).velocity.distance(bench.of(b).velocity).max(fastest);
        }
    }
    assert_below("the speed at which compounds part", fastest, 3.0);
}
