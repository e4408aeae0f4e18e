//! Movers seen from the side.

use super::*;

fn slope(angle: f32) -> Yard {
    let mut yard = Yard::default();
    yard.wall(&rectangle(100.0, 2.0), turned(Vec2::ZERO, angle) * at(0.0, -1.0));
    yard
}

#[test]
fn it_lands_jumps_and_bumps_its_head() {
    for figure in figures() {
        let mut yard = Yard::default();
        let (floor, ceiling) = (yard.floor(), yard.wall(&rectangle(10.0, 1.0), at(0.0, 3.5)));
        let mut yard = yard.hero(&figure, at(0.0, 2.0), GRAVITY);
        assert_near(yard.steps(60), v(0.0, 0.5), 1e-6);
        assert_eq!(yard.moved().floor.map(|it| (it.other, it.normal)), Some((floor, Vec2::Y)));
        yard.edit(|mover| mover.velocity.y = 30.0);
        yard.steps(1);
        assert!(!yard.moved().is_on_floor());
        assert_near(yard.steps(4), v(0.0, 2.5), 1e-6);
        assert_eq!(yard.moved().ceiling().map(|it| it.other), Some(ceiling));
        assert_eq!(yard.velocity(), Vec2::ZERO);
    }
}

#[test]
fn it_stands_quite_still_on_a_slope_and_slides_down_a_steep_one() {
    for figure in figures() {
        for angle in [0.1, -0.5, 0.85] {
            let mut yard = slope(angle).hero(&figure, at(0.3, 2.0), GRAVITY);
            let rest = yard.steps(60);
            assert_eq!(rest.x, 0.3);
            assert!((0..200).all(|_| yard.steps(1) == rest && yard.moved().is_on_floor()));
        }
        let mut yard = slope(1.0).hero(&figure, at(0.0, 1.5), GRAVITY);
        assert!(yard.steps(60).x < -1.0 && !yard.moved().is_on_floor());
    }
}

#[test]
fn it_keeps_to_the_ground_over_a_hill_and_leaves_it_at_a_ledge() {
    let hill = [
        (-20., -3.),
        (20., -3.),
        (20., 0.),
        (12., 0.),
        (8., 3.),
        (6., 3.),
        (5., 4.),
        (1., 0.),
        (-20., 0.),
    ];
    for figure in figures() {
        let mut yard = Yard::default();
        yard.wall(&polygon(&hill), at(0.0, 0.0));
        yard.wall(&rectangle(40.0, 1.0), at(35.0, -0.7));
        let mut yard = yard.hero(&figure, at(-2.0, 0.5), GRAVITY);
        let mut snapping = yard.clone();
        for tick in 1..=140_u8 {
            let place = yard.walk(9.0);
            assert!(yard.moved().is_on_floor(), "{figure:?} left the ground at {place}");
            assert!(
                (place.x - (-2.0 + 0.15 * f32::from(tick))).abs() < 0.01,
                "{figure:?}: {place}"
            );
        }
        let mut is_grounded = || (yard.walk(9.0), yard.moved().is_on_floor()).1;
        assert!(figure != rectangle(1.0, 1.0) || !(0..20).all(|_| is_grounded()));
        snapping.edit(|mover| mover.snap_distance = 0.25);
        assert!(
            (0..170).all(|_| (snapping.walk(9.0), snapping.moved().is_on_floor()).1),
            "{figure:?}"
        );
    }
}

#[test]
fn it_does_not_climb_a_steep_slope_or_a_wall_at_the_top_of_a_ramp() {
    for figure in figures() {
        let mut steep = slope(1.1);
        steep.floor();
        let mut walled = slope(0.5);
        walled.wall(&rectangle(1.0, 50.0), at(1.0, 0.0));
        for yard in [steep, walled] {
            let mut yard = yard.hero(&figure, at(-3.0, 1.0), GRAVITY);
            let rest = (0..120).fold(Vec2::ZERO, |_, _| yard.walk(6.0));
            assert!((0..60).all(|_| yard.walk(6.0) == rest), "{figure:?}");
            assert!(rest.y < 1.0 && yard.moved().is_on_floor() && yard.moved().wall().is_some());
        }
    }
}

