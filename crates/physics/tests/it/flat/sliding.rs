//! Movers seen from above.

use super::*;

#[test]
fn it_stops_at_a_wall_keeps_the_rest_of_its_motion_and_says_what_it_hit() {
    for figure in figures() {
        let mut yard = Yard::default();
        let wall = yard.wall(&rectangle(2.0, 100.0), at(4.0, 0.0));
        let mut yard = yard.hero(&figure, at(0.0, 0.0), Vec2::ZERO);
        assert_near(yard.go(v(5.0, 2.0)), v(2.5, 2.0), 1e-5);
        assert_near(yard.velocity(), v(0.0, 120.0), 1e-3);
        let [touch] = yard.moved().touches[..] else { panic!("{:?}", yard.moved()) };
        assert_eq!((touch.other, touch.normal, touch.side), (wall, Vec2::NEG_X, Side2d::Wall));
        assert!(touch.is_new && (touch.speed - 300.0).abs() < 1e-3);
        assert!(touch.point.x == 3.0 && (touch.point.y - 1.0).abs() <= 0.5, "{touch:?}");
        yard.go(v(5.0, 2.0));
        assert!(!yard.moved().touches[0].is_new);
    }
}

#[test]
fn no_speed_takes_it_through_a_line() {
    let steps = vec![PathStep::Move { to: v(0.0, -5.0) }, PathStep::Line { to: v(0.0, 5.0) }];
    for figure in figures() {
        for distance in [11.0, 1e3, 1e7] {
            let mut yard = Yard::default();
            yard.wall(&Shape2d::Path { steps: steps.clone() }, at(10.0, 0.0));
            let mut yard = yard.hero(&figure, at(0.0, 0.0), Vec2::ZERO);
            assert_near(yard.go(v(distance, 0.0)), v(9.5, 0.0), 1e-5);
        }
    }
}

#[test]
fn pressed_into_an_acute_corner_it_comes_to_rest() {
    for origin in [Vec2::ZERO, v(3000.3, -777.7)] {
        for (half_angle, aim) in [(0.05, 0.0), (0.2, 0.5), (0.2, -0.9), (0.7, 0.3), (1.2, 0.1)] {
            for figure in figures() {
                let (mut yard, axis) = (Yard::default(), 0.37);
                for side in [-1.0, 1.0] {
                    let pose = turned(origin, axis + side * half_angle) * at(-30.0, -side);
                    yard.wall(&rectangle(80.0, 2.0), pose);
                }
                let start = origin - heading(axis) * 25.0;
                let mut yard = yard.hero(&figure, at(start.x, start.y), Vec2::ZERO);
                let wish = heading(axis + aim) * 0.4;
                let rest = (0..200).fold(start, |_, _| yard.go(wish));
                assert!((0..50).all(|_| yard.go(wish) == rest), "{figure:?} at {half_angle}");
                assert_eq!(yard.velocity(), Vec2::ZERO);
                if figure == circle(0.5) {
                    assert_near(rest, origin - heading(axis) * 0.5 / scalar::sin(half_angle), 0.03);
                }
            }
        }
    }
}

#[test]
fn it_leaves_an_overlap_by_the_shortest_way() {
    let solid = Geometry2d::tiles(UVec2::new(40, 10), Vec2::ONE, |_| true).unwrap();
    for figure in figures() {
        for (start, end) in [
            (v(20.02, 10.3), v(20.02, 10.5)),
            (v(20.0, 7.0), v(20.0, 10.5)),
            (v(1.2, 5.0), v(-0.5, 5.0)),
        ] {
            let mut yard = Yard::default();
            yard.world.insert(1, solid.clone(), at(0.0, 0.0), Collider2d::default()).unwrap();
            let mut yard = yard.hero(&figure, at(start.x, start.y), Vec2::ZERO);
            assert_near(yard.steps(1), end, 0.01);
            assert!(!yard.moved().is_crushed && yard.velocity() == Vec2::ZERO);
        }
        let mut yard = Yard::default();
        yard.wall(
            &polygon(&[(-5., -5.), (5., -5.), (5., 0.), (0., 0.), (0., 5.), (-5., 5.)]),
            at(0.0, 0.0),
        );
        assert_near(yard.hero(&figure, at(0.1, 0.2), Vec2::ZERO).steps(1), v(0.5, 0.5), 1e-4);
    }
}

