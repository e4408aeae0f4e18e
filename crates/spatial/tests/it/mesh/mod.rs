//! The triangle mesh, and the meshes that its tests share.

mod brute;
mod edges;
mod properties;
mod sweeps;

use windback_math::{Rng, Vec3};
use windback_spatial::TriangleMesh;

fn mesh_of(triangles: &[[Vec3; 3]]) -> TriangleMesh {
    let indices = (0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    TriangleMesh::new(triangles.concat(), indices.collect()).unwrap()
}

fn triangles(mesh: &TriangleMesh) -> impl Iterator<Item = (u32, [Vec3; 3])> {
    (0..).map_while(|index| Some((index, mesh.triangle(index)?)))
}

/// Cells of 1 m from the origin along X and Z, facing up.
fn grid(cells: u32, mut height: impl FnMut() -> f32) -> TriangleMesh {
    let row = cells + 1;
    let vertex = |at| Vec3::new((at % row) as f32, height(), (at / row) as f32);
    let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
    let indices = corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    TriangleMesh::new((0..row * row).map(vertex).collect(), indices.collect()).unwrap()
}

/// Triangles of many sizes within about 10 m of `center`, with slivers, lines, points and copies.
fn soup(rng: &mut Rng, count: usize, center: Vec3) -> TriangleMesh {
    let mut all = Vec::new();
    while all.len() < count {
        let (a, size) = (center + rng.direction() * rng.range(0.0..10.0), rng.range(0.2..2.0));
        let [b, c] = [(); 2].map(|()| a + rng.direction() * size * size);
        all.push(match rng.below(16) {
            0 => [a, a, a],
            1 => [a, b, b],
            2 => [a, b, (a + b) * 0.5],
            3 => [a, b, a + (c - a) * 10.0],
            4 => *rng.pick(&all).unwrap_or(&[a, b, c]),
            _ => [a, b, c],
        });
    }
    mesh_of(&all)
}

/// A closed, lumpy surface of 512 triangles, between 8 and 12 m from `center` at its vertices.
fn cave(center: Vec3) -> TriangleMesh {
    let (x, y, z) = (Vec3::X * 8.0, Vec3::Y * 8.0, Vec3::Z * 8.0);
    let mut all: Vec<[Vec3; 3]> =
        [x, -x].iter().flat_map(|&x| [[x, y, z], [x, -y, z], [x, y, -z], [x, -y, -z]]).collect();
    for _ in 0..3 {
        let quarters = |&[a, b, c]: &[Vec3; 3]| {
            let (ab, bc, ca) = ((a + b) * 0.5, (b + c) * 0.5, (c + a) * 0.5);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        all = all.iter().flat_map(quarters).collect();
    }
    let lift = |corner: Vec3| {
        let seed = (corner + 8.0).dot(Vec3::new(1.0, 17.0, 289.0));
        center + corner.normalize() * Rng::new(seed as u64).range(8.0..12.0)
    };
    mesh_of(&all.iter().map(|corners| corners.map(lift)).collect::<Vec<_>>())
}
