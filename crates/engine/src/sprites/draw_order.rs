//! The order of drawing, for one node at a time.

use std::cmp::Ordering;

use super::stacking::{Stacking, root_rank};
use crate::ecs::{Entity, World};
use crate::scene::{Simulation, Tree, WorldTransform};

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
