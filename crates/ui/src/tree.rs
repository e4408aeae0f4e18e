//! The elements of a [`Ui`], and what it keeps about each.

use std::sync::Arc;

use slotmap::SlotMap;
use windback_content::Image;
use windback_ids::Ref;
use windback_math::Vec2;

use crate::rect::pixels;
use crate::style::Inherited;
use crate::text::{ShapedText, TextEdit};
use crate::theme::{Part, Skin};
use crate::{Element, ElementId, Rect, Ui, Widget};

pub(crate) type Nodes = SlotMap<ElementId, Node>;

pub(crate) struct Node {
    pub(crate) element: Element,
    pub(crate) parent: Option<ElementId>,
    pub(crate) children: Vec<ElementId>,
    /// What follows must be worked out again.
    pub(crate) is_stale: bool,
    pub(crate) inherited: Inherited,
    pub(crate) skin: Arc<Skin>,
    pub(crate) shaped: Option<ShapedText>,
    /// All that it may draw.
    pub(crate) images: Vec<Ref<Image>>,
    /// That of a picture, in its own pixels.
    pub(crate) image_size: Option<Vec2>,
    /// The children that are neither hidden nor anchored.
    pub(crate) flow: Vec<ElementId>,
    /// It is a scroll area or has one in its flow, and so may be smaller than its content.
    pub(crate) holds_scroll: bool,
    pub(crate) is_too_deep: bool,
    /// Whether it was hidden when its parent was last styled.
    pub(crate) was_hidden: bool,
    pub(crate) cache: taffy::Cache,
    /// From its parent's corner, before any scrolling or snapping.
    pub(crate) local: Rect,
    pub(crate) is_shown: bool,
    pub(crate) rect: Rect,
    /// Before snapping. Text must wrap as it did when it was measured.
    pub(crate) exact_width: f32,
    pub(crate) clip: Rect,
    /// How far its children, or a field's text, have been moved left and up.
    pub(crate) scroll: Vec2,
    /// The most that a scroll area's `scroll` can be.
    pub(crate) reach: Vec2,
    pub(crate) edit: Option<Box<TextEdit>>,
    /// For a menu, where the focus last was in it.
    pub(crate) last_focus: Option<ElementId>,
}

impl Node {
    pub(crate) fn is_hidden(&self) -> bool {
        self.element.group.hidden || self.is_too_deep
    }

    pub(crate) fn is_anchored(&self) -> bool {
        self.parent.is_none() || self.element.layout.anchor.is_some()
    }

    pub(crate) fn padding(&self) -> [Vec2; 2] {
        let padding = self.element.layout.padding.unwrap_or(self.skin.padding(Part::Body));
        padding.pixels(self.inherited.scale).map(|end| end.max(Vec2::ZERO))
    }

    pub(crate) fn content(&self) -> Rect {
        let [start, end] = self.padding();
        self.rect.within(start, end)
    }

    pub(crate) fn part_size(&self, part: Part) -> Vec2 {
        self.skin.size(part).map(|length| pixels(length, self.inherited.scale).max(0.0))
    }

    pub(crate) fn least_size(&self) -> Vec2 {
        self.part_size(Part::Body)
    }

    /// The room that a checkbox's box takes before its text.
    pub(crate) fn mark_size(&self) -> Vec2 {
        let Widget::Checkbox(_) = self.element.widget else { return Vec2::ZERO };
        let gap = self.skin.padding(Part::Track).pixels(self.inherited.scale)[1].x.max(0.0);
        self.part_size(Part::Track) + Vec2::X * gap * f32::from(self.shaped.is_some())
    }

    /// The logical width to wrap text at. The slack keeps a rounding error from breaking a line.
    pub(crate) fn text_width(&self, physical: f32) -> f32 {
        (physical.max(0.0) + 0.02) / self.inherited.scale
    }

    /// Brings a field's editor up to date with its widget.
    pub(crate) fn follow_widget(&mut self) {
        let Widget::TextField(field) = &self.element.widget else {
            self.edit = None;
            return;
        };
        let edit = self.edit.get_or_insert_with(|| Box::new(TextEdit::new(&field.text)));
        edit.set_max_length(field.max_length.map(|most| most as usize));
        edit.set_masked(field.masked);
        edit.correct(&field.text);
    }
}

