//! The fill-container demo's own checks, with Rapier underneath.

use std::time::Duration;

use peers_swap::{Rapier, on_rapier};
use windback::content::MemorySource;
use windback::input::RawEvent;
use windback::prelude::*;

const TICKS: u64 = 600;

fn app() -> App {
    on_rapier(fill_container::app())
}

fn balls(game: &Game) -> Vec<Vec3> {
    let world = game.simulation();
    let heap = world.children(world.find_id("heap").unwrap());
    heap.iter().map(|&ball| world.get::<Transform>(ball).unwrap().translation).collect()
}

fn dynamic_bodies(game: &Game) -> usize {
    let rapier = game.simulation().singleton::<Rapier>().unwrap();
    rapier.world.rigid_bodies().filter(|(_, body)| body.is_dynamic()).count()
}

fn mean_height(game: &Game) -> f32 {
    let oldest = &balls(game)[..80];
    oldest.iter().map(|ball| ball.y).sum::<f32>() / 80.0
}

#[test]
fn the_box_fills_is_shaken_and_replays_exactly() {
    let folder = tempfile::TempDir::new().unwrap();
    let file = folder.path().join("run.replay").display().to_string();
    let mut game = app().build_with(["--record", &file]).unwrap();
    let mut heights = Vec::new();
    for tick in 0..TICKS {
        game.input(&RawEvent::Key { key: Key::Space, pressed: tick == 400 });
        game.input(&RawEvent::Key { key: Key::P, pressed: tick == 100 || tick == 160 });
        game.step().unwrap();
        heights.extend([399, 436, 599].contains(&tick).then(|| mean_height(&game)));
    }
    let played = (game.hash(), balls(&game));
    assert!(
        played.1.len().abs_diff(20 * 9) <= 1,
        "20 a second, less the second that it was closed"
    );
    assert!(played.1.iter().all(|ball| ball.x.abs() < 2.5 && ball.z.abs() < 2.5 && ball.y > 0.1));
    // They lie on the tray, are thrown up at 6 m/s, which is worth 1.8 m, and come down again.
    assert!(heights[0] < 0.8 && heights[1] > heights[0] + 1.2 && heights[2] < 0.9, "{heights:?}");
    assert_eq!(dynamic_bodies(&game), played.1.len());
    assert!(game.simulation().singleton::<Physics>().is_none());
    assert_eq!(game.faults(), [""; 0]);
    game.finish().unwrap();

    let mut game = app().build_with(["--replay", &file]).unwrap();
    while game.is_running() {
        game.frame(Duration::from_secs_f32(1.0 / 144.0)).unwrap();
    }
    assert_eq!((game.ticks(), (game.hash(), balls(&game))), (TICKS, played));
}

#[test]
fn a_restored_run_goes_the_same_way_and_r_empties_the_box() {
    let mut game = app().build().unwrap();
    let run = |game: &mut Game| (0..120).for_each(|_| game.step().unwrap());
    run(&mut game);
    let snapshot = game.simulation().snapshot().unwrap();
    run(&mut game);
    let first = balls(&game);
    game.simulation_mut().restore(&snapshot);
    run(&mut game);
    assert_eq!(balls(&game), first);

    game.input(&RawEvent::Key { key: Key::R, pressed: true });
    game.step().unwrap();
    assert_eq!((balls(&game), dynamic_bodies(&game)), (vec![], 0));
}

#[derive(Reflect, Clone, Default)]
struct Ear {
    normals: Vec<Vec3>,
}

impl Aspect for Ear {
    fn interface(interface: &mut Interface<Self>) {
        interface.handler_with("hear", |ear, _, contact: &Contact| {
            ear.normals.push(contact.normal);
            Ok(())
        });
    }
}

#[test]
fn a_bounce_emits_both_collision_signals() {
    let scene = r#"(format: 1, nodes: [
        (id: "floor", components: {"Shape": Box(size: (9, 1, 9)), "Collider": (restitution: 0.9)}),
        (id: "ball", aspects: {"Ear": ()}, components: {
            "Transform": (translation: (0, 2, 0)), "Shape": Sphere(), "Collider": (), "Body": (),
        }),
    ], connections: [
        (from: "ball", signal: "collision_started", to: "ball", handler: "Ear.hear"),
        (from: "ball", signal: "collision_ended", to: "ball", handler: "Ear.hear"),
    ])"#;
    let mut app = on_rapier(App::standard());
    app.plugin(ContentPlugin::new(MemorySource::new().with("a.scene.ron", scene)));
    let mut game = app.aspect::<Ear>().scene("a.scene.ron").build().unwrap();
    (0..50).for_each(|_| game.step().unwrap());
    let world = game.simulation();
    let heard = &world.aspect::<Ear>(world.find_id("ball").unwrap()).unwrap().normals;
    assert!(heard.len() == 2 && heard.iter().all(|normal| normal.y > 0.99), "{heard:?}");
}
