//! A player who is quicker than the frames, or than the ticks.

use std::time::Duration;

use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::UiUser;

use super::{Clerk, heard, left, point, shop};
use crate::fixture::{app, steps};

const BOTH_WORLDS: [&str; 2] = ["", "presentation: true,"];

fn home(game: &mut Game) -> &mut World {
    match game.simulation().find_id("shop") {
        Some(_) => game.simulation_mut(),
        None => game.presentation_mut(),
    }
}

fn connect<T: Send + Sync + Clone + 'static>(
    game: &mut Game,
    from: &str,
    signal: Signal<T>,
    handler: &str,
) -> Result {
    let world = home(game);
    let [from, to] = [from, "shop"].map(|id| world.find_id(id).unwrap());
    world.connect(from, signal, to, handler)?;
    Ok(())
}

fn tap(game: &mut Game, key: Key) {
    [true, false].into_iter().for_each(|pressed| game.input(&RawEvent::Key { key, pressed }));
}

#[test]
fn a_double_click_in_one_frame_meets_what_its_first_half_did() -> Result {
    for marks in BOTH_WORLDS {
        for handler in ["Clerk.once", "Clerk.ask"] {
            let mut game = shop("Pointer", marks).build()?;
            connect(&mut game, "buy", PRESSED, handler)?;
            let middle = game.ui_rect("buy")?.center();
            point(&mut game, middle);
            [true, false, true, false].into_iter().for_each(|pressed| left(&mut game, pressed));
            game.step()?;
            assert_eq!(heard(&game), ["bought"], "{marks} {handler}");
        }
    }
    Ok(())
}

#[test]
fn submitted_and_settled_carry_what_the_game_let_stand() -> Result {
    for marks in BOTH_WORLDS {
        let mut game = shop("Pointer", marks).build()?;
        let clerk = home(&mut game).find_id("shop").unwrap();
        home(&mut game).aspect_mut::<Clerk>(clerk)?.is_strict = true;
        game.click("name")?;
        game.input(&RawEvent::Text { text: "a".into() });
        game.press(Key::Enter)?;
        let track = game.ui_rect("tip")?;
        point(&mut game, track.center().with_x(track.max.x - 1.0));
        [true, false].into_iter().for_each(|pressed| left(&mut game, pressed));
        game.step()?;
        assert_eq!(heard(&game), ["submitted A", "settled 0.5"], "{marks}");
    }
    Ok(())
}

#[test]
fn typing_gives_the_same_text_at_any_frame_rate() -> Result {
    for marks in BOTH_WORLDS {
        for (frame, letters_a_frame) in [(17, 1), (3, 1), (17, 4), (100, 3), (100, 20)] {
            let mut game = shop("Pointer", marks).build()?;
            connect(&mut game, "name", EDITED, "Clerk.spell")?;
            game.click("name")?;
            for letters in b"catcax<tdo".chunks(letters_a_frame) {
                letters.iter().for_each(|&letter| match letter {
                    b'<' => tap(&mut game, Key::Backspace),
                    _ => game.input(&RawEvent::Text { text: char::from(letter).into() }),
                });
                game.frame(Duration::from_millis(frame))?;
            }
            game.press(Key::Enter)?;
            let case = (marks, frame, letters_a_frame);
            assert_eq!(heard(&game), ["spelt", "spelt", "submitted do"], "{case:?}");
        }
    }
    Ok(())
}

/// Shows its own text in a field in each frame, and takes the field's edits.
#[derive(Reflect, Clone, Default)]
struct Bound {
    text: String,
}

impl Aspect for Bound {
    fn interface(interface: &mut Interface<Self>) {
        interface.on(EDITED, |bound, _, text| {
            bound.text.clone_from(text);
            Ok(())
        });
    }

    fn update(&mut self, cx: &mut Context) -> Result {
        cx.get_mut::<TextField>()?.text.clone_from(&self.text);
        Ok(())
    }
}

