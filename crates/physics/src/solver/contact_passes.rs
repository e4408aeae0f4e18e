//! Passes over the contacts. Threads share each of their rounds.
//!
//! No two manifolds of a colour share a dynamic body, nor do two sections of which both are even or
//! both odd. Only dynamic bodies are written, and each manifold is in one batch. That is what lets
//! threads share the slices here.
#![expect(unsafe_code, reason = "threads write the bodies and manifolds of their own batches")]

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::Timing;
use super::body_passes::Movers;
use super::crew::{Crew, part};
use super::kernels::{Balls, Bounce, Kernel, Patches, Sources};
use super::motion::{MOST_CACHED, Motion, Packed};
use super::rounds::{Portion, Rounds, can_share_sections, widest};
use super::schedule::{Form, Run, Schedule, Section};
use super::shared::{Shared, prefetch};
use super::wide::{LANES, Wide};
use crate::bodies::Rigid;
use crate::contacts::{Anchor, Block, Load, Manifold, Pair, Place};

/// The fewest batches to prepare that are worth handing to another thread.
const LEAST_BATCHES: usize = 192;
/// How many batches before their turn the bodies of a large world are asked for.
const AHEAD: usize = 2;
/// Likewise the manifolds of any world, which say what bodies to ask for.
const MANIFOLDS_AHEAD: usize = 5;

#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Batch<K> {
    /// Indices of motions. Spare lanes repeat the last, and so write the same values again.
    a: [u32; LANES],
    b: [u32; LANES],
    /// A bit for each lane whose B is dynamic.
    b_written: u8,
    bounce: Bounce,
    kernel: K,
}

/// The batches of each form. They only grow, and each step prepares those that it uses.
#[derive(Default)]
pub(super) struct Batches<F: Wide> {
    balls: Vec<Batch<Balls<F>>>,
    one_point: Vec<Batch<Patches<F, 1>>>,
    many_points: Vec<Batch<Patches<F, 4>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Pass {
    WarmStart,
    /// Over the batches that are at least this likely to bounce.
    Bounce(Bounce),
    Solve,
    /// Also keeps the results for the next step.
    Relax,
}

struct BlockView<'a> {
    pairs: &'a [Pair],
    manifolds: &'a [Manifold],
    loads: Shared<'a, Load>,
}

/// One step's prepared contacts.
pub(super) struct Constraints<'a, F: Wide> {
    schedule: &'a Schedule,
    rounds: Rounds,
    timing: &'a Timing,
    blocks: Vec<BlockView<'a>>,
    balls: Shared<'a, Batch<Balls<F>>>,
    one_point: Shared<'a, Batch<Patches<F, 1>>>,
    many_points: Shared<'a, Batch<Patches<F, 4>>>,
    /// Every index in a batch is below this.
    motion_count: usize,
    /// The most motions in one section.
    widest: usize,
    any_bounce_likely: AtomicBool,
    bounced: AtomicBool,
    /// The manifolds that began or ceased to touch, in no order.
    changed: Mutex<Vec<Place>>,
}

/// Evaluates `$call` with `$batches` bound to the batches of a run's form.
macro_rules! with_batches {
    ($self:ident, $run:expr, |$batches:ident| $call:expr) => {
        match $run.form {
            Form::Balls => with_batches!(@ &$self.balls, $batches, $call),
            Form::OnePoint => with_batches!(@ &$self.one_point, $batches, $call),
            Form::ManyPoints => with_batches!(@ &$self.many_points, $batches, $call),
        }
    };
    (@ $field:expr, $batches:ident, $call:expr) => {{
        let $batches = $field;
        $call
    }};
}

