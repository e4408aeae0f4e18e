//! Bad input, odd meshes, and rays at the seams.

use windback_math::{Aabb, Quat, Ray, Rng, Sphere, Vec3};
use windback_spatial::{Ellipsoid, MeshError, TriangleMesh};

use super::{cave, grid, mesh_of, triangles};

const EVERYWHERE: Aabb = Aabb::new(Vec3::NEG_INFINITY, Vec3::INFINITY);

#[test]
fn a_bad_mesh_is_refused_with_the_place_of_the_fault() {
    let corners = Vec3::AXES.to_vec();
    assert_eq!(TriangleMesh::new(corners.clone(), vec![]).unwrap_err(), MeshError::Empty);
    let error = TriangleMesh::new(corners, vec![[0, 1, 2], [2, 3, 0]]).unwrap_err();
    assert_eq!(error.to_string(), "triangle 1 names vertex 3, but the mesh has 3 vertices");
    for bad in [f32::NAN, f32::NEG_INFINITY] {
        let corners = vec![Vec3::X, Vec3::Y, Vec3::new(0.0, bad, 1.0)];
        let error = TriangleMesh::new(corners, vec![[0, 1, 2]]).unwrap_err();
        assert_eq!(error.to_string(), format!("vertex 2 must be finite, not [0, {bad}, 1]"));
    }
}

#[test]
fn a_bad_query_finds_nothing() {
    let (mesh, here, down) = (grid(4, || 0.0), Vec3::new(2.0, 0.5, 2.0), Vec3::NEG_Y);
    let finds = |center: Vec3, size: f32| {
        let ellipsoid = Ellipsoid::new(center, Vec3::new(1.0, size, 1.0), Quat::IDENTITY);
        [
            mesh.cast_ray(Ray::new(center, down), size).is_some(),
            mesh.closest_point(center, size).is_some(),
            mesh.in_sphere(Sphere::new(center, size)).count() > 0,
            mesh.in_box(Aabb::from_center(center, Vec3::splat(size))).count() > 0,
            mesh.sweep_sphere(Sphere::new(center, size), down).is_some(),
            mesh.sweep_ellipsoid(ellipsoid, down).is_some(),
        ]
    };
    assert_eq!(finds(here, 1.0), [true; 6]);
    for bad in [f32::NAN, f32::INFINITY] {
        assert_eq!(finds(here.with_z(bad), 1.0), [false; 6]);
        assert_eq!(mesh.sweep_sphere(Sphere::new(here, 1.0), down.with_x(bad)), None);
    }
    assert_eq!([finds(here, f32::NAN), finds(here, -1.0)], [[false; 6]; 2]);
    assert_eq!(mesh.cast_ray(Ray::new(here, Vec3::ZERO), f32::INFINITY), None);
    for bad in [0.0, f32::NAN] {
        let ellipsoid = Ellipsoid::new(here, Vec3::ONE, Quat::from_array([bad; 4]));
        assert_eq!(mesh.sweep_ellipsoid(ellipsoid, down), None);
    }
}

#[test]
fn a_clone_shares_its_data_with_other_threads() {
    let mesh = grid(4, || 1.0);
    let copy = mesh.clone();
    assert!(std::ptr::eq(mesh.vertices(), copy.vertices()));
    let bounds = std::thread::spawn(move || copy.bounds()).join().unwrap();
    assert_eq!(bounds, Aabb::new(Vec3::Y, Vec3::new(4.0, 1.0, 4.0)));
}

#[test]
fn no_ray_aimed_at_a_seam_leaves_a_closed_mesh() {
    let mut rng = Rng::new(3);
    for center in [Vec3::ZERO, Vec3::new(9000.0, 40.0, -700.0)] {
        let mesh = cave(center);
        for (_, [a, b, c]) in triangles(&mesh) {
            for target in [a, b, c, (a + b) * 0.5, (b + c) * 0.5, c + (a - c) * rng.next_f32()] {
                for origin in [center, center + rng.direction() * 3.0] {
                    let ray = Ray { origin, direction: target - origin };
                    assert!(mesh.cast_ray(ray, f32::INFINITY).is_some(), "{ray:?} escaped");
                }
            }
        }
    }
}

#[test]
fn a_ray_along_the_faces_of_boxes_hits_the_first_triangle_that_it_touches() {
    let mesh = grid(12, || 0.0);
    for (x, z) in (0..25).flat_map(|x| (0..25).map(move |z| (x as f32 / 2.0, z as f32 / 2.0))) {
        let target = Vec3::new(x, 0.0, z);
        let first = mesh.in_box(Aabb::new(target, target)).map(|(index, _)| index).min().unwrap();
        for direction in [Vec3::NEG_Y, -Vec3::Y, Vec3::Y, Vec3::new(3.0, -7.0, 1.0)] {
            let hit = mesh.cast_ray(Ray { origin: target - direction, direction }, 1.0).unwrap();
            assert_eq!((hit.distance, hit.triangle, hit.is_front), (1.0, first, direction.y < 0.0));
        }
    }
}

#[test]
fn no_ray_slips_through_a_t_junction() {
    let (end, left, right) = (Vec3::new(3.0, 6.0, 9.0), Vec3::X * 5.0, Vec3::X * -5.0);
    let mesh = mesh_of(&[
        [Vec3::ZERO, end, left],
        [Vec3::ZERO, right, end / 3.0],
        [end / 3.0, right, end],
    ]);
    let mut rng = Rng::new(4);
    for step in 1..192 {
        let origin = (rng.direction() * 700.0).round();
        let direction = Vec3::new(1.0, 2.0, 3.0) * (step as f32 / 64.0) - origin;
        assert!(mesh.cast_ray(Ray { origin, direction }, 2.0).is_some(), "step {step}");
    }
}

#[test]
fn triangles_of_no_area_are_lines_and_points() {
    let (x, up) = (Vec3::X, Vec3::Y);
    for corners in [[Vec3::ZERO; 3], [-x, x, x], [-x, Vec3::ZERO, x]] {
        let mesh = mesh_of(&[corners]);
        assert_eq!(mesh.cast_ray(Ray::new(up, -up), 9.0), None);
        assert_eq!(mesh.closest_point(up, 9.0).unwrap().point, Vec3::ZERO);
        let hit = mesh.sweep_sphere(Sphere::new(up, 0.5), -up).unwrap();
        assert_eq!((hit.time, hit.point, hit.normal), (0.5, Vec3::ZERO, up));
        let hit = mesh.sweep_sphere(Sphere::new(Vec3::ZERO, 0.5), Vec3::ZERO).unwrap();
        assert_eq!((hit.depth, hit.normal.length(), hit.normal.x), (0.5, 1.0, 0.0));
    }
}

#[test]
fn meshes_that_defeat_the_heuristic_keep_every_triangle() {
    let at = |place: Vec3| [place, place * 1.001 + Vec3::X, place + Vec3::Y];
    let receding = std::iter::successors(Some(1e-30f32), |it| Some(it * 1.02));
    for all in [
        vec![at(Vec3::ONE); 5000],
        receding.take(7900).map(|it| at(Vec3::splat(it))).collect(),
        [f32::MAX * 0.99, f32::MIN * 0.99, 0.0]
            .repeat(99)
            .iter()
            .map(|&it| at(Vec3::Z * it))
            .collect(),
    ] {
        let mesh = mesh_of(&all);
        let mut found: Vec<u32> = mesh.in_box(EVERYWHERE).map(|(index, _)| index).collect();
        found.sort_unstable();
        assert!(found.into_iter().eq(0..all.len() as u32));
    }
}
