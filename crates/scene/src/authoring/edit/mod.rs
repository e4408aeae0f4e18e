//! A scene file that is open for editing.

mod draft;
mod fields;
mod history;
mod list;
mod nodes;
mod values;
mod wires;

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use windback_ids::Entity;
use windback_reflect::{Document, Encoding, Error, Format};

use self::history::Step;
pub use self::history::Undo;
pub use self::list::DocumentNode;
use self::list::NodeList;
pub use self::values::ScenePart;
pub use self::wires::Wire;
use super::parts::{self, Names};
use super::text::{Group, Style, trivia};
use crate::{Scene, Types, write_atomically};

/// Why an edit was refused. The document is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// It names a node, a part or a field that is not there.
    #[error("{0}")]
    Missing(String),
    /// It adds something that is already there.
    #[error("{0}")]
    Exists(String),
    /// Its value does not fit the field, or it would break the tree.
    #[error("{0}")]
    Invalid(String),
    /// An [`Undo`] was applied before those of later edits.
    #[error("edits are undone from the last to the first, and this is not the last")]
    OutOfOrder,
}

/// The text of a scene, to be changed by commands that can be undone.
///
/// An edit rewrites only the text that it is about, so comments, spacing, unknown types and even
/// errors stay as they are. Its cost is that of the node it changes, not of the file.
pub struct SceneDocument {
    types: Arc<Types>,
    encoding: Encoding,
    style: Style,
    /// The file, with `[]` in place of its list of nodes.
    frame: String,
    nodes: NodeList,
    names: Mutex<Names>,
    /// Tells each state of the text from every other, in any document.
    revision: u64,
    /// What undoes the edit that is under way.
    journal: Vec<Step>,
    /// How many edits are under way, each within the last.
    depth: usize,
}

fn random() -> u64 {
    RandomState::new().hash_one(0)
}

impl SceneDocument {
    /// A scene with nothing in it.
    pub fn new(types: &Arc<Types>, format: Format) -> Self {
        let text = match format {
            Format::Json => {
                format!("{{\n    \"format\": {},\n    \"nodes\": []\n}}\n", Scene::FORMAT)
            }
            _ => format!("(\n    format: {},\n    nodes: [],\n)\n", Scene::FORMAT),
        };
        Self::parse(types, "", text.as_bytes()).expect("an empty scene is well formed")
    }

    /// Opens the content of a RON or JSON scene. Only an error in its syntax or version stops this;
    /// [`Scene::salvage`] finds the others. `file` is its name in errors.
    pub fn parse(types: &Arc<Types>, file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let document = parts::open(file, bytes)?;
        let (text, mut nodes) = (document.text(), NodeList::default());
        let list = parts::field(document.root(), "nodes").filter(|list| list.items().is_ok());
        let frame = list.map_or_else(
            || text.to_owned(),
            |list| {
                let indent = trivia::indent_at(text, list.span().start).unwrap_or_default();
                nodes = Group::of(list, indent).map(NodeList::new).unwrap_or_default();
                [&text[..list.span().start], "[]", &text[list.span().end..]].concat()
            },
        );
        Ok(Self {
            types: types.clone(),
            encoding: document.encoding(),
            style: Style::of(&document),
            frame,
            nodes,
            names: Mutex::default(),
            revision: random(),
            journal: Vec::new(),
            depth: 0,
        })
    }

    /// Changes the types that it knows, as when a game has printed a new schema.
    pub fn set_types(&mut self, types: &Arc<Types>) {
        self.types = types.clone();
    }

    /// The whole text.
    pub fn text(&self) -> String {
        let frame = Document::parse("", self.frame.as_bytes()).ok();
        let list = frame.as_ref().and_then(|frame| parts::field(frame.root(), "nodes"));
        match list.filter(|list| list.items().is_ok()).map(|list| list.span()) {
            Some(span) => {
                [&self.frame[..span.start], &self.nodes.print(&self.style), &self.frame[span.end..]]
                    .concat()
            }
            None => self.frame.clone(),
        }
    }

    /// The content of its file, in the encoding that it was opened in.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text())
    }

    /// Writes it so that a crash leaves the old file or the new one, never a part.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        write_atomically(path.as_ref(), &self.to_bytes())
    }

    /// A number that each edit changes and its undoing brings back, to tell whether there is
    /// anything to save.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What stands for a node in the values that are [read](Self::value) and [set](Self::set) here.
    pub fn handle(&self, id: &str) -> Entity {
        self.names().handle(&windback_reflect::composed(id))
    }

    /// The id that a [`handle`](Self::handle) stands for.
    pub fn id_of(&self, handle: Entity) -> Option<Arc<str>> {
        self.names().id(handle).cloned()
    }

    fn names(&self) -> MutexGuard<'_, Names> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for SceneDocument {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SceneDocument").field("nodes", &self.nodes().len()).finish()
    }
}
