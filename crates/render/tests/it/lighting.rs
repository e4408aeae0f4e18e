//! Pictures against the formulas of light.

use std::f32::consts::{FRAC_PI_2, PI};

use windback_content::{ColorSpace, Image, Material};
use windback_math::{Affine3A, Color, Primitive, Rng, Vec2, Vec3, scalar};
use windback_render::{DirectionalLight, PointLight, Projection, Sky, SpotLight, Viewpoint};

use crate::rig::{Rig, aimed, assert_shows, at, matte};

/// The luminance of a level matte surface at `point`, lit by a bulb at `lamp`.
fn lit_by_bulb(albedo: f32, lumens: f32, range: f32, lamp: Vec3, point: Vec3) -> f32 {
    let distance = lamp.distance(point);
    let window = (1.0 - scalar::powf(distance / range, 4.0)).max(0.0);
    let lux = lumens / (4.0 * PI) / (distance * distance) * window * window;
    albedo / PI * lux * (lamp.y - point.y) / distance
}

#[test]
fn a_matte_surface_follows_lamberts_law() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(0.8));
    for degrees in [0.0, 30.0, 60.0, 80.0, 120.0_f32] {
        let (sin, cos) = scalar::sin_cos(degrees.to_radians());
        let sun = rig.sun(Vec3::new(sin, cos, 0.0));
        assert_shows(rig.picture().middle(), [0.8 * cos.max(0.0); 3]);
        rig.scene.remove_light(sun);
    }
}

#[test]
fn directional_lights_add_up() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(1.0));
    for color in [Color::rgb(0.2, 0.0, 0.0), Color::rgb(0.0, 0.4, 0.0), Color::rgb(0.1, 0.0, 0.6)] {
        rig.scene
            .add_light(DirectionalLight::new(PI).with_color(color), aimed(Vec3::Y, Vec3::ZERO));
    }
    assert_shows(rig.picture().middle(), [0.3, 0.4, 0.6]);
}

#[test]
fn a_point_light_falls_off_with_the_square_of_distance_and_ends_at_its_range() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(1.0));
    // π candela.
    let bulb = PointLight::new(4.0 * PI * PI, 1000.0);
    let lamp = rig.scene.add_light(bulb.clone(), Affine3A::IDENTITY);
    for height in [1.25, 2.0, 4.0] {
        rig.scene.set_light(lamp, bulb.clone(), at(0.0, height, 0.0));
        assert_shows(rig.picture().middle(), [1.0 / (height * height); 3]);
    }
    rig.scene.set_light(lamp, PointLight::new(4000.0, 5.0), at(0.0, 4.0, 0.0));
    let picture = rig.picture();
    assert!(picture.floor(2.5, 0.0).x > 0.05);
    assert_eq!(picture.floor(3.1, 0.0), Vec3::ZERO);
}

#[test]
fn a_spot_light_is_full_within_its_inner_cone_and_dark_beyond_its_outer() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(1.0));
    let place = Vec3::Y * 4.0;
    let lamp = rig.scene.add_light(SpotLight::default(), Affine3A::IDENTITY);
    for (inner, outer) in [(0.2, 0.4), (0.5, 0.85), (0.1, 2.0)] {
        let spot = SpotLight::new(500.0, 9.0).with_angles(inner, outer);
        rig.scene.set_light(lamp, spot, aimed(place, Vec3::ZERO));
        let picture = rig.picture();
        for x in (0..50).map(|step| step as f32 * 0.1) {
            let [here, inner, outer] = [scalar::atan(x / 4.0), inner, outer].map(scalar::cos);
            let cone = ((here - outer) / (inner - outer)).clamp(0.0, 1.0);
            let expected = lit_by_bulb(1.0, 500.0, 9.0, place, Vec3::X * x) * cone * cone;
            assert_shows(picture.floor(x, 0.0), [expected; 3]);
        }
    }
}

#[test]
fn every_pixel_gets_the_sum_of_all_the_lamps_that_reach_it() {
    let mut rig = Rig::dark_room();
    rig.add(Primitive::Plane { size: Vec2::splat(2000.0) }, &matte(1.0), Affine3A::IDENTITY);
    let mut rng = Rng::new(5);
    let (min, max) = (Vec3::new(-12.0, 0.6, -20.0), Vec3::new(12.0, 2.0, 8.0));
    let lamps: Vec<_> = (0..300).map(|_| (rng.point(min, max), rng.range(1.0..6.0))).collect();
    for &(place, range) in &lamps {
        rig.scene.add_light(PointLight::new(6.0, range), Affine3A::from_translation(place));
    }
    rig.size.x = 150;
    rig.view.pose = aimed(Vec3::new(1.0, 3.0, 5.0), Vec3::ZERO);
    for projection in
        [Projection::Perspective { fov: 0.9 }, Projection::Orthographic { height: 6.0 }]
    {
        rig.view.camera.projection = projection;
        let picture = rig.picture();
        let viewpoint = Viewpoint::new(&rig.view.camera, rig.view.pose, 150.0 / 101.0);
        for (x, y) in (0..150).step_by(2).flat_map(|x| (0..101).step_by(2).map(move |y| (x, y))) {
            let ray = viewpoint.ray((Vec2::new(x as f32, y as f32) + 0.5) / rig.size.as_vec2());
            let point = ray.at(-ray.origin.y / ray.direction.y);
            let sum: f32 =
                lamps.iter().map(|&(at, range)| lit_by_bulb(1.0, 6.0, range, at, point)).sum();
            assert_shows(picture.pixel(x, y), [sum.min(1.0); 3]);
        }
    }
}

