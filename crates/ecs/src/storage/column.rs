//! The values of one component type: a column for each table that has it.

use std::ptr::NonNull;

use windback_ids::Entity;

use super::values::{CloneValues, Kind, Values};
use crate::Component;
use crate::ticks::{ChangeTick, Ticks};

/// One component of every row of one table. A tick before the row's spawning means nothing.
pub(crate) struct Column {
    pub(super) values: Values,
    pub(crate) changed: Ticks,
    pub(crate) added: Ticks,
}

impl Column {
    pub(super) fn new(kind: &'static Kind) -> Self {
        Self { values: Values::new(kind), changed: Ticks::default(), added: Ticks::default() }
    }

    /// Replaces the value of `row`, or appends one if the column ends just before that row.
    ///
    /// # Safety
    /// The column holds `T`, and has room for `row`.
    #[inline]
    pub(super) unsafe fn put<T: Component>(
        &mut self,
        row: usize,
        value: T,
        now: ChangeTick,
    ) -> Option<T> {
        if row < self.values.len() {
            self.changed.mark(row, now);
            // SAFETY: the row holds a `T`.
            return Some(unsafe { self.values.first::<T>().add(row).replace(value) });
        }
        self.push_ticks(row, [now, now]);
        // SAFETY: passed on to the caller.
        unsafe { self.values.push(value) };
        None
    }

    /// Stamps a new last row.
    #[inline]
    pub(super) fn push_ticks(&mut self, row: usize, [added, changed]: [ChangeTick; 2]) {
        self.added.push(row, added);
        self.changed.push(row, changed);
    }

    /// Returns when `row` was added and changed, and gives it the ticks of `last`.
    #[inline]
    pub(super) fn swap_remove_ticks(&mut self, row: usize, last: usize) -> [ChangeTick; 2] {
        [self.added.swap_remove(row, last), self.changed.swap_remove(row, last)]
    }

    pub(super) fn copy(&self, clone: CloneValues) -> Self {
        let len = self.values.len();
        Self {
            values: clone(&self.values),
            changed: self.changed.copy(len),
            added: self.added.copy(len),
        }
    }
}

/// Which entities lost a component and when, oldest first.
pub(super) type Removals = Vec<(Entity, ChangeTick)>;

/// Where the values of a column start; `None` where a table has no column.
#[derive(Clone, Copy)]
pub(super) struct First(pub(super) Option<NonNull<u8>>);

// SAFETY: this is a copy of the pointer in `Values`, which is `Send`.
unsafe impl Send for First {}
// SAFETY: this is a copy of the pointer in `Values`, which is `Sync`.
unsafe impl Sync for First {}

/// Everything about one component type.
pub(super) struct ColumnSet {
    pub(super) kind: &'static Kind,
    /// One for each table.
    pub(super) columns: Vec<Option<Box<Column>>>,
    /// One for each table, in step with `columns`. It saves a read of a value one indirection.
    pub(super) firsts: Vec<First>,
    /// A bit for each table with a column. Queries match tables by combining these.
    pub(super) tables: Vec<u64>,
    /// The table that differs from each by this component alone, once it has been needed.
    pub(super) neighbours: Edges,
    /// Present if removals are tracked.
    pub(super) removals: Option<Removals>,
    /// Whose component a history has touched, if removals are tracked.
    pub(super) rewound: Removals,
}

impl ColumnSet {
    pub(super) fn new(kind: &'static Kind, tables: usize) -> Self {
        Self {
            kind,
            columns: (0..tables).map(|_| None).collect(),
            firsts: vec![First(None); tables],
            tables: Vec::new(),
            neighbours: Edges::default(),
            removals: None,
            rewound: Vec::new(),
        }
    }

    pub(super) fn add_table(&mut self, has_column: bool) {
        let table = self.columns.len();
        self.columns.push(None);
        self.firsts.push(First(None));
        if has_column {
            self.set_column(table, Column::new(self.kind));
            self.tables.resize(table / 64 + 1, 0);
            self.tables[table / 64] |= 1 << (table % 64);
        }
    }

    /// Forgets the tables from `count` on, and returns their columns.
    pub(super) fn split_off_tables(&mut self, count: usize) -> Vec<Option<Box<Column>>> {
        self.firsts.truncate(count);
        self.tables.truncate(count / 64 + 1);
        if let Some(word) = self.tables.get_mut(count / 64) {
            *word &= (1 << (count % 64)) - 1;
        }
        self.neighbours = Edges::default();
        self.columns.split_off(count)
    }

    pub(super) fn set_column(&mut self, table: usize, column: Column) {
        self.firsts[table] = First(Some(column.values.first_byte()));
        self.columns[table] = Some(Box::new(column));
    }

    pub(super) fn grow(&mut self, table: usize, capacity: usize) {
        let column = self.of(table);
        column.changed.grow(capacity);
        column.added.grow(capacity);
        column.values.grow(capacity);
        self.firsts[table] = First(Some(column.values.first_byte()));
    }

    #[inline]
    pub(super) fn get(&self, table: usize) -> Option<&Column> {
        self.columns.get(table)?.as_deref()
    }

    #[inline]
    pub(super) fn get_mut(&mut self, table: usize) -> Option<&mut Column> {
        self.columns.get_mut(table)?.as_deref_mut()
    }

    /// The column of a table that lists this component.
    #[inline]
    pub(super) fn of(&mut self, table: usize) -> &mut Column {
        self.get_mut(table).expect("a table has a column for each of its components")
    }

    /// The columns of two different tables that list this component.
    #[inline]
    pub(super) fn of_both(&mut self, tables: [usize; 2]) -> [&mut Column; 2] {
        match self.columns.get_disjoint_mut(tables) {
            Ok([Some(first), Some(second)]) => [first, second],
            _ => unreachable!("a table has a column for each of its components"),
        }
    }

    #[inline]
    pub(super) fn log_removal(&mut self, entity: Entity, now: ChangeTick) {
        if let Some(removals) = &mut self.removals {
            removals.push((entity, now));
        }
    }
}

/// Remembers which table an edit leads to from each table.
#[derive(Default)]
pub(super) struct Edges(Vec<u32>);

impl Edges {
    const UNKNOWN: u32 = u32::MAX;

    #[inline]
    pub(super) fn get(&self, from: usize) -> Option<usize> {
        self.0.get(from).filter(|&&to| to != Self::UNKNOWN).map(|&to| to as usize)
    }

    pub(super) fn set(&mut self, from: usize, to: usize) {
        self.0.resize(self.0.len().max(from + 1), Self::UNKNOWN);
        self.0[from] = to as u32;
    }
}
