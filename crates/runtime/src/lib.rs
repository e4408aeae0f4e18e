#![doc = include_str!("../README.md")]

mod app;
mod clock;
mod devices;
mod files;
mod flags;
mod flow;
mod game;
mod hooks;
mod input;
mod json;
mod plugin;
mod replay;
mod report;
mod rewind;
mod save;
pub mod stage;
pub mod testing;

pub use app::{App, Backend, LoadedFile, Preferences, Settings, WindowPreferences};
pub use clock::Time;
pub use devices::Rumbles;
pub use flags::{Flag, Flags, UsageError};
pub use flow::{Flow, Keep, OtherWorld, OwnWorld, resource_in, resource_of};
pub use game::{Exit, Game, WorldKey, simulations, world_named};
pub use hooks::GameContext;
pub use input::{InputFrame, Outbox};
pub use plugin::Plugin;
pub use replay::{ReplayPlugin, SIMULATION_VERSION};
pub use report::Report;
pub use rewind::{GameSnapshot, Rewind, RewindPlugin};
pub use save::{SaveOutcome, SavePlugin, Saves};
pub use windback_scene::{Error, Result, write_atomically};
