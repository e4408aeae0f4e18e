#![doc = include_str!("../README.md")]

#[macro_use]
mod tuples;

mod access;
mod commands;
mod entities;
mod filter;
mod history;
mod outline;
mod schedule;
#[expect(unsafe_code, reason = "columns erase their types, and queries split borrows of them")]
mod storage;
mod ticks;
mod tracked;
mod type_map;
mod world;

pub use commands::{CommandBuffer, Commands, Spawner};
pub use entities::NoSuchEntity;
pub use filter::{Added, Changed, Filter, Or, With, Without};
pub use history::History;
pub use outline::{Archetype, ComponentType, Outline, OutlineError};
pub use schedule::{Failure, Schedule, Stage, StageError, SystemError, SystemOrder};
pub use storage::borrow::{
    Iter, IterMut, Query, ReadOnlyTerm, ReadQuery, Single, SingleMut, Slices, System, SystemOutput,
    SystemParam, Term,
};
pub use storage::{Bundle, Cursor};
pub use ticks::ChangeTick;
pub use tracked::Mut;
pub use windback_ids::Entity;
pub use windback_tasks::TaskPool;
pub use world::{Snapshot, SnapshotError, World};

/// A type that can be a component or a singleton: any that is `Send + Sync + 'static`.
pub trait Component: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Component for T {}

/// The storage trusts the implementations of these traits, so no other crate may write one.
mod sealed {
    pub trait Filter {}
    pub trait SystemOutput {}
    pub trait SystemParam {}
    pub trait Term {}
}
