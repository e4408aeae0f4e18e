//! Runs a stage to its end, and keeps what went wrong in it.

use windback_ecs::{Schedule, Stage, World};
use windback_scene::Aspects;
use windback_tasks::TaskPool;

const MAX_FAULTS: usize = 1000;

pub(crate) struct Stages {
    pub(crate) schedule: Schedule,
    pub(crate) pool: TaskPool,
    pub(crate) faults: Vec<String>,
}

impl Stages {
    pub(crate) fn run(&mut self, stage: Stage, world: &mut World) {
        if let Err(error) = self.schedule.run_stage(stage, world, &self.pool) {
            self.fault(error.to_string());
        }
        self.settle(world);
    }

    pub(crate) fn settle(&mut self, world: &mut World) {
        world.settle();
        world.take_faults().iter().for_each(|fault| self.fault(fault.to_string()));
    }

    /// A system that fails does so each tick, and once is enough to hear of it.
    pub(crate) fn fault(&mut self, fault: String) {
        if self.faults.len() < MAX_FAULTS && !self.faults.contains(&fault) {
            tracing::error!("{fault}");
            self.faults.push(fault);
        }
    }
}
