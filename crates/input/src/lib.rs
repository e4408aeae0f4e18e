#![doc = include_str!("../README.md")]

mod actions;
mod binding;
mod button;
mod collector;
mod encoding;
mod event;
#[cfg(feature = "reflect")]
mod file;
mod frame;
mod key;
mod map;

pub use actions::{Action, Actions};
pub use binding::{Binding, Source};
pub use button::Button;
pub use collector::Collector;
pub use encoding::DecodeError;
pub use event::RawEvent;
pub use frame::{ActionFrame, ActionNames};
pub use key::{Key, MouseButton};
pub use map::InputMap;
