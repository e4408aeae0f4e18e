//! Puts the systems of a stage in order, and cuts that order into steps.

use std::any::TypeId;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use windback_tasks::TaskPool;

use super::{Entry, Failure, Stage, SystemError};
use crate::storage::borrow::{Batch, Body, RunExclusive};
use crate::{ChangeTick, World};

/// Names a system's last run in a world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SystemKey {
    id: TypeId,
    stage: Stage,
    /// How many times the same function was added to the stage before.
    repeat: usize,
}

impl Hash for SystemKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl super::Schedule {
    /// Each system's key, with a name for it that another build of the program gives it too.
    pub(crate) fn keys(&self) -> impl Iterator<Item = (String, SystemKey)> {
        self.stages.iter().flat_map(|super::StageSystems { stage, entries, .. }| {
            entries.iter().enumerate().map(move |(index, &Entry { id, name, .. })| {
                let repeat = entries[..index].iter().filter(|entry| entry.id == id).count();
                let namesakes = entries[..index].iter().filter(|entry| entry.name == name).count();
                (format!("{stage}/{name}/{namesakes}"), SystemKey { id, stage: *stage, repeat })
            })
        })
    }
}

struct Member {
    key: SystemKey,
    name: &'static str,
}

impl Member {
    fn error(&self, failure: Failure) -> SystemError {
        SystemError { system: self.name, failure }
    }
}

enum Step {
    /// Commands are applied at its end.
    Shared(Batch, Vec<Member>),
    Exclusive(Arc<RunExclusive>, Member),
    /// A system that aliases the named type.
    Refused(&'static str, Member),
}

pub(super) struct Plan(Vec<Step>);

impl Plan {
    /// Fails with the names on a cycle.
    pub(super) fn new(stage: Stage, entries: &[Entry]) -> Result<Self, Vec<&'static str>> {
        let predecessors = |entry: &Entry| {
            let precedes =
                |other: &Entry| other.before.contains(&entry.id) || entry.after.contains(&other.id);
            (0..entries.len()).filter(|&other| precedes(&entries[other])).collect()
        };
        let predecessors: Vec<Vec<usize>> = entries.iter().map(predecessors).collect();
        let order = sort(&predecessors)
            .map_err(|cycle| cycle.iter().map(|&index| entries[index].name).collect::<Vec<_>>())?;

        let has_commands = |index: usize| match &entries[index].body {
            Body::Shared(system) => system.access().has_commands(),
            Body::Exclusive(_) => false,
        };
        let mut steps = Vec::new();
        // The entries of the last step, if that is a batch.
        let mut batched: Vec<usize> = Vec::new();
        for index in order {
            let Entry { id, name, ref body, .. } = entries[index];
            let repeat = entries[..index].iter().filter(|entry| entry.id == id).count();
            let member = Member { key: SystemKey { id, stage, repeat }, name };
            let system = match body {
                Body::Exclusive(run) => {
                    steps.push(Step::Exclusive(run.clone(), member));
                    batched.clear();
                    continue;
                }
                Body::Shared(system) => system,
            };
            let follows = |other: &usize| predecessors[index].contains(other);
            if batched.iter().any(|other| follows(other) && has_commands(*other)) {
                batched.clear();
            }
            if batched.is_empty() {
                steps.push(Step::Shared(Batch::default(), Vec::new()));
            }
            let Some(Step::Shared(batch, members)) = steps.last_mut() else {
                unreachable!("a batch is open")
            };
            match batch.push(system.clone(), |earlier| follows(&batched[earlier])) {
                Ok(()) => {
                    members.push(member);
                    batched.push(index);
                }
                Err(aliased) => {
                    steps.push(Step::Refused(aliased, member));
                    batched.clear();
                }
            }
        }
        Ok(Self(steps))
    }

    pub(super) fn run(&self, world: &mut World, pool: &TaskPool) -> Vec<SystemError> {
        let mut errors = Vec::new();
        for step in &self.0 {
            match step {
                Step::Shared(batch, members) => {
                    run_shared(batch, members, world, pool, &mut errors)
                }
                Step::Exclusive(run, member) => {
                    errors.extend(
                        run_exclusive(&**run, member.key, world)
                            .err()
                            .map(|failure| member.error(failure)),
                    );
                }
                Step::Refused(aliased, member) => {
                    errors.push(member.error(Failure::Aliased(aliased)))
                }
            }
        }
        errors
    }
}

fn last_run(world: &World, key: SystemKey) -> ChangeTick {
    world.last_runs.get(&key).copied().unwrap_or_default()
}

fn run_shared(
    batch: &Batch,
    members: &[Member],
    world: &mut World,
    pool: &TaskPool,
    errors: &mut Vec<SystemError>,
) {
    let last_runs: Vec<ChangeTick> =
        members.iter().map(|member| last_run(world, member.key)).collect();
    let mut buffers = Vec::new();
    for (member, outcome) in members.iter().zip(batch.run(world, pool, &last_runs)) {
        if !matches!(outcome.result, Err(Failure::MissingSingleton(_))) {
            world.last_runs.insert(member.key, outcome.tick);
        }
        errors.extend(outcome.result.err().map(|failure| member.error(failure)));
        buffers.extend(Some(outcome.commands).filter(|commands| !commands.is_empty()));
    }
    // A command may take or restore a snapshot, so the last runs are recorded before any applies.
    buffers.iter_mut().for_each(|commands| commands.apply(world));
}

fn run_exclusive(run: &RunExclusive, key: SystemKey, world: &mut World) -> Result<(), Failure> {
    /// Puts back what queries compare with, even after a panic.
    struct Scope<'a>(&'a mut World, ChangeTick);

    impl Drop for Scope<'_> {
        fn drop(&mut self) {
            self.0.since = self.1;
        }
    }

    let since = last_run(world, key);
    let outer = std::mem::replace(&mut world.since, since);
    let result = run(Scope(world, outer).0);
    let tick = world.advance_tick();
    world.last_runs.insert(key, tick);
    result
}

/// The order of addition, but with each entry's predecessors pulled in just before it.
///
/// Fails with a cycle, in which each entry precedes the next.
fn sort(predecessors: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    fn place(
        entry: usize,
        predecessors: &[Vec<usize>],
        path: &mut Vec<usize>,
        order: &mut Vec<usize>,
    ) -> Result<(), Vec<usize>> {
        if order.contains(&entry) {
            return Ok(());
        }
        if let Some(start) = path.iter().position(|&waiting| waiting == entry) {
            let mut cycle = path.split_off(start);
            cycle[1..].reverse();
            return Err(cycle);
        }
        path.push(entry);
        predecessors[entry]
            .iter()
            .try_for_each(|&earlier| place(earlier, predecessors, path, order))?;
        order.extend(path.pop());
        Ok(())
    }

    let mut order = Vec::new();
    (0..predecessors.len())
        .try_for_each(|entry| place(entry, predecessors, &mut Vec::new(), &mut order))?;
    Ok(order)
}
