//! What the two threads share.

use slotmap::SlotMap;
use windback_math::Vec3;

use super::{Goal, Playback, Rack};
use crate::setters::within;
use crate::sound::MOST_LAYERS;
use crate::{Falloff, Listener, Sound, Voice};

#[derive(Default)]
pub(crate) struct Desk {
    /// Rises when the game's thread has changed anything.
    pub(crate) revision: u64,
    /// A voice is not removed while the audio thread has its playback.
    pub(crate) voices: SlotMap<Voice, VoiceStrip>,
    /// The master is the first.
    pub(crate) buses: Vec<BusStrip>,
    pub(crate) order: Vec<usize>,
    pub(crate) listener: Listener,
}

pub(crate) struct VoiceStrip {
    pub(crate) controls: Controls,
    /// It is here until the audio thread takes it, and again when it has ended.
    pub(crate) playback: Option<Box<Playback>>,
    pub(crate) has_ended: bool,
    /// How far it has come in its sound.
    pub(crate) seconds: f64,
    pub(crate) sound: Sound,
    pub(crate) priority: i32,
    /// Higher for a later one.
    pub(crate) serial: u64,
}

impl VoiceStrip {
    /// Whether it counts toward the limit.
    pub(crate) fn is_live(&self) -> bool {
        !self.has_ended && self.controls.fade.value > 0.0
    }
}

/// Every number here is finite and in its range, but for those of `place`.
#[derive(Clone, Copy)]
pub(crate) struct Controls {
    pub(crate) volume: Goal,
    /// To 1 while it plays, and to 0 once it is stopped.
    pub(crate) fade: Goal,
    pub(crate) layers: [Goal; MOST_LAYERS],
    pub(crate) pitch: f32,
    pub(crate) pan: f32,
    pub(crate) place: Option<(Vec3, Falloff)>,
    pub(crate) is_paused: bool,
}

impl Controls {
    /// The gain that its place gives it, and its pan.
    pub(super) fn heard_by(&self, listener: &Listener) -> (f32, f32) {
        let (gain, pan) =
            self.place.map_or((1.0, 0.0), |(at, falloff)| listener.hears(at, &falloff));
        (gain, within(pan + self.pan, -1.0, 1.0))
    }

    pub(crate) fn loudness(&self, listener: &Listener) -> f32 {
        self.volume.value * self.heard_by(listener).0
    }
}

pub(crate) struct BusStrip {
    pub(crate) parent: usize,
    pub(crate) gain: Goal,
    /// New effects for the audio thread, or the old ones that it has left in their place.
    pub(crate) rack: Rack,
    pub(crate) is_rack_new: bool,
    /// How long a filter that has just been given a new cutoff takes to get there.
    pub(crate) sweep_seconds: f32,
}
