#![doc = include_str!("../README.md")]

mod desc;
mod display;
mod error;
mod handler;
mod run;
mod translate;
mod window;

pub use desc::WindowDesc;
pub use display::display_available;
pub use error::Error;
pub use handler::{Event, Handler};
pub use run::run;
pub use windback_input::{Key, MouseButton, RawEvent};
pub use window::Window;
