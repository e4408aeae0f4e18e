//! Lines: where they fall, how wide they are, and what hides them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use windback_math::{Aabb, Affine3A, Color, Primitive, UVec2, Vec2, Vec3, scalar};
use windback_render::{Camera, Lines, Pen, Sky};
use windback_rhi_wgpu::Api;

use crate::rig::{Picture, Rig, aimed, assert_shows, at, matte};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);

/// Runs a test in the dark, with the dark room's camera, on each back end.
fn on_each_back_end(test: impl Fn(&mut Rig)) {
    for api in [Api::Gl, Api::Vulkan] {
        let mut rig = Rig::on(api);
        rig.scene.set_sky(&Sky::plain(Color::BLACK).with_ambient(0.0), None);
        rig.view.camera = Camera::orthographic(10.1).with_range(0.1, 100.0);
        rig.view.pose = aimed(Vec3::Y * 10.0, Vec3::ZERO);
        test(&mut rig);
    }
}

/// A picture of these lines alone.
fn drawn(rig: &mut Rig, draw: impl FnOnce(Pen<'_>)) -> Picture {
    rig.scene.lines.clear();
    draw(rig.scene.lines.pen(RED));
    rig.picture()
}

fn red_in_column(picture: &Picture, x: u32) -> f32 {
    (0..picture.0.height()).map(|y| picture.pixel(x, y).x).sum()
}

/// In pixels.
fn red_area(picture: &Picture) -> f32 {
    (0..picture.0.width()).map(|x| red_in_column(picture, x)).sum()
}

#[test]
fn a_line_has_its_own_colour_and_width_whatever_the_film() {
    on_each_back_end(|rig| {
        (rig.view.camera.exposure, rig.view.camera.gamma) = (0.001, 4.0);
        let (from, to) = (Vec3::new(-4.0, 0.0, 1.0), Vec3::new(4.0, 0.0, 3.0));
        let color = Color::rgb(0.9, 0.3, 0.1);
        let picture = drawn(rig, |pen| _ = pen.color(color).width(3.0).line(from, to));
        assert_shows(picture.floor(2.0, 2.5), color.to_vec3());
        assert_shows(picture.floor(2.0, -2.5), Vec3::ZERO);
        for width in [0.5, 1.0, 2.0, 7.5] {
            let picture = drawn(rig, |pen| _ = pen.width(width).line(from, to));
            // A column crosses the slope of one in four obliquely.
            let expected = width * 17f32.sqrt() / 4.0;
            for x in 20..80 {
                let found = red_in_column(&picture, x);
                assert!((found - expected).abs() < 0.06, "{found} for {expected} in column {x}");
            }
        }
        let dot = drawn(rig, |pen| _ = pen.width(20.0).point(Vec3::X));
        assert!((red_area(&dot) - PI * 100.0).abs() < 2.0);
        let faint = drawn(rig, |pen| _ = pen.color(Color { a: 0.25, ..RED }).point(Vec3::ZERO));
        assert_shows(faint.middle(), [0.25, 0.0, 0.0]);
    });
}

#[test]
fn an_object_hides_a_line_unless_that_is_on_top() {
    on_each_back_end(|rig| {
        rig.add(Primitive::Box { size: Vec3::splat(2.0) }, &matte(0.0), at(0.0, 0.0, 0.0));
        for camera in [rig.view.camera.clone(), Camera::default()] {
            rig.view.camera = camera;
            rig.scene.lines.clear();
            let green = Color::rgb(0.0, 1.0, 0.0);
            rig.scene.lines.pen(green).on_top().line(Vec3::Z * -0.5, Vec3::Z * -4.0);
            // It comes up through the box's top, a little to the right of the middle.
            rig.scene.lines.pen(RED).line(Vec3::new(-4.0, -3.0, 0.0), Vec3::new(4.0, 5.0, 0.0));
            rig.scene.lines.pen(RED).line(Vec3::new(-1.0, 3.0, -2.0), Vec3::new(1.0, 3.0, -2.0));
            let picture = rig.picture();
            let row = [35, 44, 47, 51, 56, 65].map(|x| picture.pixel(x, 50).x > 0.9);
            assert_eq!(row, [true, false, false, true, true, true]);
            assert!((20..45).all(|y| picture.pixel(50, y).y > 0.99));
        }
    });
}

#[test]
fn lines_on_a_surface_are_whole_even_at_a_grazing_angle_and_those_under_it_are_not_seen() {
    on_each_back_end(|rig| {
        rig.add(Primitive::Plane { size: Vec2::splat(400.0) }, &matte(0.0), at(0.0, 0.0, 0.0));
        (rig.view.camera, rig.size) = (Camera::default(), UVec2::new(300, 200));
        rig.view.pose = aimed(Vec3::new(0.3, 1.0, 0.0), Vec3::new(1.0, 0.0, -9.0));
        let grid = |pen: Pen<'_>, y: f32| {
            let mut pen = pen.width(4.0).at(at(0.0, y, 0.0));
            for step in [-1.0, 2.0, 5.0, 11.0, 23.0, 47.0] {
                pen.line(Vec3::new(-99.0, 0.0, -step), Vec3::new(99.0, 0.0, -step));
                pen.line(Vec3::new(step, 0.0, 99.0), Vec3::new(step, 0.0, -99.0));
            }
        };
        let [tested, on_top] =
            [drawn(rig, |pen| grid(pen, 0.0)), drawn(rig, |pen| grid(pen.on_top(), 0.0))];
        assert!(red_area(&on_top) > 3000.0);
        assert_eq!(tested.differences(&on_top, 1), 0);
        // At the far end, a line is over two metres thick.
        assert_eq!(red_area(&drawn(rig, |pen| grid(pen, -2.0))), 0.0);
    });
}

