use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::time::Duration;

use windback_ecs::{Single, SingleMut, World};
use windback_input::{
    Actions, Binding, Controls, InputContext, InputMap, Key, PadButton, PadId, RawEvent, Rebinds,
    Rumble, Slot,
};
use windback_math::Rng;
use windback_reflect::Reflect;
use windback_runtime::{App, Flow, Game, GameContext, LoadedFile, Plugin, Result, Time, stage};
use windback_scene::{Aspect, Aspects, Context, Tree};

use crate::fixture::{app_with, key};

/// The tick of each jump, counted from 0.
#[derive(Reflect, Clone, Default)]
struct Jumps(Vec<u64>);

fn note(actions: Single<Actions>, time: Single<Time>, mut jumps: SingleMut<Jumps>) {
    jumps.0.extend((0..actions.get("jump").presses()).map(|_| time.steps - 1));
}

fn jumper() -> App {
    let mut app = App::new();
    app.bind("jump", Key::Space).singleton(Jumps::default()).system(stage::FIXED_UPDATE, note);
    app
}

fn jumps(game: &Game) -> &[u64] {
    &game.simulation().singleton::<Jumps>().unwrap().0
}

fn space(game: &mut Game, pressed: bool, nanos: u64) {
    game.input_at(&RawEvent::Key { key: Key::Space, pressed }, Duration::from_nanos(nanos));
}

fn tap(game: &mut Game, which: Key) {
    [true, false].into_iter().for_each(|pressed| key(game, which, pressed));
    game.step().unwrap();
}

#[test]
fn a_timed_tap_is_seen_once_in_its_own_tick_however_long_the_frames_are() {
    const MILLI: u64 = 1_000_000;
    // The longest frame in milliseconds, and the time scale in quarters.
    for (seed, (longest, quarters)) in
        (0..).zip([(3, 4), (20, 4), (60, 4), (250, 4), (60, 1), (60, 12)])
    {
        let (mut rng, mut game) = (Rng::new(seed), jumper().build().unwrap());
        let flow = game.presentation_mut().singleton_mut::<Flow>().unwrap();
        flow.set_time_scale(quarters as f32 / 4.0);
        (0..2).for_each(|_| game.step().unwrap());
        let mut nanos = |most: u64| 1 + rng.below((most * MILLI) as usize) as u64;
        let (mut now, mut next, mut is_down, mut expected) = (0, nanos(30), false, Vec::new());
        while now < 2000 * MILLI {
            let length = nanos(longest);
            while next < now + length {
                is_down = !is_down;
                space(&mut game, is_down, next - now);
                expected.extend(is_down.then_some(2 + next * 15 * quarters / (1000 * MILLI)));
                next += nanos(if is_down { 5 } else { 30 });
            }
            game.frame(Duration::from_nanos(length)).unwrap();
            now += length;
        }
        game.frame(Duration::from_millis(100)).unwrap();
        assert!(expected.len() > 80);
        assert_eq!(jumps(&game), expected, "frames of up to {longest} ms");
    }
}

#[test]
fn an_event_on_a_ticks_edge_is_the_later_ticks_and_one_in_the_future_waits() {
    let mut game = jumper().build().unwrap();
    for nanos in [125_000_000, 50_000_000, 49_999_999, 16_666_667, 16_666_666] {
        space(&mut game, true, nanos);
        space(&mut game, false, nanos);
    }
    (0..4).for_each(|_| game.frame(Duration::from_millis(50)).unwrap());
    assert_eq!(jumps(&game), [0, 1, 2, 3, 7]);
}

/// Gets into a car with E, where Space is the horn; and counts what it sees.
#[derive(Reflect, Clone, Default)]
struct Driver {
    jumps: u32,
    honks: u32,
    pads_lost: u32,
}

thread_local! {
    /// How many rumbles have been asked for, in repeated ticks too.
    static ASKED: Cell<u32> = const { Cell::new(0) };
}

impl Aspect for Driver {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("enter").pressed() || cx.action("leave").pressed() {
            let driving = cx.action("enter").pressed();
            cx.controls()?.set_context("car", driving);
            cx.controls()?.capture_cursor(driving);
        }
        if cx.action_of(1, "jump").pressed() {
            cx.rumble(1, Rumble::new(1.0, 0.2));
            ASKED.set(ASKED.get() + 1);
        }
        self.jumps += cx.action("jump").presses();
        self.honks += cx.action("honk").presses();
        self.pads_lost += u32::from(cx.pad(1).unplugged());
        Ok(())
    }
}

