//! An octree beside a plain list that answers every query by looking at every item.

use windback_math::{Aabb, Frustum, Ray, Sphere, Vec3};
use windback_spatial::{Hit, ItemId, Octree};

#[derive(Clone, Default)]
pub(crate) struct Twin {
    pub(crate) tree: Octree<u32>,
    pub(crate) list: Vec<(ItemId, Aabb, u32)>,
    /// How many items the queries have found, to show that they were not all misses.
    pub(crate) found: [usize; 5],
    serial: u32,
}

/// A stand-in for a shape inside a box: some are missed, and some lie deeper than the box's face.
fn exact(box_distance: f32, value: u32) -> Option<f32> {
    (!value.is_multiple_of(5)).then_some(box_distance + (value % 3) as f32 * 0.75)
}

fn pairs(hits: impl IntoIterator<Item = Hit>) -> Vec<(f32, ItemId)> {
    hits.into_iter().map(|hit| (hit.distance, hit.id)).collect()
}

impl Twin {
    pub(crate) fn insert(&mut self, bounds: Aabb) {
        self.serial += 1;
        self.list.push((self.tree.insert(bounds, self.serial).unwrap(), bounds, self.serial));
    }

    pub(crate) fn update(&mut self, index: usize, bounds: Aabb) {
        self.list[index].1 = bounds;
        self.tree.update(self.list[index].0, bounds).unwrap();
    }

    pub(crate) fn remove(&mut self, index: usize) {
        let (id, _, value) = self.list.swap_remove(index);
        assert_eq!(self.tree.remove(id), Ok(value));
        assert_eq!(self.tree.get(id), None);
    }

    pub(crate) fn check_items(&self) {
        assert_eq!(self.tree.len(), self.list.len());
        self.same_items(self.tree.iter(), |_| true);
        let extent = self.tree.extent();
        for &(id, bounds, value) in &self.list {
            assert_eq!((self.tree.bounds(id), self.tree.get(id)), (Some(bounds), Some(&value)));
            assert!(extent.contains(&bounds));
        }
    }

    fn same_items<'a>(
        &self,
        found: impl Iterator<Item = (ItemId, &'a u32)>,
        test: impl Fn(&Aabb) -> bool,
    ) -> usize {
        let mut found: Vec<_> = found.map(|(id, value)| (id, *value)).collect();
        let passing = self.list.iter().filter(|(_, bounds, _)| test(bounds));
        let mut expected: Vec<_> = passing.map(|&(id, _, value)| (id, value)).collect();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected);
        found.len()
    }

    fn ranked(&self, reach: f32, measure: impl Fn(&Aabb) -> Option<f32>) -> Vec<(f32, ItemId)> {
        let hits = self.list.iter().filter_map(|(id, bounds, value)| {
            exact(measure(bounds)?, *value).filter(|&far| far <= reach).map(|far| (far, *id))
        });
        let mut hits: Vec<_> = hits.collect();
        hits.sort_by(|a, b| a.partial_cmp(b).unwrap());
        hits
    }

    pub(crate) fn check_box(&mut self, region: Aabb) {
        self.found[0] += self.same_items(self.tree.in_box(region), |it| region.intersects(it));
    }

    pub(crate) fn check_sphere(&mut self, ball: Sphere) {
        self.found[1] += self.same_items(self.tree.in_sphere(ball), |it| ball.intersects_aabb(it));
    }

    pub(crate) fn check_frustum(&mut self, view: Frustum) {
        self.found[2] += self.same_items(self.tree.in_frustum(view), |it| view.intersects_aabb(it));
    }

    pub(crate) fn check_ray(&mut self, ray: Ray, reach: f32) {
        let expected = self.ranked(reach, |bounds| ray.hit_aabb(bounds));
        let mut hits = Vec::new();
        self.tree.cast_ray_all(ray, reach, |hit, &value| exact(hit.distance, value), &mut hits);
        assert_eq!(pairs(hits), expected, "{ray:?}");
        let first = self.tree.cast_ray(ray, reach, |hit, &value| exact(hit.distance, value));
        assert_eq!(pairs(first).first(), expected.first(), "{ray:?}");
        self.found[3] += expected.len();
    }

    pub(crate) fn check_nearest(&mut self, point: Vec3, count: usize, reach: f32) {
        let mut expected = self.ranked(reach, |bounds| Some(bounds.distance_squared(point).sqrt()));
        expected.truncate(count);
        let mut hits = Vec::new();
        self.tree.nearest(point, count, reach, |hit, &value| exact(hit.distance, value), &mut hits);
        assert_eq!(pairs(hits), expected, "{count} near {point}");
        self.found[4] += expected.len();
    }
}
