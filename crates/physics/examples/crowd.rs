//! Times 200 characters that wander and jump on a terrain of 131,072 triangles.

use std::time::Instant;

use windback_math::Rng;
use windback_math::scalar::{cos, sin};
use windback_physics::{BodyDescriptor, Character, Error, PhysicsWorld, Shape, TaskPool, Vec3};

const DT: f32 = 1.0 / 60.0;
const CELLS: u32 = 256;
const CHARACTERS: usize = 200;
const STEPS: usize = 1200;

fn height(x: f32, z: f32) -> f32 {
    4.0 * sin(0.05 * x) * cos(0.07 * z) + 0.5 * sin(0.9 * x) * sin(0.8 * z)
}

fn terrain() -> Result<Shape, Error> {
    let row = CELLS + 1;
    let places = (0..row * row).map(|at| ((at % row) as f32, (at / row) as f32));
    let vertices = places.map(|(x, z)| Vec3::new(x, height(x, z), z));
    let cells = (0..CELLS * CELLS).map(|cell| cell / CELLS * row + cell % CELLS);
    let indices = cells.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    Shape::mesh(vertices.collect(), indices.collect())
}

/// The median microseconds of all the moves of a step, and of the step itself. The characters keep
/// within a square `side` metres wide.
fn time(terrain: &Shape, figure: &Shape, side: f32) -> Result<[f64; 2], Error> {
    let (mut world, mut rng, pool) = (PhysicsWorld::default(), Rng::new(1), TaskPool::inline());
    world.add(BodyDescriptor::fixed(terrain.clone()))?;
    let somewhere = |rng: &mut Rng| {
        let Vec3 { x, z, .. } = rng.point(Vec3::splat(-0.5), Vec3::splat(0.5)) * side + 128.0;
        Vec3::new(x, height(x, z) + 1.5, z)
    };
    let mut crowd = Vec::new();
    for _ in 0..CHARACTERS {
        let body = BodyDescriptor::kinematic(figure.clone()).with_position(somewhere(&mut rng));
        crowd.push((world.add(body)?, somewhere(&mut rng), 0.0));
    }

    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..STEPS {
        let start = Instant::now();
        for (id, goal, rise) in &mut crowd {
            let way = (*goal - world.state(*id)?.position).with_y(0.0);
            let velocity = (way.normalize_or_zero() * 5.0).with_y(*rise - 9.81 * DT);
            let moved = world.move_character(*id, &Character::default(), velocity, DT)?;
            let jumps = moved.ground.is_some() && rng.chance(0.003);
            *rise = if jumps { 5.0 } else { moved.velocity.y };
            if way.length() < 1.0 || rng.chance(0.005) {
                *goal = somewhere(&mut rng);
            }
        }
        let middle = Instant::now();
        world.step(DT, &pool)?;
        times[0].push(middle - start);
        times[1].push(middle.elapsed());
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[STEPS / 2].as_secs_f64() * 1e6
    }))
}

fn main() -> Result<(), Error> {
    let terrain = terrain()?;
    let figures = [
        ("ellipsoids", Shape::ellipsoid(Vec3::new(0.4, 0.9, 0.4))?),
        ("capsules", Shape::capsule(0.4, 0.5)?),
    ];
    for (name, figure) in figures {
        for side in [240.0, 25.0] {
            let [moves, step] = time(&terrain, &figure, side)?;
            println!("{CHARACTERS} {name} in {side} m: moves {moves:.0} µs, step {step:.0} µs");
        }
    }
    Ok(())
}
