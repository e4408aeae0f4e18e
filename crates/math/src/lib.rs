#![doc = include_str!("../README.md")]

mod bounds;
mod color;
mod frustum;
mod hash;
mod primitive;
mod ray;
mod rng;
pub mod scalar;
mod shape2d;
mod transform;

pub use bounds::{Aabb, Sphere};
pub use color::{Color, ParseColorError};
pub use frustum::{Frustum, Plane};
pub use glam::{
    self, Affine2, Affine3A, DQuat, DVec2, DVec3, EulerRot, IVec2, IVec3, Mat2, Mat3, Mat3A, Mat4,
    Quat, UVec2, UVec3, Vec2, Vec3, Vec3A, Vec4,
};
pub use hash::StableHasher;
pub use primitive::Primitive;
pub use ray::Ray;
pub use rng::Rng;
pub use shape2d::{Contour, PathStep, Shape2d};
pub use transform::Transform;
