//! The fixture: a world at default settings, and short ways to fill it and run it.

use std::ops::{Deref, DerefMut};

use windback_math::Rng;
use windback_physics::{
    Body, BodyDescriptor, BodyId, BodyState, Collider, Collision, Joint, JointDescriptor, JointId,
    PhysicsSettings, PhysicsWorld, Quat, Shape, TaskPool, Vec3,
};

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const G: f32 = 9.81;

#[derive(Clone)]
pub(crate) struct Bench {
    world: PhysicsWorld,
    pub(crate) pool: TaskPool,
}

impl Bench {
    pub(crate) fn new() -> Self {
        Self::with_gravity(Vec3::Y * -G)
    }

    pub(crate) fn with_gravity(gravity: Vec3) -> Self {
        let world = PhysicsWorld::new(PhysicsSettings::default().with_gravity(gravity)).unwrap();
        Self { world, pool: TaskPool::inline() }
    }

    pub(crate) fn weightless() -> Self {
        Self::with_gravity(Vec3::ZERO)
    }

    pub(crate) fn with_floor() -> Self {
        let mut bench = Self::new();
        bench.put(floor());
        bench
    }

    /// Bodies of every shape, about to fall into a bin `side` cells wide.
    pub(crate) fn pile(side: usize, layers: usize) -> Self {
        let mut bench = Self::with_floor();
        let width = side as f32 * 1.6;
        for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let wall = BodyDescriptor::fixed(Shape::cuboid(Vec3::splat(200.0)).unwrap());
            bench.put(wall.with_position(outward * (100.0 + width / 2.0)));
        }
        let shapes = [ball(0.5), block(Vec3::splat(0.8)), capsule(0.3, 0.3), cylinder(0.4, 0.3)];
        let mut rng = Rng::new(3);
        for index in 0..side * side * layers {
            let cell = [index % side, index / (side * side), index / side % side];
            let centre = (Vec3::from(cell.map(|at| at as f32)) + 0.5) * 1.6;
            let jitter = rng.point(Vec3::splat(-0.1), Vec3::splat(0.1));
            let body = shapes[rng.below(4)].clone().with_rotation(rng.rotation());
            bench.put(body.with_position(centre + jitter - Vec3::new(width, 0.0, width) / 2.0));
        }
        bench
    }

    /// Itself, and a twin in which nothing sleeps, so that sleep cannot hide a creep or a tremor.
    pub(crate) fn with_and_without_sleep(self) -> [Self; 2] {
        let mut awake = self.clone();
        awake.set_settings(self.settings().with_sleep(false)).unwrap();
        [self, awake]
    }

    /// Whether all that can move sleeps, exactly if the settings let it.
    pub(crate) fn sleeps_if_it_may(&self) -> bool {
        self.movable().all(|body| body.sleeping == self.settings().sleep)
    }

    /// The dynamic and kinematic bodies, awake or not.
    pub(crate) fn movable(&self) -> impl Iterator<Item = BodyState> {
        self.bodies().filter(|body| self.body(body.id).unwrap().is_some())
    }

    pub(crate) fn put(&mut self, body: BodyDescriptor) -> BodyId {
        self.world.add(body).unwrap()
    }

    pub(crate) fn pin(&mut self, body: BodyId, joint: Joint) -> JointId {
        self.world.add_joint(JointDescriptor::to_world(body, joint)).unwrap()
    }

    pub(crate) fn join(&mut self, body: BodyId, other: BodyId, joint: Joint) -> JointId {
        self.world.add_joint(JointDescriptor::between(body, other, joint)).unwrap()
    }

    /// Ball-jointed capsules of 0.5 m and 1 kg, level along X from a pin. Returns the last.
    pub(crate) fn chain(&mut self, pin: Vec3, links: usize) -> BodyId {
        let mut other = None;
        for index in 0..links {
            let link = weighing(1.0, capsule(0.1, 0.15))
                .with_position(pin + Vec3::X * (0.25 + 0.5 * index as f32))
                .with_rotation(Quat::from_xyzw(0.0, 0.0, 1.0, 1.0));
            let (link, joint) = (self.put(link), Joint::ball().with_anchor(Vec3::Y * 0.25));
            match other.replace(link) {
                Some(other) => self.join(link, other, joint),
                None => self.pin(link, joint),
            };
        }
        other.unwrap()
    }

    pub(crate) fn tick(&mut self) {
        self.world.step(DT, &self.pool).unwrap();
    }

    /// Returns the collisions on the way.
    pub(crate) fn run(&mut self, seconds: f32) -> Vec<Collision> {
        let mut collisions = Vec::new();
        for _ in 0..(seconds / DT).round() as usize {
            self.tick();
            collisions.extend(self.collisions());
        }
        collisions
    }

    pub(crate) fn of(&self, id: BodyId) -> BodyState {
        self.state(id).unwrap()
    }

    pub(crate) fn top_speed(&self) -> f32 {
        self.moving_bodies().map(|body| body.velocity.length()).fold(0.0, f32::max)
    }
}

impl Deref for Bench {
    type Target = PhysicsWorld;

    fn deref(&self) -> &PhysicsWorld {
        &self.world
    }
}

impl DerefMut for Bench {
    fn deref_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.world
    }
}

/// Its top is at height 0.
pub(crate) fn floor() -> BodyDescriptor {
    BodyDescriptor::fixed(Shape::cuboid(Vec3::new(200.0, 1.0, 200.0)).unwrap())
        .with_position(Vec3::Y * -0.5)
}

pub(crate) fn ball(radius: f32) -> BodyDescriptor {
    BodyDescriptor::dynamic(Shape::sphere(radius).unwrap())
}

pub(crate) fn block(size: Vec3) -> BodyDescriptor {
    BodyDescriptor::dynamic(Shape::cuboid(size).unwrap())
}

/// Of 1 m and 1 kg.
pub(crate) fn cube_at(x: f32, y: f32, z: f32) -> BodyDescriptor {
    block(Vec3::ONE).with_position(Vec3::new(x, y, z))
}

pub(crate) fn capsule(radius: f32, half_height: f32) -> BodyDescriptor {
    BodyDescriptor::dynamic(Shape::capsule(radius, half_height).unwrap())
}

pub(crate) fn cylinder(radius: f32, half_height: f32) -> BodyDescriptor {
    BodyDescriptor::dynamic(Shape::cylinder(radius, half_height).unwrap())
}

pub(crate) fn weighing(mass: f32, body: BodyDescriptor) -> BodyDescriptor {
    body.with_body(Body::dynamic().with_mass(mass))
}

pub(crate) fn bouncy(restitution: f32) -> Collider {
    Collider::default().with_restitution(restitution)
}

pub(crate) fn rough(friction: f32) -> Collider {
    Collider::default().with_friction(friction)
}

/// Turns a shape's Y axis to Z.
pub(crate) fn lying() -> Quat {
    Quat::from_xyzw(1.0, 0.0, 0.0, 1.0)
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub(crate) fn assert_close(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub(crate) fn assert_below(what: &str, found: f32, most: f32) {
    println!("{what}: {found}");
    assert!(found <= most, "{what} is {found}, over {most}");
}
