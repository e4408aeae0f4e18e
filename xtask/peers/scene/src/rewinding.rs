//! What keeping ten seconds of the past costs a game, and what a tick backwards does.

#[path = "../../physics/src/memory.rs"]
mod memory;
#[expect(dead_code, reason = "the pile is one of the physics suite's scenes")]
#[path = "../../physics/src/scenes.rs"]
mod scenes;

use peers_harness::{MIN_PAIRS, Pairs, Row, Suite, median, seconds};
use windback::input::RawEvent;
use windback::math::Primitive;
use windback::prelude::*;

use self::memory::Account;
use crate::NODES;
use crate::forest::plant;

const REACH: u32 = 600;

struct Case {
    name: &'static str,
    build: fn(&mut App) -> Game,
    /// Ticks in a sample: whole spans from one keyframe to the next, so that every mean has their cost.
    run: usize,
    has_bar: bool,
}

const CASES: [Case; 3] = [
    Case { name: "pile", build: pile, run: 24, has_bar: true },
    Case { name: "1% moving", build: same_nodes_moving, run: 120, has_bar: true },
    Case { name: "another 1% each tick", build: other_nodes_moving, run: 120, has_bar: false },
];

fn pile(app: &mut App) -> Game {
    let mut game = app.singleton(PhysicsSettings::default().with_sleep(false)).build().unwrap();
    let (scene, world) = (scenes::pile(), game.simulation_mut());
    let surface = Collider::default().with_friction(scenes::FRICTION).with_density(scenes::DENSITY);
    for (index, thing) in scene.fixed.iter().chain(&scene.dynamic).enumerate() {
        let shape = match thing.shape {
            Primitive::Box { size } => Shape::Box { size },
            Primitive::Sphere { radius } => Shape::Sphere { radius },
            Primitive::Capsule { radius, half_height } => Shape::Capsule { radius, half_height },
            other => unreachable!("the pile has no {other:?}"),
        };
        let place = Transform::from_translation(thing.position).with_rotation(thing.rotation);
        let node = world.spawn_node("thing", (place, shape, surface)).unwrap();
        if index >= scene.fixed.len() {
            world.insert(node, Body::dynamic()).unwrap();
        }
    }
    game
}

/// The nodes that may move.
#[derive(Clone)]
struct Movers(Vec<Entity>);

fn nudge(transform: &mut Transform) {
    transform.translation.x += 0.001;
}

fn forest(app: &mut App) -> (Game, Vec<Entity>) {
    let mut game = app.state::<Movers>().build().unwrap();
    let nodes = plant(game.simulation_mut(), NODES);
    (game, nodes)
}

/// A seeded choice at any depth, so about 7% of the nodes move in the world.
fn same_nodes_moving(app: &mut App) -> Game {
    let (mut game, mut nodes) = forest(app.system(
        stage::FIXED_UPDATE,
        |movers: Single<Movers>, mut all: Query<&mut Transform>| {
            movers.0.iter().for_each(|&node| all.get_mut(node).into_iter().for_each(nudge));
        },
    ));
    let mut rng = Rng::new(2);
    (0..NODES / 100).for_each(|place| nodes.swap(place, place + rng.below(NODES - place)));
    nodes.truncate(NODES / 100);
    game.simulation_mut().insert_singleton(Movers(nodes));
    game
}

/// The worst case for keyframes: between two, nearly every node has moved.
fn other_nodes_moving(app: &mut App) -> Game {
    let (mut game, nodes) = forest(app.system(
        stage::FIXED_UPDATE,
        |movers: Single<Movers>, mut rng: SingleMut<Rng>, mut all: Query<&mut Transform>| {
            for _ in 0..NODES / 100 {
                all.get_mut(movers.0[rng.below(NODES)]).into_iter().for_each(nudge);
            }
        },
    ));
    game.simulation_mut().insert_singleton(Movers(nodes));
    game
}

struct Side {
    game: Game,
    heap: Account,
}

impl Side {
    fn new(case: &Case, reach: u32) -> Self {
        let mut heap = Account::default();
        let game = heap.charge(|| (case.build)(App::standard().rewind_reach(reach)));
        Self { game, heap }
    }

    fn tick(&mut self) -> f64 {
        self.heap.charge(|| seconds(|| self.game.step().unwrap())) * 1e3
    }

    fn mean(&mut self, ticks: usize) -> f64 {
        (0..ticks).map(|_| self.tick()).sum::<f64>() / ticks as f64
    }

    fn megabytes_over(&self, other: &Self) -> f64 {
        (self.heap.peak - other.heap.peak) as f64 / 1e6
    }
}

fn percentile_99(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() * 99).div_ceil(100) - 1]
}

fn measure(case: &Case, [kept_name, back_name]: &[String; 2]) -> [Row; 2] {
    let [mut on, mut off] = [REACH, 0].map(|reach| Side::new(case, reach));
    // With the samples' own warm-up, this fills the reach.
    for side in [&mut on, &mut off] {
        side.mean((REACH as usize).saturating_sub(2 * case.run));
    }
    let pairs = Pairs::sample(MIN_PAIRS, || on.mean(case.run), || off.mean(case.run));
    assert_eq!(on.game.hash(), off.game.hash(), "both sides must have done the same");
    let (megabytes, moments) = (on.megabytes_over(&off), on.game.captured_moments());
    let kept =
        pairs.row(kept_name, "ms").with_note(format!("{megabytes:.0} MB in {moments} moments"));

    let (end, mut back, mut forth) = (on.game.hash(), Vec::new(), Vec::new());
    on.game.input(&RawEvent::Key { key: Key::Backspace, pressed: true });
    // Tick by tick, so that every tick of both sides finds the cache as another's work has left it.
    for _ in 0..REACH {
        back.push(on.tick());
        forth.push(off.tick());
    }
    let note = format!(
        "median {:.3}, first {:.1}; forwards' 99th percentile {:.3}; {:.0} MB",
        median(&back),
        back[0],
        percentile_99(&mut forth),
        on.megabytes_over(&off),
    );
    on.game.input(&RawEvent::Key { key: Key::Backspace, pressed: false });
    assert_eq!(on.game.wind_forward(u32::MAX).unwrap(), REACH);
    assert_eq!((on.game.hash(), on.game.faults()), (end, &[][..]));
    let back = Row::new(back_name, percentile_99(&mut back), median(&forth), "ms").with_note(note);
    if case.has_bar { [kept.with_must(1.25), back.with_must(3.0)] } else { [kept, back] }
}

pub fn run(suite: &mut Suite) {
    for case in &CASES {
        let names = ["rewind kept", "rewind a tick"].map(|row| format!("{row}, {}", case.name));
        if names.iter().any(|name| suite.wants(name)) {
            measure(case, &names).into_iter().for_each(|row| suite.report(row));
        }
    }
}
