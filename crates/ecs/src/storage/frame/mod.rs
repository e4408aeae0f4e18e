//! A storage at one moment, held as the rows in which it differs from an earlier frame.
//!
//! A row that a frame does not hold is as in its parent. A frame with no parent holds every row, and
//! so does one for each table that its parent lacks.

mod capture;
mod differences;
mod restore;
mod rows;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use self::differences::{Differences, Seats, Visit};
use self::rows::Rows;
use super::column::Removals;
use super::values::{Move, Values};
use super::{CloneRows, Kind};
use crate::ChangeTick;
use crate::entities::Census;

/// A list whose rows are tracked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lane {
    /// The ids that the free list will give.
    Free,
    /// A table's entities, with when each was spawned and gained each component. Where one of
    /// these rows differs, it does in every column.
    Seats { table: usize },
    /// The values of a table's component, by its place in the order of names, and their change ticks.
    Column { table: usize, place: usize },
}

/// Some rows of a lane.
struct Patch {
    rows: Rows,
    clone: CloneRows,
    /// One for each of the rows, as in each list of `ticks`.
    values: Values,
    ticks: Vec<Vec<ChangeTick>>,
}

impl Patch {
    /// `moves` lists the rows.
    fn gather(rows: Rows, moves: &[Move], from: &Values, clone: CloneRows) -> Self {
        let mut values = Values::new(from.kind());
        values.grow(moves.len());
        clone(from, moves, &mut values);
        // SAFETY: a list of rows leads to each place below its length.
        unsafe { values.set_len(moves.len()) };
        Self { rows, clone, values, ticks: Vec::new() }
    }

    fn emptied(&self) -> Self {
        let (values, ticks) = (Values::new(self.values.kind()), vec![Vec::new(); self.ticks.len()]);
        Self { rows: Rows::default(), clone: self.clone, values, ticks }
    }

    /// Brings a patch of all rows to `len` of them, with those of `later` in place of its own.
    fn absorb(&mut self, later: Option<&Self>, len: usize) {
        let before = self.values.len();
        if len > self.values.capacity() {
            self.values.grow(len.max(before + before / 4));
        }
        self.ticks.iter_mut().for_each(|ticks| ticks.resize(len, ChangeTick::ZERO));
        let rows = later.map_or_else(Vec::new, |later| later.rows.list());
        let moves: Vec<Move> = rows.into_iter().map(|[row, place]| [place, row]).collect();
        let gained = moves.iter().filter(|[_, row]| (before..len).contains(&(*row as usize)));
        assert_eq!(gained.count(), len.saturating_sub(before), "a frame holds its new rows");
        if let Some(later) = later {
            (self.clone)(&later.values, &moves, &mut self.values);
            for (to, from) in self.ticks.iter_mut().zip(&later.ticks) {
                moves.iter().for_each(|&[place, row]| to[row as usize] = from[place as usize]);
            }
        }
        if len != before {
            self.rows = Rows::all(len);
            // SAFETY: every new row has just been written.
            unsafe {
                self.values.set_len(len);
                self.values.drop_given_up(before);
            }
        }
    }
}

impl Clone for Patch {
    fn clone(&self) -> Self {
        let moves = Rows::all(self.values.len()).list();
        let ticks = self.ticks.clone();
        Self { ticks, ..Self::gather(self.rows.clone(), &moves, &self.values, self.clone) }
    }
}

/// The types of a table's components, by name.
type Archetype = Box<[&'static Kind]>;

fn is_same<'a>(archetype: &Archetype, kinds: impl Iterator<Item = &'a Kind>) -> bool {
    archetype.iter().map(|kind| kind.id).eq(kinds.map(|kind| kind.id))
}

/// What every frame holds in full.
#[derive(Clone)]
struct Outline {
    now: ChangeTick,
    census: Census,
    archetypes: Arc<[Archetype]>,
    /// One for each table.
    lens: Vec<usize>,
    /// Of each type whose removals are tracked.
    removals: Vec<(&'static Kind, Removals)>,
}

impl Outline {
    fn len(&self, lane: Lane) -> usize {
        match lane {
            Lane::Free => self.census.free,
            Lane::Seats { table } | Lane::Column { table, .. } => self.lens[table],
        }
    }
}

#[derive(Clone)]
pub(crate) struct Frame {
    outline: Outline,
    /// None is empty.
    patches: BTreeMap<Lane, Patch>,
}

impl Frame {
    /// Those of its rows and their ticks.
    pub(crate) fn bytes(&self) -> usize {
        let ticks = self.patches.values().flat_map(|patch| &patch.ticks).map(Vec::len);
        let values = self.patches.values().map(|patch| patch.values.bytes());
        values.sum::<usize>() + ticks.sum::<usize>() * size_of::<ChangeTick>()
    }

    /// Has a frame with no parent become its child.
    pub(crate) fn absorb(&mut self, child: &Self) {
        let (old, new) = (&self.outline.archetypes, &child.outline.archetypes);
        self.patches.retain(|&lane, _| match lane {
            Lane::Free => true,
            Lane::Seats { table } | Lane::Column { table, .. } => {
                new.get(table).is_some_and(|new| is_same(new, old[table].iter().copied()))
            }
        });
        for (&lane, patch) in &child.patches {
            self.patches.entry(lane).or_insert_with(|| patch.emptied());
        }
        self.patches.retain(|&lane, patch| {
            patch.absorb(child.patches.get(&lane), child.outline.len(lane));
            !patch.rows.is_empty()
        });
        self.outline.clone_from(&child.outline);
    }
}
