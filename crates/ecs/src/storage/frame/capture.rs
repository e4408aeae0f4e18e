//! Makes a frame of a storage.

use std::collections::BTreeMap;

use windback_ids::Entity;

use super::rows::Rows;
use super::{Archetype, Differences, Frame, Lane, Outline, Patch, is_same};
use crate::ChangeTick;
use crate::storage::values::{Move, Values};
use crate::storage::{CloneRows, Kind, Storage, clone_rows};
use crate::ticks::Ticks;

fn ticks_of(ticks: &Ticks, moves: &[Move]) -> Vec<ChangeTick> {
    moves.iter().map(|&[row, _]| ticks.get(row as usize)).collect()
}

fn entity_patch(rows: Rows, moves: &[Move], entity: impl Fn(usize) -> Entity) -> Patch {
    let values = Values::of(moves.iter().map(|&[row, _]| entity(row as usize)));
    Patch { rows, clone: clone_rows::<Entity>, values, ticks: Vec::new() }
}

impl Storage {
    pub(super) fn archetype(&self, table: usize) -> impl Iterator<Item = &'static Kind> {
        self.tables[table].named.iter().map(|id| self.sets[id.0].kind)
    }

    /// `differences` are between the storage and `parent`, and `cloner` knows each type in use.
    pub(crate) fn frame(
        &self,
        parent: Option<&Frame>,
        mut differences: Differences,
        cloner: impl Fn(&Kind) -> CloneRows,
    ) -> Frame {
        let outline = self.outline(parent);
        let mut rows_of = |lane, known| {
            let rows = differences.take(lane, known, outline.len(lane));
            let earlier = parent.and_then(|parent| parent.patches.get(&lane));
            let same = earlier.filter(|earlier| earlier.rows == rows);
            let rows = same.map_or(rows, |earlier| earlier.rows.clone());
            (!rows.is_empty()).then(|| (rows.list(), rows))
        };
        let mut patches = BTreeMap::new();
        let known = parent.map_or(0, |parent| parent.outline.census.free);
        if let Some((moves, rows)) = rows_of(Lane::Free, known) {
            let patch = entity_patch(rows, &moves, |place| self.entities.free_entity(place));
            patches.insert(Lane::Free, patch);
        }
        for (table, held) in self.tables.iter().enumerate().filter(|it| !it.1.entities.is_empty()) {
            let has_table = |outline: &&Outline| {
                outline.archetypes.get(table).is_some_and(|it| is_same(it, self.archetype(table)))
            };
            let known =
                parent.map(|it| &it.outline).filter(has_table).map_or(0, |it| it.lens[table]);
            let columns = held.named.iter().filter_map(|&id| self.column(id, table));
            if let Some((moves, rows)) = rows_of(Lane::Seats { table }, known) {
                let mut patch = entity_patch(rows, &moves, |row| held.entities[row]);
                let ticks = [&held.spawned].into_iter().chain(columns.clone().map(|it| &it.added));
                patch.ticks = ticks.map(|ticks| ticks_of(ticks, &moves)).collect();
                patches.insert(Lane::Seats { table }, patch);
            }
            for (place, column) in columns.enumerate() {
                let lane = Lane::Column { table, place };
                let Some((moves, rows)) = rows_of(lane, known) else { continue };
                let clone = cloner(column.values.kind());
                let mut patch = Patch::gather(rows, &moves, &column.values, clone);
                patch.ticks = vec![ticks_of(&column.changed, &moves)];
                patches.insert(lane, patch);
            }
        }
        Frame { outline, patches }
    }

    fn outline(&self, parent: Option<&Frame>) -> Outline {
        let tables = 0..self.tables.len();
        let inherited = parent.map(|parent| &parent.outline.archetypes).filter(|archetypes| {
            archetypes.len() == tables.len() && self.tables_as_in(archetypes) == tables.len()
        });
        let archetypes = || tables.map(|table| self.archetype(table).collect()).collect();
        let tracked = self.sets.iter().filter_map(|set| Some((set.kind, set.removals.clone()?)));
        Outline {
            now: self.now,
            census: self.entities.census(),
            archetypes: inherited.cloned().unwrap_or_else(archetypes),
            lens: self.tables.iter().map(|table| table.entities.len()).collect(),
            removals: tracked.collect(),
        }
    }

    /// How many of the first tables are those.
    pub(super) fn tables_as_in(&self, archetypes: &[Archetype]) -> usize {
        let pairs = (0..self.tables.len()).zip(archetypes);
        pairs.take_while(|&(table, archetype)| is_same(archetype, self.archetype(table))).count()
    }
}
