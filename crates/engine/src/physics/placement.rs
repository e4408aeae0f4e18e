//! A node's place in the world as a rigid pose and a scale, and the trees for which there is none.

use windback_physics::{Body, BodyKind};

use crate::ecs::{Entity, World};
use crate::math::{Transform, Vec3};
use crate::scene::{Transforms, Tree};

fn local(world: &World, entity: Entity) -> Transform {
    world.get(entity).copied().unwrap_or_default()
}

fn is_under_uneven_scale(world: &World, entity: Entity) -> bool {
    world
        .ancestors(entity)
        .map(|above| local(world, above).scale)
        .any(|scale| scale != Vec3::splat(scale.x))
}

pub(super) fn placement(world: &World, entity: Entity) -> Transform {
    if is_under_uneven_scale(world, entity) {
        return Transform::from_affine(&world.world_transform(entity).unwrap_or_default());
    }
    // Unlike taking a matrix apart, this keeps an even scale exactly even.
    world.ancestors(entity).fold(local(world, entity), |below, above| local(world, above) * below)
}

/// Where a part is from the position and rotation of the body above it. Moving the body does not
/// change a bit of it.
pub(super) fn placement_within(world: &World, part: Entity, body: Entity) -> Transform {
    let between = world.ancestors(part).take_while(|&above| above != body);
    let spaces = between
        .map(|above| local(world, above))
        .chain([Transform::IDENTITY.with_scale(placement(world, body).scale)]);
    spaces.fold(local(world, part), |below, above| {
        if above.scale == Vec3::splat(above.scale.x) {
            above * below
        } else {
            Transform::from_affine(&(above.to_affine() * below.to_affine()))
        }
    })
}

/// Why an entity would not move or collide as it is drawn.
pub(super) fn check_ancestors(world: &World, entity: Entity) -> Result<(), &'static str> {
    let is_dynamic = world.get::<Body>(entity).is_some_and(|body| body.kind == BodyKind::Dynamic);
    let is_sheared = || {
        let drawn = world.world_transform(entity).unwrap_or_default();
        let place = Transform::from_affine(&drawn);
        !place
            .to_affine()
            .matrix3
            .abs_diff_eq(drawn.matrix3, 1e-3 * place.scale.abs().max_element())
    };
    if is_under_uneven_scale(world, entity) && (is_dynamic || is_sheared()) {
        return Err(
            "an ancestor's uneven scale shears it as it turns, which a rigid body cannot follow",
        );
    }
    Ok(())
}
