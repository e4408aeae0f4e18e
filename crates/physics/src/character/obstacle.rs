//! One convex thing in a character's way, in its figure's round space.

use windback_math::DVec3;

use super::figure::{Figure, Probe, Stretch};
use super::triangle::{Nearest, Triangle, nearest_on_rod};
use crate::narrow::support::{Core, Cores, Vertex};
use crate::narrow::{Posed, epa, gjk};
use crate::shape::Convex;

/// Newton's method takes one advance to reach a face, and a few for an edge.
const MOST_ADVANCES: usize = 32;

pub(super) struct Obstacle<'a> {
    /// Its body's.
    pub(super) slot: usize,
    form: Form<'a>,
    /// The normal and offset of a plane that it lies behind: the last one found. Most paths of a
    /// move stay in front of it, and need no other test.
    plane: (DVec3, f64),
}

enum Form<'a> {
    Triangle(Triangle),
    /// A capsule or a ball, where space is not stretched.
    Rod {
        ends: [DVec3; 2],
        radius: f64,
    },
    Solid {
        core: Core<'a>,
        offset: DVec3,
        skin: f64,
    },
}

/// How a probe stands to an obstacle.
#[derive(Clone, Copy)]
pub(super) struct Separation {
    /// Negative for an overlap.
    pub(super) gap: f64,
    pub(super) nearest: Nearest,
}

impl<'a> Obstacle<'a> {
    /// A part of a body that is at `offset`, for a figure that is about `near`.
    #[inline]
    pub(super) fn new(
        slot: usize,
        part: &Posed<'a>,
        offset: DVec3,
        figure: &Figure,
        near: DVec3,
    ) -> Self {
        let (axes, middle) = (part.axes.as_dmat3(), offset + part.position.as_dvec3());
        let skin = f64::from(part.convex.skin());
        let rod = |half_height: f32| {
            let half = axes.y_axis * f64::from(half_height);
            (Form::Rod { ends: [middle - half, middle + half], radius: skin }, None)
        };
        let (form, plane) = match part.convex {
            Convex::Triangle(corners) => {
                let place = |at: usize| figure.round(axes * corners[at].as_dvec3() + middle);
                let triangle = Triangle::new([place(0), place(1), place(2)]);
                (Form::Triangle(triangle), triangle.facing(near))
            }
            Convex::Sphere { .. } if figure.stretch.is_none() => rod(0.0),
            Convex::Capsule { half_height, .. } if figure.stretch.is_none() => rod(half_height),
            _ => {
                let (core, stretch) = (Core::new(part), figure.stretch.as_ref());
                let half = DVec3::ZERO;
                let plane =
                    Pair { core: &core, offset, skin, stretch, center: near, half }.facing();
                (Form::Solid { core, offset, skin }, Some(plane))
            }
        };
        Self { slot, form, plane: plane.map_or((DVec3::ZERO, f64::INFINITY), plane_of) }
    }

    /// No more than the gap to a probe at `center`.
    #[inline]
    pub(super) fn least_gap(&self, probe: &Probe, center: DVec3) -> f64 {
        let (normal, offset) = self.plane;
        normal.dot(center) - offset - probe.reach(normal)
    }

    pub(super) fn separation(
        &mut self,
        figure: &Figure,
        probe: &Probe,
        center: DVec3,
    ) -> Separation {
        let nearest = match &self.form {
            Form::Triangle(triangle) => triangle.nearest(center, probe.half),
            Form::Rod { ends, radius } => {
                let Nearest { point, normal } = nearest_on_rod(*ends, center, probe.half);
                Nearest { point: point + normal * *radius, normal }
            }
            Form::Solid { core, offset, skin } => {
                let (stretch, half) = (figure.stretch.as_ref(), probe.half);
                Pair { core, offset: *offset, skin: *skin, stretch, center, half }.nearest()
            }
        };
        self.plane = plane_of(nearest);
        Separation { gap: self.least_gap(probe, center), nearest }
    }

