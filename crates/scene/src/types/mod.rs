//! What a game's types are called, and how to handle each without knowing it.

mod registered;
mod requirement;
mod schema;

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_math::{StableHasher, Transform};
use windback_reflect::{Reflect, unknown_name};
use windback_signals::{Signal, Signals};

pub(crate) use self::registered::ENGINE;
use self::registered::cloned;
pub use self::registered::{Registered, Role};
use self::requirement::Reported;
pub use self::requirement::Requirement;
pub use self::schema::Schema;
use crate::aspect::{Faults, Hooks, SignalInfo, Slot};
use crate::prefab::Shown;
use crate::save::{Access, Savers};
use crate::state::State;
use crate::{Anchor, Aspect, Inactive, Instance, Node, Prefabs, Siblings, Timers, WorldTransform};

/// The types that scene files may name, snapshots capture and state hashes cover.
///
/// A file names a type by its Rust name. A game's type hides an engine type of the same name, which
/// is then `windback.Name`; any type may be written as `its_crate.Name`.
pub struct Types {
    pub(crate) registered: Vec<Registered>,
    pub(crate) signals: Vec<SignalInfo>,
    by_type: HashMap<(Role, TypeId), usize>,
    by_name: HashMap<&'static str, Vec<usize>>,
    /// The paths of the prefabs that every scene loads.
    pub(crate) prefabs: Vec<String>,
    pub(crate) ignored: Vec<&'static str>,
    installers: Vec<fn(&mut World)>,
    hashers: Vec<fn(&World) -> u64>,
    pub(crate) savers: Savers,
    pub(crate) rules: Vec<Box<Rule>>,
}

