//! Files that are slow, and files that change, as physics and the picture meet them.

use std::collections::BTreeSet;
use std::io;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use tempfile::TempDir;
use windback::content::{ColorSpace, MemorySource, Source};
use windback::prelude::*;

use crate::fixture::{assert_near, position, steps};
use crate::pictures::{Shot, stage};

/// Files that a test can change, and hold shut so that a reader blocks.
#[derive(Clone, Default)]
pub(crate) struct Disk(Arc<(Mutex<Files>, Condvar)>);

/// The content, and the paths that are shut.
type Files = (MemorySource, BTreeSet<String>);

impl Source for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let (files, opened) = &*self.0;
        opened.wait_while(files.lock().unwrap(), |it| it.1.contains(path)).unwrap().0.read(path)
    }
}

impl Disk {
    pub(crate) fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) -> &Self {
        self.0.0.lock().unwrap().0.insert(path, bytes);
        self
    }

    pub(crate) fn scene(&self, path: &str, fields: &str) -> &Self {
        self.write(path, format!("(format: 1, {fields})"))
    }

    pub(crate) fn set_shut(&self, path: &str, shut: bool) {
        let paths = &mut self.0.0.lock().unwrap().1;
        _ = if shut { paths.insert(path.into()) } else { paths.remove(path) };
        self.0.1.notify_all();
    }

    pub(crate) fn app(&self) -> App {
        let mut app = App::standard();
        app.plugin(ContentPlugin::new(self.clone())).scene("a.scene.ron");
        app
    }
}

fn ground(y: f32) -> String {
    format!("v -9 {y} 9\nv 9 {y} 9\nv 9 {y} -9\nv -9 {y} -9\nf 1 2 3 4\n")
}

/// A square that faces the camera, in the material "paint".
fn wall(half: f32) -> String {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    let corners = corners.map(|(x, y): (f32, f32)| format!("v {} {} 0\n", x * half, y * half));
    format!("mtllib wall.mtl\nusemtl paint\n{}vt 0 0\nf 1/1 2/1 3/1 4/1\n", corners.concat())
}

fn png(color: [u8; 3]) -> Vec<u8> {
    let [r, g, b] = color;
    Image::from_fn(1, 1, ColorSpace::Srgb, |_, _| [r, g, b, 255]).to_png()
}

pub(crate) fn frames(game: &mut Game, count: usize) {
    (0..count).for_each(|_| game.frame(Duration::from_micros(16_667)).unwrap());
}

const BALL: &str = r#"(id: "ball", components: {"Transform": (translation: (0, 0.5, 0)), "Shape": Sphere(), "Collider": (), "Body": ()})"#;

/// In its third tick, spawns a rock from a model that nothing has used.
#[derive(Reflect, Clone, Default)]
struct Quarry;

impl Aspect for Quarry {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.time().steps == 3 {
            let shape = Shape::Mesh { source: "rock".into() };
            let parts = (shape, Collider::default(), Body::default(), Renderer::new("late"));
            cx.world_mut().spawn_node("rock", parts)?;
        }
        Ok(())
    }
}

