use std::sync::Arc;

use windback_ecs::{Archetype, Entity, Outline, World};
use windback_ids::Ref;
use windback_reflect::{Reflect, TypeInfo};

use super::packing::{Cursor, Unpacker};
use super::records::{
    ArchetypeRecord, Column, ColumnRecord, NodeRecord, Stage, TreeRecord, WorldRecord,
};
use super::{FORMAT, LoadedWorld, MAGIC, SaveError, checksum};
use crate::aspect::find_handler;
use crate::state::State;
use crate::{Inactive, Node, Role, Tree, Types, WorldTransform};

/// No game counts this far, and one that did would soon overflow.
const MAX_RANK: u64 = 1 << 62;
/// About what a world keeps for each component beside its value, in bytes.
const CELL_BYTES: usize = 32;

/// Reads what a [`SaveWriter`](super::SaveWriter) wrote, into the types that the game has now.
pub struct SaveReader<'a> {
    types: &'a Arc<Types>,
    input: Cursor<'a>,
    unpacker: Unpacker,
}

impl<'a> SaveReader<'a> {
    /// The largest file that is written or read.
    pub const MAX_BYTES: usize = 256 << 20;

    /// Checks that the file is a save, and whole.
    pub fn new(types: &'a Arc<Types>, file: &'a [u8]) -> Result<Self, SaveError> {
        let mut input = Cursor(file.strip_prefix(MAGIC).ok_or(SaveError::Foreign)?);
        let format = u32::from_le_bytes(input.array()?);
        if format != FORMAT {
            return Err(SaveError::Format(format));
        }
        SaveError::check_size(file.len())?;
        let [length, sum] = [input.array()?, input.array()?].map(u64::from_le_bytes);
        if length != input.0.len() as u64 {
            let found = input.0.len();
            return Err(SaveError::damaged(format_args!(
                "it has {found} bytes of content, not {length}"
            )));
        }
        if sum != checksum(input.0) {
            return Err(SaveError::damaged("its checksum is wrong"));
        }
        let mut unpacker = Unpacker::default();
        unpacker.add_layouts(&mut input)?;
        Ok(Self { types, input, unpacker })
    }

    /// Reads the next value.
    pub fn value<T: Reflect>(&mut self) -> Result<T, SaveError> {
        let mut value = T::initial();
        self.unpacker.unpack(&mut self.input, &mut value).map(|()| value)
    }

    /// Reads the next world. No hook runs.
    pub fn world(&mut self) -> Result<LoadedWorld, SaveError> {
        let (types, record) = (self.types, self.value::<WorldRecord>()?);
        let columns: Vec<_> = record.columns.iter().map(|column| self.column(column)).collect();
        let mut outline = Outline::default();
        (outline.vacant, outline.retired, outline.systems) =
            (record.vacant, record.retired, record.systems);
        for archetype in &record.archetypes {
            outline.archetypes.push(self.archetype(archetype, &columns)?);
        }
        let mut state = State::default();
        let mut entities = World::from_outline(&outline, |world, index| {
            let archetype = &record.archetypes[index];
            for &entity in &archetype.entities {
                for &index in &archetype.columns {
                    self.cell(world, &mut state, entity, &record.columns[index], columns[index])?;
                }
            }
            Ok::<_, SaveError>(())
        })?;
        link_parents(&mut entities)?;
        state.nodes = entities.read::<&Node>().count();

        let mut singletons = Vec::new();
        for (name, is_present) in &record.singletons {
            let index = self.find(Role::Singleton, name, *is_present);
            let value = if *is_present {
                self.boxed(index.map(|it| types.registered[it].info))?
            } else {
                None
            };
            singletons.extend(index.map(|index| (index, value)));
        }
        let savers = &types.savers.all;
        let mut states: Vec<_> = savers.iter().map(|saver| saver.form.initial()).collect();
        for name in &record.states {
            match savers.iter().position(|saver| saver.form.answers_to(name)) {
                Some(index) => self.unpacker.unpack(&mut self.input, &mut *states[index])?,
                None => {
                    self.unpacker.lose(format_args!("the state {name} is gone"));
                    self.unpacker.skip(&mut self.input)?;
                }
            }
        }
        let tree = self.tree(&entities, &mut state)?;
        Ok(LoadedWorld { types: types.clone(), outline, entities, state, tree, singletons, states })
    }

    /// Each resource that has been referred to since the last call, with the Rust type that it is wanted as.
    pub fn take_resources(&mut self) -> Vec<(Ref<()>, &'static str)> {
        let all = std::mem::take(&mut self.unpacker.resources).into_iter();
        let named = all.filter(|((name, _), _)| !name.is_empty());
        named.map(|((_, target), reference)| (reference, target)).collect()
    }

    /// What the values so far held that the game's types have no place for, each by name.
    pub fn losses(&self) -> impl Iterator<Item = &str> {
        self.unpacker.losses.iter().map(String::as_str)
    }

    /// The registered type that had this qualified name, though its crate may have a new one.
    fn find(&mut self, role: Role, name: &str, matters: bool) -> Option<usize> {
        let (types, (space, bare)) = (self.types, name.split_once('.').unwrap_or(("", name)));
        let is_engines = |space: &str| space == crate::types::ENGINE;
        let found = types.find(role, name).or_else(|error| {
            let moved = types.find(role, bare).ok().flatten();
            let moved = moved
                .filter(|&it| is_engines(types.registered[it].namespace()) == is_engines(space));
            moved.map(Some).ok_or(error)
        });
        if found.is_err() && matters {
            self.unpacker.lose(format_args!("{name} is no longer {}", role.noun()));
        }
        found.ok().flatten()
    }