type Rule = dyn Fn(&dyn Reflect, Siblings<'_>) -> Result<(), String> + Send + Sync;

struct Installed(Arc<Types>);

impl Types {
    /// A registry that knows `Transform`, `Timers` and the tree's own state.
    pub fn new() -> Self {
        let mut types = Self {
            registered: Vec::new(),
            signals: Vec::new(),
            by_type: HashMap::new(),
            by_name: HashMap::new(),
            prefabs: Vec::new(),
            ignored: Vec::new(),
            installers: vec![
                World::exempt::<Installed>,
                World::exempt::<Faults>,
                World::exempt_cache::<Reported>,
                World::exempt_cache::<Shown>,
            ],
            hashers: vec![hash_tree],
            savers: Savers::default(),
            rules: Vec::new(),
        };
        types
            .component::<Transform>()
            .state::<Node>()
            .state::<WorldTransform>()
            .state::<Inactive>();
        types.state::<Anchor>().state::<State>().state::<Signals<Entity>>();
        types.state::<Prefabs>().unsaved::<Prefabs>();
        types.component::<Timers>().rule(Timers::rule);
        types.component::<Instance>().rule(Instance::rule);
        types
    }

    /// Registers a component.
    pub fn component<T: Reflect + Clone>(&mut self) -> &mut Self {
        self.add::<T>(Registered {
            get: |world, entity| Some(world.get::<T>(entity)?),
            insert: |world, entity, value| _ = world.insert(entity, cloned::<T>(value)),
            each: |world, visit| {
                world.read::<(Entity, &T)>().iter().for_each(|(entity, value)| visit(entity, value))
            },
            ..Registered::new::<T>(Role::Component)
        })
    }

    /// Registers an aspect. Types run their hooks in the order in which they were registered.
    pub fn aspect<A: Aspect>(&mut self) -> &mut Self {
        let (hooks, requires) = Hooks::of::<A>();
        self.add::<Slot<A>>(Registered {
            get: |world, node| Some(world.get::<Slot<A>>(node)?.aspect.as_ref()?),
            insert: |world, node, value| _ = world.insert(node, Slot::new(cloned::<A>(value))),
            each: |world, visit| {
                for (node, slot) in world.read::<(Entity, &Slot<A>)>().iter() {
                    visit(node, &(slot.phase as u8));
                    slot.aspect.iter().for_each(|aspect| visit(node, aspect));
                }
            },
            hooks: Some(hooks),
            requires,
            access: Access::aspect::<A>(),
            ..Registered::new::<A>(Role::Aspect)
        })
    }

    /// Registers a singleton.
    pub fn singleton<T: Reflect + Clone>(&mut self) -> &mut Self {
        self.add::<T>(Registered {
            insert: |world, _, value| _ = world.insert_singleton(cloned::<T>(value)),
            each: |world, visit| {
                world.singleton::<T>().into_iter().for_each(|value| visit(Entity::NONE, value))
            },
            ..Registered::new::<T>(Role::Singleton)
        })
    }

    /// Registers a description that a scene's `resources` may hold.
    pub fn resource<T: Reflect + Clone>(&mut self) -> &mut Self {
        self.add::<T>(Registered::new::<T>(Role::Resource))
    }

    /// Registers a signal that systems emit, so that files may connect it. An aspect's own signals
    /// are declared by [`Aspect::interface`].
    pub fn signal<T: 'static>(&mut self, signal: Signal<T>) -> &mut Self {
        self.signals.push(SignalInfo::of(signal));
        self
    }

    /// Adds a rule for each `T` in a scene file, such as that its fields fit another component's.
    /// It runs if `T` has all that it [`requires`](Self::requires), and its error is reported at that line.
    pub fn rule<T: Reflect>(
        &mut self,
        rule: fn(&T, Siblings<'_>) -> Result<(), String>,
    ) -> &mut Self {
        self.rules.push(Box::new(move |value, siblings| {
            value.downcast_ref().map_or(Ok(()), |value| rule(value, siblings))
        }));
        self
    }

    /// Has snapshots capture a component or singleton that files and state hashes do not see.
    pub fn state<T: Clone + Send + Sync + 'static>(&mut self) -> &mut Self {
        self.installers.push(World::register_clone::<T>);
        self
    }

    /// Adds the hash of some [`state`](Self::state) to [`hash`](Self::hash).
    pub fn hasher(&mut self, hash: fn(&World) -> u64) -> &mut Self {
        self.hashers.push(hash);
        self
    }

    /// Has files skip a type or a signal of this name unless one is registered: for a server, say, which loads
    /// the players' scenes but has no cameras or lights.
    pub fn ignore(&mut self, name: &'static str) -> &mut Self {
        self.ignored.push(name);
        self
    }

    /// Every registered type, in the order of registration.
    pub fn iter(&self) -> impl Iterator<Item = &Registered> {
        self.registered.iter()
    }

    /// The names of the signals that systems emit.
    pub fn signals(&self) -> impl Iterator<Item = &'static str> {
        self.signals.iter().map(|signal| signal.name)
    }

    /// Makes these the types of a world, as aspects and snapshots need.
    pub fn install(self: &Arc<Self>, world: &mut World) {
        self.installers.iter().for_each(|install| install(world));
        world.insert_singleton(Installed(self.clone()));
    }

    /// A hash of the tree and every registered value, the same on every platform. Types of which
    /// the world has no value do not count, nor does the order of registration.
    pub fn hash(&self, world: &World) -> u64 {
        let values = self.registered.iter().map(|registered| {
            let mut hasher = StableHasher::new();
            (registered.each)(world, &mut |entity, value| {
                entity.hash(&mut hasher);
                windback_reflect::hash(value, &mut hasher);
            });
            if hasher.finish() != 0 {
                hasher.write(registered.info.name.as_bytes());
            }
            hasher.finish()
        });
        values.chain(self.hashers.iter().map(|hash| hash(world))).fold(0, u64::wrapping_add)
    }

    /// `Stored` is what the world holds for it.
    fn add<Stored: Clone + Send + Sync + 'static>(&mut self, registered: Registered) -> &mut Self {
        self.index(TypeId::of::<Stored>(), registered);
        self.state::<Stored>()
    }

    fn index(&mut self, stored: TypeId, registered: Registered) {
        let index = self.registered.len();
        if *self.by_type.entry((registered.role, stored)).or_insert(index) == index {
            self.name(registered);
        }
    }

    fn name(&mut self, registered: Registered) {
        for name in std::iter::once(&registered.info.name).chain(registered.info.former) {
            self.by_name.entry(name).or_default().push(self.registered.len());
        }
        self.registered.push(registered);
    }

    /// A resource's description as data, if it is of a kind that a scene file may hold.
    pub fn reflect_description<'a>(&self, description: &'a dyn Any) -> Option<&'a dyn Reflect> {
        self.iter().filter(|it| it.role == Role::Resource).find_map(|it| (it.reflect)(description))
    }

    /// The shortest name that means a type in a file.
    pub(crate) fn name_of(&self, wanted: &Registered) -> String {
        match self.find(wanted.role, wanted.info.name) {
            Ok(Some(found)) if std::ptr::eq(&self.registered[found], wanted) => {
                wanted.info.name.to_owned()
            }
            _ => wanted.qualified_name(),
        }
    }

    pub(crate) fn resource_kind(&self, description: &dyn Reflect) -> Option<&Registered> {
        // The values of all types from a schema share one Rust type.
        let mut named = self.iter().filter(|it| it.info.name == description.info().name);
        named.find(|it| it.role == Role::Resource && (it.reflect)(description).is_some())
    }

    pub(crate) fn of(world: &World) -> Arc<Self> {
        world.singleton::<Installed>().map_or_else(Arc::default, |installed| installed.0.clone())
    }

    pub(crate) fn hooks(&self) -> impl Iterator<Item = &Hooks> {
        self.registered.iter().filter_map(|registered| registered.hooks.as_ref())
    }

    pub(crate) fn hooks_of(&self, slot: TypeId) -> Option<&Hooks> {
        self.registered[*self.by_type.get(&(Role::Aspect, slot))?].hooks.as_ref()
    }

    /// An entity's registered components and aspects, in the order of registration.
    pub(crate) fn parts_of(&self, world: &World, entity: Entity) -> Vec<&Registered> {
        let keys = world
            .component_types(entity)
            .flat_map(|(id, _)| [(Role::Component, id), (Role::Aspect, id)]);
        let mut indices: Vec<_> = keys.filter_map(|key| self.by_type.get(&key).copied()).collect();
        indices.sort_unstable();
        indices.into_iter().map(|index| &self.registered[index]).collect()
    }

    pub(crate) fn aspects_of<'a>(
        &'a self,
        world: &World,
        node: Entity,
    ) -> impl DoubleEndedIterator<Item = &'a Hooks> + use<'a> {
        self.parts_of(world, node).into_iter().filter_map(|part| part.hooks.as_ref())
    }

    pub(crate) fn attach_all(&self, world: &mut World, node: Entity) {
        self.aspects_of(world, node).for_each(|hooks| (hooks.attach)(world, node));
    }

    /// The type that a file means by `written`; `None` if it is to be skipped.
    pub(crate) fn find(&self, role: Role, written: &str) -> Result<Option<usize>, String> {
        let (namespace, name) =
            written.split_once('.').map_or((None, written), |(space, name)| (Some(space), name));
        let named = self
            .by_name
            .get(name)
            .map_or(&[][..], Vec::as_slice)
            .iter()
            .map(|&index| (index, &self.registered[index]));
        let fitting = named.clone().filter(|(_, it)| {
            it.role == role && namespace.is_none_or(|space| space == it.namespace())
        });
        let rank = |it: &Registered| (it.info.name != name, it.namespace() == ENGINE);
        let best = fitting.clone().map(|(_, it)| rank(it)).min();
        let mut chosen = fitting.filter(|(_, it)| Some(rank(it)) == best);
        match (chosen.next(), chosen.next()) {
            (Some((index, _)), None) => Ok(Some(index)),
            (Some((_, a)), Some((_, b))) => Err(format!(
                "{written:?} could be {} or {}; write its crate too, as in {:?}, or rename one",
                a.rust_name,
                b.rust_name,
                a.qualified_name()
            )),
            _ if !self.by_name.contains_key(name) && self.ignored.contains(&name) => Ok(None),
            _ => Err(match named.clone().find(|(_, it)| it.role != role) {
                Some((_, other)) => {
                    format!("{written:?} is {}, not {}", other.role.noun(), role.noun())
                }
                None => {
                    let known = self.iter().filter(|it| it.role == role).map(|it| it.info.name);
                    unknown_name(written, role.noun(), known)
                }
            }),
        }
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::new()
    }
}

fn hash_tree(world: &World) -> u64 {
    let mut hasher = StableHasher::new();
    world.entities().for_each(|entity| entity.hash(&mut hasher));
    for node in world.read::<&Node>().iter() {
        hasher.write(node.name.as_bytes());
        (node.parent.unwrap_or_default(), node.rank, node.enabled).hash(&mut hasher);
        node.children.iter().for_each(|child| child.hash(&mut hasher));
    }
    for made in world.singleton::<Signals<Entity>>().into_iter().flat_map(Signals::connections) {
        (made.from, made.to).hash(&mut hasher);
        [&made.signal, &made.handler].iter().for_each(|name| hasher.write(name.as_bytes()));
    }
    for queued in world.singleton::<Signals<Entity>>().into_iter().flat_map(Signals::pending) {
        (queued.from(), queued.to()).hash(&mut hasher);
        hasher.write(queued.signal().as_bytes());
    }
    hasher.finish()
}
