//! The walk behind the box, sphere and frustum queries.
//!
//! A large tree's time goes in waiting for memory. So the walk first lists a batch of blocks, then
//! tests them in a loop whose path does not depend on their contents, and the waits overlap.

use super::ItemId;
use super::cube::MAX_DEPTH;
use super::items::NONE;
use super::tree::{Branch, ROOT, Tree, branch_and_lane};
use crate::lanes::{Boxes, Mask};

const BATCH: usize = 32;

/// The items whose boxes pass `test`.
pub(super) struct Overlaps<'a, T, F> {
    tree: &'a Tree<T>,
    test: F,
    branch: &'a Branch,
    /// The cells of `branch` that passed and are yet to be entered.
    cells: Mask,
    /// The same for each branch above it.
    cells_above: [Mask; MAX_DEPTH],
    depth: usize,
    /// Blocks to test.
    untested: [u32; BATCH],
    untested_count: usize,
    /// Blocks, each with its items that passed and are yet to be given, which is never none.
    passed: [(u32, Mask); BATCH],
    passed_count: usize,
}

impl<'a, T, F: Fn(&Boxes) -> Mask> Overlaps<'a, T, F> {
    /// A region that is not `sound` holds nothing.
    #[inline]
    pub(super) fn new(tree: &'a Tree<T>, sound: bool, test: F) -> Self {
        let (branch, none) = (&tree.branches[ROOT as usize], Mask::default());
        Self {
            tree,
            branch,
            cells: if sound { test(&branch.bounds) } else { none },
            test,
            cells_above: [none; MAX_DEPTH],
            depth: 0,
            untested: [0; BATCH],
            untested_count: 0,
            passed: [(0, none); BATCH],
            passed_count: 0,
        }
    }

    /// Walks on, depth first, until the batch is full or the tree is done.
    #[inline]
    fn list_blocks(&mut self) {
        let branches = &self.tree.branches;
        let (mut branch, mut cells, mut count) = (self.branch, self.cells, self.untested_count);
        while count < BATCH {
            if let Some(lane) = cells.next() {
                self.untested[count] = branch.heads[lane];
                count += usize::from(branch.heads[lane] != NONE);
                if let Some(below) = branches.get(branch.below[lane] as usize) {
                    self.cells_above[self.depth] = cells;
                    self.depth += 1;
                    (branch, cells) = (below, (self.test)(&below.bounds));
                }
            } else if let Some(depth) = self.depth.checked_sub(1) {
                (self.depth, cells) = (depth, self.cells_above[depth]);
                branch = &branches[branch_and_lane(branch.above).0];
            } else {
                break;
            }
        }
        (self.branch, self.cells, self.untested_count) = (branch, cells, count);
    }

    /// Tests the batch. The blocks that follow its blocks begin the next one.
    #[inline]
    fn test_blocks(&mut self) {
        let (mut passed, mut following) = (0, 0);
        for place in 0..self.untested_count {
            let index = self.untested[place];
            let block = &self.tree.items.blocks[index as usize];
            let hits = (self.test)(&block.boxes);
            self.passed[passed] = (index, hits);
            passed += usize::from(!hits.is_empty());
            self.untested[following] = block.next;
            following += usize::from(block.next != NONE);
        }
        (self.passed_count, self.untested_count) = (passed, following);
    }

    /// Finds more items, if there are any.
    #[inline(never)]
    fn refill(&mut self) -> bool {
        while self.passed_count == 0 {
            self.list_blocks();
            if self.untested_count == 0 {
                return false;
            }
            self.test_blocks();
        }
        true
    }
}

impl<'a, T, F: Fn(&Boxes) -> Mask> Iterator for Overlaps<'a, T, F> {
    type Item = (ItemId, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.passed_count == 0 && !self.refill() {
            return None;
        }
        let (block, hits) = &mut self.passed[self.passed_count - 1];
        let lane = hits.next()?;
        self.passed_count -= usize::from(hits.is_empty());
        let entry = &self.tree.items.blocks[*block as usize].entries[lane];
        entry.as_ref().map(|(id, value)| (*id, value))
    }
}
