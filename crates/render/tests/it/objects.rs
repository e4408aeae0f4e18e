//! The retained scene: ids, instancing, culling and render sets.

use windback_content::{Material, Mesh};
use windback_math::{Affine3A, Frustum, Primitive, Rng, UVec2, Vec2, Vec3, glam};
use windback_render::{Camera, DirectionalLight, Error, Object, PointLight, RenderSets};
use windback_rhi::Command;

use crate::rig::{Rig, aimed, at, matte};

/// Lighting, skybox, tonemap and FXAA.
const SCREEN_DRAWS: u32 = 4;

#[test]
fn many_lights_over_many_models_take_a_few_draw_calls() {
    let (mut rig, _) = Rig::recording();
    rig.add(Primitive::Plane { size: Vec2::splat(70.0) }, &matte(0.5), Affine3A::IDENTITY);
    let parts = [rig.cube(), rig.mesh(Primitive::Sphere { radius: 0.5 })];
    let parts = parts.map(|mesh| (mesh, rig.material(&Material::default())));
    for index in 0..441 {
        let place = at((index % 21 - 10) as f32 * 3.0, 1.0, (index / 21 - 10) as f32 * 3.0);
        for (mesh, material) in parts {
            rig.scene.add_object(Object::new(mesh, material, place));
        }
        rig.scene.add_light(PointLight::new(400.0, 5.0), place);
    }
    rig.size = UVec2::new(1280, 720);
    rig.view.pose = aimed(Vec3::new(0.0, 35.0, 55.0), Vec3::ZERO);
    let stats = rig.render();
    assert_eq!((stats.draw_calls, stats.instances, stats.lamps), (3 + SCREEN_DRAWS, 883, 441));

    let sun = DirectionalLight::default().with_cascades(1, 1024);
    rig.scene.add_light(sun, aimed(Vec3::ONE, Vec3::ZERO));
    let stats = rig.render();
    assert_eq!((stats.draw_calls, stats.instances), (6 + SCREEN_DRAWS, 883));
}

#[test]
fn objects_share_a_draw_call_unless_mesh_material_or_handedness_differs() {
    let (mut rig, _) = Rig::recording();
    let (cube, grey, white) = (rig.cube(), rig.material(&matte(0.5)), rig.material(&matte(1.0)));
    let object = Object::new(cube, grey, Affine3A::IDENTITY);
    let ids = [(); 4].map(|()| rig.scene.add_object(object));
    assert_eq!(rig.render().draw_calls, 1 + SCREEN_DRAWS);
    rig.scene.set_transform(ids[0], Affine3A::from_scale(Vec3::new(1.0, -1.0, 1.0)));
    assert_eq!(rig.render().draw_calls, 2 + SCREEN_DRAWS);
    rig.scene.set_object(ids[1], Object::new(cube, white, Affine3A::IDENTITY));
    assert_eq!(rig.render().draw_calls, 3 + SCREEN_DRAWS);
    ids.iter().for_each(|&id| assert!(rig.scene.set_object(id, object)));
    assert_eq!(rig.render().draw_calls, 1 + SCREEN_DRAWS);
}

#[test]
fn culling_agrees_with_brute_force_as_objects_and_the_camera_move() {
    use glam::camera::rh::proj::directx::{orthographic, perspective};

    let (mut rig, _) = Rig::recording();
    rig.size = UVec2::new(200, 100);
    let mesh = Mesh::builder([Vec3::X, Vec3::new(3.0, 1.0, 0.0), Vec3::Z]).build().unwrap();
    let (bounds, mesh, material) = (mesh.bounds(), rig.mesh(mesh), rig.material(&matte(0.5)));
    let mut rng = Rng::new(3);
    let anywhere = |rng: &mut Rng| {
        let (scale, place) = (rng.point(-Vec3::ONE, Vec3::ONE), rng.point(-Vec3::ONE, Vec3::ONE));
        Affine3A::from_scale_rotation_translation(scale * 3.0, rng.rotation(), place * 30.0)
    };
    let mut ids = Vec::new();
    for round in 0..40 {
        for _ in 0..60 {
            ids.push(rig.scene.add_object(Object::new(mesh, material, anywhere(&mut rng))));
            rig.scene.set_transform(ids[rng.below(ids.len())], anywhere(&mut rng));
        }
        for _ in 0..20 {
            assert!(rig.scene.remove_object(ids.swap_remove(rng.below(ids.len()))));
        }
        let (camera, projection) = match round % 2 {
            0 => (Camera::perspective(1.0), perspective(1.0, 2.0, 1.0, 25.0)),
            _ => (Camera::orthographic(20.0), orthographic(-20.0, 20.0, -10.0, 10.0, 1.0, 25.0)),
        };
        rig.view.camera = camera.with_range(1.0, 25.0);
        rig.view.pose = aimed(rng.direction() * 15.0, rng.direction());
        let frustum = Frustum::from_matrix(&(projection * rig.view.pose.inverse()));
        let boxes =
            ids.iter().map(|&id| bounds.transformed(&rig.scene.object(id).unwrap().transform));
        let seen = boxes.filter(|aabb| frustum.intersects_aabb(aabb)).count() as u32;
        let stats = rig.render();
        assert_eq!((stats.instances, stats.culled), (seen, ids.len() as u32 - seen));
    }
}

