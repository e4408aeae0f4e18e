//! An oak barrel, one metre high, with sunken heads and four iron hoops.

use windback_math::{Vec2, Vec3};

use super::lathe::Lathe;
use super::wood::BOARDS;

pub(super) const MTL: &str = "\
newmtl oak
Kd 1 1 1
Ks 0.25 0.25 0.25
Ns 6
map_Kd ../textures/staves.png

newmtl iron
Kd 0.1 0.1 0.11
Ks 0.8 0.8 0.8
Ns 60
Pm 0.3
";

const STAVES: u32 = 2 * BOARDS;
const SIDES: u32 = 2 * STAVES;
const STAVE_THICKNESS: f32 = 0.03;
const HEAD_DEPTH: f32 = 0.045;
const HOOP_THICKNESS: f32 = 0.007;

/// The heights between which each hoop lies.
const HOOPS: [(f32, f32); 4] = [(0.03, 0.1), (0.26, 0.32), (0.68, 0.74), (0.9, 0.97)];

/// A point of the staves' outer face, moved outward by `offset`.
fn side(height: f32, offset: f32) -> Vec2 {
    let from_middle = 2.0 * height - 1.0;
    Vec2::new(0.39 - 0.08 * from_middle * from_middle + offset, height)
}

pub(super) fn obj() -> String {
    let wraps = (STAVES / BOARDS) as f32;
    // A rim shows the weathered end of its stave.
    let round = |turn: f32, at: Vec3| {
        let inward = side(at.y, 0.0).x - at.with_y(0.0).length();
        Vec2::new(turn * wraps, at.y + inward * (0.5 - at.y).signum())
    };
    let across = |_, at: Vec3| Vec2::new(at.x * 0.9 + 0.5, at.z + 0.5);

    let mut lathe = Lathe::new("barrel.mtl");
    lathe.object("oak");
    let heights = [0.0, 0.1, 0.26, 0.38, 0.5, 0.62, 0.74, 0.9, 1.0];
    lathe.turn(&heights.map(|height| side(height, 0.0)), SIDES, Some(&round));
    let inside = |height| side(height, -STAVE_THICKNESS);
    let (bottom, top) = (inside(HEAD_DEPTH), inside(1.0 - HEAD_DEPTH));
    lathe.turn_sharp(&[bottom, inside(0.0), side(0.0, 0.0)], SIDES, Some(&round));
    lathe.turn_sharp(&[side(1.0, 0.0), inside(1.0), top], SIDES, Some(&round));
    lathe.turn(&[bottom.with_x(0.0), bottom], SIDES, Some(&across));
    lathe.turn(&[top, top.with_x(0.0)], SIDES, Some(&across));

    lathe.object("iron");
    for (low, high) in HOOPS {
        let (outer_low, outer_high) =
            (side(low + 0.004, HOOP_THICKNESS), side(high - 0.004, HOOP_THICKNESS));
        lathe.turn_sharp(
            &[side(low, -0.003), outer_low, outer_high, side(high, -0.003)],
            SIDES,
            None,
        );
    }
    lathe.text
}
