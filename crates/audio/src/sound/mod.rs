//! Sounds in memory.

mod container;
mod decode;
mod reader;

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use decode::Packets;
pub(crate) use reader::Reader;

use crate::{Follow, SoundError};

/// The sample rates of sounds and of mixers, in hertz.
pub(crate) const RATES: RangeInclusive<u32> = 1000..=384_000;
pub(crate) const MOST_LAYERS: usize = 16;

/// Something to play: a recording, or several that play in step as layers. A clone shares the data.
#[derive(Clone)]
pub struct Sound {
    pub(crate) layers: Arc<[Layer]>,
    /// In frames, within the sound and not empty.
    pub(crate) loop_range: Range<usize>,
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub(crate) recording: Arc<Recording>,
    pub(crate) follow: Option<Follow>,
}

/// One or two channels, and at least one frame.
pub(crate) struct Recording {
    name: String,
    rate: u32,
    channels: usize,
    frames: usize,
    data: Data,
}

enum Data {
    /// Interleaved.
    Samples(Vec<f32>),
    Packets(Box<Packets>),
}

impl Sound {
    /// A sound that is longer than this, in seconds, is streamed by [`load`](Self::load).
    pub const LONGEST_DECODED: f64 = 5.0;

    /// Whether a path ends as those of sounds do, in any case.
    pub fn is_sound_path(path: &str) -> bool {
        let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
        ["wav", "wave", "ogg", "oga"].iter().any(|it| ending.eq_ignore_ascii_case(it))
    }

    /// Reads a WAV or an Ogg Vorbis file of one or two channels: a short one as
    /// [`decode`](Self::decode) does, and a long one as [`stream`](Self::stream). `name` is what
    /// errors call it.
    pub fn load(name: &str, bytes: &[u8]) -> Result<Self, SoundError> {
        decode::read(name, bytes, Self::LONGEST_DECODED).map(Self::of)
    }

