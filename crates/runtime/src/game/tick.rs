//! One tick: its input is gathered, and then each world is stepped by it.

use std::mem::take;
use std::time::Duration;

use windback_ecs::World;
use windback_input::{ActionFrame, Actions};
use windback_scene::{Aspects, Transforms};

use super::{Motion, Stages};
use crate::clock::{Clock, LONGEST_FRAME};
use crate::flow::{self, Patience};
use crate::input::{Command, CommandTypes};
use crate::{Flow, Game, InputFrame, Outbox, Result, Time, stage};

impl Game {
    /// Runs the ticks that fall due in `elapsed`, then updates the presentation and draws it. It
    /// never waits for a load, unless a replay has come to the tick in which that arrives.
    pub fn frame(&mut self, elapsed: Duration) -> Result {
        self.begin_input();
        for end in self.clock.advance(elapsed, self.time_scale()) {
            if self.is_running() {
                self.tick(end, Patience::Poll)?;
            }
        }
        let blend = if self.is_running() { self.clock.blend() } else { 1.0 };
        self.present(elapsed, elapsed.min(LONGEST_FRAME).as_secs_f64(), blend, Patience::Poll)
    }

    /// Runs exactly one tick, and a frame that shows its result. It waits for the loads that have
    /// been asked for, so a run of steps is the same each time.
    pub fn step(&mut self) -> Result {
        let length = Duration::from_secs_f64(self.clock.step());
        self.begin_input();
        self.tick(length, Patience::Wait)?;
        self.present(length, self.clock.step(), 1.0, Patience::Wait)
    }

    /// The tick ends `end` into the frame.
    fn tick(&mut self, end: Duration, patience: Patience) -> Result {
        let mut input = self.gather(end, patience);
        self.each_plugin(|plugin, game| plugin.before_tick(game, &mut input))?;
        let input = self.wind(&input);
        self.simulate(&input);
        self.record_moment(&input);
        if input.load.is_some() {
            // The presentation has been linked to these very nodes, which the next tick may replace.
            self.follow_flow(patience);
        }
        self.ticks += 1;
        self.each_plugin(|plugin, game| plugin.after_tick(game))
    }

    fn gather(&mut self, end: Duration, patience: Patience) -> InputFrame {
        let mut commands = self
            .presentation
            .singleton_mut()
            .map_or_else(Vec::new, |outbox: &mut Outbox| take(&mut outbox.0));
        let load = self.due_save(patience);
        // First, since the plugins that hear this tick's events may send commands.
        let actions = self.tick_actions(end);
        if load.is_some() {
            let is_aimed = |kind: &str| self.commands.aimed.contains(&kind);
            commands.retain(|command| !is_aimed(&command.kind));
            let flow = self.presentation.singleton_mut::<Flow>();
            flow.into_iter().for_each(|flow| flow.drop_commands(is_aimed));
        }
        let mut input = InputFrame { actions, commands, load };
        // What the worlds have asked for goes with them.
        if input.load.is_none() {
            self.grant_requests(&mut input, patience);
        }
        self.gather_rewind(&mut input);
        input
    }

    fn simulate(&mut self, input: &InputFrame) {
        self.apply_save(input.load.as_ref());
        // A world that this tick resumes stands until the next, or it would see the very key press
        // that resumed it.
        for it in self.worlds.iter_mut().filter(|it| !self.timeline.has_wound(&it.name)) {
            it.motion = Motion::Forwards;
        }
        self.worlds.hold_still(|name| !self.timeline.has_wound(name));
        let mail = self.carry_out_requests(input);
        self.worlds.hold_still(|_| true);
        let Self { worlds, stages, clock, commands: types, timeline, .. } = self;
        for it in worlds.iter_mut() {
            let is_main = *it.name == *Flow::MAIN;
            let plain = input.commands.iter().filter(|it| is_main && it.kind != flow::COMMAND);
            let sent = mail.iter().filter(|(to, _)| **to == *it.name).map(|(_, command)| command);
            let commands: Vec<_> = plain.chain(sent).cloned().collect();
            if it.motion == Motion::Forwards && !timeline.has_wound(&it.name) {
                timeline.step(it, &input.actions, commands, &mut |world, actions, commands| {
                    step_world(world, stages, types, clock, actions, commands);
                });
            } else if !commands.is_empty() {
                apply_commands(&mut it.world, stages, types, &commands);
                stages.settle(&mut it.world);
                it.world.propagate_transforms();
                flow::follow_owners(&mut it.world, stages);
            }
        }
    }
}

/// All that a world does in a tick, unless it is paused. It depends on nothing but its arguments.
pub(crate) fn step_world(
    world: &mut World,
    stages: &mut Stages,
    types: &CommandTypes,
    clock: &Clock,
    actions: &ActionFrame,
    commands: &[Command],
) {
    let before = world.advance_tick();
    world.singleton_mut().into_iter().for_each(|flow: &mut Flow| flow.before_last_step = before);
    let steps = world.singleton::<Time>().map_or(0, |time| time.steps);
    let time = clock.time(steps + 1);
    world.insert_singleton(time);
    world
        .singleton_mut()
        .into_iter()
        .for_each(|state: &mut Actions| state.advance(actions, time.dt));
    world.begin_step();
    apply_commands(world, stages, types, commands);
    world.settle();
    world.fixed_update_aspects();
    stages.run(stage::FIXED_UPDATE, world);
    world.propagate_transforms();
    stages.run(stage::PHYSICS, world);
    stages.run(stage::LATE_FIXED_UPDATE, world);
    world.propagate_transforms();
    flow::follow_owners(world, stages);
    world.singleton_mut().into_iter().for_each(Flow::grant_own);
}

fn apply_commands(
    world: &mut World,
    stages: &mut Stages,
    types: &CommandTypes,
    commands: &[Command],
) {
    for command in commands {
        if let Err(error) = types.apply(command, world) {
            stages.fault(format!("the command {} failed: {error}", command.kind));
        }
    }
}
