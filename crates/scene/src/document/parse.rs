//! Checks one file and reads its values, finding every error rather than the first.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::sync::Arc;

use windback_reflect::{Document, Entry, Error, Location, Reader, Reflect, Value, unknown_name};

use super::links::{FileLinks, Ids};
use super::{Blueprint, Part, ResourceEntry, ResourceUse, Scene};
use crate::{Node, Prefab, Role, Types};

/// What the files of one scene add up to, besides nodes.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) errors: Vec<Error>,
    pub(super) warnings: Vec<Error>,
    pub(super) resources: Vec<ResourceEntry>,
    pub(super) uses: Vec<ResourceUse>,
    pub(super) use_indices: HashMap<(String, &'static str), usize>,
    /// The prefabs that fields name, each with the first place that does.
    pub(super) spawnable: Vec<(String, Location)>,
    spawnable_paths: HashSet<String>,
    /// How many misspelt ids have been met.
    pub(super) guesses: usize,
}

impl Findings {
    pub(super) fn orphan(&mut self, place: Location, cause: impl Display) {
        self.warnings.push(Error::new(place, format_args!("this override is orphaned: {cause}")));
    }

    pub(super) fn want_prefab(&mut self, path: String, place: &dyn Fn() -> Location) {
        if self.spawnable_paths.insert(path.clone()) {
            self.spawnable.push((path, place()));
        }
    }
}

pub(super) struct Parsed {
    pub(super) blueprint: Blueprint,
    pub(super) singletons: Vec<Part>,
    pub(super) root: Option<usize>,
    pub(super) ids: Ids,
}

impl Parsed {
    pub(super) fn empty(types: &Arc<Types>) -> Self {
        let blueprint =
            Blueprint { types: types.clone(), nodes: Vec::new(), connections: Vec::new() };
        Self { blueprint, singletons: Vec::new(), root: None, ids: Ids::new() }
    }
}

pub(super) struct Parser<'a> {
    pub(super) types: &'a Types,
    /// By path. One that is not here has been complained of.
    pub(super) prefabs: &'a HashMap<String, Arc<Prefab>>,
    pub(super) links: FileLinks<'a>,
    pub(super) errors: Vec<Error>,
    pub(super) blueprint: Blueprint,
}

pub(super) fn parse(
    types: &Arc<Types>,
    document: &Document,
    path: &str,
    is_prefab: bool,
    prefabs: &HashMap<String, Arc<Prefab>>,
    findings: &mut Findings,
) -> Parsed {
    let (links, blueprint) = (FileLinks::new(path, findings), Parsed::empty(types).blueprint);
    let mut parser = Parser { types, prefabs, links, errors: Vec::new(), blueprint };
    let [_, root, resources, singletons, nodes, connections] =
        match parser.note(check_format(document.root())) {
            Some(()) => parser.fields(
                document.root(),
                "a scene",
                ["format", "root", "resources", "singletons", "nodes", "connections"],
            ),
            None => [None; 6],
        };

    let resources = parser.entries(resources);
    if is_prefab {
        parser.links.private = resources.iter().map(|entry| entry.name.to_string()).collect();
    }
    let root = parser.nodes(nodes, root);
    parser.links.in_presentation = false;
    resources.into_iter().for_each(|entry| _ = parser.resource(entry));
    let singletons = parser.singletons(singletons.filter(|_| !is_prefab));
    for value in parser.items(connections) {
        let connection = parser.connection(value);
        parser.blueprint.connections.extend(connection);
    }

    let Parser { links: FileLinks { ids, findings, .. }, errors, blueprint, .. } = parser;
    findings.errors.extend(errors);
    Parsed { blueprint, singletons, root, ids }
}

/// Comes first and alone, since other errors in a file of another version would mislead.
pub(crate) fn check_format(root: Value<'_>) -> Result<(), Error> {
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

    pub(super) fn entries<'d>(&mut self, value: Option<Value<'d>>) -> Vec<Entry<'d>> {
        value.and_then(|value| self.note(value.entries())).into_iter().flatten().collect()
    }

    pub(super) fn items<'d>(&mut self, value: Option<Value<'d>>) -> Vec<Value<'d>> {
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
                None => self.errors.push(entry.key.error(unknown_name(
                    &entry.name,
                    &format!("a field of {owner}"),
                    names,
                ))),
            }
        }
        found
    }

    pub(super) fn read(&mut self, value: Value<'_>, target: &mut dyn Reflect) {
        Reader::new(&mut self.links, &mut self.errors).read(value, target);
    }

    pub(super) fn flag(&mut self, value: Option<Value<'_>>, mut flag: bool) -> bool {
        value.into_iter().for_each(|value| self.read(value, &mut flag));
        flag
    }

    pub(super) fn name(&mut self, value: Value<'_>) -> Option<Arc<str>> {
        let name = self.note(value.text())?;
        self.note(Node::check_name(&name).map_err(|cause| value.error(cause)));
        Some(name.into())
    }

    pub(super) fn node_index(&mut self, id: Value<'_>) -> Option<usize> {
        let index =
            id.text().and_then(|text| self.links.index_of(&text).map_err(|cause| id.error(cause)));
        self.note(index)?
    }

    pub(super) fn find(&mut self, role: Role, name: &str, place: Value<'_>) -> Option<usize> {
        self.note(self.types.find(role, name).map_err(|cause| place.error(cause)))?
    }

    fn resource(&mut self, entry: Entry<'_>) -> Option<()> {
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
        let (name, location) = (self.links.resource_named(&entry.name), entry.value.location());
        let (type_name, clone) = (registered.rust_name, registered.clone);
        self.links.findings.resources.push(ResourceEntry {
            name,
            type_name,
            location,
            value,
            clone,
        });
        Some(())
    }
}
