use std::collections::HashMap;
use std::sync::Arc;

use windback_ecs::{Entity, Outline, Schedule, World};
use windback_reflect::{Reflect, relink};
use windback_signals::Signals;

use super::records::TreeRecord;
use crate::state::{State, lazy};
use crate::{Anchor, Error, Node, Role, Transforms, Tree, Types};

/// A world that has been read from a save and found sound, and is not yet part of any game.
pub struct LoadedWorld {
    pub(super) types: Arc<Types>,
    pub(super) outline: Outline,
    pub(super) entities: World,
    pub(super) state: State,
    pub(super) tree: TreeRecord,
    /// The registered singletons that the save knows of, by index; `None` if its world had none.
    pub(super) singletons: Vec<(usize, Option<Box<dyn Reflect>>)>,
    /// One for each saver.
    pub(super) states: Vec<Box<dyn Reflect>>,
}

impl LoadedWorld {
    /// Has what refers to a node of `simulation` refer to the node with the same id in this world,
    /// which is another entity if the scene has changed since the save.
    pub fn relink(&self, simulation: &World, presentation: &mut World) {
        let nodes = simulation.read::<(Entity, &Node)>();
        let moved = nodes.iter().filter_map(|(old, node)| {
            let id = node.id().filter(|id| simulation.find_id(id) == Some(old))?;
            let same = self.entities.get(old).and_then(Node::id) == Some(id);
            let new = self.state.ids.get(id).copied();
            let new = new.or(self.entities.contains(old).then_some(Entity::NONE));
            new.filter(|_| !same).map(|new| (old, new))
        });
        let moved: HashMap<_, _> = moved.collect();
        if moved.is_empty() {
            return;
        }
        let mut follow = |node| moved.get(&node).copied().unwrap_or(node);
        for entity in presentation.entities().collect::<Vec<_>>() {
            for part in self.types.parts_of(presentation, entity) {
                (part.access.get_mut)(presentation, entity)
                    .into_iter()
                    .for_each(|it| relink(it, &mut follow));
            }
            presentation
                .get_mut::<Anchor>(entity)
                .into_iter()
                .for_each(|it| it.entity = follow(it.entity));
        }
    }

    /// Puts it in the place of what `world` holds, with no hook run on either. A registered singleton
    /// that is newer than the save is as in `defaults`. Singletons that saves do not hold stay.
    ///
    /// Returns the errors of the [`saved`](Types::saved) functions; the rest has been loaded.
    pub fn replace(self, world: &mut World, schedule: &Schedule, defaults: &World) -> Vec<Error> {
        let Self { types, outline, entities, mut state, tree, singletons, states } = self;
        state.step = world.singleton::<State>().map_or(0, |running| running.step);
        world.replace_entities(entities);
        world.insert_singleton(state);
        for (index, registered) in
            types.iter().enumerate().filter(|(_, it)| it.role == Role::Singleton)
        {
            let fallback = (registered.access.singleton)(world).map(|_| registered.info.initial());
            let value = match singletons.iter().rfind(|(known, _)| *known == index) {
                Some((_, saved)) => saved.as_deref(),
                None => (registered.access.singleton)(defaults).or(fallback.as_deref()),
            };
            match value {
                Some(value) => (registered.insert)(world, Entity::NONE, value),
                None => (registered.access.remove_singleton)(world),
            }
        }
        rewire(lazy(world), tree);
        world.propagate_transforms();
        world.backdate(&outline, schedule);
        let loads = types.savers.all.iter().zip(states);
        loads.filter_map(|(saver, form)| (saver.load)(world, form).err()).collect()
    }
}

fn rewire(signals: &mut Signals<Entity>, tree: TreeRecord) {
    signals.clear();
    for made in &tree.connections {
        signals.connect(made.from, &made.signal, made.to, &made.handler);
    }
    for (on, carried) in tree.queued {
        signals.requeue(on.from, &on.signal, on.to, &on.handler, carried.into_payload());
    }
}
