//! What the names of nodes, resources and files mean within one scene file.

use std::any::type_name;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use windback_ids::{Entity, Ref};
use windback_reflect::{Links, Value, unknown_name};

use super::ResourceUse;
use super::blueprint::stand_in;
use super::parse::Findings;
use crate::Prefab;

/// The place of each node by its id. The root of an instance's prefab has two.
pub(crate) type Ids = HashMap<Arc<str>, usize>;

pub(super) struct FileLinks<'a> {
    pub(super) path: &'a str,
    pub(super) findings: &'a mut Findings,
    pub(super) ids: Ids,
    /// The place of each instance that the file lists.
    pub(super) instances: Ids,
    /// The instances whose prefab could not be had. What they might hold is not complained of.
    pub(super) unread: HashSet<Arc<str>>,
    /// The resources that the file keeps to itself, as a prefab does.
    pub(super) private: HashSet<String>,
    /// For each node, whether it is in the presentation.
    pub(super) presentation: Vec<bool>,
    /// Whether the value being read is in the presentation, and so may refer to either world.
    pub(super) in_presentation: bool,
    /// Set when a value refers to a node.
    pub(super) linked: bool,
}

/// Where a path that is written in the file `from` leads, in its one spelling: `/` between names,
/// no `.`, and `..` only at the start.
pub(super) fn resolve(from: &str, written: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let absolute =
        written.starts_with(SEPARATORS) || matches!(written.get(1..3), Some(":/" | ":\\"));
    let folder = from.rfind(SEPARATORS).filter(|_| !absolute).map_or("", |slash| &from[..=slash]);
    let path = format!("{folder}{written}");
    let mut names = Vec::new();
    for name in path.split(SEPARATORS) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    // Two separators start a Windows network path.
    let root = path.len() - path.trim_start_matches(SEPARATORS).len();
    "/".repeat(root.min(2)) + &names.join("/")
}

impl<'a> FileLinks<'a> {
    pub(super) fn new(path: &'a str, findings: &'a mut Findings) -> Self {
        Self {
            path,
            findings,
            ids: Ids::new(),
            instances: Ids::new(),
            unread: HashSet::new(),
            private: HashSet::new(),
            presentation: Vec::new(),
            in_presentation: false,
            linked: false,
        }
    }

    /// `None` for an id within an instance that could not be read.
    pub(super) fn index_of(&mut self, id: &str) -> Result<Option<usize>, String> {
        match self.ids.get(id) {
            Some(&index) => Ok(Some(index)),
            None if id.split_once('/').is_some_and(|(it, _)| self.unread.contains(it)) => Ok(None),
            None => Err(self.findings.unknown_id(id, "the id of a node in this file", &self.ids)),
        }
    }

    /// The name under which a resource of this file is known to the game.
    pub(super) fn resource_named(&self, name: &str) -> String {
        if self.private.contains(name) { format!("{}#{name}", self.path) } else { name.to_owned() }
    }
}

impl Findings {
    pub(super) fn unknown_id(&mut self, id: &str, what: &str, ids: &Ids) -> String {
        // Each guess reads every id, and a large file can have very many bad ones.
        const MOST_GUESSES: usize = 100;
        self.guesses += 1;
        let known = ids.iter().take_while(|_| self.guesses <= MOST_GUESSES);
        let mut known: Vec<_> = known.map(|(id, index)| (index, &**id)).collect();
        known.sort_unstable();
        unknown_name(id, what, known.into_iter().map(|(_, id)| id))
    }
}

impl Links for FileLinks<'_> {
    fn node(&mut self, id: &str) -> Result<Entity, String> {
        let Some(index) = self.index_of(id)? else { return Ok(Entity::NONE) };
        if self.presentation[index] && !self.in_presentation {
            return Err(format!(
                "{id:?} is a presentation node, which the simulation may not depend on"
            ));
        }
        self.linked = true;
        Ok(stand_in(index))
    }

    fn resource(
        &mut self,
        name: &str,
        target: &'static str,
        place: Value<'_>,
    ) -> Result<Ref<()>, String> {
        if target == type_name::<Prefab>() {
            if name.is_empty() {
                return Ok(Ref::default());
            }
            let path = resolve(self.path, name);
            self.findings.want_prefab(path.clone(), &|| place.location());
            return Ok(Ref::new(path));
        }
        let name = self.resource_named(name);
        let Findings { uses, use_indices, .. } = self.findings;
        let index = *use_indices.entry((name, target)).or_insert_with_key(|(name, _)| {
            let reference = Ref::new(name.as_str());
            uses.push(ResourceUse { reference, target, location: place.location() });
            uses.len() - 1
        });
        Ok(uses[index].reference.clone())
    }

    fn path(&mut self, written: String) -> String {
        resolve(self.path, &written)
    }
}
