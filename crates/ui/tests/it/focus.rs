use windback_input::{Key, PadAxis, PadButton, PadId, RawEvent};
use windback_ui::*;

use crate::rig::{Rig, sized};

/// Three rows of three.
fn keypad(rig: &mut Rig, input: UiInput) -> (ElementId, [ElementId; 9]) {
    let menu = rig.menu(input, Layout::grid([Track::Pixels(60.0); 3], 10.0).with_margin(20.0));
    (menu, [(); 9].map(|()| rig.ui.add(menu, Button::default())))
}

#[test]
fn a_hud_takes_no_keys_even_after_a_click() {
    let mut rig = Rig::default();
    let (_, buttons) = keypad(&mut rig, UiInput::Pointer);
    rig.click(buttons[0]);
    for key in [Key::Tab, Key::Space, Key::Enter, Key::Escape, Key::ArrowDown, Key::W] {
        assert!(!rig.tap(key), "{key:?}");
    }
    assert!(!rig.pad(PadButton::South) && !rig.write("w"));
    assert_eq!(rig.done(), [(buttons[0], Gesture::Pressed)]);
}

#[test]
fn the_focus_moves_by_place_and_by_tab_past_what_is_disabled_or_hidden() {
    let mut rig = Rig::default();
    let (menu, buttons) = keypad(&mut rig, UiInput::Menu);
    rig.ui.set(buttons[4], Button::default().with_disabled(true));
    rig.ui.edit(buttons[8], |it| it.group.hidden = true);
    let mut after = |key| {
        assert!(rig.tap(key));
        buttons.iter().position(|&it| Some(it) == rig.ui.focus()).unwrap()
    };
    use Key::{ArrowDown as Down, ArrowLeft as Left, ArrowRight as Right, ArrowUp as Up, Tab};
    assert_eq!([Left, Down, Right, Up, Left, Up].map(&mut after), [0, 3, 5, 2, 1, 7]);
    assert_eq!([Tab; 5].map(&mut after), [0, 1, 2, 3, 5]);
    assert!(!rig.key(Key::ShiftLeft, true));
    rig.tap(Tab);
    assert_eq!(rig.ui.focus(), Some(buttons[3]));
    assert!(rig.pad(PadButton::Down) && rig.pad(PadButton::South) && rig.pad(PadButton::East));
    assert!(!rig.tap(Key::W) && !rig.pad(PadButton::Start));
    assert_eq!(rig.done(), [(buttons[6], Gesture::Pressed), (menu, Gesture::Cancelled)]);

    rig.ui.edit(buttons[6], |it| it.group.disabled = true);
    rig.wait(0.0);
    assert_eq!(rig.ui.focus(), Some(buttons[3]), "the nearest takes over");
}

#[test]
fn the_ring_shows_for_keys_and_not_for_the_mouse() {
    let mut rig = Rig::default();
    let (_, buttons) = keypad(&mut rig, UiInput::Menu);
    let has_ring = |rig: &mut Rig, index: usize| {
        let [x, y, ..] = rig.rect(buttons[index]);
        rig.pixel(x as u32 + 30, y as u32 - 3) != [0; 3]
    };
    assert!(has_ring(&mut rig, 0) && !has_ring(&mut rig, 1));
    rig.click(buttons[1]);
    assert!(!has_ring(&mut rig, 0) && !has_ring(&mut rig, 1));
    rig.tap(Key::ArrowRight);
    assert!(has_ring(&mut rig, 2));
}

#[test]
fn a_held_stick_repeats_and_the_list_follows_the_focus() {
    let mut rig = Rig::default();
    let menu = rig.menu(UiInput::Menu, Layout::default());
    let area = rig.ui.add(menu, Element::new(ScrollArea::default(), sized(200.0, 120.0)));
    let rows = [(); 8].map(|()| rig.ui.add(area, Button::default()));
    let footer = rig.ui.add(menu, Button::default());
    let stick = |value| RawEvent::PadAxis { pad: PadId(0), axis: PadAxis::LeftY, value };
    for value in [-0.3, -0.7, -0.5, -0.9] {
        assert!(rig.send(stick(value)));
    }
    rig.wait(0.39);
    assert_eq!(rig.ui.focus(), Some(rows[1]));
    for &row in &rows[2..] {
        rig.wait(if row == rows[2] { 0.02 } else { 0.09 });
        let [_, top, _, height] = rig.rect(row);
        assert!(rig.ui.focus() == Some(row) && top >= 0.0 && top + height <= 120.0);
    }
    (0..5).for_each(|_| _ = rig.wait(0.09));
    assert_eq!(rig.ui.focus(), Some(footer), "it does not go round while held");
    rig.send(RawEvent::PadDisconnected { pad: PadId(0) });
    rig.tap(Key::ArrowUp);
    rig.wait(1.0);
    assert_eq!(rig.ui.focus(), Some(rows[7]));
}

