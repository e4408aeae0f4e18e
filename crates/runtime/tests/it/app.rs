use serde_json::{Value, json};
use tempfile::TempDir;
use windback_ecs::SingleMut;
use windback_reflect::Reflect;
use windback_resources::{Ref, Resources};
use windback_runtime::{App, Flag, Flags, Plugin, UsageError, stage};

use crate::fixture::{app, app_with};

fn written_by(flags: &[&str]) -> Value {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("out.json").display().to_string();
    app().run_with(flags.iter().copied().chain([&*file])).unwrap();
    serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()
}

#[test]
fn the_report_gives_the_tick_the_hash_and_each_nodes_place_in_the_world() {
    let report = written_by(&["--headless", "--ticks", "3", "--report"]);
    assert_eq!((&report["tick"], report["hash"].as_str().map(str::len)), (&json!(3), Some(16)));
    assert_ne!(report["nodes"]["walker"]["position"], json!([0, 0, 0]));
    assert_eq!(report["nodes"]["hat"], report["nodes"]["walker"]);
    assert_eq!(report["nodes"]["hat"]["rotation"], json!([0, 0, 0, 1]));
    assert_eq!(report["nodes"].as_object().unwrap().len(), 2 + 3, "and a spark for each frame");
    assert_ne!(written_by(&["--seed", "1", "--ticks", "3", "--report"])["hash"], report["hash"]);
}

#[test]
fn the_schema_describes_a_games_own_types() {
    let walker = &written_by(&["--schema"])["aspects"][0];
    assert_eq!((&walker["name"], &walker["default"]), (&json!("Walker"), &json!({"speed": 0})));
    let speed = json!({"name": "speed", "docs": "In metres a second.", "min": 0, "type": {"kind": "float", "name": "f32"}});
    assert_eq!(walker["type"]["fields"], json!([speed]));
}

#[test]
fn wrong_flags_are_usage_errors() {
    for (flags, expected) in [
        (&["--tiks", "1"][..], "--tiks is not a flag; did you mean --ticks?"),
        (&["--ticks"], "--ticks needs a value, as in --ticks N"),
        (&["--report", "--headless"], "--report needs a value, as in --report FILE"),
        (&["--ticks", "-1"], "--ticks cannot be \"-1\": invalid digit found in string"),
        (&["--headless=yes"], "--headless takes no value"),
        (&["level.ron"], "\"level.ron\" is not a flag; --help lists them"),
        (&["--unchecked"], "--unchecked needs --replay"),
    ] {
        let error = app().run_with(flags.iter().copied()).unwrap_err();
        assert_eq!(error.downcast_ref(), Some(&UsageError::new(expected)));
    }
}

#[test]
fn a_game_can_take_over_a_flag_or_withdraw_it() {
    let game = app()
        .flag(Flag::value("seed", "PLANT", "what to sow"))
        .build_with(["--seed", "barley"])
        .unwrap();
    assert_eq!(
        game.simulation().singleton::<Flags>().unwrap().get("seed"),
        Ok(Some("barley".to_owned()))
    );
    assert!(app().without_flag("record").build_with(["--record", "x"]).is_err());
}

#[derive(Reflect, Clone, Default)]
struct Score(u32);

struct Scoring(u32);

impl Plugin for Scoring {
    fn build(&mut self, app: &mut App) {
        app.singleton(Score(self.0))
            .system(stage::FIXED_UPDATE, |mut score: SingleMut<Score>| score.0 += 1);
    }
}

fn score_after_a_tick(app: &mut App) -> Option<u32> {
    let mut game = app.build().unwrap();
    game.step().unwrap();
    game.simulation().singleton::<Score>().map(|score| score.0)
}

#[test]
fn a_plugin_can_be_left_out_or_replaced_in_its_place() {
    fn double(mut score: SingleMut<Score>) {
        score.0 *= 2;
    }
    assert_eq!(score_after_a_tick(app().plugin(Scoring(1)).without::<Scoring>()), None);
    assert_eq!(
        score_after_a_tick(
            app().plugin(Scoring(1)).system(stage::FIXED_UPDATE, double).plugin(Scoring(10))
        ),
        Some(22)
    );
}

#[test]
fn two_games_run_side_by_side() {
    let mut games = ["1", "2", "1"].map(|seed| app().build_with(["--seed", seed]).unwrap());
    (0..10).for_each(|_| games.iter_mut().for_each(|game| game.step().unwrap()));
    assert!(games[0].hash() == games[2].hash() && games[0].hash() != games[1].hash());
}

struct Tune(String);

#[derive(Reflect, Clone, Default)]
struct Hum {
    notes: usize,
}

#[derive(Reflect, Clone, Default)]
struct Radio {
    tune: Ref<Tune>,
}

fn radio_app(scene: &str) -> App {
    let mut app = app_with(scene);
    app.component::<Radio>().description::<Hum>().constructor(|hum: &Hum, _| match hum.notes {
        0 => Err("a tune needs a note".into()),
        notes => Ok(Tune("la".repeat(notes))),
    });
    app
}

#[test]
fn a_scenes_resources_are_built_by_the_games_constructors() {
    let scene = r#"(format: 1, resources: {"song": Hum(notes: 2)}, nodes: [(id: "a", components: {"Radio": (tune: "song")})])"#;
    let game = radio_app(scene).build().unwrap();
    let built = game.simulation().singleton::<Resources>().unwrap().peek(&Ref::<Tune>::new("song"));
    assert_eq!(built.unwrap().unwrap().0, "lala");
}

#[test]
fn a_resource_that_is_unknown_or_broken_is_an_error_where_it_is_used() {
    let scene = r#"(format: 1, resources: {"song": Hum()}, nodes: [
        (id: "a", components: {"Radio": (tune: "song")}),
        (id: "b", components: {"Radio": (tune: "snog"), "Raido": ()}),
    ])"#;
    let error = radio_app(scene).build().unwrap_err().to_string();
    let [broken, unknown, misspelt] = error.lines().collect::<Vec<_>>()[..] else {
        panic!("{error}")
    };
    assert!(
        broken.starts_with("walk.scene.ron:2:48: ") && broken.ends_with("a tune needs a note"),
        "{broken}"
    );
    assert!(
        unknown.starts_with("walk.scene.ron:3:48: ") && unknown.ends_with("did you mean \"song\"?"),
        "{unknown}"
    );
    assert!(misspelt.ends_with("did you mean \"Radio\"?"));
}
