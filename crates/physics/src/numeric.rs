//! Arithmetic that gives the same bits on every build.
//!
//! glam's `Vec3` and `Mat3` are plain scalar code everywhere, so the step uses them freely. Its
//! `Quat` is not, and `f32::max` may give either zero for `0.0` and `-0.0`.

use windback_math::{Mat3, Quat, Vec3};

#[inline]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// A unit quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct Rotation {
    pub(crate) xyz: Vec3,
    pub(crate) w: f32,
}

impl Rotation {
    pub(crate) const IDENTITY: Self = Self { xyz: Vec3::ZERO, w: 1.0 };

    /// The unit quaternion in the direction of `quat`, and the length that `quat` had.
    pub(crate) fn normalize(quat: Quat) -> (Self, f32) {
        let [x, y, z, w] = quat.to_array();
        let length = (x * x + y * y + z * z + w * w).sqrt();
        (Self { xyz: Vec3::new(x, y, z) / length, w: w / length }, length)
    }

    #[inline]
    pub(crate) fn to_quat(self) -> Quat {
        Quat::from_xyzw(self.xyz.x, self.xyz.y, self.xyz.z, self.w)
    }

    #[inline]
    pub(crate) fn inverse(self) -> Self {
        Self { xyz: -self.xyz, w: self.w }
    }

    #[inline]
    pub(crate) fn rotate(self, vector: Vec3) -> Vec3 {
        let twice = self.xyz.cross(vector) * 2.0;
        vector + twice * self.w + self.xyz.cross(twice)
    }

    /// The turn, in world axes, that leads from `earlier` to this.
    #[inline]
    pub(crate) fn since(self, earlier: Self) -> Self {
        Self {
            xyz: self.xyz * earlier.w - earlier.xyz * self.w - self.xyz.cross(earlier.xyz),
            w: self.w * earlier.w + self.xyz.dot(earlier.xyz),
        }
    }

    /// The turn about a vector by its length.
    pub(crate) fn from_scaled_axis(turn: Vec3) -> Self {
        let angle = turn.length();
        if angle == 0.0 {
            return Self::IDENTITY;
        }
        let (sine, w) = windback_math::scalar::sin_cos(0.5 * angle);
        Self { xyz: turn * (sine / angle), w }
    }

    /// The axis times the angle, the short way round.
    pub(crate) fn to_scaled_axis(self) -> Vec3 {
        let sine = self.xyz.length();
        if sine == 0.0 {
            return Vec3::ZERO;
        }
        let angle = 2.0 * windback_math::scalar::atan2(sine, self.w.abs());
        self.xyz * (angle / sine).copysign(self.w)
    }

    #[inline]
    pub(crate) fn to_matrix(self) -> Mat3 {
        let (Vec3 { x, y, z }, w) = (self.xyz, self.w);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        Mat3::from_cols(
            Vec3::new(1.0 - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            Vec3::new(x * y2 - w * z2, 1.0 - (x * x2 + z * z2), y * z2 + w * x2),
            Vec3::new(x * z2 + w * y2, y * z2 - w * x2, 1.0 - (x * x2 + y * y2)),
        )
    }
}

impl std::ops::Mul for Rotation {
    type Output = Self;

    #[inline]
    fn mul(self, first: Self) -> Self {
        self.since(first.inverse())
    }
}

/// `vector` in the frame whose axes are the columns of `axes`.
#[inline]
pub(crate) fn to_local(axes: &Mat3, vector: Vec3) -> Vec3 {
    Vec3::new(axes.x_axis.dot(vector), axes.y_axis.dot(vector), axes.z_axis.dot(vector))
}
