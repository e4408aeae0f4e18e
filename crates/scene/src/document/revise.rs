//! Changes live nodes by the difference between two blueprints.

use std::collections::{BTreeMap, HashMap, HashSet};

use windback_ecs::{Entity, World};
use windback_math::Transform;
use windback_reflect::equal;
use windback_signals::Signals;

use super::merge::merge;
use super::{Blueprint, Half, NodeEntry, Part};
use crate::simulation::home;
use crate::state::{lazy, state};
use crate::tree::edit;
use crate::{Anchor, Node, Role, Transforms, Tree};

/// A blueprint, with an entity for each of its nodes. One that was never made is [`Entity::NONE`].
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub(crate) blueprint: &'a Blueprint,
    pub(crate) entities: &'a [Entity],
}

type Wire<'a> = (Entity, &'a str, Entity, &'a str);

impl<'a> Version<'a> {
    fn parent(self, node: &NodeEntry) -> Option<Entity> {
        node.parent.map(|parent| self.entities[parent])
    }

    fn linked(self, part: &Part) -> Part {
        part.relinked(&self.blueprint.types, &|index| self.entities[index])
    }

    fn wires(self, half: Half) -> impl Iterator<Item = Wire<'a>> {
        let all = self.blueprint.connections.iter();
        all.filter(move |made| half.has(&self.blueprint.nodes[made.from])).map(move |made| {
            (self.entities[made.from], &*made.signal, self.entities[made.to], &*made.handler)
        })
    }

    /// The living nodes under each parent, in the order of the file.
    fn families(self, world: &World, half: Half) -> BTreeMap<Option<Entity>, Vec<Entity>> {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for (node, entity) in self.blueprint.spawned(half, self.entities) {
            let parent = node.parent.filter(|&parent| half.has(&self.blueprint.nodes[parent]));
            let parent = parent.map(|parent| self.entities[parent]);
            if world.contains(entity) && world.parent(entity) == parent {
                families.entry(parent).or_default().push(entity);
            }
        }
        families
    }

    /// Puts a root where the file has it: below a node of its own world, or anchored in the other.
    fn hang(self, world: &mut World, half: Half, node: &NodeEntry, entity: Entity) {
        let Some(index) = node.parent else { return };
        if half.has(&self.blueprint.nodes[index]) {
            // The game may have destroyed the parent, or moved it below this node.
            _ = world.set_parent(entity, Some(self.entities[index]));
        } else {
            _ = world.insert(entity, Anchor::new(self.entities[index]));
        }
    }

    /// Adds, changes and removes a node's parts or, with [`Entity::NONE`], the singletons. Returns
    /// whether it added an aspect.
    pub(crate) fn revise_parts(
        self,
        old: Version<'_>,
        world: &mut World,
        entity: Entity,
        [before, after]: [&[Part]; 2],
    ) -> bool {
        let types = &self.blueprint.types.registered;
        let twin = |part: &Part, among: &[Part]| {
            among.iter().find(|other| other.registered == part.registered).cloned()
        };
        for part in before.iter().rev().filter(|part| twin(part, after).is_none()) {
            let registered = &types[part.registered];
            match (&registered.hooks, registered.role) {
                (Some(_), _) => state(world).leaving.push((entity, registered.access.stored.id())),
                (None, Role::Singleton) => (registered.access.remove_singleton)(world),
                _ if part.value.downcast_ref::<Transform>().is_some() => {
                    _ = world.teleport(entity, Transform::IDENTITY);
                }
                _ => (registered.access.remove)(world, entity),
            }
        }
        let mut added_aspect = false;
        for part in after {
            let (registered, new) = (&types[part.registered], self.linked(part).value);
            let is_singleton = registered.role == Role::Singleton;
            let is_there = match is_singleton {
                true => (registered.access.singleton)(world).is_some(),
                false => (registered.get)(world, entity).is_some(),
            };
            let old = match twin(part, before) {
                Some(was) => old.linked(&was).value,
                // What code or a default put there stands for the old file's.
                None if is_there => registered.info.initial().into(),
                None => {
                    (registered.insert)(world, entity, &*new);
                    added_aspect |= registered.role == Role::Aspect;
                    continue;
                }
            };
            if equal(&*old, &*new) {
                continue;
            } else if !is_singleton {
                let live = (registered.access.get_mut)(world, entity);
                live.into_iter().for_each(|live| merge(live, &*old, &*new));
            } else if let Some(mut live) =
                (registered.access.singleton)(world).map(registered.clone)
            {
                merge(&mut *live, &*old, &*new);
                (registered.insert)(world, entity, &*live);
            }
            if let Some(&place) = new.downcast_ref::<Transform>().and(world.get(entity)) {
                _ = world.teleport(entity, place);
            }
        }
        added_aspect
    }
}

