//! Contacts with a mesh's ridges, peaks and borders.

use windback_math::{Mat3, Vec3};

use super::faces::{Facet, Plane};
use super::{Ground, Mover, Touch};
use crate::narrow::{Patch, Posed, collide, collide_ahead, slip_past, triangle};
use crate::numeric::max;
use crate::shape::Convex;

/// The sine of the least slope at which a triangle counts as rising from a point.
const RISE: f32 = 0.02;
/// In metres a step: slower motion against an edge catches on nothing.
const STILL: f32 = 2e-5;

impl Ground {
    /// Collides the triangles that their planes did not settle.
    pub(super) fn meet_edges(&mut self, mover: &Mover) {
        let Self { facets, planes, touches, patch, .. } = self;
        let resting_margin = max(mover.margin - mover.motion.length(), mover.sink);
        // The deepest overlap of which no point was kept, and its plane.
        let mut unexplained = (-mover.graze, None);
        for (index, facet) in facets.iter().enumerate() {
            let clearance = planes[facet.plane as usize].clearance(mover);
            if facet.bears || facet.is_hidden || clearance > resting_margin {
                continue;
            }
            let normal = planes[facet.plane as usize].normal;
            if mover.is_beside(facet.corners, normal, Vec3::ZERO, mover.skin + mover.margin) {
                continue;
            }
            let convex = Convex::Triangle(facet.corners);
            let triangle = Posed { convex, axes: Mat3::IDENTITY, position: Vec3::ZERO };
            let (mut moved, first) = (mover.posed, touches.len());
            let gap = match clearance > -mover.skim {
                true => collide(&triangle, &moved, mover.margin, patch),
                false => collide_ahead(&triangle, &mut moved, mover.motion, mover.margin, patch),
            };
            // Returns whether any point was kept as it is.
            let keep = |patch: &Patch, shift: Vec3, touches: &mut Vec<Touch>| {
                let (normal, mut any) = (patch.normal, false);
                for point in patch.points() {
                    let place = triangle::nearest(facet.corners, point.on_a);
                    if rises(facets, index, place, normal, mover.flush) {
                        continue;
                    }
                    let (on_core, facet) = (point.on_b - shift, index as u32);
                    let distance = (on_core - point.on_a).dot(normal);
                    let glide = planes.iter().find(|plane| glides(mover, plane, place, normal));
                    any |= glide.is_none();
                    touches.push(match glide.map(|plane| plane.touch(on_core, facet)) {
                        Some(touch) => Touch { distance: max(touch.distance, distance), ..touch },
                        None => Touch { normal, on_core, distance, facet },
                    });
                }
                any
            };
            if keep(patch, moved.position, touches)
                && slip_past(&triangle, &mut moved, Vec3::ZERO, mover.motion, mover.skim, patch)
            {
                touches.truncate(first);
                keep(patch, moved.position, touches);
            }
            if touches.len() == first && gap < unexplained.0 {
                unexplained = (gap, Some(facet.plane));
            }
        }
        let gap = |touch: &Touch| touch.distance - mover.skin;
        let deep = || touches.iter().filter(|touch| gap(touch) < -mover.sink);
        // Pushed from both sides, it would stay stuck in the mesh.
        let is_clamped = deep().any(|one| deep().any(|other| one.normal.dot(other.normal) < -0.5));
        if let (depth, Some(plane)) = unexplained
            && (is_clamped || touches.iter().all(|touch| gap(touch) > 0.5 * depth))
        {
            self.lift(mover, plane);
        }
    }
}

/// Whether the shape only skims a plane, and an edge at `place` in or just under it would hold it up. Another
/// mesh may go on from that edge, so the contact takes the plane's normal.
fn glides(mover: &Mover, plane: &Plane, place: Vec3, normal: Vec3) -> bool {
    (-mover.skim..=mover.flush).contains(&plane.height(place))
        && plane.clearance(mover) > -mover.skim
        && mover.motion.reject_from_normalized(plane.normal).dot(normal) < -STILL
}

/// Whether any triangle that touches a point of the one at `index` rises from it along `normal`.
/// If so, the shape is nearer to some other point, and this one is not a ridge's or a peak's.
fn rises(facets: &[Facet], index: usize, point: Vec3, normal: Vec3, flush: f32) -> bool {
    let is_higher = |&corner: &Vec3| {
        let rise = (corner - point).dot(normal) - 3.0 * flush;
        rise > 0.0 && rise * rise > RISE * RISE * corner.distance_squared(point)
    };
    let rises = |&Facet { corners: [a, b, c], .. }: &Facet| {
        let (low, high) = (a.min(b).min(c) - 2.0 * flush, a.max(b).max(c) + 2.0 * flush);
        (low.cmple(point) & point.cmple(high)).all()
            && [a, b, c].iter().any(is_higher)
            && triangle::nearest([a, b, c], point).distance_squared(point) <= 4.0 * flush * flush
    };
    // Neighbours are mostly near in the list too.
    let (before, after) = facets.split_at(index);
    (0..before.len().max(after.len())).any(|step| {
        after.get(step).is_some_and(rises)
            || before.len().checked_sub(step + 1).is_some_and(|at| rises(&before[at]))
    })
}
