//! A world with a history, against a twin that takes a full snapshot at every step.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use windback_ecs::{
    Added, ChangeTick, Changed, Entity, History, Mut, Query, Schedule, SingleMut, Snapshot,
    TaskPool, World,
};

use crate::fixture::{A, B, Dice, UPDATE, panic_of};

/// Holds a share of a counter, so that a leak or a second drop shows.
#[derive(Clone)]
struct Part<const N: usize>(usize, #[expect(dead_code, reason = "it is only counted")] Arc<()>);

struct Counter(Arc<()>);

/// Stays as it is in a rewind, and steps depend on it.
#[derive(Clone, Copy)]
struct Meter(usize);

/// Ticks that the world itself remembers, as a system that lags behind would.
#[derive(Clone, Default)]
struct Seen([ChangeTick; 2]);

/// What systems have seen change.
#[derive(Clone, Debug, Default)]
struct Tally(usize);

fn part<const N: usize>(world: &World, dice: &mut Dice) -> Part<N> {
    Part(dice.below(1000), world.singleton::<Counter>().unwrap().0.clone())
}

fn toggle<const N: usize>(world: &mut World, entity: Entity, dice: &mut Dice) {
    if dice.below(3) == 0 || world.remove::<Part<N>>(entity).is_none() {
        _ = world.insert(entity, part::<N>(world, dice));
    }
}

fn edit(world: &mut World, dice: &mut Dice) {
    let entity = world.entities().nth(dice.below(world.len() + 1)).unwrap_or_default();
    let value = dice.below(1000);
    match dice.below(100) {
        0..10 => _ = world.spawn((part::<1>(world, dice), part::<0>(world, dice))),
        10 => {
            let parts: Vec<_> = (0..dice.below(90)).map(|_| (part::<0>(world, dice),)).collect();
            world.spawn_batch(parts);
        }
        11 => {
            let doomed: Vec<_> = world.entities().step_by(1 + dice.below(4)).collect();
            doomed.into_iter().for_each(|entity| world.despawn(entity).unwrap());
        }
        12..25 => _ = world.despawn(entity),
        25..50 => {
            let toggles = [toggle::<0>, toggle::<1>, toggle::<2>, toggle::<3>, toggle::<4>];
            toggles[dice.below(toggles.len())](world, entity, dice);
        }
        50..80 => _ = world.get_mut::<Part<0>>(entity).map(|part| part.0 = value),
        80..85 => _ = world.get_mut_untracked::<Part<1>>(entity).map(|part| part.0 = value),
        85..88 => world.query::<&mut Part<0>>().for_each(|part| part.0 += 1),
        88..90 => world.query::<&mut Part<0>>().iter_mut().take(value / 8).for_each(|it| it.0 += 1),
        90..93 => world.query::<Mut<Part<2>>>().for_each(|mut part| part.untracked().0 += 1),
        93..95 => _ = world.insert_singleton(part::<2>(world, dice)),
        95 => _ = world.remove_singleton::<Part<2>>(),
        _ => world.singleton_mut::<Meter>().unwrap().0 += value,
    }
}

struct Game {
    schedule: Schedule,
    pool: TaskPool,
}

impl Game {
    fn new(threads: usize) -> Self {
        fn count(changed: Query<&Part<0>, Changed<Part<0>>>, mut tally: SingleMut<Tally>) {
            tally.0 = changed.iter().fold(tally.0, |sum, part| (sum * 31 + part.0) % 1_000_003);
        }
        fn greet(mut added: Query<&mut Part<1>, Added<Part<2>>>) {
            added.for_each(|part| part.0 += 7);
        }
        let mut schedule = Schedule::new();
        schedule.add(UPDATE, count);
        schedule.add(UPDATE, greet);
        Self { schedule, pool: TaskPool::new(threads) }
    }

    /// An input of `None` is a pause.
    fn step(&self, world: &mut World, input: Option<usize>) {
        let Some(input) = input else { return };
        world.forget_removals(world.singleton::<Seen>().unwrap().0[0]);
        let mut dice = Dice((input + world.singleton::<Meter>().unwrap().0) as u64);
        (0..dice.below(5)).for_each(|_| edit(world, &mut dice));
        self.schedule.run_stage(UPDATE, world, &self.pool).unwrap();
        let now = world.advance_tick();
        let Seen(seen) = world.singleton_mut().unwrap();
        match dice.below(10) {
            0 => *seen = [now, now],
            1..4 => seen[1] = now,
            _ => {}
        }
        (0..dice.below(3)).for_each(|_| edit(world, &mut dice));
    }
}

fn new_world(counter: &Arc<()>) -> World {
    let mut world = World::new();
    world.register_clone::<Part<0>>();
    world.register_clone::<Part<1>>();
    world.register_clone::<Part<2>>();
    world.register_clone::<Part<3>>();
    world.register_clone::<Part<4>>();
    world.register_clone::<Seen>();
    world.register_clone::<Tally>();
    world.exempt::<Counter>();
    world.exempt_from_history::<Meter>();
    world.track_removals::<Part<0>>();
    world.insert_singleton(Counter(counter.clone()));
    world.insert_singleton(Meter(0));
    world.insert_singleton(Seen::default());
    world.insert_singleton(Tally::default());
    world.spawn_batch((0..150).map(|value| (Part::<0>(value, counter.clone()),)));
    world
}

/// All that a step can find out about a world.
fn describe(world: &World) -> impl PartialEq + std::fmt::Debug + use<> {
    type Changes = [Vec<Entity>; 3];
    fn of<const N: usize>(world: &World) -> (Vec<(Entity, usize)>, [Changes; 2]) {
        let values = world.read::<(Entity, &Part<N>)>().iter().map(|(it, part)| (it, part.0));
        let changes = world.singleton::<Seen>().unwrap().0.map(|tick| {
            [
                world.read_filtered::<Entity, Changed<Part<N>>>().since(tick).iter().collect(),
                world.read_filtered::<Entity, Added<Part<N>>>().since(tick).iter().collect(),
                world.removed_since::<Part<N>>(tick).collect(),
            ]
        });
        (values.collect(), changes)
    }
    let entities: Vec<_> =
        world.entities().map(|it| (it, world.get::<Part<0>>(it).map(|it| it.0))).collect();
    let singletons = [
        world.singleton::<Part<2>>().map(|it| it.0),
        world.singleton::<Meter>().map(|it| it.0),
        world.singleton::<Tally>().map(|it| it.0),
    ];
    let parts = [of::<0>, of::<1>, of::<2>, of::<3>, of::<4>].map(|of| of(world));
    (world.len(), entities, singletons, parts)
}

/// Follows the values of one component from outside.
#[derive(Default)]
struct Mirror {
    values: BTreeMap<Entity, usize>,
    seen: ChangeTick,
}

impl Mirror {
    fn update(&mut self, world: &mut World) {
        let changed = world.read_filtered::<Entity, Changed<Part<0>>>().since(self.seen).iter();
        let removed = world.removed_since::<Part<0>>(self.seen);
        for entity in changed.chain(removed).chain(world.rewound_since::<Part<0>>(self.seen)) {
            match world.get::<Part<0>>(entity) {
                Some(part) => self.values.insert(entity, part.0),
                None => self.values.remove(&entity),
            };
        }
        self.seen = world.advance_tick();
    }
}

struct Trial<'a> {
    game: &'a Game,
    dice: Dice,
    world: World,
    history: History,
    mirror: Mirror,
    twin: World,
    /// For each step.
    past: Vec<(Option<usize>, Arc<Snapshot>)>,
}

