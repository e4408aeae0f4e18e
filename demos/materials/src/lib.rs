//! Every kind of material on a terrace, lit by a sky that is worked out when the game starts.

mod knot;
mod noise;
mod paving;
mod sunset;

use knot::Knot;
use paving::Paving;
use sunset::Sunset;
use windback::prelude::*;

/// Turns its node about the vertical.
#[derive(Reflect, Clone, Default)]
struct Turntable {
    /// In radians a second.
    speed: f32,
    /// Whether it stands still.
    stopped: bool,
}

impl Aspect for Turntable {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.stopped ^= cx.action("stop").pressed();
        if !self.stopped {
            let turn = self.speed * cx.dt();
            cx.get_mut::<Transform>()?.rotate_y(turn);
        }
        Ok(())
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .description::<Knot>()
        .description::<Paving>()
        .description::<Sunset>()
        .constructor(|knot: &Knot, _| Ok(Model::from(knot.mesh()?)))
        .constructor(|paving: &Paving, _| Ok(paving.image()))
        .constructor(|sunset: &Sunset, _| Ok(sunset.image()?))
        .aspect::<Turntable>()
        .bind("stop", Key::Space)
        .scene("materials.scene.ron");
    app
}
