//! Glowing shapes before a black sky and a flat camera, so that each pixel's colour is known.

use serde_json::Value;
use tempfile::TempDir;
use windback::content::{ColorSpace, MemorySource};
use windback::prelude::*;

use crate::fixture::{app_with, node, part, steps};

/// The picture spans -4 to 4 metres each way, at 8 pixels a metre.
pub(crate) fn stage(resources: &str, nodes: &str) -> String {
    format!(
        r##"resources: {{
            "red": Material(color: "#000", specular: 0, emissive: "#f00"),
            "green": Material(color: "#000", specular: 0, emissive: "#0f0"),
            {resources}
        }}, nodes: [
            (id: "eye", components: {{
                "Transform": (translation: (0, 0, 10)),
                "Camera": (projection: Orthographic(height: 8), tone_curve: Clamp, antialias: false),
                "Sky": (intensity: 0, sun: false),
            }}),
            {nodes}
        ]"##
    )
}

fn cube(id: &str, x: f32, material: &str) -> String {
    format!(
        r#"(id: "{id}", components: {{"Transform": (translation: ({x}, 0, 0)), "Shape": Box(), "Renderer": (material: "{material}")}}),"#
    )
}

pub(crate) struct Shot {
    pub(crate) image: Image,
    report: Value,
}

impl Shot {
    pub(crate) fn take(mut app: App, backend: &str, play: impl FnOnce(&mut Game)) -> Self {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("shot.png").display().to_string();
        let mut game = app
            .plugin(RenderPlugin::default().every_frame())
            .build_with([
                "--headless",
                "--ticks",
                "1000",
                "--size",
                "64x64",
                "--screenshot",
                &file,
                "--backend",
                backend,
            ])
            .unwrap();
        play(&mut game);
        let report = serde_json::from_str(&game.finish().unwrap().to_json()).unwrap();
        Self { image: Image::decode(&file, &std::fs::read(&file).unwrap()).unwrap(), report }
    }

