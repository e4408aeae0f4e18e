//! Pictures for a user interface. They are white or grey, to be tinted.

use windback_content::{ColorSpace, Image};
use windback_math::Vec2;

/// How much of a pixel is covered, when its middle is this far inside an edge.
fn coverage(inside: f32) -> f32 {
    (inside + 0.5).clamp(0.0, 1.0)
}

fn byte(value: f32) -> u8 {
    (value * 255.0).round() as u8
}

/// An arrowhead, with its left wing in shade.
pub(super) fn emblem() -> Image {
    let [nose, wing, notch] = [[0.0, 4.0], [52.0, 124.0], [0.0, 94.0]].map(Vec2::from);
    Image::from_fn(128, 128, ColorSpace::Srgb, |x, y| {
        let at = Vec2::new((x as f32 - 63.5).abs(), y as f32 + 0.5);
        let inside = |from: Vec2, to: Vec2| (to - from).normalize().perp_dot(at - from);
        let grey = if x < 64 { 205 } else { 255 };
        [grey, grey, grey, byte(coverage(inside(nose, wing).min(inside(wing, notch))))]
    })
}

/// A dark plate with cut corners, a double rim and a rivet in each corner. Its borders are 24 pixels.
pub(super) fn frame() -> Image {
    Image::from_fn(64, 64, ColorSpace::Srgb, |x, y| {
        let at = Vec2::new(x.min(63 - x) as f32, y.min(63 - y) as f32) + 0.5;
        let inside = at.min_element().min((at.x + at.y - 12.0) / 2.0_f32.sqrt());
        let line = |middle: f32, width: f32| coverage(width / 2.0 - (inside - middle).abs());
        let rivet = coverage(2.0 - at.distance(Vec2::splat(16.0)));
        let bright = coverage(3.0 - inside).max(0.4 * line(6.5, 1.0)).max(0.7 * rivet);
        let grey = byte(0.15 + 0.85 * bright);
        [grey, grey, grey, byte(coverage(inside))]
    })
}
