use super::*;
use crate::fixture::{node, part};

const BLIPPER: &str = r#"(id: "blipper", aspects: {"Blipper": (tick: 10)}),"#;
const CLOCK: &str =
    r#"(id: "clock", components: {"SoundEmitter": (sound: "clock", looping: false)}),"#;
const TRACK: &str = r#"(id: "track", components: {"Soundtrack": (sound: "clock", fade: 0.1)}),"#;

/// That "clock" has played for about this many ticks, after `ticks` more.
#[track_caller]
fn assert_clock(game: &mut Game, ticks: usize, played: u32) {
    assert_level(game, ticks, [played as f32 / 600.0; 2], 2.0 / 600.0);
}

fn with_other(nodes: &str, other: &str) -> Game {
    let files = files().with("b.scene.ron", format!("(format: 1, {})", scene("", other)));
    recorded(&scene("", nodes), files).build().unwrap()
}

#[test]
fn winding_fires_nothing_and_only_a_tick_that_is_played_anew_sounds_again() {
    let flash = r#"(id: "flash", components: {"SoundEmitter": (sound: "blip", looping: false)})"#;
    let mut game = start("", &format!("{BLIPPER}{flash}"));
    assert_eq!(onsets(&listen(&mut game, 30)), 2);
    let flash = node(&game, "flash");
    game.simulation_mut().destroy(flash).unwrap();
    steps(&mut game, 30);

    // Each of these repeats ticks between keyframes, the tenth among them.
    (0..54).for_each(|_| assert_eq!(game.rewind(1).unwrap(), 1));
    game.wind_forward(20).unwrap();
    assert_eq!(onsets(&listen(&mut game, 20)), 0);
    assert!(game.simulation().contains(flash));

    game.rewind(40).unwrap();
    assert_eq!(onsets(&listen(&mut game, 20)), 1);
}

#[test]
fn after_a_rewind_a_long_sound_takes_up_where_the_world_is() {
    let mut game = start("", CLOCK);
    assert_clock(&mut game, 120, 120);
    (0..60).for_each(|_| _ = game.rewind(1).unwrap());
    assert_level(&mut game, 0, [0.0; 2], 0.0);
    assert_clock(&mut game, 10, 70);
}

