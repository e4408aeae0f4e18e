//! What the game costs, in a corner of the window.
//!
//! ```
//! use windback::prelude::*;
//!
//! fn count_bodies(simulation: Single<Simulation>, mut statistics: SingleMut<Statistics>) {
//!     if statistics.shown {
//!         statistics.set("Shapes", simulation.read::<&Shape>().iter().count());
//!     }
//! }
//! ```

mod meter;
mod panel;

use std::fmt::{Display, Write};

use meter::Meter;
use panel::Panel;

use crate::ecs::World;
use crate::input::{Actions, Binding, Key};
use crate::runtime::{App, Flag, Flags, Game, InputFrame, Plugin, Settings, stage};
use crate::scene::Result;

const TOGGLE: &str = "statistics.toggle";
const FLAG: &str = "statistics";

/// A label and its value.
type Line = (String, String);

/// The presentation's singleton for the overlay of statistics.
#[derive(Debug, Default)]
pub struct Statistics {
    /// Whether it is drawn. While it is not, nothing is measured.
    pub shown: bool,
    measured: Vec<Line>,
    added: Vec<Line>,
    /// In seconds, the oldest first.
    frame_times: Vec<f32>,
}

impl Statistics {
    /// Adds a line of the game's own, or changes the one with this label. It stays until it is removed.
    pub fn set(&mut self, label: &str, value: impl Display) {
        let line = match self.added.iter().position(|(known, _)| known == label) {
            Some(place) => &mut self.added[place],
            None => self.added.push_mut((label.to_owned(), String::new())),
        };
        line.1.clear();
        _ = write!(line.1, "{value}");
    }

    /// Takes away a line that was [`set`](Self::set).
    pub fn remove(&mut self, label: &str) {
        self.added.retain(|(known, _)| known != label);
    }

    /// Each label and its value: the engine's while it is shown, and then the game's.
    pub fn lines(&self) -> impl Iterator<Item = (&str, &str)> {
        self.measured.iter().chain(&self.added).map(|(label, value)| (&**label, &**value))
    }
}

/// Measures and draws the [`Statistics`]. The action `statistics.toggle`, on F1, shows and hides
/// them, and with `--statistics` they start shown. It is one of the standard plugins.
#[derive(Debug, Default)]
pub struct StatisticsPlugin {
    starts_shown: bool,
    /// There is one only while they are shown.
    meter: Option<Meter>,
}

impl StatisticsPlugin {
    /// One that starts shown, whatever the flags.
    pub fn shown() -> Self {
        Self { starts_shown: true, meter: None }
    }
}

impl Plugin for StatisticsPlugin {
    fn build(&mut self, app: &mut App) {
        app.bind_presentation(TOGGLE, Binding::button(Key::F1).always())
            .flag(Flag::switch(FLAG, "show the frame rate and other costs, as F1 does"))
            .system(stage::LATE_UPDATE, show);
    }

    fn configure(&mut self, flags: &Flags, _: &mut Settings) -> Result {
        self.starts_shown |= flags.has(FLAG);
        Ok(())
    }

    fn start(&mut self, game: &mut Game) -> Result {
        let presentation = game.presentation_mut();
        presentation.exempt::<Panel>();
        presentation.exempt::<Statistics>();
        presentation
            .insert_singleton(Statistics { shown: self.starts_shown, ..Statistics::default() });
        Ok(())
    }

    fn before_tick(&mut self, _: &mut Game, _: &mut InputFrame) -> Result {
        self.meter.iter_mut().for_each(Meter::begin_tick);
        Ok(())
    }

    fn after_tick(&mut self, _: &mut Game) -> Result {
        self.meter.iter_mut().for_each(Meter::end_tick);
        Ok(())
    }

    fn before_frame(&mut self, game: &mut Game) -> Result {
        if !game.presentation().singleton::<Statistics>().is_some_and(|it| it.shown) {
            self.meter = None;
            return Ok(());
        }
        let meter = self.meter.get_or_insert_default();
        let lines = meter.pass_frame().then(|| meter.read(game));
        if let Some(statistics) = game.presentation_mut().singleton_mut::<Statistics>() {
            statistics.frame_times.clear();
            statistics.frame_times.extend(meter.frame_times());
            lines.into_iter().for_each(|lines| statistics.measured = lines);
        }
        Ok(())
    }
}

fn show(world: &mut World) {
    let presses = world.singleton::<Actions>().map_or(0, |actions| actions.get(TOGGLE).presses());
    let Some(statistics) = world.singleton_mut::<Statistics>() else { return };
    statistics.shown ^= presses % 2 == 1;
    if !statistics.shown {
        statistics.measured.clear();
        Panel::put_away(world);
    } else if !statistics.measured.is_empty() {
        world.with_singleton(|world, statistics: &mut Statistics| Panel::draw(world, statistics));
    }
}
