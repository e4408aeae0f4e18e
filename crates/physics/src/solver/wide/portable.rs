//! Eight lanes on any processor.

use wide::{f32x4, f32x8};

use super::{LANES, Quad, Wide};

pub(in crate::solver) type Portable = f32x8;

impl Wide for f32x8 {
    #[inline(always)]
    fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self::splat(value)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self::sqrt(self)
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self {
        self.simd_gt(other)
    }

    // wide's own `max` and `min` choose between 0.0 and -0.0 differently on each processor.
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.simd_gt(other).select(self, other)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.simd_lt(other).select(self, other)
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self::select(self, if_set, if_clear)
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        self.to_bitmask() as u8
    }

    #[inline(always)]
    fn from_quads(quads: [Quad; LANES]) -> [Self; 4] {
        let [a, b, c, d, e, f, g, h] = quads;
        let (low, high) = (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
        std::array::from_fn(|place| {
            let ([a, b, c, d], [e, f, g, h]) = (low[place].to_array(), high[place].to_array());
            Self::from([a, b, c, d, e, f, g, h])
        })
    }

    #[inline(always)]
    fn to_quads(places: [Self; 4]) -> [Quad; LANES] {
        let half = |first: usize| {
            f32x4::transpose(places.map(|place| {
                let lanes = place.to_array();
                f32x4::from([lanes[first], lanes[first + 1], lanes[first + 2], lanes[first + 3]])
            }))
        };
        let ([a, b, c, d], [e, f, g, h]) = (half(0), half(4));
        [a, b, c, d, e, f, g, h]
    }
}
