//! Systems in stages.

mod error;
mod graph;
mod plan;

use std::any::{TypeId, type_name};
use std::fmt;
use std::sync::OnceLock;

use windback_tasks::TaskPool;

pub use self::error::{Failure, StageError, SystemError};
pub(crate) use self::graph::Graph;
use self::plan::Plan;
pub(crate) use self::plan::SystemKey;
use crate::storage::borrow::Body;
use crate::{System, World};

/// A named group of systems that run together. Stages with the same name are the same stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stage(&'static str);

impl Stage {
    /// The stage with this name.
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// Its name.
    pub const fn name(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

struct Entry {
    id: TypeId,
    name: &'static str,
    body: Body,
    before: Vec<TypeId>,
    after: Vec<TypeId>,
}

struct StageSystems {
    stage: Stage,
    entries: Vec<Entry>,
    /// Made by the first run after a change. The error is a cycle of system names.
    plan: OnceLock<Result<Plan, Vec<&'static str>>>,
}

/// Systems, grouped in stages and ordered within each.
///
/// A schedule holds nothing about any world, so one serves many.
#[derive(Default)]
pub struct Schedule {
    stages: Vec<StageSystems>,
}

impl Schedule {
    /// A schedule with no systems.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a system to the end of a stage. One that is added twice runs twice.
    ///
    /// A system keeps its state in the world, so a closure that captures anything does not compile:
    ///
    /// ```compile_fail,E0080
    /// # use windback_ecs::{Schedule, Stage};
    /// let speed = 2.0;
    /// Schedule::new().add(Stage::new("update"), move || println!("{speed}"));
    /// ```
    pub fn add<S: System<Signature>, Signature>(
        &mut self,
        stage: Stage,
        system: S,
    ) -> SystemOrder<'_> {
        let (id, name, body) = (system_id(&system), type_name::<S>(), system.into_body());
        self.add_entry(stage, Entry { id, name, body, before: Vec::new(), after: Vec::new() })
    }

    fn add_entry(&mut self, stage: Stage, entry: Entry) -> SystemOrder<'_> {
        let index =
            self.stages.iter().position(|systems| systems.stage == stage).unwrap_or_else(|| {
                self.stages.push(StageSystems {
                    stage,
                    entries: Vec::new(),
                    plan: OnceLock::new(),
                });
                self.stages.len() - 1
            });
        let systems = &mut self.stages[index];
        systems.plan.take();
        SystemOrder(systems.entries.push_mut(entry))
    }

    /// Removes a system from every stage, and says whether it was in any.
    pub fn remove<S: System<Signature>, Signature>(&mut self, system: S) -> bool {
        let (id, mut found) = (system_id(&system), false);
        for systems in &mut self.stages {
            if systems.entries.extract_if(.., |entry| entry.id == id).count() > 0 {
                systems.plan.take();
                found = true;
            }
        }
        self.stages.retain(|systems| !systems.entries.is_empty());
        found
    }

    /// Whether a system is in any stage.
    pub fn contains<S: System<Signature>, Signature>(&self, system: S) -> bool {
        let id = system_id(&system);
        self.stages.iter().flat_map(|systems| &systems.entries).any(|entry| entry.id == id)
    }

    /// Runs the systems of a stage and applies their commands.
    ///
    /// The result is that of running them one by one, whatever the number of threads.
    ///
    /// # Errors
    /// Names each system that failed or could not run. The others have run, unless their order is
    /// a cycle.
    pub fn run_stage(
        &self,
        stage: Stage,
        world: &mut World,
        pool: &TaskPool,
    ) -> Result<(), StageError> {
        let Some(systems) = self.stages.iter().find(|systems| systems.stage == stage) else {
            return Ok(());
        };
        let errors = match systems.plan.get_or_init(|| Plan::new(stage, &systems.entries)) {
            Ok(plan) => plan.run(world, pool),
            Err(cycle) => {
                vec![SystemError { system: cycle[0], failure: Failure::Cycle(cycle.clone()) }]
            }
        };
        if errors.is_empty() { Ok(()) } else { Err(StageError { stage, errors }) }
    }
}

/// Each stage with its systems, in the order they were added.
impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |systems: &StageSystems| {
            systems.entries.iter().map(|entry| entry.name).collect::<Vec<_>>()
        };
        f.debug_map()
            .entries(self.stages.iter().map(|systems| (systems.stage.0, names(systems))))
            .finish()
    }
}

/// Orders a system that was just added. A system that is not in its stage sets no order.
pub struct SystemOrder<'a>(&'a mut Entry);

impl SystemOrder<'_> {
    /// Runs the system, and applies its commands, before `other` starts.
    pub fn before<S: System<Signature>, Signature>(self, other: S) -> Self {
        self.0.before.push(system_id(&other));
        self
    }

    /// Starts the system after `other` has run and its commands have been applied.
    pub fn after<S: System<Signature>, Signature>(self, other: S) -> Self {
        self.0.after.push(system_id(&other));
        self
    }
}

/// A type without data has one value, so it identifies the function.
fn system_id<S: 'static>(_: &S) -> TypeId {
    const {
        assert!(
            size_of::<S>() == 0,
            "a system is a function, or a closure that captures nothing: keep its state in a singleton"
        );
    }
    TypeId::of::<S>()
}
