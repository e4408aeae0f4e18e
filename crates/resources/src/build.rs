//! Running constructors: outside the lock, once however many threads ask, and never in a circle.

use std::any::{Any, TypeId, type_name};
use std::sync::{Arc, OnceLock};
use std::thread;

use windback_ids::Ref;

use crate::scope::ScopeId;
use crate::store::{Construct, Garbage, Job, Key, Name, Outcome, Stage, Store};
use crate::suggestion::nearest;
use crate::{Description, ErrorKind, File, ResourceError, Resources};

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
        self.key.name.text.name()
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

    /// How another resource is described. Only [`get`](Self::get) makes this one follow its changes.
    pub fn description(&self, name: &str) -> Option<Description> {
        self.resources.description(name)
    }

    /// Describes a part of this resource, such as a model's texture, and returns a reference to it.
    ///
    /// A description already under `name` stays, so models can share a texture and a game can
    /// override one. It is replaced only if the resource that described it has since changed.
    pub fn describe<T>(&mut self, name: &str, description: impl Any + Send + Sync) -> Ref<T> {
        let description = Description::new(description);
        self.resources.change(|store, garbage| {
            let (scope, text) = (self.key.name.scope, Ref::new(name));
            let known = store.find([scope].into_iter(), &text);
            let known = known.filter(|(_, entry)| entry.description.is_some());
            let name = known.map_or(Name { scope, text }, |(name, _)| name.clone());
            store.describe_part(self.key, &name, description, garbage);
        });
        Ref::new(name)
    }

    /// Notes a file that this resource is built from, or would be if it existed, so that
    /// [`Resources::reload`] builds it again. The path of a [`File`] is noted without this.
    pub fn depends_on_file(&mut self, path: &str) {
        self.resources.write().slot_mut(self.key).files.insert(File::normalize(path));
    }

    /// In a [reload](Resources::reload), the value that this one is to replace. A constructor that
    /// makes do with a damaged file can then fail instead, so that the good value stays.
    pub fn previous<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.resources.read().previous.get(self.key)?.clone().downcast().ok()
    }

    /// Keeps another resource from being freed before this one is, though this one does not hold it.
    pub fn keep<T: Any + Send + Sync>(&mut self, resource: Arc<T>) {
        self.resources.write().slot_mut(self.key).kept.push(resource);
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
    /// The one scope to look in, in place of the handle's. A resource means the same to all who see
    /// it, so what it needs is looked for from its own scope.
    scope: Option<ScopeId>,
}

enum Step {
    Finished(Outcome),
    Wait(Arc<OnceLock<()>>),
    Build(Key, Description, Construct),
}

impl<'a> Request<'a> {
    pub(crate) fn of<T: Any>(asker: Option<&'a BuildContext<'a>>) -> Self {
        let scope = asker.map(|asker| asker.key.name.scope);
        Self { type_id: TypeId::of::<T>(), type_name: type_name::<T>(), asker, scope }
    }

    pub(crate) fn for_key(key: &Key, type_name: &'static str) -> Self {
        Self { type_id: key.type_id, type_name, asker: None, scope: Some(key.name.scope) }
    }

    fn scopes(&self, resources: &Resources) -> Vec<ScopeId> {
        self.scope.map_or_else(|| resources.scope_ids().collect(), |scope| vec![scope])
    }

    /// The outcome, if no constructor has to run or finish for it.
    pub(crate) fn without_building(
        &self,
        resources: &Resources,
        reference: &Ref<()>,
    ) -> Option<Outcome> {
        let (scopes, mut store) = (self.scopes(resources), resources.write());
        let key = store.key(scopes.iter().copied(), reference, self.type_id);
        let slot = store.slot_mut(&key);
        slot.watchers.insert(reference);
        match &slot.stage {
            Stage::Done(outcome) => Some(outcome.clone()),
            Stage::Building(_) => None,
            Stage::Unbuilt => self.plan(&mut store, &scopes, &key).err(),
        }
    }