fn driver() -> App {
    let mut app = app_with(r#"(format: 1, nodes: [(id: "driver", aspects: {"Driver": ()})])"#);
    let car = InputContext::new(1).with("leave", Key::E).with("honk", Key::Space);
    app.aspect::<Driver>().players(2).input_context("car", car);
    app.bind("enter", Key::E).bind("jump", Key::Space).bind("jump", PadButton::South);
    app
}

fn seen(game: &Game) -> [u32; 3] {
    let world = game.simulation();
    let driver = world.aspect::<Driver>(world.find_id("driver").unwrap()).unwrap();
    [driver.jumps, driver.honks, driver.pads_lost]
}

fn pad_events(game: &mut Game, pad: u32, values: &[f32]) {
    game.input(&RawEvent::PadConnected { pad: PadId(pad) });
    for &value in values {
        game.input(&RawEvent::PadButton { pad: PadId(pad), button: PadButton::South, value });
    }
}

#[test]
fn a_context_applies_from_the_next_tick_even_within_a_frame_and_comes_back_with_a_snapshot() {
    let mut game = driver().build().unwrap();
    let on_foot = game.simulation().snapshot().unwrap();
    key(&mut game, Key::E, true);
    for (pressed, millis) in [(true, 1), (false, 2), (true, 20), (false, 21)] {
        space(&mut game, pressed, millis * 1_000_000);
    }
    game.frame(Duration::from_millis(50)).unwrap();
    assert_eq!((seen(&game), game.controls().is_cursor_captured()), ([1, 1, 0], true));
    assert!(!game.presentation().singleton::<Actions>().unwrap().get("leave").pressed());

    game.simulation_mut().restore(&on_foot);
    tap(&mut game, Key::Space);
    assert_eq!((seen(&game), game.controls()), ([1, 0, 0], Controls::default()));
}

#[test]
fn contexts_players_and_lost_pads_replay_with_no_devices() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.replay").display().to_string();
    let (mut rng, mut game) = (Rng::new(5), driver().build_with(["--record", &file]).unwrap());
    for _ in 0..200 {
        match rng.below(4) {
            0 => game.input(&RawEvent::PadDisconnected { pad: PadId(rng.below(2) as u32) }),
            1 => pad_events(&mut game, rng.below(2) as u32, &[1.0, 0.0]),
            _ => key(&mut game, *rng.pick(&[Key::E, Key::Space]).unwrap(), rng.chance(0.5)),
        }
        game.frame(Duration::from_micros(rng.below(40_000) as u64)).unwrap();
    }
    let (live, hash) = (seen(&game), game.finish().unwrap().hash());
    assert!(live.iter().all(|&count| count > 2), "{live:?}");
    let mut replay = driver().build_with(["--replay", &file]).unwrap();
    while replay.is_running() {
        replay.step().unwrap();
    }
    assert_eq!((seen(&replay), replay.hash()), (live, hash));
}

#[test]
fn a_rumble_goes_once_to_its_players_pad() {
    let mut game = driver().build().unwrap();
    pad_events(&mut game, 7, &[]);
    pad_events(&mut game, 9, &[1.0]);
    game.frame(Duration::from_millis(50)).unwrap();
    assert_eq!(game.rumbles(), [(PadId(9), Rumble::new(1.0, 0.2))]);
    game.step().unwrap();
    assert_eq!(game.rumbles(), []);
}

#[test]
fn a_rewind_brings_contexts_back_and_rumbles_nothing() {
    let (mut rng, mut game) = (Rng::new(2), driver().rewind_reach(200).build().unwrap());
    pad_events(&mut game, 0, &[]);
    let mut past = Vec::new();
    for _ in 0..120 {
        pad_events(&mut game, 1, &[1.0, 0.0]);
        let which = *rng.pick(&[Key::E, Key::Space]).unwrap();
        tap(&mut game, which);
        assert_eq!(game.rumbles().len(), 1);
        past.push((game.controls(), game.hash()));
    }
    let asked = ASKED.get();
    for back in [1, 7, 2, 33, 18, 5] {
        game.rewind(back).unwrap();
        past.truncate(past.len() - back as usize);
        assert_eq!(Some(&(game.controls(), game.hash())), past.last());
        assert_eq!(game.rumbles(), []);
    }
    assert!(ASKED.get() > asked, "some ticks were simulated again");

    let ([jumps, honks, _], driving) = (seen(&game), game.controls().has_context(0, "car"));
    tap(&mut game, Key::Space);
    assert_eq!(seen(&game)[..2], [jumps + u32::from(!driving), honks + u32::from(driving)]);
    assert_eq!((game.rumbles(), game.faults()), (&[][..], &[][..]));
}

