#![doc = include_str!("../README.md")]

mod arrivals;
mod clipboard;
mod desc;
mod display;
mod error;
#[cfg(feature = "gamepad")]
mod gamepads;
mod handler;
mod run;
mod translate;
mod typing;
mod window;

pub use arrivals::Arrivals;
pub use clipboard::Clipboard;
pub use desc::WindowDesc;
pub use display::display_available;
pub use error::Error;
#[cfg(feature = "gamepad")]
pub use gamepads::Gamepads;
pub use handler::{Event, Handler};
pub use run::run;
pub use windback_input::{
    Key, MouseButton, PadAxis, PadButton, PadId, RawEvent, Rumble, TouchPhase,
};
pub use window::Window;
