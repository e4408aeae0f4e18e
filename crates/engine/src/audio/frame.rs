//! What one frame's worlds say about sound.

use super::{Listener, SoundListener};
use crate::ecs::{Component, Entity, Without, World};
use crate::math::{Affine3A, Vec3};
use crate::resources::Resources;
use crate::runtime::{Flow, Rewind, Time};
use crate::scene::{Inactive, Simulation, Transforms, WorldTransform};

/// How the worlds have been set to another time since the last frame.
#[derive(Default)]
pub(super) struct Jumps {
    wound: Vec<String>,
    pub(super) has_loaded: bool,
}

impl Jumps {
    pub(super) fn wind(&mut self, world: &str) {
        if !self.has_wound(world) {
            self.wound.push(world.to_owned());
        }
    }

    pub(super) fn has_wound(&self, world: &str) -> bool {
        self.wound.iter().any(|it| it == world)
    }
}

/// Whether the last tick wound this world. A paused one's own `Rewind` tells of the last that it had.
pub(super) fn is_winding(presentation: &World, world: &World) -> bool {
    [presentation, world].iter().all(|it| it.singleton().is_some_and(Rewind::is_rewinding))
}

pub(super) struct Frame<'a> {
    pub(super) presentation: &'a World,
    pub(super) shown: &'a Simulation,
    /// It stands for the shown world.
    pub(super) flow: &'a Flow,
    pub(super) resources: &'a Resources,
    pub(super) jumps: Jumps,
}

impl<'a> Frame<'a> {
    pub(super) fn new(presentation: &'a World, jumps: Jumps) -> Option<Self> {
        Some(Self {
            presentation,
            shown: presentation.singleton()?,
            flow: presentation.singleton()?,
            resources: presentation.singleton()?,
            jumps,
        })
    }

    /// Whether the shown world is paused, or slower than the lowest pitch can follow.
    pub(super) fn stands_still(&self) -> bool {
        self.flow.is_paused() || self.flow.time_scale() < 1.0 / 16.0
    }

    /// The two that are heard.
    pub(super) fn worlds(&self) -> [&'a World; 2] {
        [self.presentation, self.shown]
    }

    /// Where a node of either is drawn, unless it is gone or inactive.
    pub(super) fn pose(&self, node: Entity) -> Option<Affine3A> {
        let home = self.worlds().into_iter().find(|it| it.contains(node))?;
        if home.has::<Inactive>(node) {
            return None;
        }
        match self.shown.get::<WorldTransform>(node) {
            Some(place) => Some(self.shown.drawn(place)),
            None => Some(home.world_transform(node).unwrap_or_default()),
        }
    }

    pub(super) fn position(&self, node: Entity) -> Option<Vec3> {
        self.pose(node).map(|pose| pose.translation.into())
    }

    /// The first active node of a world that has a `T`, by entity, which in a scene is the file's order.
    fn first<T: Component>(world: &World) -> Option<(Entity, &T)> {
        let active = world.read_filtered::<(Entity, &T), Without<Inactive>>();
        active.iter().min_by_key(|&(node, _)| node)
    }

    /// The camera's node, and whether it is a 2D one.
    #[cfg(feature = "render")]
    fn camera(&self) -> Option<(Entity, bool)> {
        use crate::render::{Camera, Camera2d};
        self.worlds().into_iter().find_map(|world| {
            let deep = Self::first::<Camera>(world).map(|(node, _)| (node, false));
            let flat = Self::first::<Camera2d>(world).map(|(node, _)| (node, true));
            deep.into_iter().chain(flat).min()
        })
    }

    #[cfg(not(feature = "render"))]
    fn camera(&self) -> Option<(Entity, bool)> {
        None
    }

    /// With neither a camera nor a listener, there is none.
    pub(super) fn listener(&self) -> Option<Listener> {
        let camera = self.camera();
        let camera = camera
            .and_then(|(node, is_flat)| Some(Listener::new(self.pose(node)?).with_flat(is_flat)));
        let Some((node, own)) = self.worlds().into_iter().find_map(Self::first::<SoundListener>)
        else {
            return camera;
        };
        let mut listener = Listener::new(self.pose(node)?).with_width(own.width);
        if let Some(camera) = camera {
            listener.flat = camera.flat;
            listener.rotation = if own.turns { listener.rotation } else { camera.rotation };
        }
        Some(listener)
    }
}

/// A world's own time, in seconds.
pub(super) fn now(world: &World) -> f64 {
    world.singleton::<Time>().map_or(0.0, |time| time.elapsed)
}
