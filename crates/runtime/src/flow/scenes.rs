//! Puts scenes into a simulated world, and takes them out.

use std::any::TypeId;
use std::collections::HashSet;
use std::sync::Arc;

use windback_ecs::{Entity, With, Without, World};
use windback_reflect::Reflect;
use windback_resources::Resources;
use windback_scene::{Node, Transforms, Tree};

use super::Flow;
use crate::app::LoadedScene;
use crate::game::Stages;
use crate::{Error, Game, Result, stage};

/// Has a node, with all below it, outlive a switch or a reset. One below a node that does not
/// becomes a root, and stays where it is.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keep;

/// A scene in a world.
#[derive(Clone)]
pub(super) struct Placed {
    /// `None` for a world that code alone fills.
    pub(super) loaded: Option<Arc<LoadedScene>>,
    /// In the order of the scene's nodes.
    pub(super) nodes: Arc<[Entity]>,
}

impl Placed {
    pub(super) fn path(&self) -> Option<&str> {
        Some(&self.loaded.as_ref()?.path)
    }
}

type Insert = Box<dyn Fn(&mut World)>;
type CopyOut = fn(&World) -> Option<Insert>;

/// The singletons that a scene starts with, and those that outlive one.
#[derive(Default)]
pub(crate) struct Singletons {
    seeds: Vec<(TypeId, Insert)>,
    kept: Vec<(TypeId, CopyOut)>,
}

impl Singletons {
    pub(crate) fn seed<T: Clone + Send + Sync + 'static>(&mut self, value: T) {
        self.seeds.push((TypeId::of::<T>(), inserter(value)));
    }

    pub(crate) fn keep<T: Clone + Send + Sync + 'static>(&mut self) {
        self.kept.push((TypeId::of::<T>(), |world| world.singleton::<T>().cloned().map(inserter)));
    }

    /// A world with only the singletons that a scene starts with.
    pub(crate) fn defaults(&self) -> World {
        let mut world = World::new();
        self.seeds.iter().for_each(|(_, seed)| seed(&mut world));
        world
    }

    fn is_kept(&self, id: TypeId) -> bool {
        self.kept.iter().any(|&(kept, _)| kept == id)
    }
}

fn inserter<T: Clone + Send + Sync + 'static>(value: T) -> Insert {
    Box::new(move |world| _ = world.insert_singleton(value.clone()))
}

impl Game {
    pub(crate) fn switch_scene(&mut self, name: &str, scene: Option<Arc<LoadedScene>>) {
        let Self { worlds, stages, furniture, presentation, .. } = self;
        let Some(world) = worlds.get_mut(name) else { return };
        let singletons = &furniture.singletons;
        let is_first = world.singleton::<Flow>().is_none_or(|flow| flow.scenes.is_empty());
        if !is_first {
            clear(world, stages, World::has::<Keep>);
            clear(presentation, stages, World::has::<Keep>);
        }
        let kept: Vec<_> = singletons.kept.iter().filter_map(|(_, copy)| copy(world)).collect();
        for (_, seed) in singletons.seeds.iter().filter(|it| is_first || !singletons.is_kept(it.0))
        {
            seed(world);
        }
        world.singleton_mut().into_iter().for_each(|flow: &mut Flow| flow.scenes.clear());
        place(world, presentation, scene);
        kept.iter().for_each(|insert| insert(world));
        stages.run(stage::STARTUP, world);
        world.propagate_transforms();
    }

    pub(super) fn add_scene(&mut self, name: &str, scene: Arc<LoadedScene>) {
        let Some(world) = self.worlds.get_mut(name) else { return };
        place(world, &mut self.presentation, Some(scene));
        self.stages.settle(world);
        world.propagate_transforms();
    }

    pub(super) fn unload_scene(&mut self, name: &str, path: &str) -> Result {
        let flow = self.flow_of(name)?;
        if flow.scene() == Some(path) {
            return Err(Error::msg(format_args!(
                "{path} is the scene of the world {name:?}, so it cannot be unloaded; switch to another"
            )));
        }
        let placed = flow.scenes.extract_if(.., |placed| placed.path() == Some(path)).next();
        if let Some((placed, world)) = placed.zip(self.worlds.get_mut(name)) {
            destroy(world, &mut self.stages, &placed.nodes, World::has::<Keep>);
        }
        Ok(())
    }
}

fn place(world: &mut World, presentation: &mut World, loaded: Option<Arc<LoadedScene>>) {
    if let Some((loaded, resources)) = loaded.as_ref().zip(world.singleton_mut::<Resources>()) {
        *resources = loaded.resources.over(resources).pinned();
    }
    let Some(flow) = world.singleton_mut::<Flow>() else { return };
    let used = loaded.iter().flat_map(|loaded| loaded.scene.resource_uses());
    Arc::make_mut(&mut flow.arrived).extend(used.map(|used| used.reference.clone()));
    flow.placings += 1;
    flow.scenes.push(Placed { loaded: loaded.clone(), nodes: [].into() });
    let nodes = loaded.map(|loaded| loaded.scene.spawn(world, Some(presentation)));
    if let Some(placed) = world.singleton_mut().and_then(|flow: &mut Flow| flow.scenes.last_mut()) {
        placed.nodes = nodes.unwrap_or_default().into();
    }
}

/// Destroys every entity but those that are `spared`, with what is below them.
pub(super) fn clear(
    world: &mut World,
    stages: &mut Stages,
    spared: impl Fn(&World, Entity) -> bool,
) {
    let mut doomed = world.roots();
    doomed.extend(world.read_filtered::<Entity, Without<Node>>().iter());
    destroy(world, stages, &doomed, spared);
}

/// Destroys these entities and all below them, but for those that are `spared` and all below those.
pub(super) fn destroy(
    world: &mut World,
    stages: &mut Stages,
    entities: &[Entity],
    spared: impl Fn(&World, Entity) -> bool,
) {
    let chosen: HashSet<_> = entities.iter().copied().collect();
    let is_safe = |world: &World, entity| {
        spared(world, entity) || world.ancestors(entity).any(|above| spared(world, above))
    };
    let is_doomed = |world: &World, entity| {
        let mut line = std::iter::once(entity).chain(world.ancestors(entity));
        line.any(|it| chosen.contains(&it)) && !is_safe(world, entity)
    };
    let orphans = world.read_filtered::<Entity, With<Node>>().iter().filter(|&node| {
        spared(world, node) && world.parent(node).is_some_and(|parent| is_doomed(world, parent))
    });
    for orphan in orphans.collect::<Vec<_>>() {
        _ = world.set_parent_in_place(orphan, None);
    }
    for &entity in entities {
        if !is_safe(world, entity) {
            // It may be gone already.
            _ = world.destroy(entity);
        }
    }
    stages.settle(world);
}
