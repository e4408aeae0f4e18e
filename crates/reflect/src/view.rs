//! Looking into a value, and changing it, without knowing its type.

use std::any::Any;

use windback_ids::{Entity, Ref};

use crate::TypeInfo;

/// A type whose structure is known at run time. Derive it.
#[diagnostic::on_unimplemented(
    note = "add `#[derive(Reflect)]` to `{Self}`, or `#[reflect(skip)]` to the field that holds it"
)]
pub trait Reflect: Any + Send + Sync {
    /// The type's table.
    fn type_info() -> &'static TypeInfo
    where
        Self: Sized;

    /// The value that a file's fields are laid over.
    fn initial() -> Self
    where
        Self: Sized;

    /// The table of this value's type.
    fn info(&self) -> &'static TypeInfo;

    /// The value's parts.
    fn view(&self) -> View<'_>;

    /// The value's parts, to change.
    fn view_mut(&mut self) -> ViewMut<'_>;
}

impl dyn Reflect {
    /// The value as a `T`, if it is one.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    /// The value as a `T`, if it is one.
    pub fn downcast_mut<T: Any>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }

    /// The value as a `T`, if it is one.
    pub fn downcast<T: Any>(self: Box<Self>) -> Option<T> {
        (self as Box<dyn Any>).downcast().ok().map(|value| *value)
    }

    /// A struct's field, or one of an enum's present variant.
    pub fn field_named(&self, name: &str) -> Option<&dyn Reflect> {
        let View::Record(record) = self.view() else { return None };
        record.field(self.info().variants().get(record.variant())?.find(name)?)
    }

    /// A struct's field, or one of an enum's present variant.
    pub fn field_named_mut(&mut self, name: &str) -> Option<&mut dyn Reflect> {
        let variants = self.info().variants();
        let ViewMut::Record(record) = self.view_mut() else { return None };
        record.field_mut(variants.get(record.variant())?.find(name)?)
    }
}

/// A value with no parts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scalar<'a> {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i128),
    /// An `f32`.
    Single(f32),
    /// An `f64`.
    Double(f64),
    /// A string.
    Text(&'a str),
    /// A node.
    Node(Entity),
    /// A resource of any type.
    Resource(Ref<()>),
}

/// A value, by its structure.
#[non_exhaustive]
pub enum View<'a> {
    /// A value with no parts.
    Scalar(Scalar<'a>),
    /// A value or nothing.
    Option(Option<&'a dyn Reflect>),
    /// Values in order.
    List(&'a dyn List),
    /// Values by name.
    Map(&'a dyn Map),
    /// A struct or an enum.
    Record(&'a dyn Record),
}

/// A value to change, by its structure.
#[non_exhaustive]
pub enum ViewMut<'a> {
    /// A value with no parts.
    Scalar(&'a mut dyn Leaf),
    /// A value or nothing.
    Option(&'a mut dyn Optional),
    /// Values in order.
    List(&'a mut dyn List),
    /// Values by name.
    Map(&'a mut dyn Map),
    /// A struct or an enum.
    Record(&'a mut dyn Record),
}

/// A place that holds a [`Scalar`].
pub trait Leaf {
    /// Replaces the value. False, with nothing changed, if the new one is of another kind or too large.
    fn set(&mut self, value: Scalar<'_>) -> bool;
}

/// A value or nothing.
pub trait Optional {
    /// Makes it nothing.
    fn clear(&mut self);
    /// The value, which is a default one if there was none.
    fn fill(&mut self) -> &mut dyn Reflect;
}

/// Values in order.
pub trait List {
    /// How many there are.
    fn count(&self) -> usize;
    /// The value at a place.
    fn item(&self, index: usize) -> Option<&dyn Reflect>;
    /// The value at a place.
    fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect>;
    /// Makes it `count` default values; an array keeps its own length.
    fn reset(&mut self, count: usize);
}

/// Values by name.
pub trait Map {
    /// All of them, in the order of their names.
    fn entries(&self) -> Box<dyn Iterator<Item = (&str, &dyn Reflect)> + '_>;
    /// The value under a name, which is a default one if there was none.
    fn fill(&mut self, name: &str) -> &mut dyn Reflect;
    /// Removes the value under a name, and says whether there was one.
    fn remove(&mut self, name: &str) -> bool;
    /// Removes them all.
    fn clear(&mut self);
}

/// A struct or an enum. Indices are those of [`TypeInfo::variants`] and their fields.
pub trait Record: Any {
    /// A field of the present variant.
    fn field(&self, index: usize) -> Option<&dyn Reflect>;

    /// A field of the present variant.
    fn field_mut(&mut self, index: usize) -> Option<&mut dyn Reflect>;

    /// The present variant; zero for a struct.
    fn variant(&self) -> usize {
        0
    }

    /// Changes an enum to a variant, with default fields.
    fn set_variant(&mut self, _index: usize) {}

    /// The value as one string, if it has such a form.
    fn text(&self) -> Option<String> {
        None
    }

    /// Sets the value from one string, or says why not; `None` if the type has no such form.
    fn set_text(&mut self, _text: &str) -> Option<Result<(), String>> {
        None
    }
}

/// The one-string form of a type marked `#[reflect(text)]`.
pub trait TextForm: Sized {
    /// Reads the string, or says what is wrong with it.
    fn from_text(text: &str) -> Result<Self, String>;

    /// The string that reads back as exactly this value; without one, the fields are written.
    fn to_text(&self) -> Option<String>;
}
