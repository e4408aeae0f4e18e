use kira::Frame;

/// How many frames the limiter sees ahead, and so holds the sound back.
pub(crate) const LOOK_AHEAD: usize = 64;
/// How long the gain stays down after a peak, in seconds: a cycle of the lowest note.
const HOLD: f32 = 0.03;
/// How fast it comes back then, a second.
const RELEASE: f32 = 2.0;

/// Turns the mix down just before it would pass full scale, so that it is never clipped.
pub(super) struct Limiter {
    line: [Frame; LOOK_AHEAD],
    cursor: usize,
    gain: f32,
    /// The most gain that every frame in the line can take.
    target: f32,
    /// How far the gain falls in a frame.
    slope: f32,
    hold: f32,
}

impl Default for Limiter {
    fn default() -> Self {
        let line = [Frame::ZERO; LOOK_AHEAD];
        Self { line, cursor: 0, gain: 1.0, target: 1.0, slope: 0.0, hold: 0.0 }
    }
}

impl Limiter {
    pub(super) fn process(&mut self, frames: &mut [Frame], dt: f32) {
        let reach = RELEASE * dt * LOOK_AHEAD as f32;
        for frame in frames {
            if !(frame.left + frame.right).is_finite() {
                *frame = Frame::ZERO;
            }
            let peak = frame.left.abs().max(frame.right.abs());
            if peak > 1.0 && peak * (self.target + reach) > 1.0 {
                self.hold = HOLD.max(dt * LOOK_AHEAD as f32);
                self.target = self.target.min(peak.recip());
                self.slope = self.slope.max((self.gain - self.target) / LOOK_AHEAD as f32);
            }
            if self.gain > self.target {
                // A slope that is lost in rounding would leave the gain down for good.
                self.gain = (self.gain - self.slope.max(f32::EPSILON)).max(self.target);
            } else if self.hold > 0.0 {
                (self.hold, self.slope) = (self.hold - dt, 0.0);
            } else {
                self.target = (self.target + RELEASE * dt).min(1.0);
                self.gain = self.target;
            }
            *frame = std::mem::replace(&mut self.line[self.cursor], *frame) * self.gain;
            self.cursor = (self.cursor + 1) % LOOK_AHEAD;
        }
    }
}