impl<'a, F: Wide> Constraints<'a, F> {
    pub(super) fn prepare(
        batches: &'a mut Batches<F>,
        schedule: &'a Schedule,
        blocks: &'a mut [Block],
        rigids: &[Rigid],
        movers: &Movers<F>,
        timing: &'a Timing,
        crew: &Crew,
    ) -> Self {
        fn grown<K: Clone + Default>(batches: &mut Vec<K>, count: usize) -> Shared<'_, K> {
            batches.resize_with(count.max(batches.len()), K::default);
            Shared::new(batches)
        }
        let view = |Block { near, manifolds, loads, .. }: &'a mut Block| BlockView {
            pairs: near,
            manifolds,
            loads: Shared::new(loads),
        };
        let [balls, one_point, many_points] = schedule.batch_counts;
        let this = Self {
            schedule,
            rounds: Rounds::new(&schedule.sections, &schedule.stages, crew),
            timing,
            blocks: blocks.iter_mut().map(view).collect(),
            balls: grown(&mut batches.balls, balls),
            one_point: grown(&mut batches.one_point, one_point),
            many_points: grown(&mut batches.many_points, many_points),
            motion_count: movers.motions.len(),
            widest: widest(&schedule.sections),
            any_bounce_likely: AtomicBool::new(false),
            bounced: AtomicBool::new(false),
            changed: Mutex::default(),
        };
        // An item takes the same part of every colour: about the same bodies, which stay in cache.
        let sections = &schedule.sections;
        let each = (balls + one_point + many_points) / sections.len();
        let items = match crew.items_for(each, LEAST_BATCHES) {
            _ if can_share_sections(sections, crew) => 1,
            1 => (each / LEAST_BATCHES).max(1),
            shared => shared,
        };
        crew.run(sections.len() * items, &|item| {
            for run in &schedule.runs[sections[item / items].runs.clone()] {
                let range = share(run, item % items, items);
                with_batches!(this, run, |batches| this.fill(batches, run, range, rigids, movers));
            }
        });
        this
    }

    pub(super) fn is_bounce_likely(&self) -> bool {
        self.any_bounce_likely.load(Relaxed)
    }

    /// Returns whether anything bounced.
    pub(super) fn pass(&mut self, pass: Pass, motions: &mut [Packed], crew: &Crew) -> bool {
        assert_eq!(motions.len(), self.motion_count);
        let (this, motions) = (&*self, Shared::new(motions));
        for round in this.rounds.iter() {
            crew.run(round.len(), &|item| this.visit_portion(&round[item], pass, &motions));
        }
        std::mem::take(self.bounced.get_mut())
    }

    /// One section's part of a pass, on this thread.
    pub(super) fn pass_over(&mut self, section: &Section, pass: Pass, motions: &mut [Packed]) {
        assert_eq!(motions.len(), self.motion_count);
        let whole = Portion { runs: section.runs.clone(), part: 0, parts: 1 };
        self.visit_portion(&whole, pass, &Shared::new(motions));
    }

    fn visit_portion(&self, portion: &Portion, pass: Pass, motions: &Shared<Packed>) {
        for run in &self.schedule.runs[portion.runs.clone()] {
            let range = share(run, portion.part, portion.parts);
            with_batches!(self, run, |batches| self.visit(pass, batches, run, range, motions));
        }
    }

    pub(super) fn into_changed(self) -> Vec<Place> {
        self.changed.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn fill<K: Kernel<F>>(
        &self,
        batches: &Shared<Batch<K>>,
        run: &Run,
        range: Range<usize>,
        rigids: &[Rigid],
        movers: &Movers<F>,
    ) {
        let motion_of = &movers.motion_of[..];
        F::run(
            #[inline(always)]
            || {
                for index in range {
                    // SAFETY: the items of a stage take different batches.
                    let batch = unsafe { batches.get_mut(index) };
                    let places = self.schedule.places(run, index);
                    for &Place { block, row } in
                        self.schedule.places_ahead(run, index, MANIFOLDS_AHEAD)
                    {
                        let (block, row) = (&self.blocks[block as usize], row as usize);
                        prefetch(block.pairs.as_ptr().wrapping_add(row));
                        block.loads.prefetch(row);
                        if run.form != Form::Balls {
                            let manifold = block.manifolds.as_ptr().wrapping_add(row);
                            prefetch(manifold);
                            prefetch(
                                manifold.wrapping_byte_add(size_of::<Anchor>() * run.points + 15),
                            );
                        }
                    }
                    if self.motion_count > MOST_CACHED {
                        batches.prefetch_whole(index + AHEAD);
                        for place in self.schedule.places_ahead(run, index, AHEAD) {
                            let pair = &self.blocks[place.block as usize].pairs[place.row as usize];
                            for rigid in [pair.a, pair.b].map(|slot| &rigids[slot as usize]) {
                                prefetch(&raw const rigid.position);
                                prefetch(&raw const rigid.lever);
                            }
                        }
                    }
                    let (no_rigid, no_load) = (&Rigid::STILL, &Load::default());
                    let mut sources = Sources {
                        a: [no_rigid; LANES],
                        b: [no_rigid; LANES],
                        manifolds: [&Manifold::EMPTY; LANES],
                        loads: [no_load; LANES],
                        points: run.points,
                        any_locked: movers.any_locked,
                    };
                    batch.b_written = 0;
                    for lane in 0..LANES {
                        let Place { block, row } = places[lane.min(places.len() - 1)];
                        let (block, row) = (&self.blocks[block as usize], row as usize);
                        let Pair { a, b, b_is_dynamic, .. } = block.pairs[row];
                        (batch.a[lane], batch.b[lane]) =
                            (motion_of[a as usize], motion_of[b as usize]);
                        assert!((batch.a[lane].max(batch.b[lane]) as usize) < self.motion_count);
                        batch.b_written |= u8::from(b_is_dynamic) << lane;
                        (sources.a[lane], sources.b[lane]) =
                            (&rigids[a as usize], &rigids[b as usize]);
                        sources.manifolds[lane] = &block.manifolds[row];
                        // SAFETY: nothing writes a load during this stage.
                        sources.loads[lane] = unsafe { block.loads.get(row) };
                    }
                    batch.bounce = batch.kernel.prepare(&sources, self.timing);
                    if batch.bounce == Bounce::Likely {
                        self.any_bounce_likely.store(true, Relaxed);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn visit<K: Kernel<F>>(
        &self,
        pass: Pass,
        batches: &Shared<Batch<K>>,
        run: &Run,
        range: Range<usize>,
        motions: &Shared<Packed>,
    ) {
        let is_large = self.motion_count > MOST_CACHED;
        let ahead_until = if self.widest > MOST_CACHED { range.end } else { 0 };
        // Runs `$work` on each wanted batch, and writes its bodies back if that gives `true`.
        macro_rules! each {
            (
                |$index:pat_param, $batch:ident, $a:ident, $b:ident|
                $(if $wanted:expr =>)? $work:block
            ) => {
                F::run(
                    #[inline(always)]
                    || {
                        for index in range {
                            // SAFETY: the items of a stage take different batches.
                            let ($index, $batch) = (index, unsafe { batches.get_mut(index) });
                            $(if !$wanted { continue; })?
                            if is_large {
                                batches.prefetch_whole(index + 2 * AHEAD);
                            }
                            if index + AHEAD < ahead_until {
                                // SAFETY: it is a later batch of this item's.
                                let Batch { a, b, .. } = unsafe { batches.get_mut(index + AHEAD) };
                                for &motion in a.iter().chain(&*b) {
                                    motions.prefetch(motion as usize);
                                }
                            }
                            // SAFETY: `fill` checked the indices, and by the schedule no other
                            // thread writes these bodies or reads the dynamic ones.
                            let ($a, $b) = &mut unsafe {
                                (read(motions, &$batch.a), read(motions, &$batch.b))
                            };
                            if $work {
                                // SAFETY: as above; only the dynamic ones are written.
                                unsafe {
                                    write($a, motions, &$batch.a, u8::MAX);
                                    write($b, motions, &$batch.b, $batch.b_written);
                                }
                            }
                        }
                    },
                )
            };
        }
        match pass {
            Pass::WarmStart => each!(|_, batch, a, b| {
                batch.kernel.warm_start(a, b);
                true
            }),
            Pass::Bounce(least) => each!(|_, batch, a, b| if batch.bounce >= least => {
                let bounced = batch.kernel.bounce(a, b, self.timing);
                if bounced {
                    self.bounced.store(true, Relaxed);
                }
                bounced
            }),
            Pass::Solve => each!(|_, batch, a, b| {
                batch.kernel.solve::<false>(a, b);
                true
            }),
            Pass::Relax => each!(|index, batch, a, b| {
                for &Place { block, row } in self.schedule.places_ahead(run, index, MANIFOLDS_AHEAD)
                {
                    self.blocks[block as usize].loads.prefetch(row as usize);
                }
                batch.kernel.solve::<true>(a, b);
                let loads = batch.kernel.results(a, b).to_loads(self.timing);
                for (lane, &place) in self.schedule.places(run, index).iter().enumerate() {
                    let block = &self.blocks[place.block as usize];
                    // SAFETY: a manifold is in one lane of one batch.
                    if loads.store(lane, unsafe { block.loads.get_mut(place.row as usize) }) {
                        self.note_change(place);
                    }
                }
                true
            }),
        }
    }

    #[cold]
    fn note_change(&self, place: Place) {
        self.changed.lock().unwrap_or_else(PoisonError::into_inner).push(place);
    }
}

fn share(run: &Run, item: usize, items: usize) -> Range<usize> {
    let Range { start, end } = part(run.batches.len(), item, items);
    run.batches.start + start..run.batches.start + end
}

/// # Safety
/// The indices must be in bounds, and no other thread may be writing those motions.
#[inline(always)]
pub(super) unsafe fn read<F: Wide>(motions: &Shared<Packed>, indices: &[u32; LANES]) -> Motion<F> {
    // SAFETY: by the caller's promise.
    Motion::unpack(std::array::from_fn(|lane| unsafe { &*motions.pointer(indices[lane] as usize) }))
}

/// Writes the velocities of the lanes whose bits are set in `lanes`.
///
/// # Safety
/// The indices must be in bounds, and no other thread may be using the motions written.
#[inline(always)]
pub(super) unsafe fn write<F: Wide>(
    motion: &Motion<F>,
    motions: &Shared<Packed>,
    indices: &[u32; LANES],
    lanes: u8,
) {
    let (first, second) = (motion.pack(0), motion.pack(1));
    let mut discarded = std::mem::MaybeUninit::<Packed>::uninit();
    for lane in 0..LANES {
        // SAFETY: by the caller's promise.
        unsafe {
            let body = motions.pointer(indices[lane] as usize);
            let target = std::hint::select_unpredictable(
                lanes >> lane & 1 == 1,
                body,
                discarded.as_mut_ptr(),
            );
            (*target).0[0] = first[lane];
            (*target).0[1] = second[lane];
        }
    }
}