#[test]
fn no_frame_waits_for_what_code_names_and_a_replay_meets_it_in_the_same_tick() {
    let (disk, folder) = (Disk::default(), TempDir::new().unwrap());
    let recording = folder.path().join("run.replay").display().to_string();
    let resources = r#""rock": File(path: "rock.obj")"#;
    disk.scene("a.scene.ron", &stage(resources, r#"(id: "quarry", aspects: {"Quarry": ()})"#))
        .write(
            "rock.obj",
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
        )
        .write("late.png", png([0, 255, 0]));
    let app = || {
        let mut app = disk.app();
        let late = Material::default().with_color_texture("late.png".into());
        app.aspect::<Quarry>().resource("late", late).resource("late.png", File::new("late.png"));
        app
    };
    ["rock.obj", "late.png"].iter().for_each(|path| disk.set_shut(path, true));
    let flags = ["--headless", "--size", "16x16", "--record", &recording];
    let mut game = app().plugin(RenderPlugin::default().every_frame()).build_with(flags).unwrap();
    frames(&mut game, 10);
    let rock = game.simulation().find_path(None, "rock").unwrap();
    let height = |game: &Game| game.simulation().get::<Transform>(rock).unwrap().translation.y;
    let is_found = |world: &World| {
        let from = Vec3::new(0.2, 5.0, 0.2);
        world.spatial().cast_ray(Ray::new(from, Vec3::NEG_Y), 1e4, |_| true).is_some()
    };
    assert_eq!((game.ticks(), height(&game), is_found(game.simulation())), (10, 0.0, false));

    ["rock.obj", "late.png"].iter().for_each(|path| disk.set_shut(path, false));
    while height(&game) == 0.0 && game.ticks() < 5000 {
        std::thread::sleep(Duration::from_millis(2));
        frames(&mut game, 1);
    }
    assert!(height(&game) < 0.0 && is_found(game.simulation()) && game.faults().is_empty());
    std::thread::sleep(Duration::from_millis(100));
    steps(&mut game, 1);
    let report = game.finish().unwrap().to_json();
    assert!(!report.contains(r#""instances": 0"#), "the rock is drawn: {report}");
    app().run_with(["--headless", "--replay", &recording]).unwrap();
}

#[test]
fn a_model_that_startup_names_is_solid_from_the_first_tick() {
    fn lay_ground(world: &mut World) {
        world.spawn((
            Transform::IDENTITY,
            Shape::Mesh { source: "ground".into() },
            Collider::default(),
        ));
    }
    let disk = Disk::default();
    disk.scene("a.scene.ron", &format!("nodes: [{BALL}]")).write("ground.obj", ground(0.0));
    let mut app = disk.app();
    app.resource("ground", File::new("ground.obj")).system(stage::STARTUP, lay_ground);
    let mut game = app.build().unwrap();
    disk.set_shut("ground.obj", true);
    frames(&mut game, 1);
    assert_eq!(game.simulation().singleton::<Physics>().unwrap().world().len(), 2);
}

fn ball_on(path: &str) -> String {
    format!(
        r#"resources: {{"ground": File(path: "{path}")}},
           nodes: [(id: "ground", components: {{"Shape": Mesh(source: "ground"), "Collider": ()}}), {BALL}]"#
    )
}

#[test]
fn a_reloaded_model_reaches_colliders_and_spatial_queries() {
    let disk = Disk::default();
    disk.scene("a.scene.ron", &ball_on("ground.obj")).write("ground.obj", ground(0.0));
    let mut game = disk.write("other.obj", ground(-2.0)).app().build().unwrap();
    let check = |game: &mut Game, path: &str, y: f32| {
        game.reload([path]);
        steps(game, 90);
        assert_near(position(game, "ball"), [0.0, y + 0.5, 0.0], 0.02);
        let ray = Ray::new(Vec3::new(3.0, 5.0, 0.0), Vec3::NEG_Y);
        let hit = game.simulation().spatial().cast_ray(ray, 100.0, |_| true).unwrap();
        assert_near(hit.point, [3.0, y, 0.0], 1e-4);
    };
    check(&mut game, "nothing.obj", 0.0);
    disk.write("ground.obj", ground(-1.0));
    check(&mut game, "ground.obj", -1.0);
    disk.write("ground.obj", "v 0 0 0\nf 1 2 3");
    check(&mut game, "ground.obj", -1.0);
    assert!(
        matches!(game.faults(), [only] if only.contains("ground.obj:2")),
        "{:?}",
        game.faults()
    );
    disk.scene("a.scene.ron", &ball_on("other.obj"));
    check(&mut game, "a.scene.ron", -2.0);
}

#[test]
fn each_world_and_each_scene_has_its_own_physics_and_its_own_ground() {
    let disk = Disk::default();
    disk.scene("a.scene.ron", &ball_on("high.obj")).write("high.obj", ground(0.0));
    disk.scene("b.scene.ron", &ball_on("low.obj")).write("low.obj", ground(-1.0));
    let mut game = disk.app().build().unwrap();
    let heights = |game: &Game| {
        let worlds = game.worlds().map(|(_, world)| world);
        let balls = worlds.map(|it| it.get::<Transform>(it.find_id("ball").unwrap()).unwrap());
        balls.map(|ball| (ball.translation.y * 10.0).round() / 10.0).collect::<Vec<_>>()
    };
    game.presentation_mut().singleton_mut::<Flow>().unwrap().open("other", "b.scene.ron");
    steps(&mut game, 60);
    assert_eq!(heights(&game), [0.5, -0.5]);
    let flow = game.presentation_mut().singleton_mut::<Flow>().unwrap();
    flow.switch("b.scene.ron");
    flow.world("other").switch("a.scene.ron");
    steps(&mut game, 60);
    assert_eq!((heights(&game), game.faults().len()), (vec![-0.5, 0.5], 0));
    assert_eq!(game.simulation().singleton::<Physics>().unwrap().world().len(), 2);
}

#[test]
fn the_picture_follows_a_model_its_materials_and_textures() {
    let disk = Disk::default();
    let resources = r##""wall": File(path: "wall.obj"), "tile": File(path: "tile.png"),
        "tiled": Material(color: "#000", specular: 0, emissive: "#fff", emissive_texture: "tile")"##;
    let nodes = r#"(id: "wall", components: {"Shape": Mesh(source: "wall"), "Renderer": ()}),
        (id: "cube", components: {"Transform": (translation: (3, 0, 0)), "Shape": Box(), "Renderer": (material: "tiled")})"#;
    let glowing =
        |texture: &str| format!("newmtl paint\nKd 0 0 0\nKs 0 0 0\nKe 1 1 1\nmap_Ke {texture}\n");
    disk.scene("a.scene.ron", &stage(resources, nodes))
        .write("wall.obj", wall(1.0))
        .write("wall.mtl", glowing("first.png"))
        .write("first.png", png([255, 0, 0]))
        .write("second.png", png([255, 0, 0]))
        .write("tile.png", png([255, 0, 0]));
    let shot = Shot::take(disk.app(), "gl", |game| {
        steps(game, 1);
        for (path, bytes) in [
            ("wall.obj", wall(2.0).into_bytes()),
            ("wall.mtl", glowing("second.png").into_bytes()),
            ("second.png", png([0, 255, 0])),
            ("second.png", b"\x89PNG and then nonsense".to_vec()),
            ("tile.png", png([0, 255, 0])),
            ("tile.png", Vec::new()),
        ] {
            disk.write(path, bytes);
            game.reload([path]);
            steps(game, 1);
        }
        assert_eq!(game.faults().len(), 2, "{:?}", game.faults());
    });
    assert_eq!(shot.along(&[1.5, 2.25, 3.0]), "g . g");
}

#[test]
fn the_world_that_is_shown_is_drawn_with_its_own_meaning_of_a_name() {
    let cube = |x: f32| {
        format!(
            r#"(id: "cube", components: {{"Transform": (translation: ({x}, 0, 0)), "Shape": Box(), "Renderer": (material: "own")}})"#
        )
    };
    let own = |color: &str| {
        format!(r##""own": Material(color: "#000", specular: 0, emissive: "{color}")"##)
    };
    let disk = Disk::default();
    disk.scene("a.scene.ron", &stage(&own("#f00"), &cube(-2.0)));
    disk.scene("b.scene.ron", &stage(&own("#0f0"), &cube(2.0)));
    for (worlds, expected) in [(&["menu"][..], ". g"), (&["menu", "main"], "r .")] {
        let shot = Shot::take(disk.app(), "gl", |game| {
            game.presentation_mut().singleton_mut::<Flow>().unwrap().open("menu", "b.scene.ron");
            for world in worlds {
                steps(game, 2);
                game.presentation_mut().singleton_mut::<Flow>().unwrap().show(world);
            }
            steps(game, 1);
        });
        assert_eq!(shot.along(&[-2.0, 2.0]), expected);
    }
}
