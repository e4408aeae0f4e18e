use std::ops::RangeInclusive;

use windback_math::Vec3;
use windback_spatial::MeshError;

use crate::{BodyId, BodyKind, JointId};

/// Why a call was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN, infinite or outside its range.
    #[error("{name} is {value:?}, but must be from {least:?} to {most:?}")]
    #[non_exhaustive]
    OutOfRange {
        /// The field or argument.
        name: &'static str,
        /// What was given. For a vector, its first bad component.
        value: f32,
        /// The lowest value allowed.
        least: f32,
        /// The highest value allowed.
        most: f32,
    },
    /// The handle names no body of this world.
    #[error("{0} has been removed, or is not of this world")]
    StaleBody(BodyId),
    /// The shape cannot collide, or not on this kind of body.
    #[error("unsupported shape: {0}")]
    UnsupportedShape(&'static str),
    /// The vertices and indices do not make a mesh.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A height field was given too many or too few heights.
    #[error("a height field of {columns} columns and {rows} rows cannot have {found} heights")]
    #[non_exhaustive]
    SampleCount {
        /// Samples along X.
        columns: usize,
        /// Samples along Z.
        rows: usize,
        /// How many heights there were.
        found: usize,
    },
    /// The call needs another kind of body.
    #[error("{body} is not {needed}")]
    #[non_exhaustive]
    WrongKind {
        /// The body that was named.
        body: BodyId,
        /// The kind that the call works on.
        needed: BodyKind,
    },
    /// The handle names no joint of this world.
    #[error("{0} has broken or been removed, or is not of this world")]
    StaleJoint(JointId),
    /// Both sides of a joint are the same body.
    #[error("{0} cannot be joined to itself")]
    JoinedToItself(BodyId),
    /// The key names nothing of that kind in a [`World2d`](crate::flat::World2d).
    #[error("there is no such 2D collider")]
    NoSuchCollider,
}

pub(crate) const FINITE: RangeInclusive<f32> = f32::MIN..=f32::MAX;
pub(crate) const NOT_NEGATIVE: RangeInclusive<f32> = 0.0..=f32::MAX;

pub(crate) fn check(
    name: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::OutOfRange { name, value, least: *range.start(), most: *range.end() })
}

pub(crate) fn check_each(
    name: &'static str,
    vector: Vec3,
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    vector.to_array().into_iter().try_for_each(|value| check(name, value, range.clone()))
}
