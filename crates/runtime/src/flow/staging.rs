//! Keeps the presentation in step with the scenes of the world that it shows.
//!
//! A tick cannot reach the presentation, and a rewind or a loaded save changes scenes without one.
//! So each frame compares the scenes that the worlds hold with those whose nodes it has.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_resources::{Ref, Resources};
use windback_scene::{Anchor, Node, Prefabs, Simulation, Tree};

use super::parking::Parking;
use super::scenes::{self, Placed};
use super::{Flow, Frame, Keep, Patience};
use crate::Game;
use crate::game::{Stages, Worlds};

/// The scenes that have been shown, and are still in their worlds.
#[derive(Default)]
pub(crate) struct Staging {
    scenes: Vec<Staged>,
    /// The scopes that nodes of the presentation use, which the shown world may not see.
    lingering: Resources,
    parking: Parking,
}

struct Staged {
    world: Arc<str>,
    /// As it was last seen.
    placed: Placed,
    is_worlds_own: bool,
    /// The scene's nodes of both worlds.
    nodes: Vec<Entity>,
    /// The roots that are switched off because another world is shown.
    hidden: Vec<Entity>,
    /// The simulated nodes that were destroyed before it was staged, if that left any of its
    /// presentation nodes unspawned. A rewind can bring them back.
    awaited: Vec<Entity>,
}

impl Staged {
    fn is(&self, world: &str, placed: &Placed) -> bool {
        *self.world == *world
            && (self.placed.serial, self.placed.path()) == (placed.serial, placed.path())
    }

    fn is_in(&self, worlds: &Worlds) -> bool {
        let flow = worlds.get(&self.world).and_then(World::singleton::<Flow>);
        flow.is_some_and(|flow| flow.scenes.iter().any(|placed| self.is(&self.world, placed)))
    }

    fn is_behind(&self, placed: &Placed, simulation: &World) -> bool {
        !self.placed.is_same(placed) || self.awaited.iter().any(|&node| simulation.contains(node))
    }

    fn note_awaited(&mut self, presentation: &World) {
        self.awaited.clear();
        if let Some(simulation) = presentation.singleton::<Simulation>()
            && self.nodes.contains(&Entity::NONE)
        {
            let is_gone = |&node: &Entity| node != Entity::NONE && !simulation.contains(node);
            self.awaited.extend(self.placed.nodes.iter().copied().filter(is_gone));
        }
    }

    fn hide(&mut self, presentation: &mut World) {
        for &node in &self.nodes {
            if presentation
                .get::<Node>(node)
                .is_some_and(|it| it.parent().is_none() && it.is_enabled())
            {
                _ = presentation.set_active(node, false);
                self.hidden.push(node);
            }
        }
    }

    fn unhide(&mut self, presentation: &mut World) {
        self.hidden.drain(..).for_each(|node| _ = presentation.set_active(node, true));
    }
}

impl Game {
    pub(crate) fn follow_flow(&mut self, patience: Patience) {
        let (time_scale, progress) = (self.time_scale(), self.loads.progress());
        let Self { worlds, presentation, stages, staging, .. } = self;
        staging.parking.follow(presentation, worlds);
        let shown = &worlds.shown().world;
        let Some((flow, resources)) = shown.singleton::<Flow>().zip(shown.singleton::<Resources>())
        else {
            return;
        };
        let own = presentation.remove_singleton::<Flow>();
        let requests = own.as_ref().map(|own| own.requests.clone()).unwrap_or_default();
        let frame = Some(Frame { progress, patience, reloads: self.hot_reload.count });
        presentation.insert_singleton(Flow { requests, time_scale, frame, ..flow.clone() });
        let (resources, prefabs) = (resources.clone(), shown.singleton::<Prefabs>().cloned());
        let earlier = presentation.insert_singleton(resources.over(&staging.lingering));

        let is_current = |placed: &Placed| {
            staging
                .scenes
                .iter()
                .any(|it| it.is(&flow.name, placed) && !it.is_behind(placed, shown))
        };
        let ended: Vec<_> = staging.scenes.iter().map(|it| !it.is_in(worlds)).collect();
        let is_same_world = own.is_some_and(|own| own.name == flow.name);
        if !(is_same_world && flow.scenes.iter().all(is_current)) || ended.contains(&true) {
            let (name, scenes) = (flow.name.clone(), flow.scenes.clone());
            let elsewhere = staging.parking.elsewhere(worlds);
            worlds.lend(presentation, 1.0, |presentation| {
                staging.strike(presentation, stages, &name, ended, &elsewhere);
                scenes.into_iter().enumerate().for_each(|(index, placed)| {
                    staging.set(presentation, &name, placed, index == 0);
                });
                stages.settle(presentation);
                let named = Prefabs::named_in(presentation);
                staging.lingering =
                    earlier.unwrap_or_default().narrowed(named.iter().map(Ref::name));
                presentation.insert_singleton(resources.over(&staging.lingering));
                if let Some(own) = presentation.singleton_mut::<Prefabs>() {
                    own.retain(&named);
                    own.extend(&prefabs.unwrap_or_default());
                }
            });
            staging.parking.follow(presentation, worlds);
        }
    }
}

