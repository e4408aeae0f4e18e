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
    columns: Memo<(NonNull<u8>, NonNull<Ticks>), 6>,
    singletons: Memo<NonNull<u8>, 3>,
}

/// The first few types that were asked for. Later ones are looked up each time.
struct Memo<V, const N: usize>([Cell<(TypeId, V)>; N]);

/// No component or singleton can be of this type.
enum Vacant {}

impl<V: Copy, const N: usize> Memo<V, N> {
    #[inline]
    fn new(nothing: V) -> Self {
        Self(std::array::from_fn(|_| Cell::new((TypeId::of::<Vacant>(), nothing))))
    }

    #[inline(always)]
    fn get(&self, id: TypeId) -> Option<V> {
        self.0.iter().find(|entry| entry.get().0 == id).map(|entry| entry.get().1)
    }

    fn note(&self, id: TypeId, value: V) {
        if let Some(entry) = self.0.iter().find(|entry| entry.get().0 == TypeId::of::<Vacant>()) {
            entry.set((id, value));
        }
    }

    #[inline]
    fn clear(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.get_mut().0 = TypeId::of::<Vacant>());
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
            columns: Memo::new((NonNull::dangling(), NonNull::dangling())),
            singletons: Memo::new(NonNull::dangling()),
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
            _ => self.columns.clear(),
        }
    }

    /// The world.
    #[inline]
    pub fn world(&self) -> &World {
        self.world
    }

    /// The world, to change in any way.
    #[inline]
    pub fn world_mut(&mut self) -> &mut World {
        self.columns.clear();
        self.singletons.clear();
        self.world
    }

    /// The entity's `T`.
    #[inline]
    pub fn get<T: Component>(&self) -> Option<&T> {
        let (first, _) = self.column(TypeId::of::<T>())?;
        // SAFETY: the column holds a `T` in this row, and the world stays borrowed.
        Some(unsafe { first.cast::<T>().add(self.row.get()).as_ref() })
    }

    /// The entity's `T`, marked as changed.
    #[inline]
    pub fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.get_mut_or(|_| ()).ok()
    }

    /// The entity's `T`, marked as changed, or else what `missing` makes of the world.
    #[inline]
    pub fn get_mut_or<T: Component, E>(
        &mut self,
        missing: impl FnOnce(&World) -> E,
    ) -> Result<&mut T, E> {
        let (first, changed) = self.column(TypeId::of::<T>()).ok_or_else(|| missing(self.world))?;
        let row = self.row.get();
        // SAFETY: a column neither moves nor goes but through `world_mut`, which forgets it.
        unsafe { changed.as_ref() }.mark(row, self.world.storage.now);
        // SAFETY: the column holds a `T` in this row, and the world stays borrowed exclusively.
        Ok(unsafe { first.cast::<T>().add(row).as_mut() })
    }

    /// The world's `T`.
    #[inline]
    pub fn singleton<T: Component>(&self) -> Option<&T> {
        match self.singletons.get(TypeId::of::<T>()) {
            // SAFETY: this is a `T`, which is written or dropped only after it has been forgotten.
            Some(value) => Some(unsafe { value.cast().as_ref() }),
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
    fn find_singleton<T: Component>(&self) -> Option<&T> {
        let value = self.world.singleton::<T>()?;
        self.singletons.note(TypeId::of::<T>(), NonNull::from(value).cast());
        Some(value)
    }

    /// Leaves `row` true of the entity.
    #[inline(always)]
    fn column(&self, id: TypeId) -> Option<(NonNull<u8>, NonNull<Ticks>)> {
        self.columns.get(id).or_else(|| self.find_column(id))
    }

    #[cold]
    fn find_column(&self, id: TypeId) -> Option<(NonNull<u8>, NonNull<Ticks>)> {
        let storage = &self.world.storage;
        let location = storage.entities.locate(self.entity)?;
        self.table.set(location.table);
        self.row.set(location.row);
        let component = storage.component_ids.get(&id).copied().unwrap_or(ComponentId::ABSENT);
        let column = storage.column(component, location.table)?;
        let found = (column.values.first_byte(), NonNull::from(&column.changed));
        self.columns.note(id, found);
        Some(found)
    }
}
