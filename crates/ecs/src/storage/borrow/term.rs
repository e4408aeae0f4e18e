//! What a query gives for each entity.

use std::ops::Range;
use std::ptr::NonNull;
use std::slice;

use windback_ids::Entity;

use super::set_ref::SetRef;
use crate::access::{Bounds, Mode};
use crate::storage::{Kind, Storage};
use crate::ticks::{ChangeTick, Ticks};
use crate::{Component, Mut, sealed};

/// What a query gives for each entity.
///
/// | Term | Matches | Item | Slice |
/// |---|---|---|---|
/// | `Entity` | all | `Entity` | `&[Entity]` |
/// | `&T` | those with `T` | `&T` | `&[T]` |
/// | `&mut T` | those with `T` | `&mut T`, marked as changed | `&mut [T]`, marked |
/// | [`Mut<T>`] | those with `T` | `Mut<T>`, marked when written | `&mut [T]`, marked |
/// | `Option<Q>` | all | `Option` of the item | `Option` of the slice |
/// | a tuple of up to 16 | those that match each | a tuple | a tuple |
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query term",
    note = "terms are `Entity`, `&T`, `&mut T`, `Mut<T>`, and options and tuples of terms; filters go second, as in `Query<&T, With<U>>`"
)]
pub trait Term: sealed::Term {
    /// What one entity gives.
    type Item<'w>: Send;
    /// What a run of rows gives.
    type Slice<'w>: Send;
    /// The same term with every write turned into a read.
    type ReadOnly: ReadOnlyTerm<Ids = Self::Ids>;

    #[doc(hidden)]
    type Ids: Copy + Send + Sync;
    /// The term's columns in one table.
    #[doc(hidden)]
    type Columns<'w>: Copy;

    /// Reports every component that `item`, `slice` and `mark` touch.
    #[doc(hidden)]
    fn borrows(visit: &mut impl FnMut(&'static Kind, Mode));

    /// Reports the components that every match has.
    #[doc(hidden)]
    fn bounds(_bounds: &mut Bounds) {}

    #[doc(hidden)]
    fn ids(storage: &Storage) -> Self::Ids;

    /// A bit for each of the tables `64 * word..` for which `columns` is `Some`.
    #[doc(hidden)]
    #[inline]
    fn tables(_ids: Self::Ids, _storage: &Storage, _word: usize) -> u64 {
        u64::MAX
    }

    /// # Safety
    /// The ids were made from this storage, which has stayed borrowed since, and has this table.
    /// With `MATCHES`, `tables` has a bit for it.
    #[doc(hidden)]
    unsafe fn columns<const MATCHES: bool>(
        ids: Self::Ids,
        storage: &Storage,
        table: usize,
    ) -> Option<Self::Columns<'_>>;

    /// Records that the items of `rows`, of the table's `len`, were given out.
    #[doc(hidden)]
    #[inline]
    fn mark(_columns: Self::Columns<'_>, _rows: Range<usize>, _len: usize, _now: ChangeTick) {}

    /// Records that the slice of `rows`, of the table's `len`, was given out.
    #[doc(hidden)]
    #[inline]
    fn mark_slice(columns: Self::Columns<'_>, rows: Range<usize>, len: usize, now: ChangeTick) {
        Self::mark(columns, rows, len, now);
    }

    /// # Safety
    /// The table has this row, and for `'w` nothing else uses it in a way that conflicts with
    /// `borrows`.
    #[doc(hidden)]
    unsafe fn item<'w>(columns: Self::Columns<'w>, row: usize, now: ChangeTick) -> Self::Item<'w>;

    /// # Safety
    /// As for `item`, for each of the rows.
    #[doc(hidden)]
    unsafe fn slice<'w>(columns: Self::Columns<'w>, rows: Range<usize>) -> Self::Slice<'w>;
}

/// A [`Term`] that writes nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read-only query term",
    note = "to write components, use `World::query` rather than `World::read`"
)]
pub trait ReadOnlyTerm: Term {}

impl sealed::Term for Entity {}
impl ReadOnlyTerm for Entity {}

impl Term for Entity {
    type Item<'w> = Entity;
    type Slice<'w> = &'w [Entity];
    type ReadOnly = Self;
    type Ids = ();
    type Columns<'w> = &'w [Entity];

    #[inline]
    fn borrows(_: &mut impl FnMut(&'static Kind, Mode)) {}

    #[inline]
    fn ids(_: &Storage) {}

    #[inline]
    unsafe fn columns<const MATCHES: bool>(
        (): (),
        storage: &Storage,
        table: usize,
    ) -> Option<&[Entity]> {
        Some(&storage.tables[table].entities)
    }

    #[inline]
    unsafe fn item<'w>(entities: Self::Columns<'w>, row: usize, _: ChangeTick) -> Self::Item<'w> {
        // SAFETY: the table has this row.
        unsafe { *entities.get_unchecked(row) }
    }

