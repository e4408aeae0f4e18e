//! Whether what a 2D node draws covers a point.

use std::collections::HashMap;
use std::sync::Arc;

use super::Pickable;
use super::stage::Scene;
use crate::content::{Frame, SpriteSheet, TileMap};
use crate::ecs::{Entity, World};
use crate::math::{Affine3A, Color, Contour, Shape2d, Vec2};
use crate::resources::Ref;
use crate::runtime::{Time, resource_in};
use crate::sprites::{Renderer2d, Sprite};

/// One point, and the nodes of one world.
pub(super) struct Cover<'a> {
    scene: Scene<'a>,
    pub(super) home: &'a World,
    point: Vec2,
    /// The length of a logical pixel, in the world's units.
    pixel: f32,
    /// Many sprites share few sheets, and a look-up in the resources takes a lock.
    sheets: HashMap<&'a Ref<SpriteSheet>, Option<Arc<SpriteSheet>>>,
}

impl<'a> Cover<'a> {
    pub(super) fn new(scene: Scene<'a>, home: &'a World, point: Vec2, pixel: f32) -> Self {
        Self { scene, home, point, pixel, sheets: HashMap::new() }
    }

    pub(super) fn by_node(&mut self, node: Entity, pose: &Affine3A) -> bool {
        let home = self.home;
        home.get(node).is_some_and(|shape| self.by_shape(node, pose, shape, home.get(node)))
            || home.get(node).is_some_and(|sprite| self.by_sprite(node, pose, sprite))
            || home.get(node).is_some_and(|map| self.by_tile(node, pose, map))
    }

    pub(super) fn by_shape(
        &self,
        node: Entity,
        pose: &Affine3A,
        shape: &Shape2d,
        renderer: Option<&Renderer2d>,
    ) -> bool {
        let (at, (min, max)) = (local(pose, self.point), shape.bounds());
        let Some(renderer) = renderer else {
            return shape.contains(at) && self.home.has::<Pickable>(node);
        };
        // A width in pixels is the same however the node is stretched, so it is measured in the world.
        let half = if renderer.stroke.is_some() { renderer.stroke_width / 2.0 } else { 0.0 };
        let (space, reach) = match renderer.stroke_in_pixels {
            true => (pose, half * self.pixel),
            false => (&Affine3A::IDENTITY, half),
        };
        let [x, y] = axes(space);
        let margin = Vec2::new(y.length(), x.length()) * reach / x.perp_dot(y).abs();
        if !(renderer.visible && at.cmpge(min - margin).all() && at.cmple(max + margin).all()) {
            return false;
        }
        let counts = |color: Option<Color>| {
            color.is_some_and(|color| self.counts(node, color, renderer.additive))
        };
        let is_on_edge = || {
            let contours = shape.contours(margin.min_element() / 8.0);
            contours.iter().any(|it| is_near(it, |point| x * point.x + y * point.y, at, reach))
        };
        // A pickable node's own shape counts whole, though it be an outline.
        shape.contains(at) && (self.home.has::<Pickable>(node) || counts(renderer.fill))
            || reach > 0.0 && counts(renderer.stroke) && is_on_edge()
    }

    pub(super) fn by_sprite(&mut self, node: Entity, pose: &Affine3A, sprite: &'a Sprite) -> bool {
        let at = local(pose, self.point);
        let share = |(min, max): (Vec2, Vec2)| {
            (at.cmpge(min).all() && at.cmple(max).all()).then(|| (at - min) / (max - min))
        };
        if !sprite.visible || sprite.size.is_some() && share(sprite.bounds(None)).is_none() {
            return false;
        }
        let Some(sheet) = self.sheet(Some(&sprite.source)) else { return false };
        let Some(share) = share(sprite.bounds(sheet)) else { return false };
        let uv = in_frame(share, sprite.flip_x, sprite.flip_y);
        let color = tinted(sheet, &sprite.frame, uv, sprite.tint);
        self.counts(node, color, sprite.additive)
    }

