//! The character controller. Each test runs for a capsule and an ellipsoid, both 1.8 m by 0.8 m.

mod bodies;
mod enclosed;
mod platforms;
mod recovery;
mod rough;
mod slopes;
mod steps;
mod walls;
mod world;

use windback_math::scalar;
use windback_physics::{BodyDescriptor, BodyId, Character, Moved, Quat, Shape, Vec3};

use crate::bench::{Bench, DT, G};

/// From the centre to level ground, and to a wall: the shape and the default skin.
const HEIGHT: f32 = 0.91;
const RADIUS: f32 = 0.41;

fn figures() -> [Shape; 2] {
    [Shape::capsule(0.4, 0.5).unwrap(), Shape::ellipsoid(Vec3::new(0.4, 0.9, 0.4)).unwrap()]
}

/// A character in a world, moved as a game would: it sets the level velocity and keeps the rest.
#[derive(Clone)]
struct Walker {
    bench: Bench,
    id: BodyId,
    character: Character,
    velocity: Vec3,
}

/// One walker of each shape, each in its own copy of a world, with its foot at a point.
fn walkers(bench: &Bench, foot: Vec3) -> [Walker; 2] {
    figures().map(|shape| {
        let mut bench = bench.clone();
        let id = bench.put(BodyDescriptor::kinematic(shape).with_position(foot + Vec3::Y * HEIGHT));
        Walker { bench, id, character: Character::default(), velocity: Vec3::ZERO }
    })
}

impl Walker {
    /// Moves without a step of the world.
    fn travel(&mut self, velocity: Vec3) -> Moved {
        let moved = self.bench.move_character(self.id, &self.character, velocity, DT).unwrap();
        self.velocity = moved.velocity;
        moved
    }

    fn tick_at(&mut self, velocity: Vec3) -> Moved {
        let moved = self.travel(velocity);
        self.bench.tick();
        moved
    }

    fn tick(&mut self, level: Vec3) -> Moved {
        let up = self.character.up.normalize();
        self.tick_at(level + up * (self.velocity.dot(up) - G * DT))
    }

    /// Keeps all of its velocity.
    fn coast(&mut self) -> Moved {
        self.tick_at(self.velocity - self.character.up.normalize() * (G * DT))
    }

    fn walk(&mut self, level: Vec3, ticks: usize) -> Vec<Moved> {
        (0..ticks).map(|_| self.tick(level)).collect()
    }

    /// Falls until it stands.
    fn land(&mut self) -> Moved {
        (0..300).map(|_| self.tick(Vec3::ZERO)).find(|it| it.ground.is_some()).expect("it lands")
    }

    fn position(&self) -> Vec3 {
        self.bench.of(self.id).position
    }

    fn foot(&self) -> Vec3 {
        self.position() - Vec3::Y * HEIGHT
    }
}

/// A static box, by two opposite corners.
fn slab(from: [f32; 3], to: [f32; 3]) -> BodyDescriptor {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    BodyDescriptor::fixed(Shape::cuboid((to - from).abs()).unwrap())
        .with_position((from + to) / 2.0)
}

/// A mesh 40 m wide along Z, whose side view runs through some points of X and Y.
fn profile(points: &[[f32; 2]]) -> BodyDescriptor {
    let vertices =
        points.iter().flat_map(|&[x, y]| [Vec3::new(x, y, -20.0), Vec3::new(x, y, 20.0)]);
    let quads = (0..points.len() as u32 - 1).map(|index| 2 * index);
    let indices = quads.flat_map(|at| [[at, at + 1, at + 2], [at + 2, at + 1, at + 3]]);
    BodyDescriptor::fixed(Shape::mesh(vertices.collect(), indices.collect()).unwrap())
}

fn scene(bodies: impl IntoIterator<Item = BodyDescriptor>) -> Bench {
    let mut bench = Bench::new();
    bodies.into_iter().for_each(|body| _ = bench.put(body));
    bench
}

fn tangent(degrees: f32) -> f32 {
    scalar::tan(degrees.to_radians())
}

fn turn(axis: Vec3, radians: f32) -> Quat {
    let (sine, cosine) = scalar::sin_cos(radians / 2.0);
    Quat::from_xyzw(axis.x * sine, axis.y * sine, axis.z * sine, cosine)
}

/// A level direction, by its angle from X towards Z.
fn heading(degrees: f32) -> Vec3 {
    let (sine, cosine) = scalar::sin_cos(degrees.to_radians());
    Vec3::new(cosine, 0.0, sine)
}

/// How far each move went.
fn strides(path: &[Moved]) -> impl Iterator<Item = Vec3> {
    path.windows(2).map(|pair| pair[1].position - pair[0].position)
}

#[track_caller]
fn assert_grounded(path: &[Moved]) {
    let aloft = path.iter().find(|moved| moved.ground.is_none());
    assert!(aloft.is_none(), "it left the ground: {aloft:?}");
}

#[track_caller]
fn assert_still(path: &[Moved]) {
    let worst = strides(path).map(Vec3::length).fold(0.0, f32::max);
    assert!(worst < 1e-5, "it shakes by {worst} at {}", path[0].position);
}
