//! Reads and changes a document's components, aspects, overrides, singletons and resources.

use std::borrow::Cow;
use std::fmt;

use windback_reflect::{Format, Reflect, composed, write};

use super::draft::{self, Draft, descend};
use super::fields::Fields;
use super::{EditError, SceneDocument, Undo};
use crate::Role;
use crate::authoring::parts::{self, Seat};
use crate::authoring::text::Keys;

/// One value in a scene file. A type goes by any name that the file could give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScenePart<'a> {
    /// The id of a node, and the type of one of its components.
    Component(&'a str, &'a str),
    /// The id of a node, and the type of one of its aspects.
    Aspect(&'a str, &'a str),
    /// The id of an instance, that of a node in its prefab, and what is overridden there: a type,
    /// `+Type`, `-Type`, `name` or `active`.
    Override(&'a str, &'a str, &'a str),
    /// The id of an instance, and that of a node of its prefab which it leaves out.
    Omission(&'a str, &'a str),
    /// A type.
    Singleton(&'a str),
    /// The name of a resource.
    Resource(&'a str),
}

impl fmt::Display for ScenePart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Component(node, name) | Self::Aspect(node, name) => {
                write!(f, "the {name} of {node:?}")
            }
            Self::Override(node, target, name) => {
                write!(f, "the override of {name} on \"{node}/{target}\"")
            }
            Self::Omission(node, target) => write!(f, "the removal of \"{node}/{target}\""),
            Self::Singleton(name) => write!(f, "the singleton {name}"),
            Self::Resource(name) => write!(f, "the resource {name:?}"),
        }
    }
}

/// Where a part is written, or would be.
pub(super) struct Site<'a> {
    pub(super) part: ScenePart<'a>,
    node: Option<usize>,
    pub(super) seat: Seat,
    keys: Vec<Cow<'a, str>>,
    is_written: bool,
}

impl Site<'_> {
    pub(super) fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(|key| &**key).collect()
    }

    pub(super) fn key(&self) -> &str {
        self.keys.last().map_or("", |key| key)
    }

    pub(super) fn missing(&self) -> EditError {
        EditError::Missing(format!("{} is not in the file", self.part))
    }
}

