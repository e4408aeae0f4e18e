//! From a point of the window to the pickable node there, through whatever screens lie between.

use super::flat::Sight;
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
            let top = viewports.through(aim, *surface);
            std::iter::successors(top, |&it| viewports.beneath(it)).find(|it| pane.is(it.pane))
        })
    }

    /// The same way, but to another pane of the last picture or of the window.
    fn ending_at(&self, pane: &Pane<'_>) -> Self {
        let mut route = self.clone();
        *route.screens.last_mut().map_or(&mut route.first, |(_, last)| last) = PaneName::of(pane);
        route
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
    let aim = stage.viewports().at(point)?;
    look(stage, aim, &Route { first: PaneName::of(aim.pane), screens: Vec::new() }, dragged)
}

/// `route` ends at the pane of `aim`.
fn look<'a>(
    stage: &Stage<'a>,
    aim: Aim<'_>,
    route: &Route,
    dragged: Option<(Option<&str>, Entity)>,
) -> Option<Found<'a>> {
    let viewports = stage.viewports();
    let beneath = viewports.beneath(aim);
    let beneath = beneath.and_then(|it| look(stage, it, &route.ending_at(it.pane), dragged));
    let Some(scene) = aim.pane.world().and_then(|name| stage.scene(name)) else { return beneath };

    let here = dragged.filter(|&(world, node)| scene.name_of_home(node) == world);
    let here = here.map(|(_, node)| node);
    let hit = match aim.pane.camera_2d().zip(aim.position_2d) {
        Some((camera, point)) => {
            // A picture's pixels are logical ones.
            let step = if route.screens.is_empty() { stage.scale_factor() } else { 1.0 };
            let pixel = step * units_a_pixel(aim.pane).unwrap_or(0.0);
            let is_over_target = beneath.is_some();
            flat::top(scene, Sight { camera, point, pixel, is_over_target }, here)
        }
        None => solid::cast(scene, aim, here),
    };
    let Some(hit) = hit else { return beneath };

    // A screen is picked itself where nothing in its picture is.
    let inner = viewports.through(aim, hit.node).filter(|_| route.screens.len() < MOST_SCREENS);
    let within = inner.and_then(|inner| {
        let mut route = route.clone();
        route.screens.push((hit.node, PaneName::of(inner.pane)));
        look(stage, inner, &route, dragged)
    });
    within.or_else(|| target_of(scene, hit, route))
}

/// For a 2D pane, in the pixels of what that lies in.
fn units_a_pixel(pane: &Pane<'_>) -> Option<f32> {
    let (corner, width) = (pane.rect().min.as_vec2(), pane.rect().size().x as f32);
    let [left, right] = [0.0, width].map(|x| pane.aim(corner + Vec2::X * x)?.position_2d);
    Some(left?.distance(right?) / width)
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
