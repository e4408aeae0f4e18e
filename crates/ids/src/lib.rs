#![doc = include_str!("../README.md")]

mod entity;
mod reference;

pub use entity::Entity;
pub use reference::{Ref, WeakRef};
