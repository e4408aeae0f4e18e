//! The tree's own bookkeeping, kept in the world so that a snapshot has it.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use windback_ecs::{ChangeTick, Component, Entity, World};
use windback_ids::Ref;

use crate::Prefab;

#[derive(Clone, Default)]
pub(crate) struct State {
    /// Shared, since every snapshot clones it and only loading and destroying change it.
    pub(crate) ids: Arc<HashMap<Arc<str>, Entity>>,
    /// Rises with each node that becomes a root, and orders the roots.
    pub(crate) next_rank: u64,
    /// How many nodes there should be. Fewer means that one was despawned behind the tree's back.
    pub(crate) nodes: usize,
    /// Nodes whose aspects may need starting, activating or deactivating.
    pub(crate) unsettled: Vec<Entity>,
    /// Aspects to detach at the end of the stage, by the type of their slot.
    pub(crate) leaving: Vec<(Entity, TypeId)>,
    /// Entities to destroy at the end of the stage.
    pub(crate) doomed: Vec<Entity>,
    /// The prefabs whose aspects are being attached, each spawned by the one before.
    pub(crate) attaching: Vec<Ref<Prefab>>,
    /// Transforms written after this have not been propagated.
    pub(crate) propagated: ChangeTick,
    /// Which step is being simulated, for interpolation.
    pub(crate) step: u64,
    /// What that step wrote is later than this.
    pub(crate) before_step: ChangeTick,
}

impl State {
    pub(crate) fn reserve_ids(&mut self, more: usize) {
        Arc::make_mut(&mut self.ids).reserve(more);
    }
}

/// A singleton that is made on first use, so that a plain `World` needs no setting up.
pub(crate) fn lazy<T: Component + Default>(world: &mut World) -> &mut T {
    if world.singleton::<T>().is_none() {
        world.insert_singleton(T::default());
    }
    world.singleton_mut().expect("it was just inserted")
}

pub(crate) fn state(world: &mut World) -> &mut State {
    lazy(world)
}
