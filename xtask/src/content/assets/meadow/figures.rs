//! Each faces right, with its feet a fifth of the way up. `stride` swings its legs, from -1 to 1.

use super::brush::Brush;

const SHADOW: u32 = 0x0a1a1c55;

fn legs(brush: &mut Brush, hips: [f32; 2], top: f32, swing: f32, color: u32) {
    for (hip, swing) in hips.into_iter().zip([swing, -swing]) {
        brush.stroke((hip, top), (hip + swing, 0.2 + swing.max(0.0) * 0.4), (0.04, 0.028), color);
    }
}

/// `graze` lowers its head, from 0 to 1.
pub(super) fn sheep(brush: &mut Brush, stride: f32, graze: f32) {
    const DARK: u32 = 0x3a3340ff;
    let lift = 0.025 * stride.abs();
    brush.oval((0.48, 0.19), (0.33, 0.085), SHADOW);
    legs(brush, [0.38, 0.63], 0.36, -0.07 * stride, 0x272230ff);
    legs(brush, [0.33, 0.58], 0.36, 0.07 * stride, DARK);
    let curls = [
        (0.26, 0.48),
        (0.34, 0.59),
        (0.48, 0.62),
        (0.6, 0.57),
        (0.61, 0.43),
        (0.47, 0.4),
        (0.34, 0.41),
        (0.45, 0.5),
    ];
    brush.disc((0.14, 0.53 + lift), 0.055, 0xdfdcdaff);
    for (radius, rise, color) in [(0.125, 0.0, 0xc4c3d2ff), (0.105, 0.025, 0xfaf6eaff)] {
        curls.into_iter().for_each(|(x, y)| brush.disc((x, y + lift + rise), radius, color));
    }
    let (x, y) = (0.73 + 0.03 * graze, 0.56 + lift - 0.22 * graze);
    brush.stroke((x, y), (x + 0.08, y - 0.06 - 0.03 * graze), (0.095, 0.065), DARK);
    brush.disc((x - 0.01, y + 0.09), 0.06, 0xfaf6eaff);
    brush.stroke((x - 0.05, y + 0.03), (x - 0.14, y - 0.02), (0.025, 0.035), DARK);
    brush.disc((x + 0.04, y + 0.005), 0.019, 0xffffffff);
}

pub(super) fn wolf(brush: &mut Brush, stride: f32) {
    const FUR: u32 = 0x363a52ff;
    const PALE: u32 = 0x9aa2bdff;
    let y = 0.45 + 0.025 * stride.abs();
    brush.oval((0.48, 0.19), (0.36, 0.07), SHADOW);
    legs(brush, [0.34, 0.62], y, -0.1 * stride, 0x20233aff);
    brush.stroke((0.16, y + 0.02), (0.04, y + 0.07 + 0.04 * stride), (0.055, 0.015), PALE);
    brush.stroke((0.28, y + 0.03), (0.16, y + 0.02), (0.03, 0.058), FUR);
    brush.stroke((0.33, y + 0.012), (0.58, y + 0.032), (0.088, 0.125), 0x646b8eff);
    brush.stroke((0.33, y), (0.58, y + 0.015), (0.085, 0.122), FUR);
    legs(brush, [0.3, 0.57], y - 0.03, 0.1 * stride, FUR);
    brush.stroke((0.69, y + 0.04), (0.65, y - 0.07), (0.06, 0.025), PALE);
    for ear in [0.67, 0.75] {
        brush.stroke((ear, y + 0.16), (ear - 0.015, y + 0.29), (0.05, 0.006), FUR);
    }
    brush.disc((0.72, y + 0.11), 0.098, FUR);
    brush.stroke((0.77, y + 0.055), (0.89, y + 0.045), (0.04, 0.018), PALE);
    brush.stroke((0.77, y + 0.1), (0.92, y + 0.075), (0.045, 0.022), FUR);
    brush.disc((0.93, y + 0.08), 0.022, 0x11121cff);
    brush.stroke((0.745, y + 0.145), (0.79, y + 0.125), (0.021, 0.008), 0xffc53dff);
}

pub(super) fn shepherd(brush: &mut Brush, stride: f32, breath: f32) {
    let lift = 0.02 * stride.abs() + 0.01 * breath;
    brush.oval((0.5, 0.19), (0.21, 0.065), SHADOW);
    legs(brush, [0.45, 0.54], 0.34, 0.07 * stride, 0x3b2a25ff);
    brush.stroke((0.49, 0.41 + lift), (0.5, 0.56 + lift), (0.15, 0.1), 0xa83a32ff);
    brush.stroke((0.52, 0.42 + lift), (0.52, 0.56 + lift), (0.12, 0.08), 0xe0573eff);
    brush.stroke((0.73, 0.23 + lift), (0.73, 0.85 + lift), (0.013, 0.013), 0x7a5433ff);
    brush.stroke((0.73, 0.85 + lift), (0.84, 0.83 + lift), (0.013, 0.01), 0x7a5433ff);
    brush.stroke((0.55, 0.54 + lift), (0.69, 0.5 + lift), (0.04, 0.035), 0xc4463aff);
    brush.disc((0.72, 0.5 + lift), 0.033, 0xf4c59cff);
    brush.disc((0.52, 0.69 + lift), 0.1, 0xf4c59cff);
    brush.disc((0.57, 0.68 + lift), 0.015, 0x2a1e1cff);
    brush.stroke((0.5, 0.79 + lift), (0.48, 0.87 + lift), (0.085, 0.045), 0xe8bd55ff);
    brush.oval((0.51, 0.765 + lift), (0.185, 0.042), 0xc9973cff);
    let x = 0.84 - 0.02 * stride;
    brush.disc((x, 0.75 + lift), 0.09, 0xffd97a50);
    brush.block((x - 0.04, 0.7 + lift), (x + 0.04, 0.81 + lift), 0.025, 0xfff3b8ff);
}

/// Tufts of wool, which fly apart as `age` goes from 0 to 1.
pub(super) fn puff(brush: &mut Brush, age: f32) {
    for (x, y) in [(1.0, 0.1), (0.5, 0.8), (-0.4, 0.9), (-1.0, 0.0), (-0.5, -0.8), (0.5, -0.7)] {
        let reach = 0.12 + 0.28 * age;
        brush.disc((0.5 + x * reach, 0.5 + y * reach), 0.14 - 0.11 * age, 0xfaf6eaff);
    }
}

pub(super) fn tree(brush: &mut Brush) {
    brush.oval((0.5, 0.19), (0.3, 0.085), SHADOW);
    brush.stroke((0.5, 0.22), (0.5, 0.5), (0.07, 0.045), 0x5a3d2eff);
    let boughs = [
        (0.3, 0.55),
        (0.5, 0.52),
        (0.7, 0.55),
        (0.36, 0.72),
        (0.64, 0.72),
        (0.5, 0.8),
        (0.5, 0.66),
    ];
    for (radius, lean, color) in
        [(0.165, 0.0, 0x173f38ff), (0.135, 0.02, 0x22594aff), (0.06, 0.055, 0x2f7358ff)]
    {
        boughs.into_iter().for_each(|(x, y)| brush.disc((x - lean / 2.0, y + lean), radius, color));
    }
}