    pub(crate) fn resolve(&self, resources: &Resources, reference: &Ref<()>) -> Outcome {
        let (scopes, resources) = (self.scopes(resources), &resources.steady());
        loop {
            let step = self.next_step(&mut resources.write(), &scopes, reference);
            match step {
                Step::Finished(outcome) => return outcome,
                Step::Wait(done) => *done.wait(),
                Step::Build(key, description, construct) => {
                    let mut running =
                        Running { resources, key: &key, request: self, outcome: None };
                    let mut context =
                        BuildContext { resources, key: &key, nesting: self.nesting() };
                    let outcome = construct(&description, &mut context).map_err(|cause| {
                        ResourceError::failed(key.name.text.name(), self.type_name, cause)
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
        ResourceError::new(key.name.text.name(), self.type_name, kind)
    }

    fn next_step(&self, store: &mut Store, scopes: &[ScopeId], reference: &Ref<()>) -> Step {
        let key = store.key(scopes.iter().copied(), reference, self.type_id);
        store.slot_mut(&key).is_queued = false;
        if let Some(asker) = self.asker {
            store.link(asker.key, &key);
            if let Stage::Building(job) = &mut store.slot_mut(asker.key).stage {
                job.waits_for = Some(key.clone());
            }
        } else if self.scope.is_none() {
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
            Stage::Unbuilt => match self.plan(store, scopes, &key) {
                Ok((description, construct)) => {
                    store.unlink(&key);
                    let (thread, done) = (thread::current().id(), Arc::default());
                    let files = store.file_of(&key.name).into_iter().collect();
                    let slot = store.slot_mut(&key);
                    let job = Job { thread, done, waits_for: None, outdated: false };
                    (slot.stage, slot.files) = (Stage::Building(job), files);
                    Step::Build(key, description, construct)
                }
                Err(outcome) => Step::Finished(outcome),
            },
        }
    }

    /// What to run for a resource that is unbuilt, or else the outcome that it now has.
    fn plan(
        &self,
        store: &mut Store,
        scopes: &[ScopeId],
        key: &Key,
    ) -> Result<(Description, Construct), Outcome> {
        store.slot_mut(key).type_name = self.type_name;
        let description = store.entries.get(&key.name).and_then(|entry| entry.description.clone());
        let outcome = if let Some(description) = description {
            let from = description.value_type();
            if let Some(constructor) = store.constructors.get(&(from, key.type_id)) {
                let construct = constructor.construct.clone();
                return store.share(key).map_or(Ok((description, construct)), Err);
            } else if from == key.type_id {
                Ok(description.value)
            } else {
                let fitting = store.constructors.iter().filter(|((id, _), _)| *id == from);
                let mut builds: Vec<_> = fitting.map(|(_, fit)| fit.builds).collect();
                builds.sort_unstable();
                Err(ErrorKind::NoConstructor { description: description.type_name, builds })
            }
        } else {
            let suggestion = nearest(key.name.text.name(), store.names(scopes)).map(str::to_owned);
            Err(ErrorKind::Unknown { suggestion })
        };
        let outcome = outcome.map_err(|kind| self.error(key, kind));
        store.unlink(key);
        store.slot_mut(key).stage = Stage::Done(outcome.clone());
        Err(outcome)
    }
}

/// If waiting for `start` would be waiting for this thread, the names around that circle.
fn cycle_from(store: &Store, start: &Key) -> Option<Vec<String>> {
    let mut chain: Vec<&Key> = Vec::new();
    let mut meets_this_thread = false;
    let mut next = Some(start);
    while let Some(key) = next.filter(|key| !chain.contains(key)) {
        let Some(Stage::Building(job)) = store.slot(key).map(|slot| &slot.stage) else {
            break;
        };
        meets_this_thread |= job.thread == thread::current().id();
        chain.push(key);
        next = job.waits_for.as_ref();
    }
    chain.push(start);
    meets_this_thread.then(|| chain.iter().map(|key| key.name.text.name().to_owned()).collect())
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
            slot.discard(garbage);
            store.give_up_parts(self.key);
            garbage.push(Box::new(outcome));
        } else {
            slot.stage = Stage::Done(outcome);
            store.note_built(self.key);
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
