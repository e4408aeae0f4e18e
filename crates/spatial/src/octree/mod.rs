//! A loose octree of boxes that move.

mod cube;
mod items;
mod overlap;
mod search;
mod tree;

use std::fmt;

use windback_math::{Aabb, Frustum, Ray, Sphere, Vec3};

pub use self::items::ItemId;
use self::items::{Item, MAX_ITEMS};
use self::overlap::Overlaps;
pub use self::search::Hit;
use self::search::{Best, Ranking, Search};
use self::tree::{ROOT, Tree};
use crate::lanes::{Beam, Boxes};

/// A change to an [`Octree`] was refused, and the tree is as it was.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum OctreeError {
    /// A corner is infinite or not a number.
    #[error("an item's bounds must be finite, not from {} to {}", .0.min, .0.max)]
    NotFinite(Aabb),
    /// The least corner is past the greatest on some axis.
    #[error("an item's bounds are inside out: min {} is past max {}", .0.min, .0.max)]
    InsideOut(Aabb),
    /// The id's item is not in the tree.
    #[error("{0:?} is not in this octree; it has been removed, or is from another")]
    Stale(ItemId),
    /// There is no room for another item.
    #[error("an octree holds at most {MAX_ITEMS} items")]
    Full,
}

/// Boxes, each with a value, that can be moved and searched. It takes any finite box anywhere.
///
/// Values lie beside their boxes and move with them, so a small one, such as an entity, is best.
///
/// Faces count as inside. A query never allocates, and finds nothing if its shape holds a NaN. The
/// same calls give the same results in the same order, on any platform and in any clone.
#[derive(Clone)]
pub struct Octree<T> {
    tree: Tree<T>,
}

impl<T> Default for Octree<T> {
    fn default() -> Self {
        Self { tree: Tree::new() }
    }
}

#[inline]
fn check(bounds: Aabb) -> Result<(), OctreeError> {
    match (bounds.is_finite(), bounds.is_empty()) {
        (true, false) => Ok(()),
        (true, true) => Err(OctreeError::InsideOut(bounds)),
        (false, _) => Err(OctreeError::NotFinite(bounds)),
    }
}

impl<T> Octree<T> {
    /// An empty tree.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many items there are.
    pub fn len(&self) -> usize {
        self.tree.items.len
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds an item.
    pub fn insert(&mut self, bounds: Aabb, value: T) -> Result<ItemId, OctreeError> {
        check(bounds)?;
        let id = self.tree.items.issue_id().ok_or(OctreeError::Full)?;
        self.tree.insert(Item { id, bounds, value });
        Ok(id)
    }

    /// Moves or resizes an item. Queries see it at once.
    #[inline]
    pub fn update(&mut self, id: ItemId, bounds: Aabb) -> Result<(), OctreeError> {
        check(bounds)?;
        let slot = self.tree.items.find(id).ok_or(OctreeError::Stale(id))?;
        self.tree.update(slot, &bounds);
        Ok(())
    }

    /// Removes an item and returns its value.
    pub fn remove(&mut self, id: ItemId) -> Result<T, OctreeError> {
        let item = self.tree.items.find(id).and_then(|slot| self.tree.remove(slot));
        let item = item.ok_or(OctreeError::Stale(id))?;
        self.tree.items.retire_id(id);
        Ok(item.value)
    }

    /// An item's value.
    pub fn get(&self, id: ItemId) -> Option<&T> {
        Some(self.tree.items.entry(self.tree.items.find(id)?)?.1)
    }

    /// An item's value, to change.
    pub fn get_mut(&mut self, id: ItemId) -> Option<&mut T> {
        self.tree.items.value_mut(self.tree.items.find(id)?)
    }

    /// An item's box, exactly as it was given.
    pub fn bounds(&self, id: ItemId) -> Option<Aabb> {
        Some(self.tree.items.bounds(self.tree.items.find(id)?))
    }

    /// A box around all items, which may also take in where they have lately been.
    pub fn extent(&self) -> Aabb {
        self.tree.branches[ROOT as usize].bounds.union()
    }

    /// Every item, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (ItemId, &T)> {
        self.tree.items.slots().filter_map(|slot| self.tree.items.entry(slot))
    }

