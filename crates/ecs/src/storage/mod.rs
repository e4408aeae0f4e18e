//! Component storage, and all of the crate's `unsafe` code.
//!
//! A table holds the entities that have one set of components (an archetype). These invariants
//! hold whenever a user's code runs, be it a `Drop`, a `Clone` or an iterator:
//!
//! - Every column of a table has a value for each of its entities, and room for its `capacity`.
//! - A living entity's location names the row that holds it.
//! - The columns of a [`ComponentId`] hold the type that it was registered for.
//!
//! Tables and components are numbered in order of first use by an edit, never by a query.

pub(crate) mod borrow;
mod bundle;
mod column;
mod cursor;
mod edit;
pub(crate) mod frame;
mod image;
mod outline;
mod singletons;
mod spawn;
mod values;

use std::any::TypeId;
use std::collections::BTreeMap;

use windback_ids::Entity;

pub use self::bundle::Bundle;
use self::bundle::BundleInfo;
use self::column::{Column, ColumnSet};
pub use self::cursor::Cursor;
use self::frame::{Seats, Visit};
pub(crate) use self::image::Image;
pub(crate) use self::singletons::{AnySingleton, Singletons};
pub(crate) use self::values::{CloneRows, CloneValues, Kind, clone_rows, clone_values};
use crate::entities::{Entities, Location, MAX_TABLES};
use crate::ticks::Ticks;
use crate::type_map::TypeMap;
use crate::{ChangeTick, Component};

/// A component type's number in one world.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComponentId(usize);

impl ComponentId {
    /// Stands for each type that the world has not met: no table has it.
    const ABSENT: Self = Self(0);
}

/// The table of the entities that have no component.
const BARE: usize = 0;

struct Table {
    entities: Vec<Entity>,
    /// When each entity was spawned. A column's ticks count only where they are later, so a spawn
    /// need not stamp them, and those of a component that is never written cost nothing to move.
    spawned: Ticks,
    capacity: usize,
    /// Sorted.
    components: Box<[ComponentId]>,
    /// The same by name, an order that does not depend on what else the world has met.
    named: Box<[ComponentId]>,
    seats: Seats,
}

/// The entities of a world and their components.
pub struct Storage {
    entities: Entities,
    tables: Vec<Table>,
    table_ids: BTreeMap<Box<[ComponentId]>, usize>,
    sets: Vec<ColumnSet>,
    component_ids: TypeMap<ComponentId>,
    bundles: Vec<BundleInfo>,
    bundle_ids: TypeMap<usize>,
    /// What writes are stamped with. No stamp is later.
    now: ChangeTick,
    /// The last time that a history looked.
    visit: Option<Visit>,
}

impl Default for Storage {
    fn default() -> Self {
        struct Absent;
        let mut storage = Self {
            entities: Entities::default(),
            tables: Vec::new(),
            table_ids: BTreeMap::new(),
            sets: vec![ColumnSet::new(Kind::of::<Absent>(), 0)],
            component_ids: TypeMap::default(),
            bundles: Vec::new(),
            bundle_ids: TypeMap::default(),
            now: ChangeTick(1),
            visit: None,
        };
        storage.table_of(Vec::new());
        storage
    }
}

impl Storage {
    pub(crate) fn apart() -> Self {
        Self { entities: Entities::apart(), ..Self::default() }
    }

    #[inline]
    pub(crate) fn entities(&self) -> &Entities {
        &self.entities
    }

    #[inline]
    pub(crate) fn now(&self) -> ChangeTick {
        self.now
    }

    pub(crate) fn advance(&mut self, ticks: usize) {
        self.now.0 += ticks as u64;
    }

    #[inline]
    pub(crate) fn id_of<T: Component>(&self) -> ComponentId {
        self.component_ids.get(&TypeId::of::<T>()).copied().unwrap_or(ComponentId::ABSENT)
    }

    #[inline]
    fn register(&mut self, kind: &'static Kind) -> ComponentId {
        self.component_ids.get(&kind.id).copied().unwrap_or_else(|| self.add_component(kind))
    }

    #[cold]
    fn add_component(&mut self, kind: &'static Kind) -> ComponentId {
        let id = ComponentId(self.sets.len());
        self.sets.push(ColumnSet::new(kind, self.tables.len()));
        self.component_ids.insert(kind.id, id);
        id
    }

    /// Finds or makes the table with just these components.
    fn table_of(&mut self, mut components: Vec<ComponentId>) -> usize {
        components.sort_unstable();
        components.dedup();
        if let Some(&table) = self.table_ids.get(components.as_slice()) {
            return table;
        }
        let (table, components) = (self.tables.len(), components.into_boxed_slice());
        assert!(table < MAX_TABLES, "a world holds at most {MAX_TABLES} archetypes");
        for (id, set) in self.sets.iter_mut().enumerate() {
            set.add_table(components.binary_search(&ComponentId(id)).is_ok());
        }
        self.table_ids.insert(components.clone(), table);
        let mut named = components.clone();
        named.sort_by_key(|id| ((self.sets[id.0].kind.name)(), self.sets[id.0].kind.id));
        self.tables.push(Table {
            entities: Vec::new(),
            spawned: Ticks::default(),
            capacity: 0,
            components,
            named,
            seats: Seats::default(),
        });
        table
    }

