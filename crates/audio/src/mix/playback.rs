//! One sound as it plays.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use kira::{Frame, interpolate_frame};
use windback_math::scalar;

use super::ramp::{GLIDE, Goal, Ramp};
use super::{BLOCK, Controls};
use crate::sound::Reader;
use crate::{Listener, Play, Sound};

pub(crate) struct Playback {
    pub(super) bus: usize,
    layers: Vec<Layer>,
    /// In frames of the sound, counting each time round its loop. The layers share it, which is
    /// what keeps them in step.
    position: f64,
    frames: usize,
    rate: f64,
    loop_range: Option<Range<usize>>,
    pitch: f64,
    is_mono: bool,
    is_stopping: bool,
    /// Until its first block, it takes its controls at once.
    is_new: bool,
    volume: Ramp,
    fade: Ramp,
    /// To 0 in a pause.
    gate: Ramp,
    sides: [Ramp; 2],
}

struct Layer {
    reader: Reader,
    gain: Ramp,
    /// The frames around the position, from one before it to two after.
    window: [Frame; 4],
    /// The position of the frame after those.
    next: i64,
}

impl Playback {
    pub(crate) fn new(sound: &Sound, play: &Play<'_>, bus: usize) -> Self {
        let layers = sound.layers.iter().map(|it| Layer {
            reader: Reader::new(&it.recording),
            gain: Ramp::at(1.0),
            window: [Frame::ZERO; 4],
            next: 0,
        });
        let rate = f64::from(sound.sample_rate());
        // Beyond this, a position has no room for its fraction.
        let position = ((play.start * rate).round() as u64).min(1 << 40) as f64;
        Self {
            bus,
            layers: layers.collect(),
            position,
            frames: sound.frames(),
            rate,
            loop_range: play.looping.then(|| sound.loop_range.clone()),
            pitch: 1.0,
            is_mono: false,
            is_stopping: false,
            is_new: true,
            volume: Ramp::at(1.0),
            fade: Ramp::at(if play.fade_in > 0.0 || position > 0.0 { 0.0 } else { 1.0 }),
            gate: Ramp::at(1.0),
            sides: [Ramp::at(1.0); 2],
        }
    }

    pub(super) fn follow(&mut self, controls: &Controls, listener: &Listener) {
        let is_new = self.is_new;
        let aim = |ramp: &mut Ramp, goal: Goal| {
            if is_new { *ramp = Ramp::at(goal.value) } else { ramp.aim(goal) }
        };
        let (gain, pan) = controls.heard_by(listener);
        aim(&mut self.sides[0], Goal::in_seconds(gain * (1.0 - pan).sqrt(), GLIDE));
        aim(&mut self.sides[1], Goal::in_seconds(gain * (1.0 + pan).sqrt(), GLIDE));
        aim(&mut self.gate, Goal::in_seconds(f32::from(!controls.is_paused), GLIDE));
        self.layers.iter_mut().zip(controls.layers).for_each(|(it, goal)| aim(&mut it.gain, goal));
        self.volume.aim(controls.volume);
        self.fade.aim(controls.fade);
        self.pitch = controls.pitch.into();
        self.is_mono = controls.place.is_some();
        self.is_stopping = controls.fade.value == 0.0;
    }

    /// Sets the volume that it starts from.
    pub(crate) fn with_volume(self, volume: f32) -> Self {
        Self { volume: Ramp::at(volume), ..self }
    }

    /// How far it is into its sound.
    pub(crate) fn seconds(&self) -> f64 {
        let frame = wrap(self.position as usize, self.loop_range.as_ref()).min(self.frames);
        frame as f64 / self.rate
    }

    pub(super) fn has_ended(&self) -> bool {
        let is_through = self.loop_range.is_none() && self.position >= (self.frames + 1) as f64;
        is_through || (self.is_stopping && self.fade.value() * self.gate.value() == 0.0)
    }

    /// Returns whether it could be heard. What cannot be is not decoded, but keeps its time.
    pub(super) fn add_to(&mut self, out: &mut [Frame], dt: f64) -> bool {
        self.is_new = false;
        let (length, seconds) = (out.len(), (dt * out.len() as f64) as f32);
        let gate = self.gate.advance(seconds);
        if gate == (0.0, 0.0) {
            return false;
        }
        let (volume, fade) = (self.volume.advance(seconds), self.fade.advance(seconds));
        let [left, right] = self.sides.each_mut().map(|side| side.advance(seconds));
        // Two fades of this shape that cross keep the power level.
        let shape = |fade: f32| if fade < 1.0 { scalar::sin(fade * FRAC_PI_2) } else { 1.0 };
        let mut gain = Frame::new(left.0, right.0) * (volume.0 * gate.0 * shape(fade.0));
        let end = Frame::new(left.1, right.1) * (volume.1 * gate.1 * shape(fade.1));

        // `dt` is a rounded reciprocal, and a sound at the mixer's own rate must step by exactly 1.
        let step = self.pitch * self.rate / dt.recip().round();
        let (mut sum, mut is_heard) = ([Frame::ZERO; BLOCK], false);
        for layer in &mut self.layers {
            let level = layer.gain.advance(seconds);
            if level != (0.0, 0.0) && (gain, end) != (Frame::ZERO, Frame::ZERO) {
                let looped = self.loop_range.as_ref();
                layer.add_to(&mut sum[..length], level, self.position, step, looped);
                is_heard = true;
            }
        }
        self.position += step * length as f64;
        if is_heard {
            let change = (end - gain) / length as f32;
            for (out, frame) in out.iter_mut().zip(sum) {
                let frame = if self.is_mono { frame.as_mono() } else { frame };
                gain += change;
                *out += Frame::new(frame.left * gain.left, frame.right * gain.right);
            }
        }
        is_heard
    }
}

impl Layer {
    fn add_to(
        &mut self,
        out: &mut [Frame],
        (mut gain, end): (f32, f32),
        start: f64,
        step: f64,
        loop_range: Option<&Range<usize>>,
    ) {
        let change = (end - gain) / out.len() as f32;
        for (index, out) in out.iter_mut().enumerate() {
            let position = start + step * index as f64;
            let whole = position as i64;
            self.next = self.next.max(whole - 1);
            while self.next < whole + 3 {
                let [_, a, b, c] = self.window;
                let new = self.reader.frame(wrap(self.next as usize, loop_range));
                (self.window, self.next) = ([a, b, c, new], self.next + 1);
            }
            let [a, b, c, d] = self.window;
            gain += change;
            *out += interpolate_frame(a, b, c, d, (position - whole as f64) as f32) * gain;
        }
    }
}

/// The frame of the sound at a position.
#[inline]
fn wrap(position: usize, loop_range: Option<&Range<usize>>) -> usize {
    match loop_range {
        Some(range) if position >= range.end => {
            range.start + (position - range.start) % range.len()
        }
        _ => position,
    }
}
