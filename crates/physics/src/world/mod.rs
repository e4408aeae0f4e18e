//! The world: what users call.

mod continuous;
mod edit;
mod forces;
mod gravity;
mod joining;
mod origin;
mod sleep;
mod snapshot;
mod step;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hasher;

use windback_math::{DVec3, StableHasher, Vec3};

pub use self::gravity::{Falloff, PointGravity};
use self::snapshot::Scratch;
pub(crate) use self::snapshot::{CopyOnWrite, clone_by_field};
use crate::bodies::{self, Bodies, Pose, Presence};
use crate::broad::BroadPhase;
use crate::character::Characters;
use crate::contacts::Contacts;
use crate::error::{FINITE, check_each};
use crate::joints::Joints;
use crate::query::Strays;
use crate::sensors::Sensors;
use crate::solver::Solver;
use crate::{
    Body, BodyId, BodyKind, BodyState, Collider, Collision, Error, JointState, PhysicsSettings,
    SetAside, Shape,
};

/// Bodies, and the contacts and joints between them.
///
/// A clone is a snapshot: given the same calls it goes on bit for bit as the original does, on any
/// number of threads, and the same handles name its bodies and joints. `clone_from` takes or
/// restores one in memory that is already there, which is faster.
#[derive(Default)]
pub struct PhysicsWorld {
    settings: PhysicsSettings,
    gravity_sources: Vec<(DVec3, PointGravity)>,
    pub(crate) bodies: Bodies,
    pub(crate) broad_phase: BroadPhase,
    pub(crate) contacts: Contacts,
    pub(crate) joints: Joints,
    pub(crate) characters: Characters,
    pub(crate) sensors: Sensors,
    pub(crate) strays: Strays,
    /// Forces and torques for the next step alone, by slot.
    pushes: BTreeMap<u32, (Vec3, Vec3)>,
    /// Where the shapes of kinematic bodies are to be after the next step, by slot.
    targets: BTreeMap<u32, Pose>,
    /// Kinematic bodies that reached a target in the last step, and stop unless told otherwise.
    arrived: Vec<u32>,
    /// Since the last look for islands to put to sleep.
    steps_since_look: u32,
    collisions: Vec<Collision>,
    set_aside: Vec<SetAside>,
    broken_joints: Vec<JointState>,
    solver: Scratch<Solver>,
}

clone_by_field!(PhysicsWorld {
    settings,
    characters,
    gravity_sources,
    bodies,
    broad_phase,
    contacts,
    joints,
    sensors,
    strays,
    pushes,
    targets,
    arrived,
    steps_since_look,
    collisions,
    set_aside,
    broken_joints,
    solver
});

impl PhysicsWorld {
    /// An empty world. [`default`](Self::default) gives one with the default settings.
    pub fn new(settings: PhysicsSettings) -> Result<Self, Error> {
        settings.validate()?;
        Ok(Self { settings, ..Self::default() })
    }

    /// The settings in force.
    pub fn settings(&self) -> &PhysicsSettings {
        &self.settings
    }

    /// Changes the settings from the next step on. New gravity wakes all that feel it.
    pub fn set_settings(&mut self, settings: PhysicsSettings) -> Result<(), Error> {
        settings.validate()?;
        if self.settings.sleep && !settings.sleep {
            self.wake_all(|_| true);
        } else if self.settings.gravity != settings.gravity {
            self.wake_all(|rigid| rigid.gravity_scale != 0.0);
        }
        self.settings = settings;
        Ok(())
    }

