use std::sync::Arc;

use tempfile::TempDir;
use windback_ecs::{Commands, SingleMut};
use windback_runtime::{resource_of, stage};
use windback_scene::Transforms;

use super::*;

/// Two levels that both have a "theme".
fn levels() -> Disk {
    let disk = Disk::default();
    disk.write("a.txt", "waltz").write("b.txt", "polka").write("c.txt", "jig");
    disk.scene(
        "a.ron",
        r#"resources: {"theme": File(path: "a.txt"), "spare": File(path: "c.txt")}, nodes: [
            (id: "hero", components: {"Radio": (tune: "theme")}, aspects: {"Mover": (speed: 1), "Witness": ()}),
            (id: "eye", parent: "hero", presentation: true),
        ]"#,
    )
    .scene(
        "b.ron",
        r#"resources: {"theme": File(path: "b.txt")}, nodes: [
            (id: "boss", components: {"Radio": (tune: "theme")}, aspects: {"Mover": (speed: 2), "Witness": ()}),
            (id: "lens", parent: "boss", presentation: true),
        ]"#,
    );
    disk
}

#[test]
fn a_switch_detaches_the_old_scene_and_starts_the_new_in_the_next_step() {
    let mut game = levels().app().build().unwrap();
    game.simulation_mut().spawn((7_u8,));
    game.simulation_mut().insert_singleton(Score(9));
    game.presentation_mut().spawn_node("spark", ()).unwrap();
    ask(&mut game).switch(r".\b.ron");
    steps(&mut game, 1);
    assert_eq!(log(&mut game), "start hero, detach hero, start boss");
    let world = game.simulation();
    assert_eq!((world.len(), tree(game.presentation())), (1, "/lens".into()));
    assert_eq!((flow(world).scene(), tune(world, "theme")), (Some("b.ron"), "polka".into()));
    assert_eq!((place(world, "boss").x, world.singleton::<Score>().unwrap().0), (2.0, 0));
}

#[test]
fn frames_go_on_while_a_scene_loads_and_a_replay_meets_it_in_the_same_tick() {
    let (disk, folder) = (levels(), TempDir::new().unwrap());
    let recording = folder.path().join("run.replay").display().to_string();
    disk.scene(
        "a.ron",
        r#"resources: {"theme": File(path: "a.txt")},
           nodes: [(id: "hero", components: {"Radio": (tune: "theme")}, aspects: {"Mover": (then: "b.ron")})]"#,
    );
    ["b.ron", "b.txt"].iter().for_each(|path| disk.shut(path));
    let mut game = disk.app().build_with(["--record", &recording]).unwrap();
    let progress = |game: &Game| flow(game.presentation()).progress();
    (0..20).for_each(|_| frame(&mut game));
    assert_eq!((game.ticks(), progress(&game)), (20, Some(0.0)));
    assert!(flow(game.simulation()).is_loading() && flow(game.simulation()).progress().is_none());

    disk.open("b.ron");
    frames_until(&mut game, |game| progress(game) == Some(0.5));
    assert_eq!(tune(game.simulation(), "theme"), "waltz");
    disk.open("b.txt");
    frames_until(&mut game, |game| tree(game.simulation()) == "/boss");
    (0..3).for_each(|_| frame(&mut game));
    assert_eq!((progress(&game), flow(game.simulation()).is_loading()), (None, false));
    assert_eq!(log(&mut game), "start boss", "asking in each tick is asking once");
    game.simulation_mut().insert_singleton(Log(vec!["start boss".into()]));
    let hash = game.finish().unwrap().hash();

    let mut replay = disk.app().build_with(["--replay", &recording]).unwrap();
    while replay.is_running() {
        replay.step().unwrap();
    }
    assert_eq!((replay.hash(), place(replay.simulation(), "boss").x), (hash, 8.0));
}

#[test]
fn a_scene_that_fails_is_reported_and_its_replay_fails_too_though_the_file_is_mended() {
    let (disk, folder) = (levels(), TempDir::new().unwrap());
    let recording = folder.path().join("run.replay").display().to_string();
    let mut game = disk.app().build_with(["--record", &recording]).unwrap();
    disk.write("b.txt", "noise");
    for path in ["lost.ron", "b.ron"] {
        ask(&mut game).switch(path);
        game.step().unwrap();
        assert_eq!(flow(game.presentation()).failed(), Some(path));
    }
    let [lost, broken] = game.faults() else { panic!("{:?}", game.faults()) };
    assert!(lost.starts_with("lost.ron: cannot be read"), "{lost}");
    assert!(broken.starts_with("b.ron:2:") && broken.ends_with("it is noise"), "{broken}");
    assert_eq!(place(game.simulation(), "hero").x, 2.0);

    disk.write("b.txt", "polka");
    ask(&mut game).switch("b.ron");
    game.step().unwrap();
    assert_eq!((tree(game.simulation()), flow(game.simulation()).failed()), ("/boss".into(), None));
    game.finish().unwrap();
    disk.app().run_with(["--replay", &recording]).unwrap();
}

