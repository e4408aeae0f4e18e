//! The pages for sound, the display and the pilot.

use windback::prelude::*;

use crate::flight::Outfit;
use crate::looks::Looks;

/// A game whose settings cannot be saved is still worth playing.
fn save(cx: &Context) -> Result {
    if let Err(error) = cx.singleton::<Preferences>()?.save() {
        eprintln!("the settings were not saved: {error}");
    }
    Ok(())
}

/// On a row with a slider in it: the player's volume for a bus.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Volume {
    bus: String,
    slider: Entity,
    readout: Entity,
}

impl Aspect for Volume {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(CHANGED, |volume, cx, &value| {
            cx.singleton_mut::<Preferences>()?.volumes.insert(volume.bus.clone(), value);
            Ok(())
        });
        interface.on(SETTLED, |volume, cx, _| {
            cx.play_sound(SoundEffect::new("click").with_bus(volume.bus.as_str()));
            save(cx)
        });
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let value = cx.singleton::<Preferences>()?.volumes.get(&self.bus).copied().unwrap_or(1.0);
        cx.get_mut_at::<Slider>(self.slider)?.value = value;
        cx.get_mut_at::<Label>(self.readout)?.text = format!("{:.0}%", value * 100.0);
        Ok(())
    }
}

/// On the display's page.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Display {
    fullscreen: Entity,
    vsync: Entity,
    hints: Entity,
    size: Entity,
    readout: Entity,
}

impl Display {
    fn read_out(&mut self, cx: &mut Context, size: &f32) -> Result {
        cx.get_mut_at::<Label>(self.readout)?.text = format!("{:.0}%", size * 100.0);
        Ok(())
    }
}

impl Aspect for Display {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(TOGGLED, |display, cx, &is_on| {
            let sender = cx.sender();
            let window = &mut cx.singleton_mut::<Preferences>()?.window;
            match sender {
                Some(it) if it == display.fullscreen => window.fullscreen = Some(is_on),
                Some(it) if it == display.vsync => window.vsync = Some(is_on),
                _ => {
                    cx.singleton_mut::<Looks>()?.shows_hint = is_on;
                    return Ok(());
                }
            }
            save(cx)
        });
        interface.on(CHANGED, Self::read_out);
        // Not while it is dragged, or the slider would move under the cursor.
        interface.on(SETTLED, |_, cx, &size| {
            cx.singleton_mut::<Looks>()?.menu_size = size;
            Ok(())
        });
    }

    fn start(&mut self, cx: &mut Context) -> Result {
        let window = cx.singleton::<Preferences>()?.window.clone();
        cx.get_mut_at::<Checkbox>(self.fullscreen)?.checked = window.fullscreen.unwrap_or(false);
        cx.get_mut_at::<Checkbox>(self.vsync)?.checked = window.vsync.unwrap_or(true);
        let Looks { menu_size, shows_hint, .. } = *cx.singleton::<Looks>()?;
        cx.get_mut_at::<Checkbox>(self.hints)?.checked = shows_hint;
        cx.get_mut_at::<Slider>(self.size)?.value = menu_size;
        self.read_out(cx, &menu_size)
    }
}

/// On a button that is shown in a theme, and gives that to the whole game.
#[derive(Reflect, Clone, Default)]
pub(crate) struct ThemeChoice;

impl Aspect for ThemeChoice {
    fn interface(interface: &mut Interface<Self>) {
        interface.requires::<UiGroup>().on(PRESSED, |_, cx, ()| {
            if let Some(theme) = cx.get::<UiGroup>()?.theme.clone() {
                cx.singleton_mut::<Looks>()?.theme = theme.name().into();
            }
            Ok(())
        });
    }
}

/// On a button with a picture in it, whose colour it gives to the ship.
#[derive(Reflect, Clone, Default)]
pub(crate) struct Livery {
    picture: Entity,
}

impl Aspect for Livery {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(PRESSED, |livery, cx, ()| {
            let color = cx.get_at::<UiImage>(livery.picture)?.color;
            Ok(cx.send(&Outfit { name: None, color: Some(color) })?)
        });
    }
}
