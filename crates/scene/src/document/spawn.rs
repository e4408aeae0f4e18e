//! Makes nodes from a blueprint.

use std::collections::BTreeMap;

use windback_ecs::{Entity, World};
use windback_signals::Signals;

use super::{Blueprint, NodeEntry, Part, Scene};
use crate::state::{lazy, state};
use crate::tree::edit;
use crate::{Anchor, Role, Simulation, Transforms};

/// Which of a blueprint's nodes go into a world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Half {
    Simulation,
    Presentation,
    Both,
}

impl Half {
    pub(crate) fn has(self, node: &NodeEntry) -> bool {
        self == Self::Both || node.presentation == (self == Self::Presentation)
    }
}

impl Scene {
    /// Adds the scene to a world and attaches its aspects; they start when the world is next settled.
    /// Returns the nodes in the order of the file, each instance followed by the nodes within it.
    ///
    /// Presentation nodes go to `presentation`, if there is one, with an [`Anchor`] in place of a
    /// parent in the simulation.
    pub fn spawn(&self, world: &mut World, presentation: Option<&mut World>) -> Vec<Entity> {
        let blueprint = &self.blueprint;
        let half = if presentation.is_some() { Half::Simulation } else { Half::Both };
        let mut entities = vec![Entity::NONE; blueprint.nodes.len()];
        self.install_prefabs(world);
        blueprint.build(world, half, &mut entities, true);
        for part in &self.singletons {
            blueprint.insert(part, world, Entity::NONE, &entities);
        }
        blueprint.attach(world, half, &entities);
        if let Some(presentation) = presentation {
            blueprint.build(presentation, Half::Presentation, &mut entities, true);
            world.propagate_transforms();
            Simulation::lend(world, presentation, 1.0, |world| {
                world.propagate_transforms();
                blueprint.attach(world, Half::Presentation, &entities);
            });
        }
        entities
    }
}

impl Blueprint {
    /// Makes one half's nodes, parts and connections, and puts the nodes in `entities`. For the
    /// presentation, that holds the simulation's already. With `ids`, the nodes can be found by them.
    pub(crate) fn build(&self, world: &mut World, half: Half, entities: &mut [Entity], ids: bool) {
        if ids {
            state(world).reserve_ids(self.nodes.iter().filter(|node| half.has(node)).count());
        }
        let mut crowds = self.crowds(half).into_iter().peekable();
        let places = self.nodes.iter().zip(&mut *entities).enumerate();
        for (place, (node, entity)) in places.filter(|(_, (node, _))| half.has(node)) {
            *entity =
                edit::spawn(world, ids.then(|| node.id.clone()), node.name.clone(), node.active);
            // At once, while its row is the last and in the cache. Links are mended below.
            for part in &node.parts {
                (self.types.registered[part.registered].insert)(world, *entity, &*part.value);
            }
            if let Some((_, count)) = crowds.next_if(|&(first, _)| first == place) {
                world.reserve_like(*entity, count - 1);
            }
        }
        for (node, entity) in self.spawned(half, entities) {
            let across = |&parent: &usize| !half.has(&self.nodes[parent]);
            if let Some(anchor) = node.parent.filter(across) {
                _ = world.insert(entity, Anchor::new(entities[anchor]));
            }
            let parent = node.parent.filter(|parent| !across(parent));
            edit::link(world, entity, parent.map(|parent| entities[parent]));
            let linked = node.parts.iter().filter(|part| part.has_links);
            linked.for_each(|part| self.insert(part, world, entity, entities));
        }
        for (_, entity) in self.spawned(half, entities).filter(|(node, _)| !node.active) {
            edit::refresh_activity(world, entity);
        }
        for made in self.connections.iter().filter(|made| half.has(&self.nodes[made.from])) {
            let signals = lazy::<Signals<Entity>>(world);
            signals.connect(entities[made.from], &made.signal, entities[made.to], &made.handler);
        }
    }

    /// The first place and the count of each large set of nodes that have the same parts, in order.
    /// Room is made for each at once, since a table that grows is copied.
    fn crowds(&self, half: Half) -> Vec<(usize, usize)> {
        const CROWD: usize = 256;
        if self.nodes.len() < CROWD {
            return Vec::new();
        }
        let (mut sets, mut types) = (BTreeMap::<Vec<usize>, (usize, usize)>::new(), Vec::new());
        for (place, node) in self.nodes.iter().enumerate().filter(|(_, node)| half.has(node)) {
            types.clear();
            types.extend(node.parts.iter().map(|part| part.registered));
            match sets.get_mut(&types) {
                Some((_, count)) => *count += 1,
                None => _ = sets.insert(types.clone(), (place, 1)),
            }
        }
        let mut crowds: Vec<_> = sets.into_values().filter(|&(_, count)| count >= CROWD).collect();
        crowds.sort_unstable();
        crowds
    }

    /// Attaches the aspects of what [`build`](Self::build) has made.
    pub(crate) fn attach(&self, world: &mut World, half: Half, entities: &[Entity]) {
        let is_aspect = |part: &Part| self.types.registered[part.registered].role == Role::Aspect;
        let scripted = self.spawned(half, entities).filter(|it| it.0.parts.iter().any(is_aspect));
        scripted.for_each(|(_, entity)| self.types.attach_all(world, entity));
    }

    pub(crate) fn spawned<'a>(
        &'a self,
        half: Half,
        entities: &'a [Entity],
    ) -> impl Iterator<Item = (&'a NodeEntry, Entity)> {
        self.nodes.iter().zip(entities.iter().copied()).filter(move |(node, _)| half.has(node))
    }

    pub(crate) fn insert(
        &self,
        part: &Part,
        world: &mut World,
        entity: Entity,
        entities: &[Entity],
    ) {
        let linked = part.has_links.then(|| part.relinked(&self.types, &|index| entities[index]));
        let value = &*linked.as_ref().unwrap_or(part).value;
        (self.types.registered[part.registered].insert)(world, entity, value);
    }
}
