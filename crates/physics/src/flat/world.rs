//! The colliders, and the changes that can be made to them.

use std::collections::{BTreeMap, BTreeSet};

use windback_math::{Affine2, Vec2};
use windback_spatial::Octree;

use super::geometry::{Geometry2d, Sweep, check_pose};
use super::mover::{Drive, Moved2d};
use super::slot::Slot;
use super::{Collider2d, Mover2d, TriggerEvent2d};
use crate::Error;

const NOT_CONVEX: Error =
    Error::UnsupportedShape("a mover must be a rectangle, a circle or a convex polygon");

/// What names a collider: any small value with an order, such as an entity or a number.
pub trait Key2d: Copy + Ord {}

impl<K: Copy + Ord> Key2d for K {}

/// Flat colliders, each under a key of the caller's. A clone is a snapshot.
///
/// Movers move in the order of their keys, and ties go to the lower key. So what happens depends on
/// what is in the world, and not on how it came to be there.
#[derive(Clone, Debug)]
pub struct World2d<K> {
    pub(super) slots: Vec<Slot<K>>,
    places: BTreeMap<K, usize>,
    /// Of walls, and of triggers. An item's box holds all of its travel in this step.
    pub(super) trees: [Octree<u32>; 2],
    pub(super) movers: BTreeMap<K, Drive<K>>,
    /// The movers that are left out of steps of `last_dt`, by the regions that they depend on.
    pub(super) resting: Octree<K>,
    pub(super) last_dt: f32,
    /// The keys that have changed or gone since triggers last sensed.
    pub(super) changed: Vec<K>,
    /// Whether any wall has travelled since then.
    pub(super) has_pushers: bool,
    /// The corners of the movers' paths since then.
    pub(super) turns: Vec<Vec2>,
    /// Each trigger with what is in it, both ways round.
    pub(super) inside: BTreeSet<(K, K)>,
    pub(super) events: Vec<TriggerEvent2d<K>>,
}

impl<K> Default for World2d<K> {
    fn default() -> Self {
        let (slots, places, trees, movers, changed, turns, inside, events) = Default::default();
        let (resting, last_dt, has_pushers) = Default::default();
        Self {
            slots,
            places,
            trees,
            movers,
            resting,
            last_dt,
            changed,
            has_pushers,
            turns,
            inside,
            events,
        }
    }
}

impl<K: Key2d> World2d<K> {
    /// A world with no colliders.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a collider. If the key has one, that is changed and travels to the pose; it stays a
    /// mover if it was one, and stays in the triggers that it still overlaps.
    pub fn insert(
        &mut self,
        key: K,
        geometry: Geometry2d,
        pose: Affine2,
        collider: Collider2d,
    ) -> Result<(), Error> {
        check_pose(&pose)?;
        if self.movers.contains_key(&key) && !geometry.is_convex() {
            return Err(NOT_CONVEX);
        }
        let index = self.places.get(&key).copied().unwrap_or(self.slots.len());
        let item = self.trees[usize::from(collider.trigger)]
            .insert(geometry.bounds(&pose).to_aabb(), index as u32)
            .map_err(|_| Error::UnsupportedShape("there is no room for another collider"))?;
        if index < self.slots.len() {
            self.wake_round(index);
            let slot = &mut self.slots[index];
            _ = self.trees[slot.tree()].remove(slot.item);
            (slot.geometry, slot.collider, slot.pose, slot.item) = (geometry, collider, pose, item);
        } else {
            let (owner, from, turns, is_mover, is_changed) = (key, pose, 0..0, false, false);
            let slot = Slot {
                key,
                owner,
                geometry,
                collider,
                pose,
                from,
                turns,
                item,
                rest: None,
                is_mover,
                is_changed,
            };
            self.slots.push(slot);
            self.places.insert(key, index);
        }
        self.note_change(index);
        Ok(())
    }

    /// Takes a collider out, and returns whether there was one. The next step reports it leaving.
    pub fn remove(&mut self, key: K) -> bool {
        let Ok(index) = self.place(key) else { return false };
        self.wake_round(index);
        self.places.remove(&key);
        let slot = self.slots.swap_remove(index);
        _ = self.trees[slot.tree()].remove(slot.item);
        self.movers.remove(&key);
        self.changed.push(key);
        if let Some(last) = self.slots.get(index) {
            self.places.insert(last.key, index);
            self.trees[last.tree()]
                .get_mut(last.item)
                .into_iter()
                .for_each(|it| *it = index as u32);
            self.movers.get_mut(&last.key).into_iter().for_each(|drive| drive.slot = index);
        }
        true
    }

