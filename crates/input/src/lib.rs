#![doc = include_str!("../README.md")]

mod actions;
mod binding;
mod button;
mod collector;
mod context;
mod encoding;
mod event;
#[cfg(feature = "reflect")]
mod file;
mod frame;
mod key;
mod map;
mod pad;
mod rebind;

pub use actions::{Action, Actions, PadStatus};
pub use binding::{Binding, DeadZone, Device, Region, Source, Trigger};
pub use button::Button;
pub use collector::Collector;
pub use context::{Consume, Controls, InputContext};
pub use encoding::DecodeError;
pub use event::{RawEvent, TouchPhase};
pub use frame::{ActionFrame, ActionNames, MAX_PLAYERS};
pub use key::{Key, MouseButton};
pub use map::InputMap;
pub use pad::{PadAxis, PadButton, PadId, Rumble};
pub use rebind::{Heard, RebindError, Rebinds, Slot};
