use tempfile::TempDir;
use windback_input::{Actions, Key};
use windback_scene::{Aspects, Inactive, Instance, Prefab};

use super::*;
use crate::fixture::key;

/// Saves a scene, and lets the game take it in.
fn save(game: &mut Game, disk: &Disk, path: &str, fields: &str) {
    disk.scene(path, fields);
    game.reload([path]);
    game.step().unwrap();
}

fn start(fields: &str) -> (Game, Disk) {
    let disk = Disk::default();
    disk.scene("a.ron", fields).write("a.txt", "waltz").write("b.txt", "polka");
    let mut game = disk.app().build().unwrap();
    steps(&mut game, 10);
    log(&mut game);
    (game, disk)
}

fn mover<'a>(game: &'a Game, id: &str) -> &'a Mover {
    game.simulation().aspect(game.simulation().find_id(id).unwrap()).unwrap()
}

#[test]
fn only_the_fields_that_changed_in_the_file_change_in_the_game() {
    let scene = |speed: f32, y: f32, score: u32| {
        format!(
            r#"singletons: {{"Score": ({score})}}, nodes: [
                (id: "runner", aspects: {{"Mover": (speed: {speed}, target: "post"), "Witness": ()}}),
                (id: "post", components: {{"Transform": (translation: (0, {y}, 0))}}, aspects: {{"Mover": (speed: 1)}}),
            ]"#
        )
    };
    let (mut game, disk) = start(&scene(1.0, 0.0, 1));
    game.simulation_mut().insert_singleton(Score(50));
    save(&mut game, &disk, "a.ron", &scene(5.0, 2.0, 1));
    let world = game.simulation();
    assert_eq!(
        [place(world, "runner"), place(world, "post")],
        [Vec3::X * 15.0, Vec3::new(1.0, 2.0, 0.0)]
    );
    assert_eq!(
        (mover(&game, "runner").steps, mover(&game, "runner").target),
        (11, world.find_id("post"))
    );
    assert_eq!(world.singleton::<Score>().unwrap().0, 50);

    save(&mut game, &disk, "a.ron", &scene(5.0, 2.0, 7));
    assert_eq!(
        (game.simulation().singleton::<Score>().unwrap().0, log(&mut game)),
        (7, String::new())
    );
    ask(&mut game).reset();
    steps(&mut game, 1);
    assert_eq!(place(game.simulation(), "runner").x, 5.0);
}

#[test]
fn nodes_parts_and_connections_come_go_and_move() {
    let (mut game, disk) = start(
        r#"resources: {"song": File(path: "a.txt")}, nodes: [
            (id: "a", components: {"Radio": (tune: "song")}, aspects: {"Mover": ()}),
            (id: "b", aspects: {"Witness": ()}),
            (id: "c", parent: "b", aspects: {"Witness": ()}),
            (id: "d"),
            (id: "eaten"),
            (id: "eye", parent: "a", presentation: true),
        ], connections: [(from: "a", signal: "stepped", to: "c", handler: "Witness.hear")]"#,
    );
    let [a, d, eaten] = ["a", "d", "eaten"].map(|id| game.simulation().find_id(id).unwrap());
    game.simulation_mut().spawn_child(a, "made", ()).unwrap();
    game.simulation_mut().destroy(eaten).unwrap();
    steps(&mut game, 1);
    log(&mut game);
    save(
        &mut game,
        &disk,
        "a.ron",
        r#"nodes: [
            (id: "d", name: "first", active: false, components: {"Transform": (translation: (9, 0, 0))}),
            (id: "a", aspects: {"Mover": (), "Witness": ()}),
            (id: "c", parent: "new", aspects: {"Witness": ()}),
            (id: "new", parent: "a"),
            (id: "eaten", name: "still"),
            (id: "crumb", parent: "eaten"),
            (id: "eye", parent: "d", presentation: true),
            (id: "hud", presentation: true),
        ], connections: [(from: "a", signal: "stepped", to: "a", handler: "Witness.hear")]"#,
    );
    assert_eq!(log(&mut game), "start a, detach b, hear a");
    let (world, shown) = (game.simulation(), game.presentation());
    assert_eq!(tree(world), "/first /a /a/made /a/new /a/new/c");
    assert!(world.has::<Inactive>(d) && !world.has::<Radio>(a) && game.faults().is_empty());
    let eye = shown.get::<windback_scene::WorldTransform>(shown.find_id("eye").unwrap()).unwrap();
    assert_eq!((tree(shown), eye.translation().x), ("/eye /hud".into(), 9.0));
}