impl Trial<'_> {
    fn forward(&mut self) {
        let input = Some(self.dice.below(1 << 20)).filter(|_| self.dice.below(12) > 0);
        if self.dice.below(15) == 0 {
            edit(&mut self.twin, &mut self.dice.clone());
            edit(&mut self.world, &mut self.dice);
            self.mirror.update(&mut self.world);
        }
        input.inspect(|_| self.history.begin_step(&self.world));
        [&mut self.world, &mut self.twin].into_iter().for_each(|it| self.game.step(it, input));
        self.history.record(&mut self.world).unwrap();
        self.past.truncate(self.history.present() as usize);
        self.past.push((input, self.twin.snapshot().unwrap().into()));
        self.check();
    }

    fn go_to(&mut self, step: u64) {
        if self.dice.below(10) == 0 {
            let meter = *self.world.singleton::<Meter>().unwrap();
            edit(&mut self.world, &mut self.dice);
            self.world.insert_singleton(meter);
        }
        let repeat = |world: &mut World, step| self.game.step(world, self.past[step as usize].0);
        self.history.go_to(&mut self.world, step, repeat).unwrap();
        let steps = self.history.steps();
        assert_eq!(self.history.present(), step.clamp(*steps.start(), *steps.end()));
        let meter = *self.twin.singleton::<Meter>().unwrap();
        self.twin.restore(&self.past[self.history.present() as usize].1);
        self.twin.insert_singleton(meter);
        self.check();
    }

    fn check(&mut self) {
        assert_eq!(describe(&self.world), describe(&self.twin), "{:?}", self.history);
        self.mirror.update(&mut self.world);
        let values = self.world.read::<(Entity, &Part<0>)>().iter().map(|(it, part)| (it, part.0));
        assert_eq!(self.mirror.values, values.collect());
    }

    fn play(&mut self) {
        let present = self.history.present();
        match self.dice.below(12) {
            0..5 => (0..self.dice.below(25)).for_each(|_| self.forward()),
            5..8 => (0..present).rev().take(self.dice.below(20)).for_each(|it| self.go_to(it)),
            8..10 => {
                let step = present + 15 - self.dice.below(45.min(present as usize + 15)) as u64;
                self.go_to(step);
            }
            10 => self.history.set_eager(self.dice.below(2) == 0),
            _ => {
                let (snapshot, twin) =
                    (self.world.snapshot().unwrap(), self.twin.snapshot().unwrap());
                let saved = (self.history.clone(), self.past.clone());
                (0..self.dice.below(12)).for_each(|_| self.forward());
                self.world.restore(&snapshot);
                self.twin.restore(&twin);
                ((self.history, self.past), self.mirror) = (saved, Mirror::default());
                self.check();
            }
        }
    }
}

