//! The sun's shadow map: squares of one size in texels, each over a wider ball of the view.
//!
//! A ball is the same however the camera turns, and its square moves by whole texels, so that
//! shadows' edges stand still while the camera moves.

use windback_math::{Aabb, UVec2, Vec2, Vec3};
use windback_rhi::Rect;

use super::{ShadowMap, ShadowsUniform};
use crate::view::lamps::cone_bounds;
use crate::view::suns::Sun;
use crate::{Look, Viewpoint};

/// Each cascade reaches this many times as far as the one before.
const GROWTH: f32 = 2.5;
/// The share of a cascade's width inside the band where it fades into the next.
const UNFADED: f32 = 0.9;
/// How far casters count, toward the sun and away from it, in shadow distances.
const DEPTH_REACH: f32 = 20.0;

/// For each cascade, how far ahead of the camera its ball's centre is, and the ball's radius.
fn balls(sun: &Sun, camera: &Viewpoint) -> impl Iterator<Item = (f32, f32)> {
    let (count, distance) = (sun.cascades, sun.shadow_distance.max(1e-3));
    let corner = camera.half_size.length();
    let perspective = camera.perspective;
    (0..count).map(move |index| {
        if perspective {
            let reach = (index + 1..count).fold(distance, |reach, _| reach / GROWTH);
            let cos = (1.0 + corner * corner).sqrt().recip();
            let (ahead, radius) = cone_bounds(corner * cos, cos);
            (ahead * reach, radius * reach)
        } else {
            let depth = distance / count as f32;
            (depth * (index as f32 + 0.5), Vec2::new(corner, depth * 0.5).length())
        }
    })
}

/// `None` if nothing can cast a shadow. `limit` is the longest side that a texture may have.
pub(in crate::view) fn cascades(
    sun: &Sun,
    camera: &Viewpoint,
    casters: &Aabb,
    limit: u32,
    uniform: &mut ShadowsUniform,
) -> Option<ShadowMap> {
    if casters.is_empty() {
        return None;
    }
    let forward = sun.direction;
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    let up = right.cross(forward);
    let to_sun_axes = |point: Vec3| Vec3::from([right, up, forward].map(|axis| axis.dot(point)));
    let center = to_sun_axes(casters.center());
    let half = Vec3::from([right, up, forward].map(|axis| axis.abs().dot(casters.half_size())));

    // Depth is rounded outward, so that a caster's every move does not change the volume, and is
    // bounded, so that one which falls for ever does not use up its precision.
    let (eye, reach) = (to_sun_axes(camera.eye), sun.shadow_distance * DEPTH_REACH);
    let near = (center.z - half.z).max(eye.z - reach).floor() - 1.0;
    let depth = (center.z + half.z).min(eye.z + reach).ceil() + 1.0 - near;
    if !(depth > 0.0 && (center + half + eye).is_finite()) {
        return None;
    }

    let grid = UVec2::new(sun.cascades.min(2), sun.cascades.div_ceil(2));
    let side = sun.shadow_size.min(limit / grid.x);
    let mut map = ShadowMap::new("sun_shadows", grid * side, Look::Grey);
    let all_casters = half.truncate().max_element().max(1e-3) / UNFADED;
    // A cascade that is not in use lies far off.
    (uniform.middle_x, uniform.inverse_radius) = ([1e9; 4], [1e-6; 4]);
    for (index, (ahead, radius)) in balls(sun, camera).enumerate() {
        let mut radius = radius / UNFADED;
        let mut middle = (eye + to_sun_axes(camera.forward) * ahead).truncate();
        // One that can hold every caster does, as tightly as steps allow, and is the last.
        let is_last = all_casters < radius;
        if is_last {
            middle = center.truncate();
            while all_casters < radius * 0.75 {
                radius *= 0.75;
            }
        }
        let texel = radius * 2.0 / side as f32;
        let middle = (middle / texel).round() * texel;
        let viewpoint = Viewpoint {
            eye: right * middle.x + up * middle.y + forward * near,
            right,
            up,
            forward,
            half_size: Vec2::splat(radius),
            perspective: false,
            near: 0.0,
            far: depth,
        };
        let corner = UVec2::new(index as u32 % 2, index as u32 / 2) * side;
        map.tiles.push((viewpoint, Rect::new(corner.x, corner.y, side, side)));

        let relative = to_sun_axes(viewpoint.eye - camera.eye);
        (uniform.middle_x[index], uniform.middle_y[index]) = (relative.x, relative.y);
        (uniform.radius[index], uniform.inverse_radius[index]) = (radius, radius.recip());
        uniform.sun_depth = (forward / -depth).extend(1.0 + relative.z / depth).into();
        if is_last {
            break;
        }
    }
    (uniform.sun_right, uniform.sun_up) = (right.extend(0.0).into(), up.extend(0.0).into());
    uniform.sun_texel = (grid * side).as_vec2().recip().into();
    uniform.cascade_size = side as f32;
    Some(map)
}
