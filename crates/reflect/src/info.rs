//! The static tables that describe a type.

use std::fmt;
use std::panic::RefUnwindSafe;

use crate::{Reflect, ViewMut};

/// A part of a table that is found when it is called for, so that a type may contain itself.
pub trait Lookup<T>: Fn() -> T + Send + Sync + RefUnwindSafe {}

impl<T, F: Fn() -> T + Send + Sync + RefUnwindSafe> Lookup<T> for F {}

impl<T> fmt::Debug for dyn Lookup<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

pub(crate) type Inner = &'static dyn Lookup<&'static TypeInfo>;

/// What a type is called and what it is made of.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TypeInfo {
    /// Its name, without path or parameters.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Names that files may still use for it.
    pub former: &'static [&'static str],
    /// Its structure.
    pub kind: Kind,
    pub(crate) initial: &'static dyn Lookup<Box<dyn Reflect>>,
}

/// The structure of a type.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer {
        /// The least that the type holds.
        min: i128,
        /// The most that the type holds.
        max: i128,
    },
    /// An `f32`.
    Single,
    /// An `f64`.
    Double,
    /// A string.
    Text,
    /// A reference to a node.
    Node,
    /// A reference to a resource, whose Rust type the function names.
    Resource(&'static dyn Lookup<&'static str>),
    /// A value or nothing.
    Option(Inner),
    /// Values in order.
    List(Inner),
    /// Values by name.
    Map(Inner),
    /// Fixed fields.
    Struct(&'static Variant),
    /// One of several sets of fields.
    Enum(&'static [Variant]),
}

/// How fields are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// There are none.
    Unit,
    /// In order: `(1, 2)`.
    Tuple,
    /// By name: `(a: 1, b: 2)`.
    Named,
}

/// The fields of a struct, or of one variant of an enum.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant {
    /// Its name; a struct's own name.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Names that files may still use for it.
    pub former: &'static [&'static str],
    /// How its fields are written.
    pub style: Style,
    /// Its fields, less the skipped ones.
    pub fields: &'static [Field],
    /// Whether its one value is written without the variant's name.
    pub is_bare: bool,
}

/// One field.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name; in a tuple, its place.
    pub name: &'static str,
    /// Its doc comment.
    pub docs: &'static str,
    /// Names that files may still use for it.
    pub former: &'static [&'static str],
    /// Its type.
    pub ty: Inner,
    /// The least that any number in it may be.
    pub min: Option<f64>,
    /// The most that any number in it may be.
    pub max: Option<f64>,
    /// Whether it may be left off the end of a tuple.
    pub is_optional: bool,
    /// Whether its text is the path of a file.
    pub is_path: bool,
}

macro_rules! named {
    ($($table:ty),+) => {$(
        impl $table {
            /// With a doc comment.
            #[must_use]
            pub const fn docs(self, docs: &'static str) -> Self {
                Self { docs, ..self }
            }

            /// With former names.
            #[must_use]
            pub const fn former(self, former: &'static [&'static str]) -> Self {
                Self { former, ..self }
            }

            /// Whether this is its name, or once was.
            pub fn answers_to(&self, name: &str) -> bool {
                self.name == name || self.former.contains(&name)
            }
        }
    )+};
}

named!(TypeInfo, Variant, Field);

fn boxed<T: Reflect>() -> Box<dyn Reflect> {
    Box::new(T::initial())
}

impl TypeInfo {
    /// The table of `T`.
    pub const fn new<T: Reflect>(name: &'static str, kind: Kind) -> Self {
        Self { name, docs: "", former: &[], kind, initial: &boxed::<T> }
    }

    /// A default value of the type.
    pub fn initial(&self) -> Box<dyn Reflect> {
        (self.initial)()
    }

    /// Whether it may also be written as [one string](crate::TextForm).
    pub fn has_text_form(&self) -> bool {
        let mut value = self.initial();
        let ViewMut::Record(record) = value.view_mut() else { return false };
        record.set_text("").is_some()
    }

    /// An enum's variants, a struct's one, or none.
    pub fn variants(&self) -> &'static [Variant] {
        match self.kind {
            Kind::Struct(only) => std::slice::from_ref(only),
            Kind::Enum(variants) => variants,
            _ => &[],
        }
    }
}

impl Variant {
    /// A set of fields.
    pub const fn new(name: &'static str, style: Style, fields: &'static [Field]) -> Self {
        Self { name, docs: "", former: &[], style, fields, is_bare: false }
    }

    /// Written as its one value alone. This does nothing to a variant of any other form.
    #[must_use]
    pub const fn bare(self) -> Self {
        Self { is_bare: matches!(self.style, Style::Tuple) && self.fields.len() == 1, ..self }
    }

    /// The place of a field. Present names come before former ones.
    pub fn find(&self, name: &str) -> Option<usize> {
        let fields = || self.fields.iter();
        fields()
            .position(|field| field.name == name)
            .or_else(|| fields().position(|field| field.answers_to(name)))
    }
}

impl Field {
    /// A field of type `T`.
    pub const fn new<T: Reflect>(name: &'static str) -> Self {
        Self {
            name,
            docs: "",
            former: &[],
            ty: &T::type_info,
            min: None,
            max: None,
            is_optional: false,
            is_path: false,
        }
    }

    /// With a lower bound.
    #[must_use]
    pub const fn min(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    /// With an upper bound.
    #[must_use]
    pub const fn max(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Allowed to be left off the end of a tuple.
    #[must_use]
    pub const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// Holding the path of a file.
    #[must_use]
    pub const fn path(self) -> Self {
        Self { is_path: true, ..self }
    }
}
