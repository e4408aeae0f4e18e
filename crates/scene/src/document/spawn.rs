use windback_ecs::{Entity, World};
use windback_reflect::relink;
use windback_signals::Signals;

use super::links::stood_for;
use super::{Part, Scene};
use crate::state::lazy;
use crate::tree::edit;
use crate::{Anchor, Role, Simulation, Transforms};

struct Worlds<'a> {
    simulation: &'a mut World,
    presentation: Option<&'a mut World>,
}

impl Worlds<'_> {
    fn get(&mut self, presentation: bool) -> &mut World {
        self.presentation.as_deref_mut().filter(|_| presentation).unwrap_or(self.simulation)
    }
}

impl Scene {
    /// Adds the scene to a world and attaches its aspects; they start when the world is next settled.
    /// Returns the nodes in the order of the file.
    ///
    /// Presentation nodes go to `presentation`, if there is one, with an [`Anchor`] in place of a
    /// parent in the simulation.
    pub fn spawn(&self, world: &mut World, presentation: Option<&mut World>) -> Vec<Entity> {
        let apart = presentation.is_some();
        let mut worlds = Worlds { simulation: world, presentation };
        let spawn = |node: &super::NodeEntry| {
            edit::spawn(
                worlds.get(node.presentation),
                Some(node.id.clone()),
                node.name.clone(),
                node.active,
            )
        };
        let entities: Vec<_> = self.nodes.iter().map(spawn).collect();
        let nodes = || self.nodes.iter().zip(entities.iter().copied());

        for (node, entity) in nodes() {
            let world = worlds.get(node.presentation);
            let across =
                |&parent: &usize| apart && self.nodes[parent].presentation != node.presentation;
            if let Some(anchor) = node.parent.filter(across) {
                _ = world.insert(entity, Anchor::new(entities[anchor]));
            }
            edit::link(
                world,
                entity,
                node.parent.filter(|parent| !across(parent)).map(|parent| entities[parent]),
            );
            node.parts.iter().for_each(|part| self.insert(part, world, entity, &entities));
        }
        for (node, entity) in nodes().filter(|(node, _)| !node.active) {
            edit::refresh_activity(worlds.get(node.presentation), entity);
        }
        self.singletons
            .iter()
            .for_each(|part| self.insert(part, worlds.simulation, Entity::NONE, &entities));
        for made in &self.connections {
            let signals = lazy::<Signals<Entity>>(worlds.get(self.nodes[made.from].presentation));
            signals.connect(entities[made.from], &made.signal, entities[made.to], &made.handler);
        }

        let attach = |world: &mut World, wanted: &dyn Fn(bool) -> bool| {
            let is_aspect =
                |part: &Part| self.types.registered[part.registered].role == Role::Aspect;
            let scripted = nodes()
                .filter(|(node, _)| wanted(node.presentation) && node.parts.iter().any(is_aspect));
            scripted.for_each(|(_, entity)| self.types.attach_all(world, entity));
        };
        attach(worlds.simulation, &|presentation| !(presentation && apart));
        if let Some(presentation) = worlds.presentation {
            worlds.simulation.propagate_transforms();
            Simulation::lend(worlds.simulation, presentation, 1.0, |world| {
                world.propagate_transforms();
                attach(world, &|presentation| presentation);
            });
        }
        entities
    }

    fn insert(&self, part: &Part, world: &mut World, entity: Entity, entities: &[Entity]) {
        let registered = &self.types.registered[part.registered];
        if part.has_links {
            let mut value = (registered.clone)(&*part.value);
            relink(&mut *value, &mut |node| stood_for(node).map_or(node, |index| entities[index]));
            (registered.insert)(world, entity, &*value);
        } else {
            (registered.insert)(world, entity, &*part.value);
        }
    }
}
