//! What a move reports.

use windback_math::{Quat, Vec3};

use crate::BodyId;

/// Where a character touches a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The body that it touches.
    pub body: BodyId,
    /// That body's, as given when it was added.
    pub user_data: u64,
    /// On that body, in world space.
    pub point: Vec3,
    /// Of unit length, from that body towards the character.
    pub normal: Vec3,
    /// Of that point of the body, in metres a second.
    pub velocity: Vec3,
}

/// The outcome of a [`move_character`](crate::PhysicsWorld::move_character).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// Of the character's centre. Its body is there already.
    pub position: Vec3,
    /// Its body's, with Y turned to [`up`](crate::Character::up).
    pub rotation: Quat,
    /// What is left of the velocity, to be given to the next move. On the ground it is relative
    /// to the ground and has no part along `up`; in the air it is relative to the world.
    pub velocity: Vec3,
    /// What it stands on. Its normal is never steeper than the character's limit.
    pub ground: Option<Touch>,
    /// The last wall, or slope too steep to stand on, that it ran into.
    pub wall: Option<Touch>,
    /// The last ceiling that it ran into: what would be ground, were it upside down.
    pub ceiling: Option<Touch>,
    /// Every surface that it ran into, in order. Ground that it only walked along is not one.
    pub hits: Vec<Touch>,
    /// It overlaps a static or kinematic body and there is no way out, as when it is crushed.
    pub is_stuck: bool,
}
