//! Fades from either world. A tick is 1/60 s, so 0.1 s is six of them.

use std::time::Duration;

use windback::Overlay;
use windback::content::MemorySource;
use windback::prelude::*;
use windback::testing::Exactness;

use crate::fixture::{app_with, steps};

/// Keeps the ticks at which it hears of a fade, and leaves for the other scene while Space is held.
#[derive(Reflect, Clone, Default)]
struct Door(Vec<u64>);

impl Aspect for Door {
    fn interface(interface: &mut Interface<Self>) {
        for signal in [FADED_OUT, FADED_IN] {
            interface.on(signal, |door, cx, ()| {
                door.0.push(cx.time().steps);
                Ok(())
            });
        }
    }

    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        if cx.action("leave").held() {
            cx.fade().seconds(0.1, 0.1).switch("b.scene.ron");
        }
        Ok(())
    }
}

fn app() -> App {
    let door = r#"nodes: [(id: "door", components: {"Keep": ()}, aspects: {"Door": ()})]"#;
    let mut app = app_with(door, MemorySource::new().with("b.scene.ron", "(format: 1, nodes: [])"));
    app.aspect::<Door>().bind("leave", Key::Space);
    app
}

fn scene(game: &Game) -> &str {
    game.simulation().singleton::<Flow>().unwrap().scene().unwrap()
}

/// What lies over the window, in sRGB.
fn veil(game: &Game) -> [u8; 4] {
    let list = game.presentation().singleton::<Overlay>().and_then(|it| it.lists().next());
    list.map_or([0; 4], |list| {
        assert_eq!(list.bounds(), Some((Vec2::ZERO, Vec2::new(1280.0, 720.0))));
        list.vertices()[0].color
    })
}

/// Steps until the picture is clear, and gives the cover and the scene of each frame.
fn watch(game: &mut Game) -> Vec<(u8, String)> {
    let mut frames = Vec::new();
    while frames.len() < 3 || (veil(game)[3] > 0 && frames.len() < 100) {
        steps(game, 1);
        frames.push((veil(game)[3], scene(game).to_owned()));
    }
    frames
}

#[test]
fn the_scene_changes_under_full_cover_from_either_world_paused_or_not() {
    for (is_simulated, is_paused) in [(true, false), (true, true), (false, false), (false, true)] {
        let mut game = app().build().unwrap();
        let world = if is_simulated { game.simulation_mut() } else { game.presentation_mut() };
        if is_paused {
            world.singleton_mut::<Flow>().unwrap().pause();
        }
        world.fade().seconds(0.1, 0.2).switch("b.scene.ron");
        let frames = watch(&mut game);
        let change = frames.iter().position(|(_, scene)| scene == "b.scene.ron").unwrap();
        let (out, back) = frames.split_at(change);
        assert_eq!((out.last().unwrap().0, back[0].0), (255, 255), "{frames:?}");
        assert!(out.is_sorted_by_key(|it| it.0) && back.is_sorted_by_key(|it| !it.0), "{frames:?}");
        let partly = |frames: &[(u8, String)]| frames.iter().filter(|it| it.0 % 255 > 0).count();
        assert_eq!((partly(out), partly(back)), (5, 11), "{frames:?}");
        assert_eq!(game.faults(), [""; 0]);
    }
}

#[test]
fn a_scene_that_does_not_load_fades_back_in() {
    let mut game = app().build().unwrap();
    game.simulation_mut().fade().seconds(0.1, 0.1).switch("missing.scene.ron");
    assert_eq!(watch(&mut game).last(), Some(&(0, "a.scene.ron".into())));
    assert!(game.faults()[0].contains("missing.scene.ron"));
}

#[test]
fn the_cover_holds_until_a_slow_scene_has_come() {
    let (open, gate) = std::sync::mpsc::channel::<()>();
    let (mut app, gate) = (App::standard(), std::sync::Mutex::new(gate));
    app.scene("a.scene.ron").reader(move |path| {
        if path == "b.scene.ron" {
            _ = gate.lock().unwrap().recv();
        }
        windback::runtime::LoadedFile::read(path.to_owned(), || Ok(b"(format: 1)".to_vec()))
    });
    let mut game = app.build().unwrap();
    game.presentation_mut().fade().seconds(0.1, 0.1).switch("b.scene.ron");
    (0..40).for_each(|_| game.frame(Duration::from_millis(20)).unwrap());
    assert_eq!((veil(&game)[3], scene(&game)), (255, "a.scene.ron"));
    drop(open);
    assert_eq!(watch(&mut game).last(), Some(&(0, "b.scene.ron".into())));
}

#[test]
fn a_plain_fade_stays_in_its_colour_until_it_is_called_back_and_says_when() {
    let mut game = app().build().unwrap();
    game.simulation_mut().fade().color(Color::rgb(1.0, 0.0, 0.0)).seconds(0.1, 0.05).out();
    steps(&mut game, 20);
    assert!(game.simulation_mut().fade().is_covered());
    assert_eq!(veil(&game), [255, 0, 0, 255]);
    game.simulation_mut().fade().back_in();
    steps(&mut game, 3);
    assert!(!game.simulation_mut().fade().is_running() && veil(&game) == [0; 4]);
    let world = game.simulation();
    assert_eq!(world.aspect::<Door>(world.find_id("door").unwrap()).unwrap().0, [6, 23]);
}

#[test]
fn half_way_a_white_picture_under_black_and_a_black_one_under_white_look_half_bright() {
    for (color, under) in [(Color::BLACK, 1.0), (Color::WHITE, 0.0)] {
        let mut game = app().build().unwrap();
        game.simulation_mut().fade().color(color).seconds(0.1, 0.1).out();
        steps(&mut game, 3);
        let light = under + (color.r - under) * f32::from(veil(&game)[3]) / 255.0;
        assert!((Color::encode_srgb(light) - 0.5).abs() < 0.01, "{light}");
    }
}

#[test]
fn times_that_make_no_sense_are_cuts() {
    for seconds in [0.0, -1.0, f32::NAN] {
        let mut game = app().build().unwrap();
        game.simulation_mut().fade().seconds(seconds, seconds).switch("b.scene.ron");
        assert_eq!(watch(&mut game).iter().map(|it| it.0).collect::<Vec<_>>(), [255, 255, 0]);
    }
}

#[test]
fn a_fade_winds_back_with_its_world() {
    let mut game = app().build().unwrap();
    steps(&mut game, 2);
    game.simulation_mut().fade().seconds(0.1, 0.1).switch("b.scene.ron");
    let frames = watch(&mut game);
    for expected in frames.iter().rev().skip(1) {
        game.rewind(1).unwrap();
        assert_eq!(&(veil(&game)[3], scene(&game).to_owned()), expected);
    }
}

#[test]
fn fades_that_are_asked_for_in_every_tick_replay_save_and_rewind_exactly() -> Result {
    Exactness::new(app).keys([Key::Space]).ticks(90).check()
}
