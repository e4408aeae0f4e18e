//! Real processes that die at a bad moment. Each test starts this program again, to run itself as the victim.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;
use windback_ecs::Single;
use windback_input::Key;
use windback_reflect::Reflect;
use windback_runtime::{App, Game, Time, stage, write_atomically};

use crate::fixture::{app, key, position};

const FILE: &str = "WINDBACK_TEST_VICTIM_FILE";

/// The file to write, if this process is the victim.
fn as_victim() -> Option<PathBuf> {
    env::var_os(FILE).map(PathBuf::from)
}

fn victim(test: &str, file: &Path) -> Child {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &format!("killed::{test}"), "--nocapture"]).env(FILE, file);
    command.env("RUST_BACKTRACE", "0").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The ticks and hashes that a victim reports.
fn reports(victim: &mut Child) -> impl Iterator<Item = (u64, u64)> + use<> {
    BufReader::new(victim.stderr.take().unwrap()).lines().map_while(|line| {
        let line = line.ok()?;
        let (tick, hash) = line.split_once(' ')?;
        tick.parse().ok().zip(hash.parse().ok())
    })
}

fn play_for_ever(mut app: App, file: &Path) -> ! {
    let mut game = app.build_with(["--record", file.to_str().unwrap()]).unwrap();
    loop {
        let tick = game.ticks();
        key(&mut game, Key::D, tick % 7 < 4);
        game.step().unwrap();
        // In one write, so that a kill leaves no half line.
        let line = format!("{} {}\n", game.ticks(), game.hash());
        eprint!("{line}");
    }
}

fn replay(file: &Path) -> Game {
    app().build_with(["--replay", file.to_str().unwrap()]).unwrap()
}

#[test]
fn a_recording_survives_a_kill() {
    as_victim().inspect(|file| play_for_ever(app(), file));
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("run.replay");
    let mut victim = victim("a_recording_survives_a_kill", &file);
    let mut reports = reports(&mut victim);
    let seen: Vec<_> = reports.by_ref().take(150).collect();
    victim.kill().unwrap();
    assert!(!victim.wait().unwrap().success() && seen.len() == 150);

    let mut game = replay(&file);
    assert!(game.settings().tick_limit >= reports.last().map(|(tick, _)| tick).or(Some(150)));
    for expected in seen {
        game.step().unwrap();
        assert_eq!((game.ticks(), game.hash()), expected);
    }
    assert!(position(&game).x > 1.0);
}

#[test]
fn a_recording_survives_a_panic_and_holds_the_tick_that_panicked() {
    if let Some(file) = as_victim() {
        let mut app = app();
        app.system(stage::FIXED_UPDATE, |time: Single<Time>| assert!(time.steps < 43));
        // As with `panic = "abort"`, no destructor gets to finish the file.
        std::panic::set_hook(Box::new(|_| std::process::exit(101)));
        play_for_ever(app, &file);
    }
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("run.replay");
    let mut victim = victim("a_recording_survives_a_panic_and_holds_the_tick_that_panicked", &file);
    let last = reports(&mut victim).last().unwrap();
    assert_eq!(victim.wait().unwrap().code(), Some(101));

    let mut game = replay(&file);
    assert_eq!((last.0, game.settings().tick_limit), (42, Some(43)));
    (0..42).for_each(|_| game.step().unwrap());
    assert_eq!(game.hash(), last.1);
}

/// Makes a save take long enough to write that it can be caught in the act.
#[derive(Reflect, Clone, Default)]
struct Ballast(String);

#[test]
fn a_kill_in_mid_save_leaves_the_old_file_or_the_new_one_whole() {
    const BALLAST: usize = 1 << 20;
    let game = |ballast| app().singleton(Ballast("x".repeat(ballast))).build().unwrap();
    if let Some(file) = as_victim() {
        let mut game = game(BALLAST);
        loop {
            game.step().unwrap();
            game.save(&file).unwrap();
        }
    }
    let folder = TempDir::new().unwrap();
    let (file, mut loader) = (folder.path().join("slot.save"), game(0));
    loader.save(&file).unwrap();
    let others = || {
        let entries = fs::read_dir(folder.path()).unwrap().flatten();
        entries.filter(|it| it.path() != file && it.metadata().is_ok_and(|it| it.len() > 0)).count()
    };

    // What a victim leaves beside the file shows that it died before its save was done.
    let mut caught = 0;
    for _ in 0..200 {
        let mut victim =
            victim("a_kill_in_mid_save_leaves_the_old_file_or_the_new_one_whole", &file);
        let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
        while others() == 0 && std::time::Instant::now() < deadline {
            assert!(victim.try_wait().unwrap().is_none());
        }
        victim.kill().unwrap();
        victim.wait().unwrap();
        caught += others();

        assert_eq!(loader.load(&file).unwrap(), [""; 0]);
        write_atomically(&file, &fs::read(&file).unwrap()).unwrap();
        assert_eq!(others(), 0, "the next write sweeps up");
        if caught == 5 {
            return;
        }
    }
    panic!("only {caught} kills came in mid-save");
}

#[test]
fn threads_that_write_one_file_at_once_leave_one_of_their_contents() {
    let folder = TempDir::new().unwrap();
    let file = &folder.path().join("new/folder/file");
    std::thread::scope(|scope| {
        for byte in 0..4 {
            scope.spawn(move || {
                for _ in 0..10 {
                    write_atomically(file, &[byte; 100_000]).unwrap();
                    let found = fs::read(file).unwrap();
                    assert!(found == [found[0]; 100_000]);
                }
            });
        }
    });
    assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
}
