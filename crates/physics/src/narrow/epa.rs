//! The least overlap of two convex cores, by the expanding polytope algorithm.

use windback_math::DVec3;

use super::gjk::{Closest, blend, nearest_on_triangle};
use super::support::{Cores, Vertex};

const MOST_ITERATIONS: usize = 96;
/// A sound polytope gains two faces an iteration. One torn by rounding would multiply them.
const MOST_FACES: usize = 4 + 2 * MOST_ITERATIONS;
/// In metres: how near the true depth is near enough, and how thin counts as flat.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
struct Face {
    corners: [usize; 3],
    normal: DVec3,
    /// From the origin to its plane.
    depth: f64,
}

/// `simplex` holds the origin, inside or on its boundary.
pub(crate) fn shallowest(cores: &impl Cores, simplex: &[Vertex]) -> Closest {
    let mut vertices = simplex.to_vec();
    if let Err(normal) = inflate(cores, &mut vertices) {
        let on_a = nearest(simplex).on_a;
        return Closest { normal, distance: 0.0, on_a, on_b: on_a };
    }
    let edge = |to: usize| vertices[to].point - vertices[0].point;
    if edge(1).cross(edge(2)).dot(edge(3)) > 0.0 {
        vertices.swap(1, 2);
    }
    let mut faces: Vec<Face> =
        [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]].map(|corners| face(&vertices, corners)).into();
    let mut horizon: Vec<[usize; 2]> = Vec::new();
    let lowest = |faces: &[Face]| faces.iter().copied().min_by(|a, b| a.depth.total_cmp(&b.depth));
    let first = faces[0];
    for _ in 0..MOST_ITERATIONS {
        let Some(best) = lowest(&faces) else { break };
        let next = cores.farthest(best.normal);
        if next.point.dot(best.normal) - best.depth < TOLERANCE || faces.len() > MOST_FACES {
            break;
        }
        faces.retain(|face| {
            let hidden = face.normal.dot(next.point) - face.depth <= 1e-4 * TOLERANCE;
            let [a, b, c] = face.corners;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| !hidden) {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => _ = horizon.swap_remove(shared),
                    None => horizon.push([from, to]),
                }
            }
            hidden
        });
        vertices.push(next);
        let apex = vertices.len() - 1;
        faces.extend(horizon.drain(..).map(|[from, to]| face(&vertices, [from, to, apex])));
    }
    // A flat side is made of several faces, and only one of them lies under the origin.
    let foot = |face: &Face| (*face, nearest(&face.corners.map(|corner| vertices[corner])));
    let least = lowest(&faces).unwrap_or(first);
    let (best, Vertex { point, on_a }) = faces
        .iter()
        .filter(|face| face.depth <= least.depth + TOLERANCE)
        // One that is as low but faces another way may lie inside, not yet expanded.
        .filter(|face| face.normal.dot(least.normal) > 0.999_999)
        .map(foot)
        .min_by(|a, b| a.1.point.length_squared().total_cmp(&b.1.point.length_squared()))
        .unwrap_or_else(|| foot(&first));
    Closest { normal: -best.normal, distance: -best.depth, on_a, on_b: on_a + point }
}

fn face(vertices: &[Vertex], corners: [usize; 3]) -> Face {
    let [a, b, c] = corners.map(|corner| vertices[corner].point);
    match (b - a).cross(c - a).try_normalize() {
        // Rounding can fold a triangle of a flat side over, and the origin is never that far outside.
        Some(normal) if normal.dot(a) < -TOLERANCE => {
            Face { corners, normal: -normal, depth: -normal.dot(a) }
        }
        Some(normal) => Face { corners, normal, depth: normal.dot(a) },
        None => Face { corners, normal: DVec3::Y, depth: f64::MAX },
    }
}

fn nearest(vertices: &[Vertex]) -> Vertex {
    let triangle = [0, 1, 2].map(|corner| vertices[corner.min(vertices.len() - 1)]);
    blend(&triangle, &nearest_on_triangle(triangle[0].point, triangle[1].point, triangle[2].point))
}

/// Grows a simplex to a tetrahedron, or gives a direction in which the difference has no depth.
fn inflate(cores: &impl Cores, vertices: &mut Vec<Vertex>) -> Result<(), DVec3> {
    while vertices.len() < 4 {
        let edge = |to: usize| vertices[to].point - vertices[0].point;
        let across = match vertices.len() {
            1 => DVec3::Y,
            2 => edge(1).normalize_or(DVec3::X).any_orthonormal_vector(),
            _ => edge(1).cross(edge(2)).normalize_or(DVec3::Y),
        };
        let next = cores.farthest(across);
        if next.point.dot(across) < TOLERANCE {
            return Err(-across);
        }
        vertices.push(next);
    }
    Ok(())
}
