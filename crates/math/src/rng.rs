use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Quat, Vec3};

use crate::hash::{GOLDEN, mix};
use crate::scalar;

/// Seeded random numbers (SplitMix64): the same on every platform and in every release, and not
/// fit for secrets. A clone repeats what the original will give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// The sequence for a seed. Any seed will do, and near seeds give unrelated numbers.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// A new sequence seeded from this one, for a part that should not disturb the rest.
    #[must_use]
    pub fn fork(&mut self) -> Self {
        Self::new(self.next_u64())
    }

    /// Any `u64`.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(GOLDEN);
        mix(self.state)
    }

    /// Any `u32`.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// A number from zero up to, but never, one.
    #[inline]
    pub fn next_f32(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number between the ends of a range.
    #[inline]
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.next_f32()
    }

    /// A whole number below `bound`; zero if that is zero.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// True with a probability in `0..=1`.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.next_f32() < probability
    }

    /// One of the items, if there are any.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Puts items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// A point in the box between two corners.
    pub fn point(&mut self, min: Vec3, max: Vec3) -> Vec3 {
        Vec3::new(self.range(min.x..max.x), self.range(min.y..max.y), self.range(min.z..max.z))
    }

    /// A vector of length one, every direction as likely.
    pub fn direction(&mut self) -> Vec3 {
        let height = self.range(-1.0..1.0);
        let (x, z) = self.on_circle(1.0 - height * height);
        Vec3::new(x, height, z)
    }

    /// A rotation, every one as likely.
    pub fn rotation(&mut self) -> Quat {
        let share = self.next_f32();
        let ((x, y), (z, w)) = (self.on_circle(share), self.on_circle(1.0 - share));
        Quat::from_xyzw(x, y, z, w)
    }

    fn on_circle(&mut self, radius_squared: f32) -> (f32, f32) {
        let (sine, cosine) = scalar::sin_cos(self.range(0.0..TAU));
        (sine * radius_squared.sqrt(), cosine * radius_squared.sqrt())
    }
}
