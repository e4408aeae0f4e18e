//! Keeps an octree like one world, at a cost that follows what changes.
//!
//! Answers depend on the world alone and not on the octree's history, so the octree is a cache: it
//! is in no snapshot, and the presentation may bring the simulation's up to date.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use windback_spatial::{Convex, ItemId, LazyMesh, Solid, Solids, TriangleMesh};

use super::Bounds;
use crate::content::{Model, Shape, model_of};
use crate::ecs::{Added, ChangeTick, Changed, Entity, Or, With, Without, World};
use crate::math::{Affine3A, Primitive};
use crate::resources::{Ref, ResourceError, Resources};
use crate::scene::{Inactive, WorldTransform};

type Bounded = Or<(With<Shape>, With<Bounds>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    pub(super) solids: Solids<Entity>,
    /// By the entity's index.
    items: Vec<Option<(Entity, ItemId)>>,
}

impl Index {
    pub(super) fn item(&self, entity: Entity) -> Option<ItemId> {
        let (owner, item) = (*self.items.get(entity.index() as usize)?)?;
        (owner == entity).then_some(item)
    }

    fn set(&mut self, entity: Entity, solid: Option<Solid>) {
        let index = entity.index() as usize;
        self.items.resize(self.items.len().max(index + 1), None);
        self.items[index].into_iter().for_each(|(_, item)| _ = self.solids.remove(item));
        let item = solid.and_then(|solid| self.solids.insert(solid, entity).ok());
        self.items[index] = item.map(|item| (entity, item));
    }
}

#[derive(Default)]
pub(super) struct Cache(Mutex<State>);

#[derive(Default)]
struct State {
    /// `None` until somebody asks. It is copied if it must change while an old answer is held.
    index: Option<Arc<Index>>,
    /// `None` for a model that could not be loaded, so that this is logged once.
    meshes: HashMap<Ref<Model>, Option<Arc<LazyMesh>>>,
    /// The entities whose model is on its way.
    waiting: BTreeSet<Entity>,
    /// The world's restore count, and its resources with their version.
    versions: (u64, Option<(Resources, u64)>),
    /// No write will ever again be stamped with this tick or an earlier one. That is not so of
    /// every past tick: systems that run together are given theirs beforehand.
    settled: ChangeTick,
    /// The index has the removals, the moves and the other writes up to these ticks.
    removals_seen: ChangeTick,
    moves_seen: ChangeTick,
    writes_seen: ChangeTick,
}

impl Cache {
    pub(super) fn install(world: &mut World) {
        world.track_removals::<Shape>();
        world.track_removals::<Bounds>();
        world.track_removals::<Inactive>();
        world.track_removals::<WorldTransform>();
        world.exempt_cache::<Self>();
        world.insert_singleton(Self::default());
    }

    fn lock(world: &World) -> Option<MutexGuard<'_, State>> {
        let mut state = world.singleton::<Self>()?.0.lock().unwrap_or_else(PoisonError::into_inner);
        let resources = world.singleton().map(|it: &Resources| (it.clone(), it.version()));
        let versions = (world.restore_count(), resources);
        if state.versions != versions {
            let meshes = std::mem::take(&mut state.meshes);
            let meshes = if state.versions.1 == versions.1 { meshes } else { HashMap::new() };
            *state = State { meshes, versions, ..State::default() };
        }
        Some(state)
    }

    /// Takes in removals and rewinds before the world forgets them. No system may be running.
    pub(super) fn tend(world: &World) {
        if let Some(mut state) = Self::lock(world) {
            state.settled = world.change_tick().previous();
            if state.index.is_some() {
                state.take_in_removals(world);
            }
        }
    }

    /// A world with no cache has its index built anew.
    pub(super) fn index(world: &World) -> Arc<Index> {
        match Self::lock(world) {
            Some(mut state) => state.catch_up(world),
            None => State::default().catch_up(world),
        }
    }
}

impl State {
    fn catch_up(&mut self, world: &World) -> Arc<Index> {
        self.take_in_removals(world);
        std::mem::take(&mut self.waiting).into_iter().for_each(|entity| self.remake(world, entity));
        type Remade = Or<(Changed<Shape>, Changed<Bounds>, Added<Inactive>)>;
        let since = std::mem::replace(&mut self.writes_seen, self.settled);
        for entity in world.read_filtered::<Entity, (Remade, Bounded)>().since(since).iter() {
            self.remake(world, entity);
        }

        let since = std::mem::replace(&mut self.moves_seen, world.change_tick().previous());
        type Moved = (Changed<WorldTransform>, Bounded, Without<Inactive>);
        let moved = world.read_filtered::<(Entity, &WorldTransform, Option<&Bounds>), Moved>();
        self.follow(world, moved.since(since).iter());
        self.index.get_or_insert_default().clone()
    }

