//! What the [`Order2d`]s of a node and its ancestors come to.

use super::Order2d;
use crate::ecs::{Entity, World};
use crate::scene::{Anchor, Node, Simulation, Tree};

/// A node's place in the order of drawing, but for its Y and its place in the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stacking {
    pub(super) layer: i16,
    pub(super) z: i16,
    /// Its z among the parts of its figure.
    pub(super) inner_z: i16,
    /// The node whose Y it is sorted by, and what is added to that.
    pub(super) figure: Option<(Entity, f32)>,
}

impl Stacking {
    pub(super) fn of(world: &World, node: Entity) -> Self {
        let mut line = vec![node];
        line.extend(world.ancestors(node));
        let top = Self::above(world, line[line.len() - 1]);
        line.into_iter().rev().fold(top, |above, node| above.below(node, world.get(node)))
    }

    /// What a root inherits: nothing, unless it hangs from a node of the simulation.
    pub(super) fn above(world: &World, root: Entity) -> Self {
        let hung = world.get::<Anchor>(root).and_then(|it| Some((it, world.singleton()?)));
        hung.map_or_else(Self::default, |(anchor, simulation): (_, &Simulation)| {
            Self::of(simulation, anchor.entity())
        })
    }

    /// That of a child.
    #[inline]
    pub(super) fn below(self, child: Entity, order: Option<&Order2d>) -> Self {
        let Some(order) = order else { return self };
        let above = order.layer.map_or(self, |layer| Self { layer, ..Self::default() });
        if order.y_sort {
            let figure = Some((child, order.y_offset));
            Self { z: above.z.saturating_add(order.z), inner_z: 0, figure, ..above }
        } else if above.figure.is_some() {
            Self { inner_z: above.inner_z.saturating_add(order.z), ..above }
        } else {
            Self { z: above.z.saturating_add(order.z), ..above }
        }
    }

    /// Keeps a figure's parts together among others that stand at the same Y.
    #[inline]
    pub(super) fn tie_break(self) -> (Option<Entity>, i16) {
        (self.figure.map(|(node, _)| node), self.inner_z)
    }
}

/// Entities outside the tree come after every root, by their indices.
#[inline]
pub(super) fn root_rank(root: Entity, node: Option<&Node>) -> u64 {
    node.and_then(Node::root_rank).unwrap_or(1 << 63 | u64::from(root.index()))
}