#[test]
fn a_wall_that_travels_pushes_it_and_one_that_is_teleported_does_not() {
    for figure in figures() {
        let mut yard = Yard::default();
        let wall = yard.wall(&rectangle(0.1, 4.0), at(-2.0, 0.0));
        let mut yard = yard.hero(&figure, at(0.0, 0.0), Vec2::ZERO);
        let mut jumped = yard.clone();
        yard.world.set_pose(wall, at(30.0, 0.5)).unwrap();
        assert_near(yard.steps(1), v(30.55, 0.0), 1e-4);
        assert_eq!(yard.moved().wall().map(|it| (it.other, it.normal)), Some((wall, Vec2::X)));
        jumped.world.teleport(wall, at(30.0, 0.5)).unwrap();
        assert_eq!(jumped.steps(1), Vec2::ZERO);
    }
}

#[test]
fn a_turning_door_sweeps_it_along() {
    let mut yard = Yard::default();
    let door = yard.wall(&rectangle(20.0, 0.2), at(0.0, 0.0));
    let mut yard = yard.hero(&circle(0.5), at(3.0, 0.7), Vec2::ZERO);
    for tick in 1..=10_u8 {
        let angle = 0.1 * f32::from(tick);
        yard.world.set_pose(door, turned(Vec2::ZERO, angle)).unwrap();
        assert!((yard.steps(1).dot(heading(angle).perp()) - 0.6).abs() < 0.005);
    }
}

#[test]
fn pressed_against_a_thin_wall_it_is_crushed_and_not_squeezed_through() {
    for figure in figures() {
        let mut yard = Yard::default();
        yard.wall(&rectangle(0.05, 20.0), at(2.025, 0.0));
        let piston = yard.wall(&rectangle(4.0, 10.0), at(-3.0, 0.0));
        let mut yard = yard.hero(&figure, at(0.0, 0.0), Vec2::ZERO);
        for tick in 1..=29_u8 {
            let face = -1.0 + 0.1 * f32::from(tick);
            yard.world.set_pose(piston, at(face - 2.0, 0.0)).unwrap();
            assert_near(yard.steps(1), v((face + 0.5).clamp(0.0, 1.5), 0.0), 0.003);
            assert_eq!(yard.moved().is_crushed, tick > 20, "{tick}");
        }
        assert_near(yard.steps(3), v(1.5, 0.0), 0.003);
        yard.world.set_pose(piston, at(-3.0, 0.0)).unwrap();
        assert_near(yard.steps(1), v(1.5, 0.0), 0.003);
        assert!(!yard.moved().is_crushed);
    }
}

#[test]
fn masks_say_whether_movers_block_each_other() {
    for (collider, end) in [(Collider2d::default(), 2.0), (Collider2d::default().with_mask(2), 6.0)]
    {
        let mut yard = Yard::default();
        let other = yard.add(&circle(0.5), at(3.0, 0.0), collider);
        yard.world.set_mover(other, Some(Mover2d::default())).unwrap();
        let mut yard = yard.hero(&circle(0.5), at(0.0, 0.0), Vec2::ZERO);
        assert_near(yard.go(v(6.0, 0.0)), v(end, 0.0), 1e-5);
        assert_eq!(yard.world.pose(other), Some(at(3.0, 0.0)));
    }
}

#[test]
fn movers_that_start_in_one_place_spread_out() {
    let mut yard = Yard::default();
    for _ in 0..12 {
        let key = yard.wall(&circle(0.5), at(0.0, 0.0));
        yard.world.set_mover(key, Some(Mover2d::default())).unwrap();
    }
    (0..120).for_each(|_| yard.world.step(DT).unwrap());
    let places: Vec<_> = yard.world.movers().map(|(_, place, ..)| place).collect();
    for (index, place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|other| other.distance(*place) > 0.99), "{places:?}");
    }
}

#[test]
fn it_does_not_meet_what_it_owns() {
    let mut yard = Yard::default();
    let shield = yard.wall(&rectangle(0.2, 2.0), at(1.0, 0.0));
    yard.world.set_owner(shield, HERO).unwrap();
    assert_near(
        yard.hero(&circle(0.5), at(0.0, 0.0), Vec2::ZERO).go(v(3.0, 0.0)),
        v(3.0, 0.0),
        1e-5,
    );
}