#[test]
fn an_id_names_nothing_once_removed_though_its_slot_is_reused() {
    let (mut rig, _) = Rig::recording();
    let object = Object::new(rig.cube(), rig.material(&matte(0.5)), at(1.0, 2.0, 3.0));
    let old = rig.scene.add_object(object);
    assert!(rig.scene.remove_object(old));
    let new = rig.scene.add_object(object);
    assert!(!rig.scene.set_transform(old, Affine3A::IDENTITY) && !rig.scene.remove_object(old));
    assert_eq!((rig.scene.object(old), rig.scene.object(new)), (None, Some(object)));

    let lamp = rig.scene.add_light(PointLight::default(), Affine3A::IDENTITY);
    assert!(rig.scene.remove_light(lamp));
    rig.scene.add_light(PointLight::default(), Affine3A::IDENTITY);
    assert!(!rig.scene.set_light(lamp, PointLight::default(), Affine3A::IDENTITY));
    assert_eq!((rig.scene.object_count(), rig.scene.light_count()), (1, 1));
}

#[test]
fn replacing_or_removing_a_mesh_changes_what_is_in_view() {
    let (mut rig, _) = Rig::recording();
    let object = Object::new(rig.cube(), rig.material(&matte(0.5)), at(30.0, 0.0, 0.0));
    rig.scene.add_object(object);
    assert_eq!(rig.render().instances, 0);
    let large = Mesh::from(Primitive::Sphere { radius: 30.0 });
    rig.renderer.set_mesh(object.mesh, &large).unwrap();
    assert_eq!(rig.render().instances, 1);
    assert!(rig.renderer.remove_mesh(object.mesh));
    assert_eq!(rig.render().draw_calls, SCREEN_DRAWS);
    assert_eq!(rig.renderer.set_mesh(object.mesh, &large), Err(Error::StaleId { kind: "mesh" }));
}

#[test]
fn a_stage_draws_only_its_render_sets() {
    let (mut rig, _) = Rig::recording();
    let ghosts = rig.scene.render_set("ghosts").unwrap();
    assert_eq!(rig.scene.render_set("main"), Ok(RenderSets::MAIN));
    let object = Object::new(rig.cube(), rig.material(&matte(0.5)), Affine3A::IDENTITY);
    for sets in [RenderSets::NONE, RenderSets::MAIN, ghosts, ghosts, ghosts | RenderSets::MAIN] {
        rig.scene.add_object(object.with_sets(sets));
    }
    assert_eq!(rig.render().instances, 2);
    for (name, expected) in [("ghosts", 3), ("unheard of", 0)] {
        rig.view.sets = vec![name.into()];
        assert_eq!(rig.render().instances, expected);
    }
    (3..RenderSets::LIMIT).for_each(|n| assert!(rig.scene.render_set(&n.to_string()).is_ok()));
    assert!(matches!(rig.scene.render_set("one more"), Err(Error::TooManySets { .. })));
}

#[test]
fn near_objects_are_drawn_before_far_ones() {
    let (mut rig, recording) = Rig::recording();
    let (cube, grey) = (rig.cube(), rig.material(&matte(0.5)));
    for z in [-3.0, 2.0, -7.0, 0.0] {
        rig.scene.add_object(Object::new(cube, grey, at(0.0, 0.0, z)));
    }
    for (eye, expected) in [(20.0, [1, 3, 0, 2]), (-20.0, [2, 0, 3, 1_u32])] {
        rig.view.pose = aimed(Vec3::new(1.0, 2.0, eye), Vec3::ZERO);
        rig.render();
        let instances = recording.last_submit().into_iter().find_map(|command| match command {
            Command::SetVertexBuffer { slot: 0, buffer, .. } => recording.buffer_bytes(buffer),
            _ => None,
        });
        assert_eq!(instances.unwrap()[..16], *bytemuck::bytes_of(&expected));
    }
}
