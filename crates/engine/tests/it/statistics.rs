//! The overlay of statistics.

use windback::Overlay;
use windback::input::RawEvent;
use windback::prelude::*;

use crate::fixture::{app, steps};

const NODES: &str = r#"nodes: [(id: "eye", components: {"Transform": (translation: (0, 0, 5)), "Camera": ()}),
    (id: "box", components: {"Shape": Box(size: (1, 1, 1)), "Renderer": ()})]"#;

fn statistics(game: &mut Game) -> &mut Statistics {
    game.presentation_mut().singleton_mut().unwrap()
}

fn value(game: &mut Game, label: &str) -> Option<String> {
    statistics(game).lines().find(|it| it.0 == label).map(|it| it.1.to_owned())
}

fn bounds(game: &Game) -> Option<(Vec2, Vec2)> {
    game.presentation().singleton::<Overlay>()?.lists().next()?.bounds()
}

fn press_f1(game: &mut Game) {
    for pressed in [true, false] {
        game.input(&RawEvent::Key { key: Key::F1, pressed });
    }
    steps(game, 2);
}

#[test]
fn the_key_shows_and_hides_them_and_the_simulation_does_not_notice() {
    let [mut game, mut plain] = [(); 2].map(|()| app(NODES).build().unwrap());
    steps(&mut game, 2);
    assert_eq!((bounds(&game), statistics(&mut game).lines().count()), (None, 0));
    press_f1(&mut game);
    assert!(bounds(&game).is_some());
    assert_eq!(value(&mut game, "Entities").unwrap(), "2");
    press_f1(&mut game);
    assert_eq!((bounds(&game), statistics(&mut game).lines().count()), (None, 0));
    steps(&mut plain, 6);
    assert_eq!(game.hash(), plain.hash());
}

#[test]
fn they_keep_to_the_corner_on_whole_pixels_at_any_scale() {
    let mut game = app(NODES).build_with(["--statistics"]).unwrap();
    let [one, two] = [1.0, 2.0].map(|factor| {
        game.input(&RawEvent::Rescaled { factor });
        steps(&mut game, 1);
        let (min, max) = bounds(&game).unwrap();
        assert_eq!((max.x, min.y), (1280.0 - 8.0 * factor, 8.0 * factor));
        assert_eq!((min, max), (min.round(), max.round()));
        max - min
    });
    assert_eq!(two, one * 2.0);
}

#[test]
fn a_games_lines_are_added_changed_and_removed() {
    let mut game = app(NODES).build().unwrap();
    statistics(&mut game).shown = true;
    steps(&mut game, 1);
    let before = bounds(&game).unwrap();
    statistics(&mut game).set("Wolves", 3);
    statistics(&mut game).set("Wolves", 12);
    steps(&mut game, 1);
    assert_eq!(statistics(&mut game).lines().last(), Some(("Wolves", "12")));
    assert!(bounds(&game).unwrap().1.y > before.1.y);
    statistics(&mut game).remove("Wolves");
    steps(&mut game, 1);
    assert_eq!((value(&mut game, "Wolves"), bounds(&game)), (None, Some(before)));
}

#[test]
fn they_tell_what_was_drawn_and_what_the_past_takes() {
    #[derive(Clone)]
    struct Ballast(#[expect(dead_code, reason = "only its size counts")] [u8; 1000]);

    let mut app = app(NODES);
    app.state::<Ballast>().plugin(RenderPlugin::default().every_frame());
    let mut game = app.build_with(["--headless", "--size", "32x32"]).unwrap();
    game.simulation_mut().spawn_batch(vec![(Ballast([0; 1000]),); 2000]);
    steps(&mut game, 5);
    statistics(&mut game).shown = true;
    steps(&mut game, 1);
    let drawn = game.presentation().singleton::<RenderStats>().unwrap().frame;
    assert!(drawn.draw_calls > 0);
    assert_eq!(value(&mut game, "Draw calls"), Some(drawn.draw_calls.to_string()));
    assert_eq!(value(&mut game, "Entities").unwrap(), "2,002");
    // Six ticks, and 2 MB of ballast with its ids and change ticks.
    let rewind = value(&mut game, "Rewind").unwrap();
    assert!(["0.1 s, at least 2.0 MB", "0.1 s, at least 2.1 MB"].contains(&&*rewind), "{rewind}");
}
