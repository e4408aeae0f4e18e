use std::any::{Any, type_name};

use windback_ecs::{Entity, World};
use windback_reflect::{Reflect, TypeInfo};

use crate::Requirement;
use crate::aspect::Hooks;
use crate::save::Access;

/// The namespace of every engine crate.
pub(crate) const ENGINE: &str = "windback";

/// What a registered type is for. Each role has its own names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Data on an entity.
    Component,
    /// A script on a node.
    Aspect,
    /// Data that a world has one of.
    Singleton,
    /// The description of a resource.
    Resource,
}

impl Role {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Component => "a component",
            Self::Aspect => "an aspect",
            Self::Singleton => "a singleton",
            Self::Resource => "a kind of resource",
        }
    }
}

type Visit<'a> = &'a mut dyn FnMut(Entity, &dyn Reflect);

/// One type in one role.
// A singleton's functions ignore the entity.
pub struct Registered {
    pub(crate) role: Role,
    pub(crate) info: &'static TypeInfo,
    pub(crate) rust_name: &'static str,
    pub(crate) clone: fn(&dyn Reflect) -> Box<dyn Reflect>,
    pub(super) reflect: fn(&dyn Any) -> Option<&dyn Reflect>,
    pub(crate) get: fn(&World, Entity) -> Option<&dyn Reflect>,
    pub(crate) insert: fn(&mut World, Entity, &dyn Reflect),
    pub(crate) hooks: Option<Hooks>,
    pub(crate) requires: Vec<Requirement>,
    pub(crate) access: Access,
    pub(crate) each: fn(&World, Visit<'_>),
}

impl Registered {
    pub(super) fn new<T: Reflect + Clone>(role: Role) -> Self {
        Self {
            role,
            info: T::type_info(),
            rust_name: type_name::<T>(),
            clone: |value| Box::new(cloned::<T>(value)),
            reflect: |value| Some(value.downcast_ref::<T>()?),
            get: |_, _| None,
            insert: |_, _, _| {},
            hooks: None,
            requires: Vec::new(),
            access: Access::of::<T>(),
            each: |_, _| {},
        }
    }

    pub(crate) fn namespace(&self) -> &'static str {
        namespace_of(self.rust_name)
    }

    /// What it is for.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Its name and fields.
    pub fn info(&self) -> &'static TypeInfo {
        self.info
    }

    /// The names of the signals that an aspect declares.
    pub fn signals(&self) -> impl Iterator<Item = &'static str> {
        self.hooks.iter().flat_map(|hooks| &hooks.signals).map(|signal| signal.name)
    }

    /// The names of the handlers that an aspect declares.
    pub fn handlers(&self) -> impl Iterator<Item = &'static str> {
        self.hooks.iter().flat_map(|hooks| &hooks.handlers).map(|handler| handler.name)
    }

    /// The name that no type of another crate can hide, as in `windback.Camera`.
    pub fn qualified_name(&self) -> String {
        format!("{}.{}", self.namespace(), self.info.name)
    }
}

pub(super) fn namespace_of(rust_name: &'static str) -> &'static str {
    let krate = rust_name.split(':').next().unwrap_or_default();
    if krate == ENGINE || krate.starts_with("windback_") { ENGINE } else { krate }
}

pub(super) fn cloned<T: Reflect + Clone>(value: &dyn Reflect) -> T {
    value.downcast_ref::<T>().expect("a value goes only to the functions of its own type").clone()
}
