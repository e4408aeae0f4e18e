use windback_math::{Rng, Vec2};
use windback_physics::{Body, BodyDescriptor, Primitive, Quat, Shape, Vec3};

use crate::bench::*;

fn platform() -> BodyDescriptor {
    BodyDescriptor::kinematic(Shape::cuboid(Vec3::new(8.0, 1.0, 8.0)).unwrap())
        .with_position(Vec3::Y * -0.5)
}

#[test]
fn a_kinematic_body_keeps_its_velocity_and_carries_its_load() {
    let mut bench = Bench::new();
    let velocity = Vec3::new(1.0, 0.5, 0.0);
    let lift = bench.put(platform().with_body(Body::kinematic().with_velocity(velocity)));
    let load = bench.put(cube_at(0.0, 0.5, 0.0).with_body(Body::dynamic().with_mass(500.0)));
    bench.run(4.0);
    assert_close(bench.of(lift).position, velocity * 4.0 - Vec3::Y * 0.5, 1e-4);
    assert_close(bench.of(load).velocity, velocity, 1e-3);
}

#[test]
fn a_kinematic_body_meets_its_targets_turns_its_load_and_then_stops() {
    let mut bench = Bench::new();
    let (table, load) = (bench.put(platform()), bench.put(cube_at(1.0, 0.5, 0.0)));
    let turned = |step: u8| Quat::from_rotation_y(f32::from(step) * DT * 0.5);
    for step in 1..=240 {
        bench.set_target(table, Vec3::Y * -0.5, turned(step)).unwrap();
        bench.tick();
    }
    assert!(bench.of(table).rotation.abs_diff_eq(turned(240), 1e-6));
    assert_close(bench.of(table).angular_velocity, Vec3::Y * 0.5, 1e-3);
    assert_close(bench.of(load).position, turned(240) * Vec3::new(1.0, 0.5, 0.0), 0.05);
    bench.run(1.0);
    assert!(bench.of(table).rotation.abs_diff_eq(turned(240), 1e-6));
}

#[test]
fn a_body_falls_at_once_when_its_support_shrinks_moves_or_goes() {
    for edit in 0..4 {
        let mut bench = Bench::new();
        let (ground, cube) = (bench.put(floor()), bench.put(cube_at(5.0, 0.5, 0.0)));
        bench.run(1.0);
        match edit {
            0 => bench.set_shape(ground, Some(Shape::sphere(0.5).unwrap())),
            1 => bench.set_pose(ground, Vec3::Y * -0.51, Quat::IDENTITY),
            2 => bench.set_shape(ground, None),
            _ => bench.remove(ground),
        }
        .unwrap();
        bench.tick();
        assert_near(bench.of(cube).velocity.y, -G * DT, 1e-3);
    }
}

#[test]
fn a_body_changes_kind_and_back() {
    let mut bench = Bench::with_floor();
    let (lower, upper) = (bench.put(cube_at(0.0, 3.0, 0.0)), bench.put(cube_at(0.0, 4.5, 0.0)));
    bench.set_body(lower, None).unwrap();
    bench.run(2.0);
    assert_eq!(bench.movable().map(|body| body.id).collect::<Vec<_>>(), [upper]);
    assert_near(bench.of(upper).position.y, 4.0, 1e-3);
    bench.set_body(lower, Some(Body::dynamic())).unwrap();
    bench.run(2.0);
    assert_close(bench.of(upper).position, Vec3::Y * 1.5, 0.02);
}

#[test]
fn a_new_shape_or_surface_takes_effect_on_a_resting_body() {
    let mut bench = Bench::with_floor();
    let body = bench.put(cube_at(0.0, 0.5, 0.0));
    bench.run(0.5);
    bench.set_collider(body, rough(0.0)).unwrap();
    bench.set_velocity(body, Vec3::X * 0.1, Vec3::ZERO).unwrap();
    bench.run(0.5);
    assert_close(bench.body(body).unwrap().unwrap().velocity, Vec3::X * 0.1, 1e-4);
    bench.set_shape(body, Some(Shape::sphere(0.25).unwrap())).unwrap();
    bench.run(1.0);
    assert_near(bench.of(body).position.y, 0.25, 1e-3);
    assert_near(bench.mass(body).unwrap(), 0.06545, 1e-4);
}

