//! Closed forms for spheres and capsules, whose cores are a point and a segment. Each returns the
//! distance between the cores.

use windback_math::Vec3;

use super::support::Feature;
use super::{MOST_POINTS, Patch, Posed, clip};
use crate::numeric::to_local;
use crate::shape::Convex;

/// In metres. Cores nearer than this give no direction.
pub(super) const COINCIDENT: f32 = 1e-6;

fn half_length(posed: &Posed) -> f32 {
    match posed.convex {
        Convex::Capsule { half_height, .. } => half_height,
        _ => 0.0,
    }
}

pub(super) fn ends(posed: &Posed) -> [Vec3; 2] {
    let half = posed.axes.y_axis * half_length(posed);
    [posed.position - half, posed.position + half]
}

/// Any two of spheres and capsules.
pub(super) fn segments(a: &Posed, b: &Posed, patch: &mut Patch) -> f32 {
    let (u, v) = (a.axes.y_axis, b.axes.y_axis);
    let (half_a, half_b) = (half_length(a), half_length(b));
    let offset = b.position - a.position;
    let (cosine, across) = (u.dot(v), u.cross(v));
    let sine_squared = across.length_squared();
    let guess = if sine_squared > 1e-10 { offset.cross(v).dot(across) / sine_squared } else { 0.0 };
    let t = (guess.clamp(-half_a, half_a) * cosine - offset.dot(v)).clamp(-half_b, half_b);
    let s = (t * cosine + offset.dot(u)).clamp(-half_a, half_a);
    let (on_a, on_b) = (a.position + u * s, b.position + v * t);
    let distance = on_a.distance(on_b);
    if distance > patch.limit {
        return distance;
    }
    patch.normal = if distance > COINCIDENT {
        (on_b - on_a) / distance
    } else {
        across.try_normalize().unwrap_or(b.axes.x_axis)
    };
    if half_a > 0.0 {
        clip::edges(ends(a), ends(b), on_a, a.convex.skin() + b.convex.skin(), patch);
    }
    patch.ensure(on_a, on_b);
    distance
}

pub(super) fn point_and_box(point: Vec3, b: &Posed, half_size: Vec3, patch: &mut Patch) -> f32 {
    let local = to_local(&b.axes, point - b.position);
    let inward = local.clamp(-half_size, half_size) - local;
    let mut distance = inward.length();
    if distance > patch.limit {
        return distance;
    }
    if distance > COINCIDENT {
        patch.normal = b.axes * (inward / distance);
    } else {
        let outside = local.abs() - half_size;
        let axis = outside.max_position();
        patch.normal = b.axes.col(axis) * -1f32.copysign(local[axis]);
        distance = outside[axis];
    }
    patch.push(point, point + patch.normal * distance);
    distance
}

/// Settles the cases in which a face of the box decides, and leaves the rest to the general path.
pub(super) fn segment_and_box(
    a: &Posed,
    b: &Posed,
    half_size: Vec3,
    patch: &mut Patch,
) -> Option<f32> {
    let centre = to_local(&b.axes, a.position - b.position);
    let half = to_local(&b.axes, a.axes.y_axis) * half_length(a);
    let outside = centre.abs() - half.abs() - half_size;
    let axis = outside.max_position();
    let distance = outside[axis];
    if distance > patch.limit {
        return Some(distance);
    }
    let side = 1f32.copysign(centre[axis]);
    let mut nearer_end = centre - half * 1f32.copysign(half[axis] * side);
    nearer_end[axis] = 0.0;
    if distance <= 0.0 || nearer_end.abs().cmpgt(half_size).any() {
        return None;
    }
    let outward = b.axes.col(axis) * side;
    patch.normal = -outward;
    let face = Feature::facing(b, outward);
    let found = |on_b, on_a| patch.push(on_a, on_b);
    clip::onto_rim::<MOST_POINTS>(face.corners(), face.normal, &ends(a), outward, found);
    Some(distance)
}
