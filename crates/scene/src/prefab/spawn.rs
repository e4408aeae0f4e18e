//! Spawns a prefab from code.

use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_ids::Ref;
use windback_math::Transform;
use windback_reflect::nearest;

use super::{Instance, Prefab, Prefabs};
use crate::document::Half;
use crate::state::state;
use crate::{Node, SceneError, Simulation, Tree};

pub(crate) fn spawn(
    world: &mut World,
    reference: &Ref<Prefab>,
    parent: Option<Entity>,
    place: Transform,
) -> Result<Entity, SceneError> {
    parent.map(|parent| Node::of(world, parent)).transpose()?;
    let prefab = find(world, reference)?;
    let (blueprint, root) = (&prefab.blueprint, prefab.root);
    let half =
        if world.singleton::<Simulation>().is_some() { Half::Both } else { Half::Simulation };
    if !half.has(&blueprint.nodes[root]) {
        return Err(SceneError::Prefab(format!(
            "the root of {reference} is a presentation node; spawn it in update, or put it below a \
             root that is simulated"
        )));
    }
    let attaching = &state(world).attaching;
    if let Some(start) = attaching.iter().position(|outer| outer == reference) {
        let chain: Vec<_> = attaching[start..].iter().map(Ref::name).collect();
        return Err(SceneError::Prefab(format!(
            "a prefab cannot spawn itself while it is being attached: {} -> {reference}",
            chain.join(" -> ")
        )));
    }

    let mut entities = vec![Entity::NONE; blueprint.nodes.len()];
    blueprint.build(world, half, &mut entities, false);
    let root = entities[root];
    if parent.is_some() {
        world.set_parent(root, parent)?;
    }
    world.get_mut(root).into_iter().for_each(|local: &mut Transform| *local = place * *local);
    let below = blueprint.spawned(half, &entities).filter(|&(_, node)| node != root);
    let nodes = below.map(|(entry, node)| (entry.id.to_string(), node)).collect();
    _ = world.insert(root, Instance { prefab: prefab.reference.clone(), nodes });

    state(world).attaching.push(reference.clone());
    blueprint.attach(world, half, &entities);
    state(world).attaching.pop();
    Ok(root)
}

fn find(world: &World, reference: &Ref<Prefab>) -> Result<Arc<Prefab>, SceneError> {
    let loaded =
        world.singleton::<Prefabs>().or_else(|| world.singleton::<Simulation>()?.singleton());
    loaded.and_then(|loaded| loaded.get(reference)).cloned().ok_or_else(|| {
        let paths = loaded.into_iter().flat_map(|loaded| loaded.0.keys()).map(Ref::name);
        SceneError::Prefab(match (reference.name(), nearest(reference.name(), paths)) {
            ("", _) => "no prefab is named; give the field the path of a scene file".into(),
            (path, Some(near)) => format!("the prefab {path:?} is not loaded; did you mean {near:?}?"),
            (path, None) => format!(
                "the prefab {path:?} is not loaded; name it in a field of the scene, or register it \
                 with App::prefab"
            ),
        })
    })
}
