//! Passes over the joints: colour by colour, and each colour on all threads.
//!
//! No two joints of a colour share a dynamic body, only dynamic bodies are written, and each joint
//! is in one batch. That is what lets threads share the slices here.
#![expect(unsafe_code, reason = "threads write the bodies and strains of their own batches")]

use std::ops::Range;

use super::Timing;
use super::body_passes::Movers;
use super::contact_passes::{read, write};
use super::crew::{Crew, part};
use super::kernels::{JointSources, Line, Links};
use super::motion::{Motion, Turned};
use super::shared::{Shared, prefetch};
use super::wide::{LANES, Wide};
use crate::bodies::Rigid;
use crate::contacts::OVERFLOW;
use crate::joints::{self, Edge, Joints, MOST_ROWS, Strain};

/// The fewest batches that are worth handing to another thread.
const LEAST_BATCHES: usize = 24;

#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Batch<F> {
    /// Each side's indices of motions. Spare lanes repeat the last.
    sides: [[u32; LANES]; 2],
    /// For each side, a bit for each lane in which it is dynamic.
    written: [u8; 2],
    edges: Range<usize>,
    links: Links<F>,
}

#[derive(Default)]
pub(super) struct JointBatches<F> {
    edges: Vec<Edge>,
    /// It only grows; the first `count` are in use.
    batches: Vec<Batch<F>>,
    count: usize,
    /// The batches of each colour, and whether threads may share them.
    stages: Vec<(Range<usize>, bool)>,
    /// Every index in a batch is below this.
    motion_count: usize,
}

impl<F: Wide> JointBatches<F> {
    /// Takes in the joints that are `wanted`, and has `movers` tell how their bodies turn.
    pub(super) fn prepare(
        &mut self,
        joints: &Joints,
        wanted: impl Fn(&Edge) -> bool,
        rigids: &[Rigid],
        movers: &mut Movers<F>,
        timing: &Timing,
        crew: &Crew,
    ) {
        self.edges.clear();
        self.edges.extend(joints.graph.awake.iter().filter(|edge| wanted(edge)));
        self.schedule();
        if self.count == 0 {
            return;
        }
        self.motion_count = movers.motions.len();
        let Self { edges, batches, count, motion_count, .. } = self;
        let link = |edge: &Edge| joints.links[edge.slot as usize].as_ref().expect("a joint");
        let (motion_of, any_locked) = (&movers.motion_of, movers.any_locked);
        crew.for_each_mut(&mut batches[..*count], LEAST_BATCHES, |_, batch| {
            for ahead in edges.iter().skip(batch.edges.end).take(LANES) {
                let plan = &*link(ahead).plan;
                prefetch(&raw const plan.anchors);
                prefetch(&raw const plan.axes[1]);
            }
            let edges = &edges[batch.edges.clone()];
            let edges: [_; LANES] = std::array::from_fn(|lane| &edges[lane.min(edges.len() - 1)]);
            let links = edges.map(link);
            let mut sources = JointSources {
                rigids: [[&Rigid::STILL; LANES]; 2],
                moves: [[0.0; LANES]; 2],
                crowds: edges.map(|edge| edge.crowd),
                plans: links.map(|link| &*link.plan),
                strains: edges.map(|edge| &joints.strains[edge.slot as usize]),
                any_locked,
            };
            batch.written = [0; 2];
            for (lane, link) in links.iter().enumerate() {
                for (side, rigid) in joints::rigids(link.sides, rigids).into_iter().enumerate() {
                    let motion = motion_of.get(link.sides[side] as usize).copied().unwrap_or(0);
                    assert!((motion as usize) < *motion_count);
                    batch.sides[side][lane] = motion;
                    batch.written[side] |= u8::from(rigid.inverse_mass > 0.0) << lane;
                    sources.rigids[side][lane] = rigid;
                    sources.moves[side][lane] = f32::from(u8::from(motion != 0));
                }
            }
            F::run(
                #[inline(always)]
                || batch.links.prepare(&sources, timing),
            );
        });
        movers.follow(batches[..*count].iter().flat_map(|batch| batch.sides.as_flattened()));
    }

    fn schedule(&mut self) {
        self.stages.clear();
        self.count = 0;
        let mut next = 0;
        for colour in self.edges.chunk_by(|a, b| a.colour == b.colour) {
            let (first, is_shared) = (self.count, colour[0].colour != OVERFLOW);
            let alike = colour.chunk_by(|a, b| a.layout == b.layout);
            for edges in alike.flat_map(|alike| alike.chunks(if is_shared { LANES } else { 1 })) {
                if self.count == self.batches.len() {
                    self.batches.push(Batch::default());
                }
                self.batches[self.count].edges = next..next + edges.len();
                (self.count, next) = (self.count + 1, next + edges.len());
            }
            self.stages.push((first..self.count, is_shared));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn warm_start(&mut self, movers: &mut Movers<F>, timing: &Timing, crew: &Crew) {
        self.pass::<true>(movers, timing, crew);
    }

    pub(super) fn solve(&mut self, movers: &mut Movers<F>, timing: &Timing, crew: &Crew) {
        self.pass::<false>(movers, timing, crew);
    }

    /// Keeps the results for the next step.
    pub(super) fn store(&self, strains: &mut [Strain], timing: &Timing, crew: &Crew) {
        let (strains, items) = (Shared::new(strains), crew.items_for(self.count, LEAST_BATCHES));
        crew.run(items, &|item| {
            for batch in &self.batches[part(self.count, item, items)] {
                let results = F::run(
                    #[inline(always)]
                    || batch.links.strains(timing),
                );
                for (edge, strain) in self.edges[batch.edges.clone()].iter().zip(results) {
                    // The bits of a NaN differ between platforms.
                    let is_sound = strain.mean.iter().all(|part| part.is_finite());
                    // SAFETY: a joint is in one lane of one batch.
                    *unsafe { strains.get_mut(edge.slot as usize) } =
                        if is_sound { strain } else { Strain::default() };
                }
            }
        });
    }

    fn pass<const WARM_START: bool>(
        &mut self,
        movers: &mut Movers<F>,
        timing: &Timing,
        crew: &Crew,
    ) {
        assert!(self.count == 0 || movers.motions.len() == self.motion_count);
        let (motions, turns) = (Shared::new(&mut movers.motions), &movers.turns);
        let batches = Shared::new(&mut self.batches);
        for (stage, is_shared) in &self.stages {
            let items = if *is_shared { crew.items_for(stage.len(), LEAST_BATCHES) } else { 1 };
            crew.run(items, &|item| {
                F::run(
                    #[inline(always)]
                    || {
                        let mut lines = [Line::default(); MOST_ROWS];
                        for index in part(stage.len(), item, items) {
                            // SAFETY: the items of a stage take different batches.
                            let batch = unsafe { batches.get_mut(stage.start + index) };
                            let [a, b] = &batch.sides;
                            // SAFETY: `prepare` checked the indices, and by the colouring no other
                            // batch of this stage writes these bodies or reads the dynamic ones.
                            let mut both: [Motion<F>; 2] =
                                unsafe { [read(&motions, a), read(&motions, b)] };
                            if WARM_START {
                                batch.links.warm_start(&mut both);
                            } else {
                                let turned = [Turned::read(turns, a), Turned::read(turns, b)];
                                batch.links.solve(&mut both, &turned, &mut lines, timing);
                            }
                            // SAFETY: as above; only the dynamic ones are written.
                            unsafe {
                                write(&both[0], &motions, a, batch.written[0]);
                                write(&both[1], &motions, b, batch.written[1]);
                            }
                        }
                    },
                );
            });
        }
    }
}
