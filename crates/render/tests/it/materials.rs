//! Pictures of each part of a material, and of transforms that bend normals.

use windback_content::{AlphaMode, ColorSpace, Image, Material, Mesh, Shading, Topology, Wrap};
use windback_ids::Ref;
use windback_math::{Affine3A, Color, Primitive, Quat, Vec2, Vec3, Vec4};
use windback_render::{DirectionalLight, Object, Sky};

use crate::rig::{Rig, aimed, assert_shows, at, glowing, matte};

fn with_picture() -> Material {
    matte(1.0).with_color_texture(Ref::new("picture"))
}

fn flat(color_space: ColorSpace, pixel: [u8; 4]) -> Image {
    Image::from_fn(1, 1, color_space, |_, _| pixel)
}

fn lit_from_above() -> Rig {
    let mut rig = Rig::dark_room();
    rig.sun(Vec3::Y);
    rig
}

#[test]
fn a_texture_lies_upright_and_keeps_its_colours() {
    let colors = [[200, 30, 30, 255], [30, 200, 30, 255], [30, 30, 200, 255], [128, 128, 128, 255]];
    let image =
        Image::from_fn(32, 32, ColorSpace::Srgb, |x, y| colors[(y / 16 * 2 + x / 16) as usize]);
    let mut rig = lit_from_above();
    let wide = image.to_format(windback_content::PixelFormat::Rgba16).into_owned();
    for image in [image, wide] {
        let material = rig.textured(&with_picture(), &image);
        let floor = rig.floor_of(material);
        let picture = rig.picture();
        for (color, (x, z)) in
            colors.into_iter().zip([(-2.5, -2.5), (2.5, -2.5), (-2.5, 2.5), (2.5, 2.5)])
        {
            assert_shows(picture.floor(x, z), Color::from_srgb8(color).to_vec3());
        }
        rig.scene.remove_object(floor);
    }
}

#[test]
fn a_pattern_finer_than_pixels_shows_its_mean() {
    let mut rig = lit_from_above();
    let stripes =
        Image::from_fn(8, 8, ColorSpace::Srgb, |x, _| [[0, 0, 0, 255], [255; 4]][x as usize % 2]);
    let material =
        rig.textured(&with_picture().with_uv_transform(Vec2::splat(77.0), Vec2::ZERO), &stripes);
    rig.floor_of(material);
    let picture = rig.picture();
    (5..95).for_each(|x| assert_shows(picture.pixel(x, 50), [0.5; 3]));
}

#[test]
fn a_missing_or_removed_texture_or_material_shows_the_placeholder() {
    let mut rig = lit_from_above();
    let is_chequered = |rig: &mut Rig| {
        let picture = rig.picture();
        assert_shows(picture.floor(0.6, 0.6), [1.0, 0.0, 1.0]);
        assert!(picture.floor(-0.6, 0.6).max_element() < 0.2);
    };
    let material = rig.material(&with_picture());
    rig.floor_of(material);
    is_chequered(&mut rig);

    let texture = rig.renderer.add_texture(&flat(ColorSpace::Srgb, [0, 255, 0, 255])).unwrap();
    rig.renderer.set_material(material, &with_picture(), |_| Some(texture)).unwrap();
    assert_shows(rig.picture().middle(), [0.0, 1.0, 0.0]);
    rig.renderer.set_texture(texture, &flat(ColorSpace::Srgb, [0, 0, 255, 255])).unwrap();
    assert_shows(rig.picture().middle(), [0.0, 0.0, 1.0]);
    rig.renderer.remove_texture(texture);
    is_chequered(&mut rig);

    rig.renderer.remove_material(material);
    let square = rig.picture().floor(0.6, 0.6);
    assert!(square.x > 0.9 && square.y < 0.2 && square.z > 0.9, "{square}");
}

#[test]
fn a_normal_map_tilts_the_surface_however_it_was_loaded_or_mirrored() {
    let mut rig = Rig::dark_room();
    let to_sun = Vec3::new(2.0, 2.0, -1.0) / 3.0;
    rig.sun(to_sun);
    let bumpy = matte(0.8).with_normal_texture(Ref::new("bumps"));
    for color_space in [ColorSpace::Linear, ColorSpace::Srgb] {
        // (0.48, 0.36, 0.8): toward the picture's right, which is +X, and its top, which is -Z.
        let material = rig.textured(&bumpy, &flat(color_space, [189, 173, 230, 255]));
        let floor = rig.floor_of(material);
        for mirror in [Vec3::ONE, Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.0, 1.0, -1.0)] {
            rig.scene.set_transform(floor, Affine3A::from_scale(mirror));
            let normal = Vec3::new(0.48, 0.8, -0.36) * mirror;
            assert_shows(rig.picture().middle(), [0.8 * normal.dot(to_sun); 3]);
        }
        rig.scene.remove_object(floor);
    }
    rig.floor(&bumpy);
    assert_shows(rig.picture().middle(), [0.8 * to_sun.y; 3]);
}