#[test]
fn random_steps_rewinds_and_branches_agree_with_full_snapshots() {
    let games = [1, 2].map(Game::new);
    for seed in 0..14 {
        let counter = Arc::new(());
        let (mut world, twin) = (new_world(&counter), new_world(&counter));
        let mut history = History::new([40, 26, 5, 1, 100, 17, 30][seed % 7]);
        history.record(&mut world).unwrap();
        let (game, dice, mirror) = (&games[seed % 2], Dice(seed as u64), Mirror::default());
        let past = vec![(None, twin.snapshot().unwrap().into())];
        let mut trial = Trial { game, dice, world, history, mirror, twin, past };
        (0..40).for_each(|_| trial.play());
        drop(trial);
        assert_eq!(Arc::strong_count(&counter), 1, "seed {seed}");
    }
}

/// A thousand entities, of which a step moves the first.
fn crowd(reach: u32) -> (World, History) {
    let (mut world, mut history) = (World::new(), History::new(reach));
    world.register_clone::<A>();
    world.track_removals::<A>();
    world.spawn_batch((0..1000).map(|_| (A(0),)));
    history.record(&mut world).unwrap();
    (world, history)
}

fn nudge(world: &mut World, _: u64) {
    let first = world.entities().next().unwrap();
    world.get_mut::<A>(first).unwrap().0 += 1;
}

fn play(world: &mut World, history: &mut History, steps: u64, step: impl Fn(&mut World, u64)) {
    for _ in 0..steps {
        history.begin_step(world);
        step(world, history.present() + 1);
        history.record(world).unwrap();
    }
}

#[test]
fn a_step_back_repeats_one_step_and_touches_only_what_moved() {
    for is_eager in [false, true] {
        let (mut world, mut history) = crowd(100);
        history.set_eager(is_eager);
        play(&mut world, &mut history, 1004, nudge);
        assert_eq!(history.steps(), 904..=1004);
        for step in (904..1004).rev() {
            let (seen, mut repeats) = (world.advance_tick(), 0);
            let repeat = |world: &mut World, step| (repeats += 1, nudge(world, step)).1;
            history.go_to(&mut world, step, repeat).unwrap();
            assert!(
                repeats <= if step == 1003 && !is_eager { 9 } else { 1 },
                "{repeats} at {step}"
            );
            let touched = world.rewound_since::<A>(seen).map(|it| *world.get::<A>(it).unwrap());
            assert_eq!(touched.collect::<Vec<_>>(), [A(step as u32)]);
            assert!(history.moments() <= 11 + 9);
        }
    }
}

