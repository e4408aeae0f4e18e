//! Cost follows change, and nothing leaks.

use windback_content::{Image, Material};
use windback_ids::Ref;
use windback_math::{Affine3A, UVec2, Vec3};
use windback_render::{
    Camera, DirectionalLight, Object, ObjectId, PointLight, RenderScene, Target, View,
};
use windback_rhi::Call;

use crate::rig::{Rig, aimed, at, matte};

/// A row of 2,000 cubes with a sun and lamps, all in view.
fn populate(rig: &mut Rig) -> Vec<ObjectId> {
    let (cube, grey) = (rig.cube(), rig.material(&matte(0.5)));
    rig.scene.add_light(DirectionalLight::default(), aimed(Vec3::ONE, Vec3::ZERO));
    for index in 0..100 {
        rig.scene.add_light(PointLight::new(400.0, 1.0), at(index as f32 * 0.04, 1.0, 0.0));
    }
    let cubes = (0..2000).map(|index| Object::new(cube, grey, at(index as f32 * 0.002, 0.0, 0.0)));
    cubes.map(|object| rig.scene.add_object(object)).collect()
}

#[test]
fn a_still_frame_uploads_nothing_and_makes_nothing() {
    let (mut rig, recording) = Rig::recording();
    let ids = populate(&mut rig);
    let first = rig.render();
    recording.take_calls();
    rig.scene.set_transform(ids[0], Affine3A::IDENTITY);
    let second = rig.render();
    assert!(matches!(recording.take_calls()[..], [Call::Submit(_)]));
    assert_eq!((second.draw_calls, second.instances), (first.draw_calls, 2000));
}

#[test]
fn moving_one_object_uploads_one_transform() {
    let (mut rig, _) = Rig::recording();
    let ids = populate(&mut rig);
    rig.render();
    rig.scene.set_transform(ids[700], at(1.4, 0.0, 0.0));
    let stats = rig.render();
    assert_eq!((stats.bytes_uploaded, stats.objects_created), (48, 0));
}

#[test]
fn a_camera_that_moves_over_a_still_scene_uploads_no_instance_data() {
    let (mut rig, recording) = Rig::recording();
    populate(&mut rig);
    rig.render();
    recording.take_calls();
    rig.view.pose = at(0.5, 0.5, 11.0);
    rig.render();
    let device = rig.renderer.device();
    let written = recording.take_calls().into_iter().filter_map(|call| match call {
        Call::WriteBuffer(buffer, _) => Some(device.buffer_desc(buffer).unwrap().label.clone()),
        Call::WriteTexture(slice, _) => {
            Some(device.texture_desc(slice.texture).unwrap().label.clone())
        }
        _ => None,
    });
    let mut written: Vec<_> = written.collect();
    written.dedup();
    assert_eq!(written, ["lamps", "lamp bins", "uniform"]);
}

#[test]
fn a_steady_frame_makes_no_gpu_object_though_everything_moves() {
    let (mut rig, _) = Rig::recording();
    let ids = populate(&mut rig);
    let material = rig.scene.object(ids[0]).unwrap().material;
    rig.view.pose = aimed(Vec3::new(-1.0, 0.0, 1.0), Vec3::new(-1.0, 0.0, 0.0));
    rig.render();
    for frame in 0..60 {
        let time = frame as f32 * 0.2;
        rig.view.pose = at(0.0, 0.0, time) * Affine3A::from_rotation_y(time);
        ids.iter().for_each(|&id| assert!(rig.scene.set_transform(id, at(time, 0.0, 0.0))));
        rig.renderer.set_material(material, &matte(time / 12.0), |_| None).unwrap();
        assert_eq!(rig.render().objects_created, 0, "in frame {frame}");
    }
}

/// After frames enough for all that has been dropped to be destroyed.
fn objects_alive(rig: &mut Rig) -> u32 {
    rig.render();
    rig.render();
    rig.renderer.device().objects_alive()
}

#[test]
fn resizing_a_thousand_times_leaks_nothing() {
    let (mut rig, recording) = Rig::recording();
    populate(&mut rig);
    let before = objects_alive(&mut rig);
    for step in 0..1000 {
        rig.size = UVec2::new(101 + step % 37, 101 - step % 23);
        rig.render();
        recording.take_calls();
    }
    assert_eq!(objects_alive(&mut rig), before);
}

#[test]
fn loading_and_unloading_scenes_and_views_leaks_nothing() {
    let (mut rig, _) = Rig::recording();
    let load_and_unload = |rig: &mut Rig| {
        let (mut scene, mut view) =
            (RenderScene::new(), View::new(Camera::default(), at(0.0, 0.0, 5.0)));
        let mesh = rig.cube();
        let renderer = &mut rig.renderer;
        let texture = renderer.add_texture(&Image::placeholder()).unwrap();
        let material = Material::default().with_color_texture(Ref::new("a"));
        let material = renderer.add_material(&material, |_| Some(texture)).unwrap();
        let panorama = renderer.add_panorama(&Image::placeholder()).unwrap();
        scene.add_object(Object::new(mesh, material, Affine3A::IDENTITY));
        scene.set_sky(&Default::default(), Some(panorama));
        let stats = renderer.render(&mut scene, &mut view, Target::Offscreen(UVec2::splat(8)));
        assert_eq!(stats.unwrap().instances, 1);
        assert!(renderer.remove_mesh(mesh) && renderer.remove_texture(texture));
        assert!(renderer.remove_material(material) && renderer.remove_panorama(panorama));
    };
    load_and_unload(&mut rig);
    let before = objects_alive(&mut rig);
    (0..100).for_each(|_| load_and_unload(&mut rig));
    assert_eq!(objects_alive(&mut rig), before);
}

#[test]
fn one_view_can_draw_two_scenes_in_turn() {
    let (mut rig, _) = Rig::recording();
    let object = Object::new(rig.cube(), rig.material(&matte(0.5)), Affine3A::IDENTITY);
    let mut other = RenderScene::new();
    rig.scene.add_object(object);
    other.add_object(Object::new(object.mesh, object.material, at(100.0, 0.0, 0.0)));
    for expected in [1, 0, 1] {
        assert_eq!(rig.render().instances, expected);
        std::mem::swap(&mut rig.scene, &mut other);
    }
}
