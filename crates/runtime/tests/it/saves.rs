use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use windback_ecs::{Added, Entity, Query, SingleMut};
use windback_input::Key;
use windback_math::Transform;
use windback_reflect::Reflect;
use windback_resources::{Ref, Resources};
use windback_runtime::{
    App, Flow, Game, GameContext, Keep, LoadedFile, Result, SaveOutcome, Saves, Time, stage,
};
use windback_scene::{Aspect, Aspects, Context, Tree};

use crate::fixture::{SCENE, app, key, position};

/// Hatches chicks, as nodes and as plain entities, and is rid of the oldest.
#[derive(Reflect, Clone, Default)]
struct Nest {
    starts: u32,
    brood: Vec<Entity>,
    paint: Option<Ref<Paint>>,
}

#[derive(Reflect, Clone, Default)]
struct Chick {
    mother: Entity,
    greetings: u32,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
struct Paint(u32);

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
struct Score(u32);

impl Aspect for Nest {
    fn start(&mut self, _: &mut Context) -> Result {
        self.starts += 1;
        Ok(())
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let chick = Chick { mother: cx.node(), greetings: 0 };
        self.brood.push(match cx.rng()?.chance(0.5) {
            true => cx.world_mut().spawn_child(chick.mother, "chick", (chick,))?,
            false => cx.world_mut().spawn((chick, Transform::IDENTITY)),
        });
        if cx.rng()?.chance(0.7) {
            cx.world_mut().destroy(self.brood.remove(0))?;
        }
        Ok(())
    }
}

/// Sees each chick once: a stray, which comes later in the tick, in the next.
fn greet(mut score: SingleMut<Score>, mut chicks: Query<&mut Chick, Added<Chick>>) {
    chicks.for_each(|chick| {
        score.0 += 1;
        chick.greetings += score.0;
    });
}

fn stray(world: &mut windback_ecs::World) {
    if world.singleton::<Time>().is_some_and(|time| time.steps % 10 == 0) {
        world.spawn((Chick::default(),));
    }
}

/// Saves on F5, from the simulation, and loads on F9, from the presentation.
#[derive(Reflect, Clone, Default)]
struct Menu;

#[derive(Reflect, Clone, Default)]
struct Slot(String);

impl Aspect for Menu {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let Slot(slot) = cx.singleton::<Slot>()?.clone();
        if cx.action("save").pressed() {
            cx.saves()?.save(slot);
        }
        Ok(())
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        let Slot(slot) = cx.singleton::<Slot>()?.clone();
        if cx.action("load").pressed() {
            cx.saves()?.load(slot);
        }
        Ok(())
    }
}

fn level(paint: u32, id: &str) -> String {
    format!(
        r#"(format: 1, resources: {{"paint": Paint({paint}), "{id}": Paint(0)}},
            nodes: [(id: "{id}", aspects: {{"Nest": (paint: "paint")}})])"#
    )
}

struct Farm {
    folder: TempDir,
    slot: PathBuf,
}

impl Farm {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { slot: folder.path().join("saves/slot.save"), folder }
    }

    fn app(&self) -> App {
        let yard = SCENE
            .replace("nodes: [", r#"nodes: [(id: "nest", aspects: {"Nest": (), "Menu": ()}),"#);
        let mut app = app();
        app.aspect::<Nest>()
            .aspect::<Menu>()
            .component::<Chick>()
            .description::<Paint>()
            .singleton(Score(0))
            .singleton(Slot(self.slot.display().to_string()))
            .system(stage::FIXED_UPDATE, greet)
            .system(stage::LATE_FIXED_UPDATE, stray)
            .bind("save", Key::F5)
            .bind("load", Key::F9)
            .reader(move |path| {
                let text = match path {
                    "barn.scene.ron" => level(1, "barn"),
                    "field.scene.ron" => level(2, "field"),
                    _ => yard.clone(),
                };
                LoadedFile::read(path.to_owned(), || Ok(text.into_bytes()))
            });
        app
    }
}

fn hashes(game: &mut Game, ticks: usize) -> Vec<u64> {
    let hashes = (0..ticks).map(|_| game.step().map(|()| game.hash()).unwrap());
    hashes.collect()
}

fn press(game: &mut Game, pressed: Key) {
    key(game, pressed, true);
    key(game, pressed, false);
    game.step().unwrap();
}

fn outcome(game: &mut Game) -> Option<SaveOutcome> {
    game.presentation_mut().singleton_mut::<Saves>().unwrap().take_outcome()
}

#[test]
fn without_physics_a_loaded_run_is_the_unbroken_one_bit_for_bit() {
    let farm = Farm::new();
    let mut game = farm.app().build_with(["--seed=5"]).unwrap();
    key(&mut game, Key::D, true);
    // A stray has just come, which `greet` has yet to see.
    hashes(&mut game, 50);
    key(&mut game, Key::D, false);
    assert_eq!(game.save(&farm.slot).unwrap(), [""; 0]);
    let unbroken = hashes(&mut game, 40);

    let mut fresh = farm.app().build_with(["--load", farm.slot.to_str().unwrap()]).unwrap();
    assert_eq!(hashes(&mut fresh, 40), unbroken);
    assert_eq!(game.load(&farm.slot).unwrap(), [""; 0]);
    assert_eq!(hashes(&mut game, 40), unbroken);

    let world = fresh.simulation();
    assert_eq!(world.aspect::<Nest>(world.find_id("nest").unwrap()).unwrap().starts, 1);
    assert_eq!((world.singleton::<Time>().unwrap().steps, fresh.ticks()), (90, 40));
    assert!((position(&fresh).x - 5.0).abs() < 1e-3 && fresh.faults().is_empty());
}

