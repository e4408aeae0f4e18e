//! Rays, casts, overlaps and distances.

mod closed_forms;
mod contacts;
pub(crate) mod model;
mod twin;
mod upkeep;

use windback_physics::{BodyDescriptor, Filter, Hit, PhysicsWorld, Ray, Shape, ShapeCast, Vec3};

const ENDLESS: f32 = f32::INFINITY;

fn fixed(shape: &Shape, position: Vec3) -> BodyDescriptor {
    BodyDescriptor::fixed(shape.clone()).with_position(position)
}

fn cube() -> Shape {
    Shape::cuboid(Vec3::ONE).unwrap()
}

fn first(world: &PhysicsWorld, origin: Vec3, direction: Vec3) -> Option<Hit> {
    world.cast_ray(Ray { origin, direction }, ENDLESS, &Filter::default()).unwrap()
}

fn swept(world: &PhysicsWorld, shape: &Shape, origin: Vec3, direction: Vec3) -> Option<Hit> {
    let cast = ShapeCast::new(shape, Ray { origin, direction }, ENDLESS);
    world.cast_shape(&cast, &Filter::default()).unwrap()
}
