//! Names, parents and children.

pub(crate) mod edit;
mod node;
mod propagate;
mod transforms;
mod world_transform;

pub use node::{Inactive, Node};
pub use transforms::Transforms;
use windback_ecs::{Bundle, Component, Entity, World};
use windback_ids::Ref;
use windback_math::Transform;
use windback_reflect::unknown_name;
pub use world_transform::WorldTransform;

use crate::simulation::unwritable;
use crate::state::{State, state};
use crate::{Prefab, SceneError, sealed};

/// The node tree of a [`World`].
///
/// Every node has a [`Node`], a `Transform` and a [`WorldTransform`]. A query that is given an
/// entity outside the tree treats it as a root with no children.
pub trait Tree: sealed::World {
    /// Makes a root node with a tuple of components.
    fn spawn_node(&mut self, name: &str, components: impl Bundle) -> Result<Entity, SceneError>;

    /// Makes a node after the other children of `parent`.
    fn spawn_child(
        &mut self,
        parent: Entity,
        name: &str,
        components: impl Bundle,
    ) -> Result<Entity, SceneError>;

    /// Copies a node and all below it, with their registered components and aspects, to the end of
    /// the children of `parent`. The copy is switched on, so an inactive node serves as a template.
    ///
    /// The copy gets the original's connections too, and what led within the original leads within the copy.
    /// An aspect cannot be copied while it runs, so a node that spawns its own kind copies a template.
    fn duplicate(&mut self, node: Entity, parent: Option<Entity>) -> Result<Entity, SceneError>;

    /// Makes an instance of a prefab after the other children of `parent`, and attaches its aspects.
    /// `place` is where the prefab's origin goes, in the parent's space. Returns its root, which has
    /// an [`Instance`](crate::Instance).
    fn spawn_prefab(
        &mut self,
        prefab: &Ref<Prefab>,
        parent: Option<Entity>,
        place: Transform,
    ) -> Result<Entity, SceneError>;

    /// Destroys an entity and all below it at the end of the stage.
    fn destroy(&mut self, entity: Entity) -> Result<(), SceneError>;

    /// Moves a node to the end of the children of `parent`, or of the roots. It keeps its local
    /// transform; [`Transforms::set_parent_in_place`] keeps its place in the world.
    fn set_parent(&mut self, node: Entity, parent: Option<Entity>) -> Result<(), SceneError>;

    /// Moves a node to a place among its siblings, or to the last if there are not so many.
    fn set_sibling_index(&mut self, node: Entity, index: usize) -> Result<(), SceneError>;

    /// Changes a node's name, but not its id.
    fn rename(&mut self, node: Entity, name: &str) -> Result<(), SceneError>;

    /// Switches a node on or off. [`Inactive`] follows at once, and hooks at the end of the stage.
    fn set_active(&mut self, node: Entity, active: bool) -> Result<(), SceneError>;

    /// The node above a node.
    fn parent(&self, node: Entity) -> Option<Entity>;

    /// The nodes directly below a node, in order.
    fn children(&self, node: Entity) -> &[Entity];

    /// The nodes with no parent, in order.
    fn roots(&self) -> Vec<Entity>;

    /// A node's parent, then that one's, up to a root.
    fn ancestors(&self, node: Entity) -> impl Iterator<Item = Entity>;

    /// Everything below a node, or with `None` every node; each comes just before its own children.
    fn descendants(&self, node: Option<Entity>) -> impl Iterator<Item = Entity>;

    /// The names from a root down to a node, as in `/ship/gun`. For any other entity, its id.
    fn path_of(&self, node: Entity) -> String;

    /// Follows a path such as `gun/muzzle` or `../hull`. One that starts with `/`, or from `None`,
    /// starts above the roots. Of siblings with one name, the first is taken.
    fn find_path(&self, from: Option<Entity>, path: &str) -> Result<Entity, SceneError>;

    /// The node that a scene file gave this id; of several, the one loaded last.
    fn find_id(&self, id: &str) -> Option<Entity>;

    /// The [`descendants`](Self::descendants) that have a name.
    fn find_named(&self, below: Option<Entity>, name: &str) -> impl Iterator<Item = Entity>;

    /// The [`descendants`](Self::descendants) that have a component.
    fn find_with<T: Component>(&self, below: Option<Entity>) -> impl Iterator<Item = (Entity, &T)>;
}

impl Tree for World {
    fn spawn_node(&mut self, name: &str, components: impl Bundle) -> Result<Entity, SceneError> {
        edit::spawn_with(self, None, name, components)
    }

    fn spawn_child(
        &mut self,
        parent: Entity,
        name: &str,
        components: impl Bundle,
    ) -> Result<Entity, SceneError> {
        edit::spawn_with(self, Some(parent), name, components)
    }

    fn duplicate(&mut self, node: Entity, parent: Option<Entity>) -> Result<Entity, SceneError> {
        edit::duplicate(self, node, parent)
    }

    fn spawn_prefab(
        &mut self,
        prefab: &Ref<Prefab>,
        parent: Option<Entity>,
        place: Transform,
    ) -> Result<Entity, SceneError> {
        crate::prefab::spawn(self, prefab, parent, place)
    }

