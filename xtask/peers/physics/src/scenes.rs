//! The scenes, described for neither engine.

use windback_math::scalar::{cos, sin};
use windback_math::{Primitive, Quat, Rng, Vec3};

pub const FRICTION: f32 = 0.5;
pub const DENSITY: f32 = 1.0;

pub struct Thing {
    pub shape: Primitive,
    pub position: Vec3,
    pub rotation: Quat,
    /// With none, it comes from `DENSITY`.
    pub mass: Option<f32>,
}

/// A ball joint between two dynamic things, which do not collide, or between one and the world.
pub struct Pin {
    pub thing: usize,
    pub other: Option<usize>,
    /// In the thing's own axes, and in the other's or the world's.
    pub anchors: [Vec3; 2],
}

#[derive(Default)]
pub struct Scene {
    /// The vertices and triangles of a static mesh.
    pub ground: Option<(Vec<Vec3>, Vec<[u32; 3]>)>,
    pub fixed: Vec<Thing>,
    pub dynamic: Vec<Thing>,
    pub pins: Vec<Pin>,
    /// Steps at the start that are not timed.
    pub settling: usize,
}

const BALL: Primitive = Primitive::Sphere { radius: 0.5 };
const MIXED: [Primitive; 3] = [
    BALL,
    Primitive::Box { size: Vec3::splat(0.8) },
    Primitive::Capsule { radius: 0.3, half_height: 0.3 },
];

/// 820 touching cubes, one deep, on a base of 40.
pub fn pyramid() -> Scene {
    const BASE: usize = 40;
    let places = (0..BASE).flat_map(|row| {
        let x = move |column| column as f32 - (BASE - row - 1) as f32 / 2.0;
        (0..BASE - row).map(move |column| Vec3::new(x(column), row as f32 + 0.5, 0.0))
    });
    let dynamic = places.map(|position| block(Vec3::ONE, position)).collect();
    Scene { fixed: vec![floor(100.0)], dynamic, ..Scene::default() }
}

pub fn pile() -> Scene {
    bin(&MIXED, [20, 20], 10, 1.6)
}

pub fn deep_pile() -> Scene {
    bin(&MIXED, [10, 10], 40, 1.6)
}

pub fn spheres() -> Scene {
    bin(&[BALL], [25, 25], 16, 1.25)
}

/// Ten times as many, as deep.
pub fn many_spheres() -> Scene {
    bin(&[BALL], [50, 125], 16, 1.25)
}

/// 100,000 cubes in stacks of two, 2 m apart, with an aisle along the X axis.
pub fn stacks() -> Scene {
    let place = |index: usize| {
        let cell = Vec3::from([index / 2 % 250, index % 2, index / 500].map(|at| at as f32));
        cell * Vec3::new(2.0, 1.0, 2.0) + Vec3::new(-249.0, 0.5, -199.0)
    };
    let dynamic = (0..100_000).map(|index| block(Vec3::ONE, place(index))).collect();
    Scene { fixed: vec![floor(600.0)], dynamic, ..Scene::default() }
}

/// 100 chains, 1 m apart, of 30 capsules of 0.5 m and 1 kg, pinned at one end and released level.
pub fn chains() -> Scene {
    const END: Vec3 = Vec3::new(0.0, 0.25, 0.0);
    let (mut dynamic, mut pins) = (Vec::new(), Vec::new());
    for chain in 0..100 {
        let start = Vec3::new(0.0, 16.0, chain as f32);
        for link in 0..30 {
            let thing = dynamic.len();
            dynamic.push(Thing {
                shape: Primitive::Capsule { radius: 0.1, half_height: 0.15 },
                position: start + Vec3::X * (0.25 + 0.5 * link as f32),
                rotation: Quat::from_rotation_z(std::f32::consts::FRAC_PI_2),
                mass: Some(1.0),
            });
            let (other, anchor) = if link == 0 { (None, start) } else { (Some(thing - 1), -END) };
            pins.push(Pin { thing, other, anchors: [END, anchor] });
        }
    }
    Scene { dynamic, pins, ..Scene::default() }
}

/// 1,000 balls, cubes and capsules that fall 2 m onto hills of 131,072 triangles, and roll.
pub fn terrain() -> Scene {
    const CELLS: u32 = 256;
    let ground = |x: f32, z: f32| {
        let height = 4.0 * sin(0.05 * x) * cos(0.07 * z) + 0.5 * sin(0.9 * x) * sin(0.8 * z);
        Vec3::new(x, height + 5.0, z)
    };
    let row = CELLS + 1;
    let vertices = (0..row * row).map(|at| ground((at % row) as f32, (at / row) as f32)).collect();
    let corners = (0..CELLS * CELLS).map(|cell| cell / CELLS * row + cell % CELLS);
    let indices = corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    let mut rng = Rng::new(1);
    let thing = |index: usize| {
        let [x, z] = [index % 40, index / 40].map(|at| 50.0 + 4.0 * at as f32);
        let (position, rotation) = (ground(x, z) + Vec3::Y * 2.0, rng.rotation());
        Thing { shape: MIXED[index % MIXED.len()], position, rotation, mass: None }
    };
    let dynamic = (0..1000).map(thing).collect();
    Scene { ground: Some((vertices, indices.collect())), dynamic, ..Scene::default() }
}

/// A jittered grid of `shapes` in turn, in a bin as wide as the grid.
fn bin(shapes: &[Primitive], [columns, rows]: [usize; 2], layers: usize, pitch: f32) -> Scene {
    const JITTER: Vec3 = Vec3::splat(0.1);
    let [width, height, depth] = [columns, layers + 2, rows].map(|cells| cells as f32 * pitch);
    let mut fixed = vec![block(Vec3::new(width + 2.0, 1.0, depth + 2.0), Vec3::Y * -0.5)];
    for sign in [-1.0, 1.0] {
        let ([x, z], up) = ([width, depth].map(|size| sign * (size + 1.0) / 2.0), height / 2.0);
        fixed.push(block(Vec3::new(1.0, height, depth + 2.0), Vec3::new(x, up, 0.0)));
        fixed.push(block(Vec3::new(width + 2.0, height, 1.0), Vec3::new(0.0, up, z)));
    }
    let mut rng = Rng::new(1);
    let corner = Vec3::new(-width / 2.0, 0.0, -depth / 2.0);
    let thing = |index: usize| {
        let cell = [index % columns, index / (columns * rows), index / columns % rows];
        let cell = cell.map(|at| at as f32);
        let position = corner + (Vec3::from(cell) + 0.5) * pitch + rng.point(-JITTER, JITTER);
        Thing {
            shape: shapes[index % shapes.len()],
            position,
            rotation: rng.rotation(),
            mass: None,
        }
    };
    Scene {
        fixed,
        dynamic: (0..columns * rows * layers).map(thing).collect(),
        settling: 300,
        ..Scene::default()
    }
}

fn floor(width: f32) -> Thing {
    block(Vec3::new(width, 1.0, width), Vec3::new(0.0, -0.5, 0.0))
}

fn block(size: Vec3, position: Vec3) -> Thing {
    Thing { shape: Primitive::Box { size }, position, rotation: Quat::IDENTITY, mass: None }
}
