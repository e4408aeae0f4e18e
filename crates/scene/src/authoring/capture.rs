//! Makes a scene file from the nodes of a live world.

use std::any::type_name;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use windback_ecs::{Entity, World};
use windback_ids::Ref;
use windback_math::Transform;
use windback_reflect::{
    Document, Format, Kind, Links, Reader, Reflect, Scalar, View, ViewMut, composed, copy, equal,
    write,
};
use windback_signals::Signals;

use super::parts::Names;
use super::text::Style;
use super::{EditError, SceneDocument, Wire, format};
use crate::{Anchor, Instance, Node, Prefab, Registered, Role, Scene, Tree, Types};

type Describe<'w> = Box<dyn Fn(&str) -> Option<Box<dyn Reflect>> + 'w>;

/// Says what of a world goes into a scene, so that code can build a level and save it.
///
/// Registered components and aspects are written, less what is at its default. A prefab's instance
/// becomes plain nodes.
pub struct Capture<'w> {
    simulation: &'w World,
    presentation: Option<&'w World>,
    roots: Option<Vec<Entity>>,
    describe: Describe<'w>,
}

/// What the file calls things, and what its values have asked for.
struct Naming<'c> {
    capture: &'c Capture<'c>,
    ids: HashMap<Entity, String>,
    /// The file's folder, step by step.
    folder: Vec<&'c str>,
    resources: RefCell<Vec<String>>,
    /// The first reason that the file would not load.
    fault: RefCell<Option<String>>,
}

impl<'w> Capture<'w> {
    /// Every node and singleton of a world.
    pub fn new(world: &'w World) -> Self {
        Self { simulation: world, presentation: None, roots: None, describe: Box::new(|_| None) }
    }

    /// With the nodes of the presentation too.
    #[must_use]
    pub fn with_presentation(self, world: &'w World) -> Self {
        Self { presentation: Some(world), ..self }
    }

    /// With only these nodes, as roots, and what is below them; no singletons.
    #[must_use]
    pub fn only(self, roots: impl IntoIterator<Item = Entity>) -> Self {
        Self { roots: Some(roots.into_iter().collect()), ..self }
    }

    /// With the description of each resource that is used, where `describe` has one for its name.
    #[must_use]
    pub fn with_resources(self, describe: impl Fn(&str) -> Option<Box<dyn Reflect>> + 'w) -> Self {
        Self { describe: Box::new(describe), ..self }
    }

    /// The scene that is to be loaded as `path`, whose folder its own paths start from. It is JSON
    /// if that ends in `.json`.
    ///
    /// It fails if a value refers to a node that is left out, or is one that a file may not hold.
    pub fn document(&self, path: &str) -> Result<SceneDocument, EditError> {
        let (types, nodes) = (Types::of(self.simulation), self.nodes());
        let mut folder: Vec<_> = path.split(['/', '\\']).filter(|step| *step != ".").collect();
        folder.pop();
        let (resources, fault) = Default::default();
        let naming = Naming { capture: self, ids: ids(&nodes), folder, resources, fault };
        let text = naming.scene(&types, &nodes);
        naming.fault.take().map_or(Ok(()), |cause| Err(EditError::Invalid(cause)))?;
        let format =
            if path.to_lowercase().ends_with(".json") { Format::Json } else { Format::Ron };
        Document::parse(path, text.as_bytes())
            .map(|written| format::rewrite(&types, &written, format, true).text)
            .and_then(|saved| SceneDocument::parse(&types, path, saved.as_bytes()))
            .map_err(|error| EditError::Invalid(error.cause().to_owned()))
    }

    fn world_of(&self, entity: Entity) -> Option<&'w World> {
        [self.simulation].into_iter().chain(self.presentation).find(|world| world.contains(entity))
    }

    /// Each before its children.
    fn nodes(&self) -> Vec<(Entity, &'w Node)> {
        let worlds = || [self.simulation].into_iter().chain(self.presentation);
        let roots = self.roots.clone().unwrap_or_else(|| worlds().flat_map(Tree::roots).collect());
        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        let mut add = |nodes: &mut Vec<_>, root| {
            let Some(world) = self.world_of(root) else { return };
            let family = [root].into_iter().chain(world.descendants(Some(root)));
            nodes.extend(
                family.filter(|&it| seen.insert(it)).filter_map(|it| Some((it, world.get(it)?))),
            );
        };
        roots.into_iter().for_each(|root| add(&mut nodes, root));
        let chosen: HashSet<_> = nodes.iter().map(|(entity, _)| *entity).collect();
        for world in self.presentation.into_iter().filter(|_| self.roots.is_some()) {
            let is_anchored = |root: &Entity| {
                world.get::<Anchor>(*root).is_some_and(|it| chosen.contains(&it.entity))
            };
            world.roots().into_iter().filter(is_anchored).for_each(|root| add(&mut nodes, root));
        }
        nodes
    }
}

