//! Finds what the values of a node, a resource or a connection refer to, and which say nothing.

use std::collections::HashMap;

use windback_reflect::{Kind, Value};

use super::fit::{Fit, Shape, Typed};
use super::parts::{self, Names, Seat};
use super::text::Keys;
use crate::{Role, Types};

/// One of the lists and maps at the top of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Section {
    Resources,
    Singletons,
    Nodes,
    Connections,
}

impl Section {
    pub(super) const ALL: [Self; 4] =
        [Self::Resources, Self::Singletons, Self::Nodes, Self::Connections];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Resources => "resources",
            Self::Singletons => "singletons",
            Self::Nodes => "nodes",
            Self::Connections => "connections",
        }
    }

    /// What tells a member of a list from the others.
    pub(super) fn identity(self, member: Value<'_>) -> String {
        let text = |name| parts::text_field(member, name);
        let found = match self {
            Self::Nodes => text("id"),
            _ => (text("from").zip(text("signal")).zip(text("to").zip(text("handler")))).map(
                |((from, signal), (to, handler))| format!("{from}.{signal} -> {to}.{handler}"),
            ),
        };
        found.unwrap_or_else(|| member.source().to_owned())
    }

    /// Each with its name or identity.
    pub(super) fn members(self, scene: Value<'_>) -> Vec<(String, Value<'_>)> {
        let section = parts::field(scene, self.name());
        match self {
            Self::Resources | Self::Singletons => parts::entries(section)
                .map(|entry| (entry.name.into_owned(), entry.value))
                .collect(),
            _ => parts::items(section).map(|member| (self.identity(member), member)).collect(),
        }
    }
}

pub(super) struct Reference<'a> {
    pub(super) value: Value<'a>,
    /// Where the thing is that it names; `None` for a string in a type that is unknown.
    pub(super) target: Option<Section>,
    /// As in `Joins.other`.
    pub(super) field: String,
}

/// What is known about a value under a key.
#[derive(Default)]
pub(super) struct Note {
    /// The key as it would be written today.
    pub(super) name: Option<String>,
    /// Whether leaving it out would mean the same.
    pub(super) says_nothing: bool,
}

#[derive(Default)]
pub(super) struct Survey<'a> {
    pub(super) references: Vec<Reference<'a>>,
    /// By where the value starts.
    pub(super) notes: HashMap<usize, Note>,
}

pub(super) fn dotted(path: &str, step: &str) -> String {
    if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") }
}

impl<'a> Survey<'a> {
    pub(super) fn of(types: &Types, section: Section, name: &str, member: Value<'a>) -> Self {
        let mut survey = Self::default();
        match section {
            Section::Resources => survey.part(types, Seat::Resource, name, member, ""),
            Section::Singletons => survey.part(types, Seat::Own(Role::Singleton), name, member, ""),
            Section::Nodes => survey.node(types, member),
            Section::Connections => survey.ids(member, &["from", "to"]),
        }
        survey
    }

    fn ids(&mut self, owner: Value<'a>, fields: &[&str]) {
        for entry in parts::entries(Some(owner)).filter(|entry| fields.contains(&&*entry.name)) {
            self.refer(entry.value, Some(Section::Nodes), &entry.name);
        }
    }

    fn refer(&mut self, value: Value<'a>, target: Option<Section>, field: &str) {
        if value.exact_text().is_ok() {
            self.references.push(Reference { value, target, field: field.to_owned() });
        }
    }

    fn node(&mut self, types: &Types, node: Value<'a>) {
        self.ids(node, &["parent"]);
        for entry in parts::entries(Some(node)) {
            let says_nothing = parts::says_nothing(node, &entry.name, entry.value);
            self.notes.insert(entry.value.span().start, Note { name: None, says_nothing });
        }
        let own =
            [("components", Role::Component), ("aspects", Role::Aspect)].map(|(name, role)| {
                (parts::field(node, name), Seat::in_node(node, role), String::new())
            });
        let overrides = parts::entries(parts::field(node, "overrides"))
            .map(|target| (Some(target.value), Seat::Override, dotted("overrides", &target.name)));
        for (map, seat, path) in own.into_iter().chain(overrides) {
            for entry in parts::entries(map) {
                let name = seat.renamed(types, &entry.name);
                self.notes.insert(entry.value.span().start, Note { name, says_nothing: false });
                if seat != Seat::Override || entry.name != "name" {
                    self.part(types, seat, &entry.name, entry.value, &dotted(&path, &entry.name));
                }
            }
        }
    }

    fn part(&mut self, types: &Types, seat: Seat, key: &str, value: Value<'a>, path: &str) {
        let Some(reading) = seat.read(types, key, value, &mut Names::default()) else {
            return self.value(value, None, path);
        };
        // A field with an error is left at its default, but does not say so.
        let typed = reading.typed();
        let typed = Typed { base: typed.base.filter(|_| reading.errors.is_empty()), ..typed };
        reading.content.into_iter().for_each(|content| self.value(content, Some(typed), path));
    }

    fn value(&mut self, value: Value<'a>, typed: Option<Typed<'_>>, path: &str) {
        let Some(typed) = typed else {
            match value.entries() {
                Ok(entries) => {
                    entries.for_each(|it| self.value(it.value, None, &dotted(path, &it.name)))
                }
                Err(_) => value.children().for_each(|child| self.value(child, None, path)),
            }
            return self.refer(value, None, path);
        };
        let fit = Fit::new(value, typed);
        match (fit.shape, typed.actual.info().kind) {
            (Shape::Leaf, Kind::Node) => self.refer(value, Some(Section::Nodes), path),
            (Shape::Leaf, Kind::Resource(_)) => self.refer(value, Some(Section::Resources), path),
            (Shape::Leaf, _) if value.children().next().is_some() => self.value(value, None, path),
            (Shape::Some(inner) | Shape::Newtype(inner), _) => {
                self.value(inner, fit.part(0, ""), path)
            }
            (Shape::Parts(Keys::List | Keys::Tuple, content), _) => {
                for (place, item) in parts::items(content).enumerate() {
                    self.value(item, fit.part(place, ""), path);
                }
            }
            (Shape::Parts(_, content), _) => {
                for entry in parts::entries(content) {
                    let part = fit.part(0, &entry.name);
                    if let Some((variant, field)) = fit.variant.zip(fit.field(0, &entry.name)) {
                        let name = Some(variant.fields[field].name.to_owned());
                        let says_nothing = part.is_some_and(Typed::is_default);
                        self.notes.insert(entry.value.span().start, Note { name, says_nothing });
                    }
                    self.value(entry.value, part, &dotted(path, &entry.name));
                }
            }
            _ => {}
        }
    }
}
