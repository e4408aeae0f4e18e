//! The handle through which resources are described, got and freed.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use windback_ids::Ref;

use crate::build::{Request, downcast};
use crate::store::{Construct, Constructor, Garbage, Stage, Store};
use crate::{BuildContext, BuildError, Description, ResourceError};

/// A database of named descriptions and what has been built from them.
///
/// Clones are handles to one database, and any thread may use them.
#[derive(Clone, Default)]
pub struct Resources {
    store: Arc<RwLock<Store>>,
}

impl Resources {
    /// An empty database with no constructors.
    pub fn new() -> Self {
        Self::default()
    }

    fn read(&self) -> RwLockReadGuard<'_, Store> {
        self.store.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Store> {
        self.store.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the store, and drops what that lets go once the lock is free.
    pub(crate) fn change<R>(&self, change: impl FnOnce(&mut Store, &mut Garbage) -> R) -> R {
        let mut garbage = Garbage::new();
        let result = change(&mut self.write(), &mut garbage);
        drop(garbage);
        result
    }

    /// Says how to build a `T` from a description of type `D`.
    ///
    /// It replaces an earlier constructor for the pair, and what that one built is rebuilt on next
    /// use. A description that is itself a `T` needs no constructor: it is shared as it is.
    pub fn register<D: Any + Send + Sync, T: Any + Send + Sync>(
        &self,
        constructor: impl Fn(&D, &mut BuildContext<'_>) -> Result<T, BuildError> + Send + Sync + 'static,
    ) {
        let construct: Construct = Arc::new(move |description, context| {
            let description = description.get().expect("constructors are keyed by this type");
            Ok(Arc::new(constructor(description, context)?))
        });
        let constructor = Constructor { builds: type_name::<T>(), construct };
        let (from, to) = (TypeId::of::<D>(), TypeId::of::<T>());
        self.change(|store, garbage| {
            garbage.push(Box::new(store.constructors.insert((from, to), constructor)));
            store.outdate_pair(from, to, garbage);
        });
    }

    /// Gives `name` a description. Nothing is built until it is asked for.
    ///
    /// If the name had one, this also does what [`invalidate`](Self::invalidate) does.
    pub fn describe(&self, name: &str, description: impl Any + Send + Sync) {
        let description = Description::new(description);
        self.change(|store, garbage| store.describe(&Ref::new(name), Some(description), garbage));
    }

    /// Takes a name's description away, and [`invalidate`](Self::invalidate)s the name.
    pub fn remove(&self, name: &str) -> Option<Description> {
        self.description(name)?;
        self.change(|store, garbage| store.describe(&Ref::new(name), None, garbage))
    }

    /// Has everything built from `name`, directly or not, built again on next use, and raises the
    /// version of each. `Arc`s already handed out keep the old values.
    pub fn invalidate(&self, name: &str) {
        self.change(|store, garbage| store.outdate_name(&Ref::new(name), true, garbage));
    }

    /// The description that `name` has.
    pub fn description(&self, name: &str) -> Option<Description> {
        self.read().entries.get(&Ref::new(name))?.description.clone()
    }

    /// Every described name, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.read().names().map(str::to_owned).collect();
        names.sort_unstable();
        names
    }

    /// The resource, built on this thread if nobody has built it, or waited for if another thread
    /// is building it. A failure is remembered just as a resource is.
    ///
    /// The resource is not freed while `reference` or a clone of it exists.
    pub fn get<T: Any + Send + Sync>(&self, reference: &Ref<T>) -> Result<Arc<T>, ResourceError> {
        let reference = reference.cast();
        if let Some(slot) = self.read().slot(&reference, TypeId::of::<T>())
            && let Stage::Done(outcome) = &slot.stage
            && slot.watchers.contains(&reference)
        {
            return outcome.clone().map(downcast);
        }
        Request::of::<T>(None).resolve(self, &reference).map(downcast)
    }

    /// What [`get`](Self::get) would give, if that is ready. It never builds or waits for a build,
    /// so a frame can poll for what another thread is loading.
    pub fn peek<T: Any + Send + Sync>(
        &self,
        reference: &Ref<T>,
    ) -> Option<Result<Arc<T>, ResourceError>> {
        match &self.read().slot(&reference.cast(), TypeId::of::<T>())?.stage {
            Stage::Done(outcome) => Some(outcome.clone().map(downcast)),
            Stage::Unbuilt | Stage::Building(_) => None,
        }
    }

    /// A number that rises whenever any name is invalidated. Building and freeing leave it alone.
    pub fn version(&self) -> u64 {
        self.read().version
    }

    /// The [`version`](Self::version) at which this name was last invalidated, or 0.
    ///
    /// Read it before [`get`](Self::get), so that a change between the two is seen next time.
    pub fn version_of<T>(&self, reference: &Ref<T>) -> u64 {
        self.read().entries.get(&reference.cast()).map_or(0, |entry| entry.version)
    }

    /// Frees each resource that no `Arc` holds and no living reference has asked for, then those
    /// that only it was using. Descriptions stay. Returns how many were freed.
    pub fn collect(&self) -> usize {
        let sweeps = std::iter::repeat_with(|| self.change(Store::sweep));
        sweeps.take_while(|&freed| freed > 0).sum()
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources").field("names", &self.names()).finish_non_exhaustive()
    }
}