    #[inline]
    unsafe fn slice<'w>(entities: Self::Columns<'w>, rows: Range<usize>) -> Self::Slice<'w> {
        &entities[rows]
    }
}

/// The parts that the three terms for one component share.
macro_rules! component_term {
    ($mode:expr, $columns:ty, $find:ident) => {
        type ReadOnly = &'static T;
        type Ids = SetRef;
        type Columns<'w> = $columns;

        #[inline]
        fn borrows(visit: &mut impl FnMut(&'static Kind, Mode)) {
            visit(Kind::of::<T>(), $mode);
        }

        fn bounds(bounds: &mut Bounds) {
            bounds.require::<T>();
        }

        #[inline]
        fn ids(storage: &Storage) -> SetRef {
            SetRef::of::<T>(storage)
        }

        #[inline]
        fn tables(set: SetRef, storage: &Storage, word: usize) -> u64 {
            storage.tables_with(set.id, word)
        }

        #[inline]
        unsafe fn columns<const MATCHES: bool>(
            set: SetRef,
            _: &Storage,
            table: usize,
        ) -> Option<Self::Columns<'_>> {
            // SAFETY: passed on to the caller.
            unsafe { set.$find::<T, MATCHES>(table) }
        }
    };
}

impl<T: Component> sealed::Term for &T {}
impl<T: Component> ReadOnlyTerm for &T {}

impl<T: Component> Term for &T {
    type Item<'w> = &'w T;
    type Slice<'w> = &'w [T];

    component_term!(Mode::Read, NonNull<T>, values);

    #[inline]
    unsafe fn item<'w>(first: Self::Columns<'w>, row: usize, _: ChangeTick) -> Self::Item<'w> {
        // SAFETY: the row holds a `T` that nothing writes.
        unsafe { first.add(row).as_ref() }
    }

    #[inline]
    unsafe fn slice<'w>(first: Self::Columns<'w>, rows: Range<usize>) -> Self::Slice<'w> {
        // SAFETY: the rows hold values that nothing writes.
        unsafe { slice::from_raw_parts(first.add(rows.start).as_ptr(), rows.len()) }
    }
}

impl<T: Component> sealed::Term for &mut T {}

impl<T: Component> Term for &mut T {
    type Item<'w> = &'w mut T;
    type Slice<'w> = &'w mut [T];

    component_term!(Mode::Write, (NonNull<T>, &'w Ticks), tracked_values);

    #[inline]
    fn mark((_, changed): Self::Columns<'_>, rows: Range<usize>, len: usize, now: ChangeTick) {
        changed.mark_rows(rows, len, now);
    }

    #[inline]
    unsafe fn item<'w>((first, _): Self::Columns<'w>, row: usize, _: ChangeTick) -> Self::Item<'w> {
        // SAFETY: the row holds a `T` that nothing else uses.
        unsafe { first.add(row).as_mut() }
    }

    #[inline]
    unsafe fn slice<'w>((first, _): Self::Columns<'w>, rows: Range<usize>) -> Self::Slice<'w> {
        // SAFETY: the rows hold values that nothing else uses.
        unsafe { slice::from_raw_parts_mut(first.add(rows.start).as_ptr(), rows.len()) }
    }
}

impl<T: Component> sealed::Term for Mut<'_, T> {}

impl<T: Component> Term for Mut<'_, T> {
    type Item<'w> = Mut<'w, T>;
    type Slice<'w> = &'w mut [T];

    component_term!(Mode::Write, (NonNull<T>, &'w Ticks), tracked_values);

    #[inline]
    fn mark_slice(columns: Self::Columns<'_>, rows: Range<usize>, len: usize, now: ChangeTick) {
        <&mut T>::mark(columns, rows, len, now);
    }

    #[inline]
    unsafe fn item<'w>(columns: Self::Columns<'w>, row: usize, now: ChangeTick) -> Self::Item<'w> {
        // SAFETY: `&mut T` has the same conditions.
        Mut::new(unsafe { <&mut T>::item(columns, row, now) }, columns.1, row, now)
    }

    #[inline]
    unsafe fn slice<'w>(columns: Self::Columns<'w>, rows: Range<usize>) -> Self::Slice<'w> {
        // SAFETY: `&mut T` has the same conditions.
        unsafe { <&mut T>::slice(columns, rows) }
    }
}

impl<Q: Term> sealed::Term for Option<Q> {}
impl<Q: ReadOnlyTerm> ReadOnlyTerm for Option<Q> {}

