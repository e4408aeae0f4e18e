//! A whole game in one file, scene included: A and D spin a cube.
//!
//!     cargo run -p windback --example spinner

use windback::content::MemorySource;
use windback::prelude::*;

#[derive(Reflect, Clone, Default)]
struct Spinner {
    speed: f32,
}

impl Aspect for Spinner {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let turn = self.speed * cx.action("turn").value() * cx.dt();
        cx.get_mut::<Transform>()?.rotate_y(turn);
        Ok(())
    }
}

const SCENE: &str = r##"(
    format: 1,
    resources: {"red": Material(color: "#c03020")},
    nodes: [
        (id: "eye", components: {"Transform": (translation: (0, 1.5, 3), rotation: (pitch: -25)), "Camera": ()}),
        (id: "sun", components: {"Transform": (rotation: (yaw: 30, pitch: -50)), "DirectionalLight": ()}),
        (id: "cube", components: {"Shape": Box(), "Renderer": (material: "red")}, aspects: {"Spinner": (speed: 3)}),
    ],
)"##;

fn main() -> Result {
    App::standard()
        .plugin(ContentPlugin::new(MemorySource::new().with("main.scene.ron", SCENE)))
        .aspect::<Spinner>()
        .bind("turn", Binding::axis(Key::D, Key::A))
        .scene("main.scene.ron")
        .run()
}
