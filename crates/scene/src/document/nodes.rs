//! Reads a file's list of nodes: first their ids, then their parents, then what they hold.

use windback_reflect::Value;

use super::NodeEntry;
use super::instances::Expansion;
use super::parse::Parser;
use crate::Role;

const FIELDS: [&str; 9] = [
    "id",
    "name",
    "parent",
    "active",
    "presentation",
    "instance",
    "components",
    "aspects",
    "overrides",
];

/// A node that the file itself lists, and those of its fields that wait until every id is known.
struct Listed<'a> {
    /// Its place in the blueprint. The nodes within an instance follow it.
    index: usize,
    id: Value<'a>,
    parent: Option<Value<'a>>,
    /// Its parent came before it, and has been found.
    follows_parent: bool,
    components: Option<Value<'a>>,
    aspects: Option<Value<'a>>,
    instance: Option<Box<Expansion<'a>>>,
}

/// The listed node that is at `index`, or whose instance holds what is.
fn listing<'l, 'a>(listed: &'l [Listed<'a>], index: usize) -> &'l Listed<'a> {
    &listed[listed.partition_point(|node| node.index <= index) - 1]
}

impl Parser<'_> {
    /// Returns the place of the `root`.
    pub(super) fn nodes(&mut self, list: Option<Value>, root: Option<Value>) -> Option<usize> {
        let values = self.items(list);
        let mut listed = Vec::with_capacity(values.len());
        self.blueprint.nodes.reserve(values.len());
        self.links.ids.reserve(values.len());
        for value in values {
            let node = self.list(value, &listed);
            listed.push(node);
        }
        let root = root.and_then(|root| self.root(root, &listed));
        for node in &listed {
            let parent = match node.parent {
                Some(_) if node.follows_parent => continue,
                Some(parent) => self.parent(parent),
                None => root.filter(|&root| root != node.index),
            };
            self.blueprint.nodes[node.index].parent = parent;
        }
        self.inherit(&listed);
        self.links.presentation = self.blueprint.nodes.iter().map(|it| it.presentation).collect();
        for node in &listed {
            let maps = [(node.components, Role::Component), (node.aspects, Role::Aspect)];
            match &node.instance {
                Some(instance) => self.override_instance(node.index, instance, maps),
                None => self.fill(node.index, maps),
            }
        }
        root
    }

    fn list<'d>(&mut self, value: Value<'d>, listed: &[Listed<'d>]) -> Listed<'d> {
        let (before, index) = (self.errors.len(), self.blueprint.nodes.len());
        let [id, name, parent, active, presentation, instance, components, aspects, overrides] =
            self.fields(value, "a node", FIELDS);
        if id.is_none() && self.errors.len() == before {
            self.errors.push(value.error("a node needs an id, as in (id: \"lamp\")"));
        }
        let text = id.and_then(|id| self.name(id));
        let first = text.clone().map_or(index, |text| *self.links.ids.entry(text).or_insert(index));
        let (id, text) = (id.unwrap_or(value), text.unwrap_or_default());
        if first != index {
            let line = listing(listed, first).id.location().line;
            self.errors
                .push(id.error(format_args!("the id {text:?} is already used on line {line}")));
        }
        let name = name.and_then(|name| self.name(name)).unwrap_or_else(|| text.clone());
        self.blueprint.nodes.push(NodeEntry::bare(text, name));
        if let (None, Some(overrides)) = (instance, overrides) {
            self.errors.push(overrides.error("only a node that is an instance has overrides"));
        }
        let instance = instance.map(|path| Box::new(self.expand(index, path, overrides)));
        let node = &self.blueprint.nodes[index];
        let (was_active, was_presentation) = (node.active, node.presentation);
        let flags = (self.flag(active, was_active), self.flag(presentation, false));
        let node = &mut self.blueprint.nodes[index];
        (node.active, node.presentation) = (flags.0, flags.1 || was_presentation);
        // Now, while the text and the parent's id are both in the cache.
        let earlier = parent.and_then(|it| self.links.ids.get(&*it.text().ok()?)).copied();
        node.parent = earlier.or(node.parent);
        Listed {
            index,
            id,
            parent,
            follows_parent: earlier.is_some(),
            components,
            aspects,
            instance,
        }
    }

    fn root(&mut self, id: Value<'_>, listed: &[Listed<'_>]) -> Option<usize> {
        let index = self.node_index(id)?;
        let node = listing(listed, index);
        if node.index != index || node.parent.is_some() {
            self.errors.push(id.error("the root is a node of this file that has no parent"));
            return None;
        }
        self.check_variant(index, id);
        Some(index)
    }

    /// A child that was added to a node which its prefab has lost goes under the instance.
    fn parent(&mut self, id: Value<'_>) -> Option<usize> {
        let text = self.note(id.text())?;
        let cause = match self.links.index_of(&text) {
            Ok(index) => return index,
            Err(cause) => cause,
        };
        let outer = text.split_once('/').map(|(outer, _)| outer);
        match outer.and_then(|outer| self.links.instances.get(outer).map(|&index| (outer, index))) {
            Some((outer, index)) => {
                let cause =
                    format!("this node has lost its parent, and goes under {outer:?}: {cause}");
                self.links.findings.warnings.push(id.error(cause));
                Some(index)
            }
            None => self.note(Err(id.error(cause))),
        }
    }

    /// Hands `presentation` down from parents, and finds cycles on the way up to them.
    fn inherit(&mut self, listed: &[Listed<'_>]) {
        let nodes = &mut self.blueprint.nodes;
        let (mut reached_from, mut line) = (vec![None; nodes.len()], Vec::new());
        for start in 0..nodes.len() {
            let mut next = Some(start);
            while let Some(node) = next.filter(|&node| reached_from[node].is_none()) {
                reached_from[node] = Some(start);
                line.push(node);
                next = nodes[node].parent;
            }
            if let Some(again) = next.filter(|&node| reached_from[node] == Some(start)) {
                let cycle = line.iter().skip_while(|&&node| node != again).chain([&again]);
                let ids: Vec<_> = cycle.map(|&node| format!("{:?}", nodes[node].id)).collect();
                let culprit = listing(listed, again);
                self.errors.push(culprit.parent.unwrap_or(culprit.id).error(format_args!(
                    "a node cannot be below itself: {}",
                    ids.join(" is under ")
                )));
                nodes[again].parent = None;
            }
            for node in line.drain(..).rev() {
                nodes[node].presentation |=
                    nodes[node].parent.is_some_and(|parent| nodes[parent].presentation);
            }
        }
    }
}
