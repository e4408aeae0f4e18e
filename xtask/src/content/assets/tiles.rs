//! Two by two pale tiles, for floors whose scale and distance should be easy to judge.

use windback_content::{ColorSpace, Image};

const TILE: u32 = 128;

pub(super) fn tiles() -> Image {
    Image::from_fn(2 * TILE, 2 * TILE, ColorSpace::Srgb, |x, y| {
        let in_joint = [x, y].iter().any(|along| (along + 1) % TILE < 2);
        let grey = match (x / TILE + y / TILE) % 2 {
            _ if in_joint => 205,
            0 => 255,
            _ => 240,
        };
        [grey, grey, grey, 255]
    })
}
