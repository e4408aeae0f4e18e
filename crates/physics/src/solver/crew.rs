//! Fork and join with no sleeping, for the hundreds of short stages of a step.
//!
//! One thread leads the step as ordinary code. The others spin until it posts a job, take their
//! own share of the items first (so that they meet the same bodies in every stage), then steal.
//! No one waits for a thread that has claimed nothing.
#![expect(unsafe_code, reason = "lends a job that lives on the leader's stack to other threads")]

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};

use windback_tasks::TaskPool;

use super::shared::Shared;

type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// The leader's hold on the other threads. It is not `Sync`, so a job cannot post a job.
pub(crate) struct Crew<'a> {
    board: Option<&'a Board>,
    leader_only: PhantomData<Cell<()>>,
}

#[derive(Default)]
#[repr(align(128))]
struct OwnLine<T>(T);

#[derive(Default)]
struct Board {
    /// Each thread's unclaimed items: the first in the low half, the end in the high half.
    shares: Vec<OwnLine<AtomicU64>>,
    /// Points to the `Job` in the leader's frame while any item is unfinished.
    job: OwnLine<AtomicPtr<()>>,
    finished: OwnLine<AtomicUsize>,
    dismissed: OwnLine<AtomicBool>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Crew<'_> {
    /// Runs `lead` on this thread, with the pool's other threads standing by.
    pub(crate) fn gather(pool: &TaskPool, lead: impl FnOnce(&Crew) + Send) {
        if pool.threads() == 1 {
            return lead(&Crew { board: None, leader_only: PhantomData });
        }
        let shares = (0..pool.threads()).map(|_| OwnLine::default()).collect();
        let board = Board { shares, ..Board::default() };
        let lead = Mutex::new(Some(lead));
        pool.team(|thread| {
            if thread > 0 {
                return board.stand_by(thread);
            }
            let lead = lead.lock().unwrap_or_else(PoisonError::into_inner).take();
            let crew = Crew { board: Some(&board), leader_only: PhantomData };
            let outcome = catch_unwind(AssertUnwindSafe(|| lead.map(|lead| lead(&crew))));
            board.dismissed.0.store(true, Relaxed);
            outcome.unwrap_or_else(|panic| resume_unwind(panic));
        });
    }

    pub(crate) fn threads(&self) -> usize {
        self.board.map_or(1, |board| board.shares.len())
    }

    /// Into how many items to cut `work`, so that none is less than `least`.
    pub(crate) fn items_for(&self, work: usize, least: usize) -> usize {
        const ITEMS_A_THREAD: usize = 4;
        let Some(board) = self.board else { return 1 };
        let (threads, most) = (board.shares.len(), work / least);
        if most < threads { most.max(1) } else { threads * (most / threads).min(ITEMS_A_THREAD) }
    }

    /// Calls `job` once with each index below `items`, and returns when all the calls have.
    pub(crate) fn run(&self, items: usize, job: Job) {
        let Some(board) = self.board.filter(|_| items > 1) else {
            return (0..items).for_each(job);
        };
        board.job.0.store(std::ptr::from_ref(&job).cast_mut().cast(), Relaxed);
        board.finished.0.store(0, Relaxed);
        for (thread, share) in board.shares.iter().enumerate().rev() {
            let Range { start, end } = part(items, thread, board.shares.len());
            share.0.store((end as u64) << 32 | start as u64, Release);
        }
        board.work(0);
        spin_until(|| board.finished.0.load(Acquire) == items);
        if let Some(panic) = board.panic.lock().unwrap_or_else(PoisonError::into_inner).take() {
            resume_unwind(panic);
        }
    }

    /// Visits every item, in runs of at least `least`.
    pub(crate) fn for_each_mut<T: Send>(
        &self,
        items: &mut [T],
        least: usize,
        visit: impl Fn(usize, &mut T) + Sync,
    ) {
        let (count, shared) = (items.len(), Shared::new(items));
        let runs = count.div_ceil(least).min(64);
        self.run(runs, &|run| {
            for index in part(count, run, runs) {
                // SAFETY: the parts of a range do not overlap, and each is run once.
                visit(index, unsafe { shared.get_mut(index) });
            }
        });
    }

