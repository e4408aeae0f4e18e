use tempfile::TempDir;
use windback_ecs::{Single, SingleMut};
use windback_input::{Actions, Key};
use windback_math::Rng;
use windback_runtime::{Time, stage, world_named};
use windback_scene::{Inactive, WorldTransform};

use super::*;
use crate::fixture::key;

fn disk() -> Disk {
    let disk = Disk::default();
    disk.scene(
        "a.ron",
        r#"nodes: [(id: "hero", aspects: {"Mover": (speed: 1)}), (id: "eye", parent: "hero", presentation: true)]"#,
    )
    .scene(
        "menu.ron",
        r#"nodes: [(id: "logo", aspects: {"Mover": (speed: 10)}), (id: "lens", presentation: true)]"#,
    );
    disk
}

fn drawn_x(game: &Game) -> f32 {
    let world = game.presentation();
    world.get::<WorldTransform>(world.find_id("eye").unwrap()).unwrap().translation().x
}

fn tap(game: &mut Game, which: Key) {
    key(game, which, true);
    key(game, which, false);
}

#[derive(Reflect, Default)]
struct Award(u32);

fn award(world: &mut World, Award(points): Award) -> Result {
    world.singleton_mut().into_iter().for_each(|score: &mut Score| score.0 += points);
    Ok(())
}

/// One key opens a menu over the level, and closes it.
fn menu_key(actions: Single<Actions>, mut flow: SingleMut<Flow>) {
    if !actions.get("menu").pressed() {
    } else if flow.name() == Flow::MAIN {
        flow.pause();
        flow.open("menu", "menu.ron");
        flow.show("menu");
    } else {
        flow.world(Flow::MAIN).send(&Award(3));
        flow.world(Flow::MAIN).resume();
        flow.close("menu");
    }
}

fn app_with_menu() -> App {
    let mut app = disk().app();
    app.bind("menu", Key::M).command(award).system(stage::FIXED_UPDATE, menu_key);
    app
}

#[test]
fn a_menu_world_goes_on_while_the_level_stands_and_it_all_replays() {
    let folder = TempDir::new().unwrap();
    let recording = folder.path().join("run.replay").display().to_string();
    let mut game = app_with_menu().build_with(["--record", &recording]).unwrap();
    tap(&mut game, Key::M);
    steps(&mut game, 40);
    let (level, menu) = (game.simulation(), game.world("menu").unwrap());
    assert_eq!((place(level, "hero").x, place(menu, "logo").x), (1.0, 390.0));
    assert_eq!([level, menu].map(|it| it.singleton::<Time>().unwrap().steps), [1, 39]);
    assert_ne!(level.singleton::<Rng>(), menu.singleton::<Rng>());
    let eye = game.presentation().find_id("eye").unwrap();
    assert_eq!(
        (flow(game.presentation()).name(), game.presentation().has::<Inactive>(eye)),
        ("menu", true)
    );

    tap(&mut game, Key::M);
    steps(&mut game, 12);
    assert_eq!(
        (game.worlds().count(), tree(game.presentation()), drawn_x(&game)),
        (1, "/eye".into(), 11.0)
    );
    assert!(!game.presentation().has::<Inactive>(eye));
    assert_eq!(game.simulation().singleton::<Score>().unwrap().0, 3);
    game.finish().unwrap();
    app_with_menu().run_with(["--replay", &recording]).unwrap();
}

#[test]
fn the_hash_covers_every_world() {
    let mut game = disk().app().build().unwrap();
    ask(&mut game).open("menu", "menu.ron");
    steps(&mut game, 1);
    let before = game.hash();
    game.world_mut("menu").unwrap().insert_singleton(Score(1));
    assert_ne!(game.hash(), before);
}

#[test]
fn the_presentation_reads_every_world_and_a_simulated_one_only_itself() {
    fn look(world: &mut World) {
        let seen = ["main", "menu"].map(|name| world_named(world, name).map(tree));
        world.insert_singleton(Log(seen.into_iter().flatten().collect()));
    }
    let mut app = disk().app();
    let mut game =
        app.system(stage::UPDATE, look).system(stage::FIXED_UPDATE, look).build().unwrap();
    ask(&mut game).open("menu", "menu.ron");
    steps(&mut game, 1);
    assert_eq!(game.presentation().singleton::<Log>().unwrap().0, ["/hero", "/logo"]);
    assert_eq!(log(&mut game), "/hero");
}

#[test]
fn mistakes_about_worlds_are_reported() {
    let mut game = disk().app().build().unwrap();
    let flow = ask(&mut game);
    flow.open("menu", "menu.ron");
    flow.world("manu").pause();
    flow.open("menu", "a.ron");
    flow.close(Flow::MAIN);
    game.step().unwrap();
    let expected = [
        r#""manu" is not an open world; did you mean "menu"?"#,
        r#"the world "menu" is open already"#,
        "the main world cannot be closed",
    ];
    assert_eq!(game.faults(), expected);
}

#[test]
fn in_a_pause_the_picture_stands_still_and_the_presentation_goes_on() {
    let mut game = disk().app().build().unwrap();
    let mut drawn = Vec::new();
    for index in 0..120 {
        match index {
            30 => ask(&mut game).pause(),
            80 => ask(&mut game).resume(),
            _ => {}
        }
        game.frame(Duration::from_secs(1) / 144).unwrap();
        drawn.push(drawn_x(&game));
    }
    assert!(drawn.windows(2).all(|pair| (0.0..0.42).contains(&(pair[1] - pair[0]))), "{drawn:?}");
    assert!(drawn[33..80].iter().all(|&x| x == 12.0) && drawn[119] > 25.0, "{drawn:?}");
    assert_eq!(game.presentation().singleton::<Time>().unwrap().steps, 120);
}

#[test]
fn the_key_that_resumes_a_world_is_not_seen_by_it() {
    fn pause(actions: Single<Actions>, mut flow: SingleMut<Flow>) {
        if actions.get("pause").pressed() {
            flow.pause();
        }
    }
    let mut game =
        disk().app().bind("pause", Key::P).system(stage::FIXED_UPDATE, pause).build().unwrap();
    tap(&mut game, Key::P);
    steps(&mut game, 3);
    tap(&mut game, Key::P);
    ask(&mut game).resume();
    steps(&mut game, 3);
    assert_eq!(place(game.simulation(), "hero").x, 3.0);
}

#[test]
fn time_scale_changes_when_ticks_fall_due_and_nothing_in_them() {
    for (scale, ticks) in [(0.25, 15), (3.0, 180), (0.0, 0), (f32::INFINITY, 960)] {
        let mut game = disk().app().build().unwrap();
        ask(&mut game).set_time_scale(scale);
        let scale = scale.clamp(0.01, 16.0);
        for frames in 1..=100 {
            game.frame(Duration::from_millis(10)).unwrap();
            let expected = (frames as f32 * 0.6 * scale - 1.0).max(0.0);
            assert!((drawn_x(&game) - expected).abs() < 1e-3, "{} at {scale}", drawn_x(&game));
        }
        assert_eq!((game.ticks(), flow(game.presentation()).time_scale()), (ticks, scale));
        assert_eq!(game.simulation().singleton::<Time>().unwrap().dt, 1.0 / 60.0);
    }
}
