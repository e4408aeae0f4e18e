//! Checks of what the public calls cannot see.

use std::collections::BTreeSet;

use windback_math::{Mat3, Rng, Vec3};
use windback_tasks::TaskPool;

use super::PhysicsWorld;
use crate::contacts::OVERFLOW;
use crate::narrow::{Patch, Posed, collide};
use crate::solver::Solver;
use crate::{
    Body, BodyDescriptor, Collider, Joint, JointDescriptor, JointKind, Limits, Motor, Shape,
};

fn step(world: &mut PhysicsWorld) {
    world.step(1.0 / 60.0, &TaskPool::inline()).unwrap();
}

/// A floor, four walls, and bodies of every shape over them.
fn pile(side: u16, layers: u16, restitution: f32) -> PhysicsWorld {
    let (mut world, mut rng) = (PhysicsWorld::default(), Rng::new(2));
    let width = f32::from(side) * 1.6;
    for outward in [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let wall = BodyDescriptor::fixed(Shape::cuboid(Vec3::splat(200.0)).unwrap());
        world.add(wall.with_position(outward * (100.0 + width / 2.0))).unwrap();
    }
    let shapes = [Shape::sphere(0.5), Shape::cuboid(Vec3::splat(0.8)), Shape::capsule(0.3, 0.3)];
    for index in 0..side * side * layers {
        let cell =
            Vec3::from([index % side, index / (side * side), index / side % side].map(f32::from));
        let body = BodyDescriptor::dynamic(shapes[usize::from(index % 3)].clone().unwrap())
            .with_position((cell + 0.5) * 1.6 - width / 2.0 + rng.direction() * 0.1)
            .with_rotation(rng.rotation())
            .with_collider(Collider::default().with_restitution(restitution));
        world.add(body).unwrap();
    }
    world
}

/// Every overlap that involves a dynamic body, and its depth, by trying all pairs.
fn overlaps(world: &PhysicsWorld) -> Vec<([u32; 2], f32)> {
    let bodies = &world.bodies;
    let slots: Vec<usize> = world.bodies().map(|body| body.id.slot as usize).collect();
    let posed = |slot: usize| {
        let (convex, rigid) = (
            bodies.solids[slot].shape.as_ref().unwrap().as_convex().unwrap(),
            &bodies.rigids[slot],
        );
        let axes: Mat3 = rigid.rotation.to_matrix();
        Posed { convex, axes, position: rigid.position }
    };
    let mut patch = Patch::default();
    let pairs =
        slots.iter().flat_map(|&b| slots.iter().take_while(move |&&a| a < b).map(move |&a| (a, b)));
    pairs
        .filter(|&(a, b)| {
            let (a, b) = (&bodies.rigids[a], &bodies.rigids[b]);
            let within_reach = a.offset_to(b).length() < a.lever + a.skin + b.lever + b.skin;
            within_reach && a.inverse_mass + b.inverse_mass > 0.0
        })
        .map(|(a, b)| ([a as u32, b as u32], -collide(&posed(a), &posed(b), 0.0, &mut patch)))
        .filter(|&(_, depth)| depth > 1e-3)
        .collect()
}

#[test]
fn a_pile_of_4000_at_rest_overlaps_little_and_loses_nothing() {
    let mut world = pile(20, 10, 0.0);
    (0..600).for_each(|_| step(&mut world));
    assert!(world.bodies().skip(5).all(|body| body.position.abs().max_element() < 16.0));
    let deepest = overlaps(&world).iter().map(|overlap| overlap.1).fold(0.0, f32::max);
    println!("the deepest overlap: {deepest}");
    assert!(deepest < 0.025, "{deepest}");
}

#[test]
fn every_overlap_has_one_manifold_and_no_colour_holds_a_dynamic_body_twice() {
    let (mut world, mut rng) = (PhysicsWorld::default(), Rng::new(4));
    let mut seen = 0;
    for _ in 0..300 {
        let ids: Vec<_> = world.bodies().map(|body| body.id).collect();
        let place = rng.point(Vec3::splat(-9.0), Vec3::splat(9.0));
        let size =
            rng.point(Vec3::splat(0.3), Vec3::ONE) * *rng.pick(&[0.1, 2.0, 4.0, 15.0]).unwrap();
        let shape = if rng.chance(0.5) { Shape::cuboid(size) } else { Shape::sphere(size.x / 2.0) }
            .unwrap();
        let drift = Body::dynamic().with_gravity_scale(0.0).with_velocity(rng.direction() * 8.0);
        let body = [None, Some(Body::kinematic()), Some(drift), Some(drift)][rng.below(4)];
        world
            .add(
                BodyDescriptor { body, ..BodyDescriptor::fixed(shape.clone()) }
                    .with_position(place),
            )
            .unwrap();
        match (rng.pick(&ids), rng.below(4)) {
            (Some(&id), 0) => world.remove(id),
            (Some(&id), 1) => world.set_pose(id, -place, rng.rotation()),
            (Some(&id), 2) => world.set_shape(id, Some(shape)),
            (Some(&id), _) => world.set_body(id, body),
            _ => Ok(()),
        }
        .unwrap();
        let expected = overlaps(&world);
        step(&mut world);

        let (mut near, mut coloured) = (BTreeSet::new(), BTreeSet::new());
        for pair in world.contacts.all_blocks().flat_map(|block| &block.near) {
            assert!(
                near.insert([pair.a.min(pair.b), pair.a.max(pair.b)]),
                "{pair:?} is there twice"
            );
            for slot in [pair.a, pair.b] {
                let dynamic = world.bodies.rigids[slot as usize].inverse_mass > 0.0;
                assert_eq!(dynamic, slot == pair.a || pair.b_is_dynamic);
                assert!(
                    !dynamic || pair.colour == OVERFLOW || coloured.insert((slot, pair.colour))
                );
            }
        }
        assert_eq!(expected.iter().find(|(pair, _)| !near.contains(pair)), None);
        seen += expected.len();
    }
    assert!(seen > 10_000);
}

