use windback_ecs::{
    Added, ChangeTick, Changed, Entity, Mut, Query, Schedule, SingleMut, Stage, TaskPool, World,
};

use crate::fixture::{A, B, Tag, UPDATE, matching, run};

fn changed(world: &World, since: ChangeTick) -> Vec<Entity> {
    world.read_filtered::<Entity, Changed<A>>().since(since).iter().collect()
}

/// A world of 200 entities whose spawning has been seen.
fn settled() -> (World, Vec<Entity>, ChangeTick) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..200).map(|value| (A(value),))).to_vec();
    let seen = world.advance_tick();
    (world, entities, seen)
}

#[test]
fn reads_and_untracked_writes_change_nothing() {
    let (mut world, entities, seen) = settled();
    assert_eq!(world.query::<&mut A>().iter().count(), 200);
    world.get_mut_untracked::<A>(entities[0]).unwrap().0 = 7;
    world.query::<Mut<A>>().for_each(|mut value| value.untracked().0 += 1);
    world.insert(entities[1], B(0)).unwrap();
    assert_eq!(changed(&world, seen), []);
    assert_eq!(matching::<Changed<A>>(&world).len(), 200, "with no tick given, all has changed");
}

#[test]
fn a_loop_that_stops_early_marks_only_what_it_visited() {
    let (mut world, entities, seen) = settled();
    assert!(world.query::<&mut A>().iter_mut().any(|value| value.0 == 69));
    assert_eq!(changed(&world, seen), entities[..70]);
}

#[test]
fn mut_marks_only_on_a_write_even_from_several_threads() {
    let (mut world, entities, seen) = settled();
    world.query::<Mut<A>>().par_for_each(&TaskPool::new(3), |mut value| {
        value.set_if_different(A(if value.0 % 90 == 0 { 1000 } else { value.0 }));
    });
    assert_eq!(changed(&world, seen), [entities[0], entities[90], entities[180]]);
}

#[test]
fn a_row_that_joins_a_written_archetype_keeps_its_own_age() {
    let (mut world, entities, seen) = settled();
    let written = world.spawn((A(0), Tag));
    world.query::<(&mut A, &Tag)>().for_each(|(value, _)| value.0 += 1);
    world.insert(entities[5], Tag).unwrap();
    assert_eq!(changed(&world, seen), [written]);
}

#[test]
fn replacing_a_component_changes_it_without_adding_it() {
    let (mut world, entities, seen) = settled();
    world.insert_bundle(entities[3], (A(0), B(0))).unwrap();
    assert!(
        world.changed_since::<A>(entities[3], seen) && !world.added_since::<A>(entities[3], seen)
    );
    assert!(world.added_since::<B>(entities[3], seen));
}

#[test]
fn removals_and_despawns_are_logged_until_forgotten() {
    let (mut world, entities, seen) = settled();
    world.track_removals::<A>();
    world.remove::<A>(entities[4]);
    let between = world.advance_tick();
    world.despawn(entities[4]).unwrap();
    world.despawn(entities[2]).unwrap();
    assert!(world.removed_since::<A>(seen).eq([entities[4], entities[2]]));
    assert!(world.removed_since::<A>(between).eq([entities[2]]));

    world.forget_removals(between);
    assert!(world.removed_since::<A>(ChangeTick::ZERO).eq([entities[2]]));
}

#[derive(Default, PartialEq, Debug)]
struct Seen(Vec<usize>);

fn count_changed(query: Query<(), Changed<A>>, mut seen: SingleMut<Seen>) {
    seen.0.push(query.count());
}

fn seen(world: &World) -> &[usize] {
    &world.singleton::<Seen>().unwrap().0
}

#[test]
fn a_system_sees_each_change_once_whoever_made_it_but_not_its_own() {
    fn write_changed(mut query: Query<&mut A, Changed<A>>, mut seen: SingleMut<Seen>) {
        seen.0.push(query.count());
        query.for_each(|value| value.0 += 1);
    }

    let (mut world, entities, _) = settled();
    world.insert_singleton(Seen::default());
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, count_changed);
    schedule.add(UPDATE, write_changed);
    (0..3).for_each(|_| run(&schedule, &mut world));
    world.get_mut::<A>(entities[9]);
    run(&schedule, &mut world);
    assert_eq!(seen(&world), [200, 200, 200, 0, 0, 0, 1, 1]);
}

#[test]
fn an_exclusive_system_queries_since_its_own_last_run() {
    let (mut world, ..) = settled();
    world.insert_singleton(Seen::default());
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, |world: &mut World| {
        let added = world.query_filtered::<(), Added<A>>().count();
        world.singleton_mut::<Seen>().unwrap().0.push(added);
    });
    run(&schedule, &mut world);
    world.spawn((A(0),));
    (0..2).for_each(|_| run(&schedule, &mut world));
    assert_eq!(seen(&world), [200, 1, 0]);
    assert_eq!(matching::<Added<A>>(&world).len(), 201);
}

#[test]
fn last_runs_are_kept_apart_by_world_and_by_stage() {
    const LATE: Stage = Stage::new("late");
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, count_changed);
    schedule.add(LATE, count_changed);
    for (mut world, ..) in [settled(), settled()] {
        world.insert_singleton(Seen::default());
        for stage in [UPDATE, UPDATE, LATE, LATE] {
            schedule.run_stage(stage, &mut world, &TaskPool::inline()).unwrap();
        }
        assert_eq!(seen(&world), [200, 0, 200, 0]);
    }
}

#[test]
fn a_system_that_could_not_run_misses_no_change() {
    let (mut world, ..) = settled();
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, count_changed);
    assert!(schedule.run_stage(UPDATE, &mut world, &TaskPool::inline()).is_err());
    world.insert_singleton(Seen::default());
    run(&schedule, &mut world);
    assert_eq!(seen(&world), [200]);
}