#[test]
fn a_changed_prefab_reaches_its_instances_and_leaves_their_overrides() {
    let lamp = |speed: f32, y: f32, more: &str| {
        format!(
            r#"root: "post", nodes: [
                (id: "post", components: {{"Transform": (translation: (0, {y}, 0))}}),
                (id: "bulb", parent: "post", aspects: {{"Mover": (speed: {speed})}}), {more}
            ]"#
        )
    };
    let disk = Disk::default();
    disk.scene("lamp.ron", &lamp(1.0, 1.0, "")).scene(
        "a.ron",
        r#"nodes: [
            (id: "plain", instance: "lamp.ron"),
            (id: "own", instance: "lamp.ron", overrides: {"bulb": {"Mover": (speed: 3)}}),
        ]"#,
    );
    let mut game = disk.app().types(|types| types.prefab("lamp.ron")).build().unwrap();
    let (prefab, at) = (Ref::<Prefab>::new("lamp.ron"), Transform::from_xyz(7.0, 0.0, 0.0));
    let made = game.simulation_mut().spawn_prefab(&prefab, None, at).unwrap();
    steps(&mut game, 10);
    let more = r#"(id: "shade", parent: "bulb"), (id: "glow", parent: "bulb", presentation: true)"#;
    save(&mut game, &disk, "lamp.ron", &lamp(2.0, 4.0, more));

    let world = game.simulation();
    assert_eq!([place(world, "plain/bulb").x, place(world, "own/bulb").x], [12.0, 33.0]);
    let instance = world.get::<Instance>(made).unwrap();
    let bulb = instance.node("bulb").unwrap();
    assert_eq!(
        (world.aspect::<Mover>(bulb).unwrap().speed, world.children(bulb)),
        (2.0, &[instance.node("shade").unwrap()][..])
    );
    assert_eq!(world.get::<Transform>(made).unwrap().translation, Vec3::new(7.0, 4.0, 0.0));
    assert_eq!(
        (world.find_named(None, "shade").count(), tree(game.presentation())),
        (3, "/glow /glow /glow".into())
    );
}