    /// Reads a file into samples, which are the cheapest to play and take four bytes each.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, SoundError> {
        decode::read(name, bytes, f64::INFINITY).map(Self::of)
    }

    /// Keeps a file as small as it is, to be decoded as it plays. It is decoded once now as a check,
    /// so that nothing can go wrong later.
    pub fn stream(name: &str, bytes: &[u8]) -> Result<Self, SoundError> {
        decode::read(name, bytes, 0.0).map(Self::of)
    }

    /// A sound of your own making, from interleaved samples with full scale at 1.
    pub fn from_samples(
        name: &str,
        sample_rate: u32,
        channels: usize,
        samples: Vec<f32>,
    ) -> Result<Self, SoundError> {
        let fail = |cause| SoundError::new(name, cause);
        check_form(sample_rate, channels).map_err(fail)?;
        check_samples(&samples, 0, channels).map_err(fail)?;
        if samples.is_empty() || !samples.len().is_multiple_of(channels) {
            let count = samples.len();
            return Err(fail(format!("{count} samples make no whole frames of {channels}")));
        }
        let (frames, data) = (samples.len() / channels, Data::Samples(samples));
        Ok(Self::of(Recording { name: name.into(), rate: sample_rate, channels, frames, data }))
    }

    /// Up to 16 sounds of one sample rate that play in step, each at the volume that it follows, or
    /// else at 1. It is as long as the longest.
    pub fn layered<'a>(
        name: &str,
        layers: impl IntoIterator<Item = (&'a Sound, Option<Follow>)>,
    ) -> Result<Self, SoundError> {
        let fail = |cause| Err(SoundError::new(name, cause));
        let mut all: Vec<Layer> = Vec::new();
        for (sound, follow) in layers {
            let [Layer { recording, follow: None }] = &*sound.layers else {
                return fail(format!("layer {} has layers of its own", all.len() + 1));
            };
            if let Some(Layer { recording: first, .. }) = all.first()
                && first.rate != recording.rate
            {
                return fail(format!(
                    "its layers must have one sample rate, but {} has {} Hz and {} has {} Hz",
                    first.name, first.rate, recording.name, recording.rate
                ));
            }
            all.push(Layer { recording: recording.clone(), follow });
        }
        if !(1..=MOST_LAYERS).contains(&all.len()) {
            return fail(format!("it has {} layers, and needs 1 to {MOST_LAYERS}", all.len()));
        }
        let frames = all.iter().map(|it| it.recording.frames).max().unwrap_or(0);
        Ok(Self { layers: all.into(), loop_range: 0..frames })
    }

    fn of(recording: Recording) -> Self {
        let loop_range = 0..recording.frames;
        Self { layers: [Layer { recording: recording.into(), follow: None }].into(), loop_range }
    }

    /// Has it, when it loops, go back to `start` whenever it comes to `end`, or to its own end. Both
    /// are in seconds, and are rounded to the nearest frame. What lies before `start` is heard once.
    pub fn with_loop(self, start: f64, end: Option<f64>) -> Result<Self, SoundError> {
        let (end, length) = (end.unwrap_or(self.seconds()), self.seconds());
        let frame = |seconds: f64| (seconds * f64::from(self.sample_rate())).round() as usize;
        // A length that is written to the millisecond may be a little over.
        let loop_range = frame(start)..frame(end).min(self.frames());
        if start >= 0.0 && end <= length + 0.001 && !loop_range.is_empty() {
            return Ok(Self { loop_range, ..self });
        }
        let cause = format!("it is {length:.3} s long, so it has no loop from {start} to {end} s");
        Err(SoundError::new(&self.layers[0].recording.name, cause))
    }

    /// Frames in a second.
    pub fn sample_rate(&self) -> u32 {
        self.layers[0].recording.rate
    }

    /// One or two.
    pub fn channels(&self) -> usize {
        self.layers.iter().map(|it| it.recording.channels).max().unwrap_or(1)
    }

    /// Its length, in samples of each channel.
    pub fn frames(&self) -> usize {
        self.layers.iter().map(|it| it.recording.frames).max().unwrap_or(0)
    }

    /// Its length.
    pub fn seconds(&self) -> f64 {
        self.frames() as f64 / f64::from(self.sample_rate())
    }

    /// Whether any of it is decoded as it plays.
    pub fn is_streamed(&self) -> bool {
        self.layers.iter().any(|it| matches!(it.recording.data, Data::Packets(_)))
    }

    /// The largest of its [`samples`](Self::samples), and their root mean square.
    pub fn levels(&self) -> [f32; 2] {
        let (peak, power) = self.samples().flatten().fold((0.0, 0.0), |(peak, power), sample| {
            (sample.abs().max(peak), power + f64::from(sample * sample))
        });
        [peak, (power / (2 * self.frames()) as f64).sqrt() as f32]
    }

    /// Each frame as left and right, with every layer at full volume.
    pub fn samples(&self) -> impl Iterator<Item = [f32; 2]> + use<> {
        let mut readers: Vec<_> = self.layers.iter().map(|it| Reader::new(&it.recording)).collect();
        (0..self.frames()).map(move |index| {
            let frames = readers.iter_mut().map(|reader| reader.frame(index));
            frames.fold([0.0; 2], |[left, right], it| [left + it.left, right + it.right])
        })
    }
}

/// Two are equal if they are made in the same way from the very same recordings.
impl PartialEq for Sound {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Layer, &Layer)| {
            Arc::ptr_eq(&a.recording, &b.recording) && a.follow == b.follow
        };
        (self.layers.len(), &self.loop_range) == (other.layers.len(), &other.loop_range)
            && self.layers.iter().zip(&*other.layers).all(is_same)
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layers: Vec<_> = self.layers.iter().map(|it| &it.recording.name).collect();
        f.debug_struct("Sound").field("layers", &layers).field("seconds", &self.seconds()).finish()
    }
}

fn check_form(rate: u32, channels: usize) -> Result<(), String> {
    if !(1..=2).contains(&channels) {
        return Err(format!("it has {channels} channels, and a sound must be mono or stereo"));
    }
    if !RATES.contains(&rate) {
        let (least, most) = RATES.into_inner();
        return Err(format!("its sample rate is {rate} Hz, and must be from {least} to {most}"));
    }
    Ok(())
}

/// One sample that is not a number would stay in a filter or a reverb for good.
fn check_samples(samples: &[f32], first_frame: usize, channels: usize) -> Result<(), String> {
    const ABSURD: f32 = 1000.0;
    match samples.iter().position(|it| !(-ABSURD..=ABSURD).contains(it)) {
        Some(at) => {
            let (frame, sample) = (first_frame + at / channels, samples[at]);
            Err(format!("frame {frame} holds {sample:e}, where full scale is 1"))
        }
        None => Ok(()),
    }
}
