//! Gives out entity ids and knows where each entity's row is.

use std::num::NonZeroU32;

use windback_ids::Entity;

use crate::OutlineError;

/// The entity has been despawned, or was never in this world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entity {entity} does not exist: it was despawned, or belongs to another world")]
#[non_exhaustive]
pub struct NoSuchEntity {
    /// The id that was asked for.
    pub entity: Entity,
}

#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub(crate) table: usize,
    pub(crate) row: usize,
}

pub(crate) const MAX_TABLES: usize = 1 << u16::BITS;

/// Eight bytes that need no unpacking, since a look-up by id costs what its cache misses cost.
///
/// A vacant slot has generation 0, which no id has, and keeps its next generation as its row.
#[derive(Clone, Copy)]
struct Slot {
    generation: u16,
    table: u16,
    row: u32,
}

impl Slot {
    /// A row fits in 32 bits because the number of slots does.
    #[inline]
    fn new(generation: NonZeroU32, Location { table, row }: Location) -> Self {
        Self { generation: generation.get() as u16, table: table as u16, row: row as u32 }
    }

    /// The id that a vacant slot gives out next.
    #[inline]
    fn next_entity(self, index: u32) -> Entity {
        Entity::new(index, NonZeroU32::new(self.row).expect("generations start at 1"))
    }
}

/// A world has one of two ranges of generations, each one short of this long.
const GENERATIONS: u32 = 1 << (u16::BITS - 1);

#[derive(Clone)]
pub(crate) struct Entities {
    /// The generation of a new slot.
    first: NonZeroU32,
    slots: Vec<Slot>,
    /// Vacant slots; the last is used first.
    free: Vec<u32>,
    /// How many of `free` have stayed since a history last looked.
    stable_free: usize,
    /// Slots that have used up their generations, and stay vacant so that no id returns.
    retired: usize,
}

impl Default for Entities {
    fn default() -> Self {
        Self {
            first: NonZeroU32::MIN,
            slots: Vec::new(),
            free: Vec::new(),
            stable_free: 0,
            retired: 0,
        }
    }
}

impl Entities {
    pub(crate) fn apart() -> Self {
        Self { first: NonZeroU32::MIN.saturating_add(GENERATIONS), ..Self::default() }
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() - self.free.len() - self.retired
    }

    #[inline]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        let slot = self.slots.get(entity.index() as usize)?;
        (u32::from(slot.generation) == entity.generation().get())
            .then(|| Location { table: slot.table.into(), row: slot.row as usize })
    }

    /// `entity` must be alive.
    #[inline]
    pub(crate) fn relocate(&mut self, entity: Entity, location: Location) {
        self.slots[entity.index() as usize] = Slot::new(entity.generation(), location);
    }

    #[inline]
    pub(crate) fn allocate(&mut self, location: Location) -> Entity {
        if let Some(index) = self.free.pop() {
            self.stable_free = self.stable_free.min(self.free.len());
            let entity = self.slots[index as usize].next_entity(index);
            self.relocate(entity, location);
            return entity;
        }
        let index = slot_index(self.slots.len());
        self.slots.push(Slot::new(self.first, location));
        Entity::new(index, self.first)
    }

    /// Appends `count` entities to the `rows` of `table`, with the ids of as many single calls.
    pub(crate) fn allocate_many(&mut self, table: usize, rows: &mut Vec<Entity>, count: usize) {
        let reused = count.min(self.free.len());
        let fresh = slot_index(self.slots.len())..slot_index(self.slots.len() + (count - reused));
        for _ in 0..reused {
            rows.push(self.allocate(Location { table, row: rows.len() }));
        }
        let places = rows.len()..rows.len() + fresh.len();
        self.slots.extend(places.map(|row| Slot::new(self.first, Location { table, row })));
        rows.extend(fresh.map(|index| Entity::new(index, self.first)));
    }

    /// The id that `allocate` will give after `skipped` other calls.
    pub(crate) fn upcoming(&self, skipped: usize) -> Entity {
        match self.free.iter().rev().nth(skipped) {
            Some(&index) => self.slots[index as usize].next_entity(index),
            None => {
                let index = slot_index(self.slots.len() + (skipped - self.free.len()));
                Entity::new(index, self.first)
            }
        }
    }

    /// `entity` must be alive.
    #[inline]
    pub(crate) fn release(&mut self, entity: Entity) {
        let generation = entity.generation().get();
        self.slots[entity.index() as usize] = Slot { generation: 0, table: 0, row: generation + 1 };
        if !(generation + 1).is_multiple_of(GENERATIONS) {
            self.free.push(entity.index());
        } else {
            self.retired += 1;
        }
    }
}

