//! Signals with no connection, and timers.

use windback_ecs::{Entity, World};
use windback_scene::{Aspects, Timer, Timers, Transforms, Tree};

use crate::fixture::{ALARM, BELL, faults, ids, load, logged, project, types};

fn village() -> World {
    load(
        r#"nodes: [(id: "a", aspects: {"Probe": ()}), (id: "b", aspects: {"Probe": ()}),
        (id: "asleep", active: false, aspects: {"Probe": ()}), (id: "deaf")]"#,
    )
}

/// The ticks, from one, in which something was heard, and what.
fn run(world: &mut World, ticks: u32) -> Vec<(u32, String)> {
    let step = |tick| {
        world.begin_step();
        world.settle();
        Some((tick, logged(world))).filter(|(_, heard)| !heard.is_empty())
    };
    (1..=ticks).filter_map(step).collect()
}

fn ticks(world: &mut World, ticks: u32) -> Vec<u32> {
    run(world, ticks).into_iter().map(|(tick, _)| tick).collect()
}

#[test]
fn a_broadcast_reaches_each_active_listener_and_an_addressed_signal_one_in_the_order_sent() {
    let mut world = village();
    let [a, b, deaf] = ids(&world, ["a", "b", "deaf"]);
    world.tell(a, b, ALARM, 0).unwrap();
    world.tell(a, deaf, ALARM, 0).unwrap();
    world.broadcast(deaf, ALARM, 0).unwrap();
    assert_eq!(logged(&mut world), "");
    world.settle();
    assert_eq!(logged(&mut world), "/b alarmed by /a, /a alarmed by /deaf, /b alarmed by /deaf");
}

#[test]
fn a_queued_signal_is_in_the_hash_and_in_snapshots() {
    let mut world = village();
    let ([a, b], quiet) = (ids(&world, ["a", "b"]), types().hash(&world));
    world.tell(a, b, ALARM, 0).unwrap();
    assert_ne!(types().hash(&world), quiet);
    let snapshot = world.snapshot().unwrap();
    world.settle();
    world.restore(&snapshot);
    world.settle();
    assert_eq!(logged(&mut world), "/b alarmed by /a");
}

#[test]
fn broadcasts_that_set_each_other_off_are_cut_off() {
    let mut world = load(r#"nodes: [(id: "a", aspects: {"Probe": ()})]"#);
    world.broadcast(Entity::NONE, ALARM, u32::MAX).unwrap();
    world.settle();
    assert!(matches!(&faults(&mut world)[..], [only] if only.starts_with("the signal \"alarm\"")));
}

#[test]
fn timers_from_code_fire_exactly_on_their_tick() {
    let mut world = village();
    let [a, b] = ids(&world, ["a", "b"]);
    world.start_timer(a, BELL, Timer::once(4)).unwrap();
    world.start_timer(b, BELL, Timer::every(3)).unwrap();
    let rang = [(3, "/b"), (4, "/a"), (6, "/b"), (9, "/b")];
    assert_eq!(run(&mut world, 10), rang.map(|(tick, node)| (tick, format!("{node} rang"))));
    assert_eq!(world.get::<Timers>(a).unwrap().get("bell"), None);
    assert_eq!(world.get_mut::<Timers>(b).unwrap().stop("bell").unwrap().remaining(), 2);
    assert_eq!(run(&mut world, 10), []);
}

#[test]
fn a_timer_in_a_file_fires_along_connections_and_stands_still_while_inactive_or_paused() {
    let mut world = load(
        r#"nodes: [(id: "clock", components: {"Timers": {"noon": (ticks: 5, repeat: true)}}),
            (id: "a", aspects: {"Probe": ()})],
        connections: [(from: "clock", signal: "noon", to: "a", handler: "Probe.bell")]"#,
    );
    let [clock] = ids(&world, ["clock"]);
    assert_eq!(ticks(&mut world, 12), [5, 10]);
    world.set_active(clock, false).unwrap();
    assert_eq!(ticks(&mut world, 7), [0_u32; 0]);
    world.set_active(clock, true).unwrap();
    for (paused, expected) in [(true, vec![]), (false, vec![3, 8])] {
        world.get_mut::<Timers>(clock).unwrap().get_mut("noon").unwrap().paused = paused;
        assert_eq!(ticks(&mut world, 8), expected);
    }
}

#[test]
fn a_timer_is_in_the_hash_and_winds_back() {
    let mut world = village();
    world.start_timer(ids(&world, ["a"])[0], BELL, Timer::once(5)).unwrap();
    let (snapshot, hash) = (world.snapshot().unwrap(), types().hash(&world));
    run(&mut world, 1);
    assert_ne!(types().hash(&world), hash);
    assert_eq!(ticks(&mut world, 9), [4]);
    world.restore(&snapshot);
    assert_eq!(ticks(&mut world, 9), [5]);
}

#[test]
fn a_timer_that_could_not_fire_as_written_is_refused() {
    let error = project(&[(
        "a",
        r#"nodes: [
(id: "a", components: {"Timers": {"noon": (ticks: 1)}}, aspects: {"Probe": ()}),
(id: "b", components: {"Timers": {"now": (ticks: 0)}}),
(id: "c", presentation: true, components: {"Timers": {}}),
], connections: [
(from: "a", signal: "nono", to: "a", handler: "Probe.bell"),
(from: "a", signal: "noon", to: "a", handler: "Probe.hear"),
]"#,
    )]);
    let expected = [
        "a:3:50: ticks must be at least 1, not 0",
        r#"a:4:44: Timers of "c": a timer counts ticks, and a presentation node has none"#,
        r#"a:6:21: "nono" is not a signal of "a"; did you mean "noon"?"#,
        r#"a:7:47: the handler "hear" takes u32, but "a timer" carries ()"#,
    ];
    assert_eq!(error.unwrap_err().lines().collect::<Vec<_>>(), expected);
}
