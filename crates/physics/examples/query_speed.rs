//! Times queries and sensors on one thread. Run it with `--release`.

use std::hint::black_box;
use std::time::Instant;

use windback_math::Rng;
use windback_physics::{
    BodyDescriptor, Collider, Error, Filter, PhysicsWorld, Quat, Ray, Shape, ShapeCast, TaskPool,
    Vec3,
};

const DT: f32 = 1.0 / 60.0;

fn main() -> Result<(), Error> {
    let pool = TaskPool::inline();
    let mut pile = pile()?;
    (0..240).try_for_each(|_| pile.step(DT, &pool))?;
    println!("a pile of 4,000 bodies");
    queries(&pile, Vec3::new(15.0, 2.5, 15.0))?;

    let mut level = scattered(100_000, Collider::default(), PhysicsWorld::default())?;
    let extent = Vec3::new(500.0, 20.0, 500.0);
    println!("100,000 static bodies, never stepped");
    queries(&level, extent)?;
    level.step(DT, &pool)?;
    println!("the same, stepped");
    queries(&level, extent)?;
    let ray = Ray::new(Vec3::ZERO, Vec3::X);
    time("a step and its first ray", 50, |_| {
        level.step(DT, &pool)?;
        level.cast_ray(ray, 1.0, &Filter::default())
    })?;

    println!("a step");
    let sensor = Collider::default().with_sensor(true);
    let mut idle = scattered(5_000, sensor, PhysicsWorld::default())?;
    time("of 5,000 sensors alone", 50, |_| idle.step(DT, &pool))?;
    let mut falling = self::pile()?;
    (0..60).try_for_each(|_| falling.step(DT, &pool))?;
    let (among, mut within) = (scattered(5_000, sensor, falling.clone())?, falling.clone());
    within.add(BodyDescriptor::fixed(Shape::cuboid(Vec3::splat(99.0))?).with_collider(sensor))?;
    let names = ["of the pile as it falls", "among 5,000 sensors", "all inside one sensor"];
    for (name, mut world) in names.into_iter().zip([falling, among, within]) {
        world.step(DT, &pool)?;
        time(name, 1, |_| world.clone().step(DT, &pool))?;
    }
    Ok(())
}

/// From points within `extent` to each side of the origin and above it.
fn queries(world: &PhysicsWorld, extent: Vec3) -> Result<(), Error> {
    let (filter, mut overlaps) = (Filter::default(), Vec::new());
    let (mut rng, mut rays) = (Rng::new(1), Vec::new());
    while rays.len() < 10_000 {
        let origin = rng.point(-extent.with_y(0.0), extent);
        world.overlap_point(origin, &filter, &mut overlaps)?;
        rays.extend(overlaps.is_empty().then(|| Ray::new(origin, rng.direction())));
    }
    let down = |at: usize| Ray::new(rays[at].origin.with_y(30.0), Vec3::NEG_Y);
    let (ball, cube, count) = (Shape::sphere(0.5)?, Shape::cuboid(Vec3::ONE)?, rays.len());
    time("a ray straight down", count, |at| world.cast_ray(down(at), f32::INFINITY, &filter))?;
    time("an endless ray, any way", count, |at| world.cast_ray(rays[at], f32::INFINITY, &filter))?;
    for (name, shape) in [("a ball cast down", &ball), ("a cube cast down", &cube)] {
        time(name, count, |at| world.cast_shape(&ShapeCast::new(shape, down(at), 50.0), &filter))?;
    }
    time("a ball's overlaps", count, |at| {
        world.overlap_shape(&ball, rays[at].origin, Quat::IDENTITY, &filter, &mut overlaps)
    })?;
    time("the nearest body", count, |at| {
        world.nearest_body(rays[at].origin, f32::INFINITY, &filter)
    })
}

/// Prints the mean time of a call. Each hundred calls count at their quickest in several rounds,
/// which leaves out the times when the thread was kept waiting.
fn time<T>(
    name: &str,
    count: usize,
    mut work: impl FnMut(usize) -> Result<T, Error>,
) -> Result<(), Error> {
    let mut least = vec![f64::INFINITY; count.div_ceil(100)];
    for _ in 0..if count > 1 { 5 } else { 30 } {
        for (batch, least) in least.iter_mut().enumerate() {
            let start = Instant::now();
            for at in 100 * batch..count.min(100 * batch + 100) {
                black_box(work(at)?);
            }
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    println!("  {name:<26}{:>10.2} µs", least.iter().sum::<f64>() / count as f64 * 1e6);
    Ok(())
}

fn shapes() -> Result<[Shape; 3], Error> {
    Ok([Shape::sphere(0.5)?, Shape::cuboid(Vec3::splat(0.8))?, Shape::capsule(0.3, 0.3)?])
}

/// A grid of 20 by 20, 10 high, over a bin 32 m wide.
fn pile() -> Result<PhysicsWorld, Error> {
    let (mut world, mut rng, shapes) = (PhysicsWorld::default(), Rng::new(1), shapes()?);
    let wall = BodyDescriptor::fixed(Shape::cuboid(Vec3::splat(40.0))?);
    world.add(wall.clone().with_position(Vec3::Y * -20.0))?;
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        world.add(wall.clone().with_position(outward * 36.0))?;
    }
    for index in 0..4_000 {
        let cell = Vec3::from([index % 20, index / 400, index / 20 % 20].map(|at| at as f32));
        let position = cell * 1.6 + Vec3::new(-15.2, 0.8, -15.2) + rng.direction() * 0.1;
        let body = BodyDescriptor::dynamic(shapes[index % 3].clone());
        world.add(body.with_position(position).with_rotation(rng.rotation()))?;
    }
    Ok(world)
}

/// Adds static bodies over a square kilometre, up to 20 m high.
fn scattered(
    count: usize,
    collider: Collider,
    mut world: PhysicsWorld,
) -> Result<PhysicsWorld, Error> {
    let (mut rng, shapes) = (Rng::new(2), shapes()?);
    for index in 0..count {
        let position = rng.point(Vec3::new(-500.0, 0.0, -500.0), Vec3::new(500.0, 20.0, 500.0));
        let body = BodyDescriptor::fixed(shapes[index % 3].clone()).with_collider(collider);
        world.add(body.with_position(position).with_rotation(rng.rotation()))?;
    }
    Ok(world)
}
