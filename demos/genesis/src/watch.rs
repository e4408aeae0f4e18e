//! Tells when life has stopped being interesting.

use std::collections::VecDeque;

use windback::prelude::*;

/// The longest cycle that is noticed, in generations.
const LONGEST_CYCLE: usize = 16;
/// So many sites may differ in a repeat: enough for a lone glider, or a few deaths from old age.
const FLICKER: usize = 8;
/// How many generations in a row must be repeats.
const PATIENCE: u32 = 24;

#[derive(Reflect, Clone, Debug, Default)]
pub(crate) struct Watch {
    /// The last generations, with a bit for each site.
    seen: VecDeque<Vec<u64>>,
    repeats: u32,
}

impl Watch {
    /// Looks at which sites are alive in a new generation.
    pub(crate) fn see(&mut self, alive: &[bool]) {
        let word = |sites: &[bool]| sites.iter().fold(0, |word, &it| word << 1 | u64::from(it));
        let now: Vec<u64> = alive.chunks(64).map(word).collect();
        let population: usize = now.iter().map(|word| word.count_ones() as usize).sum();
        let is_repeat = self.seen.iter().any(|earlier| {
            let changes = earlier.iter().zip(&now).map(|(a, b)| (a ^ b).count_ones() as usize);
            changes.sum::<usize>() <= FLICKER + population / 10
        });
        self.repeats = if is_repeat { self.repeats + 1 } else { 0 };
        self.seen.push_front(now);
        self.seen.truncate(LONGEST_CYCLE);
    }

    pub(crate) fn is_stagnant(&self) -> bool {
        self.repeats >= PATIENCE
    }
}
