//! A physics plugin on Rapier, written on the engine's public API alone.
//!
//! It gives `Body`, `Collider` and `PhysicsSettings` their usual meaning, so scenes and game code
//! stay as they are. It has simple shapes, collision signals and snapshots, but no joints or characters.

use std::collections::BTreeMap;
use std::sync::mpsc;

use rapier3d::prelude as rapier;
use windback::ecs::{ChangeTick, Or};
use windback::math::Primitive;
use windback::prelude::*;

/// Leaves the engine's physics out of a game, and puts Rapier in.
pub fn on_rapier(mut app: App) -> App {
    app.without::<PhysicsPlugin>().plugin(RapierPlugin);
    app
}

/// Steps Rapier in each tick.
pub struct RapierPlugin;

impl Plugin for RapierPlugin {
    fn build(&mut self, app: &mut App) {
        app.component::<Body>()
            .component::<Collider>()
            .singleton(PhysicsSettings::default())
            .types(|types| {
                types.state::<Rapier>().signal(COLLISION_STARTED).signal(COLLISION_ENDED)
            })
            .system(stage::STARTUP, start)
            .system(stage::PHYSICS, step);
    }
}

/// The simulation's singleton. The user data of a body and of its collider is its entity's bits.
#[derive(Default)]
pub struct Rapier {
    /// The bodies.
    pub world: rapier::PhysicsWorld,
    links: BTreeMap<Entity, Link>,
    /// How the first of each pair sees it. Rapier's event for an end names only colliders, which
    /// may be gone by then.
    touching: BTreeMap<[(u32, u32); 2], (Entity, Contact)>,
    /// Writes after this are the game's, and have not reached Rapier.
    synced: ChangeTick,
}

#[derive(Clone, Copy)]
struct Link {
    body: rapier::RigidBodyHandle,
    /// What its shape was made with.
    scale: Vec3,
}

/// Rapier's pipelines are only scratch space, and have no `Clone`.
impl Clone for Rapier {
    fn clone(&self) -> Self {
        let old = &self.world;
        let world = rapier::PhysicsWorld {
            islands: old.islands.clone(),
            broad_phase: old.broad_phase.clone(),
            narrow_phase: old.narrow_phase.clone(),
            bodies: old.bodies.clone(),
            colliders: old.colliders.clone(),
            ..rapier::PhysicsWorld::new()
        };
        Self { world, links: self.links.clone(), touching: self.touching.clone(), ..*self }
    }
}

fn start(world: &mut World) {
    world.track_removals::<Body>();
    world.track_removals::<Collider>();
    world.track_removals::<Shape>();
    world.track_removals::<Inactive>();
    world.insert_singleton(Rapier::default());
}

fn step(world: &mut World) -> Result {
    let stepped = world.with_singleton(|world, this: &mut Rapier| {
        let settings = world.singleton::<PhysicsSettings>().cloned().unwrap_or_default();
        this.world.gravity = vector(settings.gravity);
        this.world.integration_parameters.dt = world.singleton::<Time>().map_or(0.0, |it| it.dt);
        let pushed = this.push(world);

        let (sender, collisions) = mpsc::channel();
        let events =
            rapier::ChannelEventCollector::new(sender, mpsc::channel().0, mpsc::channel().0);
        this.world.step_with_events(&(), &events);

        let written = this.write_back(world);
        collisions.try_iter().for_each(|event| this.announce(world, event));
        world.propagate_transforms();
        this.synced = world.advance_tick();
        pushed.and(written)
    });
    stepped.unwrap_or(Ok(()))
}

impl Rapier {
    /// Carries the game's writes into Rapier. One entity's fault does not stop the rest.
    fn push(&mut self, world: &World) -> Result {
        type Physical = Or<(With<Body>, With<Collider>)>;
        type Remade = Or<(Added<Body>, Changed<Collider>, Changed<Shape>, Added<Inactive>)>;
        type Written = Or<(Changed<Body>, Changed<WorldTransform>)>;
        let (since, mut result) = (self.synced, Ok(()));
        let remade = (world.removed_since::<Body>(since))
            .chain(world.removed_since::<Collider>(since))
            .chain(world.removed_since::<Shape>(since))
            .chain(world.removed_since::<Inactive>(since))
            .chain(world.read_filtered::<Entity, (Remade, Physical)>().since(since).iter());
        for entity in remade {
            result = result.and(self.remake(world, entity));
        }
        for entity in world.read_filtered::<Entity, (Written, Physical)>().since(since).iter() {
            result = result.and(self.update(world, entity));
        }
        result
    }

