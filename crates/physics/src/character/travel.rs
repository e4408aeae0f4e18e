//! The order of a move.

use windback_math::DVec3;

use super::ground::{Ground, SHEER};
use super::memory::{Memory, Seat};
use super::mover::Mover;
use super::push::Push;
use crate::BodyId;

/// The most spells of walking and flying in one move.
const MOST_SPELLS: usize = 6;
/// A pushed body that has less than this share of the character's speed has not yielded.
const YIELDING: f64 = 0.05;

pub(super) struct Outcome {
    pub(super) velocity: DVec3,
    pub(super) is_stuck: bool,
    pub(super) pushes: Vec<Push>,
    pub(super) memory: Memory,
}

impl Mover<'_> {
    pub(super) fn travel(
        &mut self,
        id: BodyId,
        memory: Option<&Memory>,
        wish: DVec3,
        dt: f64,
    ) -> Outcome {
        let was_airborne = memory.is_some_and(|memory| memory.is_airborne);
        self.gather(if was_airborne { wish } else { self.flat(wish) } * dt, was_airborne);
        let is_stuck = self.escape();
        let support = self.first_support(memory);
        // The ground that the velocity is relative to.
        let frame = support.filter(|_| !was_airborne);
        let frame_velocity = frame.map_or(DVec3::ZERO, |ground| self.velocity_of(&ground.contact));
        self.ground = support
            .filter(|ground| !self.rises(wish + frame_velocity, self.velocity_of(&ground.contact)));
        self.slip = memory.map_or(0.0, |memory| memory.slip);
        self.unyielding = memory.and_then(|memory| self.resisted(memory, wish, frame_velocity));

        let mut velocity = self.go(wish, dt, frame.as_ref());
        let mut pushes = self.push_hits(wish, &mut velocity, frame_velocity, dt);
        let bodies = &self.world.bodies;
        let pushed = pushes.first().map(|push| (bodies.id(push.slot), push.force.normalize()));

        let mut seat = self.ground.or(frame).map(|Ground { contact, .. }| {
            let origin = self.nearby.origin;
            Seat::new(
                bodies,
                bodies.id(contact.slot),
                origin + self.position,
                origin + contact.point,
            )
        });
        match (self.ground, &mut seat) {
            (None, _) => velocity += frame_velocity,
            (Some(Ground { contact, .. }), Some(seat)) if frame.is_none() => {
                velocity -= self.flat(self.velocity_of(&contact));
                seat.landing = Some(contact.normal);
            }
            _ => {}
        }

        let old_ground = memory.and_then(|memory| memory.seat).map(|seat| seat.body);
        let is_same_ground = old_ground == seat.map(|seat| seat.body);
        let mut rise = memory.and_then(|memory| memory.rise).filter(|_| is_same_ground);
        pushes.extend(self.weigh(&mut rise, dt));

        let (character, is_airborne) = (self.character, self.ground.is_none());
        let is_slipping = self.hits.iter().any(|hit| hit.normal.dot(self.up) >= SHEER);
        let slip = if is_airborne && is_slipping { -velocity.dot(self.up) } else { 0.0 };
        let memory = Memory { id, character, seat, is_airborne, slip, pushed, rise };
        Outcome { velocity, is_stuck, pushes, memory }
    }

    /// Gathers all that a move is likely to meet.
    fn gather(&mut self, motion: DVec3, is_airborne: bool) {
        let snap = f64::from(self.character.snap_distance) + f64::from(self.character.skin);
        let below = if is_airborne { DVec3::ZERO } else { self.up * -snap };
        let slope = self.up.abs() * motion.length().min(self.nearby.figure.girth);
        let (min, max) = (motion.min(DVec3::ZERO), motion.max(DVec3::ZERO));
        self.nearby
            .gather(min + below.min(DVec3::ZERO) - slope, max + below.max(DVec3::ZERO) + slope);
    }

    /// What it stands on before it moves.
    fn first_support(&mut self, memory: Option<&Memory>) -> Option<Ground> {
        self.support().or_else(|| {
            // Its ground may have tilted, or its up or its shape may have changed.
            let seat = memory.filter(|memory| !memory.is_airborne)?.seat?;
            if !seat.holds(&self.world.bodies, self.nearby.origin, self.character.skin) {
                return None;
            }
            let reach = f64::from(self.character.snap_distance) + f64::from(self.character.skin);
            self.settle(reach, 0.0)
        })
    }

    /// The slot of the body that it last pushed, if that has not got going.
    fn resisted(&self, memory: &Memory, wish: DVec3, frame_velocity: DVec3) -> Option<usize> {
        let (body, direction) = memory.pushed?;
        let slot = self.world.bodies.slot(body).ok()?;
        let velocity = self.world.bodies.rigids[slot].velocity.as_dvec3() - frame_velocity;
        (velocity.dot(direction) < YIELDING * wish.dot(direction)).then_some(slot)
    }

    /// Walks and flies by turns. Gives what is left of the velocity.
    fn go(&mut self, mut velocity: DVec3, mut time: f64, frame: Option<&Ground>) -> DVec3 {
        let rise = velocity.dot(self.up);
        let fall = if rise < 0.0 { self.up * rise } else { DVec3::ZERO };
        for _ in 0..MOST_SPELLS {
            if self.ground.is_some() {
                (velocity, time) = self.walk(self.flat(velocity), time);
                velocity += if self.ground.is_none() { fall } else { DVec3::ZERO };
            } else {
                (velocity, time) = self.fly(velocity, time, frame);
            }
            if time == 0.0 {
                break;
            }
        }
        velocity
    }
}
