//! Checks a scene file and reads its values, finding every error rather than the first.

use std::sync::Arc;

use windback_reflect::{Document, Entry, Error, Reader, Reflect, Value, unknown_name};

use super::links::FileLinks;
use super::{NodeEntry, Part, ResourceEntry, Scene, Siblings};
use crate::{Node, Role, Types};

pub(super) struct Parser<'a> {
    pub(super) types: &'a Types,
    pub(super) links: FileLinks<'a>,
    pub(super) errors: Vec<Error>,
}

/// The parts of a node that wait until every id is known.
struct Deferred<'a> {
    id: Value<'a>,
    parent: Option<Value<'a>>,
    components: Option<Value<'a>>,
    aspects: Option<Value<'a>>,
}

pub(super) fn parse(types: &Arc<Types>, document: Document, path: &str) -> (Scene, Vec<Error>) {
    let root = document.root();
    let mut parser = Parser { types, links: FileLinks::new(path), errors: Vec::new() };
    let [_, resources, singletons, nodes, connections] = match parser.note(check_format(root)) {
        Some(()) => parser.fields(
            root,
            "a scene",
            ["format", "resources", "singletons", "nodes", "connections"],
        ),
        None => [None; 5],
    };

    let nodes = parser.nodes(nodes);
    parser.links.in_presentation = false;
    let resources =
        parser.entries(resources).into_iter().filter_map(|entry| parser.resource(entry)).collect();
    let singletons = parser.parts(&[(singletons, Role::Singleton)]);
    let connections = parser
        .items(connections)
        .into_iter()
        .filter_map(|value| parser.connection(value, &nodes))
        .collect();

    let Parser { links: FileLinks { uses, .. }, mut errors, .. } = parser;
    errors.sort_by_key(|error| error.location().span.start);
    (
        Scene { document, types: types.clone(), resources, uses, singletons, nodes, connections },
        errors,
    )
}

/// Comes first and alone, since other errors in a file of another version would mislead.
fn check_format(root: Value<'_>) -> Result<(), Error> {
    let mut entries =
        root.entries().map_err(|_| root.expected("a scene, as in (format: 1, nodes: [...])"))?;
    let format = entries.find(|entry| entry.name == "format");
    let format = format
        .ok_or_else(|| root.error(format_args!("a scene must say \"format: {}\"", Scene::FORMAT)))?
        .value;
    match format.source().parse::<f64>() {
        Ok(version) if version == f64::from(Scene::FORMAT) => Ok(()),
        Ok(version) if version > f64::from(Scene::FORMAT) => Err(format.error(format_args!(
            "this scene has format {version}, and this version of Windback reads up to {}; use a newer one",
            Scene::FORMAT
        ))),
        _ => Err(format.expected(format_args!("the format's number, {}", Scene::FORMAT))),
    }
}

