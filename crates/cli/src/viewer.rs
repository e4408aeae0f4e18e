//! Shows a model, framed and lit.

use std::f32::consts::PI;

use windback::content::{Beam, ModelLight};
use windback::math::Affine3A;
use windback::prelude::*;
use windback::resources::ErrorKind;
use windback::runtime::{Flags, Settings};

/// From bottom to top, in radians.
const FIELD_OF_VIEW: f32 = 0.6;

/// Models face +Z. A flat one is seen from the first direction, and a deep one from the second.
const TOWARD_EYE: [Vec3; 2] = [Vec3::new(0.1, 0.08, 1.0), Vec3::new(0.75, 0.45, 1.0)];

/// How much of the picture's width or height the model's box takes.
const FILL: f32 = 0.88;

/// A model's own lights are dimmed together until none gives it more than this, in lux.
const BRIGHTEST: f32 = 4.0;

pub(crate) fn app(file: &str) -> App {
    let mut app = App::standard();
    app.assets("").resource("model", File::new(file));
    app.plugin(Showroom { model: Ref::new("model"), aspect: 16.0 / 9.0 });
    app
}

/// Sets a model before a camera, under the sun.
struct Showroom {
    model: Ref<Model>,
    /// The picture's width over its height.
    aspect: f32,
}

impl Plugin for Showroom {
    fn configure(&mut self, flags: &Flags, _: &mut Settings) -> Result {
        let aspect = flags.get::<String>("size")?.and_then(|size| {
            let (width, height) = size.split_once(['x', 'X'])?;
            Some(width.parse::<f32>().ok()? / height.parse::<f32>().ok()?)
        });
        self.aspect = aspect.unwrap_or(self.aspect);
        Ok(())
    }

    fn start(&mut self, game: &mut Game) -> Result {
        let resources = game.simulation().singleton::<Resources>().cloned().unwrap_or_default();
        let model = resources.get(&self.model).map_err(|error| match error.kind() {
            ErrorKind::Failed(cause) => Error::msg(cause.to_string()),
            _ => error.into(),
        })?;
        // Whatever its units, the model fills a ball of one metre's radius, which suits the
        // defaults of the camera, the shadows and the flying speed.
        let bounds = model.bounds();
        let ball = bounds.bounding_sphere();
        let scale = if ball.radius.is_normal() { ball.radius.recip() } else { 1.0 };
        let place =
            Transform::from_translation(-ball.center * scale).with_scale(Vec3::splat(scale));
        let half_size = bounds.half_size() * scale;
        let depth = (half_size.z / half_size.max_element().max(0.5)).min(1.0);
        let toward_eye = TOWARD_EYE[0].lerp(TOWARD_EYE[1], depth * depth).normalize();
        let distance = self.distance(half_size, toward_eye);

        let world = game.presentation_mut();
        let shape = Shape::Mesh { source: self.model.clone() };
        world.spawn_node("model", (place, shape, Renderer::default()))?;
        light(world, &model, place, 2.0 * (distance + 1.0))?;
        let eye = toward_origin(toward_eye * distance);
        let eye = world
            .spawn_node("eye", (eye, Camera::perspective(FIELD_OF_VIEW).with_range(0.01, 100.0)))?;
        Ok(world.add_aspect(eye, FlyCamera::new(1.5))?)
    }
}

impl Showroom {
    /// The least from which every corner of a box round the origin is in the picture.
    fn distance(&self, half_size: Vec3, toward_eye: Vec3) -> f32 {
        let to_view = toward_origin(toward_eye).rotation.inverse();
        let slope = scalar::tan(FIELD_OF_VIEW / 2.0) * FILL;
        let distances = (0..8).map(|corner| {
            let sides = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
            let corner = to_view * (half_size * Vec3::from(sides));
            corner.z + (corner.x.abs() / self.aspect).max(corner.y.abs()) / slope
        });
        distances.fold(1.2, f32::max)
    }
}

fn toward_origin(from: Vec3) -> Transform {
    Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::Y)
}

/// Spawns the lights of a model that has been put at `place`, and a sun unless it has one.
fn light(world: &mut World, model: &Model, place: Transform, shadow_distance: f32) -> Result {
    let scale = place.scale.x;
    let own = model.shown_nodes().filter_map(|node| {
        let pose: Affine3A = place.to_affine() * node.in_model;
        Some((&node.id, Transform::from_affine(&pose).with_scale(Vec3::ONE), node.light?))
    });
    let own: Vec<_> = own.collect();
    let strength = |light: &ModelLight| match light.beam {
        Beam::Directional => light.intensity,
        _ => light.intensity * scale * scale,
    };
    let lux = own.iter().map(|(_, pose, light)| match light.beam {
        Beam::Directional => strength(light),
        _ => strength(light) / (4.0 * PI * pose.translation.length_squared().max(0.1)),
    });
    let dimming = BRIGHTEST / lux.fold(BRIGHTEST, f32::max);
    for &(id, pose, light) in &own {
        let (intensity, range, color) =
            (strength(&light) * dimming, light.reach() * scale, light.color);
        match light.beam {
            Beam::Directional => {
                let sun = DirectionalLight::new(intensity).with_shadow_distance(shadow_distance);
                world.spawn_node(id, (pose, sun.with_color(color)))
            }
            Beam::Point => {
                world.spawn_node(id, (pose, PointLight::new(intensity, range).with_color(color)))
            }
            Beam::Spot { inner_angle, outer_angle } => {
                let spot = SpotLight::new(intensity, range).with_angles(inner_angle, outer_angle);
                world.spawn_node(id, (pose, spot.with_color(color)))
            }
        }?;
    }
    if own.iter().all(|(.., light)| light.beam != Beam::Directional) {
        let sun = DirectionalLight::default().with_shadow_distance(shadow_distance);
        world.spawn_node("sun", (toward_origin(Vec3::new(-1.0, 2.0, 2.5)), sun))?;
    }
    Ok(())
}
