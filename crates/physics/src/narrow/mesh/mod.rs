//! A convex shape against a mesh, as against one surface and not a heap of triangles.
//!
//! [`faces`] finds where the shape's corners meet the triangles' planes. A plane that its lowest
//! corner meets hides every triangle that lies under it, which is all of a flat mesh. [`edges`]
//! collides the rest one by one, and drops each point that a neighbour rises from. Neighbours are
//! found by touch, so split vertices and T-junctions make no difference.
//!
//! All is worked out in the mesh's axes, about the convex shape's centre.

mod edges;
mod faces;

use windback_math::{Mat3, Vec3};

use self::faces::{Facet, Plane};
use super::boxes::GRAZE;
use super::parts::{Placed, reach};
use super::{Patch, Posed};
use crate::numeric::{max, min, to_local};
use crate::shape::Mesh;

/// Of a path within one step.
const MOST_LEGS: usize = 3;

/// The convex shape, and the distances that go with its size. All are in metres.
struct Mover<'a> {
    posed: Posed<'a>,
    skin: f32,
    /// In this step.
    motion: Vec3,
    margin: f32,
    /// From the centre to the farthest that it could touch.
    range: f32,
    /// Triangles this near touch, or lie in one plane.
    flush: f32,
    /// A strip this narrow is no overlap.
    graze: f32,
    /// It glides over an edge that stands no higher than this above its lowest point.
    skim: f32,
    /// A corner of its core that is farther behind a plane may have come round the edge.
    sink: f32,
}

/// A point of the convex shape's core, and how far it is from the mesh along a normal.
#[derive(Clone, Copy)]
struct Touch {
    /// Out of the mesh.
    normal: Vec3,
    on_core: Vec3,
    distance: f32,
    facet: u32,
}

/// The triangles near one convex shape.
#[derive(Default)]
pub(super) struct Ground {
    facets: Vec<Facet>,
    planes: Vec<Plane>,
    /// The planes that the shape's lowest points meet.
    floors: Vec<u32>,
    touches: Vec<Touch>,
    patch: Patch,
}

impl Ground {
    /// Gives each contact of `convex`, which moves by `motion` against the mesh, as the normal into
    /// the mesh, the point on its core and the point on the mesh.
    pub(super) fn collide(
        &mut self,
        convex: &Posed,
        mesh: &Mesh,
        placed: &Placed,
        motion: Vec3,
        margin: f32,
        mut found: impl FnMut(Vec3, Vec3, Vec3),
    ) {
        let centre = to_local(&placed.axes, convex.position - placed.position);
        let axes: Mat3 = placed.axes.transpose() * convex.axes;
        let (skin, size) = (convex.convex.skin(), convex.convex.size());
        let mut mover = Mover {
            posed: Posed { convex: convex.convex, axes, position: Vec3::ZERO },
            skin,
            motion: to_local(&placed.axes, motion),
            margin,
            range: size + margin,
            flush: max(min(1e-4, 2e-3 * size), 4.0 * f32::EPSILON * centre.abs().max_element()),
            graze: min(GRAZE, 0.01 * size),
            skim: min(2.0 * GRAZE, 0.02 * size),
            sink: min(0.01, 0.1 * size),
        };
        // A fast shape goes on along what it strikes, and may strike more in the same step.
        let mut start = Vec3::ZERO;
        for leg in 0..MOST_LEGS {
            self.search(&mover, mesh, centre + start);
            let mut strike = (1.0, Vec3::ZERO);
            for touch in &self.touches {
                let distance = touch.distance - start.dot(touch.normal);
                if leg == 0 || distance > skin {
                    let on_a = convex.position + placed.axes * touch.on_core;
                    let normal = placed.axes * -touch.normal;
                    found(normal, on_a, on_a + normal * distance);
                }
                let (closing, gap) =
                    (-mover.motion.dot(touch.normal), max(touch.distance - skin, 0.0));
                if closing > gap + mover.sink && gap < closing * strike.0 {
                    strike = (gap / closing, touch.normal);
                }
            }
            start += mover.motion * strike.0;
            mover.motion = (mover.motion * (1.0 - strike.0)).reject_from_normalized(strike.1);
            if mover.motion.length_squared() < 0.25 * size * size {
                break;
            }
        }
    }

    /// Fills `touches`, for the shape at `centre`.
    fn search(&mut self, mover: &Mover, mesh: &Mesh, centre: Vec3) {
        self.facets.clear();
        self.planes.clear();
        self.floors.clear();
        self.touches.clear();
        if let Some((normal, depth)) = mesh.burial(centre) {
            self.planes.push(Plane::new(mover, normal, depth));
            return self.lift(mover, 0);
        }
        let Posed { convex, axes, .. } = &mover.posed;
        let around = reach(convex.bounds(axes), centre, mover.motion, mover.margin);
        mesh.visit(around, |_, [a, b, c]| self.admit(mover, [a - centre, b - centre, c - centre]));
        self.meet_faces(mover);
        self.hide(mover);
        self.meet_edges(mover);
    }

    /// Takes a plane to have no end, which pushes out a shape that is deep in the mesh.
    fn lift(&mut self, mover: &Mover, plane: u32) {
        let plane = &self.planes[plane as usize];
        // Edges that have cut into it would hold it fast.
        self.touches.retain(|touch| {
            touch.normal.dot(plane.normal) > 0.5
                || touch.distance >= mover.skin
                || self.facets[touch.facet as usize].bears
        });
        let touches = plane.spots().map(|spot| plane.touch(spot, u32::MAX));
        self.touches.extend(touches.filter(|touch| touch.distance <= mover.skin + mover.margin));
    }
}
