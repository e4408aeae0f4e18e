use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};
use std::rc::Rc;

use windback_ids::Ref;
use windback_reflect::{Kind, Leaf, Record, Reflect, Scalar, TypeInfo, ViewMut};

use super::{Cursor, MAX_DEPTH, tag};
use crate::SaveError;

/// What lists, maps and entities may take in all, in bytes. A value of one byte can stand for a large one.
const MAX_MEMORY: usize = 1 << 30;
/// Of structs and their fields, in all layouts together.
const MAX_NAMES: usize = 1 << 20;
const MAX_LOSSES: usize = 1000;

struct Layout {
    name: String,
    fields: Vec<String>,
}

/// The start of a value; its parts follow.
enum Token<'a> {
    Scalar(Scalar<'a>),
    Resource(&'a str),
    None,
    Some,
    List(usize),
    Map(usize),
    Record(Rc<Layout>),
}

/// The struct and the field that a value is in, for messages.
type Place<'a> = (&'a str, &'a str);

/// Reads values into types that may have changed since they were written.
#[derive(Default)]
pub(in crate::save) struct Unpacker {
    layouts: Vec<Rc<Layout>>,
    names: usize,
    memory: usize,
    /// What has had nowhere to go.
    pub(in crate::save) losses: BTreeSet<String>,
    /// Each resource that was named, by its name and the Rust type that it is wanted as.
    pub(in crate::save) resources: BTreeMap<(String, &'static str), Ref<()>>,
}

impl Unpacker {
    /// Reads what [`Packer::flush_layouts`](super::Packer::flush_layouts) wrote.
    pub(in crate::save) fn add_layouts(&mut self, input: &mut Cursor<'_>) -> Result<(), SaveError> {
        let mut input = Cursor(input.bytes()?);
        while !input.0.is_empty() {
            let (name, count): (_, usize) = (input.text()?.to_owned(), input.number()?);
            self.names = self.names.saturating_add(count).saturating_add(1);
            if self.names > MAX_NAMES {
                return Err(SaveError::limit(format_args!(
                    "it names over {MAX_NAMES} types and fields"
                )));
            }
            let fields =
                (0..count).map(|_| input.text().map(str::to_owned)).collect::<Result<_, _>>()?;
            self.layouts.push(Rc::new(Layout { name, fields }));
        }
        Ok(())
    }

    /// Lays a value over `target`. Where a part of it does not fit, the target's stays.
    pub(in crate::save) fn unpack(
        &mut self,
        input: &mut Cursor<'_>,
        target: &mut dyn Reflect,
    ) -> Result<(), SaveError> {
        // After this pass, every count in the value is known to be true and its depth bounded.
        self.skip(&mut { *input })?;
        let place = (target.info().name, "");
        self.read(input, target, place)
    }

    pub(in crate::save) fn skip(&self, input: &mut Cursor<'_>) -> Result<(), SaveError> {
        self.walk(input, 0, None, &mut |_, _| {})
    }

    /// Calls `visit` with the path and the text of a value and of each of its parts, at any depth.
    pub(in crate::save) fn describe(
        &self,
        input: &mut Cursor<'_>,
        visit: &mut dyn FnMut(&str, String),
    ) -> Result<(), SaveError> {
        self.walk(input, 0, Some(&mut String::new()), visit)
    }

    pub(in crate::save) fn lose(&mut self, loss: impl fmt::Display) {
        if self.losses.len() < MAX_LOSSES {
            self.losses.insert(loss.to_string());
        }
    }

    /// Counts `count` things of `size` bytes against the limit.
    pub(in crate::save) fn reserve(&mut self, count: usize, size: usize) -> Result<(), SaveError> {
        self.memory = self.memory.saturating_add(count.saturating_mul(size));
        if self.memory > MAX_MEMORY {
            return Err(SaveError::limit("it would take more than 1 GiB of memory"));
        }
        Ok(())
    }

    fn token<'a>(&self, input: &mut Cursor<'a>) -> Result<Token<'a>, SaveError> {
        Ok(match input.array()? {
            [tag::FALSE] => Token::Scalar(Scalar::Bool(false)),
            [tag::TRUE] => Token::Scalar(Scalar::Bool(true)),
            [tag::INTEGER] => {
                let folded: u128 = input.number()?;
                Token::Scalar(Scalar::Integer(
                    (folded >> 1).cast_signed() ^ -(folded & 1).cast_signed(),
                ))
            }
            [tag::SINGLE] => Token::Scalar(Scalar::Single(f32::from_le_bytes(input.array()?))),
            [tag::DOUBLE] => Token::Scalar(Scalar::Double(f64::from_le_bytes(input.array()?))),
            [tag::TEXT] => Token::Scalar(Scalar::Text(input.text()?)),
            [tag::NODE] => Token::Scalar(Scalar::Node(input.entity()?)),
            [tag::RESOURCE] => Token::Resource(input.text()?),
            [tag::NONE] => Token::None,
            [tag::SOME] => Token::Some,
            [tag::LIST] => Token::List(input.number()?),
            [tag::MAP] => Token::Map(input.number()?),
            [tag::RECORD] => {
                let layout = self.layouts.get(input.number::<usize>()?).cloned();
                Token::Record(layout.ok_or_else(|| SaveError::damaged("a value has no layout"))?)
            }
            _ => return Err(SaveError::damaged("a value is of no known kind")),
        })
    }

    /// With no `path`, it only checks the value and moves past it.
    fn walk(
        &self,
        input: &mut Cursor<'_>,
        depth: usize,
        mut path: Option<&mut String>,
        visit: &mut dyn FnMut(&str, String),
    ) -> Result<(), SaveError> {
        if depth == MAX_DEPTH {
            return Err(SaveError::limit(format_args!(
                "values are nested more than {MAX_DEPTH} deep"
            )));
        }
        let token = self.token(input)?;
        if let Some(path) = &path {
            visit(path, token.to_string());
        }
        let mut part = |input: &mut Cursor<'_>, step: fmt::Arguments<'_>| {
            let length = path.as_mut().map(|path| (path.len(), path.write_fmt(step)).0);
            self.walk(input, depth + 1, path.as_deref_mut(), visit)?;
            path.as_mut().zip(length).into_iter().for_each(|(path, length)| path.truncate(length));
            Ok(())
        };
        match token {
            Token::Scalar(_) | Token::Resource(_) | Token::None => Ok(()),
            Token::Some => part(input, format_args!("?")),
            Token::List(count) => {
                (0..count).try_for_each(|index| part(input, format_args!("[{index}]")))
            }
            Token::Map(count) => (0..count).try_for_each(|_| {
                let name = input.text()?;
                part(input, format_args!("[{name:?}]"))
            }),
            Token::Record(layout) => {
                layout.fields.iter().try_for_each(|name| part(input, format_args!(".{name}")))
            }
        }
    }

    fn read(
        &mut self,
        input: &mut Cursor<'_>,
        target: &mut dyn Reflect,
        place: Place<'_>,
    ) -> Result<(), SaveError> {
        let (start, info) = (*input, target.info());
        let token = self.token(input)?;
        let fits = match (&token, target.view_mut()) {
            (Token::None, ViewMut::Option(option)) => {
                option.clear();
                true
            }
            (Token::Some, ViewMut::Option(option)) => {
                return self.read(input, option.fill(), place);
            }
            // The field has ceased to be optional, or has become so.
            (Token::Some, _) => return self.read(input, target, place),
            (_, ViewMut::Option(option)) => {
                *input = start;
                return self.read(input, option.fill(), place);
            }
            (Token::Scalar(scalar), ViewMut::Scalar(leaf)) => set(leaf, scalar, info),
            (&Token::Resource(name), ViewMut::Scalar(leaf))
                if let Kind::Resource(wanted) = info.kind =>
            {
                let shared = self.resources.entry((name.to_owned(), wanted()));
                leaf.set(Scalar::Resource(shared.or_insert_with(|| Ref::new(name)).clone()))
            }
            (&Token::List(count), ViewMut::List(list)) => {
                self.reserve(count, item_size(info))?;
                list.reset(count);
                for index in 0..count {
                    match list.item_mut(index) {
                        Some(item) => self.read(input, item, place)?,
                        None => self.skip(input)?,
                    }
                }
                if list.count() < count {
                    self.lose(format_args!(
                        "{} holds only {} of its {count} values",
                        Named(place),
                        list.count()
                    ));
                }
                true
            }
            (&Token::Map(count), ViewMut::Map(map)) => {
                self.reserve(count, item_size(info) + size_of::<String>())?;
                map.clear();
                for _ in 0..count {
                    let item = map.fill(input.text()?);
                    self.read(input, item, place)?;
                }
                true
            }
            (Token::Record(layout), ViewMut::Record(record)) => {
                self.record(input, layout, record, info)?
            }
            _ => false,
        };
        if !fits {
            // The value is left out of the message, so that a thousand of them make one.
            let was = match &token {
                Token::Record(layout) => &layout.name,
                _ => "what was saved",
            };
            self.lose(format_args!(
                "{} is now a {}, which cannot hold {was}",
                Named(place),
                info.name
            ));
            *input = start;
            self.skip(input)?;
        }
        Ok(())
    }

    /// Returns false, having read nothing, if the enum has no such variant.
    fn record(
        &mut self,
        input: &mut Cursor<'_>,
        layout: &Layout,
        record: &mut dyn Record,
        info: &TypeInfo,
    ) -> Result<bool, SaveError> {
        let variants = info.variants();
        let index = match info.kind {
            Kind::Struct(_) => Some(0),
            _ => (variants.iter().position(|variant| variant.name == layout.name))
                .or_else(|| variants.iter().position(|variant| variant.answers_to(&layout.name))),
        };
        let Some(index) = index else { return Ok(false) };
        if record.variant() != index {
            record.set_variant(index);
        }
        let variant = &variants[index];
        for name in &layout.fields {
            let place = (variant.name, name.as_str());
            match variant.find(name).and_then(|field| record.field_mut(field)) {
                Some(field) => self.read(input, field, place)?,
                None => {
                    self.lose(format_args!("the field {} is gone", Named(place)));
                    self.skip(input)?;
                }
            }
        }
        Ok(true)
    }
}