/// A node keeps the id that a file gave it. Others are numbered by name, so that generating a level
/// again gives the same file.
fn ids(nodes: &[(Entity, &Node)]) -> HashMap<Entity, String> {
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    let (from_files, from_code): (Vec<_>, Vec<_>) =
        nodes.iter().partition(|(_, node)| node.id().is_some());
    let id = |&(entity, node): &(Entity, &Node)| {
        let stem = composed(node.id().unwrap_or(node.name()).replace('/', "-")).into_owned();
        let (count, mut id) = (counts.entry(stem.clone()).or_insert(1), stem.clone());
        while !taken.insert(id.clone()) {
            *count += 1;
            id = format!("{stem}-{count}");
        }
        (entity, id)
    };
    from_files.into_iter().chain(from_code).map(id).collect()
}

impl Naming<'_> {
    fn scene(&self, types: &Arc<Types>, nodes: &[(Entity, &Node)]) -> String {
        let (style, capture) = (Style::new(Format::Ron, "\n"), self.capture);
        let nodes: String =
            nodes.iter().map(|&(entity, node)| self.node(types, entity, node, &style)).collect();
        let singletons =
            types.iter().filter(|it| it.role == Role::Singleton && capture.roots.is_none());
        let singletons: String = singletons
            .filter_map(|it| Some((it, (it.access.singleton)(capture.simulation)?)))
            .filter(|(it, value)| !equal(*value, &*it.info.initial()))
            .map(|(it, value)| self.part(types, "the world", it, value) + "\n")
            .collect();
        let signals = [capture.simulation].into_iter().chain(capture.presentation);
        let connections: String = (signals
            .filter_map(World::singleton::<Signals<Entity>>)
            .flat_map(Signals::connections))
        .filter_map(|it| {
            Some(Wire::new(self.ids.get(&it.from)?, &it.signal, self.ids.get(&it.to)?, &it.handler))
        })
        .map(|wire| wire.write(&style) + ",\n")
        .collect();
        // One description may name other resources.
        let mut resources = BTreeMap::new();
        while let Some(name) = { self.resources.borrow_mut().pop() } {
            resources.entry(name).or_insert_with_key(|name| {
                let value = (capture.describe)(name)?;
                let kind = types.name_of(types.resource_kind(&*value)?);
                Some(format!(
                    "{}: {{{}: {}}},\n",
                    style.quote(name),
                    style.quote(&kind),
                    self.value(name, &*value)
                ))
            });
        }
        let resources: String = resources.into_values().flatten().collect();
        format!(
            "(format: {}, resources: {{\n{resources}}}, singletons: {{\n{singletons}}}, nodes: [\n{nodes}], connections: [\n{connections}])",
            Scene::FORMAT
        )
    }

    fn node(&self, types: &Types, entity: Entity, node: &Node, style: &Style) -> String {
        let world = self.capture.world_of(entity).unwrap_or(self.capture.simulation);
        let above = node.parent().or_else(|| Some(world.get::<Anchor>(entity)?.entity));
        let parent = above.and_then(|above| self.ids.get(&above));
        let is_shown = !std::ptr::eq(world, self.capture.simulation)
            && node.parent().is_none_or(|_| parent.is_none());
        let [components, aspects] = [Role::Component, Role::Aspect].map(|role| {
            let parts = types.parts_of(world, entity).into_iter().filter(|it| it.role == role);
            let is_implied = |value: &dyn Reflect| {
                value.downcast_ref::<Instance>().is_some()
                    || value
                        .downcast_ref::<Transform>()
                        .is_some_and(|it| equal(it, &Transform::default()))
            };
            let values = parts
                .filter_map(|it| Some((it, (it.get)(world, entity)?)))
                .filter(|it| !is_implied(it.1));
            values
                .map(|(it, value)| self.part(types, &self.ids[&entity], it, value))
                .collect::<String>()
        });
        format!(
            "(id: {}, name: {}, parent: {}, active: {}, presentation: {is_shown}, components: {{{components}}}, aspects: {{{aspects}}}),\n",
            style.quote(&self.ids[&entity]),
            style.quote(node.name()),
            parent.map_or_else(|| style.none().to_owned(), |id| style.quote(id)),
            node.enabled,
        )
    }

    fn part(
        &self,
        types: &Types,
        owner: &str,
        registered: &Registered,
        value: &dyn Reflect,
    ) -> String {
        format!("{:?}: {},", types.name_of(registered), self.value(owner, value))
    }

    fn value(&self, owner: &str, value: &dyn Reflect) -> String {
        let mut value = copy(value);
        self.localize(&mut *value, false);
        let (mut default, mut errors) = (value.info().initial(), Vec::new());
        let text = write(&*value, Some(&*default), Format::Ron, self);
        match Document::parse("", text.as_bytes()) {
            Ok(it) => {
                _ = Reader::new(&mut Names::default(), &mut errors).read(it.root(), &mut *default)
            }
            Err(error) => errors.push(error),
        }
        if let Some(error) = errors.first() {
            self.fault.borrow_mut().get_or_insert(format!(
                "the {} of {owner:?}: {}",
                value.info().name,
                error.cause()
            ));
        }
        text
    }

    /// Makes paths start from the file's folder, and forgets nodes that are no more.
    fn localize(&self, value: &mut dyn Reflect, is_path: bool) {
        let info = value.info();
        let is_prefab =
            matches!(info.kind, Kind::Resource(target) if target() == type_name::<Prefab>());
        let (path, is_gone, is_filled) = match value.view() {
            View::Scalar(Scalar::Text(path)) if is_path => (Some(self.relative(path)), false, true),
            View::Scalar(Scalar::Resource(it)) if is_prefab => {
                (Some(self.relative(it.name())), false, true)
            }
            View::Scalar(Scalar::Node(node)) => (None, self.capture.world_of(node).is_none(), true),
            View::Option(inner) => (None, false, inner.is_some()),
            _ => (None, false, true),
        };
        match (value.view_mut(), path) {
            (ViewMut::Scalar(leaf), Some(path)) if is_prefab => {
                _ = leaf.set(Scalar::Resource(Ref::new(path)))
            }
            (ViewMut::Scalar(leaf), Some(path)) => _ = leaf.set(Scalar::Text(&path)),
            (ViewMut::Scalar(leaf), None) if is_gone => _ = leaf.set(Scalar::Node(Entity::NONE)),
            (ViewMut::Option(option), _) if is_filled => self.localize(option.fill(), is_path),
            (ViewMut::List(list), _) => {
                for index in 0..list.count() {
                    list.item_mut(index).into_iter().for_each(|item| self.localize(item, is_path));
                }
            }
            (ViewMut::Map(map), _) => {
                let names: Vec<_> = map.entries().map(|(name, _)| name.to_owned()).collect();
                names.iter().for_each(|name| self.localize(map.fill(name), is_path));
            }
            (ViewMut::Record(record), _) => {
                for (index, field) in info.variants()[record.variant()].fields.iter().enumerate() {
                    record
                        .field_mut(index)
                        .into_iter()
                        .for_each(|it| self.localize(it, is_path || field.is_path));
                }
            }
            _ => {}
        }
    }

    fn relative(&self, path: &str) -> String {
        let steps: Vec<_> = path.split('/').collect();
        let shared =
            self.folder.iter().zip(&steps[..steps.len() - 1]).take_while(|(a, b)| a == b).count();
        let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
        if path.is_empty() || (is_absolute && shared < 2) {
            return path.to_owned();
        }
        "../".repeat(self.folder.len() - shared) + &steps[shared..].join("/")
    }
}

impl Links for Naming<'_> {
    fn node_name(&self, node: Entity) -> String {
        self.ids.get(&node).cloned().unwrap_or_else(|| {
            let path = self.capture.world_of(node).unwrap_or(self.capture.simulation).path_of(node);
            self.fault
                .borrow_mut()
                .get_or_insert(format!("a value refers to {path}, which is left out"));
            String::new()
        })
    }

    fn resource_name(&self, resource: &Ref<()>) -> String {
        self.resources.borrow_mut().push(resource.name().to_owned());
        resource.name().to_owned()
    }
}
