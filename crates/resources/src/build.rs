//! Running constructors: outside the lock, once however many threads ask, and never in a circle.

use std::any::{Any, TypeId, type_name};
use std::sync::{Arc, OnceLock};
use std::thread;

use windback_ids::Ref;

use crate::store::{Construct, Garbage, Job, Key, Outcome, Stage, Store};
use crate::suggestion::nearest;
use crate::{Description, ErrorKind, ResourceError, Resources};

/// How many constructors may be running one inside another; each takes stack.
const MAX_NESTING: usize = 64;

/// A constructor's view of the database.
pub struct BuildContext<'a> {
    resources: &'a Resources,
    key: &'a Key,
    nesting: usize,
}

impl BuildContext<'_> {
    /// The name of the resource being built.
    pub fn name(&self) -> &str {
        self.key.name.name()
    }

    /// Gets another resource, and notes that this one must be rebuilt when that one changes.
    ///
    /// Only the `Arc` keeps the other resource from being freed: `reference` does not, since it
    /// often lives in a description.
    pub fn get<T: Any + Send + Sync>(
        &mut self,
        reference: &Ref<T>,
    ) -> Result<Arc<T>, ResourceError> {
        let request = Request::of::<T>(Some(self));
        let outcome = request.resolve(self.resources, &reference.cast());
        if let Stage::Building(job) = &mut self.resources.write().slot_mut(self.key).stage {
            job.waits_for = None;
        }
        outcome.map(downcast)
    }

    /// Describes a part of this resource, such as a model's texture, and returns a reference to it.
    ///
    /// A description already under `name` stays, so models can share a texture and a game can
    /// override one. It is replaced only if the resource that described it has since changed.
    pub fn describe<T>(&mut self, name: &str, description: impl Any + Send + Sync) -> Ref<T> {
        let description = Description::new(description);
        self.resources.change(|store, garbage| {
            store.describe_part(self.key, &Ref::new(name), description, garbage);
        });
        Ref::new(name)
    }
}

pub(crate) fn downcast<T: Any + Send + Sync>(value: Arc<dyn Any + Send + Sync>) -> Arc<T> {
    value.downcast().expect("a slot holds the type that it is keyed by")
}

/// One call of `get` that found nothing ready.
pub(crate) struct Request<'a> {
    type_id: TypeId,
    type_name: &'static str,
    asker: Option<&'a BuildContext<'a>>,
}

enum Step {
    Finished(Outcome),
    Wait(Arc<OnceLock<()>>),
    Build(Key, Description, Construct),
}

impl<'a> Request<'a> {
    pub(crate) fn of<T: Any>(asker: Option<&'a BuildContext<'a>>) -> Self {
        Self { type_id: TypeId::of::<T>(), type_name: type_name::<T>(), asker }
    }

    pub(crate) fn resolve(&self, resources: &Resources, reference: &Ref<()>) -> Outcome {
        loop {
            let step = self.next_step(&mut resources.write(), reference);
            match step {
                Step::Finished(outcome) => return outcome,
                Step::Wait(done) => *done.wait(),
                Step::Build(key, description, construct) => {
                    let mut running =
                        Running { resources, key: &key, request: self, outcome: None };
                    let mut context =
                        BuildContext { resources, key: &key, nesting: self.nesting() };
                    let outcome = construct(&description, &mut context).map_err(|cause| {
                        ResourceError::failed(key.name.name(), self.type_name, cause)
                    });
                    return running.outcome.insert(outcome).clone();
                }
            }
        }
    }

    fn nesting(&self) -> usize {
        self.asker.map_or(1, |asker| asker.nesting + 1)
    }

    fn error(&self, key: &Key, kind: ErrorKind) -> ResourceError {
        ResourceError::new(key.name.name(), self.type_name, kind)
    }