    /// Gives an entity a new body, or none, to match its components.
    fn remake(&mut self, world: &World, entity: Entity) -> Result {
        self.links.remove(&entity).and_then(|link| self.world.remove_body(link.body));
        let (body, collider) = (world.get::<Body>(entity), world.get::<Collider>(entity));
        if (body.is_none() && collider.is_none()) || world.has::<Inactive>(entity) {
            return Ok(());
        }
        let place = placement(world, entity);
        let user_data = entity.to_bits().into();
        let mut made =
            rapier::RigidBodyBuilder::fixed().pose(pose(&place)).user_data(user_data).build();
        body.into_iter().for_each(|body| describe(&mut made, body));

        let mass = body.map(|body| body.mass).filter(|&mass| mass > 0.0);
        let handle = if let Some(collider) = collider {
            let primitive = world.get::<Shape>(entity).and_then(Shape::primitive);
            let Some(shape) = primitive.and_then(|it| shape(it, place.scale.abs())) else {
                let path = world.path_of(entity);
                return Err(Error::msg(format!(
                    "{path}: a Collider needs a simple Shape that Rapier has"
                )));
            };
            let solid = surface(shape, collider).user_data(user_data);
            self.world.insert(made, mass.into_iter().fold(solid, |solid, mass| solid.mass(mass))).0
        } else {
            made.set_additional_mass(mass.unwrap_or(1.0), true);
            self.world.insert_body(made)
        };
        self.links.insert(entity, Link { body: handle, scale: place.scale });
        Ok(())
    }

    fn update(&mut self, world: &World, entity: Entity) -> Result {
        let place = placement(world, entity);
        let link = self.links.get(&entity).filter(|link| link.scale.abs_diff_eq(place.scale, 1e-5));
        let Some(link) = link else { return self.remake(world, entity) };
        let body = &mut self.world.bodies[link.body];
        world.get(entity).into_iter().for_each(|described| describe(body, described));
        if world.changed_since::<WorldTransform>(entity, self.synced) {
            let travels = body.body_type() == rapier::RigidBodyType::KinematicPositionBased
                && !world.get(entity).is_none_or(WorldTransform::has_jumped);
            match travels {
                true => body.set_next_kinematic_position(pose(&place)),
                false => body.set_position(pose(&place), true),
            }
        }
        Ok(())
    }

    /// Carries a step's results out to components, parents first.
    fn write_back(&self, world: &mut World) -> Result {
        let awake = self.world.active_bodies().map(|(_, body)| (entity(body.user_data), body));
        let mut awake: Vec<_> = awake.collect();
        awake.sort_by_cached_key(|&(entity, _)| world.ancestors(entity).count());
        for (entity, body) in awake {
            if body.is_dynamic()
                && let Some(described) = world.get_mut::<Body>(entity)
            {
                (described.velocity, described.angular_velocity) =
                    (vec3(body.linvel()), vec3(body.angvel()));
            }
            let parent = world.parent(entity).map(|it| placement(world, it)).unwrap_or_default();
            let undo = parent.rotation.inverse();
            let local = world.get_mut::<Transform>(entity);
            let local = local.ok_or_else(|| Error::msg("a Body needs a Transform beside it"))?;
            local.translation =
                undo * (vec3(body.translation()) - parent.translation) / parent.scale;
            local.rotation = undo * Quat::from_array(body.rotation().to_array());
        }
        Ok(())
    }

    fn announce(&mut self, world: &mut World, event: rapier::CollisionEvent) {
        let pair = [event.collider1(), event.collider2()];
        let key = pair.map(|collider| collider.into_raw_parts());
        let (signal, touch) = match event.started() {
            true => (
                COLLISION_STARTED,
                self.touch(pair).inspect(|&it| _ = self.touching.insert(key, it)),
            ),
            false => (COLLISION_ENDED, self.touching.remove(&key)),
        };
        if let Some((first, contact)) = touch {
            let mirrored = Contact::new(first, contact.point, -contact.normal, contact.impulse);
            for (side, contact) in [(first, contact), (contact.other, mirrored)] {
                // A side that has been destroyed has neither connections nor aspects.
                _ = world.emit(side, signal, contact);
                _ = world.tell(side, side, signal, contact);
            }
        }
    }

