//! A texture of upright oak boards that repeats sideways.

use windback_content::{ColorSpace, Image};
use windback_math::{Color, Rng, Vec2, scalar};

pub(super) const BOARDS: u32 = 8;
const BOARD_PIXELS: u32 = 64;
const HEIGHT: u32 = 256;

/// Shades from dark to light. A small palette keeps the file small.
const SHADES: f32 = 48.0;

pub(super) fn staves() -> Image {
    let (dark, light) = (Color::srgb(0.1, 0.055, 0.03), Color::srgb(0.72, 0.5, 0.29));
    Image::from_fn(BOARDS * BOARD_PIXELS, HEIGHT, ColorSpace::Srgb, |x, y| {
        let across = ((x % BOARD_PIXELS) as f32 + 0.5) / BOARD_PIXELS as f32;
        let along = (y as f32 + 0.5) / HEIGHT as f32;
        let shade = shade(u64::from(x / BOARD_PIXELS), across, along).clamp(0.0, 1.0);
        let shade = (shade * SHADES).round() / SHADES;
        dark.lerp(light, shade * shade).to_srgb8()
    })
}

/// The lightness at a place on a board, from 0 to 1.
fn shade(board: u64, across: f32, along: f32) -> f32 {
    let mut rng = Rng::new(board);
    let tone = rng.range(0.72..0.95);
    // A plank is a slanted cut through the tree's rings, which shows them as nested arches.
    let from_heart = Vec2::new(across - rng.range(-0.2..1.2), rng.range(0.1..0.5) + along * 0.3);
    let wander = noise(board, Vec2::new(across * 2.0, along * 4.0));
    let ring = (from_heart.length() * rng.range(7.0..11.0) + wander * 1.3).fract();
    let late_wood = scalar::powf(ring, 3.0) * (8.0 * (1.0 - ring)).min(1.0);

    let fibres = noise(board + 100, Vec2::new(across * 40.0, along * 9.0));
    let stains = noise(board + 200, Vec2::new(across * 1.5, along * 5.0));
    let wood = tone - 0.24 * late_wood + 0.13 * (fibres - 0.5) + 0.14 * (stains - 0.5);

    let from_edge = |place: f32| place.min(1.0 - place);
    let seam = smooth(from_edge(across) / 0.04) * (0.85 + 0.15 * smooth(from_edge(across) / 0.16));
    wood * (0.12 + 0.88 * seam) * (0.8 + 0.2 * smooth(from_edge(along) / 0.2))
}

fn smooth(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Value noise from 0 to 1, for places that are not negative.
fn noise(seed: u64, place: Vec2) -> f32 {
    let (x, y) = (place.x as u64, place.y as u64);
    let value = |x: u64, y: u64| Rng::new(seed << 32 | y << 16 | x).next_f32();
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * smooth(t.fract());
    let row = |y| mix(value(x, y), value(x + 1, y), place.x);
    mix(row(y), row(y + 1), place.y)
}
