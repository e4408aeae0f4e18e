//! Builds the tree, from the top down.

use windback_math::{Aabb, Vec3};

use super::tree::{Child, Leaf, MAX_DEPTH, Node, Tree};
use crate::lanes::{Boxes, LANES};

/// So many triangles fit in two levels, where filling the lanes gains more than a better cut.
const SMALL: usize = LANES * LANES;
/// Nodes this deep divide evenly, which brings the largest mesh to an end within `MAX_DEPTH`.
const EVEN_DEPTH: usize = MAX_DEPTH - 11;
/// How many of a group's triangles choose its cut.
const SAMPLES: usize = 64;
const BINS: usize = 16;

#[derive(Clone, Copy)]
struct Item {
    center: Vec3,
    triangle: u32,
}

/// The tree and the box around everything. `corners_of` gives a triangle's corners.
pub(super) fn build(count: u32, corners_of: impl Fn(u32) -> [Vec3; 3]) -> (Tree, Aabb) {
    let item = |triangle| {
        // Halving first keeps the sum finite.
        let Aabb { min, max } = bounds_of(corners_of(triangle));
        Item { center: min * 0.5 + max * 0.5, triangle }
    };
    let mut items: Vec<Item> = (0..count).map(item).collect();
    let nodes = Vec::with_capacity(items.len() / 32 + 1);
    let leaves = Vec::with_capacity(items.len() / 7 + 1);
    let mut builder = Builder { tree: Tree { nodes, leaves }, corners_of };
    let (_, bounds) = builder.add_node(&mut items, 0);
    (builder.tree, bounds)
}

#[inline]
fn bounds_of([a, b, c]: [Vec3; 3]) -> Aabb {
    Aabb::new(a.min(b).min(c), a.max(b).max(c))
}

struct Builder<F> {
    tree: Tree,
    corners_of: F,
}

impl<F: Fn(u32) -> [Vec3; 3]> Builder<F> {
    fn add_node(&mut self, items: &mut [Item], depth: usize) -> (Child, Aabb) {
        let index = self.tree.nodes.len();
        self.tree.nodes.push(Node { bounds: Boxes::EMPTY, children: [Child::ROOT; LANES] });
        let (ends, count) = self.divide(items, depth);
        let mut all = Aabb::EMPTY;
        for lane in 0..count {
            let (child, bounds) = match &mut items[ends[lane]..ends[lane + 1]] {
                group if group.len() <= LANES => self.add_leaf(group),
                group => self.add_node(group, depth + 1),
            };
            let node = &mut self.tree.nodes[index];
            node.bounds.set(lane, &bounds);
            node.children[lane] = child;
            all = all.union(&bounds);
        }
        (Child::node(index), all)
    }

    fn add_leaf(&mut self, items: &[Item]) -> (Child, Aabb) {
        let (index, mut all) = (self.tree.leaves.len(), Aabb::EMPTY);
        let leaf = self.tree.leaves.push_mut(Leaf::EMPTY);
        for (lane, item) in items.iter().enumerate() {
            let corners = (self.corners_of)(item.triangle);
            leaf.set(lane, item.triangle, corners);
            all = all.union(&bounds_of(corners));
        }
        (Child::leaf(index, items.len()), all)
    }

    /// Orders the items into at most eight groups. Gives the groups' ends, and how many there are.
    fn divide(&self, items: &mut [Item], depth: usize) -> ([usize; LANES + 1], usize) {
        let enough = if items.len() <= SMALL { LANES } else { SMALL };
        let (mut ends, mut count) = ([items.len(); LANES + 1], 1);
        ends[0] = 0;
        while count < LANES {
            let size = |group: usize| ends[group + 1] - ends[group];
            let largest = (1..count).fold(0, |a, b| if size(b) > size(a) { b } else { a });
            if size(largest) <= enough {
                break;
            }
            let group = &mut items[ends[largest]..ends[largest + 1]];
            let by_area = group.len() > SMALL && depth < EVEN_DEPTH;
            let cut = if by_area { self.cut_by_area(group) } else { None };
            let cut = ends[largest] + cut.unwrap_or_else(|| cut_evenly(group));
            ends.copy_within(largest + 1..LANES, largest + 2);
            ends[largest + 1] = cut;
            count += 1;
        }
        (ends, count)
    }

    /// Cuts where the surface area heuristic, on a sample, is least. Fails if that parts nothing.
    fn cut_by_area(&self, items: &mut [Item]) -> Option<usize> {
        // Steps of the golden ratio do not fall in with the rows of a grid.
        let sample: [Item; SAMPLES] = std::array::from_fn(|step| {
            let fraction = u64::from((step as u32).wrapping_mul(0x9e37_79b9));
            items[((fraction * items.len() as u64) >> 32) as usize]
        });
        let (axis, low, length) = longest_axis(&sample);
        let scale = BINS as f32 / length;
        let mut bins = [(Aabb::EMPTY, 0u32); BINS];
        for item in &sample {
            let bin = &mut bins[(((item.center[axis] - low) * scale) as usize).min(BINS - 1)];
            *bin = (bin.0.union(&bounds_of((self.corners_of)(item.triangle))), bin.1 + 1);
        }

        let grow = |side: &mut (Aabb, u32), bin: &(Aabb, u32)| {
            *side = (side.0.union(&bin.0), side.1 + bin.1);
            let size = side.0.size();
            (size.x * size.y + size.y * size.z + size.z * size.x) * side.1 as f32
        };
        let (mut below, mut above) = ((Aabb::EMPTY, 0), (Aabb::EMPTY, 0));
        let costs_below = bins.each_ref().map(|bin| grow(&mut below, bin));
        let (mut least, mut best) = (f32::INFINITY, BINS / 2);
        for bin in (1..BINS).rev() {
            let cost = grow(&mut above, &bins[bin]) + costs_below[bin - 1];
            if cost < least {
                (least, best) = (cost, bin);
            }
        }

        let (plane, mut cut) = (low + best as f32 / scale, 0);
        for place in 0..items.len() {
            let is_below = items[place].center[axis] < plane;
            items.swap(cut, place);
            cut += usize::from(is_below);
        }
        (0 < cut && cut < items.len()).then_some(cut)
    }
}

/// Cuts more than eight items near their middle, after a multiple of eight.
fn cut_evenly(items: &mut [Item]) -> usize {
    let (axis, ..) = longest_axis(items);
    // No two keys are equal, so the order does not depend on how the library sorts.
    items.sort_unstable_by_key(|item| {
        let bits = item.center[axis].to_bits();
        let rank = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        u64::from(rank) << 32 | u64::from(item.triangle)
    });
    items.len().div_ceil(LANES) / 2 * LANES
}

/// The axis along which the centres spread most, where they begin on it, and how far they reach.
fn longest_axis(items: &[Item]) -> (usize, f32, f32) {
    let bounds = Aabb::from_points(items.iter().map(|item| item.center));
    let size = bounds.size();
    let axis = size.max_position();
    (axis, bounds.min[axis], size[axis])
}