#[test]
fn emission_is_added_to_reflected_light_and_multiplied_by_its_map() {
    let mut rig = lit_from_above();
    let material = matte(0.2)
        .with_emissive(Color::rgb(0.1, 0.2, 0.3), 2.0)
        .with_emissive_texture(Ref::new("glow"));
    let material = rig.textured(&material, &flat(ColorSpace::Srgb, [255, 0, 255, 255]));
    rig.floor_of(material);
    assert_shows(rig.picture().middle(), [0.4, 0.2, 0.8]);
}

#[test]
fn vertex_colours_multiply_the_materials() {
    let mut rig = lit_from_above();
    let corners = [Vec3::new(-4.0, 0.0, 2.0), Vec3::new(4.0, 0.0, 2.0), Vec3::new(0.0, 0.0, -4.0)];
    let colors = [Vec4::X, Vec4::Y, Vec4::Z].map(|color| color + Vec4::W);
    rig.add(
        Mesh::builder(corners).colors(colors).build().unwrap(),
        &matte(0.6),
        Affine3A::IDENTITY,
    );
    assert_shows(rig.picture().middle(), [0.2; 3]);
    assert_shows(rig.picture().floor(0.0, -1.0), [0.15, 0.15, 0.3]);
}

#[test]
fn a_cut_out_lets_sight_and_sunlight_through() {
    let mut rig = Rig::dark_room();
    let sun = DirectionalLight::new(std::f32::consts::PI).with_color(Color::WHITE);
    rig.scene.add_light(sun, aimed(Vec3::new(0.0, 3.0, -4.0), Vec3::ZERO));
    rig.floor(&matte(1.0));
    let half =
        Image::from_fn(16, 16, ColorSpace::Srgb, |x, _| [255, 0, 0, if x < 8 { 100 } else { 160 }]);
    let leaf = rig.textured(&with_picture().with_alpha(AlphaMode::Mask { cutoff: 0.5 }), &half);
    let leaf = rig.floor_of(leaf);
    rig.scene.set_transform(leaf, at(0.0, 2.25, 0.0) * Affine3A::from_scale(Vec3::splat(0.2)));
    let picture = rig.picture();
    assert_shows(picture.floor(-0.5, 0.0), [0.6; 3]);
    assert_shows(picture.floor(0.5, 0.0), [0.6, 0.0, 0.0]);
    assert_shows(picture.floor(-0.5, 3.0), [0.6; 3]);
    assert_shows(picture.floor(0.5, 3.0), [0.0; 3]);
}

#[test]
fn the_back_of_a_surface_is_drawn_and_lit_only_if_it_is_double_sided() {
    let mut rig = lit_from_above();
    let material = rig.material(&matte(0.5));
    let floor = rig.floor_of(material);
    let upside_down = [
        Affine3A::from_rotation_x(std::f32::consts::PI),
        Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0)),
    ];
    for (double_sided, expected) in [(false, 0.1), (true, 0.5)] {
        rig.add(
            Primitive::Box { size: Vec3::ONE },
            &glowing(Color::rgb(0.1, 0.1, 0.1)),
            at(0.0, -2.0, 0.0),
        );
        rig.renderer
            .set_material(material, &matte(0.5).with_double_sided(double_sided), |_| None)
            .unwrap();
        for pose in upside_down {
            rig.scene.set_transform(floor, pose);
            assert_shows(rig.picture().middle(), [expected; 3]);
        }
    }
}

#[test]
fn stretched_mirrored_and_flattened_objects_have_true_normals() {
    let mut rig = Rig::dark_room();
    let to_sun = Vec3::new(0.6, 0.8, 0.0);
    rig.sun(to_sun);
    let floor = rig.floor(&matte(0.8));
    // The plane y = x, whose normal is (-1, 1, 0).
    let slope = Affine3A::from_quat(Quat::from_rotation_z(std::f32::consts::FRAC_PI_4));
    for (scale, normal) in [
        (Vec3::new(3.0, 1.0, 1.0), Vec3::new(-1.0, 3.0, 0.0)),
        (Vec3::new(-2.0, 1.0, 1.0), Vec3::new(1.0, 2.0, 0.0)),
        (Vec3::new(1.0, 0.0, 1.0), Vec3::Y),
    ] {
        rig.scene.set_transform(floor, Affine3A::from_scale(scale) * slope);
        assert_shows(rig.picture().middle(), [0.8 * normal.normalize().dot(to_sun); 3]);
    }
}

