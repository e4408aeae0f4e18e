//! Keeps a player's rebinds in a file. Trouble with it is a warning: the game is still playable.

use std::path::PathBuf;
use std::{fs, io};

use windback_input::Rebinds;
use windback_reflect::Document;

use crate::write_atomically;

/// A slider that is being dragged changes a binding in every frame.
const SECONDS_BETWEEN_SAVES: f64 = 1.0;

pub(super) struct Store {
    path: PathBuf,
    /// The revision and the text that were last loaded or saved.
    revision: u64,
    text: String,
    seconds_to_wait: f64,
    /// Whether there is a file that could not be loaded, and so must not be written over.
    is_unread: bool,
}

impl Store {
    pub(super) fn open(path: PathBuf, rebinds: &mut Rebinds) -> Self {
        let name = path.display().to_string();
        let loaded = match Document::read_file(&path) {
            Ok(bytes) => rebinds.load(&name, &bytes).map_err(|error| error.to_string()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            Err(error) => Err(format!("{name}: cannot be read: {error}")),
        };
        let is_unread = loaded
            .inspect_err(|error| tracing::warn!("{error}; the game's own bindings are used"))
            .is_err();
        let (revision, text) = (rebinds.revision(), rebinds.to_ron());
        Self { path, revision, text, seconds_to_wait: 0.0, is_unread }
    }

    pub(super) fn pass_time(&mut self, seconds: f64, rebinds: &Rebinds) {
        self.seconds_to_wait -= seconds;
        if self.seconds_to_wait <= 0.0 && self.revision != rebinds.revision() {
            self.seconds_to_wait = SECONDS_BETWEEN_SAVES;
            self.save(rebinds);
        }
    }

    /// What fails is tried again at the next change, and when the game ends.
    pub(super) fn save(&mut self, rebinds: &Rebinds) {
        self.revision = rebinds.revision();
        let text = rebinds.to_ron();
        if text != self.text {
            match self.set_aside().and_then(|()| write_atomically(&self.path, text.as_bytes())) {
                Ok(()) => self.text = text,
                Err(error) => tracing::warn!("the rebinds are not saved: {error}"),
            }
        }
    }

    fn set_aside(&mut self) -> io::Result<()> {
        if self.is_unread && self.path.is_file() {
            let mut names =
                (1..u32::MAX).map(|n| self.path.with_added_extension(format!("{n}.bak")));
            let aside = names.find(|name| !name.exists()).ok_or(io::ErrorKind::AlreadyExists)?;
            let (old, new) = (self.path.display(), aside.display());
            fs::rename(&self.path, &aside).map_err(|error| {
                io::Error::new(error.kind(), format!("cannot move {old} to {new}: {error}"))
            })?;
            tracing::warn!("{old} could not be loaded, and is kept as {new}");
        }
        self.is_unread = false;
        Ok(())
    }
}
