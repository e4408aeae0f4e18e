//! Graph colouring: no two constraints of a colour share a dynamic body, so they can be solved at
//! once.

use super::Pair;

/// The colour of the constraints that found no other. They are solved one by one.
pub(crate) const OVERFLOW: u8 = 63;
pub(super) const UNCOLOURED: u8 = u8::MAX;

/// For each slot, a bit for each colour that its constraints hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Colours(Vec<u64>);

impl Colours {
    pub(super) fn resize(&mut self, slots: usize) {
        self.0.resize(slots, 0);
    }

    /// Gives a pair the lowest colour that is free on both sides.
    pub(super) fn assign(&mut self, pair: &mut Pair) {
        let (a, b) = (pair.a as usize, pair.b as usize);
        pair.colour = (self.0[a] | self.0[b]).trailing_ones() as u8;
        if pair.colour != OVERFLOW {
            self.0[a] |= 1 << pair.colour;
            self.0[b] |= u64::from(pair.b_is_dynamic) << pair.colour;
        }
    }

    pub(super) fn release(&mut self, pair: &Pair) {
        self.0[pair.a as usize] &= !(1 << pair.colour);
        self.0[pair.b as usize] &= !(1 << pair.colour);
    }
}
