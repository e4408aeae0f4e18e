//! Walking up steps.

use super::*;

/// Five steps up to a landing from X = 2, each so high and one unit deep.
fn stairs(figure: &Shape2d, riser: f32, step_height: f32) -> Yard {
    let mut yard = Yard::default();
    yard.floor();
    for step in [0.0, 1.0, 2.0, 3.0, 4.0] {
        yard.wall(&rectangle(60.0, riser), at(32.0 + step, riser * (step + 0.5)));
    }
    let mut yard = yard.hero(figure, at(0.0, 0.5), GRAVITY);
    yard.edit(|mover| (mover.step_height, mover.snap_distance) = (step_height, step_height));
    yard.steps(1);
    yard
}

#[test]
fn it_walks_up_and_down_steps_at_any_pace_and_meets_no_wall() {
    for figure in figures() {
        for (riser, speed) in [(0.1, 5.0), (0.3, 0.5), (0.3, 5.0), (0.4, 3.0), (0.4, 150.0)] {
            let mut yard = stairs(&figure, riser, 0.4);
            let ticks = (10.0 / speed / DT) as usize;
            for _ in 0..ticks {
                let (place, moved) = (yard.walk(speed), yard.moved());
                assert!(
                    moved.is_on_floor() && moved.wall().is_none() && yard.velocity().x == speed,
                    "{figure:?} on {riser} at {speed}: {place}, {moved:?}"
                );
            }
            // A foot that is not square gains a little at each step.
            let (top, gain) = (yard.place(), if figure == figures()[0] { 0.1 } else { 1.5 });
            assert!((9.9..10.0 + gain).contains(&top.x), "{figure:?} on {riser} at {speed}: {top}");
            assert!((top.y - 0.5 - 5.0 * riser).abs() < 1e-3);
            let bottom = (0..240).fold(top, |_, _| yard.walk(-3.0));
            assert!((bottom.y - 0.5).abs() < 1e-3);
        }
    }
}

#[test]
fn it_does_not_climb_a_higher_step_one_with_no_headroom_or_a_steep_slope() {
    for figure in figures() {
        let (mut low, mut steep) = (stairs(&figure, 0.3, 0.4), stairs(&figure, 1e-3, 0.4));
        low.wall(&rectangle(20.0, 1.0), at(0.0, 1.52));
        steep.wall(&polygon(&[(2.0, 0.0), (6.0, 0.0), (6.0, 8.0)]), at(0.0, 0.0));
        for mut yard in [stairs(&figure, 0.45, 0.4), stairs(&figure, 0.3, 0.0), low, steep] {
            let rest = (0..60).fold(Vec2::ZERO, |_, _| yard.walk(5.0));
            assert!(rest.x < 2.0 && rest.y < 0.53, "{figure:?}: {rest}");
            assert!((0..20).all(|_| yard.walk(5.0) == rest && yard.moved().wall().is_some()));
        }
    }
}

#[test]
fn it_climbs_nothing_in_the_air_or_standing_still() {
    let mut yard = stairs(&rectangle(1.0, 1.0), 0.3, 0.4);
    yard.world.teleport(HERO, at(1.5, 0.6)).unwrap();
    assert!(yard.walk(5.0).x == 1.5 && yard.moved().wall().is_some());
    assert_near((0..30).fold(Vec2::ZERO, |_, _| yard.walk(0.0)), v(1.5, 0.5), 1e-6);
}