impl Staging {
    /// Destroys the nodes of the scenes that have `ended`, and hides those of worlds that are not shown.
    fn strike(
        &mut self,
        presentation: &mut World,
        stages: &mut Stages,
        shown: &str,
        ended: Vec<bool>,
        elsewhere: &HashMap<Entity, bool>,
    ) {
        let mut ended = ended.into_iter();
        for mut staged in
            self.scenes.extract_if(.., |_| ended.next() == Some(true)).collect::<Vec<_>>()
        {
            staged.unhide(presentation);
            if *staged.world != *shown {
                scenes::destroy(presentation, stages, &staged.nodes, |world, it| {
                    world.has::<Keep>(it) || elsewhere.get(&it) == Some(&true)
                });
            } else if staged.is_worlds_own {
                // Effects and whatever else code has spawned go with the scene.
                let others = self.nodes();
                scenes::clear(presentation, stages, |world, it| {
                    others.contains(&it) || elsewhere.contains_key(&it) || lasts(world, it)
                });
            } else {
                scenes::destroy(presentation, stages, &staged.nodes, lasts);
            }
        }
        for staged in &mut self.scenes {
            match *staged.world == *shown {
                true => staged.unhide(presentation),
                false => staged.hide(presentation),
            }
        }
    }

    /// Spawns the presentation nodes of a scene of the shown world, or brings them up to date.
    fn set(
        &mut self,
        presentation: &mut World,
        world: &Arc<str>,
        placed: Placed,
        is_worlds_own: bool,
    ) {
        if let Some(staged) = self.scenes.iter_mut().find(|it| it.is(world, &placed)) {
            if let Some((old, new)) = staged.placed.loaded.as_ref().zip(placed.loaded.as_ref())
                && (presentation.singleton::<Simulation>())
                    .is_some_and(|simulation| staged.is_behind(&placed, simulation))
            {
                staged.nodes = new.scene.revise_presented(
                    presentation,
                    &placed.nodes,
                    &old.scene,
                    &staged.nodes,
                );
            }
            staged.placed = placed;
            staged.note_awaited(presentation);
            return;
        }
        let others = self.nodes();
        let stand_in = |world: &World, id: &str| {
            let is_kept = |node| {
                std::iter::once(node).chain(world.ancestors(node)).any(|it| lasts(world, it))
            };
            world.find_id(id).filter(|&node| !others.contains(&node) && is_kept(node))
        };
        let nodes = placed.loaded.as_ref().map(|loaded| {
            let count = placed.nodes.iter().filter(|&&node| node == Entity::NONE).count();
            scenes::order_free_ids(presentation, if placed.serial > 1 { count } else { 0 });
            loaded.scene.spawn_presented(presentation, &placed.nodes, &stand_in)
        });
        let (world, nodes) = (world.clone(), nodes.unwrap_or_default());
        let (hidden, awaited) = Default::default();
        let mut staged = Staged { world, placed, is_worlds_own, nodes, hidden, awaited };
        staged.note_awaited(presentation);
        self.scenes.push(staged);
    }

    fn nodes(&self) -> HashSet<Entity> {
        self.scenes.iter().flat_map(|staged| &staged.nodes).copied().collect()
    }
}

/// Whether a node of the presentation is kept, or hangs from a simulated one that is.
fn lasts(presentation: &World, node: Entity) -> bool {
    let anchor = presentation.get::<Anchor>(node).zip(presentation.singleton::<Simulation>());
    presentation.has::<Keep>(node)
        || anchor.is_some_and(|(anchor, simulation)| scenes::is_kept(simulation, anchor.entity()))
}
