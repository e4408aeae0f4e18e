//! The viewports and cameras of one world, and which belongs to which.

use windback_render::{Camera, Camera2d};

use super::Viewport;
use super::lens::LensOf;
use crate::ecs::{Component, Entity, Without, World};
use crate::math::Affine3A;
use crate::resources::Resources;
use crate::scene::{Anchor, Inactive, Simulation, Transforms, Tree, WorldTransform};

/// A camera, and its pose in this frame.
pub(super) type Shot<'a> = (LensOf<'a>, Affine3A);

pub(super) struct Cast<'a> {
    pub(super) name: &'a str,
    pub(super) simulation: &'a Simulation,
    /// The shown world has it.
    presentation: Option<&'a World>,
    /// The active ones, the lowest first.
    pub(super) viewports: Vec<Member<'a>>,
    /// The first active camera that no viewport has taken.
    pub(super) free_camera: Option<Shot<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) node: Entity,
    pub(super) viewport: &'a Viewport,
    /// The nearest node above it that is a viewport.
    pub(super) parent: Option<Entity>,
    /// Of the camera that it names or holds.
    pub(super) shot: Option<Shot<'a>>,
}

impl<'a> Cast<'a> {
    pub(super) fn new(
        name: &'a str,
        simulation: &'a Simulation,
        presentation: Option<&'a World>,
    ) -> Self {
        let mut cast =
            Self { name, simulation, presentation, viewports: Vec::new(), free_camera: None };
        // Each with the viewport that holds it, unless that has named another.
        let cameras: Vec<_> = (cast.worlds().flat_map(active_cameras))
            .map(|node| {
                let holder = cast.nearest_viewport(Some(node));
                (node, holder.filter(|(_, it)| it.camera.is_none()).map(|(holder, _)| holder))
            })
            .collect();

        let members = cast.worlds().rev().flat_map(active::<Viewport>).map(|(node, viewport)| {
            let mut held = cameras.iter().filter(|it| it.1 == Some(node)).map(|it| it.0);
            let own = cast.shot(node).map(|_| node);
            let camera = viewport.camera.or(own).or_else(|| held.next());
            let parent = cast.nearest_viewport(cast.above(node)).map(|(parent, _)| parent);
            Member { node, viewport, parent, shot: camera.and_then(|it| cast.shot(it)) }
        });
        let mut viewports: Vec<_> = members.collect();
        viewports.sort_by_key(|it| it.viewport.order);

        // An inactive viewport keeps its camera, which would otherwise take over the window.
        let is_named = |camera: Entity| {
            let mut all = cast.worlds().flat_map(|world| world.read::<&Viewport>().iter());
            all.any(|it| it.camera == Some(camera))
        };
        let free = cameras.iter().find(|&&(node, holder)| holder.is_none() && !is_named(node));
        cast.free_camera = free.and_then(|&(node, _)| cast.shot(node));
        cast.viewports = viewports;
        cast
    }

    /// The presentation, if it has that, and then the simulation.
    pub(super) fn worlds(&self) -> impl DoubleEndedIterator<Item = &'a World> + use<'a> {
        self.presentation.into_iter().chain([&**self.simulation])
    }

    pub(super) fn home(&self, node: Entity) -> Option<&'a World> {
        self.worlds().find(|world| world.contains(node))
    }

    pub(super) fn get<T: Component>(&self, node: Entity) -> Option<&'a T> {
        self.home(node)?.get(node)
    }

    pub(super) fn resources(&self) -> Option<&'a Resources> {
        self.worlds().find_map(World::singleton)
    }

    /// Where a node is drawn in this frame, with whatever the presentation has moved so far.
    pub(super) fn pose(&self, node: Entity) -> Affine3A {
        let shown = self.presentation.filter(|world| world.contains(node));
        let pose = match shown {
            Some(world) => world.world_transform(node).ok(),
            None => self.get::<WorldTransform>(node).map(|place| self.simulation.drawn(place)),
        };
        pose.unwrap_or_default()
    }

    fn shot(&self, camera: Entity) -> Option<Shot<'a>> {
        Some((LensOf::find(self.home(camera)?, camera)?, self.pose(camera)))
    }

    fn above(&self, node: Entity) -> Option<Entity> {
        self.home(node)?.parent(node).or_else(|| self.get(node).map(Anchor::entity))
    }

    /// `from` itself, or the nearest above it.
    fn nearest_viewport(&self, from: Option<Entity>) -> Option<(Entity, &'a Viewport)> {
        let mut line = std::iter::successors(from, |&node| self.above(node));
        line.find_map(|node| Some((node, self.get(node)?)))
    }
}

/// Of both kinds, by entity.
pub(super) fn active_cameras(world: &World) -> Vec<Entity> {
    let solid = active::<Camera>(world).into_iter().map(|(node, _)| node);
    let mut all: Vec<_> = solid.chain(active::<Camera2d>(world).iter().map(|it| it.0)).collect();
    all.sort_unstable();
    all
}

/// By entity, which in a scene is the file's order.
fn active<T: Component>(world: &World) -> Vec<(Entity, &T)> {
    let mut all: Vec<_> = world.read_filtered::<(Entity, &T), Without<Inactive>>().iter().collect();
    all.sort_unstable_by_key(|&(entity, _)| entity);
    all
}
