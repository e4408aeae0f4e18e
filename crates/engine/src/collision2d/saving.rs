//! What a saved game holds beside the components, from which the colliders are made anew.

use std::hash::{Hash, Hasher};

use super::follow::{Solid, flat};
use super::{Affine2, Collision2d, IVec2, Moved2d, Side2d, Touch2d, Vec2};
use crate::ecs::{Entity, World};
use crate::math::StableHasher;
use crate::reflect::Reflect;
use crate::scene::{Result, WorldTransform};

#[derive(Reflect, Default)]
pub(super) struct SavedCollision2d {
    /// Each trigger with what is in it.
    inside: Vec<(Entity, Entity)>,
    moves: Vec<SavedMove>,
    /// The colliders that were added after the last step.
    unseen: Vec<Entity>,
    /// And those that were moved.
    unplaced: Vec<SavedPlace>,
}

#[derive(Reflect, Default)]
struct SavedPlace {
    entity: Entity,
    /// Its pose before the move.
    x_axis: Vec2,
    y_axis: Vec2,
    position: Vec2,
    has_jumped: bool,
}

#[derive(Reflect, Default)]
struct SavedMove {
    entity: Entity,
    touches: Vec<SavedTouch>,
    floor: Option<SavedTouch>,
    is_crushed: bool,
}

#[derive(Reflect, Default)]
struct SavedTouch {
    other: Entity,
    tile: Option<IVec2>,
    point: Vec2,
    normal: Vec2,
    side: Side2d,
    speed: f32,
    is_new: bool,
}

impl SavedTouch {
    fn of(
        &Touch2d { other, tile, point, normal, side, speed, is_new, .. }: &Touch2d<Entity>,
    ) -> Self {
        Self { other, tile, point, normal, side, speed, is_new }
    }

    fn into_touch(self) -> Touch2d<Entity> {
        let mut touch = Touch2d::new(self.other, self.point, self.normal, self.side);
        (touch.tile, touch.speed, touch.is_new) = (self.tile, self.speed, self.is_new);
        touch
    }
}

pub(super) fn save(world: &World) -> SavedCollision2d {
    let mut saved = SavedCollision2d::default();
    let Some(collision) = world.singleton::<Collision2d>() else { return saved };
    saved.inside.extend(collision.pairs().map(|[first, second]| (first, second)));
    let touching = collision.movers().filter(|&(.., moved)| *moved != Moved2d::default());
    saved.moves.extend(touching.map(|(entity, .., moved)| SavedMove {
        entity,
        touches: moved.touches.iter().map(SavedTouch::of).collect(),
        floor: moved.floor.as_ref().map(SavedTouch::of),
        is_crushed: moved.is_crushed,
    }));
    for (entity, place) in world.read_filtered::<(Entity, &WorldTransform), Solid>().iter() {
        let Some(pose) = collision.pose(entity) else {
            saved.unseen.push(entity);
            continue;
        };
        let recalled = collision.unplaced.iter().find(|it| it.0 == entity).map(|it| it.1);
        let is_written = world.changed_since::<WorldTransform>(entity, collision.places_seen);
        if is_written || recalled.is_some() || pose != flat(place.affine()) {
            let (x_axis, y_axis, position) = (pose.x_axis, pose.y_axis, pose.translation);
            let has_jumped = recalled.unwrap_or(place.has_jumped());
            saved.unplaced.push(SavedPlace { entity, x_axis, y_axis, position, has_jumped });
        }
    }
    saved
}

/// What the save tells of a collider that has since gone, or been refused, is passed over.
pub(super) fn load(world: &mut World, saved: SavedCollision2d) -> Result {
    let started = super::step::start(world);
    let Some(collision) = world.singleton_mut::<Collision2d>() else { return started };
    for SavedPlace { entity, x_axis, y_axis, position, has_jumped } in saved.unplaced {
        _ = collision.world.teleport(entity, Affine2::from_cols(x_axis, y_axis, position));
        collision.unplaced.push((entity, has_jumped));
    }
    for SavedMove { entity, touches, floor, is_crushed } in saved.moves {
        let mut moved = Moved2d::default();
        moved.touches.extend(touches.into_iter().map(SavedTouch::into_touch));
        (moved.floor, moved.is_crushed) = (floor.map(SavedTouch::into_touch), is_crushed);
        _ = collision.world.recall_move(entity, moved);
    }
    saved.unseen.iter().for_each(|&entity| _ = collision.world.remove(entity));
    saved.inside.into_iter().for_each(|pair| collision.world.recall_pair(pair.into()));
    collision.unseen = saved.unseen;
    started
}

/// Of what no component shows. It is zero where there is none of that.
pub(super) fn hash(world: &World) -> u64 {
    let Some(collision) = world.singleton::<Collision2d>() else { return 0 };
    let mut hasher = StableHasher::new();
    collision.pairs().flatten().for_each(|entity| entity.hash(&mut hasher));
    for (entity, .., moved) in collision.movers() {
        // One that has gone stays until the next step, but is in no save.
        if world.read_filtered::<(), Solid>().contains(entity) {
            for touch in moved.touches.iter().chain(&moved.floor) {
                (entity, touch.other).hash(&mut hasher);
                touch.normal.to_array().into_iter().for_each(|it| hasher.write_f32(it));
            }
        }
    }
    hasher.finish()
}
