//! The two kinds of camera, for all that treats them alike.

use windback_render::{Camera, Camera2d};

use crate::ecs::{Entity, World};

/// A node's camera.
#[derive(Clone, Debug)]
pub(in crate::render) enum Lens {
    Solid(Box<Camera>),
    Flat(Camera2d),
}

/// The same, where it lies in its world.
#[derive(Clone, Copy)]
pub(super) enum LensOf<'a> {
    Solid(&'a Camera),
    Flat(&'a Camera2d),
}

impl<'a> LensOf<'a> {
    /// A node that has both kinds is a 2D camera.
    pub(super) fn find(world: &'a World, node: Entity) -> Option<Self> {
        world.get(node).map(Self::Flat).or_else(|| world.get(node).map(Self::Solid))
    }

    pub(super) fn cloned(self) -> Lens {
        match self {
            Self::Solid(camera) => Lens::Solid(Box::new(camera.clone())),
            Self::Flat(camera) => Lens::Flat(camera.clone()),
        }
    }
}
