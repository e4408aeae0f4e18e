//! The demo as a proof of exact replay.

use std::time::Duration;

use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::Exactness;

const TICKS: u64 = 600;

fn balls(game: &Game) -> Vec<Vec3> {
    let world = game.simulation();
    let heap = world.children(world.find_id("heap").unwrap());
    heap.iter().map(|&ball| world.get::<Transform>(ball).unwrap().translation).collect()
}

#[test]
fn a_played_run_replays_exactly_at_any_frame_rate_and_on_any_thread_count() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("run.replay").display().to_string();
    let mut game = fill_container::app().build_with(["--record", &file, "--threads", "2"]).unwrap();
    for tick in 0..TICKS {
        game.input(&RawEvent::Key { key: Key::Space, pressed: tick == 400 });
        game.input(&RawEvent::Key { key: Key::P, pressed: tick == 100 || tick == 160 });
        game.input(&RawEvent::Key { key: Key::W, pressed: tick < 50 });
        game.step().unwrap();
    }
    let played = (game.hash(), balls(&game));
    assert!(
        played.1.len().abs_diff(20 * 9) <= 1,
        "20 a second, less the second that the spout was closed"
    );
    assert!(played.1.iter().all(|ball| ball.x.abs() < 2.5 && ball.z.abs() < 2.5 && ball.y > 0.1));
    assert_eq!(game.faults(), [""; 0]);
    game.finish().unwrap();

    let mut rng = Rng::new(1);
    let paces: [(&str, &mut dyn FnMut() -> f32); 3] =
        [("1", &mut || 1.0 / 30.0), ("2", &mut || 1.0 / 144.0), ("1", &mut || rng.range(0.0..0.1))];
    for (threads, pace) in paces {
        let mut game =
            fill_container::app().build_with(["--replay", &file, "--threads", threads]).unwrap();
        while game.is_running() {
            game.frame(Duration::from_secs_f32(pace())).unwrap();
        }
        assert_eq!((game.ticks(), (game.hash(), balls(&game))), (TICKS, played.clone()));
    }
}

#[test]
fn r_empties_the_box() {
    let mut game = fill_container::app().build().unwrap();
    (0..60).for_each(|_| game.step().unwrap());
    assert!(balls(&game).len() > 15);
    game.input(&RawEvent::Key { key: Key::R, pressed: true });
    game.step().unwrap();
    assert_eq!(balls(&game), []);
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    Exactness::new(fill_container::app).keys([Key::Space, Key::P]).ticks(240).check()
}
