use windback_math::Vec3;

use crate::setters::setters;
use crate::{Bus, Falloff};

slotmap::new_key_type! {
    /// One playing of a sound. Once that has ended, calls with it do nothing.
    pub struct Voice;
}

/// How a sound is to be [played](crate::Mixer::play).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play<'a> {
    /// The name of its bus; [`Bus::EFFECTS`] by default.
    pub bus: &'a str,
    /// What its amplitude is multiplied by, from 0 to 16.
    pub volume: f32,
    /// How fast it plays, from 1/16 to 16. At 2 it is an octave higher.
    pub pitch: f32,
    /// From -1 for the left to 1 for the right. The two gains are `√(1 - pan)` and `√(1 + pan)`.
    pub pan: f32,
    /// Where it is, and how it fades from there. A sound with a place is made mono, and its own
    /// pan is added to that of the place.
    pub place: Option<(Vec3, Falloff)>,
    /// Whether it goes round between its [loop points](crate::Sound::with_loop) until it is stopped.
    pub looping: bool,
    /// How long it takes to come in, in seconds.
    pub fade_in: f32,
    /// How many seconds into the sound it begins.
    pub start: f64,
    /// When voices run out, a sound never takes the voice of one with a higher priority.
    pub priority: i32,
}

impl Default for Play<'_> {
    fn default() -> Self {
        Self::on(Bus::EFFECTS)
    }
}

impl<'a> Play<'a> {
    /// Once, as it is, on this bus.
    pub fn on(bus: &'a str) -> Self {
        Self {
            bus,
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            place: None,
            looping: false,
            fade_in: 0.0,
            start: 0.0,
            priority: 0,
        }
    }

    /// Looping on [`Bus::MUSIC`], with the highest priority.
    pub fn music() -> Self {
        Self { looping: true, priority: i32::MAX, ..Self::on(Bus::MUSIC) }
    }

    /// Sets [`place`](Self::place).
    #[must_use]
    pub fn at(self, position: Vec3, falloff: Falloff) -> Self {
        Self { place: Some((position, falloff)), ..self }
    }

    setters! {
        with_volume => volume: f32,
        with_pitch => pitch: f32,
        with_pan => pan: f32,
        with_looping => looping: bool,
        with_fade_in => fade_in: f32,
        with_start => start: f64,
        with_priority => priority: i32,
    }
}