    fn touch(&self, [a, b]: [rapier::ColliderHandle; 2]) -> Option<(Entity, Contact)> {
        let pair = self.world.contact_pair(a, b)?;
        let [first, second] = [pair.collider1, pair.collider2].map(|it| &self.world.colliders[it]);
        let (manifold, deepest) = pair.find_deepest_contact()?;
        let (point, normal) = (first.position() * deepest.local_p1, -manifold.data.normal);
        let impulse = pair.total_impulse_magnitude();
        let contact = Contact::new(entity(second.user_data), vec3(point), vec3(normal), impulse);
        Some((entity(first.user_data), contact))
    }
}

fn describe(body: &mut rapier::RigidBody, described: &Body) {
    let is_driven = (described.velocity, described.angular_velocity) != (Vec3::ZERO, Vec3::ZERO);
    let kind = match described.kind {
        BodyKind::Kinematic if is_driven => rapier::RigidBodyType::KinematicVelocityBased,
        BodyKind::Kinematic => rapier::RigidBodyType::KinematicPositionBased,
        _ => rapier::RigidBodyType::Dynamic,
    };
    body.set_body_type(kind, true);
    body.set_linvel(vector(described.velocity), true);
    body.set_angvel(vector(described.angular_velocity), true);
    body.set_linear_damping(described.linear_damping);
    body.set_angular_damping(described.angular_damping);
    body.set_gravity_scale(described.gravity_scale, true);
    body.reset_forces(true);
    body.add_force(vector(described.force), true);
    body.reset_torques(true);
    body.add_torque(vector(described.torque), true);
}

/// `None` for a round shape that the scale would make oval.
fn shape(primitive: Primitive, scale: Vec3) -> Option<rapier::ColliderBuilder> {
    let is_even = |a: f32, b: f32| (a - b).abs() <= a * 1e-4;
    let (round, ball) = (is_even(scale.x, scale.z), is_even(scale.x, scale.y));
    Some(match primitive {
        Primitive::Box { .. } | Primitive::Plane { .. } => {
            let half = primitive.bounds().max * scale;
            rapier::ColliderBuilder::cuboid(half.x, half.y, half.z)
        }
        Primitive::Sphere { radius } if round && ball => {
            rapier::ColliderBuilder::ball(radius * scale.x)
        }
        Primitive::Capsule { radius, half_height } if round && ball => {
            rapier::ColliderBuilder::capsule_y(half_height * scale.y, radius * scale.x)
        }
        Primitive::Cylinder { radius, half_height } if round => {
            rapier::ColliderBuilder::cylinder(half_height * scale.y, radius * scale.x)
        }
        _ => return None,
    })
}

fn surface(shape: rapier::ColliderBuilder, collider: &Collider) -> rapier::ColliderBuilder {
    let [layers, mask] = [collider.layers, collider.mask].map(rapier::Group::from_bits_retain);
    shape
        .density(collider.density)
        .friction(collider.friction)
        .friction_combine_rule(rapier::CoefficientCombineRule::GeometricMean)
        .restitution(collider.restitution)
        .restitution_combine_rule(rapier::CoefficientCombineRule::Max)
        .collision_groups(
            rapier::InteractionGroups::all().with_memberships(layers).with_filter(mask),
        )
        .sensor(collider.sensor)
        .active_events(rapier::ActiveEvents::COLLISION_EVENTS)
}

fn placement(world: &World, entity: Entity) -> Transform {
    Transform::from_affine(&world.world_transform(entity).unwrap_or_default())
}

fn entity(user_data: u128) -> Entity {
    Entity::from_bits(user_data as u64).unwrap_or_default()
}

fn pose(place: &Transform) -> rapier::Pose {
    let rotation = rapier::Rotation::from_array(place.rotation.to_array());
    rapier::Pose::from_parts(vector(place.translation), rotation)
}

fn vector(ours: Vec3) -> rapier::Vector {
    rapier::Vector::from_array(ours.to_array())
}

fn vec3(theirs: rapier::Vector) -> Vec3 {
    Vec3::from_array(theirs.to_array())
}
