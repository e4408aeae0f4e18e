//! Runs taffy's algorithms over our own tree. Its styles are not `Send`, so they last for one pass,
//! while its caches stay in the nodes.

use std::cell::OnceCell;
use std::iter::Map;
use std::slice::Iter;

use slotmap::{Key, KeyData};
use taffy::{
    AvailableSpace, CacheTree, LayoutFlexboxContainer, LayoutGridContainer, LayoutInput,
    LayoutOutput, LayoutPartialTree, NodeId, RunMode, Size, SizingMode, Style, TraversePartialTree,
};
use windback_math::Vec2;

use super::{Anchor, Length, convert};
use crate::tree::{Node, Nodes};
use crate::{ElementId, Rect, Widget};

pub(super) struct Solver<'a> {
    pub(super) nodes: &'a mut Nodes,
    /// By slot.
    styles: Vec<OnceCell<Box<Style>>>,
    /// How many times an element was measured or arranged afresh.
    pub(super) work: u64,
}

fn outer(id: &ElementId) -> NodeId {
    id.data().as_ffi().into()
}

fn inner(id: NodeId) -> ElementId {
    KeyData::from_ffi(id.into()).into()
}

impl<'a> Solver<'a> {
    pub(super) fn new(nodes: &'a mut Nodes) -> Self {
        Self { styles: vec![OnceCell::new(); nodes.capacity() + 1], nodes, work: 0 }
    }

    fn style(&self, id: NodeId) -> &Style {
        self.styles[u64::from(id) as u32 as usize].get_or_init(|| {
            let node = &self.nodes[inner(id)];
            Box::new(convert::style(node, node.parent.map(|parent| &self.nodes[parent])))
        })
    }

    /// Lays out an anchored element and what flows within it, and gives its place in `parent`.
    pub(super) fn anchor(&mut self, id: ElementId, parent: Rect, window: Vec2) -> Rect {
        let node = &self.nodes[id];
        let (layout, scale) = (&node.element.layout, node.inherited.scale);
        let (anchor, ratio) = (layout.anchor.unwrap_or_default(), layout.ratio());
        let [start, end] = layout.margin.pixels(scale);
        let (room, whole) = (parent.within(start, end), parent.size());
        let lengths = [layout.width, layout.height];
        let limits = [(layout.min_width, layout.max_width), (layout.min_height, layout.max_height)];
        let most = (window - start - end).max(Vec2::ZERO);
        let limit = |size: f32, axis: usize| {
            let resolve = |length: Length| length.resolve(whole[axis], scale);
            let size = resolve(limits[axis].1).map_or(size, |max| size.min(max));
            resolve(limits[axis].0).map_or(size, |min| size.max(min.min(most[axis])))
        };
        let [mut width, mut height] = [0, 1].map(|axis| {
            let size = match (lengths[axis], anchor) {
                (Length::Fill, _) | (Length::Auto, Anchor::Fill) => Some(room.size()[axis]),
                (length, _) => length.resolve(whole[axis], scale),
            };
            size.map(|size| limit(size, axis))
        });
        let holds_scroll = node.holds_scroll;
        let mut run = |run_mode, width: Option<f32>, height: Option<f32>| {
            let space = |it: Option<f32>| it.map_or(AvailableSpace::MaxContent, Into::into);
            let inputs = LayoutInput {
                run_mode,
                sizing_mode: SizingMode::InherentSize,
                known_dimensions: Size { width, height },
                known_dimensions_are_definite: Size { width: true, height: true },
                parent_size: Size { width: Some(whole.x), height: Some(whole.y) },
                available_space: Size { width: space(width), height: space(height) },
                ..LayoutInput::HIDDEN
            };
            let size = self.compute_child_layout(outer(&id), inputs).size;
            Vec2::new(size.width, size.height)
        };
        width = width.or(height.zip(ratio).map(|(height, ratio)| limit(height * ratio, 0)));
        let width = width.unwrap_or_else(|| {
            limit(run(RunMode::ComputeSize, None, height).x.min(room.size().x), 0)
        });
        height = height.or(ratio.map(|ratio| limit(width / ratio, 1)));
        if height.is_none() && (holds_scroll || limits[1].0 != Length::Auto) {
            let wanted = run(RunMode::ComputeSize, Some(width), None).y;
            height = Some(limit(if holds_scroll { wanted.min(room.size().y) } else { wanted }, 1));
        }
        let size = run(RunMode::PerformLayout, Some(width), height);
        Rect::new(room.min + (room.size() - size) * anchor.point(), size)
    }
}

/// The size of what an element with no children shows, without its padding.
fn measure(node: &Node, known: Size<Option<f32>>, space: AvailableSpace) -> Vec2 {
    let ([start, end], scale) = (node.padding(), node.inherited.scale);
    let mut least = (node.least_size() - start - end).max(Vec2::ZERO);
    match (&node.element.widget, &node.shaped) {
        (Widget::Image(_), _) => {
            let Some(natural) = node.image_size else { return least };
            match (known.width, known.height) {
                (Some(width), _) => natural * (width / natural.x),
                (_, Some(height)) => natural * (height / natural.y),
                _ if space == AvailableSpace::MinContent => Vec2::new(0.0, natural.y * scale),
                _ => natural * scale,
            }
        }
        (Widget::Slider(_) | Widget::ProgressBar(_) | Widget::TextField(_), shaped) => {
            if space == AvailableSpace::MinContent {
                least.x = least.x.min(2.0 * least.y);
            }
            let line = shaped.as_ref().map_or(0.0, |it| (it.size(None).y * scale).ceil());
            least.max(Vec2::new(0.0, line))
        }
        (_, Some(shaped)) => {
            let mark = node.mark_size();
            let width = match space {
                AvailableSpace::MinContent => Some(shaped.min_width()),
                AvailableSpace::MaxContent => None,
                AvailableSpace::Definite(width) => Some(node.text_width(width - mark.x)),
            };
            let text = (shaped.size(width) * scale).ceil();
            least.max(Vec2::new(mark.x + text.x, mark.y.max(text.y)))
        }
        (_, None) => least.max(node.mark_size()),
    }
}

