//! The worlds as picking sees them in one frame.

use std::cell::OnceCell;

use super::{PickMode, Pickable, Picking};
use crate::ecs::{Entity, World};
use crate::math::{Affine3A, Vec2};
use crate::render::{Screen, Viewports};
use crate::runtime::{Flow, Rewind, simulations, world_named};
use crate::scene::{Anchor, Inactive, Simulation, Transforms, Tree, WorldTransform};

/// What only the game as a whole can tell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditions {
    pub(super) is_captured: bool,
    pub(super) is_playing_again: bool,
}

pub(super) struct Stage<'a> {
    pub(super) presentation: &'a World,
    pub(super) conditions: Conditions,
    viewports: OnceCell<Viewports<'a>>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(presentation: &'a World, conditions: Conditions) -> Self {
        Self { presentation, conditions, viewports: OnceCell::new() }
    }

    pub(super) fn viewports(&self) -> &Viewports<'a> {
        self.viewports.get_or_init(|| Viewports::of(self.presentation))
    }

    pub(super) fn is_enabled(&self) -> bool {
        self.presentation.singleton::<Picking>().is_some_and(|it| it.enabled)
    }

    /// A captured cursor looks through the interface, which may have a crosshair there.
    #[cfg(feature = "ui")]
    pub(super) fn is_under_interface(&self, point: Vec2) -> bool {
        let interface = self.presentation.singleton::<crate::ui::UiState>();
        !self.conditions.is_captured && interface.is_some_and(|it| it.covers(point))
    }

    #[cfg(not(feature = "ui"))]
    pub(super) fn is_under_interface(&self, _: Vec2) -> bool {
        false
    }

    pub(super) fn middle(&self) -> Option<Vec2> {
        self.presentation.singleton::<Screen>().map(|screen| screen.size.as_vec2() / 2.0)
    }

    pub(super) fn scale_factor(&self) -> f32 {
        self.presentation.singleton::<Screen>().map_or(1.0, |screen| screen.scale_factor)
    }

    /// The presentation, which has no name, and then each simulated world.
    pub(super) fn worlds(&self) -> impl Iterator<Item = (Option<&'a str>, &'a World)> + use<'a> {
        let simulated = simulations(self.presentation).map(|(name, it)| (Some(name), &**it));
        [(None, self.presentation)].into_iter().chain(simulated)
    }

    pub(super) fn world(&self, name: Option<&str>) -> Option<&'a World> {
        name.map_or(Some(self.presentation), |name| world_named(self.presentation, name))
    }

    /// Whether a world is to be told nothing, since it is going through its past.
    pub(super) fn is_in_the_past(&self, name: Option<&str>) -> bool {
        let is_wound = |world: &World| world.singleton().is_some_and(Rewind::is_rewinding);
        let is_rewinding = is_wound(self.presentation) && self.world(name).is_some_and(is_wound);
        name.is_some() && (self.conditions.is_playing_again || is_rewinding)
    }

    /// Whether a node takes signals at present.
    pub(super) fn listens(&self, name: Option<&str>, target: Entity) -> bool {
        let active = self.world(name).filter(|world| !world.has::<Inactive>(target));
        let Some(pickable) = active.and_then(|it| it.get::<Pickable>(target)) else { return false };
        // A node's own world stands still with the world of that node.
        let mut line = std::iter::successors(name, |name| Some(name.rsplit_once('/')?.0));
        let is_paused =
            |name| self.world(Some(name)).and_then(World::singleton).map(Flow::is_paused);
        self.is_enabled()
            && pickable.mode == PickMode::Target
            && (pickable.in_pause || !line.any(|name| is_paused(name) == Some(true)))
    }

    pub(super) fn scene(&self, name: &str) -> Option<Scene<'a>> {
        let mut all = simulations(self.presentation).enumerate();
        let (place, (name, simulation)) = all.find(|(_, (it, _))| *it == name)?;
        let (is_shown, is_in_3d) = (place == 0, self.viewports().shows_in_3d(name));
        Some(Scene { name, simulation, presentation: self.presentation, is_shown, is_in_3d })
    }
}

/// What one camera sees: a simulated world, and the presentation's nodes too if that is shown.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) name: &'a str,
    pub(super) simulation: &'a Simulation,
    pub(super) presentation: &'a World,
    pub(super) is_shown: bool,
    /// Whether any 3D camera shows the world. Each text is then for one kind of camera only.
    pub(super) is_in_3d: bool,
}

impl<'a> Scene<'a> {
    pub(super) fn homes(&self) -> impl Iterator<Item = &'a World> + use<'a> {
        [&**self.simulation].into_iter().chain(self.is_shown.then_some(self.presentation))
    }

    pub(super) fn home(&self, node: Entity) -> &'a World {
        if self.is_presented(node) { self.presentation } else { self.simulation }
    }

    pub(super) fn name_of_home(&self, node: Entity) -> Option<&'a str> {
        (!self.is_presented(node)).then_some(self.name)
    }

    /// Where a node is drawn in this frame.
    pub(super) fn pose(&self, node: Entity) -> Option<Affine3A> {
        if self.is_presented(node) {
            self.presentation.world_transform(node).ok()
        } else {
            self.simulation.get::<WorldTransform>(node).map(|it| self.simulation.drawn(it))
        }
    }

    /// A node and those above it, from the presentation on into the simulation.
    pub(super) fn line(self, node: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(node), move |&node| {
            let home = self.home(node);
            home.parent(node).or_else(|| home.get(node).map(Anchor::entity))
        })
    }

    /// The nearest [`Pickable`] at or above a node.
    pub(super) fn pickable(&self, node: Entity) -> Option<(Entity, &'a Pickable)> {
        self.line(node).find_map(|it| Some((it, self.home(it).get(it)?)))
    }

    /// Whether the pointer goes through a node that it meets.
    pub(super) fn lets_through(&self, node: Entity, dragged: Option<Entity>) -> bool {
        self.pickable(node).is_some_and(|(_, it)| it.mode == PickMode::Pass)
            || dragged.is_some_and(|dragged| self.line(node).any(|it| it == dragged))
    }

    fn is_presented(&self, node: Entity) -> bool {
        self.is_shown && self.presentation.contains(node)
    }
}
