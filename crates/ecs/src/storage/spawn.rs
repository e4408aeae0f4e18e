//! Adding and removing whole entities.

use windback_ids::Entity;

use super::{BARE, Bundle, ColumnSet, ComponentId, Storage, Table};
use crate::ChangeTick;
use crate::entities::{Location, NoSuchEntity};

impl Storage {
    #[inline]
    pub(crate) fn spawn<B: Bundle>(&mut self, parts: B) -> Entity {
        let (bundle, table) = self.bundle_edge::<B>(BARE);
        let row = self.reserve(table, 1);
        let entity = self.entities.allocate(Location { table, row });
        self.open_row(table, entity, self.now);
        // SAFETY: the table has just the bundle's columns, and room was reserved.
        unsafe { parts.push(self.target(bundle, table)) };
        entity
    }

    pub(crate) fn spawn_batch<B: Bundle>(
        &mut self,
        mut bundles: impl Iterator<Item = B>,
    ) -> &[Entity] {
        let (bundle, table) = self.bundle_edge::<B>(BARE);
        let first = self.tables[table].entities.len();
        while let Some(head) = bundles.next() {
            let start = self.reserve(table, bundles.size_hint().0.saturating_add(1));
            let room = self.tables[table].capacity - start;
            let columns = B::columns(self.target(bundle, table));
            let mut written = Written { storage: self, table, count: 0 };
            let mut write = |parts: B| {
                // SAFETY: at most `room` rows are written, in order, after the last row.
                unsafe { parts.write(columns, start + written.count) };
                written.count += 1;
            };
            write(head);
            // A user's iterator cannot be trusted with the count, so the range sets the limit.
            for _ in 1..room {
                let Some(parts) = bundles.next() else { break };
                write(parts);
            }
            if written.count < room {
                break;
            }
        }
        &self.tables[table].entities[first..]
    }

    pub(crate) fn despawn(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        let location = self.entities.locate(entity).ok_or(NoSuchEntity { entity })?;
        let Location { table, row } = location;
        let (last, _) = self.close_row(location);
        self.entities.release(entity);
        let components = &*self.tables[table].components;
        for id in components {
            let set = &mut self.sets[id.0];
            set.log_removal(entity, self.now);
            let column = set.of(table);
            column.swap_remove_ticks(row, last);
            // SAFETY: the entity had this row.
            unsafe { column.values.retire(row) };
        }
        Retired { sets: &mut self.sets, components: components.iter(), table }.drop_each();
        Ok(())
    }

    /// Appends an entity to the list of a table that has room.
    #[inline]
    pub(super) fn open_row(&mut self, table: usize, entity: Entity, spawned: ChangeTick) {
        let table = &mut self.tables[table];
        table.spawned.push(table.entities.len(), spawned);
        table.entities.push(entity);
    }

    /// Takes an entity out of its table's list. Returns the row that was moved to its place, and
    /// when the entity was spawned.
    #[inline]
    pub(super) fn close_row(&mut self, location: Location) -> (usize, ChangeTick) {
        let Table { entities: rows, spawned, seats, .. } = &mut self.tables[location.table];
        rows.swap_remove(location.row);
        seats.close(location.row, rows.len());
        if let Some(&moved) = rows.get(location.row) {
            self.entities.relocate(moved, location);
        }
        (rows.len(), spawned.swap_remove(location.row, rows.len()))
    }
}

/// Rows written past a table's end. They become entities even if their iterator panics.
struct Written<'a> {
    storage: &'a mut Storage,
    table: usize,
    count: usize,
}

impl Drop for Written<'_> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `count` only rises after a write to every column.
        unsafe { self.storage.adopt_rows(self.table, self.count) }
    }
}

impl Storage {
    /// # Safety
    /// `count` values have been written past the end of each column of the table.
    unsafe fn adopt_rows(&mut self, index: usize, count: usize) {
        let table = &mut self.tables[index];
        let rows = table.entities.len()..table.entities.len() + count;
        self.entities.allocate_many(index, &mut table.entities, count);
        for id in &table.components {
            // SAFETY: passed on to the caller.
            unsafe { self.sets[id.0].of(index).values.adopt(count) };
        }
        table.spawned.mark_rows(rows.clone(), rows.end, self.now);
    }
}

/// The components of a despawned entity. If one's `Drop` panics, the rest are still dropped.
struct Retired<'a> {
    sets: &'a mut [ColumnSet],
    components: std::slice::Iter<'a, ComponentId>,
    table: usize,
}

impl Retired<'_> {
    fn drop_each(&mut self) {
        for id in &mut self.components {
            // SAFETY: each of these columns has just retired a value, and is visited once.
            unsafe { self.sets[id.0].of(self.table).values.drop_retired() };
        }
    }
}

impl Drop for Retired<'_> {
    fn drop(&mut self) {
        self.drop_each();
    }
}
