//! Puts scenes into a simulated world, and takes them out.

use std::any::TypeId;
use std::collections::HashSet;
use std::sync::Arc;

use windback_ecs::{Entity, With, Without, World};
use windback_reflect::Reflect;
use windback_resources::{Ref, Resources};
use windback_scene::{Node, Prefabs, Transforms, Tree};

use super::{Flow, follow_owners};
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
    /// Tells this placing from the world's others.
    pub(super) serial: u64,
    /// `None` for a world that code alone fills.
    pub(super) loaded: Option<Arc<LoadedScene>>,
    /// For each of the scene's nodes; [`Entity::NONE`] for those of the presentation.
    pub(super) nodes: Arc<[Entity]>,
}

impl Placed {
    pub(super) fn path(&self) -> Option<&str> {
        Some(&self.loaded.as_ref()?.path)
    }

    /// Whether both are one version of a scene, with the same nodes.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.loaded.as_ref().map(Arc::as_ptr) == other.loaded.as_ref().map(Arc::as_ptr)
            && Arc::ptr_eq(&self.nodes, &other.nodes)
    }
}

type Insert = Box<dyn Fn(&mut World)>;
type Has = fn(&World) -> bool;

fn has<T: Send + Sync + 'static>(world: &World) -> bool {
    world.singleton::<T>().is_some()
}

/// The singletons that a scene starts with, and those that outlive one.
#[derive(Default)]
pub(crate) struct Singletons {
    seeds: Vec<(TypeId, Has, Insert)>,
    kept: Vec<(TypeId, Has)>,
}

impl Singletons {
    pub(crate) fn seed<T: Clone + Send + Sync + 'static>(&mut self, value: T) {
        let insert = move |world: &mut World| _ = world.insert_singleton(value.clone());
        self.seeds.retain(|(id, ..)| *id != TypeId::of::<T>());
        self.seeds.push((TypeId::of::<T>(), has::<T>, Box::new(insert)));
    }

    pub(crate) fn keep<T: Send + Sync + 'static>(&mut self) {
        self.kept.push((TypeId::of::<T>(), has::<T>));
    }

    /// A world with only the singletons that a scene starts with.
    pub(crate) fn defaults(&self) -> World {
        let mut world = World::new();
        self.seeds.iter().for_each(|(.., seed)| seed(&mut world));
        world
    }

    /// Gives a world those that it lacks, as when its scene has ceased to set one.
    pub(super) fn supply_missing(&self, world: &mut World) {
        for (_, has, seed) in &self.seeds {
            if !has(world) {
                seed(world);
            }
        }
    }
}

impl Game {
    pub(crate) fn switch_scene(&mut self, name: &str, scene: Option<Arc<LoadedScene>>) {
        let Self { worlds, stages, furniture, .. } = self;
        let Some(world) = worlds.get_mut(name) else { return };
        let singletons = &furniture.singletons;
        let old = world.singleton::<Flow>().map(|flow| flow.scenes.clone()).unwrap_or_default();
        let mut kept = Vec::new();
        if let Some(own) = old.first() {
            clear(world, stages, World::has::<Keep>);
            kept.extend(singletons.kept.iter().filter(|(_, has)| has(world)).map(|(id, _)| *id));
            for loaded in old.iter().filter_map(|placed| placed.loaded.as_ref()) {
                loaded.scene.remove_singletons(world, &|id| kept.contains(&id));
            }
            world.singleton_mut().into_iter().for_each(|flow: &mut Flow| flow.scenes.clear());
            // After a reset, the same code will name the same resources.
            if own.loaded.as_ref().map(Arc::as_ptr) != scene.as_ref().map(Arc::as_ptr) {
                release_resources(world);
            }
            order_free_ids(world, scene.as_ref().map_or(0, |it| it.scene.ids().len()));
        }
        singletons.seeds.iter().filter(|it| !kept.contains(&it.0)).for_each(|it| (it.2)(world));
        place(world, scene, &kept);
        stages.run(stage::STARTUP, world);
        world.propagate_transforms();
        follow_owners(world, stages);
    }

