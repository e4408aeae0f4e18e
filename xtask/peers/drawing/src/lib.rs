//! What both sides of the render suite share: the scenes as plain data, and how a side takes turns.
//!
//! It has no dependencies, so that it changes nothing in either engine's build.

mod mesh;
mod scene;
mod swarm;
mod turns;

pub use mesh::Mesh;
pub use scene::*;
pub use swarm::{SPRITE_SIDE, Swarm};
pub use turns::{Answer, Threads, Turns};
