#![doc = include_str!("../README.md")]

mod aspect;
mod atomic;
mod authoring;
mod document;
mod error;
mod prefab;
mod save;
mod simulation;
mod state;
mod timer;
mod tree;
mod types;

pub use aspect::{Aspect, Aspects, Context, Fault, Interface};
pub use atomic::write_atomically;
pub use authoring::{
    Capture, Conflict, DocumentNode, EditError, Formatted, Merged, SceneDocument, ScenePart, Undo,
    Wire, format_scene, merge_scenes,
};
pub use document::{ResourceEntry, ResourceUse, Scene, SceneErrors, Siblings, Unread};
pub use error::{Error, Result, SceneError};
pub use prefab::{Instance, Prefab, Prefabs};
pub use save::{LoadedWorld, SaveError, SaveReader, SaveWriter, Trace, TraceReader};
pub use simulation::{Anchor, Simulation};
pub use timer::{Timer, Timers};
pub use tree::{Inactive, Node, Transforms, Tree, WorldTransform};
pub use types::{Registered, Requirement, Role, Schema, Types};

mod sealed {
    pub trait World {}
    impl World for windback_ecs::World {}
}
