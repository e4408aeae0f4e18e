use windback::input::{Button as Bound, RawEvent, Rebinds, Slot};
use windback::prelude::*;
use windback::testing::UiUser;

use super::{heard, left, point, shop, state};
use crate::fixture::{node, part, steps};

#[test]
fn widgets_signal_in_either_world_and_their_input_drives_no_action() -> Result {
    for marks in ["", "presentation: true,"] {
        let mut game = shop("Pointer", marks).build()?;
        ["buy", "wrap", "tip", "name"].into_iter().try_for_each(|id| game.click(id))?;
        game.input(&RawEvent::Key { key: Key::W, pressed: true });
        game.type_text("wo")?;
        assert!(!game.simulation().singleton::<Actions>().unwrap().get("walk").held());
        game.press(Key::Enter)?;
        assert_eq!(heard(&game), ["bought", "toggled true", "settled 0.5", "submitted wo"]);
        assert!(state(&game).is_pointer_over());
    }
    Ok(())
}

#[test]
fn a_hud_leaves_keys_and_other_clicks_to_the_game_and_a_menu_takes_its_own() -> Result {
    let mut game = shop("Pointer", "").build()?;
    game.click("buy")?;
    game.press(Key::Space)?;
    point(&mut game, Vec2::ONE);
    left(&mut game, true);
    game.step()?;
    assert_eq!(heard(&game), ["bought", "walk", "fire"]);

    let mut game = shop("Menu", "").build()?;
    game.step()?;
    [Key::Space, Key::W, Key::Escape].into_iter().try_for_each(|key| game.press(key))?;
    assert_eq!(heard(&game), ["bought", "walk", "cancelled"]);
    Ok(())
}

#[cfg(feature = "window")]
#[test]
fn escape_leaves_a_field_and_only_then_quits() -> Result {
    let mut game = shop("Pointer", "").build()?;
    game.click("name")?;
    for quits in [false, true] {
        assert_eq!(state(&game).is_typing(), !quits);
        assert_eq!(
            game.presentation().singleton::<windback::TextEntry>().unwrap().caret().is_some(),
            !quits
        );
        game.press(Key::Escape)?;
        let actions = game.presentation().singleton::<Actions>().unwrap();
        assert_eq!(actions.get("window.quit").pressed(), quits);
    }
    Ok(())
}

#[test]
fn text_is_cut_and_pasted() -> Result {
    let mut game = shop("Pointer", "").build()?;
    game.click("name")?;
    game.type_text("ab")?;
    "axvv".chars().for_each(|letter| game.input(&RawEvent::Shortcut { letter }));
    game.step()?;
    assert_eq!(part::<TextField>(&mut game, "name").text, "abab");
    Ok(())
}

#[test]
fn it_stands_aside_while_a_key_is_being_bound() -> Result {
    let mut game = shop("Menu", "").build()?;
    game.step()?;
    // This press would repeat for ever, since its release goes to the listener.
    game.input(&RawEvent::Key { key: Key::ArrowDown, pressed: true });
    game.step()?;
    game.presentation_mut().singleton_mut::<Rebinds>().unwrap().listen(Slot::keys("walk"))?;
    game.input(&RawEvent::Key { key: Key::ArrowDown, pressed: false });
    game.step()?;
    game.press(Key::Enter)?;
    steps(&mut game, 40);
    let rebinds = game.presentation().singleton::<Rebinds>().unwrap();
    assert_eq!(rebinds.button(&Slot::keys("walk")), Bound::from(Key::Enter));
    assert_eq!((state(&game).focus(), heard(&game)), (Some(node(&game, "wrap")), vec![]));
    Ok(())
}

#[test]
fn a_captured_cursor_clicks_nothing() -> Result {
    let mut game = shop("Pointer", "").build()?;
    game.simulation_mut().singleton_mut::<Controls>().unwrap().capture_cursor(true);
    game.click("buy")?;
    assert_eq!(heard(&game), ["fire"]);
    Ok(())
}
