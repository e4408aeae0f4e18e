//! A title in the middle of the window, which spins when it is clicked.

use std::f32::consts::TAU;

use windback::prelude::*;

/// Emitted with the number of spins so far.
const SPUN: Signal<u32> = Signal::new("spun");

/// Of the spring that pulls the title round, in radians a second.
const STIFFNESS: f32 = 4.5;
/// Below 1, it swings a little too far and comes back.
const DAMPING: f32 = 0.72;

/// Turns its text once round for each click, and lights it up under the pointer.
#[derive(Reflect, Clone, Default)]
struct Spinner {
    /// The text's colour at rest.
    color: Color,
    /// Its colour under the pointer.
    hover_color: Color,
    spins: u32,
    /// How far it has yet to turn, in radians.
    owed: f32,
    /// In radians a second.
    speed: f32,
    is_hovered: bool,
    /// Follows `is_hovered`, from 0 to 1.
    glow: f32,
}

impl Spinner {
    fn spin(&mut self, cx: &mut Context) -> Result {
        self.owed += TAU;
        self.spins += 1;
        cx.emit(SPUN, self.spins)?;
        Ok(())
    }

    fn hover(&mut self, is_hovered: bool) -> Result {
        self.is_hovered = is_hovered;
        Ok(())
    }
}

impl Aspect for Spinner {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .requires::<Text>()
            .signal(SPUN)
            .on(POINTER_CLICKED, |spinner, cx, _| spinner.spin(cx))
            .on(POINTER_ENTERED, |spinner, _, _| spinner.hover(true))
            .on(POINTER_LEFT, |spinner, _, _| spinner.hover(false));
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("spin").pressed() {
            self.spin(cx)?;
        }
        let dt = cx.dt();
        self.speed += STIFFNESS * (STIFFNESS * self.owed - 2.0 * DAMPING * self.speed) * dt;
        self.owed -= self.speed * dt;

        let step = if self.is_hovered { dt } else { -dt } / 0.12;
        let glow = (self.glow + step).clamp(0.0, 1.0);
        if std::mem::replace(&mut self.glow, glow) != glow {
            cx.get_mut::<Text>()?.style.color = self.color.lerp(self.hover_color, glow);
        }
        let transform = cx.get_mut::<Transform>()?;
        transform.rotation = Quat::from_rotation_y(-self.owed);
        transform.scale = Vec3::splat(1.0 + 0.05 * glow);
        Ok(())
    }
}

/// Says how often the title has been spun.
#[derive(Reflect, Clone, Default)]
struct Tally;

impl Aspect for Tally {
    fn interface(interface: &mut Interface<Self>) {
        interface.requires::<Text>().handler_with("show", |_, cx, spins: &u32| {
            let times = if *spins == 1 { "once".into() } else { format!("{spins} times") };
            cx.get_mut::<Text>()?.text =
                format!("Spun {times}. [b][color=#ffc247]Backspace[/color][/b] winds it back");
            Ok(())
        });
    }
}

/// The game, ready to run or to test.
pub fn app() -> App {
    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<Spinner>()
        .aspect::<Tally>()
        .bind("spin", Key::Space)
        .bind("spin", PadButton::South)
        .scene("center-text.scene.ron");
    app
}
