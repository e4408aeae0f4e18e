//! The state of some worlds from tick to tick, as differences, to say where two runs part.

use std::collections::BTreeMap;

use windback_ecs::{Entity, World};
use windback_reflect::Reflect;

use super::SaveError;
use super::packing::{Cursor, Packer, Unpacker, write_bytes, write_number};
use super::records::{NodeRecord, TreeRecord};
use crate::{Node, Role, Tree, Types};

/// Packed values, by the entity that has each (none for a singleton) and the number of its subject.
type Values = BTreeMap<(Entity, usize), Vec<u8>>;

const MAX_SUBJECTS: usize = 1 << 16;
const MAX_VALUES: usize = 1 << 23;
/// A value is described by at most this many of its parts, and each by this many bytes of path.
const MAX_PARTS: usize = 1 << 20;
const MAX_PATH: usize = 256;

/// The reflected state of one world, followed from tick to tick.
#[derive(Default)]
pub struct Trace {
    packer: Packer,
    /// The names of the types, by number.
    subjects: Vec<String>,
    values: Values,
}

impl Trace {
    /// Appends how `world` differs from the last one given. `more` are singletons that are not registered.
    pub fn write(
        &mut self,
        types: &Types,
        world: &World,
        more: &[&dyn Reflect],
        out: &mut Vec<u8>,
    ) {
        let known = self.subjects.len();
        let values = self.capture(types, world, more);
        let before = std::mem::replace(&mut self.values, values);
        self.packer.flush_layouts(out);
        write_number(out, (self.subjects.len() - known) as u128);
        self.subjects[known..].iter().for_each(|name| write_bytes(out, name.as_bytes()));

        let gone = before.keys().filter(|key| !self.values.contains_key(key));
        for (key, new) in gone
            .map(|key| (key, &[][..]))
            .chain(self.values.iter().map(|(key, new)| (key, &new[..])))
        {
            let old = before.get(key).map_or(&[][..], Vec::as_slice);
            if old == new {
                continue;
            }
            let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let tail = old[head..]
                .iter()
                .rev()
                .zip(new[head..].iter().rev())
                .take_while(|(a, b)| a == b)
                .count();
            Packer::entity(key.0, out);
            [key.1, head, tail].into_iter().for_each(|number| write_number(out, number as u128));
            write_bytes(out, &new[head..new.len() - tail]);
        }
    }

    fn capture(&mut self, types: &Types, world: &World, more: &[&dyn Reflect]) -> Values {
        let Self { packer, subjects, .. } = self;
        let mut values = Values::new();
        let mut add = |entity, name: &str, value: &dyn Reflect| {
            let subject = subjects.iter().position(|known| known == name).unwrap_or(subjects.len());
            subjects.extend((subject == subjects.len()).then(|| name.to_owned()));
            let mut bytes = Vec::new();
            if packer.pack(value, &mut bytes).is_ok() {
                values.insert((entity, subject), bytes);
            }
        };
        for entity in world.entities() {
            match world.get::<Node>(entity) {
                Some(node) => add(entity, "Node", &NodeRecord::of(world, entity, node)),
                None => add(entity, "Entity", &entity),
            }
            for part in types.parts_of(world, entity) {
                let name = types.written_name(part);
                (part.get)(world, entity).into_iter().for_each(|value| add(entity, &name, value));
                if let Some(stage) = (part.access.stage)(world, entity) {
                    add(entity, &format!("the stage of {name}"), &stage);
                }
            }
        }
        for singleton in types.iter().filter(|it| it.role == Role::Singleton) {
            let value = (singleton.access.singleton)(world);
            value
                .into_iter()
                .for_each(|value| add(Entity::NONE, &types.written_name(singleton), value));
        }
        more.iter().for_each(|value| add(Entity::NONE, value.info().name, *value));
        add(Entity::NONE, "connections", &TreeRecord::of(world, types, &mut drop).connections);
        values
    }
}

