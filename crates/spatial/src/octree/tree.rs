//! The shape of the tree: placing items, splitting crowded cells and dissolving thin branches.
//!
//! A branch is a cube with eight cells. A cell has a list of items and may have a branch below it,
//! whose cube is the least that fitted its items, so empty levels are skipped. The root's cube holds
//! every `f32`.
//!
//! Queries rely on one invariant: a cell's bounds hold its items and the bounds of the cells below
//! it. Cubes only guide placement, so an item that has strayed from its cube is still found.

use windback_math::{Aabb, DVec3};

use super::cube::{Cube, Spot};
use super::items::{Item, Items, List, NONE, Slot};
use crate::lanes::{Boxes, LANES};

/// A cell with more items than this tries to split.
const CROWDED: u32 = 32;
/// A branch dissolves if that leaves the cell above it with no more items than this.
const SPARSE: u32 = CROWDED / 2;

pub(super) const ROOT: u32 = 0;

/// What queries read of eight cells, which are numbered from eight times the branch's index.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Branch {
    pub(super) bounds: Boxes,
    /// The first block of each cell's items.
    pub(super) heads: [u32; LANES],
    /// The branch below each cell.
    pub(super) below: [u32; LANES],
    /// The cell above.
    pub(super) above: u32,
    cube: Cube,
}

/// What a move reads of a cell, within one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Cell {
    /// The same as in its branch.
    bounds: Aabb,
    count: u32,
    /// Changes to let pass while crowded before trying to split, which reads every item. It keeps
    /// the cost of a change constant in a cell whose items cannot be told apart.
    patience: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Tree<T> {
    pub(super) branches: Vec<Branch>,
    spare_branches: Vec<u32>,
    cells: Vec<Cell>,
    pub(super) items: Items<T>,
}

#[inline]
pub(super) fn branch_and_lane(cell: u32) -> (usize, usize) {
    (cell as usize / LANES, cell as usize % LANES)
}

fn cell_at(branch: u32, lane: usize) -> u32 {
    branch * LANES as u32 + lane as u32
}

impl<T> Tree<T> {
    pub(super) fn new() -> Self {
        let (branches, spare_branches, cells) = Default::default();
        let mut tree = Self { branches, spare_branches, cells, items: Items::new() };
        tree.new_branch(Cube::ROOT);
        tree
    }

    pub(super) fn insert(&mut self, item: Item<T>) {
        let spot = Spot::of(&item.bounds);
        let cell = self.descend(cell_at(ROOT, Cube::ROOT.octant_of(spot.center)), &spot);
        self.add(cell, item);
        self.relieve(cell);
    }

    pub(super) fn remove(&mut self, slot: Slot) -> Option<Item<T>> {
        let item = self.with_list(slot.cell, |items, list| items.extract(list, slot));
        let cell = &mut self.cells[slot.cell as usize];
        cell.patience = cell.patience.min(cell.count);
        self.refit(slot.cell);
        let mut thinned = slot.cell;
        while let Some(above) = self.dissolve(branch_and_lane(thinned).0 as u32) {
            thinned = above;
        }
        item
    }

    #[inline]
    pub(super) fn update(&mut self, slot: Slot, bounds: &Aabb) {
        self.items.set_bounds(slot, bounds);
        let cell = &self.cells[slot.cell as usize];
        if cell.count > CROWDED || !cell.bounds.contains(bounds) {
            self.rehome(slot, bounds);
        }
    }

    fn rehome(&mut self, slot: Slot, bounds: &Aabb) {
        let (spot, (branch, lane)) = (Spot::of(bounds), branch_and_lane(slot.cell));
        let cube = &self.branches[branch].cube;
        let belongs = cube.accepts(&spot) && cube.octant_of(spot.center) == lane;
        if belongs && self.descend(slot.cell, &spot) == slot.cell {
            self.grow(slot.cell, bounds);
            self.relieve(slot.cell);
        } else if let Some(item) = self.remove(slot) {
            self.insert(item);
        }
    }

    /// The deepest cell, from `cell` down, that the item belongs in.
    fn descend(&self, mut cell: u32, spot: &Spot) -> u32 {
        loop {
            let below = self.below(cell);
            match self.branches.get(below as usize) {
                Some(branch) if branch.cube.accepts(spot) => {
                    cell = cell_at(below, branch.cube.octant_of(spot.center));
                }
                _ => return cell,
            }
        }
    }

    fn below(&self, cell: u32) -> u32 {
        let (branch, lane) = branch_and_lane(cell);
        self.branches[branch].below[lane]
    }

