//! The handle through which resources are described, got and freed.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use windback_ids::Ref;

use crate::background::Background;
use crate::build::{Request, downcast};
use crate::scope::Scope;
use crate::store::{Construct, Constructor, Entry, Garbage, Stage, Store};
use crate::{BuildContext, BuildError, Description, ResourceError};

/// A database of named descriptions and what has been built from them.
///
/// Clones are handles to one database, and any thread may use them. Two handles are equal if every
/// name means the same through both.
#[derive(Clone, Default)]
pub struct Resources {
    database: Arc<Database>,
    /// The nearest first.
    pub(crate) scopes: Arc<[Arc<Scope>]>,
    pin: Option<Arc<Epoch>>,
}

#[derive(Default)]
struct Database {
    store: RwLock<Store>,
    epoch: Mutex<Arc<Epoch>>,
    background: Background,
}

/// The time between two reloads. When it ends, it is given a copy of the store as that was.
type Epoch = OnceLock<RwLock<Store>>;

impl Resources {
    /// An empty database with no constructors.
    pub fn new() -> Self {
        Self::default()
    }

    fn store(&self) -> &RwLock<Store> {
        self.pin.as_ref().and_then(|epoch| epoch.get()).unwrap_or(&self.database.store)
    }

    pub(crate) fn background(&self) -> &Background {
        &self.database.background
    }

    pub(crate) fn with_scopes(&self, scopes: Arc<[Arc<Scope>]>) -> Self {
        Self { database: self.database.clone(), scopes, pin: self.pin.clone() }
    }

    /// A database of its own, with this one's threads.
    pub(crate) fn on_store(&self, store: Store) -> Self {
        let background = self.background().clone();
        let database = Database { store: store.into(), background, ..Database::default() };
        Self { database: database.into(), ..Self::default() }
    }

    /// A handle that sees what this database holds now, and is passed over by later
    /// [reloads](Self::reload). A snapshot of a game holds one, so that its past stays as it was.
    #[must_use]
    pub fn pinned(&self) -> Self {
        let epoch = self.database.epoch.lock().unwrap_or_else(PoisonError::into_inner);
        Self { pin: Some(epoch.clone()), ..self.clone() }
    }

    /// A handle whose store no reload will swap, for a build to publish where it began.
    pub(crate) fn steady(&self) -> Self {
        if self.is_outdated() { self.clone() } else { self.unpinned() }
    }

    pub(crate) fn unpinned(&self) -> Self {
        Self { pin: None, ..self.clone() }
    }

    /// Whether this handle is [pinned](Self::pinned), and a reload has passed it over.
    pub fn is_outdated(&self) -> bool {
        self.pin.as_ref().is_some_and(|epoch| epoch.get().is_some())
    }

    /// Leaves the handles that are pinned with a copy of `store`.
    pub(crate) fn end_epoch(&self, store: &Store) {
        let mut epoch = self.database.epoch.lock().unwrap_or_else(PoisonError::into_inner);
        if Arc::strong_count(&epoch) > 1 {
            std::mem::take(&mut *epoch).get_or_init(|| store.copy().into());
        }
    }

    fn entry<R>(&self, name: &Ref<()>, look: impl FnOnce(&Entry) -> Option<R>) -> Option<R> {
        look(self.read().find(self.scope_ids(), name)?.1)
    }

    pub(crate) fn read(&self) -> RwLockReadGuard<'_, Store> {
        self.store().read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn write(&self) -> RwLockWriteGuard<'_, Store> {
        self.store().write().unwrap_or_else(PoisonError::into_inner)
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
    /// If the name had one, in a [scope](Self::scope) or not, this replaces that and also does what
    /// [`invalidate`](Self::invalidate) does.
    pub fn describe(&self, name: &str, description: impl Any + Send + Sync) {
        let description = Description::new(description);
        self.change(|store, garbage| {
            store.describe(
                &store.name(self.scope_ids(), &Ref::new(name)),
                Some(description),
                garbage,
            )
        });
    }

    /// Takes a name's description away, and [`invalidate`](Self::invalidate)s the name.
    pub fn remove(&self, name: &str) -> Option<Description> {
        self.description(name)?;
        self.change(|store, garbage| {
            store.describe(&store.name(self.scope_ids(), &Ref::new(name)), None, garbage)
        })
    }

    /// Has everything built from `name`, directly or not, built again on next use, and raises the
    /// version of each. `Arc`s already handed out keep the old values.
    pub fn invalidate(&self, name: &str) {
        self.change(|store, garbage| {
            store.outdate_name(&store.name(self.scope_ids(), &Ref::new(name)), true, garbage)
        });
    }

    /// The description that `name` has.
    pub fn description(&self, name: &str) -> Option<Description> {
        self.entry(&Ref::new(name), |entry| entry.description.clone())
    }

    /// Every described name, sorted.
    pub fn names(&self) -> Vec<String> {
        let scopes: Vec<_> = self.scope_ids().collect();
        let mut names: Vec<_> = self.read().names(&scopes).map(str::to_owned).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The resource, built on this thread if nobody has built it, or waited for if another thread
    /// is building it. A failure is remembered just as a resource is.
    ///
    /// The resource is not freed while `reference` or a clone of it exists.
    pub fn get<T: Any + Send + Sync>(&self, reference: &Ref<T>) -> Result<Arc<T>, ResourceError> {
        let reference = reference.cast();
        if let Some((_, entry)) = self.read().find(self.scope_ids(), &reference)
            && let Some(slot) = entry.slot(TypeId::of::<T>())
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
        self.entry(&reference.cast(), |entry| match &entry.slot(TypeId::of::<T>())?.stage {
            Stage::Done(outcome) => Some(outcome.clone().map(downcast)),
            Stage::Unbuilt | Stage::Building(_) => None,
        })
    }

    /// A number that rises whenever any name is invalidated. Building and freeing leave it alone.
    pub fn version(&self) -> u64 {
        self.read().version
    }

    /// The [`version`](Self::version) at which this name was last invalidated, or 0.
    ///
    /// Read it before [`get`](Self::get), so that a change between the two is seen next time.
    pub fn version_of<T>(&self, reference: &Ref<T>) -> u64 {
        self.entry(&reference.cast(), |entry| Some(entry.version)).unwrap_or(0)
    }

    /// Frees each resource that no `Arc` holds and no living reference has asked for, then those
    /// that only it was using. Descriptions stay. Returns how many were freed.
    pub fn collect(&self) -> usize {
        let sweeps = std::iter::repeat_with(|| self.change(Store::sweep));
        sweeps.take_while(|&freed| freed > 0).sum()
    }
}

impl PartialEq for Resources {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.store(), other.store()) && self.scope_ids().eq(other.scope_ids())
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resources").field("names", &self.names()).finish_non_exhaustive()
    }
}