    /// How many bodies there are, of every kind.
    pub fn len(&self) -> usize {
        self.bodies.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the handle still names a body.
    pub fn contains(&self, id: BodyId) -> bool {
        self.bodies.slot(id).is_ok()
    }

    /// A body's pose and velocities.
    pub fn state(&self, id: BodyId) -> Result<BodyState, Error> {
        Ok(self.bodies.state(self.bodies.slot(id)?))
    }

    /// Where a body's centre of mass is in the world. Only a hull's or a compound's can be off its
    /// position.
    pub fn center_of_mass(&self, id: BodyId) -> Result<Vec3, Error> {
        Ok(self.bodies.rigids[self.bodies.slot(id)?].position)
    }

    /// The velocity of the point of a body that is now at `point` in the world.
    pub fn velocity_at(&self, id: BodyId, point: Vec3) -> Result<Vec3, Error> {
        check_each("the point", point, FINITE)?;
        Ok(self.bodies.rigids[self.bodies.slot(id)?].velocity_at(point))
    }

    /// A body's parameters, with its present velocities; `None` if it is static.
    pub fn body(&self, id: BodyId) -> Result<Option<Body>, Error> {
        let slot = self.bodies.slot(id)?;
        let BodyState { velocity, angular_velocity, .. } = self.bodies.state(slot);
        Ok(self.bodies.records[slot].body.map(|body| Body { velocity, angular_velocity, ..body }))
    }

    /// A body's shape, if it has one.
    pub fn shape(&self, id: BodyId) -> Result<Option<&Shape>, Error> {
        Ok(self.bodies.solids[self.bodies.slot(id)?].shape.as_ref())
    }

    /// What a body's shape is made of.
    pub fn collider(&self, id: BodyId) -> Result<Collider, Error> {
        Ok(self.bodies.solids[self.bodies.slot(id)?].collider)
    }

    /// A dynamic body's mass in kilograms, whether stated or taken from its collider.
    pub fn mass(&self, id: BodyId) -> Result<f32, Error> {
        let (slot, body) = self.of_kind(id, BodyKind::Dynamic)?;
        Ok(bodies::mass(&body, &self.bodies.solids[slot]))
    }

    /// Every body, in the order of their handles.
    pub fn bodies(&self) -> impl Iterator<Item = BodyState> + '_ {
        let records = self.bodies.records.iter().enumerate();
        records
            .filter(|(_, record)| record.presence != Presence::Removed)
            .map(|(slot, _)| self.bodies.state(slot))
    }

    /// The bodies that were awake in the last step, in the order of their handles, and then those
    /// added or woken since. Static bodies, and those that were asleep already, cost nothing here.
    pub fn moving_bodies(&self) -> impl Iterator<Item = BodyState> + '_ {
        let slots = self.bodies.moving.iter().map(|&slot| slot as usize);
        slots
            .filter(|&slot| self.bodies.records[slot].kind().is_some())
            .map(|slot| self.bodies.state(slot))
    }

    /// The collisions that ended and then those that started in the last step, each in the order
    /// of their handles.
    pub fn collisions(&self) -> &[Collision] {
        &self.collisions
    }

    /// The pairs whose collision has started and not ended, sleepers too, in the order of their
    /// handles. It takes a pass over every contact.
    pub fn touching(&self) -> impl Iterator<Item = [BodyId; 2]> + '_ {
        let pairs = self.contacts.touching().into_iter();
        let pairs = pairs.map(|pair| pair.map(|slot| self.bodies.id(slot as usize)));
        pairs.filter(|pair| pair.iter().all(|&id| self.contains(id)))
    }

    /// The bodies that the last step set aside.
    pub fn set_aside(&self) -> &[SetAside] {
        &self.set_aside
    }

    /// A digest of every body's handle, pose and velocities, and of every joint's handle, bodies
    /// and load, the same on every platform.
    pub fn hash(&self) -> u64 {
        let mut hasher = StableHasher::new();
        for (slot, record) in self.bodies.records.iter().enumerate() {
            if record.presence == Presence::Removed {
                continue;
            }
            let rigid = &self.bodies.rigids[slot];
            let mut words = |a: u32, b: u32| hasher.write_u64(u64::from(a) << 32 | u64::from(b));
            words(slot as u32, record.generation.get());
            for (vector, scalar) in [
                (rigid.position, rigid.position_low.x),
                (rigid.velocity, rigid.position_low.y),
                (rigid.angular_velocity, rigid.position_low.z),
                (rigid.rotation.xyz, rigid.rotation.w),
            ] {
                words(vector.x.to_bits(), vector.y.to_bits());
                words(vector.z.to_bits(), scalar.to_bits());
            }
        }
        self.joints.hash(&mut hasher);
        hasher.finish()
    }

    fn of_kind(&self, id: BodyId, needed: BodyKind) -> Result<(usize, Body), Error> {
        let slot = self.bodies.slot(id)?;
        let body = self.bodies.records[slot].body.filter(|body| body.kind == needed);
        Ok((slot, body.ok_or(Error::WrongKind { body: id, needed })?))
    }
}

impl fmt::Debug for PhysicsWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PhysicsWorld")
            .field("settings", &self.settings)
            .field("bodies", &self.len())
            .finish_non_exhaustive()
    }
}
