//! Reaches the components of one entity after another, for code that may also change the world.

use std::any::TypeId;
use std::cell::Cell;
use std::ptr::NonNull;

use windback_ids::Entity;

use super::ComponentId;
use crate::ticks::Ticks;
use crate::{Component, World};

/// A world, and one entity in it whose components are quick to reach.
///
/// It remembers where the columns and singletons that it has been asked for lie, so going through
/// entities of one archetype costs little more than a query does. Unlike a query, it can hand out
/// the whole world at any time, and then forgets.
///
/// ```
/// # use windback_ecs::{Cursor, World};
/// let mut world = World::new();
/// let entities = [1, 2].map(|height: i32| world.spawn((height,)));
/// let mut cursor = Cursor::new(&mut world, entities[0]);
/// for entity in entities {
///     cursor.move_to(entity);
///     *cursor.get_mut::<i32>().unwrap() += 10;
///     cursor.world_mut().insert(entity, true).unwrap();
/// }
/// assert_eq!(cursor.get::<i32>(), Some(&12));
/// ```
pub struct Cursor<'w> {
    world: &'w mut World,
    entity: Entity,
    /// While any column is remembered, the entity lives in this table and row, and the columns are
    /// that table's.
    table: Cell<usize>,
    row: Cell<usize>,
    columns: Memo<Remembered, 6>,
    singletons: Memo<Cell<NonNull<u8>>, 3>,
    /// Whether any column has rows that are yet to be marked.
    owes_marks: Cell<bool>,
}

/// A column, and a run of its rows that have been written. They are marked together, before anything
/// can look at the world.
struct Remembered {
    first: Cell<NonNull<u8>>,
    changed: Cell<NonNull<Ticks>>,
    start: Cell<usize>,
    end: Cell<usize>,
}

/// The end of a run with no rows. It is next to no row.
const NO_RUN: usize = usize::MAX;

impl Remembered {
    #[inline]
    fn nothing() -> Self {
        let (first, changed) = (NonNull::dangling().into(), NonNull::dangling().into());
        Self { first, changed, start: 0.into(), end: NO_RUN.into() }
    }
}

/// The types that have been asked for. Once it is full, the last place holds the latest.
struct Memo<V, const N: usize>([(Cell<TypeId>, V); N]);

/// No component or singleton can be of this type.
enum Vacant {}

impl<V, const N: usize> Memo<V, N> {
    #[inline]
    fn new(nothing: impl Fn() -> V) -> Self {
        Self(std::array::from_fn(|_| (TypeId::of::<Vacant>().into(), nothing())))
    }

    #[inline(always)]
    fn get(&self, id: TypeId) -> Option<&V> {
        self.0.iter().find(|entry| entry.0.get() == id).map(|entry| &entry.1)
    }

    /// Gives a place to a type, with what was there before.
    fn claim(&self, id: TypeId) -> &V {
        let vacant = self.0.iter().find(|entry| entry.0.get() == TypeId::of::<Vacant>());
        let (holder, value) = vacant.unwrap_or(&self.0[N - 1]);
        holder.set(id);
        value
    }

    #[inline]
    fn clear(&mut self) {
        self.0.iter_mut().for_each(|entry| *entry.0.get_mut() = TypeId::of::<Vacant>());
    }
}

impl<'w> Cursor<'w> {
    /// A cursor at an entity, which need not live.
    #[inline]
    pub fn new(world: &'w mut World, entity: Entity) -> Self {
        Self {
            world,
            entity,
            table: Cell::new(0),
            row: Cell::new(0),
            columns: Memo::new(Remembered::nothing),
            singletons: Memo::new(|| NonNull::dangling().into()),
            owes_marks: Cell::new(false),
        }
    }

    /// The entity that it is at.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Goes to another entity.
    #[inline]
    pub fn move_to(&mut self, entity: Entity) {
        self.entity = entity;
        match self.world.storage.entities.locate(entity) {
            Some(location) if location.table == self.table.get() => self.row.set(location.row),
            _ => self.forget_columns(),
        }
    }

    /// The world.
    #[inline]
    pub fn world(&self) -> &World {
        self.settle();
        self.world
    }