#[test]
fn the_highlight_is_blinn_phong_with_an_exponent_from_roughness() {
    let mut rig = Rig::dark_room();
    let paint = rig.material(&Material::default());
    rig.floor_of(paint);
    for (roughness, degrees) in
        [(0.5, 0.0), (0.5, 30.0), (0.35, 0.0), (0.35, 15.0), (0.8, 40.0_f32)]
    {
        let black = Material::new(Color::BLACK).with_roughness(roughness);
        rig.renderer.set_material(paint, &black, |_| None).unwrap();
        let angle = degrees.to_radians();
        let sun = rig.sun(Vec3::new(scalar::sin(angle), scalar::cos(angle), 0.0));
        let exponent = 2.0 / scalar::powf(roughness, 4.0) - 2.0;
        let lobe = (exponent + 2.0) / 8.0 * scalar::powf(scalar::cos(angle / 2.0), exponent);
        assert_shows(rig.picture().middle(), [0.04 * lobe * scalar::cos(angle); 3]);
        rig.scene.remove_light(sun);
    }
}

#[test]
fn a_white_ball_vanishes_in_a_plain_sky() {
    let mut rig = Rig::dark_room();
    rig.scene.set_sky(&Sky::plain(Color::rgb(0.2, 0.4, 0.6)).with_ambient(1.0), None);
    rig.add(Primitive::Sphere { radius: 3.0 }, &Material::default(), Affine3A::IDENTITY);
    let picture = rig.picture();
    assert_eq!(rig.render().instances, 1);
    for x in [0.0, 1.5, 2.8, 4.0] {
        assert_shows(picture.floor(x, 0.0), [0.2, 0.4, 0.6]);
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
fn a_shadows_edge_falls_where_geometry_puts_it() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(0.8));
    rig.add(Primitive::Box { size: Vec3::splat(2.0) }, &matte(0.8), at(0.0, 1.0, 0.0));
    let sun = DirectionalLight::new(PI).with_color(Color::WHITE);
    let lamp = rig.scene.add_light(sun.clone(), aimed(Vec3::new(-1.0, 1.0, 0.0), Vec3::ZERO));
    let lit = [0.8 * 0.5_f32.sqrt(); 3];
    let picture = rig.picture();
    for (x, z) in [(1.1, 0.0), (2.9, 0.0), (2.0, 0.9), (2.0, -0.9)] {
        assert_shows(picture.floor(x, z), [0.0; 3]);
    }
    for (x, z) in [(3.1, 0.0), (2.0, 1.1), (2.0, -1.1), (-1.1, 0.0), (0.0, 0.0)] {
        assert_shows(picture.floor(x, z), lit);
    }
    rig.scene.set_light(
        lamp,
        sun.with_shadows(false),
        aimed(Vec3::new(-1.0, 1.0, 0.0), Vec3::ZERO),
    );
    assert_shows(rig.picture().floor(2.0, 0.0), lit);
}

#[test]
fn a_wide_floor_does_not_shade_itself_at_any_angle_of_the_sun() {
    let mut rig = Rig::dark_room();
    rig.add(Primitive::Plane { size: Vec2::splat(500.0) }, &matte(0.8), Affine3A::IDENTITY);
    // Something that fell off the edge long ago.
    rig.add(Primitive::Sphere { radius: 1.0 }, &matte(0.8), at(0.0, -1e8, 0.0));
    for height in [0.1, 0.5, 1.5, 20.0] {
        let from = Vec3::new(0.8, height, 0.6).normalize();
        let sun = DirectionalLight::new(PI).with_color(Color::WHITE);
        let lamp = rig.scene.add_light(sun, aimed(from, Vec3::ZERO));
        let picture = rig.picture();
        for index in 0..101 * 101 {
            assert_shows(picture.pixel(index % 101, index / 101), [0.8 * from.y; 3]);
        }
        rig.scene.remove_light(lamp);
    }
}

#[test]
fn a_real_sun_fits_the_light_buffer_at_a_real_exposure() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(0.8));
    let sun = DirectionalLight::new(1e5 * PI).with_color(Color::WHITE);
    rig.scene.add_light(sun, aimed(Vec3::Y, Vec3::ZERO));
    rig.view.camera.exposure = 0.5e-5;
    assert_shows(rig.picture().middle(), [0.4; 3]);
}
