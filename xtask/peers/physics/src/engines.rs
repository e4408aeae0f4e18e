//! A scene in each engine, at its default settings and with sleeping off.

use peers_harness::seconds;
use rapier3d::prelude as rapier;
use windback_math::{Primitive, Vec3};
use windback_physics::{
    Body, BodyDescriptor, Collider, Joint, JointDescriptor, PhysicsSettings, PhysicsWorld, Shape,
    TaskPool,
};

use crate::scenes::{DENSITY, FRICTION, Pin, Scene, Thing};

const DT: f32 = 1.0 / 60.0;

pub struct Windback {
    world: PhysicsWorld,
    pool: TaskPool,
}

impl Windback {
    pub fn new(scene: &Scene, threads: usize) -> Self {
        let settings = PhysicsSettings::default().with_sleep(false);
        let mut world = PhysicsWorld::new(settings).expect("valid settings");
        if let Some((vertices, indices)) = scene.ground.clone() {
            let ground =
                BodyDescriptor::fixed(Shape::mesh(vertices, indices).expect("a valid mesh"));
            let surface = Collider::default().with_friction(FRICTION);
            world.add(ground.with_collider(surface)).expect("a valid body");
        }
        let mut add = |thing: &Thing, describe: fn(Shape) -> BodyDescriptor| {
            let mut body = describe(Shape::new(thing.shape, Vec3::ONE).expect("a valid shape"))
                .with_position(thing.position)
                .with_rotation(thing.rotation)
                .with_collider(Collider::default().with_friction(FRICTION).with_density(DENSITY));
            body.body = body.body.map(|body| body.with_mass(thing.mass.unwrap_or(0.0)));
            world.add(body).expect("a valid body")
        };
        for thing in &scene.fixed {
            add(thing, BodyDescriptor::fixed);
        }
        let ids: Vec<_> =
            scene.dynamic.iter().map(|thing| add(thing, BodyDescriptor::dynamic)).collect();
        for &Pin { thing, other, anchors } in &scene.pins {
            let joint = Joint::ball().with_anchor(anchors[0]).with_other_anchor(anchors[1]);
            let mut joint = JointDescriptor::to_world(ids[thing], joint);
            joint.other = other.map(|other| ids[other]);
            world.add_joint(joint).expect("a valid joint");
        }
        Self { world, pool: TaskPool::new(threads) }
    }

    pub fn with_sleep(mut self) -> Self {
        self.world.set_settings(PhysicsSettings::default()).expect("valid settings");
        self
    }

    /// It rolls along X from the origin.
    pub fn add_rolling_ball(&mut self) {
        let ball = BodyDescriptor::dynamic(Shape::sphere(0.25).expect("a valid shape"))
            .with_position(Vec3::Y * 0.25)
            .with_body(Body::dynamic().with_velocity(Vec3::X * 2.0));
        self.world.add(ball).expect("a valid body");
    }

    pub fn awake(&self) -> usize {
        self.world.moving_bodies().filter(|body| !body.sleeping).count()
    }

    /// Takes a step and returns its seconds.
    pub fn step(&mut self) -> f64 {
        seconds(|| self.world.step(DT, &self.pool).expect("a valid step"))
    }

    pub fn heights(&self) -> Vec<f32> {
        self.world.moving_bodies().map(|body| body.position.y).collect()
    }
}

pub struct Rapier {
    world: rapier::PhysicsWorld,
    pool: rayon::ThreadPool,
}

impl Rapier {
    pub fn new(scene: &Scene, threads: usize) -> Self {
        let mut world = rapier::PhysicsWorld::new();
        world.gravity = rapier::Vector::new(0.0, -9.81, 0.0);
        world.integration_parameters.dt = DT;
        if let Some((vertices, indices)) = scene.ground.clone() {
            let vertices = vertices.iter().map(|at| rapier::Vector::from_array(at.to_array()));
            let flags = rapier::TriMeshFlags::FIX_INTERNAL_EDGES;
            let mesh =
                rapier::ColliderBuilder::trimesh_with_flags(vertices.collect(), indices, flags);
            world.insert(
                rapier::RigidBodyBuilder::fixed(),
                mesh.expect("a valid mesh").friction(FRICTION),
            );
        }
        let mut add = |thing: &Thing, body: rapier::RigidBodyBuilder| {
            let collider = match thing.shape {
                Primitive::Sphere { radius } => rapier::ColliderBuilder::ball(radius),
                Primitive::Box { size } => {
                    rapier::ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
                }
                Primitive::Capsule { radius, half_height } => {
                    rapier::ColliderBuilder::capsule_y(half_height, radius)
                }
                other => unreachable!("no scene has a {other:?}"),
            };
            let pose = rapier::Pose::from_parts(
                rapier::Vector::from_array(thing.position.to_array()),
                rapier::Rotation::from_array(thing.rotation.to_array()),
            );
            let collider = match thing.mass {
                Some(mass) => collider.mass(mass),
                None => collider.density(DENSITY),
            };
            world.insert(body.pose(pose).can_sleep(false), collider.friction(FRICTION)).0
        };
        for thing in &scene.fixed {
            add(thing, rapier::RigidBodyBuilder::fixed());
        }
        let dynamic = scene.dynamic.iter();
        let ids: Vec<_> =
            dynamic.map(|thing| add(thing, rapier::RigidBodyBuilder::dynamic())).collect();
        let mut ground = None;
        for &Pin { thing, other, anchors } in &scene.pins {
            let other = other.map(|other| ids[other]).unwrap_or_else(|| {
                *ground
                    .get_or_insert_with(|| world.bodies.insert(rapier::RigidBodyBuilder::fixed()))
            });
            let [own, others] = anchors.map(|anchor| rapier::Vector::from_array(anchor.to_array()));
            let joint = rapier::SphericalJointBuilder::new()
                .local_anchor1(others)
                .local_anchor2(own)
                .contacts_enabled(false);
            world.impulse_joints.insert(other, ids[thing], joint, true);
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads");
        Self { world, pool }
    }

    /// Takes a step and returns its seconds. The clock runs inside the pool, so that Rapier does
    /// not pay for the way in and out.
    pub fn step(&mut self) -> f64 {
        self.pool.install(|| seconds(|| self.world.step()))
    }

    pub fn heights(&self) -> Vec<f32> {
        let bodies = self.world.rigid_bodies().map(|(_, body)| body);
        bodies.filter(|body| body.is_dynamic()).map(|body| body.translation().y).collect()
    }
}
