//! Skins and clips: what an animation player reads.

use std::sync::Arc;

use windback_math::{Affine3A, Quat, Vec3};

/// The nodes that move a mesh's vertices, by their [`Influences`](crate::Influences).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skin {
    /// It may be empty.
    pub name: String,
    /// In the order in which vertices number them.
    pub joints: Vec<Joint>,
    /// The node that the file gives as the top of the skeleton.
    pub root: Option<usize>,
}

/// One joint of a [`Skin`]. It takes a vertex to the model's space by `inverse_bind` and then by its
/// node's place in the model. The place of the mesh's own node plays no part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// One of the model's [`nodes`](crate::Model::nodes).
    pub node: usize,
    /// From the mesh's space to the joint's.
    pub inverse_bind: Affine3A,
}

/// One movement of a model, such as a walk.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    /// It may be empty.
    pub name: String,
    /// The time of its last key, in seconds.
    pub duration: f32,
    /// What it changes.
    pub channels: Vec<Channel>,
}

/// How one property of one node changes in a [`Clip`]. Outside its keys it holds the nearest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Channel {
    /// One of the model's [`nodes`](crate::Model::nodes).
    pub node: usize,
    /// What lies between keys.
    pub interpolation: Interpolation,
    /// The time of each key, in seconds: at least one, and never falling. Channels may share them.
    pub times: Arc<[f32]>,
    /// One value a key, or three if the interpolation is cubic.
    pub keys: Keys,
}

/// What lies between the keys of a [`Channel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier key.
    Step,
    /// A straight line; for rotations, the shorter arc.
    Linear,
    /// A Hermite spline. Each key has a slope in, a value and a slope out; slopes are per second.
    Cubic,
}

/// The property that a [`Channel`] changes, with its values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Keys {
    /// Relative to the parent, in metres.
    Translation(Vec<Vec3>),
    /// Relative to the parent, as the file has them: normalise what is interpolated.
    Rotation(Vec<Quat>),
    /// Along the node's own axes.
    Scale(Vec<Vec3>),
    /// Each value is a run of one weight for each morph target of the node's mesh.
    Weights(Vec<f32>),
}
