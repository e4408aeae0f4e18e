//! Carries out requests with the disk's part in the background, so that no frame waits for it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use windback_resources::Task;
use windback_scene::SaveReader;

use super::contents::scenes_of;
use super::requests::Request;
use super::{SaveOutcome, Saves, unwritable};
use crate::files::read_at_most;
use crate::flow::Patience;
use crate::{Error, Game, Result, write_atomically};

/// A game that saves faster than the disk writes waits for it, rather than fill the memory.
const MOST_UNDER_WAY: usize = 8;

/// Those whose outcome is still to be told, in order. Dropping it waits for them.
#[derive(Default)]
pub(super) struct Errands(VecDeque<Errand>);

struct Errand {
    /// The file that it loads, if it is no save.
    loads: Option<PathBuf>,
    task: Arc<Task<Result<Content, String>>>,
}

/// What has been read.
#[derive(Default)]
struct Content {
    bytes: Vec<u8>,
    scenes: Vec<String>,
}

impl Errands {
    /// Each waits for the one before, so the last is done only when all are.
    pub(super) fn wait(&self) {
        self.0.back().inspect(|last| _ = last.task.wait());
    }
}

impl Drop for Errands {
    fn drop(&mut self) {
        self.wait();
    }
}

impl Game {
    pub(super) fn start_errand(&mut self, request: Request) {
        match request {
            Request::Save(path) => {
                let written = self.save_to_bytes().map_err(|cause| unwritable(&path, &cause));
                self.queue(None, move || {
                    write_atomically(&path, &written?.0)?;
                    Ok(Content::default())
                });
            }
            // Code such as "load while the player is dead" asks in each tick, and means once.
            Request::Load(path)
                if self.saving.errands.0.back().and_then(|it| it.loads.as_ref()) == Some(&path) => {
            }
            Request::Load(path) => {
                let types = self.types.clone();
                self.queue(Some(path.clone()), move || {
                    let bytes = read_at_most(&path, SaveReader::MAX_BYTES)?;
                    Ok(Content { scenes: scenes_of(&types, &bytes), bytes })
                });
            }
        }
    }

    fn queue(
        &mut self,
        loads: Option<PathBuf>,
        work: impl FnOnce() -> Result<Content> + Send + 'static,
    ) {
        let errands = &mut self.saving.errands.0;
        errands.iter().nth_back(MOST_UNDER_WAY - 1).inspect(|early| _ = early.task.wait());
        let before = errands.back().map(|it| it.task.clone());
        let task = self.loads.loader.resources.spawn(move || {
            before.inspect(|task| _ = task.wait());
            work().map_err(|error| error.to_string())
        });
        errands.push_back(Errand { loads, task: Arc::new(task) });
    }

    /// Has the scenes of the save that is next to be loaded on their way. Says whether all are there.
    pub(crate) fn fetch_saved_scenes(&mut self) -> bool {
        let Some(task) = self.saving.errands.0.front().map(|it| it.task.clone()) else {
            return true;
        };
        let Some(read) = task.get() else { return false };
        let scenes = read.iter().flat_map(|it| &it.scenes);
        scenes.filter(|path| !self.is_scene_at_hand(path)).count() == 0
    }

    /// Tells the outcomes of the errands that are done, and makes a save that has been read due.
    pub(super) fn end_errands(&mut self, patience: Patience) {
        while (patience == Patience::Wait || self.fetch_saved_scenes())
            && let Some(Errand { loads, task }) = self.saving.errands.0.pop_front()
        {
            let outcome = task.wait().as_ref().map_err(Error::msg).and_then(|read| match loads {
                Some(path) => (self.load_from_bytes(&path.display().to_string(), &read.bytes))
                    .map(|lost| SaveOutcome::Loaded { lost }),
                None => Ok(SaveOutcome::Saved),
            });
            let outcome = outcome.unwrap_or_else(|error| {
                self.stages.fault(error.to_string());
                SaveOutcome::Failed(error.to_string())
            });
            if let Some(saves) = self.presentation.singleton_mut::<Saves>() {
                saves.outcome = Some(outcome);
            }
        }
    }

    /// At the end of a run, a save that fails is still reported, and a load is of no use.
    pub(crate) fn finish_saves(&mut self) {
        self.saving.errands.0.retain(|it| it.loads.is_none());
        self.end_errands(Patience::Wait);
    }
}