#[test]
fn a_reset_runs_startup_again_and_reads_no_file() {
    fn populate(mut commands: Commands, mut score: SingleMut<Score>) {
        commands.spawn((Score(1),));
        score.0 += 1;
    }
    let disk = levels();
    let mut game =
        disk.app().component::<Score>().system(stage::STARTUP, populate).build().unwrap();
    steps(&mut game, 10);
    disk.write("a.ron", "gone");
    ask(&mut game).reset();
    steps(&mut game, 1);
    let world = game.simulation();
    assert_eq!(
        (world.len(), place(world, "hero").x, world.singleton::<Score>().unwrap().0),
        (2, 1.0, 1)
    );
    let eye = game.presentation().find_id("eye").unwrap();
    assert_eq!(
        game.presentation().get::<windback_scene::WorldTransform>(eye).unwrap().translation().x,
        1.0
    );
}

#[test]
fn a_new_scenes_nodes_have_rising_ids_whatever_went_before() {
    let disk = levels();
    disk.scene("a.ron", r#"nodes: [(id: "x"), (id: "y"), (id: "z")]"#);
    let mut game = disk.app().build().unwrap();
    ask(&mut game).reset();
    steps(&mut game, 1);
    assert!(game.simulation().roots().is_sorted());
}

#[test]
fn a_kept_node_crosses_over_with_its_resources_and_is_not_doubled_on_the_way_back() {
    let disk = levels();
    disk.scene(
        "a.ron",
        r#"resources: {"song": File(path: "a.txt")}, singletons: {"Log": (["from the file"])}, nodes: [
            (id: "ship", components: {"Transform": (translation: (0, 5, 0))}, aspects: {"Mover": (target: "hero")}),
            (id: "hero", parent: "ship", components: {"Keep": (), "Radio": (tune: "song")}, aspects: {"Witness": ()}),
            (id: "sword", parent: "hero"),
            (id: "eye", parent: "sword", presentation: true),
            (id: "hud", presentation: true, components: {"Keep": ()}),
        ]"#,
    );
    let mut game = disk.app().build().unwrap();
    let hero = game.simulation().find_id("hero").unwrap();
    ask(&mut game).switch("b.ron");
    steps(&mut game, 1);
    let world = game.simulation();
    assert_eq!(
        (tree(world), tree(game.presentation())),
        ("/hero /hero/sword /boss".into(), "/eye /hud /lens".into())
    );
    assert_eq!(world.world_transform(hero).unwrap().translation.y, 5.0);
    assert_eq!(resource_of::<Tune>(world, &"song".into()).unwrap().unwrap().0, "waltz");

    ask(&mut game).switch("a.ron");
    steps(&mut game, 1);
    let world = game.simulation();
    assert_eq!(
        (tree(world), tree(game.presentation())),
        ("/hero /hero/sword /ship".into(), "/eye /hud".into())
    );
    let ship = windback_scene::Aspects::aspect::<Mover>(world, world.find_id("ship").unwrap());
    assert_eq!(ship.unwrap().target, Some(hero));
    assert_eq!(log(&mut game), "from the file, start hero, start boss, detach boss");
}

#[test]
fn a_scene_is_added_once_and_unloaded_with_what_is_below_it() {
    let disk = levels();
    let mut game = disk.app().build().unwrap();
    for _ in 0..2 {
        ask(&mut game).load("b.ron");
        steps(&mut game, 1);
    }
    let boss = game.simulation().find_id("boss").unwrap();
    game.simulation_mut().spawn_child(boss, "crown", ()).unwrap();
    assert_eq!(
        (tree(game.simulation()), tree(game.presentation())),
        ("/hero /boss /boss/crown".into(), "/eye /lens".into())
    );
    assert!(flow(game.simulation()).has_scene("b.ron"));

    ask(&mut game).unload("b.ron");
    steps(&mut game, 1);
    assert_eq!(
        (tree(game.simulation()), tree(game.presentation())),
        ("/hero".into(), "/eye".into())
    );
    assert_eq!(
        (log(&mut game), tune(game.simulation(), "theme")),
        ("start hero, start boss, detach boss".into(), "waltz".into())
    );
    ask(&mut game).unload("a.ron");
    game.step().unwrap();
    assert!(game.faults()[0].contains("cannot be unloaded"));
}

