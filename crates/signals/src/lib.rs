#![doc = include_str!("../README.md")]

mod bus;
mod cascade;
mod payload;
mod signals;
mod wiring;

pub use bus::{Bus, Emitter, OtherBusError, Receiver};
pub use cascade::{CascadeError, CascadeLimit};
pub use payload::{Payload, PayloadError, Signal};
pub use signals::{Delivery, Signals};
pub use wiring::Connection;
