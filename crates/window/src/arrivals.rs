//! Works out when events happened, since winit does not say.

use std::mem::take;
use std::time::Duration;

use windback_input::RawEvent;

/// An event that comes within this of the frame's end, or of the event before it, was waiting.
const BACK_TO_BACK: Duration = Duration::from_millis(1);

/// Gives a time to each event that came between two frames. All times count from the start of the
/// earlier frame.
///
/// An event that comes while the loop is idle happened just then. Those that were kept waiting by
/// a frame all come as it ends: only their order is known, so they are spread evenly over it.
#[derive(Debug, Default)]
pub struct Arrivals {
    waiting: Vec<RawEvent>,
    busy_until: Duration,
    prompt: Vec<(RawEvent, Duration)>,
}

impl Arrivals {
    /// Notes that the frame has ended, and events can come again.
    pub fn frame_ended(&mut self, now: Duration) {
        self.busy_until = now;
    }

    /// Notes an event that has just come.
    pub fn push(&mut self, event: RawEvent, now: Duration) {
        if self.prompt.is_empty() && now.saturating_sub(self.busy_until) < BACK_TO_BACK {
            self.busy_until = now;
            self.waiting.push(event);
        } else {
            self.prompt.push((event, now));
        }
    }

    /// The events in order, each with its time. No guess is later than `latest`, so that a guess
    /// need not make an event miss the ticks of the coming frame.
    pub fn take(&mut self, latest: Duration) -> impl Iterator<Item = (RawEvent, Duration)> + use<> {
        let Self { waiting, busy_until, prompt } = take(self);
        let half_gap = busy_until.min(latest) / (2 * waiting.len().max(1) as u32);
        let times = (1..).step_by(2).map(move |halves: u32| half_gap * halves);
        waiting.into_iter().zip(times).chain(prompt)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn times(frame: u64, arrivals: &[u64], latest: u64) -> Vec<u128> {
        let mut it = Arrivals::default();
        it.frame_ended(Duration::from_millis(frame));
        arrivals.iter().for_each(|&at| it.push(RawEvent::CursorLeft, Duration::from_millis(at)));
        it.take(Duration::from_millis(latest)).map(|(_, at)| at.as_millis()).collect()
    }

    #[test]
    fn events_that_waited_are_spread_and_those_that_did_not_keep_their_times() {
        assert_eq!(times(48, &[48; 4], 100), [6, 18, 30, 42]);
        assert_eq!(times(48, &[48; 4], 32), [4, 12, 20, 28]);
        assert_eq!(times(8, &[8, 21, 21, 45], 32), [4, 21, 21, 45]);
    }
}
