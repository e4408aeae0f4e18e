//! Each query beside brute force, on seeded meshes.

use std::hash::Hasher;

use windback_math::glam::DMat3;
use windback_math::{Aabb, DQuat, DVec3, Quat, Ray, Rng, Sphere, StableHasher, Vec3};
use windback_spatial::{Ellipsoid, SweepHit, TriangleMesh};

use super::{brute, cave, grid, soup, triangles};

/// Asks 150 times about each mesh, from a point near it, and wants a fair share of both answers.
fn for_each_case(mut finds: impl FnMut(&TriangleMesh, Vec3, &mut Rng) -> bool) {
    let mut rng = Rng::new(11);
    let mut meshes = Vec::from([1, 8, 9, 65, 700].map(|count| soup(&mut rng, count, Vec3::ZERO)));
    meshes.push(soup(&mut rng, 300, Vec3::new(1000.0, -300.0, 20.0)));
    meshes.extend([grid(12, || rng.range(0.0..1.5)), grid(9, || 0.0), cave(Vec3::ONE)]);
    let (mut found, total) = (0, 150 * meshes.len());
    for mesh in meshes.iter().cycle().take(total) {
        let near = *rng.pick(mesh.vertices()).unwrap() + rng.direction() * rng.range(0.1..4.0);
        found += usize::from(finds(mesh, near, &mut rng));
    }
    assert!((total / 10..total * 9 / 10).contains(&found), "{found} of {total} found something");
}

fn direction(rng: &mut Rng) -> Vec3 {
    let axes = [Vec3::X, -Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, -Vec3::Z];
    if rng.chance(0.3) { *rng.pick(&axes).unwrap() } else { rng.direction() }
}

fn least(mesh: &TriangleMesh, cost: impl Fn([Vec3; 3]) -> Option<f64>) -> Option<f64> {
    triangles(mesh).filter_map(|(_, corners)| cost(corners)).min_by(f64::total_cmp)
}

#[track_caller]
fn assert_close(found: Option<f32>, expected: Option<f64>) {
    let error = found.zip(expected).map_or(0.0, |(a, b)| (f64::from(a) - b) / (1.0 + b.abs()));
    let same_kind = found.is_some() == expected.is_some();
    assert!(same_kind && error.abs() < 1e-6, "{found:?}, not {expected:?}");
}

#[test]
fn a_ray_finds_the_first_triangle() {
    for_each_case(|mesh, origin, rng| {
        let ray = Ray { origin, direction: direction(rng) * rng.range(0.5..2.0) };
        let reach = if rng.chance(0.5) { f32::INFINITY } else { rng.range(0.0..8.0) };
        let expected = least(mesh, |it| brute::ray(it, ray)).filter(|&it| it <= f64::from(reach));
        let hit = mesh.cast_ray(ray, reach);
        assert_close(hit.map(|hit| hit.distance), expected);
        let Some(hit) = hit else { return false };

        let [a, b, c] = brute::widen(mesh.triangle(hit.triangle).unwrap());
        let point = DMat3::from_cols(a, b, c) * hit.barycentric.as_dvec3();
        assert!(point.as_vec3().distance(ray.at(hit.distance)) < 1e-3);
        let front = (b - a).cross(c - a).normalize().as_vec3();
        assert!(hit.normal.distance(if hit.is_front { front } else { -front }) < 1e-5);
        assert!(hit.normal.dot(ray.direction) < 0.0);
        true
    });
}

#[test]
fn the_closest_point_is_the_nearest_of_all() {
    for_each_case(|mesh, point, rng| {
        let reach = if rng.chance(0.3) { f32::INFINITY } else { rng.range(0.0..1.5) };
        let expected = least(mesh, |corners| Some(brute::distance(corners, point)));
        let found = mesh.closest_point(point, reach);
        assert_close(found.map(|it| it.distance), expected.filter(|&it| it <= f64::from(reach)));
        let Some(found) = found else { return false };
        assert!(brute::distance(mesh.triangle(found.triangle).unwrap(), found.point) < 1e-4);
        assert!((found.point.distance(point) - found.distance).abs() < 1e-4);
        true
    });
}

fn finds_exactly(
    mesh: &TriangleMesh,
    found: impl Iterator<Item = (u32, [Vec3; 3])>,
    belongs: impl Fn([Vec3; 3]) -> bool,
) -> bool {
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|&(index, _)| index);
    assert_eq!(found, triangles(mesh).filter(|&(_, it)| belongs(it)).collect::<Vec<_>>());
    !found.is_empty()
}

