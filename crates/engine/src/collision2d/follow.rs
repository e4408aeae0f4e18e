//! Carries the game's writes into the colliders.

use super::{Affine2, Collider2d, Collision2d, Mover2d, Shape2d, geometry_of};
use crate::content::TileMap;
use crate::ecs::{Added, Changed, Entity, Or, With, Without, World};
use crate::math::Affine3A;
use crate::scene::{Error, Inactive, Result, Transforms, Tree, WorldTransform};

type Reshaped = Or<(Changed<Collider2d>, Changed<Shape2d>, Changed<TileMap>)>;
type Remade = (Or<(Reshaped, Added<Mover2d>, Added<Inactive>)>, With<Collider2d>);
pub(super) type Solid = (With<Collider2d>, Without<Inactive>);

pub(super) fn track_removals(world: &mut World) {
    world.track_removals::<Collider2d>();
    world.track_removals::<Mover2d>();
    world.track_removals::<Shape2d>();
    world.track_removals::<TileMap>();
    world.track_removals::<Inactive>();
}

/// A place as it is seen along Z.
pub(super) fn flat(place: &Affine3A) -> Affine2 {
    let [x, y, origin] = [place.x_axis, place.y_axis, place.translation].map(|it| it.truncate());
    Affine2::from_cols(x, y, origin)
}

/// A node that is scaled to nothing, as one that grows in may be, is not solid and is no mistake.
fn has_vanished(pose: &Affine2) -> bool {
    pose.x_axis.length() < 1e-6 || pose.y_axis.length() < 1e-6
}

/// The mover that an entity is, or else the nearest above it, or else itself.
fn owner(world: &World, entity: Entity) -> Entity {
    let mut line = std::iter::once(entity).chain(world.ancestors(entity));
    line.find(|&it| world.has::<Mover2d>(it)).unwrap_or(entity)
}

impl Collision2d {
    /// The entities whose collider may have to be made, changed or taken away.
    fn outdated(&self, world: &World) -> impl Iterator<Item = Entity> {
        let since = self.shapes_seen;
        (world.removed_since::<Collider2d>(since).chain(world.removed_since::<Mover2d>(since)))
            .chain(world.removed_since::<Shape2d>(since))
            .chain(world.removed_since::<TileMap>(since))
            .chain(world.removed_since::<Inactive>(since))
            .chain(world.read_filtered::<Entity, Remade>().since(since).iter())
            .chain(self.unseen.iter().copied())
    }

    pub(super) fn is_outdated(&self, world: &World) -> bool {
        self.outdated(world).next().is_some()
    }

    pub(super) fn follow_shapes(&mut self, world: &mut World) {
        let mut outdated: Vec<_> = self.outdated(world).collect();
        outdated.sort_unstable();
        outdated.dedup();
        for entity in outdated {
            let was_mover = self.world.mover(entity).is_some();
            let remade = self.remake(world, entity, self.world.pose(entity));
            self.problems.note(world, entity, remade);
            if self.world.mover(entity).is_some() != was_mover {
                for below in world.descendants(Some(entity)) {
                    // Most are no colliders.
                    _ = self.world.set_owner(below, owner(world, below));
                }
            }
        }
        self.unseen.clear();
        self.shapes_seen = world.advance_tick();
    }

    /// With no pose, it is put where its node is. One that is refused is not solid.
    fn remake(&mut self, world: &World, entity: Entity, pose: Option<Affine2>) -> Result {
        let collider = world.get::<Collider2d>(entity).filter(|_| !world.has::<Inactive>(entity));
        let pose = pose.or_else(|| world.world_transform(entity).ok().map(|it| flat(&it)));
        let pose = pose.unwrap_or_default();
        let Some(&collider) = collider.filter(|_| !has_vanished(&pose)) else {
            self.world.remove(entity);
            return Ok(());
        };
        let mover = world.get::<Mover2d>(entity).copied();
        if mover.is_none() {
            _ = self.world.set_mover(entity, None);
        }
        let geometry = geometry_of(world.get(entity), world.get(entity)).map_err(Error::msg);
        let inserted = geometry.and_then(|it| Ok(self.world.insert(entity, it, pose, collider)?));
        inserted.inspect_err(|_| _ = self.world.remove(entity))?;
        self.world.set_owner(entity, owner(world, entity))?;
        Ok(self.world.set_mover(entity, mover)?)
    }

    /// Without `jumps`, even a node that was teleported in this tick has travelled.
    pub(super) fn follow_places(&mut self, world: &mut World, jumps: bool) {
        let unplaced = std::mem::take(&mut self.unplaced).into_iter();
        let unplaced =
            unplaced.filter_map(|(entity, jumped)| Some((entity, world.get(entity)?, jumped)));
        let moved =
            world.read_filtered::<(Entity, &WorldTransform), (Changed<WorldTransform>, Solid)>();
        let moved = moved.since(self.places_seen).iter();
        let moved = moved.map(|(entity, place)| (entity, place, jumps && place.has_jumped()));
        for (entity, place, has_jumped) in unplaced.chain(moved) {
            let placed = self.place(world, entity, flat(place.affine()), has_jumped);
            self.problems.note(world, entity, placed);
        }
        self.places_seen = world.advance_tick();
    }

    fn place(&mut self, world: &World, entity: Entity, pose: Affine2, has_jumped: bool) -> Result {
        let placed = if has_jumped {
            self.world.teleport(entity, pose)
        } else {
            self.world.set_pose(entity, pose)
        };
        if placed.is_err() || has_vanished(&pose) {
            return self.remake(world, entity, Some(pose));
        }
        if !world.has::<Mover2d>(entity) {
            self.world.set_owner(entity, owner(world, entity))?;
        }
        Ok(())
    }

    pub(super) fn follow_movers(&mut self, world: &World) {
        let changed = world.read_filtered::<(Entity, &Mover2d), (Changed<Mover2d>, Solid)>();
        for (entity, &mover) in changed.since(self.movers_seen).iter() {
            // If its collider was refused, that has been said.
            let set = self.world.set_mover(entity, Some(mover));
            if set.is_err() && self.world.pose(entity).is_some() {
                self.problems.note(world, entity, set);
            }
        }
    }
}
