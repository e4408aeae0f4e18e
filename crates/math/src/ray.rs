use glam::Vec3;

use crate::{Aabb, Plane, Sphere};

/// A half line. Each `hit_` method gives the distance to the first point of a shape, in lengths of
/// `direction`, and zero from inside a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes. With length one, distances along it are metres.
    pub direction: Vec3,
}

impl Ray {
    /// A ray whose direction is scaled to length one; a zero direction stays zero.
    #[inline]
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// The point at a distance.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance to a box.
    #[inline]
    pub fn hit_aabb(&self, aabb: &Aabb) -> Option<f32> {
        if aabb.is_empty() {
            return None;
        }
        let (mut enter, mut leave) = (0.0f32, f32::INFINITY);
        for axis in 0..3 {
            let (low, high) =
                (aabb.min[axis] - self.origin[axis], aabb.max[axis] - self.origin[axis]);
            let step = self.direction[axis];
            if step != 0.0 {
                let (a, b) = (low / step, high / step);
                enter = enter.max(a.min(b));
                leave = leave.min(a.max(b));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }

    /// The distance to a ball.
    #[inline]
    pub fn hit_sphere(&self, sphere: &Sphere) -> Option<f32> {
        let to_center = sphere.center - self.origin;
        let radius_squared = sphere.radius * sphere.radius;
        if to_center.length_squared() <= radius_squared {
            return Some(0.0);
        }
        // Measuring from the nearest point keeps small, distant balls from vanishing in rounding.
        let speed_squared = self.direction.length_squared();
        let nearest = to_center.dot(self.direction) / speed_squared;
        let slack = radius_squared - (to_center - self.direction * nearest).length_squared();
        (nearest >= 0.0 && slack >= 0.0)
            .then(|| (nearest - (slack / speed_squared).sqrt()).max(0.0))
    }

    /// The distance to a plane, from either side.
    #[inline]
    pub fn hit_plane(&self, plane: &Plane) -> Option<f32> {
        let distance = -plane.signed_distance(self.origin) / plane.normal.dot(self.direction);
        (distance >= 0.0 && distance.is_finite()).then_some(distance)
    }
}
