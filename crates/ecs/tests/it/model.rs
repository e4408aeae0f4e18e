//! Seeded random edits, checked against a twin that keeps a plain map of everything.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use windback_ecs::{
    Added, ChangeTick, Changed, Entity, Filter, Mut, Or, Snapshot, TaskPool, With, Without, World,
};

use crate::fixture::Dice;

/// Holds a share of a counter, so that a leak or a second drop shows.
#[derive(Clone)]
struct Part<const N: usize>(usize, #[expect(dead_code, reason = "it is only counted")] Arc<()>);

const PARTS: usize = 4;
const EXEMPT: usize = 3;

#[derive(Clone, Copy)]
struct Held {
    value: usize,
    added: ChangeTick,
    changed: ChangeTick,
}

type Row = [Option<Held>; PARTS];

#[derive(Clone, Default)]
struct Twin {
    rows: BTreeMap<Entity, Row>,
    dead: BTreeSet<Entity>,
    removals: Vec<(usize, Entity, ChangeTick)>,
    ticks: Vec<ChangeTick>,
}

struct Trial {
    world: World,
    twin: Twin,
    dice: Dice,
    counter: Arc<()>,
    saved: Option<(Snapshot, Twin)>,
}

/// Calls a method with a random part as its constant.
macro_rules! with_any_part {
    ($trial:ident.$method:ident()) => {
        [Self::$method::<0>, Self::$method::<1>, Self::$method::<2>, Self::$method::<3>]
            [$trial.dice.below(PARTS)]($trial)
    };
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut world = World::new();
        world.register_clone::<Part<0>>();
        world.register_clone::<Part<1>>();
        world.register_clone::<Part<2>>();
        world.exempt::<Part<EXEMPT>>();
        world.track_removals::<Part<0>>();
        let twin = Twin { ticks: vec![ChangeTick::ZERO], ..Twin::default() };
        Self { world, twin, dice: Dice(seed), counter: Arc::new(()), saved: None }
    }

    fn part<const N: usize>(&mut self) -> Part<N> {
        Part(self.dice.below(1000), self.counter.clone())
    }

    /// Mostly a living entity, sometimes a dead one.
    fn pick(&mut self) -> Entity {
        let living = self.twin.rows.keys().nth(self.dice.below(self.twin.rows.len() + 1));
        let dead = self.twin.dead.last().filter(|_| self.dice.below(20) == 0);
        dead.or(living).copied().unwrap_or(Entity::NONE)
    }

    fn note_spawn(&mut self, entity: Entity) {
        assert!(!self.twin.dead.contains(&entity), "{entity} was given out twice");
        assert!(self.twin.rows.insert(entity, Row::default()).is_none());
    }

    fn note_write(&mut self, entity: Entity, part: usize, value: usize) -> bool {
        let now = self.world.change_tick();
        let Some(row) = self.twin.rows.get_mut(&entity) else { return false };
        row[part] =
            Some(Held { value, added: row[part].map_or(now, |held| held.added), changed: now });
        true
    }

    fn step(&mut self, pool: &TaskPool) {
        match self.dice.below(100) {
            0..8 => self.spawn(),
            8 => self.spawn_batch(),
            9..30 => self.despawn(),
            30..45 => with_any_part!(self.insert()),
            45..50 => self.insert_bundle(),
            50..65 => with_any_part!(self.remove()),
            65..75 => with_any_part!(self.write_one()),
            75..82 => self.write_many(pool),
            82..97 => self.twin.ticks.push(self.world.advance_tick()),
            97 => self.forget_removals(),
            98 => self.saved = Some((self.world.snapshot().unwrap(), self.twin.clone())),
            _ => self.restore(),
        }
    }

    fn spawn(&mut self) {
        let parts = (self.part::<1>(), self.part::<0>());
        let entity = self.world.spawn(parts.clone());
        self.note_spawn(entity);
        self.note_write(entity, 1, parts.0.0);
        self.note_write(entity, 0, parts.1.0);
    }

    fn spawn_batch(&mut self) {
        let parts: Vec<_> = (0..self.dice.below(150)).map(|_| (self.part::<0>(),)).collect();
        // The filter hides the length, so that the table grows on the way.
        let entities = self.world.spawn_batch(parts.iter().filter(|_| true).cloned()).to_vec();
        assert_eq!(entities.len(), parts.len());
        for (entity, (part,)) in entities.into_iter().zip(parts) {
            self.note_spawn(entity);
            self.note_write(entity, 0, part.0);
        }
    }

    fn despawn(&mut self) {
        let entity = self.pick();
        let row = self.twin.rows.remove(&entity);
        assert_eq!(self.world.despawn(entity).is_ok(), row.is_some());
        self.twin.dead.insert(entity);
        let lost = (0..PARTS).filter(|&part| row.is_some_and(|row| row[part].is_some()));
        self.twin.removals.extend(lost.map(|part| (part, entity, self.world.change_tick())));
    }

    fn insert<const N: usize>(&mut self) {
        let (entity, part) = (self.pick(), self.part::<N>());
        assert_eq!(self.note_write(entity, N, part.0), self.world.insert(entity, part).is_ok());
    }

    fn insert_bundle(&mut self) {
        let (entity, parts) = (self.pick(), (self.part::<2>(), self.part::<0>()));
        self.note_write(entity, 2, parts.0.0);
        assert_eq!(
            self.note_write(entity, 0, parts.1.0),
            self.world.insert_bundle(entity, parts).is_ok()
        );
    }

    fn remove<const N: usize>(&mut self) {
        let entity = self.pick();
        let held = self.twin.rows.get_mut(&entity).and_then(|row| row[N].take());
        assert_eq!(
            self.world.remove::<Part<N>>(entity).map(|part| part.0),
            held.map(|held| held.value)
        );
        self.twin.removals.extend(held.map(|_| (N, entity, self.world.change_tick())));
    }

    fn write_one<const N: usize>(&mut self) {
        let (entity, value) = (self.pick(), self.dice.below(1000));
        let written = match value % 2 {
            0 => self.world.get_mut::<Part<N>>(entity).map(|part| part.0 = value),
            _ => self.world.query::<&mut Part<N>>().get_mut(entity).map(|part| part.0 = value),
        };
        assert_eq!(
            written.is_some(),
            self.twin.rows.get(&entity).is_some_and(|row| row[N].is_some())
        );
        if written.is_some() {
            self.note_write(entity, N, value);
        }
    }

    /// Writes part 0 of some entities through a query, in one of the ways that a query offers.
    fn write_many(&mut self, pool: &TaskPool) {
        type Whole<'a> = (Entity, &'a mut Part<0>);
        let (value, limit, since) = (self.dice.below(1000), self.dice.below(200), self.any_tick());
        let mut written = Vec::new();
        let mut write = |(entity, part): Whole| {
            part.0 = value;
            written.push(entity);
        };
        match self.dice.below(7) {
            0 => self.world.query::<Whole>().for_each(write),
            1 => self.world.query::<Whole>().iter_mut().take(limit).for_each(write),
            2 => {
                self.world.query_filtered::<Whole, Changed<Part<0>>>().since(since).for_each(write)
            }
            3 => {
                for item in self.world.query_filtered::<Whole, Added<Part<0>>>().since(since) {
                    write(item);
                }
            }
            4 => {
                for (entities, parts) in
                    self.world.query_filtered::<Whole, Without<Part<1>>>().slices_mut()
                {
                    entities.iter().copied().zip(parts).for_each(&mut write);
                }
            }
            5 => {
                let chosen =
                    self.world.query::<(Entity, Mut<Part<0>>)>().into_iter().step_by(limit + 1);
                chosen.for_each(|(entity, part)| write((entity, part.into_mut())));
            }
            _ => {
                let mut query = self.world.query_filtered::<Whole, With<Part<2>>>();
                query.par_for_each(pool, |(_, part)| part.0 = value);
                written.extend(query.iter().map(|(entity, _)| entity));
            }
        }
        written.into_iter().for_each(|entity| assert!(self.note_write(entity, 0, value)));
    }

    fn forget_removals(&mut self) {
        let tick = self.any_tick();
        self.world.forget_removals(tick);
        self.twin.removals.retain(|&(_, _, when)| when > tick);
    }

    fn restore(&mut self) {
        let Some((snapshot, saved)) = &self.saved else { return };
        self.world.restore(snapshot);
        let (now, present) =
            (self.world.change_tick(), std::mem::replace(&mut self.twin, saved.clone()));
        for (entity, row) in &mut self.twin.rows {
            let kept = present.rows.get(entity).and_then(|row| row[EXEMPT]);
            row[EXEMPT] = kept.map(|held| Held {
                added: held.added.min(now),
                changed: held.changed.min(now),
                ..held
            });
        }
    }

    /// Mostly a recent tick.
    fn any_tick(&mut self) -> ChangeTick {
        let reach = [4, usize::MAX][self.dice.below(2)].min(self.twin.ticks.len());
        self.twin.ticks[self.twin.ticks.len() - 1 - self.dice.below(reach)]
    }

    fn check(&mut self) {
        let since = self.any_tick();
        let (world, twin) = (&self.world, &self.twin);
        assert_eq!(world.len(), twin.rows.len());
        assert!(twin.dead.iter().all(|&entity| !world.contains(entity)));
        let removals = twin.removals.iter().filter(|&&(part, _, when)| part == 0 && when > since);
        assert!(world.removed_since::<Part<0>>(since).eq(removals.map(|&(_, entity, _)| entity)));

        self.check_part::<0>(since);
        self.check_part::<1>(since);
        self.check_part::<2>(since);
        self.check_part::<3>(since);
        self.check_filter::<()>(since, |_| true);
        self.check_filter::<(With<Part<0>>, Without<Part<1>>)>(since, |row| {
            row[0].is_some() && row[1].is_none()
        });
        type Mixed = Or<(Without<Part<0>>, (Changed<Part<0>>, With<Part<2>>), Added<Part<1>>)>;
        self.check_filter::<Mixed>(since, |row| {
            row[0].is_none_or(|held| held.changed > since && row[2].is_some())
                || row[1].is_some_and(|held| held.added > since)
        });
    }

    fn check_part<const N: usize>(&self, since: ChangeTick) {
        for (entity, part) in self.world.read::<(Entity, Option<&Part<N>>)>() {
            let held = self.twin.rows[&entity][N];
            assert_eq!(part.map(|part| part.0), held.map(|held| held.value));
            assert_eq!(
                self.world.get::<Part<N>>(entity).map(|part| part.0),
                held.map(|held| held.value)
            );
            assert_eq!(
                self.world.changed_since::<Part<N>>(entity, since),
                held.is_some_and(|held| held.changed > since)
            );
        }
        self.check_filter::<Changed<Part<N>>>(since, |row| {
            row[N].is_some_and(|held| held.changed > since)
        });
        self.check_filter::<Added<Part<N>>>(since, |row| {
            row[N].is_some_and(|held| held.added > since)
        });
    }

    fn check_filter<F: Filter>(&self, since: ChangeTick, passes: impl Fn(&Row) -> bool) {
        let query = self.world.read_filtered::<Entity, F>().since(since);
        let expected: Vec<Entity> =
            self.world.entities().filter(|entity| passes(&self.twin.rows[entity])).collect();
        assert_eq!(query.iter().collect::<Vec<_>>(), expected, "{}", std::any::type_name::<F>());
        assert!(query.slices().flatten().eq(&expected));
        assert!(
            self.world
                .entities()
                .filter(|&entity| query.contains(entity))
                .eq(expected.iter().copied())
        );
        assert_eq!(query.count(), expected.len());
    }
}

#[test]
fn random_edits_agree_with_a_plain_map() {
    let pool = TaskPool::new(2);
    for seed in 0..24 {
        let mut trial = Trial::new(seed);
        for _ in 0..200 {
            (0..6).for_each(|_| trial.step(&pool));
            trial.check();
        }
        trial.saved = None;
        let held = trial.twin.rows.values().flatten().flatten().count();
        assert_eq!(Arc::strong_count(&trial.counter), 1 + held, "seed {seed}");
        drop(trial.world);
        assert_eq!(Arc::strong_count(&trial.counter), 1, "seed {seed}");
    }
}
