//! What a ray from a 3D camera stops at.

use super::Pickable;
use super::probe::{Hit, drawings, is_within};
use super::stage::Scene;
use crate::drawings::NodeDrawing;
use crate::ecs::Entity;
use crate::math::{Ray, Vec3};
use crate::render::{Aim, Renderer, Viewpoint};
use crate::spatial::{NodeHit, SpatialWorld};

pub(super) fn cast(scene: Scene<'_>, aim: Aim<'_>, dragged: Option<Entity>) -> Option<Hit> {
    let viewpoint = aim.pane.viewpoint()?;
    let draws_text = aim.pane.sets().any(|set| set == "main");
    let texts = drawings(scene, dragged)
        .filter(|it| draws_text && !it.is_2d(scene.presentation, scene.simulation))
        .filter_map(|it| Some((!it.on_top, hit_drawing(scene, it, &viewpoint, aim.ray)?)))
        .filter(|(_, hit)| is_in_view(&viewpoint, hit.point));
    let solid = first_solid(scene, aim, &viewpoint, dragged).map(|hit| (true, hit));
    let first = texts.chain(solid).min_by(|(a_is_under, a), (b_is_under, b)| {
        a_is_under.cmp(b_is_under).then(a.distance.total_cmp(&b.distance))
    });
    first.map(|(_, hit)| hit)
}

fn first_solid(
    scene: Scene<'_>,
    aim: Aim<'_>,
    viewpoint: &Viewpoint,
    dragged: Option<Entity>,
) -> Option<Hit> {
    let stops = |node| {
        let home = scene.home(node);
        let is_there = match home.get::<Renderer>(node) {
            Some(renderer) => aim.pane.sets().any(|set| {
                (set == "main" && renderer.visible) || renderer.sets.iter().any(|it| it == set)
            }),
            None => home.has::<Pickable>(node),
        };
        is_there && !scene.lets_through(node, dragged)
    };
    let spatial = if scene.is_shown { scene.presentation } else { &**scene.simulation }.spatial();
    // A shape that the camera is in, or that its near plane cuts away, is not seen.
    let is_seen = |hit: &NodeHit| hit.distance > 0.0 && is_in_view(viewpoint, hit.point);
    let first = spatial.cast_ray(aim.ray, f32::INFINITY, stops)?;
    let NodeHit { node, distance, point, normal } = Some(first).filter(is_seen).or_else(|| {
        spatial.cast_ray_all(aim.ray, f32::INFINITY, stops).into_iter().find(is_seen)
    })?;
    Some(Hit { node, distance, point, normal })
}

/// Whether a point lies between the near and the far plane.
fn is_in_view(viewpoint: &Viewpoint, point: Vec3) -> bool {
    let clip = viewpoint.clip_from_relative() * (point - viewpoint.eye()).extend(1.0);
    (0.0..=clip.w).contains(&clip.z)
}

fn hit_drawing(
    scene: Scene<'_>,
    drawing: &NodeDrawing,
    viewpoint: &Viewpoint,
    ray: Ray,
) -> Option<Hit> {
    let pose = scene.pose(drawing.node)?;
    let [mut right, mut up] = [pose.matrix3.x_axis, pose.matrix3.y_axis].map(Vec3::from);
    if drawing.faces_camera {
        (right, up) = (viewpoint.right() * right.length(), viewpoint.up() * up.length());
    }
    let (origin, normal) = (Vec3::from(pose.translation), right.cross(up));
    let distance = (origin - ray.origin).dot(normal) / ray.direction.dot(normal);
    let (point, facing) = (ray.at(distance), -ray.direction.dot(normal).signum());
    let local = [up.cross(normal), normal.cross(right)]
        .map(|dual| (point - origin).dot(dual) / normal.length_squared());
    let normal = normal.try_normalize()? * facing;
    (distance > 0.0 && is_within(drawing, local.into())).then_some(Hit {
        node: drawing.node,
        distance,
        point,
        normal,
    })
}
