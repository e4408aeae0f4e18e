//! The atlas of the demo `hunters`: ground, walls, a tree, and the frames of three figures.

mod brush;
mod figures;

use windback_content::{ColorSpace, Image};
use windback_math::{Rng, Vec2};

use self::brush::Brush;

const CELL: u32 = 128;
/// Each cell's edge is repeated this far, so that filtering does not reach its neighbour.
const GUTTER: u32 = 8;
const PITCH: u32 = CELL + 2 * GUTTER;
const GRASS: u32 = 0x3f7a55ff;

pub(super) fn atlas() -> Image {
    Image::from_fn(8 * PITCH, 4 * PITCH, ColorSpace::Srgb, |x, y| {
        let within =
            |it: u32| ((it % PITCH).clamp(GUTTER, GUTTER + CELL - 1) - GUTTER) as f32 + 0.5;
        let mut brush = Brush::new(Vec2::new(within(x), CELL as f32 - within(y)) / CELL as f32);
        paint(&mut brush, y / PITCH * 8 + x / PITCH);
        brush.pixel()
    })
}

fn paint(brush: &mut Brush, frame: u32) {
    let (stride, odd) = ([0.0, 1.0, 0.0, -1.0][frame as usize % 4], (frame % 2) as f32);
    match frame {
        0..=2 => grass(brush, frame),
        3 | 4 => wall(brush, frame == 4),
        5 => straw(brush),
        6 => figures::tree(brush),
        7 => {
            let near = (1.0 - 4.0 * brush.at.distance_squared(Vec2::splat(0.5))).max(0.0);
            brush.wash(0xffffffff, near * near);
        }
        8..=11 => figures::sheep(brush, stride, 0.0),
        12 | 13 => figures::sheep(brush, 0.0, 0.8 + 0.2 * odd),
        14 | 15 => figures::shepherd(brush, 0.0, odd),
        16..=19 => figures::wolf(brush, stride),
        20..=23 => figures::shepherd(brush, stride, 0.0),
        24..=27 => figures::puff(brush, (frame - 24) as f32 / 3.0),
        28 => {
            grass(brush, 0);
            brush.wash(0x0a1a1c70, (brush.at.y - 0.6) / 0.4);
        }
        _ => {}
    }
}

/// Bare, with tufts, or with flowers.
fn grass(brush: &mut Brush, kind: u32) {
    brush.wash(GRASS, 1.0);
    let mut rng = Rng::new(kind.into());
    for _ in 0..[0, 2, 3][kind as usize] {
        let (x, y) = (rng.range(0.2..0.8), rng.range(0.15..0.7));
        if kind == 1 {
            for lean in [-0.08, 0.0, 0.08] {
                brush.stroke(
                    (x + lean / 2.0, y),
                    (x + lean * 1.3, y + 0.15),
                    (0.022, 0.006),
                    0x5a9a63ff,
                );
            }
        } else {
            brush.stroke((x, y), (x, y + 0.1), (0.012, 0.012), 0x2f6547ff);
            brush.disc((x, y + 0.13), 0.05, 0xc9c4f2ff);
            brush.disc((x, y + 0.13), 0.02, 0xffe08aff);
        }
    }
}

/// Seen from above, or with its south face showing.
fn wall(brush: &mut Brush, has_face: bool) {
    brush.wash(0x4a5568ff, 1.0);
    for (min, max, color) in [
        ((0.02, 0.52), (0.6, 0.98), 0x7b889bff),
        ((0.64, 0.52), (0.98, 0.98), 0x717e92ff),
        ((0.02, 0.02), (0.38, 0.48), 0x6d7a8eff),
        ((0.42, 0.02), (0.98, 0.48), 0x778497ff),
    ] {
        brush.block(min, max, 0.1, color);
    }
    if has_face {
        brush.block((-1.0, -1.0), (2.0, 0.5), 0.01, 0x2c3446ff);
        for (left, right, bottom) in [
            (0.02, 0.48, 0.26),
            (0.52, 0.98, 0.26),
            (-0.2, 0.23, 0.02),
            (0.27, 0.73, 0.02),
            (0.77, 1.2, 0.02),
        ] {
            brush.block((left, bottom), (right, bottom + 0.21), 0.06, 0x475269ff);
        }
    }
}

fn straw(brush: &mut Brush) {
    brush.wash(0xa98a4aff, 1.0);
    let mut rng = Rng::new(7);
    for color in [0xc4a45aff, 0x96783fff].repeat(4) {
        let (x, y) = (rng.range(0.15..0.85), rng.range(0.1..0.9));
        let (across, up) = (rng.range(0.06..0.12), rng.range(-0.07..0.07));
        brush.stroke((x - across, y - up), (x + across, y + up), (0.014, 0.014), color);
    }
}
