//! The meadow's pixels: a row of ground tiles, a row of figures, and a tree beneath them.

use windback::content::ColorSpace;
use windback::prelude::*;

pub(crate) const ATLAS: &str = r#"(
    format: 1,
    image: "meadow.png",
    grid: (size: (16, 16)),
    pixels_per_unit: 16,
    sampling: Pixelated,
    regions: {"tree": (at: (0, 32), size: (32, 48)), "shadow": (at: (32, 32), size: (14, 6))},
    clips: {
        "waves": (frames: [3, 4, 5], rate: 3, playback: PingPong),
        "stand": (frames: [8]),
        "walk": (frames: [9, 8, 10, 8], rate: 9),
    },
)"#;

const BODY: [&str; 13] = [
    ".....kkkkkk.....",
    "....khhhhhhk....",
    "...khhhhhhhhk...",
    "...khhhsssshk...",
    "...khhsksskk....",
    "...khssksskk....",
    "....kssssssk....",
    ".....kkkkkk.....",
    "....kcccccck....",
    "...kcdcccccdk...",
    "...kskccccksk...",
    "....kddddddk....",
    "....kbbbbbbk....",
];

/// Standing, and with each foot up.
const LEGS: [[&str; 3]; 3] = [
    ["....kbbkkbbk....", "....kbbkkbbk....", "....kkk..kkk...."],
    ["...kbbk.kbbk....", "...kkk..kbbk....", "........kkk....."],
    ["....kbbk.kbbk...", "....kbbk..kkk...", ".....kkk........"],
];

pub(crate) fn image() -> Image {
    Image::from_fn(128, 80, ColorSpace::Srgb, |x, y| {
        let color = match (x / 16, y / 16) {
            (tile, 0) => ground(tile, x % 16, y),
            (pose @ 0..3, 1) => figure(pose as usize, x as usize % 16, y as usize % 16),
            (0..2, 2..) => tree(x, y - 32),
            _ if Vec2::new((x as f32 - 38.5) / 7.0, (y as f32 - 34.5) / 3.0).length() < 1.0 => {
                0x10281870
            }
            _ => 0,
        };
        color.to_be_bytes()
    })
}

/// From 0 to 31, with no pattern that shows.
fn speckle(x: u32, y: u32) -> u64 {
    Rng::new(u64::from(x * 97 + y)).next_u64() % 32
}

fn ground(tile: u32, x: u32, y: u32) -> u32 {
    let from_flower = [(4, 4), (11, 7), (6, 12)].map(|(a, b)| x.abs_diff(a) + y.abs_diff(b));
    match tile {
        1 if from_flower.contains(&0) => 0xf8d048ff,
        1 if from_flower.contains(&1) => 0xfff4e8ff,
        0 | 1 if speckle(x, y / 2) == 0 => 0x4e9a4cff,
        0 | 1 if speckle(x, y) == 1 => 0x7cc464ff,
        0 | 1 => 0x62b054ff,
        2 if speckle(x, y) < 2 => 0xb8945cff,
        2 => 0xd4b478ff,
        3..6 if y % 8 == 3 && (x + y + tile) % 16 < 4 => 0xa8dcf4ff,
        3..6 => 0x4494d4ff,
        _ if y % 8 == 7 || (x + y / 8 * 4) % 8 == 7 => 0x4c5060ff,
        _ if y.is_multiple_of(8) => 0xb4b8c4ff,
        _ => 0x8c90a0ff,
    }
}

fn figure(pose: usize, x: usize, y: usize) -> u32 {
    let row = BODY.get(y).unwrap_or_else(|| &LEGS[pose][y - BODY.len()]);
    match row.as_bytes()[x] {
        b'k' => 0x28202cff,
        b'h' => 0x8c4c28ff,
        b's' => 0xf8c8a0ff,
        b'c' => 0xe85048ff,
        b'd' => 0xb03040ff,
        b'b' => 0x40508cff,
        _ => 0,
    }
}

fn tree(x: u32, y: u32) -> u32 {
    let at = Vec2::new(x as f32, y as f32);
    let boughs = [(15.5, 11.0, 10.5), (9.0, 23.0, 8.5), (22.0, 23.0, 8.5), (15.5, 26.0, 8.0)];
    let depth = boughs.map(|(x, y, radius)| radius - at.distance(Vec2::new(x, y)));
    let shade = at.distance(Vec2::new(11.0, 9.0)) + speckle(x / 2, y / 2) as f32 / 5.0;
    match depth.into_iter().fold(f32::MIN, f32::max) {
        1.0.. if shade < 10.0 => 0x58b058ff,
        1.0.. if shade < 21.0 => 0x348c48ff,
        1.0.. => 0x246840ff,
        0.0.. => 0x183c30ff,
        _ if y < 30 => 0,
        _ if (14..17).contains(&x) && y < 47 => 0x845434ff,
        _ if (13..19).contains(&x) || (y > 44 && (12..20).contains(&x)) => 0x4c3028ff,
        _ => 0,
    }
}
