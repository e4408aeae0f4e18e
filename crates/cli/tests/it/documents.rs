//! fmt, export, merge and --schema.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use windback::prelude::*;

use crate::{Project, SCENE};

impl Project {
    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    /// With none of the user's own configuration.
    fn git(&self, arguments: &[&str]) -> Output {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.invalid"]).args(arguments);
        git.current_dir(&self.0).env("GIT_CONFIG_NOSYSTEM", "1");
        git.env("GIT_CONFIG_GLOBAL", self.0.path().join("no-config"));
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        git.output().unwrap()
    }

    /// Has git merge two branches' versions of `b.scene.ron`. Gives its status and messages.
    fn git_merge(&self, base: Option<&str>, ours: &str, theirs: &str) -> (i32, String) {
        let git =
            |arguments: &[&str]| assert!(self.git(arguments).status.success(), "{arguments:?}");
        let commit = |text: Option<&str>| {
            text.into_iter().for_each(|text| self.write("b.scene.ron", text));
            git(&["add", "-A"]);
            git(&["commit", "-m", "Change"]);
        };
        git(&["init", "-b", "ours"]);
        let driver = format!("'{}' merge %O %A %B --name %P", env!("CARGO_BIN_EXE_windback"));
        git(&["config", "merge.windback.driver", &driver]);
        self.write(".gitattributes", include_str!("../../../../.gitattributes"));
        commit(base);
        git(&["checkout", "-b", "theirs"]);
        commit(Some(theirs));
        git(&["checkout", "ours"]);
        commit(Some(ours));
        let done = self.git(&["merge", "theirs", "-m", "Merge"]);
        (done.status.code().unwrap(), String::from_utf8(done.stderr).unwrap())
    }
}

fn with_nodes(scene: &str, ids: &[&str]) -> String {
    let nodes: String = ids.iter().map(|id| format!("        (id: {id:?}),\n")).collect();
    scene.replace("    ],\n)", &format!("{nodes}    ],\n)"))
}

#[test]
fn git_merges_two_branches_that_each_add_a_node() {
    let (ours, theirs) = (with_nodes(SCENE, &["x"]), with_nodes(SCENE, &["y"]));
    for base in [Some(SCENE), None] {
        let project = Project::new();
        assert_eq!(project.git_merge(base, &ours, &theirs).0, 0);
        assert_eq!(project.read("b.scene.ron"), with_nodes(SCENE, &["x", "y"]));
    }
}

#[test]
fn git_reports_a_true_conflict_and_the_file_has_both_sides() {
    let project = Project::new();
    let [ours, theirs] = ["mass: 2", "mass: 3"].map(|mass| SCENE.replace("mass: 1", mass));
    let (status, messages) = project.git_merge(Some(SCENE), &ours, &with_nodes(&theirs, &["y"]));
    let named = "b.scene.ron: conflict: node \"ball\", Body.mass: ours has 2, theirs has 3";
    assert!(status == 1 && messages.contains(named), "{messages}");
    let line = |mass| format!("            \"Body\": (mass: {mass}, velocity: (1, 0, 0)),\n");
    let both = format!("<<<<<<< ours\n{}=======\n{}>>>>>>> theirs\n", line(2), line(3));
    assert_eq!(
        project.read("b.scene.ron"),
        with_nodes(SCENE, &["y"]).replace(&line(1), &both) + "\n"
    );
    assert!(project.run("check b.scene.ron").errors.contains("resolve the conflict first"));
}

#[test]
fn a_side_that_does_not_parse_is_not_lost() {
    let project = Project::new();
    project.write("base", SCENE);
    project.write("ours", SCENE.replace("0.8", "0.7"));
    project.write("theirs", SCENE.replace("0.6),", "0.5"));
    let outcome = project.run("merge base ours theirs");
    assert!(outcome.status == 1 && outcome.errors.contains("theirs:14:9: "), "{}", outcome.errors);
    assert!(["0.7", "friction: 0.5", "<<<<<<<"].iter().all(|it| project.read("ours").contains(it)));
}

#[test]
fn fmt_and_export_leave_a_scene_running_as_it_did() {
    let project = Project::new();
    let report =
        |file| project.json(&format!("run game/a.scene.{file} --headless --ticks 20 --report -"));
    let (before, check) = (report("ron"), project.run("fmt --check game/a.scene.ron"));
    assert!(
        check.status == 1 && check.errors.starts_with("game/a.scene.ron:8: "),
        "{}",
        check.errors
    );
    assert_eq!(project.read("game/a.scene.ron"), SCENE);
    for line in [
        "export game/a.scene.ron",
        "export game/a.scene.ron game/dump.txt",
        "fmt game/a.scene.ron",
        "fmt --check game/a.scene.ron game/a.scene.json",
    ] {
        let outcome = project.run(line);
        assert_eq!((outcome.status, &*outcome.errors), (0, ""), "{line}");
    }
    assert!(
        project.read("game/a.scene.ron").contains("\"Transform\": (translation: (3, 0.5, 0)),")
    );
    assert_eq!(project.read("game/dump.txt"), project.read("game/a.scene.json"));
    assert_eq!(project.json("export game/a.scene.ron -")["nodes"][3]["id"], "ball");
    assert_eq!((report("ron"), report("json")), (before.clone(), before));
}

