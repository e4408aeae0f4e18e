//! A tape to add notes to, and the voices that play them.

use std::f32::consts::TAU;

use windback_math::{Rng, scalar};

pub(super) const RATE: u32 = 44_100;

/// Interleaved samples. What runs over the end of a tape comes in again at its start, so a loop has
/// no seam.
pub(crate) struct Tape {
    pub(super) channels: usize,
    pub(super) samples: Vec<f32>,
}

fn frames(seconds: f32) -> usize {
    (seconds * RATE as f32).round() as usize
}

impl Tape {
    pub(super) fn new(channels: usize, seconds: f32) -> Self {
        Self { channels, samples: vec![0.0; frames(seconds) * channels] }
    }

    /// Adds a note that is a function of the seconds since its start. It is eased in and out over
    /// the two times of `ends`, and so never clicks.
    pub(super) fn add(
        &mut self,
        (start, length): (f32, f32),
        ends: (f32, f32),
        pan: f32,
        mut note: impl FnMut(f32) -> f32,
    ) {
        let sides = [(1.0 - pan).sqrt(), (1.0 + pan).sqrt()];
        let (first, count) = (frames(start) * self.channels, self.samples.len());
        for frame in 0..frames(length) {
            let time = frame as f32 / RATE as f32;
            let sample = note(time) * ease(time / ends.0) * ease((length - time) / ends.1);
            for (channel, side) in sides.iter().enumerate().take(self.channels) {
                self.samples[(first + frame * self.channels + channel) % count] += sample * side;
            }
        }
    }

    /// Scales it to this peak.
    pub(super) fn peaking_at(mut self, peak: f32) -> Self {
        let gain = peak / self.samples.iter().fold(0.0, |most, it| it.abs().max(most));
        self.samples.iter_mut().for_each(|sample| *sample *= gain);
        self
    }

    /// With 16 bits a sample.
    pub(super) fn to_wav(&self) -> Vec<u8> {
        let (channels, length) = (self.channels as u32, 2 * self.samples.len() as u32);
        let fields = [
            (&b"RIFF"[..], 36 + length),
            (b"WAVEfmt ", 16),
            (b"", 1 | channels << 16),
            (b"", RATE),
            (b"", RATE * 2 * channels),
            (b"", (2 * channels) | 16 << 16),
            (b"data", length),
        ];
        let header =
            fields.iter().flat_map(|(mark, value)| [mark, &value.to_le_bytes()[..]].concat());
        let samples = self.samples.iter().map(|sample| (sample * 32767.0).round() as i16);
        header.chain(samples.flat_map(i16::to_le_bytes)).collect()
    }
}

fn ease(share: f32) -> f32 {
    let share = share.min(1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The frequency of a MIDI note, where 69 is the A of 440 Hz.
pub(super) fn hertz(note: i32) -> f32 {
    440.0 * scalar::exp2((note - 69) as f32 / 12.0)
}

pub(super) fn sine(cycles: f32) -> f32 {
    scalar::sin(cycles.fract() * TAU)
}

/// What is left after `time` of something that falls to 37% in `life`.
pub(super) fn decay(time: f32, life: f32) -> f32 {
    scalar::exp(-time / life)
}

/// A struck bar, whose overtones die first.
pub(super) fn bell(hertz: f32, life: f32, time: f32) -> f32 {
    let partial =
        |(ratio, level): (f32, f32)| level * sine(hertz * ratio * time) * decay(time, life / ratio);
    [(1.0, 1.0), (2.0, 0.3), (4.01, 0.12)].map(partial).iter().sum()
}

/// A plucked string with this many harmonics.
pub(super) fn pluck(hertz: f32, harmonics: u8, life: f32, time: f32) -> f32 {
    let harmonic = |n: f32| sine(hertz * n * time) * decay(time, life / n.sqrt()) / n;
    (1..=harmonics).map(f32::from).map(harmonic).sum()
}

/// The cycles that a tone has made, whose frequency falls from `from` toward `to`.
pub(super) fn glide(from: f32, to: f32, life: f32, time: f32) -> f32 {
    to * time + (from - to) * life * (1.0 - decay(time, life))
}

/// Noise between two frequencies, roughly.
pub(super) fn noise(seed: u64, low: f32, high: f32) -> impl FnMut() -> f32 {
    let (mut rng, mut stages) = (Rng::new(seed), [0.0; 3]);
    let [low, high] = [low, high].map(|hertz| 1.0 - scalar::exp(-TAU * hertz / RATE as f32));
    move || {
        stages[0] += (rng.range(-1.0..1.0) - stages[0]) * high;
        stages[1] += (stages[0] - stages[1]) * high;
        stages[2] += (stages[1] - stages[2]) * low;
        stages[1] - stages[2]
    }
}
