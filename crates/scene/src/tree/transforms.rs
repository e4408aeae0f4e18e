use windback_ecs::{Entity, World};
use windback_math::{Affine3A, Transform};

use super::propagate;
use crate::simulation::{unreadable, unwritable};
use crate::state::state;
use crate::{Anchor, SceneError, Simulation, Tree, WorldTransform, sealed};

/// Places in the world, for nodes and for any other entity with a `Transform`.
pub trait Transforms: sealed::World {
    /// Where an entity is now, from its own `Transform` and its ancestors'. Asked of a presentation
    /// world about an entity of the simulation, it is where that is drawn in this frame.
    fn world_transform(&self, entity: Entity) -> Result<Affine3A, SceneError>;

    /// Sets an entity's `Transform` so that it comes to this place in the world. Shear is lost.
    fn set_world_transform(&mut self, entity: Entity, place: Affine3A) -> Result<(), SceneError>;

    /// Like [`Tree::set_parent`], but the node stays where it is in the world.
    fn set_parent_in_place(
        &mut self,
        node: Entity,
        parent: Option<Entity>,
    ) -> Result<(), SceneError>;

    /// Sets an entity's `Transform`, and has it drawn there at once, not sliding from where it was.
    fn teleport(&mut self, entity: Entity, transform: Transform) -> Result<(), SceneError>;

    /// Starts a step: what moves from now on is drawn sliding from where it is now, and
    /// [`Timers`](crate::Timers) count a tick. Those that fire are handled when the world is next settled.
    fn begin_step(&mut self);

    /// Brings every [`WorldTransform`] up to date, at a cost that follows what has moved.
    fn propagate_transforms(&mut self);
}

/// The space that an entity's `Transform` is in.
pub(super) fn parent_space(world: &World, entity: Entity) -> Affine3A {
    let (mut space, mut root) = (Affine3A::IDENTITY, entity);
    for above in world.ancestors(entity) {
        space = world.get::<Transform>(above).map_or(space, |local| local.to_affine() * space);
        root = above;
    }
    world.get::<Anchor>(root).map_or(space, |anchor| anchor.place(world) * space)
}

fn write(world: &mut World, entity: Entity, transform: Transform) -> Result<(), SceneError> {
    match world.get_mut(entity) {
        Some(local) => *local = transform,
        None => return Err(unwritable(world, entity, "Transform")),
    }
    Ok(())
}

impl Transforms for World {
    fn world_transform(&self, entity: Entity) -> Result<Affine3A, SceneError> {
        let place = match self.get::<Transform>(entity) {
            Some(local) => Some(parent_space(self, entity) * local.to_affine()),
            None => Simulation::owning(self, entity)
                .and_then(|simulation| Some(simulation.drawn(simulation.get(entity)?))),
        };
        place.ok_or_else(|| unreadable(self, entity, "Transform"))
    }

    fn set_world_transform(&mut self, entity: Entity, place: Affine3A) -> Result<(), SceneError> {
        let local = Transform::from_affine(&(parent_space(self, entity).inverse() * place));
        // Under a parent scaled to nothing, every local transform comes to the same place.
        if local.is_finite() { write(self, entity, local) } else { Ok(()) }
    }

    fn set_parent_in_place(
        &mut self,
        node: Entity,
        parent: Option<Entity>,
    ) -> Result<(), SceneError> {
        let place = self.world_transform(node)?;
        self.set_parent(node, parent)?;
        self.set_world_transform(node, place)
    }

    fn teleport(&mut self, entity: Entity, transform: Transform) -> Result<(), SceneError> {
        write(self, entity, transform)?;
        for moved in
            std::iter::once(entity).chain(self.descendants(Some(entity))).collect::<Vec<_>>()
        {
            self.get_mut::<WorldTransform>(moved).into_iter().for_each(WorldTransform::forget_past);
        }
        Ok(())
    }

    fn begin_step(&mut self) {
        let before = self.advance_tick();
        let state = state(self);
        (state.step, state.before_step) = (state.step + 1, before);
        crate::timer::advance(self);
    }

    fn propagate_transforms(&mut self) {
        propagate::propagate(self);
    }
}