    /// Visits the items at some strictly ascending indices, in runs of at least `least`.
    pub(crate) fn for_each_picked<T: Send>(
        &self,
        items: &mut [T],
        picked: &[u32],
        least: usize,
        visit: impl Fn(usize, &mut T) + Sync,
    ) {
        assert!(is_strictly_ascending(picked));
        let shared = Shared::new(items);
        let runs = self.items_for(picked.len(), least);
        self.run(runs, &|run| {
            for &index in &picked[part(picked.len(), run, runs)] {
                // SAFETY: no index is picked twice, and each part of them is run once.
                visit(index as usize, unsafe { shared.get_mut(index as usize) });
            }
        });
    }
}

pub(super) fn is_strictly_ascending(indices: &[u32]) -> bool {
    indices.iter().zip(indices.iter().skip(1)).fold(true, |all, (a, b)| all & (a < b))
}

/// One of `parts` even, consecutive parts of `0..count`.
#[inline]
pub(super) fn part(count: usize, index: usize, parts: usize) -> Range<usize> {
    let edge = |index: usize| (count as u64 * index as u64 / parts as u64) as usize;
    edge(index)..edge(index + 1)
}

impl Board {
    fn stand_by(&self, thread: usize) {
        let has_share = || !unpack(self.shares[thread].0.load(Relaxed)).is_empty();
        while !self.dismissed.0.load(Relaxed) {
            spin_until(|| has_share() || self.dismissed.0.load(Relaxed));
            self.work(thread);
        }
    }

    fn work(&self, thread: usize) {
        for owner in (thread..self.shares.len()).chain(0..thread) {
            let mut finished = 0;
            while let Some(item) = self.claim(owner, owner != thread) {
                // SAFETY: the claim saw a share that was stored after this pointer, and the leader
                // stays in `run`, with the job alive, until this item is counted as finished.
                let job = unsafe { *self.job.0.load(Relaxed).cast::<Job>() };
                if let Err(panic) = catch_unwind(AssertUnwindSafe(|| job(item))) {
                    *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
                }
                finished += 1;
            }
            if finished > 0 {
                self.finished.0.fetch_add(finished, Release);
            }
        }
    }

    fn claim(&self, owner: usize, from_back: bool) -> Option<usize> {
        let less = |share| {
            (!unpack(share).is_empty())
                .then(|| if from_back { share - (1 << 32) } else { share + 1 })
        };
        let items = unpack(self.shares[owner].0.fetch_update(Acquire, Relaxed, less).ok()?);
        Some(if from_back { items.end - 1 } else { items.start })
    }
}

fn unpack(share: u64) -> Range<usize> {
    share as u32 as usize..(share >> 32) as usize
}

fn spin_until(ready: impl Fn() -> bool) {
    /// After this many spins, whoever is awaited may need this core.
    const PATIENCE: u32 = 4000;
    let mut spins = 0;
    while !ready() {
        if spins < PATIENCE {
            spins += 1;
            std::hint::spin_loop();
        } else {
            std::thread::yield_now();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_job_visits_each_item_once_and_sees_the_job_before() {
        let mut counts = vec![0; 97];
        Crew::gather(&TaskPool::new(3), |crew| {
            for round in 0..3000 {
                crew.for_each_mut(&mut counts, 1 + round % 40, |_, count| {
                    assert_eq!(*count, round);
                    *count += 1;
                });
            }
        });
        assert_eq!(counts, [3000; 97]);
    }

    #[test]
    #[should_panic(expected = "item 7")]
    fn a_panic_in_an_item_reaches_the_caller() {
        Crew::gather(&TaskPool::new(2), |crew| {
            crew.run(8, &|item| assert!(item < 7, "item {item}"))
        });
    }
}
