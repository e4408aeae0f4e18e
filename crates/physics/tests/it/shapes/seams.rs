//! Nothing catches on an edge that is not there.

use windback_physics::{Body, BodyDescriptor, BodyState, Shape, Vec2, Vec3};

use super::*;
use crate::bench::*;

/// Sends a body along X from -2.5, a little askew. Returns its last state and its range of heights.
fn slide(
    grounds: &[BodyDescriptor],
    body: &BodyDescriptor,
    speed: f32,
    friction: f32,
) -> (BodyState, f32) {
    let mut bench = Bench::new();
    grounds.iter().for_each(|ground| _ = bench.put(ground.clone()));
    let body = body.clone().with_position(body.position + Vec3::new(-2.5, 0.0, 0.013));
    let moving = Body::dynamic().with_velocity(Vec3::new(speed, 0.0, 0.05 * speed));
    let id = bench.put(body.with_body(moving).with_collider(rough(friction)));
    let (mut low, mut high) = (f32::MAX, f32::MIN);
    for _ in 0..(5.0 / speed / DT) as usize {
        bench.tick();
        (low, high) = (low.min(bench.of(id).position.y), high.max(bench.of(id).position.y));
    }
    (bench.of(id), high - low)
}

/// Every kind of body keeps within 1% of its speed on a plane, and within 1 mm of its height.
fn assert_smooth(grounds: &[BodyDescriptor]) {
    let plane = [BodyDescriptor::fixed(Shape::plane(Vec2::splat(20.0)).unwrap())];
    let mut faults = Vec::new();
    for (name, body) in sliders() {
        for (speed, friction) in [(1.5, 0.0), (5.0, 0.02), (20.0, 0.1)] {
            let (expected, _) = slide(&plane, &body, speed, friction);
            let (found, bump) = slide(grounds, &body, speed, friction);
            let error = found.velocity.distance(expected.velocity) / expected.velocity.length();
            if error > 0.01 || bump > 1e-3 {
                faults.push(format!("a {name} at {speed} is off by {error}, and bumps {bump}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn tiles() -> impl Iterator<Item = Vec3> {
    (0..27u8).map(|at| Vec3::new(f32::from(at / 3) - 4.0, -0.5, f32::from(at % 3) - 1.0))
}

#[test]
fn bodies_slide_over_a_dense_flat_mesh_as_on_a_plane() {
    assert_smooth(&[BodyDescriptor::fixed(sheet([80, 30], 0.1, |_, _| 0.0))]);
}

#[test]
fn bodies_slide_over_a_flat_height_field_as_on_a_plane() {
    let field = Shape::height_field(41, 11, &[0.0; 41 * 11], Vec2::new(0.2, 0.3)).unwrap();
    assert_smooth(&[BodyDescriptor::fixed(field)]);
}

#[test]
fn bodies_slide_over_flush_meshes_as_on_a_plane() {
    let chunk = BodyDescriptor::fixed(sheet([2, 2], 0.5, |_, _| 0.5));
    assert_smooth(&tiles().map(|at| chunk.clone().with_position(at)).collect::<Vec<_>>());
}

#[test]
fn bodies_slide_over_closed_tiles_as_on_a_plane_in_one_mesh_or_many() {
    let all = soup(tiles().flat_map(|at| box_triangles(Vec3::ONE, at)).collect());
    assert_smooth(&[BodyDescriptor::fixed(all)]);
    let tile = BodyDescriptor::fixed(soup(box_triangles(Vec3::ONE, Vec3::ZERO)));
    assert_smooth(&tiles().map(|at| tile.clone().with_position(at)).collect::<Vec<_>>());
}

#[test]
fn bodies_slide_over_a_compounds_flush_parts_as_on_a_plane() {
    for tile in [Shape::cuboid(Vec3::ONE).unwrap(), box_hull(Vec3::ONE)] {
        let parts = tiles().map(|at| Part::new(tile.clone()).with_position(at));
        assert_smooth(&[BodyDescriptor::fixed(Shape::compound(parts).unwrap())]);
    }
}

#[test]
fn bodies_slide_over_flush_hulls_as_on_a_plane() {
    let tile = BodyDescriptor::fixed(box_hull(Vec3::ONE));
    assert_smooth(&tiles().map(|at| tile.clone().with_position(at)).collect::<Vec<_>>());
}

#[test]
fn a_capsule_crosses_between_two_flush_terrain_chunks_at_a_steady_height() {
    let chunk = Shape::height_field(5, 5, &[0.0; 25], Vec2::ONE).unwrap();
    let chunks =
        [-2.0, 2.0].map(|x| BodyDescriptor::fixed(chunk.clone()).with_position(Vec3::X * x));
    let upright = at(Shape::capsule(0.3, 0.6).unwrap(), 0.0, 0.9, 0.0);
    let lengthwise = upright.clone().with_position(Vec3::Y * 0.3);
    for body in [upright, lengthwise.with_rotation(turned(Vec3::Z, std::f32::consts::FRAC_PI_2))] {
        for speed in [3.0, 5.0, 10.0, 30.0] {
            let (end, range) = slide(&chunks, &body, speed, 0.0);
            assert_below("the range of its height", range, 5e-3);
            assert_near(end.velocity.x, speed, 0.01 * speed);
        }
    }
}

#[test]
fn bodies_cross_a_bent_border_between_two_meshes_as_they_do_within_one() {
    for slope in [-0.2, -0.02, 0.02, 0.2] {
        let height = move |x: f32| slope * x.max(0.0);
        let whole = [BodyDescriptor::fixed(sheet([8, 4], 1.0, |x, _| height(x)))];
        let halves = [-2.0, 2.0].map(|middle| {
            let half = sheet([4, 4], 1.0, |x, _| height(x + middle));
            BodyDescriptor::fixed(half).with_position(Vec3::X * middle)
        });
        for (name, body) in sliders() {
            let [expected, found] = [&whole[..], &halves].map(|it| slide(it, &body, 4.0, 0.0).0);
            let free = (16.0 - 2.0 * G * (found.position.y - body.position.y)).sqrt();
            let speeds = [expected, found].map(|state| state.velocity.length());
            assert!(
                speeds.iter().all(|speed| (speed / free - 1.0).abs() < 0.1),
                "{name} {slope}: {speeds:?} {free}"
            );
        }
    }
}

#[test]
fn a_large_ball_bounces_straight_up_near_an_inner_edge() {
    for aside in [0.0, 1e-4, 0.002, 0.02, 0.1, 0.3] {
        for cell in [0.5, 10.0] {
            let mut bench = Bench::new();
            bench.put(BodyDescriptor::fixed(sheet([20, 20], cell, |_, _| 0.0)));
            let start = Vec3::new(aside, 4.0, 0.4 * aside);
            let id = bench.put(ball(2.0).with_position(start).with_collider(bouncy(0.8)));
            bench.run(1.15);
            assert_near(bench.of(id).position.y, 2.0 + 2.0 * 0.64, 0.05);
            assert_close(bench.of(id).position.with_y(4.0), start, 1e-4);
            assert_close(bench.of(id).angular_velocity, Vec3::ZERO, 1e-4);
        }
    }
}
