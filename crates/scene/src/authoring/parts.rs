//! Finds the types of the values in a scene file, and reads them one at a time.

use std::any::type_name;
use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use windback_ids::{Entity, Ref};
use windback_reflect::{Document, Entry, Error, Links, Reader, Reflect, Value};

use super::fit::Typed;
use crate::document::check_format;
use crate::{Prefab, Registered, Role, Types};

/// In the order of the saved form.
pub(super) const SCENE_FIELDS: &[&str] =
    &["format", "root", "resources", "singletons", "nodes", "connections"];
pub(super) const NODE_FIELDS: &[&str] = &[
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
pub(super) const CONNECTION_FIELDS: &[&str] = &["from", "signal", "to", "handler"];

/// Where a field belongs among `order`; one that is unknown, last.
pub(super) fn rank(order: &[&str], name: &str) -> usize {
    order.iter().position(|known| *known == name).unwrap_or(order.len())
}

/// Parses a file that may have any errors but in its syntax and its version.
pub(super) fn open(file: &str, bytes: &[u8]) -> Result<Document, Error> {
    let document = Document::parse(file, bytes)?;
    let root = document.root();
    if root.entries().is_err() || field(root, "format").is_some() {
        check_format(root)?;
    }
    Ok(document)
}

pub(super) fn entries(value: Option<Value<'_>>) -> impl Iterator<Item = Entry<'_>> {
    value.and_then(|value| value.entries().ok()).into_iter().flatten()
}

pub(super) fn items(value: Option<Value<'_>>) -> impl Iterator<Item = Value<'_>> {
    value.and_then(|value| value.items().ok()).into_iter().flatten()
}

pub(super) fn field<'a>(value: Value<'a>, name: &str) -> Option<Value<'a>> {
    entries(Some(value)).find(|entry| entry.name == name).map(|entry| entry.value)
}

pub(super) fn text_field(value: Value<'_>, name: &str) -> Option<String> {
    Some(field(value, name)?.text().ok()?.into_owned())
}

/// The node of this file that an id such as `lamp/bulb` lies in.
pub(super) fn owner(id: &str) -> &str {
    id.split_once('/').map_or(id, |(owner, _)| owner)
}

/// The key of an override, less the `+` or `-` that adds or removes.
pub(super) fn unsigned(key: &str) -> &str {
    key.trim_start_matches(['+', '-'])
}

pub(super) fn is_instance(node: Value<'_>) -> bool {
    field(node, "instance").is_some_and(|path| !path.is_none())
}

/// Whether a field of a node says what leaving it out would.
pub(super) fn says_nothing(node: Value<'_>, name: &str, value: Value<'_>) -> bool {
    match name {
        "id" => false,
        _ if value.is_none() => NODE_FIELDS.contains(&name),
        "components" | "aspects" | "overrides" => value.entries().is_ok_and(|it| it.count() == 0),
        _ if is_instance(node) => false,
        "name" => value.text().is_ok_and(|name| Some(&*name) == text_field(node, "id").as_deref()),
        "active" => value.source() == "true",
        "presentation" => value.source() == "false",
        _ => false,
    }
}

/// Where a value stands, which says what its key names and what it is read over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seat {
    /// A component, an aspect or a singleton, over its type's default.
    Own(Role),
    /// A component or an aspect of an instance, over the prefab's.
    Patch(Role),
    /// Either of those, with `+` or `-` before its name if it is added or removed.
    Override,
    /// Its type is its tag.
    Resource,
}

impl Seat {
    /// Of the values under a node's `components` or `aspects`.
    pub(super) fn in_node(node: Value<'_>, role: Role) -> Self {
        if is_instance(node) { Self::Patch(role) } else { Self::Own(role) }
    }

    pub(super) fn is_patch(self) -> bool {
        matches!(self, Self::Patch(_) | Self::Override)
    }

