use std::f32::consts::{FRAC_PI_2, PI};

use windback_math::{Contour, PathStep, Rng, Shape2d, Transform, Vec2, Vec3};

fn v(x: f32, y: f32) -> Vec2 {
    Vec2::new(x, y)
}

fn edges(contour: &Contour) -> impl Iterator<Item = (Vec2, Vec2)> {
    let count = contour.points.len() - usize::from(!contour.closed);
    contour.points.iter().copied().zip(contour.points.iter().copied().cycle().skip(1)).take(count)
}

/// Positive if it goes anticlockwise.
fn area(contour: &Contour) -> f32 {
    edges(contour).map(|(a, b)| a.perp_dot(b) / 2.0).sum()
}

fn square(half: f32) -> [PathStep; 5] {
    let line = |x: f32, y: f32| PathStep::Line { to: v(x, y) * half };
    [
        PathStep::Move { to: Vec2::splat(-half) },
        line(1.0, -1.0),
        line(1.0, 1.0),
        line(-1.0, 1.0),
        PathStep::Close,
    ]
}

#[test]
fn contours_go_anticlockwise_and_contours_and_contains_both_give_the_area() {
    let size = v(4.0, 2.0);
    let ell = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)].map(|(x, y)| v(x as f32, y as f32));
    // A parabola's segment is two thirds of the triangle of its control points.
    let arch =
        vec![PathStep::Quadratic { control: v(-1.0, 3.0), to: v(-2.0, 0.0) }, PathStep::Close];
    for (shape, expected) in [
        (Shape2d::Rectangle { size }, 8.0),
        (Shape2d::Rectangle { size: -size }, 8.0),
        (Shape2d::RoundedRectangle { size, radius: 0.5 }, 7.0 + PI / 4.0),
        (Shape2d::RoundedRectangle { size, radius: 9.0 }, 4.0 + PI),
        (Shape2d::Circle { radius: 1.5 }, 2.25 * PI),
        (Shape2d::Polygon { points: ell.into() }, 4.0),
        (Shape2d::Path { steps: arch }, 2.0),
    ] {
        let ([contour], (min, max)) = (&shape.contours(1e-4)[..], shape.bounds()) else { panic!() };
        assert!(contour.closed && (area(contour) - expected).abs() < 2e-3, "{shape:?}");
        assert!(contour.points.iter().all(|point| point.clamp(min, max).distance(*point) < 1e-6));
        assert!(edges(contour).all(|(a, b)| a != b));
        let cells = (0..6400_u16)
            .map(|index| (v((index % 80).into(), (index / 80).into()) + 0.5) / 10.0 - 4.0);
        let covered = cells.filter(|&point| shape.contains(point)).count() as f32 / 100.0;
        assert!((covered - expected).abs() < 0.1, "{shape:?} covers {covered}");
    }
}

#[test]
fn edges_keep_within_the_tolerance_of_circles_and_curves() {
    let mut rng = Rng::new(1);
    for tolerance in [0.3, 0.01, 0.001] {
        let contours = Shape2d::Circle { radius: 5.0 }.contours(tolerance);
        let sag =
            edges(&contours[0]).map(|(a, b)| 5.0 - a.midpoint(b).length()).fold(0.0, f32::max);
        assert!(tolerance / 4.0 < sag && sag <= tolerance, "{sag}");

        let [first, second, to] = [(); 3].map(|()| v(rng.range(-9.0..9.0), rng.range(-9.0..9.0)));
        let contours = Shape2d::Path { steps: vec![PathStep::Cubic { first, second, to }] }
            .contours(tolerance);
        for t in (0..=200_u8).map(|step| f32::from(step) / 200.0) {
            let point = 3.0 * (1.0 - t) * t * ((1.0 - t) * first + t * second) + t * t * t * to;
            let gap = |(a, b): (Vec2, Vec2)| {
                point.distance(
                    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)),
                )
            };
            assert!(edges(&contours[0]).any(|edge| gap(edge) <= tolerance));
        }
    }
}

#[test]
fn a_path_has_holes_and_open_contours_and_goes_on_from_where_it_closed() {
    let ring = Shape2d::Path { steps: [square(2.0), square(1.0)].concat() };
    assert_eq!([0.5, 1.5, 2.5].map(|x| ring.contains(v(x, 0.2))), [false, true, false]);
    assert_eq!(ring.bounds(), (Vec2::splat(-2.0), Vec2::splat(2.0)));

    let steps = [&square(1.0)[..], &[PathStep::Line { to: v(-5.0, 0.0) }]].concat();
    let contours = Shape2d::Path { steps }.contours(0.1);
    assert_eq!(contours.iter().map(|it| it.closed).collect::<Vec<_>>(), [true, false]);
    assert_eq!(contours[1].points, [Vec2::NEG_ONE, v(-5.0, 0.0)]);

    let open =
        Shape2d::Path { steps: [v(2.0, 1.0), v(1.0, 2.0)].map(|to| PathStep::Line { to }).into() };
    assert_eq!(open.bounds(), (Vec2::ZERO, Vec2::splat(2.0)));
    assert!(open.contains(Vec2::ONE));
}

#[test]
fn wild_numbers_give_a_bounded_contour_and_nothing_contains_nan() {
    let wild = [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX, f32::MIN_POSITIVE];
    for (number, tolerance) in wild.into_iter().flat_map(|a| wild.map(|b| (a, b))) {
        let point = v(number, 1.0);
        for shape in [
            Shape2d::Circle { radius: number },
            Shape2d::RoundedRectangle { size: point, radius: number },
            Shape2d::Polygon { points: vec![point; 2] },
            Shape2d::Polygon { points: Vec::new() },
            Shape2d::Path {
                steps: vec![PathStep::Close, PathStep::Quadratic { control: point, to: Vec2::X }],
            },
        ] {
            assert!(shape.contours(tolerance).iter().all(|it| it.points.len() <= 4100));
            assert!(!shape.contains(Vec2::NAN));
        }
    }
}

#[test]
fn a_flat_transform_turns_anticlockwise_and_keeps_its_depth() {
    let mut place = Transform::from_xyz(1.0, 2.0, 7.0).with_scale(Vec3::new(-2.0, 3.0, 1.0));
    place.set_xy(v(4.0, 5.0));
    assert_eq!((place.xy(), place.translation.z), (v(4.0, 5.0), 7.0));
    assert_eq!(Transform::from_xy(4.0, 5.0).translation, Vec3::new(4.0, 5.0, 0.0));
    place.set_angle(FRAC_PI_2);
    assert!(
        place.right_2d().abs_diff_eq(Vec2::Y, 1e-6) && place.up_2d().abs_diff_eq(Vec2::NEG_X, 1e-6)
    );
    for angle in (-31..=31_i8).map(|step| f32::from(step) / 10.0) {
        place.set_angle(angle + 2.0 * PI);
        assert!((place.angle() - angle).abs() < 1e-5);
    }
    place.rotate_z(0.2);
    assert!((place.angle() - (3.3 - 2.0 * PI)).abs() < 1e-5);
}
