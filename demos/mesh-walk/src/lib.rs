//! A character and a herd of ellipsoids, swept through a level of triangles.

mod herd;
mod hills;
mod player;

use std::f32::consts::TAU;

use windback::prelude::*;

/// Takes its kinematic body there and back.
#[derive(Reflect, Clone, Default)]
struct Ferry {
    /// From one end to the other, in metres.
    travel: Vec3,
    /// Of a round trip, in seconds.
    #[reflect(min = 0.1)]
    period: f32,
}

impl Aspect for Ferry {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let phase = (cx.time().elapsed / f64::from(self.period)).fract() as f32;
        cx.get_mut::<Body>()?.velocity =
            self.travel * (0.5 * TAU / self.period * scalar::sin(TAU * phase));
        Ok(())
    }
}

/// Glows while anything is in the sensor that it is connected to.
#[derive(Reflect, Clone, Default)]
struct Beacon {
    lit: Ref<Material>,
    unlit: Ref<Material>,
    visitors: i32,
}

impl Aspect for Beacon {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("arrive", |beacon, cx| beacon.count(1, cx));
        interface.handler("leave", |beacon, cx| beacon.count(-1, cx));
    }
}

impl Beacon {
    fn count(&mut self, change: i32, cx: &mut Context) -> Result {
        self.visitors += change;
        let material = if self.visitors > 0 { &self.lit } else { &self.unlit };
        cx.get_mut::<Renderer>()?.material = Some(material.clone());
        Ok(())
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .description::<hills::Hills>()
        .constructor(|hills: &hills::Hills, _| hills.build())
        .aspect::<player::Player>()
        .aspect::<player::Chase>()
        .aspect::<herd::Herd>()
        .aspect::<herd::Wanderer>()
        .aspect::<Ferry>()
        .aspect::<Beacon>()
        .bind("walk", Binding::axis2([Key::A, Key::D, Key::S, Key::W]))
        .bind("walk", Source::LEFT_STICK)
        .bind("turn", Binding::axis(Key::ArrowRight, Key::ArrowLeft))
        .bind("turn", Binding::from(PadAxis::RightX).invert_x())
        .bind("jump", Key::Space)
        .bind("jump", PadButton::South)
        .scene("mesh-walk.scene.ron");
    app
}