#[test]
fn after_a_rewind_loops_and_layers_are_as_the_state_says() {
    let music = r#""theme": Music(layers: [(sound: "fifth"),
        (sound: "half", follow: (parameter: "danger", curve: [(0, 0), (1, 0.5)], seconds: 0.1))])"#;
    let nodes = r#"(id: "track", components: {"Soundtrack": (sound: "theme", fade: 0)}),
        (id: "hum", components: {"SoundEmitter": (sound: "half", volume: 0.1)})"#;
    let mut game =
        start(music, &format!(r#"(id: "b", aspects: {{"Blipper": (tick: 30)}}), {nodes}"#));
    assert_settles(&mut game, 0.2 + 0.05);
    steps(&mut game, 20);
    part::<SoundEmitter>(&mut game, "hum").playing = false;
    assert_settles(&mut game, 0.2 + 0.25);
    (0..40).for_each(|_| _ = game.rewind(1).unwrap());
    assert_level(&mut game, 0, [0.2; 2], 1e-4);
    assert_settles(&mut game, 0.2 + 0.05);
}

#[test]
fn a_pause_holds_the_worlds_sounds_but_not_its_music() {
    let mut game = start("", CLOCK);
    assert_clock(&mut game, 60, 60);
    flow(&mut game).pause();
    assert_level(&mut game, 60, [0.0; 2], 0.0);
    flow(&mut game).resume();
    assert_clock(&mut game, 30, 90);

    let mut game = start("", TRACK);
    flow(&mut game).pause();
    assert_clock(&mut game, 60, 60);
}

#[test]
fn a_long_one_shot_is_held_by_a_pause_and_ended_by_a_rewind() {
    let mut game = start("", "");
    steps(&mut game, 5);
    game.simulation_mut().singleton_mut::<Sounds>().unwrap().play("clock");
    assert_clock(&mut game, 60, 60);
    flow(&mut game).pause();
    assert_level(&mut game, 60, [0.0; 2], 0.0);
    flow(&mut game).resume();
    assert_clock(&mut game, 30, 92);
    game.rewind(1).unwrap();
    assert_settles(&mut game, 0.0);
}

#[test]
fn slow_motion_slows_the_worlds_sounds_but_not_its_music() {
    for (nodes, played) in [(CLOCK, 30), (TRACK, 60)] {
        let mut game = start("", nodes);
        flow(&mut game).set_time_scale(0.5);
        steps(&mut game, 1);
        (1..60).for_each(|_| game.frame(std::time::Duration::from_secs(1) / 60).unwrap());
        assert_clock(&mut game, 0, played);
    }
}

#[test]
fn the_same_music_plays_on_through_a_switch_and_other_music_takes_its_place() {
    let mut game = with_other(TRACK, TRACK);
    steps(&mut game, 30);
    flow(&mut game).switch("b.scene.ron");
    assert_clock(&mut game, 30, 60);

    let mut game = with_other(&format!("{TRACK}{CLOCK}"), &TRACK.replace("clock", "half"));
    steps(&mut game, 30);
    flow(&mut game).switch("b.scene.ron");
    assert_settles(&mut game, 0.5);
}

#[test]
fn a_hidden_world_is_silent_but_for_its_music_behind_a_menu_that_has_none() {
    let hum = r#"(id: "hum", components: {"SoundEmitter": (sound: "half")}),"#;
    let track = TRACK.replace("clock", "fifth");
    for (menu, level) in [(String::new(), 0.2), (track.replace("fade", "volume: 2, fade"), 0.4)] {
        let mut game = with_other(
            &format!(r#"{hum}{track}(id: "b", aspects: {{"Blipper": (tick: 23)}})"#),
            &menu,
        );
        assert_settles(&mut game, 0.7);
        flow(&mut game).open("menu", "b.scene.ron");
        flow(&mut game).show("menu");
        assert_settles(&mut game, level);
        flow(&mut game).close("menu");
        assert_settles(&mut game, 0.7);
    }
}

#[test]
fn a_loaded_game_has_its_loops_and_fires_nothing_that_it_holds() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.save");
    let hum = r#"(id: "hum", components: {"SoundEmitter": (sound: "half")})"#;
    let mut game = start("", &format!("{CLOCK}{hum}"));
    steps(&mut game, 30);
    game.save(&file).unwrap();
    for id in ["hum", "clock"] {
        let node = node(&game, id);
        game.simulation_mut().destroy(node).unwrap();
    }
    assert_settles(&mut game, 0.0);
    game.load(&file).unwrap();
    assert_settles(&mut game, 0.5);
}

#[test]
fn the_simulation_goes_the_same_way_whether_or_not_it_is_heard() {
    let text = scene("", &format!("{BLIPPER}{CLOCK}{TRACK}"));
    let mut heard = recorded(&text, files()).build().unwrap();
    let mut unheard = app_with(&text, files()).aspect::<Blipper>().build().unwrap();
    assert!(onsets(&listen(&mut heard, 20)) > 0);
    steps(&mut unheard, 20);
    assert_eq!(heard.hash(), unheard.hash());
}

#[test]
fn winding_does_not_fire_what_the_simulation_played_on_the_interface_bus() {
    let bell = r#"(id: "bell", components: {"Timers": {"ring": (ticks: 10)}},
        aspects: {"SoundEffect": (sound: "blip", bus: "bus.interface")})"#;
    let wire = r#"[(from: "bell", signal: "ring", to: "bell", handler: "SoundEffect.play")]"#;
    let text = format!("{}, connections: {wire}", scene("", bell));
    let mut game = recorded(&text, files()).build().unwrap();
    assert_eq!(onsets(&listen(&mut game, 30)), 1);
    (0..25).for_each(|_| assert_eq!(game.rewind(1).unwrap(), 1));
    game.wind_forward(20).unwrap();
    assert_eq!(onsets(&listen(&mut game, 10)), 0);
}

#[test]
fn an_emitter_that_plays_once_does_so_each_time_that_its_scene_starts() {
    let flash = r#"(id: "flash", components: {"SoundEmitter": (sound: "blip", looping: false)})"#;
    let mut game = with_other(flash, flash);
    assert_eq!(onsets(&listen(&mut game, 30)), 1);
    for _ in 0..2 {
        flow(&mut game).switch("b.scene.ron");
        assert_eq!(onsets(&listen(&mut game, 30)), 1);
    }
}

#[test]
fn a_time_scale_that_no_pitch_can_follow_holds_sounds_as_a_pause_does() {
    let frames = |game: &mut Game, scale: f32| {
        flow(game).set_time_scale(scale);
        (0..60).for_each(|_| game.frame(std::time::Duration::from_secs(1) / 60).unwrap());
    };
    for nodes in [CLOCK, ""] {
        let mut game = start("", nodes);
        if nodes.is_empty() {
            game.simulation_mut().singleton_mut::<Sounds>().unwrap().play("clock");
        }
        assert_clock(&mut game, 60, 60);
        frames(&mut game, 0.01);
        assert_level(&mut game, 0, [0.0; 2], 0.0);
        frames(&mut game, 1.0);
        assert_level(&mut game, 0, [0.2; 2], 4.0 / 600.0);
    }
}

#[test]
fn a_sound_that_follows_a_node_of_the_last_scene_rings_out() {
    let mut game = with_other(
        r#"(id: "a")"#,
        r#"(id: "a", components: {"Transform": (translation: (99, 0, 0))})"#,
    );
    let a = node(&game, "a");
    game.simulation_mut().singleton_mut::<Sounds>().unwrap().play_on("half", a);
    assert_settles(&mut game, 0.5);
    flow(&mut game).switch("b.scene.ron");
    assert_settles(&mut game, 0.5);
}
