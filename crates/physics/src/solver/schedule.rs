//! The order of the solver's work: manifolds by colour, then by kernel, in batches of eight.
//!
//! A large world is first cut into sections, whose manifolds touch no bodies but their own and the
//! next section's. A pass takes the even sections and then the odd ones, so it can finish with one
//! part of the world before it starts on the next.

use std::mem::replace;
use std::ops::Range;

use super::wide::LANES;
use crate::contacts::{Block, OVERFLOW, Pair, Place};

/// Two balls, and one to four points.
const FORMS: usize = 5;
const BUCKETS: usize = (OVERFLOW as usize + 1) * FORMS;
const BUCKET_BITS: u32 = BUCKETS.next_power_of_two().ilog2();
const UNWANTED: u32 = u32::MAX;
/// A section is a whole number of tiles of this many motions.
const TILE: usize = 16 * LANES;
/// A smaller section would have too many batches that are part empty.
const FEWEST_TILES: usize = 8;

/// Which kernel solves a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Balls,
    OnePoint,
    ManyPoints,
}

/// A section's manifolds of one colour, kernel and point count, in the order of their blocks.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub(super) form: Form,
    pub(super) points: usize,
    /// Among the batches of its form.
    pub(super) batches: Range<usize>,
    places: Range<usize>,
    /// Manifolds in a batch.
    width: usize,
}

/// A section's runs of one colour.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub(super) runs: Range<usize>,
    /// Roughly in rows solved. 0 keeps the stage on one thread.
    pub(super) work: usize,
}

/// Some bodies, and the manifolds whose first body is among them.
#[derive(Clone, Debug)]
pub(super) struct Section {
    pub(super) motions: Range<usize>,
    pub(super) stages: Range<usize>,
    pub(super) runs: Range<usize>,
}

#[derive(Default)]
pub(super) struct Schedule {
    pub(super) sections: Vec<Section>,
    pub(super) stages: Vec<Stage>,
    pub(super) runs: Vec<Run>,
    /// For each form.
    pub(super) batch_counts: [usize; 3],
    places: Vec<Place>,
    /// For each tile and bucket, how many manifolds; then, for a section's first tile, where the
    /// next goes in `places`.
    counts: Vec<[u32; BUCKETS]>,
    /// For each manifold, its first tile and its bucket.
    keys: Vec<u32>,
}

fn bucket(pair: &Pair) -> usize {
    usize::from(pair.colour) * FORMS + usize::from(pair.points) - usize::from(pair.both_balls)
}

impl Schedule {
    /// All in one section.
    pub(super) fn rebuild(
        &mut self,
        blocks: &[Block],
        motions: usize,
        wanted: impl Fn(&Pair) -> bool,
    ) {
        self.rebuild_tiled(blocks, wanted, (motions, motions), |_| [0, 0]);
    }

    /// In as many sections as the manifolds allow, which is most if the motions are in order of
    /// place.
    pub(super) fn rebuild_in_sections(
        &mut self,
        blocks: &[Block],
        (motion_of, motions): (&[u32], usize),
        wanted: impl Fn(&Pair) -> bool,
    ) {
        self.rebuild_tiled(blocks, wanted, (motions, TILE), |pair| {
            let [a, b] = [pair.a, pair.b].map(|slot| motion_of[slot as usize] as usize);
            // Every static body has motion 0, which nothing writes.
            let b = if b == 0 { a } else { b };
            [a.min(b) / TILE, a.max(b) / TILE]
        });
    }

