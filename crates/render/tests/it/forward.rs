//! Surfaces that are lit as they are drawn, and depth slices.

use std::f32::consts::PI;

use windback_content::{AlphaMode, Material, Shading};
use windback_math::{Affine3A, Color, Primitive, UVec2, Vec2, Vec3, scalar};
use windback_render::{
    Camera, DirectionalLight, Fog, Object, Pipeline, PointLight, Sky, ToneCurve,
};
use windback_rhi_wgpu::Api;

use crate::rig::{Rig, aimed, assert_shows, at, glowing, matte};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const GREEN: Color = Color::rgb(0.0, 1.0, 0.0);
const TILE: Primitive = Primitive::Plane { size: Vec2::splat(2.0) };

fn unlit(color: Color) -> Material {
    Material::new(color).with_shading(Shading::Unlit)
}

fn veil(color: Color) -> Material {
    unlit(Color::rgba(color.r, color.g, color.b, 0.5)).with_alpha(AlphaMode::Blend)
}

#[test]
fn a_material_looks_the_same_deferred_forward_and_blended() {
    for (api, shading) in
        [(Api::Gl, Shading::Pbr), (Api::Vulkan, Shading::Pbr), (Api::Gl, Shading::BlinnPhong)]
    {
        let mut rig = Rig::on(api);
        rig.view.camera.antialias = false;
        rig.view.pose = aimed(Vec3::new(0.5, 2.0, 3.0), Vec3::Y * 0.6);
        let material =
            Material::new(Color::srgb(0.8, 0.4, 0.2)).with_metallic(0.5).with_roughness(0.4);
        let material = material.with_shading(shading).with_emissive(GREEN, 0.05);
        let (ball, paint) = (rig.mesh(Primitive::Sphere { radius: 1.0 }), rig.material(&material));
        rig.scene.add_object(Object::new(ball, paint, at(0.0, 1.0, 0.0)));
        rig.floor_of(paint);
        rig.scene.add_light(DirectionalLight::new(2.0), aimed(Vec3::ONE, Vec3::ZERO));
        rig.scene.add_light(PointLight::new(99.0, 9.0).with_shadows(true), at(-2.0, 2.0, 1.0));
        rig.scene.set_fog(Some(&Fog::new(0.03)));
        let deferred = rig.picture();
        rig.view.pipeline = Pipeline::forward();
        assert_eq!(rig.picture().differences(&deferred, 2), 0, "{api:?}, {shading:?}");
        assert!(!rig.view.textures().any(|name| name == "albedo"));

        // A blended twin, fully opaque, covers the ball.
        rig.view.pipeline = Pipeline::deferred();
        let ball = rig.material(&material.with_alpha(AlphaMode::Blend));
        let mesh = rig.mesh(Primitive::Sphere { radius: 1.0 });
        rig.scene.add_object(Object::new(mesh, ball, at(0.0, 1.0, 0.0)));
        assert_eq!(rig.picture().differences(&deferred, 2), 0, "{api:?}, {shading:?}");
    }
}

#[test]
fn blended_surfaces_are_drawn_from_back_to_front_and_hidden_by_solid_ones() {
    let mut rig = Rig::dark_room();
    rig.floor(&glowing(Color::rgb(0.0, 0.0, 0.8)));
    let (tile, [red, green]) = (rig.mesh(TILE), [RED, GREEN].map(|it| rig.material(&veil(it))));
    for (material, height) in [(red, 3.0), (red, 1.0), (green, 2.0), (green, -1.0)] {
        rig.scene.add_object(Object::new(tile, material, at(0.0, height, 0.0)));
    }
    assert_shows(rig.picture().middle(), [0.625, 0.25, 0.1]);
    rig.add(TILE, &unlit(Color::rgb(0.0, 0.0, 0.4)), at(0.0, 1.5, 0.0));
    assert_shows(rig.picture().middle(), [0.5, 0.25, 0.1]);
    rig.renderer.set_material(red, &veil(RED).with_alpha(AlphaMode::Add), |_| None).unwrap();
    assert_shows(rig.picture().middle(), [0.5, 0.5, 0.2]);
    rig.renderer.set_material(red, &unlit(RED), |_| None).unwrap();
    assert_shows(rig.picture().middle(), [1.0, 0.0, 0.0]);
}

