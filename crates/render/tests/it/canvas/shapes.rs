use std::f32::consts::PI;

use windback_math::{Color, PathStep, Rng, Shape2d, Vec2, Vec3};
use windback_render::{Blending, LineCap, LineJoin, Paint, Stroke};
use windback_rhi_wgpu::Api;

use super::{BLUE, Easel, GREEN, RED, at, posed};
use crate::rig::assert_shows;

fn rectangle(width: f32, height: f32) -> Shape2d {
    Shape2d::Rectangle { size: Vec2::new(width, height) }
}

fn polygon(points: &[[f32; 2]]) -> Shape2d {
    Shape2d::Polygon { points: points.iter().copied().map(Vec2::from).collect() }
}

fn square(half: f32) -> Shape2d {
    polygon(&[[-half, -half], [half, -half], [half, half], [-half, half]])
}

/// Open contours.
fn path(contours: &[&[[f32; 2]]]) -> Shape2d {
    let steps = contours.iter().flat_map(|points| {
        let lines = points[1..].iter().map(|&to| PathStep::Line { to: to.into() });
        std::iter::once(PathStep::Move { to: points[0].into() }).chain(lines)
    });
    Shape2d::Path { steps: steps.collect() }
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, about: impl std::fmt::Debug) {
    assert!(
        (actual - expected).abs() <= 0.5 + expected * 0.012,
        "{actual}, not {expected}: {about:?}"
    );
}

#[test]
fn each_pixel_is_covered_as_far_as_the_shape_covers_it() {
    let arch = PathStep::Quadratic { control: Vec2::new(0.0, 36.0), to: Vec2::new(18.0, 0.0) };
    let outer = [[-15.0, -15.0], [15.0, -15.0], [15.0, 15.0], [-15.0, 15.0]];
    let shapes = [
        (rectangle(30.0, 11.0), 330.0),
        (Shape2d::Circle { radius: 14.0 }, PI * 196.0),
        (Shape2d::RoundedRectangle { size: Vec2::new(30.0, 20.0), radius: 6.0 }, 456.0 + PI * 36.0),
        (polygon(&[[-15.0, -10.0], [0.0, 16.0], [15.0, -10.0], [0.0, -2.0]]), 270.0),
        (polygon(&[[-12.0, -12.0], [12.0, 12.0], [12.0, -12.0], [-12.0, 12.0]]), 288.0),
        (path(&[&outer, &outer.map(|it| it.map(|it| it / 3.0))]), 800.0),
        (Shape2d::Path { steps: vec![PathStep::Move { to: Vec2::X * -18.0 }, arch] }, 432.0),
    ];
    for mut easel in Easel::on_each_api() {
        for (shape, area) in &shapes {
            for place in [at(0.3, 0.6), posed([-1.3, 0.7], 0.5, [0.2, -0.4])] {
                let picture = easel.picture(|it| it.shape(shape, &Paint::default(), place));
                let expected = area * place.transform.matrix2.determinant().abs();
                assert_near(picture.area(), expected, shape);

                // A curve is too slow to test so many points against.
                if *area == 432.0 {
                    continue;
                }
                let undo = place.transform.inverse();
                for (x, y) in (0..64).flat_map(|x| [(x, 24), (x, 36)]) {
                    let points =
                        (0..64).map(|it| (Vec2::new((it % 8) as f32, (it / 8) as f32) + 0.5) / 8.0);
                    let points =
                        points.map(|it| Vec2::new(x as f32 - 32.0 + it.x, 32.0 - y as f32 - it.y));
                    let inside = points.filter(|&it| shape.contains(undo.transform_point2(it)));
                    let error = picture.pixel(x, y).x - inside.count() as f32 / 64.0;
                    assert!(error.abs() < 0.25, "{shape:?} is out by {error} at {x}, {y}");
                }
            }
        }
    }
}

#[test]
fn a_stroke_covers_what_its_width_joins_and_caps_say() {
    let mut easel = Easel::on(Api::Gl);
    let mut area = |shape: &Shape2d, stroke| {
        let place = posed([1.0, 1.0], 0.3, [0.25, 0.5]);
        easel.picture(|it| it.shape(shape, &Paint::stroke(stroke), place)).area()
    };
    let stroke = Stroke::units(RED, 10.0);
    let joins = [(LineJoin::Miter, 100.0), (LineJoin::Round, PI * 25.0), (LineJoin::Bevel, 50.0)];
    for (join, corners) in joins {
        for shape in [rectangle(20.0, 20.0), square(10.0)] {
            assert_near(area(&shape, stroke.with_join(join)), 700.0 + corners, (join, shape));
        }
    }
    assert_near(area(&Shape2d::Circle { radius: 15.0 }, stroke), PI * 300.0, "a ring");
    assert_near(area(&Shape2d::Circle { radius: 3.0 }, stroke), PI * 64.0, "a ring with no hole");
    let line = path(&[&[[-15.0, 0.0], [15.0, 0.0]]]);
    for (cap, ends) in [(LineCap::Butt, 0.0), (LineCap::Round, PI * 25.0), (LineCap::Square, 100.0)]
    {
        assert_near(area(&line, stroke.with_cap(cap)), 300.0 + ends, cap);
    }
    for shape in [rectangle(30.0, 30.0), square(15.0)] {
        assert_near(area(&shape, Stroke::units(RED, 0.25)), 30.0, ("a hair", shape));
    }
}

