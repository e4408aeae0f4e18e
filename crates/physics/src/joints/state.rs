//! How users name, add and watch a joint.

use std::fmt;
use std::num::NonZeroU32;

use windback_math::Vec3;

use crate::parameters::setters;
use crate::{BodyId, Joint};

/// Names a joint in the world that gave it out, and in that world's clones. Once the joint is
/// removed or broken, every call refuses the handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId {
    pub(crate) slot: u32,
    pub(crate) generation: NonZeroU32,
}

impl fmt::Display for JointId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "joint {}v{}", self.slot, self.generation)
    }
}

/// Everything about a joint that is to be added to a world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointDescriptor {
    /// The body that it holds.
    pub body: BodyId,
    /// What it holds the body to. With none, the world.
    pub other: Option<BodyId>,
    /// How it holds it.
    pub joint: Joint,
    /// Yours: the joint's state carries it, even when it has broken.
    pub user_data: u64,
}

impl JointDescriptor {
    /// Ties a body to another.
    pub fn between(body: BodyId, other: BodyId, joint: Joint) -> Self {
        Self { other: Some(other), ..Self::to_world(body, joint) }
    }

    /// Ties a body to the world.
    pub fn to_world(body: BodyId, joint: Joint) -> Self {
        Self { body, other: None, joint, user_data: 0 }
    }

    setters! { with_user_data => user_data: u64 }
}

/// How a joint stands, and what it carried in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// Its handle.
    pub id: JointId,
    /// As given when it was added.
    pub user_data: u64,
    /// The body that it holds.
    pub body: BodyId,
    /// What it holds the body to. With none, the world.
    pub other: Option<BodyId>,
    /// On `body`, in newtons and world axes, on average over the step. Limits and motors count.
    pub force: Vec3,
    /// Likewise in newton metres, about the body's anchor.
    pub torque: Vec3,
    /// How far the body has turned about the axis, in radians from -π to π.
    pub angle: f32,
    /// How far its anchor is from the other along the axis, in metres.
    pub offset: f32,
    /// How far its anchor is from the other in a straight line, in metres.
    pub distance: f32,
}
