//! Where pairs wait while neither of their bodies is awake, out of every step's way.
//!
//! Each run of slots has up to two blocks: one among `Contacts::blocks`, which steps work on, and a
//! parked one. A parked manifold keeps its colour and its forces.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use super::{Block, Contacts, Pair, SLOTS_A_BLOCK};
use crate::bodies::{Bodies, Change};
use crate::world::CopyOnWrite;

#[derive(Clone, Debug, Default)]
pub(super) struct Parking {
    /// For each run of slots, the index of its block among `Contacts::blocks`.
    places: Vec<Option<u32>>,
    /// For each run of slots. Snapshots share them.
    parked: CopyOnWrite<Vec<Option<Arc<Block>>>>,
    /// A slot, and a run of slots that has parked a pair of it and will not wake along with it.
    guests: CopyOnWrite<BTreeSet<[u32; 2]>>,
    /// The runs whose blocks may have gained a pair with no body awake, in this step.
    idle: Vec<u32>,
}

fn home_of(slot: u32) -> u32 {
    slot / SLOTS_A_BLOCK as u32
}

fn is_idle(pair: &Pair, bodies: &Bodies) -> bool {
    !(bodies.activity[pair.a as usize].is_awake || bodies.activity[pair.b as usize].is_awake)
}

impl Contacts {
    /// The blocks of a run of slots, the parked one included.
    pub(crate) fn blocks_of(&self, home: usize) -> impl Iterator<Item = &Block> {
        let Parking { places, parked, .. } = &self.parking;
        let live = places.get(home).copied().flatten().map(|place| &self.blocks[place as usize]);
        live.into_iter().chain(parked.get(home).and_then(Option::as_deref))
    }

    /// Every block, the parked ones included.
    pub(crate) fn all_blocks(&self) -> impl Iterator<Item = &Block> {
        (0..self.parking.places.len()).flat_map(|home| self.blocks_of(home))
    }

    /// The block that is to take a new pair.
    #[inline]
    pub(super) fn block_for(&mut self, [a, b]: [u32; 2], bodies: &Bodies) -> &mut Block {
        if !(bodies.activity[a as usize].is_awake || bodies.activity[b as usize].is_awake) {
            self.parking.idle.push(home_of(a));
        }
        self.live_block(home_of(a))
    }

    /// Wakes the sleepers that have just got a manifold with something that moves or was edited.
    pub(super) fn wake_reached(&self, bodies: &mut Bodies) {
        for pair in self.blocks.iter().flat_map(|block| &block.near[block.first_new..]) {
            let [a, b] = [pair.a, pair.b].map(|slot| bodies.activity[slot as usize]);
            // A body that has been added asleep is the only sleeper with a change.
            let is_disturbed = !pair.b_is_dynamic && b.change > a.change;
            if a.is_awake || b.is_awake || is_disturbed {
                wake_pair(pair, bodies);
            }
        }
    }

    /// Wakes the sleepers whose manifolds with a body that has now woken were not yet parked, as
    /// those of bodies just added asleep are not. Returns whether there were any.
    pub(crate) fn wake_unparked(&mut self, bodies: &mut Bodies) -> bool {
        let Parking { places, idle, .. } = &mut self.parking;
        idle.sort_unstable();
        idle.dedup();
        for place in idle.iter().filter_map(|&home| places[home as usize]) {
            for pair in &self.blocks[place as usize].near {
                if !is_idle(pair, bodies) {
                    wake_pair(pair, bodies);
                }
            }
        }
        !bodies.woken.is_empty()
    }

    /// Brings back the pairs of bodies that have woken or been edited, and wakes what those hold up.
    pub(crate) fn revive(&mut self, slots: &[u32], bodies: &mut Bodies) {
        if self.parking.parked.is_empty() {
            return;
        }
        let mut homes: Vec<u32> = slots.iter().copied().map(home_of).collect();
        let mut guests: Vec<[u32; 2]> = Vec::new();
        for &slot in slots {
            guests.extend(self.parking.guests.range([slot, 0]..=[slot, u32::MAX]));
        }
        for guest @ [_, home] in guests {
            self.parking.guests.remove(&guest);
            homes.push(home);
        }
        homes.sort_unstable();
        homes.dedup();

        for home in homes {
            let stirs = |pair: &Pair| {
                let [a, b] = [pair.a, pair.b].map(|slot| &bodies.activity[slot as usize]);
                a.is_awake || b.is_awake || a.change.max(b.change) != Change::None
            };
            let parked = self.parking.parked.get(home as usize).and_then(Option::as_ref);
            if !parked.is_some_and(|block| block.pairs().any(stirs)) {
                continue;
            }
            let Some(mut parked) = self.parking.parked[home as usize].take() else { continue };
            let block = self.live_block(home);
            let first = block.near.len();
            Arc::make_mut(&mut parked).move_pairs(block, stirs);
            block.near[first..].iter().for_each(|pair| wake_pair(pair, bodies));
            self.parking.parked[home as usize] = Some(parked).filter(|block| !block.is_empty());
            self.parking.idle.push(home);
        }
    }

