use std::f32::consts::FRAC_PI_2;

use windback_content::Sampling;
use windback_math::{Affine2, Color, Shape2d, UVec2, Vec2};
use windback_render::{Camera2d, CanvasSprite, Framing, Paint, Stroke, Viewpoint, Viewpoint2d};
use windback_rhi_wgpu::Api;

use super::{BLUE, Easel, GREEN, RED, at, image, posed, region};
use crate::rig::assert_shows;

#[test]
fn each_framing_gives_its_scale() {
    let scale = |framing, zoom| {
        let camera = Camera2d::new(framing).with_zoom(zoom);
        Viewpoint2d::new(&camera, Affine2::IDENTITY, UVec2::new(1000, 800), 1.5).pixels_per_unit()
    };
    assert_eq!(scale(Framing::Height { units: 20.0 }, 2.0), 80.0);
    assert_eq!(scale(Framing::Fit { size: Vec2::new(20.0, 10.0) }, 1.0), 50.0);
    assert_eq!(scale(Framing::Pixels { per_unit: 10.0 }, 1.0), 15.0);
    let art = Framing::PixelPerfect { size: UVec2::new(320, 180), per_unit: 16.0, bars: None };
    assert_eq!([scale(art, 1.0), scale(art, 1.4)], [3.0 * 16.0, 4.0 * 16.0]);
    assert_eq!(scale(Framing::Height { units: f32::NAN }, f32::NAN), 80.0);
}

#[test]
fn a_point_is_drawn_at_the_pixel_that_leads_back_to_it() {
    let mut easel = Easel::on(Api::Gl);
    easel.view.camera = Camera2d::new(Framing::Height { units: 8.0 });
    let eye = Vec2::new(100.0, -50.0);
    easel.view.pose = Affine2::from_angle_translation(FRAC_PI_2, eye);
    // The camera's right is the world's up, and its up the world's left.
    let (point, pixel) = (eye + Vec2::new(-1.0, 2.0), Vec2::new(48.0, 24.0));
    let viewpoint = easel.view.viewpoint(UVec2::splat(64));
    assert!(viewpoint.to_pixel(point).abs_diff_eq(pixel, 1e-3));
    assert!(viewpoint.to_world(pixel).abs_diff_eq(point, 1e-3));
    assert!(
        Viewpoint::from(viewpoint).ray(pixel / 64.0).origin.truncate().abs_diff_eq(point, 1e-3)
    );
    let dot = Shape2d::Circle { radius: 0.25 };
    let picture = easel.picture(|it| it.shape(&dot, &Paint::fill(RED), at(point.x, point.y)));
    assert_shows(picture.pixel(48, 24), RED.to_vec3());
}

#[test]
fn a_camera_that_is_scaled_or_mirrored_sees_the_same() {
    let [plain, mirrored] = [Vec2::ONE, Vec2::new(-3.0, 2.0)].map(|scale| {
        Viewpoint2d::new(&Camera2d::default(), Affine2::from_scale(scale), UVec2::splat(64), 1.0)
    });
    assert_eq!(plain, mirrored);
}

#[test]
fn pixel_art_is_whole_squares_between_bars_wherever_it_and_the_camera_are() {
    let mut easel = Easel::on(Api::Gl);
    let framing =
        Framing::PixelPerfect { size: UVec2::new(21, 15), per_unit: 8.0, bars: Some(BLUE) };
    easel.view.camera = Camera2d::new(framing).with_background(Color::WHITE);
    assert_eq!(easel.view.viewpoint(UVec2::splat(64)).rect(), region(0, 9, 63, 45));
    let art = image(5, 3, |x, y| if (x + y) % 2 == 0 { RED } else { GREEN });
    let pictures = [0.0, 0.03, 0.0625, 0.09, -7.77].map(|x| {
        easel.view.pose = Affine2::from_translation(Vec2::splat(x));
        easel.picture(|canvas| {
            let image = canvas.image(&art, Sampling::Pixelated);
            canvas.sprite(&CanvasSprite::new(image, Vec2::new(5.0, 3.0) / 8.0), at(x, x));
        })
    });
    let count = |color: Color| pictures[0].all().filter(|&it| it == color.to_vec3()).count();
    let expected = [8 * 9, 7 * 9, 63 * 45 - 15 * 9, 64 * 64 - 63 * 45];
    assert_eq!([RED, GREEN, Color::WHITE, BLUE].map(count), expected);
    assert!(pictures.iter().all(|it| it.differences(&pictures[0], 0) == 0));
}

#[test]
fn pixel_art_stays_on_its_grid_through_quarter_turns() {
    let mut easel = Easel::on(Api::Gl);
    let framing = Framing::PixelPerfect { size: UVec2::splat(20), per_unit: 8.0, bars: None };
    easel.view.camera = Camera2d::new(framing);
    let art = image(5, 3, |x, y| if (x + y) % 2 == 0 { RED } else { GREEN });
    for quarters in [1.0, 2.0, 3.0, 4.0] {
        let place = posed([1.0; 2], quarters * FRAC_PI_2, [0.3, -0.2]);
        let picture = easel.picture(|canvas| {
            let image = canvas.image(&art, Sampling::Pixelated);
            canvas.sprite(&CanvasSprite::new(image, Vec2::new(5.0, 3.0) / 8.0), place);
        });
        let count = |color: Color| picture.all().filter(|&it| it == color.to_vec3()).count();
        assert_eq!([RED, GREEN].map(count), [8 * 9, 7 * 9], "after {quarters}");
    }
}

#[test]
fn a_rectangles_outline_is_whole_pixels_of_the_art() {
    let mut easel = Easel::on(Api::Gl);
    let framing = Framing::PixelPerfect { size: UVec2::splat(20), per_unit: 8.0, bars: None };
    easel.view.camera = Camera2d::new(framing);
    let shape = Shape2d::Rectangle { size: Vec2::new(6.0, 5.0) / 8.0 };
    for stroke in [Stroke::pixels(RED, 1.0), Stroke::units(RED, 0.125)] {
        let paint = Paint::fill(GREEN).with_stroke(stroke);
        let picture = easel.picture(|it| it.shape(&shape, &paint, at(0.3, -0.2)));
        let count = |color: Color| picture.all().filter(|&it| it == color.to_vec3()).count();
        assert_eq!([RED, GREEN, Color::BLACK].map(count), [22 * 9, 20 * 9, 64 * 64 - 42 * 9]);
    }
}
