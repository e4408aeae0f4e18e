use std::f32::consts::PI;

use glam::{Vec2, Vec3};

use crate::Aabb;

/// A simple shape about the origin, which both drawing and collision understand. Sizes are metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Primitive {
    /// A cuboid.
    Box {
        /// The whole length of each edge.
        #[cfg_attr(feature = "reflect", reflect(default = Vec3::ONE, min = 0.0))]
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// From the middle to the surface.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0))]
        radius: f32,
    },
    /// A cylinder along Y with a half ball on each end.
    Capsule {
        /// From the axis to the surface.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0))]
        radius: f32,
        /// Half the length of the straight part.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0))]
        half_height: f32,
    },
    /// A cylinder along Y with flat ends.
    Cylinder {
        /// From the axis to the side.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0))]
        radius: f32,
        /// From the middle to each end.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0))]
        half_height: f32,
    },
    /// A rectangle that faces +Y.
    Plane {
        /// The whole length along X and along Z.
        #[cfg_attr(feature = "reflect", reflect(default = Vec2::ONE, min = 0.0))]
        size: Vec2,
    },
}

impl Primitive {
    /// The least box around it.
    pub fn bounds(&self) -> Aabb {
        let half_size = match *self {
            Self::Box { size } => size * 0.5,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => {
                Vec3::new(radius, half_height + radius, radius)
            }
            Self::Cylinder { radius, half_height } => Vec3::new(radius, half_height, radius),
            Self::Plane { size } => Vec3::new(size.x, 0.0, size.y) * 0.5,
        };
        Aabb::from_center(Vec3::ZERO, half_size)
    }

    /// In cubic metres.
    pub fn volume(&self) -> f32 {
        let ball = |radius: f32| 4.0 / 3.0 * PI * radius * radius * radius;
        let tube = |radius: f32, half_height: f32| 2.0 * PI * radius * radius * half_height;
        match *self {
            Self::Box { size } => size.element_product(),
            Self::Sphere { radius } => ball(radius),
            Self::Capsule { radius, half_height } => ball(radius) + tube(radius, half_height),
            Self::Cylinder { radius, half_height } => tube(radius, half_height),
            Self::Plane { .. } => 0.0,
        }
    }
}

/// A cube of one metre.
impl Default for Primitive {
    fn default() -> Self {
        Self::Box { size: Vec3::ONE }
    }
}
