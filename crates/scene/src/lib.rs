#![doc = include_str!("../README.md")]

mod aspect;
mod document;
mod error;
mod save;
mod simulation;
mod state;
mod tree;
mod types;

pub use aspect::{Aspect, Aspects, Context, Fault, Interface};
pub use document::{ResourceEntry, ResourceUse, Scene, SceneErrors, Siblings};
pub use error::{Error, Result, SceneError};
pub use save::{LoadedWorld, SaveError, SaveReader, SaveWriter, Trace, TraceReader};
pub use simulation::{Anchor, Simulation};
pub use tree::{Inactive, Node, Transforms, Tree, WorldTransform};
pub use types::{Registered, Role, Types};

mod sealed {
    pub trait World {}
    impl World for windback_ecs::World {}
}
