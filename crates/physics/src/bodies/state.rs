use windback_math::{Quat, Vec3};

use super::Pose;
use crate::BodyId;
use crate::numeric::{Rotation, min};

/// Where a body is and how it moves, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Its handle.
    pub id: BodyId,
    /// As given when it was added.
    pub user_data: u64,
    /// Of its shape's origin, in metres.
    pub position: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Of its centre of mass, in metres a second.
    pub velocity: Vec3,
    /// In radians a second.
    pub angular_velocity: Vec3,
    /// Whether it is asleep. A static body never is.
    pub sleeping: bool,
}

/// All that a step reads and writes of a body. Its pose is that of its centre of mass and principal
/// axes. The solver loads it four floats at a time, so each vector is followed by a scalar.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub(crate) struct Rigid {
    pub(crate) position: Vec3,
    /// 0 unless dynamic.
    pub(crate) inverse_mass: f32,
    /// What rounding has left out of `position`, so that slow motion adds up far from the origin.
    pub(crate) position_low: Vec3,
    /// From the shape's core to its surface.
    pub(crate) skin: f32,
    /// `sqrt(mass / inertia)` about each of its own axes; 1 unless dynamic.
    pub(crate) spin_scale: Vec3,
    /// How many manifolds it has.
    pub(crate) manifolds: f32,
    pub(crate) velocity: Vec3,
    /// From the centre to the farthest point of the core; 0 where turning changes nothing.
    pub(crate) lever: f32,
    pub(crate) rotation: Rotation,
    pub(crate) angular_velocity: Vec3,
    /// How far any point of the core may have gone in the last step.
    pub(crate) travel: f32,
    /// From every force of the next step but the settings' gravity.
    pub(crate) acceleration: Vec3,
    pub(crate) gravity_scale: f32,
    /// For the next step, over the mass.
    pub(crate) torque: Vec3,
    pub(crate) angular_damping: f32,
    /// For each axis of the world: 1 if it cannot move along it, plus `NO_TURN` if it cannot turn
    /// about it.
    pub(crate) locks: Vec3,
    pub(crate) linear_damping: f32,
}

impl Rigid {
    pub(crate) const NO_TURN: f32 = 2.0;
    pub(crate) const STILL: Self = Self {
        position: Vec3::ZERO,
        inverse_mass: 0.0,
        position_low: Vec3::ZERO,
        skin: 0.0,
        spin_scale: Vec3::ONE,
        manifolds: 0.0,
        velocity: Vec3::ZERO,
        lever: 0.0,
        rotation: Rotation::IDENTITY,
        angular_velocity: Vec3::ZERO,
        travel: 0.0,
        acceleration: Vec3::ZERO,
        gravity_scale: 0.0,
        torque: Vec3::ZERO,
        angular_damping: 0.0,
        locks: Vec3::ZERO,
        linear_damping: 0.0,
    };

    #[inline]
    pub(crate) fn pose(&self) -> Pose {
        Pose { position: self.position, low: self.position_low, rotation: self.rotation }
    }

    pub(crate) fn set_pose(&mut self, pose: Pose) {
        (self.position, self.position_low, self.rotation) =
            (pose.position, pose.low, pose.rotation);
    }

    /// Sets its velocities, less what its locks forbid.
    pub(crate) fn set_velocities(&mut self, linear: Vec3, angular: Vec3) {
        let [along, about] = self.freedoms();
        (self.velocity, self.angular_velocity) = (linear * along, angular * about);
    }

    /// From its centre of mass to a point in the world.
    #[inline]
    pub(crate) fn arm_to(&self, point: Vec3) -> Vec3 {
        (point - self.position) - self.position_low
    }

    /// The velocity of its point that is at `point` in the world.
    #[inline]
    pub(crate) fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity_at_arm(self.arm_to(point))
    }

    #[inline]
    pub(crate) fn velocity_at_arm(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(arm)
    }

    /// 1 for each axis of the world that it can move along, and that it can turn about; else 0.
    pub(crate) fn freedoms(&self) -> [Vec3; 2] {
        let no_turn = self.locks.map(|lock| f32::from(lock >= Self::NO_TURN));
        [1.0 - (self.locks - no_turn * Self::NO_TURN), 1.0 - no_turn]
    }

    /// Its share of the distance within which contacts are kept: 1 cm, or less for a small body.
    #[inline]
    pub(crate) fn margin(&self) -> f32 {
        min(0.01, 0.1 * (self.lever + self.skin))
    }

    /// From this body's centre to the other's.
    #[inline]
    pub(crate) fn offset_to(&self, other: &Self) -> Vec3 {
        (other.position - self.position) + (other.position_low - self.position_low)
    }

    /// The axes in which its contacts are anchored. A ball keeps the world's, so that rolling
    /// does not carry them off.
    #[inline]
    pub(crate) fn frame(&self) -> Rotation {
        if self.lever > 0.0 { self.rotation } else { Rotation::IDENTITY }
    }

    /// The change of angular velocity that an angular impulse gives.
    pub(crate) fn spin_from(&self, impulse: Vec3) -> Vec3 {
        let local = self.rotation.inverse().rotate(impulse * self.inverse_mass);
        let (mut spin, [_, about]) = (local * self.spin_scale, self.freedoms());
        if about != Vec3::ONE {
            // As `solver/freedoms.rs` does in lanes.
            let mut left = [Vec3::ZERO; 3];
            for axis in (0..3).filter(|&axis| about[axis] > 0.0) {
                let own = self.rotation.inverse().rotate(Vec3::AXES[axis]) / self.spin_scale;
                left[axis] = left.iter().fold(own, |own, it| own - *it * it.dot(own)).normalize();
            }
            spin = left.into_iter().map(|left| left * left.dot(spin)).sum();
        }
        self.rotation.rotate(spin * self.spin_scale)
    }
}
