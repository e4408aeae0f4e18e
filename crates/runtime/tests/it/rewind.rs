//! A game that is wound back, against the hashes that it had on the way forwards.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use windback_ecs::{Changed, Entity, Query, Single, SingleMut, With, World};
use windback_input::{Actions, Key};
use windback_math::{Rng, Transform, Vec3};
use windback_reflect::Reflect;
use windback_runtime::{
    App, Flow, Game, GameContext, LoadedFile, Result, Rewind, RewindPlugin, Time, stage,
};
use windback_scene::{Anchor, Aspect, Aspects, Context, Node, Transforms, Tree};

use crate::fixture::{SCENE, Walker, app, frame, key, position};

#[derive(Reflect, Clone, Default)]
struct Fuse {
    ticks: u32,
}

impl Aspect for Fuse {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        self.ticks += 1;
        if cx.rng()?.chance(0.02) {
            cx.destroy()?;
        }
        Ok(())
    }
}

#[derive(Reflect, Clone, Default)]
struct Mark(u32);

/// Spawns, destroys, reparents, moves and edits at random, the more so while the player walks.
fn meddle(world: &mut World) {
    let walks = world.singleton::<Actions>().unwrap().get("walk").held();
    world.with_singleton(|world, rng: &mut Rng| {
        for _ in 0..rng.below(if walks { 6 } else { 3 }) {
            let nodes = world.read::<(Entity, &Node)>().iter().filter(|it| it.1.id().is_none());
            let nodes: Vec<_> = nodes.map(|(entity, _)| entity).collect();
            let place = Transform::from_translation(rng.direction());
            let (Some(&it), Some(&other), 3..) =
                (rng.pick(&nodes), rng.pick(&nodes), rng.below(10))
            else {
                world.spawn_node("thing", (place,)).unwrap();
                continue;
            };
            match rng.below(8) {
                0 | 1 => _ = world.insert(it, place),
                2 => _ = world.insert(it, Mark(0)),
                3 => _ = world.remove::<Mark>(it),
                4 => _ = world.add_aspect(it, Fuse::default()),
                5 => _ = world.set_active(it, rng.chance(0.6)),
                6 => _ = world.set_parent(it, Some(other)),
                _ => _ = world.destroy(it),
            }
        }
    });
}

fn count_moves(mut moved: Query<&mut Mark, Changed<Transform>>) {
    moved.for_each(|mark| mark.0 += 1);
}

fn busy_app() -> App {
    let mut app = app();
    app.plugin(RewindPlugin::default())
        .aspect::<Fuse>()
        .component::<Mark>()
        .system(stage::FIXED_UPDATE, meddle)
        .system(stage::LATE_FIXED_UPDATE, count_moves);
    app
}

fn steps(game: &mut Game, count: usize) {
    (0..count).for_each(|_| game.step().unwrap());
}

fn time(world: &World) -> u64 {
    world.singleton::<Time>().unwrap().steps
}

fn flow(game: &mut Game) -> &mut Flow {
    game.presentation_mut().singleton_mut().unwrap()
}

fn status(game: &Game) -> &Rewind {
    game.presentation().singleton().unwrap()
}

/// Plays at random, and checks each moment that it comes back to against `hashes`.
fn play(game: &mut Game, rng: &mut Rng, hashes: &mut Vec<u64>, rounds: usize) {
    let check = |game: &Game, hashes: &[u64]| {
        let moment = hashes.len() - 1 - status(game).ahead() as usize;
        assert_eq!(game.hash(), hashes[moment], "moment {moment}, tick {}", game.ticks());
    };
    for _ in 0..rounds {
        match rng.below(10) {
            0..5 => {
                hashes.truncate(hashes.len() - status(game).ahead() as usize);
                for _ in 0..=rng.below(20) {
                    key(game, [Key::A, Key::D, Key::Space][rng.below(3)], rng.chance(0.4));
                    match rng.below(60) {
                        0 => flow(game).reset(),
                        1 if game.world("side").is_some() => flow(game).close("side"),
                        1 => flow(game).open("side", "side.scene.ron"),
                        _ => {}
                    }
                    steps(game, 1);
                    hashes.push(game.hash());
                }
                // A command that the last frame sent would be applied to the rewound world.
                key(game, Key::Space, false);
                for _ in 0..2 {
                    steps(game, 1);
                    hashes.push(game.hash());
                }
            }
            5..8 => {
                key(game, Key::Backspace, true);
                for _ in 0..=rng.below(15) {
                    steps(game, 1);
                    check(game, hashes);
                }
                key(game, Key::Backspace, false);
            }
            8 => (game.rewind(rng.below(60) as u32).unwrap(), check(game, hashes)).1,
            _ => (game.wind_forward(rng.below(20) as u32).unwrap(), check(game, hashes)).1,
        }
    }
}

