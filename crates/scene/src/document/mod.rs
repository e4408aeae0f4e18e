//! Scene files.

mod connections;
mod links;
mod parse;
mod spawn;

use std::fmt;
use std::sync::Arc;

use windback_reflect::{Document, Location, Reflect};

use crate::Types;

/// A scene file that has been read. It can be spawned any number of times.
pub struct Scene {
    document: Document,
    types: Arc<Types>,
    resources: Vec<ResourceEntry>,
    uses: Vec<ResourceUse>,
    singletons: Vec<Part>,
    nodes: Vec<NodeEntry>,
    connections: Vec<ConnectionEntry>,
}

/// A component, an aspect or a singleton.
struct Part {
    /// An index among the registered types.
    registered: usize,
    value: Box<dyn Reflect>,
    /// Whether it refers to nodes, for which it holds stand-ins until they are spawned.
    has_links: bool,
}

/// The components and aspects that a file gives one node, as a [rule](Types::rule) sees them.
#[derive(Clone, Copy)]
pub struct Siblings<'a> {
    parts: &'a [Part],
    presentation: bool,
}

impl<'a> Siblings<'a> {
    /// The node's `T`, if the file gives it one.
    pub fn get<T: Reflect>(self) -> Option<&'a T> {
        self.parts.iter().find_map(|part| part.value.downcast_ref())
    }

    /// Whether the node is in the presentation.
    pub fn is_presentation(self) -> bool {
        self.presentation
    }
}

/// Nodes refer to each other by their place in the file.
struct NodeEntry {
    id: Arc<str>,
    name: Arc<str>,
    parent: Option<usize>,
    active: bool,
    presentation: bool,
    parts: Vec<Part>,
}

struct ConnectionEntry {
    from: usize,
    signal: String,
    to: usize,
    handler: String,
}

/// One of a scene's `resources`.
#[non_exhaustive]
pub struct ResourceEntry {
    /// What the file calls it.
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

/// Everything that is wrong in a scene file, in the order of the file. There is at least one.
#[derive(Clone, Debug)]
pub struct SceneErrors(pub Vec<windback_reflect::Error>);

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

    /// Reads a `*.scene.ron` or `*.scene.json`. The paths in it are taken from the folder of `path`.
    pub fn parse(types: &Arc<Types>, path: &str, bytes: &[u8]) -> Result<Self, SceneErrors> {
        let document = Document::parse(path, bytes).map_err(|error| SceneErrors(vec![error]))?;
        let (scene, errors) = Self::salvage(types, document, path);
        if errors.is_empty() { Ok(scene) } else { Err(SceneErrors(errors)) }
    }

    /// Reads as much of a scene as is sound, and gives the errors in the rest.
    pub fn salvage(
        types: &Arc<Types>,
        document: Document,
        path: &str,
    ) -> (Self, Vec<windback_reflect::Error>) {
        parse::parse(types, document, path)
    }

    /// The file as it was written.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The resources that it describes, for the caller's database.
    pub fn resources(&self) -> &[ResourceEntry] {
        &self.resources
    }

    /// The resources that it asks for, whether or not it describes them.
    pub fn resource_uses(&self) -> &[ResourceUse] {
        &self.uses
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("file", &self.document.file())
            .field("nodes", &self.nodes.len())
            .finish()
    }
}