#[test]
fn a_line_that_passes_the_camera_is_cut_at_the_near_and_far_planes() {
    on_each_back_end(|rig| {
        rig.view.camera = Camera::perspective(FRAC_PI_2).with_range(2.0, 10.0);
        rig.view.pose = at(0.0, 0.0, 0.0);
        for reach in [20.0, 1e5] {
            let (behind, ahead) = (Vec3::new(1.0, 0.0, reach), Vec3::new(1.0, 0.0, -reach));
            for (from, to) in [(behind, ahead), (ahead, behind)] {
                let picture = drawn(rig, |pen| _ = pen.width(1.0).line(from, to));
                // At a depth of d, it is 50.5 / d pixels right of the middle.
                let lit: Vec<_> = (0..101).filter(|&x| red_in_column(&picture, x) > 0.5).collect();
                assert_eq!(lit, Vec::from_iter(55..=75));
            }
        }
        let behind = drawn(rig, |mut pen| _ = pen.sphere(Vec3::Z * 3.0, 2.0));
        assert_eq!(red_area(&behind), 0.0);
    });
}

#[test]
fn each_shape_has_the_length_that_geometry_gives_it() {
    let mut rig = Rig::dark_room();
    let turn = Affine3A::from_rotation_x(FRAC_PI_2);
    let mut check = |metres: f32, draw: &dyn Fn(&mut Pen<'_>)| {
        let found = red_area(&drawn(&mut rig, |pen| draw(&mut pen.width(1.0)))) / 10.0;
        // The round ends of the pieces overlap, which adds a little.
        assert!((0.97..1.08).contains(&(found / metres)), "{found} m, not {metres} m");
    };
    check(TAU * 4.0, &|pen| _ = pen.circle(Vec3::ZERO, Vec3::Y * 3.0, 4.0));
    check(8.0, &|pen| _ = pen.arc(Vec3::ZERO, Vec3::Y, Vec3::new(4.0, 1.0, 0.0), -2.0));
    check(TAU * 4.0 + 16.0, &|pen| _ = pen.sphere(Vec3::ZERO, 4.0));
    check(12.0, &|pen| _ = pen.cross(Vec3::ZERO, 6.0));
    check(20.0, &|pen| _ = pen.cuboid(Vec3::ZERO, Vec3::new(4.0, 1.0, 6.0)));
    check(20.0, &|pen| {
        _ = pen.primitive(Primitive::Plane { size: Vec2::new(4.0, 6.0) }, at(0.0, 0.0, 0.0))
    });
    let (radius, half_height) = (2.0, 2.5);
    check(8.0 + 15.0, &|pen| _ = pen.primitive(Primitive::Cylinder { radius, half_height }, turn));
    let capsule = Primitive::Capsule { radius, half_height };
    check(8.0 + 10.0 + 9.0 + TAU * 2.0, &|pen| _ = pen.primitive(capsule, turn));

    let arc = drawn(&mut rig, |mut pen| _ = pen.arc(Vec3::ZERO, Vec3::Y, Vec3::X * 4.0, FRAC_PI_2));
    assert!(arc.floor(0.0, -4.0).x > 0.9 && arc.floor(0.0, 4.0).x == 0.0);
    let axes = drawn(&mut rig, |pen| _ = pen.at(at(1.0, 0.0, 0.0)).axes(turn, 3.0));
    assert!(axes.floor(3.0, 0.0).x > 0.9 && axes.floor(1.0, 2.0).y > 0.7);
}

