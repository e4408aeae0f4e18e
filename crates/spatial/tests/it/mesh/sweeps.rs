//! What bodies and characters need of a sweep.

use windback_math::{Ray, Rng, Sphere, Vec3};
use windback_spatial::Ellipsoid;

use super::{cave, grid, mesh_of};

#[test]
fn a_large_ball_dropped_near_an_inner_edge_meets_a_level_floor() {
    let (mesh, mut rng) = (grid(16, || 0.0), Rng::new(5));
    for _ in 0..500 {
        let center = Vec3::new(8.0 + rng.range(-1e-3..1e-3), 8.0, rng.range(6.0..10.0));
        let hit = mesh.sweep_sphere(Sphere::new(center, 4.0), Vec3::NEG_Y * 8.0).unwrap();
        assert_eq!((hit.time, hit.depth), (0.5, 0.0));
        assert!(hit.normal.distance(Vec3::Y) < 1e-6);
    }
}

#[test]
fn a_ball_that_just_touches_a_floor_slides_over_its_seams() {
    let (mesh, mut rng) = (grid(16, || 0.0), Rng::new(6));
    for _ in 0..500 {
        let ball = Sphere::new(Vec3::new(rng.range(6.0..10.0), 0.3, rng.range(6.0..10.0)), 0.3);
        assert_eq!(mesh.sweep_sphere(ball, rng.direction().with_y(0.0) * 5.0), None);
        assert_eq!(mesh.sweep_sphere(ball, Vec3::new(1.0, -0.01, 0.0)).unwrap().time, 0.0);
    }
}

#[test]
fn a_start_in_overlap_may_leave_but_not_go_deeper() {
    let plane = |at: Vec3, u: Vec3| {
        [at - u * 9.0, at + u * 9.0 + Vec3::Z * 9.0, at + u * 9.0 - Vec3::Z * 9.0]
    };
    let mesh = mesh_of(&[plane(Vec3::Y * -0.75, Vec3::X), plane(Vec3::X * 0.5, Vec3::Y)]);
    let sweep = |motion| {
        let hit = mesh.sweep_sphere(Sphere::new(Vec3::ZERO, 1.0), motion)?;
        Some((hit.time, hit.triangle, hit.depth, hit.normal))
    };
    let (floor, wall) = (Some((0.0, 0, 0.25, Vec3::Y)), Some((0.0, 1, 0.5, Vec3::NEG_X)));
    assert_eq!([sweep(Vec3::new(-1.0, 1.0, 0.0)), sweep(Vec3::Z)], [None, None]);
    assert_eq!(sweep(Vec3::new(-1.0, -1.0, 0.0)), floor);
    assert_eq!([sweep(Vec3::new(1.0, -1.0, 0.0)), sweep(Vec3::ZERO)], [wall, wall]);
}

#[test]
fn a_centre_on_a_face_does_not_pass_through_it() {
    let (mesh, ball) = (grid(1, || 0.0), Sphere::new(Vec3::new(0.25, 0.0, 0.25), 0.125));
    for (motion, normal) in [(Vec3::Y, Vec3::NEG_Y), (Vec3::NEG_Y, Vec3::Y), (Vec3::ZERO, Vec3::Y)]
    {
        let hit = mesh.sweep_sphere(ball, motion).unwrap();
        assert_eq!((hit.time, hit.depth, hit.normal), (0.0, 0.125, normal));
    }
}

#[test]
fn a_tiny_fast_ball_stops_at_a_thin_floor() {
    let mesh = grid(2, || 0.0);
    for radius in [0.0, 1e-4, 0.1] {
        let ball = Sphere::new(Vec3::new(1.0, 500.0, 1.0), radius);
        let hit = mesh.sweep_sphere(ball, Vec3::NEG_Y * 1000.0).unwrap();
        assert!((hit.time - (500.0 - radius) / 1000.0).abs() < 1e-7);
        assert_eq!((hit.point, hit.normal), (Vec3::new(1.0, 0.0, 1.0), Vec3::Y));
    }
}

/// With no skin, so that many moves start in contact or, by rounding, in overlap.
#[test]
fn an_ellipsoid_that_slides_at_200_metres_a_second_never_leaves_a_cave() {
    let (mesh, mut rng) = (cave(Vec3::ZERO), Rng::new(7));
    let mut shape = Ellipsoid::new(Vec3::ZERO, Vec3::new(0.4, 0.9, 0.3), rng.rotation());
    let (mut contacts, mut travelled) = (0, 0.0);
    for _ in 0..100_000 {
        let mut motion = rng.direction() * rng.range(0.0..200.0 / 60.0);
        for _ in 0..3 {
            let hit = mesh.sweep_ellipsoid(shape, motion);
            let step = motion * hit.map_or(1.0, |hit| hit.time);
            assert_eq!(mesh.cast_ray(Ray { origin: shape.center, direction: step }, 1.0), None);
            shape.center += step;
            travelled += step.length();
            let Some(hit) = hit else { break };
            assert!(hit.depth < 1e-4, "{hit:?}");
            motion = (motion - step).reject_from_normalized(hit.normal);
            contacts += 1;
        }
    }
    assert!(shape.center.length() < 12.0);
    assert!(contacts > 10_000 && travelled > 100_000.0, "{contacts} contacts in {travelled} m");
}
