//! Lights and cameras.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use gltf_json::extensions::scene::khr_lights_punctual::Type as LightType;
use gltf_json::{Node, camera};
use windback_math::Color;

use super::{Importer, Result, item, known};
use crate::{Beam, Lens, ModelCamera, ModelLight};

impl Importer<'_> {
    pub(super) fn light(&self, node: &Node, at: &str) -> Result<Option<ModelLight>> {
        const LIGHTS: &str = "extensions.KHR_lights_punctual.lights";
        let named = node.extensions.as_ref().and_then(|it| it.khr_lights_punctual.as_ref());
        let Some(index) = named.map(|it| it.light) else { return Ok(None) };
        let all = self.root.extensions.as_ref().and_then(|it| it.khr_lights_punctual.as_ref());
        let by = format_args!("{at}.extensions.KHR_lights_punctual.light");
        let json = item(all.map_or(&[][..], |it| &it.lights), LIGHTS, index, by)?;
        let beam = match known(&json.type_, format_args!("{LIGHTS}[{index}].type"))? {
            LightType::Directional => Beam::Directional,
            LightType::Point => Beam::Point,
            LightType::Spot => {
                let angles =
                    json.spot.as_ref().map(|it| (it.inner_cone_angle, it.outer_cone_angle));
                let (inner, outer) = angles.unwrap_or((0.0, FRAC_PI_4));
                let outer_angle = outer.clamp(0.0, FRAC_PI_2);
                Beam::Spot { inner_angle: inner.clamp(0.0, outer_angle), outer_angle }
            }
        };
        let to_ours = if beam == Beam::Directional { 1.0 } else { 4.0 * PI };
        let [r, g, b] = json.color.map(|channel| channel.max(0.0));
        Ok(Some(ModelLight {
            beam,
            color: Color::rgb(r, g, b),
            intensity: (json.intensity * to_ours).clamp(0.0, f32::MAX),
            range: json.range.filter(|&range| range > 0.0),
        }))
    }

    pub(super) fn camera(&self, node: &Node, at: &str) -> Result<Option<ModelCamera>> {
        let Some(index) = node.camera else { return Ok(None) };
        let json = item(&self.root.cameras, "cameras", index, format_args!("{at}.camera"))?;
        let camera = match known(&json.type_, format_args!("cameras[{index}].type"))? {
            camera::Type::Perspective => json.perspective.as_ref().map(|it| ModelCamera {
                lens: Lens::Perspective { fov: it.yfov.clamp(1e-4, 3.1) },
                aspect: it.aspect_ratio,
                near: it.znear.max(0.0),
                far: it.zfar.filter(|&far| far > it.znear.max(0.0)),
            }),
            camera::Type::Orthographic => json.orthographic.as_ref().map(|it| ModelCamera {
                lens: Lens::Orthographic { height: (it.ymag.abs() * 2.0).min(f32::MAX) },
                aspect: Some((it.xmag / it.ymag).abs()).filter(|aspect| aspect.is_normal()),
                near: it.znear.max(0.0),
                far: Some(it.zfar).filter(|&far| far > it.znear.max(0.0)),
            }),
        };
        let missing = || format!("cameras[{index}]: it lacks the object that its type names");
        camera.ok_or_else(missing).map(Some)
    }
}
