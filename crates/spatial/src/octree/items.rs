//! Where items are stored: lists of blocks of eight, and the ids that find them there.

use std::num::NonZeroU32;

use windback_math::Aabb;

use crate::lanes::{Boxes, LANES};

/// No block, branch or cell. It is past the end of every array, so `get` gives `None` for it.
pub(super) const NONE: u32 = u32::MAX;

/// The most items in a tree. Places and cells are numbered in 32 bits, at worst 16 to an item.
pub(super) const MAX_ITEMS: usize = 1 << 27;

/// An item in the [`Octree`](crate::Octree) that gave the id, or in a clone of it. No other item
/// of that tree ever has the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId {
    index: u32,
    generation: NonZeroU32,
}

impl ItemId {
    /// Small, and shared with no other item that is in the tree.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.index as usize
    }
}

pub(super) struct Item<T> {
    pub(super) id: ItemId,
    pub(super) bounds: Aabb,
    pub(super) value: T,
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Block<T> {
    pub(super) boxes: Boxes,
    pub(super) next: u32,
    pub(super) entries: [Option<(ItemId, T)>; LANES],
}

/// Where an item is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    generation: NonZeroU32,
    /// Block times eight, plus lane; `NONE` in a slot that is not in use.
    place: u32,
    pub(super) cell: u32,
}

/// A chain of blocks, all full but the first.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub(super) head: u32,
    pub(super) count: u32,
}

impl List {
    pub(super) const EMPTY: Self = Self { head: NONE, count: 0 };
}

#[derive(Clone, Debug)]
pub(super) struct Items<T> {
    pub(super) blocks: Vec<Block<T>>,
    /// The first of a chain of empty blocks.
    spare_block: u32,
    slots: Vec<Slot>,
    spare_slots: Vec<u32>,
    pub(super) len: usize,
}

fn block_and_lane(place: u32) -> (usize, usize) {
    (place as usize / LANES, place as usize % LANES)
}

impl<T> Items<T> {
    pub(super) fn new() -> Self {
        let (blocks, slots, spare_slots) = (Vec::new(), Vec::new(), Vec::new());
        Self { blocks, spare_block: NONE, slots, spare_slots, len: 0 }
    }

    pub(super) fn issue_id(&mut self) -> Option<ItemId> {
        if self.spare_slots.is_empty() && self.slots.len() == MAX_ITEMS {
            return None;
        }
        let index = self.spare_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: NonZeroU32::MIN, place: NONE, cell: NONE });
            self.slots.len() as u32 - 1
        });
        self.len += 1;
        Some(ItemId { index, generation: self.slots[index as usize].generation })
    }

    /// A slot that has run out of generations is never used again.
    pub(super) fn retire_id(&mut self, id: ItemId) {
        let slot = &mut self.slots[id.index as usize];
        slot.place = NONE;
        self.len -= 1;
        if let Some(next) = slot.generation.checked_add(1) {
            slot.generation = next;
            self.spare_slots.push(id.index);
        }
    }

    #[inline]
    pub(super) fn find(&self, id: ItemId) -> Option<Slot> {
        let slot = self.slots.get(id.index as usize)?;
        (slot.generation == id.generation && slot.place != NONE).then_some(*slot)
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().copied().filter(|slot| slot.place != NONE)
    }

    pub(super) fn entry(&self, slot: Slot) -> Option<(ItemId, &T)> {
        let (block, lane) = block_and_lane(slot.place);
        self.blocks[block].entries[lane].as_ref().map(|(id, value)| (*id, value))
    }

    pub(super) fn value_mut(&mut self, slot: Slot) -> Option<&mut T> {
        let (block, lane) = block_and_lane(slot.place);
        self.blocks[block].entries[lane].as_mut().map(|(_, value)| value)
    }

    pub(super) fn bounds(&self, slot: Slot) -> Aabb {
        let (block, lane) = block_and_lane(slot.place);
        self.blocks[block].boxes.get(lane)
    }

    #[inline]
    pub(super) fn set_bounds(&mut self, slot: Slot, bounds: &Aabb) {
        let (block, lane) = block_and_lane(slot.place);
        self.blocks[block].boxes.set(lane, bounds);
    }

    #[inline]
    pub(super) fn chain(&self, head: u32) -> impl Iterator<Item = &Block<T>> {
        let block = |index: u32| self.blocks.get(index as usize);
        std::iter::successors(block(head), move |before| block(before.next))
    }

    pub(super) fn push(&mut self, list: &mut List, cell: u32, item: Item<T>) {
        let lane = list.count % LANES as u32;
        if lane == 0 {
            if self.spare_block == NONE {
                self.spare_block = self.blocks.len() as u32;
                let entries = [const { None }; LANES];
                self.blocks.push(Block { boxes: Boxes::EMPTY, next: NONE, entries });
            }
            let fresh = self.spare_block;
            self.spare_block = std::mem::replace(&mut self.blocks[fresh as usize].next, list.head);
            list.head = fresh;
        }
        list.count += 1;
        self.put(list.head * LANES as u32 + lane, cell, item);
    }

    pub(super) fn pop(&mut self, list: &mut List) -> Option<Item<T>> {
        list.count = list.count.checked_sub(1)?;
        let (head, lane) = (list.head, list.count % LANES as u32);
        let item = self.take(head * LANES as u32 + lane);
        if lane == 0 {
            list.head = std::mem::replace(&mut self.blocks[head as usize].next, self.spare_block);
            self.spare_block = head;
        }
        item
    }

    /// Takes an item out of its list, whose last item fills the gap.
    pub(super) fn extract(&mut self, list: &mut List, slot: Slot) -> Option<Item<T>> {
        let last = self.pop(list)?;
        let Some(item) = self.take(slot.place) else { return Some(last) };
        self.put(slot.place, slot.cell, last);
        Some(item)
    }

    fn put(&mut self, place: u32, cell: u32, Item { id, bounds, value }: Item<T>) {
        let (block, lane) = block_and_lane(place);
        self.blocks[block].boxes.set(lane, &bounds);
        self.blocks[block].entries[lane] = Some((id, value));
        self.slots[id.index as usize] = Slot { generation: id.generation, place, cell };
    }

    fn take(&mut self, place: u32) -> Option<Item<T>> {
        let (block, lane) = block_and_lane(place);
        let block = &mut self.blocks[block];
        let (id, value) = block.entries[lane].take()?;
        let bounds = block.boxes.get(lane);
        block.boxes.set(lane, &Aabb::EMPTY);
        Some(Item { id, bounds, value })
    }
}
