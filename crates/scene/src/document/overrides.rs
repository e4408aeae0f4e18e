//! Lays an instance's overrides over the nodes that it has from its prefab.

use std::collections::BTreeMap;
use std::fmt::Display;

use windback_math::Transform;
use windback_reflect::{Entry, Reader, Value, nearest};

use super::Part;
use super::instances::Expansion;
use super::parse::Parser;
use super::parts::{Given, PartMaps};
use crate::Role;

/// The fields of the node itself that an override may set.
const NODE_FIELDS: [&str; 2] = ["name", "active"];

impl Parser<'_> {
    /// `maps` are those of the instance's own node, which is at `index`.
    pub(super) fn override_instance<'d>(
        &mut self,
        index: usize,
        instance: &Expansion<'d>,
        maps: PartMaps<'d>,
    ) {
        let before = self.errors.len();
        let mut changed = BTreeMap::<usize, (Value<'d>, Given<'d>)>::new();
        for (inner, entry) in &instance.overrides {
            let Some(node) = instance.places[*inner] else {
                self.orphan(entry.key, format_args!("{:?} is removed by another", entry.name));
                continue;
            };
            let (_, given) = changed.entry(node).or_insert((entry.key, Vec::new()));
            for change in self.entries(Some(entry.value)) {
                self.change(node, &change, given);
            }
        }
        // These lie over any overrides of the root, which may be from before it became the root.
        let mut own = Vec::new();
        for (map, role) in maps {
            for entry in self.entries(map) {
                if let Some(registered) = self.find_once(role, &entry.name, entry.key, &mut own) {
                    self.patch(index, registered, entry.value);
                }
            }
        }
        changed.entry(index).or_insert((instance.path, Vec::new())).1.splice(..0, own);

        let Some(prefab) = &instance.prefab else { return };
        self.connect_instance(prefab, &instance.places);
        if self.errors.len() > before {
            return;
        }
        // The prefab has been checked, so only what differs from it is.
        for (original, node) in prefab.blueprint.nodes.iter().zip(&instance.places) {
            let Some(node) = *node else { continue };
            let moved = original.presentation != self.blueprint.nodes[node].presentation;
            match changed.get(&node) {
                Some((place, given)) if moved || !given.is_empty() => {
                    self.check(node, given, *place)
                }
                None if moved => self.check(node, &[], instance.path),
                _ => {}
            }
        }
    }

    /// One line of a node's overrides: `"Light"` changes, `"+Light"` adds and `"-Light"` removes.
    fn change<'d>(&mut self, node: usize, change: &Entry<'d>, given: &mut Given<'d>) {
        match &*change.name {
            "name" => {
                if let Some(name) = self.name(change.value) {
                    self.blueprint.nodes[node].name = name;
                }
            }
            "active" => self.blueprint.nodes[node].active = self.flag(Some(change.value), true),
            written => {
                let name = written.strip_prefix(['+', '-']).unwrap_or(written);
                let found = self.role_of(node, name, change.key);
                let found = found.and_then(|role| self.find_once(role, name, change.key, given));
                found.into_iter().for_each(|registered| self.change_part(node, registered, change));
            }
        }
    }

    fn change_part(&mut self, node: usize, registered: usize, change: &Entry<'_>) {
        let entry = &mut self.blueprint.nodes[node];
        let place = entry.parts.iter().position(|part| part.registered == registered);
        let (id, it) = (entry.id.clone(), &self.types.registered[registered]);
        let (name, is_transform) = (it.info.name, it.is::<Transform>());
        match (change.name.chars().next(), place) {
            (Some('-'), _) if is_transform => {
                self.errors.push(change.key.error("every node has a Transform"));
            }
            (Some('-'), Some(place)) => _ = entry.parts.remove(place),
            (Some('-'), None) => self.orphan(change.key, format_args!("{id:?} has no {name}")),
            (Some('+'), _) => {
                entry.parts.retain(|part| part.registered != registered);
                self.links.in_presentation = entry.presentation;
                let part = self.part(registered, change.value);
                self.put(node, part);
            }
            (_, None) if !is_transform => self.orphan(
                change.key,
                format_args!("{id:?} has no {name}; to add one, write \"+{name}\""),
            ),
            _ => self.patch(node, registered, change.value),
        }
    }

    /// Overrides name components and aspects in one map. A type that is both means what the node has.
    fn role_of(&mut self, node: usize, name: &str, place: Value<'_>) -> Option<Role> {
        let (types, parts) = (self.types, &self.blueprint.nodes[node].parts);
        let has = |found| parts.iter().any(|part| Some(part.registered) == found);
        match (types.find(Role::Component, name), types.find(Role::Aspect, name)) {
            (Ok(component), Ok(aspect)) if has(aspect) && !has(component) => Some(Role::Aspect),
            (Ok(_), _) => Some(Role::Component),
            (_, Ok(_)) => Some(Role::Aspect),
            (Err(cause), Err(_)) => {
                let is_part = |role| matches!(role, Role::Component | Role::Aspect);
                let known = types.iter().filter(|it| is_part(it.role)).map(|it| it.info.name);
                let cause = match nearest(name, known.chain(NODE_FIELDS)) {
                    Some(near) if near != name => {
                        format!("{name:?} is not a component or an aspect; did you mean {near:?}?")
                    }
                    _ => cause,
                };
                self.note(Err(place.error(cause)))
            }
        }
    }

    /// Changes the fields that `value` names, of the node's part or else of a new one.
    fn patch(&mut self, node: usize, registered: usize, value: Value<'_>) {
        let (entry, it) = (&mut self.blueprint.nodes[node], &self.types.registered[registered]);
        let place = entry.parts.iter().position(|part| part.registered == registered);
        let old = place.map(|place| entry.parts.remove(place));
        self.links.in_presentation = entry.presentation;
        let Some(old) = old else {
            let part = self.part(registered, value);
            return self.put(node, part);
        };
        let mut patched = (it.clone)(&*old.value);
        self.links.linked = old.has_links;
        for orphan in Reader::new(&mut self.links, &mut self.errors).patch(value, &mut *patched) {
            self.links.findings.orphan(orphan.location().clone(), orphan.cause());
        }
        self.put(node, Part { registered, value: patched.into(), has_links: self.links.linked });
    }

    fn put(&mut self, node: usize, part: Part) {
        let parts = &mut self.blueprint.nodes[node].parts;
        parts.insert(parts.partition_point(|other| other.registered < part.registered), part);
    }

    pub(super) fn orphan(&mut self, place: Value<'_>, cause: impl Display) {
        self.links.findings.orphan(place.location(), cause);
    }
}
