//! Settings of the game's own, in a file beside the engine's.

use std::io::ErrorKind;
use std::path::PathBuf;

use windback::prelude::*;
use windback::reflect::{Format, NoLinks, from_bytes, write};
use windback::runtime::write_atomically;

/// How the player likes the interface. It is a singleton of the presentation.
#[derive(Reflect, Clone, PartialEq)]
pub(crate) struct Looks {
    #[reflect(min = 1.0, max = 1.0)]
    format: u32,
    pub(crate) theme: String,
    #[reflect(min = 0.75, max = 1.25)]
    pub(crate) menu_size: f32,
    pub(crate) shows_hint: bool,
}

impl Default for Looks {
    fn default() -> Self {
        Self { format: 1, theme: windback::ui::DARK.into(), menu_size: 1.0, shows_hint: true }
    }
}

/// Reads the [`Looks`] at the start, and applies and saves them whenever they change.
pub(crate) struct LooksFile {
    path: PathBuf,
    saved: Looks,
}

impl LooksFile {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, saved: Looks::default() }
    }

    fn apply(&self, world: &mut World) -> Result {
        let Looks { theme, menu_size, shows_hint, .. } = &self.saved;
        if let Some(state) = world.singleton_mut::<UiState>() {
            state.set_theme(Ref::new(theme.as_str()));
        }
        if let Some(group) = world.find_id("interface").and_then(|it| world.get_mut::<UiGroup>(it))
        {
            group.scale = *menu_size;
        }
        Ok(world.find_id("hint").map_or(Ok(()), |hint| world.set_active(hint, *shows_hint))?)
    }
}

impl Plugin for LooksFile {
    fn start(&mut self, game: &mut Game) -> Result {
        let name = self.path.display().to_string();
        match std::fs::read(&self.path) {
            Ok(bytes) => self.saved = from_bytes(&name, &bytes)?,
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(Error::msg(format_args!("cannot read {name}: {error}"))),
        }
        game.presentation_mut().exempt::<Looks>();
        game.presentation_mut().insert_singleton(self.saved.clone());
        self.apply(game.presentation_mut())
    }

    fn before_frame(&mut self, game: &mut Game) -> Result {
        let changed = game.presentation().singleton::<Looks>().filter(|it| **it != self.saved);
        let Some(looks) = changed else { return Ok(()) };
        self.saved = looks.clone();
        let text = write(looks, None, Format::Ron, &NoLinks) + "\n";
        if let Err(error) = write_atomically(&self.path, text.as_bytes()) {
            eprintln!("the settings were not saved: {error}");
        }
        self.apply(game.presentation_mut())
    }
}
