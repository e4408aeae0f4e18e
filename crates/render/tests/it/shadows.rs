//! Shadows fall where geometry puts them, with no acne and no gap, and stand still.

use std::f32::consts::PI;

use windback_content::{AlphaMode, Material};
use windback_math::{Affine3A, Color, Primitive, UVec2, Vec2, Vec3};
use windback_render::{Camera, DirectionalLight, Light, PointLight, SpotLight, ToneCurve};
use windback_rhi_wgpu::Api;

use crate::rig::{Rig, aimed, assert_shows, at, matte};

fn sun() -> DirectionalLight {
    DirectionalLight::new(PI).with_color(Color::WHITE)
}

fn block(rig: &mut Rig, size: Vec3, middle: Vec3) {
    rig.add(Primitive::Box { size }, &matte(0.8), Affine3A::from_translation(middle));
}

/// Flat ground, seen in perspective.
fn plain() -> Rig {
    let mut rig = Rig::dark_room();
    rig.view.camera = Camera::default().with_tone_curve(ToneCurve::Clamp).with_antialias(false);
    rig.add(Primitive::Plane { size: Vec2::splat(1000.0) }, &matte(0.8), Affine3A::IDENTITY);
    rig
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
fn a_shadows_edge_is_within_three_pixels_of_its_place_in_every_cascade() {
    let mut rig = plain();
    rig.scene.add_light(sun(), aimed(Vec3::new(-1.0, 1.0, 0.0), Vec3::ZERO));
    rig.size = UVec2::new(401, 301);
    block(&mut rig, Vec3::new(0.2, 1.0, 900.0), Vec3::new(-1.1, 0.5, 0.0));
    // The wall's shadow ends on the line x = 0, which is the picture's middle column.
    rig.view.pose = aimed(Vec3::new(0.0, 3.0, 0.0), Vec3::new(0.0, 0.0, -6.0));
    let picture = rig.picture();
    let lit = [0.8 * 0.5_f32.sqrt(); 3];
    // Row 34 shows the ground 70 m away, and the last row 2 m.
    for row in 34..301 {
        assert_shows(picture.pixel(197, row), [0.0; 3]);
        (203..401).for_each(|column| assert_shows(picture.pixel(column, row), lit));
    }
}

#[test]
fn shadows_stand_still_while_the_camera_turns_and_creeps() {
    let mut rig = plain();
    let post = Affine3A::from_rotation_y(0.4) * at(0.0, 0.5, 0.0);
    rig.add(Primitive::Box { size: Vec3::ONE }, &matte(0.8), post);
    // Coarse texels, on the slope of whose edge the least shift would show.
    let coarse = DirectionalLight::new(4.0).with_color(Color::WHITE).with_cascades(1, 512);
    rig.scene.add_light(coarse, aimed(Vec3::new(-1.0, 1.0, 0.3), Vec3::ZERO));
    let mut spots = (0..20).map(|step| Vec3::new(0.8 + step as f32 * 0.05, 0.0, -0.4));
    let spot = spots.find(|&spot| {
        rig.view.pose = aimed(Vec3::new(3.0, 4.0, 0.0), spot);
        rig.picture().middle().z > 0.3
    });
    let spot = spot.unwrap();
    let mut seen = Vec::new();
    for step in 0..8 {
        let eye = Vec3::new(3.0 + step as f32 * 0.07, 4.0, step as f32 * 0.9 - 3.0);
        rig.view.pose = aimed(eye, spot);
        seen.push(rig.picture().middle().z);
    }
    assert!(seen.iter().all(|shade| (shade - seen[0]).abs() < 0.012), "{seen:?}");
    assert!(seen[0] > 0.05 && seen[0] < 0.6, "the spot is not on the edge: {seen:?}");
}

#[test]
fn a_shadow_touches_the_foot_of_what_casts_it() {
    let lamp = aimed(Vec3::new(-3.0, 3.0, 0.0), Vec3::ZERO);
    let lights: [Light; 3] = [
        sun().into(),
        PointLight::default().with_shadows(true).into(),
        SpotLight::default().with_shadows(true).into(),
    ];
    for light in lights {
        let mut rig = Rig::dark_room();
        rig.view.camera =
            Camera::perspective(0.2).with_tone_curve(ToneCurve::Clamp).with_antialias(false);
        rig.view.pose = aimed(Vec3::Y * 2.5, Vec3::ZERO);
        rig.add(Primitive::Plane { size: Vec2::splat(500.0) }, &matte(0.8), Affine3A::IDENTITY);
        block(&mut rig, Vec3::new(0.02, 0.5, 1.0), Vec3::new(-0.01, 0.25, 0.0));
        rig.scene.add_light(light.clone(), lamp);
        // A pixel is 5 mm of floor.
        let picture = rig.picture();
        assert!(picture.pixel(20, 50).x > 0.1, "{light:?}");
        (51..101).for_each(|column| assert_shows(picture.pixel(column, 50), [0.0; 3]));
    }
}

#[test]
fn a_point_light_casts_shadows_all_round_and_leaves_the_rest_as_it_was() {
    for api in [Api::Gl, Api::Vulkan] {
        let mut rig = Rig::dark_room_on(api);
        rig.floor(&matte(0.8));
        // From 2 m up, a tile at 1 m throws a shadow of twice its size, twice as far out.
        let places = [(2.0, 0.3), (-2.0, 0.0), (0.3, 2.0), (0.0, -2.0), (1.0, 1.0), (-0.6, 0.6)];
        for (x, z) in places {
            block(&mut rig, Vec3::new(0.3, 0.001, 0.3), Vec3::new(x, 1.0, z));
        }
        let bulb = PointLight::new(150.0, 30.0);
        // Others first, so that it is not the first in the map.
        for _ in 0..3 {
            rig.scene.add_light(PointLight::new(1.0, 0.5).with_shadows(true), at(0.0, 5.0, 0.0));
        }
        let lamp = rig.scene.add_light(bulb.clone(), at(0.0, 2.0, 0.0));
        let open = rig.picture();
        rig.scene.set_light(lamp, bulb.with_shadows(true), at(0.0, 2.0, 0.0));
        let picture = rig.picture();
        for index in 0..101 * 101 {
            let (column, row) = (index % 101, index / 101);
            let point = Vec2::new(column as f32 - 50.0, row as f32 - 50.0) / 10.0;
            let from = |scale: f32| {
                let distances =
                    places.iter().map(|&it| (Vec2::from(it) * scale - point).abs().max_element());
                distances.fold(f32::MAX, f32::min)
            };
            match from(2.0) {
                _ if from(1.0) < 0.2 => {}
                ..0.15 => assert_shows(picture.pixel(column, row), [0.0; 3]),
                0.45.. => assert_shows(picture.pixel(column, row), open.pixel(column, row)),
                _ => {}
            }
        }
    }
}

#[test]
fn a_point_light_shades_the_ceiling_too() {
    let mut rig = Rig::dark_room();
    rig.view.pose = aimed(Vec3::Y * -10.0, Vec3::ZERO);
    block(&mut rig, Vec3::new(10.0, 0.1, 10.0), Vec3::Y * 2.05);
    block(&mut rig, Vec3::new(0.3, 0.01, 0.3), Vec3::new(0.5, 1.0, 0.3));
    rig.scene.add_light(PointLight::new(150.0, 30.0).with_shadows(true), Affine3A::IDENTITY);
    // From below, X runs to the left.
    let picture = rig.picture();
    assert_shows(picture.floor(-1.0, 0.6), [0.0; 3]);
    assert!([(1.0, 0.6), (-1.0, -0.6)].iter().all(|&(x, z)| picture.floor(x, z).x > 0.3));
}

#[test]
fn a_spot_lights_shadow_falls_where_geometry_puts_it_at_any_width() {
    for outer in [0.9, 1.4] {
        let mut rig = Rig::dark_room();
        rig.floor(&matte(0.8));
        block(&mut rig, Vec3::new(0.5, 0.001, 0.5), Vec3::new(1.0, 2.0, 0.5));
        let (spot, pose) =
            (SpotLight::default().with_angles(0.8, outer), aimed(Vec3::Y * 4.0, Vec3::X * 0.5));
        let lamp = rig.scene.add_light(spot.clone(), pose);
        let open = rig.picture();
        rig.scene.set_light(lamp, spot.with_shadows(true), pose);
        let picture = rig.picture();
        for (x, z) in [(1.6, 1.0), (2.4, 1.0), (2.0, 0.6), (2.0, 1.4)] {
            assert!(open.floor(x, z).x > 0.1);
            assert_shows(picture.floor(x, z), [0.0; 3]);
        }
        // The shadow is ten pixels square, and its edge may take one more.
        assert!(picture.differences(&open, 2) <= 11 * 11);
    }
}

#[test]
fn a_bumpy_floor_does_not_shade_itself() {
    let mut rig = Rig::dark_room();
    let ripples =
        windback_content::Image::from_fn(2, 1, windback_content::ColorSpace::Linear, |x, _| {
            [28 + 200 * x as u8, 128, 200, 255]
        });
    let bumpy =
        matte(0.8).with_normal_texture("a".into()).with_uv_transform(Vec2::splat(9.0), Vec2::ZERO);
    let bumpy = rig.textured(&bumpy, &ripples);
    rig.floor_of(bumpy);
    let (bulb, place) = (PointLight::new(600.0, 30.0), at(7.0, 0.8, -3.0));
    let lamp = rig.scene.add_light(bulb.clone(), place);
    let open = rig.picture();
    rig.scene.set_light(lamp, bulb.with_shadows(true), place);
    assert_eq!(rig.picture().differences(&open, 3), 0);
}

#[test]
fn no_light_leaks_into_a_corner_under_a_thin_roof() {
    let mut rig = plain();
    block(&mut rig, Vec3::new(8.2, 0.1, 40.0), Vec3::Y * 3.05);
    block(&mut rig, Vec3::new(0.1, 3.0, 40.0), Vec3::new(-4.05, 1.5, 0.0));
    rig.scene.add_light(PointLight::new(36_000.0, 20.0).with_shadows(true), at(6.0, 5.0, -2.0));
    rig.view.pose = aimed(Vec3::new(-3.0, 2.5, 0.0), Vec3::new(-4.0, 3.0, 0.0));
    let picture = rig.picture();
    (0..101).for_each(|row| assert_shows(picture.pixel(50, row), [0.0; 3]));
}

#[test]
fn glass_and_faint_surfaces_let_the_sun_through() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(0.8));
    rig.scene.add_light(sun(), aimed(Vec3::new(-1.0, 1.0, 0.0), Vec3::ZERO));
    let veil =
        |alpha| Material::new(Color::rgba(1.0, 1.0, 1.0, alpha)).with_alpha(AlphaMode::Blend);
    let cases = [(Material::glass(Color::WHITE, 0.0), 1.0), (veil(0.3), 1.0), (veil(0.8), 0.0)];
    for (row, (material, _)) in cases.iter().enumerate() {
        rig.add(Primitive::Plane { size: Vec2::splat(0.6) }, material, at(0.0, 2.0, row as f32));
    }
    let picture = rig.picture();
    for (row, (_, lit)) in cases.iter().enumerate() {
        assert_shows(picture.floor(2.0, row as f32), [lit * 0.8 * 0.5_f32.sqrt(); 3]);
    }
}

