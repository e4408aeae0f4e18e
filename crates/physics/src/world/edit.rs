//! Adding, removing and changing bodies.

use windback_math::{Quat, Vec3};

use super::PhysicsWorld;
use crate::bodies::{self, Change, Pose, Presence, Solid};
use crate::error::{check, check_each};
use crate::numeric::Rotation;
use crate::parameters::WITHIN_LIMIT;
use crate::{Body, BodyDescriptor, BodyId, BodyKind, Collider, Error, Shape};

impl PhysicsWorld {
    /// Adds a body.
    pub fn add(&mut self, descriptor: BodyDescriptor) -> Result<BodyId, Error> {
        let BodyDescriptor { position, rotation, body, shape, collider, sleeping, user_data } =
            descriptor;
        let pose = checked_pose(position, rotation)?;
        let solid = Solid { shape, collider };
        bodies::validate(body.as_ref(), &solid)?;
        let slot = self.bodies.insert(user_data);
        self.bodies.solids[slot] = solid;
        self.bodies.place(slot, pose);
        self.bodies.mark(slot, Change::Replaced);
        self.replace_body(slot, body);
        let is_still = self.bodies.rigids[slot].unrest() == 0.0;
        if sleeping && is_still && self.settings.sleep && body.is_some_and(|body| body.can_sleep) {
            self.bodies.put_to_sleep(&[slot as u32]);
        }
        self.show_to_queries(slot);
        Ok(self.bodies.id(slot))
    }

