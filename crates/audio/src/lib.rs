#![doc = include_str!("../README.md")]

mod bus;
mod error;
mod follow;
mod mix;
mod mixer;
mod output;
mod play;
mod setters;
mod sound;
mod space;

pub use bus::{Bus, Effect};
pub use error::{BusError, SoundError};
pub use follow::Follow;
pub use mixer::Mixer;
pub use play::{Play, Voice};
pub use sound::Sound;
pub use space::{Falloff, FalloffCurve, Listener};
