//! Keeps each entity's place in the world, and the one before it.

use windback_ecs::{ChangeTick, Changed, Entity, With, Without, World};
use windback_math::{Affine3A, Transform, Vec3};

use crate::state::state;
use crate::{Anchor, Node};

/// Where an entity was in the world when transforms were last propagated. Every entity with a
/// `Transform` is given one.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorldTransform {
    current: Affine3A,
    /// Where it was before `step`, if it slid from there.
    previous: Affine3A,
    /// The last step in which it changed.
    step: u64,
    motion: Motion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Motion {
    #[default]
    Unplaced,
    Appeared,
    Slid,
}

impl WorldTransform {
    /// The mapping from the entity's space to the world's.
    #[inline]
    pub fn affine(&self) -> &Affine3A {
        &self.current
    }

    /// The entity's position.
    #[inline]
    pub fn translation(&self) -> Vec3 {
        self.current.translation.into()
    }

    /// Whether it came here by being spawned or [teleported](crate::Transforms::teleport), not by moving.
    #[inline]
    pub fn has_jumped(&self) -> bool {
        self.motion != Motion::Slid
    }

    #[inline]
    fn set(&mut self, place: Affine3A, step: u64) {
        if self.motion == Motion::Unplaced {
            self.motion = Motion::Appeared;
        } else if self.step != step {
            (self.previous, self.motion) = (self.current, Motion::Slid);
        }
        (self.current, self.step) = (place, step);
    }

    pub(super) fn forget_past(&mut self) {
        self.motion = Motion::Unplaced;
    }

    #[inline]
    pub(crate) fn moved_in(&self, step: u64) -> bool {
        self.step == step && self.motion == Motion::Slid
    }

    pub(crate) fn blended(&self, step: u64, blend: f32) -> Affine3A {
        // Below this turn (about 0.05 rad), blending the matrices shrinks by under 0.04%.
        const SMALL_TURN: f32 = 0.0025;
        if !self.moved_in(step) || blend >= 1.0 {
            return self.current;
        }
        let (from, to) = (&self.previous, &self.current);
        let near = |axis| {
            let (from, to) = (from.matrix3.col(axis), to.matrix3.col(axis));
            from.distance_squared(to) <= SMALL_TURN * to.length_squared()
        };
        if (0..3).all(near) {
            let matrix3 = from.matrix3 + (to.matrix3 - from.matrix3) * blend;
            Affine3A { matrix3, translation: from.translation.lerp(to.translation, blend) }
        } else {
            Transform::from_affine(from).lerp(&Transform::from_affine(to), blend).to_affine()
        }
    }
}

pub(super) fn propagate(world: &mut World) {
    let &mut crate::state::State { propagated: since, step, .. } = state(world);
    let lacking: Vec<_> = world
        .read_filtered::<Entity, (With<Transform>, Without<WorldTransform>)>()
        .iter()
        .collect();
    for entity in lacking {
        _ = world.insert(entity, WorldTransform::default());
        world.get_mut::<Transform>(entity);
    }
    let anchored: Vec<_> = world.read_filtered::<Entity, With<Anchor>>().iter().collect();
    for root in anchored {
        Anchor::follow(world, root);
        world.get_mut::<Transform>(root);
    }

    // Most things that move have no relatives, and are done in this one pass over their columns.
    let mut related = Vec::new();
    world
        .query_filtered::<(Entity, &Transform, &mut WorldTransform, Option<&Node>, Option<&Anchor>), Changed<Transform>>()
        .since(since)
        .for_each(|(entity, local, place, node, anchor)| {
            if anchor.is_some() || node.is_some_and(|node| node.parent.is_some() || !node.children.is_empty()) {
                related.push(entity);
            } else {
                place.set(local.to_affine(), step);
            }
        });
    if !related.is_empty() {
        propagate_families(world, &related, since, step);
    }
    state(world).propagated = world.advance_tick();
}

/// Recomputes everything at or below the `moved` nodes, each once.
fn propagate_families(world: &mut World, moved: &[Entity], since: ChangeTick, step: u64) {
    let nodes = world.read::<(&Node, Option<&Transform>)>();
    let changed = world.read_filtered::<Entity, Changed<Transform>>().since(since);
    let parent_of = |node: Entity| nodes.get(node).and_then(|(node, _)| node.parent);
    let (mut places, mut ahead) = (Vec::with_capacity(moved.len()), Vec::new());
    for &top in moved {
        if std::iter::successors(parent_of(top), |&node| parent_of(node))
            .any(|above| changed.contains(above))
        {
            continue;
        }
        let space = match parent_of(top) {
            Some(parent) => world.get::<WorldTransform>(parent).map(|parent| parent.current),
            None => world.get::<Anchor>(top).map(|anchor| anchor.place(world)),
        };
        ahead.push((top, space.unwrap_or_default()));
        while let Some((entity, space)) = ahead.pop() {
            let (children, local) = match nodes.get(entity) {
                Some((node, local)) => (node.children(), local),
                None => (&[][..], world.get(entity)),
            };
            let place = local.map_or(space, |local| space * local.to_affine());
            places.push((entity, place));
            ahead.extend(children.iter().map(|&child| (child, place)));
        }
    }
    let mut cached = world.query::<&mut WorldTransform>();
    for (entity, place) in places {
        cached.get_mut(entity).into_iter().for_each(|cached| cached.set(place, step));
    }
}