#[test]
fn a_width_in_pixels_and_a_soft_edge_stay_the_same_at_any_zoom() {
    let mut easel = Easel::on(Api::Gl);
    for (zoom, scale_factor) in [(0.001, 1.0), (1.0, 2.0), (3000.0, 1.0)] {
        (easel.view.camera.zoom, easel.view.scale_factor) = (zoom, scale_factor);
        let (half, place) = (10.0 / zoom / scale_factor, posed([2.0, 1.0], 0.0, [0.0; 2]));
        for shape in [rectangle(2.0 * half, 2.0 * half), square(half)] {
            let paint = Paint::stroke(Stroke::pixels(RED, 3.0));
            let picture = easel.picture(|it| it.shape(&shape, &paint, place));
            assert_near(picture.area(), 120.0 * 3.0 * scale_factor, (zoom, &shape));

            let place = posed([1.025, 1.0], 0.0, [0.0; 2]);
            let picture = easel.picture(|it| it.shape(&shape, &Paint::default(), place));
            for (x, covered) in [(9.5, 1.0), (10.5, 0.25), (11.5, 0.0)] {
                assert!((picture.at(x, 0.5).x - covered).abs() < 0.03, "{shape:?} at {x}");
            }
        }
    }
}

#[test]
fn a_translucent_stroke_is_even_where_it_crosses_itself() {
    let knot =
        path(&[&[[-20.0, -20.0], [20.0, 20.0], [20.0, -20.0], [-20.0, 20.0], [-18.0, 15.0]]]);
    let stroke = Stroke::units(Color::rgba(1.0, 0.0, 0.0, 0.5), 8.0).with_join(LineJoin::Round);
    let picture =
        Easel::on(Api::Gl).picture(|it| it.shape(&knot, &Paint::stroke(stroke), at(0.0, 0.0)));
    assert_shows(picture.at(0.0, 0.0), [0.5, 0.0, 0.0]);
    assert!(picture.all().all(|pixel| pixel.x < 0.52));
}

#[test]
fn tangled_polygons_and_their_strokes_have_no_cracks_and_no_stray_marks() {
    let (mut easel, mut rng) = (Easel::on(Api::Gl), Rng::new(5));
    let half_red = Color { a: 0.5, ..RED };
    for round in 0..100 {
        // On a coarse grid, corners coincide and edges overlap.
        let mut coordinate = || match round % 2 {
            0 => rng.range(-26.0..26.0),
            _ => rng.range(-2.5..2.5f32).round() * 12.0,
        };
        let points: Vec<_> = (0..7).map(|_| Vec2::new(coordinate(), coordinate())).collect();
        let shape = Shape2d::Polygon { points: points.clone() };
        let width = [7.0, 24.0, 3.5][round % 3];
        let stroke = Stroke::units(half_red, width).with_join(LineJoin::Round);
        let [filled, stroked] = [Paint::fill(half_red), Paint::stroke(stroke)]
            .map(|paint| easel.picture(|it| it.shape(&shape, &paint, at(0.0, 0.0))));
        for (x, y) in (0..64).flat_map(|x| (0..32).map(move |y| (x, 2 * y + x % 2))) {
            let point = Vec2::new(x as f32 - 31.5, 31.5 - y as f32);
            let distances = points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| {
                let share = (point - a).dot(b - a) / a.distance_squared(b).max(1e-9);
                point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
            });
            let distance = distances.fold(f32::MAX, f32::min);
            let checks = [
                (&filled, distance, shape.contains(point)),
                (&stroked, distance - width / 2.0, distance < width / 2.0),
            ];
            for (picture, _, is_inside) in checks.iter().filter(|check| check.1.abs() > 1.5) {
                let error = picture.pixel(x, y).x - if *is_inside { 0.5 } else { 0.0 };
                assert!(error.abs() < 0.05, "{error} at {point}, {distance} from {points:?}");
            }
        }
    }
}

#[test]
fn a_polygon_whose_edges_lie_between_pixels_has_no_halo() {
    let mut easel = Easel::on(Api::Gl);
    for zoom in [3.0, 5.0, 7.0, 9.0, 11.0, 13.0] {
        easel.view.camera.zoom = zoom;
        let picture = easel.picture(|it| it.shape(&square(2.0), &Paint::default(), at(0.0, 0.0)));
        assert!(picture.all().all(|it| it.x < 0.002 || it.x > 0.99), "at {zoom}");
    }
}

