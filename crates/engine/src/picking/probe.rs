//! From a point of the window to the pickable node there, through whatever screens lie between.

use super::pointing::Spot;
use super::stage::{Scene, Stage};
use super::{PickMode, Pickable, flat, solid};
use crate::drawings::{NodeDrawing, NodeDrawings};
use crate::ecs::Entity;
use crate::math::{Vec2, Vec3};
use crate::render::{Aim, Pane};

/// A screen that shows itself would lead on for ever.
const MOST_SCREENS: usize = 4;

/// The first thing that a ray stops at.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) node: Entity,
    pub(super) distance: f32,
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
}

pub(super) struct Found<'a> {
    /// The target's world; the presentation has no name.
    pub(super) world: Option<&'a str>,
    pub(super) spot: Spot,
    pub(super) pickable: Pickable,
    pub(super) route: Route,
}

/// The way that a pointer took to a node, so that a drag can take it again.
#[derive(Clone, Debug)]
pub(super) struct Route {
    first: PaneName,
    /// Each surface that it went through, and the pane that it came to there.
    screens: Vec<(Entity, PaneName)>,
}

#[derive(Clone, Debug, PartialEq)]
struct PaneName(Option<Entity>, Option<String>);

impl PaneName {
    fn of(pane: &Pane<'_>) -> Self {
        Self(pane.node(), pane.world().map(String::from))
    }

    fn is(&self, pane: &Pane<'_>) -> bool {
        (self.0, self.1.as_deref()) == (pane.node(), pane.world())
    }
}

impl Route {
    /// The point may lie outside the first pane, but not off a screen.
    pub(super) fn aim<'s>(&self, stage: &'s Stage<'_>, point: Vec2) -> Option<Aim<'s>> {
        let viewports = stage.viewports();
        let first = viewports.panes().iter().rfind(|pane| self.first.is(pane))?.aim(point)?;
        self.screens.iter().try_fold(first, |aim, (surface, pane)| {
            viewports.through(aim, *surface).filter(|inner| pane.is(inner.pane))
        })
    }
}

/// It looks through a node that is being `dragged`, which is given with its world.
pub(super) fn probe<'a>(
    stage: &Stage<'a>,
    point: Vec2,
    dragged: Option<(Option<&str>, Entity)>,
) -> Option<Found<'a>> {
    if !stage.is_enabled() || stage.is_under_interface(point) {
        return None;
    }
    let mut aim = stage.viewports().at(point)?;
    let mut route = Route { first: PaneName::of(aim.pane), screens: Vec::new() };
    let mut found = None;
    while let Some(scene) = aim.pane.world().and_then(|name| stage.scene(name)) {
        let dragged = dragged.filter(|&(world, node)| scene.name_of_home(node) == world);
        let dragged = dragged.map(|(_, node)| node);
        let hit = match aim.pane.camera_2d().zip(aim.position_2d) {
            Some((camera, point)) => flat::top(scene, camera, point, dragged),
            None => solid::cast(scene, aim, dragged),
        };
        let Some(hit) = hit else { break };
        // A screen is picked itself where nothing in its picture is.
        found = target_of(scene, hit, &route).or(found);
        let inner = stage.viewports().through(aim, hit.node);
        let Some(inner) = inner.filter(|_| route.screens.len() < MOST_SCREENS) else { break };
        route.screens.push((hit.node, PaneName::of(inner.pane)));
        aim = inner;
    }
    found
}

fn target_of<'a>(scene: Scene<'a>, hit: Hit, route: &Route) -> Option<Found<'a>> {
    let Hit { node, distance, point, normal } = hit;
    let (target, &pickable) = scene.pickable(node)?;
    let world = scene.name_of_home(target);
    // The simulation must not learn of the presentation's nodes.
    let node = scene.line(node).find(|&it| scene.name_of_home(it) == world)?;
    let is_near = pickable.reach.is_none_or(|reach| distance <= reach);
    (pickable.mode == PickMode::Target && is_near && point.is_finite() && normal.is_finite()).then(
        || Found {
            world,
            spot: Spot { target, node, point, normal },
            pickable,
            route: route.clone(),
        },
    )
}

/// The texts that stop the pointer. Their boxes are mostly empty, so only pickable ones do.
pub(super) fn drawings(
    scene: Scene<'_>,
    dragged: Option<Entity>,
) -> impl Iterator<Item = &NodeDrawing> {
    let all = scene.presentation.singleton::<NodeDrawings>().into_iter().flat_map(|it| &it.0);
    all.filter(move |it| {
        it.world.as_deref().map_or(scene.is_shown, |name| name == scene.name)
            && scene.pickable(it.node).is_some()
            && !scene.lets_through(it.node, dragged)
    })
}

/// Whether a point of its node's plane is within a drawing's box.
pub(super) fn is_within(drawing: &NodeDrawing, local: Vec2) -> bool {
    drawing.list.bounds().is_some_and(|(min, max)| local.cmpge(min).all() && local.cmple(max).all())
}
