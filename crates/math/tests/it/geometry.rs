use std::f32::consts::FRAC_PI_2;

use windback_math::glam::camera::rh::proj::directx;
use windback_math::{Aabb, Frustum, Plane, Primitive, Ray, Rng, Sphere, Transform, Vec3};

fn any_transform(rng: &mut Rng) -> Transform {
    Transform::from_translation(rng.direction() * 5.0)
        .with_rotation(rng.rotation())
        .with_scale(Vec3::splat(rng.range(0.5..2.0)))
}

fn corners(aabb: Aabb) -> impl Iterator<Item = Vec3> {
    let pick = move |corner: usize, axis: usize| {
        if corner >> axis & 1 == 0 { aabb.min[axis] } else { aabb.max[axis] }
    };
    (0..8).map(move |corner| Vec3::new(pick(corner, 0), pick(corner, 1), pick(corner, 2)))
}

#[test]
fn transforms_compose_as_their_matrices_do() {
    let mut rng = Rng::new(1);
    for _ in 0..100 {
        let (parent, child) = (any_transform(&mut rng), any_transform(&mut rng));
        let product = parent.to_affine() * child.to_affine();
        assert!((parent * child).to_affine().abs_diff_eq(product, 1e-4));
        assert!(Transform::from_affine(&product).to_affine().abs_diff_eq(product, 1e-4));
    }
    assert!(
        Transform::from_affine(&Transform::IDENTITY.with_scale(Vec3::ZERO).to_affine()).is_finite()
    );
}

#[test]
fn a_quarter_turn_about_y_faces_left() {
    let mut transform = Transform::IDENTITY;
    transform.rotate_y(FRAC_PI_2);
    assert!(transform.forward().abs_diff_eq(Vec3::NEG_X, 1e-6));
}

#[test]
fn looking_at_a_point_faces_it_even_straight_up() {
    for target in [Vec3::new(3.0, 1.0, -2.0), Vec3::Y, Vec3::Z] {
        let transform = Transform::IDENTITY.looking_at(target, Vec3::Y);
        assert!(transform.forward().abs_diff_eq(target.normalize(), 1e-5));
        assert!(transform.right().y.abs() < 1e-5);
    }
    assert_eq!(Transform::IDENTITY.looking_at(Vec3::ZERO, Vec3::Y), Transform::IDENTITY);
}

#[test]
fn a_transformed_box_is_the_box_of_its_corners() {
    let mut rng = Rng::new(2);
    let aabb = Aabb::new(Vec3::new(-1.0, 0.0, 2.0), Vec3::new(3.0, 1.0, 2.5));
    for _ in 0..100 {
        let transform = any_transform(&mut rng);
        let expected =
            Aabb::from_points(corners(aabb).map(|corner| transform.transform_point(corner)));
        let found = aabb.transformed(&transform.to_affine());
        assert!(
            found.min.abs_diff_eq(expected.min, 1e-4) && found.max.abs_diff_eq(expected.max, 1e-4)
        );
    }
}

#[test]
fn rays_hit_where_marching_first_finds_the_shape() {
    let mut rng = Rng::new(3);
    let (aabb, sphere) =
        (Aabb::from_center(Vec3::X, Vec3::new(1.0, 2.0, 0.5)), Sphere::new(Vec3::Y, 1.5));
    let mut hits = 0;
    for _ in 0..300 {
        let ray = Ray::new(rng.direction() * rng.range(0.0..4.0), rng.direction());
        let march = |inside: &dyn Fn(Vec3) -> bool| {
            (0..8000).map(|mm| mm as f32 * 1e-3).find(|&t| inside(ray.at(t)))
        };
        for (found, expected) in [
            (ray.hit_aabb(&aabb), march(&|point| aabb.contains_point(point))),
            (
                ray.hit_sphere(&sphere),
                march(&|point| point.distance(sphere.center) <= sphere.radius),
            ),
        ] {
            assert_eq!(found.is_some(), expected.is_some());
            assert!((found.unwrap_or(0.0) - expected.unwrap_or(0.0)).abs() < 2e-3);
            hits += usize::from(found.is_some());
        }
    }
    assert!(hits > 100);
}

#[test]
fn a_ray_along_a_face_hits_and_one_along_a_plane_does_not() {
    let ray = Ray::new(Vec3::new(-1.0, 1.0, 0.5), Vec3::X);
    assert_eq!(ray.hit_aabb(&Aabb::new(Vec3::ZERO, Vec3::ONE)), Some(1.0));
    assert_eq!(ray.hit_aabb(&Aabb::EMPTY), None);
    assert_eq!(ray.hit_plane(&Plane::new(Vec3::ZERO, Vec3::Y)), None);
    assert_eq!(ray.hit_plane(&Plane::new(Vec3::X * 2.0, Vec3::X)), Some(3.0));
}

#[test]
fn a_right_angled_frustum_holds_the_points_within_45_degrees() {
    let mut rng = Rng::new(4);
    for (projection, far) in [
        (directx::perspective(FRAC_PI_2, 1.0, 1.0, 10.0), 10.0),
        (directx::perspective_infinite_reverse(FRAC_PI_2, 1.0, 1.0), f32::INFINITY),
    ] {
        let frustum = Frustum::from_matrix(&projection);
        for _ in 0..2000 {
            let point = rng.direction() * rng.range(0.0..20.0);
            let expected =
                point.x.abs().max(point.y.abs()) <= -point.z && (1.0..far).contains(&-point.z);
            assert_eq!(frustum.contains_point(point), expected, "{point}");
            let aabb = Aabb::from_center(point, Vec3::ONE);
            assert_eq!(
                frustum.contains_aabb(&aabb),
                corners(aabb).all(|corner| frustum.contains_point(corner))
            );
            assert!(
                frustum.intersects_aabb(&aabb)
                    || !corners(aabb).any(|corner| frustum.contains_point(corner))
            );
        }
        assert!(!frustum.intersects_aabb(&Aabb::from_center(Vec3::Z * 3.0, Vec3::ONE)));
    }
}

#[test]
fn a_ball_fills_two_thirds_of_its_cylinder() {
    let (ball, can) =
        (Primitive::Sphere { radius: 2.0 }, Primitive::Cylinder { radius: 2.0, half_height: 2.0 });
    assert!((ball.volume() / can.volume() - 2.0 / 3.0).abs() < 1e-6);
    assert_eq!(ball.bounds(), can.bounds());
}