#[test]
fn requests_keep_their_order_though_the_first_is_slow() {
    let disk = levels();
    disk.scene("c.ron", r#"nodes: [(id: "rain")]"#).shut("b.ron");
    let mut game = disk.app().build().unwrap();
    ask(&mut game).switch("b.ron");
    ask(&mut game).load("c.ron");
    frames_until(&mut game, |game| flow(game.presentation()).progress() == Some(0.5));
    frame(&mut game);
    assert_eq!(tree(game.simulation()), "/hero");
    disk.open("b.ron");
    frames_until(&mut game, |game| tree(game.simulation()) == "/boss /rain");
}

#[test]
fn nothing_of_a_scene_is_left_after_many_switches() {
    let mut game = levels().app().build().unwrap();
    let mut tunes = Vec::new();
    for round in 0..60 {
        let theme = resource_of::<Tune>(game.simulation(), &"theme".into()).unwrap().unwrap();
        tunes.push(Arc::downgrade(&theme));
        ask(&mut game).switch(["b.ron", "a.ron"][round % 2]);
        steps(&mut game, 1);
    }
    // For as long as a game can be wound back, its past holds its resources.
    steps(&mut game, 1500);
    let alive: Vec<_> = tunes.iter().filter_map(std::sync::Weak::upgrade).collect();
    assert!(alive.iter().all(|tune| Arc::ptr_eq(tune, &alive[0]) && tune.0 == "waltz"));
    for world in [game.simulation(), game.presentation()] {
        assert_eq!(world.entities().map(Entity::index).collect::<Vec<_>>(), [0]);
        assert_eq!(world.singleton::<Resources>().unwrap().names(), ["spare", "theme"]);
    }
}

#[test]
fn a_snapshot_from_before_a_switch_brings_back_its_resources_and_its_presentation() {
    let mut game = levels().app().build().unwrap();
    steps(&mut game, 3);
    let before = game.simulation().snapshot().unwrap();
    ask(&mut game).switch("b.ron");
    steps(&mut game, 200);
    game.simulation_mut().restore(&before);
    steps(&mut game, 1);
    assert_eq!(
        (tune(game.simulation(), "theme"), tree(game.presentation())),
        ("waltz".into(), "/eye".into())
    );
    let eye = game.presentation().find_id("eye").unwrap();
    assert_eq!(
        game.presentation().get::<windback_scene::WorldTransform>(eye).unwrap().translation().x,
        4.0
    );
}

#[test]
fn the_simulation_is_given_a_resource_only_in_the_tick_of_its_arrival() {
    let disk = levels();
    let mut game = disk.app().build().unwrap();
    let spare = Ref::<Tune>::new("spare");
    assert_eq!(tune(game.simulation(), "spare"), "jig");
    assert!(resource_of(game.simulation(), &spare).is_none(), "that it is in memory is chance");
    game.simulation_mut().singleton_mut::<Flow>().unwrap().fetch(&spare);
    steps(&mut game, 130);
    disk.shut("c.txt");
    assert_eq!(resource_of(game.simulation(), &spare).unwrap().unwrap().0, "jig");
}

#[test]
fn time_winds_back_over_a_switch_and_the_same_input_leads_over_it_again() {
    let disk = levels();
    let mut game = disk.app().rewind_reach(100).build().unwrap();
    let mut hashes = vec![game.hash()];
    for tick in 0..40 {
        if tick == 17 {
            ask(&mut game).switch("b.ron");
        }
        steps(&mut game, 1);
        hashes.push(game.hash());
    }
    for moment in (10..40).rev() {
        game.rewind(1).unwrap();
        let expected = if moment > 17 { ["polka", "/lens"] } else { ["waltz", "/eye"] };
        assert_eq!([tune(game.simulation(), "theme"), tree(game.presentation())], expected);
        assert_eq!(game.hash(), hashes[moment]);
    }
    game.play_again(true);
    steps(&mut game, 30);
    assert_eq!((game.hash(), tree(game.presentation())), (hashes[40], "/lens".into()));
}

#[test]
fn a_kept_node_of_the_presentation_keeps_its_resources() {
    let disk = levels();
    disk.scene(
        "a.ron",
        r#"resources: {"jingle": File(path: "c.txt")},
           nodes: [(id: "hud", presentation: true, components: {"Keep": (), "Radio": (tune: "jingle")})]"#,
    );
    let mut game = disk.app().build().unwrap();
    ask(&mut game).switch("b.ron");
    steps(&mut game, 2);
    ask(&mut game).reset();
    steps(&mut game, 130);
    disk.shut("c.txt");
    assert_eq!(tune(game.presentation(), "jingle"), "jig");
    assert_eq!(game.simulation().singleton::<Resources>().unwrap().names(), ["theme"]);
}
