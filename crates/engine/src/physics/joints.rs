//! Keeps a joint in physics for each entity with a `Joint` whose two sides are there.

use windback_physics::{Body, Collider, Joint, JointDescriptor, JointId};

use super::{JOINT_BROKEN, Link, Physics, Problems};
use crate::announce::announce;
use crate::ecs::{Added, Changed, Entity, Or, With, World};
use crate::reflect::Reflect;
use crate::scene::{self, Inactive, Tree};

/// Says which two entities the [`Joint`] beside it ties together. Without one, a joint ties its
/// body to the world.
///
/// A joint's anchors are in those entities' own spaces, so their scales apply. It holds while both
/// are active. A body has several joints by having child nodes with one each.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Joins {
    /// What it holds. With none, this node or the nearest above it that has a `Body`.
    pub body: Option<Entity>,
    /// What it holds that to: anything with a `Body` or a `Collider`. With none, the world.
    pub other: Option<Entity>,
}

impl Joins {
    /// Ties the joint's own body to `other`.
    pub fn to(other: Entity) -> Self {
        Self { body: None, other: Some(other) }
    }

    /// Ties `body` to `other`, wherever in the tree the joint is.
    pub fn between(body: Entity, other: Entity) -> Self {
        Self { body: Some(body), other: Some(other) }
    }
}

impl Physics {
    /// The joint of an entity with a [`Joint`], while it holds.
    pub fn joint_of(&self, entity: Entity) -> Option<JointId> {
        self.joints.get(&entity).copied().filter(|&id| self.world.contains_joint(id))
    }

    pub(super) fn push_joints(&mut self, world: &World, problems: &mut Problems) {
        type Retied = Or<(Changed<Joint>, Changed<Joins>, Added<Inactive>)>;
        let since = self.synced;
        let lost = world.removed_since::<Joint>(since).chain(world.removed_since::<Joins>(since));
        let changed = world.read_filtered::<Entity, (Retied, With<Joint>)>().since(since);
        for entity in lost.chain(world.removed_since::<Inactive>(since)).chain(changed.iter()) {
            problems.note(world, entity, self.retie(world, entity));
        }
        if std::mem::take(&mut self.gained_body) {
            for entity in world.read_filtered::<Entity, With<Joint>>().iter() {
                if self.joint_of(entity).is_none() {
                    problems.note(world, entity, self.retie(world, entity));
                }
            }
        }
    }

    /// A joint that keeps its two sides keeps its rest pose and its forces.
    fn retie(&mut self, world: &World, entity: Entity) -> scene::Result {
        let wanted = self.describe(world, entity);
        if let Some(id) = self.joint_of(entity) {
            let now = self.world.joint_state(id)?;
            match &wanted {
                Ok(Some(wanted)) if (wanted.body, wanted.other) == (now.body, now.other) => {
                    return Ok(self.world.set_joint(id, wanted.joint.clone())?);
                }
                _ => self.world.remove_joint(id)?,
            }
        }
        self.joints.remove(&entity);
        if let Some(wanted) = wanted? {
            self.joints.insert(entity, self.world.add_joint(wanted)?);
        }
        Ok(())
    }

    fn describe(&self, world: &World, entity: Entity) -> scene::Result<Option<JointDescriptor>> {
        let Some(joint) = world.get::<Joint>(entity).filter(|_| !world.has::<Inactive>(entity))
        else {
            return Ok(None);
        };
        let joins = world.get::<Joins>(entity).copied().unwrap_or_default();
        let own = || {
            std::iter::once(entity)
                .chain(world.ancestors(entity))
                .find(|&node| world.has::<Body>(node))
        };
        let body = joins.body.or_else(own).ok_or_else(|| {
            scene::Error::msg("a Joint needs a Body on its node or above it, or Joins to name one")
        })?;
        let (Some(body), other) = (
            self.side(world, body)?,
            joins.other.map(|other| self.side(world, other)).transpose()?,
        ) else {
            return Ok(None);
        };
        let mut descriptor = JointDescriptor::to_world(body.id, joint.clone());
        descriptor.user_data = entity.to_bits();
        descriptor.joint.anchor *= body.scale;
        match other {
            Some(Some(other)) => {
                descriptor.other = Some(other.id);
                descriptor.joint.other_anchor =
                    joint.other_anchor.map(|anchor| anchor * other.scale);
            }
            Some(None) => return Ok(None),
            None => {}
        }
        Ok(Some(descriptor))
    }

    /// `None` while the entity is inactive, or once it is gone.
    fn side(&self, world: &World, entity: Entity) -> scene::Result<Option<Link>> {
        if world.contains(entity) && !world.has::<Body>(entity) && !world.has::<Collider>(entity) {
            let path = world.path_of(entity);
            return Err(scene::Error::msg(format_args!(
                "it joins {path}, which has no Body or Collider"
            )));
        }
        if let Some(part) = self.parts.get(&entity) {
            let (part, body) = (world.path_of(entity), world.path_of(part.body));
            return Err(scene::Error::msg(format_args!(
                "it joins {part}, which is only a part of {body}; join that instead"
            )));
        }
        Ok(self.bodies.get(&entity).copied())
    }

    pub(super) fn announce_breaks(&mut self, world: &mut World) {
        for &broken in self.world.broken_joints() {
            // A joint that the game added to the physics world itself has no entity.
            let entity = Entity::from_bits(broken.user_data);
            if let Some(entity) =
                entity.filter(|entity| self.joints.get(entity) == Some(&broken.id))
            {
                self.joints.remove(&entity);
                world.remove::<Joint>(entity);
                announce(world, entity, JOINT_BROKEN, broken);
            }
        }
    }
}
