//! A player at a game's interface.

use crate::ecs::Entity;
use crate::input::{Key, MouseButton, RawEvent};
use crate::runtime::{Flow, Game};
use crate::scene::{Error, Result, Tree};
use crate::ui::{Rect, UiState};

/// Uses a [`Game`]'s interface by the events that a window would give. Each call but `ui_rect` runs
/// one [step](Game::step), by the end of which its signals have been handled.
pub trait UiUser {
    /// Where the node with this id lies in the window, in the presentation or the shown world.
    /// Events that wait for the next step, such as a new size, do not count yet.
    fn ui_rect(&mut self, id: &str) -> Result<Rect>;

    /// Scrolls the node with this id into sight, and clicks its middle.
    fn click(&mut self, id: &str) -> Result;

    /// Presses a key and lets it go.
    fn press(&mut self, key: Key) -> Result;

    /// Types text in the field that has the focus.
    fn type_text(&mut self, text: &str) -> Result;
}

fn find(game: &Game, id: &str) -> Result<Entity> {
    let shown = game.presentation().singleton().and_then(|flow: &Flow| game.world(flow.name()));
    let found = game.presentation().find_id(id).or_else(|| shown?.find_id(id));
    found.ok_or_else(|| Error::msg(format_args!("there is no node with the id {id:?}")))
}

impl UiUser for Game {
    fn ui_rect(&mut self, id: &str) -> Result<Rect> {
        crate::ui::refresh(self);
        let node = find(self, id)?;
        let rect = self.presentation().singleton().and_then(|state: &UiState| state.rect(node));
        rect.ok_or_else(|| Error::msg(format_args!("{id:?} is hidden, or no part of an interface")))
    }

    fn click(&mut self, id: &str) -> Result {
        let node = find(self, id)?;
        self.presentation_mut()
            .singleton_mut()
            .into_iter()
            .for_each(|it: &mut UiState| it.reveal(node));
        let position = self.ui_rect(id)?.center();
        self.input(&RawEvent::CursorMoved { position });
        for pressed in [true, false] {
            self.input(&RawEvent::MouseButton { button: MouseButton::Left, pressed });
        }
        self.step()
    }

    fn press(&mut self, key: Key) -> Result {
        [true, false].into_iter().for_each(|pressed| self.input(&RawEvent::Key { key, pressed }));
        self.step()
    }

    fn type_text(&mut self, text: &str) -> Result {
        text.chars().for_each(|letter| self.input(&RawEvent::Text { text: letter.into() }));
        self.step()
    }
}
