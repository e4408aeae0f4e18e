#![doc = include_str!("../README.md")]

mod background;
mod build;
mod database;
mod description;
mod error;
mod loading;
mod reload;
mod scope;
mod store;
mod suggestion;
mod sweep;
#[cfg(all(feature = "watch", not(target_family = "wasm")))]
mod watch;
mod watchers;

pub use background::Task;
pub use build::BuildContext;
pub use database::Resources;
pub use description::{Description, File};
pub use error::{BuildError, ErrorKind, ResourceError};
pub use loading::{Loading, Progress};
pub use reload::{Reload, Reloaded};
#[cfg(all(feature = "watch", not(target_family = "wasm")))]
pub use watch::Watcher;
pub use windback_ids::Ref;
