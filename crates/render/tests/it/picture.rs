//! Whole pictures: the film, precision, and the same result on each back end.

use windback_content::{ColorSpace, Image, Material};
use windback_ids::Ref;
use windback_math::{Affine3A, Color, Primitive, UVec2, Vec3};
use windback_render::{DirectionalLight, Object, PointLight, Sky, SpotLight, ToneCurve};
use windback_rhi_wgpu::Api;

use crate::rig::{Rig, aimed, assert_shows, at, glowing, matte};

/// Something of every stage, round `origin`.
fn still_life(api: Api, origin: Vec3) -> Rig {
    let mut rig = Rig::on(api);
    let shift = Affine3A::from_translation(origin);
    let tiles = Image::from_fn(4, 4, ColorSpace::Srgb, |x, y| {
        [100 + 30 * x as u8, 100 + 30 * y as u8, 90, 255]
    });
    let floor = rig.textured(&Material::default().with_color_texture(Ref::new("tiles")), &tiles);
    let floor = rig.floor_of(floor);
    rig.scene.set_transform(floor, shift);
    let red = Material::new(Color::rgb(0.6, 0.1, 0.1)).with_roughness(0.3);
    rig.add(Primitive::Sphere { radius: 1.0 }, &red, shift * at(-1.0, 1.0, 0.0));
    let mirrored = shift * at(1.5, 0.5, 1.0) * Affine3A::from_scale(Vec3::new(-1.0, 1.0, 2.0));
    rig.add(Primitive::Box { size: Vec3::ONE }, &matte(0.7), mirrored);
    let sun = DirectionalLight::new(2.0).with_shadow_distance(100.0);
    rig.scene.add_light(sun, aimed(Vec3::new(2.0, 3.0, 1.0), Vec3::ZERO));
    rig.scene.add_light(PointLight::new(60.0, 5.0), shift * at(0.0, 1.0, 2.0));
    rig.scene
        .add_light(SpotLight::default(), shift * aimed(Vec3::new(-3.0, 3.0, 3.0), Vec3::NEG_X));
    rig.view.pose = shift * aimed(Vec3::new(1.0, 3.0, 6.0), Vec3::Y);
    rig.size = UVec2::new(200, 120);
    rig
}

#[test]
fn opengl_and_vulkan_give_the_same_picture_and_the_same_intermediates() {
    let [mut gl, mut vulkan] = [Api::Gl, Api::Vulkan].map(|api| still_life(api, Vec3::ZERO));
    let mut seen = Vec::new();
    loop {
        let picture = gl.picture();
        let differing = picture.differences(&vulkan.picture(), 2);
        assert!(differing < 60, "{differing} pixels of {:?} differ", gl.view.shown());
        assert!(
            seen.iter().all(|other| picture.differences(other, 2) > 2000),
            "{:?}",
            gl.view.shown()
        );
        seen.push(picture);
        vulkan.view.show_next();
        if gl.view.show_next().is_none() {
            break;
        }
    }
    assert_eq!(seen.len(), 7);
}

#[test]
fn a_scene_a_hundred_kilometres_out_looks_as_it_does_at_the_origin() {
    let [near, far] = [Vec3::ZERO, Vec3::new(1e5, 2e4, -1e5)].map(|origin| {
        let mut rig = still_life(Api::Gl, origin);
        // The shadow map's grid lies differently there.
        rig.view.pipeline.remove("shadow").unwrap();
        rig.picture()
    });
    assert_eq!(near.differences(&far, 0), 0);
}

