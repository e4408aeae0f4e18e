//! What follows from which bodies are joined: colours, and the islands that need more substeps.

use std::collections::BTreeMap;

use super::{Law, Link, Measure, Strain, WORLD, rigids};
use crate::bodies::{Bodies, Presence};
use crate::contacts::OVERFLOW;
use crate::numeric::min;

/// Joined bodies take twice the substeps for each of these that their mass, over that of the
/// lightest of them, exceeds. A joint stretches by that ratio over the square of the substeps.
const MASS_RATIOS: [f32; 3] = [100.0, 400.0, 3200.0];

/// A joint that has something to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) slot: u32,
    /// The slot of a dynamic body of its.
    pub(crate) body: u32,
    /// That of its other one, or the same again.
    pub(crate) partner: u32,
    /// No two joints of a colour share a dynamic body. They have nothing to do with contacts'.
    pub(crate) colour: u8,
    /// The same for joints whose rows are laid out alike.
    pub(crate) layout: u32,
    /// How many joints its busier dynamic body has.
    pub(crate) crowd: f32,
    /// How often it wants the substeps doubled.
    pub(crate) level: u8,
    can_break: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Graph {
    /// By colour, then by layout.
    edges: Vec<Edge>,
    /// Those whose bodies are awake, in the same order.
    pub(crate) awake: Vec<Edge>,
    /// The slots of the awake ones that can break, ascending.
    pub(super) breakable: Vec<u32>,
    pub(crate) wants_more_substeps: bool,
}

impl Graph {
    /// Also clears the strains of the joints that it leaves out.
    pub(super) fn new(links: &[Option<Link>], strains: &mut [Strain], bodies: &Bodies) -> Self {
        let (mut graph, count) = (Self::default(), bodies.rigids.len());
        let (mut colours, mut crowds) = (vec![0u64; count], vec![0.0; count]);
        let (mut layouts, mut sets) = (BTreeMap::new(), Sets::new(count));
        for (slot, link) in links.iter().enumerate() {
            let Some(Link { sides, plan, .. }) = link else { continue };
            let present = |&side: &u32| {
                side == WORLD || bodies.records[side as usize].presence == Presence::Simulated
            };
            let [body, partner] =
                match rigids(*sides, &bodies.rigids).map(|it| it.inverse_mass > 0.0) {
                    [true, true] => *sides,
                    [true, false] if sides.iter().all(present) => [sides[0]; 2],
                    [false, true] if sides.iter().all(present) => [sides[1]; 2],
                    _ => {
                        strains[slot] = Strain::default();
                        continue;
                    }
                };
            let (a, b, slot) = (body as usize, partner as usize, slot as u32);
            let colour = (colours[a] | colours[b]).trailing_ones() as u8;
            if colour != OVERFLOW {
                colours[a] |= 1 << colour;
                colours[b] |= 1 << colour;
            }
            crowds[a] += 1.0;
            crowds[b] += f32::from(u8::from(a != b));
            sets.unite(body, partner);
            let next = layouts.len() as u32;
            let layout = *layouts.entry(&plan.rows.layout).or_insert(next);
            // Hinged rods lose energy too fast at the usual number.
            let locks_a_turn =
                |&(law, measure): &(Law, Measure)| law == Law::Lock && measure.is_angle();
            let level = u8::from(plan.rows.layout.iter().any(locks_a_turn));
            let (crowd, can_break) = (0.0, plan.joint.can_break());
            graph.edges.push(Edge { slot, body, partner, colour, layout, crowd, level, can_break });
        }

        let mut masses = vec![(0.0, f32::INFINITY); count];
        for slot in (0..count).filter(|&slot| crowds[slot] > 0.0) {
            let (total, lightest) = &mut masses[sets.root(slot as u32)];
            let mass = 1.0 / bodies.rigids[slot].inverse_mass;
            (*total, *lightest) = (*total + mass, min(*lightest, mass));
        }
        for edge in &mut graph.edges {
            let (total, lightest) = masses[sets.root(edge.body)];
            let level = MASS_RATIOS.iter().filter(|&ratio| total > ratio * lightest).count();
            edge.level = edge.level.max(level as u8);
            edge.crowd = f32::max(crowds[edge.body as usize], crowds[edge.partner as usize]);
        }
        graph.edges.sort_by_key(|edge| (edge.colour, edge.layout));
        graph
    }

    /// Picks out the joints of the bodies that are awake.
    pub(super) fn find_awake(&mut self, bodies: &Bodies) {
        let is_awake = |edge: &&Edge| bodies.activity[edge.body as usize].is_awake;
        self.awake.clear();
        self.awake.extend(self.edges.iter().filter(is_awake));
        self.wants_more_substeps = self.awake.iter().any(|edge| edge.level > 0);
        self.breakable.clear();
        self.breakable.extend(self.awake.iter().filter(|it| it.can_break).map(|edge| edge.slot));
        self.breakable.sort_unstable();
    }
}

/// Disjoint sets of slots: each one's parent.
#[derive(Default)]
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Makes room for `count` slots, and gives each of `slots` a set of its own.
    pub(crate) fn part(&mut self, count: usize, slots: &[u32]) {
        self.0.resize(count, 0);
        slots.iter().for_each(|&slot| self.0[slot as usize] = slot);
    }

    /// The least slot of a set.
    #[inline]
    pub(crate) fn root(&mut self, slot: u32) -> usize {
        let mut slot = slot as usize;
        while self.0[slot] as usize != slot {
            self.0[slot] = self.0[self.0[slot] as usize];
            slot = self.0[slot] as usize;
        }
        slot
    }

    #[inline]
    pub(crate) fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }
}
