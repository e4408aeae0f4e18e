//! Lays a file's values over a Rust value.

mod bare;
mod patch;
mod scalar;

use std::any::Any;

use crate::syntax::Token;
use crate::{
    Document, Error, Field, Kind, Links, NoLinks, Optional, Record, Reflect, Style, TypeInfo,
    Value, Variant, ViewMut, rotation, unknown_name,
};

/// Reads a whole RON or JSON file as a `T`, and stops at its first error. `file` is its name in errors.
pub fn from_bytes<T: Reflect>(file: &str, bytes: &[u8]) -> Result<T, Error> {
    let mut value = T::initial();
    read_file(file, bytes, &mut value).map(|()| value)
}

fn read_file(file: &str, bytes: &[u8], target: &mut dyn Reflect) -> Result<(), Error> {
    let mut errors = Vec::new();
    Reader::new(&mut NoLinks, &mut errors).read(Document::parse(file, bytes)?.root(), target);
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// Reads values, and goes on after an error so as to find them all.
pub struct Reader<'a> {
    links: &'a mut dyn Links,
    errors: &'a mut Vec<Error>,
    exact: bool,
    /// While it [patches](Self::patch): the parts that the patch names and the value lacks.
    orphans: Option<Vec<Error>>,
}

/// The nearest field around a value that limits it.
type Limit = Option<&'static Field>;

impl<'a> Reader<'a> {
    /// A reader that adds what it finds wrong to `errors`.
    pub fn new(links: &'a mut dyn Links, errors: &'a mut Vec<Error>) -> Self {
        Self { links, errors, exact: false, orphans: None }
    }

    /// For text that a program wrote and wants back bit for bit: fields' limits are not applied,
    /// NaN is a number, and paths, names and quaternions are taken as they are.
    #[must_use]
    pub fn exact(self) -> Self {
        Self { exact: true, ..self }
    }

    /// Changes the fields of `target` that `value` names; lists and maps are replaced whole. Returns
    /// whether all was well.
    pub fn read(&mut self, value: Value<'_>, target: &mut dyn Reflect) -> bool {
        let before = self.errors.len();
        self.part(value, target, None);
        self.errors.len() == before
    }

    fn part(&mut self, value: Value<'_>, target: &mut dyn Reflect, limit: Limit) {
        if let Err(error) = self.try_part(value, target, limit) {
            self.errors.push(error);
        }
    }

    fn try_part(
        &mut self,
        value: Value<'_>,
        target: &mut dyn Reflect,
        limit: Limit,
    ) -> Result<(), Error> {
        let info = target.info();
        match target.view_mut() {
            ViewMut::Scalar(leaf) => self.scalar(value, leaf, info, limit)?,
            ViewMut::Option(option) => self.option(value, option, info, limit),
            ViewMut::List(list) if self.patches(value) => self.patch_list(value, list, limit)?,
            ViewMut::Map(map) if self.patches(value) => self.patch_map(value, map, limit)?,
            ViewMut::List(list) => {
                let items = value.items()?;
                let count = items.clone().count();
                list.reset(count);
                if list.count() != count {
                    return Err(value
                        .error(format_args!("expected {} values, found {count}", list.count())));
                }
                for (index, item) in items.enumerate() {
                    list.item_mut(index)
                        .into_iter()
                        .for_each(|target| self.part(item, target, limit));
                }
            }
            ViewMut::Map(map) => {
                map.clear();
                value.entries()?.for_each(|entry| {
                    self.part(entry.value, map.fill(&entry.key.spelling()), limit)
                });
            }
            ViewMut::Record(record) => self.record(value, record, info, limit)?,
        }
        Ok(())
    }

    fn option(
        &mut self,
        value: Value<'_>,
        option: &mut dyn Optional,
        info: &TypeInfo,
        limit: Limit,
    ) {
        if value.is_none() {
            return option.clear();
        }
        // JSON spells `Some` out only around another option; elsewhere it could be a map's own key.
        let nested =
            matches!(info.kind, Kind::Option(inner) if matches!(inner().kind, Kind::Option(_)));
        let mut children = value.children();
        let inner = match (value.token(), children.next().map(Value::source), children.next()) {
            (Token::Call, Some("Some"), Some(content)) => only_item(content).unwrap_or(content),
            (Token::Map, Some("\"Some\""), Some(content)) if nested => content,
            _ => value,
        };
        self.part(inner, option.fill(), limit);
    }