#[test]
fn what_cannot_be_captured_is_named_and_cuts_the_history() {
    let (mut world, mut history) = crowd(100);
    play(&mut world, &mut history, 5, nudge);
    let odd = world.spawn((B(0),));
    assert_eq!(history.go_to(&mut world, 2, nudge).unwrap_err().unregistered, [type_name::<B>()]);
    assert_eq!(history.record(&mut world).unwrap_err().unregistered, [type_name::<B>()]);
    world.despawn(odd).unwrap();
    play(&mut world, &mut history, 3, nudge);
    assert_eq!(history.steps(), 7..=9);
    history.go_to(&mut world, 0, nudge).unwrap();
    assert_eq!(world.read::<&A>().iter().next(), Some(&A(6)));
}

#[test]
fn a_repeated_step_leaves_exempt_singletons_alone() {
    struct Log(Vec<u64>);
    struct Sounds(usize);
    fn noisy(world: &mut World, step: u64) {
        nudge(world, step);
        world.singleton_mut::<Sounds>().unwrap().0 += 1;
        if step.is_multiple_of(7) {
            world.singleton_mut::<Log>().unwrap().0.push(step);
        }
    }
    let (mut world, mut history) = crowd(100);
    world.exempt::<Log>();
    world.exempt_scratch(|| Sounds(0));
    world.insert_singleton(Log(Vec::new()));
    world.insert_singleton(Sounds(0));
    play(&mut world, &mut history, 20, noisy);
    assert_eq!(history.moments(), 3);
    (0..20).rev().for_each(|step| history.go_to(&mut world, step, noisy).unwrap());
    assert_eq!(world.singleton::<Log>().unwrap().0, [7, 14]);
    assert_eq!(world.singleton::<Sounds>().unwrap().0, 20);
}

#[test]
fn a_step_that_goes_another_way_when_repeated_leaves_whole_worlds() {
    let counter = Arc::new(());
    let (mut world, mut history) = (new_world(&counter), History::new(50));
    let (game, calls) = (Game::new(1), AtomicUsize::new(0));
    let fickle = |world: &mut World, _| {
        game.step(world, Some(calls.fetch_add(1, Relaxed)));
        if world.is_repeating() {
            world.spawn((B(0),));
        }
    };
    history.record(&mut world).unwrap();
    let first = describe(&world);
    play(&mut world, &mut history, 50, fickle);
    world.insert_singleton(Meter(0));
    for step in (0..50).rev() {
        history.go_to(&mut world, step, fickle).unwrap();
        assert_eq!(world.entities().filter(|&it| world.contains(it)).count(), world.len());
    }
    assert_eq!(describe(&world), first);
    drop((world, history));
    assert_eq!(Arc::strong_count(&counter), 1);
}

#[test]
fn after_a_panic_in_a_clone_the_world_is_sound_and_can_still_go_back() {
    struct Brittle(Arc<AtomicUsize>);
    impl Clone for Brittle {
        fn clone(&self) -> Self {
            assert!(self.0.fetch_sub(1, Relaxed) != 1, "clone");
            Self(self.0.clone())
        }
    }
    let (mut world, mut history) = crowd(9);
    let fuse = Arc::new(AtomicUsize::new(usize::MAX));
    world.register_clone::<Brittle>();
    let all = world.spawn_batch((0..5).map(|value| (A(value), Brittle(fuse.clone())))).to_vec();
    history.record(&mut world).unwrap();
    all[..3].iter().for_each(|&entity| world.despawn(entity).unwrap());
    history.record(&mut world).unwrap();
    fuse.store(4, Relaxed);
    assert_eq!(panic_of(|| history.go_to(&mut world, 1, nudge)), "clone");
    assert_eq!(world.read::<(&A, &Brittle)>().count(), 2);
    history.go_to(&mut world, 1, nudge).unwrap();
    assert!(all.iter().zip(0..).all(|(&entity, value)| world.get(entity) == Some(&A(value))));
}
