use std::fs;
use std::path::Path;

use tempfile::TempDir;
use windback_ecs::{Query, Single};
use windback_input::Key;
use windback_math::{Rng, Transform};
use windback_runtime::{App, Result, Time, stage};

use crate::fixture::{SCENE, app, app_with, frame, key, position};

const TICKS: u64 = 200;

struct Recording {
    _folder: TempDir,
    file: String,
    hash: u64,
}

fn record() -> Recording {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("run.replay").display().to_string();
    let mut game =
        app().build_with(["--record", &file, "--seed=9", "--ticks", &TICKS.to_string()]).unwrap();
    let mut rng = Rng::new(1);
    while game.is_running() {
        key(&mut game, *rng.pick(&[Key::A, Key::D, Key::Space]).unwrap(), rng.chance(0.5));
        frame(&mut game, rng.range(0.0..0.05).into());
    }
    assert!(
        position(&game).x != 0.0 && position(&game).y > 0.0,
        "keys and commands both had an effect"
    );
    Recording { hash: game.finish().unwrap().hash(), file, _folder: folder }
}

/// The tick and the hash at which a replay ends.
fn play(mut app: App, flags: &[&str], mut next_frame: impl FnMut() -> f64) -> Result<(u64, u64)> {
    let mut game = app.build_with(flags.iter().copied())?;
    key(&mut game, Key::D, true);
    key(&mut game, Key::Space, true);
    while game.is_running() {
        game.frame(std::time::Duration::from_secs_f64(next_frame()))?;
    }
    Ok((game.ticks(), game.hash()))
}

fn play_file(file: &str) -> Result<(u64, u64)> {
    play(app(), &["--replay", file], || 0.1)
}

#[test]
fn a_replay_ends_in_the_same_state_at_any_frame_rate_whatever_keys_are_down() {
    let (recording, mut rng) = (record(), Rng::new(2));
    let paces: [&mut dyn FnMut() -> f64; 3] =
        [&mut || 1.0 / 30.0, &mut || 1.0 / 144.0, &mut || rng.range(0.0..0.3).into()];
    for pace in paces {
        assert_eq!(
            play(app(), &["--replay", &recording.file], pace).unwrap(),
            (TICKS, recording.hash)
        );
    }
}

#[test]
fn a_replay_of_other_content_is_refused_unless_unchecked() {
    let recording = record();
    let other = || app_with(&SCENE.replace("speed: 6", "speed: 7"));
    let error = play(other(), &["--replay", &recording.file], || 0.1).unwrap_err().to_string();
    assert!(
        error.starts_with(&recording.file)
            && error.contains("at tick 0, so it was recorded on other content"),
        "{error}"
    );
    let (ticks, hash) =
        play(other(), &["--replay", &recording.file, "--unchecked"], || 0.1).unwrap();
    assert!(ticks == TICKS && hash != recording.hash);
}

#[test]
fn a_replay_that_diverges_says_between_which_ticks() {
    fn nudge(time: Single<Time>, mut transforms: Query<&mut Transform>) {
        if time.steps == 100 {
            transforms.for_each(|transform| transform.scale.x = transform.scale.x.next_up());
        }
    }
    let (recording, mut changed) = (record(), app());
    changed.system(stage::FIXED_UPDATE, nudge);
    let error = play(changed, &["--replay", &recording.file], || 0.1).unwrap_err().to_string();
    assert!(error.contains("diverges by tick 120; it last agreed at tick 90"), "{error}");
}

fn patch(file: &str, offset: usize, byte: u8) {
    let mut bytes = fs::read(file).unwrap();
    bytes[offset] = byte;
    fs::write(file, bytes).unwrap();
}

#[test]
fn another_simulation_version_plays_unchecked_and_a_newer_format_is_refused() {
    let recording = record();
    patch(&recording.file, 12, 99);
    let other = app_with(&SCENE.replace("speed: 6", "speed: 7"));
    assert_eq!(play(other, &["--replay", &recording.file], || 0.1).unwrap().0, TICKS);
    patch(&recording.file, 8, 2);
    assert!(
        play_file(&recording.file).unwrap_err().to_string().contains("this replay has format 2")
    );
}

#[test]
fn a_game_that_never_finished_leaves_a_replay_of_every_tick() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("new/crash.replay").display().to_string();
    let mut game = app().build_with(["--record", &file]).unwrap();
    key(&mut game, Key::A, true);
    (0..47).for_each(|_| game.step().unwrap());
    assert_eq!(play_file(&file).unwrap(), (47, game.hash()));
    assert_eq!(fs::read_dir(Path::new(&file).parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_file_cut_or_damaged_anywhere_plays_or_is_refused_by_name() {
    let recording = record();
    let bytes = fs::read(&recording.file).unwrap();
    let mut refused = 0;
    for at in (0..100).chain((100..bytes.len()).step_by(13)) {
        let damaged = [&bytes[..at], &[bytes[at] ^ 0x41], &bytes[at + 1..]].concat();
        for content in [&bytes[..at], &damaged] {
            fs::write(&recording.file, content).unwrap();
            match app().run_with(["--replay", &recording.file, "--threads", "1"]) {
                Ok(()) => {}
                Err(error) if error.to_string().starts_with(&recording.file) => refused += 1,
                Err(error) => panic!("at byte {at}: {error}"),
            }
        }
    }
    assert!(refused > 100);
}

#[test]
fn recording_over_the_replay_being_played_is_refused() {
    let recording = record();
    assert!(app().build_with(["--replay", &recording.file, "--record", &recording.file]).is_err());
    assert_eq!(play_file(&recording.file).unwrap().1, recording.hash);
}