    pub(super) fn by_tile(&mut self, node: Entity, pose: &Affine3A, map: &'a TileMap) -> bool {
        let at = local(pose, self.point);
        let cell = map.cell_at(at);
        let Some(tile) = map.get(cell).filter(|_| map.visible) else { return false };
        let seconds = self.home.singleton::<Time>().map_or(0.0, |time| time.elapsed);
        let Some(sheet) = self.sheet(map.atlas.as_ref()) else { return false };
        let playing = tile.clip.as_ref().and_then(|name| sheet?.clip(name)?.frame_at(seconds));
        let uv = in_frame(at / map.tile_size - cell.as_vec2(), tile.flip_x, tile.flip_y);
        let uv = if tile.flip_diagonal { Vec2::new(uv.y, uv.x) } else { uv };
        let color = tinted(sheet, playing.unwrap_or(&tile.frame), uv, tile.tint);
        self.counts(node, Color { a: color.a * map.tint.a, ..color }, false)
    }

    /// Whether a node that draws this colour is hit there.
    fn counts(&self, node: Entity, color: Color, is_additive: bool) -> bool {
        let pickable = self.scene.pickable(node).map(|(_, it)| *it);
        // What only adds light hides nothing, and its black is as clear as no colour at all.
        let light = if is_additive { color.to_vec3().max_element().min(1.0) } else { 1.0 };
        (pickable.is_some() || !is_additive)
            && color.a * light >= pickable.unwrap_or_default().min_alpha
    }

    /// The outer `None` is for one that is on its way, since nothing is drawn until it has come.
    fn sheet(&mut self, name: Option<&'a Ref<SpriteSheet>>) -> Option<Option<&SpriteSheet>> {
        let Some(name) = name.filter(|it| !it.name().is_empty()) else { return Some(None) };
        let Scene { presentation, simulation, is_shown, .. } = self.scene;
        // As in drawing, the presentation's names hold for the whole of the world that is shown.
        let resources = if is_shown { presentation.singleton() } else { simulation.singleton() };
        let sheet = self.sheets.entry(name).or_insert_with(|| {
            let outcome = resource_in(presentation, resources?, name)?;
            Some(outcome.unwrap_or_else(|error| SpriteSheet::unread([error]).into()))
        });
        sheet.as_deref().map(Some)
    }
}

/// A point in a node's own plane, as that is seen from above. One that is edge-on has no numbers.
pub(super) fn local(pose: &Affine3A, point: Vec2) -> Vec2 {
    let ([x, y], offset) = (axes(pose), point - pose.translation.truncate());
    Vec2::new(offset.perp_dot(y), x.perp_dot(offset)) / x.perp_dot(y)
}

fn axes(pose: &Affine3A) -> [Vec2; 2] {
    [pose.matrix3.x_axis, pose.matrix3.y_axis].map(|axis| axis.truncate())
}

/// From shares of a rectangle, with Y up, to those of the frame that it shows, from the top left.
fn in_frame(share: Vec2, flip_x: bool, flip_y: bool) -> Vec2 {
    let mirrored = |share: f32, flip| if flip { 1.0 - share } else { share };
    Vec2::new(mirrored(share.x, flip_x), mirrored(share.y, !flip_y))
}

/// The colour of a frame's pixel. With no sheet, or a placeholder, that is white.
fn tinted(sheet: Option<&SpriteSheet>, frame: &Frame, uv: Vec2, tint: Color) -> Color {
    let pixel = sheet.map(|it| it.cutout(frame)).and_then(|cutout| {
        let (image, region) = (cutout.image?, cutout.region);
        let at = region.at + (uv * region.size.as_vec2()).as_uvec2().min(region.size - 1);
        image.pixel(at.x, at.y)
    });
    let [r, g, b, a] = pixel.unwrap_or([1.0; 4]);
    Color::rgba(r * tint.r, g * tint.g, b * tint.b, a * tint.a)
}

/// The distance is taken once `stretch` has been applied to both.
fn is_near(contour: &Contour, stretch: impl Fn(Vec2) -> Vec2, point: Vec2, reach: f32) -> bool {
    let points = &contour.points;
    let ends = points.iter().skip(1).chain(points.first().filter(|_| contour.closed));
    points.iter().zip(ends).any(|(&from, &to)| {
        let [from, to] = [from, to].map(|it| stretch(it - point));
        let along = -from.dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        from.lerp(to, along.clamp(0.0, 1.0)).length() <= reach
    })
}
