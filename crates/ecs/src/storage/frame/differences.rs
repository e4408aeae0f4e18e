//! Finds the rows in which a storage may differ from a frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rows::{Rows, Union};
use super::{Frame, Lane};
use crate::ChangeTick;
use crate::storage::Storage;
use crate::ticks::BLOCK;

/// Which rows of a table have changed hands since the last visit. Change ticks do not say: they
/// move with their entity.
#[derive(Default)]
pub(crate) struct Seats {
    /// The table has never been shorter.
    stable: usize,
    /// A bit for each row below `stable` that another entity has moved into.
    refilled: Vec<u64>,
    /// How many entities have ever left.
    departures: u64,
}

impl Seats {
    /// An entity has left `row`, and `len` remain.
    #[inline]
    pub(in crate::storage) fn close(&mut self, row: usize, len: usize) {
        self.departures += 1;
        self.stable = self.stable.min(len);
        if row < self.stable {
            self.refilled.resize(self.refilled.len().max(row / BLOCK + 1), 0);
            self.refilled[row / BLOCK] |= 1 << (row % BLOCK);
        }
    }
}

/// A moment at which a storage was like some frame. The storage keeps track of what has happened
/// since its last visit, and of no other.
#[derive(Clone)]
pub(crate) struct Visit {
    storage: Arc<()>,
    tick: ChangeTick,
}

/// A superset of the rows in which two states differ, leaving aside those that only one has.
#[derive(Default)]
pub(crate) struct Differences {
    lanes: BTreeMap<Lane, Union>,
    is_everything: bool,
}

impl Differences {
    pub(crate) fn everything() -> Self {
        Self { is_everything: true, ..Self::default() }
    }

    /// Adds the rows in which a frame differs from its parent.
    pub(crate) fn add_frame(&mut self, frame: &Frame) {
        frame.patches.iter().for_each(|(&lane, patch)| self.add(lane, &patch.rows));
    }

    fn add(&mut self, lane: Lane, rows: &Rows) {
        if !rows.is_empty() {
            self.lanes.entry(lane).or_default().add(rows);
        }
    }

    /// The rows to copy from a lane of `len` rows, where the other state has `known`.
    pub(super) fn take(&mut self, lane: Lane, known: usize, len: usize) -> Rows {
        let from = if self.is_everything { 0 } else { known };
        self.lanes.remove(&lane).unwrap_or_default().finish(from, len)
    }
}

impl Storage {
    /// Starts to keep track afresh.
    pub(crate) fn visit(&mut self) -> Visit {
        self.entities.settle();
        for table in &mut self.tables {
            table.seats.stable = table.entities.len();
            table.seats.refilled.clear();
        }
        let storage = self.visit.take().map_or_else(Arc::default, |last| last.storage);
        let visit = self.visit.insert(Visit { storage, tick: self.now }).clone();
        self.advance(1);
        visit
    }

    pub(crate) fn was_last_visit(&self, visit: &Visit) -> bool {
        let is_same =
            |it: &Visit| Arc::ptr_eq(&it.storage, &visit.storage) && it.tick == visit.tick;
        self.visit.as_ref().is_some_and(is_same)
    }

    /// Adds what has changed since the last visit, which this must be.
    pub(crate) fn add_changes(&self, visit: &Visit, differences: &mut Differences) {
        let (stable, free) = (self.entities.stable_free(), self.entities.census().free);
        differences.add(Lane::Free, &Rows::of_bits(&[], stable, free));
        for (table, held) in self.tables.iter().enumerate() {
            let len = held.entities.len();
            let seats = Rows::of_bits(&held.seats.refilled, held.seats.stable, len);
            differences.add(Lane::Seats { table }, &seats);
            for (place, &id) in held.named.iter().enumerate() {
                let lane = Lane::Column { table, place };
                differences.add(lane, &seats);
                let ticks = self.column(id, table).map(|column| &column.changed);
                if let Some(ticks) = ticks.filter(|ticks| ticks.any_written_after(visit.tick)) {
                    let written = |block| ticks.block_written_after(block, visit.tick);
                    differences.add(lane, &Rows::scan(len, written));
                }
            }
        }
    }

    /// A count that rises when a table is made or an entity leaves one.
    pub(crate) fn rearrangements(&self) -> u64 {
        self.tables.iter().map(|table| 1 + table.seats.departures).sum()
    }

    /// Whether an entity has been spawned, or a component added or written, after `tick`.
    pub(crate) fn is_written_after(&self, tick: ChangeTick) -> bool {
        self.tables.iter().enumerate().any(|(index, table)| {
            let mut columns = table.components.iter().filter_map(|&id| self.column(id, index));
            !table.entities.is_empty()
                && (table.spawned.any_after(tick)
                    || columns.any(|column| column.changed.any_written_after(tick)))
        })
    }
}
