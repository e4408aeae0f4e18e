//! Ambient occlusion against the form factors of simple shapes.

use windback_math::{Affine3A, Color, Primitive, UVec2, Vec2, Vec3};
use windback_render::{AmbientOcclusion, Camera, Sky};

use crate::rig::{Picture, Rig, aimed, assert_shows, at, matte};

/// An endless floor.
fn open_ground() -> Rig {
    let mut rig = Rig::dark_room();
    rig.add(Primitive::Plane { size: Vec2::splat(400.0) }, &matte(0.5), Affine3A::IDENTITY);
    rig.view.show(Some("occlusion"));
    rig
}

fn look(rig: &mut Rig, camera: Camera, radius: f32, from: Vec3, toward: Vec3) -> Picture {
    rig.view.camera = camera.with_occlusion(AmbientOcclusion::default().with_radius(radius));
    rig.view.pose = aimed(from, toward);
    rig.picture()
}

fn open_at(picture: &Picture, x: u32, y: u32) -> f32 {
    picture.0.pixel(x, y).unwrap()[0]
}

fn darkest(picture: &Picture) -> f32 {
    let (width, height) = (picture.0.width(), picture.0.height());
    (0..width * height).map(|at| open_at(picture, at % width, at / width)).fold(1.0, f32::min)
}

#[test]
fn a_plane_is_open_from_any_angle() {
    let mut rig = open_ground();
    for camera in [Camera::perspective(1.0), Camera::perspective(2.2), Camera::orthographic(6.0)] {
        for from in [[0.0, 5.0, 0.0], [3.0, 4.0, 2.0], [9.0, 1.0, 5.0], [4.0, 0.05, 9.0]] {
            let picture = look(&mut rig, camera.clone(), 1.0, from.into(), Vec3::ZERO);
            assert_eq!(darkest(&picture), 1.0, "from {from:?} with {:?}", camera.projection);
        }
    }
}

#[test]
fn a_right_angled_crease_sees_half_the_sky() {
    let mut rig = open_ground();
    rig.add(Primitive::Box { size: Vec3::splat(40.0) }, &matte(0.5), at(0.0, 0.0, -20.0));
    rig.size = UVec2::splat(301);
    for camera in [Camera::perspective(1.0), Camera::orthographic(8.0)] {
        for from in [[0.0, 5.0, 5.0], [3.0, 3.0, 6.0]] {
            let picture = look(&mut rig, camera.clone(), 2.0, from.into(), Vec3::ZERO);
            // Three pixels up the wall and out on the floor, which is about a twentieth of the radius.
            for y in [147, 153] {
                let open = open_at(&picture, 150, y);
                assert!((0.48..0.62).contains(&open), "{open} from {from:?}");
            }
            assert_eq!([open_at(&picture, 150, 20), open_at(&picture, 150, 280)], [1.0; 2]);
            if from[0] == 0.0 {
                let along = (100..200).map(|x| open_at(&picture, x, 165));
                let grain = along.clone().fold(0.0, f32::max) - along.fold(1.0, f32::min);
                assert!(grain < 0.02, "the shade varies by {grain} along the crease");
            }
        }
    }
}

#[test]
fn the_floor_beside_a_sunken_ball_sees_the_sky_less_its_form_factor() {
    let mut rig = open_ground();
    rig.add(Primitive::Sphere { radius: 1.0 }, &matte(0.5), Affine3A::IDENTITY);
    rig.size = UVec2::splat(301);
    let picture = look(&mut rig, Camera::orthographic(10.0), 3.0, Vec3::Y * 9.0, Vec3::ZERO);
    for pixels in [36, 45, 60] {
        // Half of a cone of angle a, lying on the horizon, hides (a - sin a cos a) / π.
        let angle = windback_math::scalar::asin(30.1 / pixels as f32);
        let hidden = (angle - 0.5 * windback_math::scalar::sin(2.0 * angle)) / std::f32::consts::PI;
        let open = open_at(&picture, 150 + pixels, 150);
        assert!((open - (1.0 - hidden)).abs() < 0.04, "{open}, not {}", 1.0 - hidden);
    }
}

#[test]
fn a_thing_far_above_the_floor_has_no_halo() {
    let mut rig = open_ground();
    let turned = at(0.0, 3.0, 0.0) * Affine3A::from_rotation_y(0.4);
    rig.add(Primitive::Box { size: Vec3::new(2.0, 0.5, 2.0) }, &matte(0.5), turned);
    for camera in [Camera::perspective(1.0), Camera::orthographic(8.0)] {
        let picture = look(&mut rig, camera, 1.0, Vec3::new(2.0, 8.0, 3.0), Vec3::Y * 3.0);
        assert_eq!(darkest(&picture), 1.0);
    }
}

#[test]
fn it_dims_ambient_light_by_its_power_and_leaves_sunlight_alone() {
    let mut rig = open_ground();
    rig.add(Primitive::Sphere { radius: 1.0 }, &matte(0.5), Affine3A::IDENTITY);
    let occlusion = AmbientOcclusion::default().with_radius(3.0);
    rig.view.camera.occlusion = Some(occlusion);
    let open = open_at(&rig.picture(), 63, 50);
    assert!(open < 0.9);

    rig.view.show(None);
    rig.scene.set_sky(&Sky::plain(Color::WHITE).with_ambient(1.0), None);
    rig.sun(Vec3::Y);
    for (intensity, ambient) in [(1.0, open), (2.0, open * open)] {
        rig.view.camera.occlusion = Some(occlusion.with_intensity(intensity));
        assert_shows(rig.picture().pixel(63, 50), [0.5 + 0.5 * ambient; 3]);
    }
}
