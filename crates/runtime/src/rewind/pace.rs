//! Decides whether a world is worth capturing at every step. No result depends on the answer.

use std::time::Duration;

/// A first step back that takes longer than this drops a frame.
const NOTICED: Duration = Duration::from_millis(10);
/// Capturing every step may add one part in this many to a step.
const AFFORDABLE: u32 = 6;

/// What a world's steps and captures have lately taken.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    pub(super) step: Estimate,
    pub(super) capture: Estimate,
}

impl Pace {
    /// Otherwise the first step back repeats as many as `spacing` steps.
    pub(super) fn should_capture_each(self, spacing: u64) -> bool {
        self.step.0.zip(self.capture.0).is_some_and(|(step, capture)| {
            step * spacing as u32 > NOTICED && capture * AFFORDABLE < step
        })
    }
}

/// Falls at once and rises slowly, since a busy machine only ever adds time.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate(Option<Duration>);

impl Estimate {
    pub(super) fn note(&mut self, took: Duration) {
        self.0 = Some(self.0.map_or(took, |so_far| took.min(so_far + so_far / 8 + took / 256)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn captures_each(step: u64, capture: u64) -> bool {
        let mut pace = Pace::default();
        for stall in [0, 0, 20_000] {
            pace.step.note(Duration::from_micros(step + stall));
            pace.capture.note(Duration::from_micros(capture + stall));
        }
        pace.should_capture_each(24)
    }

    #[test]
    fn only_slow_steps_that_are_cheap_to_capture_are_all_captured() {
        assert!(captures_each(5000, 300));
        assert!(!captures_each(5000, 2000));
        assert!(!captures_each(100, 1));
    }
}