#[test]
fn a_spike_fades_to_its_point_and_does_not_break_up() {
    let tower = [
        [-28.0, -15.0],
        [-10.0, -15.0],
        [-10.0, -1.0],
        [30.0, 0.0],
        [-10.0, 1.0],
        [-10.0, 15.0],
        [-28.0, 15.0],
    ];
    let place = posed([1.0; 2], 0.1, [0.0; 2]);
    let picture =
        Easel::on(Api::Gl).picture(|it| it.shape(&polygon(&tower), &Paint::default(), place));
    for x in 26..62 {
        let width = (30.0 - (x as f32 - 31.5)) / 20.0;
        let covered: f32 = (0..64).map(|y| picture.pixel(x, y).x).sum();
        assert!((covered - width).abs() < 0.15, "{covered} in column {x}, not {width}");
    }
}

#[test]
fn things_lie_by_layer_then_z_then_height_then_as_stated() {
    let mut easel = Easel::on(Api::Gl);
    let here = at(0.0, 0.0);
    let pairs = [
        (here.with_layer(-1).with_z(9.0), here.with_z(-9.0)),
        (here.with_z(-2.0).with_sort_y(-9.0), here.with_z(-1.0).with_sort_y(9.0)),
        (here.with_sort_y(1.0), here.with_sort_y(-1.0)),
        (here, here.with_sort_y(1e30)),
    ];
    let (under, over) = (Paint::fill(RED), Paint::fill(GREEN));
    for (low, high) in pairs {
        assert!(low.order() < high.order());
        let picture = easel.picture(|it| {
            it.shape(&rectangle(9.0, 9.0), &over, high);
            it.shape(&square(9.0), &under, low);
        });
        assert_shows(picture.middle(), GREEN.to_vec3());
    }
    let picture = easel.picture(|it| {
        it.shape(&rectangle(1.0, 1.0), &under, at(20.0, 0.0).with_z(1.0));
        (0..100).for_each(|_| it.shape(&rectangle(9.0, 9.0), &under, here));
        it.shape(&square(9.0), &over, here.with_z(-0.0));
    });
    assert_shows(picture.middle(), GREEN.to_vec3());

    easel.view.camera.layers = Some(vec![-3, 7]);
    let picture = easel.picture(|it| {
        it.shape(&square(9.0), &over, here.with_layer(-3));
        it.shape(&square(9.0), &under, here);
    });
    assert_shows(picture.middle(), GREEN.to_vec3());
}

#[test]
fn normal_blending_covers_and_additive_blending_adds() {
    let mut easel = Easel::on(Api::Gl);
    easel.view.camera.background = BLUE;
    for shape in [rectangle(9.0, 9.0), square(9.0)] {
        for (blending, blue) in [(Blending::Normal, 0.6), (Blending::Additive, 1.0)] {
            let paint = Paint::fill(Color::rgba(1.0, 0.0, 0.0, 0.4)).with_blending(blending);
            let picture = easel.picture(|it| it.shape(&shape, &paint, at(0.0, 0.0)));
            assert_shows(picture.middle(), [0.4, 0.0, blue]);
        }
    }
}

#[test]
fn lines_lie_over_everything_however_long_they_are() {
    let mut easel = Easel::on(Api::Gl);
    easel.canvas.lines.pen(RED).width(4.0).line(Vec3::X * -1e9, Vec3::new(1e9, 0.0, 5.0));
    let ground = Paint::fill(BLUE);
    let picture = easel.picture(|it| it.shape(&square(99.0), &ground, at(0.0, 0.0).with_layer(9)));
    assert_near(picture.area(), 64.0 * 4.0, "the line");
    easel.canvas.lines.clear();
    easel.render();
    assert_eq!(super::Picture(easel.renderer.read_canvas(&easel.view).unwrap()).area(), 0.0);
}

#[test]
fn senseless_numbers_neither_panic_nor_fail() {
    let mut easel = Easel::recording();
    let numbers = [f32::NAN, f32::INFINITY, -f32::MAX, 1e30, 1e9, 0.0, -1.0, 1e-30, 1e-44, 1.0];
    for (a, b) in numbers.iter().flat_map(|&a| numbers.map(|b| (a, b))) {
        let curve = PathStep::Quadratic { control: Vec2::new(a, 1.0), to: Vec2::new(2.0, -a) };
        let shapes = [
            rectangle(a, 1.0),
            Shape2d::Circle { radius: a },
            polygon(&[[0.0, 0.0], [a, 0.0], [1.0, a], [a, a]]),
            polygon(&[]),
            path(&[&[[a, a]], &[[0.0; 2], [0.0; 2]]]),
            Shape2d::Path { steps: vec![curve, PathStep::Close] },
        ];
        easel.canvas.clear();
        for shape in &shapes {
            for stroke in [Stroke::units(RED, b), Stroke::pixels(RED, b)] {
                let stroke = stroke.with_join(LineJoin::Round).with_cap(LineCap::Round);
                let paint = Paint::fill(Color::rgba(a, b, a, b)).with_stroke(stroke);
                easel.canvas.shape(shape, &paint, at(0.0, 0.0).with_z(a).with_sort_y(b));
            }
            easel.canvas.shape(shape, &Paint::default(), posed([b, 1.0], 0.0, [0.0; 2]));
        }
        easel.view.camera.zoom = 1.0;
        assert_eq!(easel.render().passes, 1);
        easel.view.camera.zoom = b;
        assert_eq!(easel.render().passes, 1);
    }
}
