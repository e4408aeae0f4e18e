//! A model's tree of nodes, and what they carry.

use std::f32::consts::PI;
use std::sync::Arc;

use windback_math::{Affine3A, Color, Transform};

use crate::{Model, Part};

/// One of a model's [`nodes`](Model::nodes). Numbers are places in the model's lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelNode {
    /// Its name, made fit to be a node's id: not empty, without `/`, and unlike any other's.
    pub id: String,
    /// The node above it.
    pub parent: Option<usize>,
    /// In file order.
    pub children: Vec<usize>,
    /// Its place at rest, relative to its parent.
    pub transform: Transform,
    /// From its space to the model's, at rest.
    pub in_model: Affine3A,
    /// What it draws at rest, in its own space: its mesh, morphed, skinned and repeated. Nodes that
    /// draw the same share the list.
    pub parts: Arc<[Part]>,
    /// Its mesh.
    pub mesh: Option<usize>,
    /// The skin that moves its mesh.
    pub skin: Option<usize>,
    /// The weight of each of its mesh's morph targets, at rest.
    pub weights: Vec<f32>,
    /// It shines along the node's -Z.
    pub light: Option<ModelLight>,
    /// It looks along the node's -Z.
    pub camera: Option<ModelCamera>,
}

/// One of a model's [`meshes`](Model::meshes), before any skin or morph target has moved it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelMesh {
    /// It may be empty.
    pub name: String,
    /// One for each material or topology.
    pub parts: Arc<[Part]>,
    /// The name of each morph target of its parts. They may be empty.
    pub morph_targets: Vec<String>,
}

/// One of a model's [`scenes`](Model::scenes): a choice of its trees.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelScene {
    /// It may be empty.
    pub name: String,
    /// Nodes that have no parent.
    pub roots: Vec<usize>,
}

/// A light in a model, in the engine's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelLight {
    /// Where its light goes.
    pub beam: Beam,
    /// Multiplies the intensity.
    pub color: Color,
    /// Lux for a directional light. For the others, the lumens of a bare bulb: 4π times the candela.
    pub intensity: f32,
    /// The distance at which it has faded to nothing, in metres, if the file gives one.
    pub range: Option<f32>,
}

/// Where a [`ModelLight`]'s light goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beam {
    /// In parallel rays.
    Directional,
    /// In all directions.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis at which it starts to fade, in radians.
        inner_angle: f32,
        /// The angle beyond which there is none.
        outer_angle: f32,
    },
}

impl ModelLight {
    /// Its range, or else the distance at which it gives a hundredth of a lux.
    pub fn reach(&self) -> f32 {
        self.range.unwrap_or_else(|| (self.intensity / (4.0 * PI)).sqrt() * 10.0)
    }
}

/// A camera in a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelCamera {
    /// How much its picture spans.
    pub lens: Lens,
    /// The picture's width over its height, if the file gives it.
    pub aspect: Option<f32>,
    /// In metres.
    pub near: f32,
    /// In metres; `None` sees for ever.
    pub far: Option<f32>,
}

/// How much a [`ModelCamera`]'s picture spans, from bottom to top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// Things shrink with distance.
    Perspective {
        /// In radians.
        fov: f32,
    },
    /// Things keep their size.
    Orthographic {
        /// In metres.
        height: f32,
    },
}

impl Model {
    /// The nodes of the scene that is shown, in file order, each before those below it.
    pub fn shown_nodes(&self) -> impl Iterator<Item = &ModelNode> {
        let roots = self.scenes.get(self.shown_scene).map_or(&[][..], |scene| &scene.roots);
        let mut open: Vec<usize> = roots.iter().rev().copied().collect();
        std::iter::from_fn(move || {
            let node = self.nodes.get(open.pop()?)?;
            open.extend(node.children.iter().rev());
            Some(node)
        })
    }
}
