//! How aspects and systems ask for a save or a load.

use std::mem::take;
use std::path::PathBuf;

use crate::Game;

/// Saves and loads for game code. Every world has one as a singleton: an aspect calls `cx.saves()`,
/// and a system takes `SingleMut<Saves>`.
///
/// Requests are carried out in order when the tick or the frame has ended. Those made while a
/// replay plays are dropped, so watching one never writes over a player's save.
#[derive(Debug, Default)]
pub struct Saves {
    requests: Vec<Request>,
    outcome: Option<SaveOutcome>,
}

#[derive(Debug)]
enum Request {
    Save(PathBuf),
    Load(PathBuf),
}

/// How a request to [`Saves`] went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveOutcome {
    /// The file is on the disk.
    Saved,
    /// The next tick begins from the file.
    Loaded {
        /// What it held that this version of the game has no place for.
        lost: Vec<String>,
    },
    /// Nothing has changed. The text names the file and the cause, and is among the game's faults.
    Failed(String),
}

impl Saves {
    /// Writes the game to a file, as [`Game::save`] does.
    pub fn save(&mut self, path: impl Into<PathBuf>) {
        self.requests.push(Request::Save(path.into()));
    }

    /// Goes on from a file, as [`Game::load`] does.
    pub fn load(&mut self, path: impl Into<PathBuf>) {
        self.requests.push(Request::Load(path.into()));
    }

    /// How the latest request of any world went, once. It depends on the disk, so only the
    /// presentation is told.
    pub fn take_outcome(&mut self) -> Option<SaveOutcome> {
        self.outcome.take()
    }
}

impl Game {
    pub(crate) fn serve_saves(&mut self) {
        let worlds = self.worlds.iter_mut().map(|it| &mut it.world).chain([&mut self.presentation]);
        // To a world's history, taking a singleton to write is an edit.
        let asking = worlds
            .filter(|world| world.singleton().is_some_and(|it: &Saves| !it.requests.is_empty()));
        let requests = asking
            .filter_map(|world| world.singleton_mut::<Saves>())
            .flat_map(|it| take(&mut it.requests));
        for request in requests.collect::<Vec<_>>() {
            let outcome = match request {
                _ if self.saving.is_replaying => continue,
                Request::Save(path) => self.save(path).map(|_| SaveOutcome::Saved),
                Request::Load(path) => self.load(path).map(|lost| SaveOutcome::Loaded { lost }),
            };
            let outcome = outcome.unwrap_or_else(|error| {
                self.stages.fault(error.to_string());
                SaveOutcome::Failed(error.to_string())
            });
            if let Some(saves) = self.presentation.singleton_mut::<Saves>() {
                saves.outcome = Some(outcome);
            }
        }
    }
}
