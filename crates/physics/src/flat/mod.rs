//! Collision in two dimensions: walls, triggers, movers that slide, and queries.
//!
//! ```
//! use windback_physics::flat::*;
//!
//! let mut world = World2d::new();
//! let floor = Geometry2d::new(&Shape2d::Rectangle { size: Vec2::new(20.0, 1.0) })?;
//! let ball = Geometry2d::new(&Shape2d::Circle { radius: 0.5 })?;
//! world.insert("floor", floor, Affine2::IDENTITY, Collider2d::default())?;
//! world.insert("hero", ball, Affine2::from_translation(Vec2::Y * 3.0), Collider2d::default())?;
//! world.set_mover("hero", Some(Mover2d::default().with_gravity(Vec2::NEG_Y * 9.81)))?;
//!
//! for _ in 0..60 {
//!     world.step(1.0 / 60.0)?;
//! }
//! assert!(world.moved("hero").is_some_and(Moved2d::is_on_floor));
//! assert_eq!(world.pose("hero").map(|pose| pose.translation), Some(Vec2::Y));
//! # Ok::<(), windback_physics::Error>(())
//! ```

mod geometry;
mod mover;
mod nearby;
mod obstacle;
mod parameters;
mod query;
mod rest;
mod slot;
mod triggers;
mod world;

pub use geometry::{Geometry2d, TileShape2d};
pub use mover::{Moved2d, Side2d, Touch2d};
pub use parameters::{Collider2d, Mover2d};
pub use query::{Filter2d, Hit2d};
pub use triggers::TriggerEvent2d;
pub use windback_math::{Affine2, IVec2, PathStep, Shape2d, UVec2, Vec2};
pub use world::{Key2d, World2d};
