//! What a step does to characters: their ground carries them, and kinematic bodies shove them.
//!
//! It is done in the step and not in the next move, so a rider is never behind its platform,
//! whichever of the two the game moves first.

use windback_math::{Aabb, DVec3, Vec3};

use super::escape::{Rank, rank};
use super::figure::Figure;
use super::mover::Mover;
use super::{Seat, place_of, turned, velocity_at};
use crate::bodies::Rigid;
use crate::numeric::Rotation;
use crate::query::moved;
use crate::{BodyKind, Filter, PhysicsWorld};

/// A character on ground that may move in this step.
pub(crate) struct Ride {
    slot: usize,
    seat: Seat,
    /// Where the character was before the step.
    position: DVec3,
    /// How the ground was turned before the step.
    rotation: Rotation,
}

impl PhysicsWorld {
    /// Gives riders their ground's velocity, so that what rides beside them does not run into them.
    pub(crate) fn begin_rides(&mut self) -> Vec<Ride> {
        let bodies = &self.bodies;
        // A body that the game has set going by other means has ceased to be a character.
        self.characters.0.retain(|&slot, memory| {
            let slot = slot as usize;
            bodies.slot(memory.id).is_ok()
                && bodies.records[slot].kind() == Some(BodyKind::Kinematic)
                && !is_moving(&bodies.rigids[slot])
        });
        let rides = self.characters.0.iter().filter_map(|(&slot, memory)| {
            let (slot, seat) = (slot as usize, memory.seat?);
            let (position, ground) = (place_of(&bodies.rigids[slot]), seat.body.slot as usize);
            let under = &bodies.rigids[ground];
            let is_riding = (under.inverse_mass > 0.0 || is_moving(under))
                && seat.holds(bodies, position, memory.character.skin);
            is_riding.then(|| Ride {
                slot,
                seat,
                position,
                rotation: bodies.rigids[ground].rotation,
            })
        });
        let rides: Vec<Ride> = rides.collect();
        for ride in &rides {
            let ground = &self.bodies.rigids[ride.seat.body.slot as usize];
            let foot = ride.seat.foot(ride.rotation);
            let velocity = velocity_at(ground, ride.position + foot).as_vec3();
            // Ground that is too fast for this is set aside by the step.
            _ = self.store_velocity(ride.slot, velocity, Vec3::ZERO);
        }
        rides
    }

    /// Puts riders where their ground has taken them, and moves characters out of the way of
    /// kinematic bodies.
    pub(crate) fn end_rides(&mut self, rides: &[Ride], dt: f32) {
        if self.characters.0.is_empty() {
            return;
        }
        for ride in rides {
            _ = self.store_velocity(ride.slot, Vec3::ZERO, Vec3::ZERO);
            self.put_character(ride.slot, ride.position, self.bodies.rigids[ride.slot].rotation);
        }
        let mut carried = Vec::with_capacity(rides.len());
        for ride in rides {
            carried.extend(self.carry(ride).map(|motion| (ride.slot, motion)));
        }
        for shovers in self.shovers(dt).chunk_by(|a, b| a.0 == b.0) {
            let slot = shovers[0].0;
            let found = carried.binary_search_by_key(&slot, |&(slot, _)| slot);
            self.shove(shovers, found.map_or(DVec3::ZERO, |index| carried[index].1), dt);
        }
        for ride in rides {
            let position = place_of(&self.bodies.rigids[ride.slot]);
            if let Some(memory) = self.characters.0.get_mut(&(ride.slot as u32)) {
                let foot = position + ride.seat.foot(ride.rotation);
                memory.seat = Some(Seat::new(&self.bodies, ride.seat.body, position, foot));
            }
        }
    }

