//! Keeps a voice for each [`SoundEmitter`] that can be heard.
//!
//! Each emitter's place in its sound is counted by its world's clock, with or without a voice. So
//! one that is out of range, paused, hidden or wound back needs none, and takes up where it should.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::buses::Board;
use super::frame::{Frame, is_winding, now};
use super::{Bus, Mixer, Play, Sound, SoundEmitter, Voice};
use crate::ecs::{Entity, Without, World};
use crate::resources::Ref;
use crate::runtime::{WorldKey, simulations};
use crate::scene::Inactive;

/// How long a voice takes to go or come when its emitter stays, in seconds.
const BRIEF: f32 = 0.03;

#[derive(Default)]
pub(super) struct Emitters {
    presentation: Choir,
    worlds: Vec<(WorldKey, Choir)>,
}

/// The emitters of one world.
#[derive(Default)]
struct Choir {
    members: BTreeMap<Entity, Member>,
    /// The world's time when they were last seen.
    time: Option<f64>,
    round: u64,
}

struct Member {
    name: Ref<Sound>,
    bus: Ref<Bus>,
    looping: bool,
    fade: f32,
    /// How many seconds of its sound have gone by, once that has loaded.
    offset: Option<f64>,
    voice: Option<(Voice, Arc<Sound>)>,
    /// Whether a sound that plays once has had its turn.
    is_spent: bool,
    round: u64,
}

/// What a world's time is doing.
#[derive(Clone, Copy, Default)]
struct Pace {
    scale: f32,
    is_paused: bool,
    is_winding: bool,
    /// Whether it has been wound since the last frame.
    has_wound: bool,
    has_loaded: bool,
}

impl Emitters {
    pub(super) fn follow(&mut self, board: &mut Board, frame: &Frame<'_>) {
        let is_own_winding = is_winding(frame.presentation, frame.presentation);
        let pace = Pace { scale: 1.0, is_winding: is_own_winding, ..Pace::default() };
        self.presentation.follow(board, frame, frame.presentation, pace);

        let Some(&shown) = frame.shown.singleton::<WorldKey>() else { return };
        if self.worlds.iter().all(|(key, _)| *key != shown) {
            self.worlds.push((shown, Choir::default()));
        }
        self.worlds.retain_mut(|(key, choir)| {
            if *key == shown {
                let pace = Pace {
                    scale: frame.flow.time_scale(),
                    is_paused: frame.stands_still(),
                    is_winding: is_winding(frame.presentation, frame.shown),
                    has_wound: frame.jumps.has_wound(frame.flow.name()),
                    has_loaded: frame.jumps.has_loaded,
                };
                choir.follow(board, frame, frame.shown, pace);
                return true;
            }
            choir.members.values_mut().for_each(|it| it.release(&mut board.mixer, BRIEF));
            simulations(frame.presentation).any(|(_, world)| world.singleton() == Some(&*key))
        });
    }
}

impl Choir {
    fn follow(&mut self, board: &mut Board, frame: &Frame<'_>, world: &World, mut pace: Pace) {
        let time = now(world);
        let passed = time - self.time.replace(time).unwrap_or(time);
        // Restoring a snapshot is no tick, and shows only in the time.
        pace.has_wound |= passed < 0.0;
        self.round += 1;
        let listener = board.mixer.listener();
        let emitters = world.read_filtered::<(Entity, &SoundEmitter), Without<Inactive>>();
        for (node, emitter) in emitters.iter().filter(|(_, it)| it.playing) {
            let is_past = pace.is_winding || pace.has_wound || pace.has_loaded;
            let member = self.members.entry(node).or_insert_with(|| Member::new(emitter, is_past));
            if (&member.name, member.looping) != (&emitter.sound, emitter.looping) {
                member.release(&mut board.mixer, member.fade);
                *member = Member::new(emitter, is_past);
            }
            (member.round, member.fade) = (self.round, emitter.fade);
            member.keep_time(&mut board.mixer, passed * f64::from(emitter.pitch), pace);

            let mut play = Play::default()
                .with_volume(emitter.volume)
                .with_pitch(emitter.pitch * pace.scale)
                .with_looping(emitter.looping)
                .with_priority(emitter.priority);
            play.place = emitter.falloff.map(|it| (frame.position(node).unwrap_or_default(), it));
            let is_in_range = play.place.is_none_or(|(at, it)| listener.hears(at, &it).0 > 0.0);
            if pace.is_paused || (emitter.looping && !is_in_range) || member.bus != emitter.bus {
                member.release(&mut board.mixer, BRIEF);
                member.bus.clone_from(&emitter.bus);
            } else if !member.is_spent {
                member.sound(board, frame, play, !pace.is_winding);
            }
        }
        self.members.retain(|_, member| {
            if member.round != self.round {
                member.release(&mut board.mixer, member.fade);
            }
            member.round == self.round
        });
    }
}

impl Member {
    /// One that `is_past` was made at some earlier time, which has now come back.
    fn new(emitter: &SoundEmitter, is_past: bool) -> Self {
        Self {
            name: emitter.sound.clone(),
            bus: emitter.bus.clone(),
            looping: emitter.looping,
            fade: emitter.fade,
            offset: None,
            voice: None,
            is_spent: is_past && !emitter.looping,
            round: 0,
        }
    }

    fn release(&mut self, mixer: &mut Mixer, seconds: f32) {
        self.voice.take().into_iter().for_each(|(voice, _)| mixer.stop(voice, seconds));
    }

    fn keep_time(&mut self, mixer: &mut Mixer, passed: f64, pace: Pace) {
        self.offset = self.offset.map(|offset| offset + passed);
        if self.voice.take_if(|(voice, _)| !mixer.is_playing(*voice)).is_some() {
            self.is_spent = !self.looping;
        }
        if !self.looping && (pace.has_wound || pace.has_loaded) {
            self.release(mixer, BRIEF);
            self.offset = self.offset.filter(|&offset| offset > -1e-3 && !pace.has_loaded);
            self.is_spent = self.offset.is_none();
        }
    }

    /// Has its voice follow `play`, and if it has none and `may_start`, gets one.
    fn sound(&mut self, board: &mut Board, frame: &Frame<'_>, play: Play<'_>, may_start: bool) {
        let Some(Some(sound)) = board.sound(frame, frame.resources, &self.name) else { return };
        let mixer = &mut board.mixer;
        if let Some((voice, _)) = self.voice.as_ref().filter(|(_, playing)| *playing == sound) {
            mixer.set_volume(*voice, play.volume, BRIEF);
            mixer.set_pitch(*voice, play.pitch);
            mixer.set_place(*voice, play.place);
        } else if may_start {
            // Hot reload may have changed the sound.
            self.release(mixer, BRIEF);
            let fade_in = if self.looping { self.fade } else { 0.0 };
            let start = *self.offset.get_or_insert(0.0);
            if self.looping || start < sound.seconds() {
                let play = play.with_fade_in(fade_in).with_start(start);
                let voice = board.play(frame, frame.resources, (&sound, &self.bus), play);
                self.voice = voice.map(|voice| (voice, sound));
            }
            self.is_spent = !self.looping && self.voice.is_none();
        }
    }
}
