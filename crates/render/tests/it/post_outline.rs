//! Outlines fall on edges, and nowhere else.

use windback_content::Mesh;
use windback_math::{Affine3A, Color, Primitive, Vec2, Vec3};
use windback_render::{Camera, Object, Outline, RenderSets};

use crate::rig::{Picture, Rig, aimed, assert_shows, at, matte};

/// In the dark room it covers pixels 40 to 60 each way.
const BLOCK: Primitive = Primitive::Box { size: Vec3::new(2.1, 2.0, 2.1) };

fn white(width: f32) -> Outline {
    Outline::default().with_color(Color::WHITE).with_width(width)
}

fn ground() -> Rig {
    let mut rig = Rig::dark_room();
    rig.add(Primitive::Plane { size: Vec2::splat(4000.0) }, &matte(0.5), Affine3A::IDENTITY);
    rig.view.camera.outline = Some(white(1.0));
    rig
}

fn lit(picture: &Picture) -> Vec<(u32, u32)> {
    let pixels = (0..101).flat_map(|y| (0..101).map(move |x| (x, y)));
    pixels.filter(|&(x, y)| picture.pixel(x, y).x > 0.01).collect()
}

#[track_caller]
fn assert_everywhere(picture: &Picture, expected: impl Fn(u32, u32) -> f32) {
    for (x, y) in (0..101).flat_map(|y| (0..101).map(move |x| (x, y))) {
        let (shown, expected) = (picture.pixel(x, y).x, expected(x, y));
        assert!((shown - expected).abs() < 0.01, "{shown} at {x}, {y}, not {expected}");
    }
}

/// From a pixel to the nearest of the block's.
fn distance_outside(x: u32, y: u32) -> f32 {
    let beyond = |at: u32| at.abs_diff(50).saturating_sub(10) as f32;
    Vec2::new(beyond(x), beyond(y)).length()
}

#[test]
fn a_line_lies_on_the_outermost_pixels_of_a_silhouette_and_widens_both_ways() {
    let mut rig = ground();
    rig.add(BLOCK, &matte(0.5), at(0.0, 1.0, 0.0));
    for width in [0.5, 1.0, 3.0, 7.0] {
        rig.view.camera.outline = Some(white(width));
        assert_everywhere(&rig.picture(), |x, y| {
            let inside = 10_u32.saturating_sub(x.abs_diff(50).max(y.abs_diff(50)));
            let distance = distance_outside(x, y) + inside as f32;
            (width.max(1.0) * 0.5 + 0.5 - distance).clamp(0.0, 1.0) * width.min(1.0)
        });
    }
    for width in [1.5, 2.0, 2.5, 4.0, 16.0] {
        rig.view.camera.outline = Some(white(width));
        let picture = rig.picture();
        let across: f32 = (0..50).map(|x| picture.pixel(x, 50).x).sum();
        let down: f32 = (51..101).map(|y| picture.pixel(50, y).x).sum();
        assert!((across - width).abs() < 0.03 && (down - width).abs() < 0.03, "{across}, {down}");
    }
    // The step of 2 m is a fifth of the picture's height.
    rig.view.camera.outline = Some(white(1.0).with_depth_step(0.25));
    assert_eq!(lit(&rig.picture()), []);
}

#[test]
fn a_flat_floor_has_no_line_but_its_horizon() {
    let mut rig = ground();
    for height in [0.02, 0.3, 1.7] {
        rig.view.camera =
            Camera::default().with_range(0.01, 1e4).with_antialias(false).with_outline(white(1.0));
        rig.view.pose = aimed(Vec3::Y * height, Vec3::new(3.0, height - 0.02, -5.0));
        assert_eq!(lit(&rig.picture()), (0..101).map(|x| (x, 50)).collect::<Vec<_>>());
    }
    let camera = Camera::orthographic(2.0).with_antialias(false);
    rig.view.camera = camera.with_outline(white(1.0));
    rig.view.pose = aimed(Vec3::new(40.0, 2.0, 90.0), Vec3::ZERO) * Affine3A::from_rotation_z(0.3);
    assert_eq!(lit(&rig.picture()), []);
}

#[test]
fn a_crease_has_one_line_if_it_is_sharp_enough_and_a_ball_has_none_inside() {
    let mut rig = Rig::dark_room();
    // A ridge of 90° along Z, between two columns of pixels, that fills the picture.
    let ridge = at(0.05, -12.0, 0.0) * Affine3A::from_rotation_z(std::f32::consts::FRAC_PI_4);
    let roof = rig.add(Primitive::Box { size: Vec3::splat(20.0) }, &matte(0.5), ridge);
    rig.view.camera.outline = Some(white(1.0).with_crease_angle(1.5));
    let line = lit(&rig.picture());
    assert!(
        [50, 51].iter().any(|&x| line.iter().copied().eq((0..101).map(|y| (x, y)))),
        "{line:?}"
    );
    rig.view.camera.outline = Some(white(1.0).with_crease_angle(1.65));
    assert_eq!(lit(&rig.picture()), []);

    rig.scene.remove_object(roof);
    rig.add(Primitive::Sphere { radius: 2.0 }, &matte(0.5), Affine3A::IDENTITY);
    rig.view.camera.outline = Some(white(1.0));
    let ring = lit(&rig.picture());
    let is_on_rim = |&(x, y): &(u32, u32)| (Vec2::new(x as f32, y as f32) - 50.0).length() > 18.0;
    assert!(ring.len() > 110 && ring.iter().all(is_on_rim), "{ring:?}");
}

#[test]
fn a_render_set_is_ringed_from_outside_through_what_hides_it() {
    let mut rig = ground();
    let selected = RenderSets::default() | rig.scene.render_set("selected").unwrap();
    let block = Object::new(rig.mesh(BLOCK), rig.material(&matte(0.5)), at(0.0, 1.0, 0.0));
    rig.scene.add_object(block.with_sets(selected));
    rig.add(BLOCK, &matte(0.5), at(1.0, 4.0, 1.0));
    let half_white = Color::rgba(1.0, 1.0, 1.0, 0.5);
    rig.view.camera.outline = Some(Outline::around("selected").with_color(half_white));
    assert_everywhere(&rig.picture(), |x, y| match distance_outside(x, y) {
        0.0 => 0.0,
        distance => 0.5 * (4.0 - distance).clamp(0.0, 1.0),
    });
    rig.view.camera.outline = Some(Outline::around("no such set"));
    assert_shows(rig.picture().floor(1.2, 0.0), [0.0; 3]);
}

#[test]
fn rolling_ground_has_no_lines_between_its_facets() {
    // A slope of 40 strips, each about 1° steeper than the last: no part hides another.
    let corner = |strip: u32, x: f32| {
        let z = strip as f32 * -2.0;
        Vec3::new(x, z * z / 200.0, z)
    };
    let corners = (0..40).flat_map(|strip| {
        [(0, -99.0), (0, 99.0), (1, 99.0), (0, -99.0), (1, 99.0), (1, -99.0)]
            .map(|(further, x)| corner(strip + further, x))
    });
    let mut rig = Rig::dark_room();
    let valley = Mesh::builder(corners.collect::<Vec<_>>()).build().unwrap();
    rig.add(valley, &matte(0.5), Affine3A::IDENTITY);
    rig.view.camera = Camera::perspective(0.3).with_antialias(false).with_outline(white(1.0));
    rig.view.pose = aimed(Vec3::Y * 0.4, Vec3::new(0.0, 0.4, -9.0));
    assert_eq!(lit(&rig.picture()), []);
}
