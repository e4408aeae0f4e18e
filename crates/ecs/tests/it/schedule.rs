use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use windback_ecs::{
    Changed, Commands, Entity, Failure, Mut, Or, Query, Schedule, Single, SingleMut, Spawner,
    Stage, StageError, TaskPool, With, Without, World,
};

use crate::fixture::{A, B, Tag, UPDATE, panic_of, run};

fn say<const LETTER: char>(mut log: SingleMut<String>) {
    log.push(LETTER);
}

fn log_of(schedule: &Schedule) -> (String, Result<(), StageError>) {
    let mut world = World::new();
    world.insert_singleton(String::new());
    let result = schedule.run_stage(UPDATE, &mut world, &TaskPool::new(2));
    (world.remove_singleton().unwrap(), result)
}

#[test]
fn systems_run_as_added_unless_ordered_and_can_be_removed() {
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, say::<'a'>);
    schedule.add(UPDATE, say::<'b'>).after(say::<'x'>);
    schedule.add(Stage::new("other"), say::<'x'>);
    schedule.add(UPDATE, say::<'c'>);
    assert_eq!(log_of(&schedule).0, "abc");

    schedule.add(UPDATE, say::<'d'>).after(say::<'a'>).before(say::<'b'>);
    schedule.add(UPDATE, say::<'c'>);
    assert_eq!(log_of(&schedule).0, "adbcc");

    assert!(schedule.remove(say::<'c'>) && !schedule.remove(say::<'c'>));
    assert!(schedule.contains(say::<'x'>) && !schedule.contains(say::<'c'>));
    assert_eq!(log_of(&schedule).0, "adb");
    assert_eq!(log_of(&Schedule::new()).0, "");
}

#[test]
fn a_cycle_is_an_error_that_names_just_its_systems() {
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, say::<'x'>).after(say::<'a'>);
    schedule.add(UPDATE, say::<'a'>).before(say::<'b'>);
    schedule.add(UPDATE, say::<'b'>);
    schedule.add(UPDATE, say::<'c'>).after(say::<'b'>).before(say::<'a'>);
    let (log, result) = log_of(&schedule);
    let message = result.unwrap_err().to_string().replace("it::schedule::", "");
    assert!(message.ends_with("cycle: say<'a'> -> say<'b'> -> say<'c'> -> say<'a'>"), "{message}");
    assert_eq!(log, "");

    schedule.remove(say::<'c'>);
    assert_eq!(log_of(&schedule).0, "axb");
}

#[test]
fn failures_come_back_with_their_systems_names_and_the_rest_run() {
    fn parses() -> Result<(), std::num::ParseIntError> {
        "x".parse::<u8>().map(drop)
    }
    fn needs(_: Single<A>) {}
    fn refuses(_: &mut World) -> Result<(), &'static str> {
        Err("no")
    }

    let mut schedule = Schedule::new();
    schedule.add(UPDATE, parses);
    schedule.add(UPDATE, needs);
    schedule.add(UPDATE, refuses);
    schedule.add(UPDATE, |a: Option<Single<A>>, log: Option<SingleMut<String>>| {
        log.unwrap().push(if a.is_none() { 'a' } else { '?' });
    });
    let (log, result) = log_of(&schedule);
    let error = result.unwrap_err();
    assert_eq!(log, "a");
    let names: Vec<_> =
        error.errors.iter().map(|error| error.system.rsplit(':').next().unwrap()).collect();
    assert_eq!(names, ["parses", "needs", "refuses"]);
    assert!(
        matches!(&error.errors[0].failure, Failure::Returned(error) if error.is::<std::num::ParseIntError>())
    );
    assert!(matches!(error.errors[1].failure, Failure::MissingSingleton("it::fixture::A")));
    let message = error.to_string();
    assert!(
        message.starts_with("stage update, system it::") && message.ends_with("::refuses: no"),
        "{message}"
    );
}

