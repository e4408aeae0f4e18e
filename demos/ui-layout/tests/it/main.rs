//! The menu is used by mouse, keys and gamepad, with no window.

use windback::input::{PadId, RawEvent};
use windback::prelude::*;
use windback::testing::{Exactness, UiUser};

fn steps(game: &mut Game, count: usize) -> Result {
    (0..count).try_for_each(|_| game.step())?;
    assert_eq!(game.faults(), [""; 0]);
    Ok(())
}

/// How far the ship goes while a key is held.
fn flight(game: &mut Game, key: Key) -> Result<Vec2> {
    let ship = game.simulation().find_id("ship").unwrap();
    let place = |game: &Game| game.simulation().get::<Transform>(ship).unwrap().xy();
    let before = place(game);
    game.input(&RawEvent::Key { key, pressed: true });
    steps(game, 10)?;
    game.input(&RawEvent::Key { key, pressed: false });
    Ok(place(game) - before)
}

fn pad(game: &mut Game, buttons: &[PadButton]) -> Result {
    for &button in buttons {
        for value in [1.0, 0.0] {
            game.input(&RawEvent::PadButton { pad: PadId(0), button, value });
        }
        steps(game, 2)?;
    }
    Ok(())
}

fn volume(game: &Game, bus: &str) -> Option<f32> {
    game.presentation().singleton::<Preferences>()?.volumes.get(bus).copied()
}

fn caption(game: &Game, id: &str) -> String {
    let world = game.presentation();
    world.get::<Button>(world.find_id(id).unwrap()).unwrap().text.clone()
}

#[test]
fn the_mouse_rebinds_a_key_and_sets_a_volume_and_both_are_kept() -> Result {
    let folder = tempfile::tempdir()?;
    let mut game = ui_layout::app(&folder.path().join("player")).build()?;
    game.click("up/key")?;
    game.press(Key::I)?;
    game.click("sound-tab")?;
    game.click("music-volume/slider")?;
    game.finish()?;

    let mut game = ui_layout::app(&folder.path().join("player")).build()?;
    assert_eq!(flight(&mut game, Key::W)?, Vec2::ZERO);
    assert!(flight(&mut game, Key::I)?.y > 0.1);
    assert_eq!(volume(&game, Bus::MUSIC), Some(0.5));
    game.click("reset")?;
    steps(&mut game, 1)?;
    assert_eq!(caption(&game, "up/key"), "W");
    Ok(())
}

#[test]
fn the_theme_the_menu_s_size_and_the_hint_are_kept() -> Result {
    let folder = tempfile::tempdir()?;
    let mut game = ui_layout::app(folder.path()).build()?;
    let plain = game.ui_rect("title")?;
    ["display-tab", "brass"].into_iter().try_for_each(|id| game.click(id))?;
    steps(&mut game, 1)?;
    let brass = game.ui_rect("title")?;
    ["hints", "size"].into_iter().try_for_each(|id| game.click(id))?;
    game.press(Key::ArrowRight)?;
    steps(&mut game, 1)?;
    let larger = game.ui_rect("title")?;
    assert!(plain != brass && brass != larger);
    game.finish()?;

    let mut game = ui_layout::app(folder.path()).build()?;
    assert_eq!(game.ui_rect("title")?, larger);
    assert!(game.ui_rect("hint").is_err());

    std::fs::write(folder.path().join("looks.ron"), "(format: 2)")?;
    let error = ui_layout::app(folder.path()).build().unwrap_err().to_string();
    assert!(error.contains("looks.ron:1:10"), "{error}");
    Ok(())
}

#[test]
fn keys_alone_swap_two_bindings_and_quit() -> Result {
    use Key::{ArrowDown, ArrowRight, ArrowUp, Enter};
    let folder = tempfile::tempdir()?;
    let mut game = ui_layout::app(folder.path()).build()?;
    steps(&mut game, 1)?;
    [ArrowDown, Enter, Key::S].into_iter().try_for_each(|key| game.press(key))?;
    steps(&mut game, 1)?;
    assert_eq!([caption(&game, "up/key"), caption(&game, "down/key")], ["S", "W"]);
    [ArrowUp, Key::Escape].into_iter().try_for_each(|key| game.press(key))?;
    assert!(game.ui_rect("menu").is_err());
    [Key::M, ArrowUp, Key::ArrowLeft, Enter, ArrowRight]
        .into_iter()
        .try_for_each(|key| game.press(key))?;
    assert!(game.is_running());
    game.press(Enter)?;
    assert!(!game.is_running());
    Ok(())
}

#[test]
fn a_gamepad_alone_rebinds_a_button_and_silences_the_music() -> Result {
    use PadButton::{Down, East, Left, Right, South, Start, Up, West};
    let folder = tempfile::tempdir()?;
    let mut app = ui_layout::app(folder.path());
    let mut game = app.plugin(AudioPlugin::recording(8000)).build()?;
    let loudness = |game: &mut Game| -> Result<f32> {
        let take = |game: &mut Game| game.with_plugin(|it: &mut AudioPlugin, _| it.take_mix());
        steps(game, 30)?;
        take(game);
        steps(game, 10)?;
        Ok(take(game).unwrap().iter().map(|it| it[0].abs()).fold(0.0, f32::max))
    };
    assert!(loudness(&mut game)? > 1e-3);
    pad(&mut game, &[Down, Right, South, West])?;
    assert_eq!(caption(&game, "up/pad"), "West");
    pad(&mut game, &[Left, Up, South, Down, Down])?;
    pad(&mut game, &[Left; 20])?;
    assert_eq!((volume(&game, Bus::MUSIC), loudness(&mut game)?), (Some(0.0), 0.0));
    pad(&mut game, &[East])?;
    assert!(game.ui_rect("menu").is_err());
    pad(&mut game, &[Start])?;
    game.ui_rect("menu").map(drop)
}

#[test]
fn the_menu_and_the_hud_follow_the_window() -> Result {
    let folder = tempfile::tempdir()?;
    let mut game = ui_layout::app(folder.path()).build()?;
    game.click("pilot-tab")?;
    for (width, height, factor, menu_width, has_wrapped) in [
        (1250.0, 720.0, 1.0, 550.0, true),
        (1600.0, 900.0, 2.0, 800.0, true),
        (720.0, 1280.0, 2.0, 656.0, true),
        (2560.0, 1440.0, 1.0, 640.0, false),
    ] {
        game.input(&RawEvent::Resized { size: Vec2::new(width, height) });
        game.input(&RawEvent::Rescaled { factor });
        game.step()?;
        let (menu, margin) = (game.ui_rect("menu")?, 16.0 * factor);
        assert_eq!((menu.min.x, menu.size().x), (margin, menu_width));
        assert!(game.ui_rect("play")?.max.y < height - margin);
        assert_eq!(game.ui_rect("hud")?.max.x, width - margin);
        assert_eq!(game.ui_rect("corner")?.max, Vec2::new(width, height) - margin);
        assert_eq!(game.ui_rect("ember")?.min.y > game.ui_rect("sky")?.min.y, has_wrapped);
    }
    Ok(())
}

#[test]
fn a_played_run_goes_the_same_way_after_a_snapshot_a_rewind_or_a_replay() -> Result {
    let folder = tempfile::tempdir()?;
    Exactness::new(move || ui_layout::app(folder.path()))
        .keys([Key::W, Key::D, Key::ShiftLeft, Key::R])
        .ticks(60)
        .check()
}
