//! The game's side of the mix.

mod buses;
mod voices;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use buses::NamedBus;

use crate::mix::{Desk, LOOK_AHEAD, MOST_VOICES};
use crate::output::Output;
use crate::sound::RATES;
use crate::{Bus, Listener};

/// Plays sounds on buses, to a device or into a buffer. No call waits for the device, and none is
/// needed in each frame.
pub struct Mixer {
    desk: Arc<Mutex<Desk>>,
    output: Output,
    rate: u32,
    /// In the order of the desk's.
    buses: Vec<NamedBus>,
    parameters: Parameters,
    voice_limit: usize,
    played: u64,
}

#[derive(Default)]
struct Parameters(BTreeMap<String, f32>);

impl Parameters {
    fn get(&self, name: &str) -> f32 {
        self.0.get(name).copied().unwrap_or(0.0)
    }
}

fn lock(desk: &Mutex<Desk>) -> MutexGuard<'_, Desk> {
    desk.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The desk, for a change that the audio thread is to take up.
fn edit(desk: &Mutex<Desk>) -> MutexGuard<'_, Desk> {
    let mut desk = lock(desk);
    desk.revision += 1;
    desk
}

impl Mixer {
    /// How many frames late a sound comes out, since the limiter looks ahead.
    pub const LATENCY: usize = LOOK_AHEAD;

    /// One that plays on the system's default device. If there is none, it logs one warning and is
    /// [silent](Self::silent).
    #[cfg(feature = "device")]
    pub fn open() -> Self {
        let desk = Arc::default();
        match Output::device(&desk) {
            Ok((output, rate)) => Self::new(desk, output, rate),
            Err(cause) => {
                tracing::warn!("no sound device can be opened, so there is no sound ({cause})");
                Self::silent()
            }
        }
    }

    /// One that mixes only when it is asked to [`render`](Self::render), at a rate from 1,000 to
    /// 384,000 Hz. The same calls give the same samples.
    pub fn offline(sample_rate: u32) -> Self {
        let (desk, rate) = (Arc::default(), sample_rate.clamp(*RATES.start(), *RATES.end()));
        let output = Output::buffer(rate, &desk);
        Self::new(desk, output, rate)
    }

    /// One that takes every call and plays nothing: no sound gets a voice.
    pub fn silent() -> Self {
        Self::new(Arc::default(), Output::Silent, 48_000)
    }

    fn new(desk: Arc<Mutex<Desk>>, output: Output, rate: u32) -> Self {
        let (buses, parameters) = Default::default();
        let mut mixer = Self { desk, output, rate, buses, parameters, voice_limit: 64, played: 0 };
        for name in Bus::STANDARD {
            // Each has the master as its parent, which is the first.
            _ = mixer.set_bus(name, &Bus::default());
        }
        mixer
    }

    /// Whether it has neither a device nor a buffer to play to.
    pub fn is_silent(&self) -> bool {
        matches!(self.output, Output::Silent)
    }

    /// Frames in a second. For a device, that is as it was when it was opened.
    pub fn sample_rate(&self) -> u32 {
        self.rate
    }

    /// Mixes the next frames of an [`offline`](Self::offline) mixer, as left and right. Any other
    /// gives silence.
    pub fn render(&mut self, frames: &mut [[f32; 2]]) {
        self.output.render(frames);
    }

    /// Sets how many sounds can play at once, up to 1,024; 64 at first. Those that play already go on.
    pub fn set_voice_limit(&mut self, limit: usize) {
        self.voice_limit = limit.min(MOST_VOICES / 2);
    }

    /// Sets where sounds with a place are heard from.
    pub fn set_listener(&mut self, listener: Listener) {
        if self.listener() != listener {
            edit(&self.desk).listener = listener;
        }
    }

    /// Where sounds with a place are heard from; at first the origin, facing -Z.
    pub fn listener(&self) -> Listener {
        lock(&self.desk).listener
    }

    /// Sets a number that layers, buses and filters can [follow](crate::Follow). One that is not
    /// finite is ignored.
    pub fn set_parameter(&mut self, name: &str, value: f32) {
        if value.is_finite() && value != self.parameter(name) {
            self.parameters.0.insert(name.to_owned(), value);
            self.move_layers();
            self.move_buses(name);
        }
    }

    /// A parameter's value, which is 0 until it is set.
    pub fn parameter(&self, name: &str) -> f32 {
        self.parameters.get(name)
    }
}

impl fmt::Debug for Mixer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mixer")
            .field("sample_rate", &self.rate)
            .field("voices", &self.voices())
            .finish_non_exhaustive()
    }
}
