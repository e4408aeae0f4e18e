//! The shapes that a few numbers describe.

use windback_math::{Primitive, Vec2, Vec3};

use super::{Form, SIZES, Shape};
use crate::error::{Error, FINITE, check, check_each};

/// Half the thickness of the box that stands for a plane.
const PLANE_HALF_THICKNESS: f32 = 5e-5;

impl Shape {
    /// A primitive, stretched along its own axes as by [`scaled`](Self::scaled).
    ///
    /// # Errors
    /// If a scaled size is outside 0.1 mm to 100,000 km.
    pub fn new(primitive: Primitive, scale: Vec3) -> Result<Self, Error> {
        check_each("scale", scale, FINITE)?;
        let form = match primitive {
            Primitive::Box { size } => Form::Box { half_size: size * 0.5 },
            Primitive::Sphere { radius } => Form::Sphere { radius },
            Primitive::Capsule { radius, half_height: 0.0 } => Form::Sphere { radius },
            Primitive::Capsule { radius, half_height } => Form::Capsule { radius, half_height },
            Primitive::Cylinder { radius, half_height } => Form::Cylinder { radius, half_height },
            Primitive::Plane { size } => {
                Form::Plane { half_size: Vec3::new(size.x, 0.0, size.y) * 0.5 }
            }
            _ => return Err(Error::UnsupportedShape("this primitive has no collider")),
        };
        form.scaled(scale)
    }

    /// A ball.
    pub fn sphere(radius: f32) -> Result<Self, Error> {
        check("a sphere's radius", radius, SIZES)?;
        Ok(Self(Form::Sphere { radius }))
    }

    /// A box, by the whole length of each edge.
    pub fn cuboid(size: Vec3) -> Result<Self, Error> {
        check_each("a box's size", size, SIZES)?;
        Ok(Self(Form::Box { half_size: size * 0.5 }))
    }

    /// A capsule along Y. `half_height` is half the length of its straight part, and may be 0.
    pub fn capsule(radius: f32, half_height: f32) -> Result<Self, Error> {
        check("a capsule's radius", radius, SIZES)?;
        check("a capsule's half_height", half_height, 0.0..=*SIZES.end())?;
        if half_height < 1e-6 {
            return Self::sphere(radius);
        }
        Ok(Self(Form::Capsule { radius, half_height }))
    }

    /// A cylinder along Y.
    pub fn cylinder(radius: f32, half_height: f32) -> Result<Self, Error> {
        check("a cylinder's radius", radius, SIZES)?;
        check("a cylinder's half_height", half_height, SIZES)?;
        Ok(Self(Form::Cylinder { radius, half_height }))
    }

    /// A rectangle in the XZ plane, solid from both sides, for static and kinematic bodies.
    pub fn plane(size: Vec2) -> Result<Self, Error> {
        check("a plane's size", size.x, SIZES)?;
        check("a plane's size", size.y, SIZES)?;
        let half_size = Vec3::new(size.x * 0.5, PLANE_HALF_THICKNESS, size.y * 0.5);
        Ok(Self(Form::Plane { half_size }))
    }

    /// A ball stretched to a radius along each axis.
    pub fn ellipsoid(radii: Vec3) -> Result<Self, Error> {
        check_each("an ellipsoid's radii", radii, SIZES)?;
        if radii == Vec3::splat(radii.x) {
            return Self::sphere(radii.x);
        }
        Ok(Self(Form::Ellipsoid { radii }))
    }
}
