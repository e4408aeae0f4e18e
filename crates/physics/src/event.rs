use windback_math::Vec3;

use crate::BodyId;

/// What happened between two bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CollisionKind {
    /// They no longer touch, or one of them is gone.
    Ended,
    /// They have come to touch.
    Started,
}

/// Two bodies began or ceased to touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collision {
    /// Which of the two happened.
    pub kind: CollisionKind,
    /// The lower handle comes first. After [`Ended`](CollisionKind::Ended), either may be stale.
    pub bodies: [BodyId; 2],
    /// Of each body, in the same order.
    pub user_data: [u64; 2],
    /// The middle of where they touch, or last touched, in world space.
    pub point: Vec3,
    /// Of unit length, from the first body towards the second.
    pub normal: Vec3,
    /// How hard they pushed apart during the step, in newton seconds. 0 when ended.
    pub impulse: f32,
}

/// A body whose motion ceased to be finite. It keeps its last good pose, and neither moves nor
/// collides until [`set_pose`](crate::PhysicsWorld::set_pose) brings it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetAside {
    /// Its handle, which stays good.
    pub body: BodyId,
    /// As given when it was added.
    pub user_data: u64,
}

/// What happened between a sensor and a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SensorEventKind {
    /// The body is clear of the sensor or no longer sensed by it, or one of them is gone.
    Left,
    /// They have come to overlap.
    Entered,
}

/// A body entered or left a sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SensorEvent {
    /// Which of the two happened.
    pub kind: SensorEventKind,
    /// After [`Left`](SensorEventKind::Left), it may be stale.
    pub sensor: BodyId,
    /// The sensor's user data.
    pub sensor_user_data: u64,
    /// After [`Left`](SensorEventKind::Left), it may be stale.
    pub body: BodyId,
    /// The body's user data.
    pub body_user_data: u64,
}
