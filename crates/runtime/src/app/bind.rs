//! What an app says of its input.

use std::path::PathBuf;

use windback_input::{Binding, InputContext, InputMap};

use super::App;

impl App {
    /// Adds a binding to an action.
    pub fn bind(&mut self, action: &str, binding: impl Into<Binding>) -> &mut Self {
        let (action, binding) = (action.to_owned(), binding.into());
        self.change(move |parts| parts.maps.in_code.bind(&action, binding))
    }

    /// Adds a binding to an action that only the presentation sees, and so no recording holds.
    pub fn bind_presentation(&mut self, action: &str, binding: impl Into<Binding>) -> &mut Self {
        let name = action.to_owned();
        self.bind(action, binding).change(|parts| parts.maps.presentation_actions.push(name))
    }

    /// Adds a context, whose actions count only while game code has it on.
    pub fn input_context(&mut self, name: &str, context: InputContext) -> &mut Self {
        let name = name.to_owned();
        self.change(move |parts| parts.maps.in_code.add_context(&name, context))
    }

    /// Says how many players there are, each with a gamepad to come; one by default.
    pub fn players(&mut self, players: usize) -> &mut Self {
        self.change(move |parts| parts.maps.in_code.set_players(players))
    }

    /// Reads an input map from a file. Its actions replace those of the same name that were [bound](Self::bind).
    pub fn input_map(&mut self, path: &str) -> &mut Self {
        let path = path.to_owned();
        self.change(|parts| parts.maps.files.push((path, InputMap::new())))
    }

    /// Keeps the player's [`Rebinds`](windback_input::Rebinds) in this file: it is loaded at the
    /// start if it is there, and written when they change.
    pub fn rebinds_file(&mut self, path: impl Into<PathBuf>) -> &mut Self {
        let path = path.into();
        self.change(|parts| parts.maps.rebinds_file = Some(path))
    }
}
