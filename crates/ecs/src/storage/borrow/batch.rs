//! Runs systems side by side on one world.

use std::cell::Cell;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use windback_tasks::TaskPool;

use super::SharedSystem;
use super::param::Context;
use crate::history::mute_if;
use crate::schedule::Graph;
use crate::{ChangeTick, CommandBuffer, Failure, World};

/// What one run of a system leaves behind.
pub(crate) struct Outcome {
    /// What its writes were stamped with.
    pub(crate) tick: ChangeTick,
    pub(crate) result: Result<(), Failure>,
    pub(crate) commands: CommandBuffer,
}

/// Systems whose run has the effect of running them one by one, in the order they were pushed.
#[derive(Default)]
pub(crate) struct Batch {
    systems: Vec<Arc<SharedSystem>>,
    /// Orders every two systems that conflict.
    graph: Graph,
}

impl Batch {
    /// Adds a system that also waits for the earlier ones that `follows` picks.
    ///
    /// Refuses one that conflicts with itself, and names the cause.
    pub(crate) fn push(
        &mut self,
        system: Arc<SharedSystem>,
        follows: impl Fn(usize) -> bool,
    ) -> Result<(), &'static str> {
        if let Some(name) = system.access().aliased() {
            return Err(name);
        }
        self.graph.push(|earlier| {
            follows(earlier) || self.systems[earlier].access().conflicts_with(system.access())
        });
        self.systems.push(system);
        Ok(())
    }

    /// Runs each system, given when it last ran. The entities that they promised exist afterwards,
    /// without components until the commands are applied.
    pub(crate) fn run(
        &self,
        world: &mut World,
        pool: &TaskPool,
        last_runs: &[ChangeTick],
    ) -> impl Iterator<Item = Outcome> + use<> {
        // The clock moves first, so that a panic leaves no stamp in the future.
        let first = world.storage.now();
        world.storage.advance(self.systems.len());
        let promised = AtomicUsize::new(0);
        let outcomes: Vec<OnceLock<Outcome>> =
            self.systems.iter().map(|_| OnceLock::new()).collect();
        let shared = &*world;
        self.graph.run(pool, &|index| {
            let (now, mut commands) = (ChangeTick(first.0 + index as u64), CommandBuffer::new());
            // This context lets the system borrow what it declared. That is sound because the world
            // is borrowed exclusively, and the graph runs no conflicting system meanwhile.
            let context = Context {
                world: shared,
                pool,
                since: last_runs[index],
                now,
                commands: Cell::new(Some(&mut commands)),
                promised: &promised,
            };
            let result = mute_if(shared.is_repeating, || (self.systems[index].run)(&context));
            outcomes[index].get_or_init(|| Outcome { tick: now, result, commands });
        });
        for _ in 0..promised.into_inner() {
            world.spawn(());
        }
        outcomes.into_iter().map(|outcome| outcome.into_inner().expect("every system has run"))
    }
}
