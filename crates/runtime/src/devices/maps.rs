//! Where a game's bindings come from.

use std::path::PathBuf;

use windback_input::{InputMap, Rebinds};

use crate::Game;

/// The layers of a game's input map, lowest first. The player's [`Rebinds`] lie over them all.
#[derive(Default)]
pub(crate) struct Maps {
    pub(crate) in_code: InputMap,
    /// By path; each is empty until the game is launched.
    pub(crate) files: Vec<(String, InputMap)>,
    /// The actions that the simulation is not given.
    pub(crate) presentation_actions: Vec<String>,
    pub(crate) rebinds_file: Option<PathBuf>,
}

impl Maps {
    pub(super) fn merged(&self) -> InputMap {
        let mut map = self.in_code.clone();
        self.files.iter().for_each(|(_, file)| map.merge(file.clone()));
        map
    }
}

impl Game {
    /// The paths that were given to [`App::input_map`](crate::App::input_map).
    pub fn input_maps(&self) -> impl Iterator<Item = &str> {
        self.devices.maps.files.iter().map(|(path, _)| path.as_str())
    }

    /// Puts `map` in the place of what was read from `path`, or over the other files if that is a
    /// new one. Keys that are down stay down, and the player's rebinds are kept.
    pub fn reload_input_map(&mut self, path: &str, map: InputMap) {
        let maps = &mut self.devices.maps;
        match maps.files.iter_mut().rfind(|(known, _)| known == path) {
            Some((_, file)) => *file = map,
            None => maps.files.push((path.to_owned(), map)),
        }
        if let Some(rebinds) = self.presentation.singleton_mut::<Rebinds>() {
            rebinds.set_defaults(maps.merged());
        }
    }
}