#[test]
fn a_bad_save_is_reported_with_its_line_and_the_next_good_one_is_taken() {
    let scene = |aspect: &str| format!("nodes: [\n(id: \"a\", aspects: {{{aspect}}})]");
    let (mut game, disk) = start(&scene(r#""Mover": (speed: 1)"#));
    for bad in [r#""Mover": (speed: 2"#, r#""Movr": (speed: 2)"#] {
        save(&mut game, &disk, "a.ron", &scene(bad));
        assert!(game.faults().last().unwrap().starts_with("a.ron:2:"), "{:?}", game.faults());
    }
    assert_eq!((game.faults().len(), place(game.simulation(), "a").x), (2, 12.0));
    save(&mut game, &disk, "a.ron", &scene(r#""Mover": (speed: 2)"#));
    assert_eq!(place(game.simulation(), "a").x, 14.0);
}

#[test]
fn a_scene_that_was_saved_before_the_files_that_it_names_is_taken_when_they_come() {
    let (mut game, disk) = start("nodes: []");
    let scene = r#"resources: {"song": File(path: "new.txt")},
        nodes: [(id: "a", instance: "new.ron", components: {"Radio": (tune: "song")})]"#;
    save(&mut game, &disk, "a.ron", scene);
    save(&mut game, &disk, "new.ron", r#"nodes: [(id: "b")]"#);
    assert_eq!(tree(game.simulation()), "");
    disk.write("new.txt", "reel");
    game.reload(["new.txt"]);
    game.step().unwrap();
    assert_eq!(
        (tree(game.simulation()), tune(game.simulation(), "song")),
        ("/a /a/b".into(), "reel".into())
    );
}

#[test]
fn resources_follow_their_files_and_their_descriptions() {
    let scene = |path: &str| {
        format!(
            r#"resources: {{"song": File(path: "{path}")}}, nodes: [(id: "a", components: {{"Radio": (tune: "song")}})]"#
        )
    };
    let (mut game, disk) = start(&scene("a.txt"));
    for (saved, heard) in [("tango", "tango"), ("noise", "tango"), ("samba", "samba")] {
        disk.write("a.txt", saved);
        game.reload(["a.txt"]);
        game.step().unwrap();
        assert_eq!([game.simulation(), game.presentation()].map(|it| tune(it, "song")), [heard; 2]);
    }
    assert!(matches!(game.faults(), [only] if only.contains("it is noise")));
    save(&mut game, &disk, "a.ron", &scene("b.txt"));
    assert_eq!(tune(game.simulation(), "song"), "polka");
}

#[test]
fn a_world_that_goes_back_to_before_a_reload_is_given_it_again() {
    let scene =
        |speed: f32| format!(r#"nodes: [(id: "a", aspects: {{"Mover": (speed: {speed})}})]"#);
    let (mut game, disk) = start(&scene(1.0));
    let before = game.simulation().snapshot().unwrap();
    save(&mut game, &disk, "a.ron", &scene(100.0));
    game.simulation_mut().restore(&before);
    steps(&mut game, 1);
    assert_eq!(place(game.simulation(), "a").x, 110.0);
}

#[test]
fn frames_go_on_while_a_file_is_reloaded() {
    let (mut game, disk) = start(r#"nodes: [(id: "a")]"#);
    disk.scene("a.ron", r#"nodes: [(id: "b")]"#).shut("a.ron");
    game.reload(["a.ron"]);
    (0..20).for_each(|_| frame(&mut game));
    assert_eq!((game.ticks(), tree(game.simulation())), (30, "/a".into()));
    disk.open("a.ron");
    frames_until(&mut game, |game| tree(game.simulation()) == "/b");
}

#[test]
fn an_input_map_is_reloaded_unless_it_is_bad() {
    let disk = Disk::default();
    disk.scene("a.ron", "").scene("keys.ron", r#"actions: {"jump": Space}"#);
    let mut game = disk.app().input_map("keys.ron").build().unwrap();
    save(&mut game, &disk, "keys.ron", r#"actions: {"jump": J}"#);
    save(&mut game, &disk, "keys.ron", r#"actions: {"jump": Spaec}"#);
    key(&mut game, Key::J, true);
    game.step().unwrap();
    assert!(game.simulation().singleton::<Actions>().unwrap().get("jump").pressed());
    assert!(matches!(game.faults(), [only] if only.starts_with("keys.ron:1:")));
}

#[test]
fn a_recording_with_a_reload_in_it_plays_unchecked() {
    let scene =
        |speed: f32| format!(r#"nodes: [(id: "a", aspects: {{"Mover": (speed: {speed})}})]"#);
    let (disk, folder) = (Disk::default(), TempDir::new().unwrap());
    let recording = folder.path().join("run.replay").display().to_string();
    let mut game =
        disk.scene("a.ron", &scene(1.0)).app().build_with(["--record", &recording]).unwrap();
    save(&mut game, &disk, "a.ron", &scene(2.0));
    game.finish().unwrap();
    let error = disk.app().run_with(["--replay", &recording]).unwrap_err();
    assert!(error.to_string().contains("tick 0"), "{error}");
    disk.app().run_with(["--replay", &recording, "--unchecked"]).unwrap();
}

#[cfg(feature = "watch")]
#[test]
fn files_are_watched_in_real_time_unless_that_is_turned_off_or_a_replay_plays() {
    let folder = TempDir::new().unwrap();
    let [scene, spare, recording] = ["a.ron", "a.ron~", "run.replay"]
        .map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&scene, r#"(format: 1, nodes: [(id: "old")])"#).unwrap();
    let build =
        |flags: &[&str]| App::new().scene(&scene).build_with(flags.iter().copied()).unwrap();
    build(&["--record", &recording]).finish().unwrap();
    let mut others = [build(&["--no-watch"]), build(&["--replay", &recording, "--ticks", "999"])];
    let (mut watched, mut stepped, mut forced) = (build(&[]), build(&[]), build(&["--watch"]));
    others.iter_mut().chain([&mut watched]).for_each(frame);
    [&mut stepped, &mut forced].into_iter().for_each(|game| steps(game, 1));

    std::fs::write(&spare, r#"(format: 1, nodes: [(id: "new")])"#).unwrap();
    std::fs::rename(&spare, &scene).unwrap();
    frames_until(&mut watched, |game| tree(game.simulation()) == "/new");
    while tree(forced.simulation()) != "/new" && forced.ticks() < 10_000 {
        std::thread::sleep(Duration::from_millis(2));
        steps(&mut forced, 1);
    }
    for _ in 0..20 {
        std::thread::sleep(Duration::from_millis(2));
        others.iter_mut().for_each(frame);
        steps(&mut stepped, 1);
    }
    let games = others.iter().chain([&stepped, &forced]);
    assert_eq!(
        games.map(|game| tree(game.simulation())).collect::<Vec<_>>(),
        ["/old", "/old", "/old", "/new"]
    );
}

#[test]
fn the_ticks_before_a_reload_wind_back_as_they_were() {
    let scene =
        |speed: f32| format!(r#"nodes: [(id: "a", aspects: {{"Mover": (speed: {speed})}})]"#);
    let disk = Disk::default();
    let mut game = disk.scene("a.ron", &scene(1.0)).app().rewind_reach(100).build().unwrap();
    steps(&mut game, 10);
    save(&mut game, &disk, "a.ron", &scene(100.0));
    for x in [10.0, 9.0, 8.0] {
        game.rewind(1).unwrap();
        assert_eq!(place(game.simulation(), "a").x, x);
    }
    steps(&mut game, 3);
    assert_eq!(place(game.simulation(), "a").x, 308.0);
}
