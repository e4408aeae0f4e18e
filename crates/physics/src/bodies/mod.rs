//! The bodies of a world, in columns indexed by slot.

mod calm;
mod id;
mod pose;
mod sleep;
mod state;

use std::num::NonZeroU32;

use windback_math::Vec3;

pub(crate) use self::calm::CALM_ENOUGH;
pub use self::id::BodyId;
pub(crate) use self::pose::{MassFrame, Pose};
use self::sleep::Rest;
pub use self::state::BodyState;
pub(crate) use self::state::Rigid;
use crate::error::{Error, check};
use crate::numeric::max;
use crate::world::{CopyOnWrite, clone_by_field};
use crate::{Body, BodyKind, Collider, Shape};

/// The mass and moment of inertia of a body with no collider: those of a ball 1 m across.
const SHAPELESS: (f32, f32) = (1.0, 0.1);
/// The square root of the greatest ratio between the moments of a body whose angles are held. The
/// torque that a joint passes along a thinner rod would spin it up about its length, without end.
const MOST_SLENDER: f32 = 10.0;
/// The least lever of a body with locks. Two bodies with none take a kernel that knows no locks.
const LEAST_LOCKED_LEVER: f32 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Simulated,
    SetAside,
    /// The slot keeps its handle and user data until the next step has told of the removal.
    Removed,
}

/// Who a body is and how it was asked to move.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub(crate) generation: NonZeroU32,
    pub(crate) presence: Presence,
    pub(crate) user_data: u64,
    /// The velocities here are stale: `Rigid` has the real ones.
    pub(crate) body: Option<Body>,
    /// A joint holds an angle of it, so `MOST_SLENDER` applies.
    pub(crate) is_steadied: bool,
}

impl Record {
    /// How it moves now, if it does.
    pub(crate) fn kind(&self) -> Option<BodyKind> {
        self.body.filter(|_| self.presence == Presence::Simulated).map(|body| body.kind)
    }
}

/// What a body collides as.
#[derive(Clone, Debug, Default)]
pub(crate) struct Solid {
    pub(crate) shape: Option<Shape>,
    pub(crate) collider: Collider,
}

impl Solid {
    #[inline]
    pub(crate) fn mass_frame(&self) -> MassFrame {
        self.shape.as_ref().and_then(Shape::mass_frame)
    }
}

/// What has happened to a body since its pairs were last looked at. Later ones include earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    #[default]
    None,
    /// It has new bounds in the broad phase.
    Bounds,
    /// Its pose, shape or surface was set: its manifolds are stale.
    Edited,
    /// It came, went or changed kind: its pairs are void.
    Replaced,
}

/// The little that every pair reads of its bodies in every step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    /// How far any point of it may have gone in the last step.
    pub(crate) travel: f32,
    /// How far any point of it may go in this step.
    pub(crate) reach: f32,
    /// The part of `reach` that comes from spin and forces.
    pub(crate) swing: f32,
    /// How far it can go before its bounds in the broad phase need a look.
    pub(crate) room: f32,
    /// For how long it has been slow, in seconds.
    pub(crate) calm: f32,
    pub(crate) change: Change,
    /// It is dynamic or kinematic, and not asleep.
    pub(crate) is_awake: bool,
    /// It needs new bounds.
    pub(crate) cramped: bool,
    /// This step would carry it past all limits.
    pub(crate) failed: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub(crate) records: CopyOnWrite<Vec<Record>>,
    pub(crate) solids: CopyOnWrite<Vec<Solid>>,
    pub(crate) rigids: Vec<Rigid>,
    pub(crate) activity: Vec<Activity>,
    rests: Vec<Rest>,
    /// After `tidy`, the slots that are awake, ascending. Until the next, it keeps those that stop,
    /// and those that start come last.
    pub(crate) moving: Vec<u32>,
    is_untidy: bool,
    /// The slots that have woken, and whose pairs and joints still sleep.
    pub(crate) woken: Vec<u32>,
    /// The slots whose `change` is not `None`.
    pub(crate) changed: Vec<u32>,
    /// Some collider has had a static friction.
    pub(crate) may_stick: bool,
    free: Vec<u32>,
    count: usize,
}

clone_by_field!(Bodies {
    records,
    solids,
    rigids,
    activity,
    rests,
    moving,
    is_untidy,
    woken,
    changed,
    may_stick,
    free,
    count
});

impl Bodies {
    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn slot(&self, id: BodyId) -> Result<usize, Error> {
        let named = |record: &&Record| {
            record.generation == id.generation && record.presence != Presence::Removed
        };
        let slot = id.slot as usize;
        self.records.get(slot).filter(named).map(|_| slot).ok_or(Error::StaleBody(id))
    }

    pub(crate) fn id(&self, slot: usize) -> BodyId {
        BodyId { slot: slot as u32, generation: self.records[slot].generation }
    }

    /// The pose that users see: its shape's.
    #[inline]
    pub(crate) fn pose(&self, slot: usize) -> Pose {
        self.rigids[slot].pose().of_shape(self.solids[slot].mass_frame())
    }

    /// Sets the pose of its shape.
    pub(crate) fn place(&mut self, slot: usize, pose: Pose) {
        self.rigids[slot].set_pose(pose.of_mass(self.solids[slot].mass_frame()));
    }

    #[inline]
    pub(crate) fn state(&self, slot: usize) -> BodyState {
        let (rigid, pose) = (&self.rigids[slot], self.pose(slot));
        BodyState {
            id: self.id(slot),
            user_data: self.records[slot].user_data,
            position: pose.position,
            rotation: pose.rotation.to_quat(),
            velocity: rigid.velocity,
            angular_velocity: rigid.angular_velocity,
            sleeping: self.is_asleep(slot),
        }
    }

