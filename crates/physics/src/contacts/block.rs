//! The pairs that a run of neighbouring slots owns, and their upkeep in each step.

use super::colours::UNCOLOURED;
use super::look::{Sight, Standing, Surroundings};
use super::manifold::{Load, Manifold};
use super::several::Renewal;
use crate::narrow::Patch;
use crate::world::clone_by_field;
use crate::{Collision, CollisionKind};

/// Two bodies whose bounds overlap. `a` is dynamic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub(crate) a: u32,
    pub(crate) b: u32,
    /// How far the two may move before the pair needs another look.
    pub(super) slack: f32,
    pub(crate) colour: u8,
    /// In its manifold.
    pub(crate) points: u8,
    pub(crate) b_is_dynamic: bool,
    pub(crate) both_balls: bool,
}

/// `near`, `manifolds` and `loads` are columns of one table: the manifolds that the solver sees.
/// A pair may have several rows, in any places, and keeps nothing but them.
#[derive(Debug, Default)]
pub(crate) struct Block {
    /// Which run of slots it is for.
    pub(super) home: u32,
    pub(crate) near: Vec<Pair>,
    pub(crate) manifolds: Vec<Manifold>,
    pub(crate) loads: Vec<Load>,
    /// Pairs too far apart to have a manifold.
    pub(super) apart: Vec<Pair>,
    /// From the broad phase, not yet looked at.
    arrivals: Vec<Pair>,
    /// Pairs that have left `near` and still hold their colours.
    pub(super) departures: Vec<Pair>,
    pub(super) ended: Vec<Collision>,
    /// The rows of `near` from this one on have no colour yet.
    pub(super) first_new: usize,
}

clone_by_field!(Block {
    home,
    near,
    manifolds,
    loads,
    apart,
    arrivals,
    departures,
    ended,
    first_new
});

/// One row of a block's table.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) pair: Pair,
    pub(super) manifold: Manifold,
    pub(super) load: Load,
}

/// The memory that an update needs.
#[derive(Default)]
struct Scratch {
    patch: Patch,
    renewal: Renewal,
}

impl Block {
    pub(super) fn admit(&mut self, a: u32, b: u32, b_is_dynamic: bool) {
        let (slack, colour) = (0.0, UNCOLOURED);
        self.arrivals.push(Pair {
            a,
            b,
            slack,
            colour,
            points: 0,
            b_is_dynamic,
            both_balls: false,
        });
    }

    pub(super) fn update(&mut self, world: &Surroundings) {
        let mut scratch = Scratch::default();
        let mut settled_apart = self.apart.len();
        let (mut row, mut due) = (0, Vec::new());
        while let Some(pair) = self.near.get_mut(row) {
            let standing = world.standing(pair);
            if standing == Standing::Current {
                row += 1;
                continue;
            }
            let (manifold, load) = (&mut self.manifolds[row], &mut self.loads[row]);
            match world.look(pair, manifold, load, standing, &mut scratch.patch) {
                Sight::Near => row += 1,
                Sight::Several => due.push(self.take(row)),
                Sight::Apart => {
                    let row = self.take(row);
                    self.departures.push(row.pair);
                    self.part(&[row], standing, world);
                }
            }
        }
        self.renew(&mut due, world, &mut scratch.renewal);

        while settled_apart > 0 {
            settled_apart -= 1;
            let mut pair = self.apart[settled_apart];
            let standing = world.standing(&mut pair);
            let stays = standing == Standing::Current
                || (standing != Standing::Void && !self.bring_near(&mut pair, world, &mut scratch));
            if stays {
                self.apart[settled_apart].slack = pair.slack;
            } else {
                self.apart.swap_remove(settled_apart);
            }
        }
        while let Some(mut pair) = self.arrivals.pop() {
            if !self.bring_near(&mut pair, world, &mut scratch) {
                self.apart.push(pair);
            }
        }
    }

    /// Renews the rows of pairs that may have several, and sets `first_new`.
    fn renew(&mut self, due: &mut [Row], world: &Surroundings, renewal: &mut Renewal) {
        let bodies = |row: &Row| (row.pair.a, row.pair.b);
        due.sort_by_cached_key(bodies);
        let mut fresh = Vec::new();
        for old in due.chunk_by_mut(|first, second| bodies(first) == bodies(second)) {
            let mut pair = old[0].pair;
            let standing = world.standing(&mut pair);
            if standing == Standing::Void {
                renewal.forget(old, &mut self.departures);
            } else {
                renewal.renew(&pair, old, world, &mut self.departures);
            }
            if renewal.rows.is_empty() {
                old[0].pair.slack = 0.0;
                self.part(old, standing, world);
            }
            for row in &renewal.rows {
                if row.pair.colour == UNCOLOURED { fresh.push(*row) } else { self.push(row) }
            }
        }
        self.first_new = self.near.len();
        fresh.iter().for_each(|row| self.push(row));
    }

    /// Notes that the pair that had these rows has none now.
    #[inline]
    fn part(&mut self, rows: &[Row], standing: Standing, world: &Surroundings) {
        if let Some(row) = rows.iter().find(|row| row.load.touching > 0.0) {
            self.ended.push(row.collision(CollisionKind::Ended, world.bodies));
        }
        if standing != Standing::Void {
            self.apart.push(Pair { colour: UNCOLOURED, points: 0, ..rows[0].pair });
        }
    }

    /// Gives a pair its manifolds if it is near enough, and returns whether it was.
    #[inline]
    fn bring_near(&mut self, pair: &mut Pair, world: &Surroundings, scratch: &mut Scratch) -> bool {
        let (offset, margin) = world.offset_and_margin(pair);
        let [a, b] = [pair.a, pair.b].map(|slot| &world.bodies.rigids[slot as usize]);
        let gap = offset.length() - (a.lever + a.skin + b.lever + b.skin);
        if gap > margin {
            pair.slack = gap - a.margin() - b.margin();
            return false;
        }
        let (mut manifold, mut load) = (Manifold::EMPTY, Load::default());
        match world.look(pair, &mut manifold, &mut load, Standing::Stale, &mut scratch.patch) {
            Sight::Apart => false,
            Sight::Near => {
                self.push(&Row { pair: *pair, manifold, load });
                true
            }
            Sight::Several => {
                pair.slack = 0.0;
                scratch.renewal.renew(pair, &mut [], world, &mut self.departures);
                scratch.renewal.rows.iter().for_each(|row| self.push(row));
                !scratch.renewal.rows.is_empty()
            }
        }
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> Row {
        Row { pair: self.near[row], manifold: self.manifolds[row], load: self.loads[row] }
    }

    #[inline]
    fn push(&mut self, row: &Row) {
        self.near.push(row.pair);
        self.manifolds.push(row.manifold);
        self.loads.push(row.load);
    }

    #[inline]
    fn take(&mut self, row: usize) -> Row {
        Row {
            pair: self.near.swap_remove(row),
            manifold: self.manifolds.swap_remove(row),
            load: self.loads.swap_remove(row),
        }
    }
}
