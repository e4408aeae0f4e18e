use std::num::NonZeroU32;
use std::time::Duration;

use windback_ecs::{Single, SingleMut};
use windback_input::{Actions, Key, RawEvent};
use windback_reflect::Reflect;
use windback_runtime::{Error, Exit, Result, Time, stage};
use windback_scene::{Tree, WorldTransform};

use crate::fixture::{app, frame, key, position};

#[test]
fn the_clock_does_not_drift_at_any_rate() {
    for (rate, frame_millis) in [(60, 7), (50, 33), (144, 100)] {
        let mut game = app().tick_rate(NonZeroU32::new(rate).unwrap()).build().unwrap();
        (0..1000).for_each(|_| game.frame(Duration::from_millis(frame_millis)).unwrap());
        assert_eq!(game.ticks(), u64::from(rate) * frame_millis);
        assert_eq!(game.simulation().singleton::<Time>().unwrap().elapsed, frame_millis as f64);
    }
}

#[test]
fn catching_up_is_bounded_and_stops_at_the_tick_limit() {
    let mut game = app().build_with(["--ticks", "20"]).unwrap();
    game.frame(Duration::MAX).unwrap();
    assert_eq!((game.ticks(), game.is_running()), (15, true));
    game.frame(Duration::MAX).unwrap();
    assert_eq!((game.ticks(), game.is_running()), (20, false));
}

#[test]
fn what_is_drawn_moves_evenly_at_a_frame_rate_that_is_no_multiple_of_the_ticks() {
    let mut game = app().build().unwrap();
    key(&mut game, Key::D, true);
    for frames in 1..=100 {
        frame(&mut game, 1.0 / 144.0);
        let world = game.presentation();
        let drawn =
            world.get::<WorldTransform>(world.find_id("hat").unwrap()).unwrap().translation().x;
        // The picture is one tick behind the clock.
        let expected = 6.0 * (frames as f32 / 144.0 - 1.0 / 60.0).max(0.0);
        assert!((drawn - expected).abs() < 1e-4, "frame {frames}: {drawn} is not {expected}");
    }
}

#[derive(Reflect, Clone, Default)]
struct Presses(u32);

#[test]
fn a_tap_is_seen_by_one_tick_whatever_the_frame_rate() {
    fn count(actions: Single<Actions>, mut presses: SingleMut<Presses>) {
        presses.0 += u32::from(actions.get("lift").pressed());
    }
    for seconds in [0.001, 1.0 / 60.0, 0.2] {
        let mut game =
            app().singleton(Presses(0)).system(stage::FIXED_UPDATE, count).build().unwrap();
        key(&mut game, Key::Space, true);
        key(&mut game, Key::Space, false);
        (0..40).for_each(|_| frame(&mut game, seconds));
        assert_eq!(game.simulation().singleton::<Presses>().unwrap().0, 1);
        assert!((1.0..2.0).contains(&position(&game).y), "the command was applied once");
    }
}

#[test]
fn losing_the_focus_lets_go_of_the_keys() {
    let mut game = app().build().unwrap();
    key(&mut game, Key::D, true);
    game.step().unwrap();
    game.input(&RawEvent::FocusLost);
    (0..10).for_each(|_| game.step().unwrap());
    assert!((position(&game).x - 0.1).abs() < 1e-6);
}

#[test]
fn a_restored_snapshot_goes_the_same_way_again() {
    let mut game = app().build().unwrap();
    let snapshot = game.simulation().snapshot().unwrap();
    let hashes = [(); 2].map(|()| {
        game.simulation_mut().restore(&snapshot);
        (0..30).for_each(|_| game.step().unwrap());
        game.hash()
    });
    assert_eq!((hashes[0], game.ticks()), (hashes[1], 60));
}

#[test]
fn a_system_that_fails_is_reported_once_and_the_game_goes_on_until_it_exits() {
    fn grumble(time: Single<Time>, mut commands: windback_ecs::Commands) -> Result {
        if time.steps == 5 {
            commands.insert_singleton(Exit);
        }
        Err(Error::msg("too cold"))
    }
    let mut game = app().system(stage::FIXED_UPDATE, grumble).build().unwrap();
    frame(&mut game, 0.25);
    assert_eq!((game.ticks(), game.is_running()), (5, false));
    assert!(
        matches!(game.faults(), [only] if only.contains("grumble") && only.contains("too cold"))
    );
}
