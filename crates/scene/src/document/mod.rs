//! Scene files.

mod blueprint;
mod connections;
mod halves;
mod instances;
mod library;
mod links;
mod merge;
mod nodes;
mod overrides;
mod parse;
mod parts;
mod revise;
mod spawn;

use std::fmt;
use std::sync::Arc;

pub(crate) use blueprint::{Blueprint, NodeEntry, Part};
pub use library::Unread;
pub(crate) use links::Ids;
pub(crate) use parse::check_format;
pub use parts::Siblings;
pub(crate) use revise::Version;
pub(crate) use spawn::Half;
use windback_reflect::{Document, Error, Location, Reflect};

use crate::{Prefab, Types};

/// A scene file that has been read, with its prefabs. It can be spawned any number of times.
pub struct Scene {
    document: Document,
    pub(crate) blueprint: Blueprint,
    pub(crate) singletons: Vec<Part>,
    /// Those that code may spawn.
    pub(crate) prefabs: Vec<Arc<Prefab>>,
    resources: Vec<ResourceEntry>,
    uses: Vec<ResourceUse>,
    files: Vec<String>,
    warnings: Vec<Error>,
}

/// One of the `resources` of a scene, or of a prefab in it.
#[non_exhaustive]
pub struct ResourceEntry {
    /// What the file calls it. A prefab's has the prefab's path in front: `lamp.scene.ron#brass`.
    pub name: String,
    /// The Rust type of its description.
    pub type_name: &'static str,
    /// Where it is described.
    pub location: Location,
    value: Box<dyn Reflect>,
    clone: fn(&dyn Reflect) -> Box<dyn Reflect>,
}

impl ResourceEntry {
    /// A copy of its description.
    pub fn description(&self) -> Box<dyn Reflect> {
        (self.clone)(&*self.value)
    }
}

/// The first place where a scene asks for a resource as some type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResourceUse {
    /// The reference itself, which all such places share.
    pub reference: windback_ids::Ref<()>,
    /// The Rust type that it must be built as.
    pub target: &'static str,
    /// The place.
    pub location: Location,
}

/// Everything that is wrong in a scene and its prefabs, by file and place. There is at least one.
#[derive(Clone, Debug)]
pub struct SceneErrors(pub Vec<Error>);

impl fmt::Display for SceneErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, error)| {
            write!(f, "{}{error}", if index == 0 { "" } else { "\n" })
        })
    }
}

impl std::error::Error for SceneErrors {}

impl Scene {
    /// The newest version of the format that can be read.
    pub const FORMAT: u32 = 1;

    /// The most nodes that a scene or a prefab may come to, with its instances expanded.
    pub const MAX_NODES: usize = 1_000_000;

    /// How deep prefabs may lie within prefabs.
    pub const MAX_NESTING: usize = 32;

    /// Reads a `*.scene.ron` or `*.scene.json` that names no prefab. The paths in it are taken from
    /// the folder of `path`.
    pub fn parse(types: &Arc<Types>, path: &str, bytes: &[u8]) -> Result<Self, SceneErrors> {
        Self::parse_with(types, path, bytes, &mut |_| {
            Err(Unread::Missing("Scene::parse reads no files; use Scene::parse_with".into()))
        })
    }

    /// Like [`parse`](Self::parse), and calls `read` once with the path of each prefab.
    pub fn parse_with(
        types: &Arc<Types>,
        path: &str,
        bytes: &[u8],
        read: &mut dyn FnMut(&str) -> Result<Document, Unread>,
    ) -> Result<Self, SceneErrors> {
        let document = Document::parse(path, bytes).map_err(|error| SceneErrors(vec![error]))?;
        let (scene, errors) = Self::salvage(types, document, path, read);
        if errors.is_empty() { Ok(scene) } else { Err(SceneErrors(errors)) }
    }

    /// Reads as much of a scene and its prefabs as is sound, and gives the errors in the rest.
    pub fn salvage(
        types: &Arc<Types>,
        document: Document,
        path: &str,
        read: &mut dyn FnMut(&str) -> Result<Document, Unread>,
    ) -> (Self, Vec<Error>) {
        library::load(types, document, path, read)
    }

    /// The file as it was written.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The paths of the prefabs that it needs, at any remove, whether or not they could be read.
    pub fn files(&self) -> &[String] {
        &self.files
    }

    /// The overrides that have nothing left to change. They stay in their files, and do nothing.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The resources that it and its prefabs describe, for the caller's database.
    pub fn resources(&self) -> &[ResourceEntry] {
        &self.resources
    }

    /// The resources that it and its prefabs ask for, whether or not they describe them.
    pub fn resource_uses(&self) -> &[ResourceUse] {
        &self.uses
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("file", &self.document.file())
            .field("nodes", &self.blueprint.nodes.len())
            .finish()
    }
}
