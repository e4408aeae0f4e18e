//! What queries are asked with, and what they answer.

use windback_math::{Quat, Ray, Vec3};

use crate::parameters::setters;
use crate::{BodyId, Shape};

/// A point of a body that a query has found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body.
    pub body: BodyId,
    /// The body's user data.
    pub user_data: u64,
    /// In metres: along a ray or a cast, or else straight to the body. Never negative.
    pub distance: f32,
    /// Where `distance` is 0, how far along `normal` the point or shape must go to be clear of this
    /// part. A ray's is always 0.
    pub depth: f32,
    /// On the body's surface, in world space. For a ray that starts inside, the ray's origin.
    pub point: Vec3,
    /// Of unit length, out of the body. For a ray that starts inside, back along the ray.
    pub normal: Vec3,
    /// The index of a compound's part, or of a mesh's or height field's triangle. Otherwise 0.
    pub part: u32,
}

/// A body that shares a point with what was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// The body.
    pub body: BodyId,
    /// The body's user data.
    pub user_data: u64,
    /// The lowest [part](Hit::part) that does.
    pub part: u32,
}

/// A shape that is moved in a line, without turning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeCast<'a> {
    /// What is moved.
    pub shape: &'a Shape,
    /// Where the shape starts, and which way it goes. The direction may have any length but 0.
    pub ray: Ray,
    /// How far it goes, in metres. It may be infinite.
    pub max_distance: f32,
    /// The shape's rotation. It need not be of unit length.
    pub rotation: Quat,
    /// The gap at which it stops, in metres.
    pub margin: f32,
}

impl<'a> ShapeCast<'a> {
    /// With no rotation and no margin.
    pub fn new(shape: &'a Shape, ray: Ray, max_distance: f32) -> Self {
        Self { shape, ray, max_distance, rotation: Quat::IDENTITY, margin: 0.0 }
    }

    setters! {
        with_rotation => rotation: Quat,
        with_margin => margin: f32,
    }
}
