//! The stages that a game runs, in order. Signals are delivered and nodes destroyed at the end of each.

use windback_ecs::Stage;

/// In a simulated world, each time that its own scene has been spawned and before the aspects start:
/// at the beginning, and after a switch or a reset.
pub const STARTUP: Stage = Stage::new("startup");
/// Each tick, in the simulation, after the aspects' `fixed_update`.
pub const FIXED_UPDATE: Stage = Stage::new("fixed update");
/// Each tick, in the simulation, with world transforms up to date.
pub const PHYSICS: Stage = Stage::new("physics");
/// Each tick, in the simulation, when bodies have moved.
pub const LATE_FIXED_UPDATE: Stage = Stage::new("late fixed update");
/// Each tick that [winds time](crate::Rewind), in each world that has been wound, in place of the
/// three above. `Actions` are the present ones. Only writes to exempt singletons outlast the next
/// step back.
pub const REWIND: Stage = Stage::new("rewind");
/// Each drawn frame, in the presentation, after the aspects' `update`. Queries here see presentation
/// entities; the simulation is the singleton [`Simulation`](windback_scene::Simulation).
pub const UPDATE: Stage = Stage::new("update");
/// Each drawn frame, in the presentation, just before it is drawn.
pub const LATE_UPDATE: Stage = Stage::new("late update");