    fn destroy(&mut self, entity: Entity) -> Result<(), SceneError> {
        if !self.contains(entity) {
            return Err(unwritable(self, entity, "the node"));
        }
        state(self).doomed.push(entity);
        Ok(())
    }

    fn set_parent(&mut self, node: Entity, parent: Option<Entity>) -> Result<(), SceneError> {
        Node::of(self, node)?;
        if let Some(parent) = parent {
            Node::of(self, parent)?;
            if parent == node || self.ancestors(parent).any(|above| above == node) {
                return Err(SceneError::Cycle {
                    node: self.path_of(node),
                    parent: self.path_of(parent),
                });
            }
        }
        edit::unlink(self, node);
        edit::link(self, node, parent);
        edit::refresh_activity(self, node);
        Ok(())
    }

    fn set_sibling_index(&mut self, node: Entity, index: usize) -> Result<(), SceneError> {
        let place = |siblings: &mut [Entity]| {
            let Some(from) = siblings.iter().position(|&sibling| sibling == node) else { return };
            match index.min(siblings.len() - 1) {
                to if to < from => siblings[to..=from].rotate_right(1),
                to => siblings[from..=to].rotate_left(1),
            }
        };
        match Node::of(self, node)?.parent {
            Some(parent) => place(&mut Node::of_mut(self, parent)?.children),
            None => {
                let mut roots = self.roots();
                place(&mut roots);
                roots.into_iter().for_each(|root| edit::link(self, root, None));
            }
        }
        Ok(())
    }

    fn rename(&mut self, node: Entity, name: &str) -> Result<(), SceneError> {
        Node::check_name(name)?;
        Node::of_mut(self, node)?.name = name.into();
        Ok(())
    }

    fn set_active(&mut self, node: Entity, active: bool) -> Result<(), SceneError> {
        Node::of_mut(self, node)?.enabled = active;
        edit::refresh_activity(self, node);
        Ok(())
    }

    #[inline]
    fn parent(&self, node: Entity) -> Option<Entity> {
        self.get::<Node>(node)?.parent
    }

    #[inline]
    fn children(&self, node: Entity) -> &[Entity] {
        self.get(node).map_or(&[], Node::children)
    }

    fn roots(&self) -> Vec<Entity> {
        let nodes = self.read::<(Entity, &Node)>().iter();
        let mut roots: Vec<_> = nodes
            .filter(|(_, node)| node.parent.is_none())
            .map(|(root, node)| (node.rank, root))
            .collect();
        roots.sort_unstable();
        roots.into_iter().map(|(_, root)| root).collect()
    }

    fn ancestors(&self, node: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    fn descendants(&self, node: Option<Entity>) -> impl Iterator<Item = Entity> {
        let mut ahead = below(self, node);
        ahead.reverse();
        let walk = std::iter::from_fn(move || {
            let node = ahead.pop()?;
            ahead.extend(self.children(node).iter().rev());
            Some(node)
        });
        walk.filter(|&node| self.contains(node))
    }

    fn path_of(&self, node: Entity) -> String {
        let line = std::iter::once(node).chain(self.ancestors(node));
        let names: Vec<_> = line.map_while(|node| self.get(node)).map(Node::name).collect();
        if names.is_empty() {
            format!("entity {node}")
        } else {
            names.iter().rev().flat_map(|name| ["/", name]).collect()
        }
    }

    fn find_path(&self, from: Option<Entity>, path: &str) -> Result<Entity, SceneError> {
        let fail = |cause: String| {
            SceneError::NoSuchPath(format!("the path {path:?} leads nowhere: {cause}"))
        };
        let name = |node: Entity| self.get(node).map(Node::name);
        let mut at = from.filter(|_| !path.starts_with('/'));
        for step in path.split('/').filter(|step| !matches!(*step, "" | ".")) {
            at = if step == ".." {
                self.parent(at.ok_or_else(|| fail("nothing is above the roots".into()))?)
            } else {
                let choices = below(self, at);
                let found = choices.iter().copied().find(|&choice| name(choice) == Some(step));
                Some(found.ok_or_else(|| {
                    let what =
                        at.map_or("a root".into(), |at| format!("a child of {}", self.path_of(at)));
                    fail(unknown_name(step, &what, choices.into_iter().filter_map(name)))
                })?)
            };
        }
        at.ok_or_else(|| fail("it ends above the roots".into()))
    }

    fn find_id(&self, id: &str) -> Option<Entity> {
        self.singleton::<State>()?.ids.get(id).copied().filter(|&node| self.contains(node))
    }

    fn find_named(&self, below: Option<Entity>, name: &str) -> impl Iterator<Item = Entity> {
        self.descendants(below).filter(move |&node| self.get(node).map(Node::name) == Some(name))
    }

    fn find_with<T: Component>(&self, below: Option<Entity>) -> impl Iterator<Item = (Entity, &T)> {
        self.descendants(below).filter_map(|node| Some((node, self.get(node)?)))
    }
}

fn below(world: &World, node: Option<Entity>) -> Vec<Entity> {
    node.map_or_else(|| world.roots(), |node| world.children(node).to_vec())
}
