//! The command as a user runs it, with no display.

mod atlases;
mod documents;
mod materials;
mod sounds;
mod viewports;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use windback::content::{ColorSpace, Image};

const SCENE: &str = r##"(
    format: 1,
    resources: {
        "barrel": File(path: "models/barrel.obj"),
        "red": Material(color: "#c03020", roughness: 0.4),
    },
    nodes: [
        (id: "eye", components: {"Transform": (translation: (0, 2, 8)), "Camera": ()}),
        (id: "floor", components: {
            "Transform": (translation: (0, -0.5, 0)),
            "Shape": Box(size: (20, 1, 20)),
            "Renderer": (material: "red"),
            "Collider": (friction: 0.6),
        }),
        (id: "keg", parent: "floor", components: {
            "Transform": (translation: (3, 0.5, 0), rotation: (0, 0, 0, 1), scale: (1, 1, 1)),
            "Shape": Mesh(source: "barrel"),
            "Renderer": (),
        }),
        (id: "ball", components: {
            "Transform": (translation: (0, 3, 0)),
            "Shape": Sphere(radius: 0.5),
            "Renderer": (),
            "Collider": (restitution: 0.8),
            "Body": (mass: 1, velocity: (1, 0, 0)),
        }),
    ],
)"##;

/// A square of 2 km, far from the origin, whose green material names a texture that is not there.
const SQUARE: &str = "mtllib barrel.mtl\nusemtl paint\nv 9000 0 0\nv 11000 0 0\nv 11000 2000 0\nv 9000 2000 0\nf 1 2 3 4\n";

struct Project(TempDir);

struct Outcome {
    status: i32,
    output: String,
    errors: String,
}

impl Project {
    fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir_all(project.0.path().join("game/models")).unwrap();
        project.write("game/a.scene.ron", SCENE);
        project.write("game/models/barrel.obj", SQUARE);
        project.write("game/models/barrel.mtl", "newmtl paint\nKd 0 1 0\nnorm lost.png\n");
        project
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(file), content).unwrap();
    }

    fn run_with(&self, line: &str, variables: &[(&str, &str)]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_windback"));
        command.args(line.split_whitespace()).current_dir(&self.0).envs(variables.iter().copied());
        let done = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        let [output, errors] =
            [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: done.status.code().unwrap(), output, errors }
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_with(line, &[])
    }

    fn json(&self, line: &str) -> Value {
        let outcome = self.run(line);
        assert_eq!(outcome.status, 0, "{}", outcome.errors);
        serde_json::from_str(&outcome.output).unwrap()
    }
}

#[test]
fn a_scene_runs_and_reports_free_fall() {
    let report = Project::new().json("run game/a.scene.ron --headless --ticks 30 --report -");
    let ball = |field: &str, axis: usize| report["nodes"]["ball"][field][axis].as_f64().unwrap();
    assert!(
        (ball("position", 0) - 0.5).abs() < 1e-3
            && (ball("position", 1) - (3.0 - 9.81 / 8.0)).abs() < 0.01
    );
    assert!((ball("velocity", 1) + 9.81 / 2.0).abs() < 1e-3);
    assert_eq!(
        (&report["tick"], &report["nodes"]["keg"]["position"]),
        (&json!(30), &json!([3, 0, 0]))
    );
    assert!(report.get("backend").is_none(), "no GPU is opened without a picture");
}

#[test]
fn a_recording_replays_and_fails_on_a_changed_scene() {
    let project = Project::new();
    let recorded =
        project.json("run game/a.scene.ron --headless --ticks 100 --record r --report -");
    assert_eq!(project.json("run game/a.scene.ron --replay r --threads 1 --report -"), recorded);
    project.write("game/a.scene.ron", SCENE.replace("0.8", "0.7"));
    let outcome = project.run("run game/a.scene.ron --headless --replay r");
    assert!(
        outcome.status == 1 && outcome.errors.contains("r: the replay diverges at tick 0"),
        "{}",
        outcome.errors
    );
}

#[test]
fn a_model_of_any_size_and_place_is_framed_and_lit() {
    let project = Project::new();
    assert_eq!(
        project.json("run game/models/barrel.obj --screenshot s.png --size 90x60 --report -")["backend"],
        "gl"
    );
    let picture =
        Image::decode("s.png", &fs::read(project.0.path().join("s.png")).unwrap()).unwrap();
    let green =
        |x, y| picture.pixel(x, y).is_some_and(|[r, g, b, _]| g > 0.5 && r < 0.4 && b < 0.4);
    assert_eq!((picture.width(), picture.height()), (90, 60));
    assert!(green(45, 30) && green(35, 20) && green(55, 40) && !green(45, 1) && !green(45, 58));
}