impl Blueprint {
    /// Makes those of one half's nodes that have no entity yet, but for any below a node that the game
    /// has destroyed. Returns their places; their aspects are not attached.
    pub(crate) fn fill(
        &self,
        world: &mut World,
        half: Half,
        entities: &mut [Entity],
        ids: bool,
    ) -> Vec<usize> {
        let is_wanted =
            |index: usize| half.has(&self.nodes[index]) && entities[index] == Entity::NONE;
        let has_footing = |index: usize| {
            let mut line = std::iter::successors(Some(index), |&at| self.nodes[at].parent);
            let above = line.find(|&at| !is_wanted(at)).map(|at| entities[at]);
            above.is_none_or(|above| home(world, above).contains(above))
        };
        let fresh: Vec<_> =
            (0..self.nodes.len()).filter(|&index| is_wanted(index) && has_footing(index)).collect();
        for &index in &fresh {
            let NodeEntry { id, name, active, .. } = &self.nodes[index];
            entities[index] = edit::spawn(world, ids.then(|| id.clone()), name.clone(), *active);
            edit::link(world, entities[index], None);
        }
        let version = Version { blueprint: self, entities };
        for (node, entity) in fresh.iter().map(|&index| (&self.nodes[index], entities[index])) {
            version.hang(world, half, node, entity);
            edit::refresh_activity(world, entity);
            node.parts.iter().for_each(|part| self.insert(part, world, entity, entities));
        }
        let made: HashSet<_> = fresh.iter().map(|&index| entities[index]).collect();
        let wires = version.wires(half).filter(|it| made.contains(&it.0) || made.contains(&it.2));
        wires.for_each(|wire| connect(world, wire));
        fresh
    }

    /// Gives the nodes of one half, which were made from `old`, what differs in this blueprint.
    /// `entities` comes with the other half's, and leaves with both.
    ///
    /// Nodes are matched by id. `roots` are the places of a prefab's root in `old` and here: those
    /// match whatever their ids, and code has placed the node, so that is left to the caller.
    pub(crate) fn revise(
        &self,
        old: Version<'_>,
        world: &mut World,
        half: Half,
        entities: &mut [Entity],
        roots: Option<[usize; 2]>,
    ) {
        let was_root = |index: usize| roots.is_some_and(|[root, _]| root == index);
        let earlier = old.blueprint.nodes.iter().enumerate();
        let earlier = earlier.filter(|&(index, node)| half.has(node) && !was_root(index));
        let mut earlier: HashMap<_, _> = earlier.map(|(index, node)| (&*node.id, index)).collect();
        let mut pairs = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| half.has(node)) {
            let root = roots.filter(|&[_, root]| root == index).map(|[root, _]| root);
            let twin = root.or_else(|| earlier.remove(&*node.id));
            entities[index] = twin.map_or(Entity::NONE, |twin| old.entities[twin]);
            pairs
                .extend(twin.filter(|_| world.contains(entities[index])).map(|twin| (twin, index)));
        }
        let old_families = old.families(world, half);
        let mut scripted = self.fill(world, half, entities, roots.is_none());
        let new = Version { blueprint: self, entities };

        let moved = pairs.iter().map(|&(twin, index)| (&old.blueprint.nodes[twin], index));
        let moved = moved.filter(|&(was, index)| old.parent(was) != new.parent(&self.nodes[index]));
        let moved: Vec<_> = moved.map(|(_, index)| (&self.nodes[index], entities[index])).collect();
        for &(_, entity) in &moved {
            world.remove::<Anchor>(entity);
            _ = world.set_parent(entity, None);
        }
        moved.iter().for_each(|&(node, entity)| new.hang(world, half, node, entity));

        for (twin, index) in pairs {
            let (was, node, entity) =
                (&old.blueprint.nodes[twin], &self.nodes[index], entities[index]);
            if was.name != node.name {
                _ = world.rename(entity, &node.name);
            }
            if was.active != node.active {
                _ = world.set_active(entity, node.active);
            }
            let parts = [was, node].map(|node| {
                let is_placing = |part: &&Part| part.value.downcast_ref::<Transform>().is_some();
                let parts = node.parts.iter().filter(|part| !(was_root(twin) && is_placing(part)));
                parts.cloned().collect::<Vec<_>>()
            });
            if new.revise_parts(old, world, entity, [&parts[0], &parts[1]]) {
                scripted.push(index);
            }
        }
        for (parent, order) in new.families(world, half) {
            if old_families.get(&parent) != Some(&order) {
                put_in_order(world, parent, &order);
            }
        }

        let [before, after] = [old, new].map(|it| it.wires(half).collect::<HashSet<_>>());
        for (from, signal, to, handler) in old.wires(half).filter(|wire| !after.contains(wire)) {
            lazy::<Signals<Entity>>(world).disconnect(from, signal, to, handler);
        }
        new.wires(half).filter(|wire| !before.contains(wire)).for_each(|wire| connect(world, wire));

        let mut gone: Vec<_> = earlier.into_values().collect();
        gone.sort_unstable();
        gone.into_iter().for_each(|twin| _ = world.destroy(old.entities[twin]));
        scripted.into_iter().for_each(|index| self.types.attach_all(world, entities[index]));
    }
}

fn connect(world: &mut World, (from, signal, to, handler): Wire<'_>) {
    if world.contains(from) && world.contains(to) {
        lazy::<Signals<Entity>>(world).connect(from, signal, to, handler);
    }
}

/// Sorts some siblings among the places that they have, and leaves the others where they are.
fn put_in_order(world: &mut World, parent: Option<Entity>, order: &[Entity]) {
    let (chosen, mut next) = (order.iter().collect::<HashSet<_>>(), order.iter());
    let mut siblings = parent.map_or_else(|| world.roots(), |it| world.children(it).to_vec());
    for sibling in siblings.iter_mut().filter(|sibling| chosen.contains(&**sibling)) {
        *sibling = next.next().copied().unwrap_or(*sibling);
    }
    match parent {
        Some(parent) => world
            .get_mut(parent)
            .into_iter()
            .for_each(|it: &mut Node| it.children = siblings[..].into()),
        None if siblings == world.roots() => {}
        None => siblings.into_iter().for_each(|root| edit::link(world, root, None)),
    }
}
