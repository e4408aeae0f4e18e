//! A type's table to JSON and back, for tools that do not link the type's code.

mod describe;
mod dynamic;

use glam::Quat;
use windback_ids::Entity;

pub use self::describe::describe_type;
use self::dynamic::Described;
pub use self::dynamic::Dynamic;
use crate::info::Inner;
use crate::{Error, Field, Kind, NoLinks, Reader, Reflect, Style, TypeInfo, Value, Variant};

/// The most items that an array's default is made with.
const MAX_LENGTH: usize = 1 << 20;

/// Reads a type from its [description](describe_type). Its values are [`Dynamic`], but for scalars,
/// rotations and types with a text form that are among `compiled`, which are the real thing.
///
/// Tables are `'static`, so this one's memory is never freed.
pub fn read_type(
    description: Value<'_>,
    compiled: &[&'static TypeInfo],
) -> Result<&'static TypeInfo, Error> {
    let mut builder = Builder { compiled, around: Vec::new(), records: Vec::new() };
    let info = builder.structure(description)?;
    // Inner types come first. A default gives every field, so it needs no default of its own type.
    for (ty, description) in builder.records {
        let default = |description, variant| {
            let mut value = ty.blank(variant);
            let written = find(description, "default")?;
            written.map(|written| read_over(written, &mut value).map(|()| value)).transpose()
        };
        let variants = items(description, "variants")?.into_iter().enumerate();
        let defaults = variants.map(|(index, variant)| default(variant, index));
        _ = ty.variant_defaults.set(defaults.collect::<Result<_, _>>()?);
        _ = ty.default.set(default(description, 0)?.ok_or_else(|| lacks(description, "default"))?);
    }
    Ok(info())
}

struct Builder<'a, 'd> {
    compiled: &'a [&'static TypeInfo],
    /// The types being read, each with its name.
    around: Vec<(&'static str, &'static Described)>,
    records: Vec<(&'static Described, Value<'d>)>,
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn find<'d>(object: Value<'d>, name: &str) -> Result<Option<Value<'d>>, Error> {
    Ok(object.entries()?.find(|entry| entry.name == name).map(|entry| entry.value))
}

fn lacks(object: Value<'_>, name: &str) -> Error {
    object.error(format_args!("this has no {name:?}; have the game print its schema again"))
}

fn require<'d>(object: Value<'d>, name: &str) -> Result<Value<'d>, Error> {
    find(object, name)?.ok_or_else(|| lacks(object, name))
}

fn items<'d>(object: Value<'d>, name: &str) -> Result<Vec<Value<'d>>, Error> {
    Ok(find(object, name)?.map(Value::items).transpose()?.into_iter().flatten().collect())
}

