//! What runs on the audio thread.
//!
//! The game's thread writes what it wants on a [`Desk`]. That is state and not a queue, so nothing
//! piles up if the device stalls. The audio thread reads it before each block unless it is locked
//! just then, and so never waits. It hands back what it has finished with, and so never frees.

mod channel;
mod desk;
mod limiter;
mod playback;
mod rack;
mod ramp;

use std::sync::{Arc, Mutex};

use channel::Channel;
pub(crate) use desk::{BusStrip, Controls, Desk, VoiceStrip};
use kira::Frame;
use kira::info::Info;
pub(crate) use limiter::LOOK_AHEAD;
use limiter::Limiter;
pub(crate) use playback::Playback;
pub(crate) use rack::{Rack, Sweep};
pub(crate) use ramp::{GLIDE, Goal};

use crate::Voice;

/// The most frames that are mixed at once.
pub(crate) const BLOCK: usize = 128;
pub(crate) const MOST_BUSES: usize = 64;
/// With those that are fading out.
pub(crate) const MOST_VOICES: usize = 2048;

/// The whole mix, which to kira is one sound. Its tracks cannot change their effects or their
/// parents while sounds play on them, and hot reload does both.
pub(crate) struct Graph {
    desk: Arc<Mutex<Desk>>,
    revision: u64,
    voices: Vec<(Voice, Box<Playback>)>,
    buses: Vec<Channel>,
    /// Of the buses, with each before its parent.
    order: Vec<usize>,
    limiter: Limiter,
}

impl Graph {
    pub(crate) fn new(desk: Arc<Mutex<Desk>>) -> Self {
        Self {
            desk,
            revision: 0,
            voices: Vec::with_capacity(MOST_VOICES),
            buses: Vec::with_capacity(MOST_BUSES),
            order: Vec::with_capacity(MOST_BUSES),
            limiter: Limiter::default(),
        }
    }

    fn read_desk(&mut self) {
        let Ok(mut desk) = self.desk.try_lock() else { return };
        let desk = &mut *desk;
        let new = &desk.buses[self.buses.len()..];
        self.buses.extend(new.iter().map(|strip| Channel::new(strip.gain.value)));
        self.buses.iter_mut().zip(&mut desk.buses).for_each(|(bus, strip)| bus.follow(strip));
        if std::mem::replace(&mut self.revision, desk.revision) != desk.revision {
            self.order.clone_from(&desk.order);
            for (voice, strip) in desk.voices.iter_mut().filter(|(_, it)| !it.has_ended) {
                self.voices.extend(strip.playback.take().map(|playback| (voice, playback)));
            }
            for (voice, playback) in &mut self.voices {
                playback.follow(&desk.voices[*voice].controls, &desk.listener);
            }
        }
        for (voice, playback) in &self.voices {
            desk.voices[*voice].seconds = playback.seconds();
        }
        for (voice, playback) in self.voices.extract_if(.., |(_, it)| it.has_ended()) {
            let strip = &mut desk.voices[voice];
            (strip.playback, strip.has_ended) = (Some(playback), true);
        }
    }
}

impl kira::sound::Sound for Graph {
    fn process(&mut self, out: &mut [Frame], dt: f64, info: &Info) {
        self.read_desk();
        let length = out.len();
        for (_, playback) in &mut self.voices {
            let bus = &mut self.buses[playback.bus];
            bus.has_input |= playback.add_to(&mut bus.sum[..length], dt);
        }
        out.fill(Frame::ZERO);
        for &index in &self.order {
            let bus = &mut self.buses[index];
            let (mut gain, end) = bus.gain.advance(dt as f32 * length as f32);
            let Some(sum) = bus.process(length, dt, info) else { continue };
            let parent = bus.parent;
            let target = if index == 0 {
                &mut *out
            } else {
                self.buses[parent].has_input = true;
                &mut self.buses[parent].sum[..length]
            };
            let step = (end - gain) / length as f32;
            for (target, frame) in target.iter_mut().zip(sum) {
                gain += step;
                *target += frame * gain;
            }
        }
        self.limiter.process(out, dt as f32);
    }

    fn finished(&self) -> bool {
        false
    }
}
