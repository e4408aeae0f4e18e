//! The cubes that decide where an item goes.
//!
//! Every cube lies on one grid of powers of two through the origin. In `f64` their faces are exact
//! and nothing overflows, for any finite `f32` box.

use windback_math::{Aabb, DVec3};

const ROOT_EXPONENT: i32 = 130;
/// Cells stop dividing at about a micrometre.
const LEAST_EXPONENT: i32 = -20;

/// The most branches on a path from the root, since each is at most half the size of the last.
pub(super) const MAX_DEPTH: usize = (ROOT_EXPONENT - LEAST_EXPONENT + 1) as usize;

const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// All that placing an item needs to know of it.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) center: DVec3,
    /// Its longest edge, but no less than the spacing of `f32`s at its place.
    pub(super) size: f64,
}

impl Spot {
    #[inline]
    pub(super) fn of(bounds: &Aabb) -> Self {
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let center = (min + max) * 0.5;
        let spacing = center.abs().max_element() * power_of_two(-24);
        let size = (max - min).max_element().max(spacing).max(power_of_two(LEAST_EXPONENT));
        Self { center, size }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cube {
    pub(super) center: DVec3,
    /// Half its edge, which is the edge of each octant.
    pub(super) half: f64,
}

impl Cube {
    pub(super) const ROOT: Self = Self { center: DVec3::ZERO, half: power_of_two(ROOT_EXPONENT) };

    /// The least cube that holds two points of one octant of the root, with `half >= size`.
    pub(super) fn around(min: DVec3, max: DVec3, size: f64) -> Self {
        const MANTISSA: u64 = (1 << 52) - 1;
        let least = size.max((max - min).max_element() * 0.5);
        let mut half = f64::from_bits((least.to_bits() + MANTISSA) & !MANTISSA);
        loop {
            let edge = half * 2.0;
            let corner = (min / edge).floor();
            if corner == (max / edge).floor() {
                return Self { center: corner * edge + half, half };
            }
            half = edge;
        }
    }

    /// Whether an item belongs in an octant: it is centred in the cube and no larger than one. It
    /// may stick out of the octant by half, which is what makes the tree loose.
    #[inline]
    pub(super) fn accepts(&self, spot: &Spot) -> bool {
        let (min, max) = (self.center - self.half, self.center + self.half);
        spot.size <= self.half && (spot.center.cmpge(min) & spot.center.cmplt(max)).all()
    }

    #[inline]
    pub(super) fn octant_of(&self, point: DVec3) -> usize {
        point.cmpge(self.center).bitmask() as usize
    }

    pub(super) fn octant(&self, octant: usize) -> Self {
        let half = self.half * 0.5;
        let offset = [1, 2, 4].map(|bit| if octant & bit == 0 { -half } else { half });
        Self { center: self.center + DVec3::from(offset), half }
    }
}
