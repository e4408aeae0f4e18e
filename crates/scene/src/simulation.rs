//! How a presentation world sees the simulation.

use std::ops::Deref;

use windback_ecs::{ChangeTick, Entity, World};
use windback_math::{Affine2, Affine3A};

use crate::state::State;
use crate::tree::edit::refresh_activity;
use crate::{Inactive, SceneError, Tree, WorldTransform};

/// The simulated world, lent for reading to the world that presents it, as a singleton there.
///
/// Make the presentation with [`World::apart`], so that an entity says which it is in.
pub struct Simulation {
    world: World,
    step: u64,
    blend: f32,
}

impl Simulation {
    /// Holds a world to be drawn `blend` of the way from its last step but one to its last.
    pub fn new(world: World, blend: f32) -> Self {
        let step = world.singleton::<State>().map_or(0, |state| state.step);
        Self { world, step, blend }
    }

    /// How far the picture is from the last step but one (zero) to the last (one).
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// Gives the world back.
    pub fn into_world(self) -> World {
        self.world
    }

    /// Runs `present` while `presentation` holds `simulation`. The picture is for a moment `blend`
    /// of the way from the last step but one (zero) to the last (one).
    ///
    /// # Panics
    /// If `present` removes the singleton.
    pub fn lend<R>(
        simulation: &mut World,
        presentation: &mut World,
        blend: f32,
        present: impl FnOnce(&mut World) -> R,
    ) -> R {
        presentation.insert_singleton(Self::new(std::mem::take(simulation), blend));
        let result = present(presentation);
        *simulation = presentation
            .remove_singleton::<Self>()
            .expect("the Simulation singleton must not be removed")
            .world;
        result
    }

    /// Where something is drawn in this frame: between its last two places, if the last step moved it.
    #[inline]
    pub fn drawn(&self, transform: &WorldTransform) -> Affine3A {
        transform.blended(self.step, self.blend)
    }

    /// What [`drawn`](Self::drawn) does to the XY plane, seen along Z. It takes half the work.
    #[inline]
    pub fn drawn_2d(&self, transform: &WorldTransform) -> Affine2 {
        transform.blended_2d(self.step, self.blend)
    }

    /// Whether the last step moved it, so that [`drawn`](Self::drawn) differs from frame to frame.
    #[inline]
    pub fn is_moving(&self, transform: &WorldTransform) -> bool {
        transform.moved_in(self.step)
    }

    /// Whatever [is moving](Self::is_moving) has had its `WorldTransform` changed since this tick.
    pub fn before_step(&self) -> ChangeTick {
        self.singleton::<State>().map_or(ChangeTick::ZERO, |state| state.before_step)
    }

    /// The simulation that `world` presents, if `entity` lives there.
    pub(crate) fn owning(world: &World, entity: Entity) -> Option<&Self> {
        world.singleton::<Self>().filter(|simulation| simulation.contains(entity))
    }
}

impl Deref for Simulation {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

/// Makes a root of the presentation move with an entity of the simulation, and be inactive with it,
/// as a child would.
///
/// If that entity goes, the node stays where it last was. If time is wound back to before the entity
/// was spawned, the node lets go for good, since another may then be given its id.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub(crate) entity: Entity,
    last: Affine3A,
    /// Whether the entity was inactive when it was last seen.
    pub(crate) dormant: bool,
    /// The simulation's step when it was last seen.
    seen: u64,
}

impl Anchor {
    /// An anchor to an entity of the simulation.
    pub fn new(entity: Entity) -> Self {
        Self { entity, last: Affine3A::IDENTITY, dormant: false, seen: 0 }
    }

    /// The entity of the simulation.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    pub(crate) fn place(&self, world: &World) -> Affine3A {
        let drawn = |simulation: &Simulation| Some(simulation.drawn(simulation.get(self.entity)?));
        world.singleton().and_then(drawn).unwrap_or(self.last)
    }

    pub(crate) fn follow(world: &mut World, node: Entity) {
        let Some(&anchor) = world.get::<Self>(node) else { return };
        let owner = Simulation::owning(world, anchor.entity);
        let dormant = owner.map_or(anchor.dormant, |it| it.has::<Inactive>(anchor.entity));
        let seen = owner.map_or(anchor.seen, |it| it.step);
        let is_unspawned = world.singleton::<Simulation>().is_some_and(|it| it.step < seen);
        let entity = if is_unspawned { Entity::NONE } else { anchor.entity };
        _ = world.insert(node, Self { entity, last: anchor.place(world), dormant, seen });
        refresh_activity(world, node);
    }
}

/// The world in which to read `entity`.
#[inline]
pub(crate) fn home(world: &World, entity: Entity) -> &World {
    if world.contains(entity) {
        world
    } else {
        Simulation::owning(world, entity).map_or(world, Deref::deref)
    }
}

/// Why a `part` of `entity` cannot be read.
#[cold]
pub(crate) fn unreadable(world: &World, entity: Entity, part: &'static str) -> SceneError {
    match home(world, entity) {
        home if home.contains(entity) => SceneError::Missing { node: home.path_of(entity), part },
        _ => SceneError::Gone(entity),
    }
}

/// Why a `part` of `entity` cannot be written.
#[cold]
pub(crate) fn unwritable(world: &World, entity: Entity, part: &'static str) -> SceneError {
    match Simulation::owning(world, entity) {
        Some(simulation) => SceneError::Breach(format!("{part} of {}", simulation.path_of(entity))),
        None => unreadable(world, entity, part),
    }
}
