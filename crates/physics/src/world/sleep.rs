//! When islands fall asleep, and what wakes them.
//!
//! No sleeping dynamic body has a manifold or a joint with a body that is awake: whatever would
//! give it one wakes it first.

use windback_math::Vec3;

use super::PhysicsWorld;
use crate::bodies::{Bodies, CALM_ENOUGH, Rigid};
use crate::{BodyId, Error};

/// Islands are looked for once in this many steps, which makes their cost next to nothing.
const STEPS_A_LOOK: u32 = 16;
/// In metres a second: an island that nothing holds drifts on unless it is slower than this.
const ADRIFT: f32 = 1e-4;
/// The marks of islands, of which each takes its highest. Those that drift or are restless stay awake.
const DRIFTING: u8 = 1;
const HELD: u8 = 2;
const RESTLESS: u8 = 3;

impl PhysicsWorld {
    /// Wakes a body and its island. Anything that could move it does so already.
    pub fn wake(&mut self, id: BodyId) -> Result<(), Error> {
        self.bodies.wake(self.bodies.slot(id)?);
        Ok(())
    }

    /// Wakes the sleeping bodies that `wanted` picks.
    pub(super) fn wake_all(&mut self, wanted: impl Fn(&Rigid) -> bool) {
        for slot in 0..self.bodies.rigids.len() {
            if self.bodies.is_asleep(slot) && wanted(&self.bodies.rigids[slot]) {
                self.bodies.wake(slot);
            }
        }
    }

    /// Brings back the pairs and joints of the bodies that have woken and of the `edited`, and wakes
    /// what those hold. Returns all that have woken, in no order.
    pub(super) fn rouse(&mut self, mut edited: Vec<u32>) -> Vec<u32> {
        let Self { bodies, contacts, joints, .. } = self;
        let mut all = Vec::new();
        while !(edited.is_empty() && bodies.woken.is_empty()) {
            all.extend_from_slice(&bodies.woken);
            edited.append(&mut bodies.woken);
            joints.rouse(&edited, bodies);
            contacts.revive(&edited, bodies);
            edited.clear();
        }
        joints.note_woken(&all);
        bodies.tidy();
        if !all.is_empty() {
            // Nothing has moved yet, and a body that is noted twice counts once.
            self.sensors.begin_step(&self.bodies);
        }
        all
    }

    /// Ends a step by putting to sleep the islands that have been calm for long enough.
    pub(super) fn lull(&mut self) {
        self.steps_since_look = (self.steps_since_look + 1) % STEPS_A_LOOK;
        if self.steps_since_look > 0 {
            return;
        }
        if self.settings.sleep && self.stop_calm_islands() {
            self.contacts.park_all(&self.bodies);
            self.joints.note_sleep(&self.bodies);
        }
        self.contacts.drop_empty_blocks();
    }

    /// Returns whether there were any.
    fn stop_calm_islands(&mut self) -> bool {
        let Self { bodies, contacts, joints, solver, .. } = self;
        let mut ready: Vec<u32> = bodies.moving.clone();
        let mut any_stopped = false;
        ready.retain(|&slot| {
            let is_ready = is_ready(bodies, slot as usize);
            let rigid = &bodies.rigids[slot as usize];
            if is_ready && rigid.inverse_mass == 0.0 {
                bodies.put_to_sleep(&[slot]);
                any_stopped = true;
                return false;
            }
            is_ready && (rigid.manifolds > 0.0 || rigid.unrest() < ADRIFT || joints.holds(slot))
        });
        if ready.is_empty() {
            return any_stopped;
        }

        let islands = &mut solver.0.islands;
        islands.find(bodies, &contacts.blocks, &joints.graph.awake);
        let mut calm = ready.iter().peekable();
        for slot in bodies.moving.iter().filter(|slot| calm.next_if_eq(slot).is_none()) {
            islands.raise(*slot, RESTLESS);
        }
        for &slot in ready.iter().filter(|&&slot| bodies.rigids[slot as usize].unrest() >= ADRIFT) {
            islands.raise(slot, DRIFTING);
        }
        for pair in contacts.blocks.iter().flat_map(|block| &block.near) {
            if !pair.b_is_dynamic {
                let is_carried = bodies.activity[pair.b as usize].is_awake;
                islands.raise(pair.a, if is_carried { RESTLESS } else { HELD });
            }
        }
        for edge in &joints.graph.awake {
            if joints.drives(edge, bodies) {
                islands.raise(edge.body, RESTLESS);
            } else if edge.partner == edge.body {
                islands.raise(edge.body, HELD);
            }
        }
        let marks = islands.spread(&ready);
        ready.retain(|&slot| !matches!(marks[slot as usize], DRIFTING | RESTLESS));
        let mut sorted: Vec<_> = ready.iter().map(|&slot| (islands.first(slot), slot)).collect();
        sorted.sort_unstable();
        for island in sorted.chunk_by(|a, b| a.0 == b.0) {
            ready.clear();
            ready.extend(island.iter().map(|&(_, slot)| slot));
            bodies.put_to_sleep(&ready);
        }
        any_stopped || !sorted.is_empty()
    }
}

/// Whether a body would sleep if it were alone.
fn is_ready(bodies: &Bodies, slot: usize) -> bool {
    let (activity, rigid) = (&bodies.activity[slot], &bodies.rigids[slot]);
    let is_calm = if rigid.inverse_mass > 0.0 {
        // `calm` is from before this step, which may have brought a blow.
        activity.calm >= CALM_ENOUGH && rigid.is_slow() && rigid.travel <= rigid.margin() + ADRIFT
    } else {
        (rigid.velocity, rigid.angular_velocity, rigid.travel) == (Vec3::ZERO, Vec3::ZERO, 0.0)
    };
    activity.is_awake && is_calm && bodies.records[slot].body.is_some_and(|body| body.can_sleep)
}
