use std::sync::Arc;

use smallvec::SmallVec;
use windback_ecs::{Entity, World};

use crate::SceneError;
use crate::simulation::unwritable;

/// An entity's place in the tree. Only the methods of [`Tree`](crate::Tree) change it.
#[derive(Clone, Debug)]
pub struct Node {
    pub(crate) id: Option<Arc<str>>,
    pub(crate) name: Arc<str>,
    pub(crate) parent: Option<Entity>,
    /// Most lists are short, and then going down the tree waits for no further memory.
    pub(crate) children: SmallVec<[Entity; 3]>,
    /// Orders the roots.
    pub(crate) rank: u64,
    /// Its own switch; an ancestor's may still make it inactive.
    pub(crate) enabled: bool,
}

/// Marks a node that is switched off, or below one that is. It is not drawn or simulated, and its
/// aspects sleep. Systems leave such nodes out with `Without<Inactive>`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Inactive;

impl Node {
    /// The id that a scene file gave it; a node made by code has none.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Its step in a path. Siblings may share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The node above it.
    pub fn parent(&self) -> Option<Entity> {
        self.parent
    }

    /// The nodes directly below it, in order.
    pub fn children(&self) -> &[Entity] {
        &self.children
    }

    /// For a root, a number that is greater for each later root.
    pub fn root_rank(&self) -> Option<u64> {
        self.parent.is_none().then_some(self.rank)
    }

    /// Its own switch. An ancestor's may still make it [`Inactive`].
    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    pub(crate) fn check_name(name: &str) -> Result<(), SceneError> {
        if matches!(name, "" | "." | "..") || name.contains('/') {
            Err(SceneError::BadName(name.to_owned()))
        } else {
            Ok(())
        }
    }

    /// The node of an entity that `world` may change.
    pub(crate) fn of(world: &World, entity: Entity) -> Result<&Self, SceneError> {
        world.get(entity).ok_or_else(|| match unwritable(world, entity, "the node") {
            SceneError::Missing { .. } => SceneError::NotANode(entity),
            other => other,
        })
    }

    pub(crate) fn of_mut(world: &mut World, entity: Entity) -> Result<&mut Self, SceneError> {
        Self::of(world, entity)?;
        world.get_mut(entity).ok_or(SceneError::NotANode(entity))
    }
}
