//! The order of the solver's work: manifolds by colour, then by kernel, in batches of eight.

use std::ops::Range;

use super::wide::LANES;
use crate::contacts::{Block, OVERFLOW, Pair, Place};

/// Two balls, and one to four points.
const FORMS: usize = 5;
const COLOURS: usize = OVERFLOW as usize + 1;

/// Which kernel solves a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Balls,
    OnePoint,
    ManyPoints,
}

/// Manifolds of one colour, kernel and point count, in the order of their blocks.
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

/// The runs of one colour.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub(super) runs: Range<usize>,
    /// Roughly in rows solved. 0 keeps the stage on one thread.
    pub(super) work: usize,
}

#[derive(Default)]
pub(super) struct Schedule {
    pub(super) stages: Vec<Stage>,
    pub(super) runs: Vec<Run>,
    /// For each form.
    pub(super) batch_counts: [usize; 3],
    places: Vec<Place>,
}

impl Schedule {
    pub(super) fn rebuild(&mut self, blocks: &[Block], wanted: impl Fn(&Pair) -> bool) {
        let bucket = |pair: &Pair| {
            usize::from(pair.colour) * FORMS + usize::from(pair.points)
                - usize::from(pair.both_balls)
        };
        let mut next = [0usize; COLOURS * FORMS];
        for block in blocks {
            block.near.iter().filter(|pair| wanted(pair)).for_each(|pair| next[bucket(pair)] += 1);
        }

        self.stages.clear();
        self.runs.clear();
        self.batch_counts = [0; 3];
        let mut total = 0;
        for (colour, buckets) in next.chunks_mut(FORMS).enumerate() {
            let is_overflow = colour == usize::from(OVERFLOW);
            let width = if is_overflow { 1 } else { LANES };
            let (first_run, mut work) = (self.runs.len(), 0);
            for (points, next) in buckets.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
                let count = std::mem::replace(next, total);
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

        self.places.resize(total, Place::default());
        for (index, block) in blocks.iter().enumerate() {
            for (row, pair) in block.near.iter().enumerate().filter(|(_, pair)| wanted(pair)) {
                let next = &mut next[bucket(pair)];
                self.places[*next] = Place { block: index as u32, row: row as u32 };
                *next += 1;
            }
        }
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