#[test]
fn a_system_that_aliases_a_write_never_runs() {
    let mut schedule = Schedule::new();
    schedule.add(UPDATE, |_: Query<(&mut A, &A)>| -> () { unreachable!() });
    schedule
        .add(UPDATE, |_: Query<&mut A, With<B>>, _: Query<&A, With<Tag>>| -> () { unreachable!() });
    schedule.add(UPDATE, |_: Query<(&mut A, Option<&B>)>, _: Query<&A, Without<B>>| -> () {
        unreachable!()
    });
    schedule.add(UPDATE, |_: &World, _: Query<&mut A>| -> () { unreachable!() });
    schedule.add(UPDATE, |_: SingleMut<String>, _: &World| -> () { unreachable!() });
    schedule
        .add(UPDATE, |_: SingleMut<String>, _: Option<Single<String>>| -> () { unreachable!() });
    schedule.add(UPDATE, |_: Commands, _: Spawner| -> () { unreachable!() });
    let errors = log_of(&schedule).1.unwrap_err().errors;
    assert_eq!(
        errors.iter().filter(|error| matches!(error.failure, Failure::Aliased(_))).count(),
        7
    );
}

#[test]
fn queries_that_filters_keep_apart_share_a_system() {
    fn follow(
        leader: Query<(&A, &Tag)>,
        mut rest: Query<&mut A, Without<Tag>>,
        _: Query<(), Changed<A>>,
    ) {
        let (goal, _) = leader.iter().next().unwrap();
        rest.for_each(|value| *value = *goal);
    }

    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.spawn((A(7), Tag));
    let follower = world.spawn((A(0),));
    schedule.add(UPDATE, follow);
    run(&schedule, &mut world);
    assert_eq!(world.get(follower), Some(&A(7)));
}

#[test]
fn commands_apply_before_an_ordered_or_exclusive_system_and_at_the_end() {
    fn spawn<const N: u32>(mut commands: Commands) {
        commands.spawn((A(N),));
    }
    fn count<const N: u32>(query: Query<&A>, mut counts: SingleMut<Vec<usize>>) {
        counts.push(query.count());
    }

    let mut schedule = Schedule::new();
    schedule.add(UPDATE, spawn::<1>);
    schedule.add(UPDATE, count::<1>);
    schedule.add(UPDATE, count::<2>).after(spawn::<1>);
    schedule.add(UPDATE, spawn::<2>);
    schedule.add(UPDATE, |world: &mut World| assert_eq!(world.len(), 2));
    schedule.add(UPDATE, spawn::<3>);
    schedule.add(UPDATE, spawn::<4>).before(spawn::<3>);
    let mut world = World::new();
    world.insert_singleton(Vec::<usize>::new());
    run(&schedule, &mut world);
    assert_eq!(world.singleton::<Vec<usize>>().unwrap(), &[0, 1]);
    assert!(world.read::<&A>().iter().map(|value| value.0).eq([1, 2, 4, 3]));
}

#[test]
fn a_spawner_knows_its_ids_whatever_other_commands_do() {
    fn link<const N: u32>(mut spawner: Spawner) {
        let target = spawner.spawn((A(N),));
        spawner.spawn((B(N), target));
    }

    let mut schedule = Schedule::new();
    schedule.add(UPDATE, |mut commands: Commands| commands.spawn((Tag,)));
    schedule.add(UPDATE, link::<1>);
    schedule.add(UPDATE, link::<2>);
    let mut world = World::new();
    let vacated = world.spawn_batch([(), (), ()]).to_vec();
    vacated.iter().for_each(|&entity| world.despawn(entity).unwrap());
    schedule.run_stage(UPDATE, &mut world, &TaskPool::new(3)).unwrap();

    let links = world
        .read::<(&B, &Entity)>()
        .iter()
        .map(|(b, &target)| (b.0, world.get::<A>(target).unwrap().0));
    assert!(links.eq([(1, 1), (2, 2)]));
    assert_eq!(world.len(), 5);
}