#[test]
fn every_moment_comes_back_as_it_was_on_any_number_of_threads_and_in_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.replay").display().to_string();
    for seed in 0..3 {
        let ends = ["1", "2"].map(|threads| {
            let flags = ["--threads", threads, "--rewind", "50", "--record", &file];
            let mut game = busy_app().seed(seed).build_with(flags).unwrap();
            let mut hashes = vec![game.hash()];
            play(&mut game, &mut Rng::new(seed), &mut hashes, 40);
            assert_eq!(game.faults(), [""; 0]);
            game.finish().unwrap().hash()
        });
        assert_eq!(ends[0], ends[1]);
        let mut replayed = busy_app().build_with(["--replay", &file]).unwrap();
        while replayed.is_running() {
            replayed.step().unwrap();
        }
        assert_eq!(replayed.hash(), ends[0]);
    }
}

#[test]
fn after_a_rewind_new_input_goes_as_it_would_have_with_none() {
    let [mut wound, mut straight] = [(); 2].map(|()| busy_app().build().unwrap());
    let mut rng = Rng::new(1);
    for _ in 0..12 {
        let (detour, walks) = (rng.below(40), rng.chance(0.5));
        key(&mut wound, Key::A, true);
        steps(&mut wound, detour);
        key(&mut wound, Key::A, false);
        assert_eq!(wound.rewind(detour as u32).unwrap(), detour as u32);
        for game in [&mut wound, &mut straight] {
            key(game, Key::D, walks);
            steps(game, 13);
            key(game, Key::D, false);
        }
        assert_eq!(wound.hash(), straight.hash());
    }
    assert_eq!((time(wound.simulation()), straight.ticks()), (156, 156));
    assert!(wound.ticks() > 300);
}

#[test]
fn the_old_input_plays_again_with_a_value_tuned_however_often_time_goes_back() {
    let mut game = app().rewind_reach(100).build().unwrap();
    let mut hashes = Vec::new();
    for tick in 0..60 {
        key(&mut game, Key::D, tick >= 30);
        key(&mut game, Key::Space, tick == 40);
        steps(&mut game, 1);
        hashes.push(game.hash());
    }
    let end = position(&game);
    key(&mut game, Key::D, false);
    game.rewind(50).unwrap();
    game.play_again(true);
    for hash in &hashes[10..45] {
        steps(&mut game, 1);
        assert_eq!(game.hash(), *hash);
    }

    game.rewind(25).unwrap();
    let walker = game.simulation().find_id("walker").unwrap();
    game.simulation_mut().aspect_mut::<Walker>(walker).unwrap().speed *= 2.0;
    while game.is_playing_again() {
        steps(&mut game, 1);
    }
    assert_eq!(time(game.simulation()), 60);
    assert!(position(&game).abs_diff_eq(end * Vec3::new(2.0, 1.0, 1.0), 1e-4) && end.y > 0.0);
}

#[test]
fn a_restored_snapshot_goes_on_the_same_way_through_rewinds_in_another_game() {
    let [mut game, mut other] = [(); 2].map(|()| busy_app().rewind_reach(40).build().unwrap());
    let (mut rng, mut hashes) = (Rng::new(4), vec![game.hash()]);
    flow(&mut game).open("side", "side.scene.ron");
    steps(&mut game, 1);
    hashes.push(game.hash());
    play(&mut game, &mut rng, &mut hashes, 8);
    let snapshot = game.snapshot().unwrap();
    let go_on = |game: &mut Game| {
        [Key::A, Key::D].into_iter().for_each(|held| key(game, held, false));
        let seen = [7, 0, 0, 0, 1, 1, 30, 0, 0].map(|back| {
            if back == 0 {
                steps(game, 5)
            } else {
                _ = game.rewind(back).unwrap()
            }
            game.hash()
        });
        (seen, game.worlds().count())
    };
    let first = go_on(&mut game);
    for game in [&mut game, &mut other] {
        game.restore(&snapshot);
        assert_eq!(go_on(game), first);
    }
}

