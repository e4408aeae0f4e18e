//! Sets of rows.

use std::sync::Arc;

use crate::storage::values::Move;
use crate::ticks::BLOCK;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Block {
    index: u32,
    /// How many rows of the set lie in earlier blocks.
    before: u32,
    mask: u64,
}

/// The blocks that have a row of the set, in order.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Rows(Arc<[Block]>);

/// A bit for each row of a block that lies below `end`.
fn below(end: usize, block: usize) -> u64 {
    match end.saturating_sub(block * BLOCK) {
        rows @ ..BLOCK => (1 << rows) - 1,
        _ => u64::MAX,
    }
}

fn each_bit(mut mask: u64, mut visit: impl FnMut(u32)) {
    while mask != 0 {
        visit(mask.trailing_zeros());
        mask &= mask - 1;
    }
}

impl Rows {
    /// The rows below `len` that `mask` gives for each block.
    pub(super) fn scan(len: usize, mask: impl Fn(usize) -> u64) -> Self {
        let (mut blocks, mut before) = (Vec::with_capacity(len.div_ceil(BLOCK)), 0);
        for index in 0..len.div_ceil(BLOCK) {
            let mask = mask(index) & below(len, index);
            if mask != 0 {
                blocks.push(Block { index: index as u32, before, mask });
                before += mask.count_ones();
            }
        }
        Self(blocks.into())
    }

    /// The rows below `len` that have a bit, or are not below `from`.
    pub(super) fn of_bits(bits: &[u64], from: usize, len: usize) -> Self {
        if bits.is_empty() && from >= len {
            return Self::default();
        }
        Self::scan(len, |block| bits.get(block).copied().unwrap_or(0) | !below(from, block))
    }

    pub(super) fn all(len: usize) -> Self {
        Self::of_bits(&[], 0, len)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn count(&self) -> usize {
        self.0.last().map_or(0, |last| (last.before + last.mask.count_ones()) as usize)
    }

    /// One past the last row.
    fn end(&self) -> usize {
        let end =
            |last: &Block| (last.index as usize + 1) * BLOCK - last.mask.leading_zeros() as usize;
        self.0.last().map_or(0, end)
    }

    /// Each row with its place in the set, as `[row, place]`.
    pub(super) fn list(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(self.count());
        for block in &*self.0 {
            let first = block.index * BLOCK as u32;
            each_bit(block.mask, |bit| moves.push([first + bit, moves.len() as u32]));
        }
        moves
    }

    pub(super) fn wanted(&self) -> Wanted {
        Wanted(self.0.to_vec())
    }

    fn set_bits(&self, bits: &mut Vec<u64>) {
        bits.resize(bits.len().max(self.end().div_ceil(BLOCK)), 0);
        self.0.iter().for_each(|block| bits[block.index as usize] |= block.mask);
    }
}

/// Rows that have yet to be found.
pub(super) struct Wanted(Vec<Block>);

impl Wanted {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Strikes out those that `held` has, and lists each as `[its place in held, the row]`.
    pub(super) fn take(&mut self, held: &Rows, moves: &mut Vec<Move>) {
        let mut rest = &*held.0;
        self.0.retain_mut(|wanted| {
            let mut reach = 1;
            while rest.get(reach - 1).is_some_and(|block| block.index < wanted.index) {
                (rest, reach) = (&rest[reach..], reach * 2);
            }
            let near = &rest[..rest.len().min(reach - 1)];
            rest = &rest[near.partition_point(|block| block.index < wanted.index)..];
            let Some((block, later)) = rest.split_first().filter(|it| it.0.index == wanted.index)
            else {
                return true;
            };
            let (found, first) = (block.mask & wanted.mask, block.index * BLOCK as u32);
            if found == block.mask {
                let mut places = block.before..;
                each_bit(found, |bit| {
                    moves.extend(places.next().map(|place| [place, first + bit]))
                });
            } else {
                let place =
                    |bit: u32| block.before + (block.mask & ((1_u64 << bit) - 1)).count_ones();
                each_bit(found, |bit| moves.push([place(bit), first + bit]));
            }
            (rest, wanted.mask) = (later, wanted.mask & !found);
            wanted.mask != 0
        });
    }
}

/// Gathers sets of rows. The same rows tend to change in step after step, which costs nothing here.
#[derive(Default)]
pub(super) struct Union {
    last: Rows,
    /// The earlier sets.
    bits: Vec<u64>,
}

impl Union {
    pub(super) fn add(&mut self, rows: &Rows) {
        if !Arc::ptr_eq(&self.last.0, &rows.0) && self.last != *rows {
            std::mem::replace(&mut self.last, rows.clone()).set_bits(&mut self.bits);
        }
    }

    /// Its rows below `len`, and all of `from..len`.
    pub(super) fn finish(mut self, from: usize, len: usize) -> Rows {
        if self.bits.is_empty() && from >= len && self.last.end() <= len {
            return self.last;
        }
        self.last.set_bits(&mut self.bits);
        Rows::of_bits(&self.bits, from, len)
    }
}
