//! Prefabs in a whole game: with resources, physics and the other plugins.

use windback::content::MemorySource;
use windback::prelude::*;

use crate::fixture::{FLOOR, app_with, node, part, position, steps};

/// Every part of the format at once.
const SCENE: &str = r##"(
    format: 1,
    resources: {
        "barrel": File(path: "models/barrel.obj"),
        "red": Material(color: "#c03020", roughness: 0.4),
    },
    nodes: [
        (id: "eye", components: {
            "Transform": (translation: (0, 2, 8)),
            "Camera": (),
        }),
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
            "Collider": (),
        }),
        (id: "ball", components: {
            "Transform": (translation: (0, 3, 0)),
            "Shape": Sphere(radius: 0.5),
            "Renderer": (),
            "Collider": (restitution: 0.8),
            "Body": (mass: 1, velocity: (1, 0, 0)),
        }, aspects: {
            "Spinner": (speed: 2),
        }),
        (id: "lamp", instance: "prefabs/lamp.scene.ron", overrides: {
            "bulb": { "PointLight": (intensity: 400) },
        }),
    ],
    connections: [
        (from: "ball", signal: "collision_started", to: "lamp/bulb", handler: "Blinker.blink"),
    ],
)"##;

/// Its "red" is not the scene's.
const LAMP: &str = r##"(format: 1, resources: {"red": Material(color: "#ff0000")}, nodes: [
    (id: "bulb", components: {
        "Transform": (translation: (0, 2, 0)),
        "Shape": Sphere(radius: 0.1),
        "Renderer": (material: "red"),
        "PointLight": (intensity: 100, range: 7),
    }, aspects: {"Blinker": ()}),
])"##;

const TETRAHEDRON: &str =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

#[derive(Reflect, Clone, Default)]
struct Spinner {
    speed: f32,
}

impl Aspect for Spinner {}

#[derive(Reflect, Clone, Default)]
struct Blinker {
    blinks: u32,
}

impl Aspect for Blinker {
    fn interface(interface: &mut Interface<Self>) {
        interface.requires::<PointLight>().handler("blink", |blinker, _| {
            blinker.blinks += 1;
            Ok(())
        });
    }
}

#[test]
fn a_scene_overrides_its_prefab_connects_into_it_and_keeps_its_own_resources() {
    let files = MemorySource::new()
        .with("main.scene.ron", SCENE)
        .with("prefabs/lamp.scene.ron", LAMP)
        .with("models/barrel.obj", TETRAHEDRON);
    let mut app = App::standard();
    app.plugin(ContentPlugin::new(files)).aspect::<Spinner>().aspect::<Blinker>();
    let mut game = app.scene("main.scene.ron").build().unwrap();
    let light = part::<PointLight>(&mut game, "lamp/bulb");
    assert_eq!((light.intensity, light.range), (400.0, 7.0));
    assert_eq!(position(&game, "lamp/bulb"), Vec3::Y * 2.0);

    let resources = game.simulation().singleton::<Resources>().unwrap();
    let roughness = |name| resources.get(&Ref::<Material>::new(name)).unwrap().roughness;
    assert_eq!(
        [roughness("red"), roughness("prefabs/lamp.scene.ron#red")],
        [0.4, Material::default().roughness]
    );

    // The ball falls 2.5 m, which takes 0.71 s.
    steps(&mut game, 50);
    assert_eq!(game.simulation().aspect::<Blinker>(node(&game, "lamp/bulb")).unwrap().blinks, 1);
    assert_eq!(game.faults(), [""; 0]);
}

const RELOAD: Signal<()> = Signal::new("reload");
const SPENT: Signal<()> = Signal::new("spent");

#[derive(Reflect, Clone)]
struct Gun {
    shot: Ref<Prefab>,
}

impl Default for Gun {
    fn default() -> Self {
        Self { shot: Ref::new("prefabs/shot.scene.ron") }
    }
}

impl Aspect for Gun {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(RELOAD, |gun, cx, ()| {
            let shot = cx.spawn(&gun.shot, Transform::from_xyz(0.0, 2.0, 0.0))?;
            cx.get_mut_at::<Body>(shot)?.velocity = cx.rng()?.direction() * 3.0;
            Ok(())
        });
    }

    fn start(&mut self, cx: &mut Context) -> Result {
        Ok(cx.start_timer(RELOAD, Timer::every(cx.ticks_in(1.0 / 6.0)))?)
    }
}

#[derive(Reflect, Clone, Default)]
struct Shot;

impl Aspect for Shot {
    fn interface(interface: &mut Interface<Self>) {
        interface.requires::<Body>().on(SPENT, |_, cx, ()| Ok(cx.destroy()?));
    }
}

const SHOT: &str = r#"(format: 1, root: "shot", resources: {"dart": File(path: "../dart.obj")}, nodes: [
    (id: "shot", components: {
        "Shape": Mesh(source: "dart"),
        "Collider": (),
        "Body": (),
        "Timers": {"spent": (ticks: 25)},
    }, aspects: {"Shot": ()}),
    (id: "glow", presentation: true, components: {"PointLight": ()}),
])"#;

fn range() -> App {
    let files =
        MemorySource::new().with("prefabs/shot.scene.ron", SHOT).with("dart.obj", TETRAHEDRON);
    let mut app =
        app_with(&format!(r#"nodes: [{FLOOR}, (id: "gun", aspects: {{"Gun": ()}})]"#), files);
    app.aspect::<Gun>().aspect::<Shot>().prefab("prefabs/shot.scene.ron");
    app
}

/// The hash, the shots and their lights after each tick.
fn play(game: &mut Game, ticks: usize) -> Vec<(u64, usize, usize)> {
    let step = |_| {
        game.step().unwrap();
        let shots = game.simulation().find_aspect::<Shot>(None).count();
        (game.hash(), shots, game.presentation().find_with::<PointLight>(None).count())
    };
    (0..ticks).map(step).collect()
}

#[test]
fn prefabs_that_a_timer_spawns_live_for_their_ticks_and_wind_back() {
    let mut game = range().build().unwrap();
    let early = play(&mut game, 32);
    let snapshot = game.simulation().snapshot().unwrap();
    let late = play(&mut game, 40);
    for (tick, &(_, shots, lights)) in (1..).zip(early.iter().chain(&late)) {
        let living = (10..=tick).step_by(10).filter(|born| tick < born + 25).count();
        assert_eq!((shots, lights), (living, living), "after tick {tick}");
    }
    game.simulation_mut().restore(&snapshot);
    assert_eq!(play(&mut game, 40), late);
    assert_eq!(game.faults(), [""; 0]);
}

#[test]
fn the_engines_own_components_say_what_they_need() {
    let needs = [
        ("Renderer", "Shape"),
        ("Collider", "Shape"),
        ("Hull", "Collider"),
        ("Character", "Body"),
        ("Character", "Collider"),
        ("Joins", "Joint"),
    ];
    for (part, missing) in needs {
        let scene = format!(r#"nodes: [(id: "a", components: {{"{part}": ()}})]"#);
        let error = crate::fixture::app(&scene).build().unwrap_err().to_string();
        assert!(
            error.contains(&format!("\"a\" has no {missing}, which its {part} needs")),
            "{error}"
        );
    }
}
