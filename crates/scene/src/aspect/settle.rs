//! The end of a stage: what hooks and systems have asked for takes effect.

use std::mem::take;

use windback_ecs::{Entity, World};
use windback_signals::Signals;

use super::delivery::deliver;
use super::report;
use crate::state::{State, state};
use crate::tree::edit;
use crate::{Error, Tree, Types};

/// Hooks that go on asking for more, such as a `start` that spawns its own kind, are cut off here.
/// What is left waits for the next stage.
const MAX_ROUNDS: usize = 1000;

pub(super) fn settle(world: &mut World) {
    edit::repair(world);
    let types = Types::of(world);
    for _ in 0..MAX_ROUNDS {
        if is_settled(world) {
            return types.audit(world);
        }
        for node in take(&mut state(world).unsettled) {
            types.aspects_of(world, node).for_each(|hooks| (hooks.reconcile)(world, node));
        }
        deliver(world, &types);
        for (node, slot) in take(&mut state(world).leaving) {
            types.hooks_of(slot).into_iter().for_each(|hooks| (hooks.detach)(world, node));
        }
        for entity in take(&mut state(world).doomed) {
            destroy(world, &types, entity);
        }
        edit::repair(world);
    }
    let state = state(world);
    let culprit = state.unsettled.first().or(state.doomed.first()).copied().unwrap_or_default();
    let error = Error::msg(format_args!(
        "hooks are still starting and destroying nodes after {MAX_ROUNDS} rounds"
    ));
    report(world, culprit, "settling".into(), error);
}

fn is_settled(world: &World) -> bool {
    let is_idle =
        |it: &State| it.unsettled.is_empty() && it.leaving.is_empty() && it.doomed.is_empty();
    world.singleton().is_none_or(is_idle)
        && world
            .singleton::<Signals<Entity>>()
            .is_none_or(|signals| signals.pending().next().is_none())
}

/// Children are detached before their parents, and nothing is despawned until all are.
fn destroy(world: &mut World, types: &Types, root: Entity) {
    let family = |world: &World| {
        std::iter::once(root).chain(world.descendants(Some(root))).collect::<Vec<_>>()
    };
    let mut doomed = family(world);
    for _ in 0..MAX_ROUNDS {
        let mut has_run = false;
        for &node in doomed.iter().rev() {
            for hooks in types.aspects_of(world, node).rev() {
                (hooks.detach)(world, node);
                has_run = true;
            }
        }
        if !has_run {
            break;
        }
        // A detach hook may have moved nodes in or out, or added aspects.
        doomed = family(world);
    }
    edit::unlink(world, root);
    doomed.into_iter().rev().for_each(|node| edit::despawn(world, node));
}
