use std::ops::Mul;

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};

use crate::scalar;

/// A place, a turn and a size, relative to a parent. Scale applies first and translation last.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Transform {
    /// Position, in metres.
    pub translation: Vec3,
    /// Orientation, as a unit quaternion.
    pub rotation: Quat,
    /// Stretch along each local axis.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// At a position, unturned.
    #[inline]
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// At a position, unturned.
    #[inline]
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Turned, at the origin.
    #[inline]
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self { rotation, ..Self::IDENTITY }
    }

    /// The nearest transform to a matrix: shear is lost, and a flattened matrix loses its rotation.
    pub fn from_affine(affine: &Affine3A) -> Self {
        let (scale, rotation, translation) = affine.to_scale_rotation_translation();
        let rotation = rotation.normalize();
        Self {
            translation,
            rotation: if rotation.is_finite() { rotation } else { Quat::IDENTITY },
            scale,
        }
    }

    /// The same with another rotation.
    #[must_use]
    #[inline]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The same with another scale.
    #[must_use]
    #[inline]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The same, turned as by [`look_at`](Self::look_at).
    #[must_use]
    pub fn looking_at(mut self, target: Vec3, up: Vec3) -> Self {
        self.look_at(target, up);
        self
    }

    /// Turns so that forward points at `target` and the top leans toward `up`. A target at this very
    /// position changes nothing; one straight along `up` takes any roll.
    pub fn look_at(&mut self, target: Vec3, up: Vec3) {
        let Some(back) = (self.translation - target).try_normalize() else { return };
        let right = up.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
        self.rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
    }

    /// Turns about the parent's axes, in place.
    #[inline]
    pub fn rotate(&mut self, rotation: Quat) {
        // Without normalising, rounding would make a turn repeated each tick into a stretch.
        self.rotation = (rotation * self.rotation).normalize();
    }

    /// Turns about the parent's X axis, in radians.
    #[inline]
    pub fn rotate_x(&mut self, angle: f32) {
        self.rotate(about(Vec3::X, angle));
    }

    /// Turns about the parent's Y axis, in radians.
    #[inline]
    pub fn rotate_y(&mut self, angle: f32) {
        self.rotate(about(Vec3::Y, angle));
    }

    /// Turns about the parent's Z axis, in radians.
    #[inline]
    pub fn rotate_z(&mut self, angle: f32) {
        self.rotate(about(Vec3::Z, angle));
    }

    /// In a 2D game, at a position in the XY plane, unturned.
    #[inline]
    pub const fn from_xy(x: f32, y: f32) -> Self {
        Self::from_xyz(x, y, 0.0)
    }

    /// The position in the XY plane.
    #[inline]
    pub fn xy(&self) -> Vec2 {
        self.translation.truncate()
    }

    /// Moves to a position in the XY plane, and keeps Z.
    #[inline]
    pub fn set_xy(&mut self, position: Vec2) {
        self.translation = position.extend(self.translation.z);
    }

    /// The angle from X to [`right_2d`](Self::right_2d), anticlockwise, from -π to π.
    #[inline]
    pub fn angle(&self) -> f32 {
        let right = self.right_2d();
        scalar::atan2(right.y, right.x)
    }

    /// Replaces the rotation with one about Z, anticlockwise, in radians.
    #[inline]
    pub fn set_angle(&mut self, angle: f32) {
        self.rotation = about(Vec3::Z, angle);
    }

    /// Where local +X points in the XY plane.
    #[inline]
    pub fn right_2d(&self) -> Vec2 {
        self.right().truncate()
    }

    /// Where local +Y points in the XY plane.
    #[inline]
    pub fn up_2d(&self) -> Vec2 {
        self.up().truncate()
    }

    /// Where local -Z points.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Where local +X points.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Where local +Y points.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// A local point in the parent's space.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation * (self.scale * point) + self.translation
    }

    /// The same mapping as a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// A fraction `t` of the way to `other`, turning the short way round.
    #[must_use]
    #[inline]
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, t),
            rotation: self.rotation.lerp(other.rotation, t),
            scale: self.scale.lerp(other.scale, t),
        }
    }

    /// Whether no part is infinite or NaN.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

#[inline]
fn about(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = scalar::sin_cos(angle * 0.5);
    Quat::from_vec4((axis * sine).extend(cosine))
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `parent * child`. Exact unless a parent with uneven scale has a turned child, whose shear is
/// lost; multiply [matrices](Transform::to_affine) to keep it.
impl Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            translation: self.transform_point(child.translation),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}
