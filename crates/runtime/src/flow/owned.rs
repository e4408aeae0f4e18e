//! Worlds that come and go with a node of another.

use windback_ecs::{Entity, Without, World};
use windback_reflect::Reflect;
use windback_scene::{Inactive, Node, Tree};

use super::Flow;
use crate::game::{Stages, Worlds};

/// Ends the descent of a scene that owns itself.
const DEEPEST: usize = 4;

/// Gives a simulated node a world of its own, which a `Viewport` on the node shows.
///
/// The world is opened when the node is first active, and closed when the node or this component
/// goes. It stands still while the node is inactive or the node's world is paused.
/// [`Flow::owned_by`] gives its name.
#[derive(Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnWorld {
    /// The scene that it starts with. Changing this starts the world afresh.
    #[reflect(path)]
    pub scene: String,
}

impl OwnWorld {
    /// A world that starts with the scene at `path`.
    pub fn new(path: impl Into<String>) -> Self {
        Self { scene: path.into() }
    }
}

/// A world that has been asked for on a node's behalf.
#[derive(Reflect, Clone, Default)]
pub(super) struct Owned {
    pub(super) node: Entity,
    pub(super) name: String,
    pub(super) scene: String,
}

impl Flow {
    /// The name of the world that a node's [`OwnWorld`] has opened or is opening: this world's name,
    /// `/`, and the node's id, as in `main/arcade`.
    pub fn owned_by(&self, node: Entity) -> Option<&str> {
        self.owned.iter().find(|it| it.node == node).map(|it| it.name.as_str())
    }

    /// Its nodes' worlds that are neither open nor asked for.
    pub(super) fn unopened<'a>(&'a self, worlds: &'a Worlds) -> impl Iterator<Item = &'a Owned> {
        let is_asked_for = |name: &str| self.requests.iter().any(|it| it.world == name);
        self.owned
            .iter()
            .filter(move |it| worlds.get(&it.name).is_none() && !is_asked_for(&it.name))
    }
}

/// Asks for the worlds of the nodes that have come, and to close those of the nodes that have gone.
pub(crate) fn follow_owners(world: &mut World, stages: &mut Stages) {
    let Some(flow) = world.singleton::<Flow>() else { return };
    let is_wanted =
        |it: &Owned| world.get(it.node).is_some_and(|own: &OwnWorld| own.scene == it.scene);
    let is_new = |&(node, own): &(Entity, &OwnWorld)| {
        !own.scene.is_empty() && !flow.owned.iter().any(|it| it.node == node && is_wanted(it))
    };
    let owners = world.read_filtered::<(Entity, &OwnWorld), Without<Inactive>>();
    let mut new: Vec<_> = owners.iter().filter(is_new).collect();
    if !new.is_empty() && flow.name.matches('/').count() >= DEEPEST {
        let (node, own) = new[0];
        stages.fault(format!(
            "{}: {} is not opened, since worlds nest at most {DEEPEST} deep",
            world.path_of(node),
            own.scene
        ));
        new.clear();
    }
    if new.is_empty() && flow.owned.iter().all(is_wanted) {
        return;
    }

    let (mut owned, gone): (Vec<_>, Vec<_>) = flow.owned.iter().cloned().partition(is_wanted);
    let kept = owned.len();
    new.sort_unstable_by_key(|&(node, _)| node);
    for (node, own) in new {
        let id = world.get(node).and_then(Node::id);
        let name = id.map(|id| format!("{}/{}", flow.name, id.replace('/', ".")));
        let name = name.filter(|name| owned.iter().all(|it| it.name != *name));
        let name = name.unwrap_or_else(|| format!("{}/#{node}", flow.name));
        owned.push(Owned { node, name, scene: own.scene.clone() });
    }
    let Some(flow) = world.singleton_mut::<Flow>() else { return };
    gone.iter().for_each(|it| flow.close(&it.name));
    owned[kept..].iter().for_each(|it| flow.open(&it.name, &it.scene));
    flow.owned = owned;
}

/// The file and the path of the node that owns the world of this name.
pub(super) fn place_of_owner(worlds: &Worlds, name: &str) -> Option<String> {
    let world = worlds.get(owner_of(name)?)?;
    let flow = world.singleton::<Flow>()?;
    let node = flow.owned.iter().find(|it| it.name == name)?.node;
    let placed = flow.scenes.iter().find(|placed| placed.nodes.contains(&node));
    let file = placed.and_then(|it| it.path()).map(|file| format!("{file}: "));
    Some(file.unwrap_or_default() + &world.path_of(node))
}

/// The name of the world that would own the world of this name.
pub(crate) fn owner_of(name: &str) -> Option<&str> {
    name.rsplit_once('/').map(|(owner, _)| owner)
}

/// Whether a world is paused, or is held still by the node or the world that owns it.
pub(crate) fn stands_still(worlds: &Worlds, name: &str) -> bool {
    let is_held_by = |owner: &str| {
        let Some(world) = worlds.get(owner) else { return false };
        let mut owned = world.singleton().into_iter().flat_map(|flow: &Flow| &flow.owned);
        let node = owned.find(|it| it.name == name).map(|it| it.node);
        node.is_some_and(|node| world.has::<Inactive>(node) || stands_still(worlds, owner))
    };
    worlds.get(name).and_then(World::singleton).is_some_and(Flow::is_paused)
        || owner_of(name).is_some_and(is_held_by)
}
