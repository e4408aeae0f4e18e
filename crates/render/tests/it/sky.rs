//! The sky: what it shows, the light that it gives, and fog.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use windback_content::{AlphaMode, ColorSpace, Image, Material, Shading};
use windback_math::{Color, Primitive, Vec3, scalar};
use windback_render::{Camera, Fog, Sky, ToneCurve};
use windback_rhi_wgpu::Api;

use crate::lighting::mirrored_by_facets;
use crate::rig::{Rig, aimed, assert_shows, at, glowing, matte};

/// The direction at a place in an equirectangular picture.
fn direction(u: f32, v: f32) -> Vec3 {
    let ((ring, y), (x, ahead)) = (scalar::sin_cos(v * PI), scalar::sin_cos((u - 0.5) * TAU));
    Vec3::new(ring * x, y, -ring * ahead)
}

fn float_image(width: u32, height: u32, light: impl Fn(f32, f32) -> Vec3) -> Image {
    let at = |index| light((index % width) as f32 + 0.5, (index / width) as f32 + 0.5);
    let pixels = (0..width * height).flat_map(|index| at(index).extend(1.0).to_array());
    Image::new(width, height, pixels.collect::<Vec<_>>(), ColorSpace::Linear).unwrap()
}

fn show(rig: &mut Rig, image: &Image) {
    let panorama = rig.renderer.add_panorama(image).unwrap();
    rig.scene.set_sky(&Sky::default().with_ambient(1.0), Some(panorama));
}

fn surround(rig: &mut Rig, light: impl Fn(Vec3) -> Vec3) {
    show(rig, &float_image(256, 128, |x, y| light(direction(x / 256.0, y / 128.0))));
}

/// The integral over the upper half of all directions.
fn integrate(part: impl Fn(Vec3) -> f32) -> f32 {
    let cells =
        (0..256 * 128).map(|index| ((index % 256) as f32 + 0.5, (index / 256) as f32 + 0.5));
    let weighted =
        cells.map(|(x, y)| part(direction(x / 256.0, y / 256.0)) * scalar::sin(y / 256.0 * PI));
    weighted.sum::<f32>() * (TAU / 256.0) * (PI / 256.0)
}

#[test]
fn every_white_ball_vanishes_in_a_white_furnace() {
    let glow = Color::rgb(0.2, 0.4, 0.6);
    let mut rig = Rig::dark_room();
    rig.scene.set_sky(&Sky::plain(glow).with_ambient(1.0), None);
    for (column, row) in
        (0..5).flat_map(|column| (0..3).map(move |row| (column as f32, row as f32)))
    {
        let white = Material::default().with_roughness(column / 4.0).with_metallic(row / 2.0);
        rig.add(
            Primitive::Sphere { radius: 0.9 },
            &white,
            at(column * 2.0 - 4.0, 0.0, row * 2.0 - 2.0),
        );
    }
    for is_panorama in [false, true] {
        if is_panorama {
            surround(&mut rig, |_| glow.to_vec3());
        }
        let picture = rig.picture();
        assert_eq!(rig.render().instances, 15);
        for index in 0..101 * 101 {
            assert_shows(picture.pixel(index % 101, index / 101), glow.to_vec3());
        }
    }
}

#[test]
fn a_white_metal_gives_back_all_the_light_of_a_sun_and_no_more() {
    // By reciprocity, what one eye sees of suns all round is what one sun sends to eyes all round.
    let mut rig = Rig::dark_room();
    rig.view.camera.exposure = 0.2;
    let paint = rig.material(&Material::default());
    rig.floor_of(paint);
    for roughness in [0.7, 1.0] {
        let metal = Material::default().with_metallic(1.0).with_roughness(roughness);
        rig.renderer.set_material(paint, &metal, |_| None).unwrap();
        let mut albedo = 0.0;
        for step in 0..12 {
            let (sin, cos) = scalar::sin_cos((step as f32 + 0.5) / 12.0 * FRAC_PI_2);
            let sun = rig.sun(Vec3::new(sin, cos, 0.0));
            albedo += rig.picture().middle().x / 0.2 / PI * TAU * sin * FRAC_PI_2 / 12.0;
            rig.scene.remove_light(sun);
        }
        assert!((albedo - 1.0).abs() < 0.05, "{albedo} at a roughness of {roughness}");
    }
}

#[test]
fn a_black_surface_mirrors_the_integral_of_its_facets() {
    let mut rig = Rig::dark_room();
    rig.scene.set_sky(&Sky::plain(Color::WHITE).with_ambient(1.0), None);
    let paint = rig.material(&Material::default());
    rig.floor_of(paint);
    for (roughness, height) in [(0.3, 9.0), (0.3, 0.4), (0.6, 0.6), (1.0, 9.0)] {
        let black = Material::new(Color::BLACK).with_roughness(roughness);
        rig.renderer.set_material(paint, &black, |_| None).unwrap();
        let to_eye = Vec3::new(1.0, height, 0.0).normalize();
        rig.view.pose = aimed(to_eye * 10.0, Vec3::ZERO);
        let expected = integrate(|to_light| mirrored_by_facets(roughness, 0.04, to_eye, to_light));
        let shown = rig.picture().middle().x;
        assert!((shown / expected - 1.0).abs() < 0.15, "{shown} for {expected} at {roughness}");
    }
}

