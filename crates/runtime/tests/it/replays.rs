use std::fs;
use std::path::Path;

use tempfile::TempDir;
use windback_ecs::{Query, Single, SingleMut, With, World};
use windback_input::Key;
use windback_math::{Rng, Transform};
use windback_runtime::testing::Playthrough;
use windback_runtime::{App, Error, Result, SIMULATION_VERSION, Time, stage};
use windback_scene::Node;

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

/// The game, but in tick 100 every scale is off by one bit.
fn nudged() -> App {
    fn nudge(time: Single<Time>, mut transforms: Query<&mut Transform, With<Node>>) {
        if time.steps == 100 {
            transforms.for_each(|transform| transform.scale.x = transform.scale.x.next_up());
        }
    }
    let mut changed = app();
    changed.system(stage::FIXED_UPDATE, nudge);
    changed
}

#[test]
fn a_replay_that_diverges_names_the_tick_or_in_a_large_game_the_ticks_between_hashes() {
    let recording = record();
    let error = play(nudged(), &["--replay", &recording.file], || 0.1).unwrap_err().to_string();
    assert!(error.contains("diverges at tick 100:") && error.contains("--verify"), "{error}");

    let crowded = |mut app: App| {
        app.system(stage::STARTUP, |world: &mut World| _ = world.spawn_batch([(); 3400]));
        app
    };
    crowded(app()).run_with(["--record", &recording.file, "--ticks=110"]).unwrap();
    let error = play(crowded(nudged()), &["--replay", &recording.file], || 0.1).unwrap_err();
    assert!(error.to_string().contains("by tick 105; it last agreed at tick 98"), "{error}");
}

#[test]
fn a_recording_made_with_verify_names_the_node_and_the_field() {
    let recording = record();
    let detailed = format!("{}.detailed", recording.file);
    app().run_with(["--replay", &recording.file, "--record", &detailed, "--verify"]).unwrap();
    assert_eq!(play_file(&detailed).unwrap(), (TICKS, recording.hash));

    let differences = |app: App| {
        let error = play(app, &["--replay", &detailed], || 0.1).unwrap_err().to_string();
        error.lines().filter_map(|line| line.strip_prefix("  ")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(
        differences(nudged()),
        r#"tick 100: node "walker": Transform.scale.x is 1.0000001, and was 1.0"#
    );
    assert_eq!(
        differences(app_with(&SCENE.replace("speed: 6", "speed: 7"))),
        r#"tick 0: node "walker": Walker.speed is 7.0, and was 6.0"#
    );
    let mut gambler = app();
    gambler.system(stage::FIXED_UPDATE, |mut rng: SingleMut<Rng>| _ = rng.next_u64());
    assert!(differences(gambler).starts_with("tick 1: SavedWorld.random.state is "));
}

fn patch(file: &str, old: &[u8], new: &[u8]) {
    let mut bytes = fs::read(file).unwrap();
    let at = bytes.windows(old.len()).position(|it| it == old).unwrap();
    bytes.splice(at..at + old.len(), new.iter().copied());
    fs::write(file, bytes).unwrap();
}

#[test]
fn another_simulation_version_plays_unchecked_and_a_newer_format_is_refused() {
    let recording = record();
    patch(
        &recording.file,
        format!("simulation: {SIMULATION_VERSION}").as_bytes(),
        b"simulation: 0",
    );
    let other = app_with(&SCENE.replace("speed: 6", "speed: 7"));
    assert_eq!(play(other, &["--replay", &recording.file], || 0.1).unwrap().0, TICKS);
    patch(&recording.file, b"WBREPLAY\x01", b"WBREPLAY\x02");
    assert!(
        play_file(&recording.file).unwrap_err().to_string().contains("this replay has format 2")
    );
}

#[test]
fn a_check_of_an_unknown_kind_and_a_tail_of_zeroes_are_passed_over() {
    let recording = record();
    let mut bytes = fs::read(&recording.file).unwrap();
    assert_eq!(bytes.split_off(bytes.len() - 2), b"E\0");
    fs::write(&recording.file, [&bytes[..], b"q\x03new", &[0; 4096]].concat()).unwrap();
    assert_eq!(play_file(&recording.file).unwrap(), (TICKS, recording.hash));
}

#[test]
fn a_playthrough_stops_where_it_is_asked_to_and_fails_on_a_fault_or_an_early_end() -> Result {
    let recording = record();
    let mut play = Playthrough::exact(app(), &recording.file)?;
    let lifted = play.play_until(|play| Ok(play.position("walker")?.y > 0.0))?;
    assert_eq!(play.get::<Transform>("/walker")?.translation, play.position("walker")?);
    assert!(play.play_to(lifted - 1).is_err() && play.node("wlaker").is_err());
    play.play_to_end()?;
    assert_eq!(play.hash(), recording.hash);
    assert!(play.play_to(TICKS + 1).unwrap_err().to_string().contains("ended first, at tick 200"));

    assert!(Playthrough::exact(nudged(), &recording.file)?.play_to_end().is_err());
    Playthrough::open(nudged(), &recording.file)?.play_to_end()?;
    let mut faulty = app();
    faulty.system(stage::FIXED_UPDATE, || -> Result { Err(Error::msg("it broke")) });
    let error = Playthrough::open(faulty, &recording.file)?.play_to_end().unwrap_err().to_string();
    assert!(error.starts_with("tick 1: ") && error.contains("it broke"), "{error}");
    Ok(())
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
    for at in (0..150).chain((150..bytes.len()).step_by(97)) {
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
