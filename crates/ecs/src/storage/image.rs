//! A copy of a storage, and the way back from one.

use std::mem::ManuallyDrop;

use windback_ids::Entity;

use super::column::{Column, Removals};
use super::{CloneValues, ComponentId, Kind, Storage};

use crate::entities::{Entities, Location};
use crate::ticks::{ChangeTick, Ticks};

/// All of a storage that affects what happens next. Empty tables count: they hold a place in the
/// order of iteration.
pub(crate) struct Image {
    now: ChangeTick,
    entities: Entities,
    /// By component id.
    components: Vec<ComponentImage>,
    tables: Vec<TableImage>,
}

struct ComponentImage {
    kind: &'static Kind,
    clone: Option<CloneValues>,
    removals: Option<Removals>,
}

struct TableImage {
    components: Box<[ComponentId]>,
    entities: Vec<Entity>,
    spawned: Ticks,
    /// One for each component; `None` where the table is empty or the values were left out.
    columns: Vec<Option<Column>>,
}

impl Image {
    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }
}

impl Storage {
    /// Copies the storage, leaving out the values of types that `cloner` has nothing for.
    pub(crate) fn capture(&self, cloner: impl Fn(&Kind) -> Option<CloneValues>) -> Image {
        let components = self.sets.iter().map(|set| ComponentImage {
            kind: set.kind,
            clone: cloner(set.kind),
            removals: set.removals.clone(),
        });
        let components: Vec<_> = components.collect();
        let tables = self.tables.iter().enumerate().map(|(index, table)| {
            let copy = |&id: &ComponentId| {
                let column = self.column(id, index).filter(|column| column.values.len() > 0)?;
                Some(column.copy(components[id.0].clone?))
            };
            TableImage {
                components: table.components.clone(),
                entities: table.entities.clone(),
                spawned: table.spawned.copy(table.entities.len()),
                columns: table.components.iter().map(copy).collect(),
            }
        });
        Image {
            now: self.now,
            entities: self.entities.clone(),
            tables: tables.collect(),
            components,
        }
    }

    /// Becomes the image. Entities that live on keep their present components of `exempt` types.
    ///
    /// Returns what was replaced, which is fit only to be dropped. A panic in a `Clone` leaves the
    /// storage as it was.
    pub(crate) fn restore(&mut self, image: &Image, exempt: impl Fn(&Kind) -> bool) -> Self {
        let mut new = Self { now: image.now, entities: image.entities.clone(), ..Self::default() };
        for saved in &image.components[1..] {
            let id = new.register(saved.kind);
            new.sets[id.0].removals.clone_from(&saved.removals);
        }
        for set in self.sets.iter().filter(|set| set.removals.is_some()) {
            new.track_removals(set.kind);
        }
        let copies: Vec<Vec<Option<Column>>> = (image.tables.iter())
            .map(|table| {
                new.table_of(table.components.to_vec());
                let copy = |(id, column): (&ComponentId, &Option<Column>)| {
                    let saved = &image.components[id.0];
                    Some(column.as_ref()?.copy(saved.clone.filter(|_| !exempt(saved.kind))?))
                };
                table.components.iter().zip(&table.columns).map(copy).collect()
            })
            .collect();
        let kept: Vec<[ComponentId; 2]> = (self.kinds_in_use().filter(|kind| exempt(kind)))
            .map(|kind| [self.component_ids[&kind.id], new.register(kind)])
            .collect();

        let mut rebuild = Rebuild { new: ManuallyDrop::new(new), old: self, image, copies, kept };
        rebuild.fill_tables();
        let new = rebuild.finish();
        std::mem::replace(self, new)
    }
}

/// Fills the tables of a restored storage. No code of the user's runs meanwhile.
struct Rebuild<'a> {
    /// Shares values with `old` and `copies` until `finish`, so it must not be dropped before.
    new: ManuallyDrop<Storage>,
    old: &'a mut Storage,
    image: &'a Image,
    /// The image's columns, cloned.
    copies: Vec<Vec<Option<Column>>>,
    /// The old and the new id of each exempt type in use.
    kept: Vec<[ComponentId; 2]>,
}