#[test]
fn a_lamps_shadow_is_drawn_again_only_when_something_in_its_reach_changes() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(0.8));
    let tile = Primitive::Plane { size: Vec2::splat(0.3) };
    let [near, far] = [1.0, 90.0].map(|x| rig.add(tile, &matte(0.8), at(x, 1.0, 0.0)));
    let bulb = PointLight::new(150.0, 9.0);
    let lamp = rig.scene.add_light(bulb.clone(), at(0.0, 2.0, 0.0));
    let unshadowed = rig.render().draw_calls;
    rig.scene.set_light(lamp, bulb.clone().with_shadows(true), at(0.0, 2.0, 0.0));
    assert!(rig.render().draw_calls > unshadowed + 6);
    rig.scene.set_transform(far, at(80.0, 1.0, 0.0));
    assert_eq!(rig.render().draw_calls, unshadowed);

    let shaded = |rig: &mut Rig| {
        let picture = rig.picture();
        [2.0, -2.0, 3.0].into_iter().find(|&x| picture.floor(x, 0.0).x == 0.0)
    };
    assert_eq!(shaded(&mut rig), Some(2.0));
    rig.scene.set_light(lamp, bulb.clone().with_shadows(true), at(-1.0, 2.0, 0.0));
    assert_eq!(shaded(&mut rig), Some(3.0));
    rig.scene.set_transform(near, at(-1.5, 1.0, 0.0) * Affine3A::from_rotation_x(PI));
    assert_eq!(shaded(&mut rig), None);
    let object = rig.scene.object(near).unwrap();
    rig.renderer
        .set_material(object.material, &matte(0.8).with_double_sided(true), |_| None)
        .unwrap();
    assert_eq!(shaded(&mut rig), Some(-2.0));
    rig.renderer.set_mesh(object.mesh, &Primitive::Sphere { radius: 0.001 }.into()).unwrap();
    assert_eq!(shaded(&mut rig), None);
}
