//! Keeps a world's prefabs, and what code has spawned from them, in step with its scenes.

use std::collections::BTreeSet;
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_ids::Ref;
use windback_math::Transform;
use windback_reflect::{Reflect, Scalar, View};

use super::{Instance, Prefab, Prefabs};
use crate::document::{Half, Version};
use crate::state::lazy;
use crate::{Transforms, Types};

/// Installs these prefabs, and gives each instance of an earlier version what has changed.
pub(crate) fn revise_instances(world: &mut World, prefabs: &[Arc<Prefab>], half: Half) {
    let install = |new: &Arc<Prefab>| {
        let installed = Arc::make_mut(&mut lazy::<Prefabs>(world).0);
        Some((installed.insert(new.reference.clone(), new.clone())?, new.clone()))
    };
    let changed: Vec<_> = prefabs.iter().filter_map(install).collect();
    // Listed first, since a hook that runs on the way may spawn the new version.
    let instances = world.read::<(Entity, &Instance)>().iter().filter_map(|(root, instance)| {
        let (old, new) = changed.iter().find(|(old, _)| old.reference == instance.prefab)?;
        Some((root, instance.entities(root, old), old, new))
    });
    for (root, before, old, new) in instances.collect::<Vec<_>>() {
        if !world.contains(root) || !half.has(&new.blueprint.nodes[new.root]) {
            continue;
        }
        let before = Version { blueprint: &old.blueprint, entities: &before };
        let mut entities = vec![Entity::NONE; new.blueprint.nodes.len()];
        new.blueprint.revise(before, world, half, &mut entities, Some([old.root, new.root]));
        let below = new.blueprint.spawned(half, &entities).filter(|&(_, node)| node != root);
        let nodes = below.map(|(entry, node)| (entry.id.to_string(), node)).collect();
        _ = world.insert(root, Instance { prefab: new.reference.clone(), nodes });

        // The root stands where code put it, times where the file has it.
        let [was, is] = [old, new].map(|prefab| {
            let parts = &prefab.blueprint.nodes[prefab.root].parts;
            parts
                .iter()
                .find_map(|it| it.value.downcast_ref().copied())
                .unwrap_or(Transform::IDENTITY)
        });
        if let Some(now) = world.get::<Transform>(root).filter(|_| was != is) {
            let moved = now.to_affine() * was.to_affine().inverse() * is.to_affine();
            let moved = Some(Transform::from_affine(&moved)).filter(Transform::is_finite);
            _ = moved.map(|moved| world.teleport(root, moved));
        }
    }
}

impl Prefabs {
    /// The resources and prefabs that a world's registered values name, directly or by way of a prefab.
    pub fn named_in(world: &World) -> BTreeSet<Ref<()>> {
        let (mut named, mut open) = (BTreeSet::new(), Vec::new());
        for registered in Types::of(world).iter() {
            (registered.each)(world, &mut |_, value| collect(value, &mut named, &mut open));
        }
        while let Some(name) = open.pop() {
            let prefab = world.singleton::<Self>().and_then(|all| all.get(&name.cast()));
            let nodes = prefab.iter().flat_map(|prefab| &prefab.blueprint.nodes);
            nodes
                .flat_map(|node| &node.parts)
                .for_each(|it| collect(&*it.value, &mut named, &mut open));
        }
        named
    }

    /// Adds those of `other`, in place of any of the same paths.
    pub fn extend(&mut self, other: &Self) {
        Arc::make_mut(&mut self.0)
            .extend(other.0.iter().map(|(name, it)| (name.clone(), it.clone())));
    }

    /// Forgets the prefabs that are not among `names`, so that their resources can be freed.
    pub fn retain(&mut self, names: &BTreeSet<Ref<()>>) {
        Arc::make_mut(&mut self.0).retain(|name, _| names.contains(&name.cast()));
    }
}

/// Adds the references in `value` to `named`, and to `new` those that were not there.
fn collect(value: &dyn Reflect, named: &mut BTreeSet<Ref<()>>, new: &mut Vec<Ref<()>>) {
    let mut visit = |part: &dyn Reflect| collect(part, named, new);
    match value.view() {
        View::Option(inner) => inner.into_iter().for_each(visit),
        View::List(list) => (0..).map_while(|index| list.item(index)).for_each(visit),
        View::Map(map) => map.entries().for_each(|(_, item)| visit(item)),
        View::Record(record) => (0..).map_while(|index| record.field(index)).for_each(visit),
        View::Scalar(Scalar::Resource(name)) => {
            new.extend(named.insert(name.clone()).then_some(name))
        }
        _ => {}
    }
}
