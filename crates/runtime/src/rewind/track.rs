//! The past of one world.

use std::sync::Arc;

use web_time::Instant;
use windback_ecs::{History, SnapshotError, World};
use windback_input::ActionFrame;

use super::log::Log;
use super::pace::Pace;
use super::{Rewind, Status};
use crate::Flow;
use crate::input::Command;

/// Steps a world by a tick's actions and its own commands.
pub(super) type Stepper<'a> = &'a mut dyn FnMut(&mut World, &ActionFrame, &[Command]);

/// All that one step of a world was given.
#[derive(Clone)]
pub(super) struct Step {
    pub(super) actions: ActionFrame,
    pub(super) commands: Vec<Command>,
    pub(super) status: Status,
}

impl Step {
    pub(super) fn run(&self, world: &mut World, stepper: Stepper<'_>) {
        Rewind::tell(world, self.status);
        stepper(world, &self.actions, &self.commands);
    }
}

/// A world from its opening to its closing.
#[derive(Clone)]
pub(super) struct Track {
    pub(super) name: Arc<str>,
    /// The timeline's moment of the history's step zero.
    first: u64,
    /// The last moment at which the world was open.
    pub(super) last: u64,
    history: History,
    /// By the history's numbers; `None` where the world stood.
    steps: Log<Option<Step>>,
    /// The step that has run and is not yet recorded.
    latest: Option<Step>,
    pace: Pace,
}

impl Track {
    pub(super) fn new(name: Arc<str>, moment: u64, reach: u32) -> Self {
        let (history, (steps, latest, pace)) = (History::new(reach), Default::default());
        Self { name, first: moment, last: moment, history, steps, latest, pace }
    }

    pub(super) fn covers(&self, moment: u64) -> bool {
        (self.first..=self.last).contains(&moment)
    }

    pub(super) fn begins_after(&self, moment: u64) -> bool {
        self.first > moment
    }

    /// The earliest moment that the timeline can go to, for this world's sake.
    pub(super) fn limit(&self) -> u64 {
        let start = *self.history.steps().start();
        if start == 0 { 0 } else { self.first + start }
    }

    pub(super) fn moments(&self) -> usize {
        self.history.moments()
    }

    pub(super) fn bytes(&self) -> usize {
        self.history.bytes()
    }

    pub(super) fn step(&mut self, world: &mut World, step: Step, stepper: Stepper<'_>) {
        self.history.begin_step(world);
        let start = Instant::now();
        step.run(world, stepper);
        self.pace.step.note(start.elapsed());
        self.latest = Some(step);
    }

    pub(super) fn record(&mut self, world: &mut World, moment: u64) -> Result<(), SnapshotError> {
        let (spacing, start) = (self.history.spacing(), Instant::now());
        self.history.set_eager(self.pace.should_capture_each(spacing));
        let recorded = self.history.record(world);
        if recorded == Ok(true) {
            self.pace.capture.note(start.elapsed());
        }
        self.last = moment;
        self.steps.end_with(self.history.present(), self.latest.take());
        self.steps.forget_before(self.history.steps().start().saturating_sub(spacing));
        recorded.map(drop)
    }

    pub(super) fn go_to(
        &mut self,
        world: &mut World,
        moment: u64,
        stepper: Stepper<'_>,
    ) -> Result<(), SnapshotError> {
        self.history.go_to(world, moment - self.first, |world, number| {
            if let Some(Some(step)) = self.steps.get(number) {
                step.run(world, stepper);
                Flow::trim_logs(world);
            }
        })
    }
}
