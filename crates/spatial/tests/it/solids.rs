//! Solids against closed forms, and against tests that use no tree.

use std::sync::Arc;

use windback_math::{Aabb, Affine3A, Primitive, Quat, Ray, Rng, Sphere, Vec2, Vec3};
use windback_spatial::{Convex, LazyMesh, Solid, SolidHit, Solids, TriangleMesh};

const FAR: f32 = f32::INFINITY;

fn any(_: u32) -> bool {
    true
}

fn only(solid: impl Into<Solid>) -> Solids<u32> {
    let mut solids = Solids::new();
    solids.insert(solid, 0).unwrap();
    solids
}

fn point(rng: &mut Rng, reach: f32) -> Vec3 {
    rng.point(Vec3::splat(-reach), Vec3::splat(reach))
}

fn primitive(rng: &mut Rng) -> Primitive {
    let size = rng.point(Vec3::splat(0.2), Vec3::splat(2.0));
    match rng.below(5) {
        0 => Primitive::Box { size },
        1 => Primitive::Sphere { radius: size.x },
        2 => Primitive::Capsule { radius: size.x, half_height: size.y },
        3 => Primitive::Cylinder { radius: size.x, half_height: size.y },
        _ => Primitive::Plane { size: size.truncate() },
    }
}

fn rigid(rng: &mut Rng, reach: f32) -> Affine3A {
    Affine3A::from_rotation_translation(rng.rotation(), point(rng, reach))
}

/// Rigid, or else stretched, sheared and mirrored.
fn pose(rng: &mut Rng, reach: f32) -> Affine3A {
    let stretch =
        Affine3A::from_scale(rng.point(Vec3::new(-2.0, 0.5, 0.5), Vec3::new(-0.5, 2.0, 2.0)));
    let pose = rigid(rng, reach);
    if rng.chance(0.5) { pose } else { pose * stretch * rigid(rng, 0.0) }
}

/// From a point to a filled primitive, in closed form.
fn distance(primitive: Primitive, point: Vec3) -> f32 {
    let across = point.with_y(0.0).length();
    match primitive {
        Primitive::Sphere { radius } => (point.length() - radius).max(0.0),
        Primitive::Capsule { radius, half_height } => {
            (Vec2::new(across, (point.y.abs() - half_height).max(0.0)).length() - radius).max(0.0)
        }
        Primitive::Cylinder { radius, half_height } => {
            Vec2::new(across - radius, point.y.abs() - half_height).max(Vec2::ZERO).length()
        }
        _ => primitive.bounds().distance_squared(point).sqrt(),
    }
}

/// Where a convex function of the distance along a path first falls to zero, by ternary search and
/// then bisection. Also gives its least value.
fn first_zero(gap: impl Fn(f32) -> f32) -> (f32, f32) {
    let (mut low, mut high) = (0.0, 40.0);
    for _ in 0..50 {
        let (a, b) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
        (low, high) = if gap(a) <= gap(b) { (low, b) } else { (a, high) };
    }
    let (least, mut low) = (gap(high), 0.0);
    for _ in 0..30 {
        let middle = (low + high) * 0.5;
        (low, high) = if gap(middle) <= 1e-5 { (low, middle) } else { (middle, high) };
    }
    (high, least)
}

#[test]
fn closest_points_overlaps_and_ball_casts_agree_with_closed_forms() {
    let (mut rng, mut hits) = (Rng::new(1), 0);
    for _ in 0..4000 {
        let (primitive, pose) = (primitive(&mut rng), rigid(&mut rng, 1.0));
        let (solids, inverse) = (only(Convex::new(primitive, pose)), pose.inverse());
        let gap = |point: Vec3| distance(primitive, inverse.transform_point3(point));
        let ball = Sphere::new(point(&mut rng, 5.0), rng.range(0.1..2.0));

        let near = solids.nearest(ball.center, 1, FAR, any)[0];
        assert!((near.distance - gap(ball.center)).abs() < 1e-5, "{primitive:?} {near:?}");
        assert!(gap(near.point) < 1e-5, "{primitive:?} {near:?}");
        assert!(
            (near.point + near.normal * near.distance).distance(ball.center) < 1e-3,
            "{primitive:?} {near:?}"
        );
        assert_eq!(solids.overlapping(ball, any).len(), usize::from(near.distance < ball.radius));

        let direction = (point(&mut rng, 3.0) - ball.center).normalize();
        let (expected, least) = first_zero(|far| gap(ball.center + direction * far) - ball.radius);
        match solids.cast_shape(ball, direction, FAR, any) {
            Some(hit) if least < -0.01 => {
                assert!((hit.distance - expected).abs() < 1e-3, "{hit:?} for {expected}");
                let center = hit.point + hit.normal * ball.radius;
                assert!(
                    expected < 1e-3 || center.distance(ball.center + direction * expected) < 2e-3
                );
                hits += 1;
            }
            found => assert!(least.abs() <= 0.01 || found.is_some() == (least < 0.0)),
        }
    }
    assert!((1500..3500).contains(&hits), "{hits}");
}

