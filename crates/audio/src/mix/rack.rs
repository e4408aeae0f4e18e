//! A bus's effects, which are kira's.

use std::time::Duration;

use kira::effect::EffectBuilder;
use kira::effect::compressor::CompressorBuilder;
use kira::effect::delay::DelayBuilder;
use kira::effect::distortion::{DistortionBuilder, DistortionKind};
use kira::effect::eq_filter::{EqFilterBuilder, EqFilterKind};
use kira::effect::filter::{FilterBuilder, FilterHandle, FilterMode};
use kira::effect::reverb::ReverbBuilder;
use kira::info::Info;
use kira::{Decibels, Frame, Mix, Tween};
use windback_math::scalar;

use super::BLOCK;
use crate::setters::within;
use crate::{Effect, Follow};

/// In seconds.
const LONGEST_DELAY: f32 = 2.0;
/// 120 dB below full scale.
const INAUDIBLE: f32 = 1e-6;
/// How many of its release times a compressor takes to be within 0.01 dB of letting go.
const RELEASES: f32 = 9.0;

#[derive(Default)]
pub(crate) struct Rack {
    effects: Vec<Box<dyn kira::effect::Effect>>,
    rate: u32,
    /// How long its effects may be silent and still hold an echo or a compression, in seconds.
    memory: f32,
    /// How much of that is left.
    awake: f32,
}

/// The means to move a filter that follows a parameter.
pub(crate) struct Sweep {
    pub(crate) follow: Follow,
    filter: FilterHandle,
    rate: u32,
}

impl Sweep {
    /// Returns how many seconds the filter will take.
    pub(crate) fn set(&mut self, parameter: f32) -> f32 {
        let tween = Tween { duration: duration(self.follow.seconds), ..Tween::default() };
        self.filter.set_cutoff(hertz(self.follow.at(parameter), self.rate), tween);
        tween.duration.as_secs_f32()
    }
}

/// A filter at half the sample rate is not stable.
fn hertz(value: f32, rate: u32) -> f64 {
    within(value, 10.0, 0.45 * rate as f32).into()
}

fn duration(seconds: f32) -> Duration {
    Duration::from_secs_f32(within(seconds, 1e-4, 3600.0))
}

fn decibels(amplitude: f32) -> Decibels {
    Decibels(20.0 * scalar::log10(amplitude))
}

impl Rack {
    pub(crate) fn new(
        effects: &[Effect],
        rate: u32,
        parameter: impl Fn(&str) -> f32,
    ) -> (Self, Vec<Sweep>) {
        let share = |value: &f32| within(*value, 0.0, 1.0);
        let (mut rack, mut sweeps) = (Self { rate, memory: 0.2, ..Self::default() }, Vec::new());
        for effect in effects {
            let mut built = match effect {
                Effect::LowPass { cutoff, resonance, follow }
                | Effect::HighPass { cutoff, resonance, follow } => {
                    let is_low = matches!(effect, Effect::LowPass { .. });
                    let cutoff =
                        follow.as_ref().map_or(*cutoff, |it| it.at(parameter(&it.parameter)));
                    let (built, filter) = FilterBuilder::new()
                        .mode(if is_low { FilterMode::LowPass } else { FilterMode::HighPass })
                        .cutoff(hertz(cutoff, rate))
                        .resonance(f64::from(share(resonance)))
                        .build();
                    sweeps.extend(follow.clone().map(|follow| Sweep { follow, filter, rate }));
                    built
                }
                Effect::Band { frequency, decibels, q } => {
                    let gain = Decibels(within(*decibels, -48.0, 24.0));
                    let q = f64::from(within(*q, 0.1, 20.0));
                    EqFilterBuilder::new(EqFilterKind::Bell, hertz(*frequency, rate), gain, q)
                        .build()
                        .0
                }
                Effect::Reverb { feedback, damping, mix } => {
                    let reverb = ReverbBuilder::new()
                        .feedback(f64::from(within(*feedback, 0.0, 0.99)))
                        .damping(f64::from(share(damping)));
                    reverb.mix(Mix(share(mix))).build().0
                }
                Effect::Delay { seconds, feedback, mix } => {
                    let seconds = within(*seconds, 1.5 / rate as f32, LONGEST_DELAY).max(0.001);
                    rack.memory += seconds;
                    let delay = DelayBuilder::new()
                        .delay_time(duration(seconds))
                        .feedback(decibels(within(*feedback, INAUDIBLE, 0.99)));
                    delay.mix(Mix(share(mix))).build().0
                }
                Effect::Compressor { threshold, ratio, attack, release } => {
                    rack.memory += RELEASES * duration(*release).as_secs_f32();
                    let compressor = CompressorBuilder::new()
                        .threshold(f64::from(within(*threshold, -60.0, 0.0)))
                        .ratio(f64::from(within(*ratio, 1.0, 100.0)))
                        .attack_duration(duration(*attack));
                    compressor.release_duration(duration(*release)).build().0
                }
                Effect::Distortion { drive, mix } => {
                    let distortion = DistortionBuilder::new()
                        .kind(DistortionKind::SoftClip)
                        .drive(decibels(within(*drive, 1.0, 1000.0)));
                    distortion.mix(Mix(share(mix))).build().0
                }
            };
            built.init(rate, BLOCK);
            rack.effects.push(built);
        }
        (rack, sweeps)
    }

    /// Has the effects run for at least this long, since a filter moves only while it runs.
    pub(super) fn stay_awake(&mut self, seconds: f32) {
        self.awake = self.awake.max(seconds);
    }

    /// Returns whether there may be anything in `frames`. With no input, the effects run only until
    /// their tails have died.
    pub(super) fn process(
        &mut self,
        frames: &mut [Frame],
        has_input: bool,
        dt: f64,
        info: &Info,
    ) -> bool {
        if self.effects.is_empty() {
            return has_input;
        }
        // Fed with zeros, a tail would end up in subnormal numbers, which are very slow.
        let has_input = has_input && frames.iter().any(|it| *it != Frame::ZERO);
        if !has_input && self.awake <= 0.0 {
            return false;
        }
        // The player may have changed devices.
        let rate = dt.recip().round() as u32;
        if std::mem::replace(&mut self.rate, rate) != rate {
            self.effects.iter_mut().for_each(|effect| effect.on_change_sample_rate(rate));
        }
        for effect in &mut self.effects {
            effect.on_start_processing();
            effect.process(frames, dt, info);
        }
        let is_heard = || frames.iter().any(|it| it.left.abs() + it.right.abs() > INAUDIBLE);
        let left = self.awake - dt as f32 * frames.len() as f32;
        self.awake = if has_input || is_heard() { self.memory.max(left) } else { left };
        true
    }
}
