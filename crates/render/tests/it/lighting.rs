//! Pictures against the formulas of light.

use std::f32::consts::PI;

use windback_content::{Material, Shading};
use windback_math::{Affine3A, Color, Primitive, Quat, Rng, Vec2, Vec3, scalar};
use windback_render::{DirectionalLight, PointLight, Projection, SpotLight, Viewpoint};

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
        let black =
            Material::new(Color::BLACK).with_roughness(roughness).with_shading(Shading::BlinnPhong);
        rig.renderer.set_material(paint, &black, |_| None).unwrap();
        let angle = degrees.to_radians();
        let sun = rig.sun(Vec3::new(scalar::sin(angle), scalar::cos(angle), 0.0));
        let exponent = 2.0 / scalar::powf(roughness, 4.0) - 2.0;
        let lobe = (exponent + 2.0) / 8.0 * scalar::powf(scalar::cos(angle / 2.0), exponent);
        assert_shows(rig.picture().middle(), [0.04 * lobe * scalar::cos(angle); 3]);
        rig.scene.remove_light(sun);
    }
}

/// GGX, Smith's height-correlated visibility and Schlick's Fresnel as glTF defines them, times the
/// cosine, for a surface that faces +Y.
pub(crate) fn mirrored_by_facets(
    roughness: f32,
    head_on: f32,
    to_eye: Vec3,
    to_light: Vec3,
) -> f32 {
    let (alpha2, halfway) = (scalar::powf(roughness, 4.0), (to_eye + to_light).normalize());
    let spread = halfway.y * halfway.y * (alpha2 - 1.0) + 1.0;
    let hidden = |a: f32, b: f32| a * (b * b * (1.0 - alpha2) + alpha2).sqrt();
    let visible = 0.5 / (hidden(to_light.y, to_eye.y) + hidden(to_eye.y, to_light.y));
    let fresnel = head_on + (1.0 - head_on) * scalar::powf(1.0 - halfway.dot(to_eye), 5.0);
    alpha2 / (PI * spread * spread) * visible * fresnel * to_light.y
}

#[test]
fn the_highlight_is_that_of_ggx_facets() {
    let mut rig = Rig::dark_room();
    let paint = rig.material(&Material::default());
    rig.floor_of(paint);
    let tilted = |degrees: f32| Quat::from_rotation_z(degrees.to_radians()) * Vec3::Y;
    let cases = [
        (0.5, 0.0, 0.0),
        (0.5, 0.0, 30.0),
        (0.35, 40.0, -25.0),
        (0.7, 65.0, -70.0),
        (1.0, 0.0, 0.0),
    ];
    for (roughness, eye, light) in cases {
        let black = Material::new(Color::BLACK).with_roughness(roughness);
        rig.renderer.set_material(paint, &black, |_| None).unwrap();
        let sun = rig.sun(tilted(light));
        rig.view.pose = aimed(tilted(eye) * 10.0, Vec3::ZERO);
        let expected = PI * mirrored_by_facets(roughness, 0.04, tilted(eye), tilted(light));
        let shown = rig.picture().middle().x;
        assert!(
            (shown / expected - 1.0).abs() < 0.08,
            "{shown} for {expected} at {eye}°, {light}°"
        );
        rig.scene.remove_light(sun);
    }
}

#[test]
fn a_normal_that_faces_away_from_the_eye_has_no_false_highlight() {
    let mut rig = Rig::dark_room();
    let away = Vec3::new(-0.5, 0.866, 0.0);
    let corners = [(-5.0, -5.0), (-5.0, 5.0), (5.0, 0.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let mesh = windback_content::Mesh::builder(corners).normals([away; 3]).build().unwrap();
    rig.add(mesh, &Material::new(Color::BLACK).with_roughness(0.1), Affine3A::IDENTITY);
    rig.view.pose = aimed(Vec3::new(10.0, 2.0, 0.0), Vec3::ZERO);
    rig.sun(Vec3::new(-1.0, 0.2, 0.0));
    // The halfway vector is 30° from the normal, far outside so narrow a lobe.
    assert!(rig.picture().middle().x < 0.05);
}

#[test]
fn each_pixel_is_lit_by_its_own_materials_law() {
    let mut rig = Rig::dark_room();
    for (x, shading) in [(-2.0, Shading::Pbr), (2.0, Shading::BlinnPhong)] {
        let black = Material::new(Color::BLACK).with_shading(shading);
        rig.add(Primitive::Plane { size: Vec2::splat(3.0) }, &black, at(x, 0.0, 0.0));
    }
    let from = Vec3::new(0.5, 0.75_f32.sqrt(), 0.0);
    rig.sun(from);
    let picture = rig.picture();
    assert_shows(picture.floor(-2.0, 0.0), [PI * mirrored_by_facets(0.5, 0.04, Vec3::Y, from); 3]);
    let lobe = 4.0 * scalar::powf(scalar::cos(PI / 12.0), 30.0);
    assert_shows(picture.floor(2.0, 0.0), [0.04 * lobe * from.y; 3]);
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
