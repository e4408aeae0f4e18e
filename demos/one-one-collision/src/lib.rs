//! In each lane one ball meets another. Momentum is always kept; energy only where they bounce.

use windback::prelude::*;

/// Sends its ball off from where the scene put it, again and again.
#[derive(Reflect, Clone, Default)]
struct Launcher {
    /// The ball's velocity at each launch, in metres a second.
    velocity: Vec3,
    /// Where it starts.
    home: Transform,
    /// Seconds since the last launch.
    age: f32,
}

const SECONDS_A_ROUND: f32 = 4.0;

impl Aspect for Launcher {
    fn start(&mut self, cx: &mut Context) -> Result {
        self.home = *cx.get()?;
        self.launch(cx)
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.age += cx.dt();
        if self.age > SECONDS_A_ROUND || cx.action("launch").pressed() {
            self.launch(cx)
        } else {
            Ok(())
        }
    }
}

impl Launcher {
    fn launch(&mut self, cx: &mut Context) -> Result {
        self.age = 0.0;
        let ball = cx.node();
        cx.world_mut().teleport(ball, self.home)?;
        let body = cx.get_mut::<Body>()?;
        (body.velocity, body.angular_velocity) = (self.velocity, Vec3::ZERO);
        Ok(())
    }
}

/// Lights up above a collision between two bodies, the brighter the harder it is, and fades.
#[derive(Reflect, Clone, Default)]
struct Flash {
    /// Lumens for each newton second of the blow.
    brightness: f32,
}

impl Aspect for Flash {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("strike", Self::strike);
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let fade = scalar::exp(-3.0 * cx.dt());
        cx.get_mut::<PointLight>()?.intensity *= fade;
        Ok(())
    }
}

impl Flash {
    fn strike(&mut self, cx: &mut Context, contact: &Contact) -> Result {
        if cx.world().has::<Body>(contact.other) {
            cx.get_mut::<Transform>()?.translation = contact.point + Vec3::new(0.0, 0.8, 0.4);
            cx.get_mut::<PointLight>()?.intensity = self.brightness * contact.impulse;
        }
        Ok(())
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<Launcher>()
        .aspect::<Flash>()
        .bind("launch", Key::Space)
        .scene("one-one-collision.scene.ron");
    app
}
