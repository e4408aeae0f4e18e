//! What a node's 2D components cover, in its own space. `home` is the world that holds the node.

use super::{Renderer2d, Sprite};
use crate::content::TileMap;
use crate::ecs::{Entity, World};
use crate::math::{Contour, Shape2d, Vec2};
use crate::runtime::resource_in;

/// Whether a point is in its sprite's rectangle, a tile, or its shape's fill or stroke.
pub(crate) fn covers(presentation: &World, home: &World, node: Entity, local: Vec2) -> bool {
    let is_within = |(min, max): (Vec2, Vec2)| local.cmpge(min).all() && local.cmple(max).all();
    let is_on_shape = |(shape, renderer, reach): (&Shape2d, &Renderer2d, f32)| {
        let (min, max) = shape.bounds();
        let is_on_edge = || shape.contours(reach / 8.0).iter().any(|it| is_near(it, local, reach));
        is_within((min - reach, max + reach))
            && (renderer.fill.is_some() && shape.contains(local) || reach > 0.0 && is_on_edge())
    };
    drawn_shape(home, node).is_some_and(is_on_shape)
        || sprite_bounds(presentation, home, node).is_some_and(is_within)
        || map(home, node).is_some_and(|map| map.get(map.cell_at(local)).is_some())
}

fn sprite_bounds(presentation: &World, home: &World, node: Entity) -> Option<(Vec2, Vec2)> {
    let sprite = home.get::<Sprite>(node).filter(|it| it.visible)?;
    if sprite.size.is_some() || !sprite.has_source() {
        return Some(sprite.bounds(None));
    }
    let sheet = resource_in(presentation, home.singleton()?, &sprite.source)?;
    Some(sprite.bounds(sheet.as_deref().ok()))
}

fn map(home: &World, node: Entity) -> Option<&TileMap> {
    home.get::<TileMap>(node).filter(|it| it.visible)
}

/// With how far its stroke reaches from its edge.
fn drawn_shape(home: &World, node: Entity) -> Option<(&Shape2d, &Renderer2d, f32)> {
    let renderer = home.get::<Renderer2d>(node).filter(|it| it.visible)?;
    let has_width = renderer.stroke.is_some() && !renderer.stroke_in_pixels;
    Some((home.get(node)?, renderer, if has_width { renderer.stroke_width / 2.0 } else { 0.0 }))
}

fn is_near(contour: &Contour, point: Vec2, reach: f32) -> bool {
    let points = &contour.points;
    let ends = points.iter().skip(1).chain(points.first().filter(|_| contour.closed));
    points.iter().zip(ends).any(|(&from, &to)| {
        let along =
            (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        from.lerp(to, along.clamp(0.0, 1.0)).distance(point) <= reach
    })
}
