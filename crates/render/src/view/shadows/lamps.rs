//! The lamps' shadow map: three by two cells a lamp, for the faces of a cube or for a spot's cone.

use windback_math::{Frustum, UVec2, Vec2, Vec3, scalar};
use windback_rhi::Rect;

use super::{LampShadow, ShadowMap, ShadowsUniform};
use crate::{Look, Viewpoint};

/// As in `shadows.wgsl`. Past this many in one view, the furthest cast no shadows.
pub(in crate::view) const MAX_SHADOWED_LAMPS: usize = 32;
const LARGEST_CELL: u32 = 512;
const LARGEST_MAP: u32 = 4096;
/// A spot that is wider than this, in radians from its axis, is drawn as a cube.
const WIDEST_TILE: f32 = 1.1;
/// Texels beyond a tile's own directions, for the filter to read.
const MARGIN: f32 = 3.0;
/// Ahead and up for each column of cells. The second row looks the opposite way.
const CUBE_FACES: [(Vec3, Vec3); 3] = [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::Y)];

#[derive(Clone, Copy, Debug)]
pub(in crate::view) struct ShadowedLamp {
    pub(in crate::view) position: Vec3,
    pub(in crate::view) direction: Vec3,
    pub(in crate::view) range: f32,
    /// From the axis to the edge of its light: π for a point light.
    pub(in crate::view) angle: f32,
}

impl ShadowedLamp {
    fn viewpoint(&self, forward: Vec3, up: Vec3, slope: f32, side: u32) -> Viewpoint {
        Viewpoint {
            eye: self.position,
            right: forward.cross(up),
            up,
            forward,
            half_size: Vec2::splat(slope / (1.0 - 2.0 * MARGIN / side as f32)),
            perspective: true,
            near: (self.range * 0.002).min(0.1),
            far: self.range,
        }
    }
}

/// The columns of lamps, and the side of a cell, that give `count` lamps the most texels.
fn layout(count: u32, limit: u32) -> (u32, u32) {
    let cell = |columns: u32| (limit / (3 * columns)).min(limit / (2 * count.div_ceil(columns)));
    let layouts = (1..=count).rev().map(|columns| (columns, cell(columns).min(LARGEST_CELL)));
    layouts.max_by_key(|&(_, cell)| cell).unwrap_or((1, LARGEST_CELL))
}

/// Whether any of what a tile shows may be in the camera's view.
fn is_seen(tile: &Viewpoint, eye: Vec3, frustum: &Frustum) -> bool {
    let apex = tile.eye - eye;
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, y)| {
        apex + (tile.forward + (tile.right * x + tile.up * y) * tile.half_size.x) * tile.far
    });
    frustum.planes.iter().all(|plane| {
        corners.iter().chain([&apex]).any(|&point| plane.normal.dot(point) + plane.offset >= 0.0)
    })
}

/// The map has room for `most` lamps, so that it stays the same as lamps come into view.
pub(in crate::view) fn lamp_tiles(
    lamps: &[ShadowedLamp],
    most: usize,
    camera: &Viewpoint,
    limit: u32,
    uniform: &mut ShadowsUniform,
) -> ShadowMap {
    let (columns, cell) = layout(most as u32, limit.min(LARGEST_MAP));
    let block = UVec2::new(3, 2) * cell;
    let size = block * UVec2::new(columns, (most as u32).div_ceil(columns));
    let mut map = ShadowMap::new("lamp_shadows", size, Look::Depth);
    // Unlike cascades, tiles do not follow the camera, so most are the same from frame to frame.
    map.texture = map.texture.kept();
    uniform.lamp_texel = size.as_vec2().recip().into();
    let frustum = camera.relative_frustum();

    for ((lamp, entry), index) in lamps.iter().zip(&mut uniform.lamps).zip(0..) {
        let corner = UVec2::new(index % columns, index / columns) * block;
        let mut add = |tile: Viewpoint, place: UVec2, side: u32| {
            if is_seen(&tile, camera.eye, &frustum) {
                map.tiles.push((tile, Rect::new(place.x, place.y, side, side)));
            }
        };
        let is_cube = lamp.angle > WIDEST_TILE;
        let (slope, side) =
            if is_cube { (1.0, cell) } else { (scalar::tan(lamp.angle.max(1e-3)), 2 * cell) };
        let up = lamp.direction.any_orthonormal_vector();
        let tile = lamp.viewpoint(lamp.direction, up, slope, side);
        if is_cube {
            for (column, (ahead, up)) in (0..).zip(CUBE_FACES) {
                for (row, ahead) in (0..).zip([ahead, -ahead]) {
                    let place = corner + UVec2::new(column, row) * cell;
                    add(lamp.viewpoint(ahead, up, slope, side), place, side);
                }
            }
        } else {
            add(tile, corner, side);
        }
        let scale = tile.near / (tile.far - tile.near);
        *entry = LampShadow {
            right: tile.right.extend(corner.x as f32).into(),
            up: tile.up.extend(corner.y as f32).into(),
            forward: tile.forward.extend(is_cube.into()).into(),
            lens: [tile.half_size.x, side as f32, -scale, tile.far * scale],
        };
    }
    map
}
