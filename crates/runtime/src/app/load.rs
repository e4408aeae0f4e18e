//! Reads a scene in the background, and has its resources ready before anything is spawned.

use std::any::{Any, type_name};
use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use windback_reflect::Document;
use windback_resources::{Description, File, Loading, Ref, Resources, Task};
use windback_scene::{Scene, SceneErrors, Types, Unread};

use super::import::{Held, Importer};
use crate::flow::Failure;
use crate::{Error, Result};

/// A file's content, and what to call the file in errors.
#[derive(Clone, Debug)]
pub struct LoadedFile {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
}

impl LoadedFile {
    /// Reads a file. `name` should let the user find it, so it may be longer than the path that was
    /// asked for; an error is given it too.
    pub fn read(name: String, read: impl FnOnce() -> io::Result<Vec<u8>>) -> Result<Self> {
        match read() {
            Ok(bytes) => Ok(Self { name, bytes }),
            Err(cause) => Err(Unreadable { name, cause }.into()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{name}: cannot be read: {cause}")]
struct Unreadable {
    name: String,
    cause: io::Error,
}

/// Whether a reader's error says that there is no such file. On the web there is none at all.
pub(super) fn is_missing(error: &Error) -> bool {
    let kind = error.downcast_ref::<Unreadable>().map(|it| it.cause.kind());
    matches!(kind, Some(io::ErrorKind::NotFound | io::ErrorKind::Unsupported))
}

type Read = dyn Fn(&str) -> Result<LoadedFile> + Send + Sync;
type Locate = dyn Fn(&str) -> Option<PathBuf> + Send + Sync;

pub(crate) struct Loader {
    pub(crate) resources: Resources,
    pub(super) read: Box<Read>,
    pub(crate) locate: Option<Arc<Locate>>,
    pub(super) importers: Vec<Box<Importer>>,
    scenes_read: AtomicU64,
    /// By the Rust name of the type that each builds.
    pub(super) targets: HashMap<&'static str, fn(&mut Loading, &Ref<()>)>,
}

impl Default for Loader {
    fn default() -> Self {
        let read = |path: &str| LoadedFile::read(path.to_owned(), || Document::read_file(path));
        Self {
            resources: Resources::new(),
            read: Box::new(read),
            locate: Some(Arc::new(|path| Some(path.into()))),
            importers: Vec::new(),
            scenes_read: AtomicU64::new(0),
            targets: HashMap::new(),
        }
    }
}

impl Loader {
    pub(super) fn add_target<T: Any + Send + Sync>(&mut self) {
        self.targets.insert(type_name::<T>(), |loading, name| loading.add(&name.cast::<T>()));
    }

    /// Loads a resource as the type named `target`. With no constructor for that type, as with a
    /// picture on a server, nobody will ask for it, and this returns false.
    pub(crate) fn add(&self, loading: &mut Loading, reference: &Ref<()>, target: &str) -> bool {
        self.targets.get(target).map(|add| add(loading, reference)).is_some()
    }

    pub(crate) fn input_map(&self, path: &str) -> Result<windback_input::InputMap> {
        let file = (self.read)(path)?;
        Ok(windback_input::InputMap::from_bytes(&file.name, &file.bytes)?)
    }

    fn parse(&self, types: &Arc<Types>, path: &str) -> Result<Parsed, Failure> {
        let revision = self.scenes_read.fetch_add(1, Ordering::Relaxed);
        let file = (self.read)(path).map_err(|error| Failure::Unreadable(error.to_string()))?;
        let document = Document::parse(&file.name, &file.bytes)
            .map_err(|error| Failure::Unsound(SceneErrors(vec![error])))?;
        let mut sources = Vec::new();
        let (scene, errors) = Scene::salvage(types, document, path, &mut |prefab| {
            let mut importers = self.importers.iter().rev();
            if let Some(imported) = importers.find_map(|import| import(&self.resources, prefab)) {
                let imported = imported.map_err(|error| Unread::Missing(error.to_string()))?;
                sources.push(imported.source);
                return Ok(Document::parse(prefab, imported.text.as_bytes())?);
            }
            let file = (self.read)(prefab).map_err(|error| Unread::Missing(error.to_string()))?;
            Ok(Document::parse(&file.name, &file.bytes)?)
        });
        scene.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        let described = scene.resources().iter().map(|entry| {
            (&*entry.name, Description::from_box(entry.description(), entry.type_name))
        });
        // The prefabs' paths are names in it too, so that whoever holds a prefab holds the scope.
        let prefabs = scene.files().iter().map(|path| (&**path, Description::new(())));
        let resources = self.resources.scope(path, prefabs.chain(described));
        let mut loading = resources.loading();
        let uses = scene.resource_uses().iter().enumerate();
        let uses = uses.filter(|(_, used)| self.add(&mut loading, &used.reference, used.target));
        let uses = uses.map(|(index, _)| index).collect();
        let scene = Arc::new(LoadedScene { path: path.to_owned(), scene, resources, revision });
        Ok(Parsed { scene, errors, loading, uses, _sources: sources })
    }
}

/// A sound scene, whose resources stay loaded for as long as it exists.
pub(crate) struct LoadedScene {
    pub(crate) path: String,
    pub(crate) scene: Scene,
    /// A scope of its own, so that it disturbs no scene that uses its names for other things.
    pub(crate) resources: Resources,
    /// Higher for one that was read later.
    pub(crate) revision: u64,
}

struct Parsed {
    scene: Arc<LoadedScene>,
    errors: Vec<windback_reflect::Error>,
    loading: Loading,
    /// Which of the scene's resource uses each part of `loading` is for.
    uses: Vec<usize>,
    _sources: Vec<Held>,
}

/// A scene on its way.
pub(crate) struct SceneLoad {
    pub(crate) path: String,
    /// Its outcome has been handed over.
    pub(crate) is_spent: bool,
    task: Task<Result<Parsed, Failure>>,
    progress: f32,
}

impl SceneLoad {
    pub(crate) fn start(loader: &Arc<Loader>, types: &Arc<Types>, path: &str) -> Self {
        let (shared, types, file) = (loader.clone(), types.clone(), path.to_owned());
        let task = loader.resources.spawn(move || shared.parse(&types, &file));
        Self { path: path.to_owned(), is_spent: false, task, progress: 0.0 }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.task.get().is_some_and(|parsed| parsed.iter().all(|it| it.loading.is_done()))
    }

    /// The scene's file counts as one resource. It does not fall when more come to light.
    pub(crate) fn progress(&mut self) -> f32 {
        if let Some(Ok(parsed)) = self.task.get() {
            let counts = parsed.loading.progress();
            self.progress = self.progress.max((counts.done + 1) as f32 / (counts.total + 1) as f32);
        }
        self.progress
    }

    /// The other files that it names, sound or not: prefabs, and those of resources.
    pub(crate) fn files(&self) -> Vec<String> {
        let Ok(Parsed { scene: loaded, .. }) = self.task.wait() else { return Vec::new() };
        let described = loaded.scene.resources().iter().map(|entry| entry.description());
        let described = described.filter_map(|it| Some(it.downcast::<File>()?.path));
        loaded.scene.files().iter().cloned().chain(described).collect()
    }

    pub(crate) fn wait(&self) -> Result<Arc<LoadedScene>, Failure> {
        let Parsed { scene, errors, loading, uses, .. } =
            self.task.wait().as_ref().map_err(Clone::clone)?;
        let mut errors = errors.clone();
        for (outcome, &index) in loading.outcomes().zip(uses) {
            let place = &scene.scene.resource_uses()[index].location;
            errors.extend(outcome.err().map(|it| windback_reflect::Error::new(place.clone(), it)));
        }
        errors.sort_by_key(|it| (it.location().file.clone(), it.location().span.start));
        if errors.is_empty() {
            Ok(scene.clone())
        } else {
            Err(Failure::Unsound(SceneErrors(errors)))
        }
    }
}
