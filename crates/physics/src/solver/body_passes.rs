//! Passes over the moving bodies, in groups of eight.
#![expect(unsafe_code, reason = "threads write the groups and bodies of their own part")]

use std::mem::take;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::crew::{Crew, is_strictly_ascending, part};
use super::integrate::Group;
use super::motion::{MOST_CACHED, Motion, Packed, PackedTurn};
use super::shared::{Shared, prefetch_whole};
use super::slabs::Slabs;
use super::wide::{LANES, Wide};
use super::{Findings, Timing};
use crate::bodies::Rigid;

/// The fewest groups that are worth handing to another thread.
const LEAST_GROUPS: usize = 64;
/// The motions begin with a group that stays zero. Every static body reads the first of them.
const STILL: usize = LANES;

#[derive(Default)]
pub(super) struct Movers<F> {
    groups: Vec<Group<F>>,
    /// The slot of each lane of the groups. None is there twice.
    slots: Vec<u32>,
    slabs: Slabs,
    pub(super) motions: Vec<Packed>,
    /// For each slot, its index in `motions`. All zero between steps.
    pub(super) motion_of: Vec<u32>,
    /// Beside `motions`, but up to date only for the bodies that are followed.
    pub(super) turns: Vec<PackedTurn>,
    /// For each group, whether a body of it is followed. Empty if none is.
    followed: Vec<bool>,
    /// Whether any of the bodies has an axis lock.
    pub(super) any_locked: bool,
}

/// Which parts of a substep a pass does, in this order.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub(super) advance: bool,
    pub(super) accelerate: bool,
    pub(super) warm_start: bool,
}

impl<F: Wide> Movers<F> {
    /// Takes in the bodies, and accelerates them for the first substep.
    pub(super) fn load(&mut self, rigids: &[Rigid], moving: &[u32], timing: &Timing, crew: &Crew) {
        assert!(is_strictly_ascending(moving));
        self.groups.resize_with(moving.len().div_ceil(LANES), Group::default);
        self.motions.resize(STILL + self.groups.len() * LANES, Packed::default());
        self.followed.clear();
        let mut order = take(&mut self.slots);
        if self.is_large() {
            self.slabs.sort(rigids, moving, &mut order);
        } else {
            moving.clone_into(&mut order);
        }
        let (moving, is_large) = (&order[..], self.is_large());
        self.motion_of.resize(rigids.len(), 0);
        for (index, &slot) in moving.iter().enumerate() {
            self.motion_of[slot as usize] = (STILL + index) as u32;
        }
        let any_locked = AtomicBool::new(false);
        self.for_each_group(
            0..self.groups.len(),
            crew,
            #[inline(always)]
            |index, group, bodies| {
                if is_large {
                    ahead(moving, index).for_each(|slot| prefetch_whole(&rigids[slot]));
                }
                let slots = slots(moving, index);
                let rigids =
                    std::array::from_fn(|lane| &rigids[slots[lane.min(slots.len() - 1)] as usize]);
                let mut motion = group.load(&rigids, timing);
                group.accelerate(&mut motion);
                motion.write(bodies);
                if group.has_locks() {
                    any_locked.store(true, Relaxed);
                }
            },
        );
        (self.slots, self.any_locked) = (order, any_locked.into_inner());
    }

    /// Whether they are too many for the cache, and so in order of place.
    pub(super) fn is_large(&self) -> bool {
        self.motions.len() > MOST_CACHED
    }