#[test]
fn a_field_that_is_written_in_each_frame_loses_no_letter() -> Result {
    let scene = r#"nodes: [
        (id: "name", presentation: true, components: {"TextField": ()}, aspects: {"Bound": ()}),
    ]"#;
    let mut game = app(scene).aspect::<Bound>().build()?;
    game.click("name")?;
    ["a", "b", "c"].into_iter().try_for_each(|letter| game.type_text(letter))?;
    let world = game.presentation();
    assert_eq!(world.aspect::<Bound>(world.find_id("name").unwrap())?.text, "abc");
    Ok(())
}

#[test]
fn rows_are_in_order_after_winding_back_and_forward() -> Result {
    let mut game = shop("Pointer", "").build()?;
    steps(&mut game, 2);
    let (buy, top) = (game.simulation().find_id("buy").unwrap(), game.ui_rect("buy")?.min.y);
    game.simulation_mut().set_sibling_index(buy, 3)?;
    steps(&mut game, 2);
    let bottom = game.ui_rect("buy")?.min.y;
    game.rewind(3)?;
    assert_eq!(game.ui_rect("buy")?.min.y, top);
    game.wind_forward(3)?;
    assert_eq!(game.ui_rect("buy")?.min.y, bottom);
    Ok(())
}

/// Drags, clicks, types, pauses and rewinds at random, in frames of any length.
fn meddle(game: &mut Game, rng: &mut Rng) -> Result {
    let length = *rng.pick(&[0, 3, 17, 70]).unwrap();
    let area = game.ui_rect("shop")?;
    for _ in 0..rng.below(8) {
        let position = area.min + area.size() * Vec2::new(rng.next_f32(), rng.next_f32());
        let key = *rng.pick(&[Key::ArrowDown, Key::ArrowRight, Key::Enter]).unwrap();
        let event = match rng.below(6) {
            0 | 1 => RawEvent::CursorMoved { position },
            2 | 3 => RawEvent::MouseButton { button: MouseButton::Left, pressed: rng.chance(0.5) },
            4 => RawEvent::Text { text: "é".into() },
            _ => RawEvent::Key { key, pressed: rng.chance(0.5) },
        };
        game.input_at(&event, Duration::from_millis(rng.below(length + 1) as u64));
    }
    let world = game.presentation_mut();
    match rng.below(20) {
        0 => world.singleton_mut::<Flow>().unwrap().pause(),
        1 | 2 => world.singleton_mut::<Flow>().unwrap().resume(),
        3 => world.singleton_mut::<Rewind>().unwrap().go_back(2),
        _ => {}
    }
    game.frame(Duration::from_millis(length as u64))
}

#[test]
fn a_frantic_run_replays_exactly_under_another_frantic_player() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("frantic.replay").display().to_string();
    let (mut game, mut rng) = (shop("Menu", "").build_with(["--record", &file])?, Rng::new(2));
    (0..200).try_for_each(|_| meddle(&mut game, &mut rng))?;
    let (hash, said) = (game.hash(), heard(&game));
    assert!(said.len() > 10, "{said:?}");
    game.finish()?;

    let mut replay = shop("Menu", "").build_with(["--replay", &file, "--size", "500x400"])?;
    while replay.is_running() {
        meddle(&mut replay, &mut rng)?;
    }
    assert_eq!((replay.hash(), heard(&replay)), (hash, said));
    Ok(())
}

#[test]
fn a_click_as_a_save_loads_does_not_reach_the_loaded_game() -> Result {
    let mut game = shop("Menu", "").build()?;
    steps(&mut game, 1);
    let (save, _) = game.save_to_bytes()?;
    game.load_from_bytes("quick", &save)?;
    game.click("buy")?;
    steps(&mut game, 2);
    // This one comes in a later tick than the load, but before the frame that shows it.
    game.load_from_bytes("quick", &save)?;
    for pressed in [true, false] {
        let event = RawEvent::MouseButton { button: MouseButton::Left, pressed };
        game.input_at(&event, Duration::from_millis(25));
    }
    assert_eq!(heard(&game), [""; 0]);
    game.frame(Duration::from_millis(60))?;
    steps(&mut game, 2);
    assert_eq!(heard(&game), [""; 0]);
    game.click("buy")?;
    assert_eq!(heard(&game), ["bought"]);
    Ok(())
}