    /// The items that share a point with a box, which may be infinite.
    #[inline]
    pub fn in_box(&self, region: Aabb) -> impl Iterator<Item = (ItemId, &T)> {
        Overlaps::new(&self.tree, !region.is_empty(), move |boxes| boxes.in_box(&region))
    }

    /// The items that share a point with a ball.
    #[inline]
    pub fn in_sphere(&self, sphere: Sphere) -> impl Iterator<Item = (ItemId, &T)> {
        let sound = sphere.center.is_finite() && sphere.radius >= 0.0;
        Overlaps::new(&self.tree, sound, move |boxes| boxes.in_sphere(&sphere))
    }

    /// The items for which [`Frustum::intersects_aabb`] holds.
    #[inline]
    pub fn in_frustum(&self, frustum: Frustum) -> impl Iterator<Item = (ItemId, &T)> {
        Overlaps::new(&self.tree, true, move |boxes| boxes.in_frustum(&frustum))
    }

    /// The first item that a ray hits within `reach`, which may be infinite.
    ///
    /// `exact` is given an item whose box is hit, and returns the distance to the shape inside, or
    /// `None` to pass the item by; `|hit, _| Some(hit.distance)` takes the box for the shape. Near
    /// boxes tend to come first, and none comes that is beyond the best hit so far. A distance
    /// short of the box counts as the box's. Of equal hits, the lower id wins.
    pub fn cast_ray(
        &self,
        ray: Ray,
        reach: f32,
        exact: impl FnMut(Hit, &T) -> Option<f32>,
    ) -> Option<Hit> {
        self.along_ray(ray, reach, exact, None)
    }

    /// Replaces `hits` with every item that a ray hits within `reach`, nearest first.
    ///
    /// `exact` is as in [`cast_ray`](Self::cast_ray).
    pub fn cast_ray_all(
        &self,
        ray: Ray,
        reach: f32,
        exact: impl FnMut(Hit, &T) -> Option<f32>,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        self.along_ray(ray, reach, exact, Ranking { hits, count: usize::MAX });
    }

    /// The first item that a box touches as it moves along `direction`, by at most `reach` lengths
    /// of that.
    ///
    /// `exact` is as in [`cast_ray`](Self::cast_ray), but the boxes are tested with a margin for
    /// rounding, so it may be given a near miss or a distance that is a little short.
    pub fn cast_box(
        &self,
        start: Aabb,
        direction: Vec3,
        reach: f32,
        exact: impl FnMut(Hit, &T) -> Option<f32>,
    ) -> Option<Hit> {
        let beam = Beam::new(start.center(), start.half_size(), direction)?;
        let measure = |boxes: &Boxes, reach| boxes.along_beam(&beam, reach);
        Search { tree: &self.tree, measure, exact, reach, best: None }.run()
    }

    fn along_ray<B: Best>(
        &self,
        ray: Ray,
        reach: f32,
        exact: impl FnMut(Hit, &T) -> Option<f32>,
        best: B,
    ) -> B {
        if !(ray.origin.is_finite() && ray.direction.is_finite()) {
            return best;
        }
        let measure = |boxes: &Boxes, reach| boxes.along_ray(&ray, reach);
        Search { tree: &self.tree, measure, exact, reach, best }.run()
    }

    /// Replaces `hits` with the `count` items nearest to a point and within `reach`, nearest first.
    ///
    /// `exact` is as in [`cast_ray`](Self::cast_ray); the distance to a box is zero inside it.
    pub fn nearest(
        &self,
        point: Vec3,
        count: usize,
        reach: f32,
        exact: impl FnMut(Hit, &T) -> Option<f32>,
        hits: &mut Vec<Hit>,
    ) {
        hits.clear();
        if count > 0 && point.is_finite() {
            let measure = |boxes: &Boxes, reach| boxes.near_point(point, reach);
            Search { tree: &self.tree, measure, exact, reach, best: Ranking { hits, count } }.run();
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Octree<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
