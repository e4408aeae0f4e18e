//! A character climbs stairs, jumps a gap and pushes a crate off the far end.

use windback_physics::{BodyDescriptor, Character, Error, PhysicsWorld, Shape, TaskPool, Vec3};

const DT: f32 = 1.0 / 60.0;

/// A static block from one X to another, and up to a height.
fn block(from: f32, to: f32, top: f32) -> Result<BodyDescriptor, Error> {
    let shape = Shape::cuboid(Vec3::new(to - from, 2.0, 4.0))?;
    Ok(BodyDescriptor::fixed(shape).with_position(Vec3::new((from + to) / 2.0, top - 1.0, 0.0)))
}

fn main() -> Result<(), Error> {
    let (mut world, pool) = (PhysicsWorld::default(), TaskPool::inline());
    for stair in 0..6 {
        let from = if stair == 0 { -2.0 } else { 2.0 + 0.3 * stair as f32 };
        world.add(block(from, 6.0, 0.2 * stair as f32)?)?;
    }
    world.add(block(8.0, 14.0, 1.0)?)?;
    let cargo = BodyDescriptor::dynamic(Shape::cuboid(Vec3::ONE)?);
    let cargo = world.add(cargo.with_position(Vec3::new(12.0, 1.5, 0.0)))?;
    let person = BodyDescriptor::kinematic(Shape::capsule(0.4, 0.5)?);
    let person = world.add(person.with_position(Vec3::Y))?;

    let (character, mut velocity) = (Character::default(), Vec3::ZERO);
    for tick in 0..300 {
        let x = world.state(person)?.position.x;
        let wanted = if x < 13.3 { 4.0 } else { 0.0 };
        velocity.x += (wanted - velocity.x).clamp(-30.0 * DT, 30.0 * DT);
        velocity += world.settings().gravity * DT;

        let moved = world.move_character(person, &character, velocity, DT)?;
        velocity = moved.velocity;
        if moved.ground.is_some() && (5.8..6.2).contains(&x) {
            velocity.y = 4.0;
        }
        world.step(DT, &pool)?;

        if tick % 15 == 0 {
            let doing = match (moved.ground, moved.wall) {
                (None, _) => "in the air",
                (_, Some(wall)) if wall.body == cargo => "pushing the crate",
                _ => "on the ground",
            };
            println!("{:.2} s: at {:.2}, {doing}", tick as f32 * DT, moved.position);
        }
    }
    println!("the crate is at {:.2}", world.state(cargo)?.position);
    Ok(())
}
