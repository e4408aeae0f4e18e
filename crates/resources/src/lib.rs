#![doc = include_str!("../README.md")]

mod build;
mod database;
mod description;
mod error;
mod store;
mod suggestion;
mod watchers;

pub use build::BuildContext;
pub use database::Resources;
pub use description::{Description, File};
pub use error::{BuildError, ErrorKind, ResourceError};
pub use windback_ids::Ref;
