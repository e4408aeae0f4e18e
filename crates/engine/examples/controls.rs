//! Contexts, cursor capture, rumble and rebinding, reported on standard output.
//!
//! Space jumps. E gets into a car, where the mouse steers and Space is the horn, and out again.
//! F1 asks for a new key to jump with, and F5 forgets it. Gamepads work too, one for each of two players.

use windback::input::{Heard, Slot};
use windback::prelude::*;

#[derive(Reflect, Clone, Default)]
struct Player {
    number: usize,
}

/// A rewind simulates some ticks again, and they have been reported already.
fn say(cx: &Context, line: String) {
    if !cx.world().is_repeating() {
        println!("{line}");
    }
}

impl Aspect for Player {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let number = self.number;
        for action in ["jump", "honk", "enter", "leave"] {
            if cx.action_of(number, action).pressed() {
                say(cx, format!("tick {}: player {number}, {action}", cx.time().steps));
            }
        }
        if cx.action_of(number, "honk").pressed() {
            cx.rumble(number, Rumble::new(0.8, 0.2));
        }
        if cx.action_of(number, "steer").changed() {
            say(cx, format!("player {number} steers by {}", cx.action_of(number, "steer").value()));
        }
        if cx.pad(number).plugged() || cx.pad(number).unplugged() {
            say(cx, format!("player {number} has a pad: {}", cx.pad(number).is_connected()));
        }

        let enters = cx.action_of(number, "enter").pressed();
        if enters || cx.action_of(number, "leave").pressed() {
            let controls = cx.controls()?;
            controls.set_context_of(number, "car", enters);
            controls.capture_cursor(controls.has_context(0, "car"));
        }
        Ok(())
    }
}

#[derive(Reflect, Clone, Default)]
struct Options;

impl Aspect for Options {
    fn update(&mut self, cx: &mut Context) -> Result {
        if cx.action("rebind").pressed() {
            println!("press a key to jump with");
            cx.rebinds()?.listen(Slot::keys("jump"))?;
        }
        if cx.action("forget").pressed() {
            cx.rebinds()?.reset_all();
        }
        let rebinds = cx.rebinds()?;
        if let Some(Heard::Bound { slot, replaced, conflicts, .. }) = rebinds.take_heard() {
            println!("jump is now {}", rebinds.button(&slot));
            for other in conflicts {
                println!("{} is now {replaced}", other.action);
                rebinds.set(&other, replaced)?;
            }
        }
        Ok(())
    }
}

const SCENE: &str = r#"(format: 1, nodes: [
    (id: "first", aspects: {"Player": ()}),
    (id: "second", aspects: {"Player": (number: 1)}),
    (id: "options", presentation: true, aspects: {"Options": ()}, components: {"Camera": ()}),
])"#;

fn main() -> Result {
    let car = InputContext::new(1)
        .with("honk", Key::Space)
        .with("honk", PadButton::South)
        .with("leave", Key::E)
        .with("leave", PadButton::North)
        .with("steer", Binding::new(Source::MouseX).scale(0.01))
        .with("steer", PadAxis::LeftX);
    App::standard()
        .aspect::<Player>()
        .aspect::<Options>()
        .players(2)
        .bind("jump", Key::Space)
        .bind("jump", PadButton::South)
        .bind("enter", Key::E)
        .bind("enter", PadButton::North)
        .input_context("car", car)
        .bind_presentation("rebind", Key::F1)
        .bind_presentation("forget", Key::F5)
        .rebinds_file(std::env::temp_dir().join("windback-controls.rebinds.ron"))
        .reader(|path| windback::runtime::LoadedFile::read(path.into(), || Ok(SCENE.into())))
        .scene("controls.scene.ron")
        .run()
}
