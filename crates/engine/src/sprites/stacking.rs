//! What the [`Order2d`]s of a node and its ancestors come to.

use std::cmp::Ordering;

use super::Order2d;
use crate::ecs::{Entity, World};
use crate::scene::{Anchor, Node, Simulation, Tree, WorldTransform};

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

/// Where a node comes in the order of 2D drawing. The greater lies on top.
#[derive(Clone, Debug)]
pub(crate) struct DrawOrder {
    stacking: Stacking,
    y: Option<f32>,
    is_presentation: bool,
    root: u64,
    /// Its place among its siblings, after that of each ancestor but the root.
    path: Vec<usize>,
}

impl DrawOrder {
    /// `node` is the presentation's, or else it lives in `simulation`.
    pub(crate) fn of(presentation: &World, simulation: &Simulation, node: Entity) -> Self {
        let is_presentation = presentation.contains(node);
        let world = if is_presentation { presentation } else { simulation };
        let stacking = Stacking::of(world, node);
        let y = stacking.figure.and_then(|(figure, offset)| {
            let own = presentation.get::<WorldTransform>(figure).map(|it| *it.affine());
            Some(
                own.or_else(|| Some(simulation.drawn(simulation.get(figure)?)))?.translation.y
                    + offset,
            )
        });
        let (mut top, mut path) = (node, Vec::new());
        while let Some(parent) = world.parent(top) {
            path.extend(world.children(parent).iter().position(|&child| child == top));
            top = parent;
        }
        path.reverse();
        Self { stacking, y, is_presentation, root: root_rank(top, world.get(top)), path }
    }

    pub(crate) fn layer(&self) -> i16 {
        self.stacking.layer
    }
}

/// Entities outside the tree come after every root, by their indices.
#[inline]
pub(super) fn root_rank(root: Entity, node: Option<&Node>) -> u64 {
    node.and_then(Node::root_rank).unwrap_or(1 << 63 | u64::from(root.index()))
}

impl Ord for DrawOrder {
    fn cmp(&self, other: &Self) -> Ordering {
        let coarse = |it: &Self| (it.stacking.layer, it.stacking.z, it.y.is_some());
        let fine = |it: &Self| (it.stacking.tie_break(), it.is_presentation, it.root);
        let [own_y, other_y] = [self, other].map(|it| it.y.unwrap_or(0.0) + 0.0);
        (coarse(self).cmp(&coarse(other)))
            .then(other_y.total_cmp(&own_y))
            .then_with(|| (fine(self), &self.path).cmp(&(fine(other), &other.path)))
    }
}

impl PartialOrd for DrawOrder {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for DrawOrder {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for DrawOrder {}