impl Parser<'_> {
    pub(super) fn note<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    fn entries<'d>(&mut self, value: Option<Value<'d>>) -> Vec<Entry<'d>> {
        value.and_then(|value| self.note(value.entries())).into_iter().flatten().collect()
    }

    fn items<'d>(&mut self, value: Option<Value<'d>>) -> Vec<Value<'d>> {
        value.and_then(|value| self.note(value.items())).into_iter().flatten().collect()
    }

    /// The value of each of `names`, where it is given and not `None`.
    pub(super) fn fields<'d, const N: usize>(
        &mut self,
        value: Value<'d>,
        owner: &str,
        names: [&str; N],
    ) -> [Option<Value<'d>>; N] {
        let mut found = [None; N];
        for entry in self.note(value.entries()).into_iter().flatten() {
            match names.iter().position(|name| *name == entry.name) {
                Some(index) => found[index] = Some(entry.value).filter(|value| !value.is_none()),
                None if matches!(&*entry.name, "instance" | "overrides") => {
                    self.errors
                        .push(entry.key.error("this version of Windback cannot load prefabs"));
                }
                None => self.errors.push(entry.key.error(unknown_name(
                    &entry.name,
                    &format!("a field of {owner}"),
                    names,
                ))),
            }
        }
        found
    }

    fn read(&mut self, value: Value<'_>, target: &mut dyn Reflect) {
        Reader::new(&mut self.links, &mut self.errors).read(value, target);
    }

    fn flag(&mut self, value: Option<Value<'_>>, mut flag: bool) -> bool {
        value.into_iter().for_each(|value| self.read(value, &mut flag));
        flag
    }

    fn name(&mut self, value: Value<'_>) -> Option<Arc<str>> {
        let name = self.note(value.text())?;
        self.note(Node::check_name(&name).map_err(|cause| value.error(cause)));
        Some(name.into())
    }

    pub(super) fn node_index(&mut self, id: Value<'_>) -> Option<usize> {
        let index =
            id.text().and_then(|text| self.links.index_of(&text).map_err(|cause| id.error(cause)));
        self.note(index)
    }

    fn nodes(&mut self, list: Option<Value<'_>>) -> Vec<NodeEntry> {
        let (mut nodes, mut deferred) = (Vec::new(), Vec::<Deferred<'_>>::new());
        for value in self.items(list) {
            let before = self.errors.len();
            let [id, name, parent, active, presentation, components, aspects] = self.fields(
                value,
                "a node",
                ["id", "name", "parent", "active", "presentation", "components", "aspects"],
            );
            if id.is_none() && self.errors.len() == before {
                self.errors.push(value.error("a node needs an id, as in (id: \"lamp\")"));
            }
            let text = id.and_then(|id| self.name(id));
            let first = text
                .clone()
                .map_or(nodes.len(), |text| *self.links.ids.entry(text).or_insert(nodes.len()));
            let (id, text) = (id.unwrap_or(value), text.unwrap_or_default());
            if let Some(first) = deferred.get(first) {
                self.errors.push(id.error(format_args!(
                    "the id {text:?} is already used on line {}",
                    first.id.location().line
                )));
            }
            nodes.push(NodeEntry {
                name: name.and_then(|name| self.name(name)).unwrap_or_else(|| text.clone()),
                id: text,
                parent: None,
                active: self.flag(active, true),
                presentation: self.flag(presentation, false),
                parts: Vec::new(),
            });
            deferred.push(Deferred { id, parent, components, aspects });
        }
        for (node, deferred) in nodes.iter_mut().zip(&deferred) {
            node.parent = deferred.parent.and_then(|parent| self.node_index(parent));
        }
        self.inherit(&mut nodes, &deferred);
        self.links.presentation = nodes.iter().map(|node| node.presentation).collect();
        for (node, deferred) in nodes.iter_mut().zip(&deferred) {
            self.links.in_presentation = node.presentation;
            node.parts = self
                .parts(&[(deferred.components, Role::Component), (deferred.aspects, Role::Aspect)]);
        }
        nodes
    }

    /// Hands `presentation` down from parents, and finds cycles on the way up to them.
    fn inherit(&mut self, nodes: &mut [NodeEntry], deferred: &[Deferred<'_>]) {
        let mut reached_from = vec![None; nodes.len()];
        for start in 0..nodes.len() {
            let (mut line, mut next) = (Vec::new(), Some(start));
            while let Some(node) = next.filter(|&node| reached_from[node].is_none()) {
                reached_from[node] = Some(start);
                line.push(node);
                next = nodes[node].parent;
            }
            if let Some(again) = next.filter(|&node| reached_from[node] == Some(start)) {
                let cycle = line.iter().skip_while(|&&node| node != again).chain([&again]);
                let ids: Vec<_> = cycle.map(|&node| format!("{:?}", nodes[node].id)).collect();
                let place = deferred[again].parent.unwrap_or(deferred[again].id);
                self.errors.push(place.error(format_args!(
                    "a node cannot be below itself: {}",
                    ids.join(" is under ")
                )));
                nodes[again].parent = None;
            }
            for node in line.into_iter().rev() {
                nodes[node].presentation |=
                    nodes[node].parent.is_some_and(|parent| nodes[parent].presentation);
            }
        }
    }

    fn find(&mut self, role: Role, name: &str, place: Value<'_>) -> Option<usize> {
        self.note(self.types.find(role, name).map_err(|cause| place.error(cause)))?
    }

    fn parts(&mut self, maps: &[(Option<Value<'_>>, Role)]) -> Vec<Part> {
        let (mut parts, mut keys, before) = (Vec::<Part>::new(), Vec::new(), self.errors.len());
        let with_roles =
            |&(map, role)| self.entries(map).into_iter().map(move |entry| (entry, role));
        for (entry, role) in maps.iter().flat_map(with_roles).collect::<Vec<_>>() {
            let Some(registered) = self.find(role, &entry.name, entry.key) else { continue };
            let info = self.types.registered[registered].info;
            if parts.iter().any(|part| part.registered == registered) {
                self.errors.push(
                    entry.key.error(format_args!("{} is given twice, under two names", info.name)),
                );
            }
            let mut value = info.initial();
            self.links.linked = false;
            self.read(entry.value, &mut *value);
            parts.push(Part { registered, value, has_links: self.links.linked });
            keys.push(entry.key);
        }
        // After a misspelt name, a rule would only report the same thing as missing.
        if self.errors.len() == before {
            let siblings = Siblings { parts: &parts, presentation: self.links.in_presentation };
            for (part, key) in parts.iter().zip(keys) {
                let broken =
                    self.types.rules.iter().filter_map(|rule| rule(&*part.value, siblings).err());
                self.errors.extend(broken.map(|cause| key.error(cause)));
            }
        }
        // So that the order of a node's lines does not change how the game runs.
        parts.sort_by_key(|part| part.registered);
        parts
    }

    fn resource(&mut self, entry: Entry<'_>) -> Option<ResourceEntry> {
        let tagged = entry
            .value
            .tagged()
            .map_err(|_| entry.value.expected("a description, as in File(path: \"barrel.obj\")"));
        let tagged = self.note(tagged)?;
        let registered =
            &self.types.registered[self.find(Role::Resource, &tagged.name, tagged.tag)?];
        let mut value = registered.info.initial();
        self.links.linked = false;
        tagged.content.into_iter().for_each(|content| self.read(content, &mut *value));
        if self.links.linked {
            self.errors.push(
                entry
                    .value
                    .error("a resource is shared between worlds, so it cannot refer to a node"),
            );
        }
        let (type_name, clone) = (registered.rust_name, registered.clone);
        Some(ResourceEntry {
            name: entry.name.into_owned(),
            type_name,
            location: entry.value.location(),
            value,
            clone,
        })
    }
}
