use windback::audio::check_sound;
use windback::runtime::Preferences;

use super::*;
use crate::fixture::{node, part};

const HUM: &str = r#"(id: "hum", components: {
    "Transform": (translation: (6, 0, 0)),
    "SoundEmitter": (sound: "half", falloff: (near: 2, far: 10, curve: Linear)),
}),"#;

/// Of `HUM` at this distance, of which `right` is to the listener's right.
fn hum(distance: f32, right: f32) -> [f32; 2] {
    let pan = 0.8 * right / (distance * distance + 4.0).sqrt();
    [1.0 - pan, 1.0 + pan].map(|side| 0.5 * (1.0 - (distance - 2.0) / 8.0) * side.sqrt())
}

#[test]
fn an_emitter_is_heard_from_the_camera_unless_there_is_a_listener() {
    let eye = r#"(id: "eye", presentation: true, components: {
        "Transform": (translation: (2, 0, 3), rotation: (yaw: 180)), "Camera": ()}),
        (id: "ear", active: false, components: {"Transform": (translation: (9, 0, 0)), "SoundListener": ()})"#;
    let mut game = start("", &format!("{HUM}{eye}"));
    assert_level(&mut game, 12, hum(5.0, -4.0), 1e-4);

    let ear = node(&game, "ear");
    game.simulation_mut().set_active(ear, true).unwrap();
    assert_level(&mut game, 6, hum(3.0, 3.0), 1e-4);
    part::<SoundListener>(&mut game, "ear").turns = true;
    assert_level(&mut game, 6, hum(3.0, -3.0), 1e-4);
}

#[test]
fn a_2d_camera_hears_nothing_of_depth() {
    let eye =
        r#"(id: "eye", components: {"Transform": (translation: (3, 4, 90)), "Camera2d": ()})"#;
    assert_level(&mut start("", &format!("{HUM}{eye}")), 12, hum(5.0, 3.0), 1e-4);
}

#[test]
fn an_emitter_follows_its_node_and_falls_silent_with_it() {
    let mut game = start("", HUM);
    assert_level(&mut game, 12, hum(6.0, 6.0), 1e-4);
    part::<Transform>(&mut game, "hum").translation.x = -50.0;
    assert_settles(&mut game, 0.0);
    let voices = game.with_plugin(|audio: &mut AudioPlugin, _| audio.mixer().unwrap().voices());
    assert_eq!(voices, Some(0));
    part::<Transform>(&mut game, "hum").translation.x = 0.0;
    assert_settles(&mut game, 0.5);

    let hum = node(&game, "hum");
    for (is_active, level) in [(false, 0.0), (true, 0.5)] {
        game.simulation_mut().set_active(hum, is_active).unwrap();
        assert_settles(&mut game, level);
    }
    part::<SoundEmitter>(&mut game, "hum").sound = "fifth".into();
    assert_settles(&mut game, 0.2);
    game.simulation_mut().destroy(hum).unwrap();
    assert_settles(&mut game, 0.0);
}

