//! Ray casts, overlaps and closest points.

use windback_math::{Aabb, DVec3, Ray, Sphere, Vec3};

use super::TriangleMesh;
use super::triangle::Triangle;
use crate::lanes::{Beam, Boxes, ROUNDING};

/// Where a ray meets a [`TriangleMesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// How far along the ray, in lengths of its direction.
    pub distance: f32,
    /// The triangle's index.
    pub triangle: u32,
    /// The triangle's unit normal, on the side that the ray comes from.
    pub normal: Vec3,
    /// Whether that is the front, from which the corners run anticlockwise.
    pub is_front: bool,
    /// The weight of each corner in the point. None is negative, and their sum is one.
    pub barycentric: Vec3,
}

/// The point of a [`TriangleMesh`] that is nearest to another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosestPoint {
    /// The point on the mesh.
    pub point: Vec3,
    /// How far away it is.
    pub distance: f32,
    /// The index of the triangle that it lies on.
    pub triangle: u32,
}

impl TriangleMesh {
    /// The first hit on either side of the mesh within `reach`, which may be infinite.
    ///
    /// No ray slips between triangles that meet at an edge or a corner.
    pub fn cast_ray(&self, ray: Ray, reach: f32) -> Option<RayHit> {
        let sound = reach >= 0.0 && ray.direction != Vec3::ZERO;
        let beam = Beam::new(ray.origin, Vec3::ZERO, ray.direction).filter(|_| sound)?;
        let (origin, direction) = (ray.origin.as_dvec3(), ray.direction.as_dvec3());
        let (distance, triangle, crossing) = self.data.tree.least(
            reach,
            |boxes, limit| boxes.along_beam(&beam, limit),
            |corners, _| Triangle::around(corners, origin).cross_ray(direction),
        )?;
        let [u, v] = crossing.weights;
        let weights = [crossing.total - u - v, u, v].map(|it| if it > 0.0 { it } else { 0.0 });
        let weights = DVec3::from(weights);
        Some(RayHit {
            distance: distance as f32,
            triangle,
            normal: crossing.normal.normalize().as_vec3(),
            is_front: crossing.is_front,
            barycentric: (weights * (1.0 / weights.element_sum())).as_vec3(),
        })
    }

    /// The mesh's nearest point within `reach`, which may be infinite.
    pub fn closest_point(&self, point: Vec3, reach: f32) -> Option<ClosestPoint> {
        if !(point.is_finite() && reach >= 0.0) {
            return None;
        }
        let origin = point.as_dvec3();
        let (distance, triangle, offset) = self.data.tree.least(
            reach,
            |boxes, limit| {
                let (lanes, distances) = boxes.near_point(point, limit * (1.0 + ROUNDING));
                (lanes, distances.map(|it| it * (1.0 - ROUNDING)))
            },
            |corners, _| {
                let triangle = Triangle::around(corners, origin);
                let offset = triangle.closest(triangle.normal());
                Some((offset.length(), offset))
            },
        )?;
        let point = (origin + offset).as_vec3();
        Some(ClosestPoint { point, distance: distance as f32, triangle })
    }

    /// The index and corners of each triangle that shares a point with a box.
    pub fn in_box(&self, region: Aabb) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        // Cutting the box down to the mesh makes it finite.
        let data = &*self.data;
        let min = region.min.max(data.bounds.min).as_dvec3();
        let max = region.max.min(data.bounds.max).as_dvec3();
        let (center, half_size) = ((min + max) * 0.5, (max - min) * 0.5);
        data.tree
            .candidates(!region.is_empty(), move |boxes: &Boxes| boxes.in_box(&region))
            .filter(move |&(_, corners)| Triangle::around(corners, center).meets_box(half_size))
    }

    /// The index and corners of each triangle that shares a point with a ball.
    pub fn in_sphere(&self, sphere: Sphere) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        let (center, radius) = (sphere.center.as_dvec3(), f64::from(sphere.radius));
        let (sound, data) = (center.is_finite() && radius >= 0.0, &*self.data);
        let loose = Sphere::new(sphere.center, sphere.radius * (1.0 + ROUNDING));
        data.tree.candidates(sound, move |boxes: &Boxes| boxes.in_sphere(&loose)).filter(
            move |&(_, corners)| {
                let triangle = Triangle::around(corners, center);
                triangle.closest(triangle.normal()).length_squared() <= radius * radius
            },
        )
    }
}
