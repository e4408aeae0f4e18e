//! Values of types that are known only from a schema.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use windback_ids::Ref;

use crate::{
    Kind, Leaf, List, Map, Optional, Record, Reflect, Scalar, Style, TypeInfo, Variant, View,
    ViewMut, copy,
};

/// A type from a schema. Its cells are filled in turn, since they refer back to it.
#[derive(Default)]
pub(super) struct Described {
    pub(super) info: OnceLock<TypeInfo>,
    pub(super) default: OnceLock<Dynamic>,
    pub(super) variant_defaults: OnceLock<Vec<Option<Dynamic>>>,
    /// Of an array.
    pub(super) length: Option<usize>,
    pub(super) has_text_form: bool,
}

// Its cells are written once, before any value of the type is handed out.
impl std::panic::RefUnwindSafe for Described {}

/// A value of a type that was [read from a schema](crate::read_type). It is read, written and
/// compared as a value of the real type would be.
pub struct Dynamic {
    ty: &'static Described,
    variant: usize,
    /// Fields, items, or what an option holds. A blank record has none until one is written, as it
    /// may contain its own type.
    parts: Vec<Box<dyn Reflect>>,
    entries: BTreeMap<String, Box<dyn Reflect>>,
    resource: Option<Ref<()>>,
    /// A text form, which only the real type could turn into fields.
    text: Option<String>,
}

const UNKNOWN: &TypeInfo =
    &TypeInfo::new::<Dynamic>("Dynamic", Kind::Struct(&Variant::new("Dynamic", Style::Unit, &[])));

impl Described {
    pub(super) fn info(&'static self) -> &'static TypeInfo {
        self.info.get().unwrap_or(UNKNOWN)
    }

    pub(super) fn initial(&'static self) -> Dynamic {
        let mut value = self.default.get().cloned().unwrap_or_else(|| self.blank(0));
        if self.length.is_some() {
            value.reset(0);
        }
        value
    }

    pub(super) fn blank(&'static self, variant: usize) -> Dynamic {
        let (parts, entries) = Default::default();
        Dynamic { ty: self, variant, parts, entries, resource: None, text: None }
    }
}

impl Dynamic {
    fn fresh_part(&self) -> Box<dyn Reflect> {
        match self.info().kind {
            Kind::Option(inner) | Kind::List(inner) | Kind::Map(inner) => inner().initial(),
            _ => UNKNOWN.initial(),
        }
    }
}

impl Clone for Dynamic {
    fn clone(&self) -> Self {
        Self {
            parts: self.parts.iter().map(|part| copy(&**part)).collect(),
            entries: self.entries.iter().map(|(name, it)| (name.clone(), copy(&**it))).collect(),
            resource: self.resource.clone(),
            text: self.text.clone(),
            ..*self
        }
    }
}

impl Reflect for Dynamic {
    fn type_info() -> &'static TypeInfo {
        UNKNOWN
    }

    fn initial() -> Self {
        static NOTHING: Described = Described {
            info: OnceLock::new(),
            default: OnceLock::new(),
            variant_defaults: OnceLock::new(),
            length: None,
            has_text_form: false,
        };
        NOTHING.blank(0)
    }

    fn info(&self) -> &'static TypeInfo {
        self.ty.info()
    }

    fn view(&self) -> View<'_> {
        match (self.info().kind, &self.text) {
            (_, Some(text)) => View::Scalar(Scalar::Text(text)),
            (Kind::Resource(_), _) => {
                View::Scalar(Scalar::Resource(self.resource.clone().unwrap_or_default()))
            }
            (Kind::Option(_), _) => View::Option(self.item(0)),
            (Kind::List(_), _) => View::List(self),
            (Kind::Map(_), _) => View::Map(self),
            _ => View::Record(self),
        }
    }

    fn view_mut(&mut self) -> ViewMut<'_> {
        match self.info().kind {
            Kind::Resource(_) => ViewMut::Scalar(self),
            Kind::Option(_) => ViewMut::Option(self),
            Kind::List(_) => ViewMut::List(self),
            Kind::Map(_) => ViewMut::Map(self),
            _ => ViewMut::Record(self),
        }
    }
}

impl Leaf for Dynamic {
    fn set(&mut self, value: Scalar<'_>) -> bool {
        let Scalar::Resource(resource) = value else { return false };
        self.resource = Some(resource);
        true
    }
}

impl Optional for Dynamic {
    fn clear(&mut self) {
        self.parts.clear();
    }

    fn fill(&mut self) -> &mut dyn Reflect {
        if self.parts.is_empty() {
            self.parts.push(self.fresh_part());
        }
        &mut *self.parts[0]
    }
}

impl List for Dynamic {
    fn count(&self) -> usize {
        self.parts.len()
    }

    fn item(&self, index: usize) -> Option<&dyn Reflect> {
        Some(&**self.parts.get(index)?)
    }

    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
        Some(&mut **self.parts.get_mut(index)?)
    }

    fn reset(&mut self, count: usize) {
        self.parts = (0..self.ty.length.unwrap_or(count)).map(|_| self.fresh_part()).collect();
    }
}

impl Map for Dynamic {
    fn entries(&self) -> Box<dyn Iterator<Item = (&str, &dyn Reflect)> + '_> {
        Box::new(self.entries.iter().map(|(name, value)| (name.as_str(), &**value)))
    }

    fn fill(&mut self, name: &str) -> &mut dyn Reflect {
        let fresh = self.fresh_part();
        &mut **self.entries.entry(name.to_owned()).or_insert(fresh)
    }

    fn remove(&mut self, name: &str) -> bool {
        self.entries.remove(name).is_some()
    }

    fn clear(&mut self) {
        self.entries.clear();
    }
}

impl Record for Dynamic {
    fn field(&self, index: usize) -> Option<&dyn Reflect> {
        self.item(index)
    }

    fn field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
        self.text = None;
        if self.parts.is_empty() {
            let fields = self.info().variants().get(self.variant)?.fields;
            self.parts = fields.iter().map(|field| (field.ty)().initial()).collect();
        }
        self.item_mut(index)
    }

    fn variant(&self) -> usize {
        self.variant
    }

    fn set_variant(&mut self, index: usize) {
        if matches!(self.info().kind, Kind::Enum(variants) if index < variants.len()) {
            let default = self.ty.variant_defaults.get().and_then(|all| all[index].clone());
            *self = default.unwrap_or_else(|| self.ty.blank(index));
        }
    }

    fn set_text(&mut self, text: &str) -> Option<Result<(), String>> {
        self.ty.has_text_form.then(|| {
            self.text = Some(text.to_owned());
            Ok(())
        })
    }
}