#[test]
fn the_length_of_a_step_may_change_under_a_stack() {
    let mut bench = Bench::with_floor();
    let cubes: Vec<_> =
        (0..5).map(|level| bench.put(cube_at(0.0, level as f32 + 0.5, 0.0))).collect();
    let pool = bench.pool.clone();
    for dt in [1.0 / 60.0, 1.0 / 144.0, 1.0 / 30.0].into_iter().cycle().take(300) {
        bench.step(dt, &pool).unwrap();
    }
    assert_close(bench.of(cubes[4]).position, Vec3::Y * 4.5, 0.01);
}

#[test]
fn a_scale_stretches_a_primitive() {
    let stretch = Vec3::new(2.0, -3.0, 2.0);
    for (primitive, scale, expected) in [
        (Primitive::Box { size: Vec3::ONE }, stretch, Shape::cuboid(stretch.abs())),
        (Primitive::Sphere { radius: 1.0 }, Vec3::splat(2.0), Shape::sphere(2.0)),
        (
            Primitive::Capsule { radius: 1.0, half_height: 2.0 },
            Vec3::splat(2.0),
            Shape::capsule(2.0, 4.0),
        ),
        (Primitive::Cylinder { radius: 1.0, half_height: 1.0 }, stretch, Shape::cylinder(2.0, 3.0)),
        (
            Primitive::Plane { size: Vec2::new(1.0, 2.0) },
            stretch,
            Shape::plane(Vec2::new(2.0, 4.0)),
        ),
    ] {
        assert_eq!(Shape::new(primitive, scale).unwrap(), expected.unwrap());
    }
}

#[cfg(feature = "reflect")]
#[test]
fn parameters_read_from_a_file_keep_the_defaults_that_it_leaves_out() {
    let body: Body =
        windback_reflect::from_bytes("a.ron", b"(mass: 1, velocity: (1, 0, 0))").unwrap();
    assert_eq!(body, Body::dynamic().with_mass(1.0).with_velocity(Vec3::X));
    let body: Body = windback_reflect::from_bytes("a.ron", b"(kind: Kinematic)").unwrap();
    assert_eq!(body, Body::kinematic());
    assert_eq!(rough(0.6), windback_reflect::from_bytes("a.ron", b"(friction: 0.6)").unwrap());
}

#[test]
fn a_teleport_cancels_a_target() {
    let mut bench = Bench::new();
    let platform = bench.put(platform());
    bench.set_target(platform, Vec3::X * 0.1, Quat::IDENTITY).unwrap();
    bench.set_pose(platform, Vec3::X * 100.0, Quat::IDENTITY).unwrap();
    bench.tick();
    assert_eq!(bench.of(platform).position, Vec3::X * 100.0);
}

#[test]
fn an_ellipsoid_over_a_mesh_is_as_near_to_it_as_to_a_box() {
    let mut bench = Bench::with_floor();
    let solid = bench.bodies().next().unwrap().id;
    let corners = vec![Vec3::new(-9.0, 0.0, -9.0), Vec3::Z * 9.0, Vec3::new(9.0, 0.0, -9.0)];
    let sheet = bench.put(BodyDescriptor::fixed(Shape::mesh(corners, vec![[0, 1, 2]]).unwrap()));
    let (egg, mut rng) = (Shape::ellipsoid(Vec3::new(0.2, 0.7, 0.4)).unwrap(), Rng::new(1));
    for _ in 0..200 {
        let turn = rng.rotation();
        let [found, expected] = [sheet, solid]
            .map(|body| bench.closest_to_shape(body, &egg, Vec3::Y * 0.72, turn).unwrap().unwrap());
        assert_near(found.distance, expected.distance, 1e-3);
    }
}