/// Ticks of rewinding that the player has left.
#[derive(Reflect, Clone, Default)]
struct Meter(u32);

#[test]
fn game_code_winds_time_with_a_meter_that_stays_spent() {
    fn spend(actions: Single<Actions>, mut meter: SingleMut<Meter>, mut rewind: SingleMut<Rewind>) {
        meter.0 -= rewind.went_back();
        if actions.get("undo").held() && meter.0 > 0 {
            rewind.go_back(1);
        }
    }
    /// So that a step which is repeated goes wrong unless it sees the meter as it was.
    fn rise(meter: Single<Meter>, mut nodes: Query<&mut Transform, With<Node>>) {
        nodes.for_each(|transform| transform.translation.y += meter.0 as f32);
    }
    let mut app = app();
    app.rewind_reach(100).exempt_singleton(Meter(20)).bind("undo", Key::Z);
    app.system(stage::FIXED_UPDATE, rise).system(stage::FIXED_UPDATE, spend);
    let mut game = app.system(stage::REWIND, spend).build().unwrap();
    steps(&mut game, 45);
    key(&mut game, Key::Z, true);
    steps(&mut game, 1);
    for back in 1..=20 {
        steps(&mut game, 1);
        assert!(status(&game).is_rewinding());
        assert_eq!(position(&game).y, (46 - back) as f32 * 20.0);
    }
    steps(&mut game, 4);
    assert!(!status(&game).is_rewinding());
    assert_eq!((time(game.simulation()), position(&game).y), (30, 26.0 * 20.0));
    assert_eq!(game.simulation().singleton::<Meter>().unwrap().0, 0);
}

#[test]
fn an_exempt_world_steps_on_and_a_pause_uses_no_reach() {
    let mut game = app().rewind_reach(20).exempt_world("menu").build().unwrap();
    flow(&mut game).open("menu", "menu.scene.ron");
    steps(&mut game, 30);
    flow(&mut game).pause();
    steps(&mut game, 100);
    assert_eq!(game.rewind(u32::MAX).unwrap(), 20);
    // The command to pause made a moment.
    assert_eq!((time(game.simulation()), time(game.world("menu").unwrap())), (11, 131));
    assert_eq!((game.rewind(1).unwrap(), game.ticks()), (0, 132));
}

#[test]
fn what_cannot_be_captured_is_reported_by_name_and_the_game_goes_on() {
    struct Stowaway;
    let mut game = app().plugin(RewindPlugin::default()).build().unwrap();
    steps(&mut game, 10);
    let stowaway = game.simulation_mut().spawn((Stowaway,));
    key(&mut game, Key::Backspace, true);
    steps(&mut game, 5);
    key(&mut game, Key::Backspace, false);
    assert_eq!(time(game.simulation()), 15);
    assert_eq!(game.faults().len(), 1);
    let errors =
        [game.rewind(1).unwrap_err(), game.snapshot().unwrap_err()].map(|it| it.to_string());
    for message in errors.iter().chain(game.faults()) {
        assert!(message.contains("::Stowaway, which cannot be captured"), "{message}");
    }

    game.simulation_mut().despawn(stowaway).unwrap();
    steps(&mut game, 4);
    assert_eq!((game.rewind(100).unwrap(), time(game.simulation())), (3, 16));
}

#[test]
fn with_no_reach_the_key_does_nothing_and_a_call_says_why() {
    let mut game = busy_app().build_with(["--rewind", "0"]).unwrap();
    key(&mut game, Key::Backspace, true);
    steps(&mut game, 5);
    assert_eq!((time(game.simulation()), game.captured_moments()), (5, 0));
    assert!(game.rewind(1).unwrap_err().to_string().contains("App::rewind_reach"));
}

