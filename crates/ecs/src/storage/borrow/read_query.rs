use windback_ids::Entity;
use windback_tasks::TaskPool;

use super::iter::{fold_runs, visit_in_parallel};
use super::selection::Selection;
use super::{Iter, ReadOnlyTerm, Slices};
use crate::{ChangeTick, Filter, World};

/// A query that only reads. It is `Copy`, and its items live as long as the borrow of the world.
///
/// [`World::read`] makes one. Its methods are those of [`Query`](crate::Query).
#[must_use = "a query does nothing until it is iterated"]
pub struct ReadQuery<'w, Q: ReadOnlyTerm, F: Filter = ()>(Selection<'w, Q, F>);

impl<Q: ReadOnlyTerm, F: Filter> Clone for ReadQuery<'_, Q, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: ReadOnlyTerm, F: Filter> Copy for ReadQuery<'_, Q, F> {}

impl<'w, Q: ReadOnlyTerm, F: Filter> ReadQuery<'w, Q, F> {
    #[inline]
    pub(crate) fn of_world(world: &'w World) -> Self {
        // SAFETY: a system that takes `&World` overlaps no writer, and other writers need `&mut`.
        unsafe { Self::new(Selection::new(&world.storage, world.since, world.storage.now)) }
    }

    /// # Safety
    /// For `'w`, nothing writes what `Q` reads of the matches.
    #[inline]
    pub(super) unsafe fn new(selection: Selection<'w, Q, F>) -> Self {
        Self(selection)
    }

    /// Makes `Changed` and `Added` match what was written after `tick`.
    #[inline]
    pub fn since(mut self, tick: ChangeTick) -> Self {
        self.0.since = tick;
        self
    }

    /// Each match, in the world's order.
    #[inline]
    pub fn iter(self) -> Iter<'w, Q, F> {
        // SAFETY: the condition of `new`.
        unsafe { Iter::new(self.0) }
    }

    /// Calls `visit` with each match. Unlike a `for` loop, this can be vectorised.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Q::Item<'w>)) {
        // SAFETY: the condition of `new`.
        unsafe { fold_runs(&mut self.0.runs(), (), |(), item| visit(item)) }
    }

    /// Calls `visit` with each match, on the threads of `pool` and in no set order.
    pub fn par_for_each(self, pool: &TaskPool, visit: impl Fn(Q::Item<'w>) + Sync) {
        // SAFETY: the condition of `new`.
        unsafe { visit_in_parallel(self.0, pool, visit) }
    }

    /// The matches as slices of adjacent rows.
    #[inline]
    pub fn slices(self) -> Slices<'w, Q, F> {
        // SAFETY: the condition of `new`.
        unsafe { Slices::new(self.0) }
    }

    /// The item of one entity, if it lives and matches.
    #[inline]
    pub fn get(self, entity: Entity) -> Option<Q::Item<'w>> {
        let (columns, location) = self.0.find(entity)?;
        // SAFETY: the entity has this row, and the condition of `new` covers it as a match.
        Some(unsafe { Q::item(columns, location.row, self.0.now) })
    }

    /// Whether an entity lives and matches.
    #[inline]
    pub fn contains(self, entity: Entity) -> bool {
        self.0.find(entity).is_some()
    }

    /// How many entities match.
    pub fn count(self) -> usize {
        self.iter().count()
    }

    /// Whether no entity matches.
    pub fn is_empty(self) -> bool {
        self.0.runs().next().is_none()
    }
}

impl<'w, Q: ReadOnlyTerm, F: Filter> IntoIterator for ReadQuery<'w, Q, F> {
    type Item = Q::Item<'w>;
    type IntoIter = Iter<'w, Q, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'w, Q: ReadOnlyTerm, F: Filter> IntoIterator for &ReadQuery<'w, Q, F> {
    type Item = Q::Item<'w>;
    type IntoIter = Iter<'w, Q, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
