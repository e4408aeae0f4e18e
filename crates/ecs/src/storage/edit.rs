//! Adding and removing components, which moves an entity between tables.

use windback_ids::Entity;

use super::{Bundle, ComponentId, Kind, Storage};
use crate::Component;
use crate::entities::{Location, NoSuchEntity};

impl Storage {
    #[inline]
    pub(crate) fn insert<T: Component>(
        &mut self,
        entity: Entity,
        value: T,
    ) -> Result<(), NoSuchEntity> {
        let mut location = self.entities.locate(entity).ok_or(NoSuchEntity { entity })?;
        let id = self.register(Kind::of::<T>());
        if self.column(id, location.table).is_none() {
            let to = self.neighbour(location.table, id);
            location = self.move_row(entity, location, to, ComponentId::ABSENT);
        }
        // SAFETY: `id` is that of `T`, and the entity's row is within the table's room.
        unsafe { self.sets[id.0].of(location.table).put(location.row, value, self.now) };
        Ok(())
    }

    pub(crate) fn insert_bundle<B: Bundle>(
        &mut self,
        entity: Entity,
        parts: B,
    ) -> Result<(), NoSuchEntity> {
        let mut location = self.entities.locate(entity).ok_or(NoSuchEntity { entity })?;
        let (bundle, to) = self.bundle_edge::<B>(location.table);
        if to != location.table {
            location = self.move_row(entity, location, to, ComponentId::ABSENT);
        }
        // SAFETY: the target is this bundle's, and the entity's row is within the table's room.
        unsafe { parts.put(self.target(bundle, to), location.row) };
        Ok(())
    }

    #[inline]
    pub(crate) fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let (from, id) = (self.entities.locate(entity)?, self.id_of::<T>());
        let last = self.column(id, from.table)?.values.len() - 1;
        let to = self.neighbour(from.table, id);
        self.move_row(entity, from, to, id);
        let set = &mut self.sets[id.0];
        let column = set.of(from.table);
        column.swap_remove_ticks(from.row, last);
        // SAFETY: `id` is that of `T`, and the move left this column alone.
        let value = unsafe { column.values.swap_remove::<T>(from.row) };
        set.log_removal(entity, self.now);
        Some(value)
    }

    /// The table that differs from `from` by having or lacking `id`.
    #[inline]
    fn neighbour(&mut self, from: usize, id: ComponentId) -> usize {
        self.sets[id.0].neighbours.get(from).unwrap_or_else(|| self.add_neighbour(from, id))
    }

    #[cold]
    fn add_neighbour(&mut self, from: usize, id: ComponentId) -> usize {
        let mut components = self.tables[from].components.to_vec();
        match components.binary_search(&id) {
            Ok(index) => _ = components.remove(index),
            Err(_) => components.push(id),
        }
        let to = self.table_of(components);
        self.sets[id.0].neighbours.set(from, to);
        to
    }

    /// Moves an entity, with all its components but `left`, to the end of the table `to`.
    ///
    /// The caller restores the invariants: it takes `left` out, or fills the columns that are new.
    fn move_row(
        &mut self,
        entity: Entity,
        from: Location,
        to: usize,
        left: ComponentId,
    ) -> Location {
        let location = Location { table: to, row: self.reserve(to, 1) };
        let (last, spawned) = self.close_row(from);
        self.open_row(to, entity, spawned);
        self.entities.relocate(entity, location);
        for id in self.tables[from.table].components.iter().filter(|&&id| id != left) {
            let [source, target] = self.sets[id.0].of_both([from.table, to]);
            target.push_ticks(location.row, source.swap_remove_ticks(from.row, last));
            // SAFETY: both columns are of one set, the entity had this row, and room was reserved.
            unsafe { source.values.transfer(from.row, &mut target.values) };
        }
        location
    }
}
