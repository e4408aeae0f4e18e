//! Brings a storage to a frame, by writing only the rows that differ.
//!
//! The change clock never goes back. Rows get their old ticks, and every new tick is later than
//! those, so all comparisons come out as they did when the frame was new.

use windback_ids::Entity;

use super::rows::Rows;
use super::{Differences, Frame, Lane, Outline, Patch};
use crate::entities::Location;
use crate::storage::column::Column;
use crate::storage::values::Move;
use crate::storage::{ComponentId, Storage};
use crate::ticks::{ChangeTick, Ticks};

/// Finds each of `rows` in the first frame of `line` that holds it.
fn find(line: &[&Frame], lane: Lane, rows: &Rows, mut visit: impl FnMut(&Patch, &[Move])) {
    if rows.is_empty() {
        return;
    }
    let (mut wanted, mut moves) = (rows.wanted(), Vec::with_capacity(rows.count()));
    for patch in line.iter().filter_map(|frame| frame.patches.get(&lane)) {
        moves.clear();
        wanted.take(&patch.rows, &mut moves);
        visit(patch, &moves);
        if wanted.is_empty() {
            return;
        }
    }
    unreachable!("a frame or one of its ancestors holds each row");
}

fn put_ticks(to: &mut Ticks, from: &[ChangeTick], moves: &[Move]) {
    moves.iter().for_each(|&[place, row]| to.put(row as usize, from[place as usize]));
}

fn entities_of<'a>(patch: &'a Patch, moves: &'a [Move]) -> impl Iterator<Item = (usize, Entity)> {
    let entities = patch.values.as_slice::<Entity>();
    moves.iter().map(|&[place, row]| (row as usize, entities[place as usize]))
}

/// A table whose entities are to change.
struct Reseating {
    table: usize,
    len: usize,
    arrivals: Vec<(usize, Entity)>,
}

impl Storage {
    /// `line` is a frame and then each of its ancestors, and `differences` are between it and the
    /// storage. A panic in a `Clone` or a `Drop` leaves the storage sound, but at no moment at all.
    pub(crate) fn go_to(&mut self, line: &[&Frame], mut differences: Differences) {
        let outline = &line[0].outline;
        self.now = ChangeTick(self.now.max(outline.now).0 + 1);
        self.take_removals(outline);
        let _abandoned = self.take_archetypes(outline);
        let mut free = Vec::new();
        let rows = differences.take(Lane::Free, self.entities.census().free, outline.census.free);
        find(line, Lane::Free, &rows, |patch, moves| free.extend(entities_of(patch, moves)));
        let reseatings: Vec<_> = (0..self.tables.len())
            .filter_map(|table| self.write_rows(table, line, &mut differences))
            .collect();

        // No code of the user's runs from here until the storage is whole again.
        for &Reseating { table, len, ref arrivals } in &reseatings {
            let before = self.tables[table].entities.len();
            let refilled = arrivals.iter().map(|&(row, _)| row).filter(|&row| row < before);
            refilled.chain(len..before).for_each(|row| self.evict(table, row));
        }
        self.entities.resize(outline.census);
        free.into_iter().for_each(|(place, next)| self.entities.set_free(place, next));
        let mut shortened = Vec::new();
        for Reseating { table, len, arrivals } in reseatings {
            let held = &mut self.tables[table];
            held.entities.resize(len, Entity::NONE);
            for (row, entity) in arrivals {
                held.entities[row] = entity;
                self.entities.relocate(entity, Location { table, row });
                for id in &held.components {
                    let set = &mut self.sets[id.0];
                    set.rewound.extend(set.removals.is_some().then_some((entity, self.now)));
                }
            }
            for &id in &held.components {
                // SAFETY: `write_rows` has written each row that the table gains, in every column.
                let before = unsafe { self.sets[id.0].of(table).values.set_len(len) };
                shortened.push((id, table, before));
            }
        }
        for (id, table, before) in shortened {
            // SAFETY: each column comes once, and has not been used since its length was set.
            unsafe { self.sets[id.0].of(table).values.drop_given_up(before) };
        }
    }

    /// A mirror may not have seen the removals that are replaced, so they count as rewound.
    fn take_removals(&mut self, outline: &Outline) {
        for set in &mut self.sets {
            let removals = set.removals.iter_mut().flat_map(|removals| removals.drain(..));
            set.rewound.extend(removals.map(|(entity, _)| (entity, self.now)));
        }
        for (kind, removals) in &outline.removals {
            let id = self.register(kind);
            self.sets[id.0].removals.get_or_insert_default().clone_from(removals);
        }
    }

    /// Makes the list of tables that of the frame, and returns the columns of those that go.
    fn take_archetypes(&mut self, outline: &Outline) -> Vec<Option<Box<Column>>> {
        let kept = self.tables_as_in(&outline.archetypes);
        for table in kept..self.tables.len() {
            (0..self.tables[table].entities.len()).for_each(|row| self.evict(table, row));
        }
        let abandoned = self.split_off_tables(kept);
        for archetype in &outline.archetypes[kept..] {
            let components = archetype.iter().map(|kind| self.register(kind)).collect();
            self.table_of(components);
        }
        abandoned
    }

    /// Writes a table's values and ticks. Rows past its end are written too, but not yet counted.
    fn write_rows(
        &mut self,
        table: usize,
        line: &[&Frame],
        differences: &mut Differences,
    ) -> Option<Reseating> {
        let (known, len) = (self.tables[table].entities.len(), line[0].outline.lens[table]);
        self.reserve(table, len.saturating_sub(known));
        let (held, now, mut arrivals) = (&mut self.tables[table], self.now, Vec::new());
        let lane = Lane::Seats { table };
        find(line, lane, &differences.take(lane, known, len), |patch, moves| {
            arrivals.extend(entities_of(patch, moves));
            put_ticks(&mut held.spawned, &patch.ticks[0], moves);
            for (ComponentId(id), ticks) in held.named.iter().zip(&patch.ticks[1..]) {
                put_ticks(&mut self.sets[*id].of(table).added, ticks, moves);
            }
        });
        for (place, id) in held.named.iter().enumerate() {
            let (lane, set) = (Lane::Column { table, place }, &mut self.sets[id.0]);
            find(line, lane, &differences.take(lane, known, len), |patch, moves| {
                let column = set.of(table);
                (patch.clone)(&patch.values, moves, &mut column.values);
                put_ticks(&mut column.changed, &patch.ticks[0], moves);
                if set.removals.is_some() {
                    let seated = moves.iter().filter_map(|it| held.entities.get(it[1] as usize));
                    set.rewound.extend(seated.map(|&entity| (entity, now)));
                }
            });
        }
        (len != known || !arrivals.is_empty()).then_some(Reseating { table, len, arrivals })
    }

    /// Takes the id from the entity in a row, which stays as it is otherwise.
    fn evict(&mut self, table: usize, row: usize) {
        let entity = self.tables[table].entities[row];
        self.entities.vacate(entity);
        for id in &self.tables[table].components {
            let set = &mut self.sets[id.0];
            set.rewound.extend(set.removals.is_some().then_some((entity, self.now)));
        }
    }
}
