//! The components that every side stores.

use bevy_ecs::component::Component;

pub const MANY: usize = 100_000;

#[derive(Component, Clone, Copy)]
pub struct Position(pub [f32; 3]);

#[derive(Component, Clone, Copy)]
pub struct Velocity(pub [f32; 3]);

#[derive(Component, Clone, Copy)]
pub struct Rotation(pub [f32; 3]);

#[derive(Component, Clone, Copy)]
pub struct Matrix(pub [f32; 16]);

/// Components of 12, 12, 12 and 64 bytes.
pub type Body = (Position, Velocity, Rotation, Matrix);

/// Values are small whole numbers, so that sums are exact in any order.
#[inline]
pub fn body(index: usize) -> Body {
    let value = f32::from(index as u8);
    (Position([value; 3]), Velocity([1.0, 2.0, 3.0]), Rotation([0.0; 3]), Matrix([value; 16]))
}

pub fn weigh(
    (position, velocity, rotation, matrix): (&Position, &Velocity, &Rotation, &Matrix),
) -> f64 {
    f64::from(position.0[2] + velocity.0[2] + rotation.0[2] + matrix.0[15])
}

#[inline]
pub fn add([x, y, z]: &mut [f32; 3], step: &[f32; 3]) {
    *x += step[0];
    *y += step[1];
    *z += step[2];
}

pub fn our_bodies() -> (windback_ecs::World, Vec<windback_ecs::Entity>) {
    let mut world = windback_ecs::World::new();
    let entities = world.spawn_batch((0..MANY).map(body)).to_vec();
    (world, entities)
}

pub fn hecs_bodies() -> (hecs::World, Vec<hecs::Entity>) {
    let mut world = hecs::World::new();
    let entities = world.spawn_batch((0..MANY).map(body)).collect();
    (world, entities)
}

pub fn bevy_bodies() -> (bevy_ecs::world::World, Vec<bevy_ecs::entity::Entity>) {
    let mut world = bevy_ecs::world::World::new();
    let entities = world.spawn_batch((0..MANY).map(body)).collect();
    (world, entities)
}
