//! Debug drawing from each update, and that the simulation knows nothing of it.

use std::time::Duration;

use windback::input::RawEvent;
use windback::prelude::*;

use crate::fixture::{app, steps};
use crate::pictures::{Shot, stage};

/// A dot that moves a metre to the right with each step of its world.
fn dot(pen: Pen<'_>, start: f32, time: Time) {
    pen.width(6.0).point(Vec3::X * (start + time.steps as f32));
}

#[derive(Reflect, Clone, Default)]
struct Marker;

impl Aspect for Marker {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let time = cx.time();
        dot(cx.pen(Color::rgb(1.0, 0.0, 0.0)), -4.0, time);
        Ok(())
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let time = cx.time();
        dot(cx.pen(Color::rgb(0.0, 1.0, 0.0)), -1.0, time);
        Ok(())
    }
}

fn mark(mut lines: SingleMut<Lines>, mut rng: SingleMut<Rng>) {
    rng.next_u32();
    lines.pen(Color::rgb(0.0, 0.0, 1.0)).width(6.0).point(Vec3::ZERO);
}

fn marked() -> App {
    let nodes = r#"(id: "simulated", aspects: {"Marker": ()}),
        (id: "shown", presentation: true, aspects: {"Marker": ()}),"#;
    let mut app = app(&stage("", nodes));
    app.aspect::<Marker>().system(stage::FIXED_UPDATE, mark);
    app
}

#[test]
fn a_ticks_lines_last_until_the_next_tick_and_a_frames_for_that_frame() {
    let shot = Shot::take(marked(), "gl", |game| {
        steps(game, 2);
        (0..2).for_each(|_| game.frame(Duration::from_millis(1)).unwrap());
    });
    assert_eq!(shot.along(&[-3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0]), ". r . b . . g");
}

#[test]
fn drawing_is_in_neither_the_hash_nor_a_snapshot_and_is_muted_with_no_picture() {
    let count = |game: &Game| game.simulation().singleton::<Lines>().unwrap().len();
    let mut server = marked();
    server.without::<RenderPlugin>();
    let mut games =
        [marked(), marked(), server].map(|mut app| app.build_with(["--headless"]).unwrap());
    games[0].presentation_mut().singleton_mut::<Lines>().unwrap().set_muted(false);
    games.iter_mut().for_each(|game| steps(game, 3));
    assert_eq!(games.each_ref().map(count), [2, 0, 0]);
    assert!(games.iter().all(|game| game.faults().is_empty()));
    assert_eq!(games[0].hash(), games[1].hash());
    let [shown, _, server] = games.each_ref().map(|game| game.simulation().singleton::<Rng>());
    assert_eq!(shown, server);

    let snapshot = games[0].simulation().snapshot().unwrap();
    games[1].simulation_mut().restore(&snapshot);
    assert_eq!(count(&games[1]), 0);
}

/// Three cubes with no `Renderer`.
fn bodies() -> App {
    let body = |id: &str, x: f32, parts: &str| {
        format!(
            r#"(id: "{id}", components: {{"Transform": (translation: ({x}, 0, 0)), "Shape": Box(), {parts}}}),"#
        )
    };
    let nodes = [
        body("wall", -2.45, r#""Collider": ()"#),
        body("zone", -0.45, r#""Collider": (sensor: true)"#),
        body("crate", 0.55, r#""Collider": (), "Body": (gravity_scale: 0, velocity: (120, 0, 0))"#),
    ];
    app(&stage("", &nodes.concat()))
}

fn press_f3(game: &mut Game) {
    for pressed in [true, false] {
        game.input(&RawEvent::Key { key: Key::F3, pressed });
    }
}

#[test]
fn f3_outlines_colliders_by_kind_where_they_are_drawn_between_ticks() {
    for (presses, expected) in [(0, ". . . ."), (1, "rgb rg g ."), (2, ". . . .")] {
        let shot = Shot::take(bodies(), "gl", |game| {
            (0..presses).for_each(|_| press_f3(game));
            // The tick takes the crate two metres on, and it is drawn half way there.
            game.frame(Duration::from_millis(25)).unwrap();
        });
        assert_eq!(shot.along(&[-2.95, -0.95, 2.05, 3.05]), expected);
    }
}

#[test]
fn the_overlay_changes_neither_the_hash_nor_a_recording() {
    let folder = tempfile::TempDir::new().unwrap();
    let [plain, outlined] = [false, true].map(|outlined| {
        let file = folder.path().join("run.replay").display().to_string();
        let mut game = bodies().build_with(["--record", &file, "--debug-physics"]).unwrap();
        if !outlined {
            press_f3(&mut game);
        }
        steps(&mut game, 5);
        assert_eq!(game.presentation().singleton::<Lines>().unwrap().len() >= 36, outlined);
        (game.finish().unwrap().hash(), std::fs::read(&file).unwrap())
    });
    assert_eq!(plain, outlined);
}
