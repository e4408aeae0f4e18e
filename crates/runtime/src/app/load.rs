//! Reads a scene, and has its resources ready before anything is spawned.

use std::any::{Any, type_name};
use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use windback_reflect::Document;
use windback_resources::{Description, Ref, ResourceError, Resources};
use windback_scene::{Scene, SceneErrors, Types};

use crate::{Error, Result};

/// A file's content, and what to call the file in errors.
#[derive(Clone, Debug)]
pub struct LoadedFile {
    name: String,
    bytes: Vec<u8>,
}

impl LoadedFile {
    /// Reads a file. `name` should let the user find it, so it may be longer than the path that was
    /// asked for; an error is given it too.
    pub fn read(name: String, read: impl FnOnce() -> io::Result<Vec<u8>>) -> Result<Self> {
        let bytes =
            read().map_err(|error| Error::msg(format_args!("{name}: cannot be read: {error}")))?;
        Ok(Self { name, bytes })
    }
}

type Read = dyn Fn(&str) -> Result<LoadedFile>;
type Build = fn(&Resources, &Ref<()>) -> Result<(), ResourceError>;

pub(crate) struct Loader {
    pub(crate) resources: Resources,
    pub(super) read: Box<Read>,
    /// By the Rust name of the type that each builds.
    targets: HashMap<&'static str, Build>,
}

impl Default for Loader {
    fn default() -> Self {
        let read = |path: &str| LoadedFile::read(path.to_owned(), || std::fs::read(path));
        Self { resources: Resources::new(), read: Box::new(read), targets: HashMap::new() }
    }
}

impl Loader {
    pub(super) fn add_target<T: Any + Send + Sync>(&mut self) {
        self.targets
            .insert(type_name::<T>(), |resources, name| resources.get(&name.cast::<T>()).map(drop));
    }

    pub(super) fn input_map(&self, path: &str) -> Result<windback_input::InputMap> {
        let file = (self.read)(path)?;
        Ok(windback_input::InputMap::from_bytes(&file.name, &file.bytes)?)
    }

    pub(crate) fn scene(&self, types: &Arc<Types>, path: &str) -> Result<Scene> {
        let file = (self.read)(path)?;
        let document =
            Document::parse(&file.name, &file.bytes).map_err(|error| SceneErrors(vec![error]))?;
        let (scene, mut errors) = Scene::salvage(types, document, path);
        for entry in scene.resources() {
            self.resources
                .describe(&entry.name, Description::from_box(entry.description(), entry.type_name));
        }
        for used in scene.resource_uses() {
            // With no constructor for the type, as with a picture on a server, nobody will ask for it.
            let Some(build) = self.targets.get(used.target) else { continue };
            if let Err(error) = build(&self.resources, &used.reference) {
                errors.push(windback_reflect::Error::new(used.location.clone(), error));
            }
        }
        errors.sort_by_key(|error| error.location().span.start);
        if errors.is_empty() { Ok(scene) } else { Err(SceneErrors(errors).into()) }
    }
}
