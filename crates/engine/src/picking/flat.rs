//! What lies on top at a point under a 2D camera.

use super::Pickable;
use super::cover::{Cover, local};
use super::probe::{Hit, drawings, is_within};
use super::stage::Scene;
use crate::content::TileMap;
use crate::ecs::{Entity, Or, With, Without};
use crate::math::{Affine3A, Shape2d, Vec2, Vec3};
use crate::render::Camera2d;
use crate::scene::{Anchor, Inactive, Tree, WorldTransform};
use crate::sprites::{DrawOrder, Renderer2d, Sprite};

/// A point under a 2D camera.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub(super) camera: &'a Camera2d,
    pub(super) point: Vec2,
    /// The length of a logical pixel, in the world's units.
    pub(super) pixel: f32,
    /// Whether something pickable shows through from a viewport beneath.
    pub(super) is_over_target: bool,
}

pub(super) fn top(scene: Scene<'_>, sight: Sight<'_>, dragged: Option<Entity>) -> Option<Hit> {
    let Sight { camera, point, pixel, is_over_target } = sight;
    let texts = drawings(scene, dragged)
        .filter(|it| !scene.is_in_3d || it.is_2d(scene.presentation, scene.simulation))
        .filter(|it| scene.pose(it.node).is_some_and(|pose| is_within(it, local(&pose, point))));
    let mut nodes: Vec<_> = texts.map(|it| it.node).collect();
    let cover = |home| Cover::new(scene, home, point, pixel);
    // What blocks matters only over something pickable, and a game may draw far more than it picks.
    let matters = is_over_target
        || !nodes.is_empty()
        || scene.homes().any(|home| has_candidate(scene, cover(home)));
    if !matters {
        return None;
    }
    let simulation = scene.simulation;
    find_in(cover(simulation), |place| simulation.drawn(place), &mut nodes);
    if scene.is_shown {
        find_in(cover(scene.presentation), |place| *place.affine(), &mut nodes);
    }
    let (_, node) = (nodes.into_iter())
        .filter(|&node| !scene.lets_through(node, dragged))
        .map(|node| (DrawOrder::of(scene.presentation, simulation, node), node))
        .filter(|(order, _)| camera.shows(order.layer()))
        .max()?;
    let point = point.extend(scene.pose(node)?.translation.z);
    Some(Hit { node, distance: 0.0, point, normal: Vec3::Z })
}

/// Whether the point is on a node that has a [`Pickable`] at or above it, or may have one in the simulation.
fn has_candidate(scene: Scene<'_>, mut cover: Cover<'_>) -> bool {
    type Tops = (Or<(With<Pickable>, With<Anchor>)>, Without<Inactive>);
    let home = cover.home;
    let tops = home.read_filtered::<Entity, Tops>().iter();
    tops.flat_map(|top| [top].into_iter().chain(home.descendants(Some(top))))
        .any(|node| scene.pose(node).is_some_and(|pose| cover.by_node(node, &pose)))
}

/// Adds the nodes of one world that cover the point.
fn find_in(
    mut cover: Cover<'_>,
    pose: impl Fn(&WorldTransform) -> Affine3A,
    nodes: &mut Vec<Entity>,
) {
    type Placed<'a, T> = (Entity, &'a WorldTransform, &'a T);
    type Shaped<'a> = (Entity, &'a WorldTransform, &'a Shape2d, Option<&'a Renderer2d>);
    type Active = Without<Inactive>;
    type Met = (Active, Or<(With<Renderer2d>, With<Pickable>)>);
    let home = cover.home;
    for (node, place, shape, renderer) in home.read_filtered::<Shaped<'_>, Met>().iter() {
        nodes.extend(cover.by_shape(node, &pose(place), shape, renderer).then_some(node));
    }
    for (node, place, sprite) in home.read_filtered::<Placed<'_, Sprite>, Active>().iter() {
        nodes.extend(cover.by_sprite(node, &pose(place), sprite).then_some(node));
    }
    for (node, place, map) in home.read_filtered::<Placed<'_, TileMap>, Active>().iter() {
        nodes.extend(cover.by_tile(node, &pose(place), map).then_some(node));
    }
}