fn read_over(value: Value<'_>, target: &mut dyn Reflect) -> Result<(), Error> {
    let mut errors = Vec::new();
    Reader::new(&mut NoLinks, &mut errors).exact().read(value, target);
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// A plain field, or its type's default.
fn plain<T: Reflect>(object: Value<'_>, name: &str) -> Result<T, Error> {
    let mut target = T::initial();
    find(object, name)?.map(|value| read_over(value, &mut target)).transpose()?;
    Ok(target)
}

fn text(object: Value<'_>, name: &str) -> Result<&'static str, Error> {
    Ok(require(object, name)?.text()?.into_owned().leak())
}

fn docs_and_former(object: Value<'_>) -> Result<(&'static str, &'static [&'static str]), Error> {
    let former = plain::<Vec<String>>(object, "former")?.into_iter().map(|name| &*name.leak());
    Ok((plain::<String>(object, "docs")?.leak(), former.collect::<Vec<_>>().leak()))
}

impl<'d> Builder<'_, 'd> {
    fn structure(&mut self, description: Value<'d>) -> Result<Inner, Error> {
        let (kind, name) = (require(description, "kind")?, text(description, "name")?);
        if kind.text()? == "enclosing" {
            let outward = plain::<usize>(description, "outward")?;
            let &(_, ty) = (self.around.iter().rev().nth(outward).filter(|it| it.0 == name))
                .ok_or_else(|| description.error(format_args!("no {name} encloses this")))?;
            return Ok(leak(move || ty.info()));
        }
        if let Some(info) = self.compiled(description, &kind.text()?, name)? {
            return Ok(leak(move || info));
        }
        let length = plain::<Option<usize>>(description, "length")?;
        if length.is_some_and(|length| length > MAX_LENGTH) {
            return Err(description.error(format_args!("an array may hold {MAX_LENGTH} values")));
        }
        let has_text_form = plain(description, "text")?;
        let ty = leak(Described { length, has_text_form, ..Described::default() });
        self.around.push((name, ty));
        let kind = match &*kind.text()? {
            "resource" => {
                let target = text(description, "target")?;
                Kind::Resource(leak(move || target))
            }
            "option" => Kind::Option(self.structure(require(description, "item")?)?),
            "list" => Kind::List(self.structure(require(description, "item")?)?),
            "map" => Kind::Map(self.structure(require(description, "item")?)?),
            "struct" => Kind::Struct(leak(self.variant(description)?)),
            "enum" => {
                let variants = items(description, "variants")?.into_iter();
                let variants =
                    variants.map(|it| self.variant(it)).collect::<Result<Vec<_>, _>>()?;
                if variants.is_empty() {
                    return Err(lacks(description, "variants"));
                }
                Kind::Enum(variants.leak())
            }
            _ => return Err(kind.expected("a kind of type that this version of Windback knows")),
        };
        self.around.pop();
        let (docs, former) = docs_and_former(description)?;
        let initial = leak(move || Box::new(ty.initial()) as Box<dyn Reflect>);
        _ = ty.info.set(TypeInfo { name, docs, former, kind, initial });
        if !ty.info().variants().is_empty() {
            self.records.push((ty, description));
        }
        Ok(leak(move || ty.info()))
    }

    /// The table of the type itself, if this program has it.
    fn compiled(
        &self,
        description: Value<'_>,
        kind: &str,
        name: &str,
    ) -> Result<Option<&'static TypeInfo>, Error> {
        macro_rules! tables {
            ($($ty:ty),+) => { [$(<$ty>::type_info()),+] };
        }
        if matches!(kind, "bool" | "integer" | "float" | "text" | "node") {
            let scalars = tables!(
                bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, f32, f64, String, Entity
            );
            return Ok(scalars.into_iter().find(|info| info.name == name));
        }
        let fields = items(description, "fields")?.into_iter();
        let fields = fields.map(|it| require(it, "name")?.text()).collect::<Result<Vec<_>, _>>()?;
        let has_text_form = plain::<bool>(description, "text")?;
        let candidates = if has_text_form { self.compiled } else { &tables!(Quat) };
        Ok(candidates.iter().copied().find(|info| match info.kind {
            Kind::Struct(only) => {
                info.name == name && only.fields.iter().map(|field| field.name).eq(&fields)
            }
            _ => false,
        }))
    }

    fn variant(&mut self, description: Value<'d>) -> Result<Variant, Error> {
        let style = require(description, "style")?;
        let style = match &*style.text()? {
            "unit" => Style::Unit,
            "tuple" => Style::Tuple,
            "named" => Style::Named,
            _ => return Err(style.expected("\"unit\", \"tuple\" or \"named\"")),
        };
        let fields = items(description, "fields")?.into_iter().map(|field| self.field(field));
        let fields = fields.collect::<Result<Vec<_>, _>>()?.leak();
        let (docs, former) = docs_and_former(description)?;
        let variant = Variant::new(text(description, "name")?, style, fields);
        let variant = variant.docs(docs).former(former);
        Ok(if plain(description, "bare")? { variant.bare() } else { variant })
    }

    fn field(&mut self, description: Value<'d>) -> Result<Field, Error> {
        let (docs, former) = docs_and_former(description)?;
        Ok(Field {
            name: text(description, "name")?,
            docs,
            former,
            ty: self.structure(require(description, "type")?)?,
            min: plain(description, "min")?,
            max: plain(description, "max")?,
            is_optional: plain(description, "optional")?,
            is_path: plain(description, "path")?,
        })
    }
}
