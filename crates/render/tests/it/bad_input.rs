//! Senseless values give a picture or an error, and never a panic.

use windback_content::{AlphaMode, ColorSpace, Image, Material, Mesh, Shading};
use windback_math::{Affine3A, Color, Primitive, UVec2, Vec2, Vec3};
use windback_render::{Camera, DirectionalLight, Error, Fog, PointLight, Sky, SpotLight};
use windback_rhi::backend::BackendError;
use windback_rhi::{Call, ErrorKind};

use crate::rig::{Rig, aimed, assert_shows, at, matte};

const ODD: [f32; 9] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 0.0, -1.0, 1e-40, 1e19];
const CUBE: Primitive = Primitive::Box { size: Vec3::ONE };

/// Each way to put `x` into a camera, a light, a sky, a material or a pose.
fn corruptions() -> Vec<fn(&mut Rig, f32)> {
    fn light(rig: &mut Rig, light: impl Into<windback_render::Light>) {
        rig.scene.add_light(light, aimed(Vec3::ONE, Vec3::ZERO));
    }
    vec![
        |rig, x| rig.view.camera = Camera::perspective(x),
        |rig, x| rig.view.camera = Camera::orthographic(x),
        |rig, x| rig.view.camera.near = x,
        |rig, x| rig.view.camera.far = x,
        |rig, x| rig.view.camera = Camera::orthographic(1.0).with_range(x, x),
        |rig, x| rig.view.camera.exposure = x,
        |rig, x| rig.view.camera.gamma = x,
        |rig, x| rig.view.pose = at(x, x, x),
        |rig, x| rig.view.pose = Affine3A::from_scale(Vec3::new(1.0, x, 1.0)),
        |rig, x| rig.view.pose = Affine3A::from_cols_array(&[x; 12]),
        |rig, x| light(rig, DirectionalLight::new(x)),
        |rig, x| light(rig, DirectionalLight::new(9.0).with_shadow_distance(x)),
        |rig, x| light(rig, PointLight::new(x, 5.0).with_color(Color::rgb(x, 1.0, 0.0))),
        |rig, x| light(rig, PointLight::new(400.0, x)),
        |rig, x| light(rig, SpotLight::default().with_angles(x, 1.0)),
        |rig, x| light(rig, SpotLight::default().with_angles(1.0, x)),
        |rig, x| _ = rig.scene.add_light(SpotLight::default(), Affine3A::from_cols_array(&[x; 12])),
        |rig, x| {
            _ = rig.scene.add_light(DirectionalLight::new(9.0), Affine3A::from_cols_array(&[x; 12]))
        },
        |rig, x| rig.scene.set_sky(&Sky::plain(Color::rgb(x, x, x)).with_intensity(x), None),
        |rig, x| rig.scene.set_sky(&Sky::default().with_ambient(x).with_rotation(x), None),
        |rig, x| light(rig, PointLight::new(400.0, x).with_shadows(true)),
        |rig, x| light(rig, SpotLight::default().with_angles(0.0, x).with_shadows(true)),
        |rig, x| light(rig, DirectionalLight::new(9.0).with_cascades(x as u32, x as u32)),
        |rig, x| rig.scene.set_fog(Some(&Fog::new(x).with_layer(x, x).with_start(x))),
        |rig, x| (rig.view.time, rig.view.elapsed) = (x, x),
        |rig, x| {
            let mut glass = Material::glass(Color::WHITE, x);
            (glass.ior, glass.occlusion_strength, glass.mappings.color.rotation) = (x, x, x);
            rig.add(
                CUBE,
                &glass.with_shading(Shading::Toon { bands: x as u32 }),
                at(0.0, 0.0, 1.0),
            );
        },
        |rig, x| _ = rig.add(CUBE, &matte(0.5), at(x, 0.0, x)),
        |rig, x| _ = rig.add(CUBE, &matte(0.5), Affine3A::from_scale(Vec3::splat(x))),
        |rig, x| {
            let material = matte(x).with_roughness(x).with_metallic(x).with_specular(x);
            let material =
                material.with_emissive(Color::WHITE, x).with_alpha(AlphaMode::Mask { cutoff: x });
            rig.add(
                CUBE,
                &material.with_uv_transform(Vec2::splat(x), Vec2::splat(x)),
                at(0.0, 0.0, 1.0),
            );
        },
    ]
}

