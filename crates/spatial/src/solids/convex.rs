//! Simple shapes at any pose.

use windback_math::glam::DMat3;
use windback_math::{Aabb, Affine3A, DVec3, Primitive, Sphere, Vec3};

use super::gjk::Support;

/// A simple shape at a pose, which may stretch, shear or flatten it.
///
/// A point, a [`Sphere`] and an [`Aabb`] each convert to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convex {
    pub(super) primitive: Primitive,
    pub(super) pose: Affine3A,
}

impl Convex {
    /// `pose` maps the shape's space to the world's.
    pub fn new(primitive: Primitive, pose: Affine3A) -> Self {
        Self { primitive, pose }
    }

    /// A box around it.
    pub fn bounds(&self) -> Aabb {
        self.primitive.bounds().transformed(&self.pose)
    }

    /// Whether all is finite and no size is negative.
    pub(super) fn is_sound(&self) -> bool {
        let (own, placed) = (self.primitive.bounds(), self.bounds());
        let straight = match self.primitive {
            Primitive::Capsule { half_height, .. } => half_height >= 0.0,
            _ => true,
        };
        straight && own.is_finite() && !own.is_empty() && placed.is_finite()
    }

    pub(super) fn support(&self) -> Rounded {
        let [x, y, z, origin] = self.pose.to_cols_array_2d().map(|it| Vec3::from(it).as_dvec3());
        let axes = DMat3::from_cols(x, y, z);
        let upright = |half_height: f32| DVec3::Y * f64::from(half_height);
        let (half_size, disc, ball) = match self.primitive {
            Primitive::Sphere { radius } => (DVec3::ZERO, 0.0, radius),
            Primitive::Capsule { radius, half_height } => (upright(half_height), 0.0, radius),
            Primitive::Cylinder { radius, half_height } => (upright(half_height), radius, 0.0),
            other => (other.bounds().max.as_dvec3(), 0.0, 0.0),
        };
        // A true ball is left out of the search, which then ends in a few steps, and exactly.
        let (ball, radius) = match even_scale(&self.pose) {
            Some(scale) => (0.0, f64::from(ball * scale)),
            None => (f64::from(ball), 0.0),
        };
        let size = self.bounds().half_size().as_dvec3().length();
        Rounded { axes, origin, half_size, disc: disc.into(), ball, radius, size }
    }
}

/// The scale of a pose that keeps angles, to within the rounding of a rotation.
pub(super) fn even_scale(pose: &Affine3A) -> Option<f32> {
    let [x, y, z] = [pose.x_axis, pose.y_axis, pose.z_axis].map(|axis| Vec3::from(axis).as_dvec3());
    let square = x.dot(x);
    let faults = [y.dot(y) - square, z.dot(z) - square, x.dot(y), y.dot(z), z.dot(x)];
    faults.iter().all(|fault| fault.abs() <= square * 2e-6).then(|| square.sqrt() as f32)
}

impl From<Vec3> for Convex {
    fn from(point: Vec3) -> Self {
        Sphere::new(point, 0.0).into()
    }
}

impl From<Sphere> for Convex {
    fn from(Sphere { center, radius }: Sphere) -> Self {
        Self::new(Primitive::Sphere { radius }, Affine3A::from_translation(center))
    }
}

impl From<Aabb> for Convex {
    fn from(aabb: Aabb) -> Self {
        let size = aabb.max - aabb.min;
        Self::new(Primitive::Box { size }, Affine3A::from_translation(aabb.center()))
    }
}

/// The sum of a box, a disc about Y and a ball, which is every simple shape.
#[derive(Clone, Copy)]
pub(super) struct Rounded {
    axes: DMat3,
    origin: DVec3,
    half_size: DVec3,
    disc: f64,
    ball: f64,
    radius: f64,
    size: f64,
}

impl Support for Rounded {
    fn origin(&self) -> DVec3 {
        self.origin
    }

    #[inline]
    fn furthest(&self, direction: DVec3) -> DVec3 {
        let toward = self.axes.transpose() * direction;
        let mut point = DVec3::select(toward.cmplt(DVec3::ZERO), -self.half_size, self.half_size);
        if self.disc > 0.0 {
            point += toward.with_y(0.0).normalize_or_zero() * self.disc;
        }
        if self.ball > 0.0 {
            point += toward.normalize_or_zero() * self.ball;
        }
        self.axes * point
    }

    fn radius(&self) -> f64 {
        self.radius
    }

    fn size(&self) -> f64 {
        self.size
    }
}
