//! Buses and their effects, as data.

use windback_ids::Ref;

use crate::Follow;
use crate::setters::setters;

/// Sums the sounds that play on it and the buses below it, runs the sum through its effects, and
/// passes it on at its volume.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub struct Bus {
    /// The bus that it feeds; with none, the master. The master's own is ignored.
    pub parent: Option<Ref<Bus>>,
    /// What its amplitude is multiplied by.
    #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 16.0))]
    pub volume: f32,
    /// Whether it is silent. Its sounds play on unheard.
    pub muted: bool,
    /// Multiplies its volume.
    pub follow: Option<Follow>,
    /// In order. Changing any starts them all afresh, and the old ones fade out in 20 ms.
    pub effects: Vec<Effect>,
}

impl Default for Bus {
    fn default() -> Self {
        Self { parent: None, volume: 1.0, muted: false, follow: None, effects: Vec::new() }
    }
}

impl Bus {
    /// The name of the bus that all others end in.
    pub const MASTER: &str = "bus.master";
    /// The name of the bus for music. Every mixer has it, and the next two, below the master.
    pub const MUSIC: &str = "bus.music";
    /// The name of the bus for the sounds of the game's world.
    pub const EFFECTS: &str = "bus.effects";
    /// The name of the bus for menus.
    pub const INTERFACE: &str = "bus.interface";
    /// The names of the buses that every mixer has.
    pub const STANDARD: [&str; 4] = [Self::MASTER, Self::MUSIC, Self::EFFECTS, Self::INTERFACE];

    /// One that feeds another.
    pub fn under(parent: impl Into<Ref<Bus>>) -> Self {
        Self { parent: Some(parent.into()), ..Self::default() }
    }

    setters! { with_volume => volume: f32, with_muted => muted: bool }

    /// Sets [`follow`](Self::follow).
    #[must_use]
    pub fn with_follow(self, follow: Follow) -> Self {
        Self { follow: Some(follow), ..self }
    }

    /// Adds an effect after the others.
    #[must_use]
    pub fn with_effect(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }
}

/// Something that a [`Bus`] does to its sound. A `mix` is the share of the power that has been
/// through the effect.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(windback_reflect::Reflect))]
#[non_exhaustive]
pub enum Effect {
    /// Muffles: 12 dB less for each octave above the cutoff.
    LowPass {
        /// In hertz.
        #[cfg_attr(feature = "reflect", reflect(default = 1000.0, min = 10.0, max = 20000.0))]
        cutoff: f32,
        /// How much it rings at the cutoff.
        #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
        resonance: f32,
        /// Gives the cutoff, in place of the field.
        follow: Option<Follow>,
    },
    /// Thins: 12 dB less for each octave below the cutoff.
    HighPass {
        /// In hertz.
        #[cfg_attr(feature = "reflect", reflect(default = 1000.0, min = 10.0, max = 20000.0))]
        cutoff: f32,
        /// How much it rings at the cutoff.
        #[cfg_attr(feature = "reflect", reflect(min = 0.0, max = 1.0))]
        resonance: f32,
        /// Gives the cutoff, in place of the field.
        follow: Option<Follow>,
    },
    /// Raises or lowers one band, as a step of an equaliser.
    Band {
        /// Its middle, in hertz.
        #[cfg_attr(feature = "reflect", reflect(default = 1000.0, min = 10.0, max = 20000.0))]
        frequency: f32,
        /// The gain there.
        #[cfg_attr(feature = "reflect", reflect(min = -48.0, max = 24.0))]
        decibels: f32,
        /// The frequency over the band's width.
        #[cfg_attr(feature = "reflect", reflect(default = 1.0, min = 0.1, max = 20.0))]
        q: f32,
    },
    /// A room.
    Reverb {
        /// How long it rings: 0.7 is a room, and 0.95 a cathedral.
        #[cfg_attr(feature = "reflect", reflect(default = 0.85, min = 0.0, max = 0.99))]
        feedback: f32,
        /// How much sooner the high notes die.
        #[cfg_attr(feature = "reflect", reflect(default = 0.3, min = 0.0, max = 1.0))]
        damping: f32,
        /// From 0 to 1.
        #[cfg_attr(feature = "reflect", reflect(default = 0.25, min = 0.0, max = 1.0))]
        mix: f32,
    },
    /// Echoes.
    Delay {
        /// From one to the next.
        #[cfg_attr(feature = "reflect", reflect(default = 0.3, min = 0.001, max = 2.0))]
        seconds: f32,
        /// The amplitude of each over that of the one before.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0, max = 0.99))]
        feedback: f32,
        /// From 0 to 1.
        #[cfg_attr(feature = "reflect", reflect(default = 0.5, min = 0.0, max = 1.0))]
        mix: f32,
    },
    /// Evens out loud and quiet.
    Compressor {
        /// The level above which it acts, in decibels below full scale.
        #[cfg_attr(feature = "reflect", reflect(default = -18.0, min = -60.0, max = 0.0))]
        threshold: f32,
        /// How many decibels over the threshold come out as one.
        #[cfg_attr(feature = "reflect", reflect(default = 4.0, min = 1.0, max = 100.0))]
        ratio: f32,
        /// How soon it acts, in seconds.
        #[cfg_attr(feature = "reflect", reflect(default = 0.01, min = 0.0, max = 10.0))]
        attack: f32,
        /// How soon it lets go, in seconds.
        #[cfg_attr(feature = "reflect", reflect(default = 0.1, min = 0.0, max = 10.0))]
        release: f32,
    },
    /// Rounds off peaks: a sample `x` becomes `x / (1 + drive |x|)`.
    Distortion {
        /// How hard.
        #[cfg_attr(feature = "reflect", reflect(default = 4.0, min = 1.0, max = 1000.0))]
        drive: f32,
        /// From 0 to 1.
        #[cfg_attr(feature = "reflect", reflect(default = 1.0, min = 0.0, max = 1.0))]
        mix: f32,
    },
}

impl Effect {
    /// A [`LowPass`](Self::LowPass) that stands still, with no resonance.
    pub fn low_pass(cutoff: f32) -> Self {
        Self::LowPass { cutoff, resonance: 0.0, follow: None }
    }

    /// A [`HighPass`](Self::HighPass) that stands still, with no resonance.
    pub fn high_pass(cutoff: f32) -> Self {
        Self::HighPass { cutoff, resonance: 0.0, follow: None }
    }
}

/// A low-pass filter at 1 kHz.
impl Default for Effect {
    fn default() -> Self {
        Self::low_pass(1000.0)
    }
}