#[test]
fn outlines_look_the_same_on_both_back_ends_and_a_hundred_kilometres_out() {
    let picture = |api, origin: Vec3| {
        let mut rig = Rig::on(api);
        let shift = Affine3A::from_translation(origin);
        rig.add(Primitive::Box { size: Vec3::splat(2.0) }, &matte(0.5), shift);
        rig.scene.lines.pen(RED).at(shift).cuboid(Vec3::ZERO, Vec3::splat(2.0));
        rig.view.pose = shift * aimed(Vec3::new(2.0, 3.0, 4.0), Vec3::ZERO);
        rig.picture()
    };
    let near = picture(Api::Gl, Vec3::ZERO);
    assert!(near.differences(&picture(Api::Vulkan, Vec3::ZERO), 2) < 10);
    assert_eq!(near.differences(&picture(Api::Gl, Vec3::new(1e5, 2e4, -1e5)), 0), 0);
}

#[test]
fn what_is_not_finite_is_dropped_and_a_muted_list_takes_nothing() {
    let mut lines = Lines::new();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (point, good) = (Vec3::new(0.0, bad, 0.0), Vec3::X);
        let mut pen = lines.pen(RED);
        pen.line(good, point).point(point).arrow(point, good).cross(good, bad).sphere(good, bad);
        pen.circle(good, point, 1.0).arc(good, good, Vec3::Y, bad).cuboid(good, point);
        pen.capsule(good, point, 1.0).cylinder(good, -good, bad).aabb(Aabb::EMPTY);
        pen.axes(Affine3A::from_translation(point), 1.0);
        lines.pen(Color::rgb(bad, 0.0, 0.0)).point(good);
        lines.pen(RED).width(bad).point(good);
        lines.pen(RED).width(-1.0).point(good);
        assert_eq!(lines.len(), 0);
    }
    lines.pen(RED).polyline([Vec3::ZERO, Vec3::X, Vec3::NAN, Vec3::Y, Vec3::Z]);
    assert_eq!(lines.len(), 2);
    lines.set_muted(true);
    lines.pen(RED).point(Vec3::ZERO).sphere(Vec3::ZERO, 1.0);
    lines.extend(&lines.clone());
    assert_eq!(lines.len(), 2);
}

#[test]
fn any_number_of_lines_takes_two_draw_calls_and_none_takes_none() {
    let (mut rig, _) = Rig::recording();
    let without = rig.render().draw_calls;
    for index in 0..1000 {
        rig.scene.lines.pen(Color::hsv(index as f32 * 0.01, 1.0, 1.0)).sphere(Vec3::ZERO, 1.0);
        rig.scene.lines.pen(RED).width(index as f32).on_top().point(Vec3::ZERO);
    }
    assert_eq!(rig.render().draw_calls, without + 2);
    let still = rig.render();
    assert_eq!((still.bytes_uploaded, still.objects_created), (0, 0));
    rig.scene.lines.clear();
    assert_eq!(rig.render().draw_calls, without);
}

#[test]
fn the_last_of_two_hundred_thousand_lines_is_drawn() {
    on_each_back_end(|rig| {
        let picture = drawn(rig, |mut pen| {
            pen.polyline((0..=200_000).map(|index| {
                let (sin, cos) = scalar::sin_cos(index as f32 * (PI / 200_000.0));
                Vec3::new(cos, 0.0, sin) * 4.0
            }));
        });
        assert_eq!(rig.scene.lines.len(), 200_000);
        for (x, z, red) in [(4.0, 0.0, 1.0), (0.0, 4.0, 1.0), (-4.0, 0.0, 1.0), (0.0, -4.0, 0.0)] {
            assert_shows(picture.floor(x, z), [red, 0.0, 0.0]);
        }
    });
}
