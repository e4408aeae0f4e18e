//! A surface made of many pieces is as smooth as one.

use windback_math::Rng;

use super::*;

/// Floors along X from 0 to 60, with their tops at zero.
fn floors(pose: Affine2) -> [(&'static str, Yard); 4] {
    let [mut tiles, mut abutting, mut overlapping, mut comb] = [(); 4].map(|()| Yard::default());
    let grid = Geometry2d::tiles(UVec2::new(120, 2), Vec2::splat(0.5), |_| true).unwrap();
    tiles.world.insert(1, grid, pose * at(0.0, -1.0), Collider2d::default()).unwrap();
    for index in 0..86_u8 {
        let place = pose * at(0.7 * f32::from(index) + 0.35, -0.5);
        abutting.wall(&rectangle(0.7, 1.0), place);
        overlapping.wall(&rectangle(1.1, 1.0), place);
    }
    // Teeth on its underside, and a shear, make it many pieces with slanting cuts between them.
    let teeth = (0..=80_u8).map(|index| v(0.75 * f32::from(index), -1.0 - f32::from(index % 2)));
    let tilt = turned(Vec2::ZERO, 0.6);
    let points = teeth.chain([v(60.0, 0.0), Vec2::ZERO]).map(|it| tilt.transform_point2(it));
    comb.wall(&Shape2d::Polygon { points: points.collect() }, pose * tilt.inverse());
    [("tiles", tiles), ("abutting", abutting), ("overlapping", overlapping), ("comb", comb)]
}

const ORIGINS: [Vec2; 3] = [Vec2::ZERO, Vec2::new(-1000.3, 700.7), Vec2::new(20_000.1, -30_000.3)];

/// Four steps of an `f32` there.
fn rounding(origin: Vec2) -> f32 {
    (origin.abs().max_element() + 64.0) * 4.0 * f32::EPSILON
}

#[test]
fn pressing_against_a_surface_at_any_angle_loses_no_speed_along_it() {
    let (mut rng, mut snags) = (Rng::new(1), Vec::new());
    for origin in ORIGINS {
        for angle in [0.0, 0.4, std::f32::consts::FRAC_PI_4, std::f32::consts::FRAC_PI_2, 3.5] {
            let (pose, along) = (turned(origin, angle), heading(angle));
            for (name, floor) in floors(pose) {
                for (figure, sign) in figures().iter().flat_map(|it| [(it, 1.0), (it, -1.0)]) {
                    let start = pose.transform_point2(v(30.0 - 25.0 * sign, 1.0));
                    let own = turned(start, if rng.chance(0.5) { angle } else { 0.0 });
                    let mut yard = floor.clone().hero(figure, own, Vec2::ZERO);
                    let mut place = yard.go(-along.perp());
                    for tick in 0..100 {
                        let pace = rng.range(0.02..0.3) * if tick % 25 == 0 { 12.0 } else { 1.0 };
                        let press = *rng.pick(&[0.0, 1e-4, 0.003, 0.1, 2.0]).unwrap();
                        let next = yard.go(along * pace * sign - along.perp() * press);
                        let (step, slack) = (next - place, 2e-4 + rounding(origin));
                        let (lost, hop) = (pace - step.dot(along) * sign, step.dot(along.perp()));
                        if lost.abs() > slack + press * 1e-3 || hop.abs() > 0.003 + 3.0 * slack {
                            let case = format!("{figure:?} on {name} at {origin}, {angle}");
                            snags.push(format!("{case}: {lost} and {hop} of {pace} and {press}"));
                        }
                        place = next;
                    }
                }
            }
        }
    }
    assert!(snags.is_empty(), "{snags:#?}");
}

#[test]
fn walking_under_gravity_keeps_its_pace_and_its_floor() {
    for origin in ORIGINS {
        for angle in [0.0, 0.5, -std::f32::consts::FRAC_PI_4] {
            let pose = turned(origin, angle);
            for (name, floor) in floors(pose) {
                for (figure, speed) in figures().iter().flat_map(|it| [(it, 7.3), (it, -3.1)]) {
                    let start = pose.transform_point2(v(25.0, 1.0));
                    let mut yard = floor.clone().hero(figure, at(start.x, start.y), GRAVITY);
                    let mut place = yard.steps(40);
                    for tick in 0..150 {
                        let next = yard.walk(speed);
                        let (moved, step) = (yard.moved(), next - place);
                        assert!(
                            (step.x - speed * DT).abs() < 1e-3 + 2.0 * rounding(origin)
                                && moved.is_on_floor()
                                && moved.wall().is_none()
                                && yard.velocity() == v(speed, 0.0),
                            "{figure:?} on {name} at {origin}, {angle}, {tick}: {step}, {moved:?}"
                        );
                        place = next;
                    }
                }
            }
        }
    }
}

#[test]
fn falling_against_a_wall_of_pieces_finds_no_ledge() {
    for origin in ORIGINS {
        let pose = turned(origin, std::f32::consts::FRAC_PI_2);
        for (name, wall) in floors(pose) {
            for figure in figures() {
                let mut yard =
                    wall.clone().hero(&figure, at(origin.x - 0.6, origin.y + 55.0), GRAVITY);
                for tick in 1..=150_u8 {
                    yard.walk(8.0);
                    let free_fall = GRAVITY.y * DT * f32::from(tick);
                    assert!(
                        !yard.moved().is_on_floor() && (yard.velocity().y - free_fall).abs() < 0.01,
                        "{figure:?} on {name} at {origin}, {tick}: {}",
                        yard.velocity()
                    );
                }
                assert_near(yard.moved().wall().unwrap().normal, Vec2::NEG_X, 1e-3);
            }
        }
    }
}

#[test]
fn a_box_passes_along_a_corridor_of_its_own_width() {
    let mut yard = Yard::default();
    let grid = Geometry2d::tiles(UVec2::new(30, 3), Vec2::ONE, |cell| cell.y != 1).unwrap();
    yard.world.insert(1, grid, at(0.0, 0.0), Collider2d::default()).unwrap();
    let mut yard = yard.hero(&rectangle(1.0, 1.0), at(-2.0, 1.5), Vec2::ZERO);
    assert_eq!(yard.go(v(4.0, 0.0)), v(2.0, 1.5));
    for tick in 1..=40_u8 {
        let side = if tick % 2 == 1 { 0.3 } else { -0.3 };
        assert_near(yard.go(v(0.5, side)), v(2.0 + 0.5 * f32::from(tick), 1.5), 1e-4);
    }
}
