//! The questions, put to one world's index or to both.

use std::cmp::Ordering;
use std::sync::Arc;

use windback_spatial::{Convex, Solid, SolidHit};

use super::index::Index;
use crate::ecs::Entity;
use crate::math::{Ray, Vec3};

/// Where a query meets a node, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodeHit {
    /// Which node.
    pub node: Entity,
    /// How far it is, or zero if the query starts in it. For a cast, in lengths of its direction.
    pub distance: f32,
    /// On its surface, or in it if the query starts there.
    pub point: Vec3,
    /// Of length one, from the node toward the query. It may be zero if the query starts in it.
    pub normal: Vec3,
}

impl NodeHit {
    fn new(SolidHit { key, distance, point, normal, .. }: SolidHit<Entity>) -> Self {
        Self { node: key, distance, point, normal }
    }

    fn order(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then(self.node.cmp(&other.node))
    }
}

/// The nodes that had bounds when this was asked for. It borrows nothing, so the world may be
/// written meanwhile, and threads may share it. Drop it soon: while it lives, catching up means
/// copying the octree.
///
/// A query passes by the nodes that its `filter` refuses. That is called in no fixed order, and
/// not for every node. A `reach` may be infinite. Ties go to the lower entity.
#[derive(Clone, Debug)]
pub struct Spatial {
    pub(super) own: Arc<Index>,
    pub(super) simulation: Option<Arc<Index>>,
}

impl Spatial {
    fn indices(&self) -> impl Iterator<Item = &Arc<Index>> {
        self.simulation.iter().chain([&self.own])
    }

    /// The first node that a ray hits.
    pub fn cast_ray(
        &self,
        ray: Ray,
        reach: f32,
        mut filter: impl FnMut(Entity) -> bool,
    ) -> Option<NodeHit> {
        first(self.indices().filter_map(|it| it.solids.cast_ray(ray, reach, &mut filter)))
    }

    /// Where a ray first hits each node, nearest first.
    pub fn cast_ray_all(
        &self,
        ray: Ray,
        reach: f32,
        mut filter: impl FnMut(Entity) -> bool,
    ) -> Vec<NodeHit> {
        sorted(self.indices().flat_map(|it| it.solids.cast_ray_all(ray, reach, &mut filter)))
    }

    /// The first node that a shape touches as it moves along `direction` without turning.
    pub fn cast_shape(
        &self,
        shape: impl Into<Convex>,
        direction: Vec3,
        reach: f32,
        mut filter: impl FnMut(Entity) -> bool,
    ) -> Option<NodeHit> {
        let shape = shape.into();
        first(
            self.indices()
                .filter_map(|it| it.solids.cast_shape(shape, direction, reach, &mut filter)),
        )
    }

    /// The nodes that share a point with a shape, in order.
    pub fn overlapping(
        &self,
        shape: impl Into<Convex>,
        mut filter: impl FnMut(Entity) -> bool,
    ) -> Vec<Entity> {
        let shape = shape.into();
        let mut nodes: Vec<_> =
            self.indices().flat_map(|it| it.solids.overlapping(shape, &mut filter)).collect();
        nodes.sort_unstable();
        nodes
    }

    /// The nearest node, and its nearest point.
    pub fn nearest(
        &self,
        point: Vec3,
        reach: f32,
        filter: impl FnMut(Entity) -> bool,
    ) -> Option<NodeHit> {
        self.nearest_many(point, 1, reach, filter).pop()
    }

    /// The `count` nearest nodes, nearest first.
    pub fn nearest_many(
        &self,
        point: Vec3,
        count: usize,
        reach: f32,
        mut filter: impl FnMut(Entity) -> bool,
    ) -> Vec<NodeHit> {
        let mut hits = sorted(
            self.indices().flat_map(|it| it.solids.nearest(point, count, reach, &mut filter)),
        );
        hits.truncate(count);
        hits
    }

    /// The point of one node that is nearest to another point.
    pub fn closest_point(&self, node: Entity, point: Vec3) -> Option<NodeHit> {
        first(self.indices().filter_map(|it| it.solids.closest_point(it.item(node)?, point)))
    }

    /// What the queries take a node to be, with its pose and bounds.
    pub fn solid(&self, node: Entity) -> Option<&Solid> {
        self.indices().find_map(|it| it.solids.get(it.item(node)?))
    }
}

fn first(hits: impl Iterator<Item = SolidHit<Entity>>) -> Option<NodeHit> {
    hits.map(NodeHit::new).min_by(NodeHit::order)
}

fn sorted(hits: impl Iterator<Item = SolidHit<Entity>>) -> Vec<NodeHit> {
    let mut hits: Vec<_> = hits.map(NodeHit::new).collect();
    hits.sort_unstable_by(NodeHit::order);
    hits
}