#[test]
fn a_reflection_blurs_as_the_facets_spread() {
    // A bright cap, 0.3 radians in radius, that the mirror direction just misses.
    let middle = Vec3::new(0.45, 0.893, 0.0);
    let sky = |toward: Vec3| if toward.dot(middle) > 0.955 { 3.0 } else { 0.0 };
    for api in [Api::Gl, Api::Vulkan] {
        let mut rig = Rig::dark_room_on(api);
        surround(&mut rig, |toward| Vec3::splat(sky(toward)));
        let paint = rig.material(&Material::default());
        rig.floor_of(paint);
        for roughness in [0.0, 0.28, 0.45, 0.67, 1.0] {
            let metal = Material::default().with_metallic(1.0).with_roughness(roughness);
            rig.renderer.set_material(paint, &metal, |_| None).unwrap();
            let lobe = |to: Vec3| mirrored_by_facets(roughness.max(0.1), 1.0, Vec3::Y, to);
            let expected = integrate(|to| lobe(to) * sky(to)) / integrate(lobe);
            let shown = rig.picture().middle().x;
            assert!(
                (shown - expected).abs() < 0.2 * expected + 0.01,
                "{shown} for {expected} at {roughness}"
            );
        }
    }
}

#[test]
fn a_panorama_is_shown_by_direction_and_lights_the_scene() {
    // Four quarters round, from behind by the left; only the upper half is lit, brighter than white.
    let quarters = [[4.0, 0.0, 0.0], [0.0, 4.0, 0.0], [0.0, 0.0, 4.0], [4.0, 4.0, 0.0]];
    let pixels = (0..32 * 64).flat_map(|index| {
        let [r, g, b] = if index < 16 * 64 { quarters[(index + 8) % 64 / 16] } else { [0.0; 3] };
        [r, g, b, 1.0_f32]
    });
    let image = Image::new(64, 32, pixels.collect::<Vec<_>>(), ColorSpace::Linear).unwrap();
    let mut rig = Rig::dark_room();
    let panorama = rig.renderer.add_panorama(&image).ok();
    let sky = Sky::default().with_intensity(0.125).with_ambient(1.0);
    rig.scene.set_sky(&sky, panorama);
    let look = |rig: &mut Rig, toward: Vec3| {
        rig.view.pose = aimed(Vec3::Y * 9.0, Vec3::Y * 9.5 + toward);
        rig.picture().middle()
    };
    for (toward, color) in [Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::X].into_iter().zip(quarters) {
        assert_shows(look(&mut rig, toward), Vec3::from(color) * 0.125);
    }
    assert_shows(look(&mut rig, Vec3::new(1.0, -1.0, 0.0)), [0.0; 3]);

    // A quarter turn anticlockwise from above takes what was ahead to the left.
    rig.scene.set_sky(&sky.with_rotation(FRAC_PI_2), panorama);
    assert_shows(look(&mut rig, Vec3::NEG_X), [0.0, 0.0, 0.5]);

    rig.floor(&matte(1.0));
    assert_shows(look(&mut rig, Vec3::NEG_Y), [0.25, 0.25, 0.125]);
    // A wall that faces the blue quarter gets sin 45° of the upper half's light from it.
    rig.add(Primitive::Box { size: Vec3::ONE }, &matte(1.0), at(3.0, 10.25, 0.0));
    let wall = look(&mut rig, Vec3::X);
    assert!((wall.z - 0.25 * 0.707).abs() < 0.015, "{wall}");
}

