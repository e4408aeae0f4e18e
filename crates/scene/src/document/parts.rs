//! Reads components, aspects and singletons, and holds them to their requirements and rules.

use windback_math::Transform;
use windback_reflect::{Reflect, Value};

use super::Part;
use super::parse::Parser;
use crate::{Requirement, Role};

/// A node's `components` and `aspects`.
pub(super) type PartMaps<'a> = [(Option<Value<'a>>, Role); 2];

/// The registered types that a file has named for one node, and where.
pub(super) type Given<'a> = Vec<(usize, Value<'a>)>;

/// The components and aspects that a file gives one node, as a [rule](crate::Types::rule) sees them.
#[derive(Clone, Copy)]
pub struct Siblings<'a> {
    parts: &'a [Part],
    presentation: bool,
}

impl<'a> Siblings<'a> {
    /// The node's `T`, if the file gives it one.
    pub fn get<T: Reflect>(self) -> Option<&'a T> {
        self.parts.iter().find_map(|part| part.value.downcast_ref())
    }

    /// Whether the node is in the presentation.
    pub fn is_presentation(self) -> bool {
        self.presentation
    }
}

impl Parser<'_> {
    /// Gives its parts to a node that is no instance.
    pub(super) fn fill(&mut self, node: usize, maps: PartMaps<'_>) {
        let before = self.errors.len();
        self.links.in_presentation = self.blueprint.nodes[node].presentation;
        let (parts, given) = self.parts(&maps);
        self.blueprint.nodes[node].parts = parts;
        // After a misspelt name, a rule would only report the same thing as missing.
        if let Some(&(_, first)) = given.first().filter(|_| self.errors.len() == before) {
            self.check(node, &given, first);
        }
    }

    pub(super) fn singletons(&mut self, map: Option<Value<'_>>) -> Vec<Part> {
        let before = self.errors.len();
        let (parts, given) = self.parts(&[(map, Role::Singleton)]);
        let (siblings, sound) =
            (Siblings { parts: &parts, presentation: false }, self.errors.len() == before);
        for (part, (_, key)) in parts.iter().zip(given).filter(|_| sound) {
            let broken = self.types.rules.iter().filter_map(|it| it(&*part.value, siblings).err());
            self.errors.extend(broken.map(|cause| key.error(cause)));
        }
        parts
    }

    /// Both lists are in the order of registration.
    fn parts<'d>(&mut self, maps: &[(Option<Value<'d>>, Role)]) -> (Vec<Part>, Given<'d>) {
        let (mut parts, mut given) = (Vec::new(), Vec::new());
        for &(map, role) in maps {
            let entries = map.and_then(|map| self.note(map.entries()));
            parts.reserve_exact(entries.clone().map_or(0, Iterator::count));
            for entry in entries.into_iter().flatten() {
                let found = self.find_once(role, &entry.name, entry.key, &mut given);
                parts.extend(found.map(|registered| self.part(registered, entry.value)));
            }
        }
        parts.sort_by_key(|part| part.registered);
        given.sort_by_key(|&(registered, _)| registered);
        (parts, given)
    }

    /// Finds a type, and adds it to those that the node has been `given`.
    pub(super) fn find_once<'d>(
        &mut self,
        role: Role,
        name: &str,
        key: Value<'d>,
        given: &mut Given<'d>,
    ) -> Option<usize> {
        let registered = self.find(role, name, key)?;
        if let Some((_, first)) = given.iter().find(|(other, _)| *other == registered) {
            let name = self.types.registered[registered].info.name;
            let how = if first.source() == key.source() { "" } else { ", under two names" };
            self.errors.push(key.error(format_args!("{name} is given twice{how}")));
        }
        given.push((registered, key));
        Some(registered)
    }

    pub(super) fn part(&mut self, registered: usize, value: Value<'_>) -> Part {
        let mut read = self.types.registered[registered].info.initial();
        self.links.linked = false;
        self.read(value, &mut *read);
        Part { registered, value: read.into(), has_links: self.links.linked }
    }

    /// An error in a part that the file does not name, which is thus a prefab's, is put at `elsewhere`.
    pub(super) fn check(&mut self, node: usize, given: &[(usize, Value)], elsewhere: Value) {
        let (types, node) = (self.types, &self.blueprint.nodes[node]);
        let siblings = Siblings { parts: &node.parts, presentation: node.presentation };
        let is_met = |wanted: &Requirement| {
            wanted.is::<Transform>()
                || node.parts.iter().any(|it| wanted.is_met_by(&types.registered[it.registered]))
        };
        for part in &node.parts {
            let registered = &types.registered[part.registered];
            let key = given.iter().find(|(it, _)| *it == part.registered).map(|&(_, key)| key);
            let before = self.errors.len();
            for missing in registered.requires.iter().filter(|wanted| !is_met(wanted)) {
                let error = missing.unmet(format!("{:?}", node.id), registered.info.name);
                self.errors.push(key.unwrap_or(elsewhere).error(error));
            }
            let complete = self.errors.len() == before;
            for rule in types.rules.iter().filter(|_| complete) {
                self.errors.extend(rule(&*part.value, siblings).err().map(|cause| {
                    let (name, id) = (registered.info.name, &node.id);
                    key.unwrap_or(elsewhere).error(format_args!("{name} of {id:?}: {cause}"))
                }));
            }
        }
    }
}
