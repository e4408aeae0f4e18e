//! The narrow phase: where two shapes touch.
//!
//! Spheres, capsules and boxes have closed forms against each other and against a triangle. Any
//! other convex pair takes the general path: GJK (or EPA, when the cores overlap) for the normal,
//! then the shapes' facing features clipped against each other for the points. Compounds and meshes
//! are taken part by part, and their contacts merged.

mod boxes;
mod clip;
pub(crate) mod epa;
pub(crate) mod gjk;
mod merge;
mod mesh;
mod parts;
mod rolling;
mod round;
pub(crate) mod support;
mod sweep;
#[cfg(test)]
mod tests;
mod triangle;

use windback_math::{Mat3, Vec3};

pub(crate) use self::merge::Finish;
pub(crate) use self::parts::{Placed, Search};
pub(crate) use self::sweep::{collide_ahead, slip_past};
use crate::shape::Convex;

/// Two octagons can cross in this many points.
pub(crate) const MOST_POINTS: usize = 16;
/// In metres: a point no farther than another by this much is as close.
const AS_CLOSE: f32 = 2e-4;

/// A shape at a pose. Callers put the origin near the pair, to keep precision.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posed<'a> {
    pub(crate) convex: Convex<'a>,
    pub(crate) axes: Mat3,
    pub(crate) position: Vec3,
}

/// A point on each of two cores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    pub(crate) on_a: Vec3,
    pub(crate) on_b: Vec3,
    /// Between the cores, along the normal.
    pub(crate) distance: f32,
}

/// Where two shapes touch or nearly touch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    /// From the first shape towards the second.
    pub(crate) normal: Vec3,
    points: [Point; MOST_POINTS],
    count: usize,
    /// Points whose cores are farther apart than this are left out.
    limit: f32,
}

impl Patch {
    pub(crate) fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    #[inline]
    fn push(&mut self, on_a: Vec3, on_b: Vec3) {
        let distance = (on_b - on_a).dot(self.normal);
        if distance <= self.limit && self.count < MOST_POINTS {
            self.points[self.count] = Point { on_a, on_b, distance };
            self.count += 1;
        }
    }

    /// Adds the closest points of the cores, unless a point as close is there already.
    fn ensure(&mut self, on_a: Vec3, on_b: Vec3) {
        let distance = (on_b - on_a).dot(self.normal);
        if self.points().iter().all(|point| point.distance > distance + AS_CLOSE) {
            self.push(on_a, on_b);
        }
    }

    /// Moves the points along an ellipsoid that turns by `spin` in this step: see [`rolling::lead`].
    pub(crate) fn lead(&mut self, [a, b]: [&Posed; 2], spins: [Vec3; 2]) {
        for point in &mut self.points[..self.count] {
            let shift = rolling::lead(a, point.on_a - a.position, self.normal, spins[0])
                + rolling::lead(b, point.on_b - b.position, -self.normal, spins[1]);
            (point.on_a, point.on_b) = (point.on_a + shift, point.on_b + shift);
        }
    }

    fn flip(&mut self) {
        self.normal = -self.normal;
        for point in &mut self.points[..self.count] {
            std::mem::swap(&mut point.on_a, &mut point.on_b);
        }
    }
}

/// Fills `patch` with the points at which the surfaces are within `margin`, and returns the gap
/// between the surfaces: negative for an overlap, and at most the true gap if there are no points.
pub(crate) fn collide(a: &Posed, b: &Posed, margin: f32, patch: &mut Patch) -> f32 {
    let rank = |posed: &Posed| match posed.convex {
        Convex::Sphere { .. } => 0,
        Convex::Capsule { .. } => 1,
        Convex::Box { .. } => 2,
        Convex::Triangle(_) => 4,
        _ => 3,
    };
    let flipped = rank(a) > rank(b);
    let (a, b) = if flipped { (b, a) } else { (a, b) };
    let skins = a.convex.skin() + b.convex.skin();
    (patch.count, patch.limit) = (0, margin + skins);
    let fast = match (a.convex, b.convex) {
        (convex, Convex::Triangle(corners)) => {
            let corners = triangle::corners_at(corners, b);
            match convex {
                Convex::Sphere { .. } => triangle::and_point(a.position, corners, patch),
                Convex::Capsule { .. } => triangle::and_segment(a, b, corners, patch),
                Convex::Box { half_size } => triangle::and_box(a, half_size, b, corners, patch),
                _ => None,
            }
        }
        (_, Convex::Sphere { .. } | Convex::Capsule { .. }) => Some(round::segments(a, b, patch)),
        (Convex::Sphere { .. }, Convex::Box { half_size }) => {
            Some(round::point_and_box(a.position, b, half_size, patch))
        }
        (Convex::Capsule { .. }, Convex::Box { half_size }) => {
            round::segment_and_box(a, b, half_size, patch)
        }
        (Convex::Box { half_size: half_a }, Convex::Box { half_size: half_b }) => {
            boxes::collide(a, half_a, b, half_b, patch)
        }
        _ => None,
    };
    let distance = fast.unwrap_or_else(|| general(a, b, patch));
    if flipped {
        patch.flip();
    }
    distance - skins
}

/// The distance between two shapes' surfaces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// From A towards B.
    pub(crate) normal: Vec3,
    /// Negative for an overlap: then B would be clear if it moved this far along the normal.
    pub(crate) distance: f32,
    pub(crate) on_b: Vec3,
}

/// The closest or deepest points of two surfaces, unless they are more than `limit` apart.
pub(crate) fn separation(a: &Posed, b: &Posed, limit: f32) -> Option<Separation> {
    let (skin_a, skin_b) = (a.convex.skin(), b.convex.skin());
    let cores = support::Difference::new(a, b);
    let closest = match gjk::closest(&cores, f64::from(limit + skin_a + skin_b)) {
        gjk::Outcome::Beyond(_) => return None,
        gjk::Outcome::Apart(closest) => closest,
        gjk::Outcome::Overlap(simplex) => epa::shallowest(&cores, &simplex),
    };
    let (normal, distance) = (closest.normal.as_vec3(), closest.distance as f32 - skin_a - skin_b);
    let on_b = closest.on_b.as_vec3() - normal * skin_b;
    (distance <= limit).then_some(Separation { normal, distance, on_b })
}

/// The path that needs only each shape's support function. Returns the distance between the cores.
fn general(a: &Posed, b: &Posed, patch: &mut Patch) -> f32 {
    /// In metres. Cores that touch within the first are drawn apart by the second to find the normal,
    /// since their distance is then no greater than the rounding of their support points.
    const TOUCHING: f64 = 1e-5;
    const DRAWN_APART: f64 = 1e-3;
    let mut cores = support::Difference::new(a, b);
    let mut closest = match gjk::closest(&cores, f64::from(patch.limit)) {
        gjk::Outcome::Beyond(distance) => return distance as f32,
        gjk::Outcome::Apart(closest) => closest,
        gjk::Outcome::Overlap(simplex) => epa::shallowest(&cores, &simplex),
    };
    if closest.distance.abs() < TOUCHING {
        cores.shift_first(closest.normal * -DRAWN_APART);
        if let gjk::Outcome::Apart(apart) = gjk::closest(&cores, f64::INFINITY) {
            closest.normal = apart.normal;
        }
    }
    patch.normal = closest.normal.as_vec3();
    clip::facing_features(a, b, closest.on_a.as_vec3(), patch);
    patch.ensure(closest.on_a.as_vec3(), closest.on_b.as_vec3());
    closest.distance as f32
}