#[test]
fn the_past_is_held_as_few_moments_however_long_the_run() {
    let mut game = app().rewind_reach(100).build().unwrap();
    for _ in 0..20 {
        steps(&mut game, 55);
        assert!(game.captured_moments() <= 11 + 9, "{}", game.captured_moments());
    }
}

#[test]
fn what_is_drawn_slides_backwards_between_ticks_and_rests_at_the_end_of_the_reach() {
    let mut game = app().plugin(RewindPlugin::default()).rewind_reach(10).build().unwrap();
    let hat = game.presentation().read_filtered::<Entity, With<Anchor>>().iter().next().unwrap();
    let drawn = |game: &mut Game| {
        frame(game, 1.0 / 240.0);
        let place = game.presentation().get::<windback_scene::WorldTransform>(hat).unwrap();
        place.translation().x
    };
    key(&mut game, Key::D, true);
    (0..121).for_each(|_| _ = drawn(&mut game));
    key(&mut game, Key::Backspace, true);
    while !status(&game).is_rewinding() {
        drawn(&mut game);
    }
    let places: Vec<_> = (0..60).map(|_| drawn(&mut game)).collect();
    let strides: Vec<_> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
    // Six metres a second.
    assert!(strides[..35].iter().all(|stride| (stride + 0.025).abs() < 1e-3), "{strides:?}");
    assert!(strides.iter().all(|&stride| stride <= 0.0) && strides[45..] == [0.0; 14]);
}

#[test]
fn an_anchor_lets_go_of_what_was_never_spawned_though_its_id_is_given_out_again() {
    let mut game = app().rewind_reach(10).build().unwrap();
    steps(&mut game, 2);
    let spawn = |game: &mut Game, x| {
        game.simulation_mut().spawn_node("shot", (Transform::from_xyz(x, 0.0, 0.0),)).unwrap()
    };
    let first = spawn(&mut game, 1.0);
    let trail = game.presentation_mut().spawn_node("trail", (Anchor::new(first),)).unwrap();
    steps(&mut game, 2);
    game.rewind(3).unwrap();
    assert_eq!(spawn(&mut game, 5.0), first);
    steps(&mut game, 2);
    assert_eq!(game.presentation().world_transform(trail).unwrap().translation.x, 1.0);
}

#[test]
fn a_tick_that_is_repeated_logs_nothing_and_reads_no_file() {
    struct Counting(Arc<AtomicUsize>);
    impl tracing::Subscriber for Counting {
        fn enabled(&self, metadata: &tracing::Metadata<'_>) -> bool {
            metadata.target() == "chatter"
        }
        fn event(&self, _: &tracing::Event<'_>) {
            self.0.fetch_add(1, Relaxed);
        }
        fn new_span(&self, _: &tracing::span::Attributes<'_>) -> tracing::Id {
            tracing::Id::from_u64(1)
        }
        fn record(&self, _: &tracing::Id, _: &tracing::span::Record<'_>) {}
        fn record_follows_from(&self, _: &tracing::Id, _: &tracing::Id) {}
        fn enter(&self, _: &tracing::Id) {}
        fn exit(&self, _: &tracing::Id) {}
    }
    let [lines, reads] = [(); 2].map(|()| Arc::new(AtomicUsize::new(0)));
    let (mut app, counter) = (app(), reads.clone());
    app.rewind_reach(100)
        .system(stage::FIXED_UPDATE, || tracing::info!(target: "chatter", "a tick"));
    app.reader(move |path| {
        counter.fetch_add(1, Relaxed);
        LoadedFile::read(path.to_owned(), || Ok(SCENE.into()))
    });
    tracing::subscriber::with_default(Counting(lines.clone()), || {
        let mut game = app.build_with(["--threads", "1"]).unwrap();
        steps(&mut game, 14);
        flow(&mut game).switch("next.scene.ron");
        steps(&mut game, 16);
        (0..30).for_each(|_| assert_eq!(game.rewind(1).unwrap(), 1));
        assert_eq!(flow(&mut game).scene(), Some("walk.scene.ron"));
    });
    assert_eq!((lines.load(Relaxed), reads.load(Relaxed)), (30, 2));
}
