//! Eight `f32` lanes, and vectors of them.
//!
//! There are always eight, whatever the processor, and only operations that IEEE 754 rounds
//! exactly, so every implementation gives the same bits. Code that is generic over [`Wide`] is
//! `#[inline(always)]` and keeps lanes out of closures: it must end up inside [`Wide::run`].

#[cfg(target_arch = "x86_64")]
mod avx;
mod gather;
mod portable;
mod vector;

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

#[cfg(target_arch = "x86_64")]
pub(super) use self::avx::Avx;
pub(super) use self::gather::{Quad, gather, to_quads};
pub(super) use self::portable::Portable;
pub(super) use self::vector::{Quats, Vectors};

pub(super) const LANES: usize = 8;

/// A comparison gives a mask: all bits set in the lanes where it holds.
pub(super) trait Wide:
    Copy
    + Default
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
{
    /// Calls `work`, compiled for this type's instructions if it is `#[inline(always)]`.
    fn run<R>(work: impl FnOnce() -> R) -> R;
    fn splat(value: f32) -> Self;
    fn sqrt(self) -> Self;
    fn gt(self, other: Self) -> Self;
    /// `other` unless `self` is greater.
    fn max(self, other: Self) -> Self;
    /// `other` unless `self` is less.
    fn min(self, other: Self) -> Self;
    /// Of a mask.
    fn select(self, if_set: Self, if_clear: Self) -> Self;
    /// Of a mask: a bit for each lane.
    fn bits(self) -> u8;
    /// One quad for each lane becomes one `Self` for each of a quad's four places.
    fn from_quads(quads: [Quad; LANES]) -> [Self; 4];
    fn to_quads(places: [Self; 4]) -> [Quad; LANES];

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    #[inline(always)]
    fn one() -> Self {
        Self::splat(1.0)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self & Self::splat(f32::from_bits(u32::MAX >> 1))
    }

    /// Zero where it is so small that its square would be subnormal, and slow.
    #[inline(always)]
    fn flushed(self) -> Self {
        Self::splat(1e-18).gt(self.abs()).select(Self::zero(), self)
    }
}
