//! The distance between two convex cores, by Gilbert, Johnson and Keerthi's method.

use std::ops::Deref;

use windback_math::DVec3;

use super::support::{Cores, Vertex};

const MOST_ITERATIONS: usize = 48;
/// Cores nearer than this, in metres, count as overlapping: they give no trustworthy normal.
const TOUCHING: f64 = 1e-7;
/// The search ends when its bounds on the distance agree to this share.
const CONVERGED: f64 = 1e-8;

pub(crate) struct Closest {
    /// From A towards B.
    pub(crate) normal: DVec3,
    /// Negative for an overlap.
    pub(crate) distance: f64,
    pub(crate) on_a: DVec3,
    pub(crate) on_b: DVec3,
}

pub(crate) enum Outcome {
    /// At least this far apart, which is beyond the limit.
    Beyond(f64),
    Apart(Closest),
    /// A simplex that holds the origin.
    Overlap(Simplex),
}

/// One to four vertices.
pub(crate) struct Simplex([Vertex; 4], usize);

impl Deref for Simplex {
    type Target = [Vertex];

    fn deref(&self) -> &[Vertex] {
        &self.0[..self.1]
    }
}

pub(crate) fn closest(cores: &impl Cores, limit: f64) -> Outcome {
    let mut simplex = [cores.farthest(-cores.centre()); 4];
    let mut count = 1;
    let mut best = simplex[0];
    for _ in 0..MOST_ITERATIONS {
        let squared = best.point.length_squared();
        if squared < TOUCHING * TOUCHING || count == 4 {
            return Outcome::Overlap(Simplex(simplex, count));
        }
        let next = cores.farthest(-best.point);
        let reached = next.point.dot(best.point);
        if reached > 0.0 && reached * reached > limit * limit * squared {
            return Outcome::Beyond(reached / squared.sqrt());
        }
        if squared - reached <= CONVERGED * squared {
            break;
        }
        simplex[count] = next;
        let [a, b, c, d] = simplex.map(|vertex| vertex.point);
        let weights = match count {
            1 => nearest_on_segment(a, b),
            2 => nearest_on_triangle(a, b, c),
            _ => nearest_in_tetrahedron([a, b, c, d]),
        };
        let nearer = blend(&simplex, &weights[..=count]);
        if nearer.point.length_squared() >= squared {
            break;
        }
        best = nearer;
        let given = std::mem::take(&mut count);
        for index in (0..=given).filter(|&index| weights[index] > 0.0) {
            simplex[count] = simplex[index];
            count += 1;
        }
    }
    let distance = best.point.length();
    if distance < TOUCHING || count == 4 {
        return Outcome::Overlap(Simplex(simplex, count));
    }
    let (on_a, on_b) = (best.on_a, best.on_a + best.point);
    Outcome::Apart(Closest { normal: best.point / distance, distance, on_a, on_b })
}

#[inline]
pub(super) fn blend(vertices: &[Vertex], weights: &[f64]) -> Vertex {
    vertices.iter().zip(weights).fold(Vertex::default(), |sum, (vertex, &weight)| Vertex {
        point: sum.point + vertex.point * weight,
        on_a: sum.on_a + vertex.on_a * weight,
    })
}

/// Each of these gives the barycentric weights of the point nearest the origin.
#[inline]
fn nearest_on_segment(a: DVec3, b: DVec3) -> [f64; 4] {
    let (along, squared) = (a.dot(a - b), a.distance_squared(b));
    let share = if along <= 0.0 { 0.0 } else { (along / squared).clamp(0.0, 1.0) };
    [1.0 - share, share, 0.0, 0.0]
}

pub(super) fn nearest_on_triangle(a: DVec3, b: DVec3, c: DVec3) -> [f64; 4] {
    let normal = (b - a).cross(c - a);
    let areas = [b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal)];
    if areas.iter().all(|&area| area > 0.0) {
        let whole = areas[0] + areas[1] + areas[2];
        return [areas[0] / whole, areas[1] / whole, areas[2] / whole, 0.0];
    }
    let corners = [a, b, c];
    let mut best = (f64::INFINITY, [1.0, 0.0, 0.0, 0.0]);
    for opposite in (0..3).filter(|&corner| areas[corner] <= 0.0) {
        let (i, j) = ((opposite + 1) % 3, (opposite + 2) % 3);
        let [u, v, ..] = nearest_on_segment(corners[i], corners[j]);
        let squared = (corners[i] * u + corners[j] * v).length_squared();
        if squared < best.0 {
            best = (squared, [0.0; 4]);
            (best.1[i], best.1[j]) = (u, v);
        }
    }
    best.1
}

fn nearest_in_tetrahedron(corners: [DVec3; 4]) -> [f64; 4] {
    let [a, b, c, d] = corners;
    let (ab, cd) = (a.cross(b), c.cross(d));
    let volumes = [b.dot(cd), -a.dot(cd), d.dot(ab), -c.dot(ab)];
    let whole = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    // The signs of a flat tetrahedron's volumes are only rounding.
    let edges = a.distance_squared(b) * a.distance_squared(c) * a.distance_squared(d);
    let flat = whole * whole <= 1e-24 * edges;
    let outside = |corner: &usize| flat || volumes[*corner] * whole <= 0.0;
    if !(0..4).any(|corner| outside(&corner)) {
        return volumes.map(|volume| volume / whole);
    }
    let mut best = (f64::INFINITY, [1.0, 0.0, 0.0, 0.0]);
    for opposite in (0..4).filter(outside) {
        let [i, j, k] = [1, 2, 3].map(|step| (opposite + step) % 4);
        let [u, v, w, _] = nearest_on_triangle(corners[i], corners[j], corners[k]);
        let squared = (corners[i] * u + corners[j] * v + corners[k] * w).length_squared();
        if squared < best.0 {
            best = (squared, [0.0; 4]);
            (best.1[i], best.1[j], best.1[k]) = (u, v, w);
        }
    }
    best.1
}
