//! Colliders below a body, which together are its compound shape.

use windback_physics::{Body, BodyKind, Character, Collider, Part as Piece, Shape as Solid};

use super::placement::{check_ancestors, placement_within};
use super::solids::{Hull, refusal};
use super::{Physics, Problems};
use crate::content::Shape;
use crate::ecs::{Entity, World};
use crate::math::{Transform, Vec3};
use crate::scene::{Inactive, Tree};

/// A collider that is part of an ancestor's body.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Part {
    pub(super) body: Entity,
    /// From the body's position and rotation, with every scale.
    place: Transform,
}

impl Part {
    /// What an entity is part of, as its components stand.
    pub(super) fn of(world: &World, entity: Entity) -> Option<Self> {
        let is_solid = world.get::<Collider>(entity).is_some_and(|collider| !collider.sensor);
        if !is_solid || world.has::<Body>(entity) || world.has::<Inactive>(entity) {
            return None;
        }
        let body = carrier(world, entity)?;
        let is_hollow = match world.get::<Shape>(entity) {
            Some(Shape::Mesh { .. }) => !world.has::<Hull>(entity),
            shape => matches!(shape, Some(Shape::Plane { .. })),
        };
        // A compound is made of volumes, and the hull of a kinematic deck would fill it in.
        let stays_apart = (is_hollow && !is_dynamic(world, body))
            || world.get::<Collider>(body).is_some_and(|collider| collider.sensor);
        (!stays_apart).then(|| Self { body, place: placement_within(world, entity, body) })
    }
}

/// The nearest node above with a body.
pub(super) fn carrier(world: &World, entity: Entity) -> Option<Entity> {
    world.ancestors(entity).find(|&above| world.has::<Body>(above))
}

fn is_dynamic(world: &World, entity: Entity) -> bool {
    world.get::<Body>(entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
}

impl Physics {
    /// The shape of an entity's own collider and its parts together, and what that is made of. A
    /// piece that cannot collide is reported and left out.
    pub(super) fn assemble(
        &mut self,
        world: &World,
        entity: Entity,
        scale: Vec3,
        problems: &mut Problems,
    ) -> (Option<Solid>, Collider) {
        let mut parts = Vec::new();
        if world.has::<Body>(entity) && !world.children(entity).is_empty() {
            let all = world.descendants(Some(entity));
            parts.extend(all.filter_map(|below| Some((below, Part::of(world, below)?))));
            parts.retain(|(_, part)| part.body == entity);
            self.parts.extend(parts.iter().copied());
        }
        if world.has::<Character>(entity) {
            let cause = "a Character has no parts; make this a sensor, or give it a kinematic Body \
                         and layers that the character does not meet";
            parts.drain(..).for_each(|(node, _)| problems.note(world, node, Err(cause)));
        }
        let own =
            world.has::<Collider>(entity).then(|| (entity, Transform::IDENTITY.with_scale(scale)));
        let needs_volume = is_dynamic(world, entity) || !parts.is_empty();
        let (mut pieces, mut first) = (Vec::new(), None);
        for (node, place) in own.into_iter().chain(parts.iter().map(|&(node, it)| (node, it.place)))
        {
            let collider = world.get::<Collider>(node).copied().unwrap_or_default();
            let first = *first.get_or_insert(collider);
            if (collider.layers, collider.mask) != (first.layers, first.mask) {
                let cause = "its layers and mask are not those of its body's first Collider";
                problems.note(world, node, Err(cause));
            }
            problems.note(world, node, check_ancestors(world, node));
            let solid = self.solids.of(world, node, place.scale, needs_volume);
            let solid = solid.map(|solid| pieces.push((solid, place, collider)));
            problems.note(world, node, solid);
        }
        let mut first = first.unwrap_or_default();
        first.density = pieces.iter().map(|(.., own)| own.density).fold(first.density, f32::max);
        let solid = if parts.is_empty() || pieces.is_empty() {
            pieces.pop().map(|(solid, ..)| solid)
        } else {
            let whole = Solid::compound(pieces.into_iter().map(|it| piece(it, &first)));
            whole.map_err(|error| problems.note(world, entity, Err(refusal(error)))).ok()
        };
        (solid, first)
    }
}

/// A solid within a compound that is otherwise made of `whole`.
fn piece((solid, place, own): (Solid, Transform, Collider), whole: &Collider) -> Piece {
    let mut piece =
        Piece::new(solid).with_position(place.translation).with_rotation(place.rotation);
    if own.density != whole.density {
        piece.relative_density = (own.density / whole.density).max(1e-6);
    }
    piece.friction = (own.friction != whole.friction).then_some(own.friction);
    piece.restitution = (own.restitution != whole.restitution).then_some(own.restitution);
    piece
}
