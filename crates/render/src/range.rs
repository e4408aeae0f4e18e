//! Brings the numbers that users give into the range that shaders can work with.

use std::ops::RangeInclusive;

use windback_math::{Color, Vec3};

/// `value`, or `fallback` if it is NaN, clamped to `range`.
pub(crate) fn within(value: f32, range: RangeInclusive<f32>, fallback: f32) -> f32 {
    let value = if value.is_nan() { fallback } else { value };
    value.clamp(*range.start(), *range.end())
}

/// A finite amount of something that cannot be negative; NaN is none.
pub(crate) fn amount(value: f32) -> f32 {
    within(value, 0.0..=1e18, 0.0)
}

/// A colour times a brightness, finite and not negative.
pub(crate) fn light(color: Color, brightness: f32) -> Vec3 {
    let brightness = amount(brightness);
    Vec3::new(color.r, color.g, color.b).map(|channel| amount(channel * brightness))
}
