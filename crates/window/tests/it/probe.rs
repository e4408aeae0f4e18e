//! A window on a thread of its own, whose events the test reads.

use std::process::Command;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windback_window::{Error, Event, Handler, RawEvent, Window, WindowDesc};
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

const PATIENCE: Duration = Duration::from_secs(30);

struct Forwarder {
    window: Sender<Window>,
    events: Sender<Event>,
    declined: bool,
}

impl Handler for Forwarder {
    type Error = Error;

    fn opened(&mut self, window: &Window) -> Result<(), Error> {
        self.window.send(window.clone()).ok();
        Ok(())
    }

    /// Declines the first request to close.
    fn event(&mut self, window: &Window, event: Event) -> Result<(), Error> {
        if event == Event::CloseRequested && !std::mem::replace(&mut self.declined, true) {
            window.keep_open();
        }
        self.events.send(event).ok();
        Ok(())
    }

    fn frame(&mut self, _: &Window) -> Result<(), Error> {
        std::thread::sleep(Duration::from_millis(2));
        Ok(())
    }
}

pub(crate) struct Probe {
    pub(crate) window: Window,
    pub(crate) id: u32,
    events: Receiver<Event>,
    thread: JoinHandle<Result<(), Error>>,
}

impl Probe {
    /// Opens a window at the screen's top left, and gives it the focus.
    pub(crate) fn open(desc: WindowDesc) -> Self {
        let ((to_window, window), (to_events, events)) = (channel(), channel());
        let handler = Forwarder { window: to_window, events: to_events, declined: false };
        let thread = std::thread::spawn(|| windback_window::run(desc, handler));
        let Ok(window) = window.recv_timeout(PATIENCE) else {
            panic!("no window: {:?}", thread.join())
        };
        let RawWindowHandle::Xlib(handle) = window.window_handle().unwrap().as_raw() else {
            panic!("not an X11 window");
        };
        let probe = Self { window, id: handle.window as u32, events, thread };
        xdotool(&format!("windowmap --sync {}", probe.id));
        probe.focus();
        probe
    }

    pub(crate) fn focus(&self) {
        xdotool(&format!("windowfocus {}", self.id));
        self.until(Event::FocusGained);
    }

    pub(crate) fn unfocus(&self) -> Vec<Event> {
        let (x11, root) = x11();
        x11.set_input_focus(x11rb::protocol::xproto::InputFocus::NONE, root, 0u32)
            .unwrap()
            .check()
            .unwrap();
        self.until(Event::Input(RawEvent::FocusLost))
    }

    /// Waits for an event, and returns those that came before it.
    #[track_caller]
    pub(crate) fn until(&self, wanted: Event) -> Vec<Event> {
        let mut before = Vec::new();
        loop {
            match self.events.recv_timeout(PATIENCE) {
                Ok(event) if event == wanted => return before,
                Ok(event) => before.push(event),
                Err(_) => panic!("{wanted:?} never came; these did: {before:#?}"),
            }
        }
    }

    /// What a window manager sends when the close button is clicked.
    pub(crate) fn click_close(&self) {
        let (x11, _) = x11();
        let atom =
            |name: &str| x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let message = ClientMessageEvent::new(
            32,
            self.id,
            atom("WM_PROTOCOLS"),
            [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        x11.send_event(false, self.id, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    /// Waits for the loop to end by itself, and returns what `run` did.
    pub(crate) fn ended(self) -> Result<(), Error> {
        while self.events.recv_timeout(PATIENCE).is_ok() {}
        let dropped = self.events.try_recv() == Err(std::sync::mpsc::TryRecvError::Disconnected);
        assert!(dropped, "the loop is still running");
        self.thread.join().unwrap()
    }

    pub(crate) fn close(self) {
        self.window.close();
        assert_eq!(self.ended(), Ok(()));
    }
}

/// A connection to the test's server, and its root window.
pub(crate) fn x11() -> (RustConnection, u32) {
    let (connection, screen) = x11rb::connect(None).unwrap();
    let root = x11rb::connection::Connection::setup(&connection).roots[screen].root;
    (connection, root)
}

#[track_caller]
pub(crate) fn xdotool(words: &str) -> String {
    let output =
        Command::new("xdotool").args(words.split(' ')).output().expect("xdotool is installed");
    assert!(
        output.status.success(),
        "xdotool {words}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
