#![doc = include_str!("../README.md")]

mod arrivals;
mod desc;
mod display;
mod error;
mod handler;
mod run;
mod translate;
mod window;

pub use arrivals::Arrivals;
pub use desc::WindowDesc;
pub use display::display_available;
pub use error::Error;
pub use handler::{Event, Handler};
pub use run::run;
pub use windback_input::{
    Key, MouseButton, PadAxis, PadButton, PadId, RawEvent, Rumble, TouchPhase,
};
pub use window::Window;
