//! The page that rebinds keys and gamepad buttons.

use windback::input::{self, Device, Heard, Slot};
use windback::prelude::*;

/// The seconds after which a binding stays as it was: a mouse has no other way to say so.
const PATIENCE: f32 = 5.0;

/// A key's or a button's name, with spaces between its words.
fn spoken(button: input::Button) -> String {
    let name = button.to_string();
    let name = name.trim_start_matches("Pad").trim_start_matches("Digit");
    let words = name.chars().fold(String::new(), |mut words, letter| {
        words.extend((letter.is_uppercase() && !words.is_empty()).then_some(' '));
        words.push(letter);
        words
    });
    // In full, a stick's directions do not fit their buttons.
    words.replace("Left Stick ", "LS ").replace("Right Stick ", "RS ")
}

/// On a button: shows what one slot is bound to, and asks for something else when it is pressed.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Binder {
    action: String,
    /// Which of the binding's buttons: left, right, down and up, for two axes.
    part: usize,
    pad: bool,
    /// The seconds for which it has been asking.
    waited: f32,
}

impl Binder {
    fn slot(&self) -> Slot {
        if self.pad { Slot::pad(&self.action) } else { Slot::keys(&self.action) }.part(self.part)
    }
}

impl Aspect for Binder {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .requires::<Button>()
            .on(PRESSED, |binder, cx, ()| Ok(cx.rebinds()?.listen(binder.slot())?));
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let (slot, dt, rebinds) = (self.slot(), cx.dt(), cx.rebinds()?);
        let is_asking = rebinds.listening() == Some(&slot);
        self.waited = if is_asking { self.waited + dt } else { 0.0 };
        if self.waited > PATIENCE {
            rebinds.stop_listening();
        }
        let (text, style) = match is_asking {
            true if self.pad => ("Press a button…".into(), "primary"),
            true => ("Press a key…".into(), "primary"),
            false => (spoken(rebinds.button(&slot)), ""),
        };
        let button = cx.get_mut::<Button>()?;
        (button.text, button.style) = (text, style.into());
        Ok(())
    }
}

/// On the page: swaps bindings that clash, and puts them all back.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Controls {
    reset: Entity,
}

impl Aspect for Controls {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("reset", |_, cx| {
            cx.rebinds()?.reset_all();
            Ok(())
        });
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let rebinds = cx.rebinds()?;
        if let Some(Heard::Bound { slot, replaced, conflicts, .. }) = rebinds.take_heard() {
            // The menu's own key is not on this page, so the player could not get it back.
            if conflicts.iter().any(|other| other.action == "menu") {
                rebinds.set(&slot, replaced)?;
            } else {
                conflicts.iter().try_for_each(|other| rebinds.set(other, replaced))?;
            }
        }
        let is_changed = ["fly", "boost", "scatter"].iter().any(|it| rebinds.is_changed(it));
        cx.get_mut_at::<Button>(self.reset)?.disabled = !is_changed;
        Ok(())
    }
}

/// On a label: tells the controls as they are now, for the device that was used last.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Hint;

impl Aspect for Hint {
    fn update(&mut self, cx: &mut Context) -> Result {
        let rebinds = cx.rebinds()?;
        let is_pad = rebinds.last_device() == Some(Device::Pad);
        let slot = if is_pad { Slot::pad } else { Slot::keys };
        let name = |action, part| spoken(rebinds.button(&slot(action).part(part)));
        let fly =
            if is_pad { "Stick".into() } else { [3, 0, 2, 1].map(|it| name("fly", it)).join(" ") };
        let text = format!("{fly}: fly\n{}: boost\n{}: menu", name("boost", 0), name("menu", 0));
        cx.get_mut::<Label>()?.text = text;
        Ok(())
    }
}