#[test]
fn through_random_edits_no_sleeper_is_in_the_solver_and_no_waker_has_a_parked_manifold() {
    let (mut world, mut rng) = (PhysicsWorld::default(), Rng::new(6));
    let floor = BodyDescriptor::fixed(Shape::cuboid(Vec3::new(99.0, 1.0, 99.0)).unwrap());
    world.add(floor.with_position(Vec3::Y * -0.5)).unwrap();
    let (mut ids, mut sleepers, mut woken) = (Vec::new(), 0, 0);
    for _ in 0..700 {
        let cell = [rng.below(12), rng.below(2), rng.below(12)];
        let place = Vec3::from(cell.map(|at| at as f32)) * Vec3::new(1.04, 1.0, 1.015) + 0.5;
        let kinds = [None, Some(Body::kinematic()), Some(Body::dynamic()), Some(Body::dynamic())];
        let (body, cube) = (kinds[rng.below(4)], Shape::cuboid(Vec3::ONE).unwrap());
        let is_free = world.bodies().all(|body| body.position.distance(place) > 0.9);
        if is_free {
            let cube = BodyDescriptor { body, ..BodyDescriptor::fixed(cube) }.with_position(place);
            ids.push(world.add(cube.with_sleeping(rng.chance(0.5))).unwrap());
        }
        let [id, other] = [0; 2].map(|_| *rng.pick(&ids).unwrap());
        let rope = JointDescriptor::between(id, other, Joint::distance(0.0, 50.0));
        // Some name a body that is gone, and are refused.
        _ = match rng.below(40) {
            0 => world.remove(id),
            1 if is_free => {
                world.set_pose(id, place + Vec3::Y * 2.0, windback_math::Quat::IDENTITY)
            }
            2 | 3 => world.set_body(id, body),
            4 | 5 => world.apply_impulse(id, Vec3::Y * 2.0),
            6 => world.add_joint(rope).map(drop),
            7 => world.set_collider(id, Collider::default()),
            _ => Ok(()),
        };
        for _ in 0..4 {
            let before: Vec<_> = world.bodies().filter(|body| body.sleeping).collect();
            let expected = overlaps(&world);
            step(&mut world);
            sleepers += before.len();
            woken += before.iter().filter(|body| !world.state(body.id).unwrap().sleeping).count();
            let is_awake = |slot: u32| world.bodies.activity[slot as usize].is_awake;
            let live: Vec<_> = world.contacts.blocks.iter().flat_map(|block| &block.near).collect();
            assert!(live.iter().all(|it| is_awake(it.a) && (!it.b_is_dynamic || is_awake(it.b))));
            let all: Vec<_> = world.contacts.all_blocks().flat_map(|block| &block.near).collect();
            assert_eq!(
                all.iter().filter(|it| is_awake(it.a) || is_awake(it.b)).count(),
                live.len()
            );
            let pairs: BTreeSet<_> =
                all.iter().map(|it| [it.a.min(it.b), it.a.max(it.b)]).collect();
            assert_eq!(pairs.len(), all.len());
            assert_eq!(expected.iter().find(|(pair, _)| !pairs.contains(pair)), None);
            assert!(pairs.iter().flatten().all(|&it| world.contains(world.bodies.id(it as usize))));
        }
    }
    assert!(sleepers > 100_000 && woken > 100, "{sleepers} {woken}");
}

#[test]
fn the_portable_lanes_give_the_same_bits_as_the_processors_own() {
    let mut own = pile(4, 6, 0.3);
    let ids: Vec<_> = own.moving_bodies().map(|body| body.id).collect();
    let (limits, motor) = (Some(Limits::new(-0.5, 0.5)), Some(Motor::new(1.0).with_max_force(1.0)));
    let kinds = [
        JointKind::Ball { cone: Some(0.5), twist: limits },
        JointKind::Hinge { limits, motor },
        JointKind::Slider { limits, motor },
        JointKind::Spring { length: 1.0, compliance: 0.01, damping: 0.1 },
    ];
    for (pair, kind) in ids.chunks(4).zip(kinds.into_iter().cycle()) {
        own.add_joint(JointDescriptor::between(pair[0], pair[1], Joint::new(kind))).unwrap();
    }
    let mut portable = own.clone();
    portable.solver.0 = Solver::portable();
    for _ in 0..200 {
        step(&mut own);
        step(&mut portable);
        assert_eq!((own.hash(), own.collisions()), (portable.hash(), portable.collisions()));
    }
}
