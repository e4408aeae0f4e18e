//! How joints wake bodies, and keep them awake.

use super::{Edge, Joints, WORLD};
use crate::bodies::Bodies;

impl Joints {
    /// Whether a body has a joint.
    pub(crate) fn holds(&self, body: u32) -> bool {
        self.of_body(body as usize).next().is_some()
    }

    /// Whether a joint has a motor that runs, or a kinematic body that is awake.
    pub(crate) fn drives(&self, edge: &Edge, bodies: &Bodies) -> bool {
        let moves = |&side: &u32| {
            ![WORLD, edge.body, edge.partner].contains(&side)
                && bodies.activity[side as usize].is_awake
        };
        let link = self.links[edge.slot as usize].as_ref();
        link.is_some_and(|link| link.sides.iter().any(moves) || link.plan.rows.has_running_motor())
    }

    /// Wakes what is joined to some bodies that have woken or been edited.
    pub(crate) fn rouse(&mut self, slots: &[u32], bodies: &mut Bodies) {
        for &slot in slots {
            for &[_, far, _] in self.ends.range([slot, 0, 0]..=[slot, u32::MAX, u32::MAX]) {
                wake_sides([far; 2], bodies);
            }
        }
    }

    /// To be called when bodies have fallen asleep.
    pub(crate) fn note_sleep(&mut self, bodies: &Bodies) {
        self.awake_are_stale |=
            self.graph.awake.iter().any(|it| bodies.is_asleep(it.body as usize));
    }

    /// To be called with the bodies that have woken.
    pub(crate) fn note_woken(&mut self, slots: &[u32]) {
        self.awake_are_stale = self.awake_are_stale || slots.iter().any(|&slot| self.holds(slot));
    }
}

/// Wakes those that a joint can move.
pub(super) fn wake_sides(sides: [u32; 2], bodies: &mut Bodies) {
    for side in sides.map(|side| side as usize) {
        if bodies.rigids.get(side).is_some_and(|rigid| rigid.inverse_mass > 0.0) {
            bodies.wake(side);
        }
    }
}
