use glam::{Mat4, Vec3, Vec4};

use crate::{Aabb, Sphere};

/// The points `p` for which `normal · p + offset` is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Plane {
    /// Of length one, toward the front.
    pub normal: Vec3,
    /// How far the origin is in front of the plane.
    pub offset: f32,
}

impl Plane {
    /// Through a point, facing along a normal of any length.
    #[inline]
    pub fn new(point: Vec3, normal: Vec3) -> Self {
        let normal = normal.normalize_or_zero();
        Self { normal, offset: -normal.dot(point) }
    }

    /// How far a point is in front; negative behind.
    #[inline]
    pub fn signed_distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) + self.offset
    }

    /// A plane at infinity has no normal, and everything is in front of it.
    fn from_coefficients(coefficients: Vec4) -> Self {
        let length = coefficients.truncate().length();
        if length > 0.0 {
            Self { normal: coefficients.truncate() / length, offset: coefficients.w / length }
        } else {
            Self { normal: Vec3::ZERO, offset: f32::MAX }
        }
    }
}

/// What a camera sees: the space in front of six planes.
///
/// The tests for shapes never miss one that is in view, but may pass one just outside an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Frustum {
    /// Left, right, bottom, top, then depth zero and depth one; all facing inward.
    pub planes: [Plane; 6],
}

impl Frustum {
    /// From a view-projection matrix whose depth spans `0..=1`, reversed or not, infinite or not.
    pub fn from_matrix(clip_from_world: &Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z].map(Plane::from_coefficients) }
    }

    /// Whether a point is in view.
    #[inline]
    pub fn contains_point(&self, point: Vec3) -> bool {
        self.intersects_sphere(&Sphere::new(point, 0.0))
    }

    /// Whether some of a ball may be in view.
    #[inline]
    pub fn intersects_sphere(&self, sphere: &Sphere) -> bool {
        self.planes.iter().all(|plane| plane.signed_distance(sphere.center) >= -sphere.radius)
    }

    /// Whether some of a box may be in view.
    #[inline]
    pub fn intersects_aabb(&self, aabb: &Aabb) -> bool {
        self.planes.iter().all(|plane| {
            plane.signed_distance(Vec3::select(plane.normal.cmpge(Vec3::ZERO), aabb.max, aabb.min))
                >= 0.0
        })
    }

    /// Whether all of a box is in view.
    #[inline]
    pub fn contains_aabb(&self, aabb: &Aabb) -> bool {
        self.planes.iter().all(|plane| {
            plane.signed_distance(Vec3::select(plane.normal.cmpge(Vec3::ZERO), aabb.min, aabb.max))
                >= 0.0
        })
    }
}
