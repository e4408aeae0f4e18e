//! A file's nodes with every instance expanded, ready to be spawned.

use std::num::NonZeroU32;
use std::sync::Arc;

use windback_ecs::Entity;
use windback_reflect::{Reflect, relink};

use crate::Types;

/// Nodes refer to each other by their place in `nodes`.
pub(crate) struct Blueprint {
    pub(crate) types: Arc<Types>,
    pub(crate) nodes: Vec<NodeEntry>,
    pub(crate) connections: Vec<ConnectionEntry>,
}

#[derive(Clone)]
pub(crate) struct NodeEntry {
    /// Within an instance, with the instance's id in front: `lamp/bulb`.
    pub(crate) id: Arc<str>,
    pub(crate) name: Arc<str>,
    pub(crate) parent: Option<usize>,
    pub(crate) active: bool,
    pub(crate) presentation: bool,
    /// In the order of registration, so that the order of a file's lines does not change the game.
    pub(crate) parts: Vec<Part>,
}

impl NodeEntry {
    pub(crate) fn bare(id: Arc<str>, name: Arc<str>) -> Self {
        Self { id, name, parent: None, active: true, presentation: false, parts: Vec::new() }
    }
}

/// A component, an aspect or a singleton.
#[derive(Clone)]
pub(crate) struct Part {
    /// An index among the registered types.
    pub(crate) registered: usize,
    /// Shared by the instances that leave it as it is.
    pub(crate) value: Arc<dyn Reflect>,
    /// Whether it refers to nodes, for which it holds [stand-ins](stand_in) until they are spawned.
    pub(crate) has_links: bool,
}

impl Part {
    /// The same, with what `replace` gives for the place of each node that it refers to.
    pub(crate) fn relinked(&self, types: &Types, replace: &dyn Fn(usize) -> Entity) -> Self {
        if !self.has_links {
            return self.clone();
        }
        let mut value = (types.registered[self.registered].clone)(&*self.value);
        relink(&mut *value, &mut |node| stood_for(node).map_or(node, replace));
        Self { value: value.into(), ..*self }
    }
}

#[derive(Clone)]
pub(crate) struct ConnectionEntry {
    pub(crate) from: usize,
    pub(crate) signal: Arc<str>,
    pub(crate) to: usize,
    pub(crate) handler: Arc<str>,
    /// The registered type that has the handler.
    pub(crate) aspect: usize,
}

/// What a value holds for the node at a place, until that is spawned. No entity is like it.
pub(super) fn stand_in(place: usize) -> Entity {
    Entity::new(place as u32, NonZeroU32::MAX)
}

fn stood_for(entity: Entity) -> Option<usize> {
    (entity != Entity::NONE && entity.generation() == NonZeroU32::MAX)
        .then_some(entity.index() as usize)
}