    /// Where a path would sink deeper than `slop`, and deeper than it starts, if that is before
    /// `limit`.
    ///
    /// A face is sunk into before an edge that is flush with it, and a path along a face does not
    /// sink at all. So seams are never felt.
    #[inline]
    pub(super) fn cast(&mut self, figure: &Figure, path: &Path, limit: f64) -> Option<Stop> {
        let room = self.least_gap(&path.probe, path.from) + path.slop;
        let closing = -self.plane.0.dot(path.motion);
        if room < 0.0 {
            return self.advance(figure, path, 0.0, limit);
        }
        if room >= closing * limit {
            return None;
        }
        self.advance(figure, path, room / closing, limit)
    }

    /// Goes on with a cast from a time before which it does not sink.
    fn advance(&mut self, figure: &Figure, path: &Path, mut time: f64, limit: f64) -> Option<Stop> {
        let &Path { ref probe, from, motion, slop } = path;
        let mut here = self.separation(figure, probe, from + motion * time);
        let deepest = here.gap.min(-slop);
        // The gap is convex in time, so no advance overshoots.
        for advances in 0.. {
            let closing = -motion.dot(here.nearest.normal);
            if closing <= 0.0 || here.gap - closing * (limit - time) >= deepest - 1e-5 * slop {
                break;
            }
            if here.gap <= deepest + 1e-3 * slop || advances == MOST_ADVANCES {
                let free = if here.gap < 0.0 { time + here.gap / closing } else { time };
                let sinks = time + (here.gap - deepest) / closing;
                return Some(Stop { sinks, free: if free > 0.0 { free } else { 0.0 }, at: here });
            }
            time += (here.gap - deepest) / closing;
            here = self.separation(figure, probe, from + motion * time);
        }
        None
    }
}

/// Where an obstacle ends a path. Times are shares of the path.
pub(super) struct Stop {
    /// When it has sunk too deep.
    pub(super) sinks: f64,
    /// When it first touches, which is as far as it goes.
    pub(super) free: f64,
    pub(super) at: Separation,
}

/// A probe that moves in a line.
pub(super) struct Path {
    pub(super) probe: Probe,
    pub(super) from: DVec3,
    pub(super) motion: DVec3,
    pub(super) slop: f64,
}

#[inline]
fn plane_of(Nearest { point, normal }: Nearest) -> (DVec3, f64) {
    (normal, normal.dot(point))
}

/// A solid and a probe's segment.
struct Pair<'a> {
    core: &'a Core<'a>,
    offset: DVec3,
    skin: f64,
    stretch: Option<&'a Stretch>,
    center: DVec3,
    half: DVec3,
}

impl Pair<'_> {
    fn nearest(&self) -> Nearest {
        let closest = match gjk::closest(self, f64::INFINITY) {
            gjk::Outcome::Apart(closest) => closest,
            gjk::Outcome::Overlap(simplex) => epa::shallowest(self, &simplex),
            gjk::Outcome::Beyond(_) => unreachable!("nothing is beyond an infinite limit"),
        };
        self.on_skin(closest.on_a, closest.normal)
    }

    /// The plane that touches the solid and faces from its middle to the probe's.
    fn facing(&self) -> Nearest {
        let normal = self.centre().normalize_or(DVec3::Y);
        self.on_skin(self.farthest(-normal).on_a, normal)
    }

    fn on_skin(&self, on_core: DVec3, normal: DVec3) -> Nearest {
        // A stretched skin is no longer of one thickness, so is part of the core instead.
        let skin = if self.stretch.is_some() { 0.0 } else { self.skin };
        Nearest { point: on_core + normal * skin, normal }
    }
}

impl Cores for Pair<'_> {
    fn centre(&self) -> DVec3 {
        let middle = self.core.centre() + self.offset;
        self.center - self.stretch.map_or(middle, |stretch| stretch.to_round * middle)
    }

    #[inline]
    fn farthest(&self, direction: DVec3) -> Vertex {
        let on_a = match self.stretch {
            None => self.core.farthest(-direction) + self.offset,
            Some(Stretch { to_round, .. }) => {
                let direction = *to_round * -direction;
                let skin =
                    if self.skin > 0.0 { direction.normalize_or_zero() } else { DVec3::ZERO };
                *to_round * (self.core.farthest(direction) + self.offset + skin * self.skin)
            }
        };
        let end = self.half * 1f64.copysign(self.half.dot(direction));
        Vertex { point: self.center + end - on_a, on_a }
    }
}
