//! How a sound's place makes it quieter, and moves it to a side.

use windback_math::{Affine3A, Quat, Vec3};

use crate::setters::{setters, within};

/// How a sound fades with its distance from the listener.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Falloff {
    /// Within this distance it is at its full volume, and comes more and more from the middle.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub near: f32,
    /// Beyond this distance it is silent.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0))]
    pub far: f32,
    /// What it does in between.
    pub curve: FalloffCurve,
}

/// The gain at a distance `d`, which is the share `t` of the way from `near` to `far`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum FalloffCurve {
    /// `(1 - t) near / d`: half for twice the distance, as in open air, but coming to nothing.
    #[default]
    Inverse,
    /// `1 - t`: heard well over most of its range.
    Linear,
    /// `(1 - t)²`: between the other two.
    Quadratic,
}

impl Default for Falloff {
    fn default() -> Self {
        Self::new(2.0, 50.0)
    }
}

impl Falloff {
    /// One by the [inverse](FalloffCurve::Inverse) of the distance.
    pub fn new(near: f32, far: f32) -> Self {
        Self { near, far, curve: FalloffCurve::Inverse }
    }

    setters! { with_curve => curve: FalloffCurve }

    /// What the volume is multiplied by at a distance, from 0 to 1.
    pub fn gain(&self, distance: f32) -> f32 {
        let near = self.sound_near();
        if distance <= near {
            return 1.0;
        }
        let left = 1.0 - (distance - near) / (self.far - near).max(0.0);
        let left = within(left, 0.0, 1.0);
        match self.curve {
            FalloffCurve::Inverse => within(left * near / distance, 0.0, 1.0),
            FalloffCurve::Linear => left,
            FalloffCurve::Quadratic => left * left,
        }
    }

    /// With a `near` of zero, the inverse curve would be silent everywhere.
    fn sound_near(&self) -> f32 {
        self.near.max(0.01)
    }
}

/// Where sounds are heard from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Listener {
    /// In the world.
    pub position: Vec3,
    /// Its +X is to its right.
    pub rotation: Quat,
    /// Whether Z is left out of distances, as a 2D game wants.
    pub flat: bool,
    /// The pan of a sound that is far off to the right, from 0 to 1. At 1 the left ear gets
    /// nothing, which is harsh in headphones.
    pub width: f32,
}

impl Default for Listener {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, flat: false, width: 0.8 }
    }
}

impl Listener {
    /// One at this pose, whose scale does not matter.
    pub fn new(pose: Affine3A) -> Self {
        let (_, rotation, position) = pose.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation } else { Quat::IDENTITY };
        Self { position, rotation, ..Self::default() }
    }

    setters! { with_flat => flat: bool, with_width => width: f32 }

    /// The gain and the pan of a sound at a position. The pan is `width x / √(d² + near²)`, where `x`
    /// is how far it is to the right, so one that passes close by crosses over smoothly.
    pub fn hears(&self, position: Vec3, falloff: &Falloff) -> (f32, f32) {
        let offset = position - self.position;
        let offset = if self.flat { offset.with_z(0.0) } else { offset };
        let (squared, near) = (offset.length_squared(), falloff.sound_near());
        let side = offset.dot((self.rotation * Vec3::X).normalize_or_zero());
        let pan = within(self.width, 0.0, 1.0) * side / (squared + near * near).sqrt();
        (falloff.gain(squared.sqrt()), if pan.is_finite() { pan } else { 0.0 })
    }
}