impl Entities {
    /// The next ids of the vacant slots, last first, and the retired slots.
    pub(crate) fn unused(&self) -> (Vec<Entity>, Vec<u32>) {
        let vacant = self.free.iter().map(|&index| self.slots[index as usize].next_entity(index));
        let retired = (0..)
            .zip(&self.slots)
            .filter(|(_, slot)| slot.generation == 0 && slot.row.is_multiple_of(GENERATIONS));
        (vacant.collect(), retired.map(|(index, _)| index).collect())
    }

    pub(crate) fn from_ids(
        living: impl ExactSizeIterator<Item = (Entity, Location)>,
        vacant: &[Entity],
        retired: &[u32],
    ) -> Result<Self, OutlineError> {
        let mut slots = vec![None; living.len() + vacant.len() + retired.len()];
        let mut fill = |index: u32, slot| match slots.get_mut(index as usize) {
            Some(place @ None) => {
                *place = Some(slot);
                Ok(())
            }
            _ => Err(OutlineError::Slot(index)),
        };
        let empty = |row| Slot { generation: 0, table: 0, row };
        let living = living.map(|(entity, at)| (entity, Slot::new(entity.generation(), at)));
        for (entity, slot) in
            living.chain(vacant.iter().map(|&it| (it, empty(it.generation().get()))))
        {
            if entity.generation().get() >= GENERATIONS {
                return Err(OutlineError::Generation(entity));
            }
            fill(entity.index(), slot)?;
        }
        retired.iter().try_for_each(|&index| fill(index, empty(GENERATIONS)))?;
        Ok(Self {
            slots: slots.into_iter().flatten().collect(),
            free: vacant.iter().map(|entity| entity.index()).collect(),
            retired: retired.len(),
            ..Self::default()
        })
    }
}

/// All of the allocator but its slots and the content of its free list.
#[derive(Clone, Copy)]
pub(crate) struct Census {
    first: NonZeroU32,
    slots: usize,
    pub(crate) free: usize,
    retired: usize,
}

/// What a history needs. The slots follow from the tables' rows and the free list.
impl Entities {
    pub(crate) fn census(&self) -> Census {
        let Self { first, retired, .. } = *self;
        Census { first, slots: self.slots.len(), free: self.free.len(), retired }
    }

    pub(crate) fn stable_free(&self) -> usize {
        self.stable_free
    }

    pub(crate) fn settle(&mut self) {
        self.stable_free = self.free.len();
    }

    /// The id that a place of the free list will give.
    pub(crate) fn free_entity(&self, place: usize) -> Entity {
        let index = self.free[place];
        self.slots[index as usize].next_entity(index)
    }

    /// Leaves a slot as if retired, until `relocate` or `set_free` gives it a use.
    pub(crate) fn vacate(&mut self, entity: Entity) {
        self.slots[entity.index() as usize] = self.retired_slot();
    }

    /// The caller then fills the new places of the free list.
    pub(crate) fn resize(&mut self, census: Census) {
        (self.first, self.retired) = (census.first, census.retired);
        self.slots.resize(census.slots, self.retired_slot());
        self.free.resize(census.free, 0);
    }

    pub(crate) fn set_free(&mut self, place: usize, next: Entity) {
        self.free[place] = next.index();
        self.slots[next.index() as usize] =
            Slot { generation: 0, table: 0, row: next.generation().get() };
    }

    fn retired_slot(&self) -> Slot {
        Slot { generation: 0, table: 0, row: self.first.get() - 1 + GENERATIONS }
    }
}

/// The last index is that of `Entity::NONE`.
#[inline]
fn slot_index(index: usize) -> u32 {
    assert!(index < u32::MAX as usize, "a world holds fewer than 2^32 entities");
    index as u32
}
