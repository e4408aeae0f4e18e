//! Adds, removes, moves and renames a document's nodes.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use windback_reflect::{composed, unknown_name};

use super::draft::{self, Draft};
use super::{DocumentNode, EditError, SceneDocument, Undo, random};
use crate::Node;
use crate::authoring::parts;
use crate::authoring::survey::{Section, Survey};
use crate::authoring::text::{Item, Keys, trivia};

fn checked(name: &str) -> Result<Cow<'_, str>, EditError> {
    Node::check_name(name).map_err(|cause| EditError::Invalid(cause.to_string()))?;
    Ok(composed(name))
}

impl SceneDocument {
    /// In the order of the file, which is that of siblings.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &DocumentNode> {
        self.nodes.entries.iter().map(|entry| &**entry)
    }

    /// The node with this id.
    pub fn node(&self, id: &str) -> Option<&DocumentNode> {
        Some(&self.nodes.entries[self.nodes.find(&composed(id))?])
    }

    /// An id for a new node. It is random, so that another branch does not choose it too.
    pub fn fresh_id(&self, stem: &str) -> String {
        let id = format!("{}-{:010x}", stem.replace('/', "-"), random() >> 24);
        if self.node(&id).is_some() { self.fresh_id(stem) } else { id }
    }

    pub(super) fn place(&self, id: &str) -> Result<usize, EditError> {
        self.nodes.find(&composed(id)).ok_or_else(|| {
            let known = self.nodes().map(DocumentNode::id);
            EditError::Missing(unknown_name(id, "the id of a node in this file", known))
        })
    }

    fn unused<'a>(&self, id: &'a str) -> Result<Cow<'a, str>, EditError> {
        match self.node(id) {
            Some(_) => Err(EditError::Exists(format!("the id {id:?} is already used"))),
            None => checked(id),
        }
    }

    /// Adds a node after the other children of `parent`.
    pub fn add_node(&mut self, id: &str, parent: Option<&str>) -> Result<Undo, EditError> {
        let (id, style) = (self.unused(id)?, &self.style);
        let mut node = Draft::new(&style.empty(Keys::Fields), "", style)?;
        node.put(&["id"], &style.quote(&id))?;
        let place = match parent.map(composed) {
            Some(parent) => {
                node.put(&["parent"], &style.quote(&parent))?;
                self.after_children(self.place(parts::owner(&parent))?)
            }
            None => self.nodes.entries.len(),
        };
        let node = node.document();
        let node = DocumentNode::new(Item::new("", String::new(), node.text()), node.root());
        self.edit(|this| {
            let mut indent = String::new();
            this.redraft(None, |_, frame| {
                if draft::descend(&frame.document(), &["nodes"]).is_none_or(|list| list.is_none()) {
                    frame.put(&["nodes"], "[]")?;
                }
                let document = frame.document();
                let list =
                    draft::descend(&document, &["nodes"]).filter(|list| list.items().is_ok());
                let list =
                    list.ok_or_else(|| EditError::Invalid("\"nodes\" is not a list".to_owned()))?;
                indent = frame.indent_at(list).to_owned();
                Ok(())
            })?;
            this.relist(place, Some(&node), |group, place, style| {
                group.indent = indent;
                group.insert(place, node.item.clone(), true, style);
            });
            Ok(())
        })
    }

    /// The place after a node, its children, and what follows the last of those from below it.
    fn after_children(&self, parent: usize) -> usize {
        let entries = &self.nodes.entries;
        let id = entries[parent].id();
        let last = entries[parent..].iter().rposition(|it| it.above() == Some(id));
        let last = parent + last.unwrap_or(0);
        let mut below = HashSet::from([entries[last].id()]);
        let mut end = last + 1;
        while let Some(next) =
            entries.get(end).filter(|it| it.above().is_some_and(|above| below.contains(above)))
        {
            below.insert(next.id());
            end += 1;
        }
        end
    }

    /// Removes a node, all below it and their connections. Fields that referred to them become `None`.
    pub fn remove_node(&mut self, id: &str) -> Result<Undo, EditError> {
        let mut doomed = vec![self.place(id)?];
        let mut children = HashMap::<_, Vec<_>>::new();
        for (place, node) in self.nodes().enumerate() {
            node.above()
                .into_iter()
                .for_each(|above| children.entry(above).or_default().push(place));
        }
        let mut next = 0;
        while let Some(&place) = doomed.get(next) {
            doomed.extend(children.remove(self.nodes.entries[place].id()).unwrap_or_default());
            next += 1;
        }
        doomed.sort_unstable();
        doomed.dedup();
        let mut ids: HashSet<_> =
            doomed.iter().map(|&place| self.nodes.entries[place].id().to_owned()).collect();
        self.edit(|this| {
            for &place in doomed.iter().rev() {
                this.relist(place, None, |group, place, style| group.remove(place, style));
            }
            // In a file with errors, another node may have the same id.
            ids.retain(|id| this.node(id).is_none());
            let is_gone = |id: &str| ids.contains(parts::owner(id));
            this.disconnect_all(|wire| is_gone(&wire.from) || is_gone(&wire.to))?;
            this.redirect(None, |id| is_gone(id).then_some(None))
        })
    }

    /// Changes a node's id, and every reference to it from a known type in this file. Its name
    /// changes too, unless it has one of its own.
    pub fn set_id(&mut self, id: &str, new: &str) -> Result<Undo, EditError> {
        let (place, old, new) = (self.place(id)?, composed(id), self.unused(new)?);
        self.edit(|this| {
            this.redraft(Some(place), |_, node| node.put(&["id"], &node.style.quote(&new)))?;
            if this.node(&old).is_some() {
                return Ok(());
            }
            this.redirect(Some(place), |id| {
                (parts::owner(id) == old).then(|| Some(format!("{new}{}", &id[old.len()..])))
            })
        })
    }

    /// Rewrites the references for which `new` gives another id, or none.
    fn redirect(
        &mut self,
        also: Option<usize>,
        new: impl Fn(&str) -> Option<Option<String>>,
    ) -> Result<(), EditError> {
        let mentions = |node: &DocumentNode| node.mentions.iter().any(|id| new(id).is_some());
        let places =
            self.nodes().enumerate().filter(|&(place, node)| Some(place) == also || mentions(node));
        for node in places.map(|(place, _)| Some(place)).chain([None]).collect::<Vec<_>>() {
            self.redraft(node, |this, draft| {
                let document = draft.document();
                let survey = |section, name: &str, member| {
                    Survey::of(&this.types, section, name, member).references
                };
                let references = match node {
                    Some(_) => survey(Section::Nodes, "", document.root()),
                    None => (Section::ALL.into_iter())
                        .flat_map(|section| {
                            section
                                .members(document.root())
                                .into_iter()
                                .map(move |it| (section, it))
                        })
                        .flat_map(|(section, (name, member))| survey(section, &name, member))
                        .collect(),
                };
                let values = references
                    .iter()
                    .filter(|it| it.target == Some(Section::Nodes))
                    .map(|it| it.value);
                let root = parts::field(document.root(), "root").filter(|_| node.is_none());
                let change = |value: windback_reflect::Value<'_>| {
                    let new = new(&value.text().ok()?)?;
                    Some((
                        value.span(),
                        new.map_or_else(
                            || draft.style.none().to_owned(),
                            |id| draft.style.quote(&id),
                        ),
                    ))
                };
                let mut changes: Vec<_> = values.chain(root).filter_map(change).collect();
                changes.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
                draft.splice(changes)
            })?;
        }
        Ok(())
    }

    /// Sets one of a node's own fields, or with `None` leaves it out.
    fn set_own(&mut self, id: &str, field: &str, text: Option<String>) -> Result<Undo, EditError> {
        let place = self.place(id)?;
        self.edit(|this| {
            this.redraft(Some(place), |_, node| {
                text.iter().try_for_each(|text| node.put(&[field], text))?;
                let document = node.document();
                let value = parts::field(document.root(), field);
                if text.is_none()
                    || value.is_some_and(|it| parts::says_nothing(document.root(), field, it))
                {
                    node.take(&[field])?;
                }
                Ok(())
            })
        })
    }

    /// Changes a node's name, but not its id.
    pub fn rename(&mut self, id: &str, name: &str) -> Result<Undo, EditError> {
        self.set_own(id, "name", Some(self.style.quote(&checked(name)?)))
    }

    /// Switches a node on or off.
    pub fn set_active(&mut self, id: &str, active: bool) -> Result<Undo, EditError> {
        self.set_own(id, "active", Some(active.to_string()))
    }

    /// Marks a node as only for show, or not.
    pub fn set_presentation(&mut self, id: &str, presentation: bool) -> Result<Undo, EditError> {
        self.set_own(id, "presentation", presentation.then(|| true.to_string()))
    }

    /// Makes a node an instance of the prefab at a path, or of none.
    pub fn set_instance(&mut self, id: &str, path: Option<&str>) -> Result<Undo, EditError> {
        self.set_own(id, "instance", path.map(|path| self.style.quote(&path.replace('\\', "/"))))
    }

    /// Puts a node below another, or among the roots. It keeps its local transform, and its place
    /// in the file.
    pub fn set_parent(&mut self, id: &str, parent: Option<&str>) -> Result<Undo, EditError> {
        let place = self.place(id)?;
        let first = parent.map(|parent| self.place(parts::owner(parent))).transpose()?;
        let above = |&place: &usize| self.nodes.find(self.nodes.entries[place].above()?);
        // A file with errors may have a cycle already.
        if std::iter::successors(first, above).take(self.nodes().len()).any(|it| it == place) {
            return Err(EditError::Invalid(format!("{id:?} cannot be below itself")));
        }
        self.set_own(id, "parent", parent.map(|parent| self.style.quote(&composed(parent))))
    }

    /// Moves a node, with its comments, to just before another or to the end of the file. That
    /// orders it among its siblings.
    pub fn move_before(&mut self, id: &str, next: Option<&str>) -> Result<Undo, EditError> {
        let from = self.place(id)?;
        let to = next.map_or(Ok(self.nodes().len()), |next| self.place(next))?;
        let (to, node) = (to - usize::from(to > from), self.nodes.entries[from].clone());
        self.edit(|this| {
            if to != from {
                this.relist(from, None, |group, place, _| _ = group.take(place));
                this.relist(to, Some(&node), |group, place, style| {
                    group.insert(place, node.item.clone(), true, style);
                    group.keep_comments(place, trivia::comments(&node.item.lead), style);
                });
            }
            Ok(())
        })
    }
}