    fn hang(&mut self, cell: u32, below: u32) {
        let (branch, lane) = branch_and_lane(cell);
        self.branches[branch].below[lane] = below;
        if let Some(below) = self.branches.get_mut(below as usize) {
            below.above = cell;
        }
    }

    fn with_list<R>(&mut self, cell: u32, change: impl FnOnce(&mut Items<T>, &mut List) -> R) -> R {
        let (branch, lane) = branch_and_lane(cell);
        let head = &mut self.branches[branch].heads[lane];
        let count = &mut self.cells[cell as usize].count;
        let mut list = List { head: *head, count: *count };
        let result = change(&mut self.items, &mut list);
        (*head, *count) = (list.head, list.count);
        result
    }

    fn take_list(&mut self, cell: u32) -> List {
        self.with_list(cell, |_, list| std::mem::replace(list, List::EMPTY))
    }

    fn add(&mut self, cell: u32, item: Item<T>) {
        self.grow(cell, &item.bounds);
        self.with_list(cell, |items, list| items.push(list, cell, item));
    }

    /// Returns the cell above.
    fn set_bounds(&mut self, cell: u32, bounds: Aabb) -> u32 {
        let (branch, lane) = branch_and_lane(cell);
        self.cells[cell as usize].bounds = bounds;
        self.branches[branch].bounds.set(lane, &bounds);
        self.branches[branch].above
    }

    fn grow(&mut self, mut cell: u32, bounds: &Aabb) {
        while let Some(old) = self.cells.get(cell as usize).map(|cell| cell.bounds)
            && !old.contains(bounds)
        {
            cell = self.set_bounds(cell, old.union(bounds));
        }
    }

    /// Shrinks bounds from `cell` up. A crowded cell keeps its own, as it would take too long.
    fn refit(&mut self, mut cell: u32) {
        while let Some(&old) = self.cells.get(cell as usize).filter(|cell| cell.count <= CROWDED) {
            let (branch, lane) = branch_and_lane(cell);
            let below = self.branches.get(self.below(cell) as usize);
            let mut all = below.map_or(Boxes::EMPTY, |below| below.bounds.clone());
            for block in self.items.chain(self.branches[branch].heads[lane]) {
                all.include(&block.boxes);
            }
            let bounds = all.union();
            if bounds == old.bounds {
                break;
            }
            cell = self.set_bounds(cell, bounds);
        }
    }

    /// Splits a cell that has just changed, if it is crowded and it is time to try.
    fn relieve(&mut self, cell: u32) {
        let state = &mut self.cells[cell as usize];
        if state.count <= CROWDED {
            return;
        }
        if state.patience > 0 {
            state.patience -= 1;
            return;
        }
        self.split(cell);
        let state = &mut self.cells[cell as usize];
        state.patience = state.count;
    }

    fn split(&mut self, cell: u32) {
        let (branch, lane) = branch_and_lane(cell);
        let room = self.branches[branch].cube.octant(lane);
        let (mut min, mut max, mut size) = (DVec3::INFINITY, DVec3::NEG_INFINITY, 0.0_f64);
        let mut include = |spot: Spot| {
            (min, max, size) = (min.min(spot.center), max.max(spot.center), size.max(spot.size));
        };
        let blocks = self.items.chain(self.branches[branch].heads[lane]);
        let boxes = blocks.flat_map(|block| (0..LANES).map(|lane| block.boxes.get(lane)));
        let spots = boxes.filter(|bounds| !bounds.is_empty()).map(|bounds| Spot::of(&bounds));
        if spots.filter(|spot| room.accepts(spot)).map(&mut include).count() == 0 {
            return;
        }

        let old = self.below(cell);
        match self.branches.get(old as usize).map(|old| (old.cube, old.bounds.union())) {
            None => {
                let new = self.new_branch(Cube::around(min, max, size));
                self.hang(cell, new);
            }
            Some((old_cube, old_bounds)) if old_cube.half < room.half => {
                include(Spot { center: old_cube.center, size: old_cube.half * 2.0 });
                let cube = Cube::around(min, max, size);
                let new = self.new_branch(cube);
                let holder = cell_at(new, cube.octant_of(old_cube.center));
                self.hang(cell, new);
                self.hang(holder, old);
                self.set_bounds(holder, old_bounds);
            }
            Some(_) => {}
        }

        let mut list = self.take_list(cell);
        while let Some(item) = self.items.pop(&mut list) {
            let home = self.descend(cell, &Spot::of(&item.bounds));
            self.add(home, item);
            if home != cell {
                self.relieve(home);
            }
        }
    }