    /// Removes a body and its joints. The next step ends its collisions.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        self.joints.remove_all_of(slot, &mut self.bodies);
        self.bodies.set_presence(slot, Presence::Removed);
        self.forget_steering(slot);
        Ok(())
    }

    /// Puts a body somewhere at once, keeping its velocities, and brings it back if it was set
    /// aside. To have a kinematic body carry others along, use [`set_target`](Self::set_target).
    pub fn set_pose(&mut self, id: BodyId, position: Vec3, rotation: Quat) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        self.bodies.place(slot, checked_pose(position, rotation)?);
        self.bodies.mark(slot, Change::Edited);
        self.targets.remove(&(slot as u32));
        if self.bodies.records[slot].presence == Presence::SetAside {
            self.bodies.set_presence(slot, Presence::Simulated);
            self.joints.note_change(slot);
        }
        self.show_to_queries(slot);
        Ok(())
    }

    /// Has a kinematic body travel to a pose during the next step, pushing and carrying what it
    /// touches. It stops there unless it is given another target or a velocity.
    pub fn set_target(&mut self, id: BodyId, position: Vec3, rotation: Quat) -> Result<(), Error> {
        let (slot, _) = self.of_kind(id, BodyKind::Kinematic)?;
        self.targets.insert(slot as u32, checked_pose(position, rotation)?);
        Ok(())
    }

    /// Sets the velocity of a dynamic or kinematic body's centre of mass, and its spin, in metres
    /// and radians a second.
    pub fn set_velocity(&mut self, id: BodyId, linear: Vec3, angular: Vec3) -> Result<(), Error> {
        let (slot, _) =
            self.of_kind(id, BodyKind::Kinematic).or(self.of_kind(id, BodyKind::Dynamic))?;
        self.store_velocity(slot, linear, angular)?;
        self.forget_steering(slot);
        Ok(())
    }

    /// Replaces a body's parameters, velocities included. `None` makes it static.
    pub fn set_body(&mut self, id: BodyId, body: Option<Body>) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        bodies::validate(body.as_ref(), &self.bodies.solids[slot])?;
        if body != self.body(id)? {
            self.bodies.wake(slot);
        }
        let kind = |body: Option<Body>| body.map(|body| body.kind);
        let same_kind = kind(body) == kind(self.bodies.records[slot].body);
        if !same_kind {
            self.bodies.mark(slot, Change::Replaced);
        }
        let rigid = &self.bodies.rigids[slot];
        let same_motion = body.is_some_and(|body| {
            (body.velocity, body.angular_velocity) == (rigid.velocity, rigid.angular_velocity)
        });
        if !(same_kind && same_motion) {
            self.forget_steering(slot);
        }
        let locks = self.bodies.rigids[slot].locks;
        self.replace_body(slot, body);
        if self.bodies.rigids[slot].locks != locks {
            self.bodies.mark(slot, Change::Edited);
        }
        Ok(())
    }

    /// Replaces a body's shape, and its mass with it unless that is stated. With `None` it passes
    /// through everything. Its pose, its joints and the motion of its points stay as they were.
    pub fn set_shape(&mut self, id: BodyId, shape: Option<Shape>) -> Result<(), Error> {
        self.replace_solid(id, Solid { shape, collider: self.collider(id)? })
    }

    /// Replaces what a body's shape is made of.
    pub fn set_collider(&mut self, id: BodyId, collider: Collider) -> Result<(), Error> {
        self.replace_solid(id, Solid { shape: self.shape(id)?.cloned(), collider })
    }

    /// Replaces the number that a body's events carry.
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        self.bodies.records[slot].user_data = user_data;
        Ok(())
    }

    pub(crate) fn store_velocity(
        &mut self,
        slot: usize,
        linear: Vec3,
        angular: Vec3,
    ) -> Result<(), Error> {
        check_each("the new velocity", linear, WITHIN_LIMIT)?;
        check_each("the new angular velocity", angular, WITHIN_LIMIT)?;
        if self.bodies.records[slot].kind().is_some() {
            let rigid = &mut self.bodies.rigids[slot];
            let before = (rigid.velocity, rigid.angular_velocity);
            rigid.set_velocities(linear, angular);
            if (rigid.velocity, rigid.angular_velocity) != before {
                self.bodies.wake(slot);
            }
        }
        Ok(())
    }

    fn forget_steering(&mut self, slot: usize) {
        self.targets.remove(&(slot as u32));
        if let Ok(place) = self.arrived.binary_search(&(slot as u32)) {
            self.arrived.remove(place);
        }
    }

    fn replace_body(&mut self, slot: usize, body: Option<Body>) {
        self.bodies.records[slot].body = body;
        if let Some(body) = body {
            let rigid = &mut self.bodies.rigids[slot];
            (rigid.velocity, rigid.angular_velocity) = (body.velocity, body.angular_velocity);
        }
        self.derive(slot);
    }

    fn derive(&mut self, slot: usize) {
        let before = self.bodies.rigids[slot].inverse_mass;
        self.bodies.derive(slot);
        if self.bodies.rigids[slot].inverse_mass != before {
            self.joints.note_change(slot);
        }
    }

    fn replace_solid(&mut self, id: BodyId, solid: Solid) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        bodies::validate(self.bodies.records[slot].body.as_ref(), &solid)?;
        let filter = |Solid { shape, collider }: &Solid| {
            (shape.is_some(), collider.layers, collider.mask, collider.sensor)
        };
        let same_pairs = filter(&solid) == filter(&self.bodies.solids[slot]);
        let same_frame = solid.mass_frame() == self.bodies.solids[slot].mass_frame();
        let (pose, before) = (self.bodies.pose(slot), self.bodies.rigids[slot]);
        self.bodies.solids[slot] = solid;
        if !same_frame {
            self.bodies.place(slot, pose);
            let rigid = &mut self.bodies.rigids[slot];
            rigid.velocity = before.velocity_at_arm(before.offset_to(rigid));
            self.joints.reframe(slot, &self.bodies);
        }
        self.bodies.mark(slot, if same_pairs { Change::Edited } else { Change::Replaced });
        self.derive(slot);
        self.show_to_queries(slot);
        Ok(())
    }
}

fn checked_pose(position: Vec3, rotation: Quat) -> Result<Pose, Error> {
    check_each("the position", position, WITHIN_LIMIT)?;
    let (rotation, length) = Rotation::normalize(rotation);
    check("the length of the rotation's quaternion", length, 1e-6..=1e6)?;
    Ok(Pose::new(position, rotation))
}