#[test]
fn a_ray_meets_the_surface_of_a_stretched_shape() {
    let (mut rng, mut hits) = (Rng::new(2), 0);
    for _ in 0..4000 {
        let (primitive, pose) = (primitive(&mut rng), pose(&mut rng, 1.0));
        let origin = rng.direction() * 12.0;
        let (ray, inverse) = (Ray::new(origin, point(&mut rng, 2.0) - origin), pose.inverse());
        let gap = |point: Vec3| distance(primitive, inverse.transform_point3(point));
        let (expected, least) = first_zero(|far| gap(ray.at(far)));
        let Some(hit) = only(Convex::new(primitive, pose)).cast_ray(ray, FAR, any) else {
            assert!(least > 0.0, "{primitive:?}");
            continue;
        };
        hits += 1;
        assert!(
            least < 1e-5 && hit.point.distance(ray.at(hit.distance)) < 1e-4,
            "{primitive:?} {hit:?}"
        );
        assert!(
            ((hit.distance - expected) * hit.normal.dot(ray.direction)).abs() < 1e-4,
            "{primitive:?} {hit:?} {expected}"
        );
        // Only along the normal is the hit the nearest point.
        let above = only(Convex::new(primitive, pose)).nearest(hit.point + hit.normal, 1, FAR, any);
        assert!((above[0].distance - 1.0).abs() < 1e-4, "{primitive:?} {hit:?}");
    }
    assert!((1000..3000).contains(&hits), "{hits}");
}

fn cube_mesh() -> Arc<LazyMesh> {
    let corner =
        |bits: u32| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Arc::new(TriangleMesh::new((0..8).map(corner).collect(), triangles.collect()).unwrap().into())
}

#[test]
fn from_outside_the_mesh_of_a_cube_is_a_cube() {
    let (mut rng, mesh, mut hits) = (Rng::new(3), cube_mesh(), 0);
    for _ in 0..1500 {
        let place = pose(&mut rng, 1.0);
        let cube = Convex::new(Primitive::Box { size: Vec3::splat(2.0) }, place);
        let both = [only(cube), only(Solid::mesh(mesh.clone(), place))];
        let origin = rng.direction() * 14.0;
        let ray = Ray::new(origin, point(&mut rng, 4.0) - origin);
        let small = Affine3A::from_scale(Vec3::splat(rng.range(0.02..1.0)));
        let turn = pose(&mut rng, 0.0) * small;
        let primitive = primitive(&mut rng);
        let shape = |far| Convex::new(primitive, Affine3A::from_translation(ray.at(far)) * turn);
        let [filled, hollow] = both.each_ref().map(|solids| {
            let near = solids.nearest(origin, 1, FAR, any).pop();
            [
                near,
                solids.cast_ray(ray, FAR, any),
                solids.cast_shape(shape(0.0), ray.direction, FAR, any),
            ]
        });
        for pair in filled.into_iter().zip(hollow) {
            match pair {
                (Some(a), Some(b)) => assert!((a.distance - b.distance).abs() < 1e-3, "{pair:?}"),
                _ => assert_eq!(pair, (None, None)),
            }
        }
        if let Some(hit) = filled[2].filter(|hit| hit.normal.dot(ray.direction) < -0.3) {
            hits += 1;
            for solids in &both {
                assert_eq!(solids.overlapping(shape(hit.distance - 2e-4), any), []);
                assert_eq!(both[0].overlapping(shape(hit.distance + 2e-4), any), [0], "{hit:?}");
                assert!(solids.nearest(hit.point, 1, FAR, any)[0].distance < 1e-4);
            }
        }
    }
    assert!(hits > 300, "{hits}");
    let hollow = only(Solid::mesh(mesh, Affine3A::IDENTITY));
    assert_eq!(hollow.overlapping(Sphere::new(Vec3::ZERO, 0.99), any), []);
    assert_eq!(hollow.overlapping(Aabb::new(Vec3::ZERO, Vec3::new(0.1, 1.0, 0.1)), any), [0]);
}

