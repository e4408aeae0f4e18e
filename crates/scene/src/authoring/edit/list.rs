//! A document's nodes, each kept as its own text.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use windback_reflect::{Form, Value};

use crate::authoring::parts;
use crate::authoring::text::{Group, Item, Style};

/// One node of a [`SceneDocument`](crate::SceneDocument), as it is written.
#[derive(Clone, Debug)]
pub struct DocumentNode {
    pub(super) item: Item<'static>,
    id: Arc<str>,
    name: Option<String>,
    parent: Option<String>,
    instance: Option<String>,
    active: Option<bool>,
    presentation: bool,
    /// Each node that one of its strings could name.
    pub(super) mentions: Vec<Box<str>>,
}

fn mention(value: Value<'_>, id: &str, found: &mut Vec<Box<str>>) {
    let has_keys = matches!(value.form(), Form::Struct | Form::Map);
    let children = value.children().skip(has_keys.into()).step_by(1 + usize::from(has_keys));
    children.for_each(|child| mention(child, id, found));
    if value.form() == Form::Text
        && let Ok(text) = value.text()
        && parts::owner(&text) != id
    {
        found.push(parts::owner(&text).into());
    }
}

impl DocumentNode {
    pub(super) fn new(item: Item<'static>, node: Value<'_>) -> Self {
        let text = |name| parts::text_field(node, name);
        let flag = |name| parts::field(node, name)?.source().parse().ok();
        let (id, mut mentions) = (text("id").unwrap_or_default(), Vec::new());
        mention(node, &id, &mut mentions);
        Self {
            item,
            id: id.into(),
            name: text("name"),
            parent: text("parent"),
            instance: parts::field(node, "instance").and_then(|path| path.path().ok()),
            active: flag("active"),
            presentation: flag("presentation").unwrap_or(false),
            mentions,
        }
    }

    /// Empty if it has none, which is an error.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name, or else its id.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// The id of the node above it, which may be within an instance, as `lamp/bulb` is.
    pub fn parent(&self) -> Option<&str> {
        self.parent.as_deref()
    }

    /// The path of the prefab that it is an instance of.
    pub fn instance(&self) -> Option<&str> {
        self.instance.as_deref()
    }

    /// Its own switch, if it is written.
    pub fn active(&self) -> Option<bool> {
        self.active
    }

    /// Whether it is itself marked as only for show.
    pub fn is_presentation(&self) -> bool {
        self.presentation
    }

    /// Its text.
    pub fn source(&self) -> &str {
        &self.item.value
    }

    /// The node of this file that it is below.
    pub(super) fn above(&self) -> Option<&str> {
        self.parent().map(parts::owner)
    }
}

pub(super) struct NodeList {
    /// The list's brackets, and what is in them besides its nodes.
    pub(super) shell: Group<'static>,
    pub(super) entries: Vec<Arc<DocumentNode>>,
    /// For each id: how many nodes have it, and where one was put. Edits since have moved it a little.
    places: HashMap<Arc<str>, (usize, usize)>,
}

impl Default for NodeList {
    fn default() -> Self {
        Self::new(Group { open: "[".into(), close: ']', ..Group::default() })
    }
}

impl NodeList {
    pub(super) fn new(group: Group<'_>) -> Self {
        let entries = group
            .items
            .iter()
            .filter_map(|item| Some(DocumentNode::new(item.to_owned(), item.written?)));
        let mut list = Self { shell: group.shell(), entries: Vec::new(), places: HashMap::new() };
        list.splice(0..0, entries.map(Arc::new).collect());
        list
    }

    pub(super) fn print(&self, style: &Style) -> String {
        self.shell.print_around(self.entries.iter().map(|entry| &entry.item), style)
    }

    pub(super) fn find(&self, id: &str) -> Option<usize> {
        let &(_, was) = self.places.get(id).filter(|(count, _)| *count > 0)?;
        let around =
            (0..=was.max(self.entries.len())).flat_map(|by| [was + by, was.wrapping_sub(by)]);
        around.into_iter().find(|&place| self.entries.get(place).is_some_and(|it| it.id() == id))
    }

    /// Returns what was there.
    pub(super) fn splice(
        &mut self,
        range: Range<usize>,
        new: Vec<Arc<DocumentNode>>,
    ) -> Vec<Arc<DocumentNode>> {
        for (place, entry) in (range.start..).zip(&new) {
            let known = self.places.entry(entry.id.clone()).or_default();
            *known = (known.0 + 1, place);
        }
        let old: Vec<_> = self.entries.splice(range, new).collect();
        for entry in &old {
            self.places.entry(entry.id.clone()).and_modify(|(count, _)| *count -= 1);
        }
        old
    }
}
