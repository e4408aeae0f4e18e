//! A running game.

mod setup;
mod stages;

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use stages::Stages;
use windback_ecs::{ChangeTick, World};
use windback_input::{Actions, Collector, RawEvent};
use windback_resources::Resources;
use windback_scene::{Aspects, Simulation, Transforms, Types};

use crate::app::put_out;
use crate::clock::{Clock, LONGEST_FRAME};
use crate::input::CommandTypes;
use crate::{InputFrame, Outbox, Plugin, Report, Result, Settings, Time, stage};

/// Inserted as a singleton of either world, it ends the run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exit;

/// Unused resources are looked for once in this many frames.
const FRAMES_A_COLLECTION: u64 = 120;

/// A game that has been loaded: its two worlds, and the means to step them.
pub struct Game {
    simulation: World,
    presentation: World,
    settings: Settings,
    types: Arc<Types>,
    resources: Resources,
    commands: CommandTypes,
    stages: Stages,
    plugins: Vec<Box<dyn Plugin>>,
    clock: Clock,
    /// Unlike the simulation's own time, this does not go back when a snapshot is restored.
    ticks: u64,
    /// The simulation's change tick before its last tick began.
    before_last_tick: ChangeTick,
    /// The presentation's change tick when its last frame ended.
    last_frame_end: ChangeTick,
    tick_input: Collector,
    frame_input: Collector,
}

impl Game {
    /// The simulated world.
    pub fn simulation(&self) -> &World {
        &self.simulation
    }

    /// The simulated world. Changing it from outside a tick is not recorded.
    pub fn simulation_mut(&mut self) -> &mut World {
        &mut self.simulation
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

    /// A hash of the simulation's state. Runs that agree on it have gone the same way.
    pub fn hash(&self) -> u64 {
        self.types.hash(&self.simulation)
    }

    /// What has gone wrong in aspects, systems and commands: the first thousand, each once. They
    /// have been logged, and the game has gone on.
    pub fn faults(&self) -> &[String] {
        &self.stages.faults
    }

    /// Whether neither the tick limit nor an [`Exit`] has ended the run.
    pub fn is_running(&self) -> bool {
        self.settings.tick_limit.is_none_or(|limit| self.ticks < limit)
            && [&self.simulation, &self.presentation]
                .iter()
                .all(|world| world.singleton::<Exit>().is_none())
    }

    /// Takes in an event from a device, for the next tick and the next frame.
    pub fn input(&mut self, event: &RawEvent) {
        self.tick_input.push(event);
        self.frame_input.push(event);
    }

    /// Runs the ticks that fall due in `elapsed`, then updates the presentation and draws it.
    pub fn frame(&mut self, elapsed: Duration) -> Result {
        for _ in 0..self.clock.advance(elapsed) {
            if self.is_running() {
                self.tick()?;
            }
        }
        let blend = if self.is_running() { self.clock.blend() } else { 1.0 };
        self.present(elapsed.min(LONGEST_FRAME).as_secs_f64(), blend)
    }

    /// Runs exactly one tick, and a frame that shows its result.
    pub fn step(&mut self) -> Result {
        self.tick()?;
        self.present(self.clock.step(), 1.0)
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
        let hash = self.hash();
        let Self { simulation, presentation, plugins, stages, ticks, .. } = &mut self;
        let report = Simulation::lend(simulation, presentation, 1.0, |presentation| {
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

    fn each_plugin(
        &mut self,
        mut call: impl FnMut(&mut dyn Plugin, &mut Self) -> Result,
    ) -> Result {
        let mut plugins = take(&mut self.plugins);
        let result = plugins.iter_mut().try_for_each(|plugin| call(&mut **plugin, self));
        self.plugins = plugins;
        result
    }

    fn tick(&mut self) -> Result {
        let commands = self
            .presentation
            .singleton_mut()
            .map_or_else(Vec::new, |outbox: &mut Outbox| take(&mut outbox.0));
        let mut input = InputFrame { actions: self.tick_input.drain(), commands };
        self.each_plugin(|plugin, game| plugin.before_tick(game, &mut input))?;

        let world = &mut self.simulation;
        self.before_last_tick = world.advance_tick();
        let steps = world.singleton::<Time>().map_or(0, |time| time.steps);
        world.insert_singleton(self.clock.time(steps + 1));
        world
            .singleton_mut()
            .into_iter()
            .for_each(|actions: &mut Actions| actions.advance(&input.actions));
        world.begin_step();
        for command in &input.commands {
            if let Err(error) = self.commands.apply(command, world) {
                self.stages.fault(format!("the command {} failed: {error}", command.kind));
            }
        }
        world.settle();
        world.fixed_update_aspects();
        self.stages.run(stage::FIXED_UPDATE, world);
        world.propagate_transforms();
        self.stages.run(stage::PHYSICS, world);
        self.stages.run(stage::LATE_FIXED_UPDATE, world);
        world.propagate_transforms();

        self.ticks += 1;
        self.each_plugin(|plugin, game| plugin.after_tick(game))
    }

    fn present(&mut self, dt: f64, blend: f32) -> Result {
        self.each_plugin(|plugin, game| plugin.before_frame(game))?;
        let Self { simulation, presentation, plugins, stages, .. } = self;
        let before = presentation.singleton::<Time>().copied().unwrap_or_default();
        presentation.insert_singleton(Time {
            steps: before.steps + 1,
            dt: dt as f32,
            elapsed: before.elapsed + dt,
        });
        let actions = self.frame_input.drain();
        presentation
            .singleton_mut()
            .into_iter()
            .for_each(|state: &mut Actions| state.advance(&actions));
        Simulation::lend(simulation, presentation, blend, |world| {
            world.update_aspects();
            stages.run(stage::UPDATE, world);
            stages.run(stage::LATE_UPDATE, world);
            world.propagate_transforms();
            plugins.iter_mut().try_for_each(|plugin| plugin.render(world))
        })?;

        // Renderers have seen every removal by now, and the next step looks back no further than the last.
        simulation.forget_removals(self.before_last_tick);
        simulation.advance_tick();
        let frame_end = presentation.advance_tick();
        presentation.forget_removals(std::mem::replace(&mut self.last_frame_end, frame_end));
        if before.steps % FRAMES_A_COLLECTION == FRAMES_A_COLLECTION - 1 {
            self.resources.collect();
        }
        Ok(())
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
