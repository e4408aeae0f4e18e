//! Contact points, from the features that two shapes turn to each other along a known normal.

use windback_math::Vec3;

use super::support::Feature;
use super::{MOST_POINTS, Patch, Posed};
use crate::numeric::{max, min, to_local};
use crate::shape::{Convex, Outline};

/// In metres. Corners this little outside a face stay whole, so flush faces give four points.
const SLOP: f32 = 1e-4;

/// Adds the points along `patch.normal`, which is first snapped to a face that all but has it.
/// `closest` is where A is nearest to B, and matters only if neither turns a face to the other.
pub(super) fn facing_features(a: &Posed, b: &Posed, closest: Vec3, patch: &mut Patch) {
    const SAME_DIRECTION: f32 = 0.999_999;
    let (of_a, of_b) = (Feature::facing(a, patch.normal), Feature::facing(b, -patch.normal));
    let (aligned_a, aligned_b) = (of_a.normal.dot(patch.normal), -of_b.normal.dot(patch.normal));
    match (of_a.corners(), of_b.corners()) {
        ([_], _) | (_, [_]) => {}
        (&[a0, a1], &[b0, b1]) => {
            let radius = |posed: &Posed| match posed.convex {
                Convex::Cylinder { radius, .. } => radius,
                other => other.skin(),
            };
            edges([a0, a1], [b0, b1], closest, radius(a) + radius(b), patch);
        }
        _ if of_b.corners().len() == 2 || (of_a.corners().len() > 2 && aligned_a >= aligned_b) => {
            if aligned_a > SAME_DIRECTION {
                patch.normal = of_a.normal;
            }
            let normal = patch.normal;
            onto_face([(a, &of_a), (b, &of_b)], normal, |face, other| patch.push(face, other));
        }
        _ => {
            if aligned_b > SAME_DIRECTION {
                patch.normal = -of_b.normal;
            }
            onto_face([(b, &of_b), (a, &of_a)], -patch.normal, |face, other| {
                patch.push(other, face)
            });
        }
    }
}

/// As [`onto_rim`], for two shapes' features, of which the first is a face.
#[inline]
fn onto_face(
    [(of_face, face), (of_other, other)]: [(&Posed, &Feature); 2],
    outward: Vec3,
    mut found: impl FnMut(Vec3, Vec3),
) {
    const MOST_CORNERS: usize = 64;
    let is_sketch =
        |posed: &Posed, it: &Feature| it.is_full() && matches!(posed.convex, Convex::Hull(_));
    if !is_sketch(of_face, face) && !is_sketch(of_other, other) {
        return onto_rim::<MOST_POINTS>(
            face.corners(),
            face.normal,
            other.corners(),
            outward,
            found,
        );
    }
    // What stands near the rim of a face of many corners is outside its sketch.
    let whole = |posed: &Posed, feature: &Feature| match posed.convex {
        Convex::Hull(hull) if feature.is_full() => {
            let all = hull.corners(hull.facing(to_local(&posed.axes, feature.normal)));
            let stride = all.len().div_ceil(MOST_CORNERS);
            all.step_by(stride).map(|at| posed.position + posed.axes * at).collect()
        }
        _ => feature.corners().to_vec(),
    };
    let (rim, other, mut points) = (whole(of_face, face), whole(of_other, other), Vec::new());
    let keep = |foot, corner| points.push((foot, corner));
    onto_rim::<{ 2 * MOST_CORNERS }>(&rim, face.normal, &other, outward, keep);
    let mut outline = Outline::default();
    outline.wrap(outward, points.iter().map(|point| point.0).zip(0..));
    outline.thin(SLOP, MOST_POINTS - 1);
    outline.corners().map(|at| points[at as usize]).for_each(|(foot, corner)| found(foot, corner));
}

/// Cuts an edge or a polygon to the prism that a face sweeps along `outward`, and gives each of the
/// corners left, at most `N`, with its foot on the face. `rim` runs anticlockwise about `normal`.
#[inline]
pub(super) fn onto_rim<const N: usize>(
    rim: &[Vec3],
    normal: Vec3,
    other: &[Vec3],
    outward: Vec3,
    mut found: impl FnMut(Vec3, Vec3),
) {
    let mut buffers = [[Vec3::ZERO; N]; 2];
    let [mut corners, mut spare] = buffers.each_mut();
    corners[..other.len()].copy_from_slice(other);
    let mut count = other.len();
    let mut from = rim[rim.len() - 1];
    for &to in rim {
        let side = (to - from).cross(outward);
        let slop = SLOP * side.length();
        let beyond = |point: Vec3| (point - from).dot(side);
        if corners[..count].iter().any(|&corner| beyond(corner) > slop) {
            let mut kept = 0;
            let mut keep = |point| {
                spare[kept.min(N - 1)] = point;
                kept += 1;
            };
            let mut last = corners[count - 1];
            let mut last_beyond = beyond(last);
            for (index, &corner) in corners[..count].iter().enumerate() {
                let corner_beyond = beyond(corner);
                let crosses = (corner_beyond > slop && last_beyond < -slop)
                    || (corner_beyond < -slop && last_beyond > slop);
                // An edge is not a loop: it must not be cut on the way back as well.
                if crosses && (count > 2 || index == 1) {
                    keep(last + (corner - last) * (last_beyond / (last_beyond - corner_beyond)));
                }
                if corner_beyond <= slop {
                    keep(corner);
                }
                (last, last_beyond) = (corner, corner_beyond);
            }
            count = kept.min(N);
            std::mem::swap(&mut corners, &mut spare);
        }
        from = to;
    }
    let per_height = outward / outward.dot(normal);
    for &corner in &corners[..count] {
        found(corner - per_height * (corner - from).dot(normal), corner);
    }
}

/// Adds the ends of the stretch about `closest` along which two round shapes lie against each
/// other, given an edge of each and the sum of their radii. Where they cross at a shallow angle,
/// the closest point alone would race from end to end as they rock.
pub(super) fn edges(
    [a0, a1]: [Vec3; 2],
    [b0, b1]: [Vec3; 2],
    closest: Vec3,
    radii: f32,
    patch: &mut Patch,
) {
    /// The stretch ends where the edges have drawn this share of `radii` aside.
    const ASIDE: f32 = 0.04;
    let (along_a, along_b) = (a1 - a0, b1 - b0);
    let (squared, both) = (along_a.length_squared(), along_a.dot(along_b));
    if 2.0 * both * both <= squared * along_b.length_squared() {
        return;
    }
    // Places along A are in units of its length squared.
    let skew = (along_a.cross(along_b).dot(patch.normal) / both).abs();
    let reach = ASIDE * radii * squared.sqrt() / max(skew, 1e-9);
    let (start, middle) = ((b0 - a0).dot(along_a), (closest - a0).dot(along_a));
    let from = max(max(min(start, start + both), 0.0), middle - reach);
    let to = min(min(max(start, start + both), squared), middle + reach);
    if from >= to {
        return;
    }
    for end in [from, to] {
        let (on_a, on_b) = (a0 + along_a * (end / squared), b0 + along_b * ((end - start) / both));
        let aside = (on_b - on_a).cross(patch.normal).length();
        if aside <= 1.5 * ASIDE * radii {
            // The surfaces curve away from each other there.
            patch.push(on_a, on_b + patch.normal * (0.5 * aside * aside / radii));
        }
    }
}
