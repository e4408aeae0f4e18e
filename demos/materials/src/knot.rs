//! A tube that is wound round a ring.

use std::f32::consts::TAU;

use windback::content::MeshError;
use windback::prelude::*;

const ALONG: u32 = 192;
const ROUND: u32 = 24;

/// Describes a torus knot that stands upright and is about a metre across.
#[derive(Reflect, Clone, Default, PartialEq)]
pub(crate) struct Knot {
    /// How often it goes round the ring.
    laps: u8,
    /// How often it goes through the ring's hole; with none it is the ring itself.
    twists: u8,
    /// Of the tube, in metres.
    radius: f32,
}

impl Knot {
    fn middle(&self, angle: f32) -> Vec3 {
        let (depth, out) = scalar::sin_cos(angle * f32::from(self.twists));
        let (x, y) = scalar::sin_cos(angle * f32::from(self.laps));
        (Vec2::new(x, y) * (0.34 + 0.16 * out)).extend(0.17 * depth)
    }

    pub(crate) fn mesh(&self) -> Result<Mesh, MeshError> {
        let (mut positions, mut normals, mut indices) = (Vec::new(), Vec::new(), Vec::new());
        for along in 0..ALONG {
            let angle = along as f32 / ALONG as f32 * TAU;
            let ahead = self.middle(angle + 0.01) - self.middle(angle - 0.01);
            let side = ahead.cross(Vec3::Z).normalize_or_zero();
            let up = ahead.normalize_or_zero().cross(side);
            for round in 0..ROUND {
                let (sin, cos) = scalar::sin_cos(round as f32 / ROUND as f32 * TAU);
                normals.push(side * cos + up * sin);
                positions.push(self.middle(angle) + (side * cos + up * sin) * self.radius);
                let corners = [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)];
                indices.extend(
                    corners.map(|(a, r)| (along + a) % ALONG * ROUND + (round + r) % ROUND),
                );
            }
        }
        Mesh::builder(positions).normals(normals).indices(indices).build()
    }
}
