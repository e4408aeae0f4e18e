//! Pairs of bodies and their manifolds, which persist from step to step.
//!
//! A pair belongs to the block of its first dynamic body's slot. Blocks are brought up to date in
//! parallel, and keep the contacts of neighbouring slots together in memory.

mod block;
mod colours;
mod events;
mod look;
mod manifold;
mod parking;
mod several;

use std::hash::Hasher;

use windback_math::StableHasher;

pub(crate) use self::block::{Block, Pair};
use self::colours::Colours;
pub(crate) use self::colours::OVERFLOW;
use self::look::Surroundings;
pub(crate) use self::manifold::{Anchor, Load, Manifold};
use self::parking::Parking;
use crate::Collision;
use crate::bodies::Bodies;
use crate::broad::BroadPhase;
use crate::joints::Joints;
use crate::solver::Crew;
use crate::world::clone_by_field;

pub(crate) const SLOTS_A_BLOCK: usize = 64;

/// Where a manifold is, until the next update.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) block: u32,
    pub(crate) row: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    /// Those of the pairs that have a body awake.
    pub(crate) blocks: Vec<Block>,
    parking: Parking,
    colours: Colours,
}

clone_by_field!(Contacts { blocks, parking, colours });

impl Contacts {
    /// Finds this step's manifolds and colours them. Pairs that part add to `collisions`.
    pub(crate) fn update(
        &mut self,
        bodies: &mut Bodies,
        broad_phase: &mut BroadPhase,
        joints: &Joints,
        dt: f32,
        crew: &Crew,
        collisions: &mut Vec<Collision>,
    ) {
        self.colours.resize(bodies.records.len());
        for [a, b] in broad_phase.update(bodies, dt, crew) {
            let [of_a, of_b] = [a, b].map(|slot| &bodies.solids[slot as usize].collider);
            if of_a.sensor || of_b.sensor || !of_a.meets(of_b) || joints.excludes(a, b) {
                continue;
            }
            let is_dynamic = |slot: u32| bodies.rigids[slot as usize].inverse_mass > 0.0;
            let (low, high) = (a.min(b), a.max(b));
            let (a, b) = if is_dynamic(low) { (low, high) } else { (high, low) };
            self.block_for([a, b], bodies).admit(a, b, is_dynamic(b));
        }
        let world = Surroundings { bodies, broad_phase, dt };
        crew.for_each_mut(&mut self.blocks, 1, |_, block| block.update(&world));
        self.wake_reached(bodies);
        bodies.clear_changes();

        let mut count = |pair: &Pair, change: f32| {
            bodies.rigids[pair.a as usize].manifolds += change;
            bodies.rigids[pair.b as usize].manifolds += change;
        };
        let mut uncoloured = Vec::new();
        for (index, block) in self.blocks.iter_mut().enumerate() {
            collisions.append(&mut block.ended);
            for pair in block.departures.drain(..) {
                self.colours.release(&pair);
                count(&pair, -1.0);
            }
            for (row, pair) in block.near.iter().enumerate().skip(block.first_new) {
                let mut hasher = StableHasher::new();
                hasher.write_u64(u64::from(pair.a) << 32 | u64::from(pair.b));
                uncoloured.push((hasher.finish(), Place { block: index as u32, row: row as u32 }));
                count(pair, 1.0);
            }
        }
        // In the order of their slots, a regular stack would be solved in a regular pattern, and
        // lean.
        uncoloured.sort_unstable_by_key(|&(hash, place)| (hash, place.row));
        for (_, Place { block, row }) in uncoloured {
            self.colours.assign(&mut self.blocks[block as usize].near[row as usize]);
        }
    }
}