#[test]
fn keys_set_sliders_and_checkboxes_and_scroll_what_has_no_control() {
    let mut rig = Rig::default();
    let menu = rig.menu(UiInput::Menu, Layout::default());
    let slider = rig.ui.add(menu, Slider::new(6.0, 0.0, 10.0).with_step(3.0));
    let checkbox = rig.ui.add(menu, Checkbox::new("Rumble", false));
    let credits = rig.ui.add(menu, Element::new(ScrollArea::default(), sized(200.0, 100.0)));
    rig.ui.add(credits, sized(10.0, 500.0));
    for key in [Key::ArrowRight, Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft] {
        rig.tap(key);
    }
    let pairs = [9.0, 10.0, 9.0]
        .map(|it| [Gesture::Changed(it), Gesture::Settled(it)].map(|it| (slider, it)));
    assert_eq!(rig.done(), pairs.as_flattened());
    for key in [Key::ArrowDown, Key::Space, Key::ArrowDown, Key::ArrowDown] {
        rig.tap(key);
    }
    assert_eq!(rig.done(), [(checkbox, Gesture::Toggled(true))]);
    assert_eq!(rig.ui.scroll(credits).y, 48.0);
}

#[test]
fn a_modal_keeps_the_focus_and_the_pointer_and_gives_them_back() {
    let mut rig = Rig::default();
    let first = rig.ui.add(None, Layout::anchored(Anchor::Fill));
    let (_, buttons) = keypad(&mut rig, UiInput::Menu);
    rig.tap(Key::ArrowDown);
    let dialog = Element::new(Panel::default(), Layout::row(8.0).with_anchor(Anchor::Center));
    let dialog = rig.ui.add(first, dialog.with_group(UiInput::Modal));
    let yes = rig.ui.add(dialog, Button::new("Yes"));
    let no = rig.ui.add(dialog, Button::new("No").with_autofocus(true));
    rig.wait(0.0);
    assert_eq!(rig.ui.focus(), Some(no));
    for key in [Key::Tab, Key::ArrowLeft, Key::ArrowUp] {
        rig.tap(key);
        assert!([Some(yes), Some(no)].contains(&rig.ui.focus()));
    }
    assert!(rig.click(buttons[0]) && rig.click_at([1000.0, 700.0]) && rig.tap(Key::Escape));
    assert_eq!(rig.done(), [(dialog, Gesture::Cancelled)]);
    rig.ui.edit(dialog, |it| it.group.hidden = true);
    rig.wait(0.0);
    assert_eq!(rig.ui.focus(), Some(buttons[3]));
}

#[test]
fn a_key_that_was_down_before_a_menu_opened_does_nothing_in_it() {
    let mut rig = Rig::default();
    assert!(!rig.key(Key::Enter, true) && !rig.key(Key::ArrowDown, true));
    let (_, buttons) = keypad(&mut rig, UiInput::Menu);
    assert!(!rig.key(Key::ArrowDown, true) && !rig.key(Key::Enter, false));
    assert_eq!((rig.ui.focus(), rig.done()), (Some(buttons[0]), vec![]));
}

#[test]
fn a_list_shows_what_is_beyond_its_end_controls_and_keeps_its_place_at_another_scale() {
    let mut rig = Rig::default();
    let menu = rig.menu(UiInput::Menu, Layout::default());
    let layout = sized(200.0, 100.0).with_padding(0.0);
    let area = rig.ui.add(menu, Element::new(ScrollArea::default(), layout));
    rig.ui.add(area, sized(10.0, 40.0));
    (0..5).for_each(|_| _ = rig.ui.add(area, Element::new(Button::default(), sized(50.0, 40.0))));
    rig.ui.add(area, sized(10.0, 40.0));
    assert!((0..4).all(|_| rig.tap(Key::ArrowDown)));
    assert_eq!(rig.ui.scroll(area).y, 180.0);
    assert!((0..4).all(|_| rig.tap(Key::ArrowUp)));
    assert_eq!(rig.ui.scroll(area).y, 0.0);

    rig.click_at([100.0, 50.0]);
    rig.send(RawEvent::Wheel { delta: -windback_math::Vec2::Y });
    rig.send(RawEvent::Rescaled { factor: 2.0 });
    assert_eq!(rig.ui.scroll(area).y, 48.0);
}

#[test]
fn a_menu_has_the_keys_again_after_a_field_outside_it() {
    let mut rig = Rig::default();
    let (_, buttons) = keypad(&mut rig, UiInput::Menu);
    let chat =
        rig.ui.add(None, Element::new(TextField::default(), Layout::anchored(Anchor::Bottom)));
    rig.ui.set_focus(chat);
    assert!(rig.write("hello") && rig.tap(Key::Enter) && rig.tap(Key::ArrowRight));
    assert_eq!(rig.ui.focus(), Some(buttons[1]));
}
