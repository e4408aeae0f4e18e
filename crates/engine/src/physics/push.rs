//! Carries the game's writes into physics.

use std::collections::BTreeSet;

use windback_physics::{
    Body, BodyDescriptor, BodyId, BodyKind, Character, Collider, Error, PhysicsWorld,
};

use super::characters::{body_for_physics, is_walking};
use super::parts::Part;
use super::placement::{check_ancestors, placement};
use super::{Hull, Link, Physics, Problems};
use crate::content::Shape;
use crate::ecs::{Added, Changed, Entity, Or, With, World};
use crate::math::{Quat, Transform, Vec3};
use crate::runtime::Time;
use crate::scene::{self, Inactive, Tree, WorldTransform};

pub(super) type Physical = Or<(With<Body>, With<Collider>)>;
type Remade = Or<(Added<Body>, Changed<Collider>, Changed<Shape>, Added<Hull>, Added<Inactive>)>;

/// What one push has found so far.
struct Push<'a> {
    world: &'a World,
    problems: &'a mut Problems,
    /// Bodies whose parts have changed. Each is put together once, at the end.
    reshaped: BTreeSet<Entity>,
    steered: Vec<Entity>,
}

impl Physics {
    /// Returns the kinematic bodies that are to travel to their `Transform`.
    pub(super) fn push(&mut self, world: &World, problems: &mut Problems) -> Vec<Entity> {
        let since = self.synced;
        let mut push = Push { world, problems, reshaped: BTreeSet::new(), steered: Vec::new() };
        let lost =
            (world.removed_since::<Body>(since).chain(world.removed_since::<Collider>(since)))
                .chain(world.removed_since::<Shape>(since))
                .chain(world.removed_since::<Hull>(since))
                .chain(world.removed_since::<Inactive>(since))
                .chain(self.solids.outdated(world));
        for entity in
            lost.chain(world.read_filtered::<Entity, (Remade, Physical)>().since(since).iter())
        {
            self.refresh(entity, &mut push);
        }
        let halted =
            world.removed_since::<Character>(since).filter_map(|it| Some((it, world.get(it)?)));
        let changed =
            world.read_filtered::<(Entity, &Body), Or<(Changed<Body>, Added<Character>)>>();
        for (entity, &body) in halted.chain(changed.since(since).iter()) {
            match self.bodies.get(&entity).filter(|link| link.kind == Some(body.kind)) {
                Some(link) => {
                    let body = body_for_physics(world, entity, body);
                    push.problems.note(world, entity, self.world.set_body(link.id, Some(body)));
                }
                // It is of another kind, or was refused before and may be sound now.
                None => self.refresh(entity, &mut push),
            }
        }
        let moved =
            world.read_filtered::<Entity, (Changed<WorldTransform>, Physical)>().since(since);
        for entity in std::mem::take(&mut self.carried).into_iter().chain(moved.iter()) {
            let placed = self.place(entity, &mut push);
            push.problems.note(world, entity, placed);
        }
        let Push { reshaped, mut steered, .. } = push;
        for entity in reshaped {
            let remade = self.remake(world, entity, problems);
            problems.note(world, entity, remade);
        }
        // Left to itself, a kinematic body would spin about its centre of mass and not its node.
        let written = steered.len();
        for &entity in &self.off_centre {
            let spinning = world.get::<Body>(entity).filter(|it| it.angular_velocity != Vec3::ZERO);
            if let Some((id, body)) = self.body_of(entity).zip(spinning)
                && !steered[..written].contains(&entity)
            {
                let place = placement(world, entity);
                problems.note(world, entity, steer(&mut self.world, world, id, body, &place));
                steered.push(entity);
            }
        }
        self.push_joints(world, problems);
        self.push_gravity(world, problems);
        self.solids.forget_unused();
        steered
    }

    /// Makes an entity a body, a part of one or neither, to match its components.
    fn refresh(&mut self, entity: Entity, push: &mut Push) {
        let world = push.world;
        let role = |physics: &Self| {
            let link = physics.bodies.get(&entity)?;
            Some((link.kind?, physics.world.collider(link.id).ok()?.sensor))
        };
        let (before, part) = (role(self), Part::of(world, entity));
        push.reshaped.extend(self.parts.remove(&entity).into_iter().chain(part).map(|it| it.body));
        let refreshed = match part {
            Some(part) => {
                self.parts.insert(entity, part);
                self.unmake(entity)
            }
            None => self.remake(world, entity, push.problems),
        };
        push.problems.note(world, entity, refreshed);
        if role(self) != before {
            let is_loose = |&it: &Entity| world.has::<Collider>(it) && !world.has::<Body>(it);
            for below in world.descendants(Some(entity)).filter(is_loose) {
                self.refresh(below, push);
            }
        }
    }

