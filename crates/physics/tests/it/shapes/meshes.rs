//! A mesh's real edges, corners and thin walls.

use windback_math::Rng;
use windback_physics::{Body, BodyDescriptor, Shape, Vec2, Vec3};

use super::*;
use crate::bench::*;

fn on(ground: Shape) -> Bench {
    let mut bench = Bench::new();
    bench.put(BodyDescriptor::fixed(ground));
    bench
}

#[test]
fn a_tilted_slab_3_cm_thick_rests_on_top_of_two_triangles() {
    let mut rng = Rng::new(9);
    for _ in 0..40 {
        let mut bench = on(sheet([1, 1], 20.0, |_, _| 0.0));
        let place = rng.point(Vec3::new(-1.0, 1.5, -1.0), Vec3::new(1.0, 10.0, 1.0));
        let tilt = turned(rng.direction(), rng.range(0.05..1.2));
        let id =
            bench.put(block(Vec3::new(2.0, 0.03, 1.0)).with_position(place).with_rotation(tilt));
        bench.run(6.0);
        assert_near(bench.of(id).position.y, 0.015, 1e-3);
        assert!(bench.top_speed() < 1e-3);
    }
}

#[test]
fn a_capsule_shot_at_500_metres_a_second_stops_at_a_thin_mesh_wall() {
    let mut rng = Rng::new(10);
    for wall in [sheet([1, 1], 40.0, |_, _| 0.0), sheet([80, 80], 0.5, |_, _| 0.0)] {
        for _ in 0..30 {
            let mut bench = Bench::weightless();
            let upright = turned(Vec3::Z, std::f32::consts::FRAC_PI_2);
            bench.put(BodyDescriptor::fixed(wall.clone()).with_rotation(upright));
            let side = *rng.pick(&[-1.0, 1.0]).unwrap();
            let start = rng.direction() + Vec3::X * side * rng.range(2.0..20.0);
            let shot = Body::dynamic().with_velocity(Vec3::X * side * -500.0);
            let bullet = capsule(0.1, 0.2).with_position(start).with_rotation(rng.rotation());
            let id = bench.put(bullet.with_body(shot));
            let mut nearest = f32::MAX;
            for _ in 0..8 {
                bench.tick();
                nearest = nearest.min(bench.of(id).position.x * side);
            }
            assert!(nearest > 0.0 && nearest < 1.0, "{nearest}");
        }
    }
}

#[test]
fn fast_bodies_of_every_kind_stay_in_a_closed_mesh() {
    let mut rng = Rng::new(11);
    for (name, body) in sliders().iter().cycle().take(80) {
        let mut bench = on(soup(box_triangles(Vec3::splat(8.0), Vec3::ZERO)));
        let thrown = Body::dynamic().with_velocity(rng.direction() * 60.0);
        let body = body.clone().with_body(thrown).with_collider(bouncy(0.5));
        let id = bench.put(body.with_rotation(rng.rotation()));
        bench.run(1.5);
        assert!(bench.of(id).position.abs().max_element() < 4.1, "a {name} got out");
    }
}

#[test]
fn triangles_of_no_area_change_nothing() {
    let [a, b] = [Vec3::new(-9.0, 0.0, -9.0), Vec3::new(9.0, 0.0, 9.0)];
    let mut corners = vec![a, b, a.with_x(9.0), a, b, a.with_z(9.0)];
    corners.extend([Vec3::ZERO; 3].into_iter().chain([a, b, b, a, Vec3::ZERO, b]));
    corners.extend([Vec3::NEG_X, Vec3::X, Vec3::Y * 1e-30]);
    for (name, body) in sliders() {
        let mut bench = on(soup(corners.clone()));
        let id = bench.put(body.clone().with_position(body.position + Vec3::Y * 0.5));
        bench.run(2.0);
        assert!(bench.of(id).position.distance(body.position) < 3e-3, "{name}");
        let mut bench = on(soup(corners[6..].into()));
        let id = bench.put(body);
        bench.run(1.0);
        assert!(bench.of(id).position.is_finite() && bench.set_aside().is_empty());
    }
}

#[test]
fn a_ball_and_a_cube_rest_in_a_trough_and_a_ball_in_a_pit() {
    let mut bench = on(sheet([8, 8], 1.0, |x, _| x.abs()));
    let rolled = bench.put(ball(0.5).with_position(Vec3::new(0.1, 1.0, 2.0)));
    let cube = bench.put(cube_at(0.0, 1.2, -2.0));
    bench.run(3.0);
    assert_close(bench.of(rolled).position, Vec3::new(0.0, 0.5f32.sqrt(), 2.0), 1e-3);
    assert_close(bench.of(cube).position, Vec3::new(0.0, 1.0, -2.0), 2e-3);

    let mut bench = on(sheet([8, 8], 1.0, |x, z| 0.5 * (x.abs() + z.abs())));
    let rolled = bench.put(ball(0.5).with_position(Vec3::new(0.3, 1.5, 0.2)));
    bench.run(8.0);
    assert_close(bench.of(rolled).position, Vec3::Y * 0.5 * 1.5f32.sqrt(), 1e-3);
}

