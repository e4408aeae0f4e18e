use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use windback_scene::Trace;

use super::SIMULATION_VERSION;
use super::format::{Encoder, Header, MAX_BYTES};
use crate::save::SavedWorld;
use crate::{Error, Game, InputFrame, Result, write_atomically};

/// Hashes are spaced so that they cost about as much a tick as hashing this many entities would.
const ENTITIES_A_TICK: usize = 500;
/// However large the game, a divergence is found within this many ticks of where it began.
const MOST_TICKS_A_HASH: usize = 30;
/// Tracing stops here, which leaves the input room for days of play.
const MAX_TRACED_BYTES: usize = MAX_BYTES / 4 * 3;

/// Writes each tick's input before the tick runs, so that the file holds a tick that crashes.
pub(super) struct Recorder {
    path: PathBuf,
    file: File,
    written: usize,
    encoder: Encoder,
    /// By the name of the world, while the state is being recorded too.
    traces: Option<BTreeMap<String, Trace>>,
    next_hash: u64,
}

impl Recorder {
    pub(super) fn start(path: PathBuf, traced: bool, game: &Game) -> Result<Self> {
        let settings = game.settings();
        let mut encoder = Encoder::new(&Header {
            simulation: SIMULATION_VERSION,
            seed: settings.seed,
            tick_rate: settings.tick_rate.get(),
            rewind_reach: settings.rewind_reach,
            scene: settings.scene.clone().unwrap_or_default(),
        });
        write_atomically(&path, &std::mem::take(&mut encoder.bytes))?;
        let file =
            File::options().append(true).open(&path).map_err(|error| failure(&path, &error))?;
        let traces = traced.then(BTreeMap::new);
        let mut recorder = Self { path, file, written: 0, encoder, traces, next_hash: 0 };
        recorder.after_tick(game);
        recorder.flush().map(|()| recorder)
    }

    pub(super) fn before_tick(&mut self, input: &InputFrame) -> Result {
        self.encoder.tick(input);
        self.flush()
    }

    pub(super) fn after_tick(&mut self, game: &Game) {
        if self.traces.take_if(|_| self.written > MAX_TRACED_BYTES).is_some() {
            tracing::warn!(
                "{} is near the limit of its size, so --verify stops here",
                self.path.display()
            );
        }
        if let Some(traces) = &mut self.traces {
            for (name, world) in game.worlds() {
                let (trace, own) =
                    (traces.entry(name.to_owned()).or_default(), SavedWorld::of(name, world));
                self.encoder.trace(name, |out| trace.write(&game.types, world, &[&own], out));
            }
        }
        if self.traces.is_some() || game.ticks() >= self.next_hash {
            let entities: usize = game.worlds().map(|(_, world)| world.len()).sum();
            self.next_hash =
                game.ticks() + entities.div_ceil(ENTITIES_A_TICK).min(MOST_TICKS_A_HASH) as u64;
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
        self.written += self.encoder.bytes.len();
        self.encoder.bytes.clear();
        Ok(())
    }
}

fn failure(path: &Path, error: &std::io::Error) -> Error {
    Error::msg(format_args!("cannot write {}: {error}", path.display()))
}
