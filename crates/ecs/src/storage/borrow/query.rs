use std::any::type_name;

use windback_ids::Entity;
use windback_tasks::TaskPool;

use super::iter::{fold_runs, visit_in_parallel};
use super::selection::Selection;
use super::{Iter, IterMut, ReadQuery, Slices, Term};
use crate::access::aliased_component;
use crate::{ChangeTick, Filter, World};

/// The entities that match the [`Term`] `Q` and pass the [`Filter`] `F`.
///
/// A system takes one as a parameter, and [`World::query`] makes one. Making one allocates
/// nothing, so there is no need to keep it. Methods on `&self` turn each write of `Q` into a read.
#[must_use = "a query does nothing until it is iterated"]
pub struct Query<'w, Q: Term, F: Filter = ()>(Selection<'w, Q, F>);

impl<'w, Q: Term, F: Filter> Query<'w, Q, F> {
    #[inline]
    #[track_caller]
    pub(crate) fn of_world(world: &'w mut World) -> Self {
        if let Some(kind) = aliased_component::<Q>() {
            refuse(type_name::<Q>(), (kind.name)());
        }
        // SAFETY: the world is borrowed exclusively, and `Q` does not conflict with itself.
        unsafe { Self::new(Selection::new(&world.storage, world.since, world.storage.now)) }
    }

    /// # Safety
    /// For `'w`, nothing uses the matches in a way that conflicts with `Q`, not even `Q` itself.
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

    /// The same query, reading only.
    #[inline]
    pub fn as_read(&self) -> ReadQuery<'_, Q::ReadOnly, F> {
        // SAFETY: only this query may write the matches, and it stays borrowed.
        unsafe { ReadQuery::new(self.0.read_only()) }
    }

    /// Each match to read, in the world's order.
    #[inline]
    pub fn iter(&self) -> Iter<'_, Q::ReadOnly, F> {
        self.as_read().iter()
    }

    /// Each match, in the world's order.
    #[inline]
    pub fn iter_mut(&mut self) -> IterMut<'_, Q, F> {
        // SAFETY: the condition of `new`, and this query stays borrowed exclusively.
        unsafe { IterMut::new(self.0) }
    }

    /// Calls `visit` with each match. Unlike a `for` loop, this can be vectorised.
    #[inline]
    pub fn for_each<'a>(&'a mut self, mut visit: impl FnMut(Q::Item<'a>)) {
        // SAFETY: the condition of `new`, and this query stays borrowed exclusively.
        unsafe { fold_runs::<Q, F, ()>(&mut self.0.runs(), (), |(), item| visit(item)) }
    }

    /// Calls `visit` with each match, on the threads of `pool` and in no set order.
    pub fn par_for_each<'a>(&'a mut self, pool: &TaskPool, visit: impl Fn(Q::Item<'a>) + Sync) {
        // SAFETY: the condition of `new`, and this query stays borrowed exclusively.
        unsafe { visit_in_parallel::<Q, F>(self.0, pool, visit) }
    }

    /// The matches to read, as slices of adjacent rows.
    #[inline]
    pub fn slices(&self) -> Slices<'_, Q::ReadOnly, F> {
        self.as_read().slices()
    }

    /// The matches as slices of adjacent rows.
    #[inline]
    pub fn slices_mut(&mut self) -> Slices<'_, Q, F> {
        // SAFETY: the condition of `new`, and this query stays borrowed exclusively.
        unsafe { Slices::new(self.0) }
    }

    /// The item of one entity to read, if it lives and matches.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<<Q::ReadOnly as Term>::Item<'_>> {
        self.as_read().get(entity)
    }

    /// The item of one entity, if it lives and matches.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        self.get_disjoint_mut([entity]).map(|[item]| item)
    }

    /// The items of several entities at once, if they all differ, live and match.
    #[inline]
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Option<[Q::Item<'_>; N]> {
        let selection: Selection<'_, Q, F> = self.0;
        let found = entities.map(|entity| selection.find(entity));
        if (0..N)
            .any(|index| found[index].is_none() || entities[..index].contains(&entities[index]))
        {
            return None;
        }
        Some(found.map(|found| {
            let (columns, at) = found.expect("all were found");
            Q::mark(columns, at.row..at.row + 1, selection.table_len(at.table), selection.now);
            // SAFETY: different entities have different rows, and this query stays borrowed.
            unsafe { Q::item(columns, at.row, selection.now) }
        }))
    }

    /// Whether an entity lives and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.as_read().contains(entity)
    }

    /// How many entities match.
    pub fn count(&self) -> usize {
        self.as_read().count()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        self.as_read().is_empty()
    }
}

#[cold]
#[track_caller]
fn refuse(query: &str, component: &str) -> ! {
    panic!("the query {query} writes {component} and borrows it a second time")
}

impl<'w, Q: Term, F: Filter> IntoIterator for Query<'w, Q, F> {
    type Item = Q::Item<'w>;
    type IntoIter = IterMut<'w, Q, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the condition of `new`, and the query is used up.
        unsafe { IterMut::new(self.0) }
    }
}

impl<'a, Q: Term, F: Filter> IntoIterator for &'a mut Query<'_, Q, F> {
    type Item = Q::Item<'a>;
    type IntoIter = IterMut<'a, Q, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<'a, Q: Term, F: Filter> IntoIterator for &'a Query<'_, Q, F> {
    type Item = <Q::ReadOnly as Term>::Item<'a>;
    type IntoIter = Iter<'a, Q::ReadOnly, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