#[test]
fn maps_of_data_multiply_their_values_however_they_were_loaded() {
    let mut rig = Rig::dark_room();
    rig.scene.set_sky(&Sky::plain(Color::rgb(0.5, 0.5, 0.5)).with_ambient(1.0), None);
    rig.sun(Vec3::new(0.3, 1.0, 0.0));
    let base = Material::new(Color::rgb(0.5, 0.2, 0.1)).with_metallic(1.0).with_roughness(1.0);
    let plain = base.clone().with_metallic(0.4).with_roughness(0.6);
    let floor = rig.floor(&plain);
    let whole = rig.picture().middle();
    rig.scene.set_sky(&Sky::plain(Color::rgb(0.5, 0.5, 0.5)).with_ambient(0.6), None);
    let occluded = rig.picture().middle();
    rig.scene.set_sky(&Sky::plain(Color::rgb(0.5, 0.5, 0.5)).with_ambient(1.0), None);
    rig.scene.remove_object(floor);

    for space in [ColorSpace::Linear, ColorSpace::Srgb] {
        let image = Image::from_fn(1, 1, space, |_, _| [51, 153, 102, 255]);
        let mapped = base.clone().with_metal_rough_texture(Ref::new("a"));
        let mut shaded = mapped.clone().with_occlusion_texture(Ref::new("a"));
        shaded.occlusion_strength = 0.5;
        for (material, expected) in [(mapped, whole), (shaded, occluded)] {
            let material = rig.textured(&material, &image);
            let floor = rig.floor_of(material);
            assert_shows(rig.picture().middle(), expected);
            rig.scene.remove_object(floor);
        }
    }
}

#[test]
fn a_map_has_its_own_coordinates_transform_wrap_and_filter() {
    let mut rig = Rig::dark_room();
    let ramp = Image::from_fn(4, 1, ColorSpace::Linear, |x, _| [51 * (x as u8 + 1), 0, 0, 255]);
    let corners = [(-5.0, -5.0), (-5.0, 5.0), (5.0, 5.0), (5.0, -5.0)];
    let mesh = Mesh::builder(corners.map(|(x, z)| Vec3::new(x, 0.0, z)))
        .uvs([Vec2::new(0.1, 0.6); 4])
        .second_uvs([Vec2::new(1.1, 0.0); 4])
        .indices([0, 1, 2, 0, 2, 3]);
    let mesh = rig.mesh(mesh.build().unwrap());
    let mut shown = |change: fn(&mut windback_content::Mapping)| {
        let mut material = with_picture().with_shading(Shading::Unlit);
        material.mappings.color.smooth = false;
        change(&mut material.mappings.color);
        let material = rig.textured(&material, &ramp);
        let object = rig.scene.add_object(Object::new(mesh, material, Affine3A::IDENTITY));
        let red = rig.picture().middle().x;
        rig.scene.remove_object(object);
        (red * 20.0).round() / 4.0
    };
    assert_eq!(shown(|_| {}), 1.0);
    assert_eq!(shown(|it| (it.scale.x, it.offset.x) = (3.0, 0.1)), 2.0);
    assert_eq!(shown(|it| it.rotation = std::f32::consts::FRAC_PI_2), 3.0);
    assert_eq!(shown(|it| (it.smooth, it.offset.x) = (true, 0.15)), 1.5);
    assert_eq!(shown(|it| (it.second_uvs, it.offset.x) = (true, 0.3)), 2.0);
    assert_eq!(
        shown(|it| (it.second_uvs, it.offset.x, it.wrap_u) = (true, 0.3, Wrap::Mirror)),
        3.0
    );
    assert_eq!(shown(|it| (it.second_uvs, it.wrap_u) = (true, Wrap::Clamp)), 4.0);
}

#[test]
fn lines_and_points_are_a_pixel_wide() {
    for (topology, pixels) in [(Topology::Lines, 40), (Topology::Points, 2)] {
        for api in [windback_rhi_wgpu::Api::Gl, windback_rhi_wgpu::Api::Vulkan] {
            let mut rig = Rig::dark_room_on(api);
            let empty = rig.picture();
            let ends = Mesh::builder([Vec3::X * -2.0, Vec3::X * 2.0]).topology(topology);
            let white = Material::default().with_shading(Shading::Unlit);
            rig.add(ends.build().unwrap(), &white, Affine3A::IDENTITY);
            assert_eq!(rig.picture().differences(&empty, 100), pixels);
        }
    }
}
