//! The public behaviour of input maps, collectors, frames and actions.

mod bindings;
mod chaos;
mod contexts;
mod encoding;
#[cfg(feature = "reflect")]
mod files;
mod pads;
mod rebinding;
mod rig;
mod timing;
mod touch;
mod triggers;
