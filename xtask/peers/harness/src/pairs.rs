use std::hint::black_box;
use std::time::Instant;

use crate::Row;

/// The fewest pairs that a row may rest on.
pub const MIN_PAIRS: usize = 15;

/// Times one call. What it returns is kept from the optimiser, and dropped after the clock stops.
pub fn seconds<R>(work: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    let result = black_box(work());
    let elapsed = start.elapsed();
    drop(result);
    elapsed.as_secs_f64()
}

/// Costs of the two sides, taken close together in time.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    ours: Vec<f64>,
    baseline: Vec<f64>,
}

impl Pairs {
    /// No pairs yet: [`push`](Self::push) one for each step of a long scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one pair of costs.
    pub fn push(&mut self, ours: f64, baseline: f64) {
        self.ours.push(ours);
        self.baseline.push(baseline);
    }

    /// Takes `count` pairs after a warm-up. Each closure runs one sample and returns its cost.
    pub fn sample(
        count: usize,
        mut ours: impl FnMut() -> f64,
        mut baseline: impl FnMut() -> f64,
    ) -> Self {
        Self::sample_each(count, &mut ours, &mut [&mut baseline]).remove(0)
    }

    /// Like [`sample`](Self::sample) with several peers, giving the pairs against each.
    ///
    /// The order goes through every rotation, forwards and backwards, so that no side always
    /// inherits the same neighbour's cache and heap.
    pub fn sample_each(
        count: usize,
        ours: &mut dyn FnMut() -> f64,
        peers: &mut [&mut dyn FnMut() -> f64],
    ) -> Vec<Self> {
        const WARM_UP: usize = 2;
        let sides = peers.len() + 1;
        let mut all = vec![Self::new(); peers.len()];
        let mut costs = vec![0.0; sides];
        for round in 0..WARM_UP + count {
            let backwards = sides > 2 && (round / sides) % 2 == 1;
            for turn in 0..sides {
                let side = (round + if backwards { sides - turn } else { turn }) % sides;
                costs[side] = if side == 0 { ours() } else { peers[side - 1]() };
            }
            if round >= WARM_UP {
                for (pairs, &cost) in all.iter_mut().zip(&costs[1..]) {
                    pairs.push(costs[0], cost);
                }
            }
        }
        all
    }

    /// Multiplies every cost by `factor`, to change the unit.
    #[must_use]
    pub fn scaled(mut self, factor: f64) -> Self {
        self.ours.iter_mut().chain(&mut self.baseline).for_each(|cost| *cost *= factor);
        self
    }

    /// Each side's median, with the median and quartiles of the pairs' ratios.
    ///
    /// # Panics
    /// With fewer than [`MIN_PAIRS`] pairs.
    pub fn row(&self, case: &str, unit: &str) -> Row {
        let count = self.ours.len();
        assert!(count >= MIN_PAIRS, "\"{case}\" has {count} pairs of the {MIN_PAIRS} it needs");
        let ratios: Vec<f64> = self.ours.iter().zip(&self.baseline).map(|(a, b)| a / b).collect();
        let mut row = Row::new(case, median(&self.ours), median(&self.baseline), unit);
        row.ratio = median(&ratios);
        row.spread = Some((quantile(&ratios, 0.25), quantile(&ratios, 0.75)));
        row
    }
}

/// The middle value, or the mean of the middle two.
///
/// # Panics
/// If there are no values.
pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

/// The average that suits ratios: 0.5 and 2 give 1.
pub fn geometric_mean(values: &[f64]) -> f64 {
    #[expect(clippy::disallowed_methods, reason = "a report need not be the same bits everywhere")]
    values.iter().product::<f64>().powf(1.0 / values.len() as f64)
}

fn quantile(values: &[f64], fraction: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = fraction * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn the_ratio_ignores_noise_that_hits_both_sides_and_a_lone_outlier() {
        let mut pairs = Pairs::new();
        for load in 1..=15 {
            pairs.push(f64::from(load), f64::from(load) * 4.0);
        }
        pairs.push(1000.0, 1.0);
        let row = pairs.row("case", "ms");
        assert_eq!((row.ratio, row.spread), (0.25, Some((0.25, 0.25))));
    }

    #[test]
    fn the_sides_take_turns_at_going_first() {
        let order = RefCell::new(String::new());
        let side = |name| {
            order.borrow_mut().push(name);
            1.0
        };
        Pairs::sample(2, || side('a'), || side('b'));
        assert_eq!(*order.borrow(), "abbaabba");
    }

    #[test]
    #[should_panic(expected = "3 pairs of the 15")]
    fn too_few_pairs_are_refused() {
        Pairs::sample(3, || 1.0, || 1.0).row("case", "ms");
    }
}
