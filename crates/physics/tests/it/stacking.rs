use windback_math::{Rng, Vec2};
use windback_physics::{Body, BodyDescriptor, BodyId, Quat, Shape, Vec3};

use crate::bench::*;

/// In metres a second: what counts as at rest.
const CALM: f32 = 0.015;

/// Runs for ten seconds, and returns how far the body sank and how far it drifted.
fn settle(bench: &mut Bench, body: BodyId) -> (f32, f32) {
    let start = bench.of(body).position;
    bench.run(10.0);
    let moved = bench.of(body).position - start;
    (-moved.y, moved.with_y(0.0).length())
}

/// Of 820 cubes. Returns the top one.
fn pyramid(bench: &mut Bench) -> BodyId {
    let mut top = None;
    for (row, column) in (0..40).flat_map(|row| (0..40 - row).map(move |column| (row, column))) {
        top = Some(bench.put(cube_at(
            column as f32 + row as f32 / 2.0 - 20.0,
            row as f32 + 0.5,
            0.0,
        )));
    }
    top.unwrap()
}

#[test]
fn the_pyramid_of_820_cubes_stands() {
    let mut bench = Bench::with_floor();
    let top = pyramid(&mut bench);
    for mut bench in bench.with_and_without_sleep() {
        let (sink, drift) = settle(&mut bench, top);
        assert_below("the top's sinking", sink, 0.030);
        assert_below("the top's drift", drift, 0.005);
        assert_below("the top speed", bench.top_speed(), CALM);
    }
}

#[test]
fn the_pyramid_stands_and_falls_asleep_while_a_large_worlds_sections_move_through_it() {
    let (mut bench, mut rng) = (Bench::with_floor(), Rng::new(1));
    let top = pyramid(&mut bench);
    // A rising column of bodies that touch nothing has the world cut into level sections.
    for _ in 0..16_500 {
        let rising = Body::dynamic().with_gravity_scale(0.0).with_velocity(Vec3::Y);
        let place = Vec3::Y * rng.range(-15.0..45.0);
        bench.put(BodyDescriptor::default().with_body(rising).with_position(place));
    }
    let (sink, drift) = settle(&mut bench, top);
    assert_below("the top's sinking", sink, 0.030);
    assert_below("the top's drift", drift, 0.005);
    assert!(bench.of(top).sleeping);
    assert_eq!(bench.moving_bodies().count(), 16_500);
}

#[test]
fn a_tower_of_twenty_cubes_stands_even_if_uneven_or_far_away() {
    for (jitter, x) in [(0.0, 0.0), (0.02, 0.0), (0.0, 10_000.0), (0.02, 10_000.0)] {
        for seed in 0..3 {
            let mut bench = Bench::new();
            bench.put(floor().with_position(Vec3::new(x, -0.5, x)));
            let mut rng = Rng::new(seed);
            let mut off = || x + jitter * rng.range(-1.0..1.0);
            let cubes: Vec<_> =
                (0..20).map(|level| bench.put(cube_at(off(), level as f32 + 0.5, off()))).collect();
            for mut bench in bench.with_and_without_sleep() {
                let (sink, drift) = settle(&mut bench, cubes[19]);
                assert_below("the top's sinking", sink, 0.030);
                assert_below("the top's drift", drift, 0.1);
            }
        }
    }
}

#[test]
fn a_bonded_brick_wall_comes_to_rest_and_falls_asleep() {
    let mut bench = Bench::with_floor();
    for (course, brick) in (0..16).flat_map(|course| (0..12).map(move |brick| (course, brick))) {
        let (x, y) = (brick as f32 + (course % 2) as f32 / 2.0, course as f32 / 2.0 + 0.25);
        if course % 2 == 0 || brick < 11 {
            bench.put(block(Vec3::new(1.0, 0.5, 0.5)).with_position(Vec3::new(x, y, 0.0)));
        }
    }
    for mut bench in bench.with_and_without_sleep() {
        bench.run(10.0);
        assert_below("the top speed", bench.top_speed(), CALM);
        assert!(bench.sleeps_if_it_may());
        assert!(bench.movable().all(|brick| brick.position.z.abs() < 0.01));
    }
}

#[test]
fn a_square_pyramid_comes_to_rest_and_falls_asleep() {
    let mut bench = Bench::with_floor();
    let mut top = None;
    for level in 0..9 {
        let (side, inset) = (9 - level, level as f32 / 2.0);
        for cell in 0..side * side {
            let (x, z) = ((cell % side) as f32 + inset, (cell / side) as f32 + inset);
            top = Some(bench.put(cube_at(x, level as f32 + 0.5, z)));
        }
    }
    for mut bench in bench.with_and_without_sleep() {
        let (sink, drift) = settle(&mut bench, top.unwrap());
        assert_below("how far the top moves", sink + drift, 0.01);
        assert!(bench.sleeps_if_it_may());
        assert_below("the top speed", bench.top_speed(), CALM);
    }
}

