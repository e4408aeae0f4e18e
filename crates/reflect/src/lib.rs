#![doc = include_str!("../README.md")]

mod compare;
mod error;
mod info;
mod layout;
mod links;
mod read;
mod rotation;
mod schema;
mod suggest;
mod syntax;
mod types;
mod view;
mod write;

pub use compare::{copy, equal, hash};
pub use error::{Error, Location};
pub use info::{Field, Kind, Lookup, Style, TypeInfo, Variant};
pub use links::{Links, NoLinks, relink};
pub use read::{Reader, from_bytes};
pub use schema::{Dynamic, describe_type, read_type};
pub use suggest::{nearest, unknown_name};
pub use syntax::{Document, Encoding, Entry, Form, Tagged, Value, composed};
pub use view::{Leaf, List, Map, Optional, Record, Reflect, Scalar, TextForm, View, ViewMut};
pub use windback_reflect_derive::Reflect;
#[doc(hidden)]
pub use windback_reflect_derive::ReflectThroughEngine;
pub use write::{Format, to_json, to_ron, write};
