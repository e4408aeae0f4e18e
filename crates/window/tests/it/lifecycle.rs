//! Opening, closing and failing.

use std::cell::RefCell;
use std::rc::Rc;

use windback_window::{Error, Event, Handler, Window, WindowDesc, display_available, run};

use crate::probe::{Probe, xdotool};
use crate::process::{isolated, on_xvfb};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Logs its calls, closes on its third frame, and fails in the call named `fails`.
struct Scripted {
    log: Rc<RefCell<Vec<&'static str>>>,
    fails: &'static str,
}

impl Scripted {
    fn note(&self, call: &'static str) -> Outcome {
        self.log.borrow_mut().push(call);
        if call == self.fails { Err(format!("{call} failed").into()) } else { Ok(()) }
    }
}

impl Handler for Scripted {
    type Error = Box<dyn std::error::Error>;

    fn opened(&mut self, _: &Window) -> Outcome {
        self.note("opened")
    }

    fn frame(&mut self, window: &Window) -> Outcome {
        if self.log.borrow().len() == 3 {
            window.close();
        }
        self.note("frame")
    }

    fn closed(&mut self) -> Outcome {
        self.note("closed")
    }
}

/// The calls that were made, and the text of the error if there was one.
fn script(fails: &'static str) -> (String, String) {
    let log = Rc::default();
    let outcome =
        run(WindowDesc::new("script").size(64, 64), Scripted { log: Rc::clone(&log), fails });
    assert_eq!(Rc::strong_count(&log), 1, "the handler was not dropped");
    (log.take().join(" "), outcome.err().map(|error| error.to_string()).unwrap_or_default())
}

#[test]
fn frames_run_until_closed_and_there_is_no_second_run() {
    on_xvfb("lifecycle::frames_run_until_closed_and_there_is_no_second_run", &[], || {
        assert!(display_available());
        assert_eq!(script(""), ("opened frame frame frame closed".into(), String::new()));
        assert_eq!(script(""), (String::new(), Error::AlreadyRun.to_string()));
    });
}

#[test]
fn an_error_in_a_frame_ends_the_run() {
    on_xvfb("lifecycle::an_error_in_a_frame_ends_the_run", &[], || {
        assert_eq!(script("frame"), ("opened frame closed".into(), "frame failed".into()));
    });
}

#[test]
fn an_error_on_opening_ends_the_run() {
    on_xvfb("lifecycle::an_error_on_opening_ends_the_run", &[], || {
        assert_eq!(script("opened"), ("opened".into(), "opened failed".into()));
    });
}

#[test]
fn an_error_on_closing_is_returned_and_a_dead_wayland_gives_way_to_x11() {
    let test = "lifecycle::an_error_on_closing_is_returned_and_a_dead_wayland_gives_way_to_x11";
    on_xvfb(test, &[("WAYLAND_DISPLAY", "/nonexistent/wayland-0")], || {
        assert_eq!(
            script("closed"),
            ("opened frame frame frame closed".into(), "closed failed".into())
        );
    });
}

#[test]
fn a_request_to_close_is_granted_unless_declined() {
    on_xvfb("lifecycle::a_request_to_close_is_granted_unless_declined", &[], || {
        let probe = Probe::open(WindowDesc::new("close"));
        for _ in 0..2 {
            probe.click_close();
            probe.until(Event::CloseRequested);
        }
        assert_eq!(probe.ended(), Ok(()));
    });
}

#[test]
fn a_window_destroyed_from_outside_ends_the_run() {
    on_xvfb("lifecycle::a_window_destroyed_from_outside_ends_the_run", &[], || {
        let probe = Probe::open(WindowDesc::new("doomed"));
        let window = probe.window.clone();
        xdotool(&format!("windowclose {}", probe.id));
        assert_eq!(probe.ended(), Ok(()));
        window.set_title("gone");
    });
}

#[test]
fn no_display_is_an_error_that_says_so() {
    isolated("lifecycle::no_display_is_an_error_that_says_so", &[], || {
        assert!(!display_available());
        let error = "there is no display: DISPLAY is not set, and WAYLAND_DISPLAY is not set";
        assert_eq!(script(""), (String::new(), error.into()));
    });
}

#[test]
fn a_display_that_is_named_but_absent_is_not_available() {
    let variables = [("DISPLAY", ":absent.0"), ("WAYLAND_DISPLAY", "/nonexistent/wayland-0")];
    isolated("lifecycle::a_display_that_is_named_but_absent_is_not_available", &variables, || {
        assert!(!display_available());
        let (_, error) = script("");
        assert!(
            error.contains("DISPLAY=:absent.0") && error.contains("/nonexistent/wayland-0"),
            "{error}"
        );
    });
}
