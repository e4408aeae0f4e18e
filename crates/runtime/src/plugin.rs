use std::any::Any;

use windback_ecs::World;
use windback_input::RawEvent;

use crate::{App, Flags, Game, InputFrame, Report, Result, Settings};

/// A part of an app that can be added or left out as a whole. An error from any method ends the run.
///
/// A plugin need not be `Send`, so it is where a window or a GPU lives. It is outside both worlds:
/// anything that the simulation depends on belongs in a singleton instead.
#[expect(unused_variables, reason = "the names are for those who implement it")]
pub trait Plugin: Any {
    /// Registers its types, systems, bindings and flags.
    fn build(&mut self, app: &mut App) {}

    /// Reads its flags, before any world exists.
    fn configure(&mut self, flags: &Flags, settings: &mut Settings) -> Result {
        Ok(())
    }

    /// The scene has been loaded and started, and no tick has run.
    fn start(&mut self, game: &mut Game) -> Result {
        Ok(())
    }

    /// Sees an event before any binding does, and returns true to keep it from them, as a user
    /// interface would for a click on a button. The plugin that was added last is asked first.
    fn takes_input(&mut self, presentation: &mut World, event: &RawEvent) -> bool {
        false
    }

    /// Sees, and may replace, the input of the tick that is about to run.
    fn before_tick(&mut self, game: &mut Game, input: &mut InputFrame) -> Result {
        Ok(())
    }

    /// A tick has run.
    fn after_tick(&mut self, game: &mut Game) -> Result {
        Ok(())
    }

    /// The frame's ticks have run, and the presentation is about to be updated.
    fn before_frame(&mut self, game: &mut Game) -> Result {
        Ok(())
    }

    /// Draws a frame. The presentation is up to date, and holds the
    /// [`Simulation`](windback_scene::Simulation). Any later write to either world has a later change tick.
    fn render(&mut self, presentation: &World) -> Result {
        Ok(())
    }

    /// The run is over. The presentation is as for [`render`](Self::render), at the last tick.
    fn finish(&mut self, presentation: &World, report: &mut Report) -> Result {
        Ok(())
    }
}
