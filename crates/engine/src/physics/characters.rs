//! Kinematic bodies with a `Character`, which walk where their velocity takes them.

use windback_physics::{Body, BodyKind, Character, Moved};

use super::{Physics, Problems};
use crate::ecs::{Entity, Without, World};
use crate::math::Vec3;
use crate::scene::{self, Inactive};

impl Physics {
    /// How the last move of an entity with a [`Character`] went: its ground, and what it ran into.
    pub fn moved(&self, entity: Entity) -> Option<&Moved> {
        self.moves.get(&entity)
    }

    /// Whether an entity with a [`Character`] stands on something.
    pub fn is_grounded(&self, entity: Entity) -> bool {
        self.moved(entity).is_some_and(|moved| moved.ground.is_some())
    }

    pub(super) fn move_characters(&mut self, world: &mut World, dt: f32, problems: &mut Problems) {
        self.moves.clear();
        let walkers =
            world.read_filtered::<(Entity, &Character, Option<&Body>), Without<Inactive>>();
        for (entity, character, body) in walkers.iter() {
            let moved = match body {
                Some(body) => self.move_character(entity, character, body, dt),
                None => Err(scene::Error::msg(NEEDS)),
            };
            problems.note(world, entity, moved);
        }
        let mut bodies = world.query::<&mut Body>();
        for (&entity, moved) in &self.moves {
            bodies.get_mut(entity).into_iter().for_each(|body| body.velocity = moved.velocity);
        }
    }

    pub(super) fn move_character(
        &mut self,
        entity: Entity,
        character: &Character,
        body: &Body,
        dt: f32,
    ) -> scene::Result {
        let Some(id) = self.body_of(entity).filter(|_| body.kind == BodyKind::Kinematic) else {
            return Ok(());
        };
        let position = self.world.state(id)?.position;
        let gravity = body.gravity.map_or_else(|| self.world.gravity_at(position), Ok)?;
        let velocity = body.velocity + gravity * (body.gravity_scale * dt);
        self.moves.insert(entity, self.world.move_character(id, character, velocity, dt)?);
        Ok(())
    }
}

const NEEDS: &str = "a Character needs a Collider and a kinematic Body beside it";

pub(super) fn is_walking(world: &World, entity: Entity, body: &Body) -> bool {
    body.kind == BodyKind::Kinematic && world.has::<Character>(entity)
}

/// An entity's body as physics is to have it. A character's velocity is for its moves alone.
pub(super) fn body_for_physics(world: &World, entity: Entity, mut body: Body) -> Body {
    if is_walking(world, entity, &body) {
        (body.velocity, body.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
    }
    body
}
