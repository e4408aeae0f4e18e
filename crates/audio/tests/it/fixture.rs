use std::f32::consts::TAU;

use windback_audio::{Mixer, Play, Sound, Voice};
use windback_math::scalar;

pub(crate) const RATE: u32 = 8000;

/// A second at 44.1 kHz, from `cargo xtask assets`. The left is `0.5 sin(2π (200 t + 400 t²))`, and
/// the right `0.25 sin(2π 441 t)`.
pub(crate) const SWEEP: &[u8] = include_bytes!("sweep.ogg");

pub(crate) fn sine(cycles: f32) -> f32 {
    scalar::sin(cycles.fract() * TAU)
}

/// A mono second, as a function of time.
pub(crate) fn sound(sample: impl Fn(f32) -> f32) -> Sound {
    let samples = (0..RATE).map(|frame| sample(frame as f32 / RATE as f32)).collect();
    Sound::from_samples("test", RATE, 1, samples).unwrap()
}

pub(crate) fn steady(level: f32) -> Sound {
    sound(|_| level)
}

pub(crate) fn tone(hertz: f32, level: f32) -> Sound {
    sound(|time| level * sine(hertz * time))
}

pub(crate) fn mixer() -> Mixer {
    Mixer::offline(RATE)
}

pub(crate) fn looped() -> Play<'static> {
    Play::default().with_looping(true)
}

pub(crate) fn play(mixer: &mut Mixer, sound: &Sound, play: Play<'_>) -> Voice {
    mixer.play(sound, play).unwrap().unwrap()
}

pub(crate) fn render(mixer: &mut Mixer, seconds: f32) -> Vec<[f32; 2]> {
    let mut mix = vec![[f32::NAN; 2]; (seconds * mixer.sample_rate() as f32).round() as usize];
    mixer.render(&mut mix);
    mix
}

/// The left of the next `seconds`, less the latency.
pub(crate) fn left(mixer: &mut Mixer, seconds: f32) -> Vec<f32> {
    render(mixer, seconds)[Mixer::LATENCY..].iter().map(|it| it[0]).collect()
}

/// The last frame of the next tenth of a second.
pub(crate) fn settled(mixer: &mut Mixer) -> [f32; 2] {
    *render(mixer, 0.1).last().unwrap()
}

/// The amplitude of one frequency in the last quarter of a second.
pub(crate) fn amplitude(samples: &[f32], hertz: f32) -> f32 {
    let samples = &samples[samples.len() - RATE as usize / 4..];
    let part = |phase: f32| {
        let wave = |frame: usize| sine(hertz * frame as f32 / RATE as f32 + phase);
        samples.iter().enumerate().map(|(frame, it)| it * wave(frame)).sum::<f32>()
    };
    2.0 * scalar::hypot(part(0.0), part(0.25)) / samples.len() as f32
}

#[track_caller]
pub(crate) fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{found:?} is not {expected:?}");
}
