//! Saved games.
//!
//! Saving reads the worlds between two ticks and changes nothing. Loading is input: the whole file
//! goes into the next input frame, so a recording needs no other copy.

mod contents;
mod errands;
mod requests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use contents::ReadSave;
pub(crate) use contents::SavedWorld;
use errands::Errands;
pub use requests::{SaveOutcome, Saves};
use windback_scene::SaveReader;

use crate::files::read_at_most;
use crate::flow::Patience;
use crate::{App, Error, Flag, Flags, Game, Plugin, Result, Settings, write_atomically};

/// What a game keeps for its saves between ticks.
#[derive(Default)]
pub(crate) struct Saving {
    /// The save that the next tick is to begin with, and what was read from it.
    due: Option<(Arc<[u8]>, ReadSave)>,
    /// The last tick came from a recording. What that asked for was done when it was recorded.
    pub(crate) is_replaying: bool,
    errands: Errands,
}

impl Game {
    /// Writes every simulated world to a file, so that a crash leaves the old file or the new.
    /// Returns the names of the types that the worlds hold and a save cannot, which are warned of.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let path = path.as_ref();
        let (bytes, omitted) = self.save_to_bytes().map_err(|cause| unwritable(path, &cause))?;
        self.saving.errands.wait();
        write_atomically(path, &bytes)?;
        Ok(omitted)
    }

    /// As [`save`](Self::save), for storage of your own: the file's content, and what is left out.
    pub fn save_to_bytes(&self) -> Result<(Vec<u8>, Vec<String>)> {
        let (bytes, omitted) = self.write_save()?;
        for name in &omitted {
            tracing::warn!(
                "a save leaves out {name}; derive Reflect for it and register it with the App"
            );
        }
        Ok((bytes, omitted))
    }

    /// Checks a save, and has the next tick begin from it. Returns what it holds that this version
    /// of the game has no place for, which is warned of. After an error the game goes on as it was.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        self.saving.errands.wait();
        let bytes = read_at_most(path.as_ref(), SaveReader::MAX_BYTES)?;
        self.load_from_bytes(&path.as_ref().display().to_string(), &bytes)
    }

    /// As [`load`](Self::load), from a file's content. `name` is what messages call it.
    pub fn load_from_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<Vec<String>> {
        let (read, lost) =
            self.read_save(bytes).map_err(|cause| Error::msg(format_args!("{name}: {cause}")))?;
        lost.iter().for_each(|loss| tracing::warn!("{name}: {loss}"));
        self.saving.due = Some((bytes.into(), read));
        Ok(lost)
    }

    /// Carries out what has been asked, and gives the save for the next input frame.
    pub(crate) fn due_save(&mut self, patience: Patience) -> Option<Arc<[u8]>> {
        self.serve_saves(patience);
        self.saving.due.as_ref().map(|(bytes, _)| bytes.clone())
    }

    /// Begins a tick from the save in its input, which in a replay is not the one that was due.
    pub(crate) fn apply_save(&mut self, bytes: Option<&Arc<[u8]>>) {
        let (due, Some(bytes)) = (self.saving.due.take(), bytes) else { return };
        let due = due.filter(|(due, _)| Arc::ptr_eq(due, bytes)).map(|(_, read)| read);
        match due.map_or_else(|| self.read_save(bytes).map(|(read, _)| read), Ok) {
            Ok(read) => self.replace_worlds(read),
            Err(error) => self.stages.fault(format!("a recorded save cannot be loaded: {error}")),
        }
    }
}

fn unwritable(path: &Path, cause: &Error) -> Error {
    Error::msg(format_args!("cannot write {}: {cause}", path.display()))
}

/// Gives a game `--load`. Every [`App`] starts with it; saves themselves do not need it.
#[derive(Debug, Default)]
pub struct SavePlugin {
    path: Option<PathBuf>,
}

impl Plugin for SavePlugin {
    fn build(&mut self, app: &mut App) {
        app.flag(Flag::value("load", "FILE", "begin from a saved game"));
    }

    fn configure(&mut self, flags: &Flags, _: &mut Settings) -> Result {
        self.path = flags.get("load")?;
        Ok(())
    }

    fn start(&mut self, game: &mut Game) -> Result {
        self.path.iter().try_for_each(|path| game.load(path).map(drop))
    }
}
