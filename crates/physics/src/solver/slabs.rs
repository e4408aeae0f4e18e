//! Puts the bodies of a large world in order along its longest axis, so that those which touch lie
//! near each other in memory.

use windback_math::Vec3;

use crate::bodies::Rigid;

/// About how many bodies are left in the order of their slots, for being as good as level.
const BODIES_A_SLAB: usize = 128;
/// How many bodies are asked where the world lies.
const SAMPLES: usize = 251;
/// This many samples at each end may be strays, such as a body that has fallen for a minute.
const STRAYS: usize = 2;

#[derive(Default)]
pub(super) struct Slabs {
    /// For each body, in the order given.
    slab_of: Vec<u32>,
    next: Vec<u32>,
}

impl Slabs {
    /// Fills `order` with each of `slots` once. It depends on nothing but their positions.
    pub(super) fn sort(&mut self, rigids: &[Rigid], slots: &[u32], order: &mut Vec<u32>) {
        let position = |slot: u32| rigids[slot as usize].position;
        let samples: [Vec3; SAMPLES] =
            std::array::from_fn(|index| position(slots[slots.len() / SAMPLES * index]));
        let extent = |axis: usize| {
            let mut along = samples.map(|sample| sample[axis]);
            along.sort_unstable_by(f32::total_cmp);
            (axis, along[STRAYS], along[SAMPLES - 1 - STRAYS] - along[STRAYS])
        };
        let longer = |a: (_, _, f32), b: (_, _, f32)| if b.2 > a.2 { b } else { a };
        let (axis, start, length) = longer(longer(extent(0), extent(1)), extent(2));

        // The slabs reach a little past the samples, and the two outermost take all the rest.
        let last = slots.len() / BODIES_A_SLAB;
        let (start, per_metre) = (start - 0.05 * length, last as f32 / (1.1 * length));
        let slab = |&slot: &u32| (((position(slot)[axis] - start) * per_metre) as usize).min(last);
        self.slab_of.clear();
        self.slab_of.extend(slots.iter().map(|slot| slab(slot) as u32));

        self.next.clear();
        self.next.resize(last + 1, 0);
        self.slab_of.iter().for_each(|&slab| self.next[slab as usize] += 1);
        self.next.iter_mut().fold(0, |total, next| total + std::mem::replace(next, total));
        order.resize(slots.len(), 0);
        for (&slot, &slab) in slots.iter().zip(&self.slab_of) {
            let next = &mut self.next[slab as usize];
            order[*next as usize] = slot;
            *next += 1;
        }
    }
}