impl SceneDocument {
    fn site<'a>(&self, part: ScenePart<'a>) -> Result<Site<'a>, EditError> {
        let (node, keys) = match part {
            ScenePart::Component(node, name) => (Some(node), vec!["components", name]),
            ScenePart::Aspect(node, name) => (Some(node), vec!["aspects", name]),
            ScenePart::Override(node, target, name) => {
                (Some(node), vec!["overrides", target, name])
            }
            ScenePart::Omission(node, target) => (Some(node), vec!["overrides", target]),
            ScenePart::Singleton(name) => (None, vec!["singletons", name]),
            ScenePart::Resource(name) => (None, vec!["resources", name]),
        };
        let node = node.map(|id| self.place(id)).transpose()?;
        let document = self.draft(node)?.document();
        let seat = match part {
            ScenePart::Component(..) => Seat::in_node(document.root(), Role::Component),
            ScenePart::Aspect(..) => Seat::in_node(document.root(), Role::Aspect),
            ScenePart::Singleton(_) => Seat::Own(Role::Singleton),
            ScenePart::Resource(_) => Seat::Resource,
            _ if parts::is_instance(document.root()) => Seat::Override,
            _ => {
                return Err(EditError::Invalid(format!("{part} needs a node that is an instance")));
            }
        };
        let mut site = Site {
            part,
            node,
            seat,
            keys: keys.into_iter().map(composed).collect(),
            is_written: false,
        };
        let (keys, last) = (site.keys(), site.keys.len() - 1);
        let is_typed = !matches!(part, ScenePart::Resource(_) | ScenePart::Omission(..));
        let meaning = |key: &str| {
            let found = seat.find(&self.types, key).filter(|_| is_typed)?;
            Some((std::ptr::from_ref(found), key.starts_with('+'), key.starts_with('-')))
        };
        let meant = meaning(keys[last]);
        let found = parts::entries(descend(&document, &keys[..last]))
            .find(|it| it.name == keys[last] || (meant.is_some() && meaning(&it.name) == meant));
        site.is_written = found
            .as_ref()
            .is_some_and(|it| it.value.is_none() || !matches!(part, ScenePart::Omission(..)));
        if let Some(found) = found {
            site.keys[last] = found.name.into_owned().into();
        }
        Ok(site)
    }

    /// Shows `visit` each part of a node or, with none, each resource and singleton, as they are written.
    pub fn each_part(
        &self,
        node: Option<&str>,
        mut visit: impl FnMut(ScenePart<'_>),
    ) -> Result<(), EditError> {
        let document = self.draft(node.map(|id| self.place(id)).transpose()?)?.document();
        let (under, id) =
            (|key| parts::entries(descend(&document, &[key])), node.unwrap_or_default());
        under("resources").for_each(|it| visit(ScenePart::Resource(&it.name)));
        under("singletons").for_each(|it| visit(ScenePart::Singleton(&it.name)));
        under("components").for_each(|it| visit(ScenePart::Component(id, &it.name)));
        under("aspects").for_each(|it| visit(ScenePart::Aspect(id, &it.name)));
        for target in under("overrides") {
            if target.value.is_none() {
                visit(ScenePart::Omission(id, &target.name));
            }
            parts::entries(Some(target.value))
                .for_each(|it| visit(ScenePart::Override(id, &target.name, &it.name)));
        }
        Ok(())
    }

    /// A part's value, with the default in any field that has an error or that an override leaves alone.
    pub fn value(&self, part: ScenePart<'_>) -> Result<Box<dyn Reflect>, EditError> {
        let site = self.site(part)?;
        let document = self.draft(site.node)?.document();
        let value = descend(&document, &site.keys()).ok_or_else(|| site.missing())?;
        let reading = site.seat.read(&self.types, site.key(), value, &mut self.names());
        reading
            .map(|it| it.actual)
            .ok_or_else(|| EditError::Missing(format!("the type of {part} is unknown")))
    }

    /// The text of a field, if the file gives it. In an override, that says whether it is overridden.
    pub fn written(&self, part: ScenePart<'_>, field: &str) -> Option<String> {
        let site = self.site(part).ok().filter(|site| site.is_written)?;
        Fields { document: self, site: &site, draft: &mut self.draft(site.node).ok()? }
            .written(&steps(field))
    }

    /// Adds a part with its default value. A resource is added by [setting](Self::set) it.
    pub fn add(&mut self, part: ScenePart<'_>) -> Result<Undo, EditError> {
        self.change(part, |this, site, draft| match site.is_written {
            true => Err(EditError::Exists(format!("{part} is already in the file"))),
            false => this.check_room(site, draft).and_then(|()| this.write_default(site, draft)),
        })
    }

    /// Removes a part. For an override, that brings back what the prefab says.
    pub fn remove(&mut self, part: ScenePart<'_>) -> Result<Undo, EditError> {
        self.change(part, |_, site, draft| match site.is_written {
            true => draft.take(&site.keys()).map(drop),
            false => Err(site.missing()),
        })
    }

    /// Sets a field such as `translation`, `projection.fov` or `waypoints.2`, or with `""` the
    /// whole part. A part that is not there is added.
    ///
    /// A field that is set to its default is left out of the file, except in an override.
    pub fn set(
        &mut self,
        part: ScenePart<'_>,
        field: &str,
        value: &dyn Reflect,
    ) -> Result<Undo, EditError> {
        let mut text = write(value, None, Format::Ron, &*self.names());
        if matches!(part, ScenePart::Resource(_)) && field.is_empty() {
            let kind = self.types.resource_kind(value).map(|it| self.types.name_of(it));
            text = format!("{{{:?}: {text}}}", kind.as_deref().unwrap_or(value.info().name));
        }
        self.set_text(part, field, &text)
    }

    /// Like [`set`](Self::set), with the value in RON: `(yaw: 90)`, or `"lamp"` for a node. This
    /// serves for unknown types too.
    pub fn set_text(
        &mut self,
        part: ScenePart<'_>,
        field: &str,
        ron: &str,
    ) -> Result<Undo, EditError> {
        let value = draft::parse(ron)?;
        self.change(part, |document, site, draft| {
            document.check_room(site, draft)?;
            if !site.is_written && !field.is_empty() {
                document.write_default(site, draft)?;
            }
            Fields { document, site, draft }.set(&steps(field), value.root())
        })
    }

    /// Puts a value, in RON, into a list at a place such as `waypoints.2`.
    pub fn insert_text(
        &mut self,
        part: ScenePart<'_>,
        field: &str,
        ron: &str,
    ) -> Result<Undo, EditError> {
        let value = draft::parse(ron)?;
        self.change(part, |document, site, draft| {
            Fields { document, site, draft }.insert(&steps(field), value.root())
        })
    }

    /// Gives a field its default or, in an override, the prefab's value. An item of a list or a map
    /// is removed.
    pub fn reset(&mut self, part: ScenePart<'_>, field: &str) -> Result<Undo, EditError> {
        self.change(part, |document, site, draft| match (site.is_written, field) {
            (false, _) => Err(site.missing()),
            (true, "") => document.write_default(site, draft),
            (true, _) => Fields { document, site, draft }.reset(&steps(field)),
        })
    }

    fn change(
        &mut self,
        part: ScenePart<'_>,
        change: impl FnOnce(&Self, &Site<'_>, &mut Draft) -> Result<(), EditError>,
    ) -> Result<Undo, EditError> {
        let site = self.site(part)?;
        self.edit(|this| this.redraft(site.node, |this, draft| change(this, &site, draft)))
    }

    /// An override may change a type, add it or remove it, but only one of those.
    fn check_room(&self, site: &Site<'_>, draft: &Draft) -> Result<(), EditError> {
        let (ScenePart::Override(node, target, name), false) = (site.part, site.is_written) else {
            return Ok(());
        };
        let meaning = |key: &str| site.seat.find(&self.types, key).map(std::ptr::from_ref);
        let is_rival = |key: &str| {
            parts::unsigned(key) == parts::unsigned(name)
                || meaning(key).is_some_and(|it| Some(it) == meaning(name))
        };
        let document = draft.document();
        let mut others = parts::entries(descend(&document, &site.keys()[..2]));
        others.find(|it| is_rival(&it.name)).map_or(Ok(()), |rival| {
            let rival = ScenePart::Override(node, target, &rival.name);
            Err(EditError::Exists(format!("{rival} is in the way; remove it first")))
        })
    }

    fn write_default(&self, site: &Site<'_>, draft: &mut Draft) -> Result<(), EditError> {
        let (style, document) = (&self.style, draft.document());
        let empty = style.empty(Keys::Fields);
        let text = match (site.part, site.seat.find(&self.types, site.key())) {
            (ScenePart::Omission(..), _) => style.none().to_owned(),
            (ScenePart::Resource(_), _) => {
                let tagged = descend(&document, &site.keys()).and_then(|it| it.tagged().ok());
                style.tagged(&tagged.ok_or_else(|| site.missing())?.name, &empty)
            }
            (ScenePart::Override(_, _, "name" | "active"), _) => {
                return Err(EditError::Invalid(format!("{} has no default; set it", site.part)));
            }
            (_, Some(found)) if !site.key().starts_with('-') => {
                let default = found.info.initial();
                write(&*default, Some(&*default), style.format, &*self.names())
            }
            _ => empty,
        };
        draft.put(&site.keys(), &text)
    }
}

fn steps(field: &str) -> Vec<&str> {
    field.split_terminator('.').collect()
}