    /// The type that a name means here.
    pub(super) fn find<'t>(self, types: &'t Types, name: &str) -> Option<&'t Registered> {
        let find = |role, name| Some(&types.registered[types.find(role, name).ok()??]);
        match self {
            Self::Own(role) | Self::Patch(role) => find(role, name),
            Self::Resource => find(Role::Resource, name),
            Self::Override if matches!(name, "active" | "name") => None,
            Self::Override => {
                let name = unsigned(name);
                find(Role::Component, name).or_else(|| find(Role::Aspect, name))
            }
        }
    }

    /// What a type is called today, if `written` is a former name.
    pub(super) fn renamed(self, types: &Types, written: &str) -> Option<String> {
        let found = self.find(types, written)?;
        let (prefix, name) =
            written.split_at(written.rfind(['.', '+', '-']).map_or(0, |at| at + 1));
        let sign = &prefix[..prefix.starts_with(['+', '-']).into()];
        let names =
            [format!("{prefix}{}", found.info.name), format!("{sign}{}", found.qualified_name())];
        let means_it =
            |name: &String| self.find(types, name).is_some_and(|it| std::ptr::eq(it, found));
        names.into_iter().filter(|_| name != found.info.name).find(means_it)
    }

    /// Reads the value under a key; `None` if its type is unknown or it has no value.
    pub(super) fn read<'a>(
        self,
        types: &Types,
        key: &str,
        value: Value<'a>,
        names: &mut Names,
    ) -> Option<Reading<'a>> {
        let (registered, content) = match self {
            Self::Resource => {
                let tagged = value.tagged().ok()?;
                (self.find(types, &tagged.name)?, tagged.content)
            }
            Self::Override if key.starts_with('-') => return None,
            _ => (self.find(types, key)?, Some(value)),
        };
        let (mut actual, mut errors) = (registered.info.initial(), Vec::new());
        let mut reader = Reader::new(names, &mut errors);
        match content {
            Some(content) if self.is_patch() => _ = reader.patch(content, &mut *actual),
            Some(content) => _ = reader.read(content, &mut *actual),
            None => {}
        }
        Some(Reading {
            content,
            actual,
            base: (!self.is_patch()).then(|| registered.info.initial()),
            errors,
        })
    }
}

pub(super) struct Reading<'a> {
    /// The text of the value: for a resource, what follows its tag.
    pub(super) content: Option<Value<'a>>,
    pub(super) actual: Box<dyn Reflect>,
    base: Option<Box<dyn Reflect>>,
    pub(super) errors: Vec<Error>,
}

impl Reading<'_> {
    pub(super) fn typed(&self) -> Typed<'_> {
        Typed { actual: &*self.actual, base: self.base.as_deref(), is_path: false }
    }

    pub(super) fn error_in(&self, value: Value<'_>) -> Option<&Error> {
        self.errors.iter().find(|error| value.span().contains(&error.location().span.start))
    }
}

/// Stand-ins for nodes, by id, whether or not the file has them.
#[derive(Default)]
pub(super) struct Names {
    ids: Vec<Arc<str>>,
    indices: HashMap<Arc<str>, u32>,
}

impl Names {
    pub(super) fn handle(&mut self, id: &str) -> Entity {
        let index = *self.indices.entry(id.into()).or_insert_with_key(|id| {
            self.ids.push(id.clone());
            self.ids.len() as u32 - 1
        });
        Entity::new(index, NonZeroU32::MAX)
    }

    pub(super) fn id(&self, handle: Entity) -> Option<&Arc<str>> {
        self.ids.get(handle.index() as usize).filter(|_| handle.generation() == NonZeroU32::MAX)
    }
}

impl Links for Names {
    fn node(&mut self, id: &str) -> Result<Entity, String> {
        Ok(self.handle(id))
    }

    fn resource(
        &mut self,
        name: &str,
        target: &'static str,
        _: Value<'_>,
    ) -> Result<Ref<()>, String> {
        let is_path = target == type_name::<Prefab>();
        Ok(if is_path { Ref::new(name.replace('\\', "/")) } else { Ref::new(name) })
    }

    fn node_name(&self, node: Entity) -> String {
        self.id(node).map_or_else(|| node.to_string(), ToString::to_string)
    }
}
