//! Opens a window and prints its events. C captures the cursor, F is full screen, Escape closes.

use std::process::ExitCode;
use std::time::Duration;

use windback_window::{Error, Event, Handler, Key, RawEvent, Window, WindowDesc};

#[derive(Default)]
struct Printer {
    fullscreen: bool,
}

impl Handler for Printer {
    type Error = Error;

    fn opened(&mut self, window: &Window) -> Result<(), Error> {
        println!("opened at {:?}, scale {}", window.size(), window.scale());
        Ok(())
    }

    fn event(&mut self, window: &Window, event: Event) -> Result<(), Error> {
        println!("{event:?}");
        if let Event::Input(RawEvent::Key { key, pressed: true }) = event {
            match key {
                Key::C => window.set_cursor_captured(!window.is_cursor_captured()),
                Key::F => {
                    self.fullscreen = !self.fullscreen;
                    window.set_fullscreen(self.fullscreen);
                }
                Key::Escape => window.close(),
                _ => {}
            }
        }
        Ok(())
    }

    fn frame(&mut self, _window: &Window) -> Result<(), Error> {
        // A game would draw here, and vsync would do the waiting. Wayland shows a window only once
        // something is drawn in it.
        std::thread::sleep(Duration::from_millis(16));
        Ok(())
    }
}

fn main() -> ExitCode {
    match windback_window::run(WindowDesc::new("Events").size(640, 360), Printer::default()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
