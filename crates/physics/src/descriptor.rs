use windback_math::{Quat, Vec3};

use crate::parameters::setters;
use crate::{Body, Collider, Shape};

/// Everything about a body that is to be added to a world.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyDescriptor {
    /// Of its shape's origin, in metres.
    pub position: Vec3,
    /// It need not be of unit length.
    pub rotation: Quat,
    /// How it moves. With none it is static.
    pub body: Option<Body>,
    /// What it collides as. With none it passes through everything.
    pub shape: Option<Shape>,
    /// What its shape is made of.
    pub collider: Collider,
    /// Whether it starts asleep, even in mid-air, until something wakes it. One with a velocity
    /// does not, and adding a joint wakes it.
    pub sleeping: bool,
    /// Yours: events carry it, even after the body is removed.
    pub user_data: u64,
}

impl BodyDescriptor {
    /// A shape that stays where it is put.
    pub fn fixed(shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::default() }
    }

    /// A shape that falls and is pushed about.
    pub fn dynamic(shape: Shape) -> Self {
        Self::fixed(shape).with_body(Body::dynamic())
    }

    /// A shape that moves only as it is told.
    pub fn kinematic(shape: Shape) -> Self {
        Self::fixed(shape).with_body(Body::kinematic())
    }

    setters! {
        with_position => position: Vec3,
        with_rotation => rotation: Quat,
        with_collider => collider: Collider,
        with_sleeping => sleeping: bool,
        with_user_data => user_data: u64,
    }

    /// Sets [`body`](Self::body).
    #[must_use]
    pub fn with_body(mut self, body: Body) -> Self {
        self.body = Some(body);
        self
    }
}
