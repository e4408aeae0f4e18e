//! A [`Reader`] that is always listening.
//!
//! On Linux gilrs 0.11 takes one change from its queue of plugged and unplugged pads each time it
//! is woken. Two changes within one frame would wake it once, and leave it one behind for good.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::Duration;

use web_time::Instant;
use windback_input::{PadId, RawEvent, Rumble};

use super::reader::Reader;
use crate::Error;

/// The longest that a rumble waits to be started.
const PATIENCE: Duration = Duration::from_millis(10);

/// The thread ends when this is dropped.
pub(super) struct ReaderThread {
    events: Receiver<(RawEvent, Instant)>,
    rumbles: Sender<(PadId, Rumble)>,
}

impl ReaderThread {
    pub(super) fn open() -> Result<Self, Error> {
        let mut reader = Reader::open()?;
        let ((to_game, events), (rumbles, from_game)) = (channel(), channel());
        let listen = move || {
            loop {
                match from_game.try_recv() {
                    Ok((pad, rumble)) => reader.rumble(pad, rumble),
                    Err(TryRecvError::Empty) => match reader.next(Some(PATIENCE)) {
                        Some(event) => _ = to_game.send(event),
                        // A device that has gone unnoticed ends every wait at once.
                        None => std::thread::sleep(Duration::from_micros(250)),
                    },
                    Err(TryRecvError::Disconnected) => return,
                }
            }
        };
        let thread = std::thread::Builder::new().name("gamepads".into()).spawn(listen);
        thread.map(|_| Self { events, rumbles }).map_err(|it| Error::NoGamepads(it.to_string()))
    }

    pub(super) fn next(&mut self, patience: Option<Duration>) -> Option<(RawEvent, Instant)> {
        self.events.recv_timeout(patience.unwrap_or_default()).ok()
    }

    pub(super) fn rumble(&mut self, pad: PadId, rumble: Rumble) {
        _ = self.rumbles.send((pad, rumble));
    }
}
