//! The tables without their values, and empty tables made to match.

use super::{BARE, Storage};
use crate::entities::{Entities, Location, MAX_TABLES};
use crate::ticks::Ticks;
use crate::{Archetype, ChangeTick, ComponentType, Outline, OutlineError};

/// When an outline's entities count as spawned: no later than any write.
const SPAWNED: ChangeTick = ChangeTick(1);

impl Storage {
    pub(crate) fn archetypes(&self, moment: impl Fn(ChangeTick) -> u32) -> Vec<Archetype> {
        let archetypes = self.tables.iter().enumerate().map(|(index, table)| {
            let columns = table.components.iter().filter_map(|&id| {
                let column = self.column(id, index)?;
                let moments = (0..table.entities.len()).map(|row| {
                    [&column.added, &column.changed]
                        .map(|ticks| moment(ticks.get(row).max(table.spawned.get(row))))
                });
                Some((ComponentType(self.sets[id.0].kind), moments.collect()))
            });
            Archetype { entities: table.entities.clone(), columns: columns.collect() }
        });
        archetypes.collect()
    }

    /// Every entity is left without components.
    pub(crate) fn from_outline(outline: &Outline, now: ChangeTick) -> Result<Self, OutlineError> {
        // An entity passes through a table for each of its components on the way to its own.
        let widest = outline.archetypes.iter().map(|it| it.columns.len()).max().unwrap_or(0);
        if outline.archetypes.len() + widest >= MAX_TABLES {
            return Err(OutlineError::Archetypes);
        }
        // Those that stay bare go first, where the leaving of the rest does not reorder them.
        let (bare, rest): (Vec<_>, Vec<_>) =
            outline.archetypes.iter().partition(|archetype| archetype.columns.is_empty());
        let living: Vec<_> =
            bare.iter().chain(&rest).flat_map(|it| &it.entities).copied().collect();
        let located =
            living.iter().enumerate().map(|(row, &it)| (it, Location { table: BARE, row }));
        let entities = Entities::from_ids(located, &outline.vacant, &outline.retired)?;

        let mut storage = Self { entities, now, ..Self::default() };
        for archetype in &outline.archetypes {
            let ids = archetype.columns.iter().map(|(ty, _)| storage.register(ty.0)).collect();
            storage.table_of(ids);
        }
        storage.reserve(BARE, living.len());
        living.into_iter().for_each(|entity| storage.open_row(BARE, entity, SPAWNED));
        Ok(storage)
    }

    pub(crate) fn table_count(&self) -> usize {
        self.tables.len()
    }

    /// Drops empty tables from the end, but for the first `kept`.
    pub(crate) fn drop_empty_tables(&mut self, kept: usize) {
        let used = self.tables[kept..].iter().rposition(|table| !table.entities.is_empty());
        let count = kept + used.map_or(0, |last| last + 1);
        self.split_off_tables(count);
    }

    /// Stamps every component anew: as the archetypes say, or else as spawned with its entity.
    pub(crate) fn backdate(&mut self, archetypes: &[Archetype], tick: impl Fn(u32) -> ChangeTick) {
        for (index, table) in self.tables.iter().enumerate() {
            for id in &table.components {
                let column = self.sets[id.0].of(index);
                for ticks in [&mut column.added, &mut column.changed] {
                    *ticks = Ticks::default();
                    ticks.grow(table.capacity);
                }
            }
        }
        // Each stamp is then the newest of its column, as `Ticks::mark` requires.
        let mut stamps = Vec::new();
        for archetype in archetypes {
            for (ty, moments) in &archetype.columns {
                let Some(&id) = self.component_ids.get(&ty.id()) else { continue };
                for (&entity, moments) in archetype.entities.iter().zip(moments) {
                    let Some(Location { table, row }) = self.entities.locate(entity) else {
                        continue;
                    };
                    let Some(column) = self.column(id, table) else { continue };
                    let both = [&column.added, &column.changed].into_iter().zip(moments.map(&tick));
                    stamps.extend(
                        both.filter(|it| it.1 > SPAWNED).map(|(ticks, at)| (at, ticks, row)),
                    );
                }
            }
        }
        stamps.sort_by_key(|&(at, ..)| at);
        stamps.into_iter().for_each(|(at, ticks, row)| ticks.mark(row, at));
    }

    pub(crate) fn track_removals_as(&mut self, other: &Self) {
        for set in other.sets.iter().filter(|set| set.removals.is_some()) {
            self.track_removals(set.kind);
        }
    }
}