#[test]
fn a_box_finds_the_triangles_that_clipping_leaves() {
    for_each_case(|mesh, center, rng| {
        let region = Aabb::from_center(center, rng.point(Vec3::ZERO, Vec3::splat(2.0)));
        finds_exactly(mesh, mesh.in_box(region), |corners| brute::meets_box(corners, region))
    });
}

#[test]
fn a_ball_finds_the_triangles_within_its_radius() {
    for_each_case(|mesh, center, rng| {
        let radius = rng.range(0.0..2.5);
        let found = mesh.in_sphere(Sphere::new(center, radius));
        finds_exactly(mesh, found, |corners| brute::distance(corners, center) <= f64::from(radius))
    });
}

fn check_sweep(mesh: &TriangleMesh, shape: Ellipsoid, motion: Vec3, hit: Option<SweepHit>) -> bool {
    let back = DQuat::from_array(shape.rotation.to_array().map(f64::from)).normalize().inverse();
    let (center, radii) = (shape.center.as_dvec3(), shape.radii.as_dvec3());
    let shrink = |vector: DVec3| back * vector / radii;
    let seen_from = |at: DVec3, corners| brute::widen(corners).map(|it| shrink(it - at));
    let cost = |corners| brute::sweep(seen_from(center, corners), shrink(motion.as_dvec3()));
    let expected = least(mesh, cost);
    assert_close(hit.map(|hit| hit.time), expected.map(|cost| cost.max(0.0)));
    let (Some(hit), Some(expected)) = (hit, expected) else { return false };

    let corners = mesh.triangle(hit.triangle).unwrap();
    assert_close(cost(corners).map(|cost| cost as f32), Some(expected));
    assert_eq!(hit.depth > 0.0, expected < 0.0);
    let end = center + motion.as_dvec3() * f64::from(hit.time);
    let touch = brute::closest(seen_from(end, corners), DVec3::ZERO);
    assert!(hit.point.as_dvec3().distance(end + back.inverse() * (touch * radii)) < 1e-3);
    assert!(hit.normal.as_dvec3().distance((back.inverse() * (-touch / radii)).normalize()) < 1e-3);

    let freed = end + (hit.normal * hit.depth).as_dvec3();
    assert!(brute::closest(seen_from(freed, corners), DVec3::ZERO).length() > 1.0 - 1e-4);
    true
}

#[test]
fn a_swept_ball_stops_where_careful_stepping_does() {
    for_each_case(|mesh, center, rng| {
        let (radius, motion) = (rng.range(0.05..1.5), direction(rng) * rng.range(0.0..12.0));
        let hit = mesh.sweep_sphere(Sphere::new(center, radius), motion);
        check_sweep(mesh, Ellipsoid::new(center, Vec3::splat(radius), Quat::IDENTITY), motion, hit)
    });
}

#[test]
fn a_swept_ellipsoid_stops_where_careful_stepping_does() {
    for_each_case(|mesh, center, rng| {
        let radii = rng.point(Vec3::splat(0.1), Vec3::splat(1.5));
        let shape = Ellipsoid::new(center, radii, rng.rotation());
        let motion = direction(rng) * rng.range(0.0..12.0);
        check_sweep(mesh, shape, motion, mesh.sweep_ellipsoid(shape, motion))
    });
}

/// This runs with `deterministic` off when the crate is tested alone, and on in the workspace.
#[test]
fn every_build_gives_the_same_bits_in_the_same_order() {
    let mut hasher = StableHasher::default();
    for_each_case(|mesh, center, rng| {
        let (motion, radii) = (direction(rng) * 5.0, rng.point(Vec3::splat(0.1), Vec3::ONE));
        let ball = Sphere::new(center, radii.x);
        let hit = mesh.sweep_sphere(ball, motion);
        let answers = (
            hit,
            mesh.sweep_ellipsoid(Ellipsoid::new(center, radii, rng.rotation()), motion),
            mesh.cast_ray(Ray::new(center, motion), 20.0),
            mesh.closest_point(center, 20.0),
            mesh.in_sphere(ball).chain(mesh.in_box(ball.bounds())).collect::<Vec<_>>(),
        );
        // A float prints with enough digits to tell it from every other.
        hasher.write(format!("{answers:?}").as_bytes());
        hit.is_some()
    });
    assert_eq!(hasher.finish(), 6604152347538940841);
}
