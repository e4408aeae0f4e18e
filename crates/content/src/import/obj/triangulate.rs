use windback_math::{DVec2, DVec3, Vec3};

/// Cuts a polygon of n corners into n - 2 triangles that cover it and wind as it does. Appends the
/// numbers of their corners.
pub(super) fn triangulate(polygon: &[Vec3], triangles: &mut Vec<usize>) {
    let fan = (2..polygon.len()).flat_map(|corner| [0, corner - 1, corner]);
    let Some(outline) = flatten(polygon) else { return triangles.extend(fan) };
    let winding =
        |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).perp_dot(outline[c] - outline[a]);
    if (2..outline.len()).all(|corner| winding([0, corner - 1, corner]) > 0.0) {
        return triangles.extend(fan);
    }

    let mut cut: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(outline.iter().map(DVec2::to_array), &[], &mut cut);
    if cut.as_chunks().0.iter().map(|&triangle| winding(triangle)).sum::<f64>() < 0.0 {
        cut.reverse();
    }
    // Repeated corners are dropped; triangles of no area keep the count that other tools report.
    cut.resize((polygon.len() - 2) * 3, 0);
    triangles.extend(cut);
}

/// The polygon in its own plane, counter-clockwise, unless it is a triangle or has no area.
fn flatten(polygon: &[Vec3]) -> Option<Vec<DVec2>> {
    if polygon.len() == 3 {
        return None;
    }
    // From the first corner and in `f64`, so that a small face far from the origin keeps its shape.
    let corner = |index: usize| polygon[index].as_dvec3() - polygon[0].as_dvec3();
    let normal: DVec3 = (2..polygon.len()).map(|i| corner(i - 1).cross(corner(i))).sum();
    let normal = normal.try_normalize()?;
    let right = normal.any_orthonormal_vector();
    let up = normal.cross(right);
    Some((0..polygon.len()).map(corner).map(|p| DVec2::new(p.dot(right), p.dot(up))).collect())
}
