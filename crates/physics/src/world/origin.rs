//! Moving the origin, so that what matters stays where an `f32` is fine.

use windback_math::Vec3;

use super::PhysicsWorld;
use crate::bodies::Presence;
use crate::error::{Error, check_each};
use crate::parameters::WITHIN_LIMIT;

impl PhysicsWorld {
    /// Moves the origin to `offset`, so that every position becomes less by that much: bodies,
    /// targets, joints' anchors in the world and centres of gravity. Contacts and their forces are
    /// kept, nothing wakes, and there are no events.
    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), Error> {
        check_each("the origin's shift", offset, WITHIN_LIMIT)?;
        for (record, rigid) in self.bodies.records.iter().zip(&self.bodies.rigids) {
            if record.presence == Presence::Simulated {
                check_each("a position after the shift", rigid.position - offset, WITHIN_LIMIT)?;
            }
        }
        for rigid in &mut self.bodies.rigids {
            rigid.set_pose(rigid.pose().moved(-offset));
        }
        self.targets.values_mut().for_each(|target| *target = target.moved(-offset));
        self.gravity_sources.iter_mut().for_each(|(centre, _)| *centre -= offset.as_dvec3());
        self.collisions.iter_mut().for_each(|collision| collision.point -= offset);
        self.joints.shift(offset, &self.bodies);
        self.broad_phase.shift(offset, &mut self.bodies);
        self.strays.forget();
        self.sensors.shift(offset, &self.bodies);
        Ok(())
    }
}
