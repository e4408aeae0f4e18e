//! Conditions that narrow a query and give nothing.

use std::marker::PhantomData;

use crate::access::{Bounds, Mode};
use crate::storage::{ComponentId, Kind, Storage};
use crate::{ChangeTick, Component, sealed};

/// [`With`], [`Without`], [`Changed`], [`Added`], [`Or`], or a tuple of filters that must all hold.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "filters are `With<T>`, `Without<T>`, `Changed<T>`, `Added<T>`, `Or<(..)>` and tuples of filters"
)]
pub trait Filter: sealed::Filter {
    #[doc(hidden)]
    type Ids: Copy + Send + Sync;

    /// Whether the rows of one table can differ.
    #[doc(hidden)]
    const BY_ROW: bool;

    #[doc(hidden)]
    fn borrows(_visit: &mut impl FnMut(&'static Kind, Mode)) {}

    /// Reports the components that every match has, and those that every match lacks.
    #[doc(hidden)]
    fn bounds(_bounds: &mut Bounds) {}

    #[doc(hidden)]
    fn ids(storage: &Storage) -> Self::Ids;

    /// A bit for each of the tables `64 * word..` whose components allow a match.
    #[doc(hidden)]
    fn tables(ids: Self::Ids, storage: &Storage, word: usize) -> u64;

    /// False only if no row of the table matches.
    #[doc(hidden)]
    fn table(ids: Self::Ids, scan: Scan<'_>) -> bool;

    /// A bit for each of the rows `64 * block..` that matches, and any bits past the last row.
    #[doc(hidden)]
    #[inline]
    fn block(ids: Self::Ids, scan: Scan<'_>, _block: usize) -> u64 {
        if Self::table(ids, scan) { u64::MAX } else { 0 }
    }

    #[doc(hidden)]
    #[inline]
    fn row(ids: Self::Ids, scan: Scan<'_>, _row: usize) -> bool {
        Self::table(ids, scan)
    }
}

/// The table that a filter is asked about.
#[derive(Clone, Copy)]
pub struct Scan<'w> {
    pub(crate) storage: &'w Storage,
    pub(crate) table: usize,
    pub(crate) since: ChangeTick,
}

/// Entities that have a `T`.
pub struct With<T>(PhantomData<fn() -> T>);

/// Entities that have no `T`.
pub struct Without<T>(PhantomData<fn() -> T>);

/// Entities whose `T` was added or written since the system last ran, or since the tick given to
/// [`Query::since`](crate::Query::since).
pub struct Changed<T>(PhantomData<fn() -> T>);

/// Entities that gained their `T` since the system last ran, or since the tick given to
/// [`Query::since`](crate::Query::since). Replacing a component changes it, but does not add it.
pub struct Added<T>(PhantomData<fn() -> T>);

/// Entities that pass at least one of a tuple of filters.
pub struct Or<F>(PhantomData<fn() -> F>);

macro_rules! presence_filter {
    ($filter:ident, $bound:ident, $($not:tt)?) => {
        impl<T: Component> sealed::Filter for $filter<T> {}

        impl<T: Component> Filter for $filter<T> {
            type Ids = ComponentId;
            const BY_ROW: bool = false;

            fn bounds(bounds: &mut Bounds) {
                bounds.$bound::<T>();
            }

            #[inline]
            fn ids(storage: &Storage) -> ComponentId {
                storage.id_of::<T>()
            }

            #[inline]
            fn tables(id: ComponentId, storage: &Storage, word: usize) -> u64 {
                $($not)? storage.tables_with(id, word)
            }

            #[inline]
            fn table(id: ComponentId, scan: Scan<'_>) -> bool {
                $($not)? scan.storage.column(id, scan.table).is_some()
            }
        }
    };
}

presence_filter!(With, require,);
presence_filter!(Without, exclude, !);

macro_rules! tick_filter {
    ($filter:ident, $ticks:ident) => {
        impl<T: Component> sealed::Filter for $filter<T> {}

        impl<T: Component> Filter for $filter<T> {
            type Ids = ComponentId;
            const BY_ROW: bool = true;

            fn borrows(visit: &mut impl FnMut(&'static Kind, Mode)) {
                visit(Kind::of::<T>(), Mode::Watch);
            }

            fn bounds(bounds: &mut Bounds) {
                bounds.require::<T>();
            }

            #[inline]
            fn ids(storage: &Storage) -> ComponentId {
                storage.id_of::<T>()
            }

            #[inline]
            fn tables(id: ComponentId, storage: &Storage, word: usize) -> u64 {
                storage.tables_with(id, word)
            }

            #[inline]
            fn table(id: ComponentId, Scan { storage, table, since }: Scan<'_>) -> bool {
                storage.column(id, table).is_some_and(|column| {
                    column.$ticks.any_after(since) || storage.spawned(table).any_after(since)
                })
            }

            #[inline]
            fn block(
                id: ComponentId,
                Scan { storage, table, since }: Scan<'_>,
                block: usize,
            ) -> u64 {
                storage.column(id, table).map_or(0, |column| {
                    column.$ticks.block_after(block, since)
                        | storage.spawned(table).block_after(block, since)
                })
            }

            #[inline]
            fn row(id: ComponentId, Scan { storage, table, since }: Scan<'_>, row: usize) -> bool {
                storage.column(id, table).is_some_and(|column| {
                    column.$ticks.get(row) > since || storage.spawned(table).get(row) > since
                })
            }
        }
    };
}

tick_filter!(Changed, changed);
tick_filter!(Added, added);

/// The parts that "all of" and "any of" share, given their operators and identities.
macro_rules! combine {
    ($bits:tt $no_bits:expr, $bools:tt $no_bools:expr; $($filter:ident $index:tt)*) => {
        type Ids = ($($filter::Ids,)*);
        const BY_ROW: bool = false $(|| $filter::BY_ROW)*;

        fn borrows(visit: &mut impl FnMut(&'static Kind, Mode)) {
            $($filter::borrows(visit);)*
        }

        #[inline]
        fn ids(storage: &Storage) -> Self::Ids {
            ($($filter::ids(storage),)*)
        }

        #[inline]
        fn tables(ids: Self::Ids, storage: &Storage, word: usize) -> u64 {
            $no_bits $($bits $filter::tables(ids.$index, storage, word))*
        }

        #[inline]
        fn table(ids: Self::Ids, scan: Scan<'_>) -> bool {
            $no_bools $($bools $filter::table(ids.$index, scan))*
        }

        #[inline]
        fn block(ids: Self::Ids, scan: Scan<'_>, block: usize) -> u64 {
            $no_bits $($bits $filter::block(ids.$index, scan, block))*
        }

        #[inline]
        fn row(ids: Self::Ids, scan: Scan<'_>, row: usize) -> bool {
            $no_bools $($bools $filter::row(ids.$index, scan, row))*
        }
    };
}

macro_rules! tuple_filter {
    ($($filter:ident $index:tt)*) => {
        impl<$($filter: Filter),*> sealed::Filter for ($($filter,)*) {}
        impl<$($filter: Filter),*> sealed::Filter for Or<($($filter,)*)> {}

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple has no filters")]
        impl<$($filter: Filter),*> Filter for ($($filter,)*) {
            combine!(& u64::MAX, && true; $($filter $index)*);

            fn bounds(bounds: &mut Bounds) {
                $($filter::bounds(bounds);)*
            }
        }

        #[allow(unused, clippy::unused_unit, reason = "the empty tuple has no filters")]
        impl<$($filter: Filter),*> Filter for Or<($($filter,)*)> {
            combine!(| 0, || false; $($filter $index)*);
        }
    };
}

for_each_tuple!(tuple_filter);
