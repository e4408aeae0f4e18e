//! Keeps the presentation nodes of the prefabs that the simulation has spawned.
//!
//! A tick cannot reach the presentation, and a rewind does not run ticks, so each frame compares
//! the instances that there are with those that it has shown.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use windback_ecs::{Entity, World};

use super::{Instance, Prefab, Prefabs};
use crate::document::Half;
use crate::state::lazy;
use crate::{Anchor, Aspects, Simulation, Tree};

/// By the instance's root.
#[derive(Default)]
pub(crate) struct Shown(BTreeMap<Entity, Showing>);

struct Showing {
    /// After a rewind, the same root can be another instance.
    instance: Instance,
    prefab: Arc<Prefab>,
    tops: Vec<Top>,
}

/// A presentation node that hangs from a node of the simulation.
struct Top {
    node: Entity,
    anchor: Entity,
    /// Whether the anchor existed. If not, the node has been destroyed.
    is_held: bool,
}

pub(crate) fn show_instances(presentation: &mut World) {
    let (mut shown, mut gone) = (take(&mut lazy::<Shown>(presentation).0), Vec::new());
    let Some(simulation) = presentation.singleton::<Simulation>() else { return };
    let prefabs = simulation.singleton::<Prefabs>().cloned().unwrap_or_default();
    if shown.is_empty() && !prefabs.0.values().any(|prefab| prefab.has_presentation) {
        return;
    }
    shown.retain(|&root, showing| {
        let stands = simulation.get::<Instance>(root) == Some(&showing.instance)
            && prefabs
                .get(&showing.instance.prefab)
                .is_some_and(|it| Arc::ptr_eq(it, &showing.prefab))
            && showing.tops.iter().all(|top| simulation.contains(top.anchor) == top.is_held);
        if !stands {
            gone.extend(showing.tops.iter().map(|top| top.node));
        }
        stands
    });
    let unshown = |(root, instance): (Entity, &Instance)| {
        let prefab = prefabs.get(&instance.prefab)?;
        let is_new = prefab.has_presentation && !shown.contains_key(&root);
        is_new.then(|| (root, instance.clone(), prefab.clone()))
    };
    let new: Vec<_> = simulation.read::<(Entity, &Instance)>().iter().filter_map(unshown).collect();

    let changed = !(gone.is_empty() && new.is_empty());
    gone.into_iter().for_each(|top| _ = presentation.destroy(top));
    for (root, instance, prefab) in new {
        let tops = show(presentation, &prefab, instance.entities(root, &prefab));
        shown.insert(root, Showing { instance, prefab, tops });
    }
    lazy::<Shown>(presentation).0 = shown;
    if changed {
        presentation.settle();
    }
}

fn show(presentation: &mut World, prefab: &Prefab, mut entities: Vec<Entity>) -> Vec<Top> {
    let (blueprint, mut tops) = (&prefab.blueprint, Vec::new());
    blueprint.build(presentation, Half::Presentation, &mut entities, false);
    for (_, node) in blueprint.spawned(Half::Presentation, &entities) {
        let Some(anchor) = presentation.get::<Anchor>(node).map(|it| it.entity) else { continue };
        Anchor::follow(presentation, node);
        let is_held = Simulation::owning(presentation, anchor).is_some();
        if !is_held {
            _ = presentation.destroy(node);
        }
        tops.push(Top { node, anchor, is_held });
    }
    blueprint.attach(presentation, Half::Presentation, &entities);
    tops
}