#[test]
fn check_reports_every_error_of_every_file() {
    let project = Project::new();
    let sound = project.run("check game/a.scene.ron game/models/barrel.obj");
    assert!(sound.status == 0 && sound.errors.contains("lost.png"), "{}", sound.errors);

    project.write(
        "game/a.scene.ron",
        SCENE.replace("\"Camera\"", "\"Camrea\"").replace("mass: 1", "mass: \"a\""),
    );
    project.write("game/models/barrel.obj", "v 0 0 0\nf 1 2 9\n");
    project.write("keys.ron", "(format: 1, actions: {\"jump\": Spcae})");
    project.write("unused.scene.ron", "(format: 1, resources: {\"x\": File(path: \"x.png\")})");
    project.write("x.png", "not a picture");
    let outcome = project.run("check game/a.scene.ron keys.ron x.png unused.scene.ron absent.obj");
    let expected = [
        ("game/a.scene.ron:8:", "did you mean \"Camera\"?"),
        ("game/a.scene.ron:17:", "game/models/barrel.obj:2: "),
        ("game/a.scene.ron:25:", "expected a number"),
        ("keys.ron:1:", "did you mean \"Space\"?"),
        ("x.png: ", ""),
        ("unused.scene.ron: ", "x.png"),
        ("absent.obj: ", ""),
        ("errors in 5 of 5 files", ""),
    ];
    assert_eq!(
        (outcome.status, outcome.errors.lines().count()),
        (1, expected.len()),
        "{}",
        outcome.errors
    );
    for (line, (place, cause)) in outcome.errors.lines().zip(expected) {
        assert!(line.starts_with(place) && line.contains(cause), "{line}");
    }
}

#[test]
fn check_names_a_broken_font_by_itself_and_in_a_scene() {
    let project = Project::new();
    project.write("unused.scene.ron", "(format: 1, resources: {\"x\": File(path: \"x.ttf\")})");
    project.write("x.ttf", "not a font");
    let outcome = project.run("check x.ttf unused.scene.ron");
    let named = outcome.errors.matches("x.ttf: this is not a TrueType or OpenType font").count();
    assert_eq!((outcome.status, named), (1, 2), "{}", outcome.errors);
}

#[test]
fn inspect_measures_models_and_images() {
    let project = Project::new();
    let model = project.json("inspect game/models/barrel.obj --json");
    assert_eq!(
        (&model["triangles"], &model["area"], &model["textures"]),
        (&json!(2), &json!(4e6), &json!(0))
    );
    assert_eq!(model["bounds"], json!({"min": [9000.0, 0.0, 0.0], "max": [11000.0, 2000.0, 0.0]}));
    assert!(model["warnings"][0].as_str().unwrap().contains("lost.png"));

    project.write(
        "half.png",
        Image::from_fn(2, 1, ColorSpace::Srgb, |x, _| [255 * x as u8, 0, 255, 255]).to_png(),
    );
    assert_eq!(
        project.json("inspect half.png --json"),
        json!({"width": 2, "height": 1, "mean": [0.5, 0.0, 1.0, 1.0]})
    );
}

#[test]
fn check_fails_for_a_theme_s_missing_font_though_a_game_would_go_on() {
    let project = Project::new();
    for fields in [r#"font: "gone.ttf""#, r#"styles: {"title": (font: "gone.ttf")}"#] {
        project.write("x.theme.ron", format!("(format: 1, {fields})"));
        let outcome = project.run("check x.theme.ron");
        assert_eq!(outcome.status, 1, "{}", outcome.errors);
        assert!(outcome.errors.contains("gone.ttf: cannot be read"), "{}", outcome.errors);
    }
}

#[test]
fn check_reads_a_theme_by_itself_and_in_a_scene() {
    let project = Project::new();
    let scene = "(format: 1, resources: {\"x\": File(path: \"x.theme.ron\")})";
    project.write("unused.scene.ron", scene);
    for (field, status, errors) in [("radius", 0, 0), ("radios", 1, 2)] {
        project.write("x.theme.ron", format!("(format: 1, {field}: 3)").as_str());
        let outcome = project.run("check x.theme.ron unused.scene.ron");
        let named = outcome.errors.matches("x.theme.ron:1:13: \"radios\" is not a field").count();
        assert_eq!((outcome.status, named), (status, errors), "{}", outcome.errors);
    }
}

#[test]
fn wrong_usage_exits_with_2_and_a_reported_error_with_1() {
    let project = Project::new();
    for (line, status, message) in [
        ("", 2, "Usage"),
        ("check", 2, "FILES"),
        ("run game/a.scene.ron --size 0x0", 2, "as in 1280x720"),
        ("run game/a.scene.ron --backend glide", 2, "vulkan"),
        ("run game/a.scene.ron", 1, "--headless"),
        ("run game/b.scene.ron --headless", 1, "game/b.scene.ron: cannot be read"),
        ("run game/a.scene.ron --ticks 1 --report game", 1, "cannot write game"),
        ("inspect game/a.scene.ron", 1, "only models, images and sounds"),
    ] {
        let outcome = project.run(line);
        assert!(
            outcome.status == status && outcome.errors.contains(message),
            "{line}: {}",
            outcome.errors
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_the_error_says_what_to_install() {
    let hidden = [
        ("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"),
        ("VK_DRIVER_FILES", "none.json"),
        ("VK_ICD_FILENAMES", "none.json"),
    ];
    let outcome =
        Project::new().run_with("run game/a.scene.ron --headless --screenshot s.png", &hidden);
    assert!(
        outcome.status == 1 && outcome.errors.contains("libgl1-mesa-dri"),
        "{}",
        outcome.errors
    );
}
