//! Eight lanes in one AVX register, chosen at run time, so that a plain x86-64 build is as fast as
//! one for the processor at hand.
#![expect(unsafe_code, reason = "calls instructions that the build does not assume")]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

use super::{LANES, Quad, Wide};

/// To be used only where [`is_available`](Self::is_available). The solver asks before it picks it.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Avx(__m256);

impl Avx {
    pub(in crate::solver) fn is_available() -> bool {
        is_x86_feature_detected!("avx2")
    }
}

macro_rules! avx {
    ($($code:tt)+) => {
        // SAFETY: `Avx` is used only on processors that have AVX2, and `Quad` is four floats.
        unsafe { $($code)+ }
    };
}

macro_rules! operators {
    ($($trait:ident::$method:ident => $instruction:ident),+) => {$(
        impl $trait for Avx {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(avx!($instruction(self.0, other.0)))
            }
        }
    )+};
}

operators!(
    Add::add => _mm256_add_ps,
    Sub::sub => _mm256_sub_ps,
    Mul::mul => _mm256_mul_ps,
    Div::div => _mm256_div_ps,
    BitAnd::bitand => _mm256_and_ps,
    BitOr::bitor => _mm256_or_ps
);

impl Neg for Avx {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(avx!(_mm256_xor_ps(self.0, Self::splat(-0.0).0)))
    }
}

impl Default for Avx {
    #[inline(always)]
    fn default() -> Self {
        Self::splat(0.0)
    }
}

impl Wide for Avx {
    #[inline(always)]
    fn run<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2")]
        fn with_avx<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        avx!(with_avx(work))
    }

    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(avx!(transmute::<[f32; LANES], __m256>([value; LANES])))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(avx!(_mm256_sqrt_ps(self.0)))
    }

    #[inline(always)]
    fn gt(self, other: Self) -> Self {
        Self(avx!(_mm256_cmp_ps::<_CMP_GT_OQ>(self.0, other.0)))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self(avx!(_mm256_max_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(avx!(_mm256_min_ps(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self(avx!(_mm256_blendv_ps(if_clear.0, if_set.0, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u8 {
        avx!(_mm256_movemask_ps(self.0)) as u8
    }

    #[inline(always)]
    fn from_quads(quads: [Quad; LANES]) -> [Self; 4] {
        avx! {
            let [a, b, c, d, e, f, g, h] = transmute::<[Quad; LANES], [__m128; LANES]>(quads);
            transpose_halves([
                Self(_mm256_set_m128(e, a)),
                Self(_mm256_set_m128(f, b)),
                Self(_mm256_set_m128(g, c)),
                Self(_mm256_set_m128(h, d)),
            ])
        }
    }

    #[inline(always)]
    fn to_quads(places: [Self; 4]) -> [Quad; LANES] {
        let [Self(a), Self(b), Self(c), Self(d)] = transpose_halves(places);
        avx!(transmute::<[__m128; LANES], [Quad; LANES]>([
            _mm256_castps256_ps128(a),
            _mm256_castps256_ps128(b),
            _mm256_castps256_ps128(c),
            _mm256_castps256_ps128(d),
            _mm256_extractf128_ps::<1>(a),
            _mm256_extractf128_ps::<1>(b),
            _mm256_extractf128_ps::<1>(c),
            _mm256_extractf128_ps::<1>(d),
        ]))
    }
}

/// Transposes the low halves as one 4 x 4 matrix and the high halves as another.
#[inline(always)]
fn transpose_halves([Avx(a), Avx(b), Avx(c), Avx(d)]: [Avx; 4]) -> [Avx; 4] {
    avx! {
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            Avx(_mm256_shuffle_ps::<0x44>(ab_low, cd_low)),
            Avx(_mm256_shuffle_ps::<0xee>(ab_low, cd_low)),
            Avx(_mm256_shuffle_ps::<0x44>(ab_high, cd_high)),
            Avx(_mm256_shuffle_ps::<0xee>(ab_high, cd_high)),
        ]
    }
}