    /// Takes a slot for a static body with no shape, at the origin.
    pub(crate) fn insert(&mut self, user_data: u64) -> usize {
        let presence = Presence::Simulated;
        let record = Record {
            generation: NonZeroU32::MIN,
            presence,
            user_data,
            body: None,
            is_steadied: false,
        };
        self.count += 1;
        let Some(slot) = self.free.pop().map(|slot| slot as usize) else {
            self.records.push(record);
            self.solids.push(Solid::default());
            self.rigids.push(Rigid::STILL);
            self.activity.push(Activity::default());
            self.rests.push(Rest::default());
            return self.records.len() - 1;
        };
        let generation = self.records[slot].generation.saturating_add(1);
        self.records[slot] = Record { generation, ..record };
        self.solids[slot] = Solid::default();
        self.rigids[slot] = Rigid::STILL;
        slot
    }

    pub(crate) fn set_presence(&mut self, slot: usize, presence: Presence) {
        self.records[slot].presence = presence;
        self.count -= usize::from(presence == Presence::Removed);
        self.mark(slot, Change::Replaced);
        self.derive(slot);
    }

    /// Notes a change for the next step. An edit wakes the body.
    pub(crate) fn mark(&mut self, slot: usize, change: Change) {
        if change >= Change::Edited {
            self.wake(slot);
        }
        let activity = &mut self.activity[slot];
        if activity.change == Change::None {
            self.changed.push(slot as u32);
        }
        activity.change = activity.change.max(change);
    }

    /// Forgets the changes that the pairs have now seen, and frees the slots of removed bodies.
    pub(crate) fn clear_changes(&mut self) {
        for slot in self.changed.drain(..) {
            let activity = &mut self.activity[slot as usize];
            if std::mem::take(&mut activity.change) == Change::Replaced {
                let record = &self.records[slot as usize];
                if record.presence == Presence::Removed && record.generation < NonZeroU32::MAX {
                    self.free.push(slot);
                }
            }
        }
    }

    /// Brings everything that follows from a slot's record and solid up to date.
    pub(crate) fn derive(&mut self, slot: usize) {
        let (record, solid) = (&self.records[slot], &self.solids[slot]);
        let shape = solid.shape.as_ref();
        let old = self.rigids[slot];
        let mut rigid = Rigid {
            position: old.position,
            position_low: old.position_low,
            rotation: old.rotation,
            manifolds: old.manifolds,
            travel: old.travel,
            skin: shape.map_or(0.0, Shape::skin),
            lever: shape.map_or(0.0, Shape::lever),
            ..Rigid::STILL
        };
        self.may_stick |= solid.collider.static_friction.is_some();
        if let (Some(BodyKind::Dynamic), Some(body)) = (record.kind(), &record.body) {
            rigid.inverse_mass = 1.0 / mass(body, solid);
            let inertia = shape.map_or(Vec3::splat(SHAPELESS.1), Shape::unit_inertia);
            rigid.spin_scale = inertia.map(f32::sqrt).recip();
            if record.is_steadied {
                let most = rigid.spin_scale.min_element() * MOST_SLENDER;
                rigid.spin_scale = rigid.spin_scale.min(Vec3::splat(most));
            }
            rigid.acceleration = own_acceleration(body, rigid.inverse_mass);
            rigid.torque = body.torque * rigid.inverse_mass;
            rigid.gravity_scale = if body.gravity.is_some() { 0.0 } else { body.gravity_scale };
            rigid.linear_damping = body.linear_damping;
            rigid.angular_damping = body.angular_damping;
            rigid.locks =
                body.lock_translation.to_vector() + body.lock_rotation.to_vector() * Rigid::NO_TURN;
            if rigid.locks != Vec3::ZERO {
                rigid.lever = max(rigid.lever, LEAST_LOCKED_LEVER);
            }
        }
        if record.kind().is_some() {
            rigid.set_velocities(old.velocity, old.angular_velocity);
        }
        let is_awake = record.kind().is_some() && !self.is_asleep(slot);
        self.rigids[slot] = rigid;
        self.set_awake(slot, is_awake);
    }
}

/// From a body's constant force and its own gravity.
#[inline]
pub(crate) fn own_acceleration(body: &Body, inverse_mass: f32) -> Vec3 {
    body.force * inverse_mass + body.gravity.unwrap_or_default() * body.gravity_scale
}

pub(crate) fn mass(body: &Body, solid: &Solid) -> f32 {
    match &solid.shape {
        _ if body.mass > 0.0 => body.mass,
        Some(shape) => shape.mass_at(solid.collider.density),
        None => SHAPELESS.0,
    }
}

/// Checks a body and its solid, each alone and as a pair.
pub(crate) fn validate(body: Option<&Body>, solid: &Solid) -> Result<(), Error> {
    solid.collider.validate()?;
    body.map_or(Ok(()), Body::validate)?;
    let Some(body) = body.filter(|body| body.kind == BodyKind::Dynamic) else { return Ok(()) };
    if solid.shape.as_ref().is_some_and(|shape| !shape.has_volume()) {
        return Err(Error::UnsupportedShape(
            "a mesh, a height field or a plane cannot be dynamic; use a box, a hull or a compound",
        ));
    }
    let name = if body.mass > 0.0 { "Body.mass" } else { "the mass from Collider.density" };
    check(name, mass(body, solid), 1e-12..=1e15)
}
