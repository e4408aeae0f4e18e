use std::any::TypeId;
use std::collections::{BTreeSet, HashMap};

use windback_ecs::{Archetype, ComponentType, Entity, Schedule, World};
use windback_reflect::Reflect;
use windback_signals::Signals;

use super::packing::Packer;
use super::records::{ArchetypeRecord, Column, NodeRecord, TreeRecord, WorldRecord};
use super::{FORMAT, MAGIC, SaveError, checksum};
use crate::state::State;
use crate::{Role, Types};

/// Writes a save: values and worlds, which a [`SaveReader`](super::SaveReader) reads in the same order.
pub struct SaveWriter<'a> {
    types: &'a Types,
    packer: Packer,
    values: Vec<u8>,
    omissions: BTreeSet<String>,
}

impl<'a> SaveWriter<'a> {
    /// An empty save of a game with these types.
    pub fn new(types: &'a Types) -> Self {
        Self { types, packer: Packer::default(), values: Vec::new(), omissions: BTreeSet::new() }
    }

    /// Adds a value.
    pub fn value(&mut self, value: &dyn Reflect) -> Result<(), SaveError> {
        self.packer.pack(value, &mut self.values)
    }

    /// Adds a world, in which no hook may be running. `schedule` has the systems that run on it.
    pub fn world(&mut self, world: &World, schedule: &Schedule) -> Result<(), SaveError> {
        let (types, outline) = (self.types, world.outline(schedule));
        let known: HashMap<_, _> =
            Column::all(types).map(|it| (it.stored(types).id(), it)).collect();
        let (mut record, mut plans) = (WorldRecord::default(), Vec::new());
        for Archetype { entities, columns, .. } in outline.archetypes {
            let (mut archetype, mut plan) =
                (ArchetypeRecord { entities, ..Default::default() }, Vec::new());
            for (stored, moments) in columns {
                let Some(&column) = known.get(&stored.id()) else {
                    self.omit(world, moments.first().map(|_| stored));
                    continue;
                };
                let written = column.record(types);
                let index = record.columns.iter().position(|other| *other == written);
                archetype.columns.push(index.unwrap_or(record.columns.len()));
                record.columns.extend(index.is_none().then_some(written));
                let runs = moments.chunk_by(PartialEq::eq);
                archetype
                    .moments
                    .push(runs.map(|run| [run.len() as u32, run[0][0], run[0][1]]).collect());
                plan.push(column);
            }
            record.archetypes.push(archetype);
            plans.push(plan);
        }
        (record.vacant, record.retired, record.systems) =
            (outline.vacant, outline.retired, outline.systems);

        let singletons = || types.iter().filter(|it| it.role == Role::Singleton);
        record.singletons.extend(
            singletons().map(|it| (it.qualified_name(), (it.access.singleton)(world).is_some())),
        );
        record.states.extend(types.savers.all.iter().map(|saver| saver.form.name.to_owned()));
        let own = [TypeId::of::<State>(), TypeId::of::<Signals<Entity>>()];
        let is_saved = |id| own.contains(&id) || singletons().any(|it| it.access.stored.id() == id);
        world
            .singleton_types()
            .filter(|it| !is_saved(it.id()))
            .for_each(|it| self.omit(world, Some(it)));

        self.value(&record)?;
        for (archetype, plan) in record.archetypes.iter().zip(plans) {
            for &entity in &archetype.entities {
                plan.iter().try_for_each(|&column| self.cell(world, entity, column))?;
            }
        }
        singletons()
            .filter_map(|it| (it.access.singleton)(world))
            .try_for_each(|it| self.value(it))?;
        types.savers.all.iter().try_for_each(|saver| self.value(&*(saver.save)(world)))?;
        let tree = TreeRecord::of(world, types, &mut |lost| _ = self.omissions.insert(lost));
        self.value(&tree)
    }

    /// The content of the file, and the names of what the worlds hold and it does not.
    pub fn finish(mut self) -> Result<(Vec<u8>, Vec<String>), SaveError> {
        let mut content = Vec::new();
        self.packer.flush_layouts(&mut content);
        content.append(&mut self.values);
        let [length, checksum] = [content.len() as u64, checksum(&content)].map(u64::to_le_bytes);
        let file = [&MAGIC[..], &FORMAT.to_le_bytes(), &length, &checksum, &content].concat();
        SaveError::check_size(file.len())?;
        Ok((file, self.omissions.into_iter().collect()))
    }

    fn cell(&mut self, world: &World, entity: Entity, column: Column) -> Result<(), SaveError> {
        match column {
            Column::WorldTransform | Column::Inactive => Ok(()),
            Column::Node => world
                .get(entity)
                .map_or(Ok(()), |node| self.value(&NodeRecord::of(world, entity, node))),
            Column::Part(index) => {
                let part = &self.types.registered[index];
                let running =
                    || SaveError::limit(format_args!("a hook of {} is running", part.info.name));
                self.value((part.get)(world, entity).ok_or_else(running)?)?;
                (part.access.stage)(world, entity).map_or(Ok(()), |stage| self.value(&stage))
            }
        }
    }

    fn omit(&mut self, world: &World, stored: Option<ComponentType>) {
        let matters = |it: &ComponentType| {
            !world.is_exempt(it.id()) && !self.types.savers.covered.contains(&it.id())
        };
        self.omissions.extend(stored.filter(matters).map(|it| it.name().to_owned()));
    }
}
