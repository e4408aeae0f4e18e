//! User interfaces, made of nodes.
//!
//! A node is part of one if it has a [`Layout`], a [`UiGroup`] or a widget such as a [`Button`].

mod assets;
mod components;
mod mirror;
mod signals;
mod state;

use std::mem::take;

pub(crate) use assets::register_theme_files;
pub use signals::{CANCELLED, CHANGED, EDITED, FOCUSED, PRESSED, SETTLED, SUBMITTED, TOGGLED};
pub use state::UiState;
pub use windback_ui::{
    Align, Anchor, Button, Checkbox, Direction, Edges, ImageFit, Justify, Label, Layout, Length,
    Look, Palette, Panel, ProgressBar, Rect, ScrollArea, Slider, Style, TextField, Theme, Track,
    UiGroup, UiImage, UiInput, UiStats,
};

use crate::ecs::World;
use crate::input::RawEvent;
use crate::resources::Ref;
use crate::runtime::{App, Flow, Game, InputFrame, Plugin, Rewind, Time, stage};
use crate::scene::{Result, Simulation};

/// The name of the resource that is [`Theme::dark`].
pub const DARK: &str = "ui.dark";
/// The name of the resource that is [`Theme::light`].
pub const LIGHT: &str = "ui.light";

/// Lays out and draws the interface of the shown world and the presentation, and gives it the
/// player's input before any binding has that.
///
/// What the player does to a simulated widget reaches it as a recorded command.
#[derive(Debug, Default)]
pub struct UiPlugin {
    theme: Option<Ref<Theme>>,
}

impl UiPlugin {
    /// Starts the game with the theme of this name, as [`UiState::set_theme`] would.
    #[must_use]
    pub fn with_theme(self, theme: impl Into<Ref<Theme>>) -> Self {
        Self { theme: Some(theme.into()) }
    }
}

impl Plugin for UiPlugin {
    fn build(&mut self, app: &mut App) {
        components::register(app);
        signals::register(app);
        app.description::<Theme>()
            .resource(DARK, Theme::dark())
            .resource(LIGHT, Theme::light())
            .each_world(components::track_removals)
            .system(stage::UPDATE, apply_gestures)
            .system(stage::LATE_UPDATE, update);
    }

    fn start(&mut self, game: &mut Game) -> Result {
        let presentation = game.presentation_mut();
        components::track_removals(presentation);
        presentation.exempt::<UiState>();
        presentation.insert_singleton(UiState::new(self.theme.take()));
        Ok(())
    }

    fn takes_input(&mut self, presentation: &mut World, event: &RawEvent) -> bool {
        let hear = |world: &mut World, state: &mut UiState| state.hear(world, event);
        presentation.with_singleton(hear).unwrap_or(false)
    }

    fn before_tick(&mut self, game: &mut Game, input: &mut InputFrame) -> Result {
        if input.loads_save() {
            let state = game.presentation_mut().singleton_mut::<UiState>();
            state.into_iter().for_each(|state| state.is_stale = true);
        }
        Ok(())
    }

    fn after_tick(&mut self, game: &mut Game) -> Result {
        let presentation = game.presentation_mut();
        let has_wound = presentation.singleton().is_some_and(Rewind::is_rewinding);
        presentation
            .singleton_mut()
            .into_iter()
            .for_each(|it: &mut UiState| it.end_tick(has_wound));
        Ok(())
    }

    fn before_frame(&mut self, game: &mut Game) -> Result {
        follow_capture(game);
        Ok(())
    }
}

fn follow_capture(game: &mut Game) {
    let is_captured = game.controls().is_cursor_captured();
    let state = game.presentation_mut().singleton_mut::<UiState>();
    state.into_iter().for_each(|state| state.is_cursor_captured = is_captured);
}

/// After the aspects' `update`, or one that writes a widget in each frame would undo the player's value.
fn apply_gestures(presentation: &mut World) {
    let waiting = presentation.singleton_mut().map(|it: &mut UiState| take(&mut it.gestures));
    // It fails only for a node that is gone.
    waiting.into_iter().flatten().for_each(|gesture| _ = gesture.apply(presentation));
}

fn update(presentation: &mut World) {
    let seconds = presentation.singleton().map_or(0.0, |time: &Time| time.dt);
    presentation.with_singleton(|world, state: &mut UiState| state.update(world, seconds));
    // Those of a key that repeats.
    apply_gestures(presentation);
}

/// Brings the interface up to date between frames. No time passes, and nothing else runs.
pub(crate) fn refresh(game: &mut Game) {
    follow_capture(game);
    let name = game.presentation().singleton().map_or(Flow::MAIN, Flow::name).to_owned();
    let Some(mut shown) = game.world_mut(&name).map(take) else { return };
    Simulation::lend(&mut shown, game.presentation_mut(), 1.0, |presentation| {
        presentation.with_singleton(|world, state: &mut UiState| state.update(world, 0.0));
    });
    // As at the end of a frame, so that later writes are told from those that have been seen.
    shown.advance_tick();
    if let Some(home) = game.world_mut(&name) {
        *home = shown;
    }
}