    /// The world, to change in any way.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.forget_columns();
        self.singletons.clear();
        self.world
    }

    /// The entity's `T`.
    #[inline]
    pub fn get<T: Component>(&self) -> Option<&T> {
        let first = self.column(TypeId::of::<T>())?.first.get();
        // SAFETY: the column holds a `T` in this row, and the world stays borrowed.
        Some(unsafe { first.cast::<T>().add(self.row.get()).as_ref() })
    }

    /// The entity's `T`, marked as changed.
    #[inline(always)]
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.get_mut_or(|_| ()).ok()
    }

    /// The entity's `T`, marked as changed, or else what `missing` makes of the world.
    #[inline(always)]
    pub fn get_mut_or<T: Component, E>(
        &mut self,
        missing: impl FnOnce(&World) -> E,
    ) -> Result<&mut T, E> {
        let column = self.column(TypeId::of::<T>()).ok_or_else(|| missing(self.world()))?;
        let (first, row) = (column.first.get(), self.row.get());
        if column.end.get().wrapping_sub(row) > 1 {
            self.begin_run(column);
        }
        column.end.set(row + 1);
        // SAFETY: the column holds a `T` in this row, and the world stays borrowed exclusively.
        Ok(unsafe { first.cast::<T>().add(row).as_mut() })
    }

    /// The world's `T`.
    #[inline]
    pub fn singleton<T: Component>(&self) -> Option<&T> {
        match self.singletons.get(TypeId::of::<T>()) {
            // SAFETY: this is a `T`, which is written or dropped only after it has been forgotten.
            Some(value) => Some(unsafe { value.get().cast().as_ref() }),
            None => self.find_singleton(),
        }
    }

    /// The world's `T`, to write.
    #[inline]
    pub fn singleton_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.singletons.clear();
        self.world.singleton_mut()
    }

    #[cold]
    #[inline(never)]
    fn find_singleton<T: Component>(&self) -> Option<&T> {
        let value = self.world.singleton::<T>()?;
        self.singletons.claim(TypeId::of::<T>()).set(NonNull::from(value).cast());
        Some(value)
    }

    /// Leaves `row` true of the entity.
    #[inline(always)]
    fn column(&self, id: TypeId) -> Option<&Remembered> {
        self.columns.get(id).or_else(|| self.find_column(id))
    }

    #[cold]
    fn find_column(&self, id: TypeId) -> Option<&Remembered> {
        let storage = &self.world.storage;
        let location = storage.entities.locate(self.entity)?;
        self.table.set(location.table);
        self.row.set(location.row);
        let component = storage.component_ids.get(&id).copied().unwrap_or(ComponentId::ABSENT);
        let column = storage.column(component, location.table)?;
        let place = self.columns.claim(id);
        self.mark(place);
        place.first.set(column.values.first_byte());
        place.changed.set(NonNull::from(&column.changed));
        Some(place)
    }

    #[inline(never)]
    fn begin_run(&self, column: &Remembered) {
        self.mark(column);
        column.start.set(self.row.get());
        self.owes_marks.set(true);
    }

    #[inline]
    fn mark(&self, column: &Remembered) {
        let (storage, end) = (&self.world.storage, column.end.replace(NO_RUN));
        if end == NO_RUN {
            return;
        }
        // SAFETY: a column neither moves nor goes but through `world_mut`, which ends every run first.
        let (changed, start) = (unsafe { column.changed.get().as_ref() }, column.start.get());
        if end - start == 1 {
            changed.mark(start, storage.now);
        } else {
            let len = storage.tables[self.table.get()].entities.len();
            changed.mark_rows(start..end, len, storage.now);
        }
    }

    #[inline]
    fn settle(&self) {
        if self.owes_marks.get() {
            self.mark_all();
        }
    }

    fn mark_all(&self) {
        self.columns.0.iter().for_each(|(_, column)| self.mark(column));
        self.owes_marks.set(false);
    }

    #[inline]
    fn forget_columns(&mut self) {
        self.settle();
        self.columns.clear();
    }
}

impl Drop for Cursor<'_> {
    #[inline]
    fn drop(&mut self) {
        self.settle();
    }
}
