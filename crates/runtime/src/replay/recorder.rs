use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::SIMULATION_VERSION;
use super::format::{Encoder, Header};
use crate::{Error, Game, InputFrame, Result, write_atomically};

/// A divergence is found within this many ticks of where it began.
const TICKS_A_HASH: u64 = 30;

/// Writes each tick's input before the tick runs, so that the file holds a tick that crashes.
pub(super) struct Recorder {
    path: PathBuf,
    file: File,
    encoder: Encoder,
}

impl Recorder {
    pub(super) fn start(path: PathBuf, game: &Game) -> Result<Self> {
        let settings = game.settings();
        let mut encoder = Encoder::new(&Header {
            simulation: SIMULATION_VERSION,
            seed: settings.seed,
            tick_rate: settings.tick_rate,
            scene: settings.scene.clone().unwrap_or_default(),
        });
        encoder.hash(game.hash());
        write_atomically(&path, &std::mem::take(&mut encoder.bytes))?;
        let file =
            File::options().append(true).open(&path).map_err(|error| failure(&path, &error))?;
        Ok(Self { path, file, encoder })
    }

    pub(super) fn before_tick(&mut self, input: &InputFrame) -> Result {
        self.encoder.tick(input);
        self.flush()
    }

    pub(super) fn after_tick(&mut self, game: &Game) {
        if game.ticks().is_multiple_of(TICKS_A_HASH) {
            self.encoder.hash(game.hash());
        }
    }

    pub(super) fn finish(&mut self, hash: u64) -> Result {
        self.encoder.hash(hash);
        self.encoder.end();
        self.flush()
    }

    fn flush(&mut self) -> Result {
        self.file.write_all(&self.encoder.bytes).map_err(|error| failure(&self.path, &error))?;
        self.encoder.bytes.clear();
        Ok(())
    }
}

fn failure(path: &std::path::Path, error: &std::io::Error) -> Error {
    Error::msg(format_args!("cannot write {}: {error}", path.display()))
}
