//! Text, shortcuts and the clipboard.

use std::process::Command;

use windback_math::Vec2;
use windback_window::{Clipboard, Event, Key, RawEvent, WindowDesc};

use crate::probe::{Probe, xdotool};
use crate::process::{isolated, on_xvfb};

const LOCALE: [(&str, &str); 2] = [("LC_ALL", "C.UTF-8"), ("XMODIFIERS", "")];

/// A window under a layout. The server gives xdotool's keyboard its layout when that is first used.
fn open(layout: &str) -> Probe {
    xdotool("key Shift_L");
    let set = Command::new("setxkbmap").arg(layout).status();
    assert!(set.expect("setxkbmap comes with Xvfb").success());
    Probe::open(WindowDesc::new("typing").physical_size(300, 200))
}

/// The text that some keys make, with each shortcut after a `^`.
fn typed(probe: &Probe, keys: &str) -> String {
    xdotool(&format!("{keys} key Escape"));
    let events = probe.until(Event::Input(RawEvent::Key { key: Key::Escape, pressed: false }));
    let text = |event| match event {
        Event::Input(RawEvent::Text { text }) => text,
        Event::Input(RawEvent::Shortcut { letter }) => format!("^{letter}"),
        _ => String::new(),
    };
    events.into_iter().map(text).collect()
}

#[test]
fn text_follows_the_layout_with_and_without_an_input_method() {
    on_xvfb("typing::text_follows_the_layout_with_and_without_an_input_method", &LOCALE, || {
        let probe = open("de");
        // By their codes: the keys at Y, Semicolon, Equal (a dead acute), E and Q in the US.
        let keys = "key 29 shift+47 21 26 Return Tab BackSpace ctrl+29 alt+26 ISO_Level3_Shift+24";
        for caret in [None, Some((Vec2::ZERO, Vec2::new(1.0, 20.0))), None] {
            probe.window.set_text_caret(caret);
            // The request is served with the next event.
            typed(&probe, "key Shift_L");
            assert_eq!(typed(&probe, keys), "zÖé^z@", "{caret:?}");
        }
        probe.close();
    });
}

#[test]
fn a_held_key_repeats() {
    on_xvfb("typing::a_held_key_repeats", &LOCALE, || {
        let probe = open("us");
        let backspace = RawEvent::Key { key: Key::Backspace, pressed: true };
        for (key, event) in [("a", RawEvent::Text { text: "a".into() }), ("BackSpace", backspace)] {
            xdotool(&format!("keydown {key}"));
            (0..3).for_each(|_| _ = probe.until(Event::Input(event.clone())));
            xdotool(&format!("keyup {key}"));
        }
        probe.close();
    });
}

#[test]
fn the_clipboard_is_the_servers() {
    on_xvfb("typing::the_clipboard_is_the_servers", &[], || {
        use x11rb::protocol::xproto::ConnectionExt;
        let (x11, _) = crate::probe::x11();
        let atom = x11.intern_atom(false, b"CLIPBOARD").unwrap().reply().unwrap().atom;
        let is_owned = || x11.get_selection_owner(atom).unwrap().reply().unwrap().owner != 0;
        let [mut one, mut other] = [(); 2].map(|()| Clipboard::default());
        assert!(other.text().is_empty() && !is_owned());
        one.set_text("שלום, world");
        assert_eq!(other.text(), "שלום, world");
        assert!(is_owned());
    });
}

#[test]
fn with_no_display_a_clipboard_keeps_its_own_text() {
    isolated("typing::with_no_display_a_clipboard_keeps_its_own_text", &[], || {
        let mut clipboard = Clipboard::default();
        clipboard.set_text("kept");
        assert_eq!([clipboard.text(), Clipboard::default().text()], ["kept", ""]);
    });
}
