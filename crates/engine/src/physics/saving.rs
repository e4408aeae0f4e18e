//! What a saved game holds of physics beside the components, from which the bodies are made anew.

use std::collections::BTreeSet;

use windback_physics::{Body, Character};

use super::parts::carrier;
use super::{COLLISION_ENDED, Contact, Physics, Problems, SENSOR_LEFT};
use crate::announce::announce;
use crate::ecs::{Entity, World};
use crate::math::{Quat, Vec3};
use crate::reflect::Reflect;
use crate::runtime::Time;
use crate::scene::{self, WorldTransform};

#[derive(Reflect, Default)]
pub(super) struct SavedPhysics {
    /// Each joint's other anchor and rest rotation, which come from the poses in which it was made.
    joints: Vec<(Entity, Vec3, Quat)>,
    touching: Vec<(Entity, Entity)>,
    /// Each sensor, with a body that is in it.
    inside: Vec<(Entity, Entity)>,
    /// The characters that stand on something.
    grounded: Vec<Entity>,
}

/// The meetings that were announced before a save. The new bodies meet again, which is no news.
#[derive(Clone, Default)]
pub(super) struct Recalled {
    /// The lower entity comes first.
    touching: BTreeSet<(Entity, Entity)>,
    inside: BTreeSet<(Entity, Entity)>,
}

impl Recalled {
    pub(super) fn still_touches(&mut self, first: Entity, second: Entity) -> bool {
        self.touching.remove(&(first.min(second), first.max(second)))
    }

    pub(super) fn is_still_in(&mut self, sensor: Entity, visitor: Entity) -> bool {
        self.inside.remove(&(sensor, visitor))
    }

    /// Those that the step did not find again have parted in it.
    pub(super) fn announce_ends(self, world: &mut World) {
        for (first, second) in self.touching {
            let [a, b] = [first, second].map(|it| world.get(it).map(WorldTransform::translation));
            let [a, b] = [a.or(b), b.or(a)].map(Option::unwrap_or_default);
            let (point, normal) = (a.midpoint(b), (a - b).normalize_or(Vec3::Y));
            announce(world, first, COLLISION_ENDED, Contact::new(second, point, normal, 0.0));
            announce(world, second, COLLISION_ENDED, Contact::new(first, point, -normal, 0.0));
        }
        for (sensor, visitor) in self.inside {
            if carrier(world, sensor) != Some(visitor) {
                announce(world, sensor, SENSOR_LEFT, visitor);
                announce(world, visitor, SENSOR_LEFT, sensor);
            }
        }
    }
}

pub(super) fn save(world: &World) -> SavedPhysics {
    let Some(physics) = world.singleton::<Physics>() else { return SavedPhysics::default() };
    let joints = physics.joints.iter().filter_map(|(&entity, &id)| {
        let joint = physics.world.joint_in_full(id).ok()?;
        Some((entity, joint.other_anchor?, joint.rest_rotation?))
    });
    let touching = physics
        .world
        .touching()
        .filter_map(|[first, second]| physics.entity_of(first).zip(physics.entity_of(second)));
    let inside = physics.bodies.iter().flat_map(|(&sensor, link)| {
        let visitors = physics.world.in_sensor(link.id).into_iter().flatten();
        visitors.filter_map(move |visitor| Some((sensor, physics.entity_of(visitor)?)))
    });
    let saved = SavedPhysics {
        joints: joints.collect(),
        touching: touching.chain(physics.recalled.touching.iter().copied()).collect(),
        inside: inside.chain(physics.recalled.inside.iter().copied()).collect(),
        grounded: physics.moves.keys().copied().filter(|&it| physics.is_grounded(it)).collect(),
    };
    if physics.world.len() > physics.bodies.len()
        || physics.world.joints().count() > saved.joints.len()
    {
        tracing::warn!(
            "a save leaves out the bodies and joints that were added to the PhysicsWorld itself"
        );
    }
    saved
}

pub(super) fn load(world: &mut World, saved: SavedPhysics) -> scene::Result {
    let started = super::start(world);
    let restored = world.with_singleton(|world, physics: &mut Physics| {
        let mut problems = Problems::default();
        for (entity, other_anchor, rest_rotation) in saved.joints {
            problems.note(world, entity, physics.rest_joint(entity, other_anchor, rest_rotation));
        }
        // A move from rest finds the ground that the next tick will ask about.
        let dt = world.singleton::<Time>().map_or(0.0, |time| time.dt);
        for entity in saved.grounded {
            let Some((character, &body)) =
                world.get::<Character>(entity).zip(world.get::<Body>(entity))
            else {
                continue;
            };
            let mut still = body;
            still.velocity = Vec3::ZERO;
            problems.note(world, entity, physics.move_character(entity, character, &still, dt));
        }
        physics.recalled = Recalled {
            touching: saved.touching.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect(),
            inside: saved.inside.into_iter().collect(),
        };
        problems.into_result()
    });
    started.and(restored.unwrap_or(Ok(())))
}

impl Physics {
    /// What the joint's component states is left as it is.
    fn rest_joint(&mut self, entity: Entity, other_anchor: Vec3, rotation: Quat) -> scene::Result {
        let Some(id) = self.joint_of(entity) else { return Ok(()) };
        let given = self.world.joint(id)?.clone();
        let mut full = given.clone();
        full.other_anchor.get_or_insert(other_anchor);
        full.rest_rotation.get_or_insert(rotation);
        self.world.set_joint(id, full)?;
        Ok(self.world.set_joint(id, given)?)
    }
}
