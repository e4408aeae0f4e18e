//! Islands: the dynamic bodies that joints and manifolds tie together.
//!
//! They are not kept from step to step. Few steps need them, and those find them among the bodies
//! that are awake.

use crate::bodies::Bodies;
use crate::contacts::Block;
use crate::joints::{Edge, Sets};

/// Its columns are indexed by slot, and mean something only for bodies that are awake.
#[derive(Default)]
pub(crate) struct Islands {
    sets: Sets,
    /// For each island's first slot, the greatest number that any of its bodies was given.
    marks: Vec<u8>,
}

impl Islands {
    /// Finds them, with every mark at 0.
    pub(crate) fn find(&mut self, bodies: &Bodies, blocks: &[Block], edges: &[Edge]) {
        self.sets.part(bodies.rigids.len(), &bodies.moving);
        self.marks.resize(bodies.rigids.len(), 0);
        bodies.moving.iter().for_each(|&slot| self.marks[slot as usize] = 0);
        edges.iter().for_each(|edge| self.sets.unite(edge.body, edge.partner));
        for pair in blocks.iter().flat_map(|block| &block.near).filter(|pair| pair.b_is_dynamic) {
            self.sets.unite(pair.a, pair.b);
        }
    }

    /// The least slot of a body's island.
    pub(crate) fn first(&mut self, slot: u32) -> u32 {
        self.sets.root(slot) as u32
    }

    /// Raises the mark of a body's island to at least `mark`.
    pub(crate) fn raise(&mut self, slot: u32, mark: u8) {
        let first = self.sets.root(slot);
        self.marks[first] = self.marks[first].max(mark);
    }

    /// For each of `slots`, the mark of its island, in a column indexed by slot.
    pub(crate) fn spread(&mut self, slots: &[u32]) -> &[u8] {
        for &slot in slots {
            self.marks[slot as usize] = self.marks[self.sets.root(slot)];
        }
        &self.marks
    }
}