    /// Parks the pairs of this step that have no body awake, and puts the blocks in order.
    pub(crate) fn park_idle(&mut self, bodies: &Bodies) {
        let mut idle = take(&mut self.parking.idle);
        idle.sort_unstable();
        idle.dedup();
        for home in idle {
            if let Some(place) = self.parking.places[home as usize] {
                self.parking.park(&mut self.blocks[place as usize], bodies);
            }
        }
        if !self.blocks.is_sorted_by_key(|block| block.home) {
            self.blocks.sort_by_key(|block| block.home);
            self.number_blocks();
        }
    }

    /// To be called when bodies have fallen asleep.
    pub(crate) fn park_all(&mut self, bodies: &Bodies) {
        self.blocks.iter_mut().for_each(|block| self.parking.park(block, bodies));
    }

    pub(crate) fn drop_empty_blocks(&mut self) {
        self.blocks.retain(|block| {
            self.parking.places[block.home as usize] = None;
            !block.is_empty()
        });
        self.number_blocks();
    }

    fn number_blocks(&mut self) {
        for (place, block) in self.blocks.iter().enumerate() {
            self.parking.places[block.home as usize] = Some(place as u32);
        }
    }

    #[inline]
    fn live_block(&mut self, home: u32) -> &mut Block {
        let places = &mut self.parking.places;
        if places.len() <= home as usize {
            places.resize(home as usize + 1, None);
        }
        let place = *places[home as usize].get_or_insert_with(|| {
            self.blocks.push(Block::default());
            self.blocks.len() as u32 - 1
        });
        let block = &mut self.blocks[place as usize];
        block.home = home;
        block
    }
}

impl Parking {
    fn park(&mut self, block: &mut Block, bodies: &Bodies) {
        let (home, mut any, mut last_guest) = (block.home, false, None);
        for pair in block.pairs().filter(|pair| is_idle(pair, bodies)) {
            any = true;
            let is_guest = home_of(pair.b) != home && !bodies.sleep_together(pair.a, pair.b);
            if is_guest && last_guest.replace(pair.b) != Some(pair.b) {
                self.guests.insert([pair.b, home]);
            }
        }
        if any {
            let parked = &mut *self.parked;
            parked.resize(parked.len().max(home as usize + 1), None);
            let parked = Arc::make_mut(parked[home as usize].get_or_insert_default());
            block.move_pairs(parked, |pair| is_idle(pair, bodies));
        }
    }
}

impl Block {
    fn pairs(&self) -> impl Iterator<Item = &Pair> {
        self.near.iter().chain(&self.apart)
    }

    fn is_empty(&self) -> bool {
        self.near.is_empty() && self.apart.is_empty()
    }

    fn move_pairs(&mut self, to: &mut Self, moves: impl Fn(&Pair) -> bool) {
        to.apart.extend(self.apart.extract_if(.., |pair| moves(pair)));
        let moving: Vec<bool> = self.near.iter().map(moves).collect();
        move_rows(&mut self.near, &mut to.near, &moving);
        move_rows(&mut self.manifolds, &mut to.manifolds, &moving);
        move_rows(&mut self.loads, &mut to.loads, &moving);
    }
}

fn move_rows<T>(from: &mut Vec<T>, to: &mut Vec<T>, moving: &[bool]) {
    if to.is_empty() && !moving.contains(&false) {
        return std::mem::swap(from, to);
    }
    let mut moving = moving.iter();
    to.extend(from.extract_if(.., |_| moving.next() == Some(&true)));
}

/// A kinematic body sleeps on, whatever comes to lie on it.
fn wake_pair(pair: &Pair, bodies: &mut Bodies) {
    for slot in [Some(pair.a), pair.b_is_dynamic.then_some(pair.b)].into_iter().flatten() {
        if !bodies.activity[slot as usize].is_awake {
            bodies.wake(slot as usize);
        }
    }
}
