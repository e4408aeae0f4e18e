//! Finds each node's place in the order of drawing, in those trees alone that have changed.

use std::collections::BTreeMap;

use super::mirror::disturbed;
use crate::ecs::{ChangeTick, Changed, Entity, Or, With, World};
use crate::scene::{Anchor, Node};
use crate::sprites::Order2d;
use crate::sprites::stacking::{Stacking, root_rank};

/// The rank of a node's root, and how many nodes of that tree come before it.
pub(super) type TreePlace = (u64, u32);

#[derive(Default)]
pub(super) struct Ranks {
    /// Those of the trees that must be gone through again. One may come twice.
    roots: Vec<Entity>,
    /// What each root that hangs from the simulation inherited, when that was last looked at.
    hung: BTreeMap<Entity, Stacking>,
}

impl Ranks {
    /// Has the tree of an entity gone through in the next update.
    pub(super) fn note(&mut self, world: &World, entity: Entity) {
        let nodes = world.read::<&Node>();
        let root = std::iter::successors(Some(entity), |&it| nodes.get(it)?.parent()).last();
        let root = root.filter(|&root| self.roots.last() != Some(&root) && world.contains(root));
        self.roots.extend(root);
    }

    pub(super) fn update(
        &mut self,
        world: &World,
        since: ChangeTick,
        mut visit: impl FnMut(Entity, Stacking, TreePlace),
    ) {
        let changed = world.read_filtered::<Entity, Or<(Changed<Node>, Changed<Order2d>)>>();
        (changed.since(since).iter())
            .chain(disturbed::<Order2d>(world, since))
            .chain(world.rewound_since::<Node>(since))
            .for_each(|entity| self.note(world, entity));

        let hung = world.read_filtered::<Entity, With<Anchor>>().iter();
        let hung: BTreeMap<_, _> = hung.map(|root| (root, Stacking::above(world, root))).collect();
        let old = std::mem::replace(&mut self.hung, hung);
        let either = old.keys().chain(self.hung.keys());
        self.roots.extend(either.filter(|root| old.get(root) != self.hung.get(root)));

        self.roots.sort_unstable();
        self.roots.dedup();
        let (nodes, mut ahead) = (world.read::<(Option<&Node>, Option<&Order2d>)>(), Vec::new());
        for root in std::mem::take(&mut self.roots) {
            let node = world.get::<Node>(root);
            if node.is_some_and(|it| it.parent().is_some()) {
                continue;
            }
            let (rank, mut count) = (root_rank(root, node), 0);
            ahead.push((root, self.hung.get(&root).copied().unwrap_or_default()));
            while let Some((entity, above)) = ahead.pop() {
                let Some((node, order)) = nodes.get(entity) else { continue };
                let own = above.below(entity, order);
                visit(entity, own, (rank, count));
                count += 1;
                ahead
                    .extend(node.map_or(&[][..], Node::children).iter().rev().map(|&it| (it, own)));
            }
        }
    }
}