impl TraversePartialTree for Solver<'_> {
    type ChildIter<'b>
        = Map<Iter<'b, ElementId>, fn(&ElementId) -> NodeId>
    where
        Self: 'b;

    fn child_ids(&self, parent: NodeId) -> Self::ChildIter<'_> {
        self.nodes[inner(parent)].flow.iter().map(outer)
    }

    fn child_count(&self, parent: NodeId) -> usize {
        self.nodes[inner(parent)].flow.len()
    }

    fn get_child_id(&self, parent: NodeId, index: usize) -> NodeId {
        outer(&self.nodes[inner(parent)].flow[index])
    }
}

impl LayoutPartialTree for Solver<'_> {
    type CoreContainerStyle<'b>
        = &'b Style
    where
        Self: 'b;
    type CustomIdent = String;

    fn get_core_container_style(&self, id: NodeId) -> &Style {
        self.style(id)
    }

    fn set_unrounded_layout(&mut self, id: NodeId, layout: &taffy::Layout) {
        let (at, size) = (layout.location, layout.size);
        self.nodes[inner(id)].local =
            Rect::new(Vec2::new(at.x, at.y), Vec2::new(size.width, size.height));
    }

    fn compute_child_layout(&mut self, id: NodeId, inputs: LayoutInput) -> LayoutOutput {
        taffy::compute_cached_layout(self, id, inputs, |solver, id, inputs| {
            solver.work += 1;
            let node = &solver.nodes[inner(id)];
            if node.flow.is_empty() {
                let (layout, given) = (&node.element.layout, inputs.known_dimensions);
                let measure = |_, space: Size<AvailableSpace>| {
                    // Where a length is fixed, the space is what its padding leaves of it.
                    let fixed = |space: AvailableSpace, given: Option<f32>, own| {
                        space.into_option().filter(|_| given.is_some() || own != Length::Auto)
                    };
                    let known = Size {
                        width: fixed(space.width, given.width, layout.width),
                        height: fixed(space.height, given.height, layout.height),
                    };
                    let size = measure(node, known, space.width);
                    Size { width: size.x, height: size.y }
                };
                taffy::compute_leaf_layout(inputs, solver.style(id), |_, _| 0.0, measure)
            } else if node.element.layout.is_grid() {
                taffy::compute_grid_layout(solver, id, inputs)
            } else {
                taffy::compute_flexbox_layout(solver, id, inputs)
            }
        })
    }
}

/// taffy remembers a size by the parent's width alone. Where the parent's height counts too, it is
/// mixed into that.
fn cache_key(node: &Node, inputs: &LayoutInput) -> LayoutInput {
    let (layout, mut key) = (&node.element.layout, *inputs);
    let is_share = |length: &Length| matches!(length, Length::Percent(_) | Length::Fill);
    if [layout.height, layout.min_height, layout.max_height].iter().any(is_share) {
        let Size { width, height } = inputs.parent_size.map(|it| it.map_or(1, f32::to_bits));
        let mixed =
            (u64::from(width) << 32 | u64::from(height)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key.parent_size.width = Some(f32::from_bits((mixed >> 34) as u32));
    }
    key
}

impl CacheTree for Solver<'_> {
    fn cache_get(&self, id: NodeId, inputs: &LayoutInput) -> Option<LayoutOutput> {
        let node = &self.nodes[inner(id)];
        node.cache.get(&cache_key(node, inputs))
    }

    fn cache_store(&mut self, id: NodeId, inputs: &LayoutInput, output: LayoutOutput) {
        let node = &mut self.nodes[inner(id)];
        node.cache.store(&cache_key(node, inputs), output);
    }

    fn cache_clear(&mut self, id: NodeId) {
        self.nodes[inner(id)].cache.clear();
    }
}

impl LayoutFlexboxContainer for Solver<'_> {
    type FlexboxContainerStyle<'b>
        = &'b Style
    where
        Self: 'b;
    type FlexboxItemStyle<'b>
        = &'b Style
    where
        Self: 'b;

    fn get_flexbox_container_style(&self, id: NodeId) -> &Style {
        self.style(id)
    }

    fn get_flexbox_child_style(&self, id: NodeId) -> &Style {
        self.style(id)
    }
}

impl LayoutGridContainer for Solver<'_> {
    type GridContainerStyle<'b>
        = &'b Style
    where
        Self: 'b;
    type GridItemStyle<'b>
        = &'b Style
    where
        Self: 'b;

    fn get_grid_container_style(&self, id: NodeId) -> &Style {
        self.style(id)
    }

    fn get_grid_child_style(&self, id: NodeId) -> &Style {
        self.style(id)
    }
}