impl Types {
    /// A type's own name, unless another has it too.
    fn written_name(&self, registered: &crate::Registered) -> std::borrow::Cow<'static, str> {
        let found = self.find(registered.role, registered.info.name).ok().flatten();
        match found.is_some_and(|index| std::ptr::eq(&self.registered[index], registered)) {
            true => registered.info.name.into(),
            false => registered.qualified_name().into(),
        }
    }
}

/// Follows what a [`Trace`] wrote.
#[derive(Default)]
pub struct TraceReader {
    unpacker: Unpacker,
    subjects: Vec<String>,
    values: Values,
}

impl TraceReader {
    /// Moves on by what one call of [`Trace::write`] wrote.
    pub fn read(&mut self, bytes: &[u8]) -> Result<(), SaveError> {
        let mut input = Cursor(bytes);
        self.unpacker.add_layouts(&mut input)?;
        for _ in 0..input.number::<usize>()? {
            self.subjects.push(input.text()?.to_owned());
            if self.subjects.len() > MAX_SUBJECTS {
                return Err(SaveError::limit(format_args!("it names over {MAX_SUBJECTS} types")));
            }
        }
        while !input.0.is_empty() {
            let key = (input.entity()?, input.number()?);
            let (head, tail, middle): (usize, usize, _) =
                (input.number()?, input.number()?, input.bytes()?);
            let mut value = self.values.remove(&key).unwrap_or_default();
            let end = value
                .len()
                .checked_sub(tail)
                .filter(|&end| head <= end && key.1 < self.subjects.len());
            let end = end.ok_or_else(|| SaveError::damaged("a change fits no value"))?;
            value.splice(head..end, middle.iter().copied());
            self.values.extend((!value.is_empty()).then_some((key, value)));
            if self.values.len() > MAX_VALUES {
                return Err(SaveError::limit(format_args!("it has over {MAX_VALUES} components")));
            }
        }
        Ok(())
    }

    /// The first field in which each value of `world` differs from the traced one, by entity, as in
    /// `node "ball": Body.velocity.y is 2.5, and was 2.4`.
    pub fn differences(&self, types: &Types, world: &World, more: &[&dyn Reflect]) -> Vec<String> {
        let (mut now, mut bytes) = (Self::default(), Vec::new());
        Trace::default().write(types, world, more, &mut bytes);
        if now.read(&bytes).is_err() {
            return Vec::new();
        }
        let mut pairs = BTreeMap::<_, [Option<&[u8]>; 2]>::new();
        for (side, reader) in [&now, self].into_iter().enumerate() {
            for (&(entity, subject), value) in &reader.values {
                pairs.entry((entity, reader.subjects[subject].as_str())).or_default()[side] =
                    Some(value);
            }
        }
        let differences = pairs.into_iter().filter_map(|((entity, subject), [is, was])| {
            let difference = match (is, was) {
                (Some(is), Some(was)) => first_difference(&now.parts(is), &self.parts(was))?,
                (Some(_), None) => " is there, and was not".to_owned(),
                (None, _) => " is missing".to_owned(),
            };
            let owner = match world.get::<Node>(entity) {
                _ if entity == Entity::NONE => String::new(),
                Some(node) => format!(
                    "node {:?}: ",
                    node.id().map_or_else(|| world.path_of(entity), str::to_owned)
                ),
                None => format!("entity {entity}: "),
            };
            Some(format!("{owner}{subject}{difference}"))
        });
        differences.collect()
    }

    fn parts(&self, value: &[u8]) -> Vec<(String, String)> {
        let mut parts = Vec::new();
        let described = self.unpacker.describe(&mut Cursor(value), &mut |path, text| {
            if parts.len() < MAX_PARTS {
                parts.push((path[..path.floor_char_boundary(MAX_PATH)].replace('?', ""), text));
            }
        });
        described.map_or_else(|_| vec![(String::new(), "unreadable".to_owned())], |()| parts)
    }
}

fn first_difference(is: &[(String, String)], was: &[(String, String)]) -> Option<String> {
    match is.iter().zip(was).find(|(is, was)| is != was) {
        Some(((path, is), (same, was))) if path == same => {
            Some(format!("{path} is {is}, and was {was}"))
        }
        None if is.len() == was.len() => None,
        _ => Some(" has other fields".to_owned()),
    }
}