#[test]
fn a_game_that_is_saved_as_a_scene_runs_as_it_did() {
    let project = Project::new();
    let (folder, mut app) = (project.0.path().join("game"), App::standard());
    let shown = "(id: \"mark\", parent: \"ball\", presentation: true)";
    project.write("game/a.scene.ron", SCENE.replace("    ],\n)", &format!("{shown}])")));
    let game = app.assets(&folder).scene("a.scene.ron").build_with(["--headless"]).unwrap();
    game.capture()
        .document("levels/b.scene.ron")
        .unwrap()
        .save(folder.join("levels/b.scene.ron"))
        .unwrap();
    let text = project.read("game/levels/b.scene.ron");
    assert!(
        text.contains("File(path: \"../models/barrel.obj\")") && text.contains(shown),
        "{text}"
    );
    let nodes = |file| {
        project.json(&format!("run game/{file} --headless --ticks 60 --report -"))["nodes"].clone()
    };
    assert_eq!(nodes("levels/b.scene.ron"), nodes("a.scene.ron"));
}

#[test]
fn the_projects_own_scenes_are_in_the_saved_form() {
    fn scenes(folder: &Path) -> Vec<std::path::PathBuf> {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let below = paths.flat_map(|path| if path.is_dir() { scenes(&path) } else { vec![path] });
        below.filter(|path| path.to_string_lossy().ends_with(".scene.ron")).collect()
    }
    let scenes = scenes(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_windback"));
    let done = command.args(["fmt", "--check"]).args(scenes).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
}

#[derive(Reflect, Clone, Default)]
struct Hills {
    cells: u32,
}

struct Tune;

#[derive(Reflect, Clone, Default)]
#[reflect(former = "Turner")]
struct Spinner {
    #[reflect(former = "rate", max = 10.0)]
    speed: f32,
    hum: Option<Ref<Tune>>,
}

impl Aspect for Spinner {
    fn interface(interface: &mut Interface<Self>) {
        interface.requires::<Shape>().handler("stop", |_, _| Ok(()));
    }
}

#[test]
fn a_schema_lets_check_and_fmt_know_a_games_types() {
    let project = Project::new();
    let mut game = App::standard();
    game.aspect::<Spinner>().description::<Hills>().resource("gold", Material::default());
    game.constructor(|_: &File, _| Ok(Tune));
    game.run_with(["--schema", project.0.path().join("types.json").to_str().unwrap()]).unwrap();
    let scene = r#"(format: 1, resources: {"hills": Hills(cells: 4), "hum": File(path: "hum.tune")}, nodes: [
        (id: "a", components: {"Shape": Mesh(source: "hills"), "Renderer": (material: "gold"), "Collider": ()},
         aspects: {"Turner": (rate: 2, hum: "hum")}),
    ], connections: [(from: "a", signal: "collision_started", to: "a", handler: "Turner.stop")])"#;
    project.write("b.scene.ron", scene);
    project.write("hum.tune", "");
    assert_eq!(project.run("check b.scene.ron").status, 1);
    for line in ["check", "fmt"] {
        let outcome = project.run(&format!("{line} --schema types.json b.scene.ron"));
        assert_eq!((outcome.status, &*outcome.errors), (0, ""), "{line}");
    }
    assert!(project.read("b.scene.ron").contains(r#""Spinner": (speed: 2, hum: "hum"),"#));

    for (old, new, cause) in [
        ("rate: 2", "rate: 11", "speed must be at most 10, not 11"),
        ("hum: \"hum\"", "hum: \"humm\"", "did you mean \"hum\"?"),
        ("Turner.stop", "Turner.stpo", "did you mean \"stop\"?"),
        (
            "\"Shape\": Mesh(source: \"hills\"), \"Renderer\": (material: \"gold\"), \"Collider\": ()",
            "",
            "Shape",
        ),
    ] {
        project.write("b.scene.ron", scene.replace(old, new));
        let outcome = project.run("check --schema types.json b.scene.ron");
        assert!(outcome.status == 1 && outcome.errors.contains(cause), "{}", outcome.errors);
    }
}

#[test]
fn check_takes_settings_and_input_however_they_were_saved() {
    let project = Project::new();
    for (file, text, meant) in [
        (
            "keys.input.ron",
            "(format: 1,\n contexts: {\"menü\": (actions: {\"go\": Space,})})",
            "Space",
        ),
        ("player.settings.ron", "(format: 1,\n tick_rate: 30.0,)", "tick_rate"),
        ("low.ron", "(format: 1,\n window: (title: \"Café\", vsync: false,))", "vsync"),
        ("mine.ron", "(format: 1,\n rebinds: {},)", "format"),
    ] {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        project.write(file, saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        let outcome = project.run(&format!("check {file}"));
        assert_eq!((outcome.status, &*outcome.errors), (0, ""), "{file}");
        project.write(file, text.replace(meant, &format!("{meant}s")));
        let errors = project.run(&format!("check {file}")).errors;
        assert!(errors.contains(&format!("did you mean {meant:?}?")), "{errors}");
    }
}

#[test]
fn a_file_is_found_however_its_accents_are_spelt() {
    let project = Project::new();
    project.write("game/models/cafe\u{301}.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    let scene =
        SCENE.replace("models/barrel", "models\\\\café").replace("id: \"floor\"", "id: \"é\"");
    project.write("game/a.scene.ron", scene.replace("\"floor\"", "\"e\u{301}\""));
    let outcome = project.run("check game/a.scene.ron");
    assert_eq!((outcome.status, &*outcome.errors), (0, ""));
}

#[test]
fn files_over_the_limits_are_refused_by_their_length() {
    let project = Project::new();
    for (file, length, limit) in
        [("b.scene.ron", 257 << 20, "256 MiB"), ("b.png", (1 << 30) + 1, "1 GiB")]
    {
        fs::File::create(project.0.path().join(file)).unwrap().set_len(length).unwrap();
        let errors = project.run(&format!("check {file}")).errors;
        assert!(
            errors
                .contains(&format!("cannot be read: the file is larger than the limit of {limit}")),
            "{errors}"
        );
    }
}
