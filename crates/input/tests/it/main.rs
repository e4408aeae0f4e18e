//! The public behaviour of input maps, collectors, frames and actions.

mod bindings;
mod encoding;
#[cfg(feature = "reflect")]
mod files;
mod rig;
mod timing;
