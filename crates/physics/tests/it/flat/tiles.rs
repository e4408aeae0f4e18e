//! Tiles with shapes of their own.

use windback_math::Rng;

use super::*;

/// `/` and `%` are slopes of 45°, `a` and `b` one of half that, and `-` is a one-way ledge.
pub(super) fn level(rows: &[impl ToString], pose: Affine2) -> Yard {
    let rows: Vec<_> = rows.iter().map(ToString::to_string).collect();
    let shape = |points: &[(f32, f32)]| {
        TileShape2d::new(&points.iter().map(|&it| it.into()).collect::<Vec<_>>()).unwrap()
    };
    let shapes = vec![
        TileShape2d::default(),
        shape(&[(0., 0.), (1., 0.), (1., 1.)]),
        shape(&[(0., 0.), (0., 1.), (1., 0.)]),
        shape(&[(0., 0.), (1., 0.), (1., 0.5)]),
        shape(&[(0., 0.), (1., 0.), (1., 1.), (0., 0.5)]),
        TileShape2d::default().with_one_way(true),
    ];
    let count = UVec2::new(rows[0].len() as u32, rows.len() as u32);
    let grid = Geometry2d::shaped_tiles(count, Vec2::ONE, shapes, move |cell| {
        let row = &rows[rows.len() - 1 - cell.y as usize];
        "#/%ab-".find(char::from(row.as_bytes()[cell.x as usize]))
    });
    let mut yard = Yard::default();
    yard.world.insert(1, grid.unwrap(), pose, Collider2d::default()).unwrap();
    yard
}

#[test]
fn a_hill_of_sloping_tiles_is_walked_over_at_an_even_pace() {
    let rows = &[
        "........./#%.......",
        ".......ab###%......",
        "....../######%.....",
        "...../########%....",
        "###################",
    ];
    for origin in [Vec2::ZERO, v(-700.3, 300.7)] {
        for figure in figures() {
            for speed in [1.1, 6.0, -6.0, -2.3, 23.0_f32] {
                let start = origin + v(9.5 - 8.0 * speed.signum(), 1.5);
                let mut yard = level(rows, at(origin.x, origin.y)).hero(
                    &figure,
                    at(start.x, start.y),
                    GRAVITY,
                );
                let (mut place, mut highest) = (yard.steps(1), f32::MIN);
                for _ in 0..(16.0 / speed.abs() / DT) as usize {
                    let (next, moved) = (yard.walk(speed), yard.moved());
                    assert!(
                        (next.x - place.x - speed * DT).abs() < 2e-3
                            && moved.is_on_floor()
                            && moved.wall().is_none(),
                        "{figure:?} at {speed}: from {place} to {next}, {moved:?}"
                    );
                    (place, highest) = (next, highest.max(next.y));
                }
                assert_near(v(highest, place.y) - origin.y, v(5.5, 1.5), 3e-3);
            }
        }
    }
}

#[test]
fn a_one_way_tile_is_one_way_among_solid_ones() {
    let rows = &["..--##", "......", "######"];
    for figure in figures() {
        for (x, landed) in [(3.0, 3.5), (5.0, 1.5)] {
            let mut yard = level(rows, at(0.0, 0.0)).hero(&figure, at(x, 1.5), GRAVITY);
            yard.edit(|mover| mover.velocity.y = 7.0);
            assert_near(yard.steps(90), v(x, landed), 1e-5);
            yard.edit(|mover| mover.drops_through = true);
            assert_near(yard.steps(60), v(x, 1.5), 1e-5);
        }
        let mut yard = level(rows, at(0.0, 0.0)).hero(&figure, at(5.5, 3.5), GRAVITY);
        assert_near((0..60).fold(Vec2::ZERO, |_, _| yard.walk(-3.0)), v(2.5, 3.5), 1e-4);
    }
    let world = level(rows, at(0.0, 0.0)).world;
    for (one_ways, distance) in [(true, 2.0), (false, 4.0)] {
        let filter = Filter2d::default().with_one_ways(one_ways);
        let hit = world.cast_ray(v(2.5, 5.0), Vec2::NEG_Y, 9.0, filter);
        assert_eq!(hit.map(|hit| hit.distance), Some(distance));
    }
}

/// Sixteen cells by ten, within solid ones.
pub(super) fn random_level(rng: &mut Rng) -> Yard {
    let mut cell = |x, y| match (x, y) {
        (0 | 15, _) | (_, 0 | 9) => '#',
        (_, 1 | 2) => '.',
        _ => char::from(*rng.pick(b"#/%ab--...........").unwrap()),
    };
    let rows: Vec<String> = (0..10).map(|y| (0..16).map(|x| cell(x, y)).collect()).collect();
    level(&rows, at(0.0, 0.0))
}

#[test]
fn a_hero_that_runs_and_jumps_at_random_is_never_in_a_tile_or_thrown() {
    let (mut rng, walls) =
        (Rng::new(3), Filter2d::default().with_one_ways(false).with_movers(false));
    for round in 0..60 {
        let figure = &figures()[round % 4];
        let size = *rng.pick(&[v(1.0, 1.0), v(0.6, 0.6), v(0.8, 1.4)]).unwrap();
        let pose = at(8.0, 8.0) * Affine2::from_scale(size);
        let mut yard = random_level(&mut rng).hero(figure, pose, GRAVITY * 3.0);
        let step = *rng.pick(&[0.0, 0.3, 0.55]).unwrap();
        yard.edit(|mover| (mover.step_height, mover.snap_distance) = (step, step));
        let (shape, mut speed) = (Geometry2d::new(figure).unwrap(), 0.0);
        for tick in 0..500 {
            if rng.chance(0.04) {
                speed = *rng.pick(&[-7.0, -2.0, 0.0, 2.0, 7.0]).unwrap();
            }
            if yard.moved().is_on_floor() && rng.chance(0.04) {
                yard.edit(|mover| mover.velocity.y = 14.0);
            }
            let (place, fall) = (yard.place(), yard.velocity().y.abs());
            let next = yard.walk(speed);
            let core = yard.world.pose(HERO).unwrap() * Affine2::from_scale(Vec2::splat(0.99));
            assert!(
                yard.world.overlapping(&shape, core, walls).is_empty()
                    && !yard.moved().is_crushed
                    && next.distance(place) < (fall + 20.0) * DT + 1.5 * step,
                "round {round}, tick {tick}: from {place} to {next}, {:?}",
                yard.moved()
            );
        }
    }
}

#[test]
fn a_shape_that_is_not_convex_or_leaves_its_cell_is_refused() {
    for points in [
        &[][..],
        &[v(0.5, 0.5)],
        &[v(0., 0.), v(1., 1.)],
        &[v(0., 0.), v(1., 0.), v(0.2, 0.2), v(0., 1.)],
        &[v(0., 0.), v(1.1, 0.), v(0., 1.)],
        &[v(0., 0.), v(f32::NAN, 0.), v(0., 1.)],
    ] {
        assert!(TileShape2d::new(points).is_err(), "{points:?}");
    }
}