#[test]
fn a_one_way_platform_is_jumped_through_stood_on_and_dropped_through() {
    let dish = polygon(&[(-3., 0.5), (-3., -0.5), (-1., -0.2), (1., -0.4), (3., -0.5), (3., 0.5)]);
    for (figure, shape) in
        figures().iter().flat_map(|it| [(it, rectangle(6.0, 1.0)), (it, dish.clone())])
    {
        let mut yard = Yard::default();
        yard.floor();
        yard.add(&shape, at(0.0, 2.5), Collider2d::default().with_one_way(true));
        let mut yard = yard.hero(figure, at(0.0, 0.5), GRAVITY);
        // A jump at v rises by v² / 2g: 2.8 falls short of the top, and 3.6 clears it.
        for (speed, end) in [(7.5, 0.5), (8.5, 3.5)] {
            yard.edit(|mover| mover.velocity.y = speed);
            assert_near(yard.steps(120), v(0.0, end), 1e-5);
        }
        yard.edit(|mover| mover.drops_through = true);
        yard.steps(3);
        yard.edit(|mover| mover.drops_through = false);
        assert_near(yard.steps(60), v(0.0, 0.5), 1e-5);
    }
}

#[test]
fn a_row_of_one_way_tiles_is_walked_through_from_the_side() {
    for figure in figures() {
        let mut yard = Yard::default();
        yard.floor();
        let row = Geometry2d::tiles(UVec2::new(20, 1), v(0.5, 0.3), |_| true).unwrap();
        yard.world.insert(9, row, at(2.0, 0.1), Collider2d::default().with_one_way(true)).unwrap();
        let mut yard = yard.hero(&figure, at(0.0, 0.5), GRAVITY);
        assert_near((0..100).fold(Vec2::ZERO, |_, _| yard.walk(6.0)), v(10.0, 0.5), 1e-3);
    }
}

#[test]
fn a_platform_carries_it_up_down_and_along() {
    for figure in figures() {
        for one_way in [false, true] {
            let mut yard = Yard::default();
            let collider = Collider2d::default().with_one_way(one_way);
            let platform = yard.add(&rectangle(4.0, 0.2), at(0.0, -0.1), collider);
            let mut yard = yard.hero(&figure, at(1.0, 0.5), GRAVITY);
            yard.steps(1);
            for tick in 0..100_u8 {
                let place = (heading(0.1 * f32::from(tick)) - Vec2::X) * 15.0;
                yard.world.set_pose(platform, at(place.x, place.y - 0.1)).unwrap();
                assert_near(yard.steps(1), place + v(1.0, 0.5), 0.003);
                assert!(yard.moved().is_on_floor() && !yard.moved().is_crushed);
            }
        }
    }
}

#[test]
fn up_may_point_anywhere() {
    let up = heading(2.2);
    let mut yard = Yard::default();
    yard.wall(&rectangle(2.0, 100.0), turned(-up, 2.2));
    let mut yard = yard.hero(&circle(0.5), at(up.x, up.y), up * -10.0);
    assert_near(yard.steps(100), up * 0.5, 1e-4);
    assert!(yard.moved().is_on_floor());
}

#[test]
fn one_that_is_moved_together_with_its_floor_is_not_carried_as_well() {
    let mut yard = Yard::default();
    let deck = yard.floor();
    let bow = yard.wall(&rectangle(1.0, 4.0), at(2.0, 0.0));
    let mut yard = yard.hero(&rectangle(1.0, 1.0), at(1.0, 0.5), GRAVITY);
    yard.steps(1);
    for tick in 1..=50_u8 {
        let (by, own) = (v(-0.3, 0.1), yard.place());
        let ship = by * f32::from(tick);
        for (key, place) in [(deck, ship - Vec2::Y), (bow, ship + v(2.0, 0.0)), (HERO, own + by)] {
            yard.world.set_pose(key, at(place.x, place.y)).unwrap();
        }
        assert_near(yard.steps(1), ship + v(1.0, 0.5), 1e-3);
        assert!(yard.moved().is_on_floor() && yard.moved().wall().is_none());
    }
}
