//! A window of 800 by 400 pixels and cameras that show 50 to the metre, so that each point is known.

mod clear;
mod drags;
#[cfg(feature = "ui")]
mod flat;
mod interruptions;
mod solids;

use windback::content::MemorySource;
use windback::input::{RawEvent, TouchPhase};
use windback::prelude::*;

use crate::fixture::{app_with, assert_near, node, part, steps};

const EYE: &str = r#"(id: "eye", components: {"Transform": (translation: (0, 0, 10)),
    "Camera": (projection: Orthographic(height: 8))}),"#;
const EYE_2D: &str = r#"(id: "eye", components: {"Camera2d": (framing: Height(units: 8))}),"#;
const DISC: &str = r#""Shape2d": Circle(radius: 1), "Renderer2d": ()"#;

/// Writes down what its node is told.
#[derive(Reflect, Clone, Default)]
struct Ear {
    /// The names, which are state, so that a replay checks them.
    heard: Vec<String>,
    #[reflect(skip)]
    picks: Vec<Pick>,
}

impl Ear {
    fn hear(&mut self, name: &str, pick: &Pick) -> Result {
        self.heard.push(format!("{name}{}", if pick.cancelled { "!" } else { "" }));
        self.picks.push(*pick);
        Ok(())
    }
}

impl Aspect for Ear {
    fn interface(interface: &mut Interface<Self>) {
        interface
            .on(POINTER_ENTERED, |ear, _, pick| ear.hear("enter", pick))
            .on(POINTER_LEFT, |ear, _, pick| ear.hear("leave", pick))
            .on(POINTER_PRESSED, |ear, _, pick| ear.hear("press", pick))
            .on(POINTER_RELEASED, |ear, _, pick| ear.hear("release", pick))
            .on(POINTER_CLICKED, |ear, _, pick| ear.hear("click", pick))
            .on(DRAG_STARTED, |ear, _, pick| ear.hear("start", pick))
            .on(DRAG_MOVED, |ear, _, pick| ear.hear("move", pick))
            .on(DRAG_ENDED, |ear, _, pick| ear.hear("end", pick));
    }
}

/// A drawn cube of one metre, with further components.
fn cube(id: &str, [x, y, z]: [f32; 3], more: &str) -> String {
    format!(
        r#"(id: "{id}", components: {{"Transform": (translation: ({x}, {y}, {z})),
            "Shape": Box(size: (1, 1, 1)), "Renderer": (), {more}}}, aspects: {{"Ear": ()}}),"#
    )
}

fn pickable(id: &str, place: [f32; 3], fields: &str) -> String {
    cube(id, place, &format!(r#""Pickable": ({fields})"#))
}

fn thing(id: &str, components: &str) -> String {
    format!(r#"(id: "{id}", components: {{{components}}}, aspects: {{"Ear": ()}}),"#)
}

fn target(id: &str, components: &str) -> String {
    thing(id, &format!(r#""Pickable": (), {components}"#))
}

fn seen_by(eye: &str, nodes: &[String]) -> Game {
    begin(app_of(&format!("nodes: [{eye} {}]", nodes.concat()), MemorySource::new()), &[])
}

fn with(field: &str, node: String) -> String {
    node.replacen(", components", &format!(", {field}, components"), 1)
}

fn app_of(scene: &str, files: MemorySource) -> App {
    let mut app = app_with(scene, files);
    app.aspect::<Ear>();
    app
}

fn begin(mut app: App, flags: &[&str]) -> Game {
    let mut game = app.build_with([&["--size", "800x400"], flags].concat()).unwrap();
    steps(&mut game, 2);
    game
}

fn game(nodes: &[String]) -> Game {
    begin(app_of(&format!("nodes: [{EYE} {}]", nodes.concat()), MemorySource::new()), &[])
}

fn pixel(x: f32, y: f32) -> Vec2 {
    Vec2::new(400.0 + x * 50.0, 200.0 - y * 50.0)
}

/// One step shows an event to the presentation, and the next tells the simulation.
fn send(game: &mut Game, events: &[RawEvent]) {
    events.iter().for_each(|event| game.input(event));
    steps(game, 2);
    assert_eq!(game.faults(), [""; 0]);
}

fn to(x: f32, y: f32) -> RawEvent {
    RawEvent::CursorMoved { position: pixel(x, y) }
}

const DOWN: RawEvent = RawEvent::MouseButton { button: MouseButton::Left, pressed: true };
const UP: RawEvent = RawEvent::MouseButton { button: MouseButton::Left, pressed: false };

fn touch(finger: u64, phase: TouchPhase, x: f32, y: f32) -> RawEvent {
    RawEvent::Touch { finger, phase, position: pixel(x, y) }
}

fn ear<'a>(game: &'a Game, id: &str) -> &'a Ear {
    let mut worlds = game.worlds().map(|(_, world)| world).chain([game.presentation()]);
    worlds.find_map(|world| world.aspect(world.find_id(id)?).ok()).unwrap()
}

/// With `!` after what was cancelled.
fn heard(game: &Game, id: &str) -> String {
    ear(game, id).heard.join(" ")
}

fn last(game: &Game, id: &str) -> Pick {
    *ear(game, id).picks.last().unwrap()
}

/// Moves the cursor, and gives the name of the pickable node there.
fn under(game: &mut Game, x: f32, y: f32) -> String {
    send(game, &[to(x, y)]);
    let hovered = game.presentation().singleton::<Picking>().unwrap().hovered();
    hovered.map_or_else(String::new, |it| {
        let world = it.world.as_ref().map_or(game.presentation(), |name| game.world(name).unwrap());
        world.get::<Node>(it.target).unwrap().name().to_owned()
    })
}

fn flow(game: &mut Game) -> &mut Flow {
    game.presentation_mut().singleton_mut().unwrap()
}
