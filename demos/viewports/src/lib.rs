//! Two players in a split screen, a scope that follows the pointer, and a game within the game.

mod bricks;
mod pointer;

use windback::prelude::*;

/// Half the side of the square that players keep to, in metres.
const YARD: f32 = 11.0;

/// Steers a kinematic body.
#[derive(Reflect, Clone, Default)]
struct Walker {
    /// The action that turns it and takes it forward.
    action: String,
}

impl Aspect for Walker {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (stick, place, dt) = (cx.action(&self.action).vec2(), *cx.get::<Transform>()?, cx.dt());
        let next = place.translation + place.forward() * stick.y * 4.0 * dt;
        let body = cx.get_mut::<Body>()?;
        body.velocity =
            (next.clamp(Vec3::splat(-YARD), Vec3::splat(YARD)) - place.translation) / dt;
        body.angular_velocity = Vec3::NEG_Y * stick.x * 1.8;
        Ok(())
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    use Key::{A, ArrowDown, ArrowLeft, ArrowRight, ArrowUp, D, S, W};

    let unshadowed =
        RenderPlugin::default().named_pipeline("flat", |it| it.remove("shadow").map(drop));
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .plugin(unshadowed)
        .aspect::<Walker>()
        .aspect::<bricks::Wall>()
        .aspect::<bricks::Bat>()
        .aspect::<bricks::Ball>()
        .aspect::<pointer::Pointer>()
        .command(bricks::steer)
        .command(pointer::drop_ball)
        .bind("red", Binding::axis2([A, D, S, W]))
        .bind("blue", Binding::axis2([ArrowLeft, ArrowRight, ArrowDown, ArrowUp]))
        .bind("bat", Binding::axis(Key::J, Key::L))
        .bind_presentation("drop", MouseButton::Left)
        .bind_presentation("scope", Key::Tab)
        .scene("viewports.scene.ron");
    app
}
