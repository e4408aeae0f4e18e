//! One bus as it plays.

use std::mem::{replace, swap, take};

use kira::Frame;
use kira::info::Info;

use super::ramp::{GLIDE, Goal, Ramp};
use super::{BLOCK, BusStrip, Rack};

pub(super) struct Channel {
    pub(super) parent: usize,
    pub(super) gain: Ramp,
    pub(super) sum: [Frame; BLOCK],
    pub(super) has_input: bool,
    rack: Rack,
    /// The effects that it had before, and how much of them is still heard.
    earlier: Rack,
    earlier_share: Ramp,
    /// Whether nothing went through it in the last block.
    is_idle: bool,
}

impl Channel {
    pub(super) fn new(gain: f32) -> Self {
        Self {
            parent: 0,
            gain: Ramp::at(gain),
            sum: [Frame::ZERO; BLOCK],
            has_input: false,
            rack: Rack::default(),
            earlier: Rack::default(),
            earlier_share: Ramp::at(0.0),
            is_idle: true,
        }
    }

    pub(super) fn follow(&mut self, strip: &mut BusStrip) {
        self.parent = strip.parent;
        // Else a sound that starts as its bus is muted would be heard for a moment.
        if self.is_idle && strip.gain.is_prompt() {
            self.gain = Ramp::at(strip.gain.value);
        }
        self.gain.aim(strip.gain);
        // A change of effects waits for the one before it to end.
        if self.earlier_share.value() == 0.0 && take(&mut strip.is_rack_new) {
            swap(&mut self.earlier, &mut strip.rack);
            swap(&mut self.earlier, &mut self.rack);
            self.earlier_share = Ramp::at(f32::from(!self.is_idle));
            self.earlier_share.aim(Goal::in_seconds(0.0, GLIDE));
        }
        if !strip.is_rack_new {
            self.rack.stay_awake(take(&mut strip.sweep_seconds));
        }
    }

    /// Runs this many frames of the sum through the effects, and takes the result if there is any.
    pub(super) fn process(
        &mut self,
        length: usize,
        dt: f64,
        info: &Info,
    ) -> Option<[Frame; BLOCK]> {
        let has_input = take(&mut self.has_input);
        let (mut share, end) = self.earlier_share.advance(dt as f32 * length as f32);
        let earlier = (share > 0.0).then_some(self.sum);
        let mut is_heard = self.rack.process(&mut self.sum[..length], has_input, dt, info);
        if let Some(mut earlier) = earlier {
            is_heard |= self.earlier.process(&mut earlier[..length], has_input, dt, info);
            let step = (end - share) / length as f32;
            for (frame, earlier) in self.sum[..length].iter_mut().zip(earlier) {
                share += step;
                *frame += (earlier - *frame) * share;
            }
        }
        self.is_idle = !is_heard;
        is_heard.then(|| replace(&mut self.sum, [Frame::ZERO; BLOCK]))
    }
}
