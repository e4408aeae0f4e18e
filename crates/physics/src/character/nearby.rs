//! What is around a character, gathered once for all the sweeps of a move.
//!
//! Positions here are `f64`, in world axes, from where the character began the move.

use windback_math::{Aabb, DVec3, Vec3};

use super::figure::{Figure, Probe};
use super::obstacle::{Obstacle, Path, Separation};
use super::place_of;
use crate::{Filter, PhysicsWorld};

/// Where the figure touches, or nearly touches, a body.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub(super) slot: usize,
    /// On the body.
    pub(super) point: DVec3,
    /// Of unit length, towards the figure.
    pub(super) normal: DVec3,
    /// Along the normal; negative for an overlap.
    pub(super) gap: f64,
}

pub(super) struct Nearby<'a> {
    world: &'a PhysicsWorld,
    /// The character's.
    slot: usize,
    pub(super) origin: DVec3,
    pub(super) figure: Figure,
    /// How far the figure may sink into things, as if it only touched them.
    pub(super) slop: f64,
    /// The least and greatest corners of the box that `obstacles` covers.
    region: (DVec3, DVec3),
    /// Their order decides ties, so begins as that of their bodies' slots. What was last touched
    /// goes to the front, where it cuts short the search of the others.
    obstacles: Vec<Obstacle<'a>>,
}

impl<'a> Nearby<'a> {
    pub(super) fn new(world: &'a PhysicsWorld, slot: usize, figure: Figure, slop: f64) -> Self {
        let origin = place_of(&world.bodies.rigids[slot]);
        let region = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        Self { world, slot, origin, figure, slop, region, obstacles: Vec::with_capacity(24) }
    }

    /// Gathers what the figure may meet with its centre anywhere in a box.
    pub(super) fn gather(&mut self, min: DVec3, max: DVec3) {
        let near = self.figure.round((min + max) * 0.5);
        let room = self.figure.half_bounds + 0.125 * self.figure.girth + 100.0 * self.slop;
        let (min, max) = (min - room, max + room);
        self.region = (min, max);
        self.obstacles.clear();
        // The box as seen from a point, no smaller for being in `f32`.
        let from = |point: DVec3| {
            let rounding = (min - point).abs().max((max - point).abs()) * f64::from(f32::EPSILON);
            Aabb::new((min - point - rounding).as_vec3(), (max - point + rounding).as_vec3())
        };

        let bodies = &self.world.bodies;
        let collider = &bodies.solids[self.slot].collider;
        let filter = Filter::default().with_excluded(bodies.id(self.slot));
        let mut is_sorted = true;
        self.world.for_each_in_box(&from(-self.origin), &filter, |slot, shape| {
            if !collider.meets(&bodies.solids[slot].collider) {
                return;
            }
            is_sorted &= self.obstacles.last().is_none_or(|last| last.slot < slot);
            let rigid = &bodies.rigids[slot];
            let offset = place_of(rigid) - self.origin;
            shape.visit_parts(&rigid.rotation.to_matrix(), Vec3::ZERO, &from(offset), |_, part| {
                self.obstacles.push(Obstacle::new(slot, &part, offset, &self.figure, near));
            });
        });
        if !is_sorted {
            self.obstacles.sort_by_key(|obstacle| obstacle.slot);
        }
    }

    /// Makes sure that the obstacles cover a box of some size that goes between two points.
    #[inline]
    fn cover(&mut self, from: DVec3, to: DVec3, half_size: DVec3) {
        let (min, max) = (from.min(to), from.max(to));
        if (min - half_size).cmplt(self.region.0).any()
            | (max + half_size).cmpgt(self.region.1).any()
        {
            // The next sweep starts near this one, and likely goes no farther than a step.
            self.gather(min - self.figure.girth, max + self.figure.girth);
        }
    }

    /// Adds to `contacts` all that is within `margin` of the figure at `position`.
    pub(super) fn contacts(&mut self, position: DVec3, margin: f64, contacts: &mut Vec<Contact>) {
        self.cover(position, position, self.figure.half_bounds + margin);
        let (figure, center) = (&self.figure, self.figure.round(position));
        let mut touched = 0;
        for (index, obstacle) in self.obstacles.iter_mut().enumerate() {
            if obstacle.least_gap(&figure.probe, center) <= margin {
                let separation = obstacle.separation(figure, &figure.probe, center);
                if separation.gap <= margin {
                    contacts.push(contact(figure, obstacle.slot, separation));
                    touched = index;
                }
            }
        }
        if touched > 0 {
            self.obstacles.swap(0, touched);
        }
    }

    /// The share of a motion that is free for the figure, and what stops it.
    pub(super) fn sweep(&mut self, from: DVec3, motion: DVec3) -> Option<(f64, Contact)> {
        self.cover(from, from + motion, self.figure.half_bounds);
        self.cast(self.figure.probe, from, motion, None)
    }

    /// The same, for the obstacles that `blocks`, given their slots and their gaps at the start.
    pub(super) fn sweep_against(
        &mut self,
        from: DVec3,
        motion: DVec3,
        blocks: &dyn Fn(usize, f64) -> bool,
    ) -> Option<(f64, Contact)> {
        self.cover(from, from + motion, self.figure.half_bounds);
        self.cast(self.figure.probe, from, motion, Some(blocks))
    }

    /// Like a sweep, for a ball so small that it is as good as a ray but slips through no crack.
    pub(super) fn feel(&mut self, from: DVec3, motion: DVec3) -> Option<(f64, Contact)> {
        self.cover(from, from + motion, DVec3::splat(4.0 * self.slop));
        self.cast(Probe::ball(4.0 * self.slop), from, motion, None)
    }

    /// Like a sweep, for a ball of the round space.
    pub(super) fn sweep_ball(
        &mut self,
        radius: f64,
        from: DVec3,
        motion: DVec3,
        blocks: &dyn Fn(usize, f64) -> bool,
    ) -> Option<(f64, Contact)> {
        self.cover(from, from + motion, DVec3::splat(radius));
        self.cast(Probe::ball(radius), from, motion, Some(blocks))
    }

    fn cast(
        &mut self,
        probe: Probe,
        from: DVec3,
        motion: DVec3,
        blocks: Option<&dyn Fn(usize, f64) -> bool>,
    ) -> Option<(f64, Contact)> {
        let (figure, slop) = (&self.figure, self.slop);
        let path = Path { probe, from: figure.round(from), motion: figure.round(motion), slop };
        let (mut limit, mut first) = (1.0, None);
        for (index, obstacle) in self.obstacles.iter_mut().enumerate() {
            if let Some(stop) = obstacle.cast(figure, &path, limit)
                && blocks.is_none_or(|blocks| {
                    blocks(obstacle.slot, obstacle.separation(figure, &probe, path.from).gap)
                })
            {
                (limit, first) = (stop.sinks, Some((index, stop)));
            }
        }
        let (index, stop) = first?;
        if index > 0 {
            self.obstacles.swap(0, index);
        }
        Some((stop.free, contact(figure, self.obstacles[0].slot, stop.at)))
    }
}

#[inline]
fn contact(figure: &Figure, slot: usize, Separation { gap, nearest }: Separation) -> Contact {
    let Some(stretch) = &figure.stretch else {
        return Contact { slot, point: nearest.point, normal: nearest.normal, gap };
    };
    let normal = stretch.to_round * nearest.normal;
    let shrink = 1.0 / normal.length();
    let point = stretch.to_world * nearest.point;
    Contact { slot, point, normal: normal * shrink, gap: gap * shrink }
}
