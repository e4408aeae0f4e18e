//! Movers that are left out of steps.
//!
//! A step that changed nothing about a mover would change nothing again, until the mover, `dt`, or
//! something in the region that it searched is different. So resting alters no result, and a saved
//! game need not tell of it.

use windback_math::Aabb;

use super::geometry::Region;
use super::world::{Key2d, World2d};

impl<K: Key2d> World2d<K> {
    pub(super) fn rest(&mut self, index: usize, searched: Region) {
        let slot = &mut self.slots[index];
        slot.rest = self.resting.insert(searched.to_aabb(), slot.key).ok();
    }

    pub(super) fn wake(&mut self, index: usize) {
        if let Some(item) = self.slots[index].rest.take() {
            _ = self.resting.remove(item);
        }
    }

    fn wake_in(&mut self, region: Aabb) {
        let woken: Vec<_> = self.resting.in_box(region).map(|(_, &key)| key).collect();
        for key in woken {
            if let Ok(index) = self.place(key) {
                self.wake(index);
            }
        }
    }

    /// Wakes a collider, and the movers that may know it where it last was.
    pub(super) fn wake_round(&mut self, index: usize) {
        if self.resting.is_empty() {
            return;
        }
        self.wake(index);
        let slot = &self.slots[index];
        let bounds = self.trees[slot.tree()].bounds(slot.item);
        if let Some(bounds) = bounds.filter(|_| !slot.collider.trigger) {
            self.wake_in(bounds);
        }
    }
}
