//! A ramp rises slowly. Each block holds until the slope's tangent passes its friction.

use windback::prelude::*;

/// Tilts its node about Z. The lanes below it are kinematic bodies, so they carry what rests on them.
#[derive(Reflect, Clone, Default)]
struct Ramp {
    /// Degrees a second while it rises by itself.
    rise: f32,
    /// Degrees a second by key.
    steer: f32,
    /// Where it stops, in degrees.
    #[reflect(min = 0.0, max = 90.0)]
    steepest: f32,
    /// The present slope, in degrees.
    angle: f32,
    /// Whether the player has taken over.
    by_hand: bool,
}

impl Aspect for Ramp {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("reset").pressed() {
            (self.angle, self.by_hand) = (0.0, false);
            let (ramp, level) = (cx.node(), cx.get::<Transform>()?.with_rotation(Quat::IDENTITY));
            return Ok(cx.world_mut().teleport(ramp, level)?);
        }
        let tilt = cx.action("tilt");
        self.by_hand |= tilt.held();
        let rate = if self.by_hand { tilt.value() * self.steer } else { self.rise };
        self.angle = (self.angle + rate * cx.dt()).clamp(0.0, self.steepest);
        cx.get_mut::<Transform>()?.rotation = Quat::from_rotation_z(-self.angle.to_radians());
        Ok(())
    }
}

/// Puts its body back where the scene had it, on a reset.
#[derive(Reflect, Clone, Default)]
struct Rider {
    /// Where it starts.
    home: Transform,
}

impl Aspect for Rider {
    fn start(&mut self, cx: &mut Context) -> Result {
        self.home = *cx.get()?;
        Ok(())
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("reset").pressed() {
            let rider = cx.node();
            cx.world_mut().teleport(rider, self.home)?;
            *cx.get_mut()? = Body::dynamic();
        }
        Ok(())
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<Ramp>()
        .aspect::<Rider>()
        .bind("tilt", Binding::axis(Key::ArrowDown, Key::ArrowUp))
        .bind("reset", Key::R)
        .scene("slope-friction.scene.ron");
    app
}
