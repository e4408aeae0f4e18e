//! Eight boxes side by side, tested at once.
//!
//! A test with a scalar twin in `windback_math` does the same arithmetic in the same order, so the
//! two agree to the bit. Rounding is monotonic, so a box that passes lies in no box that fails.

use std::ops::BitAnd;

use wide::f32x8;
use windback_math::{Aabb, Frustum, Ray, Sphere, Vec3};

pub(crate) const LANES: usize = 8;

/// More than the relative error of any test here.
pub(crate) const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A set of lanes, which iterates from the lowest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mask(u8);

impl Mask {
    #[inline]
    fn of(comparison: f32x8) -> Self {
        Self(comparison.to_bitmask() as u8)
    }

    /// The lowest `count` lanes.
    #[inline]
    pub(crate) fn first(count: u32) -> Self {
        Self(((1u32 << count) - 1) as u8)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Removes the lane of least value, and of those the lowest, if that is within `limit`.
    #[inline]
    pub(crate) fn take_least(&mut self, values: &[f32; LANES], limit: f32) -> Option<usize> {
        let mut rest = *self;
        let first = rest.next()?;
        let least = rest.fold(first, |a, b| if values[b] < values[a] { b } else { a });
        self.0 &= !(1 << least);
        (values[least] <= limit).then_some(least)
    }
}

impl BitAnd for Mask {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for Mask {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// An unused lane holds [`Aabb::EMPTY`] and passes no test; the others are finite.
#[derive(Clone, Debug)]
pub(crate) struct Boxes {
    min: [f32x8; 3],
    max: [f32x8; 3],
}

impl Boxes {
    pub(crate) const EMPTY: Self = Self {
        min: [f32x8::from_array([f32::INFINITY; LANES]); 3],
        max: [f32x8::from_array([f32::NEG_INFINITY; LANES]); 3],
    };

    /// The least box around each of eight triangles, given by corner and then by axis.
    #[inline]
    pub(crate) fn around_triangles([a, b, c]: &[[f32x8; 3]; 3]) -> Self {
        let min = |axis: usize| a[axis].fast_min(b[axis]).fast_min(c[axis]);
        let max = |axis: usize| a[axis].fast_max(b[axis]).fast_max(c[axis]);
        Self { min: [min(0), min(1), min(2)], max: [max(0), max(1), max(2)] }
    }

    #[inline]
    pub(crate) fn get(&self, lane: usize) -> Aabb {
        let corner = |axes: &[f32x8; 3]| Vec3::from(axes.each_ref().map(|it| it.as_array()[lane]));
        Aabb::new(corner(&self.min), corner(&self.max))
    }

    #[inline]
    pub(crate) fn set(&mut self, lane: usize, bounds: &Aabb) {
        for axis in 0..3 {
            self.min[axis].as_mut_array()[lane] = bounds.min[axis];
            self.max[axis].as_mut_array()[lane] = bounds.max[axis];
        }
    }

    /// Grows each lane to hold the same lane of `other`.
    #[inline]
    pub(crate) fn include(&mut self, other: &Self) {
        for axis in 0..3 {
            self.min[axis] = self.min[axis].fast_min(other.min[axis]);
            self.max[axis] = self.max[axis].fast_max(other.max[axis]);
        }
    }

    /// The least box around all lanes.
    #[inline]
    pub(crate) fn union(&self) -> Aabb {
        (0..LANES).fold(Aabb::EMPTY, |all, lane| all.union(&self.get(lane)))
    }

    #[inline]
    fn used(&self) -> f32x8 {
        self.min[0].simd_le(self.max[0])
    }

    #[inline]
    pub(crate) fn in_box(&self, region: &Aabb) -> Mask {
        let overlaps = |axis: usize| {
            self.min[axis].simd_le(f32x8::splat(region.max[axis]))
                & self.max[axis].simd_ge(f32x8::splat(region.min[axis]))
        };
        Mask::of(self.used() & overlaps(0) & overlaps(1) & overlaps(2))
    }

    #[inline]
    pub(crate) fn in_sphere(&self, sphere: &Sphere) -> Mask {
        let reach = f32x8::splat(sphere.radius * sphere.radius);
        Mask::of(self.used() & self.distances_squared(sphere.center).simd_le(reach))
    }

    #[inline]
    pub(crate) fn in_frustum(&self, frustum: &Frustum) -> Mask {
        let mut inside = self.used();
        for plane in &frustum.planes {
            let term = |axis: usize| {
                let corner = if plane.normal[axis] >= 0.0 { &self.max } else { &self.min };
                corner[axis] * plane.normal[axis]
            };
            inside &= (term(0) + term(1) + term(2) + plane.offset).simd_ge(f32x8::ZERO);
        }
        Mask::of(inside)
    }