    /// Has a collider travel to a pose, unblocked. In the next step it meets the triggers on its
    /// way, and a wall pushes and carries movers. Queries see it there at once.
    pub fn set_pose(&mut self, key: K, pose: Affine2) -> Result<(), Error> {
        check_pose(&pose)?;
        let index = self.place(key)?;
        if self.slots[index].pose != pose {
            self.wake_round(index);
            self.slots[index].pose = pose;
            self.note_change(index);
        }
        Ok(())
    }

    /// Puts a collider at a pose without passing through anything. A mover forgets its floor.
    pub fn teleport(&mut self, key: K, pose: Affine2) -> Result<(), Error> {
        check_pose(&pose)?;
        let index = self.place(key)?;
        self.wake_round(index);
        let slot = &mut self.slots[index];
        (slot.from, slot.pose, slot.turns) = (pose, pose, 0..0);
        self.movers.get_mut(&key).into_iter().for_each(|drive| drive.moved = Moved2d::default());
        self.note_change(index);
        Ok(())
    }

    /// Makes a convex collider a mover, changes how it moves, or with `None` stops it being one.
    pub fn set_mover(&mut self, key: K, mover: Option<Mover2d>) -> Result<(), Error> {
        mover.as_ref().map_or(Ok(()), Mover2d::validate)?;
        if let Some((mover, drive)) = mover.zip(self.movers.get_mut(&key)) {
            let index = drive.slot;
            if std::mem::replace(&mut drive.mover, mover) != mover {
                self.wake(index);
            }
            return Ok(());
        }
        let slot = self.place(key)?;
        match mover {
            Some(_) if !self.slots[slot].geometry.is_convex() => return Err(NOT_CONVEX),
            Some(mover) => {
                self.movers.insert(key, Drive { slot, mover, moved: Moved2d::default() })
            }
            None => self.movers.remove(&key),
        };
        if std::mem::replace(&mut self.slots[slot].is_mover, mover.is_some()) != mover.is_some() {
            self.note_change(slot);
        }
        Ok(())
    }

    /// Colliders with one owner never meet, as a mover and the shield that it holds should not. At
    /// first, each is its own.
    pub fn set_owner(&mut self, key: K, owner: K) -> Result<(), Error> {
        let index = self.place(key)?;
        if std::mem::replace(&mut self.slots[index].owner, owner) != owner {
            self.note_change(index);
        }
        Ok(())
    }

    /// [Moves](Self::advance) the movers, and then has the triggers [sense](Self::sense).
    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.advance(dt)?;
        self.sense();
        Ok(())
    }

    /// Every collider with its pose, in order of key.
    pub fn poses(&self) -> impl Iterator<Item = (K, Affine2)> {
        self.places.iter().map(|(&key, &index)| (key, self.slots[index].pose))
    }

    /// Where a collider is.
    pub fn pose(&self, key: K) -> Option<Affine2> {
        Some(self.slot(key)?.pose)
    }

    /// What a collider is.
    pub fn collider(&self, key: K) -> Option<Collider2d> {
        Some(self.slot(key)?.collider)
    }

    /// Whether it has no colliders, and none that have yet to be reported leaving.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.inside.is_empty()
    }

    pub(super) fn slot(&self, key: K) -> Option<&Slot<K>> {
        Some(&self.slots[self.place(key).ok()?])
    }

    pub(super) fn place(&self, key: K) -> Result<usize, Error> {
        self.places.get(&key).copied().ok_or(Error::NoSuchCollider)
    }

    pub(super) fn note_change(&mut self, index: usize) {
        let slot = &mut self.slots[index];
        _ = self.trees[slot.tree()].update(slot.item, slot.swept_bounds(&self.turns).to_aabb());
        self.has_pushers |= !slot.is_mover && !slot.collider.trigger && slot.from != slot.pose;
        if !std::mem::replace(&mut slot.is_changed, true) {
            self.changed.push(slot.key);
        }
        self.wake_round(index);
    }

    /// Visits the colliders that a sweep may touch. `visit` may shorten its reach.
    pub(super) fn along(
        &self,
        sweep: &mut Sweep,
        with_triggers: bool,
        mut visit: impl FnMut(&Slot<K>, &mut Sweep),
    ) {
        for tree in &self.trees[..=usize::from(with_triggers)] {
            sweep.through(tree, |index, sweep| visit(&self.slots[index], sweep));
        }
    }
}
