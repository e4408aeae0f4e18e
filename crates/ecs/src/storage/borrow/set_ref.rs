use std::ptr::NonNull;

use crate::Component;
use crate::storage::column::{Column, First};
use crate::storage::{ComponentId, Storage};
use crate::ticks::Ticks;

/// A component's columns. Holding their address saves a query from finding it for each table.
#[derive(Clone, Copy)]
pub struct SetRef {
    pub(super) id: ComponentId,
    firsts: *const First,
    columns: *const Option<Box<Column>>,
}

// SAFETY: the pointers stand for shared references to types that are `Sync`.
unsafe impl Send for SetRef {}
// SAFETY: as for `Send`.
unsafe impl Sync for SetRef {}

impl SetRef {
    #[inline]
    pub(super) fn of<T: Component>(storage: &Storage) -> Self {
        let id = storage.id_of::<T>();
        let set = &storage.sets[id.0];
        Self { id, firsts: set.firsts.as_ptr(), columns: set.columns.as_ptr() }
    }

    /// Where a table's values start.
    ///
    /// # Safety
    /// The storage has stayed borrowed since `of`, and has this table. With `PRESENT`, the table
    /// has this component.
    #[inline]
    pub(super) unsafe fn values<T, const PRESENT: bool>(self, table: usize) -> Option<NonNull<T>> {
        // SAFETY: a set has an entry for each table, and the caller vouches for `PRESENT`.
        unsafe { known::<_, PRESENT>(self.firsts.add(table).read().0) }.map(NonNull::cast)
    }

    /// Where a table's values start, and their change ticks.
    ///
    /// # Safety
    /// As for `values`, and the storage stays borrowed for `'w`.
    #[inline]
    pub(super) unsafe fn tracked_values<'w, T: Component, const PRESENT: bool>(
        self,
        table: usize,
    ) -> Option<(NonNull<T>, &'w Ticks)> {
        // SAFETY: a set has an entry for each table, and the caller vouches for `PRESENT`.
        let column = unsafe { known::<_, PRESENT>((*self.columns.add(table)).as_deref()) }?;
        Some((column.values.first(), &column.changed))
    }
}

/// # Safety
/// With `PRESENT`, there is a value.
#[inline]
unsafe fn known<T, const PRESENT: bool>(value: Option<T>) -> Option<T> {
    // SAFETY: passed on to the caller.
    if PRESENT { Some(unsafe { value.unwrap_unchecked() }) } else { value }
}