#[test]
fn a_light_cube_bears_a_heavy_one() {
    for (mass, most) in [(100.0, 0.015), (1000.0, 0.120)] {
        let mut bench = Bench::with_floor();
        bench.put(cube_at(0.0, 0.5, 0.0));
        let heavy = bench.put(cube_at(0.0, 1.5, 0.0).with_body(Body::dynamic().with_mass(mass)));
        for mut bench in bench.with_and_without_sleep() {
            let (sink, drift) = settle(&mut bench, heavy);
            assert_below("its sinking", sink, most);
            assert_below("its drift", drift, 0.1);
        }
    }
}

#[test]
fn a_tower_of_cylinders_stands() {
    let mut bench = Bench::with_floor();
    let drum = |level: u8| {
        let place = Vec3::new(0.02 * f32::from(level % 2), f32::from(level) + 0.5, 0.0);
        cylinder(0.5, 0.5).with_position(place).with_rotation(Quat::from_rotation_y(level.into()))
    };
    let drums: Vec<_> = (0..8).map(|level| bench.put(drum(level))).collect();
    for mut bench in bench.with_and_without_sleep() {
        let (sink, drift) = settle(&mut bench, drums[7]);
        assert_below("how far the top moves", sink + drift, 0.02);
        assert_below("the top speed", bench.top_speed(), CALM);
    }
}

#[test]
fn each_shape_dropped_askew_comes_to_lie_on_a_plane() {
    for (body, height) in [
        (ball(0.3), 0.3),
        (block(Vec3::new(2.0, 0.03, 1.0)), 0.015),
        (capsule(0.2, 0.6), 0.2),
        (cylinder(0.6, 0.05), 0.05),
        (block(Vec3::splat(0.02)), 0.01),
    ] {
        let mut bench = Bench::new();
        bench.put(BodyDescriptor::fixed(Shape::plane(Vec2::splat(500.0)).unwrap()));
        let askew = Quat::from_rotation_x(0.4) * Quat::from_rotation_z(0.3);
        let body = bench.put(body.with_rotation(askew).with_position(Vec3::new(7.0, 3.0, 9.0)));
        bench.run(6.0);
        assert_near(bench.of(body).position.y, height, 1e-3);
    }
}

#[test]
fn a_tray_bears_more_bodies_than_there_are_colours() {
    let mut bench = Bench::with_floor();
    let tray = bench.put(block(Vec3::new(14.0, 0.5, 14.0)).with_position(Vec3::Y * 0.25));
    for cell in 0..144 {
        bench.put(cube_at((cell % 12) as f32 * 1.1 - 6.0, 1.0, (cell / 12) as f32 * 1.1 - 6.0));
    }
    for mut bench in bench.with_and_without_sleep() {
        bench.run(3.0);
        assert_below("the top speed", bench.top_speed(), CALM);
        for cube in bench.movable().filter(|body| body.id != tray) {
            assert_near(cube.position.y, 1.0, 0.01);
        }
    }
}

#[test]
fn a_pile_stays_in_its_bin_and_loses_its_energy() {
    let mut bench = Bench::pile(5, 16);
    bench.run(10.0);
    let outside = |place: Vec3| place.y < 0.27 || place.with_y(0.0).abs().max_element() > 3.73;
    assert_eq!(bench.movable().find(|body| outside(body.position)), None);
    let speeds: f32 = bench.movable().map(|body| body.velocity.length()).sum();
    assert_below("the mean speed", speeds / 400.0, CALM);
}

#[test]
fn thin_things_poured_into_a_bin_come_to_rest_inside_it() {
    for thin in [capsule(0.03, 0.7), block(Vec3::new(1.5, 0.04, 0.3)), cylinder(0.5, 0.03)] {
        let (mut bench, mut rng) = (Bench::pile(3, 0), Rng::new(1));
        for index in 0..90 {
            let cell =
                Vec3::from([index % 3, index / 9 + 2, index / 3 % 3].map(|at: u8| at.into()));
            bench.put(thin.clone().with_position((cell - 1.0) * 1.6).with_rotation(rng.rotation()));
        }
        bench.run(10.0);
        let inside = |place: Vec3| place.y > 0.0 && place.abs().max_element() < 2.4;
        assert!(bench.movable().all(|body| inside(body.position)));
        let speeds: f32 = bench.movable().map(|body| body.velocity.length()).sum();
        assert_below("the mean speed", speeds / 90.0, CALM);
    }
}