    pub(super) fn add_scene(&mut self, name: &str, scene: Arc<LoadedScene>) {
        let Some(world) = self.worlds.get_mut(name) else { return };
        place(world, Some(scene), &[]);
        settle(world, &mut self.stages);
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
            release_resources(world);
            world.propagate_transforms();
            follow_owners(world, &mut self.stages);
        }
        Ok(())
    }
}

pub(super) fn settle(world: &mut World, stages: &mut Stages) {
    stages.settle(world);
    world.propagate_transforms();
    follow_owners(world, stages);
}

/// Whether an entity is marked [`Keep`], or is below a node that is.
pub(super) fn is_kept(world: &World, entity: Entity) -> bool {
    std::iter::once(entity).chain(world.ancestors(entity)).any(|it| world.has::<Keep>(it))
}

fn place(world: &mut World, loaded: Option<Arc<LoadedScene>>, kept: &[TypeId]) {
    // The aspects that are attached on the way see the scene as the world's.
    let Some(flow) = world.singleton_mut::<Flow>() else { return };
    flow.placings += 1;
    flow.scenes.push(Placed { serial: flow.placings, loaded: loaded.clone(), nodes: [].into() });
    let Some(loaded) = loaded else { return };
    if let Some(resources) = world.singleton_mut::<Resources>() {
        *resources = loaded.resources.over(resources).pinned();
    }
    welcome_resources(world, &loaded);
    let any_kept = world.read::<&Keep>().iter().next().is_some();
    let stand_in = |world: &World, id: &str| {
        any_kept.then(|| world.find_id(id))?.filter(|&node| is_kept(world, node))
    };
    let nodes = loaded.scene.spawn_simulated(world, &stand_in, &|id| kept.contains(&id));
    if let Some(placed) = world.singleton_mut().and_then(|flow: &mut Flow| flow.scenes.last_mut()) {
        placed.nodes = nodes.into();
    }
}

/// Notes that the resources which a scene uses have arrived.
pub(super) fn welcome_resources(world: &mut World, loaded: &LoadedScene) {
    if let Some(flow) = world.singleton_mut::<Flow>() {
        let used = loaded.scene.resource_uses().iter().map(|used| used.reference.clone());
        Arc::make_mut(&mut flow.arrived).extend(used);
    }
}

/// Lets go of the resources and prefabs that neither a scene of the world nor a value in it names.
fn release_resources(world: &mut World) {
    let mut named = Prefabs::named_in(world);
    let Some(flow) = world.singleton_mut::<Flow>() else { return };
    let scenes: Vec<_> = flow.scenes.iter().filter_map(|placed| placed.loaded.clone()).collect();
    for scene in scenes.iter().map(|loaded| &loaded.scene) {
        named.extend(scene.resource_uses().iter().map(|used| used.reference.clone()));
        named.extend(scene.files().iter().map(|prefab| Ref::new(&**prefab)));
    }
    Arc::make_mut(&mut flow.arrived).retain(|name| named.contains(name));
    world.singleton_mut().into_iter().for_each(|prefabs: &mut Prefabs| prefabs.retain(&named));
    if let Some(resources) = world.singleton_mut::<Resources>() {
        let lingering = resources.narrowed(named.iter().map(Ref::name));
        *resources = scenes.iter().fold(lingering, |under, it| it.resources.over(&under)).pinned();
    }
}

/// Has the next `count` entities get rising ids, as in a new world. Where one of several cameras or
/// skies must be chosen, that is the lowest, and so the first in the file.
pub(super) fn order_free_ids(world: &mut World, count: usize) {
    let mut ids: Vec<_> = (0..count).map(|_| world.spawn(())).collect();
    ids.sort_unstable_by_key(|id| std::cmp::Reverse(id.index()));
    ids.into_iter().for_each(|id| _ = world.despawn(id));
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
