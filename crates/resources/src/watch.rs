//! Finds out which files have been saved.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::Resources;

/// A file counts as saved once it has been left alone for this long, since an editor may delete it
/// first, or write it in pieces.
const QUIET: Duration = Duration::from_millis(100);

/// How often a folder that is not there is looked for.
const RETRY: Duration = Duration::from_millis(500);

type Locate = dyn Fn(&str) -> Option<PathBuf>;

/// Watches files on disk. It watches their folders, so it also sees one that is replaced, or that
/// was missing and appears.
pub struct Watcher {
    inner: RecommendedWatcher,
    events: Receiver<(Instant, Event)>,
    locate: Box<Locate>,
    known: BTreeSet<String>,
    /// By folder, then by place on disk: the paths by which callers know the file.
    folders: BTreeMap<PathBuf, BTreeMap<PathBuf, Vec<String>>>,
    /// Those whose folder could not be watched.
    lost: Vec<String>,
    last_retry: Instant,
    /// When each was last touched.
    touched: BTreeMap<String, Instant>,
    builds_seen: u64,
}

impl Watcher {
    /// `locate` says where on disk the file with some path is, if it is on disk at all.
    pub fn new(locate: impl Fn(&str) -> Option<PathBuf> + 'static) -> io::Result<Self> {
        let (sender, events) = channel();
        let inner = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Loading a file opens it, which is no change.
            if let Some(event) = event.ok().filter(|it| !matches!(it.kind, EventKind::Access(_))) {
                _ = sender.send((Instant::now(), event));
            }
        });
        Ok(Self {
            inner: inner.map_err(io::Error::other)?,
            events,
            locate: Box::new(locate),
            known: BTreeSet::new(),
            folders: BTreeMap::new(),
            lost: Vec::new(),
            last_retry: Instant::now(),
            touched: BTreeMap::new(),
            builds_seen: 0,
        })
    }

    /// Watches one more file, which need not exist.
    pub fn watch(&mut self, path: &str) {
        if !self.known.contains(path) {
            self.known.insert(path.to_owned());
            self.attach(path);
        }
    }

    /// Watches the [files](Resources::files) of a database. It is cheap to call in each frame.
    pub fn follow(&mut self, resources: &Resources) {
        let builds = resources.read().builds;
        if std::mem::replace(&mut self.builds_seen, builds) != builds {
            resources.files().iter().for_each(|path| self.watch(path));
        }
    }

    /// The files that have been saved, made or deleted since they were last given; sorted.
    pub fn changed(&mut self) -> Vec<String> {
        while let Ok((when, event)) = self.events.try_recv() {
            if event.need_rescan() {
                self.touched.extend(self.known.iter().map(|path| (path.clone(), when)));
            }
            event.paths.iter().for_each(|place| self.note(place, event.kind, when));
        }
        if !self.lost.is_empty() && self.last_retry.elapsed() >= RETRY {
            self.last_retry = Instant::now();
            for path in std::mem::take(&mut self.lost) {
                if self.attach(&path) {
                    self.touched.insert(path, self.last_retry);
                }
            }
        }
        let quiet = self.touched.extract_if(.., |_, when| when.elapsed() >= QUIET);
        quiet.map(|(path, _)| path).collect()
    }

    fn note(&mut self, place: &Path, kind: EventKind, when: Instant) {
        let paths = place.parent().and_then(|folder| self.folders.get(folder)?.get(place));
        self.touched.extend(paths.into_iter().flatten().map(|path| (path.clone(), when)));
        // A watch ends with its folder, as when version control replaces that.
        let is_gone = matches!(
            kind,
            EventKind::Remove(_) | EventKind::Modify(notify::event::ModifyKind::Name(_))
        );
        if is_gone && let Some(files) = self.folders.remove(place) {
            _ = self.inner.unwatch(place);
            self.lost.extend(files.into_values().flatten());
        }
    }

    fn attach(&mut self, path: &str) -> bool {
        let Some(place) = (self.locate)(path) else { return false };
        let attached = real(&place).is_some_and(|place| {
            let Some(folder) = place.parent().map(Path::to_owned) else { return false };
            let is_watched = self.folders.contains_key(&folder)
                || self.inner.watch(&folder, RecursiveMode::NonRecursive).is_ok();
            if is_watched {
                let files = self.folders.entry(folder).or_default();
                files.entry(place).or_default().push(path.to_owned());
            }
            is_watched
        });
        if !attached {
            self.lost.push(path.to_owned());
        }
        attached
    }
}

/// Events name a file by its place with no links in the way.
fn real(place: &Path) -> Option<PathBuf> {
    place.canonicalize().ok().or_else(|| {
        let folder = Path::new(".").join(place.parent()?);
        Some(folder.canonicalize().ok()?.join(place.file_name()?))
    })
}

impl std::fmt::Debug for Watcher {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Watcher").field("files", &self.known).finish_non_exhaustive()
    }
}
