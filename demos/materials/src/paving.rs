//! The three maps of a floor of worn stone tiles.

use windback::content::ColorSpace;
use windback::prelude::*;

use crate::noise::{ease, lumps, random};

const TILE: u32 = 128;
const SIDE: u32 = 4 * TILE;

/// Describes one of the maps.
#[derive(Reflect, Clone, Default, PartialEq)]
pub(crate) struct Paving {
    map: Map,
}

#[derive(Reflect, Clone, Default, PartialEq)]
enum Map {
    #[default]
    Colors,
    Normals,
    /// Occlusion in red and roughness in green.
    Finish,
}

/// 0 in the joints, and 1 on a tile.
fn height(x: u32, y: u32) -> f32 {
    let inside = |along: u32| (along % TILE).min(TILE - 1 - along % TILE) as f32;
    ease(0.0, 3.0, inside(x).min(inside(y)))
}

impl Paving {
    pub(crate) fn image(&self) -> Image {
        let space = if self.map == Map::Colors { ColorSpace::Srgb } else { ColorSpace::Linear };
        Image::from_fn(SIDE, SIDE, space, |x, y| {
            let (tile, top) = (random((x / TILE) as i32, (y / TILE) as i32), height(x, y));
            let grain = lumps(Vec2::new(x as f32, y as f32) / 40.0 + tile * 99.0, 5);
            let value = match self.map {
                Map::Colors => {
                    let stone = Vec3::new(0.3, 0.31, 0.34).lerp(Vec3::new(0.45, 0.42, 0.4), tile);
                    stone * (0.75 + 0.4 * grain) * (0.55 + 0.45 * top)
                }
                Map::Normals => {
                    let across = height(x + SIDE - 1, y) - height(x + 1, y);
                    let up = height(x, y + 1) - height(x, y + SIDE - 1);
                    Vec3::new(across, up, 2.5).normalize() * 0.5 + 0.5
                }
                Map::Finish => Vec3::new(0.5 + 0.5 * top, 0.9 - top * (0.68 - 0.35 * grain), 0.0),
            };
            value.extend(1.0).to_array().map(|channel| (channel * 255.0).round() as u8)
        })
    }
}
