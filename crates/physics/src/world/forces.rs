//! Forces, torques and impulses on dynamic bodies. Vectors and points are in world space.

use windback_math::Vec3;

use super::PhysicsWorld;
use crate::error::{FINITE, check_each};
use crate::{BodyId, BodyKind, Error};

impl PhysicsWorld {
    /// Pushes a dynamic body through its centre of mass for all of the next step, in newtons.
    pub fn apply_force(&mut self, id: BodyId, force: Vec3) -> Result<(), Error> {
        self.push(id, force, Vec3::ZERO)
    }

    /// Pushes a dynamic body at a point in world space for the whole of the next step.
    pub fn apply_force_at(&mut self, id: BodyId, force: Vec3, point: Vec3) -> Result<(), Error> {
        self.push(id, force, self.arm(id, point)?.cross(force))
    }

    /// Turns a dynamic body for the whole of the next step, in newton metres.
    pub fn apply_torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Error> {
        self.push(id, Vec3::ZERO, torque)
    }

    /// Changes a dynamic body's momentum at once, in newton seconds.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<(), Error> {
        self.strike(id, impulse, Vec3::ZERO)
    }

    /// Strikes a dynamic body at a point in world space.
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: Vec3,
        point: Vec3,
    ) -> Result<(), Error> {
        self.strike(id, impulse, self.arm(id, point)?.cross(impulse))
    }

    /// Changes a dynamic body's angular momentum at once, in newton metre seconds.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<(), Error> {
        self.strike(id, Vec3::ZERO, impulse)
    }

    fn arm(&self, id: BodyId, point: Vec3) -> Result<Vec3, Error> {
        check_each("the point", point, FINITE)?;
        Ok(self.bodies.rigids[self.bodies.slot(id)?].arm_to(point))
    }

    fn push(&mut self, id: BodyId, force: Vec3, torque: Vec3) -> Result<(), Error> {
        let (slot, _) = self.of_kind(id, BodyKind::Dynamic)?;
        check_each("the force", force, FINITE)?;
        check_each("the torque", torque, FINITE)?;
        if (force, torque) != (Vec3::ZERO, Vec3::ZERO) {
            self.bodies.wake(slot);
        }
        let (forces, torques) = self.pushes.entry(slot as u32).or_default();
        *forces += force;
        *torques += torque;
        Ok(())
    }

    fn strike(&mut self, id: BodyId, linear: Vec3, angular: Vec3) -> Result<(), Error> {
        let (slot, _) = self.of_kind(id, BodyKind::Dynamic)?;
        check_each("the impulse", linear, FINITE)?;
        check_each("the angular impulse", angular, FINITE)?;
        let rigid = &self.bodies.rigids[slot];
        let velocity = rigid.velocity + linear * rigid.inverse_mass;
        self.store_velocity(slot, velocity, rigid.angular_velocity + rigid.spin_from(angular))
    }
}
