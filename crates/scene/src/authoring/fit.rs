//! Lines a written value up with the value that it reads as.

use std::any::{Any, type_name};

use windback_math::Quat;
use windback_reflect::{Form, Kind, Reflect, Style, Value, Variant, View, ViewMut, equal};

use super::text::Keys;
use crate::Prefab;

/// What some text reads as, and what it is read over.
#[derive(Clone, Copy)]
pub(super) struct Typed<'t> {
    pub(super) actual: &'t dyn Reflect,
    /// `None` in an override, which is read over whatever the prefab says.
    pub(super) base: Option<&'t dyn Reflect>,
    /// Whether its strings are paths.
    pub(super) is_path: bool,
}

impl Typed<'_> {
    pub(super) fn holds_path(self) -> bool {
        let kind = self.actual.info().kind;
        self.is_path || matches!(kind, Kind::Resource(target) if target() == type_name::<Prefab>())
    }

    pub(super) fn is_default(self) -> bool {
        self.base.is_some_and(|base| equal(self.actual, base))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Shape<'a> {
    /// A scalar, `None`, a text form, or text that does not fit its type.
    Leaf,
    /// Angles or a quaternion, whose numbers mean nothing apart.
    Rotation,
    /// What an option holds.
    Some(Value<'a>),
    /// The one field of a tuple.
    Newtype(Value<'a>),
    /// Values in brackets. A record may leave those out.
    Parts(Keys, Option<Value<'a>>),
}

pub(super) struct Fit<'a, 't> {
    pub(super) shape: Shape<'a>,
    /// Of a record.
    pub(super) variant: Option<&'static Variant>,
    typed: Typed<'t>,
    /// What its parts are read over, where that is no part of the base.
    fresh: Option<Box<dyn Reflect>>,
}

fn unwrapped(value: Value<'_>) -> Value<'_> {
    let mut items = value.children();
    items.next().filter(|_| value.form() == Form::Tuple && items.next().is_none()).unwrap_or(value)
}

impl<'a, 't> Fit<'a, 't> {
    pub(super) fn new(value: Value<'a>, typed: Typed<'t>) -> Self {
        let mut fit = Self { shape: Shape::Leaf, variant: None, typed, fresh: None };
        let info = typed.actual.info();
        match typed.actual.view() {
            View::Option(Some(inner)) if !value.is_none() => {
                let may_spell =
                    value.form() == Form::Call || matches!(inner.view(), View::Option(_));
                let spelt = value.tagged().ok().filter(|it| it.name == "Some" && may_spell);
                fit.shape = Shape::Some(spelt.and_then(|it| it.content).map_or(value, unwrapped));
            }
            View::List(_) if value.items().is_ok() => {
                fit.shape = Shape::Parts(Keys::List, Some(value))
            }
            View::Map(_) if value.entries().is_ok() => {
                fit.shape = Shape::Parts(Keys::Map, Some(value))
            }
            View::Record(record) if (record as &dyn Any).is::<Quat>() => {
                fit.shape = Shape::Rotation
            }
            View::Record(record) => fit.record(value, record.variant()),
            _ => {}
        }
        if let (Kind::Option(inner) | Kind::List(inner) | Kind::Map(inner), Some(_)) =
            (info.kind, typed.base)
        {
            fit.fresh = Some(inner().initial());
        }
        fit
    }

    fn record(&mut self, value: Value<'a>, index: usize) {
        let info = self.typed.actual.info();
        let (variant, is_enum) = (&info.variants()[index], matches!(info.kind, Kind::Enum(_)));
        let may_name = is_enum || matches!(value.form(), Form::Call | Form::Word);
        let content =
            match value.tagged().ok().filter(|it| may_name && variant.answers_to(&it.name)) {
                Some(named) => named.content,
                None if is_enum => return,
                None => Some(value),
            };
        let is_tuple = variant.style == Style::Tuple;
        self.shape = match content {
            Some(text) if text.form() == Form::Text && info.has_text_form() => return,
            Some(content) if is_tuple && variant.fields.len() == 1 => {
                Shape::Newtype(unwrapped(content))
            }
            Some(content) if content.entries().is_ok() => Shape::Parts(Keys::Fields, Some(content)),
            Some(content) if is_tuple && content.items().is_ok() => {
                Shape::Parts(Keys::Tuple, Some(content))
            }
            Some(_) => return,
            None => Shape::Parts(Keys::Fields, None),
        };
        self.variant = Some(variant);
        if let Some(View::Record(base)) = self.typed.base.map(Reflect::view)
            && base.variant() != index
        {
            let mut fresh = info.initial();
            if let ViewMut::Record(record) = fresh.view_mut() {
                record.set_variant(index);
            }
            self.fresh = Some(fresh);
        }
    }

    /// The name of an enum's variant.
    pub(super) fn tag(&self) -> Option<&'static str> {
        let is_enum = matches!(self.typed.actual.info().kind, Kind::Enum(_));
        self.variant.filter(|_| is_enum).map(|variant| variant.name)
    }

    /// The place among a record's fields of the one written with this name, or at this place.
    pub(super) fn field(&self, place: usize, name: &str) -> Option<usize> {
        let variant = self.variant?;
        match self.shape {
            Shape::Parts(Keys::Fields, _) => variant.find(name),
            _ => (place < variant.fields.len()).then_some(place),
        }
    }

    /// The part that is written with this name, or at this place.
    pub(super) fn part(&self, place: usize, name: &str) -> Option<Typed<'_>> {
        let (fresh, mut is_path) = (self.fresh.as_deref(), self.typed.is_path);
        let (actual, base) = match (self.typed.actual.view(), self.typed.base.map(Reflect::view)) {
            (View::Option(actual), Some(View::Option(base))) => (actual?, base.or(fresh)),
            (View::Option(actual), _) => (actual?, None),
            (View::List(list), _) => (list.item(place)?, fresh),
            (View::Map(map), _) => {
                let mut entries = map.entries();
                let found = entries.find(|it| windback_reflect::composed(it.0) == name)?;
                (found.1, fresh)
            }
            (View::Record(record), _) => {
                let field = self.field(place, name)?;
                is_path |= self.variant?.fields[field].is_path;
                let base = match fresh.or(self.typed.base).map(Reflect::view) {
                    Some(View::Record(base)) => base.field(field),
                    _ => None,
                };
                (record.field(field)?, base)
            }
            _ => return None,
        };
        Some(Typed { actual, base, is_path })
    }
}
