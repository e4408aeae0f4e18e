//! Building on background threads.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use windback_ids::Ref;

use crate::build::{Request, downcast};
use crate::store::{Outcome, Stage};
use crate::{ResourceError, Resources, Task};

impl Resources {
    /// What [`get`](Self::get) would give, if that needs no constructor to run or finish. Otherwise
    /// the resource is built in the background, and a later call gives it.
    ///
    /// Keep `reference` between the calls, so that the resource is not freed.
    pub fn request<T: Any + Send + Sync>(
        &self,
        reference: &Ref<T>,
    ) -> Option<Result<Arc<T>, ResourceError>> {
        let (request, reference) = (Request::of::<T>(None), reference.cast());
        let ready = request.without_building(self, &reference).or_else(|| {
            let mut store = self.write();
            let key = store.key(self.scope_ids(), &reference, TypeId::of::<T>());
            let slot = store.slot_mut(&key);
            let is_new = matches!(slot.stage, Stage::Unbuilt) && !slot.is_queued;
            slot.is_queued |= is_new;
            drop(store);
            if is_new {
                let (resources, reference) = (self.steady(), reference.clone());
                self.background().run(move || _ = build::<T>(&resources, &reference));
            }
            None
        });
        ready.map(|outcome| outcome.map(downcast))
    }

    /// An empty set of resources to load together.
    pub fn loading(&self) -> Loading {
        Loading { resources: self.clone(), parts: Vec::new() }
    }

    /// Does other work that may wait on a file, on the threads that load resources.
    pub fn spawn<T: Send + Sync + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        self.background().spawn(work)
    }
}

/// A constructor's panic is remembered as a failure, which asking again gives.
pub(crate) fn outlive_panic(build: impl Fn() -> Outcome) -> Outcome {
    catch_unwind(AssertUnwindSafe(&build)).unwrap_or_else(|_| build())
}

fn build<T: Any>(resources: &Resources, reference: &Ref<()>) -> Outcome {
    outlive_panic(|| Request::of::<T>(None).resolve(resources, reference))
}

/// How many resources have been built or have failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many of `total` have.
    pub done: usize,
    /// Those that were asked for, and those that their constructors have asked for so far.
    pub total: usize,
}

/// Resources that are being built on background threads. They are not freed while this exists, and
/// those not yet begun are given up when it is dropped.
#[derive(Debug)]
pub struct Loading {
    resources: Resources,
    parts: Vec<(Ref<()>, TypeId, Part)>,
}

#[derive(Debug)]
enum Part {
    Ready(Outcome),
    Queued(Task<Outcome>),
}

impl Loading {
    /// Starts to build one more. Afterwards `reference` keeps it, as if it had been given to `get`.
    pub fn add<T: Any + Send + Sync>(&mut self, reference: &Ref<T>) {
        let reference = reference.cast();
        let ready = Request::of::<T>(None).without_building(&self.resources, &reference);
        let part = ready.map(Part::Ready).unwrap_or_else(|| {
            let (resources, reference) = (self.resources.clone(), reference.clone());
            Part::Queued(self.resources.spawn(move || build::<T>(&resources, &reference)))
        });
        self.parts.push((reference, TypeId::of::<T>(), part));
    }

    /// Whether each has been built or has failed.
    pub fn is_done(&self) -> bool {
        self.parts.iter().rev().all(|(.., part)| match part {
            Part::Ready(_) => true,
            Part::Queued(task) => task.get().is_some(),
        })
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        let store = self.resources.read();
        let asked = self.parts.iter().map(|(reference, type_id, _)| {
            store.key(self.resources.scope_ids(), reference, *type_id)
        });
        let mut open: Vec<_> = asked.map(|key| (key, false)).collect();
        let (mut seen, mut progress) = (BTreeSet::new(), Progress::default());
        while let Some((key, was_needed)) = open.pop() {
            let slot = store.slot(&key);
            if seen.insert(key) {
                // What a finished resource needed was built, though it may have been freed since.
                let is_done =
                    was_needed || slot.is_some_and(|it| matches!(it.stage, Stage::Done(_)));
                progress.total += 1;
                progress.done += usize::from(is_done);
                open.extend(slot.iter().flat_map(|it| &it.needs).map(|it| (it.clone(), is_done)));
            }
        }
        progress
    }

    /// Waits for each in the order in which they were added, and helps with the work.
    pub fn outcomes(&self) -> impl Iterator<Item = Result<(), ResourceError>> {
        self.parts.iter().map(|(.., part)| {
            let outcome = match part {
                Part::Ready(outcome) => outcome,
                Part::Queued(task) => task.wait(),
            };
            outcome.as_ref().map(drop).map_err(Clone::clone)
        })
    }

    /// Waits for all, and gives the first failure.
    pub fn wait(&self) -> Result<(), ResourceError> {
        self.outcomes().fold(Ok(()), Result::and)
    }
}
