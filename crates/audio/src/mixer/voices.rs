use windback_math::Vec3;

use super::{Mixer, Parameters, edit, lock};
use crate::mix::{Controls, Desk, Goal, MOST_VOICES, Playback, VoiceStrip};
use crate::setters::{volume, within};
use crate::sound::MOST_LAYERS;
use crate::{BusError, Falloff, Play, Sound, Voice};

/// How much louder a loop must be than the sound whose voice it takes. Two loops that are tried
/// again and again would otherwise take turns.
const LOOP_MARGIN: f32 = 1.5;

fn pitch(value: f32) -> f32 {
    if value.is_nan() { 1.0 } else { within(value, 1.0 / 16.0, 16.0) }
}

fn pan(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { within(value, -1.0, 1.0) }
}

fn layer_goals(sound: &Sound, parameters: &Parameters) -> [Goal; MOST_LAYERS] {
    std::array::from_fn(|index| match sound.layers.get(index).and_then(|it| it.follow.as_ref()) {
        Some(it) => Goal::at_rate(volume(it.at(parameters.get(&it.parameter))), it.seconds),
        None => Goal::at_rate(1.0, 0.0),
    })
}

impl Desk {
    /// Frees a voice for a new sound if it must and may, and returns whether there is one.
    fn make_room(&mut self, limit: usize, priority: i32, loudness: f32) -> bool {
        // What was stopped before the audio thread took it has never been heard.
        self.voices.retain(|_, it| it.playback.is_none() || it.is_live());
        if self.voices.len() >= MOST_VOICES {
            return false;
        }
        if self.voices.values().filter(|it| it.is_live()).count() < limit {
            return true;
        }
        let listener = self.listener;
        let worth = |it: &VoiceStrip| (it.priority, it.controls.loudness(&listener), it.serial);
        let live = self.voices.values_mut().filter(|it| it.is_live()).map(|it| (worth(it), it));
        let least = live
            .min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        let taken = least.filter(|(it, _)| (it.0, it.1) <= (priority, loudness));
        taken.map(|(_, it)| it.controls.fade = Goal::in_seconds(0.0, 0.0)).is_some()
    }
}

impl Mixer {
    /// Starts a sound, and gives its voice unless it gets none.
    ///
    /// At the [limit](Self::set_voice_limit) it takes the voice with the lowest priority, of those
    /// the quietest, and of those the oldest, unless that ranks above it. Loudness here is volume
    /// times falloff, and a loop's counts for two thirds as it asks.
    pub fn play(&mut self, sound: &Sound, play: Play<'_>) -> Result<Option<Voice>, BusError> {
        let bus = self.bus_index(play.bus)?;
        if self.is_silent() {
            return Ok(None);
        }
        let controls = Controls {
            volume: Goal::in_seconds(volume(play.volume), 0.0),
            fade: Goal::in_seconds(1.0, play.fade_in),
            layers: layer_goals(sound, &self.parameters),
            pitch: pitch(play.pitch),
            pan: pan(play.pan),
            place: play.place,
            is_paused: false,
        };
        let loudness = controls.loudness(&self.listener());
        let claim = if play.looping { loudness / LOOP_MARGIN } else { loudness };
        if !lock(&self.desk).make_room(self.voice_limit, play.priority, claim) {
            return Ok(None);
        }
        // Setting up a decoder takes too long to do with the desk locked.
        let playback = Playback::new(sound, &play, bus).with_volume(controls.volume.value);
        self.played += 1;
        Ok(Some(edit(&self.desk).voices.insert(VoiceStrip {
            controls,
            seconds: playback.seconds(),
            playback: Some(Box::new(playback)),
            has_ended: false,
            sound: sound.clone(),
            priority: play.priority,
            serial: self.played,
        })))
    }

    /// Fades a voice out, if there is one, while a sound fades in. The power stays level.
    pub fn cross_fade(
        &mut self,
        from: Option<Voice>,
        sound: &Sound,
        play: Play<'_>,
        seconds: f32,
    ) -> Result<Option<Voice>, BusError> {
        self.bus_index(play.bus)?;
        from.into_iter().for_each(|voice| self.stop(voice, seconds));
        self.play(sound, play.with_fade_in(seconds))
    }

    /// Fades a voice out over this many seconds, or in 5 ms at the least, and ends it.
    pub fn stop(&mut self, voice: Voice, seconds: f32) {
        self.control(voice, |it| it.fade = Goal::in_seconds(0.0, seconds.min(3600.0)));
    }

    /// Holds a voice where it is, or lets it go on.
    pub fn set_paused(&mut self, voice: Voice, is_paused: bool) {
        self.control(voice, |it| it.is_paused = is_paused);
    }

    /// Takes a voice's [volume](Play::volume) to a new one, in a straight line.
    pub fn set_volume(&mut self, voice: Voice, to: f32, seconds: f32) {
        self.control(voice, |it| it.volume = Goal::in_seconds(volume(to), seconds));
    }

    /// Sets a voice's [pitch](Play::pitch).
    pub fn set_pitch(&mut self, voice: Voice, to: f32) {
        self.control(voice, |it| it.pitch = pitch(to));
    }

    /// Sets a voice's [pan](Play::pan).
    pub fn set_pan(&mut self, voice: Voice, to: f32) {
        self.control(voice, |it| it.pan = pan(to));
    }

    /// Sets a voice's [place](Play::place).
    pub fn set_place(&mut self, voice: Voice, to: Option<(Vec3, Falloff)>) {
        self.control(voice, |it| it.place = to);
    }

    /// Whether a voice has neither come to its end, nor been stopped or taken. A paused one counts.
    pub fn is_playing(&self, voice: Voice) -> bool {
        self.position(voice).is_some()
    }

    /// How many seconds into its sound a voice [is playing](Self::is_playing), to within 128 frames
    /// of what has been mixed.
    pub fn position(&self, voice: Voice) -> Option<f64> {
        lock(&self.desk).voices.get(voice).filter(|it| it.is_live()).map(|it| it.seconds)
    }

    /// How many voices [are playing](Self::is_playing).
    pub fn voices(&self) -> usize {
        lock(&self.desk).voices.values().filter(|it| it.is_live()).count()
    }

    fn control(&mut self, voice: Voice, change: impl FnOnce(&mut Controls)) {
        if let Some(strip) = edit(&self.desk).voices.get_mut(voice) {
            change(&mut strip.controls);
        }
    }

    /// A parameter has changed.
    pub(super) fn move_layers(&mut self) {
        for strip in edit(&self.desk).voices.values_mut() {
            strip.controls.layers = layer_goals(&strip.sound, &self.parameters);
        }
    }
}
