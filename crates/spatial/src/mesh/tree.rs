//! The tree's nodes and leaves, and the two walks through them.

use wide::f32x8;
use windback_math::Vec3;

use crate::lanes::{Boxes, LANES, Mask};

/// The most nodes on a way down from the root.
pub(super) const MAX_DEPTH: usize = 32;

/// The first node is the root.
pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
}

#[repr(align(64))]
pub(super) struct Node {
    pub(super) bounds: Boxes,
    pub(super) children: [Child; LANES],
}

/// Up to eight triangles. A large mesh's time goes in waiting for memory, so a leaf has its own
/// copy of their corners: that is one wait, where indices and then vertices would be three.
#[repr(align(64))]
pub(super) struct Leaf {
    /// By corner, then by axis.
    corners: [[f32x8; 3]; 3],
    triangles: [u32; LANES],
}

impl Leaf {
    pub(super) const EMPTY: Self = Self { corners: [[f32x8::ZERO; 3]; 3], triangles: [0; LANES] };

    #[inline]
    pub(super) fn set(&mut self, lane: usize, triangle: u32, corners: [Vec3; 3]) {
        self.triangles[lane] = triangle;
        for (axes, corner) in self.corners.iter_mut().zip(corners) {
            for (axis, values) in axes.iter_mut().enumerate() {
                values.as_mut_array()[lane] = corner[axis];
            }
        }
    }

    #[inline]
    fn get(&self, lane: usize) -> (u32, [Vec3; 3]) {
        let corner = |[x, y, z]: &[f32x8; 3]| {
            Vec3::new(x.as_array()[lane], y.as_array()[lane], z.as_array()[lane])
        };
        let [a, b, c] = &self.corners;
        (self.triangles[lane], [corner(a), corner(b), corner(c)])
    }

    #[inline]
    fn bounds(&self) -> Boxes {
        Boxes::around_triangles(&self.corners)
    }
}

/// The index of a node or a leaf, over four bits that count a leaf's triangles.
#[derive(Clone, Copy)]
pub(super) struct Child(u32);

impl Child {
    pub(super) const ROOT: Self = Self(0);

    pub(super) fn node(index: usize) -> Self {
        Self((index as u32) << 4)
    }

    pub(super) fn leaf(index: usize, triangles: usize) -> Self {
        Self((index << 4 | triangles) as u32)
    }

    #[inline]
    fn index(self) -> usize {
        (self.0 >> 4) as usize
    }

    /// The lanes in use, if it is a leaf.
    #[inline]
    fn triangles(self) -> Option<Mask> {
        (self.0 & 15 != 0).then(|| Mask::first(self.0 & 15))
    }
}

impl Tree {
    /// Finds the triangle of least cost, and of those the one of least index.
    ///
    /// `boxes` gives the lanes that may hold a cost within a limit, and a floor for each one's
    /// costs. `exact` gives a triangle's cost with its details, and may give up on a cost over a
    /// limit. Limits are never negative, though costs may be.
    #[inline]
    pub(super) fn least<T>(
        &self,
        limit: f32,
        boxes: impl Fn(&Boxes, f32) -> (Mask, [f32; LANES]),
        exact: impl Fn([Vec3; 3], f64) -> Option<(f64, T)>,
    ) -> Option<(f64, u32, T)> {
        let rank = (f64::from(limit), u32::MAX);
        let mut search = Search { tree: self, boxes, exact, limit, rank, details: None };
        search.visit_node(&self.nodes[0]);
        search.details.map(|details| (search.rank.0, search.rank.1, details))
    }

    /// The triangles whose boxes pass `test`, depth first. A region that is not `sound` has none.
    #[inline]
    pub(super) fn candidates(
        &self,
        sound: bool,
        test: impl Fn(&Boxes) -> Mask,
    ) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        // Each step of the way down, with its lanes that passed and are yet to be entered.
        let (mut path, mut depth) = ([(Child::ROOT, Mask::default()); MAX_DEPTH + 1], 0usize);
        if sound {
            path[0].1 = test(&self.nodes[0].bounds);
        }
        std::iter::from_fn(move || {
            loop {
                let (here, lanes) = &mut path[depth];
                let Some(lane) = lanes.next() else {
                    depth = depth.checked_sub(1)?;
                    continue;
                };
                if here.triangles().is_some() {
                    return Some(self.leaves[here.index()].get(lane));
                }
                let child = self.nodes[here.index()].children[lane];
                let lanes = match child.triangles() {
                    Some(used) => test(&self.leaves[child.index()].bounds()) & used,
                    None => test(&self.nodes[child.index()].bounds),
                };
                depth += 1;
                path[depth] = (child, lanes);
            }
        })
    }
}

struct Search<'a, B, E, T> {
    tree: &'a Tree,
    boxes: B,
    exact: E,
    limit: f32,
    rank: (f64, u32),
    details: Option<T>,
}

impl<B, E, T> Search<'_, B, E, T>
where
    B: Fn(&Boxes, f32) -> (Mask, [f32; LANES]),
    E: Fn([Vec3; 3], f64) -> Option<(f64, T)>,
{
    fn visit_node(&mut self, node: &Node) {
        let (mut lanes, floors) = (self.boxes)(&node.bounds, self.limit);
        while let Some(lane) = lanes.take_least(&floors, self.limit) {
            let child = node.children[lane];
            match child.triangles() {
                Some(used) => self.visit_leaf(&self.tree.leaves[child.index()], used),
                None => self.visit_node(&self.tree.nodes[child.index()]),
            }
        }
    }

    fn visit_leaf(&mut self, leaf: &Leaf, used: Mask) {
        let (lanes, floors) = (self.boxes)(&leaf.bounds(), self.limit);
        let mut lanes = lanes & used;
        while let Some(lane) = lanes.take_least(&floors, self.limit) {
            let (triangle, corners) = leaf.get(lane);
            if let Some((cost, details)) = (self.exact)(corners, self.rank.0.max(0.0))
                && (cost, triangle) < self.rank
            {
                (self.rank, self.details) = ((cost, triangle), Some(details));
                self.limit = cost.max(0.0) as f32;
            }
        }
    }
}
