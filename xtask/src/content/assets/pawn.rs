//! A chess pawn, 1.2 m high, in two meshes and few enough triangles to draw by the hundred.

use windback_math::{Vec2, scalar};

use super::lathe::Lathe;

pub(super) const MTL: &str = "\
newmtl body
Kd 0.62 0.6 0.56
Ks 0.5 0.5 0.5
Ns 30

newmtl head
Kd 0.85 0.62 0.28
Ks 0.9 0.9 0.9
Ns 200
";

const SIDES: u32 = 16;
const HEIGHT: f32 = 1.2;
const HEAD_RADIUS: f32 = 0.2;

/// The underside, the stem and the collar: each smooth, with a sharp edge to the next.
const BODY: [&[(f32, f32)]; 3] = [
    &[(0.0, 0.0), (0.33, 0.0)],
    &[(0.33, 0.0), (0.34, 0.08), (0.28, 0.16), (0.185, 0.23), (0.125, 0.42), (0.09, 0.73)],
    &[(0.09, 0.73), (0.19, 0.755), (0.19, 0.8), (0.08, 0.83)],
];

pub(super) fn obj() -> String {
    let mut lathe = Lathe::new("pawn.mtl");
    lathe.object("body");
    for outline in BODY {
        lathe.turn(&outline.iter().copied().map(Vec2::from).collect::<Vec<_>>(), SIDES, None);
    }

    lathe.object("head");
    // The collar hides the ball's bottom.
    let ball = [157.5f32, 135.0, 112.5, 90.0, 67.5, 45.0, 22.5, 0.0].map(|degrees| {
        let (sin, cos) = scalar::sin_cos(degrees.to_radians());
        Vec2::new(HEAD_RADIUS * sin, HEIGHT - HEAD_RADIUS * (1.0 - cos))
    });
    lathe.turn(&ball, SIDES, None);
    lathe.text
}
