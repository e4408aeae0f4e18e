use std::sync::Arc;

use windback_content::{Brush, ColorSpace, DrawList, Image, Sampling};
use windback_math::{Affine3A, Color, Primitive, UVec2, Vec2, Vec3};
use windback_render::{Backdrop, Composition, FrameStats, Layer, Renderer, Sign, Target};
use windback_rhi_wgpu::Api;

use super::{BLUE, Easel, GREEN, RED, SIDE, posed, quarters, region};
use crate::rig::{Picture, Rig, assert_shows, at, glowing};

fn rectangle(brush: &Brush, min: [f32; 2], max: [f32; 2], color: Color) -> DrawList {
    let mut list = DrawList::default();
    list.rectangle(brush, [min.into(), max.into()], [Vec2::ZERO, Vec2::ONE], color);
    list
}

fn compose(renderer: &mut Renderer, kept: &mut Composition, lists: &[&DrawList]) -> FrameStats {
    let (layer, target) =
        (Layer::fill(BLUE, region(0, 0, 4, 4)), Target::Offscreen(UVec2::splat(SIDE)));
    renderer.compose(kept, Backdrop::Black, &[layer], lists, target).unwrap()
}

fn overlay(easel: &mut Easel, lists: &[&DrawList]) -> Picture {
    let mut composition = Composition::default();
    compose(&mut easel.renderer, &mut composition, lists);
    Picture(easel.renderer.read_composition(&composition).unwrap())
}

#[test]
fn an_overlay_is_in_pixels_over_the_layers_clipped_and_sampled_as_it_asks() {
    // A disc of radius 6 in 16 pixels.
    let field = Arc::new(Image::from_fn(16, 16, ColorSpace::Linear, |x, y| {
        let inside = 6.0 - Vec2::new(x as f32 - 7.5, y as f32 - 7.5).length();
        let value = ((0.5 + inside / 16.0) * 255.0).round() as u8;
        [0, value, 255, 0]
    }));
    for mut easel in Easel::on_each_api() {
        let whole = |brush: &Brush| rectangle(brush, [0.0; 2], [64.0; 2], Color::WHITE);
        let half = rectangle(&Brush::default(), [2.0; 2], [8.0; 2], Color { a: 0.4, ..RED });
        let picture = overlay(&mut easel, &[&half]);
        assert_shows(picture.pixel(1, 1), [0.0, 0.0, 1.0]);
        assert_shows(picture.pixel(2, 2), [0.4, 0.0, 0.6]);
        assert_shows(picture.pixel(7, 7), [0.4, 0.0, 0.0]);

        let clip = (Vec2::new(20.0, 10.0), Vec2::new(50.0, 40.0));
        let sharp = Brush::new(quarters(), Sampling::Pixelated).with_clip(clip);
        let picture = overlay(&mut easel, &[&whole(&sharp)]);
        let count = |color: Color| picture.all().filter(|&it| it == color.to_vec3()).count();
        assert_eq!([RED, GREEN, Color::WHITE].map(count), [12 * 22, 18 * 22, 18 * 8]);

        let picture = overlay(&mut easel, &[&whole(&Brush::new(quarters(), Sampling::Smooth))]);
        assert_shows(picture.pixel(24, 8), [1.0 - 8.5 / 32.0, 8.5 / 32.0, 0.0]);

        let picture =
            overlay(&mut easel, &[&whole(&Brush::new(field.clone(), Sampling::Distance))]);
        let disc = std::f32::consts::PI * 24.0 * 24.0;
        assert!((picture.area() / disc - 1.0).abs() < 0.015, "{}", picture.area());
        let soft = picture.all().filter(|it| (0.02..0.98).contains(&it.x)).count();
        assert!((100..250).contains(&soft), "a rim of 150 pixels has {soft}");
    }
}

#[test]
fn a_still_overlay_uploads_nothing_and_clips_do_not_split_its_draw_calls() {
    let (mut easel, mut kept) = (Easel::recording(), Composition::default());
    let brush = Brush::new(quarters(), Sampling::Smooth);
    let lists = [9.0, 19.0].map(|edge| {
        rectangle(
            &brush.clone().with_clip((Vec2::ZERO, Vec2::splat(edge))),
            [0.0; 2],
            [30.0; 2],
            RED,
        )
    });
    compose(&mut easel.renderer, &mut kept, &[]);
    let bare = compose(&mut easel.renderer, &mut kept, &[&DrawList::default()]);
    assert_eq!((bare.draw_calls, bare.bytes_uploaded, bare.objects_created), (1, 0, 0));
    compose(&mut easel.renderer, &mut kept, &[&lists[0], &lists[1]]);
    let still = compose(&mut easel.renderer, &mut kept, &[&lists[0], &lists[1]]);
    assert_eq!((still.draw_calls, still.bytes_uploaded, still.objects_created), (2, 0, 0));
}

#[test]
fn a_list_on_a_canvas_turns_with_its_clip() {
    let brush = Brush::default().with_clip((Vec2::ZERO, Vec2::new(10.0, 4.0)));
    let list = Arc::new(rectangle(&brush, [-50.0; 2], [50.0; 2], RED));
    let place = posed([2.0; 2], std::f32::consts::FRAC_PI_2, [0.0; 2]);
    let picture = Easel::on(Api::Gl).picture(|canvas| canvas.list(&list, place));
    assert_eq!((picture.area(), picture.at(-7.5, 19.5).x), (160.0, 1.0));
}

#[test]
fn signs_keep_their_colours_lie_far_to_near_and_are_hidden_by_what_is_nearer() {
    let sign = |color, pose: Affine3A| {
        let list = Arc::new(rectangle(&Brush::default(), [-0.5; 2], [0.5; 2], color));
        Sign::new(list, pose)
    };
    let (orange, flat) =
        (Color::rgb(0.9, 0.3, 0.1), Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2));
    for api in [Api::Gl, Api::Vulkan] {
        let mut rig = Rig::dark_room_on(api);
        rig.add(Primitive::Plane { size: Vec2::new(10.0, 4.0) }, &glowing(BLUE), at(0.0, 0.0, 0.0));
        rig.view.camera.exposure = 0.5;
        rig.scene.signs = vec![
            sign(orange, at(-4.0, 0.0, 0.0) * flat),
            sign(RED, at(-2.0, -1.0, 2.0) * flat),
            sign(GREEN, at(0.0, -1.0, 0.0) * flat).with_on_top(true),
            sign(RED, at(0.0, 1.0, 0.0) * flat),
            sign(GREEN, at(2.0, 2.0, 0.0) * flat),
            sign(RED, at(2.0, 1.0, 0.0) * flat),
            sign(RED, at(4.0, 1.0, 0.0)).with_faces_camera(true),
            sign(RED, Affine3A::from_translation(Vec3::NAN)),
        ];
        let picture = rig.picture();
        assert_shows(picture.floor(-4.0, 0.0), orange.to_vec3());
        assert_shows(picture.floor(-2.0, 1.7), [0.0, 0.0, 0.5]);
        assert_shows(picture.floor(-2.0, 2.3), RED.to_vec3());
        assert_shows(picture.floor(0.0, 0.0), GREEN.to_vec3());
        assert_shows(picture.floor(2.0, 0.0), GREEN.to_vec3());
        assert_shows(picture.floor(4.0, 0.3), RED.to_vec3());
        assert_eq!(rig.render().bytes_uploaded, 0);
    }
}