    fn column(&mut self, record: &ColumnRecord) -> Option<Column> {
        match record {
            ColumnRecord::Node => Some(Column::Node),
            ColumnRecord::WorldTransform => Some(Column::WorldTransform),
            ColumnRecord::Inactive => Some(Column::Inactive),
            ColumnRecord::Component(name) => {
                self.find(Role::Component, name, false).map(Column::Part)
            }
            ColumnRecord::Aspect(name) => self.find(Role::Aspect, name, false).map(Column::Part),
        }
    }

    fn archetype(
        &mut self,
        record: &ArchetypeRecord,
        columns: &[Option<Column>],
    ) -> Result<Archetype, SaveError> {
        let (mut archetype, count) = (Archetype::default(), record.entities.len());
        // Every archetype has a place, if an empty one, for each type of component.
        self.unpacker.reserve(columns.len() + 8 * record.columns.len(), CELL_BYTES)?;
        self.unpacker.reserve(count.saturating_mul(record.columns.len() + 1), CELL_BYTES)?;
        archetype.entities.clone_from(&record.entities);
        for (place, &index) in record.columns.iter().enumerate() {
            let column =
                columns.get(index).ok_or_else(|| SaveError::damaged("a component has no type"))?;
            let Some(column) = column else { continue };
            let runs = record.moments.get(place).into_iter().flatten();
            let moments = runs.flat_map(|&[count, added, changed]| {
                std::iter::repeat_n([added, changed], count as usize)
            });
            archetype.columns.push((column.stored(self.types), moments.take(count).collect()));
        }
        Ok(archetype)
    }

    /// With no type, it moves past the value.
    fn boxed(&mut self, info: Option<&TypeInfo>) -> Result<Option<Box<dyn Reflect>>, SaveError> {
        let Some(mut value) = info.map(TypeInfo::initial) else {
            return self.unpacker.skip(&mut self.input).map(|()| None);
        };
        self.unpacker.reserve(1, size_of_val(&*value))?;
        self.unpacker.unpack(&mut self.input, &mut *value).map(|()| Some(value))
    }

    fn cell(
        &mut self,
        world: &mut World,
        state: &mut State,
        entity: Entity,
        record: &ColumnRecord,
        column: Option<Column>,
    ) -> Result<(), SaveError> {
        let (role, name) = match record {
            ColumnRecord::WorldTransform => {
                return Ok(_ = world.insert(entity, WorldTransform::default()));
            }
            ColumnRecord::Inactive => return Ok(_ = world.insert(entity, Inactive)),
            ColumnRecord::Node => return self.node(world, state, entity),
            ColumnRecord::Component(name) => (Role::Component, name),
            ColumnRecord::Aspect(name) => (Role::Aspect, name),
        };
        let part = match column {
            Some(Column::Part(index)) => Some(&self.types.registered[index]),
            _ => self.find(role, name, true).and(None),
        };
        let value = self.boxed(part.map(|part| part.info))?;
        let stage = (role == Role::Aspect).then(|| self.value::<Stage>()).transpose()?;
        if let Some((part, value)) = part.zip(value) {
            (part.insert)(world, entity, &*value);
            stage.into_iter().for_each(|stage| (part.access.set_stage)(world, entity, stage));
        }
        Ok(())
    }

    fn node(
        &mut self,
        world: &mut World,
        state: &mut State,
        entity: Entity,
    ) -> Result<(), SaveError> {
        let NodeRecord { id, found, name, children, rank, enabled } = self.value()?;
        self.unpacker.reserve(1, size_of::<Node>())?;
        Node::check_name(&name).map_err(SaveError::damaged)?;
        let id = id.map(Arc::<str>::from);
        Arc::make_mut(&mut state.ids).extend(id.clone().filter(|_| found).map(|id| (id, entity)));
        _ = world.insert(
            entity,
            Node { id, name: name.into(), parent: None, children: children.into(), rank, enabled },
        );
        Ok(())
    }

    fn tree(&mut self, world: &World, state: &mut State) -> Result<TreeRecord, SaveError> {
        let (types, mut tree) = (self.types, self.value::<TreeRecord>()?);
        if tree.next_rank > MAX_RANK {
            return Err(SaveError::damaged("a rank is out of range"));
        }
        state.next_rank = tree.next_rank;
        state.unsettled.append(&mut tree.unsettled);
        state.doomed.append(&mut tree.doomed);
        for (node, name) in &tree.leaving {
            let aspect = self.find(Role::Aspect, name, false);
            state
                .leaving
                .extend(aspect.map(|index| (*node, types.registered[index].access.stored.id())));
        }
        tree.connections.retain(|made| {
            let handler = find_handler(types, &made.handler);
            if handler.is_err() {
                self.unpacker.lose(format_args!(
                    "the handler {} is gone, with its connections",
                    made.handler
                ));
            }
            handler.is_ok() && world.contains(made.from) && world.contains(made.to)
        });
        Ok(tree)
    }
}

/// Gives each node the parent that lists it, and checks that the result is a tree.
fn link_parents(world: &mut World) -> Result<(), SaveError> {
    let nodes = world.read::<(Entity, &Node)>();
    let links =
        nodes.iter().flat_map(|(parent, node)| node.children.iter().map(move |&it| (parent, it)));
    for (parent, child) in links.collect::<Vec<_>>() {
        let child = world.get_mut::<Node>(child).filter(|child| child.parent.is_none());
        child.ok_or_else(|| SaveError::damaged("a child is no node, or has two parents"))?.parent =
            Some(parent);
    }
    if world.descendants(None).count() != world.read::<&Node>().count() {
        return Err(SaveError::damaged("a node is below itself"));
    }
    Ok(())
}
