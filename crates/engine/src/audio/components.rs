//! Sound as state: what is heard for as long as a node is there and active.

use super::{Bus, Falloff, Sound};
use crate::reflect::Reflect;
use crate::resources::Ref;

/// Those before the semicolon take whatever converts to their field.
macro_rules! setters {
    ($($wide:ident => $converted:ident: $from:ty),*; $($setter:ident => $field:ident: $type:ty),* $(,)?) => {
        $(setters!(@one $wide, $converted, impl Into<$from>, $converted.into());)*
        $(setters!(@one $setter, $field, $type, $field);)*
    };
    (@one $setter:ident, $field:ident, $type:ty, $value:expr) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $setter(mut self, $field: $type) -> Self {
            self.$field = $value;
            self
        }
    };
}
pub(super) use setters;

/// Makes a sound at its node, for as long as that is active. It keeps its world's time: it stands in
/// a pause, and is lower in slow motion.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundEmitter {
    /// Changing it starts the new one.
    pub sound: Ref<Sound>,
    /// The bus that it plays on.
    pub bus: Ref<Bus>,
    /// What its amplitude is multiplied by.
    #[reflect(min = 0.0, max = 16.0)]
    pub volume: f32,
    /// How fast it plays. At 2 it is an octave higher.
    #[reflect(min = 0.0625, max = 16.0)]
    pub pitch: f32,
    /// If not, it plays once each time that it appears, becomes active or is set playing.
    pub looping: bool,
    /// Whether it is on.
    pub playing: bool,
    /// How it fades with distance. With none it is heard everywhere alike.
    pub falloff: Option<Falloff>,
    /// How long it takes to go, and a loop to come, in seconds.
    #[reflect(min = 0.0)]
    pub fade: f32,
    /// When voices run out, it never takes that of a sound with a higher priority.
    pub priority: i32,
}

impl Default for SoundEmitter {
    fn default() -> Self {
        Self::new(Ref::default())
    }
}

impl SoundEmitter {
    /// One that loops this sound.
    pub fn new(sound: impl Into<Ref<Sound>>) -> Self {
        Self {
            sound: sound.into(),
            bus: Bus::EFFECTS.into(),
            volume: 1.0,
            pitch: 1.0,
            looping: true,
            playing: true,
            falloff: Some(Falloff::default()),
            fade: 0.1,
            priority: 0,
        }
    }

    setters! {
        with_bus => bus: Ref<Bus>,
        with_falloff => falloff: Option<Falloff>;
        with_volume => volume: f32,
        with_pitch => pitch: f32,
        with_looping => looping: bool,
        with_playing => playing: bool,
        with_fade => fade: f32,
        with_priority => priority: i32,
    }
}

/// Loops music for as long as its node is active. It keeps real time, through pauses and rewinds,
/// and plays on into another scene that has the same music.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Soundtrack {
    /// Changing it cross-fades to the new one.
    pub sound: Ref<Sound>,
    /// The bus that it plays on.
    pub bus: Ref<Bus>,
    /// What its amplitude is multiplied by.
    #[reflect(min = 0.0, max = 16.0)]
    pub volume: f32,
    /// How long it takes to come and to go, in seconds.
    #[reflect(min = 0.0)]
    pub fade: f32,
}

impl Default for Soundtrack {
    fn default() -> Self {
        Self::new(Ref::default())
    }
}

impl Soundtrack {
    /// One that fades in a second.
    pub fn new(sound: impl Into<Ref<Sound>>) -> Self {
        Self { sound: sound.into(), bus: Bus::MUSIC.into(), volume: 1.0, fade: 1.0 }
    }

    setters! { with_bus => bus: Ref<Bus>; with_volume => volume: f32, with_fade => fade: f32 }
}

/// Has sounds heard from its node, and not from the camera. Of several, the first that is active counts.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoundListener {
    /// Whether left and right are the node's own. If not they are the camera's, so that what is on
    /// the left of the picture is heard on the left, however a character turns.
    pub turns: bool,
    /// The pan of a sound that is far off to the right. At 1 the left ear gets nothing.
    #[reflect(min = 0.0, max = 1.0)]
    pub width: f32,
}

impl Default for SoundListener {
    fn default() -> Self {
        Self { turns: false, width: super::Listener::default().width }
    }
}

impl SoundListener {
    setters! { ; with_turns => turns: bool, with_width => width: f32 }
}