impl Ui {
    /// Adds an element after the other children of `parent`. With no parent, or one that has been
    /// removed, it lies on the window.
    pub fn add(
        &mut self,
        parent: impl Into<Option<ElementId>>,
        element: impl Into<Element>,
    ) -> ElementId {
        let parent = parent.into().filter(|&parent| self.nodes.contains_key(parent));
        let mut node = Node {
            element: element.into(),
            parent,
            children: Vec::new(),
            is_stale: true,
            inherited: self.inherited_at_top(),
            skin: self.sheet.skin("", ""),
            shaped: None,
            images: Vec::new(),
            image_size: None,
            flow: Vec::new(),
            holds_scroll: false,
            is_too_deep: false,
            was_hidden: false,
            cache: taffy::Cache::new(),
            local: Rect::default(),
            is_shown: false,
            rect: Rect::default(),
            exact_width: 0.0,
            clip: Rect::default(),
            scroll: Vec2::ZERO,
            reach: Vec2::ZERO,
            edit: None,
            last_focus: None,
        };
        node.follow_widget();
        let id = self.nodes.insert(node);
        self.children_mut(parent).push(id);
        id
    }

    /// Removes an element, and all within it.
    pub fn remove(&mut self, id: ElementId) {
        let Some(parent) = self.nodes.get(id).map(|node| node.parent) else { return };
        self.children_mut(parent).retain(|&child| child != id);
        let mut doomed = vec![id];
        while let Some(node) = doomed.pop().and_then(|id| self.nodes.remove(id)) {
            doomed.extend(node.children);
        }
    }

    /// Moves an element to this place among the children of `parent`, or to their end if they are
    /// fewer. It is refused, with false, if either is gone or the element would be within itself.
    pub fn set_parent(
        &mut self,
        id: ElementId,
        parent: impl Into<Option<ElementId>>,
        index: usize,
    ) -> bool {
        let parent = parent.into();
        let Some(former) = self.nodes.get(id).map(|node| node.parent) else { return false };
        if parent.is_some_and(|it| !self.nodes.contains_key(it) || self.is_within(it, id)) {
            return false;
        }
        if former != parent || self.children(parent).get(index) != Some(&id) {
            self.children_mut(former).retain(|&child| child != id);
            let siblings = self.children_mut(parent);
            siblings.insert(index.min(siblings.len()), id);
            (self.nodes[id].parent, self.nodes[id].is_stale) = (parent, true);
        }
        true
    }

    /// The children of an element, or with none the elements that lie on the window.
    pub fn children(&self, parent: impl Into<Option<ElementId>>) -> &[ElementId] {
        match parent.into() {
            Some(parent) => self.nodes.get(parent).map_or(&[], |node| &node.children),
            None => &self.roots,
        }
    }

    /// An element, with whatever value the player has given it.
    pub fn get(&self, id: ElementId) -> Option<&Element> {
        self.nodes.get(id).map(|node| &node.element)
    }

    /// Replaces an element, which keeps its children. If it is the same, that costs nothing more.
    pub fn set(&mut self, id: ElementId, element: impl Into<Element>) {
        let element = element.into();
        let Some(node) = self.nodes.get_mut(id).filter(|it| it.element != element) else { return };
        node.element.widget.copy_value(&element.widget);
        if node.element != element {
            if node.element.widget.styles().0 != element.widget.styles().0 {
                node.scroll = Vec2::ZERO;
            }
            (node.element, node.is_stale, self.dirty.style) = (element, true, true);
        }
        node.follow_widget();
        self.dirty.paint = true;
    }

    /// Changes an element, as [`set`](Self::set) would.
    pub fn edit(&mut self, id: ElementId, change: impl FnOnce(&mut Element)) {
        let Some(mut element) = self.get(id).cloned() else { return };
        change(&mut element);
        self.set(id, element);
    }

    /// Where an element was put by the last [`update`](Self::update), unless it was hidden. It may
    /// have been scrolled out of sight.
    pub fn rect(&self, id: ElementId) -> Option<Rect> {
        self.shown(id).map(|node| node.rect)
    }

    pub(crate) fn shown(&self, id: ElementId) -> Option<&Node> {
        self.nodes.get(id).filter(|node| node.is_shown)
    }

    /// The element, and then each that it is within.
    pub(crate) fn lineage(&self, id: ElementId) -> impl Iterator<Item = (ElementId, &Node)> {
        let entry = |id| Some((id, self.nodes.get(id)?));
        std::iter::successors(entry(id), move |(_, node)| entry(node.parent?))
    }

    pub(crate) fn is_within(&self, id: ElementId, outer: ElementId) -> bool {
        self.lineage(id).any(|(it, _)| it == outer)
    }

    fn children_mut(&mut self, parent: Option<ElementId>) -> &mut Vec<ElementId> {
        self.dirty.style = true;
        let Some(parent) = parent else { return &mut self.roots };
        self.nodes[parent].is_stale = true;
        &mut self.nodes[parent].children
    }
}
