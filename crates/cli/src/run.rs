use windback::math::Aabb;
use windback::prelude::*;
use windback::window::WindowDesc;

use crate::file::{self, Kind};

pub(crate) fn run(file: &str, flags: Vec<String>) -> Result {
    let mut app = match file::kind(file)? {
        Kind::Scene => file::scene_app(file),
        Kind::Model => viewer(Model::load(&file::source(), file)?),
        _ => {
            return Err(Error::msg(format_args!("{file}: only scenes and models can be run")));
        }
    };
    app.plugin(WindowPlugin::new(WindowDesc::new(file))).run_with(flags)
}

fn viewer(model: Model) -> App {
    model.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let mut app = App::standard();
    app.plugin(Showroom { bounds: model.bounds() }).resource("model", model);
    app
}

/// Sets a model before a camera, under the sun.
struct Showroom {
    bounds: Aabb,
}

/// From bottom to top, in radians.
const FIELD_OF_VIEW: f32 = 0.6;

impl Plugin for Showroom {
    fn start(&mut self, game: &mut Game) -> Result {
        // Whatever its units, the model fills a ball of one metre's radius, which suits the
        // defaults of the camera, the shadows and the flying speed.
        let ball = self.bounds.bounding_sphere();
        let scale = if ball.radius.is_normal() { ball.radius.recip() } else { 1.0 };
        let place =
            Transform::from_translation(-ball.center * scale).with_scale(Vec3::splat(scale));
        let toward_origin =
            |from: Vec3| Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::Y);
        let distance = 1.05 / scalar::sin(FIELD_OF_VIEW / 2.0);

        let world = game.presentation_mut();
        world.spawn_node(
            "model",
            (place, Shape::Mesh { source: "model".into() }, Renderer::default()),
        )?;
        let sun = DirectionalLight::default().with_shadow_distance(2.0 * distance);
        world.spawn_node("sun", (toward_origin(Vec3::new(-1.0, 2.0, 2.5)), sun))?;
        let eye = toward_origin(Vec3::new(0.45, 0.3, 1.0).normalize() * distance);
        let eye = world
            .spawn_node("eye", (eye, Camera::perspective(FIELD_OF_VIEW).with_range(0.01, 100.0)))?;
        Ok(world.add_aspect(eye, FlyCamera::new(1.5))?)
    }
}
