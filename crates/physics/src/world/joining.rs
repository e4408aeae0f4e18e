//! Adding, changing, reading and removing joints.

use super::PhysicsWorld;
use crate::{Error, Joint, JointDescriptor, JointId, JointState};

impl PhysicsWorld {
    /// Adds a joint. It does nothing while neither of its bodies is dynamic, or one is set aside.
    pub fn add_joint(&mut self, descriptor: JointDescriptor) -> Result<JointId, Error> {
        self.joints.insert(descriptor, &mut self.bodies)
    }

    /// Removes a joint. It is not listed as broken.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.joints.get(id)?;
        self.joints.remove(id.slot, &mut self.bodies);
        Ok(())
    }

    /// Replaces a joint's parameters, as to steer its motor. With no `rest_rotation` it keeps the
    /// one it had, and so with `other_anchor`, unless `anchor` changes.
    pub fn set_joint(&mut self, id: JointId, joint: Joint) -> Result<(), Error> {
        self.joints.replace(id, joint, &mut self.bodies)
    }

    /// Whether the handle still names a joint.
    pub fn contains_joint(&self, id: JointId) -> bool {
        self.joints.get(id).is_ok()
    }

    /// A joint's parameters, as they were given.
    pub fn joint(&self, id: JointId) -> Result<&Joint, Error> {
        Ok(&self.joints.get(id)?.plan.joint)
    }

    /// A joint's parameters with the `other_anchor` and `rest_rotation` that it has, given or not.
    /// With these it holds the same way wherever its bodies are when it is added.
    pub fn joint_in_full(&self, id: JointId) -> Result<Joint, Error> {
        Ok(self.joints.get(id)?.plan.in_full())
    }

    /// How a joint stands, and the force and torque that it carries.
    pub fn joint_state(&self, id: JointId) -> Result<JointState, Error> {
        Ok(self.joints.state(id, self.joints.get(id)?, &self.bodies))
    }

    /// Every joint, in the order of their handles.
    pub fn joints(&self) -> impl Iterator<Item = JointState> + '_ {
        self.joints.iter().map(|(id, link)| self.joints.state(id, link, &self.bodies))
    }

    /// The joints that broke in the last step, as they were at its end, in the order of their
    /// handles. They are gone, and those handles are stale.
    pub fn broken_joints(&self) -> &[JointState] {
        &self.broken_joints
    }
}
