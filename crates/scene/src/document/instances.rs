//! Copies a prefab's nodes into the file that has an instance of it.

use std::sync::Arc;

use windback_ecs::Entity;
use windback_reflect::{Entry, Value};

use super::NodeEntry;
use super::blueprint::{ConnectionEntry, stand_in};
use super::links::resolve;
use super::parse::Parser;
use crate::Prefab;

/// An instance whose nodes have been copied, and whose overrides wait until every id is known.
pub(super) struct Expansion<'a> {
    pub(super) path: Value<'a>,
    /// `None` if it could not be had.
    pub(super) prefab: Option<Arc<Prefab>>,
    /// Where each of the prefab's nodes has gone; `None` for one that is removed.
    pub(super) places: Vec<Option<usize>>,
    /// Each with the place of its node in the prefab.
    pub(super) overrides: Vec<(usize, Entry<'a>)>,
}

impl Parser<'_> {
    /// The node at `index`, which is the last so far, becomes the prefab's root.
    pub(super) fn expand<'d>(
        &mut self,
        index: usize,
        path: Value<'d>,
        overrides: Option<Value<'d>>,
    ) -> Expansion<'d> {
        let id = self.blueprint.nodes[index].id.clone();
        let written = self.note(path.path());
        let found =
            written.and_then(|written| self.prefabs.get(&resolve(self.links.path, &written)));
        let Some(prefab) = found else {
            self.links.unread.insert(id);
            return Expansion { path, prefab: None, places: Vec::new(), overrides: Vec::new() };
        };
        let (overrides, removed) = self.sort_overrides(prefab, overrides);
        let mut last = index;
        let place = |(inner, removed)| match (inner == prefab.root, removed) {
            (true, _) => Some(index),
            (_, true) => None,
            _ => {
                last += 1;
                Some(last)
            }
        };
        let places: Vec<_> = with_descendants(prefab, removed).enumerate().map(place).collect();

        let (types, nodes) = (self.types, &mut self.blueprint.nodes);
        let moved = |inner: usize| places[inner].map_or(Entity::NONE, stand_in);
        for (node, place) in prefab.blueprint.nodes.iter().zip(&places) {
            let Some(place) = *place else { continue };
            let parts = node.parts.iter().map(|part| part.relinked(types, &moved)).collect();
            let (id, name, parent) = if place == index {
                (id.clone(), nodes[index].name.clone(), None)
            } else {
                let parent = node.parent.and_then(|parent| places[parent]);
                (format!("{id}/{}", node.id).into(), node.name.clone(), parent)
            };
            self.links.ids.entry(id.clone()).or_insert(place);
            let node = NodeEntry { id, name, parent, parts, ..*node };
            if place == index { nodes[index] = node } else { nodes.push(node) }
        }
        for (alias, inner) in &prefab.aliases {
            self.links
                .ids
                .extend(places[*inner].map(|place| (format!("{id}/{alias}").into(), place)));
        }
        self.links.instances.insert(id, index);
        Expansion { path, prefab: Some(prefab.clone()), places, overrides }
    }

    /// The overrides that change a node, and for each node whether one removes it.
    fn sort_overrides<'d>(
        &mut self,
        prefab: &Prefab,
        overrides: Option<Value<'d>>,
    ) -> (Vec<(usize, Entry<'d>)>, Vec<bool>) {
        let (mut changes, mut removed) = (Vec::new(), vec![false; prefab.blueprint.nodes.len()]);
        for entry in self.entries(overrides) {
            match prefab.ids.get(&*entry.name) {
                Some(&inner) if !entry.value.is_none() => changes.push((inner, entry)),
                Some(&inner) if inner != prefab.root => removed[inner] = true,
                Some(_) => self.errors.push(entry.key.error(
                    "this is the prefab's root, which cannot be removed; remove the instance",
                )),
                None => {
                    let what = format!("a node of {}", prefab.path());
                    let cause = self.links.findings.unknown_id(&entry.name, &what, &prefab.ids);
                    self.orphan(entry.key, cause);
                }
            }
        }
        (changes, removed)
    }

    /// Takes over the prefab's connections, but for those whose node or aspect has been removed.
    pub(super) fn connect_instance(&mut self, prefab: &Prefab, places: &[Option<usize>]) {
        let nodes = &self.blueprint.nodes;
        let kept = prefab.blueprint.connections.iter().filter_map(|made| {
            let (from, to) = (places[made.from]?, places[made.to]?);
            let handled = nodes[to].parts.iter().any(|part| part.registered == made.aspect);
            handled.then(|| ConnectionEntry { from, to, ..made.clone() })
        });
        self.blueprint.connections.extend(kept);
    }

    /// Seen from outside, the nodes within a root that is an instance lose the root's id, so that a
    /// variant can take the place of its base. The file's own ids must differ from theirs.
    pub(super) fn check_variant(&mut self, root: usize, place: Value<'_>) {
        let (ids, prefix) = (&self.links.ids, format!("{}/", self.blueprint.nodes[root].id));
        let clashes = |(id, index): (&Arc<str>, &usize)| {
            let short = id.strip_prefix(&prefix)?;
            ids.get(short).is_some_and(|other| other != index).then(|| short.to_owned())
        };
        if let Some(id) = ids.iter().filter_map(clashes).min() {
            let cause =
                format!("both this file and its root's prefab have a node {id:?}; rename one");
            self.errors.push(place.error(cause));
        }
    }
}

/// For each node, whether it or one above it is `marked`.
fn with_descendants(prefab: &Prefab, mut marked: Vec<bool>) -> impl Iterator<Item = bool> {
    if marked.contains(&true) {
        let nodes = &prefab.blueprint.nodes;
        let (mut known, mut line) = (marked.clone(), Vec::new());
        for start in 0..nodes.len() {
            let mut next = Some(start);
            while let Some(node) = next.filter(|&node| !known[node]) {
                known[node] = true;
                line.push(node);
                next = nodes[node].parent;
            }
            let above = next.is_some_and(|node| marked[node]);
            line.drain(..).for_each(|node| marked[node] = above);
        }
    }
    marked.into_iter()
}
