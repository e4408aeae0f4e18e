//! The world's entities, components and queries.

mod changes;
mod rules;
mod singletons;
mod snapshot;

use std::any::TypeId;
use std::fmt;

use windback_ids::Entity;

pub(crate) use self::rules::{Cloner, Rule, Rules, StandIn};
pub use self::snapshot::{Snapshot, SnapshotError};
use crate::schedule::SystemKey;
use crate::storage::{Singletons, Storage};
use crate::type_map::TypeMap;
use crate::{
    Bundle, ChangeTick, Component, Filter, NoSuchEntity, Query, ReadOnlyTerm, ReadQuery, Term,
};

/// Entities, their components, and singletons.
///
/// Ids and the order of iteration depend only on the edits that were made, and on their order.
#[derive(Default)]
pub struct World {
    pub(crate) storage: Storage,
    pub(crate) singletons: Singletons,
    pub(crate) last_runs: TypeMap<ChangeTick, SystemKey>,
    /// What a new query's `Changed` and `Added` compare with: an exclusive system's last run.
    pub(crate) since: ChangeTick,
    pub(crate) rules: Rules,
    pub(crate) is_repeating: bool,
    pub(crate) restore_count: u64,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty world whose ids are never those of a world made by [`new`](Self::new), so that an
    /// entity of one is not mistaken for an entity of the other.
    pub fn apart() -> Self {
        Self { storage: Storage::apart(), ..Self::default() }
    }

    /// Makes an entity from a tuple of components.
    ///
    /// # Panics
    /// If the tuple holds a type twice.
    #[inline]
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.storage.spawn(bundle)
    }

    /// Makes an entity from each tuple, faster than [`spawn`](Self::spawn) and with the same ids.
    ///
    /// # Panics
    /// If the tuple holds a type twice.
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> &[Entity] {
        self.storage.spawn_batch(bundles.into_iter())
    }

    /// Makes room for `more` entities with the same components as this one, if it lives.
    pub fn reserve_like(&mut self, entity: Entity, more: usize) {
        if let Some(location) = self.storage.entities().locate(entity) {
            self.storage.reserve(location.table, more);
        }
    }

    /// Destroys an entity and drops its components. No later entity gets the same id.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        self.storage.despawn(entity)
    }

    /// Whether an entity lives.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.storage.entities().locate(entity).is_some()
    }

    /// How many entities live.
    pub fn len(&self) -> usize {
        self.storage.entities().len()
    }

    /// Whether no entity lives.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every entity, in the order that queries use.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.storage.rows()
    }

    /// Gives an entity a component, in place of any of the same type.
    #[inline]
    pub fn insert<T: Component>(
        &mut self,
        entity: Entity,
        component: T,
    ) -> Result<(), NoSuchEntity> {
        self.storage.insert(entity, component)
    }

    /// Gives an entity a tuple of components in one move, in place of any of the same types.
    ///
    /// # Panics
    /// If the tuple holds a type twice.
    pub fn insert_bundle(
        &mut self,
        entity: Entity,
        bundle: impl Bundle,
    ) -> Result<(), NoSuchEntity> {
        self.storage.insert_bundle(entity, bundle)
    }

    /// Takes a component from an entity; `None` if it has none or is dead.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        self.storage.remove(entity)
    }

    /// Whether an entity lives and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.storage.find::<T>(entity).is_some()
    }

    /// An entity's `T`. For many look-ups, [`ReadQuery::get`] is faster.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.storage.get(entity)
    }

    /// An entity's `T`, marked as changed.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.storage.get_mut(entity, true)
    }

    /// An entity's `T`, not marked as changed.
    #[inline]
    pub fn get_mut_untracked<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.storage.get_mut(entity, false)
    }

    /// The id and name of each of an entity's components, sorted by name. A dead entity has none.
    pub fn component_types(&self, entity: Entity) -> impl Iterator<Item = (TypeId, &'static str)> {
        self.storage.kinds_of(entity).map(|kind| (kind.id, (kind.name)()))
    }

    /// The entities that match `Q`.
    ///
    /// # Panics
    /// If `Q` writes a component and names it a second time, as `(&mut T, &T)` does.
    #[inline]
    #[track_caller]
    pub fn query<Q: Term>(&mut self) -> Query<'_, Q> {
        Query::of_world(self)
    }

    /// The entities that match `Q` and pass `F`.
    ///
    /// # Panics
    /// If `Q` writes a component and names it a second time, as `(&mut T, &T)` does.
    #[inline]
    #[track_caller]
    pub fn query_filtered<Q: Term, F: Filter>(&mut self) -> Query<'_, Q, F> {
        Query::of_world(self)
    }

    /// The entities that match `Q`, to read. This changes nothing in the world, not even a cache.
    #[inline]
    pub fn read<Q: ReadOnlyTerm>(&self) -> ReadQuery<'_, Q> {
        ReadQuery::of_world(self)
    }

    /// The entities that match `Q` and pass `F`, to read.
    #[inline]
    pub fn read_filtered<Q: ReadOnlyTerm, F: Filter>(&self) -> ReadQuery<'_, Q, F> {
        ReadQuery::of_world(self)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("entities", &self.len()).finish_non_exhaustive()
    }
}
