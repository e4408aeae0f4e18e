//! Getting out of things that overlap a character.

use windback_math::DVec3;

use super::mover::Mover;
use super::nearby::Contact;
use super::planes::{Plane, nearest, slide};
use crate::{BodyKind, PhysicsWorld};

const MOST_PUSHES: usize = 16;
/// A way out of several shallow overlaps at once may be this many times as long as they are deep.
const LEVERAGE: f64 = 8.0;

/// Which overlap is put up with when there is no room: nothing pushes a character into a body of
/// a higher rank.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Dynamic,
    Character,
    Kinematic,
    Static,
}

pub(super) fn rank(world: &PhysicsWorld, slot: usize) -> Rank {
    match world.bodies.records[slot].kind() {
        None => Rank::Static,
        Some(BodyKind::Dynamic) => Rank::Dynamic,
        Some(BodyKind::Kinematic) if world.characters.contains(slot) => Rank::Character,
        Some(BodyKind::Kinematic) => Rank::Kinematic,
    }
}

impl Mover<'_> {
    /// Leaves whatever overlaps it, and looks around. Returns whether it is stuck.
    pub(super) fn escape(&mut self) -> bool {
        self.look_around();
        for _ in 0..MOST_PUSHES {
            let Some(worst) = self.worst_overlap() else { return false };
            let start = self.position;
            self.push_out(&worst);
            if self.is_slight((self.position - start) * 4.0) {
                self.position = start;
                break;
            }
            self.look_around();
        }
        if self.is_stuck() {
            self.surface();
        }
        self.is_stuck()
    }

    fn is_stuck(&self) -> bool {
        self.contacts.iter().any(|contact| {
            contact.gap < -f64::from(self.character.skin)
                && rank(self.world, contact.slot) >= Rank::Kinematic
        })
    }

    /// Whether it is for the character to end an overlap.
    fn must_leave(&self, contact: &Contact) -> bool {
        contact.gap < -0.5 * self.nearby.slop
            && match rank(self.world, contact.slot) {
                // Bodies rest against its shape, inside the skin, and the solver keeps them out.
                // It rises only out of the one that it stands on.
                Rank::Dynamic => {
                    let is_flatter =
                        |it: &Contact| (it.normal - contact.normal).dot(self.up) > 1e-3;
                    self.is_walkable(contact.normal) && !self.contacts.iter().any(is_flatter)
                }
                // The other's skin may be thinner.
                Rank::Character => contact.gap < -f64::from(self.character.skin),
                Rank::Kinematic | Rank::Static => true,
            }
    }

    /// Of the highest rank, the deepest; but a floor before all else, so that it can still walk.
    fn worst_overlap(&self) -> Option<Contact> {
        let key = |it: &Contact| (rank(self.world, it.slot), self.is_walkable(it.normal), -it.gap);
        let overlaps = self.contacts.iter().copied().filter(|contact| self.must_leave(contact));
        overlaps.reduce(|a, b| if key(&b) > key(&a) { b } else { a })
    }

    fn push_out(&mut self, worst: &Contact) {
        let (world, figure) = (self.world, self.nearby.figure);
        let least = rank(world, worst.slot);
        let peers = self.contacts.iter().filter(|contact| rank(world, contact.slot) >= least);
        let depth = peers.clone().fold(0.0, |depth: f64, contact| depth.max(-contact.gap));
        // The normals of deep overlaps with neighbouring triangles point every way.
        let planes = peers.clone().map(|it| Plane { normal: it.normal, least: -it.gap });
        let together = nearest(DVec3::ZERO, planes)
            .filter(|push| depth < 0.25 * figure.girth && push.length() <= LEVERAGE * depth);
        let shallow = -2.0 * self.nearby.slop;
        let push = together.unwrap_or_else(|| {
            let others = peers.filter(|it| it.gap > shallow && !self.must_leave(it));
            slide(worst.normal * -worst.gap, others.map(|contact| contact.normal))
        });

        // It enters nothing new, and its middle goes through nothing at all.
        let is_new = |slot: usize, gap: f64| gap > shallow && rank(world, slot) >= least;
        let is_peer = |slot: usize, _| rank(world, slot) >= least;
        let hits = [
            self.nearby.sweep_against(self.position, push, &is_new),
            self.nearby.sweep_ball(0.125 * figure.probe.radius, self.position, push, &is_peer),
        ];
        let free =
            hits.iter().flatten().fold(1.0, |free, it| if it.0 < free { it.0 } else { free });
        self.position += push * free;
    }

    /// If it is buried in solids that each push it into another, rises to the first free place.
    fn surface(&mut self) {
        let (start, figure, slop) = (self.position, self.nearby.figure, self.nearby.slop);
        let rise = self.up * (0.25 * figure.half_height);
        if self.contacts.iter().all(|contact| contact.gap > -figure.girth) {
            return;
        }
        // Its middle may leave what it is in, but enters nothing.
        let hit =
            self.nearby.sweep_ball(4.0 * slop, start, rise * 16.0, &|_, gap| gap > 4.0 * slop);
        for step in 1..=hit.map_or(16, |(time, _)| (time * 16.0) as u32) {
            self.position = start + rise * f64::from(step);
            self.look_around();
            if !self.is_stuck() {
                return;
            }
        }
        self.position = start;
        self.look_around();
    }
}