    fn unmake(&mut self, entity: Entity) -> scene::Result {
        self.off_centre.remove(&entity);
        Ok(self.bodies.remove(&entity).map_or(Ok(()), |link| self.world.remove(link.id))?)
    }

    /// Adds, changes or removes an entity's body to match its components and its parts. A body
    /// that stays keeps its contacts.
    fn remake(&mut self, world: &World, entity: Entity, problems: &mut Problems) -> scene::Result {
        if self.parts.contains_key(&entity) {
            return Ok(());
        }
        let body = world.get(entity).map(|&body| body_for_physics(world, entity, body));
        if (body.is_none() && !world.has::<Collider>(entity)) || world.has::<Inactive>(entity) {
            return self.unmake(entity);
        }
        if self.solids.must_wait(world, entity) {
            return Ok(());
        }
        let (place, kind) = (placement(world, entity), body.map(|body| body.kind));
        let (shape, collider) = self.assemble(world, entity, place.scale, problems);
        let is_off_centre = shape.as_ref().is_some_and(|it| it.center_of_mass() != Vec3::ZERO);
        if is_off_centre && kind == Some(BodyKind::Kinematic) {
            self.off_centre.insert(entity);
        } else {
            self.off_centre.remove(&entity);
        }
        if let Some(link) = self.bodies.get_mut(&entity) {
            link.scale = place.scale;
            // A dynamic body cannot have a hollow shape, even for a moment.
            if kind != link.kind && kind != Some(BodyKind::Dynamic) {
                self.world.set_body(link.id, body)?;
                link.kind = kind;
            }
            if self.world.shape(link.id)? != shape.as_ref() {
                self.world.set_shape(link.id, shape)?;
            }
            self.world.set_collider(link.id, collider)?;
            if kind != link.kind {
                self.world.set_body(link.id, body)?;
                link.kind = kind;
            }
        } else {
            let mut descriptor = BodyDescriptor::default();
            (descriptor.position, descriptor.rotation) = (place.translation, place.rotation);
            (descriptor.body, descriptor.shape, descriptor.collider) = (body, shape, collider);
            descriptor.user_data = entity.to_bits();
            self.gained_body = true;
            let id = self.world.add(descriptor)?;
            self.bodies.insert(entity, Link { id, kind, scale: place.scale });
        }
        check_ancestors(world, entity).map_err(scene::Error::msg)
    }

    fn place(&mut self, entity: Entity, push: &mut Push) -> scene::Result {
        let world = push.world;
        let part = Part::of(world, entity);
        let link = self.bodies.get(&entity).filter(|_| part.is_none());
        let Some(&Link { id, kind, scale }) = link else {
            if part.is_none() || part.as_ref() != self.parts.get(&entity) {
                self.refresh(entity, push);
            }
            return Ok(());
        };
        let (place, state) = (placement(world, entity), self.world.state(id)?);
        if place.translation != state.position
            || !place.rotation.abs_diff_eq(state.rotation, f32::EPSILON)
        {
            let kinematic = world.get::<Body>(entity).filter(|body| {
                kind == Some(BodyKind::Kinematic) && !is_walking(world, entity, body)
            });
            if let Some(body) =
                kinematic.filter(|_| !world.get(entity).is_none_or(WorldTransform::has_jumped))
            {
                steer(&mut self.world, world, id, body, &place)?;
                push.steered.push(entity);
            } else {
                self.world.set_pose(id, place.translation, place.rotation)?;
            }
        }
        if place.scale == scale { Ok(()) } else { self.remake(world, entity, push.problems) }
    }
}

/// Has a kinematic body travel to a place. A target replaces the body's own motion for the step, so
/// that is added to it.
fn steer(
    physics: &mut PhysicsWorld,
    world: &World,
    id: BodyId,
    body: &Body,
    place: &Transform,
) -> Result<(), Error> {
    let dt = world.singleton::<Time>().map_or(0.0, |time| time.dt);
    let turn = Quat::from_scaled_axis(body.angular_velocity * dt);
    physics.set_target(id, place.translation + body.velocity * dt, turn * place.rotation)
}
