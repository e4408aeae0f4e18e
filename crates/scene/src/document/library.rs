//! Gathers the files that a scene needs, and has each read once, after the prefabs that are in it.

use std::collections::HashMap;
use std::sync::Arc;

use windback_reflect::{Document, Error, Location, Value};

use super::links::resolve;
use super::parse::{self, Findings};
use crate::{Prefab, Scene, Types};

/// The most text that a file may come to with its instances written out, in bytes.
const MAX_TEXT: u64 = 1 << 30;

/// All the files of one scene together may come to this many times what one may.
const MAX_TOGETHER: u64 = 4;

/// Why a prefab's file could not be had.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Unread {
    /// It could not be opened. The text says why, and is shown where the prefab is named.
    Missing(String),
    /// It is neither RON nor JSON.
    Malformed(Error),
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Malformed(error)
    }
}

/// What a file comes to with its instances expanded, before overrides remove anything.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: u64,
    text: u64,
    /// The longest chain of prefabs within it.
    nesting: usize,
}

/// A limit was passed, and nothing more is read.
struct Refused;

struct Library<'a> {
    types: &'a Arc<Types>,
    read: &'a mut dyn FnMut(&str) -> Result<Document, Unread>,
    files: Vec<String>,
    /// By path; `None` for a file that could not be had.
    sizes: HashMap<String, Option<Size>>,
    together: Size,
    /// Measured and not yet expanded. Each comes after the prefabs that are in it.
    waiting: Vec<(String, Document)>,
    prefabs: HashMap<String, Arc<Prefab>>,
    findings: Findings,
}

pub(super) fn load(
    types: &Arc<Types>,
    document: Document,
    path: &str,
    read: &mut dyn FnMut(&str) -> Result<Document, Unread>,
) -> (Scene, Vec<Error>) {
    let mut library = Library {
        types,
        read,
        files: Vec::new(),
        sizes: HashMap::new(),
        together: Size::default(),
        waiting: Vec::new(),
        prefabs: HashMap::new(),
        findings: Findings::default(),
    };
    let path = resolve("", path);
    let (file, prefabs) = match library.measure(&document, &mut vec![path.clone()]) {
        Ok(_) => {
            library.expand_waiting();
            let Library { prefabs, findings, .. } = &mut library;
            let file = parse::parse(types, &document, &path, false, prefabs, findings);
            (file, library.spawnable(&document).unwrap_or_default())
        }
        Err(Refused) => (parse::Parsed::empty(types), Vec::new()),
    };
    let Findings { mut errors, mut warnings, resources, uses, .. } = library.findings;
    for list in [&mut errors, &mut warnings] {
        list.sort_by_key(|it| (it.location().file.clone(), it.location().span.start));
        list.dedup();
    }
    let (blueprint, singletons, files) = (file.blueprint, file.singletons, library.files);
    (Scene { document, blueprint, singletons, prefabs, resources, uses, files, warnings }, errors)
}

impl Library<'_> {
    /// Reads every prefab within the file that ends `chain`, and adds up their sizes, so that what
    /// would be too large is refused before any of it is made.
    fn measure(&mut self, document: &Document, chain: &mut Vec<String>) -> Result<Size, Refused> {
        let mut size = Size { text: document.text().len() as u64, ..Size::default() };
        let nodes = field(document.root(), "nodes").and_then(|nodes| nodes.items().ok());
        for node in nodes.into_iter().flatten() {
            size.nodes += 1;
            let named = field(node, "instance");
            if let Some((place, written)) = named.and_then(|it| Some((it, it.path().ok()?))) {
                let path = resolve(chain.last().map_or("", String::as_str), &written);
                let inner = self.size_of(path, &|| place.location(), chain)?.unwrap_or_default();
                let prefix = field(node, "id").map_or(0, |id| id.source().len() as u64);
                size.nodes += inner.nodes;
                size.text += inner.text + inner.nodes * prefix;
                size.nesting = size.nesting.max(inner.nesting + 1);
            }
            self.limit(size, 1, named.unwrap_or(node), "this file")?;
        }
        self.together.nodes += size.nodes;
        self.together.text += size.text;
        self.limit(self.together, MAX_TOGETHER, document.root(), "the scene with all its prefabs")?;
        Ok(size)
    }

    fn limit(&mut self, size: Size, times: u64, place: Value, what: &str) -> Result<(), Refused> {
        let (nodes, text) = (Scene::MAX_NODES as u64 * times, MAX_TEXT * times);
        let cause = if size.nodes > nodes {
            format!("here {what} passes the limit of {nodes} nodes, counting those in instances")
        } else if size.text > text {
            format!(
                "here {what} passes the limit of {} GiB, with instances written out",
                text >> 30
            )
        } else if size.nesting > Scene::MAX_NESTING {
            too_deep()
        } else {
            return Ok(());
        };
        self.findings.errors.push(place.error(cause));
        Err(Refused)
    }

    /// `chain` holds the files that lead to this one.
    fn size_of(
        &mut self,
        path: String,
        place: &dyn Fn() -> Location,
        chain: &mut Vec<String>,
    ) -> Result<Option<Size>, Refused> {
        if let Some(start) = chain.iter().position(|outer| *outer == path) {
            let cycle = chain[start..].join(" -> ");
            let cause = format!("a prefab cannot contain itself: {cycle} -> {path}");
            self.findings.errors.push(Error::new(place(), cause));
            return Ok(None);
        }
        if let Some(&size) = self.sizes.get(&path) {
            return Ok(size);
        }
        if chain.len() > Scene::MAX_NESTING {
            self.findings.errors.push(Error::new(place(), too_deep()));
            return Err(Refused);
        }
        self.files.push(path.clone());
        let size = match (self.read)(&path) {
            Ok(document) => {
                chain.push(path.clone());
                let size = self.measure(&document, chain)?;
                chain.pop();
                self.waiting.push((path.clone(), document));
                Some(size)
            }
            Err(unread) => {
                self.findings.errors.push(match unread {
                    Unread::Missing(cause) => Error::new(place(), cause),
                    Unread::Malformed(error) => error,
                });
                None
            }
        };
        self.sizes.insert(path, size);
        Ok(size)
    }

    fn expand_waiting(&mut self) {
        for (path, document) in std::mem::take(&mut self.waiting) {
            let Self { types, prefabs, findings, .. } = self;
            let file = parse::parse(types, &document, &path, true, prefabs, findings);
            let prefab = Prefab::new(&path, file.blueprint, file.root, file.ids);
            prefabs.insert(path, Arc::new(prefab));
        }
    }

    /// The prefabs that fields and code name, and those that theirs name in turn. These may form a
    /// cycle, as when a slime splits into slimes.
    fn spawnable(&mut self, scene: &Document) -> Result<Vec<Arc<Prefab>>, Refused> {
        for path in &self.types.prefabs {
            self.findings.want_prefab(resolve("", path), &|| scene.root().location());
        }
        let (mut found, mut next) = (Vec::new(), 0);
        while let Some((path, place)) = self.findings.spawnable.get(next).cloned() {
            self.size_of(path.clone(), &|| place.clone(), &mut Vec::new())?;
            self.expand_waiting();
            found.extend(self.prefabs.get(&path).cloned());
            next += 1;
        }
        Ok(found)
    }
}

fn too_deep() -> String {
    format!("here prefabs lie within prefabs past the limit of {} deep", Scene::MAX_NESTING)
}

/// Whatever is wrong with `owner` is reported when its file is expanded.
fn field<'a>(owner: Value<'a>, name: &str) -> Option<Value<'a>> {
    Some(owner.entries().ok()?.find(|entry| entry.name == name)?.value)
}
