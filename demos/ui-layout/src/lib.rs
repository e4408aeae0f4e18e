//! A small game with a HUD, and a settings menu that rebinds its keys and sets its volumes.
//!
//! The HUD is simulated, so it is wound back with the game. The menu is in the presentation.

mod controls;
mod flight;
mod looks;
mod menu;
mod options;

use std::path::Path;

use windback::prelude::*;

/// The game, ready to run or to test. The player's settings are kept in `folder`.
pub fn app(folder: &Path) -> App {
    use Key::{A, D, S, W};
    use PadButton::{LeftStickDown, LeftStickLeft, LeftStickRight, LeftStickUp};

    let mut app = App::standard();
    app.assets(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))
        .aspect::<flight::Ship>()
        .aspect::<flight::Sky>()
        .aspect::<menu::Menu>()
        .aspect::<menu::Tabs>()
        .aspect::<controls::Controls>()
        .aspect::<controls::Binder>()
        .aspect::<controls::Hint>()
        .aspect::<options::Volume>()
        .aspect::<options::Display>()
        .aspect::<options::ThemeChoice>()
        .aspect::<options::Livery>()
        .command(flight::outfit)
        .bind("fly", Binding::axis2([A, D, S, W]))
        .bind("fly", Binding::axis2([LeftStickLeft, LeftStickRight, LeftStickDown, LeftStickUp]))
        .bind("boost", Key::ShiftLeft)
        .bind("boost", PadButton::RightTrigger)
        .bind("scatter", Key::R)
        .bind("scatter", PadButton::North)
        .bind_presentation("menu", Key::M)
        .bind_presentation("menu", PadButton::Start)
        .player_settings(folder.join("settings.ron"))
        .rebinds_file(folder.join("rebinds.ron"))
        .plugin(looks::LooksFile::new(folder.join("looks.ron")))
        .scene("ui-layout.scene.ron");
    app
}
