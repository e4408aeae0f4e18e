//! Rigid bodies. An entity with a [`Collider`] and a `Shape` is solid, and one with a [`Body`] moves.
//!
//! A write to its `Transform` or `Body` reaches physics before the next step, and the step's results
//! are written back to both. Writing a kinematic body's `Transform` makes it travel there, pushing
//! what is in its way; its `Body` keeps the velocities that it was given.

mod characters;
mod gravity;
mod joints;
mod parts;
mod placement;
mod push;
mod saving;
mod solids;
mod write_back;

use std::collections::{BTreeMap, BTreeSet};

pub use joints::Joins;
pub use solids::Hull;
pub use windback_physics::*;

use self::solids::Solids;
use crate::content;
use crate::ecs::{ChangeTick, Entity, World};
use crate::math::Transform;
use crate::runtime::{App, Plugin, Report, Time, stage};
use crate::scene::{self, Inactive, Siblings, Simulation, Transforms, Tree};
use crate::signals::Signal;

/// Emitted by both of two entities that begin to touch.
pub const COLLISION_STARTED: Signal<Contact> = Signal::new("collision_started");
/// Emitted by both of two entities that cease to touch, or by the one that is left.
pub const COLLISION_ENDED: Signal<Contact> = Signal::new("collision_ended");
/// Emitted by a sensor and by the body that enters it, each with the other.
pub const SENSOR_ENTERED: Signal<Entity> = Signal::new("sensor_entered");
/// Emitted by a sensor and by the body that leaves it, or by the one of them that remains.
pub const SENSOR_LEFT: Signal<Entity> = Signal::new("sensor_left");
/// Emitted by the entity of a [`Joint`] that breaks, which then has no `Joint`.
pub const JOINT_BROKEN: Signal<JointState> = Signal::new("joint_broken");

/// A collision, as one of its two sides sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The other side. When a collision ends, it may be gone.
    pub other: Entity,
    /// Where they touch, or last touched, in world space.
    pub point: Vec3,
    /// Of length one, from the other side toward this one.
    pub normal: Vec3,
    /// How hard they pushed apart in this step, in newton seconds.
    pub impulse: f32,
}

impl Contact {
    /// For a plugin that stands in for [`PhysicsPlugin`] to emit.
    pub fn new(other: Entity, point: Vec3, normal: Vec3, impulse: f32) -> Self {
        Self { other, point, normal, impulse }
    }
}

/// The simulation's singleton that holds the [`PhysicsWorld`]. A body's user data is its entity's bits.
#[derive(Default)]
pub struct Physics {
    world: PhysicsWorld,
    bodies: BTreeMap<Entity, Link>,
    parts: BTreeMap<Entity, parts::Part>,
    solids: Solids,
    /// The kinematic bodies whose centre of mass is not at their node.
    off_centre: BTreeSet<Entity>,
    /// By the entity of their `Joint`. One goes stale when either of its bodies is removed.
    joints: BTreeMap<Entity, JointId>,
    /// The characters that moved in the last tick.
    moves: BTreeMap<Entity, Moved>,
    /// Whether any node pulled in the last tick.
    has_sources: bool,
    /// Whether a joint that was waiting for one of its sides may now have it.
    gained_body: bool,
    /// Writes after this are the game's, and have not reached physics.
    synced: ChangeTick,
    /// Entities that the last step moved by moving an ancestor.
    carried: Vec<Entity>,
    /// What touched in a save that has been loaded, until the next step.
    recalled: saving::Recalled,
}

impl Clone for Physics {
    fn clone(&self) -> Self {
        self.with_world(self.world.clone())
    }

    /// Rewinding copies this often, and the world is far quicker to copy into memory that it has.
    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        *self = source.with_world(std::mem::take(&mut self.world));
    }
}

#[derive(Clone, Copy)]
struct Link {
    id: BodyId,
    /// `None` if it is static.
    kind: Option<BodyKind>,
    /// What its shape was made with.
    scale: Vec3,
}

impl Physics {
    /// An entity's body, or the one that it is part of. One that was spawned in this tick has none
    /// before the step.
    pub fn body_of(&self, entity: Entity) -> Option<BodyId> {
        self.bodies.get(&self.parts.get(&entity).map_or(entity, |part| part.body)).map(|it| it.id)
    }

    /// The entity of a body, such as one that a query has hit.
    pub fn entity_of(&self, body: BodyId) -> Option<Entity> {
        let entity = Entity::from_bits(self.world.state(body).ok()?.user_data)?;
        (self.body_of(entity) == Some(body)).then_some(entity)
    }

    /// The bodies and the last step's collisions.
    pub fn world(&self) -> &PhysicsWorld {
        &self.world
    }

    /// The bodies, to apply forces and impulses to. Writing an entity's [`Body`] in the same tick
    /// replaces its velocities, and so undoes an impulse.
    pub fn world_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }

    /// A copy of all the rest.
    fn with_world(&self, world: PhysicsWorld) -> Self {
        Self {
            world,
            bodies: self.bodies.clone(),
            parts: self.parts.clone(),
            solids: self.solids.clone(),
            off_centre: self.off_centre.clone(),
            joints: self.joints.clone(),
            moves: self.moves.clone(),
            carried: self.carried.clone(),
            recalled: self.recalled.clone(),
            ..*self
        }
    }
}

/// Steps physics in each tick, under the simulation's [`PhysicsSettings`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PhysicsPlugin;

