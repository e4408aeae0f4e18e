//! Answers that geometry gives, and the cases at the edges.

use windback_math::{Rng, Vec2};
use windback_physics::{
    BodyDescriptor, Collider, Error, Filter, Quat, Ray, Shape, ShapeCast, Vec3,
};

use super::{ENDLESS, cube, first, fixed, swept};
use crate::bench::{Bench, assert_close, assert_near};

#[test]
fn a_ray_from_ten_kilometres_finds_a_marble_and_its_normal() {
    let mut bench = Bench::new();
    bench.put(fixed(&Shape::sphere(0.01).unwrap(), Vec3::X * 1e4).with_user_data(7));
    let hit = first(&bench, Vec3::Y * 0.006, Vec3::X * 5.0).unwrap();
    assert_near(hit.distance, 1e4 - 0.008, 1e-3);
    assert_close(hit.normal, Vec3::new(-0.8, 0.6, 0.0), 1e-5);
    assert_eq!((hit.user_data, hit.part), (7, 0));
    assert_eq!(first(&bench, Vec3::Y * 0.0101, Vec3::X), None);
}

#[test]
fn a_ray_from_inside_hits_at_once_and_one_that_leaves_a_face_does_not() {
    let mut bench = Bench::new();
    bench.put(fixed(&cube(), Vec3::ZERO));
    let hit = first(&bench, Vec3::Y * 0.2, Vec3::X).unwrap();
    assert_eq!((hit.distance, hit.point, hit.normal), (0.0, Vec3::Y * 0.2, Vec3::NEG_X));
    assert_eq!(first(&bench, Vec3::Y * 0.5, Vec3::Y), None);
    let hit = first(&bench, Vec3::Y * 0.5, Vec3::new(1.0, -1.0, 0.0)).unwrap();
    assert_eq!((hit.distance, hit.normal), (0.0, Vec3::Y));
}

#[test]
fn rays_along_a_capsule_and_a_cylinder_meet_their_ends() {
    for (shape, top) in [(Shape::capsule(0.5, 1.0), 1.4), (Shape::cylinder(0.5, 1.0), 1.0)] {
        let mut bench = Bench::new();
        bench.put(fixed(&shape.unwrap(), Vec3::ZERO));
        assert_near(
            first(&bench, Vec3::new(0.3, 5.0, 0.0), Vec3::NEG_Y).unwrap().point.y,
            top,
            1e-6,
        );
        assert_eq!(first(&bench, Vec3::new(0.51, 5.0, 0.0), Vec3::NEG_Y), None);
    }
}

#[test]
fn a_sloping_height_field_is_met_at_its_height() {
    let heights: Vec<f32> = (0..81).map(|at| 0.75 * (at % 9) as f32 - 3.0).collect();
    let mut bench = Bench::new();
    bench.put(fixed(&Shape::height_field(9, 9, &heights, Vec2::ONE).unwrap(), Vec3::ZERO));
    let (start, normal) = (Vec3::new(1.0, 10.0, 0.3), Vec3::new(-0.6, 0.8, 0.0));
    let ray = first(&bench, start, Vec3::NEG_Y).unwrap();
    let ball = swept(&bench, &Shape::sphere(0.4).unwrap(), start, Vec3::NEG_Y).unwrap();
    let block = swept(&bench, &cube(), start, Vec3::NEG_Y).unwrap();
    for (hit, height) in [(ray, 0.75), (ball, 0.75 + 0.4 / 0.8), (block, 0.75 * 1.5 + 0.5)] {
        assert_near(10.0 - hit.distance, height, 5e-5);
        assert_close(hit.normal, normal, 1e-4);
    }
}

#[test]
fn a_cast_never_passes_the_surface_however_far_or_flat_it_goes() {
    let mut bench = Bench::new();
    bench.put(fixed(&Shape::cuboid(Vec3::new(4e3, 2.0, 4e3)).unwrap(), Vec3::NEG_Y));
    let shapes = [cube(), Shape::sphere(0.5).unwrap(), Shape::cylinder(0.3, 0.5).unwrap()];
    let mut rng = Rng::new(1);
    for index in 0..600 {
        let direction = rng.direction().with_y(-[1.0, 0.01, 0.001][index / 3 % 3]);
        let hit = swept(&bench, &shapes[index % 3], Vec3::Y * 1.5, direction).unwrap();
        let gap = 1.0 + direction.as_dvec3().normalize().y * f64::from(hit.distance);
        assert!((0.0..=2e-5).contains(&gap), "{gap}");
        assert_close(hit.normal, Vec3::Y, 1e-4);
    }
}

