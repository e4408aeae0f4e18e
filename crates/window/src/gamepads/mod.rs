//! Gamepads.

mod reader;
#[cfg(target_os = "linux")]
mod thread;
mod translate;

use std::time::Duration;

#[cfg(not(target_os = "linux"))]
use reader::Reader as Source;
#[cfg(target_os = "linux")]
use thread::ReaderThread as Source;
use windback_input::{PadId, RawEvent, Rumble};

use crate::Error;

/// The system's gamepads. It needs no window, and may hear them whichever window has the focus.
pub struct Gamepads(Source);

impl Gamepads {
    /// Starts to listen. Having no pad plugged in is no error.
    pub fn open() -> Result<Self, Error> {
        Source::open().map(Self)
    }

    /// The next event that is waiting, and how long ago it happened by the system's own stamp.
    pub fn next_event(&mut self) -> Option<(RawEvent, Duration)> {
        self.0.next(None).map(|(event, happened)| (event, happened.elapsed()))
    }

    /// Shakes a pad, for a minute at most. One that is gone or has no motors is left alone.
    pub fn rumble(&mut self, pad: PadId, rumble: Rumble) {
        self.0.rumble(pad, rumble);
    }
}

impl std::fmt::Debug for Gamepads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gamepads").finish_non_exhaustive()
    }
}
