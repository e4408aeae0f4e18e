use windback_input::{Key, RawEvent};
use windback_ui::*;

use crate::rig::Rig;

fn text(rig: &Rig, id: ElementId) -> &str {
    let Widget::TextField(field) = &rig.ui.get(id).unwrap().widget else { panic!("no field") };
    &field.text
}

#[test]
fn a_field_takes_the_keys_from_a_click_until_enter_or_escape() {
    let mut rig = Rig::default();
    let field = rig.ui.add(None, TextField::default().with_max_length(3));
    assert!(!rig.write("a") && rig.ui.caret().is_none());
    rig.click(field);
    assert!(rig.tap(Key::W) && rig.write("w") && rig.tap(Key::Space) && rig.write(" é!"));
    assert!(!rig.tap(Key::F5) && rig.ui.caret().is_some());
    assert!(rig.tap(Key::Backspace) && rig.tap(Key::Enter) && !rig.tap(Key::W));
    let edits = ["w", "w é", "w "].map(|it| Gesture::Edited(it.into()));
    let expected = edits.into_iter().chain([Gesture::Submitted("w ".into())]).map(|it| (field, it));
    assert_eq!(rig.done(), expected.collect::<Vec<_>>());

    rig.click(field);
    assert!(rig.tap(Key::Escape) && !rig.tap(Key::Escape));
    rig.click(field);
    assert!(!rig.click_at([600.0, 600.0]) && !rig.tap(Key::W));
}

#[test]
fn text_is_selected_by_mouse_and_goes_through_the_clipboard() {
    let mut rig = Rig::default();
    let field = rig.ui.add(None, TextField::new("one two"));
    rig.click_at([20.0, 19.0]);
    rig.click_at([20.0, 19.0]);
    assert!(rig.send(RawEvent::Shortcut { letter: 'x' }));
    assert_eq!(rig.ui.take_clipboard_request(), Some(ClipboardRequest::Put("one".into())));
    rig.tap(Key::End);
    rig.send(RawEvent::Shortcut { letter: 'v' });
    assert_eq!(rig.ui.take_clipboard_request(), Some(ClipboardRequest::Get));
    rig.ui.paste("one", &mut rig.typesetter);
    assert_eq!(text(&rig, field), " twoone");

    rig.point([180.0, 19.0]);
    rig.left(true);
    rig.point([-50.0, 300.0]);
    rig.left(false);
    rig.write("x");
    assert_eq!(text(&rig, field), "x");
}

#[test]
fn the_caret_stays_in_sight_and_blinks_with_no_layout() {
    let mut rig = Rig::default();
    let field = rig.ui.add(None, TextField::default());
    rig.click(field);
    let layouts = rig.ui.stats().layouts;
    rig.write(&"long ".repeat(30));
    // The field is 192 wide, with 12 of padding.
    assert!((rig.ui.caret().unwrap().center().x - 180.0).abs() <= 1.0, "{:?}", rig.ui.caret());
    rig.tap(Key::Home);
    assert_eq!(rig.ui.caret().unwrap().center().x, 12.0);
    assert_eq!([0.3; 4].map(|seconds| rig.wait(seconds)), [false, true, false, true]);
    assert_eq!(rig.ui.stats().layouts, layouts);
}

#[test]
fn what_an_input_method_composes_is_not_typed_until_it_says_so() {
    let mut rig = Rig::default();
    let menu = rig.menu(UiInput::Menu, Layout::default());
    let field = rig.ui.add(menu, TextField::default());
    let button = rig.ui.add(menu, Button::default());
    assert!(rig.send(RawEvent::Composing { text: "ni".into() }));
    assert!(rig.ui.caret().unwrap().min.x > 20.0);
    assert!(rig.tap(Key::ArrowDown) && rig.tap(Key::Enter) && rig.tap(Key::Escape));
    assert_eq!(rig.done(), []);
    rig.send(RawEvent::Composing { text: String::new() });
    rig.write("ñ");
    rig.tap(Key::ArrowDown);
    assert_eq!((text(&rig, field), rig.ui.focus(), rig.ui.caret()), ("ñ", Some(button), None));

    rig.tap(Key::Tab);
    rig.write("all");
    assert_eq!(text(&rig, field), "all", "Tab selects what is there");
    rig.done();
    assert!(rig.tap(Key::Escape) && rig.tap(Key::Escape));
    assert_eq!(rig.done(), [(menu, Gesture::Cancelled)], "the first Escape only ends the typing");
}

#[test]
fn a_long_text_stays_put_when_something_else_is_laid_out() {
    let mut rig = Rig::default();
    let field = rig.ui.add(None, TextField::default());
    rig.click(field);
    rig.write(&"long ".repeat(30));
    (0..5).for_each(|_| _ = rig.tap(Key::ArrowLeft));
    let caret = rig.ui.caret();
    rig.ui.add(None, Label::new("0:01"));
    rig.wait(0.0);
    assert_eq!(rig.ui.caret(), caret);
}

#[test]
fn the_caret_keeps_its_place_when_the_game_corrects_the_text() {
    let mut rig = Rig::default();
    let field = rig.ui.add(None, TextField::new("AÉ"));
    rig.click(field);
    rig.tap(Key::ArrowLeft);
    for letter in ["b", "7", "c"] {
        rig.write(letter);
        let corrected = text(&rig, field).replace('7', "").to_uppercase();
        rig.ui.set(field, TextField::new(corrected));
    }
    assert_eq!(text(&rig, field), "ABCÉ");
}

#[test]
fn a_key_that_the_game_holds_types_nothing_as_it_repeats() {
    let mut rig = Rig::default();
    let field = rig.ui.add(None, TextField::default());
    assert!(!rig.key(Key::W, true) && !rig.write("w"));
    rig.click(field);
    assert!(!rig.key(Key::W, true) && !rig.write("w"));
    assert!(rig.key(Key::A, true) && rig.write("a"));
    assert!(!rig.key(Key::W, false) && rig.key(Key::W, true) && rig.write("w"));
    assert_eq!(text(&rig, field), "aw");
}

#[test]
fn tab_goes_from_field_to_field_with_no_menu() {
    let mut rig = Rig::default();
    let form = rig.ui.add(None, Layout::column(4.0));
    let first = rig.ui.add(form, TextField::default());
    rig.ui.add(form, Button::new("Send"));
    let second = rig.ui.add(form, TextField::default());
    assert!(!rig.tap(Key::Tab));
    rig.click(first);
    for next in [second, first] {
        assert!(rig.tap(Key::Tab));
        assert_eq!(rig.ui.focus(), Some(next));
    }
}
