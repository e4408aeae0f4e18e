//! How game code plays a sound once, and sets parameters.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::components::setters;
use super::{Bus, Falloff, Sound};
use crate::ecs::{Entity, World};
use crate::math::Vec3;
use crate::reflect::Reflect;
use crate::resources::Ref;
use crate::scene::{Aspect, Context, Interface, Transforms};

/// More than a mixer has voices for.
const MOST_REQUESTS: usize = 4096;

/// A sound to play once, and how.
///
/// It is also an aspect, whose handler `play` a scene can connect any signal to. With a `falloff`,
/// that plays it on its node.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundEffect {
    /// What is played.
    pub sound: Ref<Sound>,
    /// The bus that it plays on.
    pub bus: Ref<Bus>,
    /// What its amplitude is multiplied by.
    #[reflect(min = 0.0, max = 16.0)]
    pub volume: f32,
    /// How fast it plays. At 2 it is an octave higher.
    #[reflect(min = 0.0625, max = 16.0)]
    pub pitch: f32,
    /// The most octaves by which each playing is off that pitch, at random, so that no two are alike.
    #[reflect(min = 0.0, max = 2.0)]
    pub pitch_spread: f32,
    /// From -1 for the left to 1 for the right.
    #[reflect(min = -1.0, max = 1.0)]
    pub pan: f32,
    /// How it fades with distance where it is given a place; with none, as [`Falloff::default`].
    pub falloff: Option<Falloff>,
    /// When voices run out, it never takes that of a sound with a higher priority.
    pub priority: i32,
}

impl Default for SoundEffect {
    fn default() -> Self {
        Self::new(Ref::default())
    }
}

impl SoundEffect {
    /// A sound as it is, on [`Bus::EFFECTS`].
    pub fn new(sound: impl Into<Ref<Sound>>) -> Self {
        Self {
            sound: sound.into(),
            bus: Bus::EFFECTS.into(),
            volume: 1.0,
            pitch: 1.0,
            pitch_spread: 0.0,
            pan: 0.0,
            falloff: None,
            priority: 0,
        }
    }

    setters! {
        with_bus => bus: Ref<Bus>,
        with_falloff => falloff: Option<Falloff>;
        with_volume => volume: f32,
        with_pitch => pitch: f32,
        with_pitch_spread => pitch_spread: f32,
        with_pan => pan: f32,
        with_priority => priority: i32,
    }
}

impl From<&str> for SoundEffect {
    fn from(sound: &str) -> Self {
        Self::new(sound)
    }
}

impl From<&Ref<Sound>> for SoundEffect {
    fn from(sound: &Ref<Sound>) -> Self {
        Self::new(sound.clone())
    }
}

impl From<&Self> for SoundEffect {
    fn from(effect: &Self) -> Self {
        effect.clone()
    }
}

impl Aspect for SoundEffect {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler("play", |effect, cx| {
            match effect.falloff {
                Some(_) => cx.play_sound_on(&*effect, cx.node()),
                None => cx.play_sound(&*effect),
            }
            Ok(())
        });
    }
}

pub(super) struct Request {
    pub(super) effect: SoundEffect,
    pub(super) position: Option<Vec3>,
    pub(super) node: Option<Entity>,
}

/// The sounds that a world has asked for in this tick or frame; a singleton of each world.
///
/// It is no part of the state and cannot be read, so a tick that is simulated again for a rewind
/// plays nothing and goes the same way.
#[derive(Default)]
pub struct Sounds(Mutex<Vec<Request>>);

impl Sounds {
    /// Plays a sound that is heard everywhere alike.
    pub fn play(&mut self, effect: impl Into<SoundEffect>) {
        self.push(effect.into(), None, None);
    }

    /// Plays a sound at a position in the world.
    pub fn play_at(&mut self, effect: impl Into<SoundEffect>, position: Vec3) {
        self.push(effect.into(), Some(position), None);
    }

    /// Plays a sound that moves with a node. If that is gone by the end of the tick, nothing plays.
    pub fn play_on(&mut self, effect: impl Into<SoundEffect>, node: Entity) {
        self.push(effect.into(), None, Some(node));
    }

    fn push(&mut self, effect: SoundEffect, position: Option<Vec3>, node: Option<Entity>) {
        let requests = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        if requests.len() < MOST_REQUESTS {
            requests.push(Request { effect, position, node });
        }
    }

    /// Through a lock, since a plugin may only read the presentation once that is updated.
    pub(super) fn take(&self) -> Vec<Request> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn install(world: &mut World) {
        world.exempt_scratch(Self::default);
        world.insert_singleton(Self::default());
    }
}

/// The numbers that music, buses and filters [follow](super::Follow); a singleton that any world may have.
///
/// It is state, so the music agrees with the game after a rewind or a load. The presentation's
/// values count over the shown world's, and those over the other worlds'.
#[derive(Reflect, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SoundParameters {
    /// By name. One that is not here is 0.
    pub values: BTreeMap<String, f32>,
}

impl SoundParameters {
    /// Sets one, unless the value is not finite.
    pub fn set(&mut self, name: &str, value: f32) {
        match self.values.get_mut(name) {
            _ if !value.is_finite() => {}
            Some(held) => *held = value,
            None => _ = self.values.insert(name.to_owned(), value),
        }
    }
}

/// Sound, for the hooks and handlers of aspects in either world. Without the
/// [`AudioPlugin`](super::AudioPlugin), these do nothing.
pub trait SoundContext: sealed::Context {
    /// Plays a sound that is heard everywhere alike.
    fn play_sound(&mut self, effect: impl Into<SoundEffect>);

    /// Plays a sound at a position in the world.
    fn play_sound_at(&mut self, effect: impl Into<SoundEffect>, position: Vec3);

    /// Plays a sound that moves with a node, and stays where that was if it is destroyed.
    fn play_sound_on(&mut self, effect: impl Into<SoundEffect>, node: Entity);

    /// Sets one of this world's [`SoundParameters`].
    fn set_sound_parameter(&mut self, name: &str, value: f32);
}

mod sealed {
    pub trait Context {}
    impl Context for crate::scene::Context<'_> {}
}

fn ask(cx: &mut Context, effect: SoundEffect, position: Option<Vec3>, node: Option<Entity>) {
    if let Some(sounds) = cx.world_mut().singleton_mut::<Sounds>() {
        sounds.push(effect, position, node);
    }
}

impl SoundContext for Context<'_> {
    fn play_sound(&mut self, effect: impl Into<SoundEffect>) {
        ask(self, effect.into(), None, None);
    }

    fn play_sound_at(&mut self, effect: impl Into<SoundEffect>, position: Vec3) {
        ask(self, effect.into(), Some(position), None);
    }

    fn play_sound_on(&mut self, effect: impl Into<SoundEffect>, node: Entity) {
        let position = self.world().world_transform(node).ok().map(|it| it.translation.into());
        ask(self, effect.into(), position, Some(node));
    }

    fn set_sound_parameter(&mut self, name: &str, value: f32) {
        let world = self.world_mut();
        let held = world.singleton::<SoundParameters>();
        // To borrow it for writing would have the history copy it.
        if world.singleton::<Sounds>().is_none()
            || held.is_some_and(|it| it.values.get(name) == Some(&value))
        {
            return;
        }
        if held.is_none() {
            world.insert_singleton(SoundParameters::default());
        }
        if let Some(parameters) = world.singleton_mut::<SoundParameters>() {
            parameters.set(name, value);
        }
    }
}
