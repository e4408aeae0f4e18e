//! Switches off the presentation nodes whose simulated parents are away.
//!
//! An [`Anchor`] names an entity and no world, so it is taken off while another world is shown. A
//! scene's node also waits here while its parent is destroyed, which a rewind or a load can undo.

use std::collections::HashMap;
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_scene::{Anchor, Node, Tree};

use super::Keep;
use super::scenes::is_kept;
use crate::game::Worlds;

#[derive(Default)]
pub(super) struct Parking {
    /// The world that the presentation's anchors lead into.
    world: Option<Arc<str>>,
    parked: Vec<Parked>,
}

struct Parked {
    node: Entity,
    anchor: Anchor,
    world: Arc<str>,
    was_enabled: bool,
}

impl Parking {
    /// Leaves the presentation with just the anchors that mean something in the shown world.
    pub(super) fn follow(&mut self, presentation: &mut World, worlds: &Worlds) {
        let shown = worlds.shown();
        if let Some(earlier) = self.world.replace(shown.name.clone()).filter(|it| *it != shown.name)
        {
            self.park(presentation, &earlier, |_, _, _| true);
        }
        let is_orphan = |presentation: &World, node: Entity, anchor: &Anchor| {
            !shown.world.contains(anchor.entity())
                && presentation.get(node).and_then(Node::id).is_some()
                && !presentation.has::<Keep>(node)
        };
        self.parked.retain(|&Parked { node, anchor, ref world, was_enabled }| {
            let is_closed = worlds.get(world).is_none();
            // A hot reload, a load or the game's code may have hung it elsewhere.
            let is_moved = presentation.has::<Anchor>(node) || presentation.parent(node).is_some();
            if !presentation.contains(node) {
                return false;
            } else if is_moved || (is_closed && presentation.has::<Keep>(node)) {
                // It has no more use for its anchor.
            } else if is_closed {
                _ = presentation.destroy(node);
                return false;
            } else if *world == shown.name && !is_orphan(presentation, node, &anchor) {
                _ = presentation.insert(node, anchor);
            } else {
                return true;
            }
            _ = presentation.set_active(node, was_enabled);
            false
        });
        self.park(presentation, &shown.name, is_orphan);
    }

    /// The nodes that wait for another world to be shown, each with whether its parent is kept.
    pub(super) fn elsewhere(&self, worlds: &Worlds) -> HashMap<Entity, bool> {
        let away = self.parked.iter().filter(|it| it.world != worlds.shown().name);
        let lasts = |it: &Parked| Some(is_kept(worlds.get(&it.world)?, it.anchor.entity()));
        away.map(|it| (it.node, lasts(it) == Some(true))).collect()
    }

    fn park(
        &mut self,
        presentation: &mut World,
        world: &Arc<str>,
        is_due: impl Fn(&World, Entity, &Anchor) -> bool,
    ) {
        let anchored = presentation.read::<(Entity, &Anchor)>();
        let due = anchored.iter().filter(|&(node, anchor)| is_due(presentation, node, anchor));
        for (node, anchor) in due.map(|(node, &anchor)| (node, anchor)).collect::<Vec<_>>() {
            let was_enabled = presentation.get(node).is_none_or(Node::is_enabled);
            presentation.remove::<Anchor>(node);
            _ = presentation.set_active(node, false);
            self.parked.push(Parked { node, anchor, world: world.clone(), was_enabled });
        }
    }
}
