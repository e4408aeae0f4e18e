//! A running game.

mod present;
mod setup;
mod stages;
mod tick;
mod worlds;

use std::any::Any;
use std::mem::take;
use std::sync::Arc;

pub(crate) use setup::Furniture;
pub(crate) use stages::Stages;
pub(crate) use tick::step_world;
use windback_ecs::{ChangeTick, World};
use windback_scene::{Simulation, Transforms, Types};
pub(crate) use worlds::{Motion, Simulated, Worlds};
pub use worlds::{WorldKey, simulations, world_named};

use crate::app::put_out;
use crate::clock::Clock;
use crate::devices::Devices;
use crate::flow::{HotReload, Loads, Patience, Staging};
use crate::input::CommandTypes;
use crate::rewind::Timeline;
use crate::save::Saving;
use crate::{Plugin, Report, Result, Settings};

/// Inserted as a singleton of any world, it ends the run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exit;

/// A game that has been loaded: its worlds, and the means to step them.
pub struct Game {
    pub(crate) worlds: Worlds,
    pub(crate) presentation: World,
    pub(crate) settings: Settings,
    pub(crate) types: Arc<Types>,
    pub(crate) furniture: Furniture,
    pub(crate) loads: Loads,
    pub(crate) hot_reload: HotReload,
    pub(crate) staging: Staging,
    pub(crate) commands: CommandTypes,
    pub(crate) stages: Stages,
    pub(crate) plugins: Vec<Box<dyn Plugin>>,
    pub(crate) clock: Clock,
    /// Unlike a world's own time, this goes on in a pause, and never goes back.
    pub(crate) ticks: u64,
    /// The presentation's change tick when its last frame ended.
    last_frame_end: ChangeTick,
    pub(crate) devices: Devices,
    pub(crate) saving: Saving,
    pub(crate) timeline: Timeline,
}

impl Game {
    /// The main simulated world, which for most games is the only one.
    pub fn simulation(&self) -> &World {
        self.worlds.main()
    }

    /// The main simulated world. Changing it from outside a tick is not recorded.
    pub fn simulation_mut(&mut self) -> &mut World {
        self.worlds.main_mut()
    }

    /// The world of cameras, effects and whatever else is only for show.
    pub fn presentation(&self) -> &World {
        &self.presentation
    }

    /// The world of cameras, effects and whatever else is only for show.
    pub fn presentation_mut(&mut self) -> &mut World {
        &mut self.presentation
    }

    /// How this run goes.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// A hash of the state of every simulated world. Runs that agree on it have gone the same way.
    pub fn hash(&self) -> u64 {
        self.worlds.hash(&self.types)
    }

    /// What has gone wrong in aspects, systems, commands and loads: the first thousand, each once.
    /// They have been logged, and the game has gone on.
    pub fn faults(&self) -> &[String] {
        &self.stages.faults
    }

    /// Whether neither the tick limit nor an [`Exit`] has ended the run.
    pub fn is_running(&self) -> bool {
        let mut worlds = self.worlds().map(|(_, world)| world).chain([&self.presentation]);
        self.settings.tick_limit.is_none_or(|limit| self.ticks < limit)
            && worlds.all(|world| world.singleton::<Exit>().is_none())
    }

    /// [Steps](Self::step) for as long as the game runs, and [finishes](Self::finish).
    pub fn run_headless(mut self) -> Result {
        while self.is_running() {
            self.step()?;
        }
        self.finish().map(drop)
    }

    /// Ends the run: plugins write their files, and the report is written if that was asked for.
    pub fn finish(mut self) -> Result<Report> {
        self.finish_input();
        self.finish_saves();
        let hash = self.hash();
        // The last picture has all its resources.
        self.follow_flow(Patience::Wait);
        let Self { worlds, presentation, plugins, stages, ticks, .. } = &mut self;
        let report = worlds.lend(presentation, 1.0, |presentation| {
            presentation.propagate_transforms();
            let presentation = &*presentation;
            let simulation = presentation
                .singleton::<Simulation>()
                .map_or(presentation, |simulation| simulation);
            let mut report = Report::new(*ticks, hash, &stages.faults, [simulation, presentation]);
            plugins
                .iter_mut()
                .try_for_each(|plugin| plugin.finish(presentation, &mut report))
                .map(|()| report)
        })?;
        self.settings.report.iter().try_for_each(|path| put_out(path, &report.to_json()))?;
        Ok(report)
    }

    /// Calls `call` with the plugin of type `P`, if there is one, and with the presentation as
    /// [`Plugin::render`] would be given it at the last tick.
    pub fn with_plugin<P: Plugin, R>(
        &mut self,
        call: impl FnOnce(&mut P, &World) -> R,
    ) -> Option<R> {
        let Self { worlds, presentation, plugins, .. } = self;
        let plugin =
            plugins.iter_mut().find_map(|it| (&mut **it as &mut dyn Any).downcast_mut())?;
        Some(worlds.lend(presentation, 1.0, |presentation| {
            presentation.propagate_transforms();
            call(plugin, presentation)
        }))
    }

    pub(crate) fn each_plugin(
        &mut self,
        mut call: impl FnMut(&mut dyn Plugin, &mut Self) -> Result,
    ) -> Result {
        let mut plugins = take(&mut self.plugins);
        let result = plugins.iter_mut().try_for_each(|plugin| call(&mut **plugin, self));
        self.plugins = plugins;
        result
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game")
            .field("settings", &self.settings)
            .field("ticks", &self.ticks)
            .finish_non_exhaustive()
    }
}
