use windback_math::{DVec3, Vec3, scalar};

/// The cosine of the sharpest bend that is shaded smoothly: 50 degrees.
const CREASE_COSINE: f32 = 0.642_787_6;

/// Round a busier point than this, only a spread of the triangles is averaged, which keeps the
/// work linear in the size of the mesh.
const MAX_NEIGHBOURS: usize = 256;

/// Which of the triangles round a point share their normal with a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "obj"), expect(dead_code, reason = "only OBJ files say how to smooth"))]
pub(crate) enum Smoothing {
    /// Those that face nearly the same way.
    Crease,
    /// None.
    Flat,
    /// Those of the same group.
    Group(u32),
}

/// A triangle's normal, as long as its area. In `f64`, where no finite triangle overflows.
pub(crate) fn area_vector(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a) * 0.5
}

/// A triangle's angle at one corner. As a weight, it makes an average over the triangles round a
/// point independent of how the surface was cut into triangles.
pub(super) fn corner_angle(corners: [Vec3; 3], corner: usize) -> f32 {
    let edge = |step: usize| (corners[(corner + step) % 3] - corners[corner]).normalize_or_zero();
    scalar::acos(edge(1).dot(edge(2)).clamp(-1.0, 1.0))
}

/// A unit normal for each corner of each triangle. Corners are neighbours when they are at the
/// same position, so seams in the texture coordinates do not show.
pub(crate) fn corner_normals(
    triangles: &[[Vec3; 3]],
    smoothing: impl Fn(usize) -> Smoothing,
) -> Vec<Vec3> {
    let faces: Vec<Vec3> =
        triangles.iter().map(|&t| area_vector(t).normalize_or_zero().as_vec3()).collect();
    // Adding zero turns -0 into +0.
    let place = |position: Vec3| (position + Vec3::ZERO).to_array().map(f32::to_bits);
    let mut corners: Vec<([u32; 3], usize)> =
        triangles.as_flattened().iter().map(|&position| place(position)).zip(0..).collect();
    corners.sort_unstable();

    let mut normals = vec![Vec3::ZERO; corners.len()];
    let mut neighbours = Vec::new();
    for fan in corners.chunk_by(|a, b| a.0 == b.0) {
        neighbours.clear();
        neighbours.extend(fan.iter().step_by(fan.len().div_ceil(MAX_NEIGHBOURS)).map(|&(_, c)| {
            (faces[c / 3], corner_angle(triangles[c / 3], c % 3), smoothing(c / 3))
        }));
        for &(_, corner) in fan {
            let (face, rule) = (faces[corner / 3], smoothing(corner / 3));
            let shares = |other_face: Vec3, other_rule: Smoothing| match rule {
                Smoothing::Crease => face.dot(other_face) >= CREASE_COSINE,
                Smoothing::Flat => false,
                Smoothing::Group(_) => other_rule == rule,
            };
            let sum: Vec3 = neighbours
                .iter()
                .filter(|&&(other_face, _, other_rule)| shares(other_face, other_rule))
                .map(|&(other_face, angle, _)| other_face * angle)
                .sum();
            normals[corner] = sum.normalize_or(face.normalize_or(Vec3::Y));
        }
    }
    normals
}
