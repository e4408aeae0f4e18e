//! Keys, the mouse and the focus.

use windback_math::Vec2;
use windback_window::{Event, Key, MouseButton, RawEvent, WindowDesc};

use crate::probe::{Probe, xdotool};
use crate::process::on_xvfb;

fn open() -> Probe {
    Probe::open(WindowDesc::new("input").physical_size(300, 200))
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Input(RawEvent::Key { key, pressed })
}

fn is_key(event: &Event) -> bool {
    matches!(event, Event::Input(RawEvent::Key { .. }))
}

#[test]
fn keys_arrive_in_order() {
    on_xvfb("input::keys_arrive_in_order", &[], || {
        let probe = open();
        xdotool("keydown Shift_L key w keyup Shift_L key Left F5 KP_Enter space Escape");
        let mut keys = probe.until(key(Key::Escape, true));
        keys.retain(is_key);
        // A slow machine may hold a key long enough for it to repeat.
        keys.dedup();
        let tap = |which| [key(which, true), key(which, false)];
        let shifted = [
            [key(Key::ShiftLeft, true), key(Key::W, true)],
            [key(Key::W, false), key(Key::ShiftLeft, false)],
        ];
        let taps = [Key::ArrowLeft, Key::F5, Key::NumpadEnter, Key::Space].map(tap);
        assert_eq!(keys, [shifted.concat(), taps.concat()].concat());
        probe.close();
    });
}

#[test]
fn the_mouse_moves_clicks_scrolls_and_leaves() {
    on_xvfb("input::the_mouse_moves_clicks_scrolls_and_leaves", &[], || {
        let probe = open();
        let step = |words, event| {
            xdotool(words);
            probe.until(Event::Input(event));
        };
        step("mousemove 120 45", RawEvent::CursorMoved { position: Vec2::new(120.0, 45.0) });
        step("mousemove_relative -- 7 -3", RawEvent::MouseMotion { delta: Vec2::new(7.0, -3.0) });
        step("mousedown 1", RawEvent::MouseButton { button: MouseButton::Left, pressed: true });
        step("mouseup 1", RawEvent::MouseButton { button: MouseButton::Left, pressed: false });
        step("click 2", RawEvent::MouseButton { button: MouseButton::Middle, pressed: false });
        step("click 3", RawEvent::MouseButton { button: MouseButton::Right, pressed: false });
        step("click 8", RawEvent::MouseButton { button: MouseButton::Back, pressed: false });
        // X11's buttons 4 and 7 are a notch away from the user and a notch to the right.
        step("click 4", RawEvent::Wheel { delta: Vec2::Y });
        step("click 7", RawEvent::Wheel { delta: Vec2::X });
        step("mousemove 700 500", RawEvent::CursorLeft);
        probe.close();
    });
}

#[test]
fn without_the_focus_no_key_or_motion_arrives() {
    on_xvfb("input::without_the_focus_no_key_or_motion_arrives", &[], || {
        let probe = open();
        assert!(probe.window.is_focused());
        probe.unfocus();
        assert!(!probe.window.is_focused());
        // Shift is still held as the focus comes back.
        xdotool(&format!(
            "key a mousemove_relative 5 5 keydown Shift_L windowfocus {} key Escape",
            probe.id
        ));
        let events = probe.until(key(Key::Escape, true));
        let moved = |event: &Event| matches!(event, Event::Input(RawEvent::MouseMotion { .. }));
        assert!(events.contains(&Event::FocusGained), "{events:?}");
        assert!(!events.iter().any(|event| is_key(event) || moved(event)), "{events:?}");
        probe.close();
    });
}

#[test]
fn a_captured_cursor_stays_inside_while_the_window_has_the_focus() {
    on_xvfb("input::a_captured_cursor_stays_inside_while_the_window_has_the_focus", &[], || {
        let probe = open();
        let escapes = || {
            xdotool("mousemove 100 100 mousemove_relative 500 0");
            xdotool("getmouselocation").starts_with("x:600 ")
        };
        assert!(escapes());
        probe.window.set_cursor_captured(true);
        assert!(!escapes());
        xdotool("mousemove_relative 40 0");
        probe.until(Event::Input(RawEvent::MouseMotion { delta: Vec2::new(40.0, 0.0) }));
        probe.unfocus();
        assert!(escapes() && probe.window.is_cursor_captured());
        probe.focus();
        assert!(!escapes());
        probe.window.set_cursor_captured(false);
        assert!(escapes());
        probe.close();
    });
}