    /// Forgets the tables from `count` on, where no entity may live, and returns their columns.
    fn split_off_tables(&mut self, count: usize) -> Vec<Option<Box<Column>>> {
        if count == self.tables.len() {
            return Vec::new();
        }
        self.tables.truncate(count);
        self.table_ids.retain(|_, &mut table| table < count);
        self.bundles.clear();
        self.bundle_ids.clear();
        self.sets.iter_mut().flat_map(|set| set.split_off_tables(count)).collect()
    }

    /// Makes room for `more` rows, and returns the first of them.
    #[inline]
    pub(crate) fn reserve(&mut self, table: usize, more: usize) -> usize {
        let Table { entities, capacity, .. } = &self.tables[table];
        let len = entities.len();
        if capacity - len < more {
            self.grow(table, len.saturating_add(more));
        }
        len
    }

    #[cold]
    fn grow(&mut self, index: usize, needed: usize) {
        let table = &mut self.tables[index];

        let capacity = needed.max(table.capacity * 2).max(4);
        table.spawned.grow(capacity);
        table.entities.reserve_exact(capacity - table.entities.len());
        table.components.iter().for_each(|id| self.sets[id.0].grow(index, capacity));
        table.capacity = capacity;
    }

    #[inline]
    pub(crate) fn column(&self, id: ComponentId, table: usize) -> Option<&Column> {
        self.sets[id.0].get(table)
    }

    #[inline]
    pub(crate) fn spawned(&self, table: usize) -> &Ticks {
        &self.tables[table].spawned
    }

    /// A bit for each of the tables `64 * word..` that has the component.
    #[inline]
    pub(crate) fn tables_with(&self, id: ComponentId, word: usize) -> u64 {
        self.sets.get(id.0).and_then(|set| set.tables.get(word)).copied().unwrap_or(0)
    }

    /// The column and row of an entity's `T`.
    #[inline]
    pub(crate) fn find<T: Component>(&self, entity: Entity) -> Option<(&Column, usize)> {
        let Location { table, row } = self.entities.locate(entity)?;
        Some((self.column(self.id_of::<T>(), table)?, row))
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let Location { table, row } = self.entities.locate(entity)?;
        let first = self.sets[self.id_of::<T>().0].firsts[table].0?;
        // SAFETY: the row holds a `T`. Only queries write through a shared `Storage`, and while
        // one that writes exists, no `&World` is available to reach this method.
        Some(unsafe { first.cast::<T>().add(row).as_ref() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity, mark: bool) -> Option<&mut T> {
        let (column, row) = self.find::<T>(entity)?;
        if mark {
            column.changed.mark(row, self.now);
        } else {
            column.changed.mark_untracked(row, self.now);
        }
        // SAFETY: the row holds a `T`, and the storage is borrowed exclusively.
        Some(unsafe { column.values.first::<T>().add(row).as_mut() })
    }

    /// Every entity, in table and row order.
    pub(crate) fn rows(&self) -> impl Iterator<Item = Entity> {
        self.tables.iter().flat_map(|table| table.entities.iter().copied())
    }

    /// The types of an entity's components; none if it is dead.
    pub(crate) fn kinds_of(&self, entity: Entity) -> impl Iterator<Item = &'static Kind> {
        let table = self.entities.locate(entity).map_or(BARE, |location| location.table);
        self.tables[table].named.iter().map(|id| self.sets[id.0].kind)
    }

    /// The types that at least one entity has.
    pub(crate) fn kinds_in_use(&self) -> impl Iterator<Item = &'static Kind> {
        let in_use =
            |set: &&ColumnSet| set.columns.iter().flatten().any(|column| column.values.len() > 0);
        self.sets.iter().filter(in_use).map(|set| set.kind)
    }

    pub(crate) fn track_removals(&mut self, kind: &'static Kind) {
        let id = self.register(kind);
        self.sets[id.0].removals.get_or_insert_default();
    }

    pub(crate) fn removals_after(
        &self,
        id: ComponentId,
        tick: ChangeTick,
    ) -> &[(Entity, ChangeTick)] {
        after(self.sets[id.0].removals.as_deref().unwrap_or_default(), tick)
    }

    pub(crate) fn rewound_after(
        &self,
        id: ComponentId,
        tick: ChangeTick,
    ) -> &[(Entity, ChangeTick)] {
        after(&self.sets[id.0].rewound, tick)
    }

    pub(crate) fn forget_removals(&mut self, tick: ChangeTick) {
        for log in self.sets.iter_mut().filter_map(|set| set.removals.as_mut()) {
            log.drain(..log.len() - after(log, tick).len());
        }
    }

    pub(crate) fn forget_rewound(&mut self) {
        self.sets.iter_mut().for_each(|set| set.rewound.clear());
    }
}

fn after(log: &[(Entity, ChangeTick)], tick: ChangeTick) -> &[(Entity, ChangeTick)] {
    &log[log.partition_point(|&(_, when)| when <= tick)..]
}
