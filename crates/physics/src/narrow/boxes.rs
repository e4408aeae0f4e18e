//! Two boxes, by the separating axis test.

use windback_math::{Mat3, Vec3};

use super::{Patch, Posed, clip};
use crate::numeric::{min, to_local};

/// In metres: how much better an edge's axis must be than a face's, which is steadier.
pub(super) const FACE_PREFERENCE: f32 = 2e-4;
/// In metres. Boxes that meet only in a strip this narrow slide past each other, so that nothing
/// catches on the seam between two flush ones.
pub(super) const GRAZE: f32 = 1e-3;

/// Returns the gap, or `None` where the boxes are apart corner to corner and no axis finds a point.
pub(super) fn collide(
    a: &Posed,
    half_a: Vec3,
    b: &Posed,
    half_b: Vec3,
    patch: &mut Patch,
) -> Option<f32> {
    let offset = to_local(&a.axes, b.position - a.position);
    let columns = [b.axes.x_axis, b.axes.y_axis, b.axes.z_axis].map(|axis| to_local(&a.axes, axis));
    let b_in_a = Mat3::from_cols(columns[0], columns[1], columns[2]);
    let spans = b_in_a.abs();
    let offset_in_b = to_local(&b_in_a, offset);
    let gaps_a = offset.abs() - half_a - spans * half_b;
    let gaps_b = offset_in_b.abs() - half_b - to_local(&spans, half_a);
    let (face_a, face_b) = (gaps_a.max_position(), gaps_b.max_position());
    let (gaps, face, mut normal) = if gaps_b[face_b] > gaps_a[face_a] {
        (gaps_b, face_b, b.axes.col(face_b) * 1f32.copysign(offset_in_b[face_b]))
    } else {
        (gaps_a, face_a, a.axes.col(face_a) * 1f32.copysign(offset[face_a]))
    };
    let mut gap = gaps[face];
    if gap > patch.limit {
        return Some(gap);
    }
    let graze = min(GRAZE, 0.05 * min(half_a.length(), half_b.length()));
    if (1..3).any(|step| gaps[(face + step) % 3].abs() < graze) {
        return Some(gap);
    }

    let mut to_beat = gap + FACE_PREFERENCE;
    for (j, column) in columns.into_iter().enumerate() {
        // The three axes that cross edge j of B with each edge of A, side by side.
        let (next, last) = ((j + 1) % 3, (j + 2) % 3);
        let span = spans.col(j);
        let yzx = |v: Vec3| Vec3::new(v.y, v.z, v.x);
        let zxy = |v: Vec3| Vec3::new(v.z, v.x, v.y);
        let apart = column.cross(offset);
        let radii = yzx(half_a) * zxy(span)
            + zxy(half_a) * yzx(span)
            + spans.col(last) * half_b[next]
            + spans.col(next) * half_b[last];
        let sines = (yzx(column * column) + zxy(column * column)).map(f32::sqrt);
        for i in 0..3 {
            // Edges that are all but parallel give an axis made of rounding.
            if sines[i] > 0.01 && apart[i].abs() - radii[i] > to_beat * sines[i] {
                gap = (apart[i].abs() - radii[i]) / sines[i];
                to_beat = gap;
                normal = a.axes.col(i).cross(b.axes.col(j)).normalize() * 1f32.copysign(apart[i]);
            }
        }
    }
    if gap > patch.limit {
        return Some(gap);
    }
    patch.normal = normal;
    clip::facing_features(a, b, a.position, patch);
    patch.points().iter().any(|point| point.distance <= gap + GRAZE).then_some(gap).or_else(|| {
        patch.count = 0;
        None
    })
}