#[test]
fn exposure_tone_curve_and_gamma_give_their_formulas() {
    let mut rig = Rig::dark_room();
    rig.floor(&glowing(Color::rgb(0.05, 0.25, 0.5)));
    let camera = rig.view.camera.clone();
    let mut shown = |exposure, curve, gamma| {
        rig.view.camera =
            camera.clone().with_exposure(exposure).with_tone_curve(curve).with_gamma(gamma);
        rig.picture().middle()
    };
    assert_shows(shown(1.0, ToneCurve::Clamp, 2.2), [0.05, 0.25, 0.5]);
    assert_shows(shown(3.0, ToneCurve::Clamp, 2.2), [0.15, 0.75, 1.0]);
    assert_shows(shown(4.0, ToneCurve::Reinhard, 2.2), [0.2 / 1.2, 0.5, 2.0 / 3.0]);
    assert_shows(shown(1.0, ToneCurve::Neutral, 2.2), [0.05, 0.25, 0.5]);
    // The brightest channel x shows as 1 - 0.4² / (x - 0.2).
    assert_shows(Vec3::splat(shown(2.0, ToneCurve::Neutral, 2.2).z), [0.8; 3]);
    assert_shows(shown(1e6, ToneCurve::Neutral, 2.2), [1.0; 3]);
    assert_shows(shown(1.0, ToneCurve::Clamp, 4.4), Vec3::new(0.05, 0.25, 0.5).map(f32::sqrt));
}

#[test]
fn a_faint_gradient_has_no_bands() {
    let mut rig = Rig::dark_room();
    let grey = |step: f32| Color::srgb(step / 255.0, step / 255.0, step / 255.0);
    rig.scene.set_sky(&Sky::gradient(grey(63.0), grey(60.0), grey(60.0)).with_sun(false), None);
    rig.view.pose = aimed(Vec3::ZERO, Vec3::new(0.0, 0.5, -1.0));
    let image = rig.picture().0;
    let row = |y| (0..101).map(|x| image.pixel(x, y).unwrap()[0] * 255.0).sum::<f32>() / 101.0;
    assert!(row(0) - row(100) > 2.0);
    // Undithered, a row is one whole step above the next wherever a band ends.
    assert!((0..100).all(|y| (row(y) - row(y + 1)).abs() < 0.2));
}

#[test]
fn antialiasing_brings_an_edge_nearer_to_its_true_coverage() {
    let mut rig = Rig::dark_room();
    let floor = rig.floor(&glowing(Color::WHITE));
    // The floor's far edge runs through the origin, and rises one pixel in eight.
    let turn = Affine3A::from_rotation_y(windback_math::scalar::atan(0.125));
    rig.scene.set_transform(floor, at(0.0, 0.0, 0.003) * turn * at(0.0, 0.0, 5.0));
    let [jagged, smooth] = [false, true].map(|antialias| {
        rig.view.camera.antialias = antialias;
        let picture = rig.picture();
        let covered = |x| (40..=60).map(|y| picture.pixel(x, y).x).sum::<f32>();
        (20..80).map(|x| (covered(x) - (10.47 + (x as f32 - 50.0) / 8.0)).abs()).sum::<f32>() / 60.0
    });
    assert!(jagged > 0.2 && smooth < jagged / 2.0, "errors of {jagged} and {smooth} pixels");
}

#[test]
fn each_of_many_instances_is_drawn_at_its_own_place_as_they_come_and_go() {
    let mut rig = Rig::dark_room();
    let mesh = rig.mesh(Primitive::Box { size: Vec3::splat(0.15) });
    let colors = [Color::rgb(1.0, 0.0, 0.0), Color::rgb(0.0, 1.0, 0.0)];
    let materials = colors.map(|color| rig.material(&glowing(color)));
    let place = |index: usize| ((index % 40) as f32 * 0.2 - 4.0, (index / 40) as f32 * 0.2 - 4.0);
    let mut ids = Vec::new();
    for index in 0..1600 {
        let (x, z) = place(index);
        ids.push(rig.scene.add_object(Object::new(mesh, materials[index % 2], at(x, 0.0, z))));
        if index % 700 == 0 {
            rig.render();
        }
    }
    rig.render();
    for (index, &id) in ids.iter().enumerate() {
        match index % 7 {
            0 => assert!(rig.scene.remove_object(id)),
            3 => assert!(rig.scene.set_transform(id, at(50.0, 0.0, 0.0))),
            _ => {}
        }
    }
    let picture = rig.picture();
    for index in 0..1600 {
        let color = if matches!(index % 7, 0 | 3) { Color::BLACK } else { colors[index % 2] };
        assert_shows(picture.floor(place(index).0, place(index).1), color.to_vec3());
    }
}