    fn mover(&self, slot: usize) -> Option<Mover<'_>> {
        let character = &self.characters.0.get(&(slot as u32))?.character;
        let (shape, rigid) = (self.bodies.solids[slot].shape.as_ref(), &self.bodies.rigids[slot]);
        let figure = Figure::new(shape, rigid.rotation, character.skin).ok()?;
        Some(Mover::new(self, slot, character, figure))
    }

    /// Returns how far the character went.
    fn carry(&mut self, ride: &Ride) -> Option<DVec3> {
        let (seat, ground) = (&ride.seat, &self.bodies.rigids[ride.seat.body.slot as usize]);
        let mut mover = self.mover(ride.slot)?;
        // The character stays upright, so takes only the part of the turn that is about its up.
        let (turn, up) = (ground.rotation.since(ride.rotation), mover.up.as_vec3());
        let (mut yaw, length) =
            Rotation::normalize(Rotation { xyz: up * turn.xyz.dot(up), w: turn.w }.to_quat());
        if length < 1e-3 || ground.rotation == ride.rotation {
            yaw = Rotation::IDENTITY;
        }
        let foot = place_of(ground) + turned(ground.rotation, seat.contact);
        let mut motion = foot - turned(yaw, seat.foot(ride.rotation)) - ride.position;
        if let Some(normal) = seat.landing {
            motion = normal * motion.dot(normal);
        }
        if mover.is_nothing(motion) && yaw == Rotation::IDENTITY {
            return None;
        }
        // Whatever else has moved has its turn later.
        let is_still = |slot: usize| !is_moving(&self.bodies.rigids[slot]);
        mover.shift(motion, &|slot, _| {
            slot != seat.body.slot as usize && rank(self, slot) >= Rank::Kinematic && is_still(slot)
        });
        let motion = mover.position;
        let rotation =
            Rotation::normalize((yaw * self.bodies.rigids[ride.slot].rotation).to_quat());
        self.put_character(ride.slot, ride.position + motion, rotation.0);
        Some(motion)
    }

    /// The slots of each character and each kinematic body that may have run into it, in order.
    fn shovers(&self, dt: f32) -> Vec<(usize, usize)> {
        let filter = Filter::default().with_statics(false).with_dynamics(false).with_sensors(true);
        let skin = self.characters.0.values().map(|it| it.character.skin).fold(0.0, f32::max);
        let mut pairs = Vec::new();
        for slot in self.bodies.moving.iter().map(|&slot| slot as usize) {
            let (rigid, collider) = (&self.bodies.rigids[slot], &self.bodies.solids[slot].collider);
            if rigid.inverse_mass > 0.0 || !is_moving(rigid) || collider.sensor {
                continue;
            }
            let Some(shape) = &self.bodies.solids[slot].shape else { continue };
            let now = moved(&shape.bounds(&rigid.rotation.to_matrix()), rigid.position);
            let back = rigid.velocity * -dt;
            let swing = (rigid.angular_velocity.length() * dt).min(2.0) * rigid.lever;
            let swept = now.union(&Aabb::new(now.min + back, now.max + back)).grown(swing + skin);
            self.for_each_in_box(&swept, &filter, |other, _| {
                if self.characters.contains(other)
                    && self.bodies.solids[other].collider.meets(collider)
                {
                    pairs.push((other, slot));
                }
            });
        }
        pairs.sort_unstable();
        pairs
    }

    /// Moves one character, which its ground has `carried` some way, clear of some bodies.
    fn shove(&mut self, shovers: &[(usize, usize)], carried: DVec3, dt: f32) {
        let slot = shovers[0].0;
        let Some(mut mover) = self.mover(slot) else { return };
        let ground = self.characters.0[&(slot as u32)].seat.map(|seat| seat.body.slot as usize);
        for &(_, shover) in shovers.iter().filter(|pair| Some(pair.1) != ground) {
            let at = mover.nearby.origin + mover.position;
            let came = velocity_at(&self.bodies.rigids[shover], at) * f64::from(dt) - carried;
            // A slow body only overlaps it a little. A fast one may have gone right through.
            if came.length() > 0.125 * mover.nearby.figure.girth
                && let Some((time, hit)) =
                    mover.nearby.sweep_against(mover.position + came, -came, &|it, _| it == shover)
            {
                let push = hit.normal * (came.dot(hit.normal) * (1.0 - time));
                mover.shift(push, &|it, _| it != shover && rank(self, it) >= Rank::Kinematic);
            }
        }
        mover.escape();
        if mover.position != DVec3::ZERO {
            let position = mover.nearby.origin + mover.position;
            self.put_character(slot, position, self.bodies.rigids[slot].rotation);
        }
    }
}

fn is_moving(rigid: &Rigid) -> bool {
    rigid.velocity != Vec3::ZERO || rigid.angular_velocity != Vec3::ZERO
}
