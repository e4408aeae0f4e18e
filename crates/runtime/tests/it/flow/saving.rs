//! Saves and loads in a game that runs in real time.

use tempfile::TempDir;
use windback_runtime::{SaveOutcome, Saves};

use super::*;

fn saves(game: &mut Game) -> &mut Saves {
    game.presentation_mut().singleton_mut().unwrap()
}

fn disk() -> Disk {
    let disk = Disk::default();
    disk.scene("a.ron", r#"nodes: [(id: "cart", aspects: {"Mover": (speed: 1)})]"#);
    disk.scene("b.ron", r#"nodes: [(id: "boat", aspects: {"Mover": (speed: 1)})]"#);
    disk
}

#[test]
fn frames_go_on_while_a_saves_scene_loads_and_asking_again_loads_once() {
    let (disk, folder) = (disk(), TempDir::new().unwrap());
    let [save, replay] = ["b.save", "run.replay"].map(|name| folder.path().join(name));
    let mut earlier = disk.app().scene("b.ron").build().unwrap();
    steps(&mut earlier, 7);
    earlier.save(&save).unwrap();

    disk.shut("b.ron");
    let mut game = disk.app().build_with(["--record", replay.to_str().unwrap()]).unwrap();
    saves(&mut game).load(&save);
    frames_until(&mut game, |game| flow(game.presentation()).is_loading());
    for _ in 0..5 {
        let before = place(game.simulation(), "cart").x;
        saves(&mut game).load(&save);
        frame(&mut game);
        assert!(place(game.simulation(), "cart").x > before);
    }
    assert_eq!(saves(&mut game).take_outcome(), None);

    disk.open("b.ron");
    frames_until(&mut game, |game| flow(game.simulation()).scene() == Some("b.ron"));
    assert_eq!(saves(&mut game).take_outcome(), Some(SaveOutcome::Loaded { lost: Vec::new() }));
    steps(&mut game, 3);
    assert_eq!(place(game.simulation(), "boat").x, 11.0);
    assert_eq!(saves(&mut game).take_outcome(), None);
    game.finish().unwrap();
    disk.app().run_with(["--replay", replay.to_str().unwrap()]).unwrap();
}

#[test]
fn the_last_of_many_saves_is_on_the_disk_when_the_game_is_dropped() {
    let (disk, folder) = (disk(), TempDir::new().unwrap());
    let save = folder.path().join("a.save");
    let mut game = disk.app().build().unwrap();
    for _ in 0..30 {
        frame(&mut game);
        saves(&mut game).save(&save);
    }
    game.frame(Duration::ZERO).unwrap();
    let (last, _) = game.save_to_bytes().unwrap();
    drop(game);
    assert_eq!(std::fs::read(&save).unwrap(), last);
}

#[cfg(unix)]
#[test]
fn frames_go_on_while_the_disk_takes_a_save() {
    // Writing to a pipe waits for a reader.
    let folder = TempDir::new().unwrap();
    let pipe = folder.path().join("slow.save");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut game = disk().app().build().unwrap();
    let (asked, _) = game.save_to_bytes().unwrap();
    saves(&mut game).save(&pipe);
    (0..5).for_each(|_| frame(&mut game));
    let early = saves(&mut game).take_outcome();
    assert_eq!(std::fs::read(&pipe).unwrap(), asked);
    steps(&mut game, 1);
    assert_eq!([early, saves(&mut game).take_outcome()], [None, Some(SaveOutcome::Saved)]);
}

#[test]
fn a_save_that_fails_as_the_run_ends_is_reported() {
    let folder = TempDir::new().unwrap();
    let mut game = disk().app().build().unwrap();
    saves(&mut game).save(folder.path());
    game.frame(Duration::ZERO).unwrap();
    assert!(game.finish().unwrap().to_json().contains("cannot write"));
}
