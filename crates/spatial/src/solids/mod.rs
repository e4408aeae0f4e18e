//! Shapes that move, in an octree, with exact answers.

mod convex;
mod gjk;
mod solid;

use windback_math::{Affine3A, Ray, Vec3};

pub use self::convex::Convex;
use self::gjk::Gap;
pub use self::solid::{LazyMesh, Solid};
use crate::{Hit, ItemId, Octree, OctreeError};

/// Where a query meets one of some [`Solids`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolidHit<K> {
    /// Which one.
    pub key: K,
    /// How far it is, or zero if the query starts in it. For a cast, in lengths of its direction.
    pub distance: f32,
    /// On its surface, or in it if the query starts there.
    pub point: Vec3,
    /// Of length one, from the solid toward the query. It may be zero if the query starts in it.
    pub normal: Vec3,
}

impl<K: Ord> SolidHit<K> {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.distance.total_cmp(&other.distance).then(self.key.cmp(&other.key))
    }
}

/// [`Solid`]s that can be moved and searched, each with a key such as an entity.
///
/// A query passes by the keys that its `filter` refuses, and finds nothing if it holds a NaN or a
/// negative size. A `reach` may be infinite. Ties go to the lower key, so if keys differ, answers
/// depend on what is here and not on how it came to be.
#[derive(Clone, Debug)]
pub struct Solids<K> {
    tree: Octree<K>,
    /// By the index of an item's id.
    solids: Vec<Option<Solid>>,
}

impl<K> Default for Solids<K> {
    fn default() -> Self {
        Self { tree: Octree::new(), solids: Vec::new() }
    }
}

impl<K: Copy + Ord> Solids<K> {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a solid, unless its bounds are not finite or a size is negative.
    pub fn insert(&mut self, solid: impl Into<Solid>, key: K) -> Result<ItemId, OctreeError> {
        let solid = solid.into();
        let id = self.tree.insert(solid.bounds(), key)?;
        self.solids.resize(self.solids.len().max(id.index() + 1), None);
        self.solids[id.index()] = Some(solid);
        Ok(id)
    }

    /// Moves a solid.
    #[inline]
    pub fn set_pose(&mut self, id: ItemId, pose: Affine3A) -> Result<(), OctreeError> {
        let solid = self.solids.get_mut(id.index()).and_then(Option::as_mut);
        let solid = solid.ok_or(OctreeError::Stale(id))?;
        self.tree.update(id, solid.own_bounds().transformed(&pose))?;
        solid.pose = pose;
        Ok(())
    }

    /// Removes a solid and returns its key.
    pub fn remove(&mut self, id: ItemId) -> Result<K, OctreeError> {
        self.tree.remove(id).inspect(|_| self.solids[id.index()] = None)
    }

    /// A solid, at its present pose.
    pub fn get(&self, id: ItemId) -> Option<&Solid> {
        self.tree.get(id).and(self.solids.get(id.index())?.as_ref())
    }

    /// The keys of the solids that share a point with a shape, in order.
    pub fn overlapping(
        &self,
        shape: impl Into<Convex>,
        mut filter: impl FnMut(K) -> bool,
    ) -> Vec<K> {
        let shape = shape.into();
        if !shape.is_sound() {
            return Vec::new();
        }
        let touches = |id: ItemId| self.solids[id.index()].iter().any(|it| it.overlaps(&shape));
        let found =
            self.tree.in_box(shape.bounds()).filter(|&(id, &key)| filter(key) && touches(id));
        let mut keys: Vec<K> = found.map(|(_, &key)| key).collect();
        keys.sort_unstable();
        keys
    }

    /// The first solid that a ray hits.
    pub fn cast_ray(
        &self,
        ray: Ray,
        reach: f32,
        filter: impl FnMut(K) -> bool,
    ) -> Option<SolidHit<K>> {
        let mut best = None;
        let test = |solid: &Solid| solid.cast_ray(ray, reach);
        self.tree.cast_ray(ray, reach, self.exact(reach, filter, test, keep_first(&mut best)));
        best
    }

    /// Where a ray first hits each solid, nearest first.
    pub fn cast_ray_all(
        &self,
        ray: Ray,
        reach: f32,
        filter: impl FnMut(K) -> bool,
    ) -> Vec<SolidHit<K>> {
        let mut hits = Vec::new();
        let test = |solid: &Solid| solid.cast_ray(ray, reach);
        let mut exact = self.exact(reach, filter, test, |hit| hits.push(hit));
        self.tree.cast_ray(ray, reach, move |hit, key| exact(hit, key).and(None));
        hits.sort_unstable_by(SolidHit::order);
        hits
    }

    /// The first solid that a shape touches as it moves along `direction` without turning.
    pub fn cast_shape(
        &self,
        shape: impl Into<Convex>,
        direction: Vec3,
        reach: f32,
        filter: impl FnMut(K) -> bool,
    ) -> Option<SolidHit<K>> {
        let shape = Some(shape.into()).filter(Convex::is_sound)?;
        let mut best = None;
        let test = |solid: &Solid| solid.cast(&shape, direction, reach);
        let exact = self.exact(reach, filter, test, keep_first(&mut best));
        self.tree.cast_box(shape.bounds(), direction, reach, exact);
        best
    }

    /// The nearest point of each of the `count` nearest solids, nearest first.
    pub fn nearest(
        &self,
        point: Vec3,
        count: usize,
        reach: f32,
        filter: impl FnMut(K) -> bool,
    ) -> Vec<SolidHit<K>> {
        let mut hits = Vec::new();
        let test = |solid: &Solid| solid.closest(point, reach);
        let exact = self.exact(reach, filter, test, |hit| hits.push(hit));
        self.tree.nearest(point, count, reach, exact, &mut Vec::new());
        hits.sort_unstable_by(SolidHit::order);
        hits.truncate(count);
        hits
    }

    /// The point of one solid that is nearest to another point.
    pub fn closest_point(&self, id: ItemId, point: Vec3) -> Option<SolidHit<K>> {
        let gap = self.get(id).filter(|_| point.is_finite())?.closest(point, f32::INFINITY)?;
        Some(hit(*self.tree.get(id)?, gap))
    }

    /// The octree's exact test, which also gives each hit to `keep`. The octree tries every item
    /// that could tie with its best, but breaks ties by id.
    fn exact(
        &self,
        reach: f32,
        mut filter: impl FnMut(K) -> bool,
        test: impl Fn(&Solid) -> Option<Gap>,
        mut keep: impl FnMut(SolidHit<K>),
    ) -> impl FnMut(Hit, &K) -> Option<f32> {
        move |boxed, &key| {
            let solid = self.solids[boxed.id.index()].as_ref().filter(|_| filter(key))?;
            let mut hit = hit(key, test(solid)?);
            if hit.distance < boxed.distance {
                hit.distance = boxed.distance;
            }
            (hit.distance <= reach).then(|| keep(hit)).map(|()| hit.distance)
        }
    }
}

fn hit<K>(key: K, gap: Gap) -> SolidHit<K> {
    let (point, normal) = (gap.point.as_vec3(), gap.normal.unwrap_or_default().as_vec3());
    SolidHit { key, distance: gap.distance as f32, point, normal }
}

fn keep_first<K: Copy + Ord>(best: &mut Option<SolidHit<K>>) -> impl FnMut(SolidHit<K>) {
    |hit| *best = best.filter(|best| best.order(&hit).is_lt()).or(Some(hit))
}
