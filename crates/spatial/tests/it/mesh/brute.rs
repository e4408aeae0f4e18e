//! Slow tests of one triangle, by other methods than the crate's.

use windback_math::{Aabb, DVec3, Ray, Vec3};

pub(super) fn widen(corners: [Vec3; 3]) -> [DVec3; 3] {
    corners.map(|corner| corner.as_dvec3())
}

/// The best of the least-squares point in the plane, if it is inside, and those on the edges.
pub(super) fn closest([a, b, c]: [DVec3; 3], to: DVec3) -> DVec3 {
    let on_edge = |from: DVec3, end: DVec3| {
        let share = (to - from).dot(end - from) / from.distance_squared(end).max(1e-300);
        from + (end - from) * share.clamp(0.0, 1.0)
    };
    let (normal, offset) = ((b - a).cross(c - a), to - a);
    let u = offset.cross(c - a).dot(normal) / normal.length_squared();
    let v = (b - a).cross(offset).dot(normal) / normal.length_squared();
    let inside = (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| a + (b - a) * u + (c - a) * v);
    let all = [on_edge(a, b), on_edge(b, c), on_edge(c, a)].into_iter().chain(inside);
    all.min_by(|p, q| p.distance_squared(to).total_cmp(&q.distance_squared(to))).unwrap()
}

pub(super) fn distance(corners: [Vec3; 3], to: Vec3) -> f64 {
    closest(widen(corners), to.as_dvec3()).distance(to.as_dvec3())
}

/// Meets the plane, then sees whether that point is on the triangle.
pub(super) fn ray(corners: [Vec3; 3], ray: Ray) -> Option<f64> {
    let ([a, b, c], origin) = (widen(corners), ray.origin.as_dvec3());
    let (normal, direction) = ((b - a).cross(c - a), ray.direction.as_dvec3());
    let distance = (a - origin).dot(normal) / direction.dot(normal);
    let point = origin + direction * distance;
    (distance >= 0.0 && closest([a, b, c], point).distance(point) < 1e-9).then_some(distance)
}

/// Clips the triangle by each face, and sees whether any of it is left.
pub(super) fn meets_box(corners: [Vec3; 3], region: Aabb) -> bool {
    let mut polygon = widen(corners).to_vec();
    for axis in 0..3 {
        for (face, inward) in [(region.min[axis], 1.0), (region.max[axis], -1.0)] {
            let depth = |point: DVec3| (point[axis] - f64::from(face)) * inward;
            let mut kept = Vec::new();
            for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                kept.extend((depth(from) >= 0.0).then_some(from));
                if depth(from) * depth(to) < 0.0 {
                    kept.push(from + (to - from) * (depth(from) / (depth(from) - depth(to))));
                }
            }
            polygon = kept;
        }
    }
    !polygon.is_empty()
}

/// When a ball of radius one that leaves the origin is stopped, or minus the depth of an overlap
/// that it presses into. The gap is convex in time, so Newton's method never steps past its root.
pub(super) fn sweep(corners: [DVec3; 3], motion: DVec3) -> Option<f64> {
    let mut time = 0.0;
    while time <= 1.0 {
        let toward = closest(corners, motion * time) - motion * time;
        let (gap, closing) = (toward.length() - 1.0, motion.dot(toward.normalize()));
        // Within a microradian, motion is along the surface.
        if closing <= 1e-6 * motion.length() {
            return None;
        }
        if gap < 1e-10 {
            return Some(if time == 0.0 { gap } else { time });
        }
        time += gap / closing;
    }
    None
}
