//! The directional lights of a scene.

use windback_math::Vec3;

use crate::range::{self, within};
use crate::{Light, RenderScene};

/// As in `lights.wgsl`. Past this many, the dimmest are left out.
pub(crate) const MAX_SUNS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sun {
    /// The unit direction in which it shines.
    pub(crate) direction: Vec3,
    /// Exposed.
    pub(crate) illuminance: Vec3,
    /// 0 without shadows.
    pub(crate) shadow_distance: f32,
    pub(crate) cascades: u32,
    pub(crate) shadow_size: u32,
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
                cascades: light.cascades.clamp(1, 4),
                shadow_size: light.shadow_size.clamp(64, 8192),
            });
        }
    }
    suns.retain(|sun| sun.illuminance != Vec3::ZERO);
    suns.sort_by(|a, b| b.illuminance.element_sum().total_cmp(&a.illuminance.element_sum()));
    suns.truncate(MAX_SUNS);
    suns
}