    /// `tiles` gives the first and the last that a pair touches.
    #[inline(always)]
    fn rebuild_tiled(
        &mut self,
        blocks: &[Block],
        wanted: impl Fn(&Pair) -> bool,
        (motions, tile): (usize, usize),
        tiles: impl Fn(&Pair) -> [usize; 2],
    ) {
        let mut reaches = vec![0; motions.div_ceil(tile)];
        self.counts.clear();
        self.counts.resize(reaches.len(), [0; BUCKETS]);
        self.keys.clear();
        for block in blocks {
            self.keys.extend(block.near.iter().map(|pair| {
                if !wanted(pair) {
                    return UNWANTED;
                }
                let ([first, last], bucket) = (tiles(pair), bucket(pair));
                self.counts[first][bucket] += 1;
                reaches[first] = reaches[first].max(last + 1);
                (first << BUCKET_BITS | bucket) as u32
            }));
        }
        let firsts = self.cut(&reaches, motions, tile);
        let mut keys = self.keys.iter();
        for (index, block) in blocks.iter().enumerate() {
            for (row, &key) in
                (0..block.near.len()).zip(&mut keys).filter(|(_, key)| **key != UNWANTED)
            {
                let (tile, bucket) =
                    (key as usize >> BUCKET_BITS, key as usize % (1 << BUCKET_BITS));
                let next = &mut self.counts[firsts[tile]][bucket];
                self.places[*next as usize] = Place { block: index as u32, row: row as u32 };
                *next += 1;
            }
        }
    }

    /// Lays out the sections, given where the manifolds of each tile end. Returns, for each tile,
    /// the first of its section.
    fn cut(&mut self, reaches: &[usize], motions: usize, tile: usize) -> Vec<usize> {
        self.sections.clear();
        self.stages.clear();
        self.runs.clear();
        self.batch_counts = [0; 3];
        let (mut firsts, mut reach) = (Vec::with_capacity(reaches.len()), 0);
        while firsts.len() < reaches.len() {
            let first = firsts.len();
            let end = (first + FEWEST_TILES).max(reach).min(reaches.len());
            reach = reaches[first..end].iter().copied().fold(0, usize::max);
            firsts.resize(end, first);
            let (sum, rest) = self.counts[first..end].split_at_mut(1);
            for counts in rest {
                sum[0].iter_mut().zip(counts).for_each(|(sum, count)| *sum += *count);
            }
            self.add_section(first, first * tile..motions.min(end * tile));
        }
        self.places.resize(self.runs.last().map_or(0, |run| run.places.end), Place::default());
        firsts
    }

    fn add_section(&mut self, first_tile: usize, motions: Range<usize>) {
        let (stages, runs) = (self.stages.len(), self.runs.len());
        let mut total = self.runs.last().map_or(0, |run| run.places.end);
        for (colour, buckets) in self.counts[first_tile].chunks_mut(FORMS).enumerate() {
            let is_overflow = colour == usize::from(OVERFLOW);
            let width = if is_overflow { 1 } else { LANES };
            let (first_run, mut work) = (self.runs.len(), 0);
            for (points, next) in buckets.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
                let count = replace(next, total as u32) as usize;
                let form = [Form::Balls, Form::OnePoint, Form::ManyPoints][points.min(2)];
                let first = self.batch_counts[form as usize];
                let (batches, places) =
                    (first..first + count.div_ceil(width), total..total + count);
                (self.batch_counts[form as usize], total) = (batches.end, places.end);
                work += batches.len() * (points + 2);
                self.runs.push(Run { form, points: points.max(1), batches, places, width });
            }
            if work > 0 {
                let work = if is_overflow { 0 } else { work };
                self.stages.push(Stage { runs: first_run..self.runs.len(), work });
            }
        }
        let (stages, runs) = (stages..self.stages.len(), runs..self.runs.len());
        self.sections.push(Section { motions, stages, runs });
    }

    /// The manifolds that are due some batches after this one. They lie all over memory.
    #[inline(always)]
    pub(super) fn places_ahead(&self, run: &Run, batch: usize, ahead: usize) -> &[Place] {
        let first = run.places.start + (batch - run.batches.start + ahead) * run.width;
        self.places.get(first..first + LANES).unwrap_or_default()
    }

    /// The one to eight manifolds of a batch.
    #[inline(always)]
    pub(super) fn places(&self, run: &Run, batch: usize) -> &[Place] {
        let first = run.places.start + (batch - run.batches.start) * run.width;
        &self.places[first..run.places.end.min(first + run.width)]
    }
}