    #[inline]
    fn distances_squared(&self, point: Vec3) -> f32x8 {
        let term = |axis: usize| {
            let (below, above) = (self.min[axis] - point[axis], point[axis] - self.max[axis]);
            let gap = below.fast_max(above).fast_max(f32x8::ZERO);
            gap * gap
        };
        term(0) + term(1) + term(2)
    }

    /// The lanes within `reach` of a finite point, and how far each is.
    #[inline]
    pub(crate) fn near_point(&self, point: Vec3, reach: f32) -> (Mask, [f32; LANES]) {
        let distances = self.distances_squared(point).sqrt();
        (Mask::of(self.used() & distances.simd_le(f32x8::splat(reach))), distances.to_array())
    }

    /// The lanes that a finite ray enters within `reach`, and where it enters each.
    #[inline]
    pub(crate) fn along_ray(&self, ray: &Ray, reach: f32) -> (Mask, [f32; LANES]) {
        let (mut enter, mut leave) = (f32x8::ZERO, f32x8::splat(reach));
        let mut possible = self.used();
        for axis in 0..3 {
            let (low, high) =
                (self.min[axis] - ray.origin[axis], self.max[axis] - ray.origin[axis]);
            let step = ray.direction[axis];
            if step == 0.0 {
                possible &= low.simd_le(f32x8::ZERO) & high.simd_ge(f32x8::ZERO);
            } else {
                let (near, far) = if step > 0.0 { (low, high) } else { (high, low) };
                enter = enter.fast_max(near / step);
                leave = leave.fast_min(far / step);
            }
        }
        // Adding zero clears the sign of a zero, on which platforms' maxima disagree.
        (Mask::of(possible & enter.simd_le(leave)), (enter + 0.0).to_array())
    }

    /// Every lane that a beam enters within `limit`, perhaps with some that it just misses, and a
    /// time no later than it enters each.
    #[inline(always)]
    pub(crate) fn along_beam(&self, beam: &Beam, limit: f32) -> (Mask, [f32; LANES]) {
        let span = |axis: usize| {
            let Slab { backwards, front, back, early, late } = beam.0[axis];
            let (min, max) = (&self.min[axis], &self.max[axis]);
            let (near, far) = if backwards { (max, min) } else { (min, max) };
            ((*near - front) * early, (*far - back) * late)
        };
        // Platforms' maxima disagree on a NaN. One comes only of a beam that runs along a face at
        // the very edge of its margin, where passing and failing are both right.
        let (x, y, z) = (span(0), span(1), span(2));
        let enter = x.0.fast_max(y.0).fast_max(z.0.fast_max(f32x8::ZERO));
        let leave = x.1.fast_min(y.1).fast_min(z.1.fast_min(f32x8::splat(limit)));
        (Mask::of(enter.simd_le(leave)), enter.to_array())
    }
}

/// A box that moves in a line, with a margin for rounding. A ray is one of no size.
pub(crate) struct Beam([Slab; 3]);

/// A beam along one axis.
#[derive(Clone, Copy)]
struct Slab {
    backwards: bool,
    /// Where the leading and the trailing face start.
    front: f32x8,
    back: f32x8,
    /// The time to move one unit, a little under and a little over.
    early: f32x8,
    late: f32x8,
}

impl Beam {
    /// Gives nothing unless all is finite and no size is negative.
    #[inline(always)]
    pub(crate) fn new(center: Vec3, half_size: Vec3, motion: Vec3) -> Option<Self> {
        // The last term leaves a margin at the origin too.
        let reach = half_size + (center.abs() + half_size) * ROUNDING + 1e-30;
        let sound = (center.abs() + reach).is_finite() && motion.is_finite();
        let slab = |axis: usize| {
            let (pace, ahead) = (1.0 / motion[axis], reach[axis].copysign(motion[axis]));
            Slab {
                backwards: motion[axis].is_sign_negative(),
                front: f32x8::splat(center[axis] + ahead),
                back: f32x8::splat(center[axis] - ahead),
                early: f32x8::splat(pace * (1.0 - ROUNDING)),
                late: f32x8::splat(pace * (1.0 + ROUNDING)),
            }
        };
        (sound && half_size.cmpge(Vec3::ZERO).all()).then(|| Self([slab(0), slab(1), slab(2)]))
    }
}