    fn next_step(&self, store: &mut Store, reference: &Ref<()>) -> Step {
        let key = store.key(reference, self.type_id);
        if let Some(asker) = self.asker {
            store.link(asker.key, &key);
            if let Stage::Building(job) = &mut store.slot_mut(asker.key).stage {
                job.waits_for = Some(key.clone());
            }
        } else {
            store.slot_mut(&key).watchers.insert(reference);
        }
        match &store.slot_mut(&key).stage {
            Stage::Done(outcome) => Step::Finished(outcome.clone()),
            Stage::Building(job) => {
                let done = job.done.clone();
                match cycle_from(store, &key) {
                    Some(chain) => {
                        Step::Finished(Err(self.error(&key, ErrorKind::Cycle { chain })))
                    }
                    None => Step::Wait(done),
                }
            }
            Stage::Unbuilt if self.nesting() > MAX_NESTING => {
                let cause = format!("resources need each other more than {MAX_NESTING} deep");
                Step::Finished(Err(self.error(&key, ErrorKind::Failed(cause.into()))))
            }
            Stage::Unbuilt => self.start(store, key),
        }
    }

    fn start(&self, store: &mut Store, key: Key) -> Step {
        store.unlink(&key);
        let description = store.entries.get(&key.name).and_then(|entry| entry.description.clone());
        let outcome = if let Some(description) = description {
            let from = description.value_type();
            if let Some(constructor) = store.constructors.get(&(from, key.type_id)) {
                let construct = constructor.construct.clone();
                let (thread, done) = (thread::current().id(), Arc::default());
                let job = Job { thread, done, waits_for: None, outdated: false };
                store.slot_mut(&key).stage = Stage::Building(job);
                return Step::Build(key, description, construct);
            } else if from == key.type_id {
                Ok(description.value)
            } else {
                let fitting = store.constructors.iter().filter(|((id, _), _)| *id == from);
                let mut builds: Vec<_> = fitting.map(|(_, fit)| fit.builds).collect();
                builds.sort_unstable();
                Err(ErrorKind::NoConstructor { description: description.type_name, builds })
            }
        } else {
            let suggestion = nearest(key.name.name(), store.names()).map(str::to_owned);
            Err(ErrorKind::Unknown { suggestion })
        };
        let outcome = outcome.map_err(|kind| self.error(&key, kind));
        store.slot_mut(&key).stage = Stage::Done(outcome.clone());
        Step::Finished(outcome)
    }
}

/// If waiting for `start` would be waiting for this thread, the names around that circle.
fn cycle_from(store: &Store, start: &Key) -> Option<Vec<String>> {
    let mut chain: Vec<&Key> = Vec::new();
    let mut meets_this_thread = false;
    let mut next = Some(start);
    while let Some(key) = next.filter(|key| !chain.contains(key)) {
        let Some(Stage::Building(job)) = store.slot(&key.name, key.type_id).map(|slot| &slot.stage)
        else {
            break;
        };
        meets_this_thread |= job.thread == thread::current().id();
        chain.push(key);
        next = job.waits_for.as_ref();
    }
    chain.push(start);
    meets_this_thread.then(|| chain.iter().map(|key| key.name.name().to_owned()).collect())
}

/// Publishes a build's outcome and wakes those who wait for it, even if the constructor panics.
struct Running<'a> {
    resources: &'a Resources,
    key: &'a Key,
    request: &'a Request<'a>,
    outcome: Option<Outcome>,
}

impl Running<'_> {
    fn publish(&self, store: &mut Store, outcome: Outcome, garbage: &mut Garbage) {
        let slot = store.slot_mut(self.key);
        let Stage::Building(job) = std::mem::take(&mut slot.stage) else { return };
        if job.outdated {
            store.give_up_parts(self.key);
            garbage.push(Box::new(outcome));
        } else {
            slot.stage = Stage::Done(outcome);
        }
        job.done.get_or_init(|| ());
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let outcome = self.outcome.take().unwrap_or_else(|| {
            Err(self.request.error(self.key, ErrorKind::Failed("its constructor panicked".into())))
        });
        self.resources.change(|store, garbage| self.publish(store, outcome, garbage));
    }
}