#[test]
fn a_shape_that_starts_sunk_in_can_slide_or_leave_but_not_go_deeper() {
    let corners = [(-9.0, -9.0), (-9.0, 30.0), (30.0, -9.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let sheet = Shape::mesh(corners.to_vec(), vec![[0, 1, 2]]).unwrap();
    for floor in [crate::bench::floor(), fixed(&sheet, Vec3::ZERO)] {
        let mut bench = Bench::new();
        let (floor, wall) = (bench.put(floor), bench.put(fixed(&cube(), Vec3::new(4.0, 0.5, 0.0))));
        for shape in [cube(), Shape::sphere(0.5).unwrap(), Shape::capsule(0.2, 0.3).unwrap()] {
            let start = Vec3::Y * 0.45;
            assert_eq!(swept(&bench, &shape, start, Vec3::Y), None);
            assert_eq!(swept(&bench, &shape, start, Vec3::X).unwrap().body, wall);
            let hit = swept(&bench, &shape, start, Vec3::new(1.0, -0.1, 0.0)).unwrap();
            assert_eq!((hit.body, hit.distance), (floor, 0.0));
            assert_near(hit.depth, 0.05, 1e-4);
            assert_close(hit.normal, Vec3::Y, 1e-4);
        }
    }
}

#[test]
fn of_bodies_equally_near_the_lower_handle_wins() {
    let mut bench = Bench::new();
    let sizes = [Vec3::new(1.0, 50.0, 50.0), Vec3::ONE, Vec3::new(1.0, 4.0, 4.0)];
    let ids = sizes.map(|size| bench.put(fixed(&Shape::cuboid(size).unwrap(), Vec3::X * 3.0)));
    for _ in 0..2 {
        assert_eq!(first(&bench, Vec3::ZERO, Vec3::X).unwrap().body, ids[0]);
        assert_eq!(swept(&bench, &cube(), Vec3::ZERO, Vec3::X).unwrap().body, ids[0]);
        let nearest = bench.nearest_body(Vec3::ZERO, 2.5, &Filter::default());
        assert_eq!(nearest.unwrap().unwrap().body, ids[0]);
        assert_eq!(bench.nearest_body(Vec3::ZERO, 2.49, &Filter::default()), Ok(None));
        bench.tick();
    }
}

#[test]
fn filters_choose_by_layer_kind_handle_and_predicate() {
    let mut bench = Bench::weightless();
    let bodies = [
        BodyDescriptor::fixed(cube()),
        BodyDescriptor::kinematic(cube()),
        BodyDescriptor::dynamic(cube()).with_collider(Collider::default().with_layers(6)),
        BodyDescriptor::fixed(cube()).with_collider(Collider::default().with_sensor(true)),
    ];
    let ids: Vec<_> = (0..)
        .zip(bodies)
        .map(|(at, body)| {
            bench.put(body.with_position(Vec3::X * (2 + 2 * at) as f32).with_user_data(at))
        })
        .collect();
    let (all, is_odd) = (Filter::default(), |_, user_data| user_data % 2 == 1);
    let (ray, rod) =
        (Ray::new(Vec3::ZERO, Vec3::X), Shape::cuboid(Vec3::new(30.0, 1.0, 1.0)).unwrap());
    let (mut hits, mut overlaps) = (Vec::new(), Vec::new());
    for (filter, expected) in [
        (all, &[0, 1, 2][..]),
        (all.with_statics(false).with_sensors(true), &[1, 2]),
        (all.with_kinematics(false), &[0, 2]),
        (all.with_dynamics(false), &[0, 1]),
        (all.with_mask(4), &[2]),
        (all.with_excluded(ids[0]), &[1, 2]),
        (all.with_sensors(true).with_predicate(&is_odd), &[1, 3]),
    ] {
        bench.cast_ray_all(ray, ENDLESS, &filter, &mut hits).unwrap();
        assert_eq!(hits.iter().map(|hit| hit.user_data).collect::<Vec<_>>(), expected);
        bench.overlap_shape(&rod, Vec3::ZERO, Quat::IDENTITY, &filter, &mut overlaps).unwrap();
        assert_eq!(overlaps.iter().map(|it| it.user_data).collect::<Vec<_>>(), expected);
        for hit in [
            bench.cast_ray(ray, ENDLESS, &filter),
            bench.cast_shape(&ShapeCast::new(&cube(), ray, ENDLESS), &filter),
            bench.nearest_body(Vec3::ZERO, ENDLESS, &filter),
        ] {
            assert_eq!(hit.unwrap().unwrap().user_data, expected[0]);
        }
    }
}

#[test]
fn bad_input_is_an_error_that_names_it() {
    let mut bench = Bench::with_floor();
    let (gone, bare) =
        (bench.put(fixed(&cube(), Vec3::ZERO)), bench.put(BodyDescriptor::default()));
    bench.remove(gone).unwrap();
    let (all, ray, shape) = (Filter::default(), Ray::new(Vec3::Y, Vec3::NEG_Y), cube());
    let (cast, no_turn) = (ShapeCast::new(&shape, ray, 1.0), Quat::from_xyzw(0.0, 0.0, 0.0, 0.0));
    for (error, name) in [
        (bench.cast_ray(Ray { origin: Vec3::NAN, ..ray }, 1.0, &all).err(), "origin"),
        (bench.cast_ray(Ray { direction: Vec3::ZERO, ..ray }, 1.0, &all).err(), "direction"),
        (bench.cast_ray(Ray { direction: Vec3::INFINITY, ..ray }, 1.0, &all).err(), "direction"),
        (bench.cast_ray(ray, -1.0, &all).err(), "max_distance"),
        (bench.cast_ray_all(ray, f32::NAN, &all, &mut Vec::new()).err(), "max_distance"),
        (bench.cast_shape(&cast.with_margin(-1.0), &all).err(), "margin"),
        (bench.cast_shape(&cast.with_rotation(no_turn), &all).err(), "rotation"),
        (
            bench.overlap_shape(&shape, Vec3::NAN, Quat::IDENTITY, &all, &mut Vec::new()).err(),
            "position",
        ),
        (bench.overlap_point(Vec3::INFINITY, &all, &mut Vec::new()).err(), "point"),
        (bench.nearest_body(Vec3::ZERO, -0.1, &all).err(), "max_distance"),
        (bench.closest_point(bare, Vec3::NAN).err(), "point"),
    ] {
        assert!(
            error.as_ref().is_some_and(|it| it.to_string().contains(name)),
            "{name}: {error:?}"
        );
    }
    assert_eq!(bench.closest_point(gone, Vec3::ZERO), Err(Error::StaleBody(gone)));
    assert_eq!(bench.closest_point(bare, Vec3::ZERO), Ok(None));
}

#[test]
fn queries_at_the_ends_of_the_ranges_end_with_finite_answers() {
    let sheet =
        Shape::mesh(vec![Vec3::ZERO, Vec3::X, Vec3::Z], vec![[0, 1, 2], [0, 0, 1]]).unwrap();
    let shapes = [Shape::sphere(1e-4).unwrap(), Shape::cuboid(Vec3::splat(1e8)).unwrap(), sheet];
    let places = [Vec3::splat(-1e9), Vec3::ZERO, Vec3::new(1e9, 0.0, 1e-30)];
    let (mut bench, mut met) = (Bench::new(), 0);
    for round in 0..3 {
        for (shape, from) in shapes.iter().flat_map(|shape| places.map(|from| (shape, from))) {
            for way in [Vec3::NEG_X, Vec3::splat(1e-30), Vec3::new(3e38, 1e-38, -3e38)] {
                let nearest = bench.nearest_body(from, ENDLESS, &Filter::default()).unwrap();
                assert_eq!(nearest.is_some(), round > 0);
                let hits = [first(&bench, from, way), swept(&bench, shape, from, way), nearest];
                for hit in hits.into_iter().flatten() {
                    assert!(hit.point.is_finite() && hit.normal.is_normalized(), "{hit:?}");
                    met += 1;
                }
            }
        }
        match round {
            0 => shapes.iter().zip(places).for_each(|(shape, at)| _ = bench.put(fixed(shape, at))),
            _ => bench.tick(),
        }
    }
    assert!(met > 60, "{met}");
}
