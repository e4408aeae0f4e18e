//! Every change to a document's text, and its undoing.

use std::ops::Range;
use std::sync::Arc;

use super::draft::Draft;
use super::{DocumentNode, EditError, SceneDocument, random};
use crate::authoring::text::{Group, Item, Style};

/// Takes back one edit, when it is given to [`SceneDocument::undo`].
#[derive(Clone, Debug)]
pub struct Undo {
    /// To be taken from the last to the first.
    steps: Vec<Step>,
    /// The revisions that it leads from and to.
    from: u64,
    to: u64,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Frame(Range<usize>, String),
    Nodes(Range<usize>, Vec<Arc<DocumentNode>>),
    Shell(Box<Group<'static>>),
}

impl Undo {
    /// Whether the edit changed nothing.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Also takes back the edit that came next, so that a whole drag is undone at once.
    pub fn extend(&mut self, next: Self) -> Result<(), EditError> {
        if next.to != self.from {
            return Err(EditError::OutOfOrder);
        }
        self.steps.extend(next.steps);
        self.from = next.from;
        Ok(())
    }
}

impl SceneDocument {
    /// Takes back the last edit, to the byte. Undoing what this returns makes the edit again.
    pub fn undo(&mut self, undo: &Undo) -> Result<Undo, EditError> {
        if undo.from != self.revision {
            return Err(EditError::OutOfOrder);
        }
        let steps = undo.steps.iter().rev().map(|step| self.take(step.clone())).collect();
        self.revision = undo.to;
        Ok(Undo { steps, from: undo.to, to: undo.from })
    }

    /// Makes several edits as one. If it fails, none of them is made.
    pub fn edit(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<(), EditError>,
    ) -> Result<Undo, EditError> {
        let (start, before) = (self.journal.len(), self.revision);
        self.depth += 1;
        let result = edits(self);
        self.depth -= 1;
        // An edit within another leaves its steps for that one too.
        let steps = match result.is_ok() && self.depth > 0 {
            true => self.journal[start..].to_vec(),
            false => self.journal.split_off(start),
        };
        self.revision = if steps.is_empty() || result.is_err() { before } else { random() };
        if let Err(error) = result {
            steps.into_iter().rev().for_each(|step| _ = self.take(step));
            return Err(error);
        }
        Ok(Undo { steps, from: self.revision, to: before })
    }

    /// Returns the step that leads back.
    fn take(&mut self, step: Step) -> Step {
        match step {
            Step::Frame(range, text) => {
                let back = Step::Frame(
                    range.start..range.start + text.len(),
                    self.frame[range.clone()].to_owned(),
                );
                self.frame.replace_range(range, &text);
                back
            }
            Step::Nodes(range, new) => {
                Step::Nodes(range.start..range.start + new.len(), self.nodes.splice(range, new))
            }
            Step::Shell(shell) => {
                Step::Shell(Box::new(std::mem::replace(&mut self.nodes.shell, *shell)))
            }
        }
    }

    fn record(&mut self, step: Step) {
        let back = self.take(step);
        self.journal.push(back);
    }

    /// The text of a node or, with none, of all that is not a node.
    pub(super) fn draft(&self, node: Option<usize>) -> Result<Draft, EditError> {
        let (text, indent) = match node.map(|node| &self.nodes.entries[node].item) {
            Some(item) => (&*item.value, item.indent().unwrap_or(&self.nodes.shell.indent)),
            None => (&*self.frame, ""),
        };
        Draft::new(text, indent, &self.style)
    }

    pub(super) fn redraft(
        &mut self,
        node: Option<usize>,
        change: impl FnOnce(&Self, &mut Draft) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        let mut draft = self.draft(node)?;
        change(self, &mut draft)?;
        let (document, old) = (draft.document(), node.map(|node| &self.nodes.entries[node].item));
        match (node.zip(old), document.text()) {
            (Some((_, old)), new) if old.value == new => {}
            (Some((node, old)), new) => {
                let item = Item { value: new.to_owned().into(), ..old.clone() };
                self.record(Step::Nodes(
                    node..node + 1,
                    vec![Arc::new(DocumentNode::new(item, document.root()))],
                ));
            }
            (None, new) if self.frame == new => {}
            (None, new) => self.record(difference(&self.frame, new)),
        }
        Ok(())
    }

    /// Changes the list around a place, as a group of the nodes on either side and the place
    /// within that. `added` is the node whose item the change adds, if it does.
    pub(super) fn relist(
        &mut self,
        place: usize,
        added: Option<&DocumentNode>,
        change: impl FnOnce(&mut Group<'static>, usize, &Style),
    ) {
        let range = place.saturating_sub(1)..self.nodes.entries.len().min(place + 2);
        let mut nodes: Vec<_> = self.nodes.entries[range.clone()].iter().map(|it| &**it).collect();
        let mut group = self.nodes.shell.clone();
        group.items = nodes.iter().map(|node| node.item.clone()).collect();
        change(&mut group, place - range.start, &self.style);
        match added {
            Some(added) => nodes.insert(place - range.start, added),
            None => _ = nodes.remove(place - range.start),
        }
        let with_item = |(node, item): (&DocumentNode, Item<'static>)| {
            let mut node = node.clone();
            node.item = item;
            Arc::new(node)
        };
        let nodes =
            nodes.into_iter().zip(std::mem::take(&mut group.items)).map(with_item).collect();
        self.record(Step::Nodes(range, nodes));
        self.record(Step::Shell(Box::new(group)));
    }
}

/// The least replacement that turns one text into the other.
fn difference(old: &str, new: &str) -> Step {
    let alike = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let start: usize = old.chars().zip(new.chars()).map_while(alike).sum();
    let end: usize =
        old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(alike).sum();
    Step::Frame(start..old.len() - end, new[start..new.len() - end].to_owned())
}
