//! Prints the hash of a mixed scene after 300 steps. Every build on every platform prints the same.
//!
//! ```text
//! cargo run -p windback-physics --example state_hash
//! cargo build -p windback-physics --example state_hash --target wasm32-unknown-unknown
//! node crates/physics/examples/state_hash.mjs target/wasm32-unknown-unknown/debug/examples/state_hash.wasm
//! ```

use std::hash::Hasher;

use windback_math::{Rng, StableHasher};
use windback_physics::{
    Body, BodyDescriptor, Character, Collider, Error, Joint, JointDescriptor, JointKind, Limits,
    Motor, Part, PhysicsWorld, Quat, Shape, TaskPool, Vec2, Vec3,
};

fn simulate() -> Result<u64, Error> {
    let mut world = PhysicsWorld::default();
    for outward in [Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        let wall = BodyDescriptor::fixed(Shape::cuboid(Vec3::splat(20.0))?);
        world.add(wall.with_position(outward * 14.0))?;
    }
    let paddle = BodyDescriptor::kinematic(Shape::cuboid(Vec3::new(5.0, 1.0, 0.4))?);
    let paddle = world.add(paddle.with_position(Vec3::Y * -3.5))?;

    let mut rng = Rng::new(7);
    let heights = [(); 81].map(|()| rng.range(-4.2..-3.4));
    world.add(BodyDescriptor::fixed(Shape::height_field(9, 9, &heights, Vec2::ONE)?))?;
    let spike = vec![Vec3::X, Vec3::Z, Vec3::new(-1.0, 0.0, -1.0), Vec3::Y];
    let spike = Shape::mesh(spike, vec![[0, 1, 3], [1, 2, 3], [2, 0, 3]])?;
    let spike = BodyDescriptor::fixed(spike.scaled(Vec3::new(-1.0, 1.5, 0.8))?);
    world.add(spike.with_position(Vec3::new(2.5, -4.0, 2.5)))?;

    let head = Part::new(Shape::cuboid(Vec3::new(0.5, 0.2, 0.2))?).with_relative_density(4.0);
    let head = head.with_position(Vec3::Y * 0.3).with_rotation(rng.rotation());
    let shapes = [
        Shape::sphere(0.4)?,
        Shape::cuboid(Vec3::new(0.8, 0.4, 0.6))?,
        Shape::capsule(0.2, 0.3)?,
        Shape::cylinder(0.35, 0.25)?,
        Shape::ellipsoid(Vec3::new(0.45, 0.2, 0.3))?,
        Shape::convex_hull(&[(); 20].map(|()| rng.direction() * 0.5))?,
        Shape::cylinder(0.2, 0.2)?.scaled(Vec3::new(2.0, 1.0, 1.0))?,
        Shape::compound([head, Part::new(Shape::capsule(0.08, 0.3)?)])?,
    ];
    for (index, shape) in shapes.iter().cycle().take(288).enumerate() {
        let cell = Vec3::new((index % 6) as f32, (index / 36) as f32, (index / 6 % 6) as f32);
        let body = Body::dynamic()
            .with_velocity(rng.point(Vec3::NEG_ONE, Vec3::ONE))
            .with_angular_velocity(rng.point(Vec3::NEG_ONE, Vec3::ONE) * 4.0)
            .with_angular_damping(rng.range(0.0..0.2));
        let restitution = if rng.chance(0.2) { 0.6 } else { 0.0 };
        world.add(
            BodyDescriptor::fixed(shape.clone())
                .with_body(body)
                .with_collider(Collider::default().with_restitution(restitution))
                .with_position(cell * 1.2 - Vec3::new(3.0, 2.0, 3.0))
                .with_rotation(rng.rotation()),
        )?;
    }

    let (limits, motor) = (Some(Limits::new(-0.5, 0.5)), Some(Motor::new(1.0).with_max_force(1.0)));
    let kinds = [
        JointKind::Fixed,
        JointKind::Ball { cone: Some(0.5), twist: limits },
        JointKind::Hinge { limits, motor },
        JointKind::Slider { limits, motor },
        JointKind::Distance { min: 0.0, max: 0.5 },
        JointKind::Spring { length: 0.5, compliance: 0.01, damping: 0.1 },
        JointKind::Ball { cone: None, twist: None },
    ];
    let bodies: Vec<_> = world.moving_bodies().map(|body| body.id).collect();
    for (pair, kind) in bodies.chunks_exact(6).zip(kinds.into_iter().cycle()) {
        let joint = Joint::new(kind)
            .with_anchor(Vec3::Y * 0.3)
            .with_axis(rng.direction())
            .with_break_force(rng.range(5.0..200.0));
        world.add_joint(JointDescriptor::between(pair[1], pair[2], joint))?;
    }

    let mut walkers = Vec::new();
    for shape in [Shape::capsule(0.4, 0.5)?, Shape::ellipsoid(Vec3::new(0.4, 0.9, 0.3))?] {
        let place = rng.point(Vec3::new(-3.0, 9.0, -3.0), Vec3::new(3.0, 9.0, 3.0));
        walkers.push(world.add(BodyDescriptor::kinematic(shape).with_position(place))?);
    }

    let pool = TaskPool::new(2);
    let mut hasher = StableHasher::new();
    for step in 0..300 {
        let turned = Quat::from_xyzw(0.0, step as f32 * 0.01, 0.0, 1.0);
        world.set_target(paddle, Vec3::Y * -3.5, turned)?;
        for &walker in &walkers {
            let velocity = rng.direction() * 4.0 - Vec3::Y * 5.0;
            let moved =
                world.move_character(walker, &Character::default(), velocity, 1.0 / 60.0)?;
            hasher.write_f32(moved.velocity.x);
        }
        world.step(1.0 / 60.0, &pool)?;
        world.collisions().iter().for_each(|collision| hasher.write_f32(collision.impulse));
        world.broken_joints().iter().for_each(|joint| hasher.write_f32(joint.force.x));
        world.joints().for_each(|joint| hasher.write_f32(joint.angle));
    }
    hasher.write_u64(world.hash());
    Ok(hasher.finish())
}

/// What `state_hash.mjs` calls, since WebAssembly has nowhere to print.
#[cfg(target_family = "wasm")]
#[expect(unsafe_code, reason = "an export needs a fixed name")]
#[unsafe(no_mangle)]
pub extern "C" fn state_hash() -> u64 {
    simulate().expect("the scene is valid")
}

fn main() -> Result<(), Error> {
    println!("{:016x}", simulate()?);
    Ok(())
}
