//! Finds the rows that a query matches.

use std::hint::cold_path;
use std::marker::PhantomData;
use std::ops::Range;

use windback_ids::Entity;

use super::Term;
use crate::entities::Location;
use crate::filter::{Filter, Scan};
use crate::storage::{Storage, Table};
use crate::ticks::{BLOCK, ChangeTick};

/// A query, without the right to touch what it matches.
pub(super) struct Selection<'w, Q: Term, F: Filter> {
    storage: &'w Storage,
    terms: Q::Ids,
    filters: F::Ids,
    pub(super) since: ChangeTick,
    pub(super) now: ChangeTick,
    types: PhantomData<fn() -> (Q, F)>,
}

impl<Q: Term, F: Filter> Clone for Selection<'_, Q, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q: Term, F: Filter> Copy for Selection<'_, Q, F> {}

impl<'w, Q: Term, F: Filter> Selection<'w, Q, F> {
    #[inline]
    pub(super) fn new(storage: &'w Storage, since: ChangeTick, now: ChangeTick) -> Self {
        Self {
            storage,
            terms: Q::ids(storage),
            filters: F::ids(storage),
            since,
            now,
            types: PhantomData,
        }
    }

    #[inline]
    pub(super) fn read_only(self) -> Selection<'w, Q::ReadOnly, F> {
        let Self { storage, terms, filters, since, now, .. } = self;
        Selection { storage, terms, filters, since, now, types: PhantomData }
    }

    #[inline]
    fn scan(&self, table: usize) -> Scan<'w> {
        Scan { storage: self.storage, table, since: self.since }
    }

    /// The row of one entity, if it matches.
    #[inline]
    pub(super) fn find(&self, entity: Entity) -> Option<(Q::Columns<'w>, Location)> {
        let location = self.storage.entities.locate(entity)?;
        // SAFETY: the ids were made from this borrow of the storage, which has the entity's table.
        let columns = unsafe { Q::columns::<false>(self.terms, self.storage, location.table) }?;
        F::row(self.filters, self.scan(location.table), location.row).then_some((columns, location))
    }

    #[inline]
    pub(super) fn table_len(&self, table: usize) -> usize {
        self.storage.tables[table].entities.len()
    }

    /// # Safety
    /// A `Run` of this selection names the table.
    #[inline]
    pub(super) unsafe fn columns(&self, table: usize) -> Q::Columns<'w> {
        // SAFETY: the ids come from this borrow of the storage, and `Q::tables` chose the table.
        unsafe { Q::columns::<true>(self.terms, self.storage, table).unwrap_unchecked() }
    }

    #[inline]
    pub(super) fn runs(self) -> Runs<'w, Q, F> {
        Runs {
            selection: self,
            all_tables: &self.storage.tables,
            next_word: 0,
            tables: 0,
            table: 0,
            len: 0,
            next_block: 0,
            rows: 0,
        }
    }
}

/// A mask of `count` bits, or of all 64. `count` is above 0.
#[inline]
fn first_bits(count: usize) -> u64 {
    u64::MAX >> 64_usize.saturating_sub(count)
}

/// Adjacent matching rows of one table; at least one.
pub(super) struct Run {
    pub(super) table: usize,
    pub(super) rows: Range<usize>,
    /// Of the whole table.
    pub(super) len: usize,
}

/// Gives each matching row once, in table and row order.
pub(super) struct Runs<'w, Q: Term, F: Filter> {
    pub(super) selection: Selection<'w, Q, F>,
    all_tables: &'w [Table],
    next_word: usize,
    /// The matches still to come among the 64 tables before `next_word`.
    tables: u64,
    table: usize,
    len: usize,
    next_block: usize,
    /// The matches still to come among the 64 rows before `next_block`.
    rows: u64,
}

impl<Q: Term, F: Filter> Runs<'_, Q, F> {
    /// The next matching table that has rows, and how many.
    #[inline(always)]
    fn next_table(&mut self) -> Option<(usize, usize)> {
        let Selection { storage, terms, filters, .. } = self.selection;
        loop {
            while self.tables == 0 {
                // Leaves the registers to the loop over tables and rows.
                cold_path();
                let word = self.next_word;
                if word * 64 >= self.all_tables.len() {
                    return None;
                }
                self.tables = first_bits(self.all_tables.len() - word * 64)
                    & Q::tables(terms, storage, word)
                    & F::tables(filters, storage, word);
                self.next_word += 1;
            }
            let table = (self.next_word - 1) * 64 + self.tables.trailing_zeros() as usize;
            self.tables &= self.tables - 1;
            // SAFETY: the bits past the last table were cleared.
            let len = unsafe { self.all_tables.get_unchecked(table) }.entities.len();
            if len > 0 {
                return Some((table, len));
            }
        }
    }

    #[inline]
    fn next_rows(&mut self) -> Option<Run> {
        let filters = self.selection.filters;
        while self.rows == 0 {
            let start = self.next_block * BLOCK;
            if start < self.len {
                let present = first_bits(self.len - start);
                self.rows =
                    present & F::block(filters, self.selection.scan(self.table), self.next_block);
                self.next_block += 1;
            } else {
                let (table, len) = self.next_table()?;
                if F::table(filters, self.selection.scan(table)) {
                    (self.table, self.len, self.next_block) = (table, len, 0);
                }
            }
        }
        let skipped = self.rows.trailing_zeros();
        let count = (self.rows >> skipped).trailing_ones() as usize;
        // The carry clears the lowest run of ones.
        self.rows &= self.rows.wrapping_add(1 << skipped);
        let start = (self.next_block - 1) * BLOCK + skipped as usize;
        Some(Run { table: self.table, rows: start..start + count, len: self.len })
    }
}

impl<Q: Term, F: Filter> Iterator for Runs<'_, Q, F> {
    type Item = Run;

    #[inline(always)]
    fn next(&mut self) -> Option<Run> {
        if F::BY_ROW {
            return self.next_rows();
        }
        self.next_table().map(|(table, len)| Run { table, rows: 0..len, len })
    }
}