#[test]
fn the_back_of_a_blended_thing_with_two_sides_is_drawn_first() {
    let mut rig = Rig::dark_room();
    let mut shell = matte(1.0).with_alpha(AlphaMode::Blend).with_double_sided(true);
    shell.color.a = 0.5;
    rig.add(Primitive::Box { size: Vec3::ONE }, &shell, Affine3A::IDENTITY);
    // It lights the inside of the bottom, and not the outside of the top.
    rig.scene.add_light(PointLight::new(PI * PI, 99.0), Affine3A::IDENTITY);
    assert_shows(rig.picture().middle(), [0.25; 3]);
}

#[test]
fn an_unlit_surface_shows_its_colour_whatever_the_light_and_the_exposure() {
    let mut rig = Rig::dark_room();
    rig.floor(&unlit(Color::rgb(0.1, 0.5, 0.9)));
    rig.sun(Vec3::Y);
    rig.view.camera.exposure = 0.001;
    assert_shows(rig.picture().middle(), [0.1, 0.5, 0.9]);
}

#[test]
fn a_toon_surface_has_as_many_tones_as_it_asks_for() {
    for bands in [2, 4] {
        let mut rig = Rig::dark_room();
        let toon = matte(0.9).with_shading(Shading::Toon { bands });
        rig.add(Primitive::Sphere { radius: 5.0 }, &toon, Affine3A::IDENTITY);
        rig.sun(Vec3::new(1.0, 1.0, 0.0));
        let picture = rig.picture();
        let tones: Vec<_> =
            (3..98).map(|x| picture.pixel(x, 50).x / 0.9 * (bands - 1) as f32).collect();
        let count = |tone: u32| tones.iter().filter(|it| (**it - tone as f32).abs() < 0.04).count();
        assert!((0..bands).all(|tone| count(tone) > 5), "{tones:?}");
        assert!((0..bands).map(count).sum::<usize>() > 90, "{tones:?}");
    }
}

/// A glowing floor that is red left of the origin and green right of it.
fn two_halves() -> Rig {
    let mut rig = Rig::dark_room();
    for (color, x) in [(RED, -5.0), (GREEN, 5.0)] {
        rig.add(Primitive::Plane { size: Vec2::splat(10.0) }, &glowing(color), at(x, 0.0, 0.0));
    }
    rig
}

#[test]
fn a_pane_passes_its_tint_of_what_it_does_not_mirror_and_blurs_when_rough() {
    let mut rig = two_halves();
    let glass = Material::glass(Color::rgb(0.5, 1.0, 1.0), 0.0);
    let paint = rig.material(&glass);
    let pane = rig.floor_of(paint);
    rig.scene.set_transform(pane, at(0.0, 1.0, 0.0));
    let picture = rig.picture();
    assert_shows(picture.floor(-0.2, 0.0), [0.48, 0.0, 0.0]);
    assert_shows(picture.floor(0.2, 0.0), [0.0, 0.96, 0.0]);
    rig.renderer.set_material(paint, &glass.with_roughness(0.7), |_| None).unwrap();
    let blurred = rig.picture().floor(-0.2, 0.0);
    assert!(blurred.y > 0.25 && blurred.x > 0.2, "{blurred}");
}

#[test]
fn thick_glass_bends_light_by_snells_law() {
    let mut rig = two_halves();
    let tilt = 0.8_f32;
    let slab = at(0.0, 4.0, 0.0)
        * Affine3A::from_rotation_z(tilt)
        * Affine3A::from_scale(Vec3::splat(4.0));
    rig.add(TILE, &Material::glass(Color::WHITE, 1.0), slab);
    // The slab faces up and to the left, so rays from above bend to the right.
    let shift = 4.0 * scalar::sin(tilt - scalar::asin(scalar::sin(tilt) / 1.5));
    let picture = rig.picture();
    assert!(picture.floor(-shift - 0.15, 0.0).x > 0.9 && picture.floor(-shift + 0.15, 0.0).y > 0.9);
}

