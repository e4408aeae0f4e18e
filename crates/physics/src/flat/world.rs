//! The colliders, and the changes that can be made to them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use windback_math::{Affine2, DVec2, Vec2};
use windback_spatial::{ItemId, Octree};

use super::geometry::{Geometry2d, Region, Sweep, check_pose};
use super::mover::{Drive, Moved2d};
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

#[derive(Clone, Debug)]
pub(super) struct Slot<K> {
    pub(super) key: K,
    pub(super) owner: K,
    pub(super) geometry: Geometry2d,
    pub(super) collider: Collider2d,
    pub(super) pose: Affine2,
    /// Where its travel in this step began.
    pub(super) from: Affine2,
    /// Its part of the world's `turns`.
    pub(super) turns: Range<u32>,
    pub(super) item: ItemId,
    pub(super) is_mover: bool,
    pub(super) is_changed: bool,
}

impl<K: Key2d> Slot<K> {
    pub(super) fn meets(&self, other: &Self) -> bool {
        self.owner != other.owner && self.collider.meets(&other.collider)
    }

    /// Whether it is a trigger for the other's kind.
    pub(super) fn senses(&self, other: &Self) -> bool {
        self.collider.trigger && (other.is_mover || self.collider.senses_all)
    }

    /// The normal of its top, which a shear turns away from its Y axis.
    pub(super) fn top(&self) -> DVec2 {
        let matrix = self.pose.matrix2.as_dmat2();
        matrix.x_axis.perp().normalize() * matrix.determinant().signum()
    }

    pub(super) fn tree(&self) -> usize {
        self.collider.trigger.into()
    }

    fn swept_bounds(&self, turns: &[Vec2]) -> Region {
        let bounds = self.geometry.bounds(&self.pose);
        let start = if self.from.matrix2 == self.pose.matrix2 {
            bounds
        } else {
            bounds.union(self.geometry.bounds(&self.from))
        };
        let end = self.pose.translation.as_dvec2();
        self.path(turns).fold(start, |all, place| all.union(bounds.shifted(place - end)))
    }

    /// Its places in this step, from first to last.
    pub(super) fn path<'a>(
        &self,
        turns: &'a [Vec2],
    ) -> impl Iterator<Item = DVec2> + Clone + use<'a, K> {
        let turns = turns[self.turns.start as usize..self.turns.end as usize].iter();
        [self.from.translation]
            .into_iter()
            .chain(turns.copied())
            .chain([self.pose.translation])
            .map(Vec2::as_dvec2)
    }
}

impl<K> Default for World2d<K> {
    fn default() -> Self {
        let (slots, places, trees, movers, changed, turns, inside, events) = Default::default();
        Self { slots, places, trees, movers, changed, has_pushers: false, turns, inside, events }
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
        if let Some(slot) = self.slots.get_mut(index) {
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
        let Some(index) = self.places.remove(&key) else { return false };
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
        if std::mem::replace(&mut self.slots[index].pose, pose) != pose {
            self.note_change(index);
        }
        Ok(())
    }

    /// Puts a collider at a pose without passing through anything. A mover forgets its floor.
    pub fn teleport(&mut self, key: K, pose: Affine2) -> Result<(), Error> {
        check_pose(&pose)?;
        let index = self.place(key)?;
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
            drive.mover = mover;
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