fn item_size(info: &TypeInfo) -> usize {
    match info.kind {
        Kind::List(item) | Kind::Map(item) => size_of_val(&*item().initial()),
        _ => 0,
    }
}

/// A number may change its type, but not from a fraction to a whole number.
fn set(leaf: &mut dyn Leaf, scalar: &Scalar<'_>, info: &TypeInfo) -> bool {
    let number = match *scalar {
        _ if leaf.set(scalar.clone()) => return true,
        Scalar::Integer(number) => number as f64,
        Scalar::Single(number) => number.into(),
        Scalar::Double(number) => number,
        _ => return false,
    };
    match info.kind {
        Kind::Single => leaf.set(Scalar::Single(number as f32)),
        Kind::Double => leaf.set(Scalar::Double(number)),
        _ => number.fract() == 0.0 && leaf.set(Scalar::Integer(number as i128)),
    }
}

struct Named<'a>(Place<'a>);

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            (owner, "") => f.write_str(owner),
            (owner, field) => write!(f, "{owner}.{field}"),
        }
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(Scalar::Bool(value)) => write!(f, "{value}"),
            Self::Scalar(Scalar::Integer(value)) => write!(f, "{value}"),
            Self::Scalar(Scalar::Single(value)) => write!(f, "{value:?}"),
            Self::Scalar(Scalar::Double(value)) => write!(f, "{value:?}"),
            Self::Scalar(Scalar::Node(node)) => write!(f, "entity {node}"),
            Self::Scalar(Scalar::Text(text)) | Self::Resource(text) => write!(f, "{text:?}"),
            Self::Scalar(other) => write!(f, "{other:?}"),
            Self::None => f.write_str("None"),
            Self::Some => f.write_str("Some"),
            Self::List(count) | Self::Map(count) => write!(f, "{count} long"),
            Self::Record(layout) => f.write_str(&layout.name),
        }
    }
}
