//! How aspects and systems ask for a save or a load.

use std::mem::take;
use std::path::PathBuf;

use crate::Game;
use crate::flow::Patience;

/// Saves and loads for game code. Every world has one as a singleton: an aspect calls `cx.saves()`,
/// and a system takes `SingleMut<Saves>`.
///
/// Requests are taken in order when the tick or the frame has ended, and the game goes on while the
/// disk works. Those made while a replay plays are dropped, so watching one never writes over a
/// player's save.
#[derive(Debug, Default)]
pub struct Saves {
    requests: Vec<Request>,
    pub(super) outcome: Option<SaveOutcome>,
}

#[derive(Debug)]
pub(super) enum Request {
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
    pub(crate) fn serve_saves(&mut self, patience: Patience) {
        let worlds = self.worlds.iter_mut().map(|it| &mut it.world).chain([&mut self.presentation]);
        // To a world's history, taking a singleton to write is an edit.
        let asking = worlds
            .filter(|world| world.singleton().is_some_and(|it: &Saves| !it.requests.is_empty()));
        let requests = asking
            .filter_map(|world| world.singleton_mut::<Saves>())
            .flat_map(|it| take(&mut it.requests));
        let requests: Vec<_> = requests.collect();
        if !self.saving.is_replaying {
            requests.into_iter().for_each(|request| self.start_errand(request));
        }
        self.end_errands(patience);
    }
}