impl Rebuild<'_> {
    fn fill_tables(&mut self) {
        // Entities whose exempt components have come or gone go last, so the rest keep their order.
        let mut strays = Vec::new();
        for (table, saved) in self.image.tables.iter().enumerate() {
            let complete = self.copies[table].iter().all(Option::is_some);
            if complete
                && saved.entities.iter().all(|&entity| self.kept_by(entity).next().is_none())
            {
                self.take_whole(table);
                continue;
            }
            for (row, &entity) in saved.entities.iter().enumerate() {
                let copied = saved.components.iter().zip(&self.copies[table]);
                let copied = copied.filter_map(|(&id, copy)| copy.as_ref().map(|_| id));
                let components = copied.chain(self.kept_by(entity).map(|(id, ..)| id)).collect();
                let (from, to) = (Location { table, row }, self.new.table_of(components));
                if to == table {
                    self.append(entity, from, to)
                } else {
                    strays.push((entity, from, to))
                }
            }
        }
        strays.into_iter().for_each(|(entity, from, to)| self.append(entity, from, to));
    }

    /// The new id, and the old column and row, of each exempt component that an entity has now.
    fn kept_by(&self, entity: Entity) -> impl Iterator<Item = (ComponentId, &Column, usize)> {
        kept_by(self.old, &self.kept, entity)
    }

    fn take_whole(&mut self, index: usize) {
        let Storage { tables, sets, .. } = &mut *self.new;
        let table = &mut tables[index];
        let saved = &self.image.tables[index];
        table.entities.clone_from(&saved.entities);
        table.spawned = saved.spawned.copy(saved.entities.len());
        table.capacity = table.entities.len();
        for (id, copy) in table.components.iter().zip(self.copies[index].drain(..).flatten()) {
            sets[id.0].set_column(index, copy);
        }
    }

    fn append(&mut self, entity: Entity, from: Location, table: usize) {
        let new = &mut *self.new;
        let row = new.reserve(table, 1);
        new.open_row(table, entity, self.image.tables[from.table].spawned.get(from.row));
        new.entities.relocate(entity, Location { table, row });
        let copied = self.image.tables[from.table].components.iter().zip(&self.copies[from.table]);
        let copied = copied.filter_map(|(&id, copy)| Some((id, copy.as_ref()?, from.row)));
        for (id, source, source_row) in copied.chain(kept_by(self.old, &self.kept, entity)) {
            let column = new.sets[id.0].of(table);
            // An exempt value may have been written in what is now the future.
            let ticks =
                [&source.added, &source.changed].map(|ticks| ticks.get(source_row).min(new.now));
            column.push_ticks(row, ticks);
            // SAFETY: each entity is appended once, and `finish` makes the source forget the value.
            unsafe { column.values.push_bits(&source.values, source_row) };
        }
    }

    fn finish(mut self) -> Storage {
        for copy in self.copies.iter_mut().flatten().flatten() {
            copy.values.forget(|_| true);
        }
        for [old_id, _] in &self.kept {
            for (table, column) in self.old.tables.iter().zip(&mut self.old.sets[old_id.0].columns)
            {
                let Some(column) = column else { continue };
                column.values.forget(|row| self.new.entities.locate(table.entities[row]).is_some());
            }
        }
        ManuallyDrop::into_inner(self.new)
    }
}

fn kept_by<'a>(
    old: &'a Storage,
    kept: &'a [[ComponentId; 2]],
    entity: Entity,
) -> impl Iterator<Item = (ComponentId, &'a Column, usize)> {
    kept.iter().filter_map(move |&[old_id, new_id]| {
        let Location { table, row } = old.entities.locate(entity)?;
        Some((new_id, old.column(old_id, table)?, row))
    })
}
