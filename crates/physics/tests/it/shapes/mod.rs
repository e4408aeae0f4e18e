//! Hulls, compounds, meshes and height fields.

mod building;
mod compounds;
mod hulls;
mod mass;
mod meshes;
mod seams;
mod terrain;

use windback_math::{Rng, scalar};
use windback_physics::{BodyDescriptor, Part, Quat, Shape, Vec2, Vec3};

use crate::bench::{Bench, lying};

/// Sleep would hide a creep or a tremor.
fn awake(bench: Bench) -> Bench {
    let [_, awake] = bench.with_and_without_sleep();
    awake
}

/// Of a box about the origin.
fn corners(size: Vec3) -> Vec<Vec3> {
    let bits = |corner: u8| Vec3::from([0, 1, 2].map(|bit| f32::from(corner >> bit & 1)));
    (0..8).map(|corner| (bits(corner) - 0.5) * size).collect()
}

fn box_hull(size: Vec3) -> Shape {
    Shape::convex_hull(&corners(size)).unwrap()
}

/// Along Y, 1 m across its corners.
fn prism(sides: u16, height: f32) -> Shape {
    let rim = |side: u16| {
        let (x, z) = scalar::sin_cos(std::f32::consts::TAU * f32::from(side) / f32::from(sides));
        [Vec3::new(x, height, z) * 0.5, Vec3::new(x, -height, z) * 0.5]
    };
    Shape::convex_hull(&(0..sides).flat_map(rim).collect::<Vec<_>>()).unwrap()
}

fn rock(rng: &mut Rng, radius: f32) -> Shape {
    Shape::convex_hull(&[(); 16].map(|()| rng.direction() * radius)).unwrap()
}

fn slab(size: Vec3, position: Vec3) -> Part {
    Part::new(Shape::cuboid(size).unwrap()).with_position(position)
}

/// Its feet are at height 0, 0.7 and 0.4 from the middle, and its top is from 0.7 to 0.8.
fn table() -> Shape {
    let leg = |&at: &Vec3| slab(Vec3::new(0.1, 0.7, 0.1), at.with_y(0.35));
    let top = slab(Vec3::new(1.6, 0.1, 1.0), Vec3::Y * 0.75);
    let feet = corners(Vec3::new(1.4, 0.0, 0.8));
    Shape::compound([0, 1, 4, 5].map(|at| leg(&feet[at])).into_iter().chain([top])).unwrap()
}

/// Cells about the origin, in triangles that share no vertex and are wound either way.
fn sheet(cells: [u16; 2], cell: f32, height: impl Fn(f32, f32) -> f32) -> Shape {
    let vertex = |[column, row]: [u16; 2]| {
        let middle = Vec2::from(cells.map(f32::from)) * 0.5;
        let at = (Vec2::new(f32::from(column), f32::from(row)) - middle) * cell;
        Vec3::new(at.x, height(at.x, at.y), at.y)
    };
    let halves = |(x, z)| [[x, z], [x, z + 1], [x + 1, z + 1], [x, z], [x + 1, z], [x + 1, z + 1]];
    let all = (0..cells[0]).flat_map(|x| (0..cells[1]).map(move |z| (x, z)));
    soup(all.flat_map(halves).map(vertex).collect())
}

fn soup(vertices: Vec<Vec3>) -> Shape {
    let indices = (0..vertices.len() as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect();
    Shape::mesh(vertices, indices).unwrap()
}

/// The corners of a box's twelve triangles.
fn box_triangles(size: Vec3, position: Vec3) -> Vec<Vec3> {
    let faces =
        [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
    let order = faces.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
    order.map(|corner: usize| corners(size)[corner] + position).collect()
}

fn turned(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = scalar::sin_cos(0.5 * angle);
    let axis = axis.normalize() * sine;
    Quat::from_xyzw(axis.x, axis.y, axis.z, cosine)
}

fn at(shape: Shape, x: f32, y: f32, z: f32) -> BodyDescriptor {
    BodyDescriptor::dynamic(shape).with_position(Vec3::new(x, y, z))
}

/// One of each kind that can slide or roll along X, resting on height 0.
fn sliders() -> Vec<(&'static str, BodyDescriptor)> {
    let lying = lying();
    vec![
        ("box", at(Shape::cuboid(Vec3::splat(0.6)).unwrap(), 0.0, 0.3, 0.0)),
        ("ball", at(Shape::sphere(0.3).unwrap(), 0.0, 0.3, 0.0)),
        ("capsule", at(Shape::capsule(0.2, 0.3).unwrap(), 0.0, 0.2, 0.0).with_rotation(lying)),
        ("cylinder", at(Shape::cylinder(0.3, 0.2).unwrap(), 0.0, 0.2, 0.0)),
        ("wheel", at(Shape::cylinder(0.3, 0.2).unwrap(), 0.0, 0.3, 0.0).with_rotation(lying)),
        ("hull", at(prism(6, 0.4), 0.0, 0.2, 0.0)),
        ("hull of many sides", at(prism(40, 0.4), 0.0, 0.2, 0.0)),
        ("table", at(table(), 0.0, 0.0, 0.0)),
    ]
}