    fn new_branch(&mut self, cube: Cube) -> u32 {
        let (heads, below) = ([NONE; LANES], [NONE; LANES]);
        let branch = Branch { bounds: Boxes::EMPTY, heads, below, above: NONE, cube };
        let cells = [Cell { bounds: Aabb::EMPTY, count: 0, patience: 0 }; LANES];
        let Some(index) = self.spare_branches.pop() else {
            self.branches.push(branch);
            self.cells.extend(cells);
            return self.branches.len() as u32 - 1;
        };
        self.branches[index as usize] = branch;
        self.cells[index as usize * LANES..][..LANES].copy_from_slice(&cells);
        index
    }

    /// Moves what a thin branch holds to the cell above it, and returns that cell.
    fn dissolve(&mut self, index: u32) -> Option<u32> {
        let Branch { above, below, .. } = self.branches[index as usize];
        let held_above = self.cells.get(above as usize)?.count;
        let cells = &self.cells[index as usize * LANES..][..LANES];
        let held: u32 = cells.iter().map(|cell| cell.count).sum();
        let mut below = below.into_iter().filter(|&branch| branch != NONE);
        let only = below.next().unwrap_or(NONE);
        if (held > 0 && held + held_above > SPARSE) || below.next().is_some() {
            return None;
        }
        for lane in 0..LANES {
            let mut list = self.take_list(cell_at(index, lane));
            while let Some(item) = self.items.pop(&mut list) {
                self.add(above, item);
            }
        }
        self.hang(above, only);
        self.spare_branches.push(index);
        Some(above)
    }
}

#[cfg(test)]
mod tests {
    use windback_math::{Rng, Vec3};

    use super::*;
    use crate::Octree;

    /// Checks the invariant below a branch. Returns the depth and the longest list.
    fn shape(tree: &Tree<()>, index: u32) -> (usize, u32) {
        let (branch, mut most) = (&tree.branches[index as usize], (0, 0));
        for lane in 0..LANES {
            let cell = &tree.cells[cell_at(index, lane) as usize];
            assert_eq!(cell.bounds, branch.bounds.get(lane));
            let mut blocks = tree.items.chain(branch.heads[lane]);
            assert!(blocks.all(|block| cell.bounds.contains(&block.boxes.union())));
            most.1 = most.1.max(cell.count);
            if let Some(below) = tree.branches.get(branch.below[lane] as usize) {
                assert!(below.cube.half < branch.cube.half && below.above == cell_at(index, lane));
                assert!(cell.bounds.contains(&below.bounds.union()));
                let (depth, longest) = shape(tree, branch.below[lane]);
                most = (most.0.max(depth), most.1.max(longest));
            }
        }
        (most.0 + 1, most.1)
    }

    fn scattered(rng: &mut Rng) -> Aabb {
        Aabb::from_center(rng.point(Vec3::splat(1000.0), Vec3::splat(1100.0)), Vec3::splat(0.1))
    }

    #[test]
    fn outliers_and_giants_add_few_levels() {
        let (mut octree, mut rng) = (Octree::new(), Rng::new(1));
        octree.insert(Aabb::new(Vec3::MIN, Vec3::MAX), ()).unwrap();
        octree.insert(Aabb::new(Vec3::MAX, Vec3::MAX), ()).unwrap();
        for _ in 0..10_000 {
            octree.insert(scattered(&mut rng), ()).unwrap();
        }
        let (depth, longest) = shape(&octree.tree, ROOT);
        assert!(depth <= 10 && longest <= 2 * CROWDED, "{depth} deep, {longest} in a cell");
    }

    #[test]
    fn a_heap_that_scatters_is_sorted_out_and_an_emptied_tree_has_only_its_root() {
        for half_size in [0.0, 1.0, 5000.0] {
            let (mut octree, mut rng) = (Octree::new(), Rng::new(2));
            let heap = Aabb::from_center(Vec3::splat(1050.0), Vec3::splat(half_size));
            let ids: Vec<_> = (0..10_000).map(|_| octree.insert(heap, ()).unwrap()).collect();
            assert!(shape(&octree.tree, ROOT).0 <= 2);
            for _ in 0..2 {
                ids.iter().for_each(|&id| octree.update(id, scattered(&mut rng)).unwrap());
            }
            let (depth, longest) = shape(&octree.tree, ROOT);
            assert!(depth <= 10 && longest <= 2 * CROWDED, "{depth} deep, {longest} in a cell");

            ids.iter().for_each(|&id| octree.remove(id).unwrap());
            assert_eq!(octree.tree.branches.len() - octree.tree.spare_branches.len(), 1);
            assert!(octree.extent().is_empty());
        }
    }
}
