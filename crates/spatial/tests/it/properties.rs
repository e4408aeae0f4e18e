//! Seeded runs of changes, with every kind of query checked against brute force along the way.

use windback_math::{Aabb, Frustum, Plane, Ray, Rng, Sphere, Vec3, scalar};

use crate::twin::Twin;

type Scene = fn(&mut Rng) -> Aabb;

fn within(rng: &mut Rng, reach: f32) -> Vec3 {
    rng.point(Vec3::splat(-reach), Vec3::splat(reach))
}

fn even(rng: &mut Rng) -> Aabb {
    Aabb::from_center(within(rng, 40.0), within(rng, 1.5).abs())
}

/// Whole numbers: faces touch, distances tie, and centres lie on the borders of cells.
fn lattice(rng: &mut Rng) -> Aabb {
    Aabb::from_center(within(rng, 8.0).round(), within(rng, 1.0).abs().round())
}

fn heaps(rng: &mut Rng) -> Aabb {
    let center = *rng.pick(&[Vec3::ZERO, Vec3::splat(-0.0), Vec3::new(1e7, 3.0, -5.0)]).unwrap();
    Aabb::from_center(center, Vec3::splat(*rng.pick(&[0.0, 0.0, 1.0, 1e9]).unwrap()))
}

fn every_scale(rng: &mut Rng) -> Aabb {
    let (place, size) = (rng.range(-30.0..37.0), rng.range(-8.0..0.5));
    let (place, size) = (scalar::powf(10.0, place), scalar::powf(10.0, place + size));
    Aabb::from_center(within(rng, place), within(rng, size).abs())
}

fn floors_and_poles(rng: &mut Rng) -> Aabb {
    let mut half_size = Vec3::splat(0.1);
    for _ in 0..rng.below(3) {
        half_size[rng.below(3)] = rng.range(0.0..200.0);
    }
    Aabb::from_center(within(rng, 100.0) * Vec3::new(1.0, 0.0, 1.0) + 5000.0, half_size)
}

fn change(twin: &mut Twin, rng: &mut Rng, scene: Scene, growing: bool) {
    let (index, roll) = (rng.below(twin.list.len()), rng.below(10));
    if twin.list.is_empty() || roll < if growing { 4 } else { 1 } {
        twin.insert(scene(rng));
    } else if roll < 5 {
        twin.remove(index);
    } else if roll < 6 {
        twin.update(index, scene(rng));
    } else {
        let (old, step) = (twin.list[index].1, within(rng, 1.0));
        twin.update(index, Aabb::new(old.min + step, old.max + step));
    }
}

fn pyramid(apex: Vec3, rng: &mut Rng) -> Frustum {
    let turn = rng.rotation();
    let side = |x, y| Plane::new(apex, turn * Vec3::new(x, y, 0.5));
    let ahead = turn * Vec3::Z;
    let (near, far) = (Plane::new(apex, ahead), Plane::new(apex + ahead * 50.0, -ahead));
    Frustum {
        planes: [side(1.0, 0.0), side(-1.0, 0.0), side(0.0, 1.0), side(0.0, -1.0), near, far],
    }
}

fn query(twin: &mut Twin, rng: &mut Rng, scene: Scene) {
    let point = scene(rng).max;
    let reach = *rng.pick(&[0.0, 2.0, 30.0, f32::INFINITY]).unwrap();
    twin.check_box(scene(rng).grown(rng.below(10) as f32));
    twin.check_sphere(Sphere::new(point, rng.below(15) as f32));
    twin.check_frustum(pyramid(point, rng));
    twin.check_ray(Ray::new(point, rng.direction()), reach);
    twin.check_ray(Ray { origin: point, direction: within(rng, 1.0).round() }, reach);
    twin.check_nearest(point, *rng.pick(&[0, 1, 7, 100, usize::MAX]).unwrap(), reach);
}

/// Fills the tree to some 1,500 items and empties it again, twice.
fn agrees_with_brute_force(scene: Scene) {
    for seed in 0..3 {
        let (mut twin, mut rng) = (Twin::default(), Rng::new(seed));
        for round in 0..200 {
            for _ in 0..100 {
                change(&mut twin, &mut rng, scene, round % 100 < 50);
            }
            query(&mut twin, &mut rng, scene);
            if round % 10 == 0 {
                twin.check_items();
            }
        }
        assert!(twin.found.iter().all(|&found| found > 20), "seed {seed}: {:?}", twin.found);
    }
}

#[test]
fn evenly_spread_boxes_agree_with_brute_force() {
    agrees_with_brute_force(even);
}

#[test]
fn boxes_on_a_lattice_agree_with_brute_force() {
    agrees_with_brute_force(lattice);
}

#[test]
fn coincident_and_huge_boxes_agree_with_brute_force() {
    agrees_with_brute_force(heaps);
}

#[test]
fn boxes_of_every_scale_agree_with_brute_force() {
    agrees_with_brute_force(every_scale);
}

#[test]
fn long_and_flat_boxes_far_from_the_origin_agree_with_brute_force() {
    agrees_with_brute_force(floors_and_poles);
}

#[test]
fn a_clone_goes_on_to_give_the_same_ids_in_the_same_order() {
    let (mut twin, mut rng) = (Twin::default(), Rng::new(9));
    (0..5000).for_each(|_| change(&mut twin, &mut rng, even, true));
    let [first, second] = [(twin.clone(), rng.clone()), (twin, rng)].map(|(mut twin, mut rng)| {
        (0..3000).for_each(|_| change(&mut twin, &mut rng, even, false));
        let all = twin.tree.in_box(twin.tree.extent());
        all.map(|(id, &value)| (id, value)).collect::<Vec<_>>()
    });
    assert!(first.len() > 100);
    assert_eq!(first, second);
}
