//! Prints what the gamepads do. The south button shakes a pad, and Start ends the program.

use std::time::Duration;

use windback_window::{Error, Gamepads, PadButton, RawEvent, Rumble};

fn main() -> Result<(), Error> {
    let mut gamepads = Gamepads::open()?;
    loop {
        while let Some((event, _)) = gamepads.next_event() {
            println!("{event:?}");
            match event {
                RawEvent::PadButton { pad, button: PadButton::South, value: 1.0 } => {
                    gamepads.rumble(pad, Rumble::new(1.0, 0.3).motors(1.0, 0.25));
                }
                RawEvent::PadButton { button: PadButton::Start, .. } => return Ok(()),
                _ => {}
            }
        }
        std::thread::sleep(Duration::from_millis(16));
    }
}