#[test]
fn a_crowd_of_loops_leaves_its_voices_to_the_nearest() {
    let far = r#"components: {"SoundEmitter": (sound: "fifth", volume: 0.01)})"#;
    let crowd: String = (0..100).map(|index| format!(r#"(id: "n{index}", {far},"#)).collect();
    let near = r#"(id: "near", components: {"SoundEmitter": (sound: "half")})"#;
    let mut app = recorded(&scene("", &format!("{crowd}{near}")), files());
    app.plugin(AudioPlugin::recording(RATE).with_voice_limit(20));
    assert_settles(&mut app.build().unwrap(), 0.5 + 19.0 * 0.002);
}

#[test]
fn a_signal_a_system_and_the_presentation_each_play_a_sound() {
    #[derive(Reflect, Clone, Default)]
    struct Clicker;
    impl Aspect for Clicker {
        fn update(&mut self, cx: &mut Context) -> Result {
            if cx.time().steps == 30 {
                cx.play_sound(SoundEffect::new("blip").with_volume(2.0).with_pan(-1.0));
            }
            Ok(())
        }
    }
    fn thud(time: Single<Time>, mut sounds: SingleMut<Sounds>) {
        if time.steps == 20 {
            sounds.play_at("blip", Vec3::new(0.0, 0.0, -26.0));
        }
    }
    let nodes = r#"(id: "bell", components: {"Timers": {"ring": (ticks: 10)}},
        aspects: {"SoundEffect": (sound: "blip", volume: 0.5)}),
        (id: "menu", presentation: true, aspects: {"Clicker": ()})"#;
    let wire = r#"[(from: "bell", signal: "ring", to: "bell", handler: "SoundEffect.play")]"#;
    let text = format!("{}, connections: {wire}", scene("", nodes));
    let mut app = recorded(&text, files());
    let mut game = app.aspect::<Clicker>().system(stage::FIXED_UPDATE, thud).build().unwrap();
    assert_level(&mut game, 9, [0.0; 2], 0.0);
    assert_level(&mut game, 2, [0.125; 2], 1e-5);
    assert_level(&mut game, 10, [0.25 * 0.5 * 2.0 / 26.0; 2], 1e-5);
    assert_level(&mut game, 10, [0.5 * 2.0_f32.sqrt(), 0.0], 1e-5);

    let mut deaf = recorded(&text, files());
    let mut deaf = deaf.aspect::<Clicker>().without::<AudioPlugin>().build().unwrap();
    steps(&mut deaf, 31);
    assert_eq!(deaf.faults(), [""; 0]);
}

#[test]
fn buses_are_the_scenes_and_the_players_sliders_multiply_them() {
    let buses =
        r#""cave": Bus(parent: "bus.effects", volume: 0.5), "bus.master": Bus(volume: 0.8)"#;
    let mut game =
        start(buses, r#"(id: "a", components: {"SoundEmitter": (sound: "half", bus: "cave")})"#);
    assert_settles(&mut game, 0.5 * 0.5 * 0.8);
    let volumes = &mut game.presentation_mut().singleton_mut::<Preferences>().unwrap().volumes;
    volumes.extend([(Bus::EFFECTS.into(), 0.5), (Bus::MUSIC.into(), 0.0)]);
    assert_settles(&mut game, 0.5 * 0.5 * 0.8 * 0.25);
}

#[test]
fn a_saved_file_changes_a_sound_or_a_bus_as_it_plays_and_a_broken_one_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    let text = |volume: f32| {
        format!(
            r#"(format: 1, resources: {{"a": File(path: "a.wav"), "cave": Bus(volume: {volume})}},
            nodes: [(id: "a", components: {{"SoundEmitter": (sound: "a", bus: "cave")}}),
            (id: "b", components: {{"Soundtrack": (sound: "a", fade: 0, bus: "cave")}})])"#
        )
    };
    save("a.wav", &wav(1.0, |_| 0.25));
    save("a.scene.ron", text(1.0).as_bytes());
    let mut app = App::standard();
    app.assets(folder.path()).scene("a.scene.ron").plugin(AudioPlugin::recording(RATE));
    let mut game = app.build().unwrap();
    assert_settles(&mut game, 0.5);
    save("a.wav", &wav(1.0, |_| 0.1));
    game.reload(["a.wav"]);
    assert_settles(&mut game, 0.2);
    save("a.scene.ron", text(0.5).as_bytes());
    game.reload(["a.scene.ron"]);
    assert_settles(&mut game, 0.1);
    save("a.wav", b"RIFF");
    game.reload(["a.wav"]);
    steps(&mut game, 12);
    let mix = game.with_plugin(|audio: &mut AudioPlugin, _| audio.take_mix()).unwrap();
    assert!(mix.iter().all(|it| (it[0] - 0.1).abs() < 1e-4));
}

#[test]
fn mistakes_are_named() {
    let error = |resources: &str, component: &str| {
        let text = scene(resources, &format!(r#"(id: "a", components: {{{component}}})"#));
        let files = files().with("cut.wav", &wav(1.0, |_| 0.0)[..100]);
        recorded(&text, files).build().unwrap_err().to_string()
    };
    let track = r#""Soundtrack": (sound: "x")"#;
    for (resources, component, expected) in [
        (r#""x": File(path: "cut.wav")"#, track, "cut.wav: the file is cut off after 100 bytes"),
        (r#""x": File(path: "gone.ogg")"#, track, "gone.ogg: cannot be read"),
        (r#""x": Music(layers: [])"#, track, "it has 0 layers"),
        (r#""x": Music(layers: [(sound: "hafl")])"#, track, r#"did you mean "half""#),
        (r#""x": Music(layers: [(sound: "half")], loop_start: 3)"#, track, "no loop from 3"),
        (
            "",
            r#""SoundEmitter": (sound: "half", bus: "bus.efects")"#,
            r#"did you mean "bus.effects""#,
        ),
    ] {
        let error = error(resources, component);
        assert!(error.contains(expected), "{error}");
    }
    let game = start(r#""a": Bus(parent: "b"), "b": Bus(parent: "a")"#, "");
    let checked = check_sound(game.simulation().singleton().unwrap(), "a");
    assert_eq!(checked, Some(Err(r#"the bus "a" would feed itself"#.into())));
}

#[test]
fn no_device_is_opened_by_steps_by_a_headless_run_or_with_nothing_to_play() {
    let has_mixer = |nodes: &str, flags: &[&str], is_real_time: bool| {
        let mut game = app_with(&scene("", nodes), files()).build_with(flags.to_vec()).unwrap();
        let tick = std::time::Duration::from_millis(20);
        if is_real_time { game.frame(tick) } else { game.step() }.unwrap();
        game.with_plugin(|audio: &mut AudioPlugin, _| audio.mixer().is_some()).unwrap()
    };
    assert!(!has_mixer(HUM, &[], false));
    assert!(!has_mixer(HUM, &["--headless"], true));
    assert!(!has_mixer("", &[], true));
}