    fn follow<'a>(
        &mut self,
        world: &World,
        moved: impl Iterator<Item = (Entity, &'a WorldTransform, Option<&'a Bounds>)>,
    ) {
        let (mut moved, mut unplaced) = (moved.peekable(), Vec::new());
        if moved.peek().is_some() {
            let index = Arc::make_mut(self.index.get_or_insert_default());
            for (entity, place, bounds) in moved {
                let item = index.item(entity);
                if item.is_none_or(|item| index.solids.set_pose(item, pose(place, bounds)).is_err())
                {
                    unplaced.push(entity);
                }
            }
        }
        unplaced.into_iter().for_each(|entity| self.remake(world, entity));
    }

    fn take_in_removals(&mut self, world: &World) {
        let since = std::mem::replace(&mut self.removals_seen, world.change_tick().previous());
        let lost = (world.removed_since::<Shape>(since))
            .chain(world.removed_since::<Bounds>(since))
            .chain(world.removed_since::<Inactive>(since))
            .chain(world.removed_since::<WorldTransform>(since))
            .chain(world.rewound_since::<Shape>(since))
            .chain(world.rewound_since::<Bounds>(since))
            .chain(world.rewound_since::<Inactive>(since));
        if lost.map(|entity| self.remake(world, entity)).count() > 0 {
            self.meshes.retain(|_, mesh| mesh.as_ref().is_none_or(|it| Arc::strong_count(it) > 1));
        }
        type Indexed = (Bounded, Without<Inactive>);
        let solids = world.read_filtered::<(Entity, &WorldTransform, Option<&Bounds>), Indexed>();
        let rewound = world.rewound_since::<WorldTransform>(since);
        self.follow(world, rewound.filter_map(|entity| solids.get(entity)));
    }

    /// Adds, changes or removes an entity's solid to match its components.
    fn remake(&mut self, world: &World, entity: Entity) {
        let solid = self.solid(world, entity);
        let index = self.index.get_or_insert_default();
        // An entity that has gone has no item, even if another now has its index.
        if index.item(entity).and_then(|item| index.solids.get(item)) != solid.as_ref() {
            Arc::make_mut(index).set(entity, solid);
        }
    }

    fn solid(&mut self, world: &World, entity: Entity) -> Option<Solid> {
        let place = world.get(entity).filter(|_| !world.has::<Inactive>(entity))?;
        let bounds = world.get::<Bounds>(entity);
        let primitive = match (bounds, world.get(entity)) {
            (Some(&Bounds { size, .. }), _) => Primitive::Box { size },
            (None, Some(Shape::Mesh { source })) => {
                let Some(model) = model_of(world, source) else {
                    self.waiting.insert(entity);
                    return None;
                };
                let mesh = self.meshes.entry(source.clone()).or_insert_with(|| joined(model));
                return Some(Solid::mesh(mesh.clone()?, *WorldTransform::affine(place)));
            }
            (None, shape) => shape?.primitive()?,
        };
        Some(Convex::new(primitive, pose(place, bounds)).into())
    }
}

#[inline]
fn pose(place: &WorldTransform, bounds: Option<&Bounds>) -> Affine3A {
    let mut pose = *place.affine();
    if let Some(bounds) = bounds {
        pose.translation = pose.transform_point3(bounds.center).into();
    }
    pose
}

/// All the parts of a model, as one mesh.
fn joined(model: Result<Arc<Model>, ResourceError>) -> Option<Arc<LazyMesh>> {
    let model = model.inspect_err(|error| tracing::error!("{error}")).ok()?;
    let (parts, bounds) = (model.parts.clone(), model.bounds());
    Some(Arc::new(LazyMesh::new(bounds, move || {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for part in parts {
            let (first, corners) = (vertices.len() as u32, part.triangle_indices());
            triangles.extend(corners.map(|corners| corners.map(|index| first + index)));
            vertices.extend(part.positions());
        }
        TriangleMesh::new(vertices, triangles).inspect_err(|error| tracing::error!("{error}")).ok()
    })))
}
