use windback_math::{Vec2, Vec3, Vec4};

use super::Mesh;
use super::builder::split_vertices;
use super::normals::corner_angle;

/// Sums at each vertex the directions in which `u` grows, weighted by angle as MikkTSpace does.
pub(super) fn accumulate(mesh: &mut Mesh, follow_second_uvs: bool) {
    let uvs = mesh.second_uvs().filter(|_| follow_second_uvs).unwrap_or(&mesh.uvs);
    let triangles = mesh.triangle_indices();
    let frames: Vec<Option<(Vec3, bool)>> =
        triangles.iter().map(|&t| frame(mesh, uvs, t)).collect();
    if frames.iter().all(Option::is_none) {
        return;
    }
    // Where a texture is mirrored, opposite tangents meet and must not cancel.
    split_vertices(mesh, |corner| frames[corner / 3].is_some_and(|(_, mirrored)| mirrored));

    let (triangles, _) = mesh.indices.as_chunks::<3>();
    for (triangle, frame) in triangles.iter().zip(frames) {
        let Some((tangent, mirrored)) = frame else { continue };
        let corners = triangle.map(|index| mesh.positions[index as usize]);
        for (corner, &index) in triangle.iter().enumerate() {
            let along = tangent.reject_from_normalized(mesh.normals[index as usize]);
            let sum = &mut mesh.tangents[index as usize];
            *sum += (along.normalize_or_zero() * corner_angle(corners, corner)).extend(0.0);
            sum.w = if mirrored { -1.0 } else { 1.0 };
        }
    }
}

/// A triangle's tangent and whether its texture is mirrored, unless it has no area in the texture.
fn frame(mesh: &Mesh, uvs: &[Vec2], triangle: [u32; 3]) -> Option<(Vec3, bool)> {
    let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
    let [uv_a, uv_b, uv_c] = triangle.map(|index| uvs[index as usize]);
    let (to_b, to_c) = (uv_b - uv_a, uv_c - uv_a);
    let winding = to_b.perp_dot(to_c);
    let tangent = ((b - a) * to_c.y - (c - a) * to_b.y) * winding.signum();
    // `v` grows down the picture, so a texture that reads the right way round winds clockwise.
    tangent.try_normalize().filter(|_| winding != 0.0).map(|tangent| (tangent, winding > 0.0))
}

/// Makes each tangent a unit vector square to its normal, with a `w` of 1 or -1.
pub(super) fn orthonormalize(mesh: &mut Mesh) {
    for (tangent, &normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
        let along = tangent.truncate().normalize_or_zero().reject_from_normalized(normal);
        let along = if along.length_squared() > 1e-6 {
            along.normalize()
        } else {
            normal.any_orthonormal_vector()
        };
        *tangent = Vec4::from((along, if tangent.w < 0.0 { -1.0 } else { 1.0 }));
    }
}
