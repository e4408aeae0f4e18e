use std::ops::{Add, Div, Mul, Neg, Sub};

use windback_math::Vec3;

use super::{LANES, Quad, Wide};

/// A 3D vector in each lane.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Vectors<F> {
    pub(in crate::solver) x: F,
    pub(in crate::solver) y: F,
    pub(in crate::solver) z: F,
}

macro_rules! by_component {
    ($($trait:ident::$method:ident),+) => {$(
        impl<F: Wide> $trait for Vectors<F> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y), self.z.$method(other.z))
            }
        }
    )+};
}

by_component!(Add::add, Sub::sub, Mul::mul, Div::div);

impl<F: Wide> Mul<F> for Vectors<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<F: Wide> Neg for Vectors<F> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<F: Wide> Vectors<F> {
    #[inline(always)]
    pub(in crate::solver) fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub(in crate::solver) fn splat(vector: Vec3) -> Self {
        Self::new(F::splat(vector.x), F::splat(vector.y), F::splat(vector.z))
    }

    #[inline(always)]
    pub(in crate::solver) fn zero() -> Self {
        Self::splat(Vec3::ZERO)
    }

    #[inline(always)]
    pub(in crate::solver) fn from_array([x, y, z]: [F; 3]) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub(in crate::solver) fn to_array(self) -> [F; 3] {
        [self.x, self.y, self.z]
    }

    #[inline(always)]
    pub(in crate::solver) fn dot(self, other: Self) -> F {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub(in crate::solver) fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub(in crate::solver) fn length_squared(self) -> F {
        self.dot(self)
    }

    #[inline(always)]
    pub(in crate::solver) fn length(self) -> F {
        self.dot(self).sqrt()
    }

    /// Less its part along a unit vector.
    #[inline(always)]
    pub(in crate::solver) fn across(self, normal: Self) -> Self {
        self - normal * self.dot(normal)
    }

    #[inline(always)]
    pub(in crate::solver) fn flushed(self) -> Self {
        Self::new(self.x.flushed(), self.y.flushed(), self.z.flushed())
    }

    #[inline(always)]
    pub(in crate::solver) fn select(mask: F, set: Self, clear: Self) -> Self {
        Self::new(
            mask.select(set.x, clear.x),
            mask.select(set.y, clear.y),
            mask.select(set.z, clear.z),
        )
    }

    /// Two unit vectors at right angles to this unit vector and to each other (Duff and others,
    /// 2017).
    #[inline(always)]
    pub(in crate::solver) fn tangents(self) -> [Self; 2] {
        let Self { x, y, z } = self;
        let sign = (z & F::splat(-0.0)) | F::one();
        let a = -F::one() / (sign + z);
        let b = x * y * a;
        [
            Self::new(F::one() + sign * x * x * a, sign * b, -sign * x),
            Self::new(b, sign + y * y * a, -y),
        ]
    }
}

/// A quaternion in each lane.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct Quats<F> {
    pub(in crate::solver) xyz: Vectors<F>,
    pub(in crate::solver) w: F,
}

impl<F: Wide> Mul for Quats<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            xyz: other.xyz * self.w + self.xyz * other.w + self.xyz.cross(other.xyz),
            w: self.w * other.w - self.xyz.dot(other.xyz),
        }
    }
}

impl<F: Wide> Quats<F> {
    #[inline(always)]
    pub(in crate::solver) fn identity() -> Self {
        Self { xyz: Vectors::zero(), w: F::one() }
    }

    /// The frames of bodies with these rotations and levers, as `Rigid::frame` gives them.
    #[inline(always)]
    pub(in crate::solver) fn frames((xyz, w): (Vectors<F>, F), lever: F) -> Self {
        let turns = lever.gt(F::zero());
        Self { xyz: Vectors::select(turns, xyz, Vectors::zero()), w: turns.select(w, F::one()) }
    }

    #[inline(always)]
    pub(in crate::solver) fn from_quads(quads: [Quad; LANES]) -> Self {
        let [x, y, z, w] = F::from_quads(quads);
        Self { xyz: Vectors { x, y, z }, w }
    }

    #[inline(always)]
    pub(in crate::solver) fn to_quads(self) -> [Quad; LANES] {
        F::to_quads([self.xyz.x, self.xyz.y, self.xyz.z, self.w])
    }

    #[inline(always)]
    pub(in crate::solver) fn inverse(self) -> Self {
        Self { xyz: -self.xyz, w: self.w }
    }

    /// Where it takes X, Y and Z.
    #[inline(always)]
    pub(in crate::solver) fn axes(self) -> [Vectors<F>; 3] {
        let (Vectors { x, y, z }, w) = (self.xyz, self.w);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        [
            Vectors::new(F::one() - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2),
            Vectors::new(x * y2 - w * z2, F::one() - (x * x2 + z * z2), y * z2 + w * x2),
            Vectors::new(x * z2 + w * y2, y * z2 - w * x2, F::one() - (x * x2 + y * y2)),
        ]
    }

    #[inline(always)]
    pub(in crate::solver) fn normalized(self) -> Self {
        let factor = F::one() / (self.xyz.length_squared() + self.w * self.w).sqrt();
        Self { xyz: self.xyz * factor, w: self.w * factor }
    }

    #[inline(always)]
    pub(in crate::solver) fn rotate(self, vector: Vectors<F>) -> Vectors<F> {
        let once = self.xyz.cross(vector);
        let twice = once + once;
        vector + twice * self.w + self.xyz.cross(twice)
    }

    #[inline(always)]
    pub(in crate::solver) fn rotate_back(self, vector: Vectors<F>) -> Vectors<F> {
        Self { xyz: self.xyz, w: -self.w }.rotate(vector)
    }
}
