//! Bad input and the ends of the range of numbers.

use windback_math::{Aabb, Ray, Sphere, Vec3};
use windback_spatial::{Octree, OctreeError};

use crate::twin::Twin;

const UNIT: Aabb = Aabb::new(Vec3::ZERO, Vec3::ONE);

#[test]
fn bad_bounds_are_refused_and_change_nothing() {
    let mut tree = Octree::new();
    let id = tree.insert(UNIT, ()).unwrap();
    for bad in [Aabb::EMPTY, Aabb::new(Vec3::ZERO, Vec3::INFINITY), Aabb::new(Vec3::NAN, Vec3::ONE)]
    {
        assert!(matches!(tree.insert(bad, ()), Err(OctreeError::NotFinite(_))));
        assert!(matches!(tree.update(id, bad), Err(OctreeError::NotFinite(_))));
    }
    assert_eq!(
        tree.update(id, Aabb::new(Vec3::X, Vec3::Y)).unwrap_err().to_string(),
        "an item's bounds are inside out: min [1, 0, 0] is past max [0, 1, 0]"
    );
    assert_eq!((tree.len(), tree.bounds(id)), (1, Some(UNIT)));
}

#[test]
fn a_removed_items_id_stays_stale_when_its_slot_is_used_again() {
    let mut tree = Octree::new();
    let old = tree.insert(UNIT, "old").unwrap();
    assert_eq!(tree.remove(old), Ok("old"));
    let new = tree.insert(UNIT, "new").unwrap();
    assert_eq!(tree.remove(old), Err(OctreeError::Stale(old)));
    assert_eq!(tree.update(old, UNIT), Err(OctreeError::Stale(old)));
    assert_eq!(tree.get_mut(old), None);
    *tree.get_mut(new).unwrap() = "changed";
    assert_eq!(tree.iter().collect::<Vec<_>>(), [(new, &"changed")]);
    assert_eq!(Octree::<()>::new().remove(new), Err(OctreeError::Stale(new)));
}

#[test]
fn a_query_with_a_meaningless_shape_finds_nothing() {
    let mut tree = Octree::new();
    tree.insert(UNIT.grown(10.0), ()).unwrap();
    assert_eq!(tree.in_box(Aabb::new(Vec3::ONE, Vec3::ZERO)).count(), 0);
    assert_eq!(tree.in_box(Aabb::new(Vec3::NAN, Vec3::ONE)).count(), 0);
    assert_eq!(tree.in_sphere(Sphere::new(Vec3::NAN, 1.0)).count(), 0);
    assert_eq!(tree.in_sphere(Sphere::new(Vec3::ZERO, -1.0)).count(), 0);

    let ray = Ray::new(Vec3::ZERO, Vec3::X);
    assert!(tree.cast_ray(ray, 1.0, |_, ()| Some(0.0)).is_some());
    assert_eq!(tree.cast_ray(ray, f32::NAN, |_, ()| Some(0.0)), None);
    assert_eq!(tree.cast_ray(ray, 1.0, |_, ()| Some(f32::NAN)), None);
    assert_eq!(tree.cast_ray(Ray { direction: Vec3::NAN, ..ray }, 1.0, |_, ()| Some(0.0)), None);

    let mut hits = Vec::new();
    tree.nearest(Vec3::ZERO, 1, 1.0, |_, ()| Some(0.0), &mut hits);
    assert_eq!(hits.len(), 1);
    tree.nearest(Vec3::NAN, 1, 1.0, |_, ()| Some(0.0), &mut hits);
    assert_eq!(hits, []);
}

#[test]
fn the_deepest_possible_tree_and_infinite_queries_work() {
    let mut twin = Twin::default();
    let mut size = f32::MAX;
    while size > 0.0 {
        (0..40).for_each(|_| twin.insert(Aabb::new(Vec3::ZERO, Vec3::splat(size))));
        size *= 0.5;
    }
    twin.insert(Aabb::new(Vec3::MIN, Vec3::MAX));
    twin.check_box(Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY));
    twin.check_sphere(Sphere::new(Vec3::ZERO, f32::INFINITY));
    twin.check_ray(Ray::new(Vec3::NEG_ONE, Vec3::ONE), f32::INFINITY);
    twin.check_nearest(Vec3::MAX, 50, f32::INFINITY);
    assert_eq!(twin.found[..2], [twin.list.len(); 2]);
    while !twin.list.is_empty() {
        twin.remove(0);
    }
    twin.check_items();
}

#[test]
fn a_ray_through_a_long_row_tests_only_the_first_few() {
    let mut tree = Octree::new();
    for x in (0..10_000).rev() {
        tree.insert(Aabb::from_center(Vec3::X * x as f32, Vec3::splat(0.25)), x).unwrap();
    }
    let mut tested = 0;
    let hit = tree.cast_ray(Ray::new(Vec3::X * 500.5, Vec3::X), f32::INFINITY, |hit, _| {
        tested += 1;
        Some(hit.distance)
    });
    assert_eq!(hit.map(|hit| (tree.get(hit.id), hit.distance)), Some((Some(&501), 0.25)));
    assert!(tested <= 10, "{tested} exact tests");
}
