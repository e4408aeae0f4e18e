//! Smooth random values, the same on every machine.

use windback::prelude::*;

/// From 0 to 1, for a cell of a grid.
pub(crate) fn random(x: i32, y: i32) -> f32 {
    let mixed = x.wrapping_mul(0x2c1b_3c6d) ^ y.wrapping_mul(0x297a_2d39);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x5bd1_e995);
    ((mixed ^ (mixed >> 13)) & 0xffff) as f32 / 65535.0
}

/// 0 up to `from`, 1 from `to`, and smooth between.
pub(crate) fn ease(from: f32, to: f32, x: f32) -> f32 {
    let share = ((x - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From 0 to 1, with lumps one unit wide and ever finer ones on them.
pub(crate) fn lumps(mut place: Vec2, octaves: u32) -> f32 {
    let (mut sum, mut weight) = (0.0, 0.5);
    for _ in 0..octaves {
        let (cell, blend) = (place.floor().as_ivec2(), place.fract_gl().map(|x| ease(0.0, 1.0, x)));
        let row = |y| random(cell.x, y) * (1.0 - blend.x) + random(cell.x + 1, y) * blend.x;
        sum += weight * (row(cell.y) * (1.0 - blend.y) + row(cell.y + 1) * blend.y);
        (place, weight) = (Vec2::new(1.6, 1.2).rotate(place) + 7.3, weight * 0.5);
    }
    sum + weight
}