    fn record(
        &mut self,
        value: Value<'_>,
        record: &mut dyn Record,
        info: &TypeInfo,
        limit: Limit,
    ) -> Result<(), Error> {
        if value.is_text()
            && let Some(result) = record.set_text(&value.text()?)
        {
            return result.map_err(|cause| value.error(cause));
        }
        if !(self.exact && value.items().is_ok())
            && let Some(rotation) = (record as &mut dyn Any).downcast_mut()
        {
            return rotation::read(value, rotation);
        }
        let Kind::Struct(only) = info.kind else { return self.variant(value, record, info, limit) };
        let content = match matches!(value.token(), Token::Call | Token::Word)
            .then(|| value.tagged())
            .transpose()?
        {
            Some(named) if info.answers_to(&named.name) => named.content,
            _ => Some(value),
        };
        content.map_or(Ok(()), |content| self.fields(content, record, only, limit))
    }

    fn variant(
        &mut self,
        value: Value<'_>,
        record: &mut dyn Record,
        info: &TypeInfo,
        limit: Limit,
    ) -> Result<(), Error> {
        let variants = info.variants();
        let names = || variants.iter().map(|variant| variant.name);
        let is_named =
            value.tagged().is_ok_and(|tag| variants.iter().any(|it| it.answers_to(&tag.name)));
        if !is_named && self.bare_variant(value, record, variants, limit) {
            return Ok(());
        }
        let tagged = value.tagged().map_err(|_| {
            value.expected(format_args!(
                "a kind of {} ({})",
                info.name,
                names().collect::<Vec<_>>().join(", ")
            ))
        })?;
        let index = names()
            .position(|name| name == tagged.name)
            .or_else(|| variants.iter().position(|variant| variant.answers_to(&tagged.name)))
            .ok_or_else(|| {
                tagged.tag.error(unknown_name(
                    &tagged.name,
                    &format!("a kind of {}", info.name),
                    names(),
                ))
            })?;
        if record.variant() != index {
            record.set_variant(index);
        }
        let variant = &variants[index];
        match tagged.content {
            Some(content) => self.fields(content, record, variant, limit),
            None if variant.style == Style::Tuple
                && variant.fields.iter().any(|field| !field.is_optional) =>
            {
                Err(value.error(format_args!("{0} needs values, as in {0}(...)", variant.name)))
            }
            None => Ok(()),
        }
    }

    fn fields(
        &mut self,
        value: Value<'_>,
        record: &mut dyn Record,
        variant: &Variant,
        limit: Limit,
    ) -> Result<(), Error> {
        let fields = variant.fields;
        let mut read = |this: &mut Self, index: usize, value| {
            let field = &fields[index];
            let limited = field.min.is_some() || field.max.is_some() || field.is_path;
            let limit = if limited && !this.exact { Some(field) } else { limit };
            record.field_mut(index).into_iter().for_each(|target| this.part(value, target, limit));
        };
        if variant.style == Style::Tuple && fields.len() == 1 {
            read(self, 0, only_item(value).unwrap_or(value));
        } else if variant.style == Style::Tuple
            && !matches!(value.token(), Token::Struct | Token::Map)
        {
            let least =
                fields.iter().rposition(|field| !field.is_optional).map_or(0, |last| last + 1);
            let items = value
                .items()
                .ok()
                .filter(|items| (least..=fields.len()).contains(&items.clone().count()));
            let items = items.ok_or_else(|| value.expected(pattern(variant)))?;
            items.enumerate().for_each(|(index, item)| read(self, index, item));
        } else {
            let entries = value.entries().map_err(|_| value.expected(pattern(variant)))?;
            for entry in entries.clone() {
                let Some(index) = variant.find(&entry.name) else {
                    let what = format!("a field of {}", variant.name);
                    let cause =
                        unknown_name(&entry.name, &what, fields.iter().map(|field| field.name));
                    self.errors.push(entry.key.error(cause));
                    continue;
                };
                let name = fields[index].name;
                if name != entry.name && entries.clone().any(|other| other.name == name) {
                    let cause = format!(
                        "{:?} is the former name of {name:?}, which is also given",
                        entry.name
                    );
                    self.errors.push(entry.key.error(cause));
                } else {
                    read(self, index, entry.value);
                }
            }
        }
        Ok(())
    }
}

fn only_item(value: Value<'_>) -> Option<Value<'_>> {
    let mut items = value.children();
    items.next().filter(|_| value.token() == Token::Tuple && items.next().is_none())
}

/// How a variant is written, for an error: `Vec3 as (x, y, z)`.
fn pattern(variant: &Variant) -> String {
    let suffix = if variant.style == Style::Named { ": ..." } else { "" };
    let fields: Vec<_> =
        variant.fields.iter().map(|field| format!("{}{suffix}", field.name)).collect();
    format!("{} as ({})", variant.name, fields.join(", "))
}