#[test]
fn a_save_holds_every_world_with_its_scenes_and_their_resources() {
    let farm = Farm::new();
    let mut game = farm.app().build().unwrap();
    let flow = |game: &mut Game, ask: fn(&mut Flow)| {
        ask(game.presentation_mut().singleton_mut().unwrap());
        hashes(game, 5);
    };
    flow(&mut game, |flow| flow.switch("barn.scene.ron"));
    let barn = game.simulation().find_id("barn").unwrap();
    game.simulation_mut().insert(barn, Keep).unwrap();
    flow(&mut game, |flow| flow.switch("field.scene.ron"));
    flow(&mut game, |flow| flow.open("attic", "barn.scene.ron"));
    flow(&mut game, |flow| flow.world("attic").pause());
    game.save(&farm.slot).unwrap();
    let unbroken = hashes(&mut game, 20);

    let mut fresh = farm.app().build().unwrap();
    flow(&mut fresh, |flow| flow.open("cellar", "field.scene.ron"));
    assert_eq!(fresh.load(&farm.slot).unwrap(), [""; 0]);
    assert_eq!(hashes(&mut fresh, 20), unbroken);
    assert_eq!(fresh.worlds().map(|(name, _)| name).collect::<Vec<_>>(), ["main", "attic"]);
    let paint = |world, name| {
        let resources = fresh.world(world).unwrap().singleton::<Resources>().unwrap();
        resources.get(&Ref::<Paint>::new(name)).ok().map(|paint| paint.0)
    };
    assert_eq!([paint("main", "paint"), paint("attic", "paint")], [Some(2), Some(1)]);
    assert_eq!([paint("main", "barn"), paint("attic", "field")], [Some(0), None]);

    for game in [&mut game, &mut fresh] {
        flow(game, Flow::reset);
    }
    assert_eq!(fresh.hash(), game.hash());
}

#[test]
fn a_replay_with_a_load_needs_no_save_file_and_writes_none() {
    let farm = Farm::new();
    let recording = farm.folder.path().join("run.replay").display().to_string();
    let mut game = farm.app().build_with(["--record", &recording]).unwrap();
    hashes(&mut game, 10);
    press(&mut game, Key::F5);
    assert_eq!([outcome(&mut game), outcome(&mut game)], [Some(SaveOutcome::Saved), None]);
    let after_saving = hashes(&mut game, 10);
    press(&mut game, Key::F9);
    assert_eq!(outcome(&mut game), Some(SaveOutcome::Loaded { lost: Vec::new() }));
    assert_eq!(hashes(&mut game, 10), after_saving);
    let last = game.finish().unwrap().hash();

    fs::remove_file(&farm.slot).unwrap();
    let mut replay = farm.app().build_with(["--replay", &recording]).unwrap();
    assert_eq!(hashes(&mut replay, 32).last(), Some(&last));
    assert!(!farm.slot.exists() && replay.faults().is_empty());
}

#[test]
fn a_bad_save_is_an_error_that_leaves_the_game_as_it_was() {
    let farm = Farm::new();
    let [mut game, mut twin] = [(); 2].map(|()| farm.app().build().unwrap());
    game.presentation_mut().singleton_mut::<Flow>().unwrap().open("attic", "barn.scene.ron");
    hashes(&mut game, 3);
    let (good, _) = game.save_to_bytes().unwrap();
    let mut game = farm.app().build().unwrap();

    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 4;
    let cases: [(&[u8], _); 4] = [
        (b"", "not a Windback save"),
        (SCENE.as_bytes(), "not a Windback save"),
        (&good[..good.len() - 1], "bytes of content"),
        (&flipped, "checksum"),
    ];
    for (bytes, cause) in cases {
        let error = game.load_from_bytes("slot", bytes).unwrap_err().to_string();
        assert!(error.starts_with("slot: ") && error.contains(cause), "{error}");
    }
    press(&mut game, Key::F9);
    twin.step().unwrap();
    let Some(SaveOutcome::Failed(error)) = outcome(&mut game) else { panic!("it has no file") };
    assert!(error.contains("slot.save: cannot be read") && game.faults() == [error]);
    assert_eq!(hashes(&mut game, 5), hashes(&mut twin, 5));

    // The main world is sound here, and the scene of the second is gone.
    let read = |path: &str| match path {
        "barn.scene.ron" => {
            LoadedFile::read(path.into(), || Err(std::io::ErrorKind::NotFound.into()))
        }
        _ => LoadedFile::read(path.into(), || Ok(SCENE.into())),
    };
    let [mut game, mut twin] = [(); 2].map(|()| farm.app().reader(read).build().unwrap());
    let error = game.load_from_bytes("slot", &good).unwrap_err().to_string();
    assert!(error.starts_with("slot: barn.scene.ron: cannot be read"), "{error}");
    assert_eq!(hashes(&mut game, 5), hashes(&mut twin, 5));
}

#[test]
fn a_singleton_that_is_newer_than_the_save_has_its_starting_value_and_losses_are_named() {
    #[derive(Reflect, Clone, Debug, Default, PartialEq)]
    struct Lives(u32);
    let farm = Farm::new();
    let mut old = farm.app().build().unwrap();
    hashes(&mut old, 3);
    let mut new = app().singleton(Lives(3)).build().unwrap();
    new.simulation_mut().insert_singleton(Lives(1));
    let lost = new.load_from_bytes("slot", &old.save_to_bytes().unwrap().0).unwrap();
    new.step().unwrap();
    assert_eq!(new.simulation().singleton(), Some(&Lives(3)));
    for name in ["Nest is no longer an aspect", "Score is no longer a singleton"] {
        assert!(lost.iter().any(|loss| loss.ends_with(name)), "{lost:?}");
    }
}
