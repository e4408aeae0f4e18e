//! Spawns and revises a scene's simulated nodes apart from its presentation nodes, as a running game
//! must: a tick cannot reach the presentation, and a rewind changes the scene without a tick.

use std::any::{Any, TypeId};

use windback_ecs::{Entity, World};

use super::revise::Version;
use super::{Half, Scene};
use crate::Transforms;
use crate::prefab::revise_instances;

/// Given a node's id, the node of the world that stands in for it, if any does.
type StandIn<'a> = &'a dyn Fn(&World, &str) -> Option<Entity>;

impl Scene {
    /// The ids of its nodes, in the order of every list of them.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.blueprint.nodes.iter().map(|node| &*node.id)
    }

    /// Like [`spawn`](Self::spawn), but each presentation node is left as [`Entity::NONE`]. A node that
    /// has a `stand_in` is not spawned, and a singleton that `is_kept` is not replaced.
    pub fn spawn_simulated(
        &self,
        world: &mut World,
        stand_in: StandIn<'_>,
        is_kept: &dyn Fn(TypeId) -> bool,
    ) -> Vec<Entity> {
        let mut entities = vec![Entity::NONE; self.blueprint.nodes.len()];
        self.install_prefabs(world);
        let fresh = self.build_half(world, Half::Simulation, &mut entities, stand_in);
        for part in self.singletons.iter().filter(|it| !is_kept((&*it.value as &dyn Any).type_id()))
        {
            self.blueprint.insert(part, world, Entity::NONE, &entities);
        }
        self.blueprint.attach(world, Half::Simulation, &fresh);
        entities
    }

    /// Adds the presentation nodes to those that [`spawn_simulated`](Self::spawn_simulated) gave. The
    /// [`Simulation`](crate::Simulation) must be lent to `presentation`.
    pub fn spawn_presented(
        &self,
        presentation: &mut World,
        simulated: &[Entity],
        stand_in: StandIn<'_>,
    ) -> Vec<Entity> {
        let mut entities = simulated.to_vec();
        self.install_prefabs(presentation);
        let fresh = self.build_half(presentation, Half::Presentation, &mut entities, stand_in);
        presentation.propagate_transforms();
        self.blueprint.attach(presentation, Half::Presentation, &fresh);
        entities
    }

    /// Returns `entities` with only those that it has spawned.
    fn build_half(
        &self,
        world: &mut World,
        half: Half,
        entities: &mut [Entity],
        stand_in: StandIn<'_>,
    ) -> Vec<Entity> {
        let mut is_whole = half == Half::Simulation;
        for (node, entity) in self.blueprint.nodes.iter().zip(&mut *entities) {
            if let Some(found) = half.has(node).then(|| stand_in(world, &node.id)).flatten() {
                (*entity, is_whole) = (found, false);
            }
        }
        if is_whole {
            self.blueprint.build(world, half, entities, true);
            return entities.to_vec();
        }
        let mut fresh = vec![Entity::NONE; entities.len()];
        for index in self.blueprint.fill(world, half, entities, true) {
            fresh[index] = entities[index];
        }
        fresh
    }

    /// Changes in a running world what differs between `old`, which was spawned as `nodes`, and this
    /// scene, and returns the new list. The prefabs that code has spawned change too.
    ///
    /// Nodes are matched by id. A field that the two agree on keeps its running value, and a node
    /// that the game has destroyed stays so. Nodes go when the world is next settled.
    pub fn revise_simulated(&self, world: &mut World, old: &Self, nodes: &[Entity]) -> Vec<Entity> {
        let mut entities = vec![Entity::NONE; self.blueprint.nodes.len()];
        let before = Version { blueprint: &old.blueprint, entities: nodes };
        revise_instances(world, &self.prefabs, Half::Simulation);
        self.blueprint.revise(before, world, Half::Simulation, &mut entities, None);
        let after = Version { blueprint: &self.blueprint, entities: &entities };
        after.revise_parts(before, world, Entity::NONE, [&old.singletons, &self.singletons]);
        entities
    }

    /// The same for the presentation nodes. `simulated` is this scene's list, and `nodes` is what
    /// `old` gave for the presentation.
    pub fn revise_presented(
        &self,
        presentation: &mut World,
        simulated: &[Entity],
        old: &Self,
        nodes: &[Entity],
    ) -> Vec<Entity> {
        let mut entities = simulated.to_vec();
        let before = Version { blueprint: &old.blueprint, entities: nodes };
        revise_instances(presentation, &self.prefabs, Half::Both);
        self.blueprint.revise(before, presentation, Half::Presentation, &mut entities, None);
        entities
    }

    /// Removes the singletons that the file gives, but for those that `is_kept`.
    pub fn remove_singletons(&self, world: &mut World, is_kept: &dyn Fn(TypeId) -> bool) {
        for part in self.singletons.iter().filter(|it| !is_kept((&*it.value as &dyn Any).type_id()))
        {
            (self.blueprint.types.registered[part.registered].access.remove_singleton)(world);
        }
    }
}