#[test]
fn planks_lie_across_ridges_and_on_peaks() {
    let ridges = sheet([8, 8], 0.5, |x, _| if x.abs() == 1.0 { 1.0 } else { 0.0 });
    let peaks = sheet([8, 8], 0.5, |x, z| f32::from(x.abs() == 1.0 && z.abs() == 0.5));
    let (size, level) = (Vec3::new(3.0, 0.2, 1.4), turned(Vec3::Z, std::f32::consts::FRAC_PI_2));
    let plank = |shape| at(shape, 0.1, 1.3, 0.05).with_rotation(turned(Vec3::ONE, 0.03));
    let pole = |shape| at(shape, 0.1, 1.3, 0.05).with_rotation(level);
    for (ground, body) in [
        (&ridges, plank(Shape::cuboid(size).unwrap())),
        (&ridges, plank(box_hull(size))),
        (&ridges, pole(Shape::capsule(0.1, 1.5).unwrap())),
        (&ridges, pole(Shape::cylinder(0.1, 1.5).unwrap())),
        (&peaks, plank(Shape::cuboid(size).unwrap())),
        (&peaks, plank(box_hull(size))),
        (&peaks, plank(Shape::cylinder(1.6, 0.1).unwrap())),
    ] {
        let mut bench = on(ground.clone());
        let id = bench.put(body);
        bench.run(3.0);
        assert_close(bench.of(id).position, Vec3::new(0.1, 1.1, 0.05), 0.05);
        assert_near(bench.of(id).position.y, 1.1, 1e-3);
        assert_below("its speed", bench.top_speed(), 0.01);
    }
}

#[test]
fn bodies_meet_a_meshs_edge_as_they_meet_a_boxs() {
    let size = Vec3::new(4.0, 2.0, 4.0);
    let run = |ground: Shape, body: &BodyDescriptor| {
        let mut bench = on(ground);
        let id = bench.put(body.clone());
        bench.run(0.7);
        bench.of(id)
    };
    let glancing = ball(0.5).with_position(Vec3::new(2.3, 2.5, 0.3)).with_collider(bouncy(0.5));
    let sliding = Body::dynamic().with_velocity(Vec3::X * 3.0);
    let bodies = [
        glancing.clone().with_position(Vec3::new(2.2, 2.5, 2.2)),
        glancing,
        cube_at(1.9, 1.5, 0.2),
        cube_at(2.15, 1.5, 0.2),
        cube_at(1.2, 1.5, 0.2).with_body(sliding),
        cube_at(2.51, 2.0, 0.2),
        at(prism(6, 0.4), 2.15, 1.2, 0.2),
        capsule(0.2, 0.5).with_position(Vec3::new(0.3, 1.3, 2.2)).with_rotation(lying()),
    ];
    for body in bodies {
        let expected = run(Shape::cuboid(size).unwrap(), &body);
        let found = run(soup(box_triangles(size, Vec3::ZERO)), &body);
        assert_close(found.position, expected.position, 0.03);
        assert_close(found.velocity, expected.velocity, 0.15);
    }
}

#[test]
fn bodies_sunk_in_a_dense_mesh_come_out_on_the_side_of_their_centres() {
    let mut rng = Rng::new(12);
    for (name, body) in sliders().iter().take(7).cycle().take(21) {
        let mut bench = on(sheet([40, 40], 0.1, |_, _| 0.0));
        let id =
            bench.put(body.clone().with_position(Vec3::Y * 0.03).with_rotation(rng.rotation()));
        bench.run(1.5);
        assert!(bench.of(id).position.y > 0.19, "{name}: {:?}", bench.of(id));
    }
}

#[test]
fn bodies_under_a_height_field_come_up() {
    let field = Shape::height_field(9, 9, &[0.0; 81], Vec2::ONE).unwrap();
    for (name, body) in sliders() {
        let mut bench = on(field.clone());
        let id = bench.put(body.clone().with_position(body.position - Vec3::Y * 1.2));
        bench.run(5.0);
        assert!((bench.of(id).position.y - body.position.y).abs() < 2e-3, "{name}");
    }
}

#[test]
fn a_height_field_runs_row_by_row_and_both_kinds_take_a_scale_and_a_pose() {
    let heights = [0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 2.0, 2.0, 3.0, 3.0];
    let field = Shape::height_field(4, 4, &heights, Vec2::ONE).unwrap();
    let mesh = sheet([3, 3], 1.0, |x, z| f32::from(x > 0.0) + 2.0 * f32::from(z > 0.0));
    for ground in [field, mesh] {
        let (scale, turn, place) =
            (Vec3::new(-2.0, 0.5, 3.0), turned(Vec3::Y, 1.0), Vec3::ONE * 50.0);
        let mut bench = Bench::new();
        let ground = BodyDescriptor::fixed(ground.scaled(scale).unwrap());
        bench.put(ground.with_rotation(turn).with_position(place));
        for top in [[-1.0, 0.0, -1.0], [1.0, 1.0, -1.0], [-1.0, 2.0, 1.0], [1.0, 3.0, 1.0]] {
            let rest = place + turn * (Vec3::from(top) * scale) + Vec3::Y * 0.5;
            let id = bench.put(block(Vec3::ONE).with_position(rest + Vec3::Y * 0.2));
            bench.run(1.0);
            assert_close(bench.of(id).position, rest, 2e-3);
        }
    }
}

#[test]
fn a_kinematic_mesh_carries_what_rests_on_it() {
    let mut bench = Bench::new();
    let rising = Body::kinematic().with_velocity(Vec3::new(0.5, 1.0, 0.0));
    let lift = bench.put(BodyDescriptor::fixed(sheet([4, 4], 1.0, |_, _| 0.0)).with_body(rising));
    let cube = bench.put(cube_at(0.0, 0.5, 0.0));
    bench.run(2.0);
    assert_close(bench.of(cube).velocity, bench.of(lift).velocity, 1e-3);
    assert_near(bench.of(cube).position.y, 2.5, 2e-3);
}
