//! The directional lights of a scene, and the volume that the brightest one's shadow map covers.

use windback_math::{Aabb, Vec2, Vec3};

use crate::pipeline::texture::SHADOW_MAP_SIZE;
use crate::range::{self, within};
use crate::{Light, RenderScene, Viewpoint};

/// As in `lights.wgsl`. Past this many, the dimmest are left out.
pub(crate) const MAX_SUNS: usize = 4;
/// The share of the map's width inside the band where shadows fade out.
const UNFADED: f32 = 0.9;
/// How far casters count, toward the sun and away from it, in shadow distances.
const DEPTH_REACH: f32 = 20.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sun {
    /// The unit direction in which it shines.
    pub(crate) direction: Vec3,
    /// Exposed.
    pub(crate) illuminance: Vec3,
    /// 0 without shadows.
    pub(crate) shadow_distance: f32,
}

/// Those that give light, the brightest first.
pub(crate) fn suns(scene: &RenderScene, exposure: f32) -> Vec<Sun> {
    let mut suns = Vec::new();
    for placed in scene.lights.values() {
        if let Light::Directional(light) = &placed.light {
            let distance = within(light.shadow_distance, 0.0..=1e9, 0.0);
            suns.push(Sun {
                direction: placed.direction,
                illuminance: range::light(light.color, light.intensity * exposure),
                shadow_distance: if light.shadows { distance } else { 0.0 },
            });
        }
    }
    suns.retain(|sun| sun.illuminance != Vec3::ZERO);
    suns.sort_by(|a, b| b.illuminance.element_sum().total_cmp(&a.illuminance.element_sum()));
    suns.truncate(MAX_SUNS);
    suns
}

/// The sun's view of what lies ahead of the camera, or of all the casters if that is smaller.
///
/// Its size changes only in steps and it moves by whole texels, so that shadows' edges stand still
/// while the camera moves.
pub(crate) fn shadow_viewpoint(sun: &Sun, camera: &Viewpoint, casters: &Aabb) -> Option<Viewpoint> {
    if casters.is_empty() {
        return None;
    }
    let forward = sun.direction;
    let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
    let axes = [right, right.cross(forward), forward];
    let to_sun_axes = |point: Vec3| Vec3::from(axes.map(|axis| axis.dot(point)));
    let center = to_sun_axes(casters.center());
    let half = Vec3::from(axes.map(|axis| axis.abs().dot(casters.half_size())));

    let mut radius = sun.shadow_distance.max(1e-3) * 0.55;
    let focus = to_sun_axes(camera.eye + camera.forward * (sun.shadow_distance * 0.45));
    let mut middle = focus.truncate();
    let needed = half.truncate().max_element().max(1e-3) / UNFADED;
    if needed < radius {
        middle = center.truncate();
        while needed < radius * 0.75 {
            radius *= 0.75;
        }
    }
    let texel = radius * 2.0 / SHADOW_MAP_SIZE as f32;
    let middle = (middle / texel).round() * texel;

    // Depth is rounded outward, so that a caster's every move does not change the volume, and is
    // bounded, so that one which falls for ever does not use up its precision.
    let reach = sun.shadow_distance * DEPTH_REACH;
    let near = (center.z - half.z).max(focus.z - reach).floor() - 1.0;
    let far = (center.z + half.z).min(focus.z + reach).ceil() + 1.0;
    let eye = axes[0] * middle.x + axes[1] * middle.y + forward * near;
    (eye.is_finite() && far > near).then_some(Viewpoint {
        eye,
        right,
        up: axes[1],
        forward,
        half_size: Vec2::splat(radius),
        perspective: false,
        near: 0.0,
        far: far - near,
    })
}