/// Returns only once two threads are in it, so it passes only if its callers overlap.
fn meet(arrivals: &AtomicUsize) {
    let (goal, start) = ((arrivals.fetch_add(1, SeqCst) | 1) + 1, Instant::now());
    while arrivals.load(SeqCst) < goal {
        assert!(start.elapsed() < Duration::from_secs(60), "the other system never came");
        std::thread::yield_now();
    }
}

#[test]
fn systems_that_do_not_conflict_overlap_also_after_one_that_ran_alone() {
    fn tagged<const N: u32>(
        _: Query<&mut A, With<Tag>>,
        _: Commands,
        arrivals: Single<AtomicUsize>,
    ) {
        meet(&arrivals);
    }
    fn untagged<const N: u32>(
        _: Query<&mut A, Without<Tag>>,
        _: Commands,
        arrivals: Single<AtomicUsize>,
    ) {
        meet(&arrivals);
    }

    let mut schedule = Schedule::new();
    schedule.add(UPDATE, tagged::<0>);
    schedule.add(UPDATE, untagged::<0>);
    schedule.add(UPDATE, |_: Query<&A>| std::thread::sleep(Duration::from_millis(2)));
    schedule.add(UPDATE, tagged::<1>);
    schedule.add(UPDATE, untagged::<1>);
    let (mut world, pool) = (World::new(), TaskPool::new(2));
    world.insert_singleton(AtomicUsize::new(0));
    (0..10).for_each(|_| schedule.run_stage(UPDATE, &mut world, &pool).unwrap());
    assert_eq!(world.singleton::<AtomicUsize>().unwrap().load(SeqCst), 40);
}

#[test]
fn a_panic_in_a_system_reaches_the_caller_from_any_thread() {
    fn fails<const FAILS: bool>(arrivals: Single<AtomicUsize>) {
        meet(&arrivals);
        assert!(!FAILS, "midway");
    }

    let (mut first, mut second) = (Schedule::new(), Schedule::new());
    first.add(UPDATE, fails::<true>);
    first.add(UPDATE, fails::<false>);
    second.add(UPDATE, fails::<false>);
    second.add(UPDATE, fails::<true>);
    let (mut world, pool) = (World::new(), TaskPool::new(2));
    world.insert_singleton(AtomicUsize::new(0));
    for schedule in [first, second] {
        assert_eq!(panic_of(|| schedule.run_stage(UPDATE, &mut world, &pool)), "midway");
    }
}

#[test]
fn systems_that_conflict_or_are_ordered_never_overlap() {
    // The first dawdles, so that a second thread would start the other if it were allowed to.
    macro_rules! check {
        ($first:ty, $second:ty $(, $order:ident)?) => {{
            fn first(_: $first, ended: Single<AtomicUsize>) {
                std::thread::sleep(Duration::from_millis(30));
                ended.fetch_add(1, SeqCst);
            }
            fn second(_: $second, ended: Single<AtomicUsize>) {
                assert_eq!(ended.load(SeqCst), 1, "{}", stringify!($first, $second));
            }

            let (mut world, mut schedule) = (World::new(), Schedule::new());
            world.insert_singleton(AtomicUsize::new(0));
            world.insert_singleton(A(0));
            schedule.add(UPDATE, first);
            schedule.add(UPDATE, second)$(.$order(first))?;
            schedule.add(UPDATE, || ());
            schedule.run_stage(UPDATE, &mut world, &TaskPool::new(3)).unwrap();
        }};
    }

    check!(Query<&mut A>, Query<Option<&A>>);
    check!(Query<&A, With<B>>, Query<Mut<A>, With<Tag>>);
    check!(Query<&mut A>, Query<(), Changed<A>>);
    type Either = Or<(With<B>, With<Tag>)>;
    check!(Query<&mut A, Either>, Query<&mut A, Without<B>>);
    check!(Query<&mut A>, &World);
    check!(&World, SingleMut<A>);
    check!(Single<A>, Option<SingleMut<A>>);
    check!(Spawner, Spawner);
    check!((), (), after);
}