    /// The lit channels at each of these X, as in `r . gb`.
    pub(crate) fn along(&self, places: &[f32]) -> String {
        let colour = |x: &f32| {
            let pixel = self.image.pixel((32.0 + 8.0 * x) as u32, 31).unwrap();
            let lit: String = "rgb"
                .chars()
                .zip(pixel)
                .filter(|&(_, value)| value > 0.5)
                .map(|(name, _)| name)
                .collect();
            if lit.is_empty() { ".".into() } else { lit }
        };
        places.iter().map(colour).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn shapes_are_drawn_where_the_tree_puts_them_on_each_back_end() {
    let child = r#"(id: "child", parent: "a", components: {"Transform": (translation: (4, 0, 0)), "Shape": Sphere(radius: 1), "Renderer": (material: "green")})"#;
    for backend in ["gl", "vulkan"] {
        let shot = Shot::take(
            app_with(&stage("", &(cube("a", -2.0, "red") + child)), MemorySource::new()),
            backend,
            |_| {},
        );
        assert_eq!(shot.along(&[-2.7, -2.0, -1.3, 0.8, 1.2, 2.8, 3.2]), ". r . . g g .");
        assert_eq!(
            (&shot.report["backend"], &shot.report["instances"]),
            (&backend.into(), &2.into())
        );
    }
}

#[test]
fn each_kind_of_change_reaches_a_picture_that_has_been_drawn_before() {
    let ids = ["gone", "off", "on", "dyed", "moved", "bare", "shrunk"];
    let cubes: String = ids.iter().zip(-3..).map(|(id, x)| cube(id, x as f32, "red")).collect();
    let app = app_with(
        &stage("", &cubes.replace(r#""on","#, r#""on", active: false,"#)),
        MemorySource::new(),
    );
    let shot = Shot::take(app, "gl", |game| {
        steps(game, 3);
        *part(game, "dyed") = Renderer::new("green");
        *part(game, "shrunk") = Shape::Sphere { radius: 0.2 };
        part::<Transform>(game, "moved").translation.y = 2.0;
        let [gone, off, on, bare] = ["gone", "off", "on", "bare"].map(|id| node(game, id));
        let world = game.simulation_mut();
        world.set_active(off, false).unwrap();
        world.set_active(on, true).unwrap();
        world.remove::<Renderer>(bare);
        // The new entity takes the old one's slot within one frame.
        world.despawn(gone).unwrap();
        world.spawn((
            Transform::from_xyz(-3.9, 0.0, 0.0),
            Shape::default(),
            Renderer::new("green"),
        ));
        steps(game, 2);
    });
    assert_eq!(shot.along(&[-3.8, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 3.4]), "g . . r g . . r .");
}

#[test]
fn the_picture_goes_back_with_a_restored_snapshot() {
    let app = app_with(
        &stage("", &(cube("a", -2.0, "red") + &cube("b", 2.0, "green"))),
        MemorySource::new(),
    );
    let shot = Shot::take(app, "gl", |game| {
        let (snapshot, b) = (game.simulation().snapshot().unwrap(), node(game, "b"));
        part::<Transform>(game, "a").translation.x = 0.0;
        game.simulation_mut().destroy(b).unwrap();
        steps(game, 3);
        game.simulation_mut().restore(&snapshot);
    });
    assert_eq!(shot.along(&[-2.0, 0.0, 2.0]), "r . g");
}

#[test]
fn a_light_follows_its_node_and_goes_out_with_it() {
    let lamp = |id, x, colour| {
        format!(
            r#"(id: "{id}", components: {{"Transform": (translation: ({x}, 0, 1)), "PointLight": (color: "{colour}", intensity: 200, range: 1.5)}}),"#
        )
    };
    let wall = r#"(id: "wall", components: {"Shape": Box(size: (8, 8, 0.1)), "Renderer": ()}),"#;
    let app = app_with(
        &stage("", &[wall.into(), lamp("a", -3, "#f00"), lamp("b", 3, "#00f")].concat()),
        MemorySource::new(),
    );
    let shot = Shot::take(app, "gl", |game| {
        steps(game, 3);
        part::<Transform>(game, "a").translation.x = 0.0;
        let b = node(game, "b");
        game.simulation_mut().destroy(b).unwrap();
        steps(game, 1);
    });
    assert_eq!(shot.along(&[-3.0, 0.0, 3.0]), ". r .");
}

#[test]
fn a_model_keeps_its_materials_and_a_missing_texture_is_a_chequerboard() {
    let files = MemorySource::new()
        .with(
            "m/quad.obj",
            "mtllib quad.mtl\nusemtl glow\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n",
        )
        .with("m/quad.mtl", "newmtl glow\nKd 0 0 0\nKe 0 0 1\n")
        .with(
            "cyan.png",
            Image::from_fn(1, 1, ColorSpace::Srgb, |_, _| [0, 255, 255, 255]).to_png(),
        );
    let resources = r##""quad": File(path: "m/quad.obj"), "cyan": File(path: "cyan.png"), "lost": File(path: "lost.png"),
        "found": Material(emissive: "#fff", emissive_texture: "cyan"),
        "missing": Material(emissive: "#fff", emissive_texture: "lost", uv_scale: (0.2, 0.2)),"##;
    let model = r#"(id: "m", components: {"Shape": Mesh(source: "quad"), "Renderer": ()}),"#;
    let scene = stage(
        resources,
        &[model.into(), cube("a", -3.0, "found"), cube("b", 3.0, "missing")].concat(),
    );
    let shot = Shot::take(app_with(&scene, files), "gl", |_| {});
    assert_eq!(shot.along(&[-3.0, 0.0]), "gb b");
    let across: Vec<_> = (0..8).map(|pixel| 2.55 + pixel as f32 / 8.0).collect();
    let chequers = shot.along(&across);
    assert!(
        chequers.contains("rb") && chequers.contains('.') && !chequers.contains('g'),
        "{chequers}"
    );
}

#[test]
fn shapes_of_one_kind_and_material_share_their_draw_calls_whatever_their_size() {
    let draw_calls = |count: usize| {
        let ball = |n| {
            format!(
                r#"(id: "{n}", components: {{"Shape": Sphere(radius: 0.{n}1), "Renderer": ()}}),"#
            )
        };
        let app =
            app_with(&stage("", &(0..count).map(ball).collect::<String>()), MemorySource::new());
        let report = Shot::take(app, "gl", |_| {}).report;
        assert_eq!(report["instances"], count);
        report["draw_calls"].clone()
    };
    assert_eq!(draw_calls(50), draw_calls(1));
}

#[test]
fn f2_shows_the_first_of_the_stages_textures() {
    let shot = Shot::take(
        app_with(&stage("", &cube("a", 0.0, "red")), MemorySource::new()),
        "gl",
        |game| {
            steps(game, 1);
            game.input(&windback::input::RawEvent::Key { key: Key::F2, pressed: true });
            steps(game, 1);
        },
    );
    assert_eq!(shot.along(&[0.0]), ".", "the cube only glows, so its albedo is black");
}
