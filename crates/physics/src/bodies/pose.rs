//! Poses, and the way between a shape's own frame and its mass frame.

use windback_math::{DVec3, Vec3};

use crate::numeric::Rotation;

/// The pose of a shape's centre of mass and principal axes in its own frame, unless they coincide.
pub(crate) type MassFrame = Option<(Vec3, Rotation)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub(crate) position: Vec3,
    /// What rounding has left out of `position`.
    pub(crate) low: Vec3,
    pub(crate) rotation: Rotation,
}

impl Pose {
    pub(crate) fn new(position: Vec3, rotation: Rotation) -> Self {
        Self { position, low: Vec3::ZERO, rotation }
    }

    pub(crate) fn exact_position(&self) -> DVec3 {
        self.position.as_dvec3() + self.low.as_dvec3()
    }

    pub(crate) fn moved(self, by: Vec3) -> Self {
        let exact = (self.position.as_dvec3() + by.as_dvec3()) + self.low.as_dvec3();
        let position = exact.as_vec3();
        Self { position, low: (exact - position.as_dvec3()).as_vec3(), ..self }
    }

    /// From this position to the other's.
    pub(crate) fn offset_to(&self, other: &Self) -> Vec3 {
        (other.position - self.position) + (other.low - self.low)
    }

    /// The pose of the mass frame, given that of the shape.
    pub(crate) fn of_mass(self, frame: MassFrame) -> Self {
        let Some((centre, axes)) = frame else { return self };
        Self { rotation: self.rotation * axes, ..self.moved(self.rotation.rotate(centre)) }
    }

    /// The pose of the shape, given that of its mass frame.
    #[inline]
    pub(crate) fn of_shape(self, frame: MassFrame) -> Self {
        let Some((centre, axes)) = frame else { return self };
        let rotation = self.rotation * axes.inverse();
        Self { rotation, ..self.moved(-rotation.rotate(centre)) }
    }
}
