//! Passes over the moving bodies, in groups of eight.
#![expect(unsafe_code, reason = "threads write the groups and bodies of their own part")]

use std::mem::take;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::crew::{Crew, is_strictly_ascending, part};
use super::integrate::Group;
use super::motion::{MOST_CACHED, Motion, Packed, PackedTurn};
use super::shared::Shared;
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
        self.groups.resize_with(moving.len().div_ceil(LANES), Group::default);
        self.motions.resize(STILL + self.groups.len() * LANES, Packed::default());
        self.followed.clear();
        self.motion_of.resize(rigids.len(), 0);
        for (index, &slot) in moving.iter().enumerate() {
            self.motion_of[slot as usize] = (STILL + index) as u32;
        }
        let any_locked = AtomicBool::new(false);
        self.for_each_group(
            crew,
            #[inline(always)]
            |index, group, bodies| {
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
        self.any_locked = any_locked.into_inner();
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
        let (mut all_turns, followed) = (take(&mut self.turns), take(&mut self.followed));
        let turns = Shared::new(all_turns.as_chunks_mut().0);
        self.for_each_group(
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
    pub(super) fn store(
        &mut self,
        rigids: &mut [Rigid],
        moving: &[u32],
        timing: &Timing,
        crew: &Crew,
    ) -> Findings {
        assert!(is_strictly_ascending(moving));
        let (rigids, findings) = (Shared::new(rigids), Mutex::new(Findings::default()));
        let found = || findings.lock().unwrap_or_else(PoisonError::into_inner);
        self.for_each_group(
            crew,
            #[inline(always)]
            |index, group, bodies| {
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
        findings.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn for_each_group(
        &mut self,
        crew: &Crew,
        visit: impl Fn(usize, &mut Group<F>, &mut [Packed; LANES]) + Sync,
    ) {
        let count = self.groups.len();
        let groups = Shared::new(&mut self.groups);
        let motions = Shared::new(self.motions[STILL..].as_chunks_mut().0);
        let items = crew.items_for(count, LEAST_GROUPS);
        crew.run(items, &|item| {
            F::run(
                #[inline(always)]
                || {
                    for index in part(count, item, items) {
                        if count > MOST_CACHED / LANES {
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

#[inline(always)]
fn slots(moving: &[u32], group: usize) -> &[u32] {
    &moving[group * LANES..moving.len().min((group + 1) * LANES)]
}