#[test]
fn what_is_in_front_of_glass_is_drawn_over_it_and_does_not_show_in_it() {
    let mut rig = two_halves();
    let slab = at(0.0, 4.0, 0.0) * Affine3A::from_rotation_z(0.8);
    rig.add(Primitive::Plane { size: Vec2::splat(8.0) }, &Material::glass(Color::WHITE, 4.0), slab);
    // The veil's middle is further than the slab's, and the pole is where rays from x = 1 leave.
    let blue = Color::rgb(0.0, 0.0, 1.0);
    rig.add(Primitive::Plane { size: Vec2::splat(0.5) }, &veil(blue), at(-2.0, 3.0, 0.0));
    rig.add(Primitive::Plane { size: Vec2::splat(0.8) }, &unlit(blue), at(2.2, 9.0, 0.0));
    let picture = rig.picture();
    assert_shows(picture.floor(-2.0, 0.0) * Vec3::Z, [0.0, 0.0, 0.5]);
    assert!(picture.floor(1.0, 0.0).y > 0.9, "{}", picture.floor(1.0, 0.0));
}

#[test]
fn with_no_sky_the_light_buffers_alpha_is_coverage() {
    let mut rig = Rig::dark_room();
    rig.view.pipeline.remove("skybox").unwrap();
    for (x, material) in [(-4.0, matte(0.5)), (-2.0, unlit(RED)), (0.0, veil(RED))] {
        rig.add(TILE, &material, at(x, 0.0, 0.0));
    }
    let image = rig.picture().0;
    let alphas = [10, 30, 50, 90].map(|x| (image.pixel(x, 50).unwrap()[3] * 10.0).round());
    assert_eq!(alphas, [10.0, 10.0, 5.0, 0.0]);
}

/// How many pixels show the wrong one of two walls, 1 m apart at 20 km, over a few views.
fn flickering(api: Api, depth_slices: bool) -> usize {
    let mut rig = Rig::dark_room_on(api);
    rig.view.camera =
        Camera::default().with_range(0.1, 100_000.0).with_tone_curve(ToneCurve::Clamp);
    rig.view.camera.depth_slices = depth_slices;
    for (material, y) in
        [(glowing(GREEN), 0.0), (glowing(RED), -1.0), (unlit(RED), -1.0), (veil(RED), -1.0)]
    {
        rig.add(Primitive::Plane { size: Vec2::splat(60_000.0) }, &material, at(0.0, y, 0.0));
    }
    let wrong = (0..4).map(|step| {
        rig.view.pose =
            aimed(Vec3::new(step as f32 * 777.0, 20_000.0 + step as f32 * 3.3, 900.0), Vec3::ZERO);
        let picture = rig.picture();
        (0..101 * 101).filter(|index| picture.pixel(index % 101, index / 101).x > 0.1).count()
    });
    wrong.sum()
}

#[test]
fn surfaces_a_metre_apart_at_twenty_kilometres_do_not_flicker() {
    assert_eq!((flickering(Api::Gl, true), flickering(Api::Vulkan, true)), (0, 0));
    assert!(flickering(Api::Gl, false) > 10_000);
}

#[test]
fn no_seam_shows_between_depth_slices() {
    let mut rig = Rig::on(Api::Gl);
    rig.size = UVec2::new(64, 512);
    rig.scene.set_sky(&Sky::plain(Color::BLACK), None);
    rig.view.camera = Camera::default().with_range(0.01, 1e5).with_antialias(false);
    rig.view.pose = aimed(Vec3::Y * 9.0, Vec3::new(1.0, 0.0, -30.0));
    rig.add(Primitive::Plane { size: Vec2::splat(4000.0) }, &glowing(GREEN), Affine3A::IDENTITY);
    rig.add(Primitive::Plane { size: Vec2::splat(3000.0) }, &veil(RED), at(0.0, 4.0, 0.0));
    let sliced = rig.picture();
    rig.view.camera = rig.view.camera.clone().with_range(1.0, 1e5);
    rig.view.camera.depth_slices = false;
    assert_eq!(sliced.differences(&rig.picture(), 0), 0);
}