impl Plugin for PhysicsPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Body>()
            .component::<Character>()
            .component::<Collider>()
            .component::<Hull>()
            .component::<Joint>()
            .component::<Joins>()
            .component::<PointGravity>()
            .singleton(PhysicsSettings::default())
            .system(stage::STARTUP, start)
            .system(stage::PHYSICS, step)
            .types(|types| {
                types
                    .state::<Physics>()
                    .saved::<Physics, _>(saving::save, saving::load)
                    .hasher(|world| {
                        world.singleton::<Physics>().map_or(0, |physics| physics.world.hash())
                    })
                    .signal(COLLISION_STARTED)
                    .signal(COLLISION_ENDED)
                    .signal(SENSOR_ENTERED)
                    .signal(SENSOR_LEFT)
                    .signal(JOINT_BROKEN)
                    .requires::<Collider, content::Shape>()
                    .requires::<Hull, Collider>()
                    .requires::<Character, Body>()
                    .requires::<Character, Collider>()
                    .requires::<Joins, Joint>()
                    .rule(check_character)
                    .rule(|source: &PointGravity, siblings| {
                        check_simulated(siblings)
                            .and(source.validate().map_err(|error| error.to_string()))
                    })
                    .rule(check_collider)
                    .rule(|joint: &Joint, siblings| {
                        check_simulated(siblings)
                            .and(joint.validate().map_err(|error| error.to_string()))
                    })
                    .rule(check_body)
                    .rule(|settings: &PhysicsSettings, _| {
                        settings.validate().map_err(|error| error.to_string())
                    })
            });
    }

    fn finish(&mut self, presentation: &World, report: &mut Report) -> scene::Result {
        let simulation = presentation.singleton::<Simulation>();
        for (entity, body) in
            simulation.into_iter().flat_map(|world| world.read::<(Entity, &Body)>().iter())
        {
            report.set_for(entity, "velocity", &body.velocity);
            report.set_for(entity, "angular_velocity", &body.angular_velocity);
        }
        Ok(())
    }
}

fn check_simulated(siblings: Siblings<'_>) -> Result<(), String> {
    if siblings.is_presentation() {
        Err("a presentation node takes no part in physics".into())
    } else {
        Ok(())
    }
}

fn check_body(body: &Body, siblings: Siblings<'_>) -> Result<(), String> {
    check_simulated(siblings)?;
    body.validate().map_err(|error| error.to_string())
}

fn check_character(character: &Character, siblings: Siblings<'_>) -> Result<(), String> {
    let scale = siblings.get::<Transform>().map_or(Vec3::ONE, |local| local.scale).abs();
    match siblings.get() {
        // With none, a requirement is unmet, and says so.
        None | Some(content::Shape::Sphere { .. }) => {}
        Some(content::Shape::Capsule { .. }) if scale == Vec3::splat(scale.x) => {}
        _ => return Err("a Character's Shape is a Sphere, or a Capsule with an even scale".into()),
    }
    character.validate().map_err(|error| error.to_string())
}

fn check_collider(collider: &Collider, siblings: Siblings<'_>) -> Result<(), String> {
    check_simulated(siblings)?;
    collider.validate().map_err(|error| error.to_string())?;
    let primitive = siblings.get().and_then(content::Shape::primitive);
    let scale = siblings.get::<Transform>().map_or(Vec3::ONE, |local| local.scale);
    primitive.map_or(Ok(()), |primitive| solids::of_primitive(primitive, scale).map(drop))
}

/// What went wrong with single bodies, while the rest went on.
#[derive(Clone, Default)]
pub(crate) struct Problems(Vec<String>);

impl Problems {
    pub(crate) fn note(
        &mut self,
        world: &World,
        entity: Entity,
        result: Result<(), impl std::fmt::Display>,
    ) {
        const MOST_SHOWN: usize = 10;
        if let Some(cause) = result.err().filter(|_| self.0.len() < MOST_SHOWN) {
            let problem = format!("{}: {cause}", world.path_of(entity));
            if !self.0.contains(&problem) {
                self.0.push(problem);
            }
        }
    }

    pub(crate) fn into_result(self) -> scene::Result {
        if self.0.is_empty() { Ok(()) } else { Err(scene::Error::msg(self.0.join("; "))) }
    }
}

fn start(world: &mut World) -> scene::Result {
    world.track_removals::<Body>();
    world.track_removals::<Character>();
    world.track_removals::<Collider>();
    world.track_removals::<Hull>();
    world.track_removals::<Joint>();
    world.track_removals::<Joins>();
    world.track_removals::<content::Shape>();
    world.track_removals::<Inactive>();
    world.propagate_transforms();
    let (mut physics, mut problems) = (Physics::default(), Problems::default());
    physics.push(world, &mut problems);
    physics.synced = world.advance_tick();
    world.insert_singleton(physics);
    problems.into_result()
}

fn step(world: &mut World) -> scene::Result {
    let dt = world.singleton::<Time>().map_or(0.0, |time| time.dt);
    let pool = world.singleton().cloned().unwrap_or(TaskPool::inline());
    let stepped = world.with_singleton(|world, physics: &mut Physics| {
        let mut problems = Problems::default();
        let steered = physics.push(world, &mut problems);
        physics.move_characters(world, dt, &mut problems);
        physics.world.step(dt, &pool)?;
        physics.write_back(world, &steered, &mut problems);
        physics.announce_breaks(world);
        physics.synced = world.advance_tick();
        problems.into_result()
    });
    stepped.unwrap_or(Ok(()))
}