impl<Q: Term> Term for Option<Q> {
    type Item<'w> = Option<Q::Item<'w>>;
    type Slice<'w> = Option<Q::Slice<'w>>;
    type ReadOnly = Option<Q::ReadOnly>;
    type Ids = Q::Ids;
    type Columns<'w> = Option<Q::Columns<'w>>;

    #[inline]
    fn borrows(visit: &mut impl FnMut(&'static Kind, Mode)) {
        Q::borrows(visit);
    }

    #[inline]
    fn ids(storage: &Storage) -> Q::Ids {
        Q::ids(storage)
    }

    #[inline]
    unsafe fn columns<const MATCHES: bool>(
        ids: Q::Ids,
        storage: &Storage,
        table: usize,
    ) -> Option<Self::Columns<'_>> {
        // SAFETY: the inner term has the same conditions.
        Some(unsafe { Q::columns::<false>(ids, storage, table) })
    }

    #[inline]
    fn mark(columns: Self::Columns<'_>, rows: Range<usize>, len: usize, now: ChangeTick) {
        if let Some(columns) = columns {
            Q::mark(columns, rows, len, now);
        }
    }

    #[inline]
    fn mark_slice(columns: Self::Columns<'_>, rows: Range<usize>, len: usize, now: ChangeTick) {
        if let Some(columns) = columns {
            Q::mark_slice(columns, rows, len, now);
        }
    }

    #[inline]
    unsafe fn item<'w>(columns: Self::Columns<'w>, row: usize, now: ChangeTick) -> Self::Item<'w> {
        // SAFETY: the inner term has the same conditions.
        columns.map(|columns| unsafe { Q::item(columns, row, now) })
    }

    #[inline]
    unsafe fn slice<'w>(columns: Self::Columns<'w>, rows: Range<usize>) -> Self::Slice<'w> {
        // SAFETY: the inner term has the same conditions.
        columns.map(|columns| unsafe { Q::slice(columns, rows) })
    }
}

macro_rules! tuple_term {
    ($($term:ident $index:tt)*) => {
        impl<$($term: Term),*> sealed::Term for ($($term,)*) {}
        impl<$($term: ReadOnlyTerm),*> ReadOnlyTerm for ($($term,)*) {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple has no terms")]
        impl<$($term: Term),*> Term for ($($term,)*) {
            type Item<'w> = ($($term::Item<'w>,)*);
            type Slice<'w> = ($($term::Slice<'w>,)*);
            type ReadOnly = ($($term::ReadOnly,)*);
            type Ids = ($($term::Ids,)*);
            type Columns<'w> = ($($term::Columns<'w>,)*);

            #[inline]
            fn borrows(visit: &mut impl FnMut(&'static Kind, Mode)) {
                $($term::borrows(visit);)*
            }

            fn bounds(bounds: &mut Bounds) {
                $($term::bounds(bounds);)*
            }

            #[inline]
            fn ids(storage: &Storage) -> Self::Ids {
                ($($term::ids(storage),)*)
            }

            #[inline]
            fn tables(ids: Self::Ids, storage: &Storage, word: usize) -> u64 {
                u64::MAX $(& $term::tables(ids.$index, storage, word))*
            }

            #[inline]
            unsafe fn columns<const MATCHES: bool>(
                ids: Self::Ids,
                storage: &Storage,
                table: usize,
            ) -> Option<Self::Columns<'_>> {
                // SAFETY: each term has the same conditions.
                Some(unsafe { ($($term::columns::<MATCHES>(ids.$index, storage, table)?,)*) })
            }

            #[inline]
            fn mark(columns: Self::Columns<'_>, rows: Range<usize>, len: usize, now: ChangeTick) {
                $($term::mark(columns.$index, rows.clone(), len, now);)*
            }

            #[inline]
            fn mark_slice(
                columns: Self::Columns<'_>,
                rows: Range<usize>,
                len: usize,
                now: ChangeTick,
            ) {
                $($term::mark_slice(columns.$index, rows.clone(), len, now);)*
            }

            #[inline]
            unsafe fn item<'w>(
                columns: Self::Columns<'w>,
                row: usize,
                now: ChangeTick,
            ) -> Self::Item<'w> {
                // SAFETY: each term has the same conditions, and they do not conflict.
                unsafe { ($($term::item(columns.$index, row, now),)*) }
            }

            #[inline]
            unsafe fn slice<'w>(columns: Self::Columns<'w>, rows: Range<usize>) -> Self::Slice<'w> {
                // SAFETY: each term has the same conditions, and they do not conflict.
                unsafe { ($($term::slice(columns.$index, rows.clone()),)*) }
            }
        }
    };
}

for_each_tuple!(tuple_term);