#[test]
fn a_paused_world_lets_the_cursor_go_and_misses_what_is_pressed_meanwhile() {
    let mut game = driver().build().unwrap();
    tap(&mut game, Key::E);
    let ask = |game: &mut Game, request: fn(&mut Flow)| {
        request(game.presentation_mut().singleton_mut().unwrap());
        (0..3).for_each(|_| game.step().unwrap());
        game.controls().is_cursor_captured()
    };
    assert!(!ask(&mut game, Flow::pause));
    tap(&mut game, Key::Space);
    assert!(ask(&mut game, Flow::resume));
    assert_eq!(seen(&game), [0, 0, 0]);
}

#[test]
fn a_plugin_takes_a_press_before_any_action_has_it() {
    struct TextField(u32);
    impl Plugin for TextField {
        fn takes_input(&mut self, _: &mut World, _: &RawEvent) -> bool {
            self.0 += 1;
            self.0 == 1
        }
    }
    let mut game = jumper().plugin(TextField(0)).build().unwrap();
    key(&mut game, Key::Space, true);
    (0..2).for_each(|_| tap(&mut game, Key::Space));
    assert_eq!(jumps(&game), [1]);
}

fn rebinds(game: &mut Game) -> &mut Rebinds {
    game.presentation_mut().singleton_mut().unwrap()
}

fn with_rebinds(file: &Path) -> Game {
    jumper().rebinds_file(file).build().unwrap()
}

#[test]
fn a_rebind_takes_effect_at_once_and_is_there_at_the_next_start() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/rebinds.ron");
    with_rebinds(&file).finish().unwrap();
    assert!(!file.exists(), "nothing was changed");

    let mut game = with_rebinds(&file);
    rebinds(&mut game).listen(Slot::keys("jump")).unwrap();
    [Key::J, Key::Space, Key::J].into_iter().for_each(|which| tap(&mut game, which));
    assert_eq!(jumps(&game), [2]);
    // It is killed, and never finishes.
    drop(game);

    let mut game = with_rebinds(&file);
    [Key::Space, Key::J].into_iter().for_each(|which| tap(&mut game, which));
    assert_eq!(jumps(&game), [1]);
    rebinds(&mut game).reset_all();
    game.finish().unwrap();
    assert!(!fs::read_to_string(&file).unwrap().contains("jump"));
}

#[test]
fn a_file_of_rebinds_that_cannot_be_loaded_stops_nothing_and_is_not_lost() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rebinds.ron");
    for (text, kept_as) in [("(format: 2)", "1.bak"), ("(forma", "2.bak")] {
        fs::write(&file, text).unwrap();
        let mut game = with_rebinds(&file);
        tap(&mut game, Key::Space);
        assert_eq!((jumps(&game), fs::read_to_string(&file).unwrap()), (&[0][..], text.into()));
        rebinds(&mut game).set(&Slot::keys("jump"), Key::J).unwrap();
        game.finish().unwrap();
        assert_eq!(fs::read_to_string(file.with_added_extension(kept_as)).unwrap(), text);
        assert!(fs::read_to_string(&file).unwrap().contains("keys: [J]"));
    }
}

#[test]
fn a_reloaded_map_keeps_the_codes_bindings_and_the_players_rebinds() {
    let text = br#"(format: 1, actions: {"duck": C, "gone": G})"#;
    let mut app = jumper();
    app.reader(|path| LoadedFile::read(path.into(), || Ok(text.into()))).input_map("keys.ron");
    let mut game = app.build().unwrap();
    rebinds(&mut game).set(&Slot::keys("duck"), Key::X).unwrap();
    let edited = InputMap::new().with("duck", Key::V).with("lean", Binding::axis(Key::Q, Key::E));
    game.reload_input_map("keys.ron", edited);
    [Key::Space, Key::X, Key::Q, Key::G].into_iter().for_each(|which| key(&mut game, which, true));
    game.step().unwrap();
    let actions = game.simulation().singleton::<Actions>().unwrap();
    assert!(["jump", "duck", "lean"].iter().all(|name| actions.get(name).held()));
    assert!(!actions.get("gone").is_known());
}
