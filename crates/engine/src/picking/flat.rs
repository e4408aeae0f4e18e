//! What lies on top at a point under a 2D camera.

use super::Pickable;
use super::probe::{Hit, drawings, is_within};
use super::stage::Scene;
use crate::content::TileMap;
use crate::ecs::{Entity, Or, With, Without, World};
use crate::math::{Affine3A, Shape2d, Vec2, Vec3};
use crate::render::Camera2d;
use crate::scene::{Anchor, Inactive, Tree, WorldTransform};
use crate::sprites::{DrawOrder, Renderer2d, Sprite, covers};

type Pictured = Or<(With<Sprite>, With<TileMap>)>;

pub(super) fn top(
    scene: Scene<'_>,
    camera: &Camera2d,
    point: Vec2,
    dragged: Option<Entity>,
) -> Option<Hit> {
    let texts = drawings(scene, dragged)
        .filter(|it| !scene.is_in_3d || it.is_2d(scene.presentation, scene.simulation))
        .filter(|it| scene.pose(it.node).is_some_and(|pose| is_within(it, local(&pose, point))));
    let mut nodes: Vec<_> = texts.map(|it| it.node).collect();
    // What blocks matters only over something pickable, and a game may draw far more than it picks.
    if nodes.is_empty() && !scene.homes().any(|home| has_candidate(scene, home, point)) {
        return None;
    }
    let simulation = scene.simulation;
    find_in(scene, simulation, point, |place| simulation.drawn(place), &mut nodes);
    if scene.is_shown {
        find_in(scene, scene.presentation, point, |place| *place.affine(), &mut nodes);
    }
    let (_, node) = (nodes.into_iter())
        .filter(|&node| !scene.lets_through(node, dragged))
        .map(|node| (DrawOrder::of(scene.presentation, simulation, node), node))
        .filter(|(order, _)| camera.shows(order.layer()))
        .max()?;
    let point = point.extend(scene.pose(node)?.translation.z);
    Some(Hit { node, distance: 0.0, point, normal: Vec3::Z })
}

/// Whether a point is on a node that has a [`Pickable`] at or above it, or may have one in the simulation.
fn has_candidate(scene: Scene<'_>, home: &World, point: Vec2) -> bool {
    type Tops = (Or<(With<Pickable>, With<Anchor>)>, Without<Inactive>);
    let tops = home.read_filtered::<Entity, Tops>().iter();
    tops.flat_map(|top| [top].into_iter().chain(home.descendants(Some(top)))).any(|node| {
        scene.pose(node).is_some_and(|pose| is_hit(scene, home, node, local(&pose, point)))
    })
}

fn is_hit(scene: Scene<'_>, home: &World, node: Entity, local: Vec2) -> bool {
    // A pickable node's own shape counts whole, though it be an outline or not drawn at all.
    let is_whole =
        home.has::<Pickable>(node) && home.get::<Renderer2d>(node).is_none_or(|it| it.visible);
    (is_whole && home.get::<Shape2d>(node).is_some_and(|shape| shape.contains(local)))
        || covers(scene.presentation, home, node, local)
}

/// Adds the nodes of one world that cover a point.
fn find_in(
    scene: Scene<'_>,
    home: &World,
    point: Vec2,
    pose: impl Fn(&WorldTransform) -> Affine3A,
    nodes: &mut Vec<Entity>,
) {
    type Shaped<'a> = (Entity, &'a WorldTransform, &'a Shape2d, Option<&'a Renderer2d>);
    type Met = (Without<Inactive>, Or<(With<Renderer2d>, With<Pickable>)>);
    for (node, place, shape, renderer) in home.read_filtered::<Shaped<'_>, Met>().iter() {
        let (local, (min, max)) = (local(&pose(place), point), shape.bounds());
        let stroke = renderer.map_or(0.0, |it| it.stroke_width);
        let is_near = local.cmpge(min - stroke).all() && local.cmple(max + stroke).all();
        if is_near && is_hit(scene, home, node, local) {
            nodes.push(node);
        }
    }
    let pictured = home.read_filtered::<(Entity, &WorldTransform), (Pictured, Without<Inactive>)>();
    let hit = pictured.iter().filter(|&(node, place)| {
        covers(scene.presentation, home, node, local(&pose(place), point))
    });
    nodes.extend(hit.map(|(node, _)| node));
}

/// A point in a node's own plane, as that is seen from above. One that is edge-on has no numbers.
fn local(pose: &Affine3A, point: Vec2) -> Vec2 {
    let [x, y] = [pose.matrix3.x_axis, pose.matrix3.y_axis].map(|axis| axis.truncate());
    let offset = point - pose.translation.truncate();
    Vec2::new(offset.perp_dot(y), x.perp_dot(offset)) / x.perp_dot(y)
}