#[test]
fn many_solids_answer_as_each_would_alone_and_ties_go_to_the_lower_key() {
    let (mut rng, mesh) = (Rng::new(4), cube_mesh());
    let mut placed = Vec::new();
    for pair in 0..150 {
        let (primitive, pose, mesh) = (primitive(&mut rng), pose(&mut rng, 20.0), mesh.clone());
        let solid = move |pose| match pair % 4 {
            0 => Solid::mesh(mesh.clone(), pose),
            _ => Convex::new(primitive, pose).into(),
        };
        placed.extend([2 * pair, 2 * pair + 1].map(|key| (key, solid(Affine3A::IDENTITY), pose)));
    }
    rng.shuffle(&mut placed);
    let (mut all, mut each) = (Solids::new(), Vec::new());
    for (key, solid, pose) in placed {
        for solids in [&mut all, each.push_mut(Solids::new())] {
            let gone = solids.insert(Vec3::ZERO, 999).unwrap();
            let id = solids.insert(solid.clone(), key).unwrap();
            solids.set_pose(id, pose).unwrap();
            assert_eq!((solids.remove(gone), solids.get(gone)), (Ok(999), None));
        }
    }
    let ranked = |ask: &dyn Fn(&Solids<u32>) -> Option<SolidHit<u32>>| {
        let mut hits: Vec<_> = each.iter().filter_map(ask).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.key.cmp(&b.key)));
        hits
    };
    for _ in 0..150 {
        let filter = |key: u32| !key.is_multiple_of(5);
        let (ray, reach) = (Ray::new(point(&mut rng, 20.0), rng.direction()), rng.range(0.0..30.0));
        let shape = Convex::new(primitive(&mut rng), pose(&mut rng, 20.0));
        let hits = ranked(&|it| it.cast_ray(ray, reach, filter));
        assert_eq!(all.cast_ray(ray, reach, filter), hits.first().copied());
        assert_eq!(all.cast_ray_all(ray, reach, filter), hits);
        let cast = |it: &Solids<u32>| it.cast_shape(shape, ray.direction, reach, filter);
        assert_eq!(cast(&all), ranked(&cast).first().copied());
        let near = ranked(&|it| it.nearest(ray.origin, 1, reach, filter).pop());
        assert_eq!(all.nearest(ray.origin, 3, reach, filter), near[..near.len().min(3)]);
        let mut keys: Vec<_> = each.iter().flat_map(|it| it.overlapping(shape, filter)).collect();
        keys.sort_unstable();
        assert_eq!(all.overlapping(shape, filter), keys);
    }
}

#[test]
fn aligned_flat_and_huge_shapes_give_exact_answers() {
    let ground = only(Aabb::new(Vec3::new(-5e3, -1.0, -5e3), Vec3::new(5e3, 0.0, 5e3)));
    let crate_ = Aabb::from_center(Vec3::new(3.0, 2.5, 0.0), Vec3::splat(0.5));
    let hit = ground.cast_shape(crate_, Vec3::NEG_Y * 4.0, 0.5, any).unwrap();
    assert_eq!((hit.distance, hit.normal, hit.point.y), (0.5, Vec3::Y, 0.0));
    assert_eq!(ground.cast_shape(crate_, Vec3::X, FAR, any), None);
    assert_eq!(ground.cast_shape(crate_, Vec3::ZERO, FAR, any), None);
    let inside = Vec3::new(7.0, -0.25, 1.0);
    let hit = ground.cast_ray(Ray::new(inside, Vec3::Y), 0.0, any).unwrap();
    assert!(hit.distance == 0.0 && hit.point.distance(inside) < 1e-4);

    let squash = Affine3A::from_scale_rotation_translation(
        Vec3::new(2.0, 0.0, 2.0),
        Quat::IDENTITY,
        Vec3::ZERO,
    );
    let disc = only(Convex::new(Primitive::Sphere { radius: 1.0 }, squash));
    let down = |x: f32| disc.cast_ray(Ray::new(Vec3::new(x, 1e4, x), Vec3::NEG_Y), FAR, any);
    assert_eq!([1.4, 1.42].map(|x| down(x).map(|hit| hit.distance)), [Some(1e4), None]);
}

#[test]
fn senseless_input_is_refused_or_finds_nothing_and_an_unreached_mesh_is_not_built() {
    let mut solids = only(Sphere::new(Vec3::ZERO, 1.0));
    let unbuilt = LazyMesh::new(Aabb::new(Vec3::splat(8.0), Vec3::splat(9.0)), || panic!("built"));
    let id = solids.insert(Solid::mesh(Arc::new(unbuilt), Affine3A::IDENTITY), 1).unwrap();
    assert!(solids.set_pose(id, Affine3A::NAN).is_err());
    assert_eq!(solids.get(id).map(Solid::pose), Some(Affine3A::IDENTITY));
    assert_eq!(solids.nearest(Vec3::X * 3.0, 1, FAR, any)[0].point, Vec3::X);
    for bad in
        [Sphere::new(Vec3::NAN, 1.0), Sphere::new(Vec3::ZERO, -1.0), Sphere::new(Vec3::ZERO, FAR)]
    {
        assert!(solids.insert(bad, 2).is_err());
        assert_eq!(solids.overlapping(bad, any), []);
        assert_eq!(solids.cast_shape(bad, Vec3::X, 1.0, any), None);
    }
    let folded = Primitive::Capsule { radius: 1.0, half_height: -0.5 };
    assert!(solids.insert(Convex::new(folded, Affine3A::IDENTITY), 2).is_err());
    assert_eq!(solids.cast_shape(Vec3::ZERO, Vec3::NAN, 1.0, any), None);
    assert_eq!(solids.cast_ray(Ray::new(Vec3::ZERO, Vec3::X), f32::NAN, any), None);
    assert_eq!(solids.nearest(Vec3::NAN, 1, FAR, any), []);
}
