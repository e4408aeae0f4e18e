//! The title, the size and the scale.

use windback_window::{Event, WindowDesc};
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt;

use crate::probe::{Probe, x11, xdotool};
use crate::process::on_xvfb;

/// winit reads the setting from the root, and is told of a change through a window that it watches.
fn set_dpi(dpi: u32, watched: Option<u32>) {
    let (x11, root) = x11();
    let (name, value) = (AtomEnum::RESOURCE_MANAGER, format!("Xft.dpi:\t{dpi}\n"));
    for window in [root].into_iter().chain(watched) {
        let change = x11.change_property8(
            PropMode::REPLACE,
            window,
            name,
            AtomEnum::STRING,
            value.as_bytes(),
        );
        change.unwrap().check().unwrap();
    }
}

#[test]
fn the_user_and_the_program_both_resize_and_the_title_changes() {
    on_xvfb("shape::the_user_and_the_program_both_resize_and_the_title_changes", &[], || {
        let probe = Probe::open(WindowDesc::new("Première").physical_size(300, 200));
        let title = || xdotool(&format!("getwindowname {}", probe.id));
        assert_eq!((probe.window.size(), title().as_str()), ((300, 200), "Première"));

        xdotool(&format!("windowsize {} 417 123", probe.id));
        probe.until(Event::Resized { width: 417, height: 123 });
        assert_eq!(probe.window.size(), (417, 123));

        // Neither a NUL nor a side of zero is something that X11 can take.
        probe.window.set_title("level\0two");
        probe.window.request_size(0, 50);
        probe.until(Event::Resized { width: 1, height: 50 });
        assert_eq!(title(), "level two");
        probe.close();
    });
}

#[test]
fn a_logical_size_follows_the_scale() {
    on_xvfb("shape::a_logical_size_follows_the_scale", &[], || {
        set_dpi(144, None);
        let probe = Probe::open(WindowDesc::new("scale").size(200, 100));
        assert_eq!((probe.window.size(), probe.window.scale()), ((300, 150), 1.5));
        set_dpi(192, Some(probe.id));
        probe.until(Event::ScaleChanged(2.0));
        probe.until(Event::Resized { width: 400, height: 200 });
        assert_eq!(probe.window.scale(), 2.0);
        probe.close();
    });
}