#[test]
fn no_senseless_number_fails_a_frame_or_reaches_a_uniform() {
    let (mut rig, recording) = Rig::recording();
    for (index, corrupt) in corruptions().into_iter().enumerate() {
        for x in ODD {
            rig.scene = Default::default();
            (rig.view.camera, rig.view.pose) = (Camera::default(), at(0.0, 0.0, 10.0));
            rig.add(CUBE, &Material::default(), Affine3A::IDENTITY);
            rig.scene.add_light(DirectionalLight::default(), aimed(Vec3::ONE, Vec3::ZERO));
            rig.scene.add_light(PointLight::default(), at(0.0, 2.0, 0.0));
            corrupt(&mut rig, x);
            assert!(rig.render().draw_calls >= 4);
            for call in recording.take_calls() {
                let Call::WriteBuffer(buffer, range) = call else { continue };
                let Ok(desc) = rig.renderer.device().buffer_desc(buffer) else { continue };
                if desc.usage == windback_rhi::BufferUsage::Uniform {
                    let bytes = recording.buffer_bytes(buffer).unwrap();
                    let (words, _) = bytes[..range.end as usize].as_chunks();
                    let is_finite = words.iter().all(|&word| f32::from_ne_bytes(word).is_finite());
                    assert!(is_finite, "corruption {index} with {x}");
                }
            }
        }
    }
}

#[test]
fn broken_lights_and_objects_leave_the_rest_of_the_picture_alone() {
    let mut rig = Rig::dark_room();
    rig.floor(&matte(0.5));
    rig.sun(Vec3::Y);
    for x in [f32::NAN, 0.0, -1.0] {
        rig.scene.add_light(PointLight::new(400.0, x), at(0.0, 1.0, 0.0));
        rig.scene.add_light(PointLight::new(x, 5.0), at(0.0, 1.0, 0.0));
        rig.scene.add_light(SpotLight::default().with_angles(x, x), aimed(Vec3::ONE, Vec3::X));
        rig.scene.add_light(DirectionalLight::new(x), Affine3A::IDENTITY);
    }
    rig.scene.add_light(PointLight::default(), at(f32::NAN, 1.0, 0.0));
    rig.add(CUBE, &matte(1.0), at(0.0, 1.0, 0.0) * Affine3A::from_scale(Vec3::ZERO));
    rig.add(CUBE, &matte(1.0), at(0.0, f32::NAN, 0.0));
    rig.add(Mesh::builder([]).build().unwrap(), &matte(1.0), Affine3A::IDENTITY);
    assert_shows(rig.picture().middle(), [0.5; 3]);

    // A lamp in the surface itself, and one too bright for any number format.
    rig.scene.add_light(PointLight::default(), Affine3A::IDENTITY);
    rig.scene.add_light(PointLight::new(f32::INFINITY, f32::INFINITY), at(0.0, 1.0, 0.0));
    rig.view.camera.tone_curve = Default::default();
    assert_shows(rig.picture().middle(), [1.0; 3]);
}

#[test]
fn more_lamps_than_a_view_can_hold_are_left_out() {
    let (mut rig, _) = Rig::recording();
    rig.size = UVec2::new(2048, 2048);
    for index in 0..9000 {
        rig.scene.add_light(PointLight::new(400.0, 0.5), at(0.0, 0.0, index as f32 * -0.1));
    }
    assert_eq!(rig.render().lamps, 8192);
}

#[test]
fn an_image_too_large_for_the_device_is_halved_and_a_target_is_refused() {
    let (mut rig, recording) = Rig::recording();
    recording.take_calls();
    let wide = Image::from_fn(5000, 3, ColorSpace::Srgb, |_, _| [255; 4]);
    rig.renderer.add_panorama(&wide).unwrap();
    assert!(
        matches!(&recording.take_calls()[0], Call::CreateTexture(_, desc) if desc.width == 1250)
    );

    rig.size = UVec2::new(5000, 3);
    assert!(matches!(rig.try_render(), Err(Error::Device(e)) if e.kind() == ErrorKind::OverLimit));
    rig.size = UVec2::ONE;
    assert_eq!(rig.render().draw_calls, 3);
}

#[test]
fn a_frame_after_the_device_fails_is_whole() {
    let (mut rig, recording) = Rig::recording();
    let cube = rig.add(CUBE, &matte(0.5), at(100.0, 0.0, 0.0));
    rig.render();
    rig.scene.set_transform(cube, Affine3A::IDENTITY);
    recording.fail_next(BackendError::new(ErrorKind::OutOfMemory, "full"));
    assert!(matches!(rig.try_render(), Err(Error::Device(_))));
    recording.take_calls();
    assert_eq!(rig.render().instances, 1);
    assert!(recording.take_calls().iter().any(|call| matches!(call, Call::WriteTexture(..))));
}