#[test]
fn a_cube_is_shown_from_a_strip_or_a_cross() {
    // Each face's cell, and the world's directions through its middle, to its right and to its top.
    let faces = [
        (Vec3::X, Vec3::Z, Vec3::Y),
        (Vec3::NEG_X, Vec3::NEG_Z, Vec3::Y),
        (Vec3::Y, Vec3::X, Vec3::Z),
        (Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z),
        (Vec3::NEG_Z, Vec3::X, Vec3::Y),
        (Vec3::Z, Vec3::NEG_X, Vec3::Y),
    ];
    let layouts = [
        ((6, 1), [0, 1, 2, 3, 4, 5]),
        ((1, 6), [0, 1, 2, 3, 4, 5]),
        ((4, 3), [6, 4, 1, 9, 5, 7]),
        ((3, 4), [5, 3, 1, 7, 4, 10]),
    ];
    let color = |toward: Vec3| toward.normalize() * 0.4 + 0.5;
    let mut rig = Rig::dark_room();
    for ((columns, rows), cells) in layouts {
        let image = float_image(columns * 24, rows * 24, |x, y| {
            let cell = y as u32 / 24 * columns + x as u32 / 24;
            let Some(face) = cells.iter().position(|&it| it == cell) else { return Vec3::ZERO };
            let (ahead, right, up) = faces[face];
            let turn = if cell == 10 { -1.0 } else { 1.0 };
            color(ahead + (right * (x % 24.0 / 12.0 - 1.0) - up * (y % 24.0 / 12.0 - 1.0)) * turn)
        });
        show(&mut rig, &image);
        for (ahead, right, up) in faces {
            let toward = ahead + right * 0.6 + up * 0.3;
            rig.view.pose = aimed(Vec3::ZERO, toward);
            assert_shows(rig.picture().middle(), color(toward));
        }
    }
}

#[test]
fn even_fog_follows_the_beer_lambert_law_in_every_pass() {
    let mut rig = Rig::dark_room();
    rig.scene.set_fog(Some(
        &Fog::new(0.1).with_color(Color::rgb(0.0, 0.0, 1.0)).with_layer(0.0, 0.0).with_start(2.0),
    ));
    rig.sun(Vec3::Y);
    let red = Color::rgb(1.0, 0.0, 0.0);
    let unlit = Material::new(red).with_shading(Shading::Unlit);
    let lit = Material::new(red).with_specular(0.0);
    let materials = [glowing(red), lit, unlit.clone(), unlit.with_alpha(AlphaMode::Blend)];
    for (index, material) in materials.iter().enumerate() {
        rig.add(Primitive::Box { size: Vec3::ONE }, material, at(index as f32, -0.5, 0.0));
    }
    let (picture, clear) = (rig.picture(), scalar::exp(-0.8));
    for x in [0.0, 1.0, 2.0, 3.0] {
        assert_shows(picture.floor(x, 0.0), [clear, 0.0, 1.0 - clear]);
    }
    assert_shows(picture.floor(-3.0, 0.0), [0.0, 0.0, 1.0]);
}

#[test]
fn fog_takes_a_panoramas_horizon_and_not_its_sun() {
    let mut rig = Rig::dark_room();
    let haze = Vec3::new(0.5, 0.3, 0.1);
    surround(&mut rig, |toward| match toward {
        Vec3 { x: 0.99.., .. } => Vec3::splat(900.0),
        _ if toward.y.abs() < 0.3 => haze,
        _ => Vec3::Z,
    });
    rig.scene.set_fog(Some(&Fog::new(9.0).with_layer(0.0, 0.0)));
    rig.view.pose = aimed(Vec3::ZERO, Vec3::X);
    assert_shows(rig.picture().middle(), haze);
}

#[test]
fn a_layer_of_fog_hides_by_the_integral_of_its_density() {
    let mut rig = Rig::dark_room();
    rig.view.camera = Camera::default().with_tone_curve(ToneCurve::Clamp).with_antialias(false);
    rig.scene.set_fog(Some(&Fog::new(0.05).with_color(Color::WHITE).with_layer(1.0, 4.0)));
    rig.floor(&matte(0.0));
    for eye in [Vec3::new(0.0, 900.0, 0.0), Vec3::new(20.0, 6.0, 0.0), Vec3::new(6.0, 1.0, 0.0)] {
        rig.view.pose = aimed(eye, Vec3::ZERO);
        let density = |step| 0.05 * scalar::exp((1.0 - eye.y * (step as f32 + 0.5) / 9000.0) / 4.0);
        let depth = (0..9000).map(density).sum::<f32>() * eye.length() / 9000.0;
        assert_shows(rig.picture().middle(), [1.0 - scalar::exp(-depth); 3]);
    }
    // Straight up from its base, there is as much fog as in 4 m of the base.
    rig.view.pose = aimed(Vec3::Y, Vec3::Y * 2.0);
    assert_shows(rig.picture().middle(), [1.0 - scalar::exp(-0.2); 3]);
}

#[test]
fn outlines_fade_with_what_the_fog_hides() {
    let mut rig = Rig::dark_room();
    rig.view.camera = rig.view.camera.clone().with_outline(windback_render::Outline::default());
    rig.add(Primitive::Box { size: Vec3::ONE }, &glowing(Color::WHITE), at(0.0, -0.5, 0.0));
    rig.scene.set_fog(Some(&Fog::new(0.1).with_color(Color::WHITE).with_layer(0.0, 0.0)));
    let picture = rig.picture();
    let darkest = (0..101).map(|x| picture.pixel(x, 50).x).fold(1.0, f32::min);
    assert_shows(Vec3::splat(darkest), [1.0 - scalar::exp(-1.0); 3]);
}
