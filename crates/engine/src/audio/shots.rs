//! Plays the sounds that worlds have asked for, and follows them to their ends.

use std::collections::HashMap;
use std::sync::Arc;

use super::buses::Board;
use super::frame::{Frame, now};
use super::requests::Request;
use super::{Bus, Falloff, Play, Sound, Sounds, Voice};
use crate::ecs::{Entity, World};
use crate::math::{Rng, scalar};
use crate::resources::{Ref, Resources};
use crate::runtime::world_named;

/// A sound whose file takes longer than this to load, in seconds, has missed its moment.
const PATIENCE: f64 = 0.5;
/// A sound no longer than this, in seconds, rings out whatever becomes of its world or its node.
const SHORT: f64 = 2.0;
const FADE: f32 = 0.1;

pub(super) struct Shots {
    waiting: Vec<Waiting>,
    playing: Vec<Playing>,
    /// What has been played in this scene, so that it is not freed and loaded again.
    kept: HashMap<Ref<Sound>, Arc<Sound>>,
    /// The world that was shown in the last frame, and its scene.
    shown: (String, Option<String>),
    /// No world's, so that sound changes no result.
    rng: Rng,
}

struct Waiting {
    request: Request,
    /// The presentation has none.
    world: Option<String>,
    resources: Resources,
    /// The presentation's time when it was first tried.
    since: Option<f64>,
}

struct Playing {
    voice: Voice,
    world: Option<String>,
    node: Option<(Entity, Falloff)>,
    pitch: f32,
    is_long: bool,
}

impl Default for Shots {
    fn default() -> Self {
        let (waiting, playing, kept, shown) = Default::default();
        Self { waiting, playing, kept, shown, rng: Rng::new(0) }
    }
}

impl Shots {
    /// Takes a world's requests. While time is wound, what happens has happened before.
    pub(super) fn collect(&mut self, name: Option<&str>, world: &World, is_winding: bool) {
        let requests = world.singleton().map(Sounds::take).unwrap_or_default();
        let is_wanted = |it: &Request| !is_winding || it.effect.bus.name() == Bus::INTERFACE;
        self.waiting.extend(requests.into_iter().filter(is_wanted).filter_map(|request| {
            let resources = world.singleton::<Resources>()?.clone();
            Some(Waiting { request, world: name.map(String::from), resources, since: None })
        }));
    }

    #[cfg(feature = "audio-device")]
    pub(super) fn are_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub(super) fn forget(&mut self) {
        self.waiting.clear();
    }

    pub(super) fn follow(&mut self, board: &mut Board, frame: &Frame<'_>) {
        self.playing.retain_mut(|it| it.follow(board, frame));
        let shown = (frame.flow.name(), frame.flow.scene());
        let mut waiting = std::mem::take(&mut self.waiting);
        // The click that closes a menu is heard.
        let heard = [shown.0, &self.shown.0];
        waiting.retain(|it| it.world.as_deref().is_none_or(|world| heard.contains(&world)));
        if (&*self.shown.0, self.shown.1.as_deref()) != shown {
            self.shown = (shown.0.to_owned(), shown.1.map(String::from));
            self.kept.clear();
        }
        let time = now(frame.presentation);
        waiting.retain_mut(|it| {
            let name = &it.request.effect.sound;
            let Some(sound) = board.sound(frame, &it.resources, name) else {
                return time - *it.since.get_or_insert(time) < PATIENCE;
            };
            if let Some(sound) = sound {
                let playing = it.start(board, frame, &sound, &mut self.rng);
                self.playing.extend(playing);
                self.kept.insert(name.clone(), sound);
            }
            false
        });
        self.waiting = waiting;
    }
}

/// How fast a world's sounds play.
fn scale(frame: &Frame<'_>, world: Option<&str>) -> f32 {
    world.map_or(1.0, |_| frame.flow.time_scale())
}

impl Waiting {
    fn start(
        &self,
        board: &mut Board,
        frame: &Frame<'_>,
        sound: &Sound,
        rng: &mut Rng,
    ) -> Option<Playing> {
        let Request { effect, position, node } = &self.request;
        let falloff = effect.falloff.unwrap_or_default();
        let is_shown = self.world.as_deref().is_none_or(|it| it == frame.flow.name());
        let position = match node {
            Some(node) => Some(frame.position(*node).filter(|_| is_shown).or(*position)?),
            None => *position,
        };
        // A menu's sounds are no part of any world's time.
        let world = self.world.clone().filter(|_| effect.bus.name() != Bus::INTERFACE);
        let pitch = effect.pitch * scalar::exp2(effect.pitch_spread * rng.range(-1.0..1.0));
        let mut play = Play::default()
            .with_volume(effect.volume)
            .with_pitch(pitch * scale(frame, world.as_deref()))
            .with_pan(effect.pan)
            .with_priority(effect.priority);
        play.place = position.map(|position| (position, falloff));
        let voice = board.play(frame, &self.resources, (sound, &effect.bus), play)?;
        let node = node.map(|node| (node, falloff));
        Some(Playing { voice, world, node, pitch, is_long: sound.seconds() > SHORT })
    }
}

impl Playing {
    /// Returns whether it goes on.
    fn follow(&mut self, board: &mut Board, frame: &Frame<'_>) -> bool {
        let (mixer, world) = (&mut board.mixer, self.world.as_deref());
        let is_shown = world.is_none_or(|it| it == frame.flow.name());
        let mut is_lost = world.is_some_and(|it| {
            let has_jumped = frame.jumps.has_loaded || frame.jumps.has_wound(it);
            has_jumped || world_named(frame.presentation, it).is_none()
        });
        if let Some((node, falloff)) = self.node.filter(|_| is_shown && !is_lost) {
            match frame.position(node) {
                Some(position) => mixer.set_place(self.voice, Some((position, falloff))),
                None => is_lost = true,
            }
        }
        if is_lost {
            // Another node may be given its id.
            self.node = None;
        }
        if world.is_some() {
            mixer.set_pitch(self.voice, self.pitch * scale(frame, world));
            mixer.set_paused(self.voice, self.is_long && (!is_shown || frame.stands_still()));
        }
        if is_lost && self.is_long {
            mixer.stop(self.voice, FADE);
        }
        mixer.is_playing(self.voice)
    }
}