    /// Keeps `turns` up to date at these indices of motions, until the next `load`.
    pub(super) fn follow<'a>(&mut self, indices: impl Iterator<Item = &'a u32>) {
        self.turns.resize(self.motions.len(), PackedTurn::NONE);
        self.followed.resize(self.groups.len(), false);
        for index in indices.map(|&index| index as usize).filter(|&index| index >= STILL) {
            self.turns[index] = PackedTurn::NONE;
            self.followed[(index - STILL) / LANES] = true;
        }
    }

    pub(super) fn pass(&mut self, parts: Parts, timing: &Timing, crew: &Crew) {
        self.pass_over(0..self.motions.len(), parts, timing, crew);
    }

    /// A part of a pass, which begins and ends between two groups.
    pub(super) fn pass_over(
        &mut self,
        motions: Range<usize>,
        parts: Parts,
        timing: &Timing,
        crew: &Crew,
    ) {
        let group = |motion: usize| motion.saturating_sub(STILL) / LANES;
        let (mut all_turns, followed) = (take(&mut self.turns), take(&mut self.followed));
        let turns = Shared::new(all_turns.as_chunks_mut().0);
        self.for_each_group(
            group(motions.start)..group(motions.end),
            crew,
            #[inline(always)]
            |index, group, bodies| {
                let mut motion = Motion::read(bodies);
                if parts.advance {
                    group.advance(&mut motion, timing);
                    if followed.get(index) == Some(&true) {
                        // SAFETY: each group is visited once.
                        group.turned().write(unsafe { turns.get_mut(STILL / LANES + index) });
                    }
                }
                if parts.accelerate {
                    group.accelerate(&mut motion);
                }
                if parts.warm_start {
                    group.warm_start(&mut motion);
                }
                motion.write(bodies);
            },
        );
        (self.turns, self.followed) = (all_turns, followed);
    }

    /// Writes the bodies back, but for those whose numbers are not sound.
    pub(super) fn store(&mut self, rigids: &mut [Rigid], timing: &Timing, crew: &Crew) -> Findings {
        let order = take(&mut self.slots);
        let (moving, is_large) = (&order[..], self.is_large());
        let (rigids, findings) = (Shared::new(rigids), Mutex::new(Findings::default()));
        let found = || findings.lock().unwrap_or_else(PoisonError::into_inner);
        self.for_each_group(
            0..self.groups.len(),
            crew,
            #[inline(always)]
            |index, group, bodies| {
                if is_large {
                    ahead(moving, index).for_each(|slot| rigids.prefetch_whole(slot));
                }
                let slots = slots(moving, index);
                let before = std::array::from_fn(|lane| {
                    // SAFETY: a slot is in one group only.
                    unsafe { rigids.get(slots[lane.min(slots.len() - 1)] as usize) }
                });
                let outcome = group.finish(&Motion::read(bodies), &before, timing);
                for (lane, &slot) in slots.iter().enumerate() {
                    // SAFETY: a slot is in one group only, and `before` is no longer used.
                    let rigid = unsafe { rigids.get_mut(slot as usize) };
                    if let Some(swerve) = outcome.swerve(lane, slot, rigid) {
                        found().swerves.push(swerve);
                    }
                    if !outcome.store(lane, rigid) {
                        found().failed.push(slot);
                    }
                }
            },
        );
        moving.iter().for_each(|&slot| self.motion_of[slot as usize] = 0);
        self.slots = order;
        findings.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn for_each_group(
        &mut self,
        range: Range<usize>,
        crew: &Crew,
        visit: impl Fn(usize, &mut Group<F>, &mut [Packed; LANES]) + Sync,
    ) {
        let (count, is_large) = (range.len(), self.is_large());
        let groups = Shared::new(&mut self.groups);
        let motions = Shared::new(self.motions[STILL..].as_chunks_mut().0);
        let items = crew.items_for(count, LEAST_GROUPS);
        crew.run(items, &|item| {
            F::run(
                #[inline(always)]
                || {
                    for index in part(count, item, items).map(|index| range.start + index) {
                        if is_large {
                            groups.prefetch_start(index + 3, Group::<F>::BUSY_BYTES);
                            motions.prefetch_whole(index + 3);
                        }
                        // SAFETY: the parts of a range do not overlap, and each is run once.
                        let (group, bodies) =
                            unsafe { (groups.get_mut(index), motions.get_mut(index)) };
                        visit(index, group, bodies);
                    }
                },
            );
        });
    }
}

/// The slots of a group that is due a little after this one.
#[inline(always)]
fn ahead(moving: &[u32], group: usize) -> impl Iterator<Item = usize> {
    moving.iter().skip((group + 4) * LANES).take(LANES).map(|&slot| slot as usize)
}

#[inline(always)]
fn slots(moving: &[u32], group: usize) -> &[u32] {
    &moving[group * LANES..moving.len().min((group + 1) * LANES)]
}
