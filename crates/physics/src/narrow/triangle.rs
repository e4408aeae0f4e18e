//! Closed forms for a triangle against a sphere, a capsule or a box. Each returns the distance
//! between the cores, or `None` where the general path must decide.

use windback_math::Vec3;

use super::boxes::{FACE_PREFERENCE, GRAZE};
use super::round::{COINCIDENT, ends};
use super::{Patch, Posed, clip};
use crate::numeric::{max, min, to_local};

pub(super) fn corners_at(corners: [Vec3; 3], posed: &Posed) -> [Vec3; 3] {
    corners.map(|corner| posed.position + posed.axes * corner)
}

#[inline]
fn nearest_on_edge(from: Vec3, to: Vec3, point: Vec3) -> Vec3 {
    let (along, squared) = ((point - from).dot(to - from), from.distance_squared(to));
    if along <= 0.0 { from } else { from + (to - from) * min(along / squared, 1.0) }
}

/// Whether a point lies over or under a triangle whose front has `normal`.
#[inline]
fn covers([a, b, c]: [Vec3; 3], normal: Vec3, point: Vec3) -> bool {
    let within = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal) > 0.0;
    within(a, b) && within(b, c) && within(c, a)
}

/// The point of a triangle that is nearest to another.
#[inline]
pub(super) fn nearest([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    if covers([a, b, c], normal, point) {
        return point - normal * (point - a).dot(normal);
    }
    let nearer = |p: Vec3, q: Vec3| {
        if q.distance_squared(point) < p.distance_squared(point) { q } else { p }
    };
    let on = |from, to| nearest_on_edge(from, to, point);
    nearer(nearer(on(a, b), on(b, c)), on(c, a))
}

pub(super) fn and_point(point: Vec3, corners: [Vec3; 3], patch: &mut Patch) -> Option<f32> {
    let on_b = nearest(corners, point);
    let distance = on_b.distance(point);
    if distance <= COINCIDENT {
        return None;
    }
    patch.normal = (on_b - point) / distance;
    patch.push(point, on_b);
    Some(distance)
}

pub(super) fn and_segment(
    a: &Posed,
    b: &Posed,
    corners: [Vec3; 3],
    patch: &mut Patch,
) -> Option<f32> {
    let ([start, end], [p, q, r]) = (ends(a), corners);
    let (along, normal) = (end - start, (q - p).cross(r - p).normalize_or_zero());
    let heights = [start, end].map(|end| (end - p).dot(normal));
    let crossing = || start + along * (heights[0] / (heights[0] - heights[1]));
    if heights[0] * heights[1] < 0.0 && covers(corners, normal, crossing()) {
        return None;
    }
    let mut best = (f32::INFINITY, start, p);
    let mut offer = |on_a: Vec3, on_b: Vec3| {
        let squared = on_a.distance_squared(on_b);
        if squared < best.0 {
            best = (squared, on_a, on_b);
        }
    };
    for (end, height) in [start, end].into_iter().zip(heights) {
        if covers(corners, normal, end) {
            offer(end, end - normal * height);
        }
    }
    for (from, to) in [(p, q), (q, r), (r, p)] {
        let across = along.cross(to - from);
        let (share, squared) =
            ((from - start).cross(to - from).dot(across), across.length_squared());
        let guess = if share <= 0.0 { start } else { start + along * min(share / squared, 1.0) };
        let on_b = nearest_on_edge(from, to, guess);
        offer(nearest_on_edge(start, end, on_b), on_b);
    }
    let (distance, on_a, on_b) = (best.0.sqrt(), best.1, best.2);
    if distance > patch.limit {
        return Some(distance);
    }
    if distance <= COINCIDENT {
        return None;
    }
    patch.normal = (on_b - on_a) / distance;
    clip::facing_features(a, b, on_a, patch);
    patch.ensure(on_a, on_b);
    Some(distance)
}

/// By the separating axis test.
pub(super) fn and_box(
    a: &Posed,
    half_size: Vec3,
    b: &Posed,
    corners: [Vec3; 3],
    patch: &mut Patch,
) -> Option<f32> {
    let [p, q, r] = corners.map(|corner| to_local(&a.axes, corner - a.position));
    let (mut gap, mut normal) = (f32::NEG_INFINITY, Vec3::Y);
    let mut offer = |axis: Vec3, length: f32, handicap: f32| {
        let [u, v, w] = [p, q, r].map(|corner| corner.dot(axis));
        let (ahead, behind) = (min(min(u, v), w), -max(max(u, v), w));
        let apart = max(ahead, behind) - axis.abs().dot(half_size);
        if apart > (gap + handicap) * length {
            (gap, normal) = (apart / length, axis / length.copysign(ahead - behind));
        }
        gap
    };
    if let Some(face) = (q - p).cross(r - p).try_normalize() {
        offer(face, 1.0, 0.0);
    }
    let so_far = Vec3::AXES.map(|axis| offer(axis, 1.0, 0.1 * FACE_PREFERENCE))[2];
    if so_far > patch.limit {
        return Some(so_far);
    }
    for edge in [q - p, r - q, p - r] {
        let least = 1e-4 * edge.length_squared();
        for axis in Vec3::AXES.map(|axis| axis.cross(edge)) {
            // Edges that are all but parallel give an axis made of rounding.
            if axis.length_squared() > least {
                offer(axis, axis.length(), FACE_PREFERENCE);
            }
        }
    }
    if gap > patch.limit {
        return Some(gap);
    }
    patch.normal = a.axes * normal;
    clip::facing_features(a, b, a.position, patch);
    patch.points().iter().any(|point| point.distance <= gap + GRAZE).then_some(gap).or_else(|| {
        patch.count = 0;
        None
    })
}
