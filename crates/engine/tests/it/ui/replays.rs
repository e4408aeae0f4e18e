use std::time::Duration;

use windback::Overlay;
use windback::content::{DrawList, MemorySource};
use windback::input::RawEvent;
use windback::prelude::*;
use windback::testing::{Exactness, UiUser};

use super::{Clerk, heard, left, point, shop, shop_scene};
use crate::fixture::{app_with, node, part, steps};

fn picture(game: &Game) -> Vec<Vec<[f32; 2]>> {
    let places = |list: &DrawList| list.vertices().iter().map(|it| it.position).collect();
    game.presentation().singleton::<Overlay>().unwrap().lists().map(places).collect()
}

#[test]
fn a_replay_in_another_window_has_the_same_hashes() -> Result {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("shop.replay").display().to_string();
    let mut game = shop("Menu", "").build_with(["--record", &file, "--size", "1600x900"])?;
    assert_eq!(game.ui_rect("shop")?.size().x, 800.0);
    ["buy", "tip", "wrap", "name"].into_iter().try_for_each(|id| game.click(id))?;
    game.type_text("Zoë \"\\")?;
    game.press(Key::Enter)?;
    let (hash, said) = (game.hash(), heard(&game));
    assert_eq!(said.len(), 4);
    game.finish()?;

    let mut replay = shop("Menu", "").build_with(["--replay", &file, "--size", "200x300"])?;
    // What a watcher does is no part of it.
    replay.click("wrap")?;
    while replay.is_running() {
        replay.step()?;
    }
    assert_eq!((replay.hash(), heard(&replay)), (hash, said));
    Ok(())
}

#[test]
fn a_menu_that_is_played_by_keys_is_exact() -> Result {
    let keys = [Key::ArrowDown, Key::ArrowRight, Key::Enter, Key::Escape];
    Exactness::new(|| shop("Menu", "")).keys(keys).ticks(60).check()
}

#[test]
fn rewinding_puts_values_back_on_the_screen() -> Result {
    let mut game = shop("Pointer", "").build()?;
    steps(&mut game, 3);
    let before = picture(&game);
    game.click("name")?;
    game.type_text("gone")?;
    ["tip", "wrap"].into_iter().try_for_each(|id| game.click(id))?;
    game.input(&RawEvent::CursorLeft);
    game.step()?;
    assert_ne!(picture(&game), before);
    assert_eq!(game.rewind(5)?, 5);
    game.frame(Duration::ZERO)?;
    assert_eq!((picture(&game), heard(&game)), (before, vec![]));
    Ok(())
}

#[test]
fn frames_that_outrun_ticks_show_input_at_once_and_lose_none() -> Result {
    let mut game = shop("Pointer", "").build()?;
    game.click("name")?;
    let text = "the quick brown fox";
    for letter in text.chars() {
        let before = picture(&game);
        game.input_at(&RawEvent::Text { text: letter.into() }, Duration::from_millis(6));
        game.frame(Duration::from_millis(7))?;
        assert_ne!(picture(&game), before);
    }
    game.step()?;
    assert_eq!(part::<TextField>(&mut game, "name").text, text);

    // Three clicks within one tick tick a box.
    let middle = game.ui_rect("wrap")?.center();
    point(&mut game, middle);
    for pressed in [true, false].repeat(3) {
        left(&mut game, pressed);
        game.frame(Duration::ZERO)?;
    }
    assert!(!part::<Checkbox>(&mut game, "wrap").checked);
    game.step()?;
    assert_eq!(heard(&game), ["toggled true", "toggled false", "toggled true"]);
    Ok(())
}

#[test]
fn the_game_has_the_last_word_on_a_value() -> Result {
    let mut game = shop("Menu", "").build()?;
    let (clerk, buy) = (node(&game, "shop"), node(&game, "buy"));
    game.simulation_mut().aspect_mut::<Clerk>(clerk)?.is_strict = true;
    game.simulation_mut().connect(buy, PRESSED, clerk, "Clerk.once")?;
    game.click("name")?;
    ["a", "b", "c"].into_iter().try_for_each(|letter| game.type_text(letter))?;
    assert_eq!(part::<TextField>(&mut game, "name").text, "ABC");

    game.click("tip")?;
    [Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft]
        .into_iter()
        .try_for_each(|key| game.press(key))?;
    assert_eq!(part::<Slider>(&mut game, "tip").value, 0.25);

    let middle = game.ui_rect("buy")?.center();
    point(&mut game, middle);
    [true, false, true, false].into_iter().for_each(|pressed| left(&mut game, pressed));
    game.step()?;
    assert_eq!(heard(&game).iter().filter(|it| *it == "bought").count(), 1);
    Ok(())
}

#[test]
fn a_paused_world_s_own_menu_resumes_it() -> Result {
    let mut game = shop("Modal", "").build()?;
    let (clerk, buy) = (node(&game, "shop"), node(&game, "buy"));
    game.simulation_mut().connect(buy, PRESSED, clerk, "Clerk.resume")?;
    game.simulation_mut().singleton_mut::<Flow>().unwrap().pause();
    steps(&mut game, 2);
    game.click("wrap")?;
    let is_paused = |game: &Game| game.simulation().singleton::<Flow>().unwrap().is_paused();
    assert!(is_paused(&game) && part::<Checkbox>(&mut game, "wrap").checked);
    game.click("buy")?;
    game.step()?;
    assert!(!is_paused(&game));
    Ok(())
}

#[test]
fn the_shown_world_s_interface_is_the_one_in_use_and_a_save_brings_back_its_values() -> Result {
    let files =
        MemorySource::new().with("b.scene.ron", format!("(format: 1, {})", shop_scene("Menu", "")));
    let mut app = app_with(r#"nodes: [(id: "score", components: {"Label": (text: "0")})]"#, files);
    let mut game = app.aspect::<Clerk>().bind("fire", Key::F).bind("walk", Key::W).build()?;
    game.ui_rect("score")?;
    let hud = picture(&game);
    let flow = game.presentation_mut().singleton_mut::<Flow>().unwrap();
    flow.open("shop", "b.scene.ron");
    flow.show("shop");
    steps(&mut game, 2);
    let (save, before) = (game.save_to_bytes()?.0, picture(&game));
    [Key::ArrowDown, Key::Enter, Key::ArrowUp].into_iter().try_for_each(|key| game.press(key))?;
    assert_eq!(heard(&game), ["toggled true"]);
    assert_ne!(picture(&game), before);
    game.load_from_bytes("save", &save)?;
    steps(&mut game, 2);
    assert_eq!(picture(&game), before);
    game.presentation_mut().singleton_mut::<Flow>().unwrap().close("shop");
    steps(&mut game, 2);
    assert_eq!(picture(&game), hud);
    Ok(())
}
