//! The steps from which changes to the tree are made.

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;
use windback_ecs::{Bundle, Entity, World};
use windback_math::Transform;
use windback_reflect::relink;
use windback_signals::Signals;

use crate::state::{lazy, state};
use crate::{Anchor, Inactive, Node, SceneError, Tree, Types, WorldTransform};

/// Makes a node that is not yet linked, even as a root.
pub(crate) fn spawn(
    world: &mut World,
    id: Option<Arc<str>>,
    name: Arc<str>,
    enabled: bool,
) -> Entity {
    let node =
        Node { id: id.clone(), name, parent: None, children: SmallVec::new(), rank: 0, enabled };
    let entity = world.spawn((node, Transform::IDENTITY, WorldTransform::default()));
    let state = state(world);
    state.nodes += 1;
    if let Some(id) = id {
        Arc::make_mut(&mut state.ids).insert(id, entity);
    }
    entity
}

pub(super) fn spawn_with(
    world: &mut World,
    parent: Option<Entity>,
    name: &str,
    components: impl Bundle,
) -> Result<Entity, SceneError> {
    let node = spawn_checked(world, parent, name)?;
    _ = world.insert_bundle(node, components);
    Ok(node)
}

fn spawn_checked(
    world: &mut World,
    parent: Option<Entity>,
    name: &str,
) -> Result<Entity, SceneError> {
    Node::check_name(name)?;
    parent.map(|parent| Node::of(world, parent)).transpose()?;
    let node = spawn(world, None, name.into(), true);
    link(world, node, parent);
    refresh_activity(world, node);
    Ok(node)
}

/// Puts a node that is no one's child last under `parent`.
pub(crate) fn link(world: &mut World, node: Entity, parent: Option<Entity>) {
    let state = state(world);
    state.next_rank += 1;
    let rank = state.next_rank;
    if let Some(node) = world.get_mut::<Node>(node) {
        (node.parent, node.rank) = (parent, rank);
    }
    if let Some(parent) = parent.and_then(|parent| world.get_mut::<Node>(parent)) {
        parent.children.push(node);
    }
    // Marks it as changed, so that its place in the world is worked out again.
    world.get_mut::<Transform>(node);
}

pub(crate) fn unlink(world: &mut World, node: Entity) {
    if let Some(parent) = world.parent(node).and_then(|parent| world.get_mut::<Node>(parent))
        && let Some(place) = parent.children.iter().rposition(|&child| child == node)
    {
        parent.children.remove(place);
    }
}

/// Brings [`Inactive`] up to date on a node, and below it as far as anything changes.
pub(crate) fn refresh_activity(world: &mut World, node: Entity) {
    let (mut next, mut ahead) = (Some(node), Vec::new());
    while let Some(entity) = next.take().or_else(|| ahead.pop()) {
        let Some(node) = world.get::<Node>(entity) else { continue };
        let inactive = !node.enabled
            || node.parent.is_some_and(|parent| world.has::<Inactive>(parent))
            || world.get::<Anchor>(entity).is_some_and(|anchor| anchor.dormant);
        if inactive == world.has::<Inactive>(entity) {
            continue;
        }
        ahead.extend(node.children.iter().rev());
        if inactive {
            _ = world.insert(entity, Inactive);
        } else {
            world.remove::<Inactive>(entity);
        }
        state(world).unsettled.push(entity);
    }
}

pub(super) fn duplicate(
    world: &mut World,
    root: Entity,
    parent: Option<Entity>,
) -> Result<Entity, SceneError> {
    Node::of(world, root)?;
    parent.map(|parent| Node::of(world, parent)).transpose()?;
    let types = Types::of(world);
    let originals: Vec<_> = std::iter::once(root).chain(world.descendants(Some(root))).collect();
    for &node in &originals {
        if let Some(running) =
            types.parts_of(world, node).into_iter().find(|part| (part.get)(world, node).is_none())
        {
            return Err(SceneError::Reentered {
                node: world.path_of(node),
                aspect: running.info.name,
            });
        }
    }
    let mut copies = HashMap::new();
    for &original in &originals {
        let Some(node) = world.get::<Node>(original) else { continue };
        let (name, enabled) = (node.name.clone(), node.enabled || original == root);
        let parent = if original == root {
            parent
        } else {
            node.parent.and_then(|parent| copies.get(&parent).copied())
        };
        let copy = spawn(world, None, name, enabled);
        link(world, copy, parent);
        refresh_activity(world, copy);
        copies.insert(original, copy);
    }
    let copy_of = |node: Entity| copies.get(&node).copied().unwrap_or(node);
    for &original in &originals {
        for part in types.parts_of(world, original) {
            let Some(mut value) = (part.get)(world, original).map(part.clone) else { continue };
            relink(&mut *value, &mut |node| copy_of(node));
            (part.insert)(world, copy_of(original), &*value);
        }
    }
    let connections =
        world.singleton::<Signals<Entity>>().into_iter().flat_map(Signals::connections);
    for made in connections
        .filter(|made| copies.contains_key(&made.from) || copies.contains_key(&made.to))
        .cloned()
        .collect::<Vec<_>>()
    {
        lazy::<Signals<Entity>>(world).connect(
            copy_of(made.from),
            &made.signal,
            copy_of(made.to),
            &made.handler,
        );
    }
    originals.iter().for_each(|&original| types.attach_all(world, copy_of(original)));
    Ok(copy_of(root))
}

/// Despawns an entity whose aspects have been detached, and forgets it.
pub(crate) fn despawn(world: &mut World, entity: Entity) {
    if let Some(id) = world.get::<Node>(entity).map(|node| node.id.clone()) {
        let state = state(world);
        state.nodes = state.nodes.saturating_sub(1);
        if let Some(id) = id.filter(|id| state.ids.get(id) == Some(&entity)) {
            Arc::make_mut(&mut state.ids).remove(&id);
        }
    }
    if let Some(signals) = world.singleton_mut::<Signals<Entity>>() {
        signals.remove(entity);
    }
    _ = world.despawn(entity);
}

/// Mends the tree if a node was despawned through the ECS: its children are destroyed with it.
pub(crate) fn repair(world: &mut World) {
    let living = world.read::<&Node>().count();
    if std::mem::replace(&mut state(world).nodes, living) == living {
        return;
    }
    let is_node = |entity: &Entity| world.has::<Node>(*entity);
    let (mut orphans, mut bereaved) = (Vec::new(), Vec::new());
    for (entity, node) in world.read::<(Entity, &Node)>().iter() {
        orphans.extend(node.parent.filter(|parent| !is_node(parent)).map(|_| entity));
        if !node.children.iter().all(is_node) {
            bereaved.push((entity, node.children.iter().copied().filter(is_node).collect()));
        }
    }
    let connections =
        world.singleton::<Signals<Entity>>().into_iter().flat_map(Signals::connections);
    let dead: Vec<_> = connections
        .flat_map(|made| [made.from, made.to])
        .filter(|&end| !world.contains(end))
        .collect();
    dead.into_iter().for_each(|end| despawn(world, end));
    for (entity, children) in bereaved {
        if let Some(node) = world.get_mut::<Node>(entity) {
            node.children = children;
        }
    }
    state(world).doomed.extend(orphans);
}
