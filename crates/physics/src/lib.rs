#![doc = include_str!("../README.md")]

mod bodies;
mod broad;
mod character;
mod contacts;
mod debug;
mod descriptor;
mod error;
mod event;
pub mod flat;
mod joints;
mod narrow;
mod numeric;
mod parameters;
mod query;
mod sensors;
mod shape;
mod solver;
mod world;

pub use bodies::{BodyId, BodyState};
pub use character::{Character, Moved, Touch};
pub use debug::{DebugKind, DebugLine, DebugOptions};
pub use descriptor::BodyDescriptor;
pub use error::Error;
pub use event::{Collision, CollisionKind, SensorEvent, SensorEventKind, SetAside};
pub use joints::{
    Constraint, Freedom, Joint, JointDescriptor, JointId, JointKind, JointState, Limits, Motor,
};
pub use parameters::{Axes, Body, BodyKind, Collider, PhysicsSettings};
pub use query::{ContactPoint, Filter, Hit, Overlap, ShapeCast};
pub use shape::{Part, Shape};
pub use windback_math::{Aabb, DVec3, Primitive, Quat, Ray, Vec2, Vec3};
pub use windback_spatial::MeshError;
pub use windback_tasks::TaskPool;
pub use world::{Falloff, PhysicsWorld, PointGravity};
