//! Turns the time that has passed into whole ticks.

use std::num::NonZeroU32;
use std::time::Duration;

/// How far a world has come. The simulation's counts ticks, and the presentation's drawn frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Time {
    /// How many steps have begun, so one during the first.
    pub steps: u64,
    /// The length of this step, in seconds.
    pub dt: f32,
    /// Seconds from the start to the end of this step.
    pub elapsed: f64,
}

const NANOS: u64 = 1_000_000_000;

/// A frame that takes longer than this, as after a pause in a debugger, counts as this long. Without
/// a bound, a game too slow for its tick rate would fall further behind in each frame.
pub(crate) const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// Counts in billionths of a tick, so that no rate drifts by rounding.
pub(crate) struct Clock {
    rate: NonZeroU32,
    owed: u64,
}

impl Clock {
    pub(crate) fn new(rate: NonZeroU32) -> Self {
        Self { rate, owed: 0 }
    }

    /// Seconds in a tick.
    pub(crate) fn step(&self) -> f64 {
        1.0 / f64::from(self.rate.get())
    }

    /// The ticks that are due, if they come `scale` times as fast as their length says: for each,
    /// how far into `elapsed` it ends, rounded up. A frame that is too long is squeezed evenly.
    pub(crate) fn advance(
        &mut self,
        elapsed: Duration,
        scale: f32,
    ) -> impl Iterator<Item = Duration> + use<> {
        const ONE: u128 = 1_000_000;
        let scale = (f64::from(scale) * ONE as f64).round() as u128;
        let passed = elapsed.min(LONGEST_FRAME).as_nanos() * u128::from(self.rate.get());
        let (before, gained) = (self.owed, (passed * scale / ONE) as u64);
        self.owed = (before + gained) % NANOS;
        (1..=(before + gained) / NANOS).map(move |tick| {
            let end = elapsed.as_nanos().saturating_mul((tick * NANOS - before).into());
            Duration::from_nanos(end.div_ceil(gained.into()).try_into().unwrap_or(u64::MAX))
        })
    }

    /// How much of the next tick has passed, from zero to one.
    pub(crate) fn blend(&self) -> f32 {
        (self.owed as f64 / NANOS as f64) as f32
    }

    /// The simulation's time during or after a tick.
    pub(crate) fn time(&self, steps: u64) -> Time {
        Time { steps, dt: self.step() as f32, elapsed: steps as f64 / f64::from(self.rate.get()) }
    }
}
